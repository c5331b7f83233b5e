//! The showcase flight, flown by a person among a generation's ghosts.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use super::link::Link;
use super::worker::Request;
use crate::error::{Result, refuse};
use crate::game::flight::rules::{Assignment, FlightRules};
use crate::game::mode::Context;
use crate::scene::ghosts::{self, ColorBy};
use crate::scene::widgets::grouped;
use crate::sim::recording::Recording;
use crate::snapshot::swarm::Swarm;
use crate::strokes::Canvas;

pub struct Race {
    swarm: Arc<Swarm>,
    link: Rc<RefCell<Link>>,
}

impl Race {
    pub fn new(swarm: Arc<Swarm>, link: Rc<RefCell<Link>>) -> Self {
        link.borrow().send(Request::SurveyAll);
        Self { swarm, link }
    }
}

impl FlightRules for Race {
    fn assignment(&self) -> Result<Assignment> {
        let Some(source) = &self.swarm.source else {
            refuse!("This run was flown with other physics, so it cannot be raced.");
        };
        let briefing = format!(
            "You fly the same flight as generation {}. Land better than they do, and see how long evolution needed to beat you.",
            grouped(self.swarm.row.generation)
        );
        Ok(Assignment {
            briefing: Some(briefing),
            ..Assignment::new(source.setup.clone(), source.showcase_seed, "Race")
        })
    }

    fn news(&self, recording: &Recording) -> Option<String> {
        self.link.borrow_mut().collect();
        let (status, since) = (self.link.borrow().status.clone(), self.swarm.source.as_ref()?.since);
        Some(
            match status
                .milestones
                .first_to_beat(since, (recording.ending.outcome.rank(), recording.score.total()))
            {
                Some(generation) => format!("Generation {} was the first to beat you.", grouped(generation)),
                None => {
                    format!("No pilot up to generation {} beats you.", grouped(status.milestones.surveyed))
                }
            },
        )
    }

    fn backdrop(&self, canvas: &mut Canvas, time_s: f64, context: &Context) {
        canvas.faded(0.6, |canvas| {
            ghosts::draw(canvas, &self.swarm, ColorBy::Outcome, Some(time_s), &context.theme())
        });
    }
}
