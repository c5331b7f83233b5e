//! `archive.csv`: the pilots that a `map-elites` or `nsga2` run keeps. A row has its pilot's genes, so `RUN#ID`
//! is always the pilot that the row describes.

use std::path::Path;

use super::{ARCHIVE, Run};
use crate::choice::Choice;
use crate::error::{Error, Result, refuse};
use crate::evolve::Population;
use crate::pilot::Pilot;
use crate::store::disk::files;
use crate::store::exports::spreadsheet::{header, number, write_row};
use crate::store::formats::pilot;
use crate::store::formats::pilot::{OwnFlight, SavedPilot};
use crate::store::run;
use crate::train::fitness::measures::Measure;
use crate::train::inspection::Measured;

const COLUMNS_BEFORE_GENES: usize = 5;

/// Each of `flights` is that of a genome, and has the values of the two `measures`.
pub fn save(folder: &Path, genomes: &Population, measures: [Measure; 2], flights: &[Measured]) -> Result<()> {
    let names = measures.map(Choice::name);
    files::save(&folder.join(ARCHIVE), |out| {
        write_row(
            out,
            header(["id", "outcome", "fitness"].into_iter().chain(names), genomes.genome_length()),
        )?;
        flights.iter().zip(genomes.genomes()).enumerate().try_for_each(|(id, (flight, genes))| {
            let first = [id.to_string(), flight.outcome.name().to_owned(), number(flight.fitness)];
            let values = flight.values.iter().map(|&value| number(value));
            write_row(out, first.into_iter().chain(values).chain(genes.iter().map(f32::to_string)))
        })
    })
}

/// The two parts of `RUN#ID`.
pub fn split_name(name: &Path) -> Option<(&Path, &str)> {
    let (folder, id) = name.to_str()?.rsplit_once('#')?;
    Some((Path::new(folder), id)).filter(|(folder, _)| run::is_run(folder))
}

pub fn load_pilot(folder: &Path, id: &str) -> Result<SavedPilot> {
    let (run, path) = (Run::open(folder)?, folder.join(ARCHIVE));
    if !run.config.settings.optimizer.keeps_archive() {
        refuse!(
            "{}: keeps one pilot, so leave out `#{id}`: only `map-elites` and `nsga2` keep many",
            folder.display()
        );
    }
    let file = std::fs::File::open(&path).map_err(|error| files::cannot_read(&path, error))?;
    let damaged = |problem: String| Error::input(format!("{}: is damaged: {problem}", path.display()));
    let (mut reader, mut rows) = (csv::Reader::from_reader(file), 0);
    if !reader.headers().is_ok_and(|names| names.get(0) == Some("id")) {
        return Err(damaged("it should begin with `id,outcome`, with commas".to_owned()));
    }
    for row in reader.into_records() {
        let row = row.map_err(|error| damaged(error.to_string()))?;
        if row.get(0) == Some(id) {
            let genes: Vec<f32> =
                row.iter().skip(COLUMNS_BEFORE_GENES).map(|cell| cell.parse().unwrap_or(f32::NAN)).collect();
            pilot::check_genes(&run.config.spec, &genes)
                .map_err(|error| damaged(format!("pilot {id}: {error}")))?;
            let own_flight = OwnFlight::of(&run.config, run.saved_row()?.generation);
            return Ok(SavedPilot { pilot: Pilot { spec: run.config.spec.clone(), genes }, own_flight });
        }
        rows += 1;
    }
    refuse!("{}: has no pilot `{id}` among its {rows}: give an `id` from its first column", path.display())
}
