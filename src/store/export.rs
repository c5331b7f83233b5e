//! A generation as three tidy tables, which share the column `id`.

use std::path::Path;

use super::files;
use super::spreadsheet::{header, number, write_row};
use crate::choice::Choice;
use crate::error::Result;
use crate::evolve::Population;
use crate::sim::outcome::Cause;
use crate::sim::tick::TICKS_PER_SECOND;
use crate::train::measures::Measure;
use crate::train::trainer::Trainer;

pub const FILES: [&str; 3] = ["genomes.csv", "flights.csv", "trajectories.csv"];
/// Paths are flown and written for so many genomes at a time.
const AT_ONCE: usize = 1_000;

/// Of the trainer's generation, or of the pilots that it keeps if it keeps many. Returns how many there are.
pub fn save(folder: &Path, trainer: &Trainer) -> Result<usize> {
    let archive = trainer.archive();
    let kept = archive.as_ref().map(|archive| archive.genomes.chosen(0..archive.kept));
    let genomes = kept.as_ref().unwrap_or(trainer.population());
    let fitness = archive.as_ref().map_or(&trainer.progress.fitness, |archive| &archive.fitness);
    let [genomes_file, flights_file, paths_file] = FILES.map(|name| folder.join(name));
    save_genomes(&genomes_file, trainer, genomes, fitness)?;
    save_flights(&flights_file, trainer, genomes)?;
    save_paths(&paths_file, trainer, genomes)?;
    Ok(genomes.size())
}

fn save_genomes(path: &Path, trainer: &Trainer, genomes: &Population, fitness: &[f64]) -> Result<()> {
    let lineage = trainer.optimizer.lineage();
    files::save(path, |out| {
        write_row(
            out,
            header(["id", "parent_a", "parent_b", "founder", "fitness"], genomes.genome_length()),
        )?;
        genomes.genomes().enumerate().try_for_each(|(id, genes)| {
            let kin = lineage
                .map_or([None; 3], |own| [own.parents[id][0], own.parents[id][1], Some(own.founders[id])]);
            let cells = [id.to_string()].into_iter().chain(kin.map(|id| number(id.map(f64::from))));
            write_row(out, cells.chain([number(fitness[id])]).chain(genes.iter().map(f32::to_string)))
        })
    })
}

fn save_flights(path: &Path, trainer: &Trainer, genomes: &Population) -> Result<()> {
    let flights = trainer.measure(genomes, Measure::ALL);
    files::save(path, |out| {
        let measures = Measure::ALL.iter().map(|measure| measure.name());
        write_row(out, header(["id", "outcome", "cause", "fitness"].into_iter().chain(measures), 0))?;
        flights.iter().enumerate().try_for_each(|(id, flight)| {
            let (outcome, cause) = (flight.outcome.name(), flight.outcome.cause().map_or("", Cause::name));
            let first = [id.to_string(), outcome.to_owned(), cause.to_owned(), number(flight.fitness)];
            write_row(out, first.into_iter().chain(flight.values.iter().map(|&value| number(value))))
        })
    })
}

fn save_paths(path: &Path, trainer: &Trainer, genomes: &Population) -> Result<()> {
    let (size, anchor) = (genomes.size(), trainer.phase.showcase.anchor());
    files::save(path, |out| {
        writeln!(out, "id,t,x,y")?;
        for first in (0..size).step_by(AT_ONCE) {
            let ghosts = trainer.ghosts(&genomes.chosen(first..size.min(first + AT_ONCE)), size);
            for (id, ghost) in (first..).zip(&ghosts.flights) {
                let sampled =
                    (0..ghost.path.len() - 1).map(|index| index as f64 * f64::from(ghosts.ticks_per_sample));
                let times = sampled.map(|ticks| ticks / TICKS_PER_SECOND).chain([ghost.duration_s.into()]);
                for (time_s, sample) in times.zip(&ghost.path) {
                    let (x, y) = (anchor.x + f64::from(sample.x), anchor.y + f64::from(sample.y));
                    writeln!(out, "{id},{time_s:.3},{x:.3},{y:.3}")?;
                }
            }
        }
        Ok(())
    })
}
