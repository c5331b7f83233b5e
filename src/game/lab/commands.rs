//! All that can be asked of the lab, by a key, the toolbar or its menu.

use super::editing::{Editing, Version};
use super::pace::Pace;
use super::picked::Picked;
use super::race::Race;
use super::worker::{Request, Subject};
use super::{Lab, opening};
use crate::choice::Choice;
use crate::error::{Error, Result};
use crate::evolve::OptimizerKind;
use crate::game::editor;
use crate::game::editor::Editor;
use crate::game::editor::tools::Tool;
use crate::game::flight::Flight;
use crate::game::pages;
use crate::game::shell::filming;
use crate::game::shell::key::Key;
use crate::game::shell::menu::{Item, Step};
use crate::game::shell::mode::{Context, Next, fresh_seed};
use crate::scenario::Scenario;
use crate::scene::lab::{flight_area, framing};
use crate::sim::setup::sampler::FlightSampler;
use crate::snapshot::swarm::Source;
use crate::store::exports::picture::MAX_SIDE;
use crate::store::scenario::without_unused_parts;
use crate::train::config::settings::Limits;
use crate::train::execution::executor::Executor;
use crate::words::grouped;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Command {
    Menu,
    Pause,
    OneGeneration,
    Play(Pace),
    Pace,
    Back,
    Forward,
    First,
    Latest,
    Colors,
    Exposure,
    Forebears,
    Interface,
    Overview,
    Champion,
    Edit,
    Tool(Tool),
    Undo,
    Redo,
    Race,
    Practice,
    Showcase,
    Restart,
    Further,
    Training,
    OtherOpening,
    Open,
    SavePilot,
    SaveScenario,
    PosterSide(usize),
    PosterCharts,
    Poster,
    Film,
    Settings,
    Leave,
    Quit,
}

/// Keys, the first of which is shown, with what they do.
pub const KEYS: [(&[Key], &str, Command); 26] = [
    (&[Key::Space, Key::PadSouth], "Pause or play", Command::Pause),
    (&[Key::Enter, Key::NumpadEnter], "Fly one generation", Command::OneGeneration),
    (&[Key::ArrowLeft, Key::PadLeft], "A generation back", Command::Back),
    (&[Key::ArrowRight, Key::PadRight], "A generation on", Command::Forward),
    (&[Key::Home], "The first generation", Command::First),
    (&[Key::End], "The latest generation", Command::Latest),
    (&[Key::Digit1], "Slow motion", Command::Play(Pace::Slow)),
    (&[Key::Digit2], "Real time", Command::Play(Pace::Real)),
    (&[Key::Digit3], "Story: the run in a minute", Command::Play(Pace::Story)),
    (&[Key::Digit4], "Fast", Command::Play(Pace::Fast)),
    (&[Key::Digit5], "Flat out", Command::Play(Pace::FlatOut)),
    (&[Key::KeyK, Key::PadWest], "What the colours show", Command::Colors),
    (&[Key::KeyL, Key::PadNorth], "Long exposure of the run", Command::Exposure),
    (&[Key::KeyT], "The champion's forebears", Command::Forebears),
    (&[Key::KeyH, Key::PadSelect], "Hide the interface", Command::Interface),
    (&[Key::KeyF, Key::Digit0], "Frame the whole flight", Command::Overview),
    (&[Key::KeyB], "Follow the champion", Command::Champion),
    (&[Key::KeyE], "Edit the world", Command::Edit),
    (&[Key::KeyZ], "Undo an edit", Command::Undo),
    (&[Key::KeyG], "Race the ghosts", Command::Race),
    (&[Key::KeyY], "Fly on from the followed ghost", Command::Practice),
    (&[Key::KeyN], "Another showcase flight", Command::Showcase),
    (&[Key::KeyR], "Watch again from the start", Command::Restart),
    (&[Key::KeyP], "Export a poster", Command::Poster),
    (&[filming::KEY], "Save the run's story as a film", Command::Film),
    (&[Key::Tab], "Training settings", Command::Training),
];

pub fn key_for(command: Command, context: &Context) -> String {
    KEYS.iter()
        .find(|(.., own)| *own == command)
        .map(|(keys, ..)| context.input.key_name(keys[0]))
        .unwrap_or_default()
}

