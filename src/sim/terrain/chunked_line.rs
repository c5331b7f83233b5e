//! A long line of points, kept in chunks so that an edit costs only as much as the stretch that it touches.

use crate::math::geometry::{Point, Rect};

const CHUNK_POINTS: usize = 256;

/// The line runs mostly from left to right, and may double back.
#[derive(Debug)]
pub struct ChunkedLine(Vec<Chunk>);

#[derive(Debug)]
struct Chunk {
    points: Vec<Point>,
    /// No point up to its end is further right.
    rightmost: f64,
    /// No point from its start on is further left.
    leftmost: f64,
}

impl ChunkedLine {
    /// It is cut into chunks by its first edit, and only if it is long.
    pub fn new(points: Vec<Point>) -> Self {
        Self(vec![Chunk { points, rightmost: f64::INFINITY, leftmost: f64::NEG_INFINITY }])
    }

    /// `change` gets the part of the line that holds all between two values of x, with a point beyond each of
    /// them unless the line ends there. It must not reach further to either side than that part did.
    pub fn edit<T>(&mut self, [left, right]: [f64; 2], change: impl FnOnce(&mut Vec<Point>) -> T) -> T {
        if let [Chunk { points, .. }] = &mut self.0[..]
            && points.len() <= CHUNK_POINTS
        {
            return change(points);
        }
        let first = self.0.partition_point(|chunk| chunk.rightmost < left).saturating_sub(1);
        let end = (self.0.partition_point(|chunk| chunk.leftmost <= right) + 1).min(self.0.len());
        let mut points = joined(&self.0[first..end]);
        let result = change(&mut points);
        let before = self.0[..first].last().map_or(f64::NEG_INFINITY, |chunk| chunk.rightmost);
        let after = self.0.get(end).map_or(f64::INFINITY, |chunk| chunk.leftmost);
        self.0.splice(first..end, chunks(&points, [before, after]));
        result
    }

    pub fn into_points(mut self) -> Vec<Point> {
        if self.0.len() == 1 { self.0.remove(0).points } else { joined(&self.0) }
    }
}

fn joined(chunks: &[Chunk]) -> Vec<Point> {
    chunks.iter().map(|chunk| &chunk.points[..]).collect::<Vec<_>>().concat()
}

/// The points follow some which reach to `rightmost`, and precede some which reach to `leftmost`.
fn chunks(points: &[Point], [mut rightmost, mut leftmost]: [f64; 2]) -> Vec<Chunk> {
    let chunk = |points: &[Point]| {
        let Rect { min, max } = Rect::around(points.iter().copied());
        rightmost = rightmost.max(max.x);
        Chunk { points: points.to_vec(), rightmost, leftmost: min.x }
    };
    let mut chunks: Vec<Chunk> = points.chunks(CHUNK_POINTS).map(chunk).collect();
    for chunk in chunks.iter_mut().rev() {
        leftmost = leftmost.min(chunk.leftmost);
        chunk.leftmost = leftmost;
    }
    chunks
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::geometry::point;
    use crate::math::random::{Purpose, Random};

    #[test]
    fn edits_see_little_of_the_line_and_do_what_they_would_to_all_of_it() {
        let random = &mut Random::stream(0, Purpose::Ground, 0, 0);
        let mut whole: Vec<_> =
            (0..20_000).map(|x| point(f64::from(x) + random.range(0.0, 400.0), 0.0)).collect();
        let mut line = ChunkedLine::new(whole.clone());
        line.edit([0.0; 2], |_| {});
        for _ in 0..300 {
            let left = random.range(-200.0, 20_500.0);
            let (span, count) = ([left, left + random.range(0.0, 300.0)], random.index(300));
            // It uses the points on either side, so it shows if one is missing.
            let change = |points: &mut Vec<Point>| {
                let from = points.iter().position(|at| at.x >= span[0])?.checked_sub(1)?;
                let to = points.iter().rposition(|at| at.x <= span[1])? + 1;
                let middle = points[from].midpoint(*points.get(to).filter(|_| from < to)?) + Point::Y;
                points.splice(from + 1..to, vec![middle; count]);
                Some(points.len())
            };
            let (seen, all) = (line.edit(span, change), change(&mut whole));
            assert!(seen.is_some() == all.is_some() && seen < Some(5_000), "{seen:?}");
        }
        assert!(line.into_points() == whole);
    }
}
