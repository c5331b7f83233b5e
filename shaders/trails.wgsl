// Lays the light of the trails, as `density.wgsl` packed it, into a frame.

@group(0) @binding(0) var trails: texture_2d<f32>;
@group(0) @binding(1) var exactly: sampler;

@fragment
fn fragment(screen: Screen) -> @location(0) vec4f {
    let packed = textureSampleLevel(trails, exactly, screen.uv, 0.0);
    let root = packed.rgb * packed.a * LARGEST_SCALE;
    return vec4f(select(root * root, shown_level(packed.rgb), direct), 1.0);
}
