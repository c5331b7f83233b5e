//! Environments over flat ground, with no battle and no stages, side by side on SIMD lanes.

use std::sync::Arc;

use super::{Group, Task, bounded};
use crate::math::lanes::{Lanes, LanesOf, each_lane};
use crate::math::simd::LaneWork;
use crate::pilot::{LaneController, Pilot};
use crate::sim::approach::{Approach, ClearAir};
use crate::sim::commands::Steering;
use crate::sim::outcome::{Ending, Outcome};
use crate::sim::setup::FlightSetup;
use crate::sim::tick::{Craft, FlatField, Physics, tick};
use crate::train::fitness::Fitness;
use crate::train::tolerances::Tolerances;

/// Makes a group for an instruction set, and says how many flights it holds.
pub(super) struct MakeLanes<'a>(pub &'a Task);

impl LaneWork for MakeLanes<'_> {
    type Output = (Box<dyn Group>, usize);

    fn run<L: Lanes>(self, zero: L) -> Self::Output {
        let Task { observer, fitness, .. } = self.0;
        let flights = LaneFlights {
            observer: observer.clone(),
            fitness: *fitness,
            controller: LaneController::new(&observer.design, zero),
            craft: Craft::filled(zero),
            physics: Physics::of_lanes(std::iter::empty(), zero),
            last_tick: zero,
            clear_air: ClearAir::filled(zero),
            origin: [zero.widened(); 2],
            tolerances: Tolerances::filled(zero.widened()),
            penalty_products: zero.widened(),
            scored: 0,
            slots: Vec::new(),
        };
        (Box::new(flights), L::WIDTH)
    }
}

struct LaneFlights<L: Lanes> {
    observer: Arc<Pilot>,
    fitness: Fitness,
    controller: LaneController<L>,
    craft: Craft<L>,
    physics: Physics<L>,
    last_tick: L,
    clear_air: ClearAir<L>,
    origin: [L::Double; 2],
    tolerances: Tolerances<L::Double>,
    penalty_products: L::Double,
    /// The lanes that are flying, and whose worth follows from their penalty product. A step does not touch their
    /// slots, which in their thousands would not stay in the cache.
    scored: u32,
    /// Lanes begin in order, so there is one for each that has.
    slots: Vec<Slot>,
}

struct Slot {
    setup: Arc<FlightSetup>,
    approach: Arc<Approach>,
    physics: Physics<f32>,
    /// With the craft after its last tick.
    end: Option<(Ending, Craft<f32>)>,
}

impl<L: Lanes> LaneFlights<L> {
    /// Returns the lanes that are still flying.
    #[inline(never)]
    fn judge(&mut self, mut live: u32, doubtful: u32, before: &Craft<L>) -> u32 {
        for lane in each_lane(doubtful) {
            let (slot, after) = (&mut self.slots[lane], self.craft.lane(lane));
            slot.end = slot.approach.judge(&before.lane(lane), &after).map(|ending| (ending, after));
            match slot.end {
                Some(_) => live &= !(1 << lane),
                None => self.clear_air.set_lane(lane, &slot.approach.clear_air(&after)),
            }
        }
        live
    }

    fn is_scored(&self, lane: usize) -> bool {
        self.scored & 1 << lane != 0
    }

    #[inline(always)]
    fn score(&mut self) {
        let (craft, [x, y]) = (self.craft.map(L::widened), self.origin);
        self.penalty_products =
            self.tolerances.penalty_product(&Craft { x: craft.x + x, y: craft.y + y, ..craft });
    }
}

impl<L: Lanes> Group for LaneFlights<L> {
    fn begin(&mut self, lane: usize, setup: &Arc<FlightSetup>) {
        let Some(approach) = setup.flat_approach() else { return };
        let slot = Slot {
            setup: setup.clone(),
            approach: approach.clone(),
            physics: Physics::new(&setup.scenario, 0.0),
            end: None,
        };
        self.controller.begin(lane, &self.observer.genes, approach);
        self.craft.set_lane(lane, &approach.start);
        self.last_tick.set_lane(lane, approach.last_tick as f32);
        self.clear_air.set_lane(lane, &approach.clear_air(&approach.start));
        self.physics.set_lane(lane, &slot.physics);
        self.origin[0].set_lane(lane, approach.origin.x);
        self.origin[1].set_lane(lane, approach.origin.y);
        self.scored &= !(1 << lane);
        if let Some(tolerances) = self.fitness.tolerances(setup) {
            self.tolerances.set_lane(lane, &tolerances);
            self.penalty_products
                .set_lane(lane, tolerances.penalty_product(&approach.in_world(&approach.start)));
            self.scored |= 1 << lane;
        }
        let has_optional_parts = slot.physics.has_optional_parts() || self.physics.has_optional_parts();
        match self.slots.get_mut(lane) {
            Some(earlier) => *earlier = slot,
            None => self.slots.push(slot),
        }
        if has_optional_parts {
            let own = self.slots.iter().map(|slot| &slot.physics).enumerate();
            self.physics = Physics::of_lanes(own, self.last_tick.constant(0.0));
        }
    }

    fn fly(&mut self, steering: &[Option<Steering<f32>>]) {
        let (mut commands, mut began) = (Steering::filled(self.last_tick.constant(0.0)), 0);
        for (lane, own) in steering.iter().enumerate().filter_map(|(lane, own)| Some((lane, own.as_ref()?))) {
            commands.set_lane(lane, own);
            began |= 1 << lane;
        }
        let mut live = began;
        self.last_tick.vectorized(
            #[inline(always)]
            || {
                for _ in 0..self.observer.design.decide_every {
                    let field = FlatField {
                        physics: &self.physics,
                        gust_phase: self.controller.constants.gust_phase,
                    };
                    let next = tick(&self.craft, &commands, &self.physics, &field);
                    let doubtful =
                        live & !L::bits(self.clear_air.holds(&next) & next.ticks.below(self.last_tick));
                    if doubtful == 0 {
                        self.craft = next;
                    } else {
                        let before = std::mem::replace(&mut self.craft, next);
                        live = self.judge(live, doubtful, &before);
                    }
                }
                self.score();
            },
        );
        self.scored &= live;
        for lane in each_lane(began & !live) {
            let Slot { approach, end: Some((_, last)), .. } = &self.slots[lane] else { continue };
            self.craft.set_lane(lane, last);
            // It may have passed into rock, where what it remembered of the ground no longer holds.
            self.controller.begin(lane, &self.observer.genes, approach);
        }
    }

    fn ending(&self, lane: usize) -> Option<&Ending> {
        // The slot would say the same, but would have to be fetched from memory.
        if self.is_scored(lane) {
            return None;
        }
        self.slots[lane].end.as_ref().map(|(ending, _)| ending)
    }

    fn worth(&self, lane: usize) -> f64 {
        if self.is_scored(lane) {
            return Fitness::out_of_time(self.penalty_products.lane(lane));
        }
        let Slot { setup, approach, end, .. } = &self.slots[lane];
        let out_of_time =
            || approach.world.ending(Outcome::Timeout, approach.in_world(&self.craft.lane(lane)));
        self.fitness.total(setup, &end.map_or_else(out_of_time, |(ending, _)| ending))
    }

    fn observe(&mut self, rows: &mut [f32], senses: usize) {
        self.controller.decide((1 << self.slots.len()) - 1, &self.craft, &self.physics);
        for (lane, row) in rows.chunks_exact_mut(senses).enumerate() {
            row.iter_mut()
                .zip(self.controller.neurons())
                .for_each(|(value, sense)| *value = bounded(sense.lane(lane)));
        }
    }
}
