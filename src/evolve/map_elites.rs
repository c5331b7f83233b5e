//! MAP-Elites: the best genome in each cell of a grid over two measures, each of which runs from 0 to 1.

use super::archive::{Archive, Survival};
use super::{Scores, ranking};
use crate::math::random::Random;

/// The cells along each side of the grid. Stored runs depend on it.
pub const CELLS: usize = 32;
/// The shares of parents that are feasible, and that are among so many of the fittest which are not. The rest
/// are from anywhere.
const FEASIBLE_SHARE: f64 = 0.3;
const PROMISING_SHARE: f64 = 0.4;
const PROMISING: usize = 30;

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

    /// Spread evenly over the map, the effort would bring no cell to the point of being feasible.
    fn parent(archive: &Archive, random: &mut Random) -> usize {
        let (all, feasible, drawn) = (archive.fitness.len(), archive.feasible(), random.unit());
        match drawn {
            _ if drawn < FEASIBLE_SHARE && feasible > 0 => random.index(feasible),
            _ if drawn < FEASIBLE_SHARE + PROMISING_SHARE && feasible < all => {
                feasible + random.index(PROMISING.min(all - feasible))
            }
            _ => random.index(all),
        }
    }
}
