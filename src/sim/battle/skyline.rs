//! A coarse outline of the top of the rock, which tells at once that most shots and airships are clear of it.

use crate::math::geometry::Rect;
use crate::sim::terrain::ground::Ground;

const COLUMNS: usize = 256;

/// The top of the highest segment in each of some equal columns.
#[derive(Debug)]
pub struct Skyline {
    left: f64,
    columns_per_m: f64,
    tops: [f64; COLUMNS],
    peak: f64,
}

impl Skyline {
    pub fn of(ground: &Ground) -> Self {
        let bounds = ground.bounds();
        let mut skyline = Self {
            left: bounds.min.x,
            columns_per_m: COLUMNS as f64 / bounds.size().x,
            tops: [f64::NEG_INFINITY; COLUMNS],
            peak: bounds.max.y,
        };
        for [a, b] in ground.segments() {
            let Rect { min, max } = Rect::spanning(a, b);
            for column in skyline.column(min.x)..=skyline.column(max.x) {
                skyline.tops[column] = skyline.tops[column].max(max.y);
            }
        }
        skyline
    }

    /// The columns at the ends go on for ever.
    #[inline]
    fn column(&self, x: f64) -> usize {
        (((x - self.left) * self.columns_per_m) as i32).clamp(0, COLUMNS as i32 - 1) as usize
    }

    /// If so, the area overlaps the box of no segment.
    #[inline]
    pub fn is_under(&self, area: Rect) -> bool {
        if area.min.y > self.peak {
            return true;
        }
        let [first, last] = [area.min.x, area.max.x].map(|x| self.column(x));
        // A shot's area is in one column or two, and a loop of either length would often be mispredicted.
        (self.tops[first] < area.min.y) & (self.tops[last] < area.min.y)
            && (first + 1..last).all(|column| self.tops[column] < area.min.y)
    }
}
