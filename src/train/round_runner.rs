//! One thread's flights among round bodies, side by side on SIMD lanes: the craft in `f64`, its pilot in `f32`.
//!
//! Each lane has an `Episode`, which is brought up to date only when something has to be asked of it.

use std::sync::Arc;

use super::executor::{Batch, FinishedFlight, Ticket, Tickets};
use crate::math::lanes::{Lanes, LanesOf, each_lane};
use crate::math::simd::LaneWork;
use crate::pilot::{Design, LaneController};
use crate::sim::commands::Steering;
use crate::sim::episode::Episode;
use crate::sim::round_lanes::{Layout, RoundLanes};
use crate::sim::setup::FlightSetup;
use crate::sim::tick::{Craft, Physics};

/// What all the flights of one setup begin with.
pub(super) struct RoundStart {
    episode: Episode,
    /// As pilots see it.
    physics: Physics<f32>,
}

impl RoundStart {
    pub fn new(setup: &FlightSetup) -> Self {
        Self { episode: Episode::new(Arc::new(setup.clone())), physics: Physics::new(&setup.scenario, 0.0) }
    }
}

/// One thread's share of the flights that have one layout. It takes flights until none is left.
pub(super) struct RoundRunner<'a, 'r> {
    pub batch: Batch<'a>,
    pub layout: Layout,
    pub starts: &'a [RoundStart],
    pub tickets: Tickets<'a>,
    pub report: &'r mut dyn FnMut(usize, FinishedFlight),
}

struct Block<'a, L: Lanes> {
    design: &'a Design,
    /// A bit for each lane that may be used, for each that is flying, and for each whose next stage can be
    /// done in the air.
    usable: u32,
    live: u32,
    staged: u32,
    flights: RoundLanes<L::Double>,
    commands: Steering<L>,
    physics: Physics<L>,
    controller: LaneController<L>,
    slots: Vec<Slot>,
}

#[derive(Clone)]
struct Slot {
    ticket: Ticket,
    episode: Episode,
    samples: Vec<Craft<f32>>,
}

impl Slot {
    fn has_stage_in_the_air(&self) -> bool {
        self.episode.stage().is_some_and(|stage| !stage.landed)
    }
}

impl LaneWork for RoundRunner<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self, zero: L) {
        let (design, round) = (self.batch.pilots.design, self.batch.pilots.design.for_round_ground());
        let (design, mut runner) = (round.as_ref().unwrap_or(design), self);
        let mut block = Block::new(&runner, design, zero);
        loop {
            if block.live != block.usable {
                block.refill(&mut runner);
            }
            if block.live == 0 {
                return;
            }
            if let Some(decisions) = runner.batch.sample_every {
                block.sample(decisions * design.decide_every);
            }
            if let Some(body) = runner.layout.target {
                block.decide(body, runner.starts);
            }
            let steering = block.commands.map(
                #[inline(always)]
                |channel| channel.widened(),
            );
            for _ in 0..design.decide_every {
                let doubtful = block.live & block.flights.step(&steering);
                if doubtful | block.staged != 0 {
                    block.judge(doubtful, &mut runner);
                }
            }
        }
    }
}

impl<'a, L: Lanes> Block<'a, L> {
    fn new(runner: &RoundRunner<'a, '_>, design: &'a Design, zero: L) -> Self {
        let episode = runner.starts[0].episode.clone();
        Self {
            design,
            usable: (1 << runner.tickets.fair_share().min(L::WIDTH)) - 1,
            live: 0,
            staged: 0,
            flights: RoundLanes::new(runner.layout, zero.widened()),
            commands: Steering::filled(zero),
            physics: Physics::of_lanes(std::iter::empty(), zero),
            controller: LaneController::new(design, zero),
            slots: vec![Slot { ticket: Ticket::default(), episode, samples: Vec::new() }; L::WIDTH],
        }
    }

