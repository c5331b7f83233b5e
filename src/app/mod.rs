//! The window, the clock and the devices. It feeds the game events and time, and shows what it draws.

mod audio;
mod display;
mod events;
mod gamepad;
mod icon;
mod photographer;
mod quality;
mod screen;
#[cfg(target_os = "linux")]
mod x11;

use std::time::{Duration, Instant};

use audio::Audio;
use display::Shown;
use gamepad::Gamepads;
use photographer::Photographer;
use screen::Screen;
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::WindowId;

use crate::error::{Error, Result};
use crate::game::Game;
use crate::game::shell::input::Event;
use crate::game::shell::mode::{Context, Mode};
use crate::store::disk::home::Home;

/// While nothing moves, the game is still looked at this often: for notices, pictures and gamepads.
const RESTING_BEAT: Duration = Duration::from_millis(50);

/// Makes the mode to open on, if not the title screen. It is called once there is a window to show it in.
pub type Opening = Box<dyn FnOnce(&mut Context) -> Result<Option<Box<dyn Mode>>>>;

struct Launcher {
    opening: Option<Opening>,
    fullscreen: Option<bool>,
    app: Option<App>,
    outcome: Result<()>,
}

struct App {
    game: Game,
    screen: Screen,
    audio: Audio,
    gamepads: Gamepads,
    photographer: Photographer,
    last_update: Instant,
    next_frame: Instant,
    /// The last frame was not all that it could be, so another is wanted even if nothing has moved.
    unfinished: bool,
    /// The last beat asked for a frame, so the time since then is that frame's.
    is_drawing: bool,
}

/// Runs until the player quits. `fullscreen` overrides their setting for this once.
pub fn run(fullscreen: Option<bool>, opening: Opening) -> Result<()> {
    let event_loop = EventLoop::new().map_err(|error| {
        // winit's message begins with the place in its own source, which helps nobody.
        let cause = error.to_string().rsplit(": ").next().unwrap_or_default().trim_end_matches('.').to_owned();
        Error::failure(format!("cannot open a window, because there is no display ({cause}): start it from a desktop, or use `train` and `shot`, which need none"))
    })?;
    let mut launcher = Launcher { opening: Some(opening), fullscreen, app: None, outcome: Ok(()) };
    let ran = event_loop.run_app(&mut launcher);
    launcher.outcome.and(ran.map_err(|error| Error::failure(format!("the window system failed: {error}"))))
}

impl Launcher {
    fn attempt(&mut self, event_loop: &ActiveEventLoop, work: impl FnOnce(&mut App) -> Result<()>) {
        let Some(app) = self.app.as_mut().filter(|_| !event_loop.exiting()) else { return };
        self.outcome = work(app);
        if self.outcome.is_err() || app.game.has_quit() {
            event_loop.exit();
        }
    }
}

impl ApplicationHandler for Launcher {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        match self.opening.take().map(|opening| App::new(event_loop, self.fullscreen, opening)) {
            Some(Ok(app)) => self.app = Some(app),
            Some(Err(error)) => {
                self.outcome = Err(error);
                event_loop.exit();
            }
            None => {}
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => event_loop.exit(),
            WindowEvent::RedrawRequested => self.attempt(event_loop, App::draw),
            event => self.attempt(event_loop, |app| app.handle(event)),
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        self.attempt(event_loop, |app| {
            app.beat().map(|wake| event_loop.set_control_flow(ControlFlow::WaitUntil(wake)))
        });
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // The window goes first, so that the player is not kept looking at it while runs and pictures are saved.
        if let Some(App { mut game, screen, audio, photographer, .. }) = self.app.take() {
            drop((screen, audio));
            photographer.finish(&mut game);
            game.close();
        }
    }
}

