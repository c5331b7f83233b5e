// Filled triangles, with a colour at each vertex.

@group(0) @binding(0) var<uniform> frame: Frame;

struct Shaded {
    @builtin(position) position: vec4f,
    @location(0) color: vec4f,
}

// The light of the sky and the haze, which is what most fills lie on.
const BACKDROP = 0.002;

// Cover is given for light, and a picture holds its root. No one cover suits all that may lie beneath, so this is
// exact for a dark fill over anything, and for a bright one over the backdrop. A faint tint would otherwise vanish.
fn cover_in_picture(color: vec4f) -> f32 {
    let light = max(color.r, max(color.g, color.b));
    if light < 4.0 * BACKDROP {
        return select(1.0 - sqrt(saturate(1.0 - color.a)), color.a, linear_picture);
    }
    let cover = (sqrt(mix(BACKDROP, light, color.a)) - sqrt(BACKDROP)) / (sqrt(light) - sqrt(BACKDROP));
    // Such a texture blends light itself, but ink on paper is the inverse of light.
    return select(cover, color.a, linear_picture && !paper);
}

@vertex
fn vertex(@location(0) at: vec2f, @location(1) color: vec4f) -> Shaded {
    let position = clip_from_pixel(at * frame.pixels_per_logical - frame.offset, frame.size);
    return Shaded(position, select(color, vec4f(shown(color.rgb), cover_in_picture(color)), direct));
}

@fragment
fn fragment(shaded: Shaded) -> @location(0) vec4f {
    return shaded.color;
}
