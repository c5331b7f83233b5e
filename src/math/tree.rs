//! A spatial index: a complete binary tree of boxes over runs of consecutive items.
//!
//! It needs no sorting where neighbours in the list are neighbours in space, and takes linear time to build.

use std::ops::Range;

use super::geometry::{Point, Rect};

const ITEMS_PER_LEAF: usize = 4;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct BoxTree {
    /// Node 1 is the root, and the children of node `n` are `2n` and `2n + 1`.
    boxes: Vec<Rect>,
    items: usize,
}

impl BoxTree {
    /// It keeps its memory, so a tree of things that move can be built again at every tick.
    pub fn rebuild(&mut self, items: impl ExactSizeIterator<Item = Rect>) {
        self.items = items.len();
        let leaves = self.items.div_ceil(ITEMS_PER_LEAF).next_power_of_two();
        self.boxes.clear();
        self.boxes.resize(2 * leaves, Rect::EMPTY);
        for (index, item) in items.enumerate() {
            let leaf = &mut self.boxes[leaves + index / ITEMS_PER_LEAF];
            *leaf = leaf.union(item);
        }
        for node in (1..leaves).rev() {
            self.boxes[node] = self.boxes[2 * node].union(self.boxes[2 * node + 1]);
        }
    }

    /// The tree has to be built first.
    pub fn bounds(&self) -> Rect {
        self.boxes[1]
    }

    fn run_of(&self, leaf: usize) -> Range<usize> {
        let first = (leaf - self.boxes.len() / 2) * ITEMS_PER_LEAF;
        first..(first + ITEMS_PER_LEAF).min(self.items)
    }

    /// Visits the runs of items within a distance of a point, the nearer side of each box first. `visit` may
    /// shorten that distance, which is given squared.
    pub fn search_outward(
        &self,
        from: Point,
        limit: &mut f64,
        mut visit: impl FnMut(Range<usize>, &mut f64),
    ) {
        if self.items > 0 && self.bounds().distance_squared(from) <= *limit {
            self.descend(1, from, limit, &mut visit);
        }
    }

    fn descend(
        &self,
        node: usize,
        from: Point,
        limit: &mut f64,
        visit: &mut impl FnMut(Range<usize>, &mut f64),
    ) {
        if node >= self.boxes.len() / 2 {
            return visit(self.run_of(node), limit);
        }
        let [left, right] =
            [2 * node, 2 * node + 1].map(|child| (self.boxes[child].distance_squared(from), child));
        for (distance, child) in if left.0 <= right.0 { [left, right] } else { [right, left] } {
            if distance <= *limit && distance.is_finite() {
                self.descend(child, from, limit, visit);
            }
        }
    }

    /// Visits, in order, each run of items whose boxes are all `wanted`. Only after it has been built.
    #[inline(always)]
    pub fn search<S>(
        &self,
        state: &mut S,
        wanted: impl Fn(&mut S, Rect) -> bool,
        visit: impl Fn(&mut S, Range<usize>),
    ) {
        let leaves = self.boxes.len() / 2;
        let mut node = 1;
        loop {
            let bounds = self.boxes[node];
            if bounds.min.x <= bounds.max.x && wanted(state, bounds) {
                if node < leaves {
                    node *= 2;
                    continue;
                }
                visit(state, self.run_of(node));
            }
            // On to the next sibling, climbing out of every subtree that is finished.
            node = (node + 1) >> node.trailing_ones();
            if node == 1 {
                return;
            }
        }
    }
}
