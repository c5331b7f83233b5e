//! `perilune bench`.

use std::sync::Arc;
use std::time::Instant;

use serde_json::json;

use super::arguments::BenchSim;
use super::report;
use crate::error::Result;
use crate::store;
use crate::train::batch::Crew;
use crate::train::settings::Request;
use crate::train::trainer::{Recipe, Trainer};

fn scatter_trainer(request: Request, crew: Crew) -> Result<Trainer> {
    let scenario = Arc::unwrap_or_clone(store::scenario::builtin("scatter")?.scenario);
    let settings = request.resolve(&scenario)?;
    Trainer::new(Arc::new(Recipe { scenario, settings, edits: Vec::new() }), crew)
}

pub fn sim(arguments: &BenchSim) -> Result<()> {
    let BenchSim { decide_every, population, preset, .. } = *arguments;
    let request = Request { seed: Some(arguments.seed.seed), population: Some(population), decide_every, preset, ..Request::default() };
    let mut trainer = scatter_trainer(request, Crew::new(arguments.threads.threads)?)?;
    let began = Instant::now();
    let mut row = trainer.step()?;
    while began.elapsed().as_secs_f64() < arguments.seconds {
        row = trainer.step()?;
    }
    let seconds = began.elapsed().as_secs_f64();
    let (rate, threads, simd) = (row.steps as f64 / seconds, trainer.crew.threads(), trainer.crew.simd.name);
    let json = json!({
        "steps_per_second": rate, "threads": threads, "simd": simd,
        "generations": row.generation, "steps": row.steps, "seconds": seconds,
    });
    let text = format!("{:.1} million steps a second over {} generations (threads: {threads}, {simd})", rate / 1e6, row.generation);
    report(&arguments.json, json, &text)
}
