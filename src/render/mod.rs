//! Draws a display list into any texture view. A window and a picture take the same path: count threads,
//! draw the layers as light, make the glow, composite.

mod capture;
mod density;
mod glow;
mod gpu;
mod meshes;
mod tracer;

#[cfg(test)]
mod tests;

use bytemuck::{Pod, Zeroable};
pub use capture::PICTURE_FORMAT;
use density::Density;
use glow::Glow;
pub use gpu::Gpu;
use gpu::{LIGHT_FORMAT, begin_pass, cover_screen, shader, size_of_view};
use meshes::Meshes;

use crate::error::Result;
use crate::strokes::list::{DisplayList, Layer};

/// Mirrors `Frame` in `frame.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Frame {
    size: [f32; 2],
    offset: [f32; 2],
    picture_size: [f32; 2],
    pixels_per_logical: f32,
    glow: f32,
    paper: f32,
    linear_target: f32,
    padding: [f32; 2],
}

const _: () = assert!(size_of::<Frame>() == 48);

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

pub struct Renderer {
    pub gpu: Gpu,
    frame: wgpu::Buffer,
    meshes: Meshes,
    /// Made when first needed, which keeps it out of the time to the first frame.
    density: Option<Density>,
    glow: Glow,
    composite: wgpu::RenderPipeline,
    scene: wgpu::TextureView,
}

impl Renderer {
    /// `format` is that of the views that it will draw into.
    pub fn new(gpu: Gpu, format: wgpu::TextureFormat) -> Self {
        let frame = gpu.buffer(size_of::<Frame>(), wgpu::BufferUsages::UNIFORM);
        Self {
            meshes: Meshes::new(&gpu, &frame),
            density: None,
            glow: Glow::new(&gpu),
            composite: gpu.pipeline((&shader!(gpu, "composite"), "fragment"), None, format, None),
            scene: gpu.texture([1, 1], LIGHT_FORMAT),
            frame,
            gpu,
        }
    }

    /// Draws a frame without waiting for anything. False if some threads are still to be counted, in which
    /// case drawing it again will refine it.
    pub fn draw(&mut self, list: &DisplayList, view: &wgpu::TextureView) -> bool {
        let tile = Tile::whole(list, size_of_view(view));
        let complete = self.count_threads(list, &tile);
        self.draw_tile(list, &tile, view);
        complete
    }

    /// Counts all of a list's threads for a view of this size, however long that takes.
    pub fn accumulate(&mut self, list: &DisplayList, size: [u32; 2]) -> Result<()> {
        self.count_all_trails(list, &Tile::whole(list, size))
    }

    fn count_all_trails(&mut self, list: &DisplayList, tile: &Tile) -> Result<()> {
        // Waiting now and then bounds the memory that is queued for upload.
        while !(0..4).any(|_| self.count_threads(list, tile)) {
            self.gpu.wait()?;
        }
        self.gpu.wait()
    }

    fn count_threads(&mut self, list: &DisplayList, tile: &Tile) -> bool {
        let Some(layer) = &list.trails else { return true };
        self.density.get_or_insert_with(|| Density::new(&self.gpu)).advance(&self.gpu, layer, tile)
    }

    /// A tile that is not the whole picture uses the glow of the last one that was.
    fn draw_tile(&mut self, list: &DisplayList, tile: &Tile, view: &wgpu::TextureView) {
        let gpu = &self.gpu;
        let floats = |pair: [u32; 2]| pair.map(|value| value as f32);
        let frame = Frame {
            size: floats(tile.size),
            offset: floats(tile.offset),
            picture_size: floats(tile.picture_size),
            pixels_per_logical: tile.pixels_per_logical as f32,
            glow: list.glow,
            paper: f32::from(list.paper),
            linear_target: f32::from(view.texture().format().has_srgb_suffix()),
            padding: [0.0; 2],
        };
        gpu.queue.write_buffer(&self.frame, 0, bytemuck::bytes_of(&frame));
        self.meshes.upload(gpu, list);
        if size_of_view(&self.scene) != tile.size {
            self.scene = gpu.texture(tile.size, LIGHT_FORMAT);
        }

        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let mut pass = begin_pass(&mut encoder, &self.scene, Some(list.background));
        for layer in &list.layers {
            match (layer, &self.density) {
                (Layer::Trails, Some(density)) => density.draw(gpu, &mut pass),
                _ => self.meshes.draw(&mut pass, layer),
            }
        }
        drop(pass);
        if list.glow > 0.0 && tile.size == tile.picture_size {
            self.glow.update(gpu, &mut encoder, &self.scene, list.size);
        }
        let resources = [
            self.frame.as_entire_binding(),
            wgpu::BindingResource::TextureView(&self.scene),
            wgpu::BindingResource::TextureView(self.glow.texture()),
            wgpu::BindingResource::Sampler(&self.glow.sampler),
        ];
        let bindings = gpu.bind(&self.composite.get_bind_group_layout(0), resources);
        cover_screen(&mut begin_pass(&mut encoder, view, Some([0.0; 3])), &self.composite, &bindings);
        gpu.queue.submit([encoder.finish()]);
    }
}