impl App {
    fn new(event_loop: &ActiveEventLoop, fullscreen: Option<bool>, opening: Opening) -> Result<Self> {
        let mut context = Context::new(Home::find());
        context.fullscreen = fullscreen.unwrap_or(context.fullscreen);
        let mut screen = Screen::open(event_loop, context.fullscreen)?;
        context.pixels = screen.size();
        #[cfg(target_os = "linux")]
        screen
            .x11
            .iter()
            .filter_map(x11::X11::typed_by_keys)
            .flatten()
            .for_each(|(key, typed)| context.input.learn(key, typed));
        let (first, now) = (opening(&mut context)?, Instant::now());
        let game = Game::new(context, first);
        screen.follow(&game);
        Ok(Self {
            photographer: Photographer::default(),
            game,
            screen,
            audio: Audio::start(),
            gamepads: Gamepads::default(),
            last_update: now,
            next_frame: now,
            unfinished: true,
            is_drawing: false,
        })
    }

    fn handle(&mut self, event: WindowEvent) -> Result<()> {
        match event {
            WindowEvent::Resized(_) | WindowEvent::ScaleFactorChanged { .. } | WindowEvent::Moved(_) => {
                let fullscreen = &mut self.game.context.fullscreen;
                (*fullscreen, self.unfinished) =
                    (self.screen.fullscreen_change().unwrap_or(*fullscreen), true);
                // While a window is dragged, Windows sends these and never lets the loop wait.
                if cfg!(windows) {
                    self.beat()?;
                }
            }
            WindowEvent::Occluded(covered) => (self.screen.covered, self.unfinished) = (covered, true),
            // A window is told that it has no focus before it first gets it, which is no reason to pause.
            WindowEvent::Focused(false) if !self.screen.has_had_focus => {}
            WindowEvent::Focused(focused) => {
                (self.game.context.focused, self.screen.has_had_focus, self.unfinished) =
                    (focused, true, true);
                if !focused {
                    self.game.handle(&Event::FocusLost);
                }
            }
            event => {
                if let Some(event) =
                    events::translate(event, self.screen.scale_factor(), &mut self.game.context)
                {
                    self.game.handle(&event);
                }
            }
        }
        Ok(())
    }

    /// Moves the game on if a frame is due, and says when to look again.
    fn beat(&mut self) -> Result<Instant> {
        let now = Instant::now();
        if now < self.next_frame {
            return Ok(self.next_frame);
        }
        self.gamepads.poll(&mut self.game);
        self.photographer.exchange(&mut self.game);
        let (elapsed, hidden) =
            (now - std::mem::replace(&mut self.last_update, now), self.screen.is_hidden());
        if !hidden {
            self.game.context.pixels = self.screen.size();
            self.game.update(elapsed.as_secs_f64());
        }
        let (mix, context) =
            (if hidden { Default::default() } else { self.game.sound() }, &mut self.game.context);
        self.audio.set(
            mix,
            context.preferences.volume.clamp(0.0, 1.0) as f32,
            std::mem::take(&mut context.cues),
        );
        self.screen.follow(&self.game);
        // Desktops hold back the frames of a window that is not in use.
        if self.is_drawing && self.game.context.focused && !self.screen.has_lost_device() {
            self.screen.time_frame(elapsed);
        }
        self.is_drawing = !hidden && (self.unfinished || self.game.needs_frame());
        if !self.is_drawing {
            return Ok(now + RESTING_BEAT);
        }
        // Not every display honours vsync, so frames are capped here as well.
        self.next_frame = now + self.screen.shortest_frame();
        // If a frame was announced and never came, Wayland asks for no more.
        if self.screen.has_lost_device() {
            return self.draw().map(|()| now + RESTING_BEAT);
        }
        self.screen.request_redraw();
        Ok(self.next_frame)
    }

    fn draw(&mut self) -> Result<()> {
        if !self.screen.is_hidden() {
            self.game.context.pixels = self.screen.size();
            self.unfinished = self.screen.show(&self.game.frame())? != Shown::Whole;
            if self.screen.has_lost_device() {
                // Nobody can fly what they cannot see.
                self.game.handle(&Event::FocusLost);
            }
        }
        Ok(())
    }
}
