//! The window and its surface, through resizing, hiding and loss.

use std::sync::Arc;
use std::time::{Duration, Instant};

use winit::dpi::LogicalSize;
use winit::event_loop::ActiveEventLoop;
use winit::window::{Fullscreen, Window};

use super::display::{Display, RESET_TIME, Shown};
use super::quality::AutoQuality;
use crate::choice::Choice;
use crate::error::{Error, Result};
use crate::game::Game;
use crate::math::geometry::{Point, point};
use crate::render::{Gpu, Quality, adapters};
use crate::strokes::list::DisplayList;

/// Frames a second with vsync off, and where the display does not say its rate.
const UNSYNCED_RATE: f64 = 240.0;
const USUAL_RATE: f64 = 60.0;
const POINTER_HIDES_AFTER: Duration = Duration::from_secs(3);
/// A lost device is asked for again this often, and for this long.
const REVIVE_EVERY: Duration = Duration::from_millis(300);
const GIVE_UP_AFTER: Duration = Duration::from_secs(30);
const USUAL_SIZE: Point = point(1280.0, 720.0);
/// Panels and the title bar need the rest of the monitor.
const MOST_OF_MONITOR: f64 = 0.85;

pub struct Screen {
    pub covered: bool,
    pub has_had_focus: bool,
    display: Option<Display>,
    instance: wgpu::Instance,
    window: Arc<Window>,
    title: String,
    fullscreen: bool,
    vsync: bool,
    /// The player's choice, if they have made one.
    quality: Option<Quality>,
    auto_quality: AutoQuality,
    /// The rates of the slowest display and of the fastest, since the window may be on either.
    refresh_rates: [f64; 2],
    /// Where the pointer is, since when, and whether it shows.
    pointer: (Option<Point>, Instant, bool),
    /// The name of the one that last drew a frame, or else of the first that was opened.
    adapter: String,
    /// While the device is lost: since when, and when to try again.
    loss: Option<[Instant; 2]>,
    /// As the desktop last said, which may differ from what it was asked for.
    was_really_fullscreen: bool,
    #[cfg(target_os = "linux")]
    pub x11: Option<super::x11::X11>,
}

impl Screen {
    pub fn open(event_loop: &ActiveEventLoop, fullscreen: bool) -> Result<Self> {
        let monitor = event_loop.primary_monitor().or_else(|| event_loop.available_monitors().next());
        let room = monitor.map_or(Point::MAX, |monitor| {
            Point::from(<[f64; 2]>::from(monitor.size().to_logical::<f64>(monitor.scale_factor())))
        });
        let size = (MOST_OF_MONITOR * room).clamp(point(320.0, 240.0), USUAL_SIZE);
        let attributes = Window::default_attributes()
            .with_title("Perilune")
            .with_window_icon(super::icon::icon())
            .with_inner_size(LogicalSize::new(size.x, size.y))
            .with_fullscreen(fullscreen.then_some(Fullscreen::Borderless(None)));
        // Wayland's app id and X11's class, by which a desktop finds assets/desktop/perilune.desktop.
        #[cfg(target_os = "linux")]
        let attributes = winit::platform::wayland::WindowAttributesExtWayland::with_name(
            attributes, "perilune", "perilune",
        );
        let window = Arc::new(
            event_loop
                .create_window(attributes)
                .map_err(|error| Error::failure(format!("cannot open a window: {error}")))?,
        );
        let instance = adapters::instance(wgpu::InstanceDescriptor::new_with_display_handle_from_env(
            Box::new(event_loop.owned_display_handle()),
        ));
        let rates = || {
            let millihertz =
                event_loop.available_monitors().filter_map(|monitor| monitor.refresh_rate_millihertz());
            millihertz.filter(|&millihertz| millihertz > 0).map(|millihertz| f64::from(millihertz) / 1e3)
        };
        let display = Display::new(&instance, &window, |_| true)?;
        Ok(Self {
            #[cfg(target_os = "linux")]
            x11: super::x11::X11::of(&window),
            adapter: display.renderer.gpu.name(),
            loss: None,
            was_really_fullscreen: false,
            covered: false,
            has_had_focus: false,
            display: Some(display),
            instance,
            window,
            title: String::new(),
            fullscreen,
            vsync: true,
            quality: None,
            auto_quality: AutoQuality::default(),
            refresh_rates: [rates().fold(USUAL_RATE, f64::min), rates().fold(USUAL_RATE, f64::max)],
            pointer: (None, Instant::now(), true),
        })
    }

