//! Why a flight is being flown. The flight mode does the flying; its rules supply the ground, say what
//! the result means and what comes next.

use std::sync::Arc;

use super::attempt::Attempt;
use super::rivals::Rival;
use crate::error::Result;
use crate::game::opponent;
use crate::game::shell::mode::Context;
use crate::pilot::Pilot;
use crate::scenario::Medals;
use crate::scene::flight::result::Report;
use crate::sim::recording::Recording;
use crate::sim::setup::FlightSetup;
use crate::snapshot::flight::Moment;
use crate::strokes::Canvas;

/// One flight for the player to fly.
pub struct Assignment {
    pub setup: Arc<FlightSetup>,
    pub seed: u64,
    pub title: String,
    /// If there is one, the flight waits for a key.
    pub briefing: Option<String>,
    /// Under which name the best landing is kept, if it is.
    pub record: Option<String>,
    pub rival: Option<Rival>,
    pub medals: Option<Medals>,
    /// Evolution can be asked to show how, and every landing is measured against it.
    pub has_opponent: bool,
    /// A pilot that has the controls from the start.
    pub pilot: Option<Pilot>,
    pub notes: Vec<String>,
    /// Practice begins from this, and is neither kept nor scored.
    pub practice: Option<Attempt>,
}

impl Assignment {
    pub fn new(setup: impl Into<Arc<FlightSetup>>, seed: u64, title: impl Into<String>) -> Self {
        let setup = setup.into();
        Self {
            medals: setup.scenario.medals,
            has_opponent: opponent::can_fly(&setup),
            setup,
            seed,
            title: title.into(),
            briefing: None,
            record: None,
            rival: None,
            pilot: None,
            notes: Vec::new(),
            practice: None,
        }
    }
}

/// A line of advice.
pub struct Hint {
    pub text: String,
    /// Time stands still until the player has done as it says.
    pub waits: bool,
}

pub trait FlightRules {
    fn assignment(&self) -> Result<Assignment>;

    /// Takes note of a finished flight, whose record has been kept, and adds to its end panel.
    fn conclude(
        &mut self,
        _recording: &Recording,
        _report: &mut Report,
        _context: &mut Context,
    ) -> Result<()> {
        Ok(())
    }

    fn can_retry(&self) -> bool {
        true
    }

    /// The name of the way on, if there is one just now.
    fn onward(&self, _is_over: bool, _context: &Context) -> Option<&'static str> {
        None
    }

    /// Takes that way, so that `assignment` gives the next flight.
    fn advance(&mut self) -> Result<()> {
        Ok(())
    }

    /// A line of advice for this moment.
    fn coach(&mut self, _moment: &Moment, _context: &Context) -> Option<Hint> {
        None
    }

    /// Drawn behind the craft, in the world's coordinates.
    fn backdrop(&self, _canvas: &mut Canvas, _time_s: f64, _context: &Context) {}
}
