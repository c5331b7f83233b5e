//! Turns trails into splats, a bounded amount at a time, and remembers how far each has got.

use bytemuck::{Pod, Zeroable};
use glam::DAffine2;

use crate::math::geometry::{Point, Rect, lerp};
use crate::strokes::list::{TrailLayer, TrailPoint};

/// What one trail adds to a pixel that it covers. A pixel can count 16 million of them.
pub const UNITS_PER_THREAD: f32 = 256.0;
const THREADS_PER_MARK: f32 = 6.0;
/// Very many equal trails blend into an even wash. So about this many, evenly chosen, each count for a
/// share of those passed over, and show as strands.
const STRANDS: usize = 500;
const STRAND_SHARE: f32 = 0.8;
/// Points closer than this many pixels, or this near a straight line, are not worth a splat each.
const LEAST_STEP: f64 = 1.5;
const LONGEST_STEP: f64 = 12.0;
const STRAIGHT_ENOUGH: f64 = 0.04;
/// Threads are visited in strides of a prime, so that any first few are a fair sample of them all.
const STRIDE: usize = 1_000_003;
const FINISHED: u32 = u32::MAX;

/// Mirrors `Splat` in `splat.wgsl`.
#[repr(C)]
#[derive(Debug, Clone, Copy, Pod, Zeroable)]
pub struct Splat {
    pub ends: [[f32; 2]; 2],
    pub tone: f32,
    pub weight: f32,
}

const _: () = assert!(size_of::<Splat>() == 24);

/// When any of this changes, the counts so far are of no use.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Framing {
    pub identity: u64,
    pub cell_from_trail: DAffine2,
    pub size: [u32; 2],
    pub half_width: f32,
    pub tone_count: u32,
}

impl Framing {
    /// On a diagonal, a splat reaches this many cells past its ends along either axis.
    pub fn margin(&self) -> f32 {
        1.5 * self.half_width + 1.0
    }
}

pub struct Tracer {
    pub framing: Framing,
    pub revealed: usize,
    /// The last point drawn of each trail.
    reached: Vec<u32>,
    visits: usize,
    /// Threads not yet visited since more was revealed.
    behind: usize,
    points: Vec<TrailPoint>,
}

impl Tracer {
    pub fn new(framing: Framing, count: usize) -> Self {
        Self { framing, revealed: 0, reached: vec![0; count], visits: 0, behind: 0, points: Vec::new() }
    }

    pub fn is_done(&self) -> bool {
        self.behind == 0
    }

    /// The share of the trails that have been counted at all.
    pub fn share_counted(&self) -> f32 {
        (self.visits.max(1) as f32 / self.reached.len().max(1) as f32).min(1.0)
    }

    /// Appends splats until about `budget` pixels' worth of work, or `most` splats.
    pub fn trace(&mut self, layer: &TrailLayer, budget: f64, most: usize, out: &mut Vec<Splat>) {
        if layer.revealed > self.revealed {
            (self.revealed, self.behind) = (layer.revealed, self.reached.len());
        }
        let mut work = 0.0;
        while self.behind > 0 && work < budget && out.len() < most {
            let trail = (self.visits % self.reached.len()) * STRIDE % self.reached.len();
            (self.visits, self.behind) = (self.visits + 1, self.behind - 1);
            if self.reached[trail] == FINISHED {
                continue;
            }
            let first = self.reached[trail] as usize;
            self.points.clear();
            layer.source.points(trail, first..self.revealed, &mut self.points);
            let past = first + self.points.len();
            self.reached[trail] = if past < self.revealed { FINISHED } else { past.saturating_sub(1) as u32 };
            for point in &mut self.points {
                point.at = self.framing.cell_from_trail.transform_point2(point.at);
            }
            let every = (self.reached.len() / STRANDS).max(1);
            let weight = UNITS_PER_THREAD
                * if trail % every == every / 2 { (STRAND_SHARE * every as f32).max(1.0) } else { 1.0 };
            work += 0.25 * self.points.len() as f64;
            let Some(mut from) = self.points.first().copied() else { continue };
            for (index, &to) in self.points.iter().enumerate().skip(1) {
                if self.points.get(index + 1).is_none_or(|&next| is_needed(from, to, next)) {
                    work += self.splat(from.at, to, weight, out);
                    from = to;
                }
            }
        }
    }

    pub fn marks(&self, layer: &TrailLayer) -> Vec<Splat> {
        let (mut out, place) =
            (Vec::new(), |point: &TrailPoint| self.framing.cell_from_trail.transform_point2(point.at));
        for [from, to] in &layer.marks {
            self.splat(
                place(from),
                TrailPoint { at: place(to), ..*to },
                THREADS_PER_MARK * UNITS_PER_THREAD,
                &mut out,
            );
        }
        out
    }

    /// Returns the work that it makes.
    fn splat(&self, from: Point, to: TrailPoint, weight: f32, out: &mut Vec<Splat>) -> f64 {
        let [width, height] = self.framing.size.map(f64::from);
        let area = Rect::new(0.0, 0.0, width, height).grown(f64::from(self.framing.half_width) * 2.0 + 2.0);
        let (mut start, mut end) = (from, to.at);
        if !(area.contains(start) && area.contains(end)) {
            let visible = area.overlaps(Rect { min: start.min(end), max: start.max(end) });
            let Some((enter, leave)) = visible.then(|| area.clip(start, end)).flatten() else { return 0.0 };
            (start, end) = (lerp(from, to.at, enter), lerp(from, to.at, leave));
        }
        out.push(Splat {
            ends: [start, end].map(|at| at.as_vec2().into()),
            tone: to.tone.clamp(0.0, (self.framing.tone_count - 1) as f32),
            weight,
        });
        ((end - start).abs().max_element() + 1.0) * (0.5 + f64::from(self.framing.half_width))
    }
}

/// Whether leaving out `middle` would show.
fn is_needed(from: TrailPoint, middle: TrailPoint, next: TrailPoint) -> bool {
    let (step, chord) = (middle.at - from.at, next.at - from.at);
    let bends = step.perp_dot(chord).powi(2) > STRAIGHT_ENOUGH.powi(2) * chord.length_squared()
        || step.dot(chord - step) < 0.0;
    let differs = bends || middle.tone != next.tone || chord.length_squared() > LONGEST_STEP.powi(2);
    differs && chord.length_squared() > LEAST_STEP.powi(2)
}
