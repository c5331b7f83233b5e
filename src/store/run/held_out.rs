//! `held_out.csv`: a run's learning curve. Its last row is of the pilot that the run has saved.

use std::io;

use super::{HELD_OUT, Run};
use crate::error::{Result, refuse};
use crate::store::disk::files;
use crate::train::held_out::HeldOutRow;
use crate::train::history::Row;

impl Run {
    /// The curve is empty if there is no such file.
    pub fn recorded_curve(&self) -> Result<Vec<HeldOutRow>> {
        let (path, mut rows) = (self.folder.join(HELD_OUT), Vec::<HeldOutRow>::new());
        for row in csv::Reader::from_path(&path).into_iter().flat_map(csv::Reader::into_deserialize) {
            let is_sound = |row: &HeldOutRow| {
                let is_later = rows
                    .last()
                    .is_none_or(|last| last.generation < row.generation && last.steps <= row.steps);
                is_later && (0.0..=1.0).contains(&row.landed) && row.flights > 0
            };
            let Some(row) = row.ok().filter(is_sound) else {
                refuse!(
                    "{}: row {} is damaged: delete the file, and a coarser curve is made from the run's keyframes",
                    path.display(),
                    rows.len() + 1
                );
            };
            rows.push(row);
        }
        Ok(rows)
    }

    /// The row of the generation that was last saved. The history of a run that was killed goes on beyond it.
    pub fn saved_row(&self) -> Result<Row> {
        let saved = self.recorded_curve().unwrap_or_default().last().map_or(u64::MAX, |row| row.generation);
        Ok(self.history_until(saved)?.rows().last().copied().unwrap_or_default())
    }

    pub fn save_curve<'a>(&self, mut rows: impl Iterator<Item = &'a HeldOutRow>) -> Result<()> {
        files::save(&self.folder.join(HELD_OUT), |out| {
            let mut writer = csv::Writer::from_writer(out);
            rows.try_for_each(|row| writer.serialize(row)).map_err(io::Error::other)?;
            writer.flush()
        })
    }
}
