//! What the editor can be told, by key, toolbar or menu.

use std::path::PathBuf;

use super::numbers::NUMBERS;
use super::source::Source;
use super::tools::Tool;
use super::{Editor, SEED};
use crate::error::Result;
use crate::game::flight::Flight;
use crate::game::flight::free::FreeFlight;
use crate::game::opponent::demonstration::Demonstration;
use crate::game::shell::key::Key;
use crate::game::shell::menu::{Item, Page, PageMode, Step};
use crate::game::shell::mode::{Context, Next};
use crate::game::shell::viewport;
use crate::math::geometry::{Point, point};
use crate::sim::setup::sampler::FlightSampler;
use crate::store::disk::home;
use crate::store::disk::home::Home;
use crate::store::formats::draft;
use crate::store::formats::draft::Draft;

pub const KEYS: [(&str, &str); 11] = [
    ("1 to 5", "Draw, pull, pad, turret, erase"),
    ("Drag a ring", "Move, size or aim"),
    ("Enter", "Fly it"),
    ("E", "Let evolution try it, and set its medals"),
    ("Z, Y", "Undo, redo"),
    ("S", "Save"),
    ("Tab, Esc", "Its name, gravity, wind and craft"),
    ("← ↑ ↓ →", "Pan"),
    ("Space, drag", "Pan"),
    ("+ -, wheel", "Zoom"),
    ("F", "Frame the whole level"),
];

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Command {
    Menu,
    Tool(Tool),
    Undo,
    Redo,
    Frame,
    Fly,
    Evolve,
    Save,
    Name,
    Number(usize),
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
            .filter(|_| self.menu.is_none() && self.demonstration.is_none())
    }

    pub(super) fn medal_line(&self) -> String {
        self.level
            .scenario
            .medals
            .map_or("It has no medals until evolution has tried it.".to_owned(), |medals| {
                medals.in_words(self.level.scenario.judged_by)
            })
    }

    pub(super) fn menu_items(&self) -> Vec<Item<Command>> {
        let scenario = &self.level.scenario;
        let name = match &self.typing {
            Some(name) => Item::new(Command::Name, "Name", "Type it, then Enter. Esc leaves it as it was.")
                .showing(format!("{name}_")),
            None => Item::new(Command::Name, "Name", "Enter changes it.").showing(&scenario.name),
        };
        let numbers = NUMBERS.iter().enumerate().map(|(index, number)| {
            Item::new(Command::Number(index), number.label, number.hint).adjustable(number.shown(scenario))
        });
        let last = [
            Item::new(
                Command::Save,
                "Save",
                "As a scenario file, which Free flight lists and a friend can open.",
            )
            .showing("S"),
            Item::new(Command::New, "New level", "Undo brings this one back."),
            Item::new(Command::Open, "Open one of your levels", ""),
            Item::new(Command::Leave, "Leave the editor", "Unsaved work will be here when you come back."),
            Item::new(Command::Quit, "Quit", ""),
        ];
        [Item::new(Command::Menu, "Back to drawing", "").showing("Esc"), name]
            .into_iter()
            .chain(numbers)
            .chain(last)
            .collect()
    }

    pub(super) fn obey(&mut self, command: Command, step: Step, context: &mut Context) -> Result<Next> {
        match command {
            Command::Menu => self.menu = self.menu.is_none().then(Default::default),
            Command::Tool(tool) => self.tool = tool,
            Command::Undo => self.undo()?,
            Command::Redo => self.redo()?,
            Command::Frame => self.viewport.chosen = Some(self.overview(context.page())),
            Command::Fly => {
                let sampler = FlightSampler::new((*self.flyable()?.scenario).clone())?;
                return Ok(Next::push(Flight::new(FreeFlight::new(sampler, SEED, None), context)?.briefed()));
            }
            Command::Evolve => self.demonstration = Some(Demonstration::start(self.flyable()?, SEED)),
            Command::Save => {
                self.flyable().map_err(|error| error.at("Not saved"))?;
                context.tell(self.documents[self.document].save(&self.level.scenario, &self.home)?);
            }
            Command::Name => self.typing = Some(String::new()),
            Command::Number(index) => {
                let mut level = self.level.clone();
                NUMBERS[index].step(step, &mut level.scenario);
                self.change_flight(level)?;
            }
            Command::New => {
                self.menu = None;
                self.begin_new_level()?;
                self.viewport.chosen = Some(self.overview(context.page()));
            }
            Command::Open => return Ok(PageMode::open(Levels::of(&self.home), 0)),
            Command::Leave => return Ok(Next::Pop),
            Command::Quit => return Ok(Next::Quit),
        }
        Ok(Next::Stay)
    }
}

/// The player's drafts, each with its level's name, and then their scenario files.
struct Levels(Vec<(PathBuf, Option<String>)>);

impl Levels {
    fn of(home: &Home) -> Self {
        let drafts = draft::all(home).into_iter().filter_map(|path| {
            let name = Draft::load(&path).ok()?.scenario.name;
            Some((path, Some(name)))
        });
        let files = home::newest_first(&home.scenarios()).into_iter().map(|path| (path, None));
        Self(drafts.chain(files).collect())
    }
}

impl Page for Levels {
    type Action = usize;

    fn name(&self) -> &'static str {
        "your levels"
    }

    fn heading(&self, _context: &Context) -> [String; 2] {
        ["YOUR LEVELS", if self.0.is_empty() { "None has been saved yet." } else { "The newest first." }]
            .map(str::to_owned)
    }

    fn items(&self, _context: &Context) -> Vec<Item<usize>> {
        let item = |(index, (path, draft_name)): (usize, &(PathBuf, Option<String>))| match draft_name {
            Some(name) => Item::new(index, name.as_str(), "").showing("not saved"),
            None => Item::new(index, path.file_stem().unwrap_or_default().to_string_lossy(), ""),
        };
        self.0.iter().enumerate().map(item).collect()
    }

    fn choose(&mut self, index: usize, _step: Step, context: &mut Context) -> Result<Next> {
        let editor = match &self.0[index] {
            (draft, Some(_)) => Editor::with_draft(Source::blank()?, Some(draft.clone()), context)?,
            (file, None) => Editor::open(Some(Source::read(file)?), context)?,
        };
        Ok(Next::Home(Some(Box::new(editor))))
    }
}
