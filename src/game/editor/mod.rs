//! The level editor. Every change is kept as a draft at once, so a crash loses nothing.

mod commands;
mod display;
mod document;
pub mod level;
mod library;
mod mouse;
mod numbers;
pub mod rival;
mod settings;
mod sheets;
mod source;
mod stage_list;
#[cfg(test)]
mod tests;
pub mod tools;

use std::path::PathBuf;
use std::sync::Arc;

use commands::Command;
pub use display::LevelView;
use document::Document;
use level::{Level, Problem};
use mouse::Gesture;
use sheets::{Named, Sheet};
pub use source::Source;
use stage_list::StageList;
use tools::Tool;

use super::opponent::demonstration::Demonstration;
use super::shell::input::{Event, Nav};
use super::shell::key::Key;
use super::shell::menu::{Menu, Step};
use super::shell::mode::{Context, Mode, Next};
use super::shell::viewport::Viewport;
use crate::error::{Error, Result};
use crate::math::geometry::{Point, Rect, point};
use crate::scenario::Medals;
use crate::scene::camera::Camera;
use crate::scene::ui::widgets::Button;
use crate::sim::setup::FlightSetup;
use crate::snapshot::scenery::Scenery;
use crate::store::disk::home::Home;
use crate::store::formats::draft;
use crate::store::formats::draft::Draft;
use crate::strokes::Canvas;

/// A level's ground and start are fixed, so this only chooses its gusts and its evolution.
const SEED: u64 = 0;
const MOST_UNDONE: usize = 200;
const LONGEST_NAME: usize = 28;

pub struct Editor {
    level: Level,
    /// The scenery of the level as it is on show, with any drag.
    scenery: Arc<Scenery>,
    setup: std::result::Result<Arc<FlightSetup>, Problem>,
    /// One for each level that this editor has shown, since "New level" can be undone.
    documents: Vec<Document>,
    /// The index of the document that `level` belongs to.
    document: usize,
    /// Each step is a level, with the index of its document.
    undo: Vec<(Level, usize)>,
    redo: Vec<(Level, usize)>,
    home: Home,
    tool: Tool,
    gesture: Option<Gesture>,
    viewport: Viewport,
    /// Why the last drag was not taken. It is shown until the next press.
    refusal: Option<Problem>,
    refused_stroke: Vec<Point>,
    /// The open menus, of which only the last is shown.
    sheets: Vec<(Sheet, Menu)>,
    stage_list: StageList,
    /// What is being named, and its name so far.
    typing: Option<(Named, String)>,
    demonstration: Option<Demonstration>,
    toolbar: Vec<(Rect, Command)>,
}

impl Editor {
    /// Without a source it is a new level. Either way, unsaved work on it comes back.
    pub fn open(source: Option<Source>, context: &mut Context) -> Result<Self> {
        let source = source.map_or_else(Source::blank, Ok)?;
        let draft = draft::find(&context.home, source.name.as_deref(), source.file.as_deref());
        Self::with_draft(source, draft, context)
    }

    fn with_draft(mut source: Source, draft: Option<PathBuf>, context: &mut Context) -> Result<Self> {
        let draft = draft.and_then(|path| Some((context.report(Draft::load(&path))?, path)));
        if let Some(file) = draft.as_ref().and_then(|(draft, _)| draft.file.as_ref())
            && source.file.is_none()
        {
            source = Source::read(file).unwrap_or(source);
        }
        let level = Level::of_fixed(source.scenario.clone());
        let mut editor = Self {
            scenery: level.scenery(),
            setup: level.setup(SEED),
            level,
            documents: vec![Document::new(source)],
            document: 0,
            undo: Vec::new(),
            redo: Vec::new(),
            home: context.home.clone(),
            tool: Tool::Draw,
            gesture: None,
            viewport: Viewport::default(),
            refusal: None,
            refused_stroke: Vec::new(),
            sheets: Vec::new(),
            stage_list: StageList::default(),
            typing: None,
            demonstration: None,
            toolbar: Vec::new(),
        };
        if let Some((draft, path)) = draft {
            context.tell(editor.documents[0].adopt(path, &draft));
            editor.change(Level::of_fixed(draft.scenario))?;
        }
        editor.viewport.chosen = Some(editor.overview(context.page()));
        editor.viewport.camera = editor.viewport.chosen;
        Ok(editor)
    }

