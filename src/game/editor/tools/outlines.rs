//! What a stroke or a pull does to the outline of the rock.

use super::GRIP_PX;
use crate::game::editor::level::Level;
use crate::math::geometry::{
    Point, Rect, crossing, distance_to_segment, nearest_on_segment, path_length, point, simplified,
    smoothstep,
};

/// A stroke that ends this near the ground, or its own beginning, is joined to it there.
const JOIN_PX: f64 = 40.0;
/// A pull reaches this far along the rock.
const BRUSH_PX: f64 = 80.0;
/// An outline may stray this far from the stroke that drew it.
const TOLERANCE_PX: f64 = 1.2;
/// A stroke that overshoots its beginning is closed if this share of its length lies in the loop.
const LOOP_SHARE: f64 = 0.7;

/// A stretch of rock that has been taken hold of.
pub struct Hold {
    /// Without one, it is the ground.
    island: Option<usize>,
    /// The outline with more points round the place that is held, and the share of the pull that each takes.
    shares: Vec<(Point, f64)>,
}

impl Hold {
    /// Takes hold of the outline that is nearest to a point.
    pub fn near(level: &Level, at: Point, pixel_m: f64) -> Self {
        let gap = |outline: &[Point]| nearest(outline, at).1.distance(at);
        let rings = level.islands().iter().map(|corners| opened_opposite(corners, at)).enumerate();
        let ring = rings.min_by(|a, b| gap(&a.1).total_cmp(&gap(&b.1)));
        match ring.filter(|(_, ring)| gap(ring) < gap(level.points())) {
            Some((index, ring)) => {
                let reach = (BRUSH_PX * pixel_m).min(path_length(&ring) / 4.0);
                let mut shares = held_ground(&ring, at, reach);
                shares.pop();
                Self { island: Some(index), shares }
            }
            None => Self { island: None, shares: held_ground(level.points(), at, BRUSH_PX * pixel_m) },
        }
    }

    pub fn is_of_ground(&self) -> bool {
        self.island.is_none()
    }

    /// The points that a pull would move.
    pub fn stretch(&self) -> impl Iterator<Item = Point> {
        self.shares.iter().filter(|(_, share)| *share > 0.0).map(|(at, _)| *at)
    }

    pub fn pull(&self, level: &mut Level, by: Point) {
        // The ends of the ground only rise and fall, so that it keeps its length.
        let is_end = |index: usize| self.is_of_ground() && (index == 0 || index == self.shares.len() - 1);
        let pulled = |(index, &(at, share)): (usize, &(Point, f64))| {
            at + by * point(f64::from(!is_end(index)), 1.0) * share
        };
        let points = self.shares.iter().enumerate().map(pulled).collect();
        match self.island {
            Some(index) => level.reshape_island(index, points),
            None => level.set_points(points),
        }
    }
}

/// An island's outline as a line that begins and ends at the corner farthest from a point.
fn opened_opposite(corners: &[Point], at: Point) -> Vec<Point> {
    let distance = |&index: &usize| corners[index].distance(at);
    let far = (0..corners.len()).max_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(0);
    [&corners[far..], &corners[..=far]].concat()
}

/// The loop of a stroke that crosses itself near its two ends.
fn loop_of(line: &[Point]) -> Option<Vec<Point>> {
    let segments = line.len().saturating_sub(1);
    let mut pairs =
        (0..segments).flat_map(|first| (first + 2..segments).rev().map(move |last| (first, last)));
    let ring = pairs.find_map(|(first, last)| {
        let along = crossing(line[first], line[first + 1], line[last], line[last + 1])?;
        let knot = line[first].lerp(line[first + 1], along);
        Some([&[knot], &line[first + 1..=last], &[knot]].concat())
    })?;
    (path_length(&ring) > LOOP_SHARE * path_length(line)).then_some(ring)
}

/// Whether a stroke comes back to its beginning. One from the ground to the ground is a cave or a hill.
pub fn is_closed(level: &Level, stroke: &[Point], pixel_m: f64) -> bool {
    let ends = [stroke[0], stroke[stroke.len() - 1]];
    let is_on_ground = |&end: &Point| nearest(level.points(), end).1.distance(end) < JOIN_PX / 2.0 * pixel_m;
    let size = Rect::around(stroke.iter().copied()).size().max_element();
    let meets = ends[0].distance(ends[1]) < (JOIN_PX * pixel_m).min(size / 2.0);
    size > GRIP_PX * pixel_m
        && !ends.iter().all(is_on_ground)
        && (meets || loop_of(&simplified(stroke, TOLERANCE_PX * pixel_m)).is_some())
}

