//! MAP-Elites: the best genome in each cell of a grid over two measures, each of which runs from 0 to 1.

use super::archive::{Archive, Survival};
use super::{Scores, ranking};
use crate::math::random::Random;

/// Along each side of the grid. Stored runs depend on it.
pub const CELLS: usize = 24;

/// What is beyond the grid belongs to its edge.
pub fn cell(measures: [f64; 2]) -> [usize; 2] {
    measures.map(|measure| ((measure * CELLS as f64) as usize).min(CELLS - 1))
}

pub struct MapElites;

impl Survival for MapElites {
    fn survivors(Scores { fitness, behaviours }: Scores, _: usize) -> (Vec<usize>, usize) {
        let (mut order, mut is_taken) = (ranking(fitness), [[false; CELLS]; CELLS]);
        order.sort_by_key(|&place| !behaviours[place].is_feasible);
        order.retain(|&place| {
            let [column, row] = cell(behaviours[place].measures);
            !std::mem::replace(&mut is_taken[column][row], true)
        });
        let kept = order.len();
        (order, kept)
    }

    /// Half come from the feasible, or from the best tenth while those are fewer, so that the many cells where
    /// nothing works cannot take all the effort.
    fn parent(archive: &Archive, random: &mut Random) -> usize {
        let all = archive.fitness.len();
        let among = if random.unit() < 0.5 { archive.feasible().max(all.div_ceil(10)) } else { all };
        random.index(among)
    }
}
