//! A stored generation: the checkpoint that continues it, and a sample of its ghosts that can be shown
//! even by a version whose physics would fly them differently.
//!
//! The file is `PERILUNE`, a little-endian `u32` format, the fields in postcard, and a CRC-32 of all that.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::files;
use super::land::StoredLand;
use crate::error::{Error, Result, refuse};
use crate::math::geometry::Point;
use crate::sim::outcome::Outcome;
use crate::sim::setup::Land;
use crate::train::ghosts::{Ghost, Ghosts, Sample};
use crate::train::history::Row;
use crate::train::trainer::{Checkpoint, Trainer};

const MAGIC: &[u8; 8] = b"PERILUNE";
const FORMAT: u32 = 1;
const SAMPLED_GHOSTS: usize = 48;

#[derive(Serialize, Deserialize)]
struct StoredGhost {
    outcome: String,
    cause: Option<String>,
    duration_s: f32,
    fitness: f32,
    path: Box<[Sample]>,
}

/// Comes first in the file, and is read without the checkpoint that follows it.
#[derive(Serialize, Deserialize)]
struct StoredSample {
    row: Row,
    /// How much of `history.csv` belongs to this generation and those before it.
    history_bytes: u64,
    ground: StoredLand,
    origin: [f64; 2],
    ticks_per_sample: u32,
    leader: usize,
    ghosts: Vec<StoredGhost>,
}

/// What a keyframe can show by itself.
pub struct KeyframePreview {
    pub row: Row,
    pub land: Land,
    pub origin: Point,
    pub ghosts: Ghosts,
    pub leader: usize,
}

pub struct Keyframe {
    sample: StoredSample,
    checkpoint: Vec<u8>,
    label: String,
}

pub fn save(path: &Path, trainer: &Trainer, history_bytes: u64) -> Result<()> {
    let (sample_indices, setup) = (trainer.sample_indices(SAMPLED_GHOSTS), &trainer.phase.showcase);
    let leader = sample_indices.binary_search(&trainer.leader()).unwrap_or(0);
    let Ghosts { ticks_per_sample, flights } =
        trainer.ghosts(&trainer.population().chosen(sample_indices), 50_000);
    let stored = |Ghost { path, outcome, duration_s, fitness, .. }| {
        let cause = outcome.cause().map(|cause| cause.name().to_owned());
        StoredGhost { outcome: outcome.name().to_owned(), cause, duration_s, fitness, path }
    };
    let (ground, ghosts) =
        (StoredLand::of(&setup.land(), &setup.scenario), flights.into_iter().map(stored).collect());
    let sample = StoredSample {
        row: trainer.state.row,
        history_bytes,
        ground,
        origin: setup.anchor().into(),
        ticks_per_sample,
        leader,
        ghosts,
    };
    let head = [&MAGIC[..], &FORMAT.to_le_bytes()].concat();
    let bytes = postcard::to_extend(&(&sample, &trainer.state), head)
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
        files::check_format(u32::from_le_bytes(*format).into(), FORMAT, "checkpoint")?;
        let intact = |(_, sum): &(&[u8], &[u8; 4])| {
            crc32fast::hash(&bytes[..bytes.len() - 4]) == u32::from_le_bytes(**sum)
        };
        let Some((body, _)) = rest.split_last_chunk().filter(intact) else {
            refuse!("is damaged or cut short");
        };
        let (sample, after) =
            postcard::take_from_bytes(body).map_err(|error| Error::input(format!("is damaged: {error}")))?;
        let skipped = bytes.len() - 4 - after.len();
        bytes.drain(..skipped);
        Ok(Self { sample, checkpoint: bytes, label })
    }

    pub fn history_bytes(&self) -> u64 {
        self.sample.history_bytes
    }

    pub fn checkpoint(&self) -> Result<Checkpoint> {
        postcard::from_bytes(&self.checkpoint)
            .map_err(|error| Error::input(format!("{}: is damaged: {error}", self.label)))
    }

    pub fn preview(self) -> Result<KeyframePreview> {
        let StoredSample { row, ground, origin, ticks_per_sample, leader, ghosts, .. } = self.sample;
        let restore = |StoredGhost { outcome, cause, duration_s, fitness, path }| {
            let outcome = Outcome::named(&outcome, cause.as_deref()).filter(|_| !path.is_empty())?;
            Some(Ghost { path, outcome, duration_s, fitness, generation: row.generation })
        };
        let flights: Option<Vec<Ghost>> = ghosts.into_iter().map(restore).collect();
        let Some(flights) = flights.filter(|flights| leader < flights.len() && ticks_per_sample > 0) else {
            refuse!("{}: its ghosts are damaged", self.label);
        };
        Ok(KeyframePreview {
            row,
            land: ground.restore()?,
            origin: origin.into(),
            ghosts: Ghosts { ticks_per_sample, flights },
            leader,
        })
    }
}
