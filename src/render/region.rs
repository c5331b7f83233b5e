//! The part of a grid that splats have touched, so that the rest need not be drawn.

use std::ops::Range;

pub const ROWS_PER_BAND: u32 = 32;

/// The columns from the first touched cell to the last, for each band of rows.
pub struct Region {
    size: [u32; 2],
    bands: Vec<Range<u32>>,
}

impl Region {
    pub fn empty(size: [u32; 2]) -> Self {
        Self { size, bands: vec![size[0]..0; size[1].div_ceil(ROWS_PER_BAND) as usize] }
    }

    /// Takes in the box between two corners, with a margin. Returns the bands that it touches.
    #[inline]
    pub fn include(&mut self, [a, b]: [[f32; 2]; 2], margin: f32) -> Range<usize> {
        let [columns, rows] = [0, 1].map(|axis| {
            let (least, most) = (a[axis].min(b[axis]) - margin, a[axis].max(b[axis]) + margin + 1.0);
            least as u32..(most as u32).min(self.size[axis])
        });
        if columns.is_empty() || rows.is_empty() {
            return 0..0;
        }
        let bands = (rows.start / ROWS_PER_BAND) as usize..rows.end.div_ceil(ROWS_PER_BAND) as usize;
        for band in &mut self.bands[bands.clone()] {
            *band = band.start.min(columns.start)..band.end.max(columns.end);
        }
        bands
    }

    /// The columns of each band, from the top down.
    pub fn bands(&self) -> &[Range<u32>] {
        &self.bands
    }

    pub fn add(&mut self, other: &Self) {
        for (band, other) in self.bands.iter_mut().zip(&other.bands) {
            *band = band.start.min(other.start)..band.end.max(other.end);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.bands.iter().all(Range::is_empty)
    }

    /// Runs a whole-screen pipeline over just the region, stretched to a target of some size.
    pub fn cover(
        &self,
        pass: &mut wgpu::RenderPass,
        pipeline: &wgpu::RenderPipeline,
        bindings: &wgpu::BindGroup,
        size: [u32; 2],
    ) {
        // Rounding to the nearest takes just the pixels whose centres are in the cells.
        let pixel = |axis: usize, cell: u32| {
            (f64::from(cell.min(self.size[axis]) * size[axis]) / f64::from(self.size[axis])).round() as u32
        };
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, bindings, &[]);
        for (index, band) in (0..).zip(&self.bands).filter(|(_, band)| !band.is_empty()) {
            let [left, right] = [band.start, band.end].map(|column| pixel(0, column));
            let [top, bottom] = [index, index + 1].map(|index| pixel(1, index * ROWS_PER_BAND));
            pass.set_scissor_rect(left, top, right - left, bottom - top);
            pass.draw(0..3, 0..1);
        }
        pass.set_scissor_rect(0, 0, size[0], size[1]);
    }
}
