//! `perilune export`.

use super::arguments::Export;
use super::inputs::Inputs;
use super::progress::Progress;
use super::{note, pictures};
use crate::error::{Result, refuse};
use crate::run::{export, worlds};
use crate::store::disk::files;
use crate::store::run::Run;
use crate::train::execution::executor::Executor;
use crate::words::counted;

pub fn export(Export { run, out, generation }: &Export) -> Result<()> {
    if files::is_stdout(out) || (out.exists() && !out.is_dir()) {
        refuse!("{}: --out needs a folder, for three files", out.display());
    }
    let (run, paths) = (Run::open(run)?, export::FILES.map(|name| out.join(name)));
    Inputs::default().check(&paths.each_ref().map(|path| ("--out", Some(path))))?;
    export::check_folder(out)?;
    let executor = Executor::new(None)?;
    let progress = Progress::new(&executor, "flying the generation again", None);
    let trainer = export::with_parents(run.seek(*generation, &executor)?)?;
    let count = export::save(out, &trainer)?;
    drop(progress);
    note(&format!("{} of generation {}", counted(count, "pilot"), trainer.generation()));
    let worlds = trainer.worlds.is_some().then(|| out.join(worlds::TABLE));
    paths.iter().chain(&worlds).try_for_each(|path| pictures::print_path(path))
}
