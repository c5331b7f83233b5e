//! How one generation gives rise to the next: who is chosen, and what is made of their genes.

use crate::math::geometry::Point;
use crate::train::ghosts::Ghost;

/// It belongs to a swarm that has a ghost for every pilot. `run::selection` works it out.
pub struct Selection {
    /// The ghosts that the next generation comes from, each with its share in that, from the largest down.
    pub chosen: Vec<(usize, f64)>,
    /// How many flights each was judged on, unless that was only the one on show.
    pub other_flights: Option<usize>,
    pub offspring: Offspring,
}

pub enum Offspring {
    Bred(Birth),
    Sampled(Shift),
}

/// One child of a genetic algorithm.
pub struct Birth {
    /// Their ghosts. Without crossover there is only one.
    pub parents: Vec<usize>,
    pub genes: Vec<Gene>,
    pub child: Ghost,
}

/// One gene of a child.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Gene {
    /// Which of the parents it came from. It is None for a blend of both.
    pub parent: Option<usize>,
    /// Its value before it mutated, if it did.
    pub mutated_from: Option<f32>,
    pub value: f32,
}

/// One step of an evolution strategy. Its points are genomes, projected on a plane in which the old centre is the
/// origin and the new one lies along x.
pub struct Shift {
    pub pilots: Vec<Point>,
    pub centre: Point,
    pub children: Vec<Point>,
    pub centre_flight: Ghost,
    /// The flights of the first few children.
    pub flights: Vec<Ghost>,
}
