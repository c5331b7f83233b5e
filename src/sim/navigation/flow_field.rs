//! A map of the way to one goal round the rock, and of the nearest rock, that is quick to read anywhere.
//!
//! It is a grid round the goal whose cells double in size after every 32, so that its cost grows only with
//! the logarithm of the ground's extent. The nearest rock is found by sweeping each node's nearest segment on
//! to its neighbours, and the way by fast marching (Sethian, 1996).

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::math::geometry::{Point, height_on_line, nearest_on_segment, point, smoothstep};
use crate::math::lanes::{Lanes, each_lane, lane_struct};
use crate::sim::terrain::ground::Ground;

const FINEST_CELL_M: f32 = 5.0;
/// The cells of one size number two to this power.
const OCTAVE_BITS: u32 = 5;
const FIRST_OCTAVE_M: f32 = FINEST_CELL_M * (1 << OCTAVE_BITS) as f32;
const FRACTION_BITS: u32 = f32::MANTISSA_DIGITS - 1 - OCTAVE_BITS;
/// Within this of rock a metre counts for more, up to `1 + WALL_COST` metres, so that the way keeps off walls.
const KEEP_OFF_M: f32 = 45.0;
const WALL_COST: f32 = 3.0;
/// The grid ends this far above the highest ground, and above that the way is a straight line.
const SKY_M: f64 = 70.0;
/// The way leads to this many cells over the goal, and between these distances from there turns into the
/// straight line to the goal.
const HOVER_CELLS: usize = 2;
const STRAIGHT_WITHIN_M: f64 = 15.0;
const ROUTED_FROM_M: f64 = 30.0;

lane_struct! {
    /// What the map says of one place.
    pub struct MapReading {
        /// This vector points along the way to the goal, and is about as long as it.
        way_x,
        way_y,
        /// The direction out of the nearest rock, and the distance from it, which inside rock is negative.
        away_x,
        away_y,
        clearance,
        /// The way's length. Unlike the vector's, it does not shrink where two ways part.
        length,
    }
}

/// Reads maps on lanes. A craft stays in a cell for several decisions, so the cell's corners are kept.
#[derive(Debug, Clone, Copy)]
pub struct MapReader<L> {
    column: L,
    row: L,
    corners: [MapReading<L>; 4],
}

impl<L: Lanes> MapReader<L> {
    const NOWHERE: f32 = 1e9;

    #[inline(always)]
    pub fn new(zero: L) -> Self {
        Self {
            column: zero.constant(Self::NOWHERE.into()),
            row: zero,
            corners: [MapReading::filled(zero); 4],
        }
    }

    /// A lane has to forget when it goes on to another map.
    pub fn forget(&mut self, lane: usize) {
        self.column.set_lane(lane, Self::NOWHERE);
    }

    /// At an offset from the goal, in the lanes whose bits are set.
    #[inline(always)]
    pub fn read<'a>(
        &mut self,
        mut x: L,
        mut y: L,
        lanes: u32,
        map_of: impl Fn(usize) -> &'a FlowField,
    ) -> MapReading<L> {
        #[inline(always)]
        fn lerp<L: Lanes>(from: &MapReading<L>, to: &MapReading<L>, share: L) -> MapReading<L> {
            from.zip(
                to,
                #[inline(always)]
                |from, to| from + (to - from) * share,
            )
        }
        for lane in 0..L::WIDTH {
            x.set_lane(lane, Axis::line_at(x.lane(lane)));
            y.set_lane(lane, Axis::line_at(y.lane(lane)));
        }
        let (column, row) = (x.floor(), y.floor());
        let moved = ((column - self.column).abs() + (row - self.row).abs()).above(x.constant(0.5));
        for lane in each_lane(lanes & L::bits(moved)) {
            let corners = map_of(lane).corners(column.lane(lane) as i32, row.lane(lane) as i32);
            self.corners.iter_mut().zip(&corners).for_each(|(kept, corner)| kept.set_lane(lane, corner));
        }
        (self.column, self.row) = (column, row);
        let [low_left, high_left, low_right, high_right] = &self.corners;
        lerp(&lerp(low_left, high_left, y - row), &lerp(low_right, high_right, y - row), x - column)
    }
}

#[derive(Debug)]
pub struct FlowField {
    columns: Axis,
    rows: Axis,
    /// Column by column.
    nodes: Vec<MapReading<f32>>,
}

