//! `perilune export`.

use super::arguments::Export;
use super::inputs::Inputs;
use super::progress::Progress;
use super::{note, pictures};
use crate::error::{Result, refuse};
use crate::evolve::OptimizerKind;
use crate::run::export;
use crate::run::swarms::{Generation, reach};
use crate::scene::ui::widgets::grouped;
use crate::store::disk::files;
use crate::store::run::Run;
use crate::train::execution::executor::Executor;
use crate::train::trainer::Trainer;

pub fn export(Export { run, out, generation }: &Export) -> Result<()> {
    if files::is_stdout(out) || (out.exists() && !out.is_dir()) {
        refuse!("{}: --out needs a folder, for three files", out.display());
    }
    let (run, paths) = (Run::open(run)?, export::FILES.map(|name| out.join(name)));
    Inputs::default().check(&paths.each_ref().map(|path| ("--out", Some(path))))?;
    export::check_folder(out)?;
    let generation =
        generation.map_or(Generation::Last, Generation::Number).number_in(&run, run.history()?.rows())?;
    let executor = Executor::new(None)?;
    let progress = Progress::new(&executor, "flying the generation again", None);
    let mut trainer = reach(&run, generation, run.latest(&executor).ok(), &executor)?;
    // A run of format 1 stored no parents.
    if run.config.settings.optimizer == OptimizerKind::Ga && trainer.optimizer.lineage().is_none() {
        trainer = Trainer::new(run.config.clone(), executor.clone())?;
        (0..generation).try_for_each(|_| trainer.step().map(drop))?;
    }
    let count = export::save(out, &trainer)?;
    drop(progress);
    note(&format!("{} pilots of generation {generation}", grouped(count as u64)));
    paths.iter().try_for_each(|path| pictures::print_path(path))
}
