//! One picture as plain data, in logical pixels with y down, ready for any renderer.

use std::ops::Range;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::DAffine2;

use super::TextStyle;
use crate::math::geometry::Point;

#[repr(C)]
#[derive(Debug, Clone, Copy, PartialEq, Pod, Zeroable)]
pub struct Line {
    pub from: [f32; 2],
    pub to: [f32; 2],
    pub light: [f32; 3],
    pub width: f32,
}

#[repr(C)]
#[derive(Debug, Clone, Copy, PartialEq, Pod, Zeroable)]
pub struct Vertex {
    pub at: [f32; 2],
    /// Light, then cover.
    pub color: [f32; 4],
}

/// Drawn in order.
#[derive(Debug, Clone, PartialEq)]
pub enum Layer {
    /// Where lines overlap the brighter one shows, so joins are no brighter than the rest.
    Lines(Range<u32>),
    /// Lines whose light adds up.
    Sparks(Range<u32>),
    /// Triangles that cover what is under them.
    Fill(Range<u32>),
    /// Triangles that cover it wholly, and so need not read it.
    Solid(Range<u32>),
    Trails,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct TrailPoint {
    pub at: Point,
    /// Its place along the layer's tones, from 0 to the index of the last.
    pub tone: f32,
}

/// Polylines too many to draw each frame. A renderer counts how many cross each pixel, once.
pub trait Trails: Send + Sync {
    fn count(&self) -> usize;
    /// Appends those of a trail's points that are in `range`.
    fn points(&self, trail: usize, range: Range<usize>, out: &mut Vec<TrailPoint>);
}

pub const MOST_TONES: usize = 5;

#[derive(Clone)]
pub struct TrailLayer {
    pub source: Arc<dyn Trails>,
    /// Equal identities promise equal trails, so that counts can be kept from frame to frame.
    pub identity: u64,
    pub canvas_from_trail: DAffine2,
    /// Only so many points of each trail are drawn. Raising it adds to the counts; lowering it starts again.
    pub revealed: usize,
    /// Short bright marks, counted for this frame only.
    pub marks: Vec<[TrailPoint; 2]>,
    /// Four of them, or `MOST_TONES`. Each costs a renderer a count for every pixel.
    pub tones: Vec<[f32; 3]>,
    pub width: f32,
    pub brightness: f32,
}

/// The words that some of the lines spell, for a format that can keep them as text.
#[derive(Debug, Clone, PartialEq)]
pub struct Text {
    pub words: String,
    /// Never empty.
    pub lines: Range<u32>,
    /// Its origin is the point that the text is aligned to, halfway up its capitals.
    pub canvas_from_text: DAffine2,
    pub style: TextStyle,
}

#[derive(Clone, Default)]
pub struct DisplayList {
    pub size: Point,
    pub background: [f32; 3],
    /// The finished picture is inverted, so that light becomes ink.
    pub paper: bool,
    pub glow: f32,
    pub lines: Vec<Line>,
    pub vertices: Vec<Vertex>,
    pub layers: Vec<Layer>,
    pub trails: Option<TrailLayer>,
    /// They are in the order of their lines. A renderer needs only the lines.
    pub texts: Vec<Text>,
}
