//! Arguments in, results on stdout, progress and errors on stderr.

mod arguments;
mod bench;
mod compare;
mod eval;
mod flights;
mod pictures;
mod train;
mod windows;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use arguments::{Arguments, Bench, Command, Json};
use clap::{CommandFactory, Parser};

use crate::error::{Error, Result, refuse};
use crate::pilot::Design;
use crate::sim::sampler::FlightSampler;

/// Runs the `perilune` program with this process's arguments.
pub fn run_command_line() -> ExitCode {
    match dispatch(Arguments::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            note(&format!("error: {error}"));
            ExitCode::from(if error.is_bad_input() { 2 } else { 1 })
        }
    }
}

fn dispatch(arguments: Arguments) -> Result<()> {
    let Some(command) = arguments.command else { return windows::title(&arguments.window) };
    match command {
        Command::Play(arguments) => windows::play(&arguments),
        Command::Watch(arguments) => windows::watch(&arguments),
        Command::Replay { flight, window } => windows::replay(&flight, &window),
        Command::Shot(arguments) => pictures::shot(&arguments),
        Command::Clip(arguments) => pictures::clip(&arguments),
        Command::Compare(arguments) => compare::compare(&arguments),
        Command::Bench(Bench::Render(arguments)) => bench::render(&arguments),
        Command::Train(arguments) => train::train(&arguments),
        Command::Eval(arguments) => eval::eval(&arguments),
        Command::Fly(arguments) => flights::fly(&arguments),
        Command::Terrain { scenario, seed } => flights::terrain(&scenario, seed.seed),
        Command::Scenarios { name } => flights::scenarios(name.as_deref()),
        Command::Bench(Bench::Sim(arguments)) => bench::sim(&arguments),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "perilune", &mut script);
            print(|out| out.write_all(&script))
        }
    }
}

/// Refuses an output that would replace an input, or another output.
fn check_outputs(outputs: &[(&str, Option<&PathBuf>)], inputs: &[Option<&PathBuf>]) -> Result<()> {
    let identity = |path: &PathBuf| {
        path.canonicalize()
            .or_else(|_| std::path::absolute(path))
            .ok()
            .filter(|path| path.is_file() || !path.exists())
    };
    let mut taken: Vec<PathBuf> =
        inputs.iter().flatten().filter(|input| input.is_file()).filter_map(|input| identity(input)).collect();
    for (flag, path) in outputs.iter().filter_map(|(flag, path)| Some((flag, identity((*path)?)?))) {
        if taken.contains(&path) {
            refuse!(
                "{flag} would overwrite {}, which this command also uses: choose another name",
                path.display()
            );
        }
        taken.push(path);
    }
    Ok(())
}

/// Writes to stdout. A reader that has stopped reading, such as `head`, is no failure.
fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut out = io::BufWriter::new(io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::failure(format!("cannot write the result: {error}")))
        }
        _ => Ok(()),
    }
}

/// Prints a result for a program or for a person.
fn report(format: &Json, json: serde_json::Value, text: &str) -> Result<()> {
    print(|out| if format.json { writeln!(out, "{json}") } else { writeln!(out, "{}", printable(text)) })
}

/// A line on stderr. If that is closed too, there is nobody left to tell.
fn note(text: &str) {
    let _ = writeln!(io::stderr(), "{}", printable(text));
}

fn warn(text: impl std::fmt::Display) {
    note(&format!("warning: {}", text.to_string().replace('\n', " ")));
}

fn warn_of_misfits(design: &Design, sampler: &FlightSampler) {
    let misfits = sampler.example().map(|example| design.misfits(&sampler.scenario, &example));
    misfits
        .into_iter()
        .flatten()
        .for_each(|misfit| warn(format_args!("for {}, the pilot {misfit}", sampler.scenario.name)));
}

/// Names from files must not reach a terminal as escape sequences.
fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() && c != '\n', "?")
}
