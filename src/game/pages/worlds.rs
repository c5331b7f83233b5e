//! The round worlds.

use crate::error::Result;
use crate::game::lab::Lab;
use crate::game::shell::menu::{Item, Page, PageMode, Step};
use crate::game::shell::mode::{Context, Next, fresh_seed};
use crate::game::shell::opening;
use crate::scene::lab::ghosts;
use crate::scene::ui::menu;
use crate::snapshot::scenery::Scenery;
use crate::store;
use crate::strokes::Canvas;
use crate::train::config::RunConfig;
use crate::train::config::settings::Request;
use crate::train::execution::executor::Executor;

/// As missions are, these are the same for everyone, so that a record stands from one visit to the next.
const SEED: u64 = 0;

struct Worlds;

enum Visit {
    Fly(&'static str),
    Evolve(&'static str),
}

pub fn open() -> Next {
    PageMode::open(Worlds, 0)
}

impl Page for Worlds {
    type Action = Visit;

    fn name(&self) -> &'static str {
        "round worlds"
    }

    fn heading(&self, _context: &Context) -> [String; 2] {
        ["ROUND WORLDS", "From orbit to footprints."].map(str::to_owned)
    }

    fn items(&self, _context: &Context) -> Vec<Item<Visit>> {
        vec![
            Item::new(Visit::Fly("orbit"), "Orbit", "The whole mission at the real Moon, in five stages."),
            Item::new(Visit::Fly("descent"), "Descent", "Its last part alone, from 15 km up at 1,695 m/s."),
            Item::new(
                Visit::Evolve("descent"),
                "Evolve a descent",
                "Watch pilots learn it, in ghosts that curve round the Moon.",
            ),
            Item::new(
                Visit::Fly("tiny-moon"),
                "Tiny moon",
                "Land, find three things on a walk right round, plant a flag and hop to the next.",
            ),
            Item::new(Visit::Fly("sandbox"), "Sandbox", "Place and fling bodies, and fly among them."),
        ]
    }

    fn choose(&mut self, visit: Visit, _step: Step, context: &mut Context) -> Result<Next> {
        match visit {
            Visit::Fly(name) => {
                opening::fly(store::scenario::builtin(name)?, SEED, None, context).map(Next::Push)
            }
            Visit::Evolve(name) => {
                let request = Request { seed: Some(fresh_seed()), ..Request::default() };
                let config = RunConfig::new(&store::scenario::builtin(name)?.scenario, &request)?;
                Lab::start(config, Default::default(), None, Executor::new(None)?, context).map(Next::push)
            }
        }
    }

    fn draw_aside(
        &mut self,
        (Visit::Fly(name) | Visit::Evolve(name)): Visit,
        canvas: &mut Canvas,
        context: &Context,
    ) {
        if let Some(setup) =
            store::scenario::builtin(name).ok().and_then(|sampler| sampler.showcase(SEED).ok())
        {
            ghosts::thumbnail(
                canvas,
                menu::aside(canvas.size()),
                &Scenery::of(&setup),
                &[],
                &context.theme(),
            );
        }
    }
}
