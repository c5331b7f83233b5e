//! The window and its surface, through resizing, hiding and loss.

use std::sync::Arc;
use std::time::{Duration, Instant};

use wgpu::CurrentSurfaceTexture;
use winit::dpi::LogicalSize;
use winit::event_loop::ActiveEventLoop;
use winit::window::{Fullscreen, Window};

use super::quality::AutoQuality;
use crate::choice::Choice;
use crate::error::{Error, Result};
use crate::game::Game;
use crate::math::geometry::Point;
use crate::render::{Gpu, Quality, Renderer};
use crate::strokes::list::DisplayList;

/// Frames a second with vsync off, and where the display does not say its rate.
const UNSYNCED_RATE: f64 = 240.0;
const USUAL_RATE: f64 = 60.0;
const POINTER_HIDES_AFTER: Duration = Duration::from_secs(3);
/// A device that fails this often with no good frame in between is not coming back.
const MOST_REVIVALS: u32 = 3;

#[derive(PartialEq)]
pub enum Shown {
    Whole,
    /// Ghosts are still being counted, or the surface was not to be had.
    InPart,
}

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
    /// Of the slowest display and of the fastest, since the window may be on either.
    refresh_rates: [f64; 2],
    /// Where the pointer is, since when, and whether it shows.
    pointer: (Option<Point>, Instant, bool),
    revivals: u32,
}

/// All that is made again when the surface or the device is lost.
struct Display {
    surface: wgpu::Surface<'static>,
    renderer: Renderer,
    format: wgpu::TextureFormat,
    /// The size and vsync that the surface was last set up for.
    configured: Option<([u32; 2], bool)>,
}

impl Display {
    fn new(instance: &wgpu::Instance, window: &Arc<Window>) -> Result<Self> {
        let surface = instance.create_surface(window.clone()).map_err(|error| Gpu::missing(&error))?;
        let gpu = Gpu::new(instance, Some(&surface))?;
        let formats = surface.get_capabilities(&gpu.adapter).formats;
        let plain = formats.iter().find(|format| {
            matches!(format, wgpu::TextureFormat::Bgra8Unorm | wgpu::TextureFormat::Rgba8Unorm)
        });
        let format =
            *plain.or(formats.first()).ok_or_else(|| Gpu::missing(&"it cannot draw in this window"))?;
        Ok(Self { surface, renderer: Renderer::new(gpu, format), format, configured: None })
    }

    fn configure(&mut self, size: [u32; 2], vsync: bool) {
        let gpu = &self.renderer.gpu;
        if self.configured.replace((size, vsync)) != Some((size, vsync))
            && let Some(usual) = self.surface.get_default_config(&gpu.adapter, size[0], size[1])
        {
            let present_mode =
                if vsync { wgpu::PresentMode::AutoVsync } else { wgpu::PresentMode::AutoNoVsync };
            self.surface.configure(
                &gpu.device,
                &wgpu::SurfaceConfiguration {
                    format: self.format,
                    present_mode,
                    desired_maximum_frame_latency: 1,
                    ..usual
                },
            );
        }
    }
}

impl Screen {
    pub fn open(event_loop: &ActiveEventLoop, fullscreen: bool) -> Result<Self> {
        let monitor = event_loop.primary_monitor().or_else(|| event_loop.available_monitors().next());
        let room = monitor.as_ref().map_or(LogicalSize::new(f64::MAX, f64::MAX), |monitor| {
            monitor.size().to_logical(monitor.scale_factor())
        });
        let attributes = Window::default_attributes()
            .with_title("Perilune")
            .with_window_icon(super::icon::icon())
            .with_inner_size(LogicalSize::new(
                room.width.clamp(320.0, 1280.0),
                room.height.clamp(240.0, 720.0),
            ))
            .with_fullscreen(fullscreen.then_some(Fullscreen::Borderless(None)));
        let window = Arc::new(
            event_loop
                .create_window(attributes)
                .map_err(|error| Error::failure(format!("cannot open a window: {error}")))?,
        );
        let instance = Gpu::instance(wgpu::InstanceDescriptor::new_with_display_handle_from_env(Box::new(
            event_loop.owned_display_handle(),
        )));
        let rates = || {
            let millihertz =
                event_loop.available_monitors().filter_map(|monitor| monitor.refresh_rate_millihertz());
            millihertz.filter(|&millihertz| millihertz > 0).map(|millihertz| f64::from(millihertz) / 1e3)
        };
        Ok(Self {
            covered: false,
            has_had_focus: false,
            display: Some(Display::new(&instance, &window)?),
            instance,
            window,
            title: String::new(),
            fullscreen,
            vsync: true,
            quality: None,
            auto_quality: AutoQuality::default(),
            refresh_rates: [rates().fold(USUAL_RATE, f64::min), rates().fold(USUAL_RATE, f64::max)],
            pointer: (None, Instant::now(), true),
            revivals: 0,
        })
    }

    pub fn size(&self) -> [u32; 2] {
        self.window.inner_size().into()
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

    pub fn show(&mut self, list: &DisplayList) -> Result<Shown> {
        let mut display =
            self.display.take().map_or_else(|| Display::new(&self.instance, &self.window), Ok)?;
        // A window larger than any texture gets the largest one of its shape.
        let (size, largest) = (self.size(), display.renderer.gpu.largest_side());
        let shrink = (f64::from(size[0].max(size[1])) / f64::from(largest)).max(1.0);
        let size = size.map(|side| ((f64::from(side) / shrink) as u32).max(1));
        display.configure(size, self.vsync);
        display.renderer.quality = self.quality.unwrap_or(self.auto_quality.quality);

        // With a frame latency of 1, getting a texture waits for the last frame. So all the slow work of the
        // processor comes first, where it overlaps with that.
        let is_counted = display.renderer.count_trails(list, size);
        let (mut shown, mut lost) = (Shown::InPart, false);
        match display.surface.get_current_texture() {
            CurrentSurfaceTexture::Success(frame) | CurrentSurfaceTexture::Suboptimal(frame) => {
                display.renderer.draw(list, &frame.texture.create_view(&Default::default()));
                if is_counted {
                    shown = Shown::Whole;
                }
                self.window.pre_present_notify();
                display.renderer.gpu.queue.present(frame);
            }
            CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Occluded => {}
            CurrentSurfaceTexture::Outdated => display.configured = None,
            CurrentSurfaceTexture::Lost | CurrentSurfaceTexture::Validation => lost = true,
        }
        match display.renderer.gpu.check() {
            Ok(()) if !lost => (self.display, self.revivals) = (Some(display), 0),
            checked if self.revivals >= MOST_REVIVALS => {
                return checked
                    .and(Err(Error::failure("the window's surface was lost, and could not be made again")));
            }
            _ => (self.revivals, shown) = (self.revivals + 1, Shown::InPart),
        }
        Ok(shown)
    }
}
