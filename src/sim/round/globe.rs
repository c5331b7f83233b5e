//! The ground of a round body: a closed polygon, clockwise round its centre, with level pads in it.
//!
//! The Moon has half a million corners, so each is worked out from the seed when it is asked for.

use crate::math::geometry::{Point, distance_to_segment, lerp, point, smoothstep};
use crate::math::random::lattice_noise;
use crate::math::real::normal_degrees;
use crate::math::vectors::{bearing, heading};
use crate::scenario::{BodySpec, RoundPad};
use crate::sim::terrain::ground::{Ground, Pad};

const FINEST_SPACING_M: f64 = 2.0;
const FEWEST_CORNERS: u64 = 256;
const MOST_CORNERS: u64 = 1 << 19;
/// Hills grow with their width, by this power, until they are `BROADEST` times the relief across.
const ROUGHNESS: f64 = 0.8;
const BROADEST: f64 = 5.0;
/// Ground within this, or within one spacing, is measured corner by corner.
const NEAR_M: f64 = 5.0;

/// A place on a body's ground: a pad, or anywhere that a pilot is sent.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Spot {
    pub body: usize,
    pub bearing: f64,
    /// Its distance from the body's centre.
    pub level: f64,
    pub width: f64,
    pub multiplier: f64,
}

impl Spot {
    pub fn offset(&self) -> Point {
        heading(self.bearing) * self.level
    }

    /// Metres round the body from here to a point given from its centre; positive is clockwise.
    pub fn arc_to(&self, offset: Point) -> f64 {
        normal_degrees(bearing(offset) - self.bearing).to_radians() * self.level
    }

    /// Whether a point, given from the body's centre, is within its width.
    pub fn spans(&self, offset: Point) -> bool {
        let up = heading(self.bearing);
        up.dot(offset) > 0.0 && up.perp_dot(offset).abs() <= self.width / 2.0 + 1e-9
    }

