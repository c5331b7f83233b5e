// Counts trails into the density buffer: an integer for each tone of each pixel. Integers do not stop
// counting as half floats do, and their sum does not depend on the order of the work.

struct Splat {
    start: vec2f,
    end: vec2f,
    tone: f32,
    // What a fully covered pixel gains. A negative weight takes the same splat away again, exactly.
    weight: f32,
}

struct Batch {
    size: vec2i,
    count: u32,
    half_width: f32,
    tone_count: i32,
}

@group(0) @binding(0) var<uniform> batch: Batch;
@group(0) @binding(1) var<storage, read> splats: array<Splat>;
@group(0) @binding(2) var<storage, read_write> density: array<atomic<u32>>;

// Each invocation walks one segment along its longer axis. It takes the pixel centres from its lower end up
// to but not including its upper one, so that joined segments count each of them once.
@compute @workgroup_size(64)
fn splat(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= batch.count {
        return;
    }
    let segment = splats[id.x];
    let steep = abs(segment.end.y - segment.start.y) > abs(segment.end.x - segment.start.x);
    let a = select(segment.start, segment.start.yx, steep);
    let b = select(segment.end, segment.end.yx, steep);
    let size = select(batch.size, batch.size.yx, steep);
    let stride = select(vec2i(1, batch.size.x), vec2i(batch.size.x, 1), steep) * batch.tone_count;
    if a.x == b.x {
        return;
    }
    let slope = (b.y - a.y) / (b.x - a.x);
    let reach = batch.half_width * sqrt(1.0 + slope * slope);
    let tone = min(i32(segment.tone), batch.tone_count - 2);
    let upper_share = segment.tone - f32(tone);
    let last = min(i32(ceil(max(a.x, b.x) - 0.5)), size.x);
    for (var major = max(i32(ceil(min(a.x, b.x) - 0.5)), 0); major < last; major++) {
        let middle = a.y + slope * (f32(major) + 0.5 - a.x);
        let past = min(i32(ceil(middle + reach)), size.y);
        for (var minor = max(i32(floor(middle - reach)), 0); minor < past; minor++) {
            let cover = min(f32(minor + 1), middle + reach) - max(f32(minor), middle - reach);
            let amount = i32(cover * segment.weight);
            let upper = i32(f32(amount) * upper_share);
            let cell = major * stride.x + minor * stride.y + tone + select(0, 1, upper == amount);
            atomicAdd(&density[cell], bitcast<u32>(select(amount - upper, amount, upper == amount)));
            if upper != 0 && upper != amount {
                atomicAdd(&density[cell + 1], bitcast<u32>(upper));
            }
        }
    }
}
