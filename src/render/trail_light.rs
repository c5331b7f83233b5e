//! The light that counts of trails make, paired with `density.wgsl` and `trails.wgsl`. Working it out is dear, so
//! it is kept from frame to frame, and done again only where the counts have changed.

use bytemuck::{Pod, Zeroable};

use super::gpu::{Gpu, WHOLE_SCREEN, begin_pass, shader, size_of_view};
use super::region::Region;
use super::target::Target;
use crate::strokes::list::MOST_TONES;

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

/// Mirrors `Exposure` in `density.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
pub struct Exposure {
    pub tones: [[f32; 4]; MOST_TONES],
    pub tone_count: u32,
    pub width: u32,
    pub threads_per_unit: f32,
    pub crowd: f32,
    pub lone_brightness: f32,
    pub brightness: f32,
    pub padding: [f32; 2],
}

const _: () = assert!(size_of::<Exposure>() == 112);

pub struct TrailLight {
    expose: wgpu::RenderPipeline,
    show: wgpu::RenderPipeline,
    nearest: wgpu::Sampler,
    exposure: Exposure,
    exposure_buffer: wgpu::Buffer,
    texture: wgpu::TextureView,
    /// Outside this, the texture is dark.
    lit: Region,
    /// Where it is behind the counts.
    stale: Region,
}

impl TrailLight {
    pub fn new(gpu: &Gpu, target: Target) -> Self {
        let pipeline = |module: wgpu::ShaderModule, format, blend| {
            gpu.pipeline((&module, [WHOLE_SCREEN, "fragment"], &target.constants()), None, format, blend)
        };
        Self {
            expose: pipeline(shader!(gpu, "density"), FORMAT, None),
            show: pipeline(shader!(gpu, "trails"), target.format(), Some(target.adding())),
            nearest: gpu.device.create_sampler(&Default::default()),
            exposure: Exposure::zeroed(),
            exposure_buffer: gpu.buffer(size_of::<Exposure>(), wgpu::BufferUsages::UNIFORM),
            texture: gpu.texture([1, 1], FORMAT),
            lit: Region::empty([1, 1]),
            stale: Region::empty([1, 1]),
        }
    }

    /// `size` is in cells.
    pub fn clear(&mut self, gpu: &Gpu, encoder: &mut wgpu::CommandEncoder, size: [u32; 2]) {
        if size_of_view(&self.texture) != size {
            self.texture = gpu.texture(size, FORMAT);
        }
        begin_pass(encoder, &self.texture, Some([0.0; 3]));
        (self.lit, self.stale) = (Region::empty(size), Region::empty(size));
    }

    pub fn invalidate(&mut self, changed: &Region, exposure: Exposure) {
        self.lit.add(changed);
        let is_same = std::mem::replace(&mut self.exposure, exposure) == exposure;
        self.stale.add(if is_same { changed } else { &self.lit });
    }

    pub fn update(&mut self, gpu: &Gpu, encoder: &mut wgpu::CommandEncoder, cells: &wgpu::Buffer) {
        let size = size_of_view(&self.texture);
        let stale = std::mem::replace(&mut self.stale, Region::empty(size));
        if !stale.is_empty() {
            gpu.queue.write_buffer(&self.exposure_buffer, 0, bytemuck::bytes_of(&self.exposure));
            let resources = [&self.exposure_buffer, cells].map(wgpu::Buffer::as_entire_binding);
            let bindings = gpu.bind(&self.expose.get_bind_group_layout(0), resources);
            stale.cover(&mut begin_pass(encoder, &self.texture, None), &self.expose, &bindings, size);
        }
    }

    /// `size` is that of the pass's target.
    pub fn draw(&self, gpu: &Gpu, pass: &mut wgpu::RenderPass, size: [u32; 2]) {
        let resources = [
            wgpu::BindingResource::TextureView(&self.texture),
            wgpu::BindingResource::Sampler(&self.nearest),
        ];
        self.lit.cover(pass, &self.show, &gpu.bind(&self.show.get_bind_group_layout(0), resources), size);
    }
}