    fn overview(&self, page: Point) -> Camera {
        self.framed_in(Rect { min: point(20.0, 90.0), max: page - point(20.0, 90.0) }, page)
    }

    fn framed_in(&self, area: Rect, page: Point) -> Camera {
        let whole = self.level.bounds().union(self.scenery.extent);
        // A long profile is shown where it is flown, and there is room under the ground for a cave.
        let shown =
            if whole.size().x > 4.0 * self.scenery.extent.size().x { self.scenery.extent } else { whole };
        let shown = Rect { min: shown.min - point(0.0, 0.14 * shown.size().x), ..shown };
        Camera::framing(shown, area, page)
    }

    fn is_saved(&self) -> bool {
        self.level.scenario == self.documents[self.document].saved.scenario
    }

    /// Puts a level on show, and keeps the draft in step.
    fn show(&mut self, level: Level) -> Result<()> {
        (self.scenery, self.setup, self.level) = (level.scenery(), level.setup(SEED), level);
        self.documents[self.document].keep_draft(&self.level.scenario, &self.home)
    }

    /// Makes what is on show the step that Undo goes back to.
    fn remember(&mut self) {
        self.undo.drain(..self.undo.len().saturating_sub(MOST_UNDONE));
        self.undo.push((self.level.clone(), self.document));
        self.redo.clear();
    }

    /// A step that can be undone.
    fn change(&mut self, level: Level) -> Result<()> {
        if level != self.level {
            self.remember();
        }
        self.show(level)
    }

    fn undo(&mut self) -> Result<()> {
        let Some((level, document)) = self.undo.pop() else { return Ok(()) };
        self.redo.push((self.level.clone(), self.document));
        let left = std::mem::replace(&mut self.document, document);
        self.show(level)?;
        // A new level that is undone altogether is blank, and that must not come back in place of its file.
        if left == document { Ok(()) } else { self.documents[left].draft.remove() }
    }

    fn redo(&mut self) -> Result<()> {
        let Some((level, document)) = self.redo.pop() else { return Ok(()) };
        self.undo.push((self.level.clone(), self.document));
        self.document = document;
        self.show(level)
    }

    /// The level that was on show keeps its file and its draft.
    fn begin_new_level(&mut self) -> Result<()> {
        let source = Source::blank()?;
        let level = Level::of_fixed(source.scenario.clone());
        self.remember();
        self.document = self.documents.len();
        self.documents.push(Document::new(source));
        self.show(level)
    }

    /// A change to the flight, for which any medals no longer hold.
    fn change_flight(&mut self, mut level: Level) -> Result<()> {
        let is_other = level != self.level;
        level.scenario.medals.take_if(|_| is_other);
        self.change(level)
    }

    fn flyable(&self) -> Result<&Arc<FlightSetup>> {
        self.setup
            .as_ref()
            .map_err(|problem| Error::input(format!("First mend what is ringed in red. {}", problem.text)))
    }

    fn type_name(&mut self, event: &Event, context: &Context) -> Result<()> {
        let (Some((_, name)), Event::Key { key, .. }) = (&mut self.typing, event) else { return Ok(()) };
        match key {
            Key::Escape | Key::PadEast => self.typing = None,
            Key::Backspace => drop(name.pop()),
            Key::Enter | Key::NumpadEnter | Key::PadSouth => {
                let mut level = self.level.clone();
                if let Some((named, name)) = self.typing.take().filter(|(_, name)| !name.trim().is_empty()) {
                    named.rename(&mut level, name.trim()).map_err(Error::input)?;
                }
                self.change(level)?;
            }
            _ => {
                let has_room = name.chars().count() < LONGEST_NAME;
                name.extend(context.input.typed.filter(|typed| !typed.is_control() && has_room));
            }
        }
        Ok(())
    }

    /// Once evolution has had its say, its winner sets the medals, and becomes the level's rival.
    fn follow_demonstration(&mut self, elapsed_s: f64) -> Result<()> {
        let Some(demonstration) = &mut self.demonstration else { return Ok(()) };
        let was_over = demonstration.is_over();
        if let Err(error) = demonstration.update(elapsed_s) {
            self.demonstration = None;
            return Err(error);
        }
        let winner = demonstration.winner().zip(demonstration.winning_pilot());
        let Some((winner, pilot)) = winner.filter(|_| demonstration.is_over() && !was_over) else {
            return Ok(());
        };
        let pilot = pilot.clone();
        let mut level = self.level.clone();
        level.scenario.medals = Some(Medals::allowing(winner.cost(), &level.scenario));
        self.change(level)?;
        rival::keep(&pilot, self.flyable()?, &self.home)
    }
}

