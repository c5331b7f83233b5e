//! Pictures of any size, drawn offscreen in tiles that the adapter can hold.

use image::RgbImage;

use super::density::bytes_per_cell;
use super::gpu::size_of_view;
use super::{Gpu, Renderer, Tile, adapters};
use crate::error::{Error, Result};
use crate::strokes::list::DisplayList;

pub const PICTURE_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
/// Keeps a tile's textures and counts to a few hundred megabytes.
const MAX_TILE_SIDE: u32 = 2_880;

impl Renderer {
    /// A renderer for pictures, on an adapter of its own. It needs no display.
    pub fn offscreen() -> Result<Self> {
        adapters::first_that_works(&adapters::headless_instance(), |gpu| Self::new(gpu, PICTURE_FORMAT))
    }

    /// With the renderer that is kept, or with a new one if there is none or its device has been lost. `tell`
    /// is given the share that is drawn.
    pub fn capture_keeping(
        kept: &mut Option<Self>,
        list: &DisplayList,
        size: [u32; 2],
        tell: &dyn Fn(f64),
    ) -> Result<RgbImage> {
        if let Some(Ok(image)) = kept.as_mut().map(|renderer| renderer.capture_telling(list, size, tell)) {
            return Ok(image);
        }
        // DirectX gives no new device while a lost one is held.
        *kept = None;
        let mut renderer = Self::offscreen()?;
        renderer.capture_telling(list, size, tell).inspect(|_| *kept = Some(renderer))
    }

    pub fn capture(&mut self, list: &DisplayList, size: [u32; 2]) -> Result<RgbImage> {
        self.capture_telling(list, size, &|_| {})
    }

    fn capture_telling(
        &mut self,
        list: &DisplayList,
        size: [u32; 2],
        tell: &dyn Fn(f64),
    ) -> Result<RgbImage> {
        let limits = self.gpu.device.limits();
        let cell_bytes = list.trails.as_ref().map_or(1, bytes_per_cell);
        let fits_counts = (limits.max_storage_buffer_binding_size / cell_bytes).isqrt() as u32;
        self.capture_in_tiles(list, size, MAX_TILE_SIDE.min(self.gpu.largest_side()).min(fits_counts), tell)
    }

    /// Lists that stand side by side, and fill `size` together.
    pub fn capture_panels(&mut self, panels: &[DisplayList], size: [u32; 2]) -> Result<RgbImage> {
        if let [whole] = panels {
            return self.capture(whole, size);
        }
        let (mut image, mut left) = (RgbImage::new(size[0], size[1]), 0);
        for panel in panels {
            let width = ((panel.size.x / panel.size.y * f64::from(size[1])).round() as u32).max(1);
            image::imageops::replace(&mut image, &self.capture(panel, [width, size[1]])?, left, 0);
            left += i64::from(width);
        }
        Ok(image)
    }

    pub(super) fn capture_in_tiles(
        &mut self,
        list: &DisplayList,
        size: [u32; 2],
        tile_side: u32,
        tell: &dyn Fn(f64),
    ) -> Result<RgbImage> {
        let (whole, longest) = (Tile::whole(list, size), size[0].max(size[1]));
        if longest > tile_side && list.glow > 0.0 {
            // The whole picture, drawn small, gives the glow for every tile.
            self.draw_offscreen(
                list,
                &Tile::whole(list, size.map(|side| (side * tile_side).div_ceil(longest))),
            )?;
        }
        let mut image = RgbImage::new(size[0], size[1]);
        for top in (0..size[1]).step_by(tile_side as usize) {
            for left in (0..size[0]).step_by(tile_side as usize) {
                let tile = Tile {
                    offset: [left, top],
                    size: [tile_side.min(size[0] - left), tile_side.min(size[1] - top)],
                    ..whole
                };
                let view = self.draw_offscreen(list, &tile)?;
                read_back(&self.gpu, &view, tile.offset, &mut image)?;
                let drawn = f64::from(top)
                    + f64::from(tile.size[1]) * f64::from(left + tile.size[0]) / f64::from(size[0]);
                tell(drawn / f64::from(size[1]));
            }
        }
        Ok(image)
    }

    fn draw_offscreen(&mut self, list: &DisplayList, tile: &Tile) -> Result<wgpu::TextureView> {
        let view = self.gpu.texture(tile.size, self.format);
        self.count_all_trails(list, tile)?;
        self.draw_tile(list, tile, &view);
        Ok(view)
    }
}

fn read_back(gpu: &Gpu, view: &wgpu::TextureView, [left, top]: [u32; 2], image: &mut RgbImage) -> Result<()> {
    let [width, height] = size_of_view(view);
    let row_bytes = (4 * width).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
    let buffer = gpu.buffer((row_bytes * height) as usize, wgpu::BufferUsages::MAP_READ);
    let layout =
        wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(row_bytes), rows_per_image: None };
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    encoder.copy_texture_to_buffer(
        view.texture().as_image_copy(),
        wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
        view.texture().size(),
    );
    gpu.queue.submit([encoder.finish()]);
    buffer.map_async(wgpu::MapMode::Read, .., |_| {});
    gpu.wait()?;
    let bytes = buffer
        .get_mapped_range(..)
        .map_err(|error| Error::failure(format!("cannot read the picture from {}: {error}", gpu.name())))?;
    for (y, row) in (top..).zip(bytes.chunks_exact(row_bytes as usize)) {
        for (x, &[red, green, blue, _]) in (left..left + width).zip(row.as_chunks().0) {
            image.put_pixel(x, y, [red, green, blue].into());
        }
    }
    Ok(())
}
