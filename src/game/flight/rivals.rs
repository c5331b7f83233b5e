//! Other flights on the same ground, to race against.

use std::sync::Arc;

use crate::sim::craft::tick::{Craft, TICKS_PER_SECOND};

use crate::sim::recording::timeline::EventKind;
use crate::sim::recording::{FlightLog, Recording};

#[derive(Clone)]
pub struct Rival {
    pub name: String,
    pub flight: Arc<Recording>,
}

impl Rival {
    pub fn new(name: impl Into<String>, flight: Recording) -> Self {
        Self { name: name.into(), flight: Arc::new(flight) }
    }

    pub fn cost(&self) -> f64 {
        self.flight.cost()
    }

    /// A rival is drawn as a craft alone, which under an airship would hang from nothing.
    pub fn is_seen_at(&self, time_s: f64) -> bool {
        let events = self.flight.log.timeline.events_until(time_s * TICKS_PER_SECOND);
        self.flight.scenario.carrier().is_none()
            || events.iter().any(|event| event.what == EventKind::Dropped)
    }

    /// How many kg or seconds more a craft has spent than this rival had at the nearest point of its path. Speed
    /// counts as the fuel that would cancel it, or the gap would favour whoever had yet to brake.
    ///
    /// A mission may cross its own path, so there only the same part of it is compared. `own` is the craft's log.
    pub fn gap(&self, own: &FlightLog, craft: &Craft<f64>) -> Option<f64> {
        let (spec, log) = (&self.flight.scenario.craft, &self.flight.log);
        let spent = |craft: &Craft<f64>| {
            let braking_kg =
                (spec.full_mass() - craft.fuel_lacking()) * craft.velocity().length() / spec.exhaust_speed();
            self.flight.scenario.judged_by.cost(craft.fuel_used + braking_kg, craft.time_s())
        };
        let distance = |other: &Craft<f64>| other.position().distance_squared(craft.position());
        let [from, to] = if self.flight.scenario.is_mission() {
            self.part_like(own, craft.ticks)
        } else {
            [0.0, f64::MAX]
        };
        let crafts =
            log.frames.iter().map(|frame| &frame.craft).filter(|craft| (from..=to).contains(&craft.ticks));
        let nearest = crafts.min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
        (!self.flight.world.has_orbits()).then(|| spent(craft) - spent(nearest))
    }

    /// The ticks between which this rival had done as many stages as another flight has by then, and had hooked a
    /// pod since the last of them if that one has.
    fn part_like(&self, other: &FlightLog, ticks: f64) -> [f64; 2] {
        let step = |(stages, has_hooked): (usize, bool), what: EventKind| match what {
            EventKind::StageDone => (stages + 1, false),
            _ => (stages, has_hooked || what == EventKind::Hooked),
        };
        let wanted = other.timeline.events_until(ticks).iter().map(|event| event.what).fold((0, false), step);
        let mut part = (0, false);
        let mut from = 0.0;
        for event in &self.flight.log.timeline.events {
            let next = step(part, event.what);
            if next > wanted {
                return [from, event.ticks];
            }
            if std::mem::replace(&mut part, next) != next {
                from = event.ticks;
            }
        }
        [from, f64::MAX]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::modes::campaign::CampaignMission;
    use crate::pilot::Pilot;

    #[test]
    fn the_gap_is_nothing_against_oneself_and_ends_as_the_difference_in_fuel() {
        let mission = CampaignMission::new(2).unwrap();
        let (rival, slower) = (Rival::new("", mission.evolved), Pilot::autopilot().fly(&mission.setup, 0));
        assert_eq!(rival.gap(&rival.flight.log, &rival.flight.log.frames[400].craft), Some(0.0));
        let (gap, difference) =
            (rival.gap(&slower.log, &slower.log.last).unwrap(), slower.ending.craft.fuel_used - rival.cost());
        assert!(difference > 20.0 && (gap - difference).abs() < 15.0, "{gap} {difference}");
    }
}
