//! The ground, indexed for quick questions: a line from left to right with the rock below it, and any islands.

use std::sync::Arc;

use super::rays::{RayTile, Viewshed};
use crate::math::geometry::{Point, Rect, crossing, height_on_line, nearest_on_segment, point};
use crate::math::memo::Memo;
use crate::math::tree::BoxTree;
use crate::scenario::{Draw, PadSpec};
use crate::sim::navigation::flow_field::FlowField;
use crate::sim::navigation::visibility_graph::VisibilityGraph;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Pad {
    pub centre: Point,
    pub width: f64,
    pub multiplier: f64,
}

impl Pad {
    /// What puts it in the same place again, on the same level of ground. It keeps the name, fuel and crew of the
    /// scenario's own entry for it.
    pub fn spec(&self, listed: Option<&PadSpec>) -> PadSpec {
        PadSpec {
            x: Draw::Fixed(self.centre.x),
            y: Some(self.centre.y),
            width: Draw::Fixed(self.width),
            multiplier: self.multiplier,
            ..listed.cloned().unwrap_or_else(|| PadSpec::at(0.0))
        }
    }

    /// Whether something whose bottom is at this point stands on it.
    pub fn bears(&self, bottom: Point) -> bool {
        const LEVEL_M: f64 = 0.75;
        self.spans(bottom.x) && (bottom.y - self.centre.y).abs() < LEVEL_M
    }

    pub fn spans(&self, x: f64) -> bool {
        (x - self.centre.x).abs() <= self.width / 2.0 + 1e-9
    }
}

/// Flat ground and its pads. It never changes, and knows nothing of any craft.
#[derive(Debug, Clone, PartialEq)]
pub struct Ground {
    /// The line, and then each island clockwise, with its first point again at its end. So rock is on the right
    /// of every segment.
    points: Vec<Point>,
    /// Where each island begins in `points`. No segment ends at such a point.
    island_starts: Vec<usize>,
    pads: Vec<Pad>,
    /// An index of the segments. It does not mind overhangs.
    tree: BoxTree,
    /// Every point's x, sorted. Between two neighbours the layers of rock do not change.
    columns: Vec<f64>,
    overhangs: bool,
    /// They are kept by goal. They cost as much as many flights, so all the flights on this ground share them.
    graphs: Memo<Point, Arc<VisibilityGraph>, 64>,
    flow_fields: Memo<Point, Arc<FlowField>, 64>,
    viewsheds: Memo<Point, Arc<Viewshed>, 64>,
    ray_tiles: Memo<Point, Arc<RayTile>, 64>,
}

impl Ground {
    /// Needs at least two points.
    pub fn new(points: Vec<Point>, pads: Vec<Pad>) -> Self {
        Self::with_islands(points, Vec::new(), pads)
    }

    /// Each island's corners are in the order that `clockwise` gives.
    pub fn with_islands(mut points: Vec<Point>, mut islands: Vec<Vec<Point>>, pads: Vec<Pad>) -> Self {
        // The tree is quick only if neighbours in the list are neighbours in space.
        islands.sort_by(|a, b| a[0].x.total_cmp(&b[0].x));
        let mut island_starts = Vec::new();
        for island in islands {
            island_starts.push(points.len());
            points.extend(island.iter().chain(island.first()));
        }
        let mut tree = BoxTree::default();
        tree.rebuild(points.windows(2).enumerate().map(|(index, ends)| {
            match is_gap(&island_starts, index) {
                true => Rect::EMPTY,
                false => Rect::around([ends[0], ends[1]]),
            }
        }));
        let mut columns: Vec<f64> = points.iter().map(|at| at.x).collect();
        let overhangs = !columns.is_sorted();
        if overhangs {
            columns.sort_by(f64::total_cmp);
        }
        let (graphs, flow_fields, viewsheds, ray_tiles) = Default::default();
        Self {
            points,
            island_starts,
            pads,
            tree,
            columns,
            overhangs,
            graphs,
            flow_fields,
            viewsheds,
            ray_tiles,
        }
    }

    /// The line from the left end to the right, without the islands.
    pub fn points(&self) -> &[Point] {
        &self.points[..self.island_starts.first().copied().unwrap_or(self.points.len())]
    }

    /// The corners of each island, clockwise from its leftmost.
    pub fn islands(&self) -> impl Iterator<Item = &[Point]> {
        let ends = self.island_starts.iter().skip(1).copied().chain([self.points.len()]);
        self.island_starts.iter().zip(ends).map(|(&start, end)| &self.points[start..end - 1])
    }

