//! One thread's flights over flat ground, side by side on SIMD lanes.
//!
//! A lane whose flight is over takes the next one at the next decision. Lanes stay in step with an
//! `Episode` bit for bit because they run the same tick, step the same `Battle` and are judged by the same
//! `Approach::judge`; they only skip the judging while inside a box of clear air.

use std::sync::Arc;

use super::executor::{Batch, FinishedFlight, Pilots, Ticket, Tickets};
use crate::math::lanes::{Lanes, each_lane};
use crate::math::simd::LaneWork;
use crate::pilot::{LaneController, combat};
use crate::sim::approach::{Approach, ClearAir};
use crate::sim::battle::Battle;
use crate::sim::commands::{Commands, Steering};
use crate::sim::episode::{Episode, State};
use crate::sim::flat_flight::FlatFlight;
use crate::sim::outcome::{Ending, Outcome};
use crate::sim::setup::FlightSetup;
use crate::sim::stages::is_done_on_flat_ground;
use crate::sim::story::Event;
use crate::sim::tick::{Craft, FlatField, Physics, tick};

/// Blocks of lanes take turns, so that the processor has one to work on while another waits for a result.
const BLOCKS: usize = 2;

/// What all the flights of one setup begin with.
pub(super) struct FlatStart<'a> {
    approach: &'a Arc<Approach>,
    flight: FlatFlight,
    stages_done: usize,
}

impl<'a> FlatStart<'a> {
    /// None on a round world.
    pub fn new(setup: &'a FlightSetup, batch: Batch) -> Option<Self> {
        let approach = setup.flat_approach()?;
        // Samples are of the whole flight.
        if setup.scenario.carrier().is_none()
            || batch.sample_every.is_some()
            || batch.pilots.population.size() < 2
        {
            return Some(Self { approach, flight: FlatFlight::new(approach.clone()), stages_done: 0 });
        }
        let episode =
            combat::sail_to_drop(Episode::new(Arc::new(setup.clone())), batch.pilots.design.decide_every);
        let State::Flat(flight) = episode.state else { return None };
        Some(Self { approach, flight: *flight, stages_done: episode.stages_done })
    }
}

/// One thread's share of a batch's flat flights. It takes flights until none is left.
pub(super) struct LaneRunner<'a> {
    pub batch: Batch<'a>,
    pub starts: &'a [FlatStart<'a>],
    pub tickets: Tickets<'a>,
    pub report: &'a mut dyn FnMut(usize, FinishedFlight),
}

struct Block<'a, L> {
    /// A bit for each lane that may be used, and for each that is flying.
    usable: u32,
    live: u32,
    /// Those that have a battle, and those whose next stage can be done in the air. Each of their ticks has to
    /// be looked at.
    fighting: u32,
    staged: u32,
    craft: Craft<L>,
    commands: Steering<L>,
    physics: Physics<L>,
    last_tick: L,
    clear_air: ClearAir<L>,
    controller: LaneController<L>,
    slots: Vec<Slot<'a>>,
    /// Of battles. No one reads them.
    events: Vec<Event>,
}

/// What a lane's flight has that is not a number on the lanes.
#[derive(Clone)]
struct Slot<'a> {
    ticket: Ticket,
    approach: &'a Approach,
    stages_done: usize,
    samples: Vec<Craft<f32>>,
    battle: Option<Box<Battle>>,
    /// To its guns and its airship.
    orders: Commands,
}

impl Slot<'_> {
    fn do_stages(&mut self, craft: &Craft<f64>, outcome: Option<Outcome>) {
        let (approach, battle) = (self.approach, self.battle.as_deref());
        let ahead = approach.scenario.stages[self.stages_done..].iter();
        self.stages_done +=
            ahead.take_while(|stage| is_done_on_flat_ground(stage, approach, battle, craft, outcome)).count();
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
        // A battle's own work is done lane by lane, so there more lanes would only leave other threads idle.
        let has_battles = self.starts.iter().any(|start| start.flight.battle.is_some());
        let lanes = if has_battles { self.tickets.fair_share().min(L::WIDTH) } else { BLOCKS * L::WIDTH };
        let mut blocks: [Block<L>; BLOCKS] =
            std::array::from_fn(|index| Block::new(&self, lanes.saturating_sub(index * L::WIDTH), zero));
        loop {
            let mut any_live = false;
            for block in &mut blocks {
                if block.live != block.usable {
                    block.refill(&mut self);
                }
                if block.live == 0 {
                    continue;
                }
                any_live = true;
                if let Some(decisions) = sample_every {
                    block.sample(decisions * design.decide_every);
                }
                block.decide();
            }
            if !any_live {
                return;
            }
            for _ in 0..design.decide_every {
                for block in &mut blocks {
                    if block.live != 0 {
                        block.step(&mut self);
                    }
                }
            }
        }
    }
}

impl<'a, L: Lanes> Block<'a, L> {
    fn new(runner: &LaneRunner<'a>, lanes: usize, zero: L) -> Self {
        let slot = Slot {
            ticket: Ticket::default(),
            approach: runner.starts[0].approach,
            stages_done: 0,
            samples: Vec::new(),
            battle: None,
            orders: Commands::default(),
        };
        Self {
            usable: (1 << lanes.min(L::WIDTH)) - 1,
            live: 0,
            fighting: 0,
            staged: 0,
            craft: Craft::filled(zero),
            commands: Steering::filled(zero),
            physics: Physics::of_lanes(std::iter::empty(), zero),
            last_tick: zero,
            clear_air: ClearAir::filled(zero),
            controller: LaneController::new(runner.batch.pilots.design, zero),
            slots: vec![slot; L::WIDTH],
            events: Vec::new(),
        }
    }

