//! An airship and its wake.

use std::f64::consts::PI;

use glam::DAffine2;

use super::sky::decoration;
use crate::math::geometry::{Point, point};
use crate::math::vectors::heading;
use crate::scenario::AirshipSpec;
use crate::scene::ui::theme::Theme;
use crate::sim::craft::tick::TICKS_PER_SECOND;
use crate::sim::recording::timeline::{Pose, Track};
use crate::strokes::{Canvas, Color, Pen};

const WAKE_S: f64 = 9.0;
const TICKS_PER_RIPPLE: f64 = 10.0;

/// The envelope's half height at a place along it, with both in half lengths and the bow at 1.
fn girth(along: f64) -> f64 {
    (1.0 - along * along).max(0.0).sqrt() * (1.0 + 0.16 * along) * 2.0 / 7.0
}

/// It draws in the world's coordinates.
pub fn draw(canvas: &mut Canvas, spec: &AirshipSpec, pose: &Pose, color: Color, theme: &Theme) {
    let (bow, half) = (heading(pose.angle), spec.length / 2.0);
    let color = if pose.health > 0.0 { color } else { theme.crashed.faded(0.7) };
    let (pen, fine) = (Pen::new(color, 1.4), Pen::new(color.faded(0.45), 0.9));
    canvas.with(DAffine2::from_cols(bow * half, bow.perp() * half, pose.at), |canvas| {
        // What hangs under it swings through its shadow as it rolls over.
        let gondola =
            [(-0.26, -0.2), (0.34, -0.2), (0.27, -0.39), (-0.2, -0.39)].map(|(x, y)| point(x, y * bow.x));
        canvas.fill(&gondola, theme.space);
        canvas.outline(&gondola, pen);
        (0..5).for_each(|port| {
            canvas.dot(point(-0.13 + 0.085 * f64::from(port), -0.345 * bow.x), Pen::new(theme.flame, 1.6))
        });
        for side in [-1.0, 1.0] {
            let fin =
                [(-0.58, 0.18), (-0.82, 0.36), (-0.98, 0.36), (-0.94, 0.06)].map(|(x, y)| point(x, y * side));
            canvas.fill(&fin, theme.space.toward(color, 0.1));
            canvas.outline(&fin, pen.faded(0.85));
        }
        let meridian = |share: f64| {
            (0..=28)
                .map(move |step| (f64::from(step) * PI / 28.0).cos())
                .map(move |along| point(along, share * girth(along)))
        };
        let envelope: Vec<Point> = meridian(1.0).chain(meridian(-1.0).rev()).collect();
        canvas.fill(&envelope, theme.space.toward(color, 0.09));
        [0.6, 0.0, -0.6].into_iter().for_each(|share| canvas.path(meridian(share), fine));
        for along in [-0.6, -0.2, 0.2, 0.6] {
            canvas.line(point(along, -girth(along)), point(along, girth(along)), fine);
        }
        canvas.path(envelope, pen);
        let blade = 0.13 * if pose.drive > 0.5 { (0.9 * pose.ticks).sin() } else { 0.8 };
        canvas.line(point(-1.0, 0.0), point(-1.06, 0.0), pen);
        canvas.line(point(-1.06, -blade), point(-1.06, blade), Pen::new(theme.text, 1.3));
    });
}

/// Two lines of ripples that spread from where its stern has been, or smoke behind a hulk.
pub fn draw_wake(canvas: &mut Canvas, spec: &AirshipSpec, track: &Track, ticks: f64, theme: &Theme) {
    let newest = (ticks / TICKS_PER_RIPPLE).floor();
    for ripple in
        (0..(WAKE_S * TICKS_PER_SECOND / TICKS_PER_RIPPLE) as u32).map(|back| newest - f64::from(back))
    {
        let then = ripple * TICKS_PER_RIPPLE;
        if !track.exists_at(then) {
            continue;
        }
        let (pose, age) = (track.pose_at(then), (ticks - then) / TICKS_PER_SECOND / WAKE_S);
        let (bow, mut random) = (heading(pose.angle), decoration(7, ripple as u64));
        if pose.health <= 0.0 {
            let at = pose.at
                + bow * random.range(-0.35, 0.35) * spec.length
                + point(random.normal(), 2.0) * 8.0 * age;
            let color = theme.crashed.toward(theme.dim, 4.0 * age).faded(0.7 * (1.0 - age));
            canvas.circle(at, spec.radius() * (0.15 + 0.7 * age), Pen::new(color, 1.0));
            continue;
        }
        let pen =
            Pen::new(theme.text.faded(0.55 * (pose.velocity.length() / 9.0).min(1.0) * (1.0 - age)), 1.0);
        for side in [-1.0, 1.0] {
            let out = bow.perp() * side * spec.radius();
            let at = pose.at - bow * 0.55 * spec.length + out * (0.15 + 1.9 * age.sqrt());
            canvas.line(at, at - bow * 1.3 + out * 0.07, pen);
        }
    }
}
