//! A battle in its world: turrets with what they can see, airships and shots.

use super::{airship, shots};
use crate::math::geometry::{Point, lerp, point};
use crate::math::vectors::{bearing, heading};
use crate::scenario::Side;
use crate::scene::ui::theme::Theme;
use crate::scene::ui::widgets::bar;
use crate::sim::battle::turret::{Base, Mount, STAND_M};
use crate::sim::recording::timeline::{EntityState, Pose, Role, find_pose};
use crate::sim::terrain::ground::Ground;
use crate::snapshot::flight::Moment;
use crate::snapshot::scenery::Scenery;
use crate::strokes::{Canvas, Color, Pen, placed};

/// Far out, turrets are drawn larger than life, at this many logical pixels to a metre.
const LEAST_SCALE: f64 = 2.4;
const DEGREES_PER_RAY: f64 = 0.75;

fn color_of(side: Side, theme: &Theme) -> Color {
    if side == Side::Hostile { theme.hostile } else { theme.text }
}

/// Whether any hostile turret has something in sight.
pub fn is_seen(moment: &Moment) -> bool {
    let mounts = moment.scenery.forces.iter().flat_map(|forces| forces.mounts.iter().enumerate());
    { mounts }.any(|(index, mount)| mount.side == Side::Hostile && moment.pose(Role::Lock, index).is_some())
}

/// These all draw in the world's coordinates.
pub fn draw(canvas: &mut Canvas, moment: &Moment, theme: &Theme) {
    let Some(forces) = &moment.scenery.forces else { return };
    for track in moment.log.timeline.tracks.iter().filter(|track| track.role == Role::Airship) {
        forces
            .airships
            .get(track.index)
            .into_iter()
            .for_each(|spec| airship::draw_wake(canvas, spec, track, moment.craft.ticks, theme));
    }
    draw_forces(canvas, moment.scenery, &moment.entities, theme);
    shots::draw(canvas, moment, forces, theme);
}

pub fn draw_at_start(canvas: &mut Canvas, scenery: &Scenery, theme: &Theme) {
    if let Some(forces) = &scenery.forces {
        draw_forces(canvas, scenery, &forces.at_start, theme);
    }
}

pub fn draw_forces(canvas: &mut Canvas, scenery: &Scenery, entities: &[EntityState], theme: &Theme) {
    let Some((forces, ground)) = scenery.forces.as_ref().zip(scenery.ground()) else { return };
    let of_role = |role: Role| entities.iter().filter(move |entity| entity.role == role);
    let turrets = || {
        of_role(Role::Turret)
            .chain(of_role(Role::ArmedCraft))
            .filter_map(|entity| Some((entity, forces.mounts.get(entity.index)?)))
    };
    for (EntityState { index, pose, .. }, mount) in
        turrets().filter(|(entity, mount)| entity.pose.health > 0.0 && mount.side == Side::Hostile)
    {
        sight(canvas, mount, pose, find_pose(entities, Role::Lock, *index).is_some(), ground, theme);
    }
    for (pose, spec) in
        of_role(Role::Airship).filter_map(|entity| Some((&entity.pose, forces.airships.get(entity.index)?)))
    {
        airship::draw(canvas, spec, pose, color_of(spec.side, theme), theme);
        if spec.side == Side::Hostile {
            hull_bar(
                canvas,
                pose.at + Point::Y * (spec.radius() + 0.3 * spec.length * heading(pose.angle).y.abs()),
                pose.health,
                theme,
            );
        }
    }
    for (EntityState { index, pose, .. }, mount) in turrets().filter(|(_, mount)| !mount.weapons.is_empty()) {
        turret(canvas, mount, pose, theme);
        if let Some(lock) = find_pose(entities, Role::Lock, *index).filter(|_| mount.base == Base::Craft) {
            canvas.with(placed(lock.at, 1.0 / canvas.magnification(), 0.0), |canvas| {
                for corner in [(1.0, 1.0), (1.0, -1.0), (-1.0, 1.0), (-1.0, -1.0)].map(Point::from) {
                    canvas.path(
                        [point(9.0, 16.0), point(16.0, 16.0), point(16.0, 9.0)].map(|at| at * corner),
                        Pen::new(theme.landed, 1.4),
                    );
                }
            });
        }
    }
}

