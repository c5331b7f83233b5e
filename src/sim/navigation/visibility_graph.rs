//! Distances to one goal around the rock, so that a near miss in a cave is told from one on its roof.
//!
//! A shortest way bends only at corners that jut into the air. Dijkstra's algorithm runs over those
//! corners, on ground simplified until there are few enough of them.

use crate::math::geometry::{Point, simplified};
use crate::sim::terrain::ground::Ground;

const MAX_POINTS: usize = 160;
/// How far off the rock a way passes, so that it is not taken for touching it.
const STAND_OFF_M: f64 = 0.05;

#[derive(Debug)]
pub struct VisibilityGraph {
    outline: Ground,
    /// The goal and each corner that can be reached, with its distance from the goal.
    waypoints: Vec<(Point, f64)>,
}

impl VisibilityGraph {
    pub fn toward(ground: &Ground, goal: Point) -> Self {
        let (mut points, mut tolerance) = (ground.points().to_vec(), 0.1);
        while points.len() > MAX_POINTS {
            points = simplified(&points, tolerance);
            tolerance *= 1.5;
        }
        let outline = Ground::new(points, Vec::new());
        let jutting = outline.points().windows(3).filter_map(|corner| {
            let (into, out) =
                ((corner[1] - corner[0]).normalize_or_zero(), (corner[2] - corner[1]).normalize_or_zero());
            (into.perp_dot(out) < -1e-9).then(|| corner[1] + (into - out).normalize_or_zero() * STAND_OFF_M)
        });
        let mut open: Vec<(Point, f64)> = jutting.map(|corner| (corner, f64::INFINITY)).collect();
        open.push((in_the_air(&outline, goal), 0.0));
        let mut waypoints = Vec::new();
        while let Some(nearest) = (0..open.len()).min_by(|&a, &b| open[a].1.total_cmp(&open[b].1)) {
            let (from, so_far) = open.swap_remove(nearest);
            if so_far.is_infinite() {
                break;
            }
            for (to, best) in &mut open {
                if so_far + from.distance(*to) < *best && outline.first_hit(from, *to).is_none() {
                    *best = so_far + from.distance(*to);
                }
            }
            waypoints.push((from, so_far));
        }
        Self { outline, waypoints }
    }

    pub fn length_from(&self, from: Point) -> f64 {
        let start = in_the_air(&self.outline, from);
        let mut shortest = f64::INFINITY;
        for &(waypoint, rest) in &self.waypoints {
            let length = from.distance(waypoint) + rest;
            if length < shortest && self.outline.first_hit(start, waypoint).is_none() {
                shortest = length;
            }
        }
        // Past the ends of the ground nothing may be in sight.
        if shortest.is_finite() {
            shortest
        } else {
            from.distance(self.waypoints[0].0) + self.outline.bounds().size().y
        }
    }
}

/// Simplifying may have covered a point with rock; this lifts it out again.
fn in_the_air(outline: &Ground, at: Point) -> Point {
    if !outline.is_rock(at) {
        return at;
    }
    let (surface, segment) = outline.nearest(at);
    let (a, b) = outline.segment(segment);
    surface + (b - a).perp().normalize_or_zero() * STAND_OFF_M
}
