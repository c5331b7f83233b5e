//! Shots, and the flashes and sparks that they end in.

use std::f64::consts::TAU;

use super::sky::decoration;
use crate::math::geometry::Point;
use crate::scenario::{Look, Side};
use crate::scene::ui::theme::Theme;
use crate::sim::craft::tick::TICKS_PER_SECOND;
use crate::sim::recording::timeline::{EventKind, Role, Track};
use crate::snapshot::flight::Moment;
use crate::snapshot::scenery::Forces;
use crate::strokes::{Canvas, Pen};

const LONGEST_EFFECT_S: f64 = 1.8;

/// It draws in the world's coordinates.
pub fn draw(canvas: &mut Canvas, moment: &Moment, forces: &Forces, theme: &Theme) {
    // The battle stops with the flight, and its shots fade where they are.
    canvas.faded(1.0 - moment.since_end_s().unwrap_or(0.0) / 0.6, |canvas| {
        let flying = moment.log.timeline.tracks.iter().filter(|track| track.exists_at(moment.craft.ticks));
        flying.for_each(|track| shot(canvas, track, moment.craft.ticks, forces, theme));
    });
    let (now, pixel) = (moment.time_s * TICKS_PER_SECOND, 1.0 / canvas.magnification());
    let events = moment.log.timeline.events_until(now).iter().enumerate().rev();
    for (index, event) in
        events.take_while(|(_, event)| now - event.ticks < LONGEST_EFFECT_S * TICKS_PER_SECOND)
    {
        // Sparks, their reach in logical pixels and in metres, and their life.
        let (count, reach_px, reach_m, life_s) = match event.what {
            EventKind::Ricochet => (5, 14.0, 4.0, 0.3),
            EventKind::Burst => (9, 12.0, 5.0, 0.5),
            EventKind::Hit => (18, 26.0, 7.0, 0.55),
            EventKind::Destroyed => (70, 60.0, 42.0, LONGEST_EFFECT_S),
            _ => continue,
        };
        let (age, mut random) =
            ((now - event.ticks) / TICKS_PER_SECOND / life_s, decoration(8, index as u64));
        let (reach, color) = (
            (reach_px * pixel).max(reach_m),
            theme.hero.toward(theme.crashed, 2.5 * age).faded(1.3 * (1.0 - age)),
        );
        for _ in (0..count).filter(|_| age < 1.0) {
            let throw = Point::from_angle(random.range(0.0, TAU)) * reach * random.range(0.3, 1.0);
            let at = event.at + throw * age.sqrt();
            if !moment.world.is_rock(at) {
                canvas.line(at, at - throw * 0.2 * age.sqrt() * (1.0 - age), Pen::spark(color, 1.3));
            }
        }
    }
}

fn shot(canvas: &mut Canvas, track: &Track, ticks: f64, forces: &Forces, theme: &Theme) {
    let Role::Shot { side, weapon } = track.role else { return };
    let (pose, pixel) = (track.pose_at(ticks), (1.0 / canvas.magnification()).max(0.08));
    let Some(weapon) = forces.weapons.get(weapon) else { return };
    let (color, way) = (
        if side == Side::Hostile { theme.hostile } else { theme.landed },
        pose.velocity.normalize_or_zero() * pixel,
    );
    let (trail_ticks, trail_color, length) = match weapon.look {
        Look::Shell => (9.0, color, 0.0),
        Look::Missile => (70.0, theme.flame.faded(0.6), 7.0),
        Look::Torpedo => (40.0, color.faded(0.6), 5.0),
    };
    let behind = |step: u32| track.pose_at(ticks - trail_ticks * f64::from(step) / 12.0).at;
    for step in 0..12 {
        let pen = Pen::new(trail_color.faded(1.0 - f64::from(step) / 12.0), 1.3);
        if weapon.look == Look::Torpedo {
            canvas.dot(behind(step), pen)
        } else {
            canvas.line(behind(step), behind(step + 1), pen)
        }
    }
    canvas.line(
        pose.at,
        pose.at - way * length,
        Pen::new(
            color.toward(theme.hero, 0.3).faded(1.3),
            if weapon.look == Look::Torpedo { 3.6 } else { 2.6 },
        ),
    );
    if weapon.look == Look::Missile {
        let tail = pose.at - way * length;
        canvas.line(tail + way.perp() * 2.6, tail - way.perp() * 2.6, Pen::new(color, 1.2));
        canvas.line(
            tail - way,
            tail - way * (6.0 + 2.0 * ticks.sin()),
            Pen::spark(theme.flame.faded(1.2), 1.8),
        );
    }
}
