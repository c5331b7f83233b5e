//! What the sandbox can be told, by key, toolbar or menu.

use super::Sandbox;
use super::cosmos::Cosmos;
use crate::error::Result;
use crate::game::pages;
use crate::game::shell::bindings::Action;
use crate::game::shell::key::Key;
use crate::game::shell::menu::{Item, Step};
use crate::game::shell::mode::{Context, Next};
use crate::scenario::Scenario;
use crate::store;
use crate::store::disk::{files, home};

/// Each built-in, and what it is called here.
const PRESETS: [(&str, &str); 4] = [
    ("sandbox", "planet and moon"),
    ("binary", "binary"),
    ("figure-eight", "figure eight"),
    ("empty-space", "empty space"),
];
pub const RADII_M: [f64; 5] = [20.0, 40.0, 80.0, 160.0, 250.0];
/// Zero is off.
const SPEED_CAPS: [f64; 5] = [0.0, 25.0, 50.0, 100.0, 200.0];
const DAMPINGS: [f64; 4] = [0.0, 0.1, 0.3, 1.0];

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Command {
    Menu,
    Preset,
    Size,
    Remove,
    View,
    NewCraft,
    Time,
    SpeedCap,
    Damping,
    Save,
    Settings,
    Leave,
    Quit,
}

impl Command {
    pub fn of(key: Key, action: Option<Action>) -> Option<(Self, Step)> {
        Some(match (action, key) {
            (Some(Action::NewGround), _) => (Self::Preset, Step::More),
            (Some(Action::Retry), _) => (Self::NewCraft, Step::Accept),
            (Some(Action::Map), _) => (Self::View, Step::Accept),
            (Some(Action::Slower), _) => (Self::Time, Step::Less),
            (Some(Action::Faster), _) => (Self::Time, Step::More),
            (None, Key::KeyB) => (Self::Size, Step::Accept),
            (None, Key::Delete | Key::Backspace) => (Self::Remove, Step::Accept),
            _ => return None,
        })
    }

    pub fn key_name(self, context: &Context) -> String {
        match self {
            Self::Preset => context.key_for(Action::NewGround),
            Self::NewCraft => context.key_for(Action::Retry),
            Self::View => context.key_for(Action::Map),
            Self::Time => format!("{} {}", context.key_for(Action::Slower), context.key_for(Action::Faster)),
            Self::Size => context.input.key_name(Key::KeyB),
            Self::Remove => "Del".to_owned(),
            _ => "Esc".to_owned(),
        }
    }
}

impl Sandbox {
    fn preset(&self) -> Option<usize> {
        PRESETS.iter().position(|(name, _)| *name == self.cosmos.scenario.name)
    }

    pub(super) fn preset_name(&self) -> &str {
        self.preset().map_or(&self.cosmos.scenario.name, |index| PRESETS[index].1)
    }

    pub(super) fn short_label(&self, command: Command) -> String {
        match command {
            Command::Size => format!("new body: {} m", self.radius_m),
            Command::Remove => "remove".to_owned(),
            Command::View => {
                if self.overview.is_some() { "follow the craft" } else { "see everything" }.to_owned()
            }
            Command::Preset => "next preset".to_owned(),
            Command::NewCraft => "new craft".to_owned(),
            Command::Time => "time".to_owned(),
            _ => "menu".to_owned(),
        }
    }

    pub(super) fn menu_items(&self) -> Vec<Item<Command>> {
        let world = &self.cosmos.scenario.world;
        let optional =
            |value: Option<f64>, unit: &str| value.map_or("off".to_owned(), |value| format!("{value}{unit}"));
        vec![
            Item::new(Command::Menu, "Resume", "F1 lists every key.").showing("Esc"),
            Item::new(Command::Preset, "Preset", "Starts afresh.").adjustable(self.preset_name()),
            Item::new(Command::Size, "New bodies", "Their radius. Bodies that touch become one.")
                .adjustable(format!("{} m", self.radius_m)),
            Item::new(Command::SpeedCap, "Speed cap", "The craft goes no faster.")
                .adjustable(optional(world.speed_cap, " m/s")),
            Item::new(
                Command::Damping,
                "Damping",
                "The share of its speed that the craft loses each second.",
            )
            .adjustable(optional(world.damping, "")),
            Item::new(Command::Time, "Time", "").adjustable(format!("×{}", self.warp.chosen)),
            Item::new(Command::NewCraft, "New craft", "In orbit round the heaviest body."),
            Item::new(Command::Save, "Save the scenario", "As it is now, in a file that Free flight lists."),
            Item::new(Command::Settings, "Settings", ""),
            Item::new(Command::Leave, "Leave the sandbox", ""),
            Item::new(Command::Quit, "Quit", ""),
        ]
    }

    pub(super) fn obey(&mut self, command: Command, step: Step, context: &mut Context) -> Result<Next> {
        let stepped = |value: Option<f64>, rungs| {
            Some(step.climb(value.unwrap_or(0.0), rungs)).filter(|&value| value > 0.0)
        };
        match command {
            Command::Menu => self.menu = self.menu.is_none().then(Default::default),
            Command::Preset => {
                let (name, _) = PRESETS[self.preset().map_or(0, |index| step.around(index, PRESETS.len()))];
                *self = Self {
                    menu: self.menu.take(),
                    has_flung: self.has_flung,
                    ..Self::new(store::scenario::builtin(name)?, self.seed)?
                };
            }
            Command::Size => self.radius_m = step.climb(self.radius_m, &RADII_M),
            Command::Remove => {
                let (camera, page) = (self.chase.camera, context.page());
                let pointed = context.input.pointer.and_then(|at| {
                    self.cosmos.member_at(camera.in_world(at, page), 8.0 / camera.scale(page))
                });
                if let Some(index) = pointed.or(self.cosmos.members.len().checked_sub(1)) {
                    self.change(|cosmos| {
                        cosmos.members.remove(index);
                        Ok(())
                    })?;
                }
            }
            Command::View => self.overview = self.overview.is_none().then(|| self.whole_view(context.page())),
            Command::NewCraft => self.replace_craft()?,
            Command::Time => self.warp.step(step, &self.attempt),
            Command::SpeedCap | Command::Damping => {
                self.change(|Cosmos { scenario: Scenario { world, .. }, .. }| {
                    match command {
                        Command::SpeedCap => world.speed_cap = stepped(world.speed_cap, &SPEED_CAPS),
                        _ => world.damping = stepped(world.damping, &DAMPINGS),
                    }
                    Ok(())
                })?
            }
            Command::Save => {
                let name = home::stamped("sandbox");
                let text =
                    store::scenario::to_toml(&Scenario { name: name.clone(), ..self.cosmos.scenario() })?;
                let path = files::save_new(&context.home.scenarios(), &name, "toml", |out| {
                    out.write_all(text.as_bytes())
                })?;
                context.tell(format!("Saved {}", path.display()));
            }
            Command::Settings => return Ok(pages::settings::open()),
            Command::Leave => return Ok(Next::Pop),
            Command::Quit => return Ok(Next::Quit),
        }
        context.input.forget_taps();
        Ok(Next::Stay)
    }
}
