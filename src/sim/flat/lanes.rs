//! The motion of flights over flat ground, side by side on SIMD lanes.

use super::flight::{FlatFlight, FlatMotion, Leeway, Remainder};
use crate::math::lanes::Lanes;
use crate::sim::craft::commands::Commands;
use crate::sim::craft::rope::Load;
use crate::sim::craft::tick::{Craft, FlatField, Physics, tick};
use crate::sim::navigation::landing_frame::ClearAir;

pub struct FlatLanes<L> {
    pub now: FlatMotion<L>,
    /// The motion before the last eventful tick, and the wind during it.
    before: FlatMotion<L>,
    wind: L,
    pub physics: Physics<L>,
    gust_phase: L,
    due_tick: L,
    clear_air: ClearAir<L>,
    load_air: ClearAir<L>,
    leeway: Leeway<L>,
    /// A bit for each lane whose flight needs `FlatMotion::tick`.
    extended: u32,
}

impl<L: Lanes> FlatLanes<L> {
    pub fn new(zero: L) -> Self {
        let still = FlatMotion {
            craft: Craft::filled(zero),
            remainder: Remainder::filled(zero),
            load: Load::filled(zero),
        };
        Self {
            now: still,
            before: still,
            wind: zero,
            physics: Physics::vacant(zero),
            gust_phase: zero,
            due_tick: zero,
            clear_air: ClearAir::filled(zero),
            load_air: ClearAir::filled(zero),
            leeway: Leeway::UNLIMITED.map(|value| zero.constant(value.into())),
            extended: 0,
        }
    }

    pub fn begin(&mut self, lane: usize, flight: &FlatFlight) {
        self.physics.set_lane(lane, &flight.physics);
        self.gust_phase.set_lane(lane, flight.frame.gust_phase);
        if self.extended & 1 << lane != 0 {
            self.load_extension(lane, flight);
        }
        self.extended = self.extended & !(1 << lane) | u32::from(flight.is_extended) << lane;
    }

    /// Brings a lane to where its flight is.
    pub fn load(&mut self, lane: usize, flight: &FlatFlight, due_tick: u32) {
        self.now.craft.set_lane(lane, &flight.now.craft);
        self.physics.engine.set_lane(lane, &flight.physics.engine);
        self.follow(lane, flight, due_tick);
    }

    /// The same for a lane whose craft is there already.
    pub fn follow(&mut self, lane: usize, flight: &FlatFlight, due_tick: u32) {
        self.due_tick.set_lane(lane, due_tick as f32);
        self.clear_air.set_lane(lane, &flight.clear_air);
        if flight.is_extended {
            self.load_extension(lane, flight);
        }
    }

    fn load_extension(&mut self, lane: usize, flight: &FlatFlight) {
        self.now.remainder.set_lane(lane, &flight.now.remainder);
        self.now.load.set_lane(lane, &flight.now.load);
        self.load_air.set_lane(lane, &flight.load_air);
        self.leeway.set_lane(lane, &flight.leeway);
    }

    /// Brings a flight to where its lane is.
    #[inline]
    pub fn store(&self, lane: usize, flight: &mut FlatFlight) {
        self.now.store(lane, flight.is_extended, &mut flight.now);
    }

    /// Gives a flight the motion of the last eventful tick, as if it had flown that itself. One that `is_current`
    /// was given the tick before that too.
    #[inline]
    pub fn hand_over(&self, lane: usize, is_current: bool, flight: &mut FlatFlight) {
        match is_current {
            true => flight.before = flight.now,
            false => self.before.store(lane, flight.is_extended, &mut flight.before),
        }
        flight.last_wind = self.wind.lane(lane);
        self.store(lane, flight);
    }

    /// See `MotionLanes::fly`.
    #[inline(always)]
    pub fn fly(&mut self, commands: &Commands<L>, [lanes, watched]: [u32; 2], left: &mut u32) -> u32 {
        let mut eventful = 0;
        while eventful == 0 && *left > 0 {
            let field = FlatField { physics: &self.physics, gust_phase: self.gust_phase };
            if self.extended & lanes == 0 {
                let next = tick(&self.now.craft, commands, &self.physics, &field);
                eventful = lanes & (watched | !self.clear(&next));
                if eventful != 0 {
                    (self.before.craft, self.wind) = (self.now.craft, field.wind(self.now.craft.ticks));
                }
                self.now.craft = next;
            } else {
                let next = self.now.tick(commands, &field);
                let is_idle = commands.r#use.below(next.craft.x.constant(0.5));
                let is_quiet = is_idle & self.leeway.holds(&next.craft) & next.is_load_clear(&self.load_air);
                eventful = lanes & (watched | !(self.clear(&next.craft) & L::bits(is_quiet)));
                if eventful != 0 {
                    (self.before, self.wind) = (self.now, field.wind(self.now.craft.ticks));
                }
                self.now = next;
            }
            *left -= 1;
        }
        eventful
    }

    /// The lanes that can have met nothing on their way here.
    #[inline(always)]
    fn clear(&self, craft: &Craft<L>) -> u32 {
        L::bits(self.clear_air.holds(craft) & craft.ticks.below(self.due_tick))
    }
}

impl<L: Lanes> FlatMotion<L> {
    #[inline]
    fn store(&self, lane: usize, is_extended: bool, own: &mut FlatMotion) {
        own.craft = self.craft.lane(lane);
        if is_extended {
            (own.remainder, own.load) = (self.remainder.lane(lane), self.load.lane(lane));
        }
    }
}
