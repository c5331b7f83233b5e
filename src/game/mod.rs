//! Modes, menus and progress. It turns events and elapsed time into display lists, and knows nothing of
//! wgpu or winit.

pub mod editor;
pub mod flight;
pub mod lab;
pub mod modes;
mod opponent;
mod pages;
mod sandbox;
mod school;
pub mod shell;

#[cfg(test)]
mod tests;

use shell::input::Event;
use shell::job::Job;
use shell::mode::{Context, Description, Mode, Next, Photo};

use shell::key::Key;

use crate::error::Result;
use crate::math::geometry::smoothstep;
use crate::scene::ui::widgets;
use crate::scene::ui::widgets::Button;
use crate::sound;
use crate::sound::{Cue, Mix};
use crate::strokes::Canvas;
use crate::strokes::list::DisplayList;

const TRANSITION_S: f64 = 0.3;
/// After a stall the game goes on from where it was, and does not race to catch up.
const LONGEST_FRAME_S: f64 = 0.25;

pub struct Game {
    pub context: Context,
    /// The title screen is always at the bottom. Empty once the player has quit.
    modes: Vec<Box<dyn Mode>>,
    showing_keys: bool,
    /// Since the top mode, and since the world behind it, last changed.
    mode_age_s: f64,
    world_age_s: f64,
    film_percent: Option<u32>,
    poster_percent: Option<u32>,
    changed: bool,
}

impl Game {
    pub fn new(context: Context, first: Option<Box<dyn Mode>>) -> Self {
        let modes =
            [Box::new(modes::title::Title::default()) as Box<dyn Mode>].into_iter().chain(first).collect();
        Self {
            context,
            modes,
            showing_keys: false,
            mode_age_s: TRANSITION_S,
            world_age_s: TRANSITION_S,
            film_percent: None,
            poster_percent: None,
            changed: true,
        }
    }

    pub fn has_quit(&self) -> bool {
        self.modes.is_empty()
    }

    pub fn title(&self) -> String {
        let own = self.modes.last().map(|mode| mode.title()).filter(|title| !title.is_empty());
        own.map_or("Perilune".to_owned(), |title| format!("Perilune - {title}"))
            .replace(char::is_control, "?")
    }

    fn world(&self) -> usize {
        self.modes.iter().rposition(|mode| mode.has_world()).unwrap_or(0)
    }

    pub fn handle(&mut self, event: &Event) {
        if let Some(key) = self.context.input.flick(event) {
            self.handle(&key);
        }
        self.context.input.note(event);
        self.changed = true;
        let next = self.route(event);
        self.go(next, event);
        self.context.mode_theme = self.modes.last().and_then(|mode| mode.theme());
    }

    fn go(&mut self, next: Result<Next>, event: &Event) {
        let world = self.world();
        match self.context.report(next).unwrap_or(Next::Stay) {
            Next::Stay => return,
            Next::Push(mode) => self.modes.push(mode),
            Next::Replace(mode) => {
                self.modes.pop();
                self.modes.push(mode);
            }
            Next::Pop => drop(self.modes.pop()),
            Next::Quit => self.modes.clear(),
            Next::Home(mode) => {
                self.modes.truncate(1);
                self.modes.extend(mode);
                self.world_age_s = 0.0;
            }
        }
        // A tap of the key that opened a flight must not also light its engine.
        if let Some(key) = event.pressed() {
            self.context.input.swallow(key);
        }
        self.context.input.forget_taps();
        self.mode_age_s = 0.0;
        if world != self.world() {
            self.world_age_s = 0.0;
        }
    }

    fn route(&mut self, event: &Event) -> Result<Next> {
        let Some(top) = self.modes.last_mut() else { return Ok(Next::Stay) };
        let alt = self.context.input.is_held(Key::AltLeft) || self.context.input.is_held(Key::AltRight);
        match (event, event.pressed().filter(|_| !top.wants_every_key())) {
            (Event::FocusLost, _) => top.interrupt(),
            (Event::Dropped(path), _) => {
                return shell::opening::open(path, &mut self.context).map(|mode| Next::Home(Some(mode)));
            }
            (_, Some(Key::F11)) => self.context.toggle_fullscreen()?,
            (_, Some(Key::Enter | Key::NumpadEnter)) if alt => self.context.toggle_fullscreen()?,
            (_, Some(Key::F12 | Key::KeyC)) => self.photograph(),
            // Alt belongs to the desktop: Alt+Tab must not hand the craft over.
            (_, Some(key)) if alt || key.is_alt() => {}
            (Event::Press, _) | (_, Some(_)) if self.showing_keys => self.showing_keys = false,
            (_, Some(Key::F1)) => self.showing_keys = true,
            _ if self.showing_keys => {}
            _ => return top.handle(event, &mut self.context),
        }
        Ok(Next::Stay)
    }

