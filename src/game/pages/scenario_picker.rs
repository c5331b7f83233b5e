//! Choosing among the built-in scenarios and the player's own.

use std::path::PathBuf;
use std::sync::Arc;

use crate::error::Result;
use crate::game::menu::{Item, Step};
use crate::game::mode::Context;
use crate::scene::{ghosts, menu};
use crate::sim::course::Course;
use crate::snapshot::scenery::Scenery;
use crate::store::{self, home};
use crate::strokes::Canvas;

enum Source {
    Builtin(&'static str),
    File(PathBuf),
    Given(Course),
}

pub struct ScenarioPicker {
    sources: Vec<Source>,
    index: usize,
    /// A file that cannot be used can still be chosen, so that the reason can be shown.
    pub course: Result<Course>,
    /// For which choice and seed, and what they draw.
    preview: Option<((usize, u64), Arc<Scenery>)>,
}

impl Source {
    fn load(&self) -> Result<Course> {
        match self {
            Self::Builtin(name) => store::scenario::builtin(name),
            Self::File(path) => store::scenario::load(path),
            Self::Given(course) => Ok(course.clone()),
        }
    }
}

impl ScenarioPicker {
    /// It starts on `given`, or else on the scenario for people.
    pub fn new(given: Option<Course>, context: &Context) -> Self {
        let builtins = store::builtin::scenarios().map(|builtin| Source::Builtin(builtin.name));
        let files = home::newest_first(&context.home.scenarios()).into_iter().map(Source::File);
        let sources: Vec<Source> =
            given.map(Source::Given).into_iter().chain(builtins).chain(files).collect();
        let index = sources
            .iter()
            .position(|source| {
                matches!(source, Source::Given(_) | Source::Builtin(store::builtin::FOR_PEOPLE))
            })
            .unwrap_or(0);
        Self { course: sources[index].load(), sources, index, preview: None }
    }

    pub fn step(&mut self, step: Step) {
        self.index = step.around(self.index, self.sources.len());
        self.course = self.sources[self.index].load();
    }

    pub fn item<A>(&self, action: A) -> Item<A> {
        match &self.course {
            Ok(course) => {
                Item::new(action, "Scenario", &course.scenario.description).adjustable(&course.scenario.name)
            }
            Err(error) => Item::new(action, "Scenario", error.to_string()).adjustable("cannot be used"),
        }
    }

    pub fn draw(&mut self, seed: u64, canvas: &mut Canvas, context: &Context) {
        let (choice, course) = ((self.index, seed), self.course.as_ref().ok());
        let fresh = || Some((choice, Scenery::of(&course?.showcase(seed).ok()?)));
        self.preview = self.preview.take().filter(|(shown, _)| *shown == choice).or_else(fresh);
        if let Some((_, scenery)) = &self.preview {
            ghosts::thumbnail(canvas, menu::aside(canvas.size()), scenery, &[], &context.theme());
        }
    }
}