    pub fn has_islands(&self) -> bool {
        !self.island_starts.is_empty()
    }

    /// Every segment of the line and of the islands.
    pub fn segments(&self) -> impl Iterator<Item = [Point; 2]> {
        let all = self.points.array_windows().enumerate();
        all.filter(|(index, _)| !is_gap(&self.island_starts, *index)).map(|(_, ends)| *ends)
    }

    /// The segments before and after one. At an end of the line, that is the segment itself.
    pub fn neighbours(&self, segment: usize) -> [usize; 2] {
        let island = self.island_starts.partition_point(|&start| start <= segment);
        let last = self.island_starts.get(island).copied().unwrap_or(self.points.len()) - 2;
        match island.checked_sub(1).map(|island| self.island_starts[island]) {
            None => [segment.saturating_sub(1), last.min(segment + 1)],
            Some(first) => [
                if segment == first { last } else { segment - 1 },
                if segment == last { first } else { segment + 1 },
            ],
        }
    }

    /// The index of the pad on which something stands, given the point at its bottom.
    pub fn pad_bearing(&self, bottom: Point) -> Option<usize> {
        self.pads.iter().position(|pad| pad.bears(bottom))
    }

    pub fn pads(&self) -> &[Pad] {
        &self.pads
    }

    pub fn bounds(&self) -> Rect {
        self.tree.bounds()
    }

    pub fn has_overhangs(&self) -> bool {
        self.overhangs
    }

    pub fn graph_to(&self, goal: Point) -> Arc<VisibilityGraph> {
        self.graphs.get(goal, || Arc::new(VisibilityGraph::toward(self, goal)))
    }

    pub fn flow_field_to(&self, goal: Point) -> Arc<FlowField> {
        self.flow_fields.get(goal, || Arc::new(FlowField::toward(self, goal)))
    }

    /// The length of the way of the goal's flow field.
    pub fn route_length(&self, from: Point, goal: Point) -> f64 {
        self.flow_field_to(goal).length_from(from - goal)
    }

    /// The way of the goal's flow field, a point to a metre. A way of many kilometres is cut short.
    pub fn route(&self, from: Point, goal: Point) -> Vec<Point> {
        let map = self.flow_field_to(goal);
        let step = |&at: &Point| {
            let reading = map.read(at - goal);
            let way = point(reading.way_x.into(), reading.way_y.into());
            (at.distance(goal) > 1.0).then(|| at + way.normalize_or_zero())
        };
        std::iter::successors(Some(from), step).take(5_000).collect()
    }

    /// Whether there is rock between a point and the sky.
    pub fn is_roofed(&self, at: Point) -> bool {
        self.overhangs && self.surface(at.x) > at.y + 0.5
    }

    pub fn viewshed_from(&self, eye: Point) -> Arc<Viewshed> {
        self.viewsheds.get(eye, || Arc::new(Viewshed::new(self, eye)))
    }

    /// The tile that holds a place.
    pub fn ray_tile(&self, at: Point) -> Arc<RayTile> {
        let corner = RayTile::corner_for(at);
        self.ray_tiles.get(corner, || Arc::new(RayTile::new(self, corner)))
    }

    pub fn segment(&self, index: usize) -> (Point, Point) {
        (self.points[index], self.points[index + 1])
    }

    /// Visits, in order along the ground, each segment whose boxes are all `wanted`.
    fn search<S>(
        &self,
        state: &mut S,
        wanted: impl Fn(&mut S, Rect) -> bool,
        visit: impl Fn(&mut S, usize, Point, Point),
    ) {
        self.tree.search(state, &wanted, |state, run| {
            for index in run {
                let (a, b) = self.segment(index);
                if wanted(state, Rect::spanning(a, b)) && !is_gap(&self.island_starts, index) {
                    visit(state, index, a, b);
                }
            }
        });
    }

    /// `search`, for a `wanted` that wants nothing outside a range of x. Without overhangs the few
    /// segments in a narrow range are found sooner by bisection.
    fn search_between<S>(
        &self,
        [left, right]: [f64; 2],
        state: &mut S,
        wanted: impl Fn(&mut S, Rect) -> bool,
        visit: impl Fn(&mut S, usize, Point, Point),
    ) {
        const FEW: usize = 16;
        let first = self.columns.partition_point(|&edge| edge < left).saturating_sub(1);
        if self.overhangs || self.columns.get(first + FEW).is_some_and(|&edge| edge <= right) {
            return self.search(state, wanted, visit);
        }
        for (index, ends) in
            (first..).zip(self.points[first..].windows(2)).take_while(|(_, ends)| ends[0].x <= right)
        {
            if wanted(state, Rect::spanning(ends[0], ends[1])) {
                visit(state, index, ends[0], ends[1]);
            }
        }
    }

