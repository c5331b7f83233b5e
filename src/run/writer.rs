//! A run being trained and written, by one process at a time.
//!
//! `history.csv` only grows, and the checkpoint says how much of it is good. Everything else is replaced
//! atomically. So after a kill at any moment, the checkpoint continues to the same bytes.

use std::fs::{self, File};
use std::io::{Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::error::{Error, Result, refuse};
use crate::scenario::Scenario;
use crate::sim::PHYSICS_REVISION;
use crate::store::disk::files;
use crate::store::disk::files::cannot_write;
use crate::store::disk::unfinished;
use crate::store::disk::unfinished::Unfinished;
use crate::store::formats::keyframe::KeyframePreview;
use crate::store::formats::{keyframe, pilot};
use crate::store::run::archive;
use crate::store::run::folder;
use crate::store::run::folder::{check_free, is_vacant, lock, remove};
use crate::store::run::{BEST, CHECKPOINT, HISTORY, Run};
use crate::train::config::settings::Limits;
use crate::train::config::{Edit, RunConfig};
use crate::train::execution::executor::Executor;
use crate::train::flights::Tally;
use crate::train::held_out;
use crate::train::held_out::{HeldOut, HeldOutRow};
use crate::train::history::Row;
use crate::train::trainer::Trainer;
use crate::words::shell_word;

const HISTORY_HEADER: &str = "generation,steps,best,mean,spread,diversity,landed";
const CHECKPOINT_EVERY: Duration = Duration::from_secs(2);
const KEYFRAME_BUDGET_BYTES: u64 = 256 << 20;
const MAX_KEYFRAMES: u64 = 32;
const DENSEST_STRIDE: u64 = 16;
const SAMPLED_GHOSTS: usize = 48;
/// The stored ghosts are sampled as thinly as a swarm of this many would be.
const AS_IF_AMONG: usize = 50_000;

/// A `Trainer` and the folder that it is saved in, which it holds the lock of.
pub struct RunWriter {
    pub run: Run,
    pub trainer: Trainer,
    /// Where this writer stops, which may be short of the run's own limits.
    pub stop: Limits,
    /// How the run stood at the latest checkpoint.
    pub saved: (Row, Tally),
    history: File,
    history_bytes: u64,
    held_out: HeldOut,
    /// The learning curve of the generations before the trainer's.
    curve: Vec<HeldOutRow>,
    next_checkpoint: Instant,
    _lock: File,
}

/// The latest generation's row of the history. Only an endless run has the last column.
fn line_of(trainer: &Trainer) -> String {
    let Row { generation, steps, best, mean, spread, diversity, landed, frontier } = trainer.progress.row;
    let frontier = if trainer.worlds.is_some() { format!(",{frontier}") } else { String::new() };
    format!("{generation},{steps},{best},{mean},{spread},{diversity},{landed}{frontier}\n")
}

/// Whether the history has this row just where the checkpoint left off. One that a spreadsheet has saved
/// does not, and cutting it there would spoil it.
fn ends_with_row(path: &Path, bytes: u64, line: &str) -> bool {
    let mut found = vec![0; line.len()];
    let read = File::open(path).and_then(|mut file| {
        file.seek(SeekFrom::Start(bytes.saturating_sub(line.len() as u64)))?;
        file.read_exact(&mut found)
    });
    read.is_ok() && found == line.as_bytes()
}

/// Keyframes are this many generations apart, which doubles whenever they would pass their budget.
fn keyframe_stride(generation: u64, bytes_each: u64) -> u64 {
    let most = (KEYFRAME_BUDGET_BYTES / bytes_each.max(1)).clamp(1, MAX_KEYFRAMES);
    generation.div_ceil(most).next_power_of_two().max(DENSEST_STRIDE)
}

impl RunWriter {
    /// With `replace`, a run that is in the folder stays until the new one has flown a generation and has a
    /// checkpoint.
    pub fn start(
        folder: &Path,
        config: Arc<RunConfig>,
        limits: Limits,
        executor: &Executor,
        replace: bool,
    ) -> Result<Self> {
        let trainer = Trainer::new(config.clone(), executor.clone())?;
        check_free(folder, replace)?;
        let lock = lock(folder)?;
        check_free(folder, replace)?;
        let limits = limits.or(Limits::usual(&config.settings, &config.scenario));
        let run = Run { folder: folder.to_owned(), config, limits, physics: PHYSICS_REVISION };
        if is_vacant(folder) {
            return Self::begin(run, trainer, 0, lock);
        }
        let make = || tempfile::Builder::new().prefix(unfinished::PREFIX).tempdir_in(folder);
        let (aside, _unfinished) =
            Unfinished::make(make, |aside| aside.path()).map_err(|error| cannot_write(folder, error))?;
        let mut first =
            Self::begin(Run { folder: aside.path().to_owned(), ..run.clone() }, trainer, 0, lock)?;
        first.step()?;
        // Windows cannot move the history while it is open.
        let Self { trainer, history, history_bytes, _lock: lock, .. } = first;
        drop(history);
        folder::replace_with(folder, aside.path())?;
        Self::begin(run, trainer, history_bytes, lock)
    }

    /// Limits that are given say where to stop. They become the run's own only if they take it further.
    pub fn resume(folder: &Path, limits: Limits, executor: &Executor) -> Result<Self> {
        Run::open(folder)?;
        let lock = lock(folder)?;
        let mut run = Run::open(folder)?;
        let checkpoint = run.checkpoint()?;
        let trainer = run.trainer_from(checkpoint.as_ref(), executor)?;
        let (stop, Row { generation, steps, .. }) = (limits.or(run.limits), trainer.progress.row);
        if !stop.reached(generation, steps) && !stop.is_within(run.limits) {
            run.limits = stop;
        }
        let history_bytes = checkpoint.map_or(0, |checkpoint| checkpoint.history_bytes());
        Ok(Self { stop, ..Self::begin(run, trainer, history_bytes, lock)? })
    }

    fn begin(run: Run, trainer: Trainer, history_bytes: u64, lock: File) -> Result<Self> {
        let path = run.folder.join(HISTORY);
        if history_bytes > 0 && !ends_with_row(&path, history_bytes, &line_of(&trainer)) {
            refuse!(
                "{}: is cut short or has been changed, so the run cannot go on: `perilune train {} --out NEW` repeats it",
                path.display(),
                shell_word(&run.folder)
            );
        }
        run.save_manifest()?;
        // Cut through a handle of its own: Windows does not let an appending one do it.
        let cut = File::options()
            .create(true)
            .write(true)
            .truncate(false)
            .open(&path)
            .and_then(|file| file.set_len(history_bytes));
        let history = cut
            .and_then(|()| File::options().append(true).open(&path))
            .map_err(|error| cannot_write(&path, error))?;
        folder::sweep(&run.folder)?;
        run.keyframes()
            .into_iter()
            .filter(|&stored| stored > trainer.generation())
            .try_for_each(|stored| remove(&run.keyframe_path(stored)))?;
        let mut curve = run.recorded_curve()?;
        curve.retain(|row| row.generation < trainer.generation() && held_out::is_due(row.generation));
        let mut writer = Self {
            curve,
            held_out: HeldOut::default(),
            stop: run.limits,
            saved: trainer.standing(),
            run,
            trainer,
            history,
            history_bytes,
            next_checkpoint: Instant::now(),
            _lock: lock,
        };
        if history_bytes == 0 {
            let frontier = if writer.trainer.worlds.is_some() { ",frontier" } else { "" };
            writer.append(&format!("{HISTORY_HEADER}{frontier}\n"))?;
        }
        Ok(writer)
    }

    fn append(&mut self, text: &str) -> Result<()> {
        self.history_bytes += text.len() as u64;
        self.history.write_all(text.as_bytes()).map_err(|error| self.history_error(error))
    }

    fn history_error(&self, error: std::io::Error) -> Error {
        cannot_write(&self.run.folder.join(HISTORY), error)
    }

    pub fn is_finished(&self) -> bool {
        self.run.ends_at(self.trainer.progress.row, self.stop)
    }

    /// Saving would make the folder again, but with half of a run in it.
    pub fn check_is_still_there(&self) -> Result<()> {
        match fs::metadata(self.run.folder.join(HISTORY)) {
            Ok(history) if history.len() == self.history_bytes => Ok(()),
            _ => Err(cannot_write(
                &self.run.folder,
                "the run was deleted, moved or changed while it was being trained",
            )),
        }
    }

    /// Trains one generation, and saves what is due.
    pub fn step(&mut self) -> Result<Row> {
        let trainer = &self.trainer;
        if let Some(champion) =
            trainer.progress.champion.as_ref().filter(|_| held_out::is_due(trainer.generation()))
        {
            self.curve.push(self.held_out.row(trainer, &champion.genes)?);
        }
        let row = self.trainer.step()?;
        let generation = row.generation;
        self.append(&line_of(&self.trainer))?;
        self.check_is_still_there()?;
        let (population, world) = (self.trainer.population(), self.trainer.phase.showcase.world());
        let bytes_each = population.size() * (4 * population.genome_length() + 8)
            + 16 * world.flat_ground().map_or(0, |ground| ground.points().len())
            + (200 << 10);
        let stride = keyframe_stride(generation, bytes_each as u64);
        let on_stride = |generation: u64| generation.saturating_sub(1).is_multiple_of(stride);
        if on_stride(generation) {
            self.run
                .keyframes()
                .into_iter()
                .filter(|&stored| !on_stride(stored))
                .try_for_each(|stored| remove(&self.run.keyframe_path(stored)))?;
            files::sync(&self.history).map_err(|error| self.history_error(error))?;
            self.save_keyframe(&self.run.keyframe_path(generation))?;
        }
        if Instant::now() >= self.next_checkpoint {
            self.save()?;
        }
        Ok(row)
    }

    fn save_keyframe(&self, path: &Path) -> Result<()> {
        let trainer = &self.trainer;
        let shown = trainer.sample_indices(SAMPLED_GHOSTS);
        let preview = KeyframePreview {
            row: trainer.progress.row,
            world: trainer.phase.showcase.world(),
            origin: trainer.phase.showcase.anchor(),
            leader: shown.binary_search(&trainer.leader()).unwrap_or(0),
            ghosts: trainer.ghosts(&trainer.population().chosen(shown), AS_IF_AMONG),
        };
        keyframe::save(
            path,
            preview,
            &trainer.progress,
            &*trainer.optimizer,
            trainer.worlds.as_ref(),
            self.history_bytes,
        )
    }

    pub fn save(&mut self) -> Result<()> {
        self.check_is_still_there()?;
        if self.is_finished() {
            self.trainer.hold_last_contest()?;
        }
        let Some(champion) = self.trainer.champion() else { return Ok(()) };
        let (best, began) = (pilot::champion_json(&self.run.config, champion), Instant::now());
        files::sync(&self.history).map_err(|error| self.history_error(error))?;
        self.run
            .save_curve(self.curve.iter().chain([&self.held_out.row(&self.trainer, &champion.genes)?]))?;
        if let Some((kept, measures)) = self.trainer.archive().zip(self.run.config.settings.measures()) {
            let genomes = kept.genomes.chosen(0..kept.kept);
            archive::save(&self.run.folder, &genomes, measures, &self.trainer.measure(&genomes, &measures))?;
        }
        files::save(&self.run.folder.join(BEST), |out| out.write_all(best.as_bytes()))?;
        self.save_keyframe(&self.run.folder.join(CHECKPOINT))?;
        self.saved = self.trainer.standing();
        // A huge population on a slow disk still spends most of its time training.
        self.next_checkpoint = Instant::now() + CHECKPOINT_EVERY.max(20 * began.elapsed());
        Ok(())
    }

    /// Changes the scenario or the showcase from the next generation on, and records that in the run.
    pub fn edit(&mut self, scenario: Scenario, showcase_seed: u64) -> Result<()> {
        let generation = self.trainer.generation() + 1;
        let mut config = RunConfig::clone(&self.run.config);
        config.edits.retain(|edit| edit.generation < generation);
        config.edits.push(Edit { generation, scenario, showcase_seed });
        // Once stored, an edit that cannot be laid out would stop the run for good.
        config.phase_showing(generation, self.trainer.worlds.as_ref())?;
        self.run.config = Arc::new(config);
        self.trainer.config = self.run.config.clone();
        self.run.save_manifest()
    }

    pub fn set_limits(&mut self, limits: Limits) -> Result<()> {
        (self.run.limits, self.stop) = (limits, limits);
        self.run.save_manifest()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keyframes_stay_within_their_budget_however_long_the_run() {
        for bytes_each in [300 << 10, 40 << 20, 400 << 20] {
            for generation in [1, 16, 17, 513, 100_000, 30_000_000] {
                let kept = (generation - 1) / keyframe_stride(generation, bytes_each) + 1;
                assert!(
                    kept <= MAX_KEYFRAMES && (kept == 1 || kept * bytes_each <= KEYFRAME_BUDGET_BYTES),
                    "{generation}"
                );
            }
        }
    }
}
