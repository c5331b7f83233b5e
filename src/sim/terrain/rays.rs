//! Indices of the ground for the two rays that pilots cast at every decision: range finders, and the line to a beacon.
//!
//! Both sort the segments into bins, so that a ray is tested against a few and never walks the tree.

use std::ops::{Range, RangeInclusive};

use super::ground::Ground;
use crate::math::geometry::{Point, Rect, crossing, nearest_on_segment};
use crate::math::vectors::heading;

/// The range finders are spaced evenly, clockwise from straight up.
pub const RAY_COUNT: usize = 12;
pub const RAY_RANGE_M: f64 = 150.0;
/// Two opposite rays share an axis.
const AXES: usize = RAY_COUNT / 2;
const TILE_M: f64 = 256.0;
const SECTORS: usize = 256;
/// A bin seldom has more items than this.
const BATCH: usize = 8;
/// A segment's bins reach this much further than it does, which is more than rounding can move it.
const MARGIN: f64 = 1e-6;

pub fn ray_direction(ray: usize) -> Point {
    heading(360.0 * ray as f64 / RAY_COUNT as f64)
}

/// For each bin, the numbers of its items, in the order in which they were given.
#[derive(Debug)]
struct Bins {
    starts: Vec<u32>,
    /// It is padded, so that a whole batch can be read from any start.
    items: Vec<u32>,
}

impl Bins {
    fn new(count: usize, spans: &[(usize, RangeInclusive<usize>)]) -> Self {
        let mut starts = vec![0; count + 1];
        spans.iter().flat_map(|(_, bins)| bins.clone()).for_each(|bin| starts[bin] += 1);
        (1..=count).for_each(|bin| starts[bin] += starts[bin - 1]);
        let mut items = vec![0; starts[count] as usize + BATCH];
        for (item, bins) in spans.iter().rev() {
            for bin in bins.clone() {
                starts[bin] -= 1;
                items[starts[bin] as usize] = *item as u32;
            }
        }
        Self { starts, items }
    }

    #[inline]
    fn places(&self, bin: usize) -> Range<usize> {
        self.starts[bin] as usize..self.starts[bin + 1] as usize
    }
}

/// The segments that the range finders can reach from one square of the world.
#[derive(Debug)]
pub struct RayTile {
    pub area: Rect,
    segments: Vec<[Point; 2]>,
    axes: [Strips; AXES],
}

/// Parallel strips along an axis, which between them cover a tile.
#[derive(Debug)]
struct Strips {
    direction: Point,
    /// They run from this far on one side of the tile's centre to as far on the other.
    half_m: f64,
    per_m: f64,
    bins: Bins,
}

/// The segments that may lie on the rays from one place, each with the number of its axis.
///
/// Nearly all the time of a plain search would go on branches that are guessed wrong while memory is awaited. So these
/// are first copied out, a fixed number at a time, and then all tested in one loop.
#[derive(Debug, Clone, Default)]
pub struct Candidates {
    count: usize,
    segments: Vec<u32>,
    axes: Vec<u8>,
}

impl Strips {
    fn new(direction: Point, centre: Point, segments: &[[Point; 2]]) -> Self {
        let half_m = TILE_M / 2.0 * direction.abs().element_sum() + 1.0;
        let span = |(index, ends): (usize, &[Point; 2])| {
            let [a, b] = ends.map(|end| direction.perp_dot(end - centre) + half_m);
            let (low, high) = ((a.min(b) - MARGIN).max(0.0), (a.max(b) + MARGIN).min(2.0 * half_m));
            (low <= high).then_some((index, low, high))
        };
        let spans: Vec<_> = segments.iter().enumerate().filter_map(span).collect();
        // With strips a quarter as wide as the mean segment, the index is a few times the segments, whatever their shape.
        let total_m: f64 = spans.iter().map(|(_, low, high)| high - low).sum();
        let per_m = spans.len() as f64 * (4.0 / total_m).min(4.0 / half_m);
        let bin = |across: f64| (across * per_m) as usize;
        let spans: Vec<_> =
            spans.into_iter().map(|(index, low, high)| (index, bin(low)..=bin(high))).collect();
        Self { direction, half_m, per_m, bins: Bins::new(bin(2.0 * half_m) + 1, &spans) }
    }
}