/// The grid's lines along one axis, in metres from the goal.
#[derive(Debug)]
struct Axis {
    /// The number of the first line. Line 0 is through the goal.
    first: i32,
    places: Vec<f32>,
}

impl Axis {
    fn covering(low: f64, high: f64) -> Self {
        let [first, last] =
            [Self::line_at(low as f32).floor() as i32 - 1, Self::line_at(high as f32).ceil() as i32 + 1];
        Self { first, places: (first..=last).map(Self::place_of).collect() }
    }

    fn place_of(line: i32) -> f32 {
        let octaves = f32::from_bits(1f32.to_bits() + (line.unsigned_abs() << FRACTION_BITS));
        ((octaves - 1.0) * FIRST_OCTAVE_M).copysign(line as f32)
    }

    /// The bits of a float are a piecewise linear logarithm, which is just what the lines are spaced by.
    #[inline(always)]
    fn line_at(offset: f32) -> f32 {
        let bits = (offset.abs() * (1.0 / FIRST_OCTAVE_M) + 1.0).to_bits().wrapping_sub(1f32.to_bits());
        (bits as i32 as f32 * (1.0 / (1 << FRACTION_BITS) as f32)).copysign(offset)
    }

    /// The index of the cell that holds an offset, or of the nearest.
    fn cell(&self, offset: f32) -> usize {
        ((Self::line_at(offset) - self.first as f32) as usize).min(self.len() - 2)
    }

    /// The index of a line, or of the nearest that it has.
    #[inline(always)]
    fn index(&self, line: i32) -> usize {
        ((line - self.first).max(0) as usize).min(self.len() - 1)
    }

    fn len(&self) -> usize {
        self.places.len()
    }
}

impl FlowField {
    pub fn toward(ground: &Ground, goal: Point) -> Self {
        let bounds = ground.bounds().including(goal);
        let columns = Axis::covering(bounds.min.x - goal.x, bounds.max.x - goal.x);
        let rows = Axis::covering(bounds.min.y - goal.y, bounds.max.y + SKY_M - goal.y);
        let mut map = Self { nodes: vec![MapReading::default(); columns.len() * rows.len()], columns, rows };
        let segments: Vec<[Point; 2]> = ground.segments().map(|ends| ends.map(|at| at - goal)).collect();
        map.find_rock(&segments);
        map.find_way();
        map
    }

    #[cfg(test)]
    pub fn node_count(&self) -> usize {
        self.nodes.len()
    }

    /// The reading at an offset from the goal.
    pub fn read(&self, offset: Point) -> MapReading<f32> {
        MapReader::new(0.0).read(offset.x as f32, offset.y as f32, 1, |_| self)
    }

    pub fn length_from(&self, offset: Point) -> f64 {
        let MapReading { way_x, way_y, length, .. } = self.read(offset);
        length.max((way_x * way_x + way_y * way_y).sqrt()).into()
    }

    /// The corners of the cell right of and above two lines. Over the top of the grid the way only gets longer.
    #[inline(always)]
    fn corners(&self, column: i32, row: i32) -> [MapReading<f32>; 4] {
        let (height, top) = (self.rows.len(), self.rows.first + self.rows.len() as i32 - 1);
        let node = |column, row| self.nodes[self.columns.index(column) * height + self.rows.index(row)];
        let mut corners =
            [node(column, row), node(column, row + 1), node(column + 1, row), node(column + 1, row + 1)];
        if row >= top {
            for (corner, row) in corners.iter_mut().zip([row, row + 1, row, row + 1]) {
                let above = Axis::place_of(row) - Axis::place_of(top);
                (corner.way_y, corner.clearance) = (corner.way_y - above, corner.clearance + above);
            }
        }
        corners
    }

    fn place(&self, column: usize, row: usize) -> Point {
        point(self.columns.places[column].into(), self.rows.places[row].into())
    }

