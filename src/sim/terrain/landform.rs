//! Wild country: one landform round a pad, weathered with noise.
//!
//! Each begins as a plain outline with the pad at the origin. That is rounded, roughened along its normals,
//! and sheared twice: upward by rolling hills, and sideways by layers of harder and softer rock. A shear
//! cannot make a line cross itself, and keeps the height of a tunnel or the width of a shaft.

use super::pads::PadSite;
use crate::math::geometry::{Point, lerp, point, smoothstep};
use crate::math::random::{Random, lattice_noise};
use crate::scenario::{Landform, LandformKind, Terrain};

/// Level ground is left for between so many metres to each side of the pad, and mostly for few.
const NARROWEST_APRON_M: f64 = 0.0;
const WIDEST_APRON_M: f64 = 5.0;
/// Beyond that, roughness returns over this distance.
const CALM_M: f64 = 20.0;
/// Passages are cut this much larger than asked, which is about what rounding and noise take back.
const SPARE_M: f64 = 6.0;
/// Each octave of noise is half as long as the one before, and this much as high.
const ROUGHNESS: f64 = 0.55;

/// Sizes in metres, drawn for one ground.
struct Sizes {
    width: f64,
    height: f64,
    shaft: f64,
    /// Half of the pad's width, with its apron.
    level: f64,
}

/// The pad is at height 0.
pub fn generate(terrain: &Terrain, landform: &Landform, pad: &PadSite, random: &mut Random) -> Vec<Point> {
    let sizes = Sizes {
        width: landform.width.sample(random),
        height: landform.height.sample(random),
        shaft: landform.shaft.map_or(0.0, |shaft| shaft.sample(random)),
        level: pad.width / 2.0 + lerp(NARROWEST_APRON_M, WIDEST_APRON_M, random.unit() * random.unit()),
    };
    let mut outline = match landform.kind {
        LandformKind::Hills | LandformKind::Range => vec![Point::ZERO],
        LandformKind::Crater => crater(&sizes, random),
        LandformKind::Spire => spires(&sizes, random),
        LandformKind::Ledge => ledge(&sizes, random),
        LandformKind::Cave => cave(&sizes, random),
        LandformKind::Switchback => switchback(&sizes, random),
        LandformKind::Labyrinth => labyrinth(&sizes, random),
    };
    if random.unit() < 0.5 {
        outline = outline.into_iter().rev().map(|at| at * point(-1.0, 1.0)).collect();
    }
    let [left, right] = terrain.span.map(|end| end - pad.x);
    let (first, last) = (outline[0], outline[outline.len() - 1]);
    outline.insert(0, first.with_x(left.min(first.x - 1.0)));
    outline.push(last.with_x(right.max(last.x + 1.0)));

    let spacing = (right - left) / terrain.segments as f64;
    let (relief, [crags, strata]) =
        (Relief::new(landform.kind, &sizes, random), [random.bits(), random.bits()]);
    let wildness = |at: Point| smoothstep(point((at.x.abs() - sizes.level).max(0.0), at.y).length() / CALM_M);
    let points = rounded(resampled(&outline, spacing), wildness);
    let weathered = |(index, &at): (usize, &Point)| {
        let tangent =
            (points[(index + 1).min(points.len() - 1)] - points[index.saturating_sub(1)]).normalize_or_zero();
        let steepness = smoothstep(1.3 * (1.0 - tangent.x));
        let bump = fractal(crags, index as f64 * spacing, 45.0, 4) * lerp(1.5, 6.0, steepness);
        let at = at + tangent.perp() * bump * wildness(at);
        let layers = 7.0 * fractal(strata, at.y, 40.0, 3) * steepness * wildness(at);
        point(pad.x + at.x + layers, at.y + relief.height(at.x, sizes.level))
    };
    let mut ground: Vec<Point> = points.iter().enumerate().map(weathered).collect();
    let ends = [ground[0].x, ground[ground.len() - 1].x];
    ground.iter_mut().for_each(|at| at.x = at.x.max(ends[0]).min(ends[1]));
    ground
}

