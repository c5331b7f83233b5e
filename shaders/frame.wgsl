// What every stage knows of the frame. It is put in front of each of the other files, and mirrors
// `Frame` in src/render/mod.rs.

struct Frame {
    // The part of the picture being drawn, in pixels.
    size: vec2f,
    offset: vec2f,
    picture_size: vec2f,
    pixels_per_logical: f32,
    glow: f32,
    paper: f32,
    // Set when the target encodes sRGB itself.
    linear_target: f32,
}

fn clip_from_pixel(pixel: vec2f, size: vec2f) -> vec4f {
    return vec4f((pixel / size * 2.0 - 1.0) * vec2f(1.0, -1.0), 0.0, 1.0);
}

struct Screen {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
}

// One triangle that covers the target.
@vertex
fn whole_screen(@builtin(vertex_index) index: u32) -> Screen {
    let uv = vec2f(f32((index << 1u) & 2u), f32(index & 2u));
    return Screen(clip_from_pixel(uv, vec2f(1.0)), uv);
}
