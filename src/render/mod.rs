//! Draws a display list into any texture view. A window and a picture take the same path: count trails,
//! draw the layers as light, make the glow, composite.

pub mod adapters;
mod capture;
mod compositor;
mod density;
mod glow;
mod gpu;
mod meshes;
mod region;
mod software_counts;
mod target;
mod tracer;
mod trail_light;

#[cfg(test)]
mod tests;

use bytemuck::{Pod, Zeroable};
pub use capture::PICTURE_FORMAT;
use compositor::Compositor;
use density::Density;
pub use gpu::Gpu;
use gpu::{begin_pass, size_of_view};
use meshes::Meshes;
use target::Target;
pub use wgpu::TextureView;

use crate::choice::choice;
use crate::error::Result;
use crate::strokes::list::{DisplayList, Layer};

choice!(Quality {
    High = "high",
    /// No glow, and trails no finer than a logical pixel. Lines and text are as sharp as at high quality.
    Low = "low",
});

/// Mirrors `Frame` in `frame.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Frame {
    size: [f32; 2],
    offset: [f32; 2],
    picture_size: [f32; 2],
    pixels_per_logical: f32,
    glow: f32,
}

const _: () = assert!(size_of::<Frame>() == 32);

/// A part of a picture, in pixels.
#[derive(Debug, Clone, Copy, PartialEq)]
struct Tile {
    size: [u32; 2],
    offset: [u32; 2],
    picture_size: [u32; 2],
    pixels_per_logical: f64,
}

impl Tile {
    fn whole(list: &DisplayList, size: [u32; 2]) -> Self {
        Self {
            size,
            offset: [0; 2],
            picture_size: size,
            pixels_per_logical: f64::from(size[0]) / list.size.x,
        }
    }
}

/// All that is made for one kind of target.
struct Pipelines {
    target: Target,
    meshes: Meshes,
    density: Density,
    /// Unless layers go straight into the picture.
    compositor: Option<Compositor>,
}

impl Pipelines {
    fn new(gpu: &Gpu, frame: &wgpu::Buffer, target: Target) -> Self {
        Self {
            target,
            meshes: Meshes::new(gpu, frame, target),
            density: Density::new(gpu, target),
            compositor: (!target.is_direct()).then(|| Compositor::new(gpu, target)),
        }
    }
}

pub struct Renderer {
    pub gpu: Gpu,
    pub quality: Quality,
    format: wgpu::TextureFormat,
    frame: wgpu::Buffer,
    pipelines: Pipelines,
}

impl Renderer {
    /// `format` is that of the views that it will draw into. It compiles every shader now, so that an adapter which
    /// cannot is passed over for the next.
    pub fn new(gpu: Gpu, format: wgpu::TextureFormat) -> Result<Self> {
        let frame = gpu.buffer(size_of::<Frame>(), wgpu::BufferUsages::UNIFORM);
        let quality = Quality::High;
        let pipelines =
            Pipelines::new(&gpu, &frame, Target { quality, picture_format: format, paper: false });
        gpu.check().map(|()| Self { gpu, quality, format, frame, pipelines })
    }

    /// Counts as many of a list's trails as fit beside a frame of this size. False if some are left, in which
    /// case doing it again will refine the picture.
    pub fn count_trails(&mut self, list: &DisplayList, size: [u32; 2]) -> bool {
        self.count_in_tile(list, &Tile::whole(list, size))
    }

    /// Counts all of them, however long that takes.
    pub fn accumulate(&mut self, list: &DisplayList, size: [u32; 2]) -> Result<()> {
        self.count_all_trails(list, &Tile::whole(list, size))
    }

    /// Draws a frame, with the trails that have been counted, without waiting for anything.
    pub fn draw(&mut self, list: &DisplayList, view: &wgpu::TextureView) {
        self.draw_tile(list, &Tile::whole(list, size_of_view(view)), view);
    }

    fn pipelines_for(&mut self, list: &DisplayList) -> (&Gpu, &wgpu::Buffer, &mut Pipelines) {
        let Self { gpu, frame, pipelines, .. } = self;
        let target = Target { quality: self.quality, picture_format: self.format, paper: list.paper };
        if pipelines.target != target {
            *pipelines = Pipelines::new(gpu, frame, target);
        }
        (gpu, frame, pipelines)
    }

    fn count_all_trails(&mut self, list: &DisplayList, tile: &Tile) -> Result<()> {
        // Waiting now and then bounds the memory that is queued for upload.
        while !(0..4).any(|_| self.count_in_tile(list, tile)) {
            self.gpu.wait()?;
        }
        self.pipelines.density.send_counts(&self.gpu);
        self.gpu.queue.submit([]);
        self.gpu.wait()
    }

    fn count_in_tile(&mut self, list: &DisplayList, tile: &Tile) -> bool {
        let Some(layer) = &list.trails else { return true };
        let (gpu, _, Pipelines { density, .. }) = self.pipelines_for(list);
        density.advance(gpu, layer, tile)
    }

    fn draw_tile(&mut self, list: &DisplayList, tile: &Tile, view: &wgpu::TextureView) {
        let (gpu, frame, Pipelines { target, meshes, density, compositor }) = self.pipelines_for(list);
        let floats = |pair: [u32; 2]| pair.map(|value| value as f32);
        let values = Frame {
            size: floats(tile.size),
            offset: floats(tile.offset),
            picture_size: floats(tile.picture_size),
            pixels_per_logical: tile.pixels_per_logical as f32,
            glow: list.glow,
        };
        gpu.queue.write_buffer(frame, 0, bytemuck::bytes_of(&values));
        meshes.upload(gpu, list);

        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let trails = list.trails.is_some().then(|| density.light(gpu, &mut encoder));
        let scene = compositor.as_mut().map_or(view, |compositor| compositor.scene(gpu, tile.size));
        let mut pass =
            begin_pass(&mut encoder, scene, Some(list.background.map(|light| target.value_of(light))));
        for layer in &list.layers {
            match (layer, trails) {
                (Layer::Trails, Some(trails)) => trails.draw(gpu, &mut pass, tile.size),
                _ => meshes.draw(&mut pass, layer),
            }
        }
        drop(pass);
        if let Some(compositor) = compositor {
            compositor.update_glow(gpu, &mut encoder, list, tile);
            compositor.draw(gpu, &mut encoder, frame, view);
        }
        gpu.queue.submit([encoder.finish()]);
    }
}