/// The outline of a rock that floats, round the origin: a low hill on top, and a ragged keel below.
pub fn island(half_width: f64, random: &mut Random) -> Vec<Point> {
    const SPACING_M: f64 = 5.0;
    let (seed, keel_x) = (random.bits(), random.range(-0.4, 0.4));
    let (rise, depth) = (half_width * random.range(0.15, 0.4), half_width * random.range(0.6, 1.1));
    let count = (2.0 * half_width / SPACING_M).ceil() as u32;
    let across = |index: u32| 2.0 * f64::from(index) / f64::from(count) - 1.0;
    let top = |u: f64| {
        point(half_width * u, rise * (1.0 - u * u) * (0.7 + 0.6 * fractal(seed, half_width * u, 35.0, 3)))
    };
    let keel = |u: f64| {
        let taper = if u < keel_x { (u + 1.0) / (keel_x + 1.0) } else { (1.0 - u) / (1.0 - keel_x) };
        let crags = 0.35 + 0.75 * ridged(!seed, half_width * u, 30.0);
        point(half_width * u, -depth * taper.midpoint(taper.sqrt()) * crags)
    };
    (0..=count).map(across).map(top).chain((1..count).rev().map(across).map(keel)).collect()
}

/// Smooth noise in ±1, with features about `length` apart.
fn noise(seed: u64, x: f64, length: f64) -> f64 {
    let (cell, share) = ((x / length).floor(), x / length - (x / length).floor());
    let at = |cell: f64| lattice_noise(seed, cell as i64 as u64);
    lerp(at(cell), at(cell + 1.0), share.midpoint(smoothstep(share)))
}

fn octaves(count: u32, mut octave: impl FnMut(u64, f64) -> f64) -> f64 {
    let weights = || std::iter::successors(Some(1.0), |weight| Some(weight * ROUGHNESS)).take(count as usize);
    let sum: f64 =
        (0..).zip(weights()).map(|(index, weight)| weight * octave(index, 1.0 / f64::from(1 << index))).sum();
    sum / weights().sum::<f64>()
}

/// The noise stays within ±1.
fn fractal(seed: u64, x: f64, length: f64, count: u32) -> f64 {
    octaves(count, |index, scale| noise(seed.wrapping_add(index), x + 0.37 * length, length * scale))
}

/// This noise runs from 0 to 1, with sharp crests and round valleys.
fn ridged(seed: u64, x: f64, length: f64) -> f64 {
    octaves(5, |index, scale| 1.0 - noise(seed.wrapping_add(index), x + 0.37 * length, length * scale).abs())
}

/// What is added to an outline's height at each x: hills, and for a range its two massifs.
struct Relief {
    seed: u64,
    hill_height: f64,
    hill_length: f64,
    /// The centre, half width and height of each.
    massifs: Vec<[f64; 3]>,
}

impl Relief {
    fn new(kind: LandformKind, sizes: &Sizes, random: &mut Random) -> Self {
        let (seed, mut massifs) = (random.bits(), Vec::new());
        let (hill_height, hill_length) = match kind {
            LandformKind::Hills => (sizes.height, sizes.width),
            _ => (random.range(20.0, 65.0), random.range(250.0, 400.0)),
        };
        if kind == LandformKind::Range {
            let side = if random.unit() < 0.5 { -1.0 } else { 1.0 };
            for (side, share) in [(side, 1.0), (-side, random.range(0.55, 0.95))] {
                let half = sizes.width / 2.0 * random.range(0.85, 1.15);
                massifs.push([
                    side * (half * random.range(0.95, 1.2) + sizes.level),
                    half,
                    sizes.height * share,
                ]);
            }
        }
        Self { seed, hill_height, hill_length, massifs }
    }

    /// Zero within `level` of the pad.
    fn height(&self, x: f64, level: f64) -> f64 {
        self.unlevelled(x - x.clamp(-level, level)) - self.unlevelled(0.0)
    }

    fn unlevelled(&self, x: f64) -> f64 {
        let massif = |&[centre, half, height]: &[f64; 3]| {
            let warped = x + 0.18 * half * fractal(!self.seed, x, 0.7 * half, 2);
            let rise = (1.0 - (warped - centre).abs() / (1.15 * half)).max(0.0);
            height
                * rise.midpoint(smoothstep(rise))
                * (0.45 + 0.62 * ridged(self.seed ^ 0xff, x, 0.55 * half))
        };
        self.hill_height * fractal(self.seed, x, self.hill_length, 7)
            + self.massifs.iter().map(massif).sum::<f64>()
    }
}

