//! What the editor can be told, by key, toolbar or menu.

use super::settings::Setting;
use super::sheets::{Named, Sheet};
use super::tools::Tool;
use super::{Editor, SEED, library, rival};
use crate::error::{Error, Result};
use crate::game::flight::Flight;
use crate::game::flight::free::FreeFlight;
use crate::game::opponent::demonstration::Demonstration;
use crate::game::shell::key::Key;
use crate::game::shell::menu::{Menu, Step};
use crate::game::shell::mode::{Context, Next};
use crate::game::shell::viewport;
use crate::math::geometry::{Point, point};
use crate::sim::setup::sampler::FlightSampler;

pub const KEYS: [(&str, &str); 15] = [
    ("1 to 5", "Draw, pull, pad, turret, erase"),
    ("6 to 0", "Pod, depot, crew, gate, island"),
    ("Drag a ring", "Move, size or aim"),
    ("Click a ring", "Its numbers"),
    ("T", "The stages"),
    ("L", "Open one of your levels"),
    ("Enter", "Fly it"),
    ("E", "Let evolution set its medals"),
    ("Z, Y", "Undo, redo"),
    ("S", "Save"),
    ("Tab, Esc", "Name, world, craft and weapons"),
    ("← ↑ ↓ →", "Pan"),
    ("Space, drag", "Pan"),
    ("+ -, wheel", "Zoom"),
    ("F", "Frame the whole level"),
];

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Command {
    /// Opens a menu over any that is open.
    Show(Sheet),
    Back,
    Tool(Tool),
    Undo,
    Redo,
    Frame,
    Fly,
    Evolve,
    Save,
    Rename(Named),
    Set(Setting),
    New,
    Open,
    Leave,
    Quit,
}

impl Command {
    /// Letters go by what is printed on the key, as shortcuts do, with Ctrl or without.
    pub fn of(key: Key, context: &Context) -> Option<Self> {
        let is_shifted = context.input.is_held(Key::ShiftLeft) || context.input.is_held(Key::ShiftRight);
        Some(match &*context.input.key_name(key) {
            "Z" if !is_shifted => Self::Undo,
            "Z" | "Y" => Self::Redo,
            "S" => Self::Save,
            "E" => Self::Evolve,
            "T" => Self::Show(Sheet::Stages),
            "L" => Self::Open,
            "F" => Self::Frame,
            "Enter" | "NumpadEnter" => Self::Fly,
            _ => Self::Tool(Tool::of(key)?),
        })
    }
}

impl Editor {
    /// The letters are shortcuts here, so only the arrows pan.
    pub(super) fn steering(&self, elapsed_s: f64, context: &Context) -> Option<(Point, f64)> {
        let on = |key: Key| f64::from(context.input.is_active(key));
        let way = point(on(Key::ArrowRight) - on(Key::ArrowLeft), on(Key::ArrowUp) - on(Key::ArrowDown));
        viewport::steered(way, &context.input, elapsed_s)
            .filter(|_| self.sheets.is_empty() && self.demonstration.is_none())
    }

    pub(super) fn medal_line(&self) -> String {
        self.level
            .scenario
            .medals
            .map_or("It has no medals until evolution has tried it.".to_owned(), |medals| {
                medals.in_words(self.level.scenario.judged_by)
            })
    }

    /// Changes the level as a row of the open menu says.
    fn set(&mut self, setting: Setting, step: Step) -> Result<()> {
        let level = setting.applied(step, &self.level, SEED).map_err(Error::input)?;
        match (setting, self.sheets.last_mut()) {
            (Setting::Erase(_) | Setting::RemoveStage(_), _) => drop(self.sheets.pop()),
            (Setting::StagePlace(from), Some((sheet, _))) => {
                *sheet = Sheet::Stage(step.around(from, level.scenario.stages.len()))
            }
            _ => {}
        }
        self.change_flight(level)
    }

    pub(super) fn obey(&mut self, command: Command, step: Step, context: &mut Context) -> Result<Next> {
        match command {
            Command::Show(sheet) => self.sheets.push((sheet, Menu::default())),
            Command::Back => drop(self.sheets.pop()),
            Command::Tool(tool) => self.tool = tool,
            Command::Undo => self.undo()?,
            Command::Redo => self.redo()?,
            Command::Frame => self.viewport.chosen = Some(self.overview(context.page())),
            Command::Fly => {
                let sampler = FlightSampler::new((*self.flyable()?.scenario).clone())?;
                let rival = rival::find(&sampler, context);
                let flight = Flight::new(FreeFlight::new(sampler, SEED, None).against(rival), context)?;
                return Ok(Next::push(flight.briefed()));
            }
            Command::Evolve => self.demonstration = Some(Demonstration::start(self.flyable()?, SEED)),
            Command::Save => {
                self.flyable().map_err(|error| error.at("Not saved"))?;
                context.tell(self.documents[self.document].save(&self.level.scenario, &self.home)?);
            }
            Command::Rename(named) => self.typing = Some((named, String::new())),
            Command::Set(setting) => self.set(setting, step)?,
            Command::New => {
                self.sheets.clear();
                self.begin_new_level()?;
                self.viewport.chosen = Some(self.overview(context.page()));
            }
            Command::Open => return Ok(library::open(&self.home)),
            Command::Leave => return Ok(Next::Pop),
            Command::Quit => return Ok(Next::Quit),
        }
        Ok(Next::Stay)
    }
}
