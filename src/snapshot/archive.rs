//! The pilots that a run keeps, as places on its map or its front. There is one for each ghost of the swarm.

use crate::math::geometry::{Point, Rect};
use crate::train::fitness::measures::Measure;

pub struct ArchiveView {
    pub measures: [Measure; 2],
    /// The bounds are in the measures' units.
    pub bounds: Rect,
    /// None for a front.
    pub cell_size: Option<Point>,
    pub pilots: Vec<PlacedPilot>,
}

pub struct PlacedPilot {
    /// Its `id` in `archive.csv`. One that is only bred from has none.
    pub id: Option<usize>,
    /// Its measures, or the centre of its cell.
    pub place: Point,
    /// Its place along the front or the map's diagonal, from 0 to 1.
    pub rank: f32,
}
