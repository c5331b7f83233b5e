//! Counts splats on the processor, as `splat.wgsl` does on a graphics card.
//!
//! A software adapter runs that shader's atomic additions one at a time and all over memory. Here each band of rows
//! belongs to one thread, so it needs no atomics and stays in that core's cache.

use std::ops::Range;

use rayon::prelude::*;

use super::gpu::Gpu;
use super::region::{ROWS_PER_BAND, Region};
use super::tracer::{Framing, Splat};

/// Places across a splat are in fixed point, with this many bits for the fraction of a cell.
const FRACTION_BITS: u32 = 24;
const CELL: i64 = 1 << FRACTION_BITS;

pub struct SoftwareCounts {
    framing: Framing,
    bands: Vec<Band>,
    /// Where the device's buffer is behind these counts.
    unsent: Region,
}

struct Band {
    rows: Range<i32>,
    /// Laid out as in the device's buffer. It is empty until a splat touches the band.
    counts: Vec<u32>,
    waiting: Vec<Splat>,
}

/// The cells that a band has along one axis, and how far apart their counts are.
struct Axis {
    cells: Range<i32>,
    stride: usize,
}

impl SoftwareCounts {
    pub fn new(framing: Framing) -> Self {
        let height = framing.size[1];
        let band = |top: u32| Band {
            rows: top as i32..(top + ROWS_PER_BAND).min(height) as i32,
            counts: Vec::new(),
            waiting: Vec::new(),
        };
        let bands = (0..height).step_by(ROWS_PER_BAND as usize).map(band).collect();
        Self { framing, bands, unsent: Region::empty(framing.size) }
    }

    /// Returns the region that has changed.
    pub fn add(&mut self, splats: &[Splat]) -> Region {
        let (framing, mut changed) = (&self.framing, Region::empty(self.framing.size));
        for splat in splats {
            for band in &mut self.bands[changed.include(splat.ends, framing.margin())] {
                band.waiting.push(*splat);
            }
        }
        if !changed.is_empty() {
            self.bands.par_iter_mut().with_max_len(1).for_each(|band| band.count_waiting(framing));
        }
        self.unsent.add(&changed);
        changed
    }

    /// Brings the device's buffer up to date.
    pub fn send(&mut self, gpu: &Gpu, cells: &wgpu::Buffer) {
        let unsent = std::mem::replace(&mut self.unsent, Region::empty(self.framing.size));
        let tones = self.framing.tone_count as usize;
        let row_length = self.framing.size[0] as usize * tones;
        for (band, columns) in
            self.bands.iter().zip(unsent.bands()).filter(|(_, columns)| !columns.is_empty())
        {
            let part = columns.start as usize * tones..columns.end as usize * tones;
            for (row, counts) in band.rows.clone().zip(band.counts.chunks(row_length)) {
                let offset = size_of::<u32>() * (row as usize * row_length + part.start);
                gpu.queue.write_buffer(cells, offset as u64, bytemuck::cast_slice(&counts[part.clone()]));
            }
        }
    }
}

impl Band {
    fn count_waiting(&mut self, framing: &Framing) {
        if self.waiting.is_empty() {
            return;
        }
        let (width, tones) = (framing.size[0] as usize, framing.tone_count as usize);
        let axes = [
            Axis { cells: 0..width as i32, stride: tones },
            Axis { cells: self.rows.clone(), stride: width * tones },
        ];
        self.counts.resize(self.rows.len() * width * tones, 0);
        for splat in self.waiting.drain(..) {
            let tone = splat.tone as usize;
            let upper = (splat.weight * (splat.tone - tone as f32)) as i32;
            walk(
                &mut self.counts[tone..],
                &axes,
                splat.ends,
                framing.half_width,
                splat.weight as i32 - upper,
            );
            if upper != 0 {
                walk(&mut self.counts[tone + 1..], &axes, splat.ends, framing.half_width, upper);
            }
        }
    }
}

/// The first cell whose centre is not before a place. `ceil` would be a call into the C library on plain x86-64.
fn first_centre_from(place: f32) -> i32 {
    let whole = (place - 0.5) as i32;
    whole + i32::from((whole as f32) < place - 0.5)
}

/// Walks a segment along its longer axis, and shares each step's weight among the cells that the line covers there.
#[inline(always)]
fn walk(counts: &mut [u32], axes: &[Axis; 2], [from, to]: [[f32; 2]; 2], half_width: f32, weight: i32) {
    let major = usize::from((to[1] - from[1]).abs() > (to[0] - from[0]).abs());
    let minor = 1 - major;
    let (along, across) = (&axes[major], &axes[minor]);
    let first = first_centre_from(from[major].min(to[major])).max(along.cells.start);
    let past = first_centre_from(from[major].max(to[major])).min(along.cells.end);
    if first >= past {
        return;
    }
    let slope = (to[minor] - from[minor]) / (to[major] - from[major]);
    let reach = half_width * (1.0 + slope * slope).sqrt();
    let middle = from[minor] + slope * (first as f32 + 0.5 - from[major]) - across.cells.start as f32;
    let [mut edge, step, thickness] =
        [middle - reach, slope, 2.0 * reach].map(|cells| (cells * CELL as f32) as i64);
    // Every step covers the same number of cells, the last perhaps by nothing, so that the branches are predictable.
    let covered = (thickness >> FRACTION_BITS) + 2;
    let (sign, full) = (i64::from(weight.signum()), i64::from(weight.abs()));
    let total = (thickness * full) >> FRACTION_BITS;
    for place in (first - along.cells.start) as usize..(past - along.cells.start) as usize {
        let mut left = total;
        let mut room = ((CELL - (edge & (CELL - 1))) * full) >> FRACTION_BITS;
        let lowest = edge >> FRACTION_BITS;
        for cell in lowest..lowest + covered {
            let amount = left.min(room);
            if (cell as usize) < across.cells.len() {
                let count = &mut counts[place * along.stride + cell as usize * across.stride];
                *count = count.wrapping_add((sign * amount) as u32);
            }
            (left, room) = (left - amount, full);
        }
        edge += step;
    }
}
