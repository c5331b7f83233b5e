//! What the dot and cross products say about directions. Angles are degrees clockwise, with y up.
//!
//! Every function takes vectors of no length, and gives the same bits on every machine.

use super::geometry::{Point, height_on_line, point};

/// The dot product in any number of dimensions.
#[inline]
pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// The turn from one direction to another, in ±180. Zero if either has no length.
pub fn signed_degrees(from: Point, to: Point) -> f64 {
    // Adding zero clears the sign of a negative zero, which `atan2` would take for half a turn.
    libm::atan2(to.perp_dot(from) + 0.0, from.dot(to) + 0.0).to_degrees()
}

/// How far clockwise from straight up a vector points. The reverse of `heading`.
pub fn bearing(vector: Point) -> f64 {
    signed_degrees(Point::Y, vector)
}

/// The unit vector that is so far clockwise from straight up.
pub fn heading(degrees: f64) -> Point {
    libm::sincos(degrees.to_radians()).into()
}

/// Turned clockwise.
pub fn turned(vector: Point, degrees: f64) -> Point {
    let Point { x: sin, y: cos } = heading(degrees);
    vector * cos - vector.perp() * sin
}

/// The part of `vector` that lies along `onto`. Nothing lies along a vector of no length.
pub fn projected(vector: Point, onto: Point) -> Point {
    let share = vector.dot(onto) / onto.length_squared();
    if share.is_finite() { onto * share } else { Point::ZERO }
}

/// The vector after a bounce off a surface. The normal may have any length; with none, nothing changes.
pub fn reflected(vector: Point, normal: Point) -> Point {
    vector - 2.0 * projected(vector, normal)
}

/// How much of each axis adds up to `vector`. Parallel axes give no one answer.
pub fn components(vector: Point, [first, second]: [Point; 2]) -> Option<Point> {
    let area = first.perp_dot(second);
    // Rounding leaves parallel axes a sliver of area.
    (area.abs() > 1e-12 * first.length() * second.length())
        .then(|| point(vector.perp_dot(second), first.perp_dot(vector)) / area)
}

/// Whether an eye sees what is at `offset` from it, edges included. One that faces no way sees nothing.
pub fn within_cone(offset: Point, facing: Point, half_angle_degrees: f64, range: f64) -> bool {
    facing != Point::ZERO
        && offset.length() <= range
        && signed_degrees(facing, offset).abs() <= half_angle_degrees
}

/// Where a ray straight up from `at` crosses the edges of a polygon.
pub fn crossings_above(at: Point, polygon: &[Point]) -> impl Iterator<Item = Point> {
    let edges = polygon.iter().zip(polygon.iter().cycle().skip(1));
    // An edge owns its left end but not its right, so a ray through a corner is not counted twice.
    edges
        .filter(move |(a, b)| (a.x <= at.x) != (b.x <= at.x))
        .map(move |(&a, &b)| at.with_y(height_on_line(a, b, at.x)))
        .filter(move |crossing| crossing.y > at.y)
}

/// The polygon may be concave, and may wind either way.
pub fn is_inside(at: Point, polygon: &[Point]) -> bool {
    crossings_above(at, polygon).count() % 2 == 1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn angles_run_clockwise_from_straight_up() {
        let turns = [Point::X, -Point::X, -Point::Y, Point::ONE].map(|to| signed_degrees(Point::Y, to));
        assert_eq!(turns, [90.0, -90.0, 180.0, 45.0]);
        assert!(heading(30.0).abs_diff_eq(point(0.5, 0.75f64.sqrt()), 1e-15));
    }

    #[test]
    fn vectors_are_split_and_bounced() {
        assert_eq!(projected(point(3.0, 1.0), point(5.0, 5.0)), point(2.0, 2.0));
        assert_eq!(reflected(point(3.0, -4.0), point(0.0, 7.0)), point(3.0, 4.0));
        assert_eq!(components(point(5.0, 3.0), [point(2.0, 0.0), Point::ONE]), Some(point(1.0, 3.0)));
        assert_eq!(components(Point::X, [point(0.1, 0.7), point(0.3, 2.1)]), None);
    }

    #[test]
    fn a_cone_ends_at_its_angle_and_its_range() {
        let offsets = [(3.0, 4.0), (-3.0, 4.0), (4.0, 3.0), (0.0, 5.1), (0.0, -1.0), (0.0, 0.0)];
        let seen = offsets.map(|offset| within_cone(offset.into(), Point::Y, 40.0, 5.0));
        assert_eq!(seen, [true, true, false, false, false, true]);
    }

    #[test]
    fn a_notch_is_outside_and_a_ray_through_a_corner_counts_once() {
        let notched = [(0.0, 0.0), (4.0, 0.0), (4.0, 4.0), (2.0, 2.0), (0.0, 4.0)].map(Point::from);
        let places = [(2.0, 1.0), (2.0, 3.0), (2.0, -1.0), (3.5, 3.0), (5.0, 1.0)];
        assert_eq!(places.map(|at| is_inside(at.into(), &notched)), [true, false, false, true, false]);
        assert!(!is_inside(Point::ZERO, &[]) && !is_inside(Point::ZERO, &[Point::ZERO; 3]));
    }

    #[test]
    fn vectors_of_no_length_give_plain_answers() {
        let (none, some) = (Point::ZERO, point(-3.0, -4.0));
        assert_eq!([signed_degrees(none, some), signed_degrees(some, none)], [0.0; 2]);
        assert_eq!([projected(some, none), projected(none, some), reflected(some, none)], [none, none, some]);
        assert_eq!(components(some, [none, Point::X]), None);
        assert!(!within_cone(some, none, 180.0, 9.0));
    }
}
