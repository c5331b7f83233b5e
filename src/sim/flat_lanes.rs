//! The motion of flights over flat ground, side by side on SIMD lanes.

use super::approach::ClearAir;
use super::commands::Commands;
use super::episode::Episode;
use super::flat_flight::{FlatFlight, FlatMotion, Remainder};
use super::geometry::Geometry;
use super::tick::{Craft, FlatField, Physics, tick};
use crate::math::lanes::{Lanes, each_lane};

pub struct FlatLanes<L> {
    pub now: FlatMotion<L>,
    pub physics: Physics<L>,
    gust_phase: L,
    last_tick: L,
    clear_air: ClearAir<L>,
    /// A bit for each lane whose flight needs `FlatMotion::tick`.
    extended: u32,
}

impl<L: Lanes> FlatLanes<L> {
    pub fn new(zero: L) -> Self {
        Self {
            now: FlatMotion { craft: Craft::filled(zero), remainder: Remainder::filled(zero) },
            physics: Physics::vacant(zero),
            gust_phase: zero,
            last_tick: zero,
            clear_air: ClearAir::filled(zero),
            extended: 0,
        }
    }

    pub fn begin(&mut self, lane: usize, flight: &FlatFlight, last_tick: u32) {
        self.physics.set_lane(lane, &flight.physics);
        self.gust_phase.set_lane(lane, flight.approach.gust_phase);
        self.last_tick.set_lane(lane, last_tick as f32);
        self.extended = self.extended & !(1 << lane) | u32::from(flight.is_extended) << lane;
        self.now.remainder.set_lane(lane, &Remainder::default());
    }

    /// Brings a lane to where its flight is.
    pub fn load(&mut self, lane: usize, flight: &FlatFlight) {
        self.now.craft.set_lane(lane, &flight.now.craft);
        if flight.is_extended {
            self.now.remainder.set_lane(lane, &flight.now.remainder);
        }
        self.trust(lane, flight);
    }

    /// Takes the box in which a lane's flight has found that it can touch nothing.
    pub fn trust(&mut self, lane: usize, flight: &FlatFlight) {
        self.clear_air.set_lane(lane, &flight.clear_air);
    }

    /// Brings an episode to where its lane is.
    #[inline(never)]
    pub fn store(&self, lane: usize, episode: &mut Episode) {
        let Geometry::Flat(flight) = &mut episode.geometry else { return };
        flight.now.craft = self.now.craft.lane(lane);
        if flight.is_extended {
            flight.now.remainder = self.now.remainder.lane(lane);
        }
    }

    /// See `MotionLanes::fly`.
    #[inline(always)]
    pub fn fly(
        &mut self,
        commands: &Commands<L>,
        lanes: u32,
        left: &mut u32,
        episodes: &mut [Episode],
    ) -> u32 {
        let mut eventful = 0;
        while eventful == 0 && *left > 0 {
            let field = FlatField { physics: &self.physics, gust_phase: self.gust_phase };
            if self.extended & lanes == 0 {
                let next = tick(&self.now.craft, commands, &self.physics, &field);
                eventful = self.hand_over(lanes & !self.clear(&next), episodes);
                self.now.craft = next;
            } else {
                let next = self.now.tick(commands, &field);
                eventful = self.hand_over(lanes & !self.clear(&next.craft), episodes);
                self.now = next;
            }
            *left -= 1;
        }
        eventful
    }

    /// The lanes that can have met nothing on their way here.
    #[inline(always)]
    fn clear(&self, craft: &Craft<L>) -> u32 {
        L::bits(self.clear_air.holds(craft) & craft.ticks.below(self.last_tick))
    }

    #[inline(always)]
    fn hand_over(&self, lanes: u32, episodes: &mut [Episode]) -> u32 {
        for lane in each_lane(lanes) {
            self.store(lane, &mut episodes[lane]);
        }
        lanes
    }
}
