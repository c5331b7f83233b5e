//! One thread's flights, side by side on SIMD lanes.
//!
//! A lane whose flight is over takes the next one at the next decision. Lanes stay in step with an
//! `Episode` bit for bit because they run the same tick and are judged by the same `Approach::judge`; they only
//! skip the judging while inside a box of clear air, and keep the ground beneath them until they leave it.

use std::ops::Range;

use super::executor::{Batch, FinishedFlight, Pilots, Queue};
use crate::math::lanes::{Lanes, each_lane};
use crate::math::simd::LaneWork;
use crate::pilot::surroundings::{Flights, Surroundings};
use crate::pilot::view::{FlightConstants, GroundBelow, View};
use crate::sim::approach::{Approach, ClearAir};
use crate::sim::commands::Steering;
use crate::sim::outcome::{Ending, Outcome};
use crate::sim::stages::is_done_on_flat_ground;
use crate::sim::tick::{Craft, FlatField, Physics, tick};

/// Blocks of lanes take turns, so that the processor has one to work on while another waits for a result.
const BLOCKS: usize = 2;

/// One thread's share of a batch. It takes flights from the queue until none is left.
pub(super) struct LaneRunner<'a> {
    pub batch: Batch<'a>,
    /// These two are of each of the batch's setups.
    pub approaches: &'a [&'a Approach],
    pub physics: &'a [Physics<f32>],
    pub queue: &'a Queue,
    pub report: &'a mut dyn FnMut(usize, FinishedFlight),
}

struct Block<'a, L> {
    /// A bit for each lane that is flying.
    live: u32,
    /// And for each whose next stage can be done in the air, so that every tick has to be looked at.
    staged: u32,
    craft: Craft<L>,
    commands: Steering<L>,
    physics: Physics<L>,
    last_tick: L,
    constants: FlightConstants<L>,
    surroundings: Surroundings<L>,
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
    stages_done: usize,
    samples: Vec<Craft<f32>>,
}

impl Slot<'_> {
    fn do_stages(&mut self, craft: &Craft<f64>, outcome: Option<Outcome>) {
        let ahead = self.approach.scenario.stages[self.stages_done..].iter();
        self.stages_done +=
            ahead.take_while(|stage| is_done_on_flat_ground(stage, self.approach, craft, outcome)).count();
    }

    fn has_stage_in_the_air(&self) -> bool {
        self.approach.scenario.stages.get(self.stages_done).is_some_and(|stage| !stage.landed)
    }
}

