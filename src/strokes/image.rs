//! A finished picture.

pub const MAX_SIDE: u32 = 16_384;

/// Rows from the top, in 8-bit RGB.
#[derive(Clone, PartialEq)]
pub struct Image {
    pub size: [u32; 2],
    pub pixels: Vec<[u8; 3]>,
}

impl Image {
    pub fn black(size: [u32; 2]) -> Self {
        Self { size, pixels: vec![[0; 3]; size[0] as usize * size[1] as usize] }
    }

    pub fn row_mut(&mut self, y: u32) -> &mut [[u8; 3]] {
        let width = self.size[0] as usize;
        &mut self.pixels[y as usize * width..][..width]
    }
}