/// A floor, a wall with a slumped terrace in it, a raised rim and an apron.
fn crater(&Sizes { width, height, level, .. }: &Sizes, random: &mut Random) -> Vec<Point> {
    let (radius, off_centre) = ((width / 2.0).max(4.0 * level), random.range(-0.5, 0.5));
    let mut side = |sign: f64| {
        let floor = (level + 0.2 * radius * (1.0 + sign * off_centre)).min(0.5 * radius);
        let (terrace, rim) = (random.range(0.3, 0.6), height * random.range(0.85, 1.0));
        let wall = |along: f64, up: f64| point(sign * lerp(floor, radius, along), rim * up);
        let apron = |out: f64, up: f64| point(sign * radius * out, rim * up);
        [
            wall(0.0, 0.0),
            wall(0.25, 0.1),
            wall(0.5, terrace),
            wall(0.64, terrace + 0.04),
            wall(0.85, 0.8),
            wall(1.0, 1.0),
        ]
        .into_iter()
        .chain([apron(1.08, 0.97), apron(1.35, 0.8), apron(1.9, 0.7)])
    };
    let (left, right) = (side(-1.0), side(1.0));
    left.rev().chain(right).collect()
}

/// The pad on top of a tower that stands on its own scree, between two others.
fn spires(&Sizes { width, height, level, .. }: &Sizes, random: &mut Random) -> Vec<Point> {
    let floor = -height;
    let tower = |x: f64, top: f64, half_top: f64, random: &mut Random| {
        let mut side = |sign: f64| {
            let (foot, scree) = (half_top + width / 2.0 * random.range(0.8, 1.0), random.range(0.25, 0.45));
            let at = |half: f64, up: f64| point(x + sign * half, lerp(floor, top, up));
            [
                at(half_top, 1.0),
                at(lerp(half_top, foot, 0.12), 0.88),
                at(lerp(half_top, foot, 0.3), scree),
                at(lerp(half_top, foot, 0.6), 0.35 * scree),
                at(foot, 0.0),
            ]
        };
        let (left, right) = (side(-1.0), side(1.0));
        left.into_iter().rev().chain(right)
    };
    let neighbour = |sign: f64, random: &mut Random| {
        let (x, top) =
            (sign * (level + width + random.range(35.0, 130.0)), floor + height * random.range(0.45, 1.4));
        tower(x, top, random.range(7.0, 14.0), random)
    };
    let (left, own, right) =
        (neighbour(-1.0, random), tower(0.0, 0.0, level, random), neighbour(1.0, random));
    left.chain(own).chain(right).collect()
}

/// A shelf partway down a cliff, at times under a brow of rock.
fn ledge(&Sizes { width, height, level, .. }: &Sizes, random: &mut Random) -> Vec<Point> {
    let (above, lip) = (height * random.range(0.35, 0.7), -level - random.range(0.0, 0.2) * width);
    let (below, wall) = (height - above, (lip + width).max(level + SPARE_M));
    let is_browed = random.unit() < 0.35 && above > 60.0;
    let brow = if is_browed { wall - random.range(0.4, 0.9) * (wall - lip) } else { wall + 0.22 * above };
    [
        (lip - 0.9 * below - 30.0, -below),
        (lip - 0.45 * below - 8.0, -0.82 * below),
        (lip - 0.16 * below - 4.0, -0.5 * below),
        (lip, 0.0),
        (wall, 0.0),
        (wall + 6.0, 0.4 * above),
        (brow, 0.78 * above),
        (brow + 4.0, above),
        (brow + 90.0, above + random.range(0.0, 20.0)),
    ]
    .map(Point::from)
    .into()
}

/// A shaft, and a tunnel from its foot to a chamber round the pad.
fn cave(&Sizes { width, height, shaft, level }: &Sizes, random: &mut Random) -> Vec<Point> {
    let (roof, back) = (height + SPARE_M, level + SPARE_M + random.range(3.0, 30.0));
    let mouth = -(width - back).max(level + 2.0 * SPARE_M);
    let (far, tilt) = (mouth - shaft - SPARE_M / 2.0, random.range(-0.15, 0.15) * (-mouth - level));
    let top = roof + tilt.max(0.0) + random.range(35.0, 85.0);
    let (far_top, dome) = (lerp(roof + tilt, top, random.range(0.5, 1.3)), random.range(0.0, 12.0));
    [
        (far - 70.0, far_top + 6.0),
        (far - 14.0, far_top),
        (far - 4.0, lerp(tilt, far_top, 0.6)),
        (far + 2.0, tilt + 0.4 * roof),
        (far + 0.4 * shaft, tilt),
        (mouth, tilt),
        (-level - 2.0, 0.0),
        (back - SPARE_M, 0.0),
        (back + 6.0, 0.4 * roof),
        (back - 4.0, roof),
        (0.0, roof + dome),
        (-level - 2.0, roof + 0.5 * dome),
        (mouth + 4.0, roof + tilt),
        (mouth, lerp(roof + tilt, top, 0.4)),
        (mouth + 14.0, top),
        (back + 40.0, top + 8.0),
    ]
    .map(Point::from)
    .into()
}