/// The cone that it sees now, within the fainter fan of all that it can turn to see. Rock cuts both short.
fn sight(canvas: &mut Canvas, mount: &Mount, pose: &Pose, is_alert: bool, ground: &Ground, theme: &Theme) {
    let spec = &mount.spec;
    let mut fan = |middle: f64, half: f64, [near, far]: [f64; 2], edge: f64| {
        let rays = (2.0 * half / DEGREES_PER_RAY).ceil().max(1.0);
        let ray = |index: u32| {
            let tip = pose.at + heading(middle + half * (2.0 * f64::from(index) / rays - 1.0)) * spec.range;
            let reached = ground.first_hit(pose.at, tip).unwrap_or(1.0);
            (lerp(pose.at, tip, reached), reached)
        };
        let (tips, tint) = ((0..=rays as u32).map(ray).collect::<Vec<_>>(), |reached| {
            theme.hostile.faded(lerp(near, far, reached))
        });
        for &[(a, to_a), (b, to_b)] in tips.array_windows() {
            canvas.shade(&[(pose.at, tint(0.0)), (a, tint(to_a)), (b, tint(to_b))]);
        }
        let sides = (half < 180.0).then_some(pose.at);
        canvas.path(
            sides.into_iter().chain(tips.iter().map(|(tip, _)| *tip)).chain(sides),
            Pen::new(theme.hostile.faded(edge), 0.9),
        );
    };
    fan(spec.facing, (spec.arc + spec.cone).min(180.0), [0.0012, 0.0008], 0.3);
    if is_alert {
        fan(pose.angle, spec.cone, [0.06, 0.01], 0.8)
    } else {
        fan(pose.angle, spec.cone, [0.02, 0.003], 0.42)
    }
}

/// It shows only once the hull has been hurt.
fn hull_bar(canvas: &mut Canvas, under: Point, share: f64, theme: &Theme) {
    if 0.0 < share && share < 1.0 {
        canvas.with(placed(under, 1.0 / canvas.magnification(), 0.0), |canvas| {
            bar(canvas, point(-16.0, 24.0), point(16.0, 24.0), share, theme.hostile, theme)
        });
    }
}

fn turret(canvas: &mut Canvas, mount: &Mount, pose: &Pose, theme: &Theme) {
    let is_whole = pose.health > 0.0;
    let color = if is_whole { color_of(mount.side, theme) } else { theme.faint };
    let (pen, mut size) = (Pen::new(color, 1.4), (LEAST_SCALE / canvas.magnification()).max(1.0));
    let mut pivot = pose.at;
    match mount.base {
        Base::Ground(_, out) => {
            pivot += out * STAND_M * (size - 1.0);
            canvas.with(placed(pivot, size, bearing(out)), |canvas| {
                let plinth = [(-4.0, -STAND_M), (-2.2, -0.6), (2.2, -0.6), (4.0, -STAND_M)];
                canvas.fill(&plinth, theme.space.toward(color, 0.12));
                canvas.outline(&plinth, pen);
            });
            hull_bar(canvas, pivot, pose.health, theme);
        }
        Base::Airship(..) => size *= 0.7,
        Base::Craft => return,
    }
    canvas.with(placed(pivot, size, pose.angle), |canvas| {
        if is_whole {
            barrel(canvas, pose.recoil, pen, theme);
        }
        canvas.disc(Point::ZERO, 2.0, theme.space);
        canvas.circle(Point::ZERO, 2.0, pen);
    });
}

/// Pointing up from its pivot.
fn barrel(canvas: &mut Canvas, recoil: f64, pen: Pen, theme: &Theme) {
    let (muzzle, flash) = (6.4 - 2.2 * recoil * recoil, (recoil - 0.72) / 0.28);
    canvas.path([(-0.5, 0.0), (-0.5, muzzle), (0.5, muzzle), (0.5, 0.0)], pen);
    for (across, out) in
        [(0.0, 7.0), (-2.0, 3.6), (2.0, 3.6), (-2.6, 0.8), (2.6, 0.8)].into_iter().filter(|_| flash > 0.0)
    {
        let from = point(0.0, muzzle + 0.8);
        canvas.line(from, from + point(across, out), Pen::spark(theme.flame.faded(1.5 * flash), 1.8));
    }
}

/// The gun of a craft that is drawn at some place and size, and the cables that it hangs by.
pub fn draw_rigging(canvas: &mut Canvas, moment: &Moment, at: Point, size: f64, theme: &Theme) {
    let Some(mounts) = moment.scenery.forces.as_ref().map(|forces| &forces.mounts) else { return };
    if let Some(ship) = moment
        .scenario
        .carrier()
        .filter(|_| moment.is_slung())
        .and_then(|ship| moment.pose(Role::Airship, ship))
    {
        for side in [-1.0, 1.0] {
            canvas.line(
                ship.at + heading(ship.angle) * side * 7.0,
                at + Point::Y * size,
                Pen::new(theme.dim, 0.9),
            );
        }
    }
    if let Some(gun) = moment
        .pose(Role::ArmedCraft, mounts.len() - 1)
        .filter(|_| !mounts[mounts.len() - 1].weapons.is_empty())
    {
        canvas.with(placed(at, 0.36 * size, gun.angle), |canvas| {
            barrel(canvas, gun.recoil, Pen::new(theme.landed, 1.2), theme)
        });
    }
}