    #[inline(never)]
    fn refill(&mut self, runner: &mut LaneRunner<'a>) {
        let mut has_optional_parts = self.physics.has_optional_parts();
        for lane in each_lane(self.usable & !self.live) {
            let Some(ticket) = runner.tickets.next() else { break };
            let FlatStart { approach, flight, stages_done } = &runner.starts[ticket.start];
            let FlatFlight { physics, craft, battle, .. } = flight;
            self.controller.begin(lane, runner.batch.pilots.population.genome(ticket.genome), approach);
            self.physics.set_lane(lane, physics);
            has_optional_parts |= physics.has_optional_parts();
            self.last_tick.set_lane(lane, approach.last_tick as f32);
            self.craft.set_lane(lane, craft);
            self.clear_air.set_lane(lane, &approach.clear_air(craft));
            let slot = &mut self.slots[lane];
            (slot.ticket, slot.approach, slot.stages_done) = (ticket, approach, *stages_done);
            slot.battle = battle.clone();
            slot.samples.clear();
            self.fighting |= u32::from(battle.is_some()) << lane;
            self.staged |= u32::from(slot.has_stage_in_the_air()) << lane;
            self.live |= 1 << lane;
        }
        // A lane that found no flight never will.
        self.usable = self.live;
        if has_optional_parts {
            let own = |lane: usize| (lane, &runner.starts[self.slots[lane].ticket.start].flight.physics);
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
    fn decide(&mut self) {
        let ticks = self.craft.ticks;
        let slung = if self.fighting == 0 { 0 } else { self.give_orders() };
        self.commands = self.controller.decide(self.live & !slung, &self.craft, &self.physics);
        self.craft.ticks = ticks;
        each_lane(slung).for_each(|lane| self.commands.set_lane(lane, &Steering::default()));
    }

    /// It sets each craft's clock to that of its pilot, and returns the lanes that are slung.
    #[inline(never)]
    fn give_orders(&mut self) -> u32 {
        let mut slung = 0;
        for lane in each_lane(self.fighting) {
            let Slot { approach, battle: Some(battle), orders, .. } = &mut self.slots[lane] else { continue };
            let helm = combat::steer_airship(battle, approach);
            slung |= u32::from(helm.is_some()) << lane;
            *orders = combat::work_guns(battle, approach, helm.unwrap_or_default());
            self.craft.ticks.set_lane(lane, combat::pilots_clock(battle, self.craft.ticks.lane(lane)));
        }
        slung
    }

    #[inline(always)]
    fn field(&self) -> FlatField<'_, L> {
        FlatField { physics: &self.physics, gust_phase: self.controller.constants.gust_phase }
    }

    /// The lanes whose flight may be over.
    #[inline(always)]
    fn doubtful(&self, craft: &Craft<L>) -> u32 {
        self.live & !L::bits(self.clear_air.holds(craft) & craft.ticks.below(self.last_tick))
    }

    #[inline(always)]
    fn step(&mut self, runner: &mut LaneRunner) {
        let next = tick(&self.craft, &self.commands, &self.physics, &self.field());
        if self.doubtful(&next) | self.fighting | self.staged == 0 {
            self.craft = next;
            return;
        }
        let before = std::mem::replace(&mut self.craft, next);
        if self.fighting != 0 {
            self.fight(&self.field().wind(before.ticks), runner);
        }
        self.judge(self.doubtful(&self.craft), &before, runner);
    }

    #[inline(never)]
    fn fight(&mut self, wind: &L, runner: &mut LaneRunner) {
        self.events.clear();
        for lane in each_lane(self.fighting) {
            let Slot { approach, battle: Some(battle), orders, .. } = &mut self.slots[lane] else { continue };
            let wind = wind.lane(lane).into();
            if let Some(ending) =
                battle.step(approach, orders, wind, (&mut self.craft, lane), &mut self.events)
            {
                self.finish(lane, *ending, runner);
            }
        }
    }

    #[inline(never)]
    fn judge(&mut self, doubtful: u32, before: &Craft<L>, runner: &mut LaneRunner) {
        for lane in each_lane(doubtful) {
            let (approach, after) = (self.slots[lane].approach, self.craft.lane(lane));
            match approach.judge(&before.lane(lane), &after) {
                Some(ending) => self.finish(lane, ending, runner),
                None => self.clear_air.set_lane(lane, &approach.clear_air(&after)),
            }
        }
        for lane in each_lane(self.staged) {
            let slot = &mut self.slots[lane];
            slot.do_stages(&slot.approach.in_world(&self.craft.lane(lane)), None);
            self.staged &= !(u32::from(!slot.has_stage_in_the_air()) << lane);
        }
    }

    fn finish(&mut self, lane: usize, ending: Ending, runner: &mut LaneRunner) {
        let slot = &mut self.slots[lane];
        let Approach { scenario, origin, .. } = slot.approach;
        slot.do_stages(&ending.craft, Some(ending.outcome));
        let ending = &Ending {
            damage: slot.battle.as_ref().map(|battle| battle.damage(scenario)),
            stages_left: scenario.stages.len() - slot.stages_done,
            ..ending
        };
        let (setup, last) = (&runner.batch.setups[slot.ticket.setup], ending.craft.seen_from(*origin));
        (runner.report)(slot.ticket.flight, FinishedFlight { setup, ending, samples: &slot.samples, last });
        for lanes in [&mut self.live, &mut self.fighting, &mut self.staged] {
            *lanes &= !(1 << lane);
        }
    }
}
