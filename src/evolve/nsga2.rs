//! NSGA-II over two costs: survival by Pareto front, and within a front by crowding distance.

use super::archive::{Archive, Behaviour, Survival};
use super::{Scores, ranking};
use crate::math::random::Random;

pub struct Nsga2;

/// The feasible ones, front by front, each in order of its first cost. A copy counts as dominated.
fn fronts(behaviours: &[Behaviour]) -> Vec<Vec<usize>> {
    let cost = |place: usize, which: usize| behaviours[place].measures[which];
    let mut order: Vec<usize> =
        (0..behaviours.len()).filter(|&place| behaviours[place].is_feasible).collect();
    order.sort_by(|&a, &b| cost(a, 0).total_cmp(&cost(b, 0)).then(cost(a, 1).total_cmp(&cost(b, 1))));
    let mut fronts: Vec<Vec<usize>> = Vec::new();
    for place in order {
        let first_open = fronts.partition_point(|front| cost(front[front.len() - 1], 1) <= cost(place, 1));
        match fronts.get_mut(first_open) {
            Some(front) => front.push(place),
            None => fronts.push(vec![place]),
        }
    }
    fronts
}

/// A front's two ends, and then the rest from the least crowded on.
fn by_crowding(front: &[usize], behaviours: &[Behaviour]) -> Vec<usize> {
    let (last, costs) = (front.len() - 1, |index: usize| behaviours[front[index]].measures);
    let room = |index: usize| match index == 0 || index == last {
        true => f64::INFINITY,
        false => {
            let gap = |which: usize| costs(index + 1)[which] - costs(index - 1)[which];
            (0..2).map(|which| gap(which) / (costs(last)[which] - costs(0)[which])).sum()
        }
    };
    ranking(&(0..=last).map(room).collect::<Vec<_>>()).into_iter().map(|index| front[index]).collect()
}

impl Survival for Nsga2 {
    /// Those that are not feasible come last, by fitness. While there are no others, they are the answer.
    fn survivors(Scores { fitness, behaviours }: Scores, population: usize) -> (Vec<usize>, usize) {
        let fronts = fronts(behaviours);
        let feasible = fronts.iter().flat_map(|front| by_crowding(front, behaviours));
        let others = ranking(fitness).into_iter().filter(|&place| !behaviours[place].is_feasible);
        let survivors: Vec<usize> = feasible.chain(others).take(population).collect();
        let kept = fronts.first().map_or(usize::MAX, Vec::len).min(survivors.len());
        (survivors, kept)
    }

    /// A tournament of two.
    fn parent(archive: &Archive, random: &mut Random) -> usize {
        random.index(archive.fitness.len()).min(random.index(archive.fitness.len()))
    }
}
