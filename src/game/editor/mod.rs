//! The level editor. Every change is kept as a draft at once, so a crash loses nothing.

mod commands;
mod display;
mod document;
pub mod level;
mod numbers;
mod source;
#[cfg(test)]
mod tests;
pub mod tools;

use std::path::PathBuf;
use std::sync::Arc;

use commands::Command;
pub use display::LevelView;
use document::Document;
use level::{Level, Problem};
pub use source::Source;
use tools::{Drag, Tool};

use super::opponent::demonstration::Demonstration;
use super::shell::input::{Event, Nav};
use super::shell::key::Key;
use super::shell::menu::{Menu, Step};
use super::shell::mode::{Context, Mode, Next};
use super::shell::viewport;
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

enum Gesture {
    /// Holds this point of the world under the pointer.
    Pan(Point),
    Edit(Box<Drag>),
}

pub struct Editor {
    level: Level,
    /// Of the level as it is on show, with any drag.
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
    menu: Option<Menu>,
    /// The name so far, while one is being typed.
    typing: Option<String>,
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
            menu: None,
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
        let whole = Rect::around(self.level.points().iter().copied()).union(self.scenery.extent);
        // A long profile is shown where it is flown, and there is room under the ground for a cave.
        let shown =
            if whole.size().x > 4.0 * self.scenery.extent.size().x { self.scenery.extent } else { whole };
        let shown = Rect { min: shown.min - point(0.0, 0.14 * shown.size().x), ..shown };
        Camera::framing(shown, Rect { min: point(20.0, 90.0), max: page - point(20.0, 90.0) }, page)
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

    fn point(&mut self, event: &Event, at: Point, camera: Camera, context: &mut Context) -> Result<Next> {
        let page = context.page();
        let (world, button) =
            (camera.in_world(at, page), self.toolbar.iter().find(|(area, _)| area.contains(at)));
        match (event, &mut self.gesture, button) {
            (Event::Wheel(notches), ..) => {
                self.viewport.set(|camera| camera.zoomed(viewport::ZOOM_PER_NOTCH.powf(*notches), at, page))
            }
            (Event::Press, _, Some(&(_, command))) => return self.obey(command, Step::Accept, context),
            (Event::Press, ..) if context.input.is_held(Key::Space) => {
                self.gesture = Some(Gesture::Pan(world))
            }
            (Event::Press, ..) => {
                let drag = Drag::begin(&self.level, self.tool, world, 1.0 / camera.scale(page))
                    .map_err(Error::input)?;
                self.scenery = drag.level.scenery();
                self.gesture = Some(Gesture::Edit(Box::new(drag)));
            }
            (Event::Pointer(_), &mut Some(Gesture::Pan(held)), _) => {
                self.viewport.set(|camera| camera.holding(held, at, page))
            }
            (Event::Pointer(_), Some(Gesture::Edit(drag)), _) => {
                drag.follow(world);
                self.scenery = drag.level.scenery();
            }
            (Event::Release, ..) => {
                if let Some(Gesture::Edit(drag)) = self.gesture.take() {
                    self.change_flight(drag.finish())?;
                }
            }
            _ => {}
        }
        Ok(Next::Stay)
    }

    fn type_name(&mut self, event: &Event, context: &Context) -> Result<()> {
        let (Some(name), Event::Key { key, .. }) = (&mut self.typing, event) else { return Ok(()) };
        match key {
            Key::Escape | Key::PadEast => self.typing = None,
            Key::Backspace => drop(name.pop()),
            Key::Enter | Key::NumpadEnter | Key::PadSouth => {
                let mut level = self.level.clone();
                if let Some(name) = self.typing.take().filter(|name| !name.trim().is_empty()) {
                    level.scenario.name = name.trim().to_owned();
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

    /// Once evolution has had its say, its winner sets the medals.
    fn follow_demonstration(&mut self, elapsed_s: f64) -> Result<()> {
        let Some(mut demonstration) = self.demonstration.take() else { return Ok(()) };
        demonstration.update(elapsed_s)?;
        let mut level = self.level.clone();
        let evolved = demonstration.winner().filter(|_| demonstration.is_over()).map(|winner| winner.cost());
        level.scenario.medals =
            evolved.map(|cost| Medals::allowing(cost, &level.scenario)).or(level.scenario.medals);
        self.demonstration = Some(demonstration);
        if level == self.level { Ok(()) } else { self.change(level) }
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
        if event.nav() == Some(Nav::Back) || event.pressed() == Some(Key::Tab) {
            return self.obey(Command::Menu, Step::Accept, context);
        }
        if let Some(mut menu) = self.menu.take() {
            let chosen = menu.handle(event, self.menu_items(), context);
            self.menu = Some(menu);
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
        self.viewport
            .chosen
            .into_iter()
            .for_each(|goal| self.viewport.ease_toward(goal, elapsed_s, context.preferences.reduced_motion));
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
        let Some(mut menu) = self.menu.take() else { return self.draw_instruments(canvas, context) };
        menu.draw(canvas, ["THE LEVEL", &self.medal_line()], self.menu_items(), false, context);
        self.menu = Some(menu);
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