impl Lab {
    pub(super) fn menu_items(&self, context: &Context) -> Vec<Item<Command>> {
        let item = |command, label: &str, hint: &str| {
            Item::new(command, label, hint).showing(key_for(command, context))
        };
        vec![
            item(Command::Menu, "Back to the lab", "").showing("Esc"),
            item(
                Command::Training,
                "Training settings",
                "The scenario, the seed and how pilots are bred; start a new run from there.",
            ),
            match self.player.status().run.config.is_endless() {
                true => item(
                    Command::OtherOpening,
                    "Watch the cave",
                    "A new run: pilots with no map search a cave for a pad.",
                ),
                false => item(
                    Command::OtherOpening,
                    "Watch endless worlds",
                    "A new run: worlds evolve against the pilots.",
                ),
            },
            item(Command::Pace, "Pace", "The story shows the whole run in about a minute.")
                .adjustable(self.player.pace.name()),
            item(Command::Colors, "Colour by", "").adjustable(self.color_by().name()),
            item(Command::Exposure, "Long exposure", "Every generation, laid over each other."),
            item(
                Command::Forebears,
                "The champion's forebears",
                "Its line of descent, from a random first flight on.",
            )
            .locked(self.player.status().run.config.settings.optimizer != OptimizerKind::Ga),
            item(
                Command::Champion,
                "Follow the champion",
                "See what it senses and decides. Click any other ghost to follow that.",
            ),
            item(Command::Race, "Race the ghosts", "Fly their flight yourself."),
            match self.world_id() {
                Some(_) => {
                    item(Command::Edit, "Open in the editor", "A copy of this world, as a level of your own.")
                }
                None => item(
                    Command::Edit,
                    "Edit the world",
                    "Change the ground, the pads or the start, and watch them adapt.",
                ),
            },
            item(Command::Showcase, "Another showcase flight", "The one flight that every ghost flies."),
            item(
                Command::Further,
                "Train further",
                &format!("Carry this run on for {} more generations.", grouped(self.extension())),
            )
            .locked(self.player.status().run.limits == Limits::NONE),
            item(Command::PosterSide(0), "Poster width", "In pixels, up to 16,384. It can be typed.")
                .adjustable(self.poster_size[0]),
            item(Command::PosterSide(1), "Poster height", "In pixels, up to 16,384. It can be typed.")
                .adjustable(self.poster_size[1]),
            item(Command::PosterCharts, "Poster charts", "Whether a poster has the charts at its side.")
                .switch(self.poster_charts),
            item(
                Command::Poster,
                "Export a poster",
                "The present view at that size. Hide the interface first to leave it out.",
            ),
            item(Command::Film, "Save a film", "The story of the run so far. It is made while you go on."),
            item(Command::SavePilot, "Save the champion", "As a pilot file. The run itself is always saved."),
            item(
                Command::SaveScenario,
                "Save the scenario",
                "With your edits, as a file that Free flight lists.",
            ),
            item(Command::Open, "Open a saved run", ""),
            item(Command::Settings, "Settings", ""),
            item(Command::Leave, "Leave the lab", ""),
            item(Command::Quit, "Quit", ""),
        ]
    }

    pub(super) fn source(&self) -> Result<&Source> {
        let swarm = self
            .player
            .swarm
            .as_ref()
            .ok_or_else(|| Error::input("The first generation is still flying."))?;
        swarm.source.as_ref().ok_or_else(|| {
            Error::input("This run was flown with other physics, so it can only be looked at.")
        })
    }

    fn extension(&self) -> u64 {
        let config = &self.player.status().run.config;
        Limits::usual(&config.settings, &config.scenario).generations.unwrap_or(0) / 2
    }

    pub(super) fn change_world(&mut self, scenario: Scenario, showcase_seed: u64) -> Result<()> {
        FlightSampler::new(scenario.clone())?.showcase(showcase_seed)?;
        let first = self.source().map(|source| (Scenario::clone(&source.scenario), source.showcase_seed))?;
        self.versions.push(first, (scenario.clone(), showcase_seed));
        self.fly_version((scenario, showcase_seed));
        Ok(())
    }

    fn fly_version(&mut self, (scenario, showcase_seed): Version) {
        self.picked = None;
        self.player.change_run([
            Request::Edit(Box::new(scenario), showcase_seed),
            Request::Extend(self.extension()),
        ]);
    }

