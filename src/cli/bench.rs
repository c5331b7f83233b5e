//! `perilune bench`.

use std::sync::Arc;
use std::time::Instant;

use serde_json::json;

use super::arguments::{BenchRender, BenchSim};
use super::report;
use crate::error::{Result, refuse};
use crate::pictures::Framing;
use crate::pictures::runs::swarm_picture;
use crate::pictures::swarms::flown_swarm;
use crate::render::{PICTURE_FORMAT, Renderer};
use crate::scene::lab::RunSummary;
use crate::store;
use crate::train::config::RunConfig;
use crate::train::executor::Executor;
use crate::train::settings::Request;
use crate::train::trainer::Trainer;

fn scatter_trainer(request: Request, executor: Executor) -> Result<Trainer> {
    Trainer::new(RunConfig::new(&store::scenario::builtin("scatter")?.scenario, &request)?, executor)
}

pub fn sim(arguments: &BenchSim) -> Result<()> {
    let BenchSim { decide_every, population, preset, .. } = *arguments;
    let request = Request {
        seed: Some(arguments.seed.seed),
        population: Some(population),
        decide_every,
        preset,
        ..Request::default()
    };
    let mut trainer = scatter_trainer(request, Executor::new(arguments.threads.threads)?)?;
    let began = Instant::now();
    let mut row = trainer.step()?;
    while began.elapsed().as_secs_f64() < arguments.seconds {
        row = trainer.step()?;
    }
    let seconds = began.elapsed().as_secs_f64();
    let (rate, threads, simd) =
        (row.steps as f64 / seconds, trainer.executor.threads(), trainer.executor.simd.name);
    let json = json!({
        "steps_per_second": rate, "threads": threads, "simd": simd,
        "generations": row.generation, "steps": row.steps, "seconds": seconds,
    });
    let text = format!(
        "{:.1} million steps a second over {} generations (threads: {threads}, {simd})",
        rate / 1e6,
        row.generation
    );
    report(&arguments.json, json, &text)
}

pub fn render(arguments: &BenchRender) -> Result<()> {
    const FRAMES: usize = 41;
    let (ghosts, size, seed) = (arguments.ghosts as usize, arguments.size, arguments.seed.seed);
    let mut renderer = Renderer::offscreen()?;
    if size.iter().any(|&side| side > renderer.gpu.largest_side()) {
        refuse!("--size may be at most {} a side on {}", renderer.gpu.largest_side(), renderer.gpu.name());
    }
    let request = Request {
        seed: Some(seed),
        population: Some(ghosts.max(2)),
        episodes: Some(1),
        ..Request::default()
    };
    let mut trainer = scatter_trainer(request, Executor::new(None)?)?;
    let history = [trainer.step()?];
    let swarm = Arc::new(flown_swarm(&trainer));
    let summary =
        RunSummary { scenario: "scatter", seed, population: ghosts, total: None, history: &history };
    let (framing, view) =
        (Framing { size, ..Framing::default() }, renderer.gpu.texture(size, PICTURE_FORMAT));
    let timed = |work: &mut dyn FnMut() -> Result<()>| {
        let began = Instant::now();
        work().map(|()| 1e3 * began.elapsed().as_secs_f64())
    };

    // Drawing only the flights' first moment compiles the shaders, under another colouring so that no count is kept.
    let warm_up =
        Framing { time_s: Some(0.5), color_by: Some(crate::scene::ghosts::ColorBy::Throttle), ..framing };
    renderer.draw(&swarm_picture(&swarm, &summary, &warm_up), &view);
    renderer.gpu.wait()?;
    let list = swarm_picture(&swarm, &summary, &framing);
    let accumulate_ms = timed(&mut || renderer.accumulate(&list, size))?;
    let mut frame = || {
        renderer.draw(&swarm_picture(&swarm, &summary, &framing), &view);
        renderer.gpu.wait()
    };
    let mut frames_ms = (0..FRAMES).map(|_| timed(&mut frame)).collect::<Result<Vec<f64>>>()?;
    frames_ms.sort_by(f64::total_cmp);
    let (frame_ms, adapter) = (frames_ms[FRAMES / 2], renderer.gpu.name());
    let json = json!({ "frame_ms": frame_ms, "accumulate_ms": accumulate_ms, "adapter": adapter, "ghosts": swarm.ghosts.flights.len() });
    report(
        &arguments.json,
        json,
        &format!(
            "{frame_ms:.2} ms a frame, after {accumulate_ms:.1} ms to accumulate {ghosts} ghosts, on {adapter}"
        ),
    )
}
