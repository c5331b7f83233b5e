//! A stored generation: the checkpoint that continues it, and a sample of its ghosts that can be shown
//! even by a version whose physics would fly them differently.
//!
//! The file is `PERILUNE`, a little-endian `u32` format, a `StoredPreview` and a `StoredCheckpoint` in
//! postcard, and a CRC-32 of all that. Postcard stores no names, so any change to these types is a new format,
//! for which `format1` must be left copies of those that it shares.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::format1;
use super::ground::StoredGround;
use crate::error::{Error, Result, refuse};
use crate::evolve::{Behaviour, Optimizer, OptimizerState, Population};
use crate::math::geometry::Point;
use crate::scenario::Scenario;
use crate::sim::mission::outcome::Outcome;
use crate::sim::world::World;
use crate::store::disk::files;
use crate::train::champion::Champion;
use crate::train::endless::Worlds;
use crate::train::flights::Tally;
use crate::train::ghosts::{Ghost, Ghosts, Sample};
use crate::train::history::Row;
use crate::train::trainer::{Checkpoint, Progress};

pub const MAGIC: &[u8; 8] = b"PERILUNE";
const FORMAT: u32 = 2;
const BEHAVIOURS: &str = "behaviours";

/// The frontier is not stored, since it follows from the checkpoint's worlds.
#[derive(Serialize, Deserialize, Clone, Copy)]
pub(super) struct StoredRow {
    generation: u64,
    steps: u64,
    best: f64,
    mean: f64,
    spread: f64,
    diversity: f64,
    landed: f64,
}

impl StoredRow {
    fn of(Row { generation, steps, best, mean, spread, diversity, landed, .. }: Row) -> Self {
        Self { generation, steps, best, mean, spread, diversity, landed }
    }

    fn restore(self) -> Row {
        let Self { generation, steps, best, mean, spread, diversity, landed } = self;
        Row { generation, steps, best, mean, spread, diversity, landed, frontier: 0.0 }
    }
}

#[derive(Serialize, Deserialize)]
struct StoredGhost {
    outcome: String,
    cause: Option<String>,
    duration_s: f32,
    fitness: f32,
    /// x, y, angle and thrust.
    path: Vec<(f32, f32, i16, u8)>,
}

/// It is read without the checkpoint that follows it, and is the same in formats 1 and 2.
#[derive(Serialize, Deserialize)]
struct StoredPreview {
    row: StoredRow,
    /// How much of `history.csv` belongs to this generation and those before it.
    history_bytes: u64,
    ground: StoredGround,
    origin: [f64; 2],
    ticks_per_sample: u32,
    leader: usize,
    ghosts: Vec<StoredGhost>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct StoredCheckpoint<'a> {
    pub genome_length: usize,
    pub genes: Cow<'a, [f32]>,
    pub fitness: Cow<'a, [f64]>,
    /// Lists of numbers, named by the optimiser, with `BEHAVIOURS` if it keeps an archive, and any evolved worlds.
    pub optimizer: BTreeMap<String, Vec<f64>>,
    pub champion: Option<StoredChampion>,
    pub next_contest: u64,
}

#[derive(Serialize, Deserialize)]
pub(super) struct StoredChampion {
    genes: Vec<f32>,
    generation: u64,
    flights: u64,
    succeeded: u64,
    total_fitness: f64,
}

/// What a keyframe can show by itself.
pub struct KeyframePreview {
    pub row: Row,
    pub world: World,
    pub origin: Point,
    pub ghosts: Ghosts,
    pub leader: usize,
}

/// A file that has been read and found intact. Its checkpoint is decoded only if it is needed.
pub struct Keyframe {
    format: u32,
    preview: StoredPreview,
    checkpoint: Vec<u8>,
    label: String,
}

fn preview_of(preview: KeyframePreview, history_bytes: u64) -> StoredPreview {
    let KeyframePreview { row, world, origin, ghosts: Ghosts { ticks_per_sample, flights }, leader } =
        preview;
    let stored = |Ghost { path, outcome, duration_s, fitness, .. }| StoredGhost {
        outcome: outcome.name().to_owned(),
        cause: outcome.cause().map(|cause| cause.name().to_owned()),
        duration_s,
        fitness,
        path: path.iter().map(|sample| (sample.x, sample.y, sample.angle, sample.thrust)).collect(),
    };
    StoredPreview {
        row: StoredRow::of(row),
        history_bytes,
        ground: StoredGround::of(&world),
        origin: origin.into(),
        ticks_per_sample,
        leader,
        ghosts: flights.into_iter().map(stored).collect(),
    }
}

