//! The level editor's tools, on the world of a run.

use std::sync::Arc;

use crate::error::{Error, Result};
use crate::game::editor::LevelView;
use crate::game::editor::level::Level;
use crate::game::editor::tools::{Drag, Tool};
use crate::math::geometry::Point;
use crate::scenario::Scenario;
use crate::sim::navigation::landing_frame::LandingFrame;
use crate::snapshot::scenery::Scenery;
use crate::snapshot::swarm::Swarm;

pub struct Editing {
    pub tool: Tool,
    level: Level,
    drag: Option<Drag>,
    /// The changed ground, which is shown until a generation has flown over it.
    pub unflown: Option<Arc<Scenery>>,
    /// The generation of the edit that the swarm on show flew under.
    since: Option<u64>,
}

impl Editing {
    pub fn new(frame: &LandingFrame) -> Self {
        Self { tool: Tool::Draw, level: Level::of_flight(frame), drag: None, unflown: None, since: None }
    }

    pub fn view(&self) -> LevelView<'_> {
        LevelView { level: &self.level, drag: self.drag.as_ref(), tool: self.tool }
    }

    pub fn is_dragging(&self) -> bool {
        self.drag.is_some()
    }

    pub fn press(&mut self, at: Point, pixel_m: f64) -> Result<()> {
        self.drag = Some(Drag::begin(&self.level, self.tool, at, pixel_m).map_err(Error::input)?);
        Ok(())
    }

    pub fn follow(&mut self, at: Point) {
        if let Some(drag) = &mut self.drag {
            drag.follow(at);
            if drag.level != self.level {
                self.unflown = Some(drag.level.scenery());
            }
        }
    }

    pub fn let_go(&mut self) {
        self.drag = None;
    }

    /// The changed scenario, if the drag changed it.
    pub fn release(&mut self, seed: u64) -> Result<Option<Scenario>> {
        let Some(level) = self.drag.take().map(Drag::finish).filter(|level| *level != self.level) else {
            return Ok(None);
        };
        level.setup(seed).map_err(|problem| {
            Error::input(problem.text.replace(" here.", ".")).at("That cannot be flown")
        })?;
        (self.unflown, self.level) = (Some(level.scenery()), level);
        Ok(Some(self.level.scenario.clone()))
    }

    /// Takes up the world of the swarm on show, unless a newer one `is_awaited`.
    pub fn catch_up(&mut self, swarm: &Swarm, is_awaited: bool) {
        let Some(source) = swarm.source.as_ref().filter(|_| !is_awaited && self.drag.is_none()) else {
            return;
        };
        if self.since.replace(source.since) != Some(source.since) || self.unflown.is_some() {
            self.unflown = None;
            source.setup.landing_frame().into_iter().for_each(|frame| self.level = Level::of_flight(frame));
        }
    }
}