    #[inline(never)]
    fn refill(&mut self, runner: &mut RoundRunner<'a, '_>) {
        for lane in each_lane(self.usable & !self.live) {
            let Some(ticket) = runner.tickets.next() else { break };
            let (episode, slot) = (&runner.starts[ticket.start].episode, &mut self.slots[lane]);
            if let Some(approach) = episode.setup.approach() {
                self.controller.begin(lane, runner.batch.pilots.population.genome(ticket.genome), approach);
            }
            episode.round_flight().inspect(|flight| self.flights.begin(lane, flight, episode.setup.spot()));
            (slot.ticket, slot.episode) = (ticket, episode.clone());
            slot.samples.clear();
            self.staged |= u32::from(slot.has_stage_in_the_air()) << lane;
            self.live |= 1 << lane;
        }
        // A lane that found no flight never will.
        self.usable = self.live;
        let zero = self.commands.turn.constant(0.0);
        let starts = each_lane(self.live).map(|lane| (lane, &runner.starts[self.slots[lane].ticket.start]));
        self.physics = Physics::of_lanes(starts.clone().map(|(lane, start)| (lane, &start.physics)), zero);
        let exact = starts.filter_map(|(lane, start)| Some((lane, &start.episode.round_flight()?.physics)));
        self.flights.physics = Physics::of_lanes(exact, zero.widened());
    }

    #[inline(never)]
    fn sample(&mut self, every_ticks: u32) {
        for lane in each_lane(self.live) {
            if (self.flights.now.craft.ticks.lane(lane) as u32).is_multiple_of(every_ticks) {
                let Slot { episode, samples, .. } = &mut self.slots[lane];
                self.flights.now.copy_to(lane, episode);
                samples.push(episode.seen_from_anchor());
            }
        }
    }

    #[inline(always)]
    fn decide(&mut self, body: usize, starts: &[RoundStart]) {
        let navigated = if self.design.has_navigator() { self.navigate(starts) } else { 0 };
        let landing = self.live & !navigated;
        if landing == 0 {
            return;
        }
        let (craft, gravity) = self.flights.unrolled(landing, body, self.design.reads_angle());
        let craft = craft.map(
            #[inline(always)]
            |value| L::narrowed(value),
        );
        self.physics.gravity = L::narrowed(gravity);
        self.controller.forget_ground_reached(&craft);
        let mut commands = self.controller.decide(landing, &craft, &self.physics);
        each_lane(navigated).for_each(|lane| commands.set_lane(lane, &self.commands.lane(lane)));
        self.commands = commands;
    }

    /// Sets the commands of the lanes that are still on their way to the approach, and returns those.
    #[inline(never)]
    fn navigate(&mut self, starts: &[RoundStart]) -> u32 {
        let mut navigated = 0;
        for lane in each_lane(self.live) {
            let Slot { ticket, episode, .. } = &mut self.slots[lane];
            self.flights.now.copy_to(lane, episode);
            let Some((flight, spot)) = episode.round_flight().zip(episode.setup.spot()) else { continue };
            if let Some(commands) = self.design.navigate(flight, &spot, &starts[ticket.start].physics) {
                self.commands.set_lane(lane, &commands.clamped().steering());
                navigated |= 1 << lane;
            }
        }
        navigated
    }

    #[inline(never)]
    fn judge(&mut self, doubtful: u32, runner: &mut RoundRunner) {
        for lane in each_lane(doubtful | self.staged) {
            let (slot, bit) = (&mut self.slots[lane], 1 << lane);
            let Slot { ticket, episode, samples } = slot;
            if doubtful & bit == 0 {
                self.flights.now.copy_to(lane, episode);
                episode.do_stages();
            } else {
                self.flights.before.copy_to(lane, episode);
                episode.step(self.commands.lane(lane).into());
                episode.round_flight().inspect(|flight| self.flights.trust(lane, flight));
            }
            if let Some(ending) = &episode.ending {
                let (setup, last) = (&*episode.setup, episode.seen_from_anchor());
                (runner.report)(ticket.flight, FinishedFlight { setup, ending, samples, last });
                self.live &= !bit;
            }
            if self.live & bit == 0 || !slot.has_stage_in_the_air() {
                self.staged &= !bit;
            }
        }
    }
}