    pub(super) fn obey(&mut self, command: Command, step: Step, context: &mut Context) -> Result<Next> {
        use Command::*;
        let (generation, head) = (self.player.generation(), self.player.status().head.generation);
        if matches!(
            command,
            OneGeneration
                | Play(_)
                | Pace
                | Back
                | Forward
                | First
                | Latest
                | Exposure
                | Forebears
                | Restart
                | Edit
                | Further
        ) {
            self.picked = None;
        }
        match command {
            Menu => self.menu = self.menu.is_none().then(Default::default),
            Pause => match &mut self.picked {
                Some(picked) => picked.paused ^= true,
                None if self.player.is_moving() && !self.player.paused => self.player.pause(),
                None => self.player.play(self.player.pace),
            },
            OneGeneration => self.player.step(),
            Play(pace) => self.player.play(pace),
            Pace => self.player.play(step.cycle(self.player.pace)),
            Back => self.player.go_to(Subject::Generation(generation.saturating_sub(1).max(1))),
            Forward => self.player.go_to(Subject::Generation((generation + 1).min(self.player.span()))),
            First => self.player.go_to(Subject::Generation(1)),
            Latest => self.player.go_to(Subject::Generation(head)),
            Restart => {
                self.player.go_to(Subject::Generation(1));
                self.player.paused = false;
            }
            Exposure | Forebears => {
                let subject = if command == Exposure { Subject::Exposure } else { Subject::Forebears };
                self.player.go_to(if self.shows(subject) { Subject::Generation(head) } else { subject })
            }
            Colors => {
                let mut others =
                    std::iter::successors(Some(self.color_by()), |&own| Some(step.cycle(own))).skip(1);
                self.color_by =
                    self.player.swarm.as_ref().and_then(|swarm| others.find(|other| other.suits(swarm)));
            }
            Interface => self.interface ^= true,
            Overview => {
                let is_usual = self.viewport.chosen.is_none() && self.picked.is_none();
                // The usual view of a very long flight is of only a part of it.
                let long = self.player.swarm.as_ref().filter(|swarm| is_usual && framing::is_too_long(swarm));
                let (page, interface) = (context.page(), self.interface);
                self.viewport.chosen =
                    long.map(|swarm| framing::whole(swarm, flight_area(swarm, page, interface), page));
                self.picked = None;
            }
            Edit if let Some(id) = self.world_id() => return self.open_in_editor(id, context),
            Undo | Redo => match self.versions.step(if command == Undo { -1 } else { 1 }) {
                Some(version) => {
                    self.editing.iter_mut().for_each(Editing::let_go);
                    self.fly_version(version);
                }
                None if command == Undo => context.tell("There is nothing to undo."),
                None => context.tell("There is nothing to redo."),
            },
            Champion => {
                self.picked = self.player.swarm.as_ref().and_then(|swarm| Picked::new(swarm, None, 0.0))
            }
            Edit => {
                self.editing = match self.editing {
                    Some(_) => None,
                    None => Some(Editing::new(&self.source()?.setup)?),
                }
            }
            Tool(tool) => self.editing.iter_mut().for_each(|editing| editing.tool = tool),
            Showcase => {
                let scenario = Scenario::clone(&self.source()?.scenario);
                let seed = FlightSampler::new(scenario.clone())?.scenic_seed(fresh_seed());
                self.change_world(scenario, seed)?;
                self.viewport.chosen = None;
            }
            Further => {
                self.source()?;
                self.player.change_run([Request::Extend(self.extension())]);
            }
            PosterSide(side) => {
                const SIDES: [u64; 12] =
                    [720, 1080, 1440, 1920, 2160, 2560, 3840, 4320, 5120, 7680, 9216, 16_384];
                self.poster_size[side] =
                    step.count(self.poster_size[side].into(), &SIDES, MAX_SIDE.into()) as u32;
            }
            PosterCharts => self.poster_charts ^= true,
            Poster => self.export_poster(context),
            Film => self.export_film(context),
            SavePilot | SaveScenario => self.save(command, context)?,
            Race => {
                let Some(swarm) = self.player.swarm.clone() else { return Ok(Next::Stay) };
                self.player.pause();
                return Ok(Next::push(Flight::new(self::Race { swarm }, context)?));
            }
            Practice => {
                let picked =
                    self.picked.as_mut().ok_or_else(|| Error::input("Click a ghost to follow it first."))?;
                return picked.fly_on(context);
            }
            Training => {
                let run = &self.player.status().run;
                let scenario = self.source().map_or(&run.config.scenario, |source| &source.scenario);
                return Ok(pages::new_run::open(
                    FlightSampler::new(scenario.clone())?,
                    &run.config,
                    run.limits,
                    self.threads,
                    context,
                ));
            }
            OtherOpening => {
                let (config, limits) = match self.player.status().run.config.is_endless() {
                    true => opening::cave(&Default::default(), fresh_seed())?,
                    false => opening::endless(fresh_seed())?,
                };
                let lab = Lab::start(config, limits, None, Executor::new(Some(self.threads))?, context)?;
                return Ok(Next::Home(Some(Box::new(lab))));
            }
            Open => return Ok(pages::library::runs(context)),
            Settings => return Ok(pages::settings::open()),
            Leave => return Ok(Next::Pop),
            Quit => return Ok(Next::Quit),
        }
        Ok(Next::Stay)
    }

    /// An evolved world is a copy there, and the run waits meanwhile.
    fn open_in_editor(&self, id: u64, context: &mut Context) -> Result<Next> {
        let scenario = without_unused_parts(self.source()?.setup.fixed_scenario())?;
        let scenario = Scenario { name: format!("World {id}"), ..scenario };
        let name = format!("world-{id}-of-seed-{}", self.player.status().run.config.settings.seed);
        let level = editor::Source { name: Some(name.into()), scenario, ..editor::Source::blank()? };
        Ok(Next::push(Editor::open(Some(level), context)?))
    }
}
