//! Generated ground: hills by midpoint displacement, then mountains, craters and caves.

use super::chunked_line::ChunkedLine;
use crate::math::geometry::{Point, Rect, lerp, point, smoothstep};
use crate::math::random::Random;
use crate::scenario::{Feature, Terrain};

/// Beyond this many of its radii a crater leaves the ground as it was.
const CRATER_RADII: f64 = 1.7;

/// The points, and the indices of the caves for which there was no room.
pub fn generate(terrain: &Terrain, random: &mut Random) -> (Vec<Point>, Vec<usize>) {
    let mut points = hills(terrain, random);
    for mountain in &terrain.mountains {
        let (x, half_width, height) = sample(mountain, random);
        for at in within(&mut points, x, half_width) {
            let rise = 1.0 - (at.x - x).abs() / half_width;
            at.y += height * rise * rise.sqrt() * (1.0 - 0.5 * (1.0 - rise) * random.unit());
        }
    }
    for crater in &terrain.craters {
        let (x, radius, depth) = sample(crater, random);
        for at in within(&mut points, x, CRATER_RADII * radius) {
            at.y += depth * crater_profile((at.x - x).abs() / radius);
        }
    }
    let mut line = ChunkedLine::new(points);
    let (mut carved, mut left_out) = (Vec::<[f64; 2]>::new(), Vec::new());
    for (index, cave) in terrain.caves.iter().enumerate() {
        let (x, half_width, headroom) = sample(cave, random);
        // The roof is centred on x, so that a pad at x lies under it. The shaft opens to its left.
        let [left, right] = [x - 2.0 * half_width, x + half_width];
        let is_clear = carved.iter().all(|other| right < other[0] || other[1] < left);
        carved.extend(is_clear.then_some([left, right]));
        let carve = |points: &mut _| carve_cave(points, [left, x - half_width, right], headroom, random);
        if !is_clear || line.edit([left, right], carve).is_none() {
            left_out.push(index);
        }
    }
    (line.into_points(), left_out)
}

/// The points that are nearer than `reach` to `x`. They have to run from left to right.
fn within(points: &mut [Point], x: f64, reach: f64) -> &mut [Point] {
    let first = points.partition_point(|at| at.x - x <= -reach);
    let count = points[first..].partition_point(|at| at.x - x < reach);
    &mut points[first..first + count]
}

fn sample(feature: &Feature, random: &mut Random) -> (f64, f64, f64) {
    (feature.x.sample(random), feature.width.sample(random) / 2.0, feature.height.sample(random))
}

fn hills(terrain: &Terrain, random: &mut Random) -> Vec<Point> {
    let last = terrain.segments;
    let mut heights = vec![0.0; last + 1];
    (heights[0], heights[last]) = (random.range(-0.5, 0.5), random.range(-0.5, 0.5));
    displace(&mut heights, 1.0, terrain.roughness, random);
    let (lowest, highest) =
        heights.iter().fold((f64::MAX, f64::MIN), |(low, high), &h| (low.min(h), high.max(h)));
    let place = |(index, height): (usize, &f64)| {
        let level = (height - lowest) / (highest - lowest).max(1e-12);
        let x = terrain.span[0] + (terrain.span[1] - terrain.span[0]) * index as f64 / last as f64;
        point(x, lerp(terrain.heights[0], terrain.heights[1], level))
    };
    heights.iter().enumerate().map(place).collect()
}

fn displace(heights: &mut [f64], amplitude: f64, decay: f64, random: &mut Random) {
    let last = heights.len() - 1;
    if last < 2 {
        return;
    }
    let middle = last / 2;
    heights[middle] =
        lerp(heights[0], heights[last], middle as f64 / last as f64) + random.range(-amplitude, amplitude);
    displace(&mut heights[..=middle], amplitude * decay, decay, random);
    displace(&mut heights[middle..], amplitude * decay, decay, random);
}

/// The height in depths at a distance in radii: a flat floor, a wall, a raised rim and its apron.
fn crater_profile(distance: f64) -> f64 {
    const RIM: f64 = 0.25;
    if distance < 1.0 {
        let wall = ((distance - 0.3) / 0.7).max(0.0);
        RIM - 1.0 + wall * wall
    } else {
        let apron = 1.0 - smoothstep((distance - 1.0) / 1.2 + 0.5);
        RIM * 2.0 * apron
    }
}

/// Opens a shaft from `left` to `lip`, and a chamber from there to `right` under the old surface. None if it does not fit.
fn carve_cave(
    points: &mut Vec<Point>,
    [left, lip, right]: [f64; 3],
    headroom: f64,
    random: &mut Random,
) -> Option<()> {
    let rim = points.iter().position(|at| at.x > left)?.checked_sub(1)?;
    let edge = points.iter().position(|at| at.x >= lip)?;
    let end = points.iter().position(|at| at.x >= right)?;
    let (left, lip) = (points[rim].x, points[edge].x);
    if lip > lerp(left, right, 0.6) {
        return None;
    }
    let roof = Rect::around(points[rim..=end].iter().copied()).min.y - 0.5 * headroom;
    let (floor, shaft) = (roof - headroom, lip - left);
    let mut rough = |x: f64, y: f64| point(x, y + 0.07 * headroom * random.range(-1.0, 1.0));
    let mut cave = vec![rough(left + 0.06 * shaft, roof), rough(left + 0.14 * shaft, lerp(roof, floor, 0.7))];
    cave.extend(
        (0..=12).map(|step| {
            rough(lerp(left + 0.3 * shaft, lerp(lip, right, 0.92), f64::from(step) / 12.0), floor)
        }),
    );
    cave.extend([
        rough(lerp(lip, right, 0.98), lerp(floor, roof, 0.3)),
        rough(right, lerp(floor, roof, 0.65)),
    ]);
    cave.extend((0..=8).map(|step| rough(lerp(lerp(lip, right, 0.92), lip, f64::from(step) / 8.0), roof)));
    cave.push(point(lip - 0.08 * shaft, roof + 0.3 * headroom));
    points.splice(rim + 1..edge, cave);
    Some(())
}
