//! Points, boxes and segments in the plane.

pub use glam::{DVec2 as Point, dvec2 as point};

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Rect {
    pub min: Point,
    pub max: Point,
}

impl Rect {
    pub const EMPTY: Self = Self { min: Point::INFINITY, max: Point::NEG_INFINITY };

    pub fn new(x: f64, y: f64, width: f64, height: f64) -> Self {
        Self { min: point(x, y), max: point(x + width, y + height) }
    }

    pub fn around(points: impl IntoIterator<Item = Point>) -> Self {
        points.into_iter().fold(Self::EMPTY, Self::including)
    }

    /// The box with these opposite corners.
    pub fn spanning(a: Point, b: Point) -> Self {
        Self { min: a.min(b), max: a.max(b) }
    }

    pub fn centred(centre: Point, size: Point) -> Self {
        Self { min: centre - size / 2.0, max: centre + size / 2.0 }
    }

    pub fn including(self, at: Point) -> Self {
        self.union(Self { min: at, max: at })
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn grown(self, margin: f64) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    pub fn size(self) -> Point {
        self.max - self.min
    }

    pub fn centre(self) -> Point {
        (self.min + self.max) / 2.0
    }

    pub fn contains(self, at: Point) -> bool {
        self.overlaps(Self { min: at, max: at })
    }

    pub fn overlaps(self, other: Self) -> bool {
        (self.min.x <= other.max.x)
            & (other.min.x <= self.max.x)
            & (self.min.y <= other.max.y)
            & (other.min.y <= self.max.y)
    }

    /// Zero inside it, and infinite if it is empty.
    pub fn distance_squared(self, at: Point) -> f64 {
        (self.min - at).max(at - self.max).max(Point::ZERO).length_squared()
    }

    pub fn corners(self) -> [Point; 4] {
        [self.min, point(self.max.x, self.min.y), self.max, point(self.min.x, self.max.y)]
    }

    /// The fractions of the way from `from` to `to` at which that segment enters and leaves the box.
    pub fn clip(self, from: Point, to: Point) -> Option<(f64, f64)> {
        let (mut enter, mut leave) = (0f64, 1f64);
        for axis in 0..2 {
            let travel = to[axis] - from[axis];
            let (low, high) = (self.min[axis] - from[axis], self.max[axis] - from[axis]);
            if travel != 0.0 {
                let (a, b) = (low / travel, high / travel);
                (enter, leave) = (enter.max(a.min(b)), leave.min(a.max(b)));
            } else if low > 0.0 || high < 0.0 {
                return None;
            }
        }
        (enter <= leave).then_some((enter, leave))
    }
}

pub fn lerp<T>(from: T, to: T, fraction: f64) -> T
where
    T: Copy + std::ops::Add<Output = T> + std::ops::Sub<Output = T> + std::ops::Mul<f64, Output = T>,
{
    from + (to - from) * fraction
}

/// Eases from 0 to 1 as `fraction` does, starting and ending at rest.
pub fn smoothstep(fraction: f64) -> f64 {
    let t = fraction.clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

pub fn nearest_on_segment(at: Point, a: Point, b: Point) -> Point {
    let length_squared = a.distance_squared(b);
    if length_squared == 0.0 {
        return a;
    }
    lerp(a, b, ((at - a).dot(b - a) / length_squared).clamp(0.0, 1.0))
}

pub fn distance_to_segment(at: Point, a: Point, b: Point) -> f64 {
    at.distance(nearest_on_segment(at, a, b))
}

/// How far along `from`..`to` it meets `a`..`b`. Parallel segments do not meet.
pub fn crossing(from: Point, to: Point, a: Point, b: Point) -> Option<f64> {
    let (travel, edge) = (to - from, b - a);
    let determinant = travel.perp_dot(edge);
    let along_travel = (a - from).perp_dot(edge) / determinant;
    let along_edge = (a - from).perp_dot(travel) / determinant;
    ((0.0..=1.0).contains(&along_travel) && (0.0..=1.0).contains(&along_edge)).then_some(along_travel)
}

/// The height at `x` of the line through `a` and `b`.
pub fn height_on_line(a: Point, b: Point, x: f64) -> f64 {
    a.y + (b.y - a.y) * ((x - a.x) / (b.x - a.x))
}

pub fn path_length(points: &[Point]) -> f64 {
    points.array_windows().map(|[a, b]| a.distance(*b)).sum()
}

/// Drops the points that are within `tolerance` of the line that remains (Douglas and Peucker).
pub fn simplified(points: &[Point], tolerance: f64) -> Vec<Point> {
    // Spans of bounded length keep the worst case, a long zigzag, linear.
    const SPAN: usize = 512;
    let Some(last) = points.len().checked_sub(1) else { return Vec::new() };
    let mut spans: Vec<_> =
        (0..last).step_by(SPAN).rev().map(|from| (from, (from + SPAN).min(last))).collect();
    let mut kept = vec![points[0]];
    while let Some((from, to)) = spans.pop() {
        let offsets = (from + 1..to).map(|i| (distance_to_segment(points[i], points[from], points[to]), i));
        match offsets.max_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((offset, split)) if offset > tolerance => spans.extend([(split, to), (from, split)]),
            _ => kept.push(points[to]),
        }
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn segments_cross_only_within_both() {
        let (a, b) = (point(1.0, -1.0), point(1.0, 1.0));
        assert_eq!(crossing(Point::ZERO, point(4.0, 0.0), a, b), Some(0.25));
        assert_eq!(crossing(Point::ZERO, point(0.5, 0.0), a, b), None);
        assert_eq!(crossing(Point::ZERO, point(0.0, 1.0), a, b), None);
        assert_eq!(crossing(a, a, a, a), None);
    }

    #[test]
    fn clipping_finds_where_a_segment_is_inside() {
        let rect = Rect::new(1.0, -1.0, 2.0, 2.0);
        assert_eq!(rect.clip(Point::ZERO, point(4.0, 0.0)), Some((0.25, 0.75)));
        assert_eq!(rect.clip(point(0.0, 2.0), point(4.0, 2.0)), None);
    }

    #[test]
    fn simplifying_keeps_corners_and_drops_the_rest() {
        let line = [(0.0, 0.0), (1.0, 0.01), (2.0, 0.0), (3.0, 2.0), (4.0, 0.0)].map(Point::from);
        assert_eq!(simplified(&line, 0.1), [line[0], line[2], line[3], line[4]]);
    }
}
