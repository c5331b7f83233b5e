//! What the layers of a frame are drawn into, which decides their format and how they blend.

use super::Quality;
use super::gpu::{ADD, LIGHT_FORMAT, blend};

/// At high quality layers are drawn as light, from which the glow and then the picture are made. At low they
/// go straight into the picture. That saves two passes over every pixel, but light can neither glow nor add up.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Target {
    pub quality: Quality,
    pub picture_format: wgpu::TextureFormat,
    pub paper: bool,
}

impl Target {
    pub fn is_direct(self) -> bool {
        self.quality == Quality::Low
    }

    pub fn format(self) -> wgpu::TextureFormat {
        if self.is_direct() { self.picture_format } else { LIGHT_FORMAT }
    }

    /// The overrides of `frame.wgsl`.
    pub fn constants(self) -> [(&'static str, f64); 3] {
        let is_linear = self.picture_format.has_srgb_suffix();
        [("paper", self.paper), ("linear_picture", is_linear), ("direct", self.is_direct())]
            .map(|(name, is_set)| (name, is_set.into()))
    }

    /// Keeps whichever has more light, which in a picture on paper is the darker.
    pub fn brighter(self) -> wgpu::BlendState {
        blend(if self.is_direct() && self.paper {
            wgpu::BlendOperation::Min
        } else {
            wgpu::BlendOperation::Max
        })
    }

    pub fn adding(self) -> wgpu::BlendState {
        if self.is_direct() { self.brighter() } else { ADD }
    }

    /// What it holds for some light. This mirrors `shown` in `frame.wgsl`.
    pub fn value_of(self, light: f32) -> f32 {
        let root = light.clamp(0.0, 1.0).sqrt();
        let level = if self.paper { 1.0 - root } else { root };
        match (self.is_direct(), self.picture_format.has_srgb_suffix()) {
            (false, _) => light,
            (true, false) => level,
            (true, true) => level * (level * (level * 0.3053 + 0.6822) + 0.0125),
        }
    }
}