impl Mode for Editor {
    fn title(&self) -> String {
        let state = match (&self.demonstration, &self.setup) {
            (Some(demonstration), _) => demonstration.title(),
            (_, Err(_)) => "cannot be flown".to_owned(),
            _ => if self.is_saved() { "saved" } else { "changed" }.to_owned(),
        };
        format!("editor - {} - {state}", self.level.scenario.name)
    }

    fn handle(&mut self, event: &Event, context: &mut Context) -> Result<Next> {
        if self.typing.is_some() {
            return self.type_name(event, context).map(|()| Next::Stay);
        }
        if let Some(demonstration) = &self.demonstration {
            let accepts =
                demonstration.is_over() && (*event == Event::Press || event.nav() == Some(Nav::Accept));
            self.demonstration.take_if(|_| accepts || event.nav() == Some(Nav::Back));
            return Ok(Next::Stay);
        }
        if event.nav() == Some(Nav::Back) && self.gesture.is_some() {
            self.interrupt();
            return Ok(Next::Stay);
        }
        self.refusal.take_if(|_| *event == Event::Press || event.pressed().is_some());
        let is_tab = event.pressed() == Some(Key::Tab);
        if event.nav() == Some(Nav::Back) || is_tab {
            self.interrupt();
            match self.sheets.pop() {
                None => self.sheets.push((Sheet::Level, Menu::default())),
                Some(_) if is_tab => self.sheets.clear(),
                Some(_) => {}
            }
            return Ok(Next::Stay);
        }
        if let Some(&(sheet, _)) = self.sheets.last() {
            let items = self.items(sheet);
            let chosen = self.sheets.last_mut().and_then(|(_, menu)| menu.handle(event, items, context));
            return chosen.map_or(Ok(Next::Stay), |(command, step)| self.obey(command, step, context));
        }
        match (event, context.input.pointer.zip(self.viewport.camera)) {
            (Event::Key { key, repeat }, _) => {
                match Command::of(*key, context).filter(|_| self.gesture.is_none()) {
                    Some(command) if !repeat || matches!(command, Command::Undo | Command::Redo) => {
                        self.obey(command, Step::Accept, context)
                    }
                    _ => Ok(Next::Stay),
                }
            }
            (_, Some((at, camera))) => self.point(event, at, camera, context),
            _ => Ok(Next::Stay),
        }
    }

    fn update(&mut self, elapsed_s: f64, context: &mut Context) -> Result<()> {
        let page = context.page();
        if let Some((pan, zoom)) = self.steering(elapsed_s, context) {
            self.viewport.set(|camera| camera.zoomed(zoom, page / 2.0, page).shifted(pan * page.y, page));
        }
        context.input.forget_taps();
        if let Some(goal) = self.view_beside_menu(page).or(self.viewport.chosen) {
            self.viewport.ease_toward(goal, elapsed_s, context.preferences.reduced_motion);
        }
        self.follow_demonstration(elapsed_s)
    }

    fn has_world(&self) -> bool {
        true
    }

    fn draw_world(&mut self, canvas: &mut Canvas, context: &Context) {
        match &self.demonstration {
            Some(demonstration) => demonstration.draw_world(canvas, &context.theme()),
            None => self.draw_level(canvas, context),
        }
    }

    fn draw_interface(&mut self, canvas: &mut Canvas, context: &Context) {
        let Some((sheet, mut menu)) = self.sheets.pop() else {
            return self.draw_instruments(canvas, context);
        };
        let [title, subtitle] = self.heading(sheet);
        menu.draw(canvas, [&title, &subtitle], self.items(sheet), false, context);
        self.sheets.push((sheet, menu));
    }

    fn is_moving(&self, context: &Context) -> bool {
        self.demonstration.is_some() || !self.viewport.is_settled || self.steering(1.0, context).is_some()
    }

    fn interrupt(&mut self) {
        (self.gesture, self.scenery) = (None, self.level.scenery());
    }

    fn wants_every_key(&self) -> bool {
        self.typing.is_some()
    }

    fn keys(&self, _context: &Context) -> Vec<Button> {
        commands::KEYS.iter().map(|&(key, label)| Button::new(key, label)).collect()
    }
}
