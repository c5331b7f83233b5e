//! One thread's share of a batch's flights. A lane whose flight is over takes the next one at the next decision.

use super::executor::{Batch, FinishedFlight, Tickets};
use crate::math::lanes::{Lanes, each_lane};
use crate::math::simd::LaneWork;
use crate::pilot::PilotSpec;
use crate::pilot::control::lanes::PilotedLanes;
use crate::sim::craft::tick::Craft;
use crate::sim::episode::Episode;
use crate::sim::lanes::Layout;
use crate::train::ghosts::PodSample;

/// Blocks of lanes take turns, so that the processor has one to work on while another waits for a result.
const BLOCKS: usize = 2;

/// It takes flights of one layout until none is left.
pub(super) struct Runner<'a> {
    pub batch: Batch<'a>,
    pub layout: Layout,
    pub tickets: Tickets<'a>,
    pub report: &'a mut dyn FnMut(usize, FinishedFlight),
    /// The number of the latest setup, and what all of its flights begin with.
    pub start: Option<(usize, Episode)>,
}

struct Block<L: Lanes> {
    lanes: PilotedLanes<L>,
    /// A bit for each lane that may be used.
    usable: u32,
    genes: Vec<L>,
    neurons: Vec<L>,
    flights: Vec<Flight>,
}

/// What is kept of the flight in one lane.
#[derive(Clone, Default)]
struct Flight {
    /// Its place among the results.
    place: usize,
    samples: Vec<Craft<f32>>,
    pod: Vec<PodSample>,
    last_hooked: Option<usize>,
}

impl Flight {
    fn sample_pod(&mut self, episode: &Episode) {
        let hooked = episode.mission.pods.hooked;
        self.last_hooked = hooked.or(self.last_hooked);
        if let Some(pod) = self.last_hooked.and_then(|index| episode.pod(index)) {
            self.pod.push(PodSample::new(pod.at - episode.craft().position(), hooked.map(|_| pod.rope)));
        }
    }
}

impl LaneWork for Runner<'_> {
    type Output = ();

    #[inline(never)]
    fn run<L: Lanes>(mut self, zero: L) {
        let own = self.batch.pilots.spec;
        let round = own.for_round_ground().filter(|_| self.layout != Layout::Flat);
        let spec = round.as_ref().unwrap_or(own);
        let has_nowhere_to_land = matches!(self.layout, Layout::Round(layout) if layout.target.is_none());
        // Where much of the work is done lane by lane, more lanes would only leave other threads idle.
        let is_plain = self.batch.setups.iter().all(|setup| setup.plain_frame().is_some());
        let lanes = if is_plain { BLOCKS * L::WIDTH } else { self.tickets.fair_share().min(L::WIDTH) };
        let mut blocks: Vec<Block<L>> = (0..lanes)
            .step_by(L::WIDTH)
            .map(|first| Block::new(self.layout, spec, L::WIDTH.min(lanes - first), zero))
            .collect();
        while blocks.iter().any(|block| block.usable != 0) {
            for block in &mut blocks {
                if block.lanes.flights.live != block.usable {
                    block.refill(&mut self);
                }
                if let Some(decisions) = self.batch.sample_every {
                    block.sample(decisions * spec.decide_every);
                }
                if block.usable != 0 && !has_nowhere_to_land {
                    block.decide(spec);
                }
            }
            for block in &mut blocks {
                for lane in each_lane(block.lanes.fly()) {
                    block.report(lane, &mut self);
                }
            }
        }
    }
}

impl Runner<'_> {
    fn start_of(&mut self, setup: usize) -> &Episode {
        let Batch { pilots, setups, sample_every } = self.batch;
        self.start.take_if(|(latest, _)| *latest != setup);
        let begin = || {
            let mut episode = Episode::new(setups[setup].unshared());
            // Samples are of the whole flight.
            if sample_every.is_none() {
                pilots
                    .spec
                    .scripted()
                    .sail_to_drop(&mut episode, |episode, commands| _ = episode.step(commands));
            }
            if pilots.population.size() > 1
                && pilots.spec.scripted().does_all()
                && !pilots.spec.sight().combat
            {
                episode.share_lull();
            }
            (setup, episode)
        };
        &self.start.get_or_insert_with(begin).1
    }
}

impl<L: Lanes> Block<L> {
    fn new(layout: Layout, spec: &PilotSpec, lanes: usize, zero: L) -> Self {
        Self {
            lanes: PilotedLanes::new(layout, spec.sensors(), spec.scripted(), zero),
            usable: (1 << lanes) - 1,
            genes: vec![zero; spec.gene_count()],
            neurons: vec![zero; spec.neuron_count()],
            flights: vec![Default::default(); lanes],
        }
    }

    #[inline(never)]
    fn refill(&mut self, runner: &mut Runner) {
        for lane in each_lane(self.usable & !self.lanes.flights.live) {
            let Some(ticket) = runner.tickets.next() else { break };
            let genome = runner.batch.pilots.population.genome(ticket.genome);
            self.genes.iter_mut().zip(genome).for_each(|(lanes, &gene)| lanes.set_lane(lane, gene));
            self.lanes.begin(lane, runner.start_of(ticket.setup));
            let flight = &mut self.flights[lane];
            flight.place = ticket.flight;
            flight.last_hooked = None;
            flight.samples.clear();
            flight.pod.clear();
        }
        // A lane that found no flight never will.
        self.usable = self.lanes.flights.live;
    }

    #[inline(never)]
    fn sample(&mut self, every_ticks: u32) {
        for lane in each_lane(self.lanes.flights.live) {
            let episode = self.lanes.flights.episode(lane);
            if episode.ticks().is_multiple_of(every_ticks) {
                self.flights[lane].samples.push(episode.seen_from_anchor());
                self.flights[lane].sample_pod(episode);
            }
        }
    }

    #[inline(never)]
    fn decide(&mut self, spec: &PilotSpec) {
        self.lanes.flights.commands.turn.vectorized(
            #[inline(always)]
            || {
                let view = self.lanes.view(self.lanes.flights.live);
                self.lanes.flights.commands = spec.decide(&self.genes, &view, &mut self.neurons);
            },
        );
    }

    #[inline(never)]
    fn report(&mut self, lane: usize, runner: &mut Runner) {
        let episode = self.lanes.flights.episode(lane);
        let flight = &mut self.flights[lane];
        if runner.batch.sample_every.is_some() {
            flight.sample_pod(episode);
        }
        let Flight { place, samples, pod, .. } = &*flight;
        let (ending, last) = (&episode.result(), episode.seen_from_anchor());
        (runner.report)(*place, FinishedFlight { setup: &episode.setup, ending, samples, last, pod });
    }
}