/// A shaft, a tunnel, and a second shaft down to a tunnel that leads back under the first to the pad.
fn switchback(&Sizes { width, height, shaft, level }: &Sizes, random: &mut Random) -> Vec<Point> {
    let (roof, back) = (height + SPARE_M, level + SPARE_M + random.range(5.0, 80.0));
    let (bend, shaft) = (-width.max(level + 2.0 * SPARE_M), shaft + SPARE_M);
    let mouth = bend + (back - bend) * random.range(0.5, 1.1);
    let upper = roof + random.range(35.0, 60.0);
    let top = upper + roof + random.range(35.0, 70.0);
    [
        (bend - shaft - 70.0, top),
        (mouth, top),
        (mouth, upper + roof),
        (bend - shaft, upper + roof),
        (bend - shaft, 0.0),
        (back, 0.0),
        (back, roof),
        (bend, roof),
        (bend, upper),
        (mouth + shaft, upper),
        (mouth + shaft, top),
        (mouth.max(back) + shaft + 40.0, top),
    ]
    .map(Point::from)
    .into()
}

/// A switchback whose surface is roofed over as a third tunnel, with a shaft at its far end.
fn labyrinth(sizes: &Sizes, random: &mut Random) -> Vec<Point> {
    let mut outline = switchback(sizes, random);
    let [first, .., lip, last] = outline[..] else { return outline };
    let wall = outline.iter().skip(1).map(|at| at.x).fold(0.0, f64::min);
    let (mouth, roof) = (wall + sizes.shaft + SPARE_M, lip.y + sizes.height + SPARE_M);
    let top = roof + random.range(35.0, 60.0);
    outline.splice(..1, [first.with_y(top), point(wall, top), point(wall, first.y)]);
    outline.pop();
    outline.extend([lip.with_y(roof), point(mouth, roof), point(mouth, top), last.with_y(top)]);
    outline
}

/// The outline with its points no further apart than `spacing`.
fn resampled(outline: &[Point], spacing: f64) -> Vec<Point> {
    let pieces = outline.array_windows().flat_map(|&[from, to]| {
        let count = (from.distance(to) / spacing).ceil().clamp(1.0, 1e5);
        (0..count as u32).map(move |step| from.lerp(to, f64::from(step) / count))
    });
    pieces.chain(outline.last().copied()).collect()
}

/// Each point moves toward the middle of its neighbours, as far as `freedom` lets it.
fn rounded(mut points: Vec<Point>, freedom: impl Fn(Point) -> f64) -> Vec<Point> {
    for _ in 0..3 {
        let before = points.clone();
        for (at, &[from, own, to]) in points[1..].iter_mut().zip(before.array_windows()) {
            *at = own.lerp(from.midpoint(to), 0.5 * freedom(own));
        }
    }
    points
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::random::Purpose;
    use crate::scenario::Draw;
    use crate::sim::terrain::ground::Ground;

    /// The least gap between the rock over the pad and the rock on the other side of the air.
    fn narrowest(ground: &Ground) -> f64 {
        let points = ground.points();
        let back = (0..points.len()).filter(|&index| points[index].y > 15.0 && points[index].x.abs() < 8.0);
        let pad = points.iter().position(|at| at.length() < 5.0).unwrap();
        let roof = back.min_by(|&a, &b| points[a].y.total_cmp(&points[b].y)).unwrap();
        let (upper, lower) =
            if roof > pad { (&points[roof..], &points[..pad]) } else { (&points[..roof], &points[pad..]) };
        upper.iter().flat_map(|a| lower.iter().map(|b| a.distance(*b))).fold(f64::MAX, f64::min)
    }

    #[test]
    fn the_tightest_cave_is_about_as_tight_as_asked() {
        let terrain = Terrain {
            span: [-950.0, 950.0],
            segments: 420,
            ..crate::store::scenario::builtin("wilds").unwrap().scenario.terrain.clone()
        };
        let size = Draw::Fixed;
        let cave = Landform {
            kind: LandformKind::Cave,
            width: size(200.0),
            height: size(40.0),
            shaft: Some(size(60.0)),
        };
        let pad = PadSite { x: 0.0, y: Some(0.0), width: 20.0, multiplier: 1.0 };
        for seed in 0..40 {
            let points = generate(&terrain, &cave, &pad, &mut Random::stream(seed, Purpose::Ground, 0, 0));
            let gap = narrowest(&Ground::new(points, Vec::new()));
            assert!((38.0..50.0).contains(&gap), "{gap} with seed {seed}");
        }
    }
}
