//! `perilune bench`.

use std::sync::Arc;
use std::time::Instant;

use serde_json::json;

use super::arguments::{BenchRender, BenchSim};
use super::{report, warn_of_unused};
use crate::choice::choice;
use crate::error::{Result, refuse};
use crate::pictures::Framing;
use crate::pictures::flights::flight_picture;
use crate::pictures::runs::{summary_of, swarm_picture};
use crate::render::{PICTURE_FORMAT, Renderer, TextureView};
use crate::run::swarms::flown_swarm;
use crate::scene::lab::ghosts::ColorBy;
use crate::snapshot::scenery::Scenery;
use crate::store;
use crate::store::formats::pilot::BuiltinPilot;
use crate::strokes::list::DisplayList;
use crate::train::config::RunConfig;
use crate::train::config::settings::Request;
use crate::train::execution::executor::Executor;
use crate::train::trainer::Trainer;
use crate::words::counted;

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
        "{:.1} million steps a second over {} (threads: {threads}, {simd})",
        rate / 1e6,
        counted(row.generation, "generation")
    );
    report(&arguments.json, json, &text)
}

choice!(BenchScene { Lab = "lab", Play = "play", });

const FRAMES: usize = 41;
const USUAL_GHOSTS: u64 = 10_000;

fn timed(work: impl FnOnce() -> Result<()>) -> Result<f64> {
    let began = Instant::now();
    work().map(|()| 1e3 * began.elapsed().as_secs_f64())
}

struct RenderBench {
    renderer: Renderer,
    view: TextureView,
    framing: Framing,
}

impl RenderBench {
    fn draw(&mut self, list: &DisplayList) -> Result<()> {
        self.renderer.count_trails(list, self.framing.size);
        self.renderer.draw(list, &self.view);
        self.renderer.gpu.wait()
    }

    /// The median time to make a picture and draw it. `picture` is given the share of the frames that are done.
    fn frame_ms(&mut self, picture: impl Fn(f64) -> DisplayList) -> Result<f64> {
        let frame = |index: usize| timed(|| self.draw(&picture(index as f64 / FRAMES as f64)));
        let mut frames_ms = (0..FRAMES).map(frame).collect::<Result<Vec<f64>>>()?;
        frames_ms.sort_by(f64::total_cmp);
        Ok(frames_ms[FRAMES / 2])
    }

    /// The times of a frame and of counting the ghosts.
    fn lab(&mut self, ghosts: usize, seed: u64) -> Result<[f64; 2]> {
        let request =
            Request { seed: Some(seed), population: Some(ghosts), episodes: Some(1), ..Request::default() };
        let mut trainer = scatter_trainer(request, Executor::new(None)?)?;
        let history = [trainer.step()?];
        let (swarm, framing) = (Arc::new(flown_swarm(&trainer)), self.framing);
        let summary = summary_of(&trainer.config, Default::default(), &history);

        // Drawing only the flights' first moment compiles the shaders, under another colouring so that no count is kept.
        let warm_up = Framing { time_s: Some(0.5), color_by: Some(ColorBy::Throttle), ..framing };
        self.draw(&swarm_picture(&swarm, &summary, &warm_up))?;
        let list = swarm_picture(&swarm, &summary, &framing);
        let accumulate_ms = timed(|| self.renderer.accumulate(&list, framing.size))?;
        Ok([self.frame_ms(|_| swarm_picture(&swarm, &summary, &framing))?, accumulate_ms])
    }

    /// The time of a frame, from all through the autopilot's landing on `scatter`.
    fn play(&mut self, seed: u64) -> Result<f64> {
        let setup = Arc::new(store::scenario::builtin("scatter")?.showcase(seed)?);
        let flight = BuiltinPilot::Autopilot.load()?.fly(&setup, seed);
        let (scenery, framing) = (Scenery::of(&setup), self.framing);
        self.frame_ms(|share| {
            flight_picture(
                &flight,
                &scenery,
                &Framing { time_s: Some(share * flight.duration_s()), ..framing },
            )
        })
    }
}

pub fn render(arguments: &BenchRender) -> Result<()> {
    let (size, seed) = (arguments.size, arguments.seed.seed);
    let mut renderer = Renderer::offscreen()?;
    let adapter = renderer.gpu.name();
    if size.iter().any(|&side| side > renderer.gpu.largest_side()) {
        refuse!("--size may be at most {} a side on {adapter}", renderer.gpu.largest_side());
    }
    renderer.quality = arguments.quality;
    let view = renderer.gpu.texture(size, PICTURE_FORMAT);
    let mut bench = RenderBench { renderer, view, framing: Framing { size, ..Framing::default() } };
    let (ghosts, [frame_ms, accumulate_ms]) = match arguments.scene {
        BenchScene::Lab => {
            let ghosts = arguments.ghosts.unwrap_or(USUAL_GHOSTS).max(2);
            (ghosts, bench.lab(ghosts as usize, seed)?)
        }
        BenchScene::Play => {
            warn_of_unused(&[("--ghosts", arguments.ghosts.is_some(), "with --scene play")]);
            (0, [bench.play(seed)?, 0.0])
        }
    };
    let json = json!({
        "frame_ms": frame_ms, "accumulate_ms": accumulate_ms, "adapter": adapter, "ghosts": ghosts,
    });
    let counting = format!(" after {accumulate_ms:.1} ms to accumulate {ghosts} ghosts,");
    let text = format!("{frame_ms:.2} ms a frame,{} on {adapter}", if ghosts > 0 { &counting } else { "" });
    report(&arguments.json, json, &text)
}
