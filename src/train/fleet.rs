//! One thread's flights, side by side on SIMD lanes.
//!
//! A lane whose flight is over takes the next one at the next decision. Lanes stay in step with an
//! `Episode` bit for bit because they run the same tick and are judged by the same `Site::judge`; they only
//! skip the judging while inside a box of clear air, and keep the ground beneath them until they leave it.

use std::ops::Range;

use super::batch::{Batch, Flown, Queue};
use crate::math::lanes::{Lanes, each_lane};
use crate::math::simd::LaneWork;
use crate::pilot::view::{Bearings, Beneath, View};
use crate::sim::commands::Steering;
use crate::sim::site::{ClearAir, Site};
use crate::sim::tick::{Craft, Flatland, Physics, tick};

/// Blocks of lanes take turns, so that the processor has one to work on while another waits for a result.
const BLOCKS: usize = 2;

pub(super) struct Fleet<'a> {
    pub batch: Batch<'a>,
    pub queue: &'a Queue,
    pub report: &'a mut dyn FnMut(usize, Flown),
}

struct Block<'a, L> {
    /// A bit for each lane that is flying.
    live: u32,
    craft: Craft<L>,
    commands: Steering<L>,
    bearings: Bearings<L>,
    beneath: Beneath<L>,
    clear_air: ClearAir<L>,
    /// Above this, no ground is within reach of the pilot's ray.
    out_of_sight: L,
    genes: Vec<L>,
    seats: Vec<Seat<'a>>,
}

#[derive(Clone)]
struct Seat<'a> {
    flight: usize,
    site: &'a Site,
    samples: Vec<Craft<f32>>,
}

impl LaneWork for Fleet<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(mut self, zero: L) {
        let Batch { design, sites, sample_every, .. } = self.batch;
        let physics = Physics::new(&sites[0].scenario, zero);
        let last_tick = zero.constant(sites[0].last_tick.into());
        let mut blocks: [Block<L>; BLOCKS] = std::array::repeat(Block::new(&self.batch, zero));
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
                    bearings: &block.bearings,
                    beneath: &block.beneath,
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
                    let world = Flatland { physics: &physics, gust_phase: block.bearings.gust_phase };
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
        Self { genes: self.genes.clone(), seats: self.seats.clone(), ..*self }
    }
}

impl<'a, L: Lanes> Block<'a, L> {
    fn new(batch: &Batch<'a>, zero: L) -> Self {
        Self {
            live: 0,
            craft: Craft::filled(zero),
            commands: Steering::filled(zero),
            bearings: Bearings::filled(zero),
            beneath: Beneath::filled(zero),
            clear_air: ClearAir::filled(zero),
            out_of_sight: zero,
            genes: vec![zero; batch.design.gene_count()],
            seats: vec![Seat { flight: 0, site: &batch.sites[0], samples: Vec::new() }; L::WIDTH],
        }
    }

    #[inline(never)]
    fn refill(&mut self, fleet: &Fleet<'a>, waiting: &mut Range<usize>) {
        let Batch { design, population, sites, .. } = fleet.batch;
        for lane in each_lane(!self.live & (u32::MAX >> (32 - L::WIDTH))) {
            let Some(flight) = waiting.next() else { return };
            if Range::is_empty(waiting) {
                *waiting = fleet.queue.take();
            }
            let site = &sites[flight % sites.len()];
            for (lanes, &gene) in self.genes.iter_mut().zip(population.genome(flight / sites.len())) {
                lanes.set_lane(lane, gene);
            }
            let bearings = Bearings::new(site, &site.target);
            let top = (site.ground.bounds().max.y - site.origin.y) as f32;
            self.out_of_sight.set_lane(lane, top + 1.0 + 1e-4 * top.abs() + design.ray_m(&bearings) * 1.001);
            self.bearings.set_lane(lane, &bearings);
            self.craft.set_lane(lane, &site.start);
            self.beneath.set_lane(lane, &Beneath::NOTHING);
            self.clear_air.set_lane(lane, &site.clear_air(&site.start));
            let seat = &mut self.seats[lane];
            (seat.flight, seat.site) = (flight, site);
            seat.samples.clear();
            self.live |= 1 << lane;
        }
    }

    #[inline(never)]
    fn sample(&mut self, every_ticks: u32) {
        for lane in each_lane(self.live) {
            if (self.craft.ticks.lane(lane) as u32).is_multiple_of(every_ticks) {
                self.seats[lane].samples.push(self.craft.lane(lane));
            }
        }
    }

    #[inline(always)]
    fn look_down(&mut self, batch: &Batch) {
        let (x, high) = (self.craft.x, self.craft.y.above(self.out_of_sight));
        let known = x.above(self.beneath.from) & x.below(self.beneath.to);
        let remembered = self.beneath.height.above(x.constant(Beneath::NOTHING.height.into()));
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
            let beneath = if y > self.out_of_sight.lane(lane) {
                Beneath::NOTHING
            } else {
                batch.design.beneath(self.seats[lane].site, &self.bearings.lane(lane), x, y)
            };
            self.beneath.set_lane(lane, &beneath);
        }
    }

    #[inline(never)]
    fn judge(&mut self, lanes: u32, before: &Craft<L>, fleet: &mut Fleet) {
        for lane in each_lane(lanes) {
            let (Seat { flight, site, samples }, after) = (&self.seats[lane], self.craft.lane(lane));
            match site.judge(&before.lane(lane), &after) {
                Some(ending) => {
                    (fleet.report)(
                        *flight,
                        Flown { site, ending: &ending, samples, last: ending.craft.seen_from(site.origin) },
                    );
                    self.live &= !(1 << lane);
                }
                None => self.clear_air.set_lane(lane, &site.clear_air(&after)),
            }
        }
    }
}