    fn find_rock(&mut self, segments: &[[Point; 2]]) {
        let (width, height) = (self.columns.len(), self.rows.len());
        let mut nearest = vec![(f64::MAX, usize::MAX); width * height];
        let offer = |nearest: &mut [(f64, usize)], column: usize, row: usize, segment: usize| {
            let own = &mut nearest[column * height + row];
            if segment != own.1 && segment != usize::MAX {
                let at = self.place(column, row);
                let square =
                    at.distance_squared(nearest_on_segment(at, segments[segment][0], segments[segment][1]));
                *own = if square < own.0 { (square, segment) } else { *own };
            }
        };
        // A node is rock if the ground crosses its column an odd number of times above it.
        let mut is_crossed_above = vec![false; width * height];
        let mut pieces = Vec::new();
        for (segment, &[a, b]) in segments.iter().enumerate() {
            let lines = &self.columns.places;
            let [from, to] =
                [a.x.min(b.x), a.x.max(b.x)].map(|x| lines.partition_point(|&line| f64::from(line) < x));
            for column in from..to {
                let level = height_on_line(a, b, lines[column].into());
                is_crossed_above[column * height + self.rows.cell(level as f32)] ^= true;
            }
            pieces.push([a, b]);
            while let Some([from, to]) = pieces.pop() {
                let cell = |at: Point| (self.columns.cell(at.x as f32), self.rows.cell(at.y as f32));
                let ((column, row), (last_column, last_row)) = (cell(from), cell(to));
                if column.abs_diff(last_column).max(row.abs_diff(last_row)) > 1 {
                    pieces.extend([[from, from.midpoint(to)], [from.midpoint(to), to]]);
                    continue;
                }
                for column in column.min(last_column)..column.max(last_column) + 2 {
                    (row.min(last_row)..row.max(last_row) + 2)
                        .for_each(|row| offer(&mut nearest, column, row, segment));
                }
            }
        }
        for is_rightward in [true, false] {
            for step in 0..width {
                let column = if is_rightward { step } else { width - 1 - step };
                let behind =
                    if is_rightward { column.saturating_sub(1) } else { (column + 1).min(width - 1) };
                for row in 0..height {
                    let sources = [behind * height + row, column * height + row.saturating_sub(1)];
                    sources
                        .map(|source| nearest[source].1)
                        .into_iter()
                        .for_each(|segment| offer(&mut nearest, column, row, segment));
                }
                for row in (1..height).rev() {
                    let segment = nearest[column * height + row].1;
                    offer(&mut nearest, column, row - 1, segment);
                }
            }
        }
        for column in 0..width {
            let mut is_rock = false;
            for row in (0..height).rev() {
                let (index, at) = (column * height + row, self.place(column, row));
                is_rock ^= is_crossed_above[index];
                let [a, b] = segments[nearest[index].1];
                let (offset, sign) = (at - nearest_on_segment(at, a, b), if is_rock { -1.0 } else { 1.0 });
                let away =
                    (offset * sign).try_normalize().unwrap_or_else(|| (b - a).perp().normalize_or(Point::Y));
                let node = &mut self.nodes[index];
                (node.away_x, node.away_y) = (away.x as f32, away.y as f32);
                node.clearance = (sign * nearest[index].0.sqrt()) as f32;
            }
        }
    }

    fn find_way(&mut self) {
        let (height, column, row) =
            (self.rows.len(), -self.columns.first as usize, -self.rows.first as usize);
        let goal = column * height + row;
        let rise = (0..HOVER_CELLS)
            .take_while(|&cells| self.nodes[goal + cells + 1].clearance > self.nodes[goal + cells].clearance)
            .count();
        let mut march = March::new(self, goal + rise);
        march.run();
        // Then on into the rock, so that a place ahead of the craft has a way even if it lies there.
        march.is_through_rock = true;
        let reached: Vec<usize> = (0..self.nodes.len()).filter(|&index| march.is_settled[index]).collect();
        reached.into_iter().for_each(|index| march.update_around(index));
        march.run();

        let (ways, hover_m) = (march.ways, rise as f64 * f64::from(FINEST_CELL_M));
        for (index, Way { direction, length, .. }) in ways.into_iter().enumerate() {
            let (straight, length) = (-self.place(index / height, index % height), f64::from(length));
            let routed =
                point(direction[0].into(), direction[1].into()).normalize_or_zero() * (length + hover_m);
            let share = smoothstep((length - STRAIGHT_WITHIN_M) / (ROUTED_FROM_M - STRAIGHT_WITHIN_M));
            let (way, node) = (straight.lerp(routed, share), &mut self.nodes[index]);
            (node.way_x, node.way_y, node.length) = (way.x as f32, way.y as f32, way.length() as f32);
        }
    }
}

#[derive(Clone, Copy)]
struct Way {
    cost: f32,
    direction: [f32; 2],
    length: f32,
}

/// Fast marching: nodes are settled in order of cost, each from its settled neighbours.
struct March<'a> {
    map: &'a FlowField,
    ways: Vec<Way>,
    is_settled: Vec<bool>,
    /// The bits of a cost, which sort as it does, over the index of its node.
    front: BinaryHeap<Reverse<u64>>,
    is_through_rock: bool,
}

