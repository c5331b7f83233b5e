//! Other flights on the same ground, to race against.

use std::sync::Arc;

use crate::scene::flight::result::Report;
use crate::sim::craft::tick::{Craft, TICKS_PER_SECOND};
use crate::sim::recording::timeline::EventKind;
use crate::sim::recording::{FlightLog, Recording};
use crate::words::capitalised;

/// Results that are nearer than this, in kg or seconds, would be shown as no difference.
const DEAD_HEAT: f64 = 0.05;

#[derive(Clone)]
pub struct Rival {
    pub name: String,
    pub flight: Arc<Recording>,
    /// If the flight is a race against it, what the result calls that race, such as "CHALLENGE".
    pub contest: Option<&'static str>,
}

impl Rival {
    pub fn new(name: impl Into<String>, flight: Recording) -> Self {
        Self { name: name.into(), flight: Arc::new(flight), contest: None }
    }

    pub fn raced_in(self, contest: &'static str) -> Self {
        Self { contest: Some(contest), ..self }
    }

    /// Says who won the race between this rival and a flight. One that was assisted wins and loses nothing.
    pub fn judge(&self, own: &Rival, report: &mut Report) {
        let (lead, unit) = (self.cost() - own.cost(), own.flight.scenario.judged_by.unit());
        let other = if self.name.ends_with(char::is_numeric) {
            self.name.clone()
        } else {
            format!("the {}", self.name)
        };
        let (result, line) = match (own.flight.is_won(), self.flight.is_won()) {
            (false, false) => return,
            (false, true) => (None, format!("{} wins, {}.", capitalised(&other), self.flight.spending())),
            (true, false) => (Some("WON"), format!("{} did not land.", capitalised(&other))),
            _ if lead.abs() < DEAD_HEAT => (Some("DRAWN"), format!("A dead heat with {other}.")),
            _ if lead > 0.0 => (Some("WON"), format!("{lead:.1} {unit} less than {other}.")),
            _ => (Some("LOST"), format!("{:.1} {unit} more than {other}.", -lead)),
        };
        if let Some((contest, result)) = self.contest.zip(result).filter(|_| !own.flight.assisted) {
            report.headline = format!("{contest} {result}");
        }
        // After a crash the advice comes first.
        report.lines.insert(if result.is_some() { 0 } else { report.lines.len() }, line);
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
    fn a_race_says_who_won_and_an_assisted_flight_wins_none() {
        let mission = CampaignMission::new(2).unwrap();
        let [thrifty, slower] = [mission.evolved, Pilot::autopilot().fly(&mission.setup, 0)]
            .map(|flight| Recording { assisted: false, ..flight });
        let (crashed, helped) =
            (Recording::coast(mission.setup, 0, 600.0), Recording { assisted: true, ..thrifty.clone() });
        for (own, other, headline, said) in [
            (&thrifty, &slower, "RACE WON", "kg less than generation 9."),
            (&slower, &thrifty, "RACE LOST", "kg more than generation 9."),
            (&slower, &slower, "RACE DRAWN", "A dead heat with generation 9."),
            (&slower, &crashed, "RACE WON", "Generation 9 did not land."),
            (&crashed, &slower, "", "Generation 9 wins, on"),
            (&helped, &slower, "", "kg less than generation 9."),
        ] {
            let (rival, mut report) = (Rival::new("generation 9", other.clone()), Report::default());
            rival.raced_in("RACE").judge(&Rival::new("you", own.clone()), &mut report);
            assert!(report.headline == headline && report.lines[0].contains(said), "{report:?}");
        }
    }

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