    fn photograph(&mut self) {
        let (size, list) = (self.context.pixels, self.compose(false).finish());
        let (describe, screen) = (self.modes[self.world()].describe(size, &self.context), self.title());
        // A screen with nothing to say of itself is named as the window is.
        let description: Description = Box::new(move || {
            let screen = screen.split(" - ").take(2).collect::<Vec<_>>().join(" ").to_lowercase();
            describe().map(|notes| if notes.is_empty() { vec![("Title", screen)] } else { notes })
        });
        self.context.photos.push(Photo { list, size, description });
        self.context.cues.push(Cue::Shutter);
    }

    /// The modes that time passes for.
    fn running(&self) -> Vec<usize> {
        let (world, count) = (self.world(), self.modes.len());
        (world..count)
            .filter(|&index| !self.showing_keys && (index == count - 1 || self.modes[index].runs_behind()))
            .collect()
    }

    pub fn update(&mut self, elapsed_s: f64) {
        self.changed |= self.is_moving();
        let step_s = elapsed_s.min(LONGEST_FRAME_S);
        self.context.input.pass_time(step_s);
        for index in self.running() {
            let updated = self.modes[index].update(step_s, &mut self.context);
            self.changed |= self.context.report(updated).is_none();
        }
        (self.mode_age_s, self.world_age_s) = (self.mode_age_s + step_s, self.world_age_s + step_s);
        if let Some(notice) = &mut self.context.notice {
            notice.left_s -= step_s;
        }
        self.changed |= self.context.notice.take_if(|notice| notice.left_s <= 0.0).is_some();
        if let Some(result) = self.context.filming.as_mut().and_then(Job::poll) {
            self.context.filming = None;
            self.announce(result);
        }
        let percent = self.context.filming.as_ref().map(|job| (100.0 * job.progress()) as u32);
        self.changed |= std::mem::replace(&mut self.film_percent, percent) != percent;
    }

    /// None once the poster is saved.
    pub fn show_poster_progress(&mut self, share: Option<f64>) {
        let percent = share.map(|share| (100.0 * share) as u32);
        self.changed |= std::mem::replace(&mut self.poster_percent, percent) != percent;
    }

    /// The outcome of work that was done for the game elsewhere, to be shown to the player.
    pub fn announce(&mut self, result: Result<String>) {
        if let Some(text) = self.context.report(result) {
            self.context.tell(text);
        }
        self.changed = true;
    }

    fn is_moving(&self) -> bool {
        self.mode_age_s.min(self.world_age_s) < TRANSITION_S
            || self.running().into_iter().any(|index| self.modes[index].is_moving(&self.context))
    }

    pub fn needs_frame(&self) -> bool {
        self.changed || self.is_moving()
    }

    pub fn sound(&self) -> Mix {
        self.modes.last().filter(|_| !self.showing_keys).map(|mode| mode.sound()).unwrap_or_default()
    }

    pub fn frame(&mut self) -> DisplayList {
        self.changed = false;
        self.compose(true).finish()
    }

    /// Notices and transitions are for the screen, and stay out of pictures.
    fn compose(&mut self, live: bool) -> Canvas {
        let (world, context) = (self.world(), &self.context);
        let (theme, mut canvas) = (context.theme(), context.theme().canvas(context.page()));
        let eased = |age_s: f64| {
            if live && !context.preferences.reduced_motion { smoothstep(age_s / TRANSITION_S) } else { 1.0 }
        };
        if let Some(mode) = self.modes.get_mut(world) {
            mode.draw_world(&mut canvas, context);
        }
        canvas.faded(1.0 - eased(self.world_age_s), |canvas| {
            canvas.fill(&canvas.bounds().corners(), theme.space)
        });
        match self.modes.last_mut() {
            Some(top) if self.showing_keys => {
                let everywhere = [
                    Button::new("F12 or C", "Save a screenshot"),
                    Button::new("F11, Alt+Enter", "Full screen"),
                    Button::new("F1", "This list"),
                ];
                widgets::key_list(&mut canvas, &[top.keys(context), everywhere.to_vec()].concat(), &theme);
            }
            Some(top) => {
                canvas.faded(0.1 + eased(self.mode_age_s), |canvas| top.draw_interface(canvas, context))
            }
            None => {}
        }
        let work = [("FILM", self.film_percent), ("PICTURE", self.poster_percent)];
        let work: Vec<_> =
            work.into_iter().filter_map(|(name, percent)| Some((name, percent.filter(|_| live)?))).collect();
        shell::filming::draw(&mut canvas, &work, &theme);
        if let Some(notice) = context.notice.as_ref().filter(|_| live) {
            widgets::notice(&mut canvas, &notice.text, notice.is_problem, &theme);
        }
        canvas
    }

    /// Closes every mode, and waits for what they still have to save.
    pub fn close(&mut self) {
        self.modes.clear();
        if let Some(job) = &self.context.filming {
            eprintln!(
                "Finishing the film, which is {:.0}% done. Ctrl-C gives it up.",
                100.0 * job.progress()
            );
        }
        self.context.savers.drain(..).for_each(|saver| drop(saver.join()));
        if let Some(result) = self.context.filming.as_mut().and_then(Job::poll) {
            eprintln!("{}", result.unwrap_or_else(|error| format!("error: {error}")));
        }
    }
}