    pub fn size(&self) -> [u32; 2] {
        self.window.inner_size().into()
    }

    pub fn scale_factor(&self) -> f64 {
        self.window.scale_factor()
    }

    pub fn is_hidden(&self) -> bool {
        self.covered || self.size().contains(&0) || self.window.is_minimized() == Some(true)
    }

    /// A little under the display's own period, so that vsync sets the pace wherever it works.
    pub fn shortest_frame(&self) -> Duration {
        Duration::from_secs_f64(if self.vsync { 0.9 / self.refresh_rates[1] } else { 1.0 / UNSYNCED_RATE })
    }

    pub fn time_frame(&mut self, elapsed: Duration) {
        if self.quality.is_none() {
            self.auto_quality.measure(elapsed.as_secs_f64(), 1.0 / self.refresh_rates[0], self.size());
        }
    }

    pub fn request_redraw(&self) {
        self.window.request_redraw();
    }

    /// Whether it fills the screen, if that has changed since this was last asked. A desktop has ways of its own
    /// to change it.
    pub fn fullscreen_change(&mut self) -> Option<bool> {
        let is = self.window.fullscreen().is_some();
        // On X11, winit only remembers what it asked for.
        #[cfg(target_os = "linux")]
        let is = self.x11.as_ref().and_then(super::x11::X11::is_fullscreen).unwrap_or(is);
        (std::mem::replace(&mut self.was_really_fullscreen, is) != is).then_some(is)
    }

    /// Brings the title, full screen, vsync, quality and the pointer into line with the game.
    pub fn follow(&mut self, game: &Game) {
        let (title, context) = (game.title(), &game.context);
        if title != self.title {
            self.window.set_title(&title);
            self.title = title;
        }
        if std::mem::replace(&mut self.fullscreen, context.fullscreen) != context.fullscreen {
            self.window.set_fullscreen(context.fullscreen.then_some(Fullscreen::Borderless(None)));
        }
        self.vsync = context.preferences.vsync;
        self.quality = Quality::named(&context.preferences.quality);
        let (place, moved, shows) = self.pointer;
        let moved = if place == context.input.pointer { moved } else { Instant::now() };
        self.pointer = (context.input.pointer, moved, moved.elapsed() < POINTER_HIDES_AFTER);
        if shows != self.pointer.2 {
            self.window.set_cursor_visible(!shows);
        }
    }

    pub fn has_lost_device(&self) -> bool {
        self.loss.is_some()
    }

    /// It fails only once a lost device has stayed away for too long.
    pub fn show(&mut self, list: &DisplayList) -> Result<Shown> {
        let now = Instant::now();
        let [since, next_try] = self.loss.unwrap_or([now; 2]);
        if now < next_try {
            return Ok(Shown::InPart);
        }
        // In turns of this length, it waits for the same adapter and tries the others.
        let is_waiting = ((now - since).as_secs() / RESET_TIME.as_secs()).is_multiple_of(2);
        let is_wanted = |gpu: &Gpu| (gpu.name() == self.adapter) == is_waiting;
        let display =
            self.display.take().map_or_else(|| Display::new(&self.instance, &self.window, is_wanted), Ok);
        let shown = display.and_then(|mut display| {
            display.renderer.quality = self.quality.unwrap_or(self.auto_quality.quality);
            Ok((display.show(list, self.vsync)?, display))
        });
        match shown {
            Ok((shown, display)) => {
                if self.loss.take().is_some() {
                    self.adapter = display.renderer.gpu.name();
                }
                self.display = Some(display);
                Ok(shown)
            }
            Err(error) if now - since > GIVE_UP_AFTER => Err(error),
            Err(_) => {
                self.loss = Some([since, Instant::now() + REVIVE_EVERY]);
                Ok(Shown::InPart)
            }
        }
    }
}
