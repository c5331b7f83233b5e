//! One thread's flights, side by side on SIMD lanes.
//!
//! A lane whose flight is over takes the next one at the next decision. Lanes stay in step with an
//! `Episode` bit for bit because they run the same tick and are judged by the same `Approach::judge`; they only
//! skip the judging while inside a box of clear air, and keep the ground beneath them until they leave it.

use std::ops::Range;

use super::executor::{Batch, FinishedFlight, Pilots, Queue};
use crate::math::lanes::{Lanes, each_lane};
use crate::math::simd::LaneWork;
use crate::pilot::view::{FlightConstants, GroundBelow, View};
use crate::sim::approach::{Approach, ClearAir};
use crate::sim::commands::Steering;
use crate::sim::tick::{Craft, FlatField, Physics, tick};

/// Blocks of lanes take turns, so that the processor has one to work on while another waits for a result.
const BLOCKS: usize = 2;

pub(super) struct LaneRunner<'a> {
    pub batch: Batch<'a>,
    /// Of each of the batch's setups.
    pub approaches: &'a [&'a Approach],
    pub queue: &'a Queue,
    pub report: &'a mut dyn FnMut(usize, FinishedFlight),
}

struct Block<'a, L> {
    /// A bit for each lane that is flying.
    live: u32,
    craft: Craft<L>,
    commands: Steering<L>,
    constants: FlightConstants<L>,
    ground_below: GroundBelow<L>,
    clear_air: ClearAir<L>,
    /// Above this, no ground is within reach of the pilot's ray.
    out_of_sight: L,
    genes: Vec<L>,
    slots: Vec<Slot<'a>>,
}

#[derive(Clone)]
struct Slot<'a> {
    flight: usize,
    approach: &'a Approach,
    samples: Vec<Craft<f32>>,
}

impl LaneWork for LaneRunner<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(mut self, zero: L) {
        let Batch { pilots: Pilots { design, .. }, sample_every, .. } = self.batch;
        let physics = Physics::new(&self.approaches[0].scenario, zero);
        let last_tick = zero.constant(self.approaches[0].last_tick.into());
        let mut blocks: [Block<L>; BLOCKS] = std::array::repeat(Block::new(&self, zero));
        let mut neurons = vec![zero; design.neuron_count()];
        let mut waiting = self.queue.take();
        loop {
            let mut any_live = false;
            for block in &mut blocks {
                if !waiting.is_empty() && block.live.count_ones() < L::WIDTH as u32 {
                    block.refill(&self, &mut waiting);
                }
                if block.live == 0 {
                    continue;
                }
                any_live = true;
                if let Some(decisions) = sample_every {
                    block.sample(decisions * design.decide_every);
                }
                block.look_down(&self.batch);
                let view = View {
                    craft: &block.craft,
                    constants: &block.constants,
                    ground_below: &block.ground_below,
                    physics: &physics,
                };
                block.commands = design.decide(&block.genes, &view, &mut neurons);
            }
            if !any_live {
                return;
            }
            for _ in 0..design.decide_every {
                for block in &mut blocks {
                    if block.live == 0 {
                        continue;
                    }
                    let world = FlatField { physics: &physics, gust_phase: block.constants.gust_phase };
                    let next = tick(&block.craft, &block.commands, &physics, &world);
                    let doubtful =
                        block.live & !L::bits(block.clear_air.holds(&next) & next.ticks.below(last_tick));
                    if doubtful == 0 {
                        block.craft = next;
                    } else {
                        let before = std::mem::replace(&mut block.craft, next);
                        block.judge(doubtful, &before, &mut self);
                    }
                }
            }
        }
    }
}

impl<L: Lanes> Clone for Block<'_, L> {
    fn clone(&self) -> Self {
        Self { genes: self.genes.clone(), slots: self.slots.clone(), ..*self }
    }
}

