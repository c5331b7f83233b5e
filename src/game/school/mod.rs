//! The school: the game's mathematics on pages, each a few steps with handles to move.

mod bench;
mod board;
mod demo_flight;
mod figures;
mod handles;
mod pages;
mod sheet;

#[cfg(test)]
mod tests;

use board::{Board, Reading};
use handles::Handles;
use pages::PAGES;
use sheet::Layout;

use super::shell::input::{Event, Nav};
use super::shell::key::Key;
use super::shell::mode::{Context, Mode, Next};
use super::sound::Cue;
use crate::error::Result;
use crate::math::geometry::{Point, Rect};
use crate::scene::ui::widgets;
use crate::scene::ui::widgets::Button;
use crate::strokes::Canvas;

/// One idea: a few lines about it, and a function that asks the board for handles and draws what follows.
struct Step {
    title: &'static str,
    text: &'static str,
    show: Box<dyn FnMut(&mut Board)>,
}

impl Step {
    fn new(title: &'static str, text: &'static str, show: impl FnMut(&mut Board) + 'static) -> Self {
        Self { title, text, show: Box::new(show) }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
struct Place {
    page: usize,
    step: usize,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Command {
    Forward,
    Backward,
    NextHandle,
    Play,
    Reset,
    Leave,
    Go(Place),
}

impl Command {
    fn of(key: Key) -> Option<Self> {
        Some(match key {
            Key::Enter | Key::NumpadEnter | Key::PageDown | Key::PadSouth | Key::PadRightBumper => {
                Self::Forward
            }
            Key::Backspace | Key::PageUp | Key::PadLeftBumper => Self::Backward,
            Key::Tab | Key::PadWest => Self::NextHandle,
            Key::Space | Key::PadNorth => Self::Play,
            Key::KeyR | Key::PadSelect => Self::Reset,
            _ => {
                let digit = usize::from(key.digit()?);
                Self::Go(Place { page: digit.checked_sub(1).filter(|&page| page < PAGES.len())?, step: 0 })
            }
        })
    }
}

pub struct School {
    place: Place,
    /// Those of the open page, which has at least one.
    steps: Vec<Step>,
    handles: Handles,
    /// The readings as they were last drawn.
    readings: Vec<Reading>,
    targets: Vec<(Rect, Command)>,
    is_busy: bool,
}

impl School {
    pub fn open(context: &Context) -> Result<Self> {
        let mut school = Self {
            place: Place::default(),
            steps: (PAGES[0].steps)()?,
            handles: Handles::default(),
            readings: Vec::new(),
            targets: Vec::new(),
            is_busy: false,
        };
        school.go(school.place, context)?;
        Ok(school)
    }

    /// A step past the page's last is its last.
    fn go(&mut self, Place { page, step }: Place, context: &Context) -> Result<()> {
        if page != self.place.page {
            self.steps = (PAGES[page].steps)()?;
        }
        self.place = Place { page, step: step.min(self.steps.len() - 1) };
        self.handles = Handles::new(context.preferences.reduced_motion);
        // Drawing makes the handles, and the next key may come before the next frame.
        self.draw_world(&mut context.theme().canvas(context.page()), context);
        Ok(())
    }

    fn obey(&mut self, command: Command, context: &mut Context) -> Result<Next> {
        let Place { page, step } = self.place;
        context.cues.push(Cue::Click);
        match command {
            Command::Forward if step + 1 < self.steps.len() => {
                self.go(Place { page, step: step + 1 }, context)?
            }
            Command::Forward if page + 1 < PAGES.len() => {
                self.go(Place { page: page + 1, step: 0 }, context)?
            }
            Command::Forward | Command::Leave => return Ok(Next::Pop),
            Command::Backward if step > 0 => self.go(Place { page, step: step - 1 }, context)?,
            Command::Backward if page > 0 => self.go(Place { page: page - 1, step: usize::MAX }, context)?,
            Command::Backward => {}
            Command::NextHandle => self.handles.select_next(1),
            Command::Play => self.handles.paused ^= true,
            Command::Reset => self.go(self.place, context)?,
            Command::Go(place) => self.go(place, context)?,
        }
        Ok(Next::Stay)
    }

    fn buttons(&self) -> Vec<(Button, Option<Command>)> {
        let forward = match (self.place.step + 1 < self.steps.len(), self.place.page + 1 < PAGES.len()) {
            (true, _) => "Next step",
            (false, true) => "Next page",
            (false, false) => "Finish",
        };
        let play = Button::new("Space", if self.handles.paused { "Play" } else { "Pause" });
        let mut buttons = vec![
            (Button::new("Drag or ← ↑ ↓ →", "Move"), None),
            (Button::new("Tab", "Next handle"), Some(Command::NextHandle)),
        ];
        buttons.extend(self.handles.has_clock().then_some((play, Some(Command::Play))));
        buttons.extend([
            (Button::new("R", "Reset"), Some(Command::Reset)),
            (Button::new("Esc", "Leave"), Some(Command::Leave)),
            (Button::new("Backspace", "Back"), Some(Command::Backward)),
            (Button::new("Enter", forward).lit(true), Some(Command::Forward)),
        ]);
        buttons
    }
}

impl Mode for School {
    fn title(&self) -> String {
        format!("the mathematics - {} - {}", PAGES[self.place.page].name, self.steps[self.place.step].title)
    }

    fn handle(&mut self, event: &Event, context: &mut Context) -> Result<Next> {
        let pointer = context.input.pointer.filter(|_| *event == Event::Press);
        let clicked = pointer.and_then(|at| self.targets.iter().find(|(area, _)| area.contains(at)));
        if let Some(command) = clicked.map(|target| target.1).or_else(|| Command::of(event.pressed()?)) {
            return self.obey(command, context);
        }
        match (event, event.nav(), pointer) {
            (_, Some(Nav::Back), _) => return self.obey(Command::Leave, context),
            (_, Some(Nav::Left), _) => self.handles.nudge(Point::NEG_X),
            (_, Some(Nav::Right), _) => self.handles.nudge(Point::X),
            (_, Some(Nav::Up), _) => self.handles.nudge(Point::Y),
            (_, Some(Nav::Down), _) => self.handles.nudge(Point::NEG_Y),
            (_, _, Some(at)) => self.handles.press(at),
            (Event::Pointer(at), ..) => self.handles.drag(*at),
            (Event::Release, ..) => self.handles.release(),
            _ => {}
        }
        Ok(Next::Stay)
    }

    fn update(&mut self, elapsed_s: f64, context: &mut Context) -> Result<()> {
        self.handles.advance(if context.focused { elapsed_s } else { 0.0 });
        Ok(())
    }

    fn has_world(&self) -> bool {
        true
    }

    fn is_moving(&self, context: &Context) -> bool {
        self.is_busy || (self.handles.is_playing() && context.focused)
    }

    fn interrupt(&mut self) {
        self.handles.release();
    }

    fn draw_world(&mut self, canvas: &mut Canvas, context: &Context) {
        let (layout, theme) = (Layout::of(canvas.size()), context.theme());
        let mut board = Board::new(canvas, layout.diagram, &mut self.handles, theme);
        (self.steps[self.place.step].show)(&mut board);
        self.is_busy = board.is_busy;
        self.readings = board.finish();
        layout.shade(canvas, &theme);
    }

    fn draw_interface(&mut self, canvas: &mut Canvas, context: &Context) {
        let (layout, theme) = (Layout::of(canvas.size()), context.theme());
        let tabs = layout.tabs(canvas, self.place.page, &theme);
        let marks =
            layout.column(canvas, (&self.steps, self.place), &mut self.handles, &self.readings, &theme);
        self.targets =
            tabs.into_iter().chain(marks).map(|(area, place)| (area, Command::Go(place))).collect();
        let (buttons, commands): (Vec<_>, Vec<_>) = self.buttons().into_iter().unzip();
        let areas = widgets::toolbar(canvas, &buttons, context.input.pointer, &theme);
        self.targets
            .extend(areas.into_iter().zip(commands).filter_map(|(area, command)| Some((area, command?))));
    }

    fn keys(&self, _context: &Context) -> Vec<Button> {
        let pages = Button::new(format!("1 to {}", PAGES.len()), "Open a page");
        self.buttons().into_iter().map(|(button, _)| button).chain([pages]).collect()
    }
}
