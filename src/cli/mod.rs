//! Arguments in, results on stdout, progress and errors on stderr.

mod arguments;
mod bench;
mod clip;
mod compare;
mod crowd;
mod eval;
mod export;
mod flights;
mod inputs;
mod interrupt;
mod pictures;
mod progress;
mod sweep;
mod telemetry;
mod train;
mod training_flags;
mod values;
mod windows;

use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use arguments::{Arguments, Bench, Command, Json};
use clap::{CommandFactory, Parser};

use crate::error::{Error, Result};
use crate::pilot::PilotSpec;
use crate::sim::setup::sampler::FlightSampler;
use crate::store::disk::files;

/// Runs the `perilune` program with this process's arguments.
pub fn run_command_line() -> ExitCode {
    run_arguments(std::env::args_os()).into()
}

/// Runs the `perilune` program, and returns its exit status. The first argument is the program's name. This is
/// for a process that does nothing else: it takes over Ctrl-C, and may exit.
#[doc(hidden)]
pub fn run_arguments(arguments: impl IntoIterator<Item = std::ffi::OsString>) -> u8 {
    let words: Vec<_> = arguments.into_iter().collect();
    interrupt::listen();
    let outcome = match words.as_slice() {
        // A desktop gives the whole path of a file that is dropped on the program, or opened with it.
        [_, path] if Path::new(path).is_absolute() && Path::new(path).exists() => windows::file(path.into()),
        _ => dispatch(Arguments::parse_from(words)),
    };
    outcome.map_or_else(
        |error| {
            note(&format!("error: {error}"));
            if error.is_bad_input() { 2 } else { 1 }
        },
        |()| 0,
    )
}

fn dispatch(arguments: Arguments) -> Result<()> {
    let Some(command) = arguments.command else { return windows::title(&arguments.window) };
    match command {
        Command::Play(arguments) => windows::play(&arguments),
        Command::Watch(arguments) => windows::watch(&arguments),
        Command::Edit { scenario, window } => windows::edit(scenario.as_deref(), &window),
        Command::Replay { flight, window } => windows::replay(&flight, &window),
        Command::Shot(arguments) => pictures::shot(&arguments),
        Command::Clip(arguments) => clip::clip(&arguments),
        Command::Compare(arguments) => compare::compare(&arguments),
        Command::Sweep(arguments) => sweep::sweep(&arguments),
        Command::Export(arguments) => export::export(&arguments),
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

fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    files::to_stdout(write).map_err(|error| Error::failure(format!("cannot write the result: {error}")))
}

/// Prints a result for a program or for a person.
fn report(format: &Json, json: serde_json::Value, text: &str) -> Result<()> {
    report_beside(&[], format, json, text)
}

/// If one of the command's outputs has taken stdout, the result goes to stderr.
fn report_beside(
    outputs: &[inputs::Output],
    format: &Json,
    json: serde_json::Value,
    text: &str,
) -> Result<()> {
    let text = if format.json { json.to_string() } else { printable(text) };
    if outputs.iter().any(|(_, path)| path.is_some_and(|path| files::is_stdout(path))) {
        note(&text);
        return Ok(());
    }
    print(|out| writeln!(out, "{text}"))
}

/// A line on stderr. If that is closed too, there is nobody left to tell.
fn note(text: &str) {
    let _ = writeln!(io::stderr(), "{}", printable(text));
}

fn warn(text: impl std::fmt::Display) {
    note(&format!("warning: {}", text.to_string().replace('\n', " ")));
}

/// Each row is a flag, whether it was given in vain, and the rest of "has no effect …".
fn warn_of_unused(flags: &[(&str, bool, &str)]) {
    let unused = flags.iter().filter(|(_, is_unused, _)| *is_unused);
    unused.for_each(|(flag, _, reason)| warn(format_args!("{flag} has no effect {reason}")));
}

fn warn_of_incompatibilities(spec: &PilotSpec, sampler: &FlightSampler) {
    warn_of_misfits_by_name("the pilot", spec, sampler);
}

fn warn_of_misfits_by_name(name: &str, spec: &PilotSpec, sampler: &FlightSampler) {
    let incompatibilities =
        sampler.example().map(|example| spec.incompatibilities(&sampler.scenario, &example));
    incompatibilities
        .into_iter()
        .flatten()
        .for_each(|misfit| warn(format_args!("for {}, {name} {misfit}", sampler.scenario.name)));
}

/// Names from files must not reach a terminal as escape sequences.
fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() && c != '\n', "?")
}
