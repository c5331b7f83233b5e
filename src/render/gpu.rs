//! A graphics device, and the few wgpu chores that every stage shares.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, OnceLock};

use super::adapters;
use crate::error::{Error, Result};

/// Light is kept in half floats, so that it can pass white and glow the more for it.
pub const LIGHT_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba16Float;

pub const ADD: wgpu::BlendState = blend(wgpu::BlendOperation::Add);

pub const fn blend(operation: wgpu::BlendOperation) -> wgpu::BlendState {
    let component = wgpu::BlendComponent {
        src_factor: wgpu::BlendFactor::One,
        dst_factor: wgpu::BlendFactor::One,
        operation,
    };
    wgpu::BlendState { color: component, alpha: component }
}

/// A module, the names of its vertex and fragment entry points, and the values of its overrides.
pub type Stages<'a> = (&'a wgpu::ShaderModule, [&'a str; 2], &'a [(&'a str, f64)]);
/// The vertex entry point of `frame.wgsl`.
pub const WHOLE_SCREEN: &str = "whole_screen";

/// A file of `shaders/`, after the declarations that they all share.
macro_rules! shader {
    ($gpu:expr, $name:literal) => {
        $gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: Some($name),
            source: wgpu::ShaderSource::Wgsl(
                concat!(
                    include_str!("../../shaders/frame.wgsl"),
                    include_str!(concat!("../../shaders/", $name, ".wgsl"))
                )
                .into(),
            ),
        })
    };
}
pub(super) use shader;

#[derive(Clone)]
pub struct Gpu {
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    /// The first error that the device reported. Left to itself, wgpu would panic.
    fault: Arc<OnceLock<String>>,
}

fn name(adapter: &wgpu::Adapter) -> String {
    let info = adapter.get_info();
    format!("{} ({})", info.name, info.backend)
}

fn failure(adapter: &wgpu::Adapter, cause: impl std::fmt::Display) -> Error {
    Error::failure(format!("{} failed: {cause}", name(adapter)))
}

impl Gpu {
    pub(super) fn new(adapter: wgpu::Adapter, required_limits: wgpu::Limits) -> Result<Self> {
        if !adapter.get_downlevel_capabilities().flags.contains(wgpu::DownlevelFlags::COMPUTE_SHADERS) {
            return Err(failure(&adapter, "it has no compute shaders"));
        }
        let descriptor = wgpu::DeviceDescriptor { required_limits, ..Default::default() };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))
            .map_err(|error| failure(&adapter, error))?;
        let fault = Arc::new(OnceLock::new());
        let (on_error, on_loss) = (fault.clone(), fault.clone());
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| drop(on_error.set(error.to_string()))));
        device.set_device_lost_callback(move |_, message| {
            drop(on_loss.set(format!("the device was lost: {message}")))
        });
        Ok(Self { adapter, device, queue, fault })
    }

    pub fn name(&self) -> String {
        name(&self.adapter)
    }

    pub fn failure(&self, cause: impl std::fmt::Display) -> Error {
        failure(&self.adapter, cause)
    }

    pub fn is_software(&self) -> bool {
        self.adapter.get_info().device_type == wgpu::DeviceType::Cpu
    }

    pub fn check(&self) -> Result<()> {
        if adapters::is_in_injected_reset() {
            self.device.destroy();
        }
        self.fault.get().map_or(Ok(()), |fault| Err(self.failure(fault)))
    }

    /// Blocks until all submitted work is done.
    pub fn wait(&self) -> Result<()> {
        self.check()?;
        // If the device is lost while it is waited for, wgpu panics.
        let waited = catch_unwind(AssertUnwindSafe(|| self.device.poll(wgpu::PollType::wait_indefinitely())));
        match waited {
            Ok(Ok(_)) => self.check(),
            Ok(Err(error)) => Err(self.failure(error)),
            Err(_) => Err(self.failure("the device was lost")),
        }
    }

    pub fn largest_side(&self) -> u32 {
        self.device.limits().max_texture_dimension_2d
    }

    pub fn texture(&self, [width, height]: [u32; 2], format: wgpu::TextureFormat) -> wgpu::TextureView {
        let descriptor = wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT
                | wgpu::TextureUsages::TEXTURE_BINDING
                | wgpu::TextureUsages::COPY_SRC,
            view_formats: &[],
            texture_binding_view_dimension: None,
        };
        self.device.create_texture(&descriptor).create_view(&Default::default())
    }

    pub(super) fn buffer(&self, size: usize, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        let usage = usage | wgpu::BufferUsages::COPY_DST;
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: size as u64,
            usage,
            mapped_at_creation: false,
        })
    }

    /// Binds resources to a pipeline's first group, numbered from zero.
    pub(super) fn bind<const N: usize>(
        &self,
        layout: &wgpu::BindGroupLayout,
        resources: [wgpu::BindingResource; N],
    ) -> wgpu::BindGroup {
        let entries: Vec<_> = (0..)
            .zip(resources)
            .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource })
            .collect();
        self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
    }

    /// With no vertex buffer, it draws one triangle over the whole target. Instances are strips of four corners.
    pub(super) fn pipeline(
        &self,
        (module, [vertex, fragment], constants): Stages,
        vertices: Option<wgpu::VertexBufferLayout>,
        format: wgpu::TextureFormat,
        blend: Option<wgpu::BlendState>,
    ) -> wgpu::RenderPipeline {
        let instanced =
            vertices.as_ref().is_some_and(|layout| layout.step_mode == wgpu::VertexStepMode::Instance);
        let topology = if instanced {
            wgpu::PrimitiveTopology::TriangleStrip
        } else {
            wgpu::PrimitiveTopology::TriangleList
        };
        let compilation_options = wgpu::PipelineCompilationOptions { constants, ..Default::default() };
        let buffers: Vec<_> = vertices.into_iter().map(Some).collect();
        self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(fragment),
            layout: None,
            vertex: wgpu::VertexState {
                module,
                entry_point: Some(vertex),
                compilation_options: compilation_options.clone(),
                buffers: &buffers,
            },
            primitive: wgpu::PrimitiveState { topology, ..Default::default() },
            depth_stencil: None,
            multisample: Default::default(),
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: Some(fragment),
                compilation_options,
                targets: &[Some(wgpu::ColorTargetState {
                    format,
                    blend,
                    write_mask: wgpu::ColorWrites::ALL,
                })],
            }),
            multiview_mask: None,
            cache: None,
        })
    }
}

/// Without a colour to clear to, it draws over what is there.
pub(super) fn begin_pass<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    view: &wgpu::TextureView,
    clear: Option<[f32; 3]>,
) -> wgpu::RenderPass<'a> {
    let load = clear.map_or(wgpu::LoadOp::Load, |[r, g, b]| {
        wgpu::LoadOp::Clear(wgpu::Color { r: r.into(), g: g.into(), b: b.into(), a: 1.0 })
    });
    let ops = wgpu::Operations { load, store: wgpu::StoreOp::Store };
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view,
            depth_slice: None,
            resolve_target: None,
            ops,
        })],
        ..Default::default()
    })
}

pub(super) fn cover_screen(
    pass: &mut wgpu::RenderPass,
    pipeline: &wgpu::RenderPipeline,
    bindings: &wgpu::BindGroup,
) {
    pass.set_pipeline(pipeline);
    pass.set_bind_group(0, bindings, &[]);
    pass.draw(0..3, 0..1);
}

pub(super) fn size_of_view(view: &wgpu::TextureView) -> [u32; 2] {
    [view.texture().width(), view.texture().height()]
}
