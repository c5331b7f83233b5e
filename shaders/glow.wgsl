// Glow: the scene is shrunk and blurred at two sizes, a tight halo and a wide haze.

@group(0) @binding(0) var source: texture_2d<f32>;
@group(0) @binding(1) var smoothly: sampler;

// Averages all the source pixels under this one. Each bilinear tap covers four, so thin lines do not shimmer.
@fragment
fn shrink(screen: Screen) -> @location(0) vec4f {
    let footprint = abs(vec2f(dpdx(screen.uv.x), dpdy(screen.uv.y)));
    let taps = clamp(i32(ceil(footprint.x * f32(textureDimensions(source).x) / 2.0 - 0.1)), 1, 8);
    var sum = vec3f(0.0);
    for (var row = 0; row < taps; row++) {
        for (var column = 0; column < taps; column++) {
            let within = (vec2f(f32(column), f32(row)) + 0.5) / f32(taps) - 0.5;
            sum += textureSampleLevel(source, smoothly, screen.uv + within * footprint, 0.0).rgb;
        }
    }
    return vec4f(sum / f32(taps * taps), 0.0);
}

// A five-pixel Gaussian kernel in three taps.
fn blur(uv: vec2f, step: vec2f) -> vec4f {
    let sides = textureSampleLevel(source, smoothly, uv + step * 1.36, 0.0)
        + textureSampleLevel(source, smoothly, uv - step * 1.36, 0.0);
    return textureSampleLevel(source, smoothly, uv, 0.0) * 0.32 + sides * 0.34;
}

@fragment
fn blur_across(screen: Screen) -> @location(0) vec4f {
    return blur(screen.uv, dpdx(screen.uv));
}

@fragment
fn blur_down(screen: Screen) -> @location(0) vec4f {
    return blur(screen.uv, dpdy(screen.uv));
}

// Added onto the halo.
@fragment
fn add_haze(screen: Screen) -> @location(0) vec4f {
    return textureSampleLevel(source, smoothly, screen.uv, 0.0) * 0.6;
}
