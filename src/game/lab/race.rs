//! The showcase flight, flown by a person among a generation's ghosts.

use std::sync::Arc;

use super::worker::Shared;
use crate::error::{Result, refuse};
use crate::game::flight::occasion::{Leg, Occasion};
use crate::game::mode::Context;
use crate::scene::ghosts::{self, ColorBy};
use crate::scene::widgets::grouped;
use crate::sim::recording::Recording;
use crate::snapshot::swarm::Swarm;
use crate::strokes::Canvas;

pub struct Race {
    swarm: Arc<Swarm>,
    shared: Arc<Shared>,
}

impl Race {
    pub fn new(swarm: Arc<Swarm>, shared: Arc<Shared>) -> Self {
        shared.ask(|desk| desk.wants_records = true);
        Self { swarm, shared }
    }
}

impl Occasion for Race {
    fn leg(&self) -> Result<Leg> {
        let Some(source) = &self.swarm.source else {
            refuse!("This run was flown with other physics, so it cannot be raced.");
        };
        let briefing = format!(
            "You fly the same flight as generation {}. Land better than they do, and see how long evolution needed to beat you.",
            grouped(self.swarm.row.generation)
        );
        Ok(Leg { briefing: Some(briefing), ..Leg::new(source.site.clone(), source.showcase_seed, "Race") })
    }

    fn news(&self, recording: &Recording) -> Option<String> {
        let (status, since) = (self.shared.desk().status.clone(), self.swarm.source.as_ref()?.since);
        Some(
            match status
                .chronicle
                .first_to_beat(since, (recording.ending.outcome.rank(), recording.score.total()))
            {
                Some(generation) => format!("Generation {} was the first to beat you.", grouped(generation)),
                None => {
                    format!("No pilot up to generation {} beats you.", grouped(status.chronicle.surveyed))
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
