//! A generation as three tidy tables, which share the column `id`, and the worlds that evolved with it.

use std::io::{self, Write};
use std::path::Path;

use super::worlds;
use crate::choice::Choice;
use crate::error::{Result, refuse};
use crate::evolve::{OptimizerKind, Population};
use crate::sim::craft::tick::TICKS_PER_SECOND;
use crate::sim::mission::outcome::Cause;
use crate::store::disk::files;
use crate::store::exports::spreadsheet::{header, number, write_row};
use crate::train::fitness::measures::Measure;
use crate::train::trainer::Trainer;

pub const FILES: [&str; 3] = ["genomes.csv", "flights.csv", "trajectories.csv"];
/// Paths are flown and written for so many genomes at a time.
const AT_ONCE: usize = 1_000;

const GENOME_COLUMNS: [&str; 5] = ["id", "parent_a", "parent_b", "founder", "fitness"];
const FLIGHT_COLUMNS: [&str; 4] = ["id", "outcome", "cause", "fitness"];
const PATH_COLUMNS: [&str; 4] = ["id", "t", "x", "y"];

/// Refuses a folder in which an export would replace anything but an earlier export, which its headers show.
pub fn check_folder(folder: &Path) -> Result<()> {
    let paths = FILES.map(|name| folder.join(name));
    let has_header = |path: &Path, first: &[&str], may_follow: fn(&str) -> bool| {
        let head = files::head(path, 4096);
        let line = head.split(|&byte| byte == b'\n').next().unwrap_or_default();
        let line = String::from_utf8_lossy(line);
        let columns: Vec<&str> = line.split(',').collect();
        // The head of a long header ends in the middle of a name.
        let whole = &columns[..columns.len() - usize::from(!head.contains(&b'\n'))];
        whole.strip_prefix(first).is_some_and(|rest| rest.iter().all(|name| may_follow(name)))
    };
    // Anybody's paths may have the columns that ours have, so they count only beside our genomes.
    let has_genomes = has_header(&paths[0], &GENOME_COLUMNS, |name| name.starts_with("gene_"));
    let is_ours = [
        has_genomes,
        has_header(&paths[1], &FLIGHT_COLUMNS, |name| Measure::named(name).is_some()),
        has_header(&paths[2], &PATH_COLUMNS, |_| false) && has_genomes,
    ];
    match paths.iter().zip(is_ours).find(|(path, is_ours)| path.exists() && !is_ours) {
        Some((path, _)) => refuse!(
            "{}: is not from `export`, which would replace it: move it, or choose another --out",
            path.display()
        ),
        None => Ok(()),
    }
}

/// A run of format 1 stored no parents, so it is trained again from its start.
pub fn with_parents(trainer: Trainer) -> Result<Trainer> {
    if trainer.config.settings.optimizer != OptimizerKind::Ga || trainer.optimizer.lineage().is_some() {
        return Ok(trainer);
    }
    let mut again = Trainer::new(trainer.config.clone(), trainer.executor.clone())?;
    (0..trainer.generation()).try_for_each(|_| again.step().map(drop)).map(|()| again)
}

/// Writes the trainer's generation, or the pilots that it keeps if it keeps many. Returns how many there are.
pub fn save(folder: &Path, trainer: &Trainer) -> Result<usize> {
    let archive = trainer.archive();
    let kept = archive.as_ref().map(|archive| archive.genomes.chosen(0..archive.kept));
    let genomes = kept.as_ref().unwrap_or(trainer.population());
    let fitness = archive.as_ref().map_or(&trainer.progress.fitness, |archive| &archive.fitness);
    let [genomes_file, flights_file, paths_file] = FILES.map(|name| folder.join(name));
    check_folder(folder)?;
    let tables: [(&Path, files::Content); 3] = [
        (&genomes_file, &|out| write_genomes(out, trainer, genomes, fitness)),
        (&flights_file, &|out| write_flights(out, trainer, genomes)),
        (&paths_file, &|out| write_paths(out, trainer, genomes)),
    ];
    let worlds = worlds::exported(folder, trainer)?;
    let writers: Vec<_> =
        worlds.iter().map(|(_, bytes)| move |out: &mut dyn Write| out.write_all(bytes)).collect();
    let world_files =
        worlds.iter().zip(&writers).map(|((path, _), write)| (path.as_path(), write as files::Content));
    files::save_together(&tables.into_iter().chain(world_files).collect::<Vec<_>>())?;
    worlds::remove_outdated(folder, &worlds)?;
    Ok(genomes.size())
}

fn write_genomes(
    out: &mut dyn Write,
    trainer: &Trainer,
    genomes: &Population,
    fitness: &[f64],
) -> io::Result<()> {
    let lineage = trainer.optimizer.lineage();
    write_row(out, header(GENOME_COLUMNS, genomes.genome_length()))?;
    genomes.genomes().enumerate().try_for_each(|(id, genes)| {
        let kin =
            lineage.map_or([None; 3], |own| [own.parents[id][0], own.parents[id][1], Some(own.founders[id])]);
        let cells = [id.to_string()].into_iter().chain(kin.map(|id| number(id.map(f64::from))));
        write_row(out, cells.chain([number(fitness[id])]).chain(genes.iter().map(f32::to_string)))
    })
}

fn write_flights(out: &mut dyn Write, trainer: &Trainer, genomes: &Population) -> io::Result<()> {
    let flights = trainer.measure(genomes, Measure::ALL);
    let measures = Measure::ALL.iter().map(|measure| measure.name());
    write_row(out, header(FLIGHT_COLUMNS.into_iter().chain(measures), 0))?;
    flights.iter().enumerate().try_for_each(|(id, flight)| {
        let (outcome, cause) = (flight.outcome.name(), flight.outcome.cause().map_or("", Cause::name));
        let first = [id.to_string(), outcome.to_owned(), cause.to_owned(), number(flight.fitness)];
        write_row(out, first.into_iter().chain(flight.values.iter().map(|&value| number(value))))
    })
}

fn write_paths(out: &mut dyn Write, trainer: &Trainer, genomes: &Population) -> io::Result<()> {
    let (size, anchor) = (genomes.size(), trainer.phase.showcase.anchor());
    write_row(out, header(PATH_COLUMNS, 0))?;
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
}
