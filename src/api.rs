//! The public types. Each is opaque, so that what is behind it can change.

use std::path::Path;
use std::sync::Arc;

use image::RgbImage;

use crate::error::{Error, Result, refuse};
use crate::pictures;
use crate::pictures::Framing;
use crate::pictures::swarms::flown_swarm;
use crate::render::Renderer;
use crate::scene::lab::RunSummary;
use crate::sim::recording::Recording;
use crate::sim::sampler::FlightSampler;
use crate::store::picture::MAX_SIDE;
use crate::store::{self, files, picture};
use crate::strokes::list::DisplayList;
use crate::train::config::RunConfig;
use crate::train::evaluation::{Evaluation, UnseenFlights, evaluate};
use crate::train::executor::Executor;
use crate::train::history::History;
use crate::train::settings::Request;
use crate::train::trainer::Trainer;

/// A world, a craft and a goal.
pub struct Scenario(FlightSampler);

/// Something that flies a craft.
pub struct Pilot(crate::pilot::Pilot);

/// A finished flight.
pub struct Flight(Recording);

/// A population of network pilots under the default genetic algorithm.
pub struct Evolution {
    trainer: Trainer,
    history: History,
}

/// A rendered image.
pub struct Picture(RgbImage);

impl Scenario {
    /// Loads a built-in by name, a scenario file or an elevation profile.
    pub fn load(name: impl AsRef<Path>) -> Result<Self> {
        store::scenario::load(name).map(Self)
    }

    /// Flies the flight that `seed` draws, as `perilune fly` does.
    pub fn fly(&self, pilot: &Pilot, seed: u64) -> Result<Flight> {
        Ok(Flight(pilot.0.fly(&Arc::new(self.0.showcase(seed)?), seed)))
    }

    /// Flies flights that training never sees, as `perilune eval` does.
    pub fn evaluate(&self, pilot: &Pilot, seed: u64, episodes: u64) -> Result<Evaluation> {
        evaluate(&Executor::new(None)?, UnseenFlights { sampler: &self.0, seed, episodes }, &pilot.0)
    }
}

impl Pilot {
    /// Loads a pilot file, a run's best pilot, `champion`, `specialist` or `autopilot`.
    pub fn load(name: impl AsRef<Path>) -> Result<Self> {
        store::pilot::load(name).map(Self)
    }

    /// Writes a pilot file.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        files::save(path.as_ref(), |out| {
            out.write_all(store::pilot::to_json(&self.0, serde_json::Value::Null).as_bytes())
        })
    }
}

impl Flight {
    /// `landed`, `off_pad`, `crashed`, `timeout` or `lost`.
    pub fn outcome(&self) -> &'static str {
        self.0.ending.outcome.name()
    }

    /// How long it lasted.
    pub fn seconds(&self) -> f64 {
        self.0.duration_s()
    }

    /// In kg.
    pub fn fuel_used(&self) -> f64 {
        self.0.ending.craft.fuel_used
    }

    /// Its score.
    pub fn score(&self) -> f64 {
        self.0.score.total()
    }

    /// Draws the whole path. This needs a graphics adapter, but no display.
    pub fn picture(&self, width: u32, height: u32) -> Result<Picture> {
        Picture::of([width, height], |framing| {
            pictures::flights::flight_picture(&self.0, &self.0.scenery(), framing)
        })
    }
}

impl Evolution {
    /// Starts from random genomes, and flies the first generation.
    pub fn new(scenario: &Scenario, seed: u64) -> Result<Self> {
        let config =
            RunConfig::new(&scenario.0.scenario, &Request { seed: Some(seed), ..Request::default() })?;
        let mut evolution =
            Self { trainer: Trainer::new(config, Executor::new(None)?)?, history: History::default() };
        evolution.train(1).map(|_| evolution)
    }

    /// Trains until there have been `generations` in all, and returns the best pilot so far.
    pub fn train(&mut self, generations: u64) -> Result<Pilot> {
        while self.trainer.generation() < generations {
            self.history.push(self.trainer.step()?);
        }
        self.trainer.hold_last_contest()?;
        self.trainer.best_pilot().map(Pilot).ok_or_else(|| Error::failure("no generation has flown yet"))
    }

    /// Draws the latest generation as ghosts. This needs a graphics adapter, but no display.
    pub fn picture(&self, width: u32, height: u32) -> Result<Picture> {
        let RunConfig { scenario, settings, .. } = &*self.trainer.config;
        let summary = RunSummary {
            scenario: &scenario.name,
            seed: settings.seed,
            population: settings.population,
            total: None,
            history: self.history.rows(),
        };
        Picture::of([width, height], |framing| {
            pictures::runs::swarm_picture(&Arc::new(flown_swarm(&self.trainer)), &summary, framing)
        })
    }
}

impl Picture {
    fn of(size: [u32; 2], draw: impl FnOnce(&Framing) -> DisplayList) -> Result<Self> {
        if !size.iter().all(|side| (1..=MAX_SIDE).contains(side)) {
            refuse!("a picture's sides must be from 1 to {MAX_SIDE} pixels, not {size:?}");
        }
        Renderer::offscreen()?.capture(&draw(&Framing { size, ..Framing::default() }), size).map(Self)
    }

    /// Rows from the top, with three bytes to a pixel.
    pub fn rgb(&self) -> &[u8] {
        self.0.as_raw()
    }

    /// Writes a PNG file.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        files::save(path.as_ref(), |out| picture::write_png(out, &self.0, &Vec::new()))
    }
}
