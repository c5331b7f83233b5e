//! A window's surface and the renderer that draws on it: all that is made again when the device is lost.

use std::sync::Arc;
use std::time::Duration;

use wgpu::CurrentSurfaceTexture;
use winit::window::Window;

use crate::error::Result;
use crate::render::{Gpu, Renderer, adapters};
use crate::strokes::list::DisplayList;

/// A driver's reset takes a few seconds.
pub const RESET_TIME: Duration = Duration::from_secs(10);

#[derive(PartialEq)]
pub enum Shown {
    Whole,
    /// Ghosts are still being counted, or the surface was not to be had.
    InPart,
}

pub struct Display {
    pub renderer: Renderer,
    surface: wgpu::Surface<'static>,
    window: Arc<Window>,
    format: wgpu::TextureFormat,
    /// The size and vsync that the surface was last set up for.
    configured: Option<([u32; 2], bool)>,
    /// Some surfaces are never optimal, so one is set up again only when it stops being so.
    was_optimal: bool,
}

impl Display {
    pub fn new(
        instance: &wgpu::Instance,
        window: &Arc<Window>,
        is_wanted: impl Fn(&Gpu) -> bool,
    ) -> Result<Self> {
        adapters::first_that_works(instance, |gpu| match is_wanted(&gpu) {
            true => Self::on(gpu, instance, window),
            false => Err(gpu.failure("it is passed over")),
        })
    }

    fn on(gpu: Gpu, instance: &wgpu::Instance, window: &Arc<Window>) -> Result<Self> {
        let surface = instance.create_surface(window.clone()).map_err(|error| gpu.failure(error))?;
        let formats = surface.get_capabilities(&gpu.adapter).formats;
        let plain = formats.iter().find(|format| {
            matches!(format, wgpu::TextureFormat::Bgra8Unorm | wgpu::TextureFormat::Rgba8Unorm)
        });
        let format =
            *plain.or(formats.first()).ok_or_else(|| gpu.failure("it cannot draw in this window"))?;
        let (renderer, window) = (Renderer::new(gpu, format)?, window.clone());
        let mut display = Self { renderer, surface, window, format, configured: None, was_optimal: false };
        // On a laptop with two adapters, one may accept a surface and only then fail to use it.
        display.configure(true)?;
        adapters::note_window_backend(display.renderer.gpu.adapter.get_info().backend);
        Ok(display)
    }

    /// Returns the size to draw at. A window larger than any texture gets the largest one of its shape.
    fn configure(&mut self, vsync: bool) -> Result<[u32; 2]> {
        let (gpu, size) = (&self.renderer.gpu, <[u32; 2]>::from(self.window.inner_size()));
        let shrink = (f64::from(size[0].max(size[1])) / f64::from(gpu.largest_side())).max(1.0);
        let size = size.map(|side| ((f64::from(side) / shrink) as u32).max(1));
        if self.configured.replace((size, vsync)) != Some((size, vsync)) {
            let usual = self.surface.get_default_config(&gpu.adapter, size[0], size[1]);
            let configuration = wgpu::SurfaceConfiguration {
                format: self.format,
                present_mode: if vsync {
                    wgpu::PresentMode::AutoVsync
                } else {
                    wgpu::PresentMode::AutoNoVsync
                },
                desired_maximum_frame_latency: 1,
                ..usual.ok_or_else(|| gpu.failure("it can no longer draw in this window"))?
            };
            self.surface.configure(&gpu.device, &configuration);
        }
        // A surface that has not been set up panics when it is asked for a texture.
        gpu.check().map(|()| size)
    }

    /// After an error the display is of no more use.
    pub fn show(&mut self, list: &DisplayList, vsync: bool) -> Result<Shown> {
        let size = self.configure(vsync)?;
        // With a frame latency of 1, getting a texture waits for the last frame. So all the slow work of the
        // processor comes first, where it overlaps with that.
        let is_counted = self.renderer.count_trails(list, size);
        let (frame, is_optimal) = match self.surface.get_current_texture() {
            CurrentSurfaceTexture::Success(frame) => (frame, true),
            CurrentSurfaceTexture::Suboptimal(frame) => (frame, false),
            CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Occluded => return Ok(Shown::InPart),
            CurrentSurfaceTexture::Outdated => {
                self.configured = None;
                return Ok(Shown::InPart);
            }
            CurrentSurfaceTexture::Lost | CurrentSurfaceTexture::Validation => {
                return self
                    .renderer
                    .gpu
                    .check()
                    .and(Err(self.renderer.gpu.failure("the window's surface was lost")));
            }
        };
        if std::mem::replace(&mut self.was_optimal, is_optimal) && !is_optimal {
            self.configured = None;
        }
        self.renderer.draw(list, &frame.texture.create_view(&Default::default()));
        self.renderer.gpu.check()?;
        self.window.pre_present_notify();
        self.renderer.gpu.queue.present(frame);
        self.renderer.gpu.check().map(|()| if is_counted { Shown::Whole } else { Shown::InPart })
    }
}
