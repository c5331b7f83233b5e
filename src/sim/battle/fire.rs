//! The weapons' part of a tick: shots fly and strike, and turrets look, turn and fire.

use super::shot::{Shot, lead};
use super::turret::Base;
use super::{Battle, TickContext};
use crate::math::geometry::Rect;
use crate::math::vectors::heading;
use crate::sim::recording::timeline::EventKind;

/// Shots leave this far from a turret's pivot.
const MUZZLE_M: f64 = 2.5;
/// With this many in the air, no more are fired.
const MOST_SHOTS: usize = 10_000;

impl Battle {
    #[inline(never)]
    pub(super) fn fly_shots(&mut self, context: &mut TickContext) {
        let (frame, mut shots) = (context.frame, std::mem::take(&mut self.shots));
        shots.retain_mut(|shot| {
            let (spec, from) = (&frame.scenario.weapons[shot.weapon], shot.at);
            let quarry = shot.tracked.filter(|_| spec.homing > 0.0).and_then(|id| self.motion_of(id));
            shot.fly(spec, &context.weather, quarry);
            let is_clear = self.skyline.is_under(Rect::spanning(from, shot.at).grown(1e-3));
            let rock = if is_clear { None } else { frame.ground().first_strike(from, shot.at) };
            let hit = self.targets.struck([from, shot.at], shot.side);
            if let Some((fraction, id)) =
                hit.filter(|(fraction, _)| rock.is_none_or(|(first, _)| *fraction <= first))
            {
                context.note(EventKind::Hit, from.lerp(shot.at, fraction));
                self.harm(id, spec.damage, context);
                return false;
            }
            if let Some((fraction, segment)) = rock {
                let spot = from.lerp(shot.at, fraction);
                let goes_on = shot.ricochets(spec, frame.ground(), segment, spot);
                context.note(if goes_on { EventKind::Ricochet } else { EventKind::Burst }, spot);
                return goes_on;
            }
            shot.age_s < spec.lifetime - 1e-9
        });
        self.shots = shots;
    }

    #[inline]
    pub(super) fn man_turrets(&mut self, context: &mut TickContext) {
        for index in 0..self.mounts.len() {
            let (mount, turret) = (&self.mounts[index], &mut self.turrets[index]);
            if mount.weapons.is_empty() {
                continue;
            }
            if (if mount.base == Base::Craft { self.craft_hull } else { turret.hull }) <= 0.0 {
                turret.tracked = None;
                continue;
            }
            if context.is_glance_of(index) {
                let field_of_view = turret.field_of_view(&mount.spec);
                turret.tracked = self.targets.sighted(&field_of_view, mount.side, context.frame.ground());
            }
            let has_orders = match mount.base {
                Base::Ground(..) => false,
                Base::Airship(ship, _) => self.bridges[ship].0.is_some(),
                Base::Craft => context.commands.fire > 0.5,
            };
            if turret.is_idle && turret.tracked.is_none() && !has_orders {
                turret.sweep(&mount.spec);
            } else {
                self.aim_and_fire(index, context);
            }
        }
    }

    #[inline(never)]
    fn aim_and_fire(&mut self, index: usize, context: &mut TickContext) {
        let (frame, mount) = (context.frame, &self.mounts[index]);
        let is_manned = mount.base == Base::Craft;
        let chosen = if is_manned {
            (context.commands.weapon.round() as usize).min(mount.weapons.len() - 1)
        } else {
            0
        };
        let (spec, tracked) = (
            &frame.scenario.weapons[mount.weapons[chosen]],
            self.turrets[index].tracked.and_then(|id| self.motion_of(id)),
        );
        let on_radar = match mount.base {
            Base::Airship(ship, _) => self.bridges[ship].0.and_then(|id| self.motion_of(id)),
            _ => None,
        };
        let turret = &mut self.turrets[index];
        let (from, velocity) = turret.motion;
        let aim = tracked.and_then(|tracked| lead(spec, &context.weather, turret.motion, tracked));
        // It still turns toward what is out of its weapon's reach, or only on its ship's radar.
        turret.lay(&mount.spec, aim.or(tracked.or(on_radar).map(|(at, _)| at - from)));
        turret.is_on_target &= aim.is_some();
        let trigger = if is_manned { context.commands.fire > 0.5 } else { turret.is_on_target };
        for (place, launcher) in turret.launchers.iter_mut().enumerate() {
            let (weapon, spec) = (launcher.weapon, &frame.scenario.weapons[launcher.weapon]);
            launcher.step(spec, trigger && place == chosen && self.shots.len() < MOST_SHOTS, |off_barrel| {
                let way = heading(turret.angle + off_barrel);
                // A muzzle that pokes into rock must not put its shot on the far side.
                let at = from
                    + way
                        * MUZZLE_M
                        * frame
                            .ground()
                            .first_hit(from, from + way * MUZZLE_M)
                            .map_or(1.0, |fraction| 0.9 * fraction);
                let (serial, velocity) = (self.shots_fired, velocity + way * spec.speed);
                self.shots.push(Shot {
                    serial,
                    weapon,
                    side: mount.side,
                    at,
                    velocity,
                    age_s: 0.0,
                    tracked: turret.tracked,
                });
                self.shots_fired += 1;
                if std::mem::replace(&mut turret.recoil, 1.0) < 1.0 {
                    context.note(EventKind::Fired, at);
                }
            });
        }
        let is_loaded = turret.launchers.iter().all(|launcher| launcher.wait_s == 0.0 && launcher.is_ready());
        turret.is_idle = is_loaded && turret.recoil == 0.0 && !turret.is_on_target;
    }
}
