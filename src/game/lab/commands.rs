//! All that can be asked of the lab, by a key, the toolbar or its menu.

use std::sync::Arc;

use super::Lab;
use super::pace::Pace;
use super::picked::Picked;
use super::race::Race;
use super::worker::{Order, Request};
use crate::error::{Error, Result};
use crate::game::darkroom::{self, Framing};
use crate::game::flight::Flight;
use crate::game::menu::{Item, Step};
use crate::game::mode::{Context, Next, Photo, fresh_seed};
use crate::game::pages;
use crate::scenario::Scenario;
use crate::scene::widgets::grouped;
use crate::sim::sampler::FlightSampler;
use crate::snapshot::swarm::Source;
use crate::store::{self, files, home};
use crate::strokes::image::MAX_SIDE;
use crate::train::settings::{Choice, Limits};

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
    Interface,
    Overview,
    Champion,
    Edit,
    Race,
    Showcase,
    Restart,
    Further,
    Training,
    Open,
    SavePilot,
    SaveScenario,
    PosterSide(usize),
    Poster,
    Settings,
    Leave,
    Quit,
}

/// Keys, the first of which is shown, with what they do.
pub const KEYS: [(&[&str], &str, Command); 22] = [
    (&["Space", "PadSouth"], "Pause or play", Command::Pause),
    (&["Enter", "NumpadEnter"], "Fly one generation", Command::OneGeneration),
    (&["ArrowLeft", "PadLeft"], "A generation back", Command::Back),
    (&["ArrowRight", "PadRight"], "A generation on", Command::Forward),
    (&["Home"], "The first generation", Command::First),
    (&["End"], "The latest generation", Command::Latest),
    (&["Digit1"], "Slow motion", Command::Play(Pace::Slow)),
    (&["Digit2"], "Real time", Command::Play(Pace::Real)),
    (&["Digit3"], "Story: the run in a minute", Command::Play(Pace::Story)),
    (&["Digit4"], "Fast", Command::Play(Pace::Fast)),
    (&["Digit5"], "Flat out", Command::Play(Pace::FlatOut)),
    (&["KeyK", "PadWest"], "What the colours show", Command::Colors),
    (&["KeyL", "PadNorth"], "Long exposure of the run", Command::Exposure),
    (&["KeyH", "PadSelect"], "Hide the interface", Command::Interface),
    (&["KeyF", "Digit0"], "Frame the whole flight", Command::Overview),
    (&["KeyB"], "Follow the champion", Command::Champion),
    (&["KeyE"], "Edit the world", Command::Edit),
    (&["KeyG"], "Race the ghosts", Command::Race),
    (&["KeyN"], "Another showcase flight", Command::Showcase),
    (&["KeyR"], "Watch again from the start", Command::Restart),
    (&["KeyP"], "Export a poster", Command::Poster),
    (&["Tab"], "Training settings", Command::Training),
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
            item(Command::Pace, "Pace", "The story shows the whole run in about a minute.")
                .adjustable(self.player.pace.name()),
            item(Command::Colors, "Colour by", "").adjustable(self.color_by().name()),
            item(Command::Exposure, "Long exposure", "Every generation, laid over each other."),
            item(
                Command::Champion,
                "Follow the champion",
                "See what it senses and decides. Click any other ghost to follow that.",
            ),
            item(Command::Race, "Race the ghosts", "Fly their flight yourself."),
            item(
                Command::Edit,
                "Edit the world",
                "Drag the start or a pad, or draw new ground, and watch them adapt.",
            ),
            item(Command::Showcase, "Another showcase flight", "The one flight that every ghost flies."),
            item(
                Command::Further,
                "Train further",
                &format!("Carry this run on for {} more generations.", grouped(self.extension())),
            ),
            item(Command::PosterSide(0), "Poster width", "In pixels, up to 16,384. It can be typed.")
                .adjustable(self.poster_size[0]),
            item(Command::PosterSide(1), "Poster height", "In pixels, up to 16,384. It can be typed.")
                .adjustable(self.poster_size[1]),
            item(
                Command::Poster,
                "Export a poster",
                "The present view at that size. Hide the interface first to leave it out.",
            ),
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
        let config = &self.player.status.run.config;
        Limits::usual(&config.settings, &config.scenario).generations.unwrap_or(0) / 2
    }

    pub(super) fn change_world(&mut self, scenario: Scenario, showcase_seed: u64) -> Result<()> {
        FlightSampler::new(scenario.clone())?.showcase(showcase_seed)?;
        self.picked = None;
        self.player.order([Order::Edit(Box::new(scenario), showcase_seed), Order::Extend(self.extension())]);
        Ok(())
    }

    pub(super) fn obey(&mut self, command: Command, step: Step, context: &mut Context) -> Result<Next> {
        use Command::*;
        let (generation, head) = (self.player.generation(), self.player.status.head.generation);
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
            Back => self.player.go_to(Request::Generation(generation.saturating_sub(1).max(1))),
            Forward => self.player.go_to(Request::Generation((generation + 1).min(self.player.span()))),
            First => self.player.go_to(Request::Generation(1)),
            Latest => self.player.go_to(Request::Generation(head)),
            Restart => {
                self.player.go_to(Request::Generation(1));
                self.player.paused = false;
            }
            Exposure => self.player.go_to(if self.shows_exposure() {
                Request::Generation(head)
            } else {
                Request::Exposure
            }),
            Colors => self.color_by = Some(step.cycle(self.color_by())),
            Interface => self.interface ^= true,
            Overview => (self.viewport.chosen, self.picked) = (None, None),
            Champion => {
                self.picked = self.player.swarm.as_ref().and_then(|swarm| Picked::new(swarm, None, 0.0))
            }
            Edit if self.source()?.setup.system.is_some() => {
                context.tell("Only flat ground can be edited here. Round worlds are built in the sandbox.")
            }
            Edit => self.editing ^= true,
            Showcase => {
                self.change_world(Scenario::clone(&self.source()?.setup.scenario), fresh_seed())?;
                self.viewport.chosen = None;
            }
            Further => {
                self.source()?;
                self.player.order([Order::Extend(self.extension())]);
            }
            PosterSide(side) => {
                const SIDES: [u64; 12] =
                    [720, 1080, 1440, 1920, 2160, 2560, 3840, 4320, 5120, 7680, 9216, 16_384];
                self.poster_size[side] =
                    step.count(self.poster_size[side].into(), &SIDES, MAX_SIDE.into()) as u32;
            }
            Poster => self.export_poster(context),
            SavePilot | SaveScenario => self.save(command, context)?,
            Race => {
                let Some(swarm) = self.player.swarm.clone() else { return Ok(Next::Stay) };
                self.player.pause();
                return Ok(Next::push(Flight::new(
                    self::Race::new(swarm, self.player.shared.clone()),
                    context,
                )?));
            }
            Training => {
                let run = &self.player.status.run;
                let scenario = self.source().map_or(&run.config.scenario, |source| &source.setup.scenario);
                return Ok(pages::new_run::open(
                    FlightSampler::new(scenario.clone())?,
                    run.config.settings,
                    run.limits,
                    self.threads,
                    context,
                ));
            }
            Open => return Ok(pages::library::runs(context)),
            Settings => return Ok(pages::settings::open()),
            Leave => return Ok(Next::Pop),
            Quit => return Ok(Next::Quit),
        }
        Ok(Next::Stay)
    }

    fn save(&self, what: Command, context: &mut Context) -> Result<()> {
        let (source, run) = (self.source()?, &self.player.status.run);
        let stem = home::stamped(&run.config.scenario.name);
        let (folder, extension, text) = if what == Command::SavePilot {
            let trained = serde_json::json!({ "scenario": run.config.scenario.name, "settings": run.config.settings, "generation": self.player.generation() });
            (context.home.pilots(), "json", store::pilot::to_json(&source.pilot(None), trained))
        } else {
            (
                context.home.scenarios(),
                "toml",
                store::scenario::to_toml(&Scenario {
                    name: stem.clone(),
                    ..Scenario::clone(&source.setup.scenario)
                })?,
            )
        };
        let path = files::save_new(&folder, &stem, extension, |out| out.write_all(text.as_bytes()))?;
        context.tell(format!("Saved {}", path.display()));
        Ok(())
    }

    pub(super) fn framing(&self, size: [u32; 2], context: &Context) -> Framing {
        let view = self.viewport.camera.map(|camera| camera.view(context.page()));
        Framing {
            size,
            view,
            roll: self.viewport.camera.map_or(0.0, |camera| camera.roll),
            time_s: self.player.time_s,
            color_by: Some(self.color_by()),
            theme: context.theme_name(),
            interface: self.interface,
        }
    }

    fn export_poster(&self, context: &mut Context) {
        let (Some(swarm), status) = (&self.player.swarm, Arc::as_ref(&self.player.status)) else { return };
        let framing = self.framing(self.poster_size.map(|side| side.max(1)), context);
        let list =
            darkroom::swarm_picture(swarm, &darkroom::summary(&status.run, status.history.rows()), &framing);
        let notes = darkroom::run_notes(&status.run, swarm, &framing);
        context.photos.push(Photo { list, size: framing.size, description: Box::new(|| Ok(notes)) });
        context.tell(format!("Drawing a poster of {} × {}…", framing.size[0], framing.size[1]));
    }
}
