// What every stage knows of the frame. It is put in front of each of the other files, and mirrors
// `Frame` in src/render/mod.rs.

struct Frame {
    // The part of the picture being drawn, in pixels.
    size: vec2f,
    offset: vec2f,
    picture_size: vec2f,
    pixels_per_logical: f32,
    glow: f32,
}

// These are fixed for a pipeline, because a software adapter pays dearly for each uniform in a fragment shader.
override paper = false;
// The picture's texture encodes sRGB itself.
override linear_picture = false;
// Layers are drawn straight into the picture.
override direct = false;

// The light of trails is kept in eight bits, as its square root over a scale. Alpha holds the scale, up to this.
const LARGEST_SCALE = 5.0;

// What a picture holds for some light: a gamma of two, and on paper its inverse.
fn shown(light: vec3f) -> vec3f {
    return shown_level(sqrt(saturate(light)));
}

fn shown_level(root_of_light: vec3f) -> vec3f {
    let level = select(root_of_light, 1.0 - root_of_light, paper);
    return select(level, level * (level * (level * 0.3053 + 0.6822) + 0.0125), linear_picture);
}

fn clip_from_pixel(pixel: vec2f, size: vec2f) -> vec4f {
    return vec4f((pixel / size * 2.0 - 1.0) * vec2f(1.0, -1.0), 0.0, 1.0);
}

struct Screen {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
}

// Of one triangle that covers the target.
fn screen_corner(index: u32) -> vec2f {
    return vec2f(f32((index << 1u) & 2u), f32(index & 2u));
}

@vertex
fn whole_screen(@builtin(vertex_index) index: u32) -> Screen {
    let uv = screen_corner(index);
    return Screen(clip_from_pixel(uv, vec2f(1.0)), uv);
}
