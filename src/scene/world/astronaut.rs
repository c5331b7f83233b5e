//! The astronaut and the flag. Coordinates are metres from the soles of the boots, facing right.

use glam::DAffine2;

use crate::math::geometry::{Point, point};
use crate::math::vectors::bearing;
use crate::scene::ui::theme::Theme;
use crate::sim::recording::timeline::{Pose, Role};
use crate::sim::round::walker::WALK_SPEED;
use crate::snapshot::flight::Moment;
use crate::strokes::{Canvas, Pen, placed};

/// Far out they are drawn larger than life, at this many logical pixels to a metre.
const LEAST_SCALE: f64 = 9.5;
/// Two steps cover this much ground.
const STRIDE_M: f64 = 2.6;
const LIMB_M: f64 = 0.3;
const TORSO: [(f64, f64); 4] = [(-0.14, 0.0), (0.14, 0.0), (0.17, 0.46), (-0.15, 0.46)];
const PACK: [(f64, f64); 4] = [(-0.15, 0.08), (-0.36, 0.1), (-0.36, 0.56), (-0.15, 0.56)];

/// It draws in the world's coordinates.
pub fn draw_all(canvas: &mut Canvas, moment: &Moment, theme: &Theme) {
    let size = (LEAST_SCALE / canvas.magnification()).max(1.0);
    for entity in moment.entities.iter().filter(|entity| entity.role == Role::Flag && size < 30.0) {
        canvas.with(placed(entity.pose.at, size, entity.pose.angle), |canvas| flag(canvas, theme));
    }
    if let Some(pose) = moment.walker() {
        let offset = pose.at - moment.horizon.centre;
        let radius = moment.globe().map_or(0.0, |globe| globe.radius);
        // A whole number of strides goes round, so that the legs do not skip at the bottom of the world.
        let phase = bearing(offset).to_radians() * (std::f64::consts::TAU * radius / STRIDE_M).round();
        let pace = (pose.velocity - moment.horizon.velocity).perp_dot(offset.normalize_or_zero()).abs();
        canvas.with(placed(pose.at, size, pose.angle), |canvas| walker(canvas, &pose, phase, pace, theme));
    }
}

/// One who is walking on a pad.
pub fn draw_crew(canvas: &mut Canvas, pose: &Pose, theme: &Theme) {
    let size = (0.8 * LEAST_SCALE / canvas.magnification()).max(1.0);
    let phase = std::f64::consts::TAU * pose.at.x / STRIDE_M;
    canvas
        .with(placed(pose.at, size, 0.0), |canvas| walker(canvas, pose, phase, pose.velocity.x.abs(), theme));
}

fn flag(canvas: &mut Canvas, theme: &Theme) {
    let cloth = [(0.0, 2.0), (1.05, 2.0), (0.85, 1.68), (1.05, 1.36), (0.0, 1.36)];
    canvas.fill(&[cloth[2], cloth[3], cloth[4], cloth[0], cloth[1]], theme.space.toward(theme.landed, 0.22));
    canvas.outline(&cloth, Pen::new(theme.landed, 1.3));
    canvas.circle(point(0.42, 1.68), 0.14, Pen::new(theme.hero, 1.1));
    canvas.line(point(0.16, 1.56), point(0.68, 1.8), Pen::new(theme.hero, 1.0));
    canvas.line(point(0.0, -0.1), point(0.0, 2.08), Pen::new(theme.hero, 1.4));
}

fn walker(canvas: &mut Canvas, pose: &Pose, phase: f64, pace: f64, theme: &Theme) {
    let (pen, aloft) =
        (Pen::new(theme.hero, (0.7 + canvas.magnification() / 40.0).min(1.7)), 1.0 - pose.footing);
    let swing = |side: f64| {
        (phase * pose.facing.signum()).sin() * side * (pace / WALK_SPEED * 2.0).min(1.0) * pose.footing
    };
    // Each limb is two joints on the matrix stack.
    let limb = |canvas: &mut Canvas, from: Point, [upper, lower]: [f64; 2], tip: Point, pen: Pen| {
        canvas.with(placed(from, 1.0, upper), |canvas| {
            canvas.line(Point::ZERO, point(0.0, -LIMB_M), pen);
            canvas.with(placed(point(0.0, -LIMB_M), 1.0, lower), |canvas| {
                canvas.path([Point::ZERO, point(0.0, -LIMB_M), point(0.0, -LIMB_M) + tip], pen)
            });
        });
    };
    let limbs = |canvas: &mut Canvas, side: f64, pen: Pen| {
        let (stride, pen) = (swing(side), Pen::new(pen.color, pen.width * 1.5));
        let knee = 6.0 + 34.0 * (-stride).max(0.0) + 55.0 * aloft;
        limb(
            canvas,
            point(0.04 * side, 0.0),
            [-36.0 * stride - 5.0 * side - 34.0 * aloft, knee],
            point(0.13, 0.0),
            pen,
        );
        limb(canvas, point(0.02, 0.4), [30.0 * stride - 10.0 - 55.0 * aloft, -40.0], Point::ZERO, pen);
    };
    // Turning about is a flip through the side view, which never quite vanishes.
    let facing = DAffine2::from_scale(point(pose.facing.abs().max(0.25).copysign(pose.facing), 1.0));
    let hips = point(0.0, 2.0 * LIMB_M - 0.07 * swing(1.0).abs());
    canvas.with(facing * placed(hips, 1.0, 7.0 * (pace / WALK_SPEED).min(1.0)), |canvas| {
        limbs(canvas, -1.0, pen.faded(0.55));
        for body in [PACK, TORSO] {
            canvas.fill(&body, theme.space);
            canvas.outline(&body, pen);
        }
        let head = point(0.03, 0.65);
        canvas.disc(head, 0.2, theme.space);
        canvas.circle(head, 0.2, pen);
        canvas.arc(head, 0.12, [-0.8, 0.9], Pen::new(theme.flame, pen.width * 1.5));
        canvas.line(point(-0.3, 0.56), point(-0.3, 0.86), pen.faded(0.7));
        limbs(canvas, 1.0, pen);
    });
}