    /// The pad as it lies at the origin of unrolled ground.
    pub fn unrolled(&self) -> Pad {
        Pad { centre: Point::ZERO, width: self.width, multiplier: self.multiplier }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Globe {
    pub index: usize,
    pub radius: f64,
    pub relief: f64,
    pub seed: u64,
    pub pads: Vec<Spot>,
    /// A power of two.
    pub corners: i64,
    /// No ground is further than this from the centre.
    pub top: f64,
    /// The height of the hills that are 1, 2, 4… corners wide.
    amplitudes: Vec<f64>,
}

impl Globe {
    pub fn new(index: usize, spec: &BodySpec, pads: &[RoundPad], seed: u64) -> Self {
        let (radius, relief, girth) = (spec.radius, spec.relief, std::f64::consts::TAU * spec.radius);
        let corners =
            ((girth / FINEST_SPACING_M) as u64).next_power_of_two().clamp(FEWEST_CORNERS, MOST_CORNERS);
        let widths = (0..corners.ilog2() - 1).map(|octave| girth * (1u64 << octave) as f64 / corners as f64);
        let widths: Vec<f64> = widths.filter(|_| relief > 0.0).collect();
        let share = |width: &f64| libm::pow(width / (BROADEST * relief), ROUGHNESS).min(1.0);
        let total: f64 = widths.iter().map(share).sum();
        let amplitudes: Vec<f64> = widths.iter().map(|width| relief * share(width) / total).collect();
        let corners = corners as i64;
        let mut globe =
            Self { index, radius, relief, seed, pads: Vec::new(), corners, top: radius + relief, amplitudes };
        for &RoundPad { angle, width, multiplier } in pads {
            let level = radius + globe.hills(globe.corner_before(angle));
            let pad = Spot { body: index, bearing: normal_degrees(angle), level, width, multiplier };
            globe.top = globe.top.max(globe.top_of(&pad));
            globe.pads.push(pad);
        }
        globe
    }

    pub fn spacing(&self) -> f64 {
        std::f64::consts::TAU * self.radius / self.corners as f64
    }

    /// How far from a pad's centre the ground is level, and how far its shoulders reach.
    fn earthworks(&self, pad: &Spot) -> [f64; 2] {
        let level = pad.width / 2.0 * (self.radius / pad.level).max(1.0) + self.spacing();
        [level, level + (pad.width / 2.0).max(2.0 * self.spacing())]
    }

    /// A pad's level ground is furthest from the centre at the ends of its shoulders.
    fn top_of(&self, pad: &Spot) -> f64 {
        pad.level / libm::cos(self.earthworks(pad)[1] / self.radius)
    }

    /// A pad whose ground another has dug into.
    pub fn crowded_pad(&self) -> Option<&Spot> {
        let apart =
            |a: &Spot, b: &Spot| normal_degrees(a.bearing - b.bearing).abs().to_radians() * self.radius;
        self.pads.iter().enumerate().find_map(|(index, pad)| {
            self.pads[..index]
                .iter()
                .find(|other| apart(pad, other) < self.earthworks(pad)[1] + self.earthworks(other)[1])
        })
    }

    /// Corner 0 is on top. Numbers go on past a whole turn, either way.
    pub fn corner_before(&self, bearing: f64) -> i64 {
        (bearing / 360.0 * self.corners as f64).floor() as i64
    }

    /// The noise where two cells of an octave meet, within ±1.
    fn knot(&self, octave: usize, cell: i64) -> f64 {
        lattice_noise(self.seed, ((cell << octave) & (self.corners - 1)) as u64 * 32 + octave as u64)
    }

    fn hills(&self, corner: i64) -> f64 {
        let hill = |(octave, amplitude): (usize, &f64)| {
            let cell = corner >> octave;
            amplitude
                * lerp(self.knot(octave, cell), self.knot(octave, cell + 1), share_of_cell(octave, corner))
        };
        self.amplitudes.iter().enumerate().map(hill).sum()
    }

    /// No ground between two corners is further than this from the centre.
    fn top_between(&self, first: i64, last: i64) -> f64 {
        let hill = |(octave, amplitude): (usize, &f64)| {
            let (cell, knot) = (first >> octave, |cell| self.knot(octave, cell));
            let [from, to] = [first, last].map(|corner| share_of_cell(octave, corner));
            let highest = match (last >> octave) - cell {
                0 => {
                    let (left, right) = (knot(cell), knot(cell + 1));
                    lerp(left, right, from).max(lerp(left, right, to))
                }
                1 => {
                    let middle = knot(cell + 1);
                    lerp(knot(cell), middle, from).max(middle).max(lerp(middle, knot(cell + 2), to))
                }
                _ => 1.0,
            };
            amplitude * highest
        };
        let hills: f64 = self.amplitudes.iter().enumerate().map(hill).sum();
        let middle = 180.0 * (first + last) as f64 / self.corners as f64;
        let is_near = |pad: &&Spot| {
            normal_degrees(middle - pad.bearing).abs().to_radians() * self.radius
                < self.earthworks(pad)[1] + (last - first) as f64 * self.spacing()
        };
        self.pads.iter().filter(is_near).map(|pad| self.top_of(pad)).fold(self.radius + hills, f64::max)
    }

    /// It is measured from the centre.
    pub fn corner(&self, corner: i64) -> Point {
        let bearing = 360.0 * corner.rem_euclid(self.corners) as f64 / self.corners as f64;
        let mut distance = self.radius + self.hills(corner);
        for pad in &self.pads {
            let (away, [level, shoulder]) =
                (normal_degrees(bearing - pad.bearing).abs().to_radians(), self.earthworks(pad));
            if away * self.radius < shoulder {
                let wild = smoothstep((away * self.radius - level) / (shoulder - level));
                distance = lerp(pad.level / libm::cos(away), distance, wild);
            }
        }
        heading(bearing) * distance
    }

    /// The ends of the segment at a bearing.
    pub fn edge(&self, bearing: f64) -> [Point; 2] {
        let first = self.corner_before(bearing);
        [self.corner(first), self.corner(first + 1)]
    }

    /// The ground at a bearing, from the centre.
    pub fn surface(&self, bearing: f64) -> Point {
        let ([a, b], up) = (self.edge(bearing), heading(bearing));
        up * (a.perp_dot(b - a) / up.perp_dot(b - a))
    }

    /// The height of a point, given from the centre, above the ground under it.
    pub fn height_of(&self, offset: Point) -> f64 {
        offset.length() - self.surface(bearing(offset)).length()
    }

    pub fn is_rock(&self, offset: Point) -> bool {
        offset.length() < self.top && self.height_of(offset) < 0.0
    }

    /// The ground's surface is no nearer than this to a point.
    pub fn clearance(&self, offset: Point) -> f64 {
        let distance = offset.length();
        if distance - self.top > self.top - self.radius + self.spacing() {
            return distance - self.top;
        }
        let bearing = bearing(offset);
        // The corners that bound all the ground within a reach, of at most half the distance.
        let corners_within = |reach: f64| {
            let spread = (1.05 * reach / distance).to_degrees();
            (self.corner_before(bearing - spread), self.corner_before(bearing + spread) + 1)
        };
        let near = self.spacing().max(NEAR_M).min(distance / 2.0);
        let height = distance - self.radius - self.hills(self.corner_before(bearing));
        let reach = (0.7 * height).min(distance / 2.0);
        if reach > near {
            let (first, last) = corners_within(reach);
            let room = (distance - self.top_between(first, last)).min(reach);
            if room > near {
                return room;
            }
        }
        let (first, last) = corners_within(near);
        let nearer = |(least, from): (f64, Point), corner| {
            let to = self.corner(corner);
            (least.min(distance_to_segment(offset, from, to)), to)
        };
        (first + 1..=last).fold((near, self.corner(first)), nearer).0
    }

    pub fn spot(&self, bearing: f64, width: f64) -> Spot {
        Spot { body: self.index, bearing, level: self.surface(bearing).length(), width, multiplier: 1.0 }
    }

    pub fn nearest_pad(&self, offset: Point) -> Option<&Spot> {
        self.pads.iter().min_by(|a, b| a.arc_to(offset).abs().total_cmp(&b.arc_to(offset).abs()))
    }

    /// The ground between two bearings, the shorter way, and for `margin_m` beyond each. Its corners are
    /// passed through `place`.
    pub fn patch(&self, [from, to]: [f64; 2], margin_m: f64, place: impl Fn(Point) -> Point) -> Ground {
        let to = from + normal_degrees(to - from);
        let margin = (2.0 * margin_m / self.radius).to_degrees().min(90.0);
        let corners =
            self.corner_before(from.min(to) - margin)..=self.corner_before(from.max(to) + margin) + 1;
        Ground::new(corners.map(|corner| place(self.corner(corner))).collect(), Vec::new())
    }

    /// What a pilot flies over: the ground laid out straight with a spot at the origin, exact there and ever
    /// coarser toward the far side.
    pub fn unrolled(&self, spot: &Spot) -> Ground {
        let steps: Vec<i64> = std::iter::successors(Some(1), |step| Some(step + 1 + step / 6))
            .take_while(|step| *step < self.corners / 2 - 1)
            .collect();
        let steps = steps.iter().rev().map(|step| -step).chain([0]).chain(steps.iter().copied());
        let place = |step: i64| {
            let corner = self.corner(self.corner_before(spot.bearing) + step);
            point(spot.arc_to(corner), corner.length() - spot.level)
        };
        Ground::new(steps.map(place).collect(), vec![spot.unrolled()])
    }
}

/// How far through its cell of an octave a corner is.
fn share_of_cell(octave: usize, corner: i64) -> f64 {
    (corner & ((1 << octave) - 1)) as f64 / (1i64 << octave) as f64
}
