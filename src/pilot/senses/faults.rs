//! Senses that are late and noisy, as a scenario's `[sensors]` asks.
//!
//! The flight is kept as it was at each recent decision, and an instant between two of those is interpolated. Noise
//! is a hash of the flight's seed and the tick, so it is the same alone and on any lane.

use std::collections::VecDeque;

use super::combat::CombatReading;
use super::view::GroundBelow;
use crate::math::lanes::{Lanes, each_lane, lane_struct};
use crate::scenario::SensorErrors;
use crate::sim::craft::rope::Load;
use crate::sim::craft::tick::{Craft, TICKS_PER_SECOND};
use crate::sim::terrain::rays::{RAY_COUNT, RAY_RANGE_M};

const MOST_LANES: usize = 16;
/// The tick of what is kept from before a flight's start, which is the start itself.
const LONG_AGO: f32 = -1e6;
/// The craft takes the channels of noise before these.
const GROUND_CHANNEL: u32 = 5;
const FIRST_RAY_CHANNEL: u32 = 6;

lane_struct! {
    pub struct Errors {
        delay_ticks,
        position,
        velocity,
        angle,
        range,
    }
}

/// All that a pilot can be told late.
#[derive(Debug, Clone, Copy)]
pub struct Instant<L> {
    pub craft: Craft<L>,
    pub load: Load<L>,
    pub combat: CombatReading<L>,
}

/// Each `u32` has a bit for each lane.
#[derive(Debug, Clone)]
pub struct Faults<L> {
    /// The lanes that have any.
    pub lanes: u32,
    /// The lanes whose history is of another flight.
    fresh: u32,
    errors: Errors<L>,
    seeds: [u32; MOST_LANES],
    /// Each lane's seed, mixed with its present tick.
    keys: [u32; MOST_LANES],
    /// From the oldest to the newest.
    history: VecDeque<Instant<L>>,
}

/// A mix of 32 bits by two rounds of xorshift and multiply, with Wellons's constants.
#[inline(always)]
fn hash(mut bits: u32) -> u32 {
    bits = (bits ^ bits >> 16).wrapping_mul(0x7feb_352d);
    bits = (bits ^ bits >> 15).wrapping_mul(0x846c_a68b);
    bits ^ bits >> 16
}

impl<L: Lanes> Instant<L> {
    #[inline(always)]
    fn zip(&self, other: &Self, combine: impl Fn(L, L) -> L + Copy) -> Self {
        Self {
            craft: self.craft.zip(&other.craft, combine),
            load: self.load.zip(&other.load, combine),
            combat: self.combat.zip(&other.combat, combine),
        }
    }

    #[inline(always)]
    fn select(mask: L::Mask, yes: &Self, no: &Self) -> Self {
        yes.zip(
            no,
            #[inline(always)]
            |yes, no| L::select(mask, yes, no),
        )
    }
}

impl<L: Lanes> Faults<L> {
    pub fn new(zero: L) -> Self {
        let (seeds, keys, history) = Default::default();
        Self { lanes: 0, fresh: u32::MAX, errors: Errors::filled(zero), seeds, keys, history }
    }

    /// The lane's history begins again.
    pub fn begin(&mut self, lane: usize, errors: &SensorErrors, seed: u32) {
        if errors.is_zero() && self.lanes & 1 << lane == 0 {
            return;
        }
        let &SensorErrors { delay, position, velocity, angle, range } = errors;
        let own = Errors { delay_ticks: delay * TICKS_PER_SECOND, position, velocity, angle, range };
        self.errors.set_lane(lane, &own.map(|value| value as f32));
        self.lanes = self.lanes & !(1 << lane) | u32::from(!errors.is_zero()) << lane;
        self.fresh |= 1 << lane;
        self.seeds[lane] = hash(seed);
    }

    /// Keeps the present, and returns the instant that the pilots are told of. It has no noise yet.
    #[inline(always)]
    pub fn delay(&mut self, live: u32, now: &Instant<L>) -> Instant<L> {
        let (zero, ticks) = (now.craft.x.constant(0.0), now.craft.ticks);
        let wanted = ticks - self.errors.delay_ticks;
        self.keep(live & self.lanes, now, wanted);
        for lane in 0..L::WIDTH {
            self.keys[lane] = hash(self.seeds[lane].wrapping_add(ticks.lane(lane) as i32 as u32));
        }
        let (mut older, mut newer) = (self.history[0], self.history[0]);
        for (index, instant) in self.history.iter().enumerate() {
            let has_passed = !instant.craft.ticks.above(wanted);
            older = Instant::select(has_passed, instant, &older);
            newer = Instant::select(has_passed, self.history.get(index + 1).unwrap_or(now), &newer);
        }
        let span = (newer.craft.ticks - older.craft.ticks).at_least(zero.constant(1.0));
        let share = (wanted - older.craft.ticks) / span;
        let mut late = older.zip(
            &newer,
            #[inline(always)]
            |from, to| from + (to - from) * share,
        );
        late.craft.ticks = wanted.at_least(zero);
        // A pod is either on the rope or not, and the nearest turret may be another one at the next decision.
        late.combat = older.combat;
        let is_changed = (older.load.mass - newer.load.mass).abs().above(zero);
        late.load = Instant::select(is_changed, &older, &late).load;
        Instant::select(self.errors.delay_ticks.above(zero), &late, now)
    }

