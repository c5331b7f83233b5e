// The last stage: scene and glow become the pixels of a window or a picture.

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var scene: texture_2d<f32>;
@group(0) @binding(2) var glow: texture_2d<f32>;
@group(0) @binding(3) var smoothly: sampler;

@fragment
fn fragment(screen: Screen) -> @location(0) vec4f {
    // The glow is of the whole picture, so that the tiles of a poster meet without seams.
    let pixel = screen.position.xy + frame.offset;
    let halo = textureSampleLevel(glow, smoothly, pixel / frame.picture_size, 0.0).rgb;
    let light = textureLoad(scene, vec2i(screen.position.xy), 0).rgb + halo * frame.glow;
    var shown = sqrt(saturate(light));
    shown = mix(shown, 1.0 - shown, frame.paper);
    let decoded = shown * (shown * (shown * 0.3053 + 0.6822) + 0.0125);
    return vec4f(mix(shown, decoded, frame.linear_target), 1.0);
}