impl RayTile {
    /// The lower left corner of the tile that holds a place.
    pub(super) fn corner_for(at: Point) -> Point {
        (at / TILE_M).floor() * TILE_M
    }

    pub(super) fn new(ground: &Ground, corner: Point) -> Self {
        let area = Rect { min: corner, max: corner + TILE_M };
        let mut segments = Vec::new();
        ground.segments_in(area.grown(RAY_RANGE_M + 1.0), |_, a, b| segments.push([a, b]));
        let axes = std::array::from_fn(|axis| Strips::new(ray_direction(axis), area.centre(), &segments));
        Self { area, segments, axes }
    }

    /// For a place in the tile.
    #[inline]
    pub fn gather(&self, from: Point, Candidates { count, segments, axes }: &mut Candidates) {
        let (offset, mut found) = (from - self.area.centre(), 0);
        for (axis, Strips { direction, half_m, per_m, bins }) in self.axes.iter().enumerate() {
            let bin = ((direction.perp_dot(offset) + half_m) * per_m) as u32 as usize;
            let Range { start, end } = bins.places(bin.min(bins.starts.len() - 2));
            if segments.len() < found + (end - start) + BATCH {
                segments.resize(found + (end - start) + BATCH, 0);
                axes.resize(segments.len(), 0);
            }
            for done in (0..(end - start).max(1)).step_by(BATCH) {
                segments[found + done..][..BATCH].copy_from_slice(&bins.items[start + done..][..BATCH]);
                axes[found + done..][..BATCH].fill(axis as u8);
            }
            found += end - start;
        }
        *count = found;
    }

    /// How far the rock is along each ray, up to `RAY_RANGE_M`, from the place that the candidates were gathered for.
    #[inline]
    pub fn ranges(&self, from: Point, Candidates { count, segments, axes }: &Candidates) -> [f64; RAY_COUNT] {
        // The bits of positive numbers sort as they do, and a miss gets the largest of all.
        let mut ranges = [RAY_RANGE_M.to_bits(); RAY_COUNT];
        for (&segment, &axis) in segments[..*count].iter().zip(axes) {
            let ([a, b], direction) =
                (self.segments[segment as usize], self.axes[usize::from(axis)].direction);
            let (side_a, side_b) = (direction.perp_dot(a - from), direction.perp_dot(b - from));
            let along = (a.lerp(b, side_a / (side_a - side_b)) - from).dot(direction);
            let miss = u64::from((side_a < 0.0) == (side_b < 0.0)) << 63;
            let range = &mut ranges[usize::from(axis) + AXES * usize::from(along < 0.0)];
            *range = (along.abs().to_bits() | miss).min(*range);
        }
        ranges.map(f64::from_bits)
    }

    #[cfg(test)]
    pub fn cast(&self, from: Point) -> [f64; RAY_COUNT] {
        let candidates = &mut Candidates::default();
        self.gather(from, candidates);
        self.ranges(from, candidates)
    }
}

/// Which places can be seen from one point.
#[derive(Debug)]
pub struct Viewshed {
    eye: Point,
    /// Each has the square of its distance from the eye, and they are in order of that.
    segments: Vec<(f64, [Point; 2])>,
    sectors: Bins,
}

/// A stand-in for the bearing that grows as it does, from 0 straight down, clockwise round to 4.
#[inline]
fn pseudo_angle(offset: Point) -> f64 {
    let across = offset.x / offset.abs().element_sum();
    2.0 + if offset.y >= 0.0 { across } else { 2f64.copysign(offset.x) - across }
}