    #[inline(always)]
    fn keep(&mut self, lanes: u32, now: &Instant<L>, wanted: L) {
        if self.history.is_empty() {
            self.history.push_back(*now);
        }
        if self.fresh & lanes != 0 {
            self.forget(self.fresh & lanes, now);
        }
        let has_passed =
            |instant: &Instant<L>, ticks: L| lanes & L::bits(instant.craft.ticks.above(ticks)) == 0;
        while self.history.get(1).is_some_and(|next| has_passed(next, wanted)) {
            self.history.pop_front();
        }
        // A flight that is over may be looked at any number of times.
        if lanes & L::bits(self.history[self.history.len() - 1].craft.ticks.below(now.craft.ticks)) != 0 {
            self.history.push_back(*now);
        }
    }

    #[inline(never)]
    fn forget(&mut self, lanes: u32, now: &Instant<L>) {
        self.fresh &= !lanes;
        for lane in each_lane(lanes) {
            for Instant { craft, load, combat } in &mut self.history {
                craft.set_lane(lane, &Craft { ticks: LONG_AGO, ..now.craft.lane(lane) });
                load.set_lane(lane, &now.load.lane(lane));
                combat.set_lane(lane, &now.combat.lane(lane));
            }
        }
    }

    /// Noise of a standard deviation. It is the sum of four random bytes, which is nearly normal.
    #[inline(always)]
    fn noise(&self, channel: u32, deviation: L) -> L {
        const MEAN: f64 = 510.0;
        const DEVIATION: f64 = 147.8;
        let mut sums = deviation;
        for lane in 0..L::WIDTH {
            let bits = hash(self.keys[lane].wrapping_add(channel.wrapping_mul(0x9e37_79b9)));
            let pairs = (bits & 0x00ff_00ff) + (bits >> 8 & 0x00ff_00ff);
            sums.set_lane(lane, ((pairs & 0xffff) + (pairs >> 16)) as i32 as f32);
        }
        sums.plus(-MEAN).times(1.0 / DEVIATION) * deviation
    }

    /// The craft as its instruments measure it, and the ground below as it seems from there.
    #[inline(always)]
    pub fn measure(&self, craft: &Craft<L>, below: &GroundBelow<L>) -> (Craft<L>, GroundBelow<L>) {
        let Errors { position, velocity, angle, range, .. } = self.errors;
        let (zero, x, y) = (angle.constant(0.0), self.noise(0, position), self.noise(1, position));
        let (sin, cos) = self.noise(4, angle).sin_cos_degrees();
        let measured = Craft {
            x: craft.x + x,
            y: craft.y + y,
            vx: craft.vx + self.noise(2, velocity),
            vy: craft.vy + self.noise(3, velocity),
            sin: craft.sin * cos + craft.cos * sin,
            cos: craft.cos * cos - craft.sin * sin,
            ..*craft
        };
        // The height over the ground comes from a range finder, so it does not share the error of position.
        let height = below.height + y - below.clearance(craft) * self.noise(GROUND_CHANNEL, range);
        let is_noisy = (position + velocity + angle + range).above(zero);
        let measured = measured.zip(
            craft,
            #[inline(always)]
            |noisy, exact| L::select(is_noisy, noisy, exact),
        );
        (measured, GroundBelow { from: below.from + x, height, ..*below })
    }

    /// A ray that has found nothing stays as it is.
    #[inline(always)]
    pub fn measure_ranges(&self, ranges: &mut [L; RAY_COUNT]) {
        let furthest = self.errors.range.constant(RAY_RANGE_M);
        for (channel, range) in (FIRST_RAY_CHANNEL..).zip(ranges) {
            let measured = *range * self.noise(channel, self.errors.range).plus(1.0);
            *range = L::select(range.below(furthest), measured.at_most(furthest), *range);
        }
    }
}
