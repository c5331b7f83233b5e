//! The worlds of an endless run: as scenario files with a table, and with the generation's ghosts on them.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use crate::error::{Result, refuse};
use crate::evolve::Population;
use crate::scenario::Scenario;
use crate::snapshot::scenery::Scenery;
use crate::snapshot::swarm::Swarm;
use crate::store;
use crate::store::disk::{files, listing};
use crate::store::exports::spreadsheet::{number, text, write_row};
use crate::train::endless::{KeptWorld, Worlds};
use crate::train::ghosts::Ghosts;
use crate::train::trainer::Trainer;

pub const TABLE: &str = "worlds.csv";
const FOLDER: &str = "worlds";
const HEADER: &str = "id,generation,parent,landed,difficulty,description\n";
/// An exported world begins with this and a checksum of the rest, which tells it from one that has been edited.
const SIGNATURE: &str =
    "# A world from `perilune export`, which replaces it unless it has been changed. Checksum:";
/// Its second line repeats its row, which shows whether the table has been edited, or the file renamed.
const ROW_COMMENT: &str = "# Its row in worlds.csv: ";

fn signed(text: &str) -> String {
    format!("{SIGNATURE} {:08x}\n{text}", crc32fast::hash(text.as_bytes()))
}

fn read_if_signed(path: &Path) -> Option<String> {
    let is_signed = files::head(path, SIGNATURE.len() as u64) == SIGNATURE.as_bytes();
    is_signed.then(|| fs::read_to_string(path).ok())?
}

fn is_as_exported(path: &Path) -> bool {
    read_if_signed(path)
        .is_some_and(|text| text.split_once('\n').is_some_and(|(_, rest)| signed(rest) == text))
}

/// None unless it is an exported world that still has its name.
fn row_of(path: &Path) -> Option<String> {
    let text = read_if_signed(path)?;
    let row = text.lines().nth(1)?.strip_prefix(ROW_COMMENT)?;
    path.ends_with(format!("{}.toml", row.split(',').next()?)).then(|| row.to_owned())
}

fn is_our_table(path: &Path) -> bool {
    files::head(path, HEADER.len() as u64) == HEADER.as_bytes()
}

/// The table and a scenario file for each kept world, with their places in an export's folder. It refuses to replace
/// anything but an earlier export.
pub fn exported(folder: &Path, trainer: &Trainer) -> Result<Vec<(PathBuf, Vec<u8>)>> {
    let Some(worlds) = &trainer.worlds else { return Ok(Vec::new()) };
    let table_path = folder.join(TABLE);
    let (mut table, mut exported) = (HEADER.as_bytes().to_vec(), Vec::new());
    for world in worlds.kept() {
        let KeptWorld { id, generation, parent, landed, genome, .. } = world;
        let cells = [
            id.to_string(),
            generation.to_string(),
            parent.map_or(String::new(), |id| id.to_string()),
            number(*landed),
            number(genome.difficulty()),
            text(&genome.words()),
        ];
        let mut row = Vec::new();
        write_row(&mut row, cells).map_err(|error| files::cannot_write(&table_path, error))?;
        let scenario = Scenario::clone(&trainer.phase.sampler_of(world)?.scenario);
        let toml = store::scenario::to_toml(&store::scenario::without_unused_parts(scenario)?)?;
        let file = signed(&format!("{ROW_COMMENT}{}{toml}", String::from_utf8_lossy(&row)));
        exported.push((folder.join(FOLDER).join(format!("{id}.toml")), file.into_bytes()));
        table.extend(row);
    }
    let others = exported.iter().map(|(path, _)| path).filter(|path| !is_as_exported(path));
    if let Some(path) =
        others.chain((!is_our_table(&table_path)).then_some(&table_path)).find(|path| path.exists())
    {
        refuse!(
            "{}: is not as `export` left it, and would be replaced: move it, or choose another --out",
            path.display()
        );
    }
    exported.push((table_path, table));
    Ok(exported)
}

/// Removes the table and the worlds of an earlier export that are not in this one, since they would pass for its own.
/// Whatever has been changed or renamed is the user's, and stays.
pub fn remove_outdated(folder: &Path, exported: &[(PathBuf, Vec<u8>)]) -> Result<()> {
    let is_earlier = |path: &PathBuf| exported.iter().all(|(own, _)| own != path);
    let (worlds, rows): (Vec<PathBuf>, HashSet<String>) = listing::all(&folder.join(FOLDER))
        .filter(is_earlier)
        .filter_map(|path| row_of(&path).map(|row| (path, row)))
        .unzip();
    let has_only_our_rows = |table: &Path| {
        fs::read_to_string(table).is_ok_and(|text| text.lines().skip(1).all(|row| rows.contains(row)))
    };
    let table = Some(folder.join(TABLE))
        .filter(|path| is_earlier(path) && is_our_table(path) && has_only_our_rows(path));
    let outdated: Vec<PathBuf> =
        table.into_iter().chain(worlds.into_iter().filter(|path| is_as_exported(path))).collect();
    outdated.iter().try_for_each(|path| store::run::folder::remove(path))?;
    if !outdated.is_empty() {
        let _stays_unless_empty = fs::remove_dir(folder.join(FOLDER));
    }
    Ok(())
}

/// So many worlds, evenly spaced in time from the first to the newest. Each is the hardest of its neighbours that is not
/// in the country of the two before it.
fn spread(worlds: &Worlds, count: usize) -> Vec<KeptWorld> {
    const NEIGHBOURS: usize = 5;
    let (mut left, mut chosen) = (&worlds.kept()[1..], vec![worlds.kept()[0]]);
    for place in 1..count.min(worlds.kept().len()) {
        let still_to_come = count.min(worlds.kept().len()) - place - 1;
        let due = worlds.count() * place as u64 / (count - 1) as u64;
        let end = left.partition_point(|world| world.id <= due).clamp(1, left.len() - still_to_come);
        let is_fresh =
            |world: &KeptWorld| chosen.iter().rev().take(2).all(|own| own.genome.kind != world.genome.kind);
        let appeal = |&index: &usize| (is_fresh(&left[index]), left[index].genome.difficulty() as u64);
        let best = (end.saturating_sub(NEIGHBOURS)..end).max_by_key(appeal).unwrap_or(0);
        chosen.push(left[best]);
        left = &left[best + 1..];
    }
    chosen
}

/// Up to `count` of the worlds, from the first to the newest, each with the trainer's generation flown on it.
pub fn swarms(trainer: &Trainer, count: usize) -> Result<Vec<(KeptWorld, Swarm)>> {
    const MOST_GHOSTS: usize = 96;
    let (Some(worlds), Some(champion)) = (&trainer.worlds, trainer.champion()) else {
        refuse!("this run has no worlds of its own: one of `endless` has");
    };
    let sample = trainer.population().chosen(trainer.sample_indices(MOST_GHOSTS));
    let champion = Population::of_one(&champion.genes);
    let flown = |world: KeptWorld| {
        let setups = [trainer.phase.sampler_of(&world)?.showcase(trainer.phase.showcase_seed)?];
        let [ghosts, mut hero] = [&sample, &champion].map(|genomes| {
            Ghosts::fly(
                &trainer.executor,
                trainer.pilots(genomes),
                &setups,
                trainer.config.method.fitness,
                MOST_GHOSTS,
            )
        });
        let (scenery, anchor) = (Scenery::of(&setups[0]), setups[0].anchor());
        Ok((world, Swarm::new(scenery, anchor, ghosts, hero.flights.swap_remove(0), trainer.progress.row)))
    };
    spread(worlds, count).into_iter().map(flown).collect()
}
