//! `held_out.csv`: a run's learning curve. Its last row is of the pilot that the run has saved.

use std::io;

use super::files;
use super::run::{HELD_OUT, Run};
use crate::error::Result;
use crate::train::executor::Executor;
use crate::train::held_out::{HeldOut, HeldOutRow};
use crate::train::trainer::Trainer;

impl Run {
    /// As far as it can be read. What it lacks can be flown again.
    pub(super) fn recorded_curve(&self) -> Vec<HeldOutRow> {
        let Ok(reader) = csv::Reader::from_path(self.folder.join(HELD_OUT)) else { return Vec::new() };
        let is_sound = |row: &HeldOutRow| (0.0..=1.0).contains(&row.landed) && row.flights > 0;
        let mut rows: Vec<HeldOutRow> =
            reader.into_deserialize().map_while(|row| row.ok().filter(is_sound)).collect();
        rows.sort_by_key(|row| row.generation);
        rows
    }

    pub(super) fn save_curve<'a>(&self, mut rows: impl Iterator<Item = &'a HeldOutRow>) -> Result<()> {
        files::save(&self.folder.join(HELD_OUT), |out| {
            let mut writer = csv::Writer::from_writer(out);
            rows.try_for_each(|row| writer.serialize(row)).map_err(io::Error::other)?;
            writer.flush()
        })
    }

    /// Where the run recorded nothing, as one of format 1 did not, the champions of its keyframes are flown.
    pub fn learning_curve(&self, executor: &Executor) -> Result<Vec<HeldOutRow>> {
        let (recorded, mut held_out, mut rows) = (self.recorded_curve(), HeldOut::default(), Vec::new());
        if !self.can_be_flown() {
            return Ok(recorded);
        }
        let mut add = |trainer: Trainer| {
            let row = trainer.champion().map(|champion| held_out.row(&trainer, &champion.genes));
            row.transpose().map(|row| rows.extend(row))
        };
        let first = recorded.first().map_or(u64::MAX, |row| row.generation);
        for generation in self.keyframes().into_iter().filter(|&generation| generation < first) {
            add(self.nearest_trainer(generation, None, executor)?)?;
        }
        if recorded.is_empty() {
            add(self.latest(executor)?)?;
        }
        Ok([rows, recorded].concat())
    }
}