impl<'a> March<'a> {
    fn new(map: &'a FlowField, source: usize) -> Self {
        let mut ways = vec![Way { cost: f32::MAX, direction: [0.0; 2], length: 0.0 }; map.nodes.len()];
        ways[source].cost = 0.0;
        let front = BinaryHeap::from([Reverse(source as u64)]);
        Self { map, is_settled: vec![false; ways.len()], ways, front, is_through_rock: false }
    }

    fn run(&mut self) {
        while let Some(Reverse(entry)) = self.front.pop() {
            let index = entry as u32 as usize;
            if !std::mem::replace(&mut self.is_settled[index], true) {
                self.update_around(index);
            }
        }
    }

    fn update_around(&mut self, index: usize) {
        let (width, height) = (self.map.columns.len(), self.map.rows.len());
        let (column, row) = (index / height, index % height);
        for (column, row) in [
            (column.wrapping_sub(1), row),
            (column + 1, row),
            (column, row.wrapping_sub(1)),
            (column, row + 1),
        ] {
            if column < width && row < height && !self.is_settled[column * height + row] {
                self.update(column, row);
            }
        }
    }

    /// The way of the cheaper of a node's two settled neighbours along an axis, and the step to it.
    fn upwind(&self, index: usize, axis: &Axis, line: usize, stride: usize) -> Option<(Way, f32)> {
        let neighbour = |other: usize, other_line: usize| {
            let step = axis.places.get(other_line)? - axis.places[line];
            // Two clearances that together span the step leave no room for rock between them.
            let [own, others] = [index, other].map(|node| self.map.nodes[node].clearance);
            let is_open = self.is_through_rock || (own.min(others) > 0.0 && own + others > step.abs());
            (self.is_settled[other] && is_open).then(|| (self.ways[other], step))
        };
        match (
            neighbour(index.wrapping_sub(stride), line.wrapping_sub(1)),
            neighbour(index + stride, line + 1),
        ) {
            (Some(low), Some(high)) => Some(if low.0.cost <= high.0.cost { low } else { high }),
            (low, high) => low.or(high),
        }
    }

    fn update(&mut self, column: usize, row: usize) {
        let (map, height) = (self.map, self.map.rows.len());
        let index = column * height + row;
        let nearness = (1.0 - map.nodes[index].clearance / KEEP_OFF_M).clamp(0.0, 1.0);
        let slowness = 1.0 + WALL_COST * nearness * nearness;
        let along = |(way, step): (Way, f32), direction: [f32; 2]| Way {
            cost: way.cost + slowness * step.abs(),
            direction: direction.map(|part| part * step),
            length: way.length + step.abs(),
        };
        let way =
            match (self.upwind(index, &map.columns, column, height), self.upwind(index, &map.rows, row, 1)) {
                (None, None) => return,
                (Some(across), None) => along(across, [1.0, 0.0]),
                (None, Some(up)) => along(up, [0.0, 1.0]),
                (Some(across), Some(up)) => {
                    let (sideways, vertical) = (along(across, [1.0, 0.0]), along(up, [0.0, 1.0]));
                    let alone = if sideways.cost < vertical.cost { sideways } else { vertical };
                    if alone.cost > across.0.cost.max(up.0.cost) {
                        diagonal(across, up, slowness)
                    } else {
                        alone
                    }
                }
            };
        if way.cost < self.ways[index].cost {
            self.ways[index] = way;
            self.front.push(Reverse(u64::from(way.cost.to_bits()) << 32 | index as u64));
        }
    }
}

/// The way of a node from two neighbours: the cost whose gradient is as long as the slowness.
fn diagonal((across, dx): (Way, f32), (up, dy): (Way, f32), slowness: f32) -> Way {
    let (gap, square) = (up.cost - across.cost, dx * dx + dy * dy);
    let rise = (dx * dx * gap + (dx * dy).abs() * (slowness * slowness * square - gap * gap).max(0.0).sqrt())
        / square;
    let direction = [rise / (dx * slowness), (rise - gap) / (dy * slowness)];
    let weights = [direction[0] / dx, direction[1] / dy];
    let length = (weights[0] * across.length + weights[1] * up.length + 1.0) / (weights[0] + weights[1]);
    Way { cost: across.cost + rise, direction, length }
}