impl<'a, L: Lanes> Block<'a, L> {
    fn new(runner: &LaneRunner<'a>, zero: L) -> Self {
        Self {
            live: 0,
            craft: Craft::filled(zero),
            commands: Steering::filled(zero),
            constants: FlightConstants::filled(zero),
            ground_below: GroundBelow::filled(zero),
            clear_air: ClearAir::filled(zero),
            out_of_sight: zero,
            genes: vec![zero; runner.batch.pilots.design.gene_count()],
            slots: vec![Slot { flight: 0, approach: runner.approaches[0], samples: Vec::new() }; L::WIDTH],
        }
    }

    #[inline(never)]
    fn refill(&mut self, runner: &LaneRunner<'a>, waiting: &mut Range<usize>) {
        let (Pilots { design, population }, approaches) = (runner.batch.pilots, runner.approaches);
        for lane in each_lane(!self.live & (u32::MAX >> (32 - L::WIDTH))) {
            let Some(flight) = waiting.next() else { return };
            if Range::is_empty(waiting) {
                *waiting = runner.queue.take();
            }
            let approach = approaches[flight % approaches.len()];
            for (lanes, &gene) in self.genes.iter_mut().zip(population.genome(flight / approaches.len())) {
                lanes.set_lane(lane, gene);
            }
            let constants = FlightConstants::new(approach);
            let top = (approach.ground().bounds().max.y - approach.origin.y) as f32;
            self.out_of_sight.set_lane(lane, top + 1.0 + 1e-4 * top.abs() + design.ray_m(&constants) * 1.001);
            self.constants.set_lane(lane, &constants);
            self.craft.set_lane(lane, &approach.start);
            self.ground_below.set_lane(lane, &GroundBelow::NOTHING);
            self.clear_air.set_lane(lane, &approach.clear_air(&approach.start));
            let slot = &mut self.slots[lane];
            (slot.flight, slot.approach) = (flight, approach);
            slot.samples.clear();
            self.live |= 1 << lane;
        }
    }

    #[inline(never)]
    fn sample(&mut self, every_ticks: u32) {
        for lane in each_lane(self.live) {
            if (self.craft.ticks.lane(lane) as u32).is_multiple_of(every_ticks) {
                self.slots[lane].samples.push(self.craft.lane(lane));
            }
        }
    }

    #[inline(always)]
    fn look_down(&mut self, batch: &Batch) {
        let (x, high) = (self.craft.x, self.craft.y.above(self.out_of_sight));
        let known = x.above(self.ground_below.from) & x.below(self.ground_below.to);
        let remembered = self.ground_below.height.above(x.constant(GroundBelow::NOTHING.height.into()));
        let stale = self.live & L::bits((high & remembered) | !(high | known));
        if stale != 0 {
            self.find_ground(stale, batch);
        }
    }

    #[inline(never)]
    fn find_ground(&mut self, lanes: u32, batch: &Batch) {
        for lane in each_lane(lanes) {
            let (x, y) = (self.craft.x.lane(lane), self.craft.y.lane(lane));
            // Up high the ground is forgotten, since the craft may cross to another layer of rock unseen.
            let ground_below = if y > self.out_of_sight.lane(lane) {
                GroundBelow::NOTHING
            } else {
                batch.pilots.design.ground_below(self.slots[lane].approach, &self.constants.lane(lane), x, y)
            };
            self.ground_below.set_lane(lane, &ground_below);
        }
    }

    #[inline(never)]
    fn judge(&mut self, lanes: u32, before: &Craft<L>, runner: &mut LaneRunner) {
        for lane in each_lane(lanes) {
            let (Slot { flight, approach, samples }, after) = (&self.slots[lane], self.craft.lane(lane));
            match approach.judge(&before.lane(lane), &after) {
                Some(ending) => {
                    let (ending, last) = (&ending, ending.craft.seen_from(approach.origin));
                    let setup = &runner.batch.setups[flight % runner.approaches.len()];
                    (runner.report)(*flight, FinishedFlight { setup, ending, samples, last });
                    self.live &= !(1 << lane);
                }
                None => self.clear_air.set_lane(lane, &approach.clear_air(&after)),
            }
        }
    }
}
