//! Choosing among the built-in scenarios and the player's own.

use std::path::PathBuf;
use std::sync::Arc;

use crate::error::Result;
use crate::game::shell::menu::{Item, Step};
use crate::game::shell::mode::Context;
use crate::scene::lab::ghosts;
use crate::scene::ui::menu;
use crate::sim::setup::sampler::FlightSampler;
use crate::snapshot::scenery::Scenery;
use crate::store;
use crate::store::disk::listing;
use crate::strokes::Canvas;

enum Source {
    Builtin(&'static str),
    File(PathBuf),
    Given(FlightSampler),
}

pub struct ScenarioPicker {
    sources: Vec<Source>,
    index: usize,
    /// A file that cannot be used can still be chosen, so that the reason can be shown.
    pub sampler: Result<FlightSampler>,
    /// A choice and a seed, and the scenery that they draw.
    preview: Option<((usize, u64), Arc<Scenery>)>,
}

impl Source {
    fn load(&self) -> Result<FlightSampler> {
        match self {
            Self::Builtin(name) => store::scenario::builtin(name),
            Self::File(path) => store::scenario::load(path),
            Self::Given(sampler) => Ok(sampler.clone()),
        }
    }
}

impl ScenarioPicker {
    /// It starts on `given`, or else on the scenario for people.
    pub fn new(given: Option<FlightSampler>, context: &Context) -> Self {
        let builtins = store::scenario::builtin::scenarios().map(|builtin| Source::Builtin(builtin.name));
        let files = listing::newest_first(&context.home.scenarios()).into_iter().map(Source::File);
        let sources: Vec<Source> =
            given.map(Source::Given).into_iter().chain(builtins).chain(files).collect();
        let index = sources
            .iter()
            .position(|source| {
                matches!(source, Source::Given(_) | Source::Builtin(store::scenario::builtin::FOR_PEOPLE))
            })
            .unwrap_or(0);
        Self { sampler: sources[index].load(), sources, index, preview: None }
    }

    pub fn step(&mut self, step: Step) {
        self.index = step.around(self.index, self.sources.len());
        self.sampler = self.sources[self.index].load();
    }

    pub fn item<A>(&self, action: A) -> Item<A> {
        match &self.sampler {
            Ok(sampler) => Item::new(action, "Scenario", &sampler.scenario.description)
                .adjustable(&sampler.scenario.name),
            Err(error) => Item::new(action, "Scenario", error.to_string()).adjustable("cannot be used"),
        }
    }

    pub fn draw(&mut self, seed: u64, canvas: &mut Canvas, context: &Context) {
        let (choice, sampler) = ((self.index, seed), self.sampler.as_ref().ok());
        let fresh = || Some((choice, Scenery::of(&sampler?.showcase(seed).ok()?)));
        self.preview = self.preview.take().filter(|(shown, _)| *shown == choice).or_else(fresh);
        if let Some((_, scenery)) = &self.preview {
            ghosts::thumbnail(canvas, menu::aside(canvas.size()), scenery, &[], &context.theme());
        }
    }
}
