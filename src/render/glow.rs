//! The soft light around strokes, paired with `glow.wgsl`. Its textures are sized in logical pixels, so
//! the glow looks the same in a small window and on a poster.

use super::gpu::{ADD, Gpu, LIGHT_FORMAT, WHOLE_SCREEN, begin_pass, cover_screen, shader, size_of_view};
use crate::math::geometry::Point;

const LOGICAL_PIXELS_PER_HALO_TEXEL: f64 = 4.0;
const HALO_TEXELS_PER_HAZE_TEXEL: u32 = 6;
const MAX_SIDE: f64 = 2048.0;

pub struct Glow {
    shrink: wgpu::RenderPipeline,
    blur_across: wgpu::RenderPipeline,
    blur_down: wgpu::RenderPipeline,
    add_haze: wgpu::RenderPipeline,
    pub sampler: wgpu::Sampler,
    /// Each with a spare to blur through.
    halo: [wgpu::TextureView; 2],
    haze: [wgpu::TextureView; 2],
}

fn pair(gpu: &Gpu, size: [u32; 2]) -> [wgpu::TextureView; 2] {
    [(); 2].map(|()| gpu.texture(size, LIGHT_FORMAT))
}

impl Glow {
    pub fn new(gpu: &Gpu) -> Self {
        let module = shader!(gpu, "glow");
        let pipeline =
            |entry, blend| gpu.pipeline((&module, [WHOLE_SCREEN, entry], &[]), None, LIGHT_FORMAT, blend);
        let linear = wgpu::FilterMode::Linear;
        Self {
            shrink: pipeline("shrink", None),
            blur_across: pipeline("blur_across", None),
            blur_down: pipeline("blur_down", None),
            add_haze: pipeline("add_haze", Some(ADD)),
            sampler: gpu.device.create_sampler(&wgpu::SamplerDescriptor {
                mag_filter: linear,
                min_filter: linear,
                ..Default::default()
            }),
            halo: pair(gpu, [1, 1]),
            haze: pair(gpu, [1, 1]),
        }
    }

    pub fn texture(&self) -> &wgpu::TextureView {
        &self.halo[0]
    }

    pub fn update(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        scene: &wgpu::TextureView,
        logical_size: Point,
    ) {
        let size = (logical_size / LOGICAL_PIXELS_PER_HALO_TEXEL)
            .to_array()
            .map(|side| side.round().clamp(1.0, MAX_SIDE) as u32);
        if size_of_view(&self.halo[0]) != size {
            self.halo = pair(gpu, size);
            self.haze = pair(gpu, size.map(|side| side.div_ceil(HALO_TEXELS_PER_HAZE_TEXEL)));
        }
        let mut run = |pipeline: &wgpu::RenderPipeline, from: &wgpu::TextureView, to: &wgpu::TextureView| {
            let resources =
                [wgpu::BindingResource::TextureView(from), wgpu::BindingResource::Sampler(&self.sampler)];
            cover_screen(
                &mut begin_pass(encoder, to, None),
                pipeline,
                &gpu.bind(&pipeline.get_bind_group_layout(0), resources),
            );
        };
        for (source, [level, spare]) in [(scene, &self.halo), (&self.halo[0], &self.haze)] {
            run(&self.shrink, source, level);
            run(&self.blur_across, level, spare);
            run(&self.blur_down, spare, level);
        }
        run(&self.add_haze, &self.haze[0], &self.halo[0]);
    }
}