#[inline]
fn sector(pseudo_angle: f64) -> usize {
    ((pseudo_angle * (SECTORS / 4) as f64) as usize).min(SECTORS - 1)
}

impl Viewshed {
    pub(super) fn new(ground: &Ground, eye: Point) -> Self {
        let with_distance =
            |[a, b]: [Point; 2]| (eye.distance_squared(nearest_on_segment(eye, a, b)), [a, b]);
        let mut segments: Vec<_> = ground.segments().map(with_distance).collect();
        segments.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut spans = Vec::new();
        for (index, (_, ends)) in segments.iter().enumerate() {
            let [a, b] = ends.map(|end| pseudo_angle(end - eye));
            let (low, high) = (a.min(b), a.max(b));
            // No segment spans more than half a turn, so one that seems to passes under the eye.
            if high - low > 2.0 {
                spans.extend([
                    (index, 0..=sector(low + MARGIN)),
                    (index, sector(high - MARGIN)..=SECTORS - 1),
                ]);
            } else {
                spans.push((index, sector(low - MARGIN)..=sector(high + MARGIN)));
            }
        }
        Self { eye, segments, sectors: Bins::new(SECTORS, &spans) }
    }

    /// A segment that hides a place from the eye. `last` is tried first, since it mostly still does.
    #[inline]
    pub fn blocker(&self, at: Point, last: Option<u32>) -> Option<u32> {
        let blocks = |&segment: &u32| {
            let (_, [a, b]) = self.segments[segment as usize];
            crossing(self.eye, at, a, b).is_some()
        };
        last.filter(blocks).or_else(|| {
            let offset = at - self.eye;
            let is_nearer =
                |&segment: &u32| self.segments[segment as usize].0 <= offset.length_squared() + MARGIN;
            let in_sector = &self.sectors.items[self.sectors.places(sector(pseudo_angle(offset)))];
            in_sector.iter().copied().take_while(is_nearer).find(blocks)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::geometry::point;
    use crate::math::random::{Purpose, Random};
    use crate::store::scenario::builtin;

    #[test]
    fn the_indices_find_what_a_search_of_the_whole_ground_finds() {
        let (random, mut hits, mut seen) = (&mut Random::stream(3, Purpose::Ground, 0, 0), 0, 0);
        for (name, seed) in (0..12).map(|seed| ("wilds", seed)).chain([("archipelago", 0), ("the-maw", 0)]) {
            let setup = builtin(name).unwrap().showcase(seed).unwrap();
            let frame = setup.landing_frame().unwrap();
            let (ground, viewshed) = (frame.ground(), frame.ground().viewshed_from(frame.goal()));
            for _ in 0..300 {
                let from = frame.goal() + point(random.range(-700.0, 700.0), random.range(-200.0, 400.0));
                for (ray, range) in ground.ray_tile(from).cast(from).into_iter().enumerate() {
                    let hit = ground.first_hit(from, from + ray_direction(ray) * RAY_RANGE_M);
                    assert!((range - RAY_RANGE_M * hit.unwrap_or(1.0)).abs() < 1e-6, "{name} {from} {ray}");
                    hits += usize::from(hit.is_some());
                }
                let is_seen = viewshed.blocker(from, Some(0)).is_none();
                assert_eq!(is_seen, ground.first_hit(frame.goal(), from).is_none(), "{from}");
                seen += usize::from(is_seen);
            }
        }
        assert!(hits > 5_000 && (500..3_500).contains(&seen), "{hits} {seen}");
    }

    #[test]
    fn a_tile_of_tall_teeth_takes_memory_in_proportion_to_them() {
        let teeth = (0..20_000).map(|index| point(f64::from(index) * 0.01, f64::from(index % 2) * 200.0));
        let tile = Ground::new(teeth.collect(), Vec::new()).ray_tile(point(10.0, 210.0));
        assert!(tile.axes.iter().all(|strips| strips.bins.items.len() + strips.bins.starts.len() < 300_000));
    }
}
