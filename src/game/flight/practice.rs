//! Flying on from a moment of another flight. It has rules of its own, so it can earn nothing.

use std::sync::Arc;

use super::Flight;
use super::attempt::Attempt;
use super::rivals::Rival;
use super::rules::{Assignment, FlightRules};
use crate::error::{Result, refuse};
use crate::game::shell::mode::{Context, Next};
use crate::scene::flight::result;
use crate::scene::flight::result::Report;
use crate::sim::recording::{FlightLog, Recording};
use crate::sim::setup::FlightSetup;

pub const NO_CARD: &str = "Practice earns no card.";
/// Going back takes off this long. It goes on, a step at a time, while a fall leaves too little time to react.
const BACK_S: f64 = 5.0;
const STEP_S: f64 = 1.0;
const MOST_STEPS: usize = 30;
const TO_REACT_S: f64 = 2.0;

/// A flight as it was a few seconds before the end of its log.
fn before_end(setup: &Arc<FlightSetup>, log: &FlightLog) -> Attempt {
    let mut start = Attempt::resumed(setup.clone(), log, log.last.time_s() - BACK_S);
    // A flight from orbit takes too long to fly again and again.
    let steps = if start.episode.round_flight().is_some() { 0 } else { MOST_STEPS };
    for _ in 0..steps {
        let is_falling = -start.episode.craft().vy > setup.scenario.landing.vertical_limit();
        if !is_falling || start.forecast.burn_in_s.is_none_or(|left_s| left_s >= TO_REACT_S) {
            break;
        }
        start = Attempt::resumed(setup.clone(), log, start.clock_s - STEP_S);
    }
    start
}

pub struct Practice {
    start: Attempt,
    seed: u64,
    /// The flight that it branches from, which flies on as a ghost.
    original: Option<Rival>,
}

impl Practice {
    /// The flight has to be one of this setup. From its end or later, practice begins a few seconds before that.
    pub fn from_moment(setup: Arc<FlightSetup>, original: Rival, time_s: f64) -> Self {
        let flight = &original.flight;
        let start = match flight.has_ended_by(time_s) {
            true => before_end(&setup, &flight.log),
            false => Attempt::resumed(setup, &flight.log, time_s),
        };
        Self { start, seed: flight.seed, original: Some(original) }
    }
}

impl FlightRules for Practice {
    fn assignment(&self) -> Result<Assignment> {
        let setup = &self.start.episode.setup;
        Ok(Assignment {
            practice: Some(self.start.clone()),
            rival: self.original.clone(),
            notes: vec![format!("PRACTICE FROM {:.1} s", self.start.clock_s)],
            medals: None,
            has_opponent: false,
            ..Assignment::new(setup.clone(), self.seed, format!("Practice: {}", setup.scenario.name))
        })
    }

    fn conclude(&mut self, recording: &Recording, report: &mut Report, _context: &mut Context) -> Result<()> {
        if recording.is_won() {
            let large = if recording.scenario.is_mission() { "Finished" } else { "Landed" };
            *report = Report {
                large: format!("{large} {}", recording.spending()),
                lines: vec![result::explanation(recording)],
                ..Report::default()
            };
        }
        report.headline = format!("PRACTICE: {}", result::headline(&recording.ending));
        report.footnote =
            format!("Flown on from {:.1} s. Practice earns no score, medal or record.", self.start.clock_s);
        Ok(())
    }
}

impl Flight {
    pub(super) fn is_practice(&self) -> bool {
        self.assignment.practice.is_some()
    }

    /// A flight that cannot be retried cannot be rehearsed while it goes on, either.
    pub(super) fn can_go_back(&self) -> bool {
        self.attempt.clock_s > 0.0 && (self.rules.can_retry() || self.debrief.is_some())
    }

    /// Practises from a few seconds ago. A real flight waits underneath, as it is.
    pub(super) fn go_back(&mut self, context: &Context) -> Result<Next> {
        if !self.can_go_back() {
            match self.rules.can_retry() {
                true => refuse!("This is the start of the flight."),
                false => refuse!("This flight can be practised once it is over."),
            }
        }
        let original = match &self.debrief {
            _ if self.is_practice() => self.assignment.rival.clone(),
            Some(debrief) => {
                Some(Rival { name: "last time".to_owned(), flight: debrief.recording.clone(), contest: None })
            }
            None => None,
        };
        let start = before_end(&self.assignment.setup, &self.attempt.log);
        let next = Next::push(Self::new(Practice { start, seed: self.assignment.seed, original }, context)?);
        self.pause_if_flying();
        Ok(if self.is_practice() { next.replacing() } else { next })
    }

    /// What to say while time stands after going back.
    pub(super) fn poised_words(&self) -> &'static str {
        if self.is_practice() {
            "Practice. Any key flies on."
        } else {
            "Back at the delivery. Any key goes on."
        }
    }
}
