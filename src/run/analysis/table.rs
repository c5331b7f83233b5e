//! The results of `compare` and `sweep` as CSV, with a row for each run or pilot.

use std::path::Path;

use super::{Entry, Rate};
use crate::error::Result;
use crate::store::disk::files;
use crate::store::exports::spreadsheet::{number, text, write_row};

const RESULTS: [&str; 11] = [
    "seed",
    "generations",
    "steps",
    "landed",
    "landed_low",
    "landed_high",
    "fuel_used",
    "time",
    "name",
    "flights",
    "finished",
];

/// Each row has a value for each of `columns`, and then its entry's results.
pub fn save<'a>(
    path: &Path,
    columns: &[&str],
    mut rows: impl Iterator<Item = (Vec<String>, &'a Entry)>,
) -> Result<()> {
    // `--steps` and `--generations` are limits, and the results have columns of those names.
    let name =
        |column: &&str| if RESULTS.contains(column) { format!("{column}_limit") } else { text(column) };
    let whole = |number: Option<u64>| number.map_or(String::new(), |number| number.to_string());
    files::save(path, |out| {
        write_row(out, columns.iter().map(name).chain(RESULTS.map(str::to_owned)))?;
        rows.try_for_each(|(values, entry)| {
            let result = &entry.result;
            let Rate { mean, low, high } = entry.rate();
            let counts =
                [entry.seed(), entry.last.map(|row| row.generation), entry.last.map(|row| row.steps)];
            let figures = [Some(mean), Some(low), Some(high), result.mean_fuel_used, result.mean_time];
            let cells =
                values.iter().map(|value| text(value)).chain(counts.map(whole)).chain(figures.map(number));
            let last = [
                text(&entry.name.to_string_lossy()),
                result.episodes.to_string(),
                u8::from(entry.is_finished).to_string(),
            ];
            write_row(out, cells.chain(last))
        })
    })
}
