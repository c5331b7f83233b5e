//! Environments over flat ground, with no battle and no stages, side by side on SIMD lanes.

use std::sync::Arc;

use super::{Group, bounded};
use crate::math::lanes::{Lanes, each_lane};
use crate::math::simd::LaneWork;
use crate::pilot::{LaneController, Pilot};
use crate::sim::approach::{Approach, ClearAir};
use crate::sim::commands::Steering;
use crate::sim::outcome::{Ending, Outcome};
use crate::sim::setup::FlightSetup;
use crate::sim::tick::{Craft, FlatField, Physics, tick};

/// Makes a group for an instruction set, and says how many flights it holds.
pub(super) struct MakeLanes<'a>(pub &'a Arc<Pilot>);

impl LaneWork for MakeLanes<'_> {
    type Output = (Box<dyn Group>, usize);

    fn run<L: Lanes>(self, zero: L) -> Self::Output {
        let flights = LaneFlights {
            observer: self.0.clone(),
            controller: LaneController::new(&self.0.design, zero),
            craft: Craft::filled(zero),
            physics: Physics::of_lanes(std::iter::empty(), zero),
            last_tick: zero,
            clear_air: ClearAir::filled(zero),
            slots: Vec::new(),
        };
        (Box::new(flights), L::WIDTH)
    }
}

struct LaneFlights<L> {
    observer: Arc<Pilot>,
    controller: LaneController<L>,
    craft: Craft<L>,
    physics: Physics<L>,
    last_tick: L,
    clear_air: ClearAir<L>,
    /// Lanes begin in order, so there is one for each that has.
    slots: Vec<Slot>,
}

struct Slot {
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
}

impl<L: Lanes> Group for LaneFlights<L> {
    fn begin(&mut self, lane: usize, setup: &Arc<FlightSetup>) {
        let Some(approach) = setup.flat_approach() else { return };
        let slot =
            Slot { approach: approach.clone(), physics: Physics::new(&setup.scenario, 0.0), end: None };
        self.controller.begin(lane, &self.observer.genes, approach);
        self.craft.set_lane(lane, &approach.start);
        self.last_tick.set_lane(lane, approach.last_tick as f32);
        self.clear_air.set_lane(lane, &approach.clear_air(&approach.start));
        self.physics.set_lane(lane, &slot.physics);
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
                    let before = std::mem::replace(&mut self.craft, next);
                    if doubtful != 0 {
                        live = self.judge(live, doubtful, &before);
                    }
                }
            },
        );
        for lane in each_lane(began & !live) {
            let Slot { approach, end: Some((_, last)), .. } = &self.slots[lane] else { continue };
            self.craft.set_lane(lane, last);
            // It may have passed into rock, where what it remembered of the ground no longer holds.
            self.controller.begin(lane, &self.observer.genes, approach);
        }
    }

    fn ending(&self, lane: usize) -> (Ending, bool) {
        match &self.slots[lane] {
            Slot { end: Some((ending, _)), .. } => (*ending, true),
            Slot { approach, .. } => {
                (approach.world.ending(Outcome::Timeout, approach.in_world(&self.craft.lane(lane))), false)
            }
        }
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
