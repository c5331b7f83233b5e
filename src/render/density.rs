//! The cached count of trails over each pixel, paired with `splat.wgsl`.
//!
//! Counting is the slow part and is done once, a budget at a time. After that a frame costs the same for a
//! hundred thousand trails as for one.

use bytemuck::{Pod, Zeroable};
use glam::DAffine2;

use super::Tile;
use super::gpu::{Gpu, shader};
use super::region::Region;
use super::software_counts::SoftwareCounts;
use super::target::Target;
use super::tracer::{Framing, Splat, Tracer, UNITS_PER_THREAD};
use super::trail_light::{Exposure, TrailLight};
use crate::math::geometry::Point;
use crate::strokes::list::TrailLayer;

const SPLATS_AT_ONCE: usize = 1 << 18;
const WORKGROUP: usize = 64;
/// Pixels' worth of counting that fit beside a frame.
const SOFTWARE_BUDGET: f64 = 6e5;
const PROCESSOR_BUDGET: f64 = 2e6;
const HARDWARE_BUDGET: f64 = 4e6;
/// With a software adapter, the processor counts a layer of at least this many trails. For fewer, sending the counts
/// to the device each frame would take longer than the shader does.
pub const FEWEST_FOR_PROCESSOR: usize = 2_000;

/// A cell has a count for each of the layer's tones.
pub fn bytes_per_cell(layer: &TrailLayer) -> u64 {
    (size_of::<u32>() * layer.tones.len()) as u64
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Batch {
    size: [u32; 2],
    count: u32,
    half_width: f32,
    tone_count: u32,
    padding: [u32; 3],
}

const _: () = assert!(size_of::<Batch>() == 32);

pub struct Density {
    light: TrailLight,
    target: Target,
    count: wgpu::ComputePipeline,
    batch: wgpu::Buffer,
    splats: wgpu::Buffer,
    cells: wgpu::Buffer,
    /// While the processor does the counting, `cells` is a copy of these.
    software_counts: Option<SoftwareCounts>,
    tracer: Option<Tracer>,
    /// The last frame's marks, which are still in the counts.
    marks: Vec<Splat>,
}

impl Density {
    pub fn new(gpu: &Gpu, target: Target) -> Self {
        let count = gpu.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some("splat"),
            layout: None,
            module: &shader!(gpu, "splat"),
            entry_point: Some("splat"),
            compilation_options: Default::default(),
            cache: None,
        });
        Self {
            light: TrailLight::new(gpu, target),
            target,
            count,
            batch: gpu.buffer(size_of::<Batch>(), wgpu::BufferUsages::UNIFORM),
            splats: gpu.buffer(SPLATS_AT_ONCE * size_of::<Splat>(), wgpu::BufferUsages::STORAGE),
            cells: gpu.buffer(size_of::<u32>(), wgpu::BufferUsages::STORAGE),
            software_counts: None,
            tracer: None,
            marks: Vec::new(),
        }
    }

    /// Counts one budget's worth more. True when every trail is in.
    pub fn advance(&mut self, gpu: &Gpu, layer: &TrailLayer, tile: &Tile) -> bool {
        // A window larger than the largest buffer gets coarser cells; pictures are tiled to avoid that.
        let most_cells = gpu.device.limits().max_storage_buffer_binding_size / bytes_per_cell(layer);
        let size_at = |coarseness: u32| tile.size.map(|side| side.div_ceil(coarseness));
        let finest =
            if self.target.is_direct() { (tile.pixels_per_logical.round() as u32).max(1) } else { 1 };
        let coarseness = (finest..64)
            .find(|&step| size_at(step).map(u64::from).iter().product::<u64>() <= most_cells)
            .unwrap_or(64);
        let (size, cells_per_pixel) = (size_at(coarseness), 1.0 / f64::from(coarseness));
        let scale = tile.pixels_per_logical * cells_per_pixel;
        let cell_from_canvas = DAffine2::from_scale_angle_translation(
            Point::splat(scale),
            0.0,
            -Point::from(tile.offset.map(f64::from)) * cells_per_pixel,
        );
        let half_width = (layer.width * scale as f32 / 2.0).max(0.5);
        let framing = Framing {
            identity: layer.identity,
            cell_from_trail: cell_from_canvas * layer.canvas_from_trail,
            size,
            half_width,
            tone_count: layer.tones.len() as u32,
        };

        let kept = self
            .tracer
            .take()
            .filter(|tracer| tracer.framing == framing && tracer.revealed <= layer.revealed);
        let mut tracer = kept.unwrap_or_else(|| {
            self.clear(gpu, size, bytes_per_cell(layer));
            let is_for_processor = gpu.is_software() && layer.source.count() >= FEWEST_FOR_PROCESSOR;
            self.software_counts = is_for_processor.then(|| SoftwareCounts::new(framing));
            Tracer::new(framing, layer.source.count())
        });
        let marks = tracer.marks(layer);
        let mut splats: Vec<Splat> = std::mem::replace(&mut self.marks, marks);
        splats.iter_mut().for_each(|mark| mark.weight = -mark.weight);
        splats.extend(&self.marks);
        let budget = match self.software_counts {
            Some(_) => PROCESSOR_BUDGET,
            None if gpu.is_software() => SOFTWARE_BUDGET,
            None => HARDWARE_BUDGET,
        };
        tracer.trace(layer, budget, splats.len() + SPLATS_AT_ONCE, &mut splats);
        let changed = match &mut self.software_counts {
            Some(counts) => counts.add(&splats),
            None => self.count_on_device(gpu, &splats, &framing),
        };

        let count = layer.source.count().max(1) as f32;
        let exposure = Exposure {
            tones: std::array::from_fn(|tone| {
                layer.tones.get(tone).map_or([0.0; 4], |&[red, green, blue]| [red, green, blue, 0.0])
            }),
            tone_count: framing.tone_count,
            width: size[0],
            threads_per_unit: 1.0 / (UNITS_PER_THREAD * tracer.share_counted()),
            crowd: (0.018 * count).max(6.0),
            // The more trails there are, the fainter one must be for the rest to have room above it.
            lone_brightness: (0.74 - 0.135 * count.log10()).clamp(0.15, 0.5),
            brightness: layer.brightness,
            padding: [0.0; 2],
        };
        self.light.invalidate(&changed, exposure);
        self.tracer.insert(tracer).is_done()
    }

    /// Gives the device whatever the processor has counted since the last time.
    pub fn send_counts(&mut self, gpu: &Gpu) {
        if let Some(counts) = &mut self.software_counts {
            counts.send(gpu, &self.cells);
        }
    }

    /// The light of what has been counted so far.
    pub fn light(&mut self, gpu: &Gpu, encoder: &mut wgpu::CommandEncoder) -> &TrailLight {
        self.send_counts(gpu);
        self.light.update(gpu, encoder, &self.cells);
        &self.light
    }

    fn clear(&mut self, gpu: &Gpu, [width, height]: [u32; 2], cell_bytes: u64) {
        self.marks.clear();
        let bytes = u64::from(width) * u64::from(height) * cell_bytes;
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        if self.cells.size() == bytes {
            encoder.clear_buffer(&self.cells, 0, None);
        } else {
            self.cells = gpu.buffer(bytes as usize, wgpu::BufferUsages::STORAGE);
        }
        self.light.clear(gpu, &mut encoder, [width, height]);
        gpu.queue.submit([encoder.finish()]);
    }

    /// Returns the region that has changed.
    fn count_on_device(&self, gpu: &Gpu, splats: &[Splat], framing: &Framing) -> Region {
        splats.chunks(SPLATS_AT_ONCE).for_each(|splats| self.dispatch(gpu, splats, framing));
        let mut changed = Region::empty(framing.size);
        for splat in splats {
            changed.include(splat.ends, framing.margin());
        }
        changed
    }

    fn dispatch(&self, gpu: &Gpu, splats: &[Splat], framing: &Framing) {
        let Framing { size, half_width, tone_count, .. } = *framing;
        let batch = Batch { size, count: splats.len() as u32, half_width, tone_count, padding: [0; 3] };
        gpu.queue.write_buffer(&self.batch, 0, bytemuck::bytes_of(&batch));
        gpu.queue.write_buffer(&self.splats, 0, bytemuck::cast_slice(splats));
        let resources = [&self.batch, &self.splats, &self.cells].map(wgpu::Buffer::as_entire_binding);
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&self.count);
        pass.set_bind_group(0, &gpu.bind(&self.count.get_bind_group_layout(0), resources), &[]);
        pass.dispatch_workgroups(splats.len().div_ceil(WORKGROUP) as u32, 1, 1);
        drop(pass);
        gpu.queue.submit([encoder.finish()]);
    }
}
