//! Vertex buffers for lines and fills, paired with `lines.wgsl` and `fill.wgsl`.

use std::ops::Range;

use super::gpu::{Gpu, shader};
use super::target::Target;
use crate::strokes::list::{DisplayList, Layer, Line, Vertex};

const _: () = assert!(size_of::<Line>() == 32 && size_of::<Vertex>() == 24);

struct Stage {
    pipeline: wgpu::RenderPipeline,
    bindings: wgpu::BindGroup,
}

pub struct Meshes {
    lines: Stage,
    sparks: Stage,
    fill: Stage,
    solid: Stage,
    line_buffer: wgpu::Buffer,
    vertex_buffer: wgpu::Buffer,
}

impl Meshes {
    pub fn new(gpu: &Gpu, frame: &wgpu::Buffer, target: Target) -> Self {
        let line_layout = wgpu::VertexBufferLayout {
            array_stride: size_of::<Line>() as u64,
            step_mode: wgpu::VertexStepMode::Instance,
            attributes: &wgpu::vertex_attr_array![0 => Float32x2, 1 => Float32x2, 2 => Float32x3, 3 => Float32],
        };
        let fill_layout = wgpu::VertexBufferLayout {
            array_stride: size_of::<Vertex>() as u64,
            step_mode: wgpu::VertexStepMode::Vertex,
            attributes: &wgpu::vertex_attr_array![0 => Float32x2, 1 => Float32x4],
        };
        let stage = |module: &wgpu::ShaderModule, layout: &wgpu::VertexBufferLayout, blend| {
            let pipeline = gpu.pipeline(
                (module, ["vertex", "fragment"], &target.constants()),
                Some(layout.clone()),
                target.format(),
                blend,
            );
            Stage {
                bindings: gpu.bind(&pipeline.get_bind_group_layout(0), [frame.as_entire_binding()]),
                pipeline,
            }
        };
        let (lines, fill) = (shader!(gpu, "lines"), shader!(gpu, "fill"));
        Self {
            lines: stage(&lines, &line_layout, Some(target.brighter())),
            sparks: stage(&lines, &line_layout, Some(target.adding())),
            fill: stage(&fill, &fill_layout, Some(wgpu::BlendState::ALPHA_BLENDING)),
            solid: stage(&fill, &fill_layout, None),
            line_buffer: gpu.buffer(1 << 16, wgpu::BufferUsages::VERTEX),
            vertex_buffer: gpu.buffer(1 << 16, wgpu::BufferUsages::VERTEX),
        }
    }

    pub fn upload(&mut self, gpu: &Gpu, list: &DisplayList) {
        let contents = [
            (&mut self.line_buffer, bytemuck::cast_slice(&list.lines)),
            (&mut self.vertex_buffer, bytemuck::cast_slice(&list.vertices)),
        ];
        for (buffer, bytes) in contents {
            if bytes.len() as u64 > buffer.size() {
                *buffer = gpu.buffer(bytes.len().next_power_of_two(), wgpu::BufferUsages::VERTEX);
            }
            gpu.queue.write_buffer(buffer, 0, bytes);
        }
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass, layer: &Layer) {
        let mut draw = |stage: &Stage, buffer: &wgpu::Buffer, vertices: Range<u32>, instances: Range<u32>| {
            pass.set_pipeline(&stage.pipeline);
            pass.set_bind_group(0, &stage.bindings, &[]);
            pass.set_vertex_buffer(0, buffer.slice(..));
            pass.draw(vertices, instances);
        };
        match layer.clone() {
            Layer::Lines(range) => draw(&self.lines, &self.line_buffer, 0..4, range),
            Layer::Sparks(range) => draw(&self.sparks, &self.line_buffer, 0..4, range),
            Layer::Fill(range) => draw(&self.fill, &self.vertex_buffer, range, 0..1),
            Layer::Solid(range) => draw(&self.solid, &self.vertex_buffer, range, 0..1),
            Layer::Trails => {}
        }
    }
}
