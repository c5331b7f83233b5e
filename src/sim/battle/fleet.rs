//! The airships' part of a tick: sailing, and running into things.

use super::airship::{BOUNCE, Switches, harm_of_knock};
use super::targets::{FieldOfView, Rank, Target, TargetId, Targets};
use super::{Battle, TickContext, captain};
use crate::math::geometry::{Point, Rect};
use crate::scenario::{Scenario, Side};
use crate::sim::craft::tick::TICK_S;
use crate::sim::recording::timeline::EventKind;

/// A contact is held out to this many times the radar's range, or turning toward it could lose it.
const PURSUIT: f64 = 1.5;
/// A knock slower than this makes no sound.
const AUDIBLE: f64 = 1.0;

impl Battle {
    #[inline]
    pub(super) fn sail(&mut self, context: &mut TickContext) {
        let (frame, ground) = (context.frame, context.frame.ground());
        for (index, spec) in frame.scenario.airships.iter().enumerate() {
            let (ship, is_laden) = (&self.airships[index], self.carrier == Some(index));
            if ship.is_gone {
                continue;
            }
            if context.is_glance_of(index) && !is_laden {
                let range = spec.radar * if self.bridges[index].0.is_some() { PURSUIT } else { 1.0 };
                let radar = FieldOfView { from: ship.at, facing: ship.heading, cone: 180.0, range };
                let contact = self.targets.sighted(&radar, spec.side, ground);
                let target = contact.and_then(|id| self.motion_of(id)).map(|(at, _)| at);
                self.bridges[index] = (contact, captain::orders(ship, spec, target, frame));
            }
            let ship = &mut self.airships[index];
            let was = ship.at;
            ship.step(
                spec,
                if is_laden { Switches::from(context.commands) } else { self.bridges[index].1 },
                &context.weather,
            );
            let is_clear = self.skyline.is_under(ship.swept_area(spec, was, is_laden));
            let knock = if is_clear { None } else { ship.meet_ground(spec, was, is_laden, ground) };
            ship.is_gone = !ship.is_afloat() && (knock.is_some() || ship.at.y < ground.bounds().min.y);
            match knock {
                Some(_) if ship.is_gone => context.note(EventKind::Destroyed, ship.at),
                Some((spot, speed)) => self.knock(&[index], spot, speed, context),
                None => {}
            }
        }
    }

    #[inline]
    pub(super) fn index_airships(&mut self, scenario: &Scenario) {
        let Targets { own_airships, hostile_airships, .. } = &mut self.targets;
        for (side, targets) in [(Side::Own, own_airships), (Side::Hostile, hostile_airships)] {
            let ships = self.airships.iter().zip(&scenario.airships).enumerate();
            let afloat = ships.filter(|(_, (ship, spec))| spec.side == side && ship.is_afloat());
            targets.rebuild(afloat.map(|(index, (ship, spec))| Target {
                id: TargetId::Airship(index),
                at: ship.at,
                velocity: ship.velocity,
                radius: spec.radius(),
                half_row: Some(ship.half_row(spec)),
            }));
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
    #[inline(never)]
    pub(super) fn jostle(&mut self, context: &mut TickContext) {
        let specs = &context.frame.scenario.airships;
        for (index, spec) in specs.iter().enumerate().skip(1) {
            let (ship, mut deepest) = (self.airships[index], None::<(Rank, _, _, _)>);
            if !ship.is_afloat() {
                continue;
            }
            let (circles, own_radius) = (ship.circles(spec), spec.radius());
            let mut meet = |target: &Target| {
                let TargetId::Airship(other) = target.id else { return };
                for own in circles.into_iter().filter(|_| other < index) {
                    let depth = target.radius + own_radius - own.distance(target.at);
                    if depth > 0.0 && deepest.is_none_or(|(rank, ..)| target.rank(-depth) < rank) {
                        deepest = Some((target.rank(-depth), other, own, target.at));
                    }
                }
            };
            let area = Rect::around(circles).grown(own_radius);
            self.targets.own_airships.near(area, &mut meet);
            self.targets.hostile_airships.near(area, &mut meet);
            let Some(((gap, ..), other, own, others)) = deepest else { continue };
            let (depth, apart, spot) = (-gap, (own - others).normalize_or(Point::Y), own.midpoint(others));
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
    #[inline]
    pub(super) fn has_rammed(&self) -> bool {
        let (at, velocity) = self.craft_motion;
        self.carrier.is_none() && self.targets.struck([at - velocity * TICK_S, at], Side::Own).is_some()
    }
}
