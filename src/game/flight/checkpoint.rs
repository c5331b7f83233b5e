//! The moment that Retry goes back to, once a flight has got somewhere.

use std::sync::Arc;

use super::attempt::Attempt;
use crate::pilot::{Controller, Pilot};
use crate::sim::craft::commands::Commands;
use crate::sim::episode::Episode;
use crate::sim::mission::outcome::Outcome;
use crate::sim::recording::timeline::EventKind;

/// A stop is kept only if the flight can outlast it by this many ticks.
const REHEARSAL_TICKS: u32 = 300;
/// A stop with less than this share of the tank is no place to go on from.
const LEAST_FUEL: f64 = 0.01;

/// Whether an attempt that was just advanced from `was` is at such a moment. A mission goes back to its stops,
/// and any other flight to the start of its stage.
pub fn is_due(was: Progress, attempt: &Attempt) -> bool {
    let episode = &attempt.episode;
    let now = Progress::of(attempt);
    if episode.stage().is_none() || now == was {
        return false;
    }
    let scenario = &episode.setup.scenario;
    if !scenario.is_mission() {
        return now.stages_done != was.stages_done;
    }
    let has_delivered =
        scenario.stages[was.stages_done..now.stages_done].iter().any(|stage| stage.pod().is_some());
    let is_on_pad =
        episode.is_parked() && episode.ending.is_some_and(|ending| ending.outcome == Outcome::Landed);
    let has_fuel = scenario.craft.fuel_fraction(episode.craft().fuel_lacking()) > LEAST_FUEL;
    (has_delivered || is_on_pad) && has_fuel && can_go_on(episode.clone())
}

/// The counts that grow at a stop.
#[derive(Clone, Copy, PartialEq)]
pub struct Progress {
    pub stages_done: usize,
    legs: usize,
    refuellings: usize,
}

impl Progress {
    pub fn of(attempt: &Attempt) -> Self {
        let timeline = &attempt.log.timeline;
        Self {
            stages_done: attempt.episode.mission.stages_done,
            legs: timeline.legs.len(),
            refuellings: timeline.events.iter().filter(|event| event.what == EventKind::Refuelled).count(),
        }
    }
}

/// A craft that stands has to last as it is, and one in the air with the autopilot at its controls.
fn can_go_on(mut episode: Episode) -> bool {
    let mut autopilot =
        (!episode.is_parked()).then(|| Controller::taking_over(Arc::new(Pilot::autopilot()), &episode));
    (0..REHEARSAL_TICKS).all(|_| {
        let commands = autopilot.as_mut().map_or_else(Commands::default, |pilot| pilot.commands(&episode));
        episode.step(commands).is_none_or(|ending| ending.outcome.is_safe())
    })
}
