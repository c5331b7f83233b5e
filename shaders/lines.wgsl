// Thick lines. Each instance is a quad a little larger than its segment, from which the fragment stage
// cuts a capsule by distance. Capsules that share an end make a round join with no more geometry.

@group(0) @binding(0) var<uniform> frame: Frame;

struct Capsule {
    @builtin(position) position: vec4f,
    // In pixels along and across the segment, from its middle.
    @location(0) local: vec2f,
    @location(1) @interpolate(flat, either) half_size: vec2f,
    @location(2) @interpolate(flat, either) light: vec3f,
}

@vertex
fn vertex(
    @builtin(vertex_index) corner: u32,
    @location(0) start: vec2f,
    @location(1) end: vec2f,
    @location(2) light: vec3f,
    @location(3) width: f32,
) -> Capsule {
    let span = (end - start) * frame.pixels_per_logical;
    let span_length = length(span);
    // A segment of no length is a dot, and any direction will do for it.
    let along = select(vec2f(1.0, 0.0), span / max(span_length, 1e-6), span_length > 1e-4);
    // A line thinner than a pixel is drawn a pixel wide and dimmer, so that it does not break up.
    let pixels_wide = width * frame.pixels_per_logical;
    let radius = max(pixels_wide, 1.0) / 2.0;
    let side = vec2f(f32(corner & 1u), f32(corner >> 1u)) * 2.0 - 1.0;
    let local = side * (vec2f(span_length / 2.0, 0.0) + radius + 0.6);
    let middle = (start + end) / 2.0 * frame.pixels_per_logical - frame.offset;
    let pixel = middle + along * local.x + vec2f(-along.y, along.x) * local.y;
    return Capsule(clip_from_pixel(pixel, frame.size), local, vec2f(span_length / 2.0, radius), light * min(pixels_wide, 1.0));
}

@fragment
fn fragment(capsule: Capsule) -> @location(0) vec4f {
    let away = length(vec2f(max(abs(capsule.local.x) - capsule.half_size.x, 0.0), capsule.local.y));
    let cover = saturate(capsule.half_size.y + 0.5 - away);
    // Paper is inverted after gamma, so its edges need the opposite curve to look as smooth.
    let light = capsule.light * select(cover, cover * cover, paper);
    return vec4f(select(light, shown(light), direct), 1.0);
}