    /// Visits each segment whose box overlaps `area`.
    pub fn segments_in(&self, area: Rect, mut visit: impl FnMut(usize, Point, Point)) {
        self.search_between(
            [area.min.x, area.max.x],
            &mut visit,
            |_, bounds| bounds.overlaps(area),
            |visit, index, a, b| visit(index, a, b),
        );
    }

    /// The first segment straight below a point, and its height there.
    pub fn below(&self, at: Point) -> Option<(usize, f64)> {
        let mut highest: Option<(usize, f64)> = None;
        let mut consider = |index: usize, a: Point, b: Point| {
            if a.x.min(b.x) <= at.x && at.x < a.x.max(b.x) {
                let height = height_on_line(a, b, at.x);
                if height <= at.y && highest.is_none_or(|(_, best)| height > best) {
                    highest = Some((index, height));
                }
            }
        };
        if self.overhangs {
            self.segments_in(Rect { min: point(at.x, f64::NEG_INFINITY), max: at }, consider);
        } else if let Some(index) = self.column_index(at.x) {
            consider(index, self.points[index], self.points[index + 1]);
        }
        highest
    }

    /// The height of the ground that is open to the sky at `x`, or at the nearer end.
    pub fn surface(&self, x: f64) -> f64 {
        let line = self.points();
        let end = if x < self.bounds().centre().x { line[0] } else { line[line.len() - 1] };
        self.below(point(x, f64::INFINITY)).map_or(end.y, |(_, height)| height)
    }

    fn column_index(&self, x: f64) -> Option<usize> {
        let next = self.columns.partition_point(|&edge| edge <= x);
        (1..self.columns.len()).contains(&next).then(|| next - 1)
    }

    /// The range around `x` over which `below` gives the same segment to anything that stays in the air.
    pub fn column(&self, x: f64) -> Option<[f64; 2]> {
        self.column_index(x).map(|index| [self.columns[index], self.columns[index + 1]])
    }

    pub fn is_rock(&self, at: Point) -> bool {
        // Under a point in the air is a segment that faces up, which is one that runs to the right.
        let faces_up = |(index, _): (usize, f64)| self.points[index].x < self.points[index + 1].x;
        self.column_index(at.x).is_some() && !self.below(at).is_some_and(faces_up)
    }

    /// The top of the ground between two values of x.
    pub fn highest_between(&self, left: f64, right: f64) -> f64 {
        let mut top = f64::NEG_INFINITY;
        let wanted = |top: &mut f64, bounds: Rect| {
            if left <= bounds.min.x && bounds.max.x <= right {
                *top = top.max(bounds.max.y);
            }
            bounds.max.y > *top && bounds.min.x <= right && left <= bounds.max.x
        };
        self.search(&mut top, wanted, |top, _, a, b| *top = top.max(heights_within(a, b, left, right)[1]));
        top
    }

    /// The top of the rock under `at`, and the bottom of the rock over it, for `reach` to each side.
    /// Rock that is level with `at` counts as under it.
    pub fn floor_and_roof(&self, at: Point, reach: f64) -> [f64; 2] {
        let (left, right) = (at.x - reach, at.x + reach);
        let mut gap = [f64::NEG_INFINITY, f64::INFINITY];
        let wanted = |gap: &mut [f64; 2], bounds: Rect| {
            bounds.overlaps(Rect { min: point(left, gap[0]), max: point(right, gap[1]) })
        };
        self.search_between([left, right], &mut gap, wanted, |[floor, roof], _, a, b| {
            match heights_within(a, b, left, right) {
                [low, _] if low > at.y => *roof = roof.min(low),
                [_, high] => *floor = floor.max(high),
            }
        });
        gap
    }

    /// How far along the way from `from` to `to` the ground is first met.
    pub fn first_hit(&self, from: Point, to: Point) -> Option<f64> {
        self.first_strike(from, to).map(|(fraction, _)| fraction)
    }

