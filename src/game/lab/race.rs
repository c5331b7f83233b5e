//! The showcase flight, flown by a person among a generation's ghosts.

use std::sync::Arc;

use crate::error::{Result, refuse};
use crate::game::flight::rules::{Assignment, FlightRules};
use crate::game::shell::mode::Context;
use crate::scene::lab::ghosts;
use crate::scene::lab::ghosts::ColorBy;
use crate::snapshot::swarm::Swarm;
use crate::strokes::Canvas;
use crate::words::grouped;

/// A landing is measured against a run from random genes, as in a mission. This run's own pilots may have
/// learned on other flights, before an edit.
pub struct Race {
    pub swarm: Arc<Swarm>,
}

impl FlightRules for Race {
    fn assignment(&self) -> Result<Assignment> {
        let Some(source) = &self.swarm.source else {
            refuse!("This run was flown with other physics, so it cannot be raced.");
        };
        let briefing = format!(
            "You fly the same flight as generation {}. Land on little fuel, and see how long a fresh start of evolution needs to beat you.",
            grouped(self.swarm.row.generation)
        );
        Ok(Assignment {
            briefing: Some(briefing),
            ..Assignment::new(source.setup.clone(), source.showcase_seed, "Race")
        })
    }

    fn backdrop(&self, canvas: &mut Canvas, time_s: f64, context: &Context) {
        canvas.faded(0.6, |canvas| {
            ghosts::draw(canvas, &self.swarm, ColorBy::Outcome, Some(time_s), &context.theme())
        });
    }
}
