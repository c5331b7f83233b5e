//! Pictures of a run: its swarms and its charts.

use std::sync::Arc;

use super::{Framing, caption};
use crate::scene::ghosts::ColorBy;
use crate::scene::lab::{self, RunSummary};
use crate::snapshot::swarm::Swarm;
use crate::store::picture::Notes;
use crate::store::run::Run;
use crate::strokes::list::DisplayList;
use crate::train::history::Row;

pub fn usual_colors(swarm: &Swarm) -> ColorBy {
    if swarm.is_exposure() { ColorBy::Generation } else { ColorBy::Outcome }
}

pub fn run_notes(run: &Run, swarm: &Swarm, framing: &Framing) -> Notes {
    let generation = if swarm.is_exposure() { "all".to_owned() } else { swarm.row.generation.to_string() };
    let command = framing.command(&run.folder, &format!("--generation {generation}"));
    vec![
        ("Scenario", run.config.scenario.name.clone()),
        ("Seed", run.config.settings.seed.to_string()),
        ("Generation", generation),
        ("Command", command),
    ]
}

pub fn summary<'a>(run: &'a Run, history: &'a [Row]) -> RunSummary<'a> {
    let (settings, last) = (&run.config.settings, history.last().copied().unwrap_or_default());
    let total = if run.limits.reached(last.generation, last.steps) {
        Some(last.generation)
    } else {
        run.limits.generations
    };
    RunSummary {
        scenario: &run.config.scenario.name,
        seed: settings.seed,
        population: settings.population,
        total,
        history,
    }
}

pub fn swarm_picture(swarm: &Arc<Swarm>, summary: &RunSummary, framing: &Framing) -> DisplayList {
    let ((mut canvas, theme), color_by) = (framing.canvas(), framing.color_by.unwrap_or(usual_colors(swarm)));
    let camera = framing.camera(canvas.size(), lab::overview(swarm, canvas.size(), framing.interface));
    lab::draw_swarm(&mut canvas, swarm, &camera, color_by, framing.time_s, &theme);
    if framing.interface {
        lab::heading(&mut canvas, swarm, summary, color_by, &theme);
        lab::sidebar(&mut canvas, swarm, summary, &theme);
    }
    canvas.finish()
}

pub fn fitness_chart(summary: &RunSummary, framing: &Framing) -> DisplayList {
    let (mut canvas, theme) = framing.canvas();
    let area = caption(
        &mut canvas,
        summary.scenario,
        &format!("seed {}, {} pilots a generation", summary.seed, summary.population),
        &theme,
    );
    lab::charts(&mut canvas, area, summary, None, &theme);
    canvas.finish()
}
