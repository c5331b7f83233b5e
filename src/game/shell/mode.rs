//! What a screen of the game must do, and what it is given to do it with.

use std::thread::JoinHandle;

use super::bindings::Action;
use super::input::{Event, Input};
use super::job::Job;
use crate::choice::Choice;
use crate::error::Result;
use crate::game::sound::{Cue, Mix};
use crate::math::geometry::Point;
use crate::pictures::Framing;
use crate::scene::camera::Camera;
use crate::scene::ui::theme::{Theme, ThemeName};
use crate::scene::ui::widgets::Button;
use crate::store::disk::home::Home;
use crate::store::exports::picture::Notes;
use crate::store::formats::persisted::{Persisted, Preferences, Scores};
use crate::strokes::Canvas;
use crate::strokes::list::DisplayList;

/// Modes are stacked. The top one gets the input and draws its interface over the nearest one with a world.
pub trait Mode {
    /// The words for the window's title bar.
    fn title(&self) -> String;
    fn handle(&mut self, event: &Event, context: &mut Context) -> Result<Next>;
    fn draw_interface(&mut self, canvas: &mut Canvas, context: &Context);

    fn update(&mut self, _elapsed_s: f64, _context: &mut Context) -> Result<()> {
        Ok(())
    }

    fn has_world(&self) -> bool {
        false
    }

    fn draw_world(&mut self, _canvas: &mut Canvas, _context: &Context) {}

    /// The theme of the whole screen while it is on top, if that is not the player's usual one.
    fn theme(&self) -> Option<ThemeName> {
        None
    }

    /// Whether it goes on being updated while it is only the backdrop of a menu.
    fn runs_behind(&self) -> bool {
        false
    }

    /// While nothing moves, no frames are drawn.
    fn is_moving(&self, _context: &Context) -> bool {
        false
    }

    /// The player has looked away.
    fn interrupt(&mut self) {}

    /// Whether even the keys that work everywhere should come here.
    fn wants_every_key(&self) -> bool {
        false
    }

    fn keys(&self, _context: &Context) -> Vec<Button> {
        vec![
            Button::new("↑ ↓", "Choose"),
            Button::new("← →", "Change a value"),
            Button::new("Enter", "Go"),
            Button::new("Esc", "Back"),
        ]
    }

    fn sound(&self) -> Mix {
        Mix::default()
    }

    /// What to write into a picture of it.
    fn describe(&self, _size: [u32; 2], _context: &Context) -> Description {
        Box::new(|| Ok(Notes::new()))
    }
}

/// Runs off the window's thread, since it may have files to save.
pub type Description = Box<dyn FnOnce() -> Result<Notes> + Send>;

pub enum Next {
    Stay,
    Push(Box<dyn Mode>),
    /// This mode takes the place of the present one.
    Replace(Box<dyn Mode>),
    Pop,
    /// Back to the title screen, and from there perhaps into a mode.
    Home(Option<Box<dyn Mode>>),
    Quit,
}

impl Next {
    /// What would be pushed takes the present mode's place.
    pub fn replacing(self) -> Self {
        if let Self::Push(mode) = self { Self::Replace(mode) } else { self }
    }

    pub fn push(mode: impl Mode + 'static) -> Self {
        Self::Push(Box::new(mode))
    }
}

/// A picture to be rendered and saved away from the window's thread.
pub struct Photo {
    pub list: DisplayList,
    pub size: [u32; 2],
    pub description: Description,
}

pub struct Notice {
    pub text: String,
    pub is_problem: bool,
    pub left_s: f64,
}

pub struct Context {
    pub home: Home,
    pub preferences: Persisted<Preferences>,
    pub scores: Persisted<Scores>,
    pub input: Input,
    /// The window's size, and the page's in logical pixels.
    pub pixels: [u32; 2],
    pub fullscreen: bool,
    pub focused: bool,
    /// What `Mode::theme` gives for the top mode.
    pub mode_theme: Option<ThemeName>,
    pub notice: Option<Notice>,
    pub photos: Vec<Photo>,
    /// The film that is being made. Its one update says where it was saved.
    pub filming: Option<Job<String>>,
    pub cues: Vec<Cue>,
    /// Threads with something to save, which the program waits for before it ends.
    pub savers: Vec<JoinHandle<()>>,
}

impl Context {
    pub fn new(home: Home) -> Self {
        let (preferences, first_problem) =
            Persisted::<Preferences>::open(home.config.join("settings.json"), "settings");
        let (scores, second_problem) = Persisted::open(home.data.join("scores.json"), "scores");
        let problems: Vec<String> =
            first_problem.into_iter().chain(second_problem).map(|problem| problem.to_string()).collect();
        Self {
            fullscreen: preferences.fullscreen,
            focused: true,
            mode_theme: None,
            notice: (!problems.is_empty()).then(|| Notice {
                text: problems.join("\n"),
                is_problem: true,
                left_s: 12.0,
            }),
            home,
            preferences,
            scores,
            input: Input::default(),
            pixels: [1280, 720],
            photos: Vec::new(),
            filming: None,
            cues: Vec::new(),
            savers: Vec::new(),
        }
    }

    pub fn theme_name(&self) -> ThemeName {
        self.mode_theme.or(ThemeName::named(&self.preferences.theme)).unwrap_or(ThemeName::Dark)
    }

    pub fn theme(&self) -> Theme {
        let theme = Theme::named(self.theme_name());
        Theme {
            glow: theme.glow * self.preferences.glow.clamp(0.0, 2.0),
            zoom: theme.zoom * self.preferences.interface_scale.clamp(0.5, 2.0),
            ..theme
        }
    }

    pub fn page(&self) -> Point {
        self.theme().page(self.pixels)
    }

    /// What a camera in the window shows at a moment of a flight.
    pub fn framing(&self, camera: &Camera, size: [u32; 2], time_s: f64) -> Framing {
        let (view, theme) = (Some(camera.view(self.page())), self.theme_name());
        Framing { size, view, roll: camera.roll, time_s: Some(time_s), theme, ..Framing::default() }
    }

    pub fn tell(&mut self, text: impl Into<String>) {
        self.notice = Some(Notice { text: text.into(), is_problem: false, left_s: 3.5 });
    }

    /// Shows the error, if there is one, and carries on.
    pub fn report<T>(&mut self, result: Result<T>) -> Option<T> {
        result
            .map_err(|error| {
                self.notice = Some(Notice { text: error.to_string(), is_problem: true, left_s: 8.0 })
            })
            .ok()
    }

    pub fn toggle_fullscreen(&mut self) -> Result<()> {
        self.fullscreen = !self.fullscreen;
        let fullscreen = self.fullscreen;
        self.preferences.change(|preferences| preferences.fullscreen = fullscreen)
    }

    /// The first key of an action, as the player would call it.
    pub fn key_for(&self, action: Action) -> String {
        action.keys(&self.preferences).first().map(|&key| self.input.key_name(key)).unwrap_or_default()
    }

    pub fn keys_for(&self, action: Action) -> String {
        action
            .keys(&self.preferences)
            .into_iter()
            .map(|key| self.input.key_name(key))
            .collect::<Vec<_>>()
            .join(" or ")
    }
}

/// Short enough to read off the screen and type again.
pub fn fresh_seed() -> u64 {
    rand::random_range(0..100_000)
}