impl LaneWork for LaneRunner<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(mut self, zero: L) {
        let Batch { pilots: Pilots { design, .. }, sample_every, .. } = self.batch;
        let sight = design.sight();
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
                let Block { live, craft, constants, ground_below, surroundings, physics, slots, .. } = block;
                let approach_of = |lane: usize| slots[lane].approach;
                surroundings.look(sight, &Flights { live: *live, craft, constants, physics, approach_of });
                let view = View { craft, constants, ground_below, surroundings, physics };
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
                    let field = FlatField { physics: &block.physics, gust_phase: block.constants.gust_phase };
                    let next = tick(&block.craft, &block.commands, &block.physics, &field);
                    let doubtful = block.live
                        & !L::bits(block.clear_air.holds(&next) & next.ticks.below(block.last_tick));
                    if doubtful == 0 {
                        block.craft = next;
                    } else {
                        let before = std::mem::replace(&mut block.craft, next);
                        block.judge(doubtful, &before, &mut self);
                    }
                    if block.live & block.staged != 0 {
                        block.follow_stages();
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
            staged: 0,
            craft: Craft::filled(zero),
            commands: Steering::filled(zero),
            physics: Physics::of_lanes(std::iter::empty(), zero),
            last_tick: zero,
            surroundings: Surroundings::filled(zero),
            constants: FlightConstants::filled(zero),
            ground_below: GroundBelow::filled(zero),
            clear_air: ClearAir::filled(zero),
            out_of_sight: zero,
            genes: vec![zero; runner.batch.pilots.design.gene_count()],
            slots: vec![
                Slot {
                    flight: 0,
                    stages_done: 0,
                    approach: runner.approaches[0],
                    samples: Vec::new()
                };
                L::WIDTH
            ],
        }
    }

    #[inline(never)]
    fn refill(&mut self, runner: &LaneRunner<'a>, waiting: &mut Range<usize>) {
        let (Pilots { design, population }, approaches) = (runner.batch.pilots, runner.approaches);
        let mut has_optional_parts = self.physics.has_optional_parts();
        for lane in each_lane(!self.live & (u32::MAX >> (32 - L::WIDTH))) {
            let Some(ticket) = waiting.next() else { break };
            // Setup by setup, so that neighbouring lanes read the same ground and need the same physics.
            let (setup, genome) = (ticket / population.size(), ticket % population.size());
            let flight = genome * approaches.len() + setup;
            if Range::is_empty(waiting) {
                *waiting = runner.queue.take();
            }
            let approach = approaches[setup];
            for (lanes, &gene) in self.genes.iter_mut().zip(population.genome(genome)) {
                lanes.set_lane(lane, gene);
            }
            let constants = FlightConstants::new(approach);
            let top = (approach.ground().bounds().max.y - approach.origin.y) as f32;
            self.out_of_sight.set_lane(lane, top + 1.0 + 1e-4 * top.abs() + design.ray_m(&constants) * 1.001);
            self.constants.set_lane(lane, &constants);
            self.physics.set_lane(lane, &runner.physics[setup]);
            has_optional_parts |= runner.physics[setup].has_optional_parts();
            self.last_tick.set_lane(lane, approach.last_tick as f32);
            self.craft.set_lane(lane, &approach.start);
            self.ground_below.set_lane(lane, &GroundBelow::NOTHING);
            self.surroundings.forget(lane);
            self.clear_air.set_lane(lane, &approach.clear_air(&approach.start));
            let slot = &mut self.slots[lane];
            (slot.flight, slot.approach, slot.stages_done) = (flight, approach, 0);
            self.staged = self.staged & !(1 << lane) | u32::from(slot.has_stage_in_the_air()) << lane;
            slot.samples.clear();
            self.live |= 1 << lane;
        }
        if has_optional_parts {
            let own = |lane: usize| (lane, &runner.physics[self.slots[lane].flight % approaches.len()]);
            self.physics = Physics::of_lanes(each_lane(self.live).map(own), self.last_tick.constant(0.0));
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
    fn follow_stages(&mut self) {
        for lane in each_lane(self.live & self.staged) {
            let slot = &mut self.slots[lane];
            slot.do_stages(&slot.approach.in_world(&self.craft.lane(lane)), None);
            self.staged &= !(u32::from(!slot.has_stage_in_the_air()) << lane);
        }
    }

    #[inline(never)]
    fn judge(&mut self, lanes: u32, before: &Craft<L>, runner: &mut LaneRunner) {
        for lane in each_lane(lanes) {
            let (slot, after) = (&mut self.slots[lane], self.craft.lane(lane));
            let Some(ending) = slot.approach.judge(&before.lane(lane), &after) else {
                self.clear_air.set_lane(lane, &slot.approach.clear_air(&after));
                continue;
            };
            slot.do_stages(&ending.craft, Some(ending.outcome));
            let ending =
                &Ending { stages_left: slot.approach.scenario.stages.len() - slot.stages_done, ..ending };
            let (setup, last) = (
                &runner.batch.setups[slot.flight % runner.approaches.len()],
                ending.craft.seen_from(slot.approach.origin),
            );
            (runner.report)(slot.flight, FinishedFlight { setup, ending, samples: &slot.samples, last });
            self.live &= !(1 << lane);
        }
    }
}
