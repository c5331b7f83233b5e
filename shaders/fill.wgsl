// Filled triangles, with a colour at each vertex.

@group(0) @binding(0) var<uniform> frame: Frame;

struct Shaded {
    @builtin(position) position: vec4f,
    @location(0) color: vec4f,
}

@vertex
fn vertex(@location(0) at: vec2f, @location(1) color: vec4f) -> Shaded {
    // Cover is given for light, so it needs the gamma too, unless the picture's texture blends light itself.
    let cover = select(1.0 - sqrt(saturate(1.0 - color.a)), color.a, linear_picture);
    let position = clip_from_pixel(at * frame.pixels_per_logical - frame.offset, frame.size);
    return Shaded(position, select(color, vec4f(shown(color.rgb), cover), direct));
}

@fragment
fn fragment(shaded: Shaded) -> @location(0) vec4f {
    return shaded.color;
}