fn checkpoint_of<'a>(
    progress: &'a Progress,
    optimizer: &'a dyn Optimizer,
    worlds: Option<&Worlds>,
) -> StoredCheckpoint<'a> {
    let Progress { fitness, behaviours, champion, next_contest, .. } = progress;
    let population = optimizer.ask();
    let stored = |Champion { genes, generation, tally: Tally { flights, succeeded, total_fitness } }| {
        StoredChampion { genes, generation, flights, succeeded, total_fitness }
    };
    let mut optimizer = optimizer.state();
    if !behaviours.is_empty() {
        optimizer =
            optimizer.with(BEHAVIOURS, behaviours.iter().flat_map(|behaviour| behaviour.to_numbers()));
    }
    if let Some(worlds) = worlds {
        optimizer = worlds.stored_in(optimizer);
    }
    StoredCheckpoint {
        genome_length: population.genome_length(),
        genes: population.genes().into(),
        fitness: fitness.into(),
        optimizer: optimizer.0,
        champion: champion.clone().map(stored),
        next_contest: *next_contest,
    }
}

pub fn save(
    path: &Path,
    preview: KeyframePreview,
    progress: &Progress,
    optimizer: &dyn Optimizer,
    worlds: Option<&Worlds>,
    history_bytes: u64,
) -> Result<()> {
    let head = [&MAGIC[..], &FORMAT.to_le_bytes()].concat();
    let bytes = postcard::to_extend(
        &(preview_of(preview, history_bytes), checkpoint_of(progress, optimizer, worlds)),
        head,
    )
    .map_err(|error| files::cannot_write(path, error))?;
    files::save(path, |out| {
        out.write_all(&bytes).and_then(|()| out.write_all(&crc32fast::hash(&bytes).to_le_bytes()))
    })
}

impl Keyframe {
    pub fn load(path: &Path) -> Result<Self> {
        let bytes = std::fs::read(path).map_err(|error| files::cannot_read(path, error))?;
        Self::parse(bytes, path.display().to_string()).map_err(|error| error.at(path.display()))
    }

    fn parse(mut bytes: Vec<u8>, label: String) -> Result<Self> {
        let Some((format, rest)) = bytes.strip_prefix(MAGIC).and_then(<[u8]>::split_first_chunk) else {
            refuse!("is not a checkpoint, or is cut short");
        };
        let format = u32::from_le_bytes(*format);
        files::check_format(format.into(), FORMAT, "checkpoint")?;
        let intact = |(_, sum): &(&[u8], &[u8; 4])| {
            crc32fast::hash(&bytes[..bytes.len() - 4]) == u32::from_le_bytes(**sum)
        };
        let Some((body, _)) = rest.split_last_chunk().filter(intact) else {
            refuse!("is damaged or cut short");
        };
        let (preview, after) =
            postcard::take_from_bytes(body).map_err(|error| Error::input(format!("is damaged: {error}")))?;
        let skipped = bytes.len() - 4 - after.len();
        bytes.drain(..skipped);
        Ok(Self { format, preview, checkpoint: bytes, label })
    }

    pub fn history_bytes(&self) -> u64 {
        self.preview.history_bytes
    }

    pub fn checkpoint(&self) -> Result<Checkpoint> {
        let read = match self.format {
            1 => postcard::from_bytes::<format1::Checkpoint>(&self.checkpoint).map(StoredCheckpoint::from),
            _ => postcard::from_bytes(&self.checkpoint),
        };
        let mut stored =
            read.map_err(|error| Error::input(format!("{}: is damaged: {error}", self.label)))?;
        let champion = |StoredChampion { genes, generation, flights, succeeded, total_fitness }| Champion {
            genes,
            generation,
            tally: Tally { flights, succeeded, total_fitness },
        };
        Ok(Checkpoint {
            progress: Progress {
                row: self.preview.row.restore(),
                fitness: stored.fitness.into_owned(),
                behaviours: Behaviour::from_numbers(&stored.optimizer.remove(BEHAVIOURS).unwrap_or_default()),
                champion: stored.champion.map(champion),
                next_contest: stored.next_contest,
            },
            population: Population::new(stored.genome_length, stored.genes.into_owned()),
            optimizer: OptimizerState(stored.optimizer),
        })
    }

    pub fn preview(self, scenario: &Scenario) -> Result<KeyframePreview> {
        let StoredPreview { row, ground, origin, ticks_per_sample, leader, ghosts, .. } = self.preview;
        let restore = |StoredGhost { outcome, cause, duration_s, fitness, path }| {
            let outcome = Outcome::named(&outcome, cause.as_deref()).filter(|_| !path.is_empty())?;
            let path = path.into_iter().map(|(x, y, angle, thrust)| Sample { x, y, angle, thrust }).collect();
            Some(Ghost {
                path,
                pod: Box::default(),
                outcome,
                duration_s,
                fitness,
                generation: row.generation,
                founder: None,
            })
        };
        let flights: Option<Vec<Ghost>> = ghosts.into_iter().map(restore).collect();
        let Some(flights) = flights.filter(|flights| leader < flights.len() && ticks_per_sample > 0) else {
            refuse!("{}: its ghosts are damaged", self.label);
        };
        Ok(KeyframePreview {
            row: row.restore(),
            world: ground.restore(scenario)?,
            origin: origin.into(),
            ghosts: Ghosts { ticks_per_sample, flights },
            leader,
        })
    }
}
