// Turns counts of trails into light. Brightness follows the logarithm of the count, so that one trail
// shows beside a river of fifty thousand and the river still shows its strands.

struct Exposure {
    tones: array<vec4f, 5>,
    // Four or five.
    tone_count: u32,
    width: u32,
    // Threads for each unit of the buffer. It is higher while only some of the trails have been counted.
    threads_per_unit: f32,
    // How many trails make a middling light.
    crowd: f32,
    lone_brightness: f32,
    brightness: f32,
}

@group(0) @binding(0) var<uniform> exposure: Exposure;
@group(0) @binding(1) var<storage, read> density: array<u32>;

// For `trails.wgsl`. Light past white matters only to the glow.
fn packed(light: vec3f) -> vec4f {
    let root = sqrt(light);
    let scale = select(clamp(max(root.r, max(root.g, root.b)), 1.0, LARGEST_SCALE), 1.0, direct);
    return vec4f(root / scale, scale / LARGEST_SCALE);
}

@fragment
fn fragment(screen: Screen) -> @location(0) vec4f {
    let cell = vec2u(screen.position.xy);
    let at = (cell.y * exposure.width + cell.x) * exposure.tone_count;
    let counts = vec4f(vec4u(density[at], density[at + 1], density[at + 2], density[at + 3])) * exposure.threads_per_unit;
    var fifth = 0.0;
    if exposure.tone_count > 4 {
        fifth = f32(density[at + 4]) * exposure.threads_per_unit;
    }
    let total = dot(counts, vec4f(1.0)) + fifth;
    // Squaring the shares lets the commonest tone lead, where an even mix would turn grey.
    let first_four = mat4x4f(exposure.tones[0], exposure.tones[1], exposure.tones[2], exposure.tones[3]);
    let hue = (first_four * (counts * counts) + exposure.tones[4] * fifth * fifth) / max(dot(counts, counts) + fifth * fifth, 1e-12);
    let level = log(1.0 + 2.0 * pow(total / exposure.crowd + 1e-9, 0.7));
    let seen = (exposure.lone_brightness * min(sqrt(total), 1.0) + 0.4 * level) * exposure.brightness;
    // As on film, dim light deepens in colour, where it would turn brown, and the densest runs toward white.
    let deepened = mix(hue.rgb * hue.rgb, hue.rgb, saturate(seen * 1.3));
    let burnt = 0.5 * smoothstep(1.6, 4.2, level);
    return packed(mix(deepened, vec3f(1.0), burnt) * seen * seen * step(1e-6, total));
}
