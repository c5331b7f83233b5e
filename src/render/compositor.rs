//! The texture that layers are drawn into as light, and its way into the picture, paired with `composite.wgsl`.

use super::Tile;
use super::glow::Glow;
use super::gpu::{Gpu, LIGHT_FORMAT, begin_pass, cover_screen, shader, size_of_view};
use super::target::Target;
use crate::strokes::list::DisplayList;

pub struct Compositor {
    scene: wgpu::TextureView,
    glow: Glow,
    pipeline: wgpu::RenderPipeline,
    nearest: wgpu::Sampler,
}

impl Compositor {
    pub fn new(gpu: &Gpu, target: Target) -> Self {
        let stages = (&shader!(gpu, "composite"), ["vertex", "fragment"], &target.constants()[..]);
        Self {
            scene: gpu.texture([1, 1], LIGHT_FORMAT),
            glow: Glow::new(gpu),
            pipeline: gpu.pipeline(stages, None, target.picture_format, None),
            nearest: gpu.device.create_sampler(&Default::default()),
        }
    }

    pub fn scene(&mut self, gpu: &Gpu, size: [u32; 2]) -> &wgpu::TextureView {
        if size_of_view(&self.scene) != size {
            self.scene = gpu.texture(size, LIGHT_FORMAT);
        }
        &self.scene
    }

    /// A tile that is not the whole picture uses the glow of the last one that was.
    pub fn update_glow(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        list: &DisplayList,
        tile: &Tile,
    ) {
        if list.glow > 0.0 && tile.size == tile.picture_size {
            self.glow.update(gpu, encoder, &self.scene, list.size);
        }
    }

    pub fn draw(
        &self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        frame: &wgpu::Buffer,
        view: &wgpu::TextureView,
    ) {
        let resources = [
            frame.as_entire_binding(),
            wgpu::BindingResource::TextureView(&self.scene),
            wgpu::BindingResource::TextureView(self.glow.texture()),
            wgpu::BindingResource::Sampler(&self.glow.sampler),
            wgpu::BindingResource::Sampler(&self.nearest),
        ];
        let bindings = gpu.bind(&self.pipeline.get_bind_group_layout(0), resources);
        cover_screen(&mut begin_pass(encoder, view, Some([0.0; 3])), &self.pipeline, &bindings);
    }
}