/// The corners of the island that a stroke outlines. None if it goes round next to nothing.
pub fn outlined(stroke: &[Point], pixel_m: f64) -> Option<Vec<Point>> {
    let line = simplified(stroke, TOLERANCE_PX * pixel_m);
    let mut corners = loop_of(&line).unwrap_or(line);
    // An end that runs alongside the beginning would make the closing edge cross it.
    let passes_beginning = |corners: &[Point]| {
        let [first, last] = [corners[0], corners[corners.len() - 1]];
        let middle = &corners[1..corners.len() - 1];
        let crosses = middle.array_windows().any(|&[a, b]| crossing(last, first, a, b).is_some());
        let gap = last.distance(first);
        gap < GRIP_PX / 2.0 * pixel_m || (crosses && gap < JOIN_PX * pixel_m)
    };
    while corners.len() > 3 && passes_beginning(&corners) {
        corners.pop();
    }
    let wedge = |&[a, b]: &[Point; 2]| (a - corners[0]).perp_dot(b - corners[0]).abs() / 2.0;
    let area: f64 = corners.array_windows().map(wedge).sum();
    (area > (GRIP_PX * pixel_m).powi(2) / 2.0).then_some(corners)
}

/// The nearest segment to a point, and the nearest place on it.
fn nearest(points: &[Point], at: Point) -> (usize, Point) {
    let distance = |&index: &usize| distance_to_segment(at, points[index], points[index + 1]);
    let index = (0..points.len() - 1).min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(0);
    (index, nearest_on_segment(at, points[index], points[index + 1]))
}

/// The pull fades with the distance along the ground, so a cave's roof can be moved without its floor.
fn held_ground(points: &[Point], at: Point, reach: f64) -> Vec<(Point, f64)> {
    const PIECES: f64 = 7.0;
    let (segment, place) = nearest(points, at);
    let grip = path_length(&points[..=segment]) + points[segment].distance(place);
    let share = |along: f64| smoothstep(1.0 - (along - grip).abs() / reach);
    let (mut held, mut along) = (vec![(points[0], share(0.0))], 0.0);
    for ends in points.windows(2) {
        let (length, step) = (ends[0].distance(ends[1]), reach / PIECES);
        let marks = (-PIECES as i32..=PIECES as i32).map(|piece| grip + f64::from(piece) * step - along);
        let between = marks.filter(|mark| (0.5 * step..length - 0.5 * step).contains(mark));
        held.extend(between.map(|mark| (ends[0].lerp(ends[1], mark / length), share(along + mark))));
        along += length;
        held.push((ends[1], share(along)));
    }
    held
}

/// The ground with the stretch between a stroke's ends replaced by the stroke. None for a mere click.
pub fn redrawn(level: &Level, stroke: &[Point], pixel_m: f64) -> Option<Vec<Point>> {
    let points = level.points();
    let inside: Vec<Point> =
        stroke.iter().copied().filter(|at| points[0].x < at.x && at.x < points[points.len() - 1].x).collect();
    let mut line = simplified(&inside, TOLERANCE_PX * pixel_m);
    if line.iter().all(|at| at.distance(line[0]) < GRIP_PX * pixel_m) {
        return None;
    }
    // An end in the open is joined to the floor under it or over it.
    let join = |end: Point| {
        let near = nearest(points, end);
        let (segment, place) = if near.1.distance(end) < JOIN_PX * pixel_m {
            near
        } else {
            nearest(points, level.ground_near(end))
        };
        (segment, points[segment].distance(place), place)
    };
    let [mut first, mut last] = [line[0], line[line.len() - 1]].map(join);
    if (first.0, first.1) > (last.0, last.1) {
        line.reverse();
        std::mem::swap(&mut first, &mut last);
    }
    // An end that is all but on the ground is put on it, or the join would have a kink that could cross.
    let skipped = |end: Point, place: Point| usize::from(end.distance(place) < JOIN_PX / 2.0 * pixel_m);
    let middle = line
        .get(skipped(line[0], first.2)..line.len() - skipped(line[line.len() - 1], last.2))
        .unwrap_or_default();
    Some([&points[..=first.0], &[first.2], middle, &[last.2], &points[last.0 + 1..]].concat())
}
