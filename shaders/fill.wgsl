// Filled triangles, with a colour at each vertex.

@group(0) @binding(0) var<uniform> frame: Frame;

struct Shaded {
    @builtin(position) position: vec4f,
    @location(0) color: vec4f,
}

@vertex
fn vertex(@location(0) at: vec2f, @location(1) color: vec4f) -> Shaded {
    return Shaded(clip_from_pixel(at * frame.pixels_per_logical - frame.offset, frame.size), color);
}

@fragment
fn fragment(shaded: Shaded) -> @location(0) vec4f {
    return shaded.color;
}
