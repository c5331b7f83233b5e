//! Pilots of one design at the controls of many flights, one on each lane.

use std::sync::Arc;

use super::Design;
use super::surroundings::{Flights, Sight, Surroundings};
use super::view::{FlightConstants, GroundBelow, View};
use crate::math::lanes::{Lanes, each_lane};
use crate::sim::approach::Approach;
use crate::sim::commands::Steering;
use crate::sim::tick::{Craft, Physics};

/// It decides bit for bit as a `Controller` does, but keeps the ground beneath a craft until that leaves it.
pub struct LaneController<L> {
    pub constants: FlightConstants<L>,
    design: Design,
    sight: Sight,
    surroundings: Surroundings<L>,
    ground_below: GroundBelow<L>,
    /// Above this, no ground is within reach of the pilot's ray.
    out_of_sight: L,
    genes: Vec<L>,
    neurons: Vec<L>,
    approaches: Vec<Option<Arc<Approach>>>,
}

impl<L: Lanes> LaneController<L> {
    pub fn new(design: &Design, zero: L) -> Self {
        Self {
            constants: FlightConstants::filled(zero),
            design: design.clone(),
            sight: design.sight(),
            surroundings: Surroundings::filled(zero),
            ground_below: GroundBelow::filled(zero),
            out_of_sight: zero,
            genes: vec![zero; design.gene_count()],
            neurons: vec![zero; design.neuron_count()],
            approaches: vec![None; L::WIDTH],
        }
    }

    /// Gives a lane a new pilot and flight.
    pub fn begin(&mut self, lane: usize, genes: &[f32], approach: &Arc<Approach>) {
        self.genes.iter_mut().zip(genes).for_each(|(lanes, &gene)| lanes.set_lane(lane, gene));
        let constants = FlightConstants::new(approach);
        let top = (approach.ground().bounds().max.y - approach.origin.y) as f32;
        let ray_m = self.design.ray_m(&constants);
        self.out_of_sight.set_lane(lane, top + 1.0 + 1e-4 * top.abs() + ray_m * 1.001);
        self.constants.set_lane(lane, &constants);
        self.ground_below.set_lane(lane, &GroundBelow::NOTHING);
        self.surroundings.forget(lane);
        // Threads share an approach, so its count is left alone where it can be.
        if !self.approaches[lane].as_ref().is_some_and(|own| Arc::ptr_eq(own, approach)) {
            self.approaches[lane] = Some(approach.clone());
        }
    }

    /// A network's inputs, hidden values and outputs at its last decision.
    pub fn neurons(&self) -> &[L] {
        &self.neurons
    }

    /// For the lanes whose bits are set, which must have begun. The commands of the others mean nothing.
    // Inlined into each runner for each instruction set, it would add minutes to a build.
    #[inline(never)]
    pub fn decide(&mut self, live: u32, craft: &Craft<L>, physics: &Physics<L>) -> Steering<L> {
        craft.x.vectorized(
            #[inline(always)]
            || self.look_and_decide(live, craft, physics),
        )
    }

    #[inline(always)]
    fn look_and_decide(&mut self, live: u32, craft: &Craft<L>, physics: &Physics<L>) -> Steering<L> {
        self.look_down(live, craft);
        let Self { constants, ground_below, surroundings, approaches, .. } = self;
        let approach_of = |lane: usize| approaches[lane].as_deref().expect("a live lane has begun");
        surroundings.look(self.sight, &Flights { live, craft, constants, physics, approach_of });
        let view = View { craft, constants, ground_below, surroundings, physics };
        self.design.decide(&self.genes, &view, &mut self.neurons)
    }

    /// For ground that only stands for the real one, so that a craft may sink through it: there it is looked
    /// for afresh.
    #[inline(always)]
    pub fn forget_ground_reached(&mut self, craft: &Craft<L>) {
        /// More than `f32` can misplace the ground.
        const MARGIN_M: f64 = 2.0;
        let below = &mut self.ground_below;
        let is_clear = below.clearance(craft).above(craft.x.constant(MARGIN_M));
        below.to = L::select(is_clear, below.to, below.from);
    }

    #[inline(always)]
    fn look_down(&mut self, live: u32, craft: &Craft<L>) {
        let (x, high) = (craft.x, craft.y.above(self.out_of_sight));
        let known = x.above(self.ground_below.from) & x.below(self.ground_below.to);
        let remembered = self.ground_below.height.above(x.constant(GroundBelow::NOTHING.height.into()));
        let stale = live & L::bits((high & remembered) | !(high | known));
        if stale != 0 {
            self.find_ground(stale, craft);
        }
    }

    #[inline(never)]
    fn find_ground(&mut self, lanes: u32, craft: &Craft<L>) {
        for lane in each_lane(lanes) {
            let (x, y) = (craft.x.lane(lane), craft.y.lane(lane));
            // Up high the ground is forgotten, since the craft may cross to another layer of rock unseen.
            let ground_below = match &self.approaches[lane] {
                Some(approach) if y <= self.out_of_sight.lane(lane) => {
                    self.design.ground_below(approach, &self.constants.lane(lane), x, y)
                }
                _ => GroundBelow::NOTHING,
            };
            self.ground_below.set_lane(lane, &ground_below);
        }
    }
}
