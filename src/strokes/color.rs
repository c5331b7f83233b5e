/// A colour as a screen shows it, with each channel from 0 to 1.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Color {
    pub rgb: [f32; 3],
    /// For a fill, how much it covers. For a line, how bright it is: above 1 it glows more.
    pub alpha: f32,
}

impl Color {
    pub const fn hex(code: u32) -> Self {
        let [_, red, green, blue] = code.to_be_bytes();
        Self { rgb: [red as f32 / 255.0, green as f32 / 255.0, blue as f32 / 255.0], alpha: 1.0 }
    }

    pub fn faded(self, factor: f64) -> Self {
        Self { alpha: self.alpha * factor.max(0.0) as f32, ..self }
    }

    pub fn toward(self, other: Self, fraction: f64) -> Self {
        let blend = |from: f32, to: f32| from + (to - from) * fraction.clamp(0.0, 1.0) as f32;
        Self {
            rgb: [0, 1, 2].map(|channel| blend(self.rgb[channel], other.rgb[channel])),
            alpha: blend(self.alpha, other.alpha),
        }
    }

    /// The light that it adds to black, with a gamma of two. On paper, the light that it takes from white.
    pub(super) fn light(self, paper: bool) -> [f32; 3] {
        self.rgb.map(|channel| if paper { 1.0 - channel } else { channel }).map(|channel| channel * channel)
    }
}
