//! The airships' part of a tick: sailing, and running into things.

use super::airship::{BOUNCE, Switches, harm_of_knock};
use super::targets::{FieldOfView, Target, TargetId};
use super::{Battle, TickContext, captain};
use crate::math::geometry::{Point, Rect};
use crate::scenario::Side;
use crate::sim::story::EventKind;
use crate::sim::tick::TICK_S;

/// A contact is held out to this many times the radar's range, or turning toward it could lose it.
const PURSUIT: f64 = 1.5;
/// A knock slower than this makes no sound.
const AUDIBLE: f64 = 1.0;

impl Battle {
    pub(super) fn sail(&mut self, context: &mut TickContext) {
        let (approach, ground) = (context.approach, context.approach.ground());
        for (index, spec) in approach.scenario.airships.iter().enumerate() {
            let (mut ship, is_laden) = (self.airships[index], self.carrier == Some(index));
            if ship.is_gone {
                continue;
            }
            if context.is_glance_of(index) && !is_laden {
                let range = spec.radar * if self.bridges[index].0.is_some() { PURSUIT } else { 1.0 };
                let radar = FieldOfView { from: ship.at, facing: ship.bow, cone: 180.0, range };
                let contact = self.targets.sighted(&radar, spec.side, ground);
                let target = contact.and_then(|id| self.motion_of(id)).map(|(at, _)| at);
                self.bridges[index] = (contact, captain::orders(&ship, spec, target, approach));
            }
            let was = ship.at;
            ship.step(
                spec,
                if is_laden { Switches::from(context.commands) } else { self.bridges[index].1 },
                &context.weather,
            );
            let knock = ship.meet_ground(spec, was, is_laden, ground);
            ship.is_gone = !ship.is_afloat() && (knock.is_some() || ship.at.y < ground.bounds().min.y);
            self.airships[index] = ship;
            match knock {
                Some(_) if ship.is_gone => context.note(EventKind::Destroyed, ship.at),
                Some((spot, speed)) => self.knock(&[index], spot, speed, context),
                None => {}
            }
        }
    }

    fn knock(&mut self, ships: &[usize], spot: Point, speed: f64, context: &mut TickContext) {
        if speed > AUDIBLE {
            context.note(EventKind::Burst, spot);
            ships
                .iter()
                .for_each(|&index| self.harm(TargetId::Airship(index), harm_of_knock(speed), context));
        }
    }

    /// Airships that overlap are parted, with equal and opposite impulses.
    pub(super) fn jostle(&mut self, context: &mut TickContext) {
        let specs = &context.approach.scenario.airships;
        for (index, spec) in specs.iter().enumerate().skip(1) {
            let (ship, mut deepest) = (self.airships[index], None::<(f64, usize, Point, Point)>);
            self.targets.near(
                Rect::around([ship.at]).grown(spec.length / 2.0),
                |&Target { id, at, radius, .. }| {
                    let TargetId::Airship(other) = id else { return };
                    for own in ship.circles(spec).into_iter().filter(|_| other < index && ship.is_afloat()) {
                        let depth = radius + spec.radius() - own.distance(at);
                        if depth > deepest.map_or(0.0, |(deepest, ..)| deepest) {
                            deepest =
                                Some((depth, other, (own - at).normalize_or(Point::Y), own.midpoint(at)));
                        }
                    }
                },
            );
            let Some((depth, other, apart, spot)) = deepest else { continue };
            let speed = (self.airships[other].velocity - ship.velocity).dot(apart).max(0.0);
            let share = specs[other].mass / (spec.mass + specs[other].mass);
            for (each, part) in [(index, share), (other, share - 1.0)] {
                self.airships[each].at += apart * depth * part;
                self.airships[each].velocity += apart * speed * (1.0 + BOUNCE) * part;
            }
            self.knock(&[index, other], spot, speed, context);
        }
    }

    /// Whether the craft, flying by itself, has run into a hostile airship or turret.
    pub(super) fn has_rammed(&self) -> bool {
        let (at, velocity) = self.craft_motion;
        self.carrier.is_none() && self.targets.struck([at - velocity * TICK_S, at], Side::Own).is_some()
    }
}
