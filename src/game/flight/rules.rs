//! Why a flight is being flown. The flight mode does the flying; its rules supply the ground, say what
//! the result means and what comes next.

use std::sync::Arc;

use crate::error::Result;
use crate::game::mode::Context;
use crate::pilot::Pilot;
use crate::sim::recording::Recording;
use crate::sim::setup::FlightSetup;
use crate::snapshot::flight::Moment;
use crate::strokes::Canvas;

/// One flight for the player to fly.
pub struct Assignment {
    pub setup: Arc<FlightSetup>,
    pub seed: u64,
    pub title: String,
    /// With one, the flight waits for a key.
    pub briefing: Option<String>,
    /// Under which name the best landing is kept, if it is.
    pub record: Option<String>,
    /// An evolved pilot to race.
    pub rival: Option<Pilot>,
    /// A pilot that has the controls from the start.
    pub pilot: Option<Pilot>,
    pub notes: Vec<String>,
}

impl Assignment {
    pub fn new(setup: impl Into<Arc<FlightSetup>>, seed: u64, title: impl Into<String>) -> Self {
        Self {
            setup: setup.into(),
            seed,
            title: title.into(),
            briefing: None,
            record: None,
            rival: None,
            pilot: None,
            notes: Vec::new(),
        }
    }
}

pub trait FlightRules {
    fn assignment(&self) -> Result<Assignment>;

    /// Lines for the end panel.
    fn conclude(&mut self, _recording: &Recording, _context: &mut Context) -> Result<Vec<String>> {
        Ok(Vec::new())
    }

    /// Further lines for the end panel, which may still be changing.
    fn news(&self, _recording: &Recording) -> Option<String> {
        None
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
    fn coach(&self, _moment: &Moment, _context: &Context) -> Option<String> {
        None
    }

    /// Drawn behind the craft, in the world's coordinates.
    fn backdrop(&self, _canvas: &mut Canvas, _time_s: f64, _context: &Context) {}
}
