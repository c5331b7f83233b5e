// The last stage: scene and glow become the pixels of a window or a picture.

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var scene: texture_2d<f32>;
@group(0) @binding(2) var glow: texture_2d<f32>;
@group(0) @binding(3) var smoothly: sampler;
@group(0) @binding(4) var exactly: sampler;

struct Composited {
    @builtin(position) position: vec4f,
    @location(0) in_scene: vec2f,
    // The glow is of the whole picture, so that the tiles of a poster meet without seams.
    @location(1) in_picture: vec2f,
    @location(2) @interpolate(flat, either) glow: f32,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Composited {
    let uv = screen_corner(index);
    return Composited(clip_from_pixel(uv, vec2f(1.0)), uv, (uv * frame.size + frame.offset) / frame.picture_size, frame.glow);
}

@fragment
fn fragment(at: Composited) -> @location(0) vec4f {
    let halo = textureSampleLevel(glow, smoothly, at.in_picture, 0.0).rgb;
    let light = textureSampleLevel(scene, exactly, at.in_scene, 0.0).rgb + halo * at.glow;
    return vec4f(shown(light), 1.0);
}