    /// `first_hit`, and which segment.
    pub fn first_strike(&self, from: Point, to: Point) -> Option<(f64, usize)> {
        const MARGIN_M: f64 = 1e-6;
        let (mut first, area) = ((f64::INFINITY, 0), Rect::spanning(from, to).grown(2.0 * MARGIN_M));
        // Clipping divides, and most boxes are ruled out without it.
        let wanted = |first: &mut (f64, usize), bounds: Rect| {
            bounds.overlaps(area)
                && bounds.grown(MARGIN_M).clip(from, to).is_some_and(|(enter, _)| enter < first.0)
        };
        self.search(&mut first, wanted, |first, index, a, b| {
            if let Some(fraction) = crossing(from, to, a, b).filter(|&fraction| fraction < first.0) {
                *first = (fraction, index);
            }
        });
        first.0.is_finite().then_some(first)
    }

    /// The nearest point of the ground, and its segment.
    pub fn nearest(&self, at: Point) -> (Point, usize) {
        let start = self.below(at).map_or(0, |(index, _)| index);
        let mut best = (self.points[start], start);
        let wanted = |best: &mut (Point, usize), bounds: Rect| {
            at.distance_squared(at.clamp(bounds.min, bounds.max)) < at.distance_squared(best.0)
        };
        self.search(&mut best, wanted, |best, index, a, b| {
            let near = nearest_on_segment(at, a, b);
            if at.distance_squared(near) < at.distance_squared(best.0) {
                *best = (near, index);
            }
        });
        best
    }

    /// The leftmost point of an island that lies inside other rock, if any does.
    pub fn buried_island(&self) -> Option<Point> {
        self.islands().map(|island| island[0]).find(|&leftmost| self.is_rock(leftmost - Point::X * 1e-6))
    }

    /// A place where an outline passes through itself or another, so that rock and air cannot be told apart.
    pub fn tangle(&self) -> Option<Point> {
        if !self.overhangs {
            return None;
        }
        (0..self.points.len() - 1).filter(|&index| !is_gap(&self.island_starts, index)).find_map(|index| {
            let ((from, to), mut found) = (self.segment(index), None);
            self.segments_in(Rect::spanning(from, to), |other, a, b| {
                if other > index && !self.neighbours(index).contains(&other) {
                    found = found.or(crossing(from, to, a, b).map(|along| from.lerp(to, along)));
                }
            });
            found
        })
    }

    /// The heights of the upward faces of rock at `x`, from the top down.
    pub fn floors(&self, x: f64) -> Vec<f64> {
        let mut heights = Vec::new();
        self.segments_in(Rect { min: point(x, f64::MIN), max: point(x, f64::MAX) }, |_, a, b| {
            heights.extend((a.x < b.x).then(|| height_on_line(a, b, x)));
        });
        heights.sort_by(|a, b| b.total_cmp(a));
        heights
    }

    /// The pad whose centre is nearest to `x`.
    pub fn nearest_pad(&self, x: f64) -> Option<&Pad> {
        self.pads.iter().min_by(|a, b| (a.centre.x - x).abs().total_cmp(&(b.centre.x - x).abs()))
    }

    pub fn edge(&self, index: usize) -> Point {
        self.points[index + 1] - self.points[index]
    }

    pub fn slope(&self, index: usize) -> f64 {
        slope_of(self.edge(index))
    }
}

/// Whether the points at `index` and after it belong to different outlines.
#[inline]
fn is_gap(island_starts: &[usize], index: usize) -> bool {
    !island_starts.is_empty() && island_starts.binary_search(&(index + 1)).is_ok()
}

/// A closed outline's corners, each once, clockwise from the lowest of its leftmost.
pub fn clockwise(mut corners: Vec<Point>) -> Vec<Point> {
    corners.dedup();
    if corners.len() > 1 && corners.first() == corners.last() {
        corners.pop();
    }
    let Some(&first) = corners.first() else { return corners };
    if corners.windows(2).map(|edge| (edge[0] - first).perp_dot(edge[1] - first)).sum::<f64>() > 0.0 {
        corners.reverse();
    }
    let is_before = |a: Point, b: Point| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y));
    let leftmost = (0..corners.len()).min_by(|&a, &b| is_before(corners[a], corners[b])).unwrap_or(0);
    corners.rotate_left(leftmost);
    corners
}

/// Degrees from level. A roof slopes by more than 90.
pub fn slope_of(edge: Point) -> f64 {
    libm::atan2(edge.y.abs(), edge.x).to_degrees()
}

/// The lowest and highest that a segment reaches between two values of x.
fn heights_within(a: Point, b: Point, left: f64, right: f64) -> [f64; 2] {
    let height = |end: Point| match end.x.clamp(left, right) {
        x if x == end.x || a.x == b.x => end.y,
        x => height_on_line(a, b, x),
    };
    let (first, second) = (height(a), height(b));
    [first.min(second), first.max(second)]
}
