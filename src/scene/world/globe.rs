//! Round bodies, from a dot to the ground under a boot. Only the corners in view are worked out, and only
//! as many as the zoom can show.

use std::f64::consts::TAU;

use super::sky::decoration;
use super::terrain;
use super::terrain::{LIT_DEPTH_PX, STRATA};
use crate::math::geometry::{Point, point, smoothstep};
use crate::math::vectors::bearing;
use crate::scene::ui::theme::Theme;
use crate::sim::round::globe::Globe;
use crate::strokes::{Canvas, Pen, placed};

const SEGMENT_PX: f64 = 4.0;
const CRATERS: u32 = 46;

/// What is in view, as a circle round a point.
#[derive(Clone, Copy)]
pub struct Sight {
    pub centre: Point,
    pub radius: f64,
}

/// The corners in view, from the body's centre.
fn outline(globe: &Globe, sight: Sight, magnification: f64) -> Vec<Point> {
    let wanted = (SEGMENT_PX / (globe.spacing() * magnification)).clamp(1.0, (globe.corners / 16) as f64);
    let stride = (wanted as u64).next_power_of_two() as i64;
    let distance = sight.centre.length();
    let (from, to) = if sight.radius < distance {
        let (middle, half) = (bearing(sight.centre), (sight.radius / distance).asin().to_degrees());
        (
            globe.corner_before(middle - half).div_euclid(stride),
            globe.corner_before(middle + half).div_euclid(stride) + 1,
        )
    } else {
        (0, globe.corners / stride)
    };
    (from..=to).map(|step| globe.corner(step * stride)).collect()
}

/// It draws in the world's coordinates, and without `solid` only the edge and the pads.
pub fn draw(canvas: &mut Canvas, globe: &Globe, centre: Point, sight: Sight, solid: bool, theme: &Theme) {
    let (pixel, sight) = (1.0 / canvas.magnification(), Sight { centre: sight.centre - centre, ..sight });
    if sight.centre.length() - sight.radius > globe.top {
        return;
    }
    canvas.with(placed(centre, 1.0, 0.0), |canvas| {
        if globe.radius < 2.0 * pixel {
            return canvas.dot(Point::ZERO, Pen::new(theme.edge, 4.0));
        }
        if sight.centre.length() + sight.radius < 2.0 * globe.radius - globe.top {
            return canvas.disc(sight.centre, sight.radius * f64::from(solid), terrain::deep(theme));
        }
        let edge = outline(globe, sight, canvas.magnification());
        if solid {
            rock(canvas, globe, &edge, sight, theme);
            craters(canvas, globe, theme);
        }
        canvas.path(edge, Pen::new(theme.edge, 1.5));
        for pad in &globe.pads {
            canvas.with(placed(pad.offset(), 1.0, pad.bearing), |canvas| {
                terrain::pad(canvas, &pad.unrolled(), theme)
            });
        }
    });
}

fn rock(canvas: &mut Canvas, globe: &Globe, edge: &[Point], sight: Sight, theme: &Theme) {
    // A small disc has room for only a thinner crust.
    let pixel = (1.0 / canvas.magnification()).min(0.6 * globe.radius / LIT_DEPTH_PX);
    // Fills reach no deeper than the view, since their far corners would lose the near ones' precision.
    let floor = (sight.centre.length() - 1.1 * sight.radius).max(0.0);
    let sunk = |corner: Point, depth_px: f64| corner * (1.0 - depth_px * pixel / corner.length()).max(0.0);
    for &[a, b] in edge.array_windows() {
        let ([lit_a, lit_b], deep) = ([a, b].map(|corner| sunk(corner, LIT_DEPTH_PX)), terrain::deep(theme));
        canvas.shade(&[(a, theme.rock), (b, theme.rock), (lit_b, deep), (lit_a, deep)]);
        canvas.fill(&[lit_a, lit_b, lit_b.clamp_length_max(floor), lit_a.clamp_length_max(floor)], deep);
    }
    for (depth_px, brightness) in STRATA {
        canvas.path(edge.iter().map(|&corner| sunk(corner, depth_px)), terrain::stratum(brightness, theme));
    }
}

/// Marks on the face of the disc, foreshortened toward its rim. They fade as the ground comes close.
fn craters(canvas: &mut Canvas, globe: &Globe, theme: &Theme) {
    let size_px = globe.radius * canvas.magnification();
    let strength = smoothstep(size_px / 30.0 - 0.5) * (1.0 - smoothstep((size_px - 900.0) / 2_500.0));
    let (mut random, mut placed_craters) = (decoration(6, globe.seed), Vec::<(Point, f64)>::new());
    canvas.faded(strength, |canvas| {
        for index in 0..CRATERS {
            let size = 0.16 / (1.0 + 0.45 * f64::from(index)).powf(0.72);
            let (out, direction) = (0.8 * random.unit().sqrt(), Point::from_angle(random.range(0.0, TAU)));
            let at = direction * out.min(0.82 - size);
            if size * size_px < 2.0
                || placed_craters.iter().any(|(other, room)| other.distance(at) < 1.15 * (room + size))
            {
                continue;
            }
            placed_craters.push((at, size));
            let squash = point((1.0 - at.length_squared()).sqrt(), 1.0);
            let place = |rim: Point| {
                (at + direction.rotate(direction.with_y(-direction.y).rotate(rim) * squash)) * globe.radius
            };
            for (reach, angles, brightness) in [(1.0, [0.0, TAU], 0.3), (0.76, [1.4, 3.6], 0.24)] {
                let rim = canvas.arc_points(Point::ZERO, size * reach * globe.radius, angles);
                canvas.path(
                    rim.into_iter().map(|rim| place(rim / globe.radius)),
                    terrain::stratum(brightness, theme),
                );
            }
        }
    });
}
