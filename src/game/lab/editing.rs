//! The level editor's tools, on the world of a run.

use std::sync::Arc;

use crate::error::{Error, Result, refuse};
use crate::game::editor::LevelView;
use crate::game::editor::level::{Level, Problem};
use crate::game::editor::tools::{Drag, Tool};
use crate::math::geometry::Point;
use crate::scenario::Scenario;
use crate::sim::setup::FlightSetup;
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

/// A scenario, and the seed of its showcase.
pub type Version = (Scenario, u64);

/// The versions of a run's world. A run's past never changes, so an undo is one more edit, back to the one before.
#[derive(Default)]
pub struct Versions {
    all: Vec<Version>,
    present: usize,
}

impl Versions {
    /// `first` is what the run had before any change.
    pub fn push(&mut self, first: Version, new: Version) {
        self.all.truncate(self.present + 1);
        self.all.extend(self.all.is_empty().then_some(first));
        self.present = self.all.len();
        self.all.push(new);
    }

    /// Goes back by one, or on again by one, if it can.
    pub fn step(&mut self, by: isize) -> Option<Version> {
        self.present = self.present.checked_add_signed(by).filter(|&index| index < self.all.len())?;
        Some(self.all[self.present].clone())
    }
}

fn refused(problem: Problem) -> Error {
    Error::input(problem.text.replace(" here.", ".")).at("That cannot be done")
}

impl Editing {
    pub fn new(setup: &FlightSetup) -> Result<Self> {
        let level = Level::of_flight(setup).ok_or_else(|| {
            Error::input("Only flat ground can be edited here. Round worlds are built in the sandbox.")
        })?;
        Ok(Self { tool: Tool::Draw, level, drag: None, unflown: None, since: None })
    }

    pub fn view(&self) -> LevelView<'_> {
        LevelView { level: &self.level, drag: self.drag.as_ref(), tool: self.tool }
    }

    pub fn is_dragging(&self) -> bool {
        self.drag.is_some()
    }

    pub fn press(&mut self, at: Point, pixel_m: f64) -> Result<()> {
        self.drag = Some(Drag::begin(&self.level, self.tool, at, pixel_m).map_err(refused)?);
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
        let finished = self.drag.take().map(|drag| drag.finish(seed)).transpose().map_err(refused)?;
        let Some(level) = finished.filter(|level| *level != self.level) else { return Ok(None) };
        level.setup(seed).map_err(refused)?;
        if level.scenario.is_mission() && !self.level.scenario.is_mission() {
            refuse!(
                "These pilots fly one landing, so they cannot start on a pad. Build missions in the level editor."
            );
        }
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
            Level::of_flight(&source.setup).into_iter().for_each(|level| self.level = level);
        }
    }
}
