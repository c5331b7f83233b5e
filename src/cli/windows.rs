//! The commands that open a window. Their input is checked first, and nothing is written until it is open.

use std::path::{Path, PathBuf};

use super::arguments::{Play, Watch, Window};
use super::flights::{warn_if_fixed, warn_if_unsuited};
use super::inputs::Inputs;
use super::train::{check_same_settings, config, warn_if_past, warn_of_unused_settings};
use super::warn_of_unused;
use crate::app;
use crate::daily;
use crate::error::Result;
use crate::game::editor::{Editor, Source};
use crate::game::flight::Flight;
use crate::game::lab::exhibit::{Exhibit, Programme};
use crate::game::lab::{self, Lab};
use crate::game::modes::challenge::Challenge;
use crate::game::modes::daily::DailyFlight;
use crate::game::modes::replay::Replay;
use crate::game::shell::mode::{Context, Mode, fresh_seed};
use crate::game::shell::opening;
use crate::sim::setup::sampler::FlightSampler;
use crate::store;
use crate::store::disk::kind::Kind;
use crate::store::formats::pilot::SavedPilot;
use crate::store::run::Run;
use crate::store::run::folder;
use crate::train::config::settings::Limits;
use crate::train::execution::executor::Executor;

fn open<M: Mode + 'static>(
    window: &Window,
    first: impl FnOnce(&mut Context) -> Result<M> + 'static,
) -> Result<()> {
    app::run(window.fullscreen(), Box::new(|context| Ok(Some(Box::new(first(context)?)))))
}

pub fn title(window: &Window) -> Result<()> {
    app::run(window.fullscreen(), Box::new(|_| Ok(None)))
}

pub fn file(path: PathBuf) -> Result<()> {
    app::run(None, Box::new(move |context| opening::open(&path, context).map(Some)))
}

pub fn play(arguments: &Play) -> Result<()> {
    if Kind::of(&arguments.scenario) == Kind::Flight {
        let (challenge, reason) =
            (Challenge::open(&arguments.scenario)?, "on a flight, which is raced on its own ground");
        warn_of_unused(&[
            ("--seed", arguments.seed.is_some(), reason),
            ("--pilot", arguments.pilot.is_some(), reason),
        ]);
        return open(&arguments.window, |context| Flight::new(challenge, context));
    }
    if let Some(Ok(date)) = arguments.scenario.to_str().and_then(daily::date_named)
        && date <= daily::today()
        && !arguments.scenario.is_file()
        && arguments.pilot.is_none()
    {
        warn_of_unused(&[("--seed", arguments.seed.is_some(), "on the daily flight")]);
        return open(&arguments.window, move |context| {
            Flight::new(DailyFlight::new(date, &context.scores)?, context)
        });
    }
    let sampler = Inputs::default().scenario(&[&arguments.scenario])?;
    let saved = arguments.pilot.as_ref().map(store::formats::pilot::open).transpose()?;
    saved.iter().for_each(|saved| warn_if_unsuited(saved, &sampler));
    let seed = arguments.seed.or(saved.as_ref().and_then(SavedPilot::own_seed)).unwrap_or_else(fresh_seed);
    let pilot = saved.map(|saved| saved.pilot);
    warn_if_fixed(&sampler, FlightSampler::showcase_stream(seed), &[("--seed", arguments.seed.is_some())]);
    app::run(
        arguments.window.fullscreen(),
        Box::new(move |context| opening::fly(sampler, seed, pilot, context).map(Some)),
    )
}

pub fn edit(scenario: Option<&Path>, window: &Window) -> Result<()> {
    let source = scenario.map(Source::read).transpose()?;
    source.iter().flat_map(|source| &source.warnings).for_each(super::warn);
    open(window, |context| Editor::open(source, context))
}

pub fn replay(path: &Path, window: &Window) -> Result<()> {
    let replay = Replay::open(path)?;
    open(window, |_| Ok(replay))
}

pub fn watch(arguments: &Watch) -> Result<()> {
    let Watch { source, out, exhibit, training, window } = arguments;
    let (executor, out) = (Executor::new(training.threads.threads)?, out.clone());
    let flags = training.flags();
    // The cave is for new networks, and another kind of pilot has little hope there.
    let is_other_kind =
        training.from.is_some() || flags.request.preset.is_some() || flags.request.genome.is_some();
    let source = source.clone().or_else(|| is_other_kind.then(|| "scatter".into()));
    if let Some(source) = &source
        && Kind::of(source) == Kind::Run
        && !exhibit
        && out.as_ref().is_none_or(|out| out == source)
    {
        let mut run = Run::open(source)?;
        check_same_settings(&run, training)?;
        warn_if_past(&run, training.limits(), run.history()?.rows().last().copied().unwrap_or_default());
        run.limits = training.limits().or(run.limits);
        return open(window, |context| Lab::open(run, executor, context));
    }
    let (config, limits) = match source {
        Some(source) => config(&[source], training, |sampler| sampler.scenic_seed(fresh_seed()))?,
        None if flags == Default::default() => lab::opening::endless(fresh_seed())?,
        None => lab::opening::cave(&flags, fresh_seed())
            .inspect(|(config, _)| warn_of_unused_settings(config, &flags.request))?,
    };
    let limits = if config.is_endless() { limits.or(Limits::NONE) } else { limits };
    out.as_deref().map_or(Ok(()), |out| folder::check_free(out, false))?;
    if *exhibit {
        let programme = Programme { config, limits, out, executor };
        let start = |context: &mut Context| Ok(Some(Box::new(Exhibit::start(programme, context)) as _));
        return app::run(window.fullscreen().or(Some(true)), Box::new(start));
    }
    open(window, move |context| Lab::start(config, limits, out.as_deref(), executor, context))
}
