//! A generation's genomes flown on the showcase, with their paths kept for drawing.

use super::execution::executor::{Batch, Executor, FinishedFlight, Pilots};
use super::fitness::Fitness;
use super::trainer::Trainer;
use crate::evolve::{Population, ranking};
use crate::math::geometry::Point;
use crate::sim::craft::tick::{Craft, last_tick};
use crate::sim::mission::itinerary::Task;
use crate::sim::mission::outcome::{Ending, Outcome};
use crate::sim::setup::FlightSetup;

pub const MAX_GHOSTS: usize = 100_000;
/// Paths are sampled more thinly as they get more, so that a full set of time-outs stays within this.
const MAX_SAMPLES: u64 = 30_000_000;
const FINEST_TICKS: u64 = 5;
/// However few the ghosts, a long flight gets no more samples than this.
const LONGEST_PATH: u64 = 2_000;

/// A moment of a ghost's flight, measured from the showcase's anchor.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Sample {
    pub x: f32,
    pub y: f32,
    pub angle: i16,
    /// From 0 to 255.
    pub thrust: u8,
}

impl Sample {
    pub fn of(craft: &Craft<f32>, shift: glam::Vec2) -> Self {
        Self {
            x: craft.x + shift.x,
            y: craft.y + shift.y,
            angle: craft.angle.round() as i16,
            thrust: (craft.thrust * 255.0).round() as u8,
        }
    }
}

/// The pod that a flight hooked last, at the moment of a `Sample`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct PodSample {
    /// From the craft.
    pub offset: glam::Vec2,
    /// How much rope is to spare, or a negative number once the pod is off it.
    pub slack_m: f32,
}

impl PodSample {
    /// `rope_m` is None for a pod that is off the rope.
    pub fn new(offset: Point, rope_m: Option<f64>) -> Self {
        let slack_m = rope_m.map_or(-1.0, |rope_m| (rope_m - offset.length()).max(0.0));
        Self { offset: offset.as_vec2(), slack_m: slack_m as f32 }
    }

    pub fn is_hooked(&self) -> bool {
        self.slack_m >= 0.0
    }
}

/// What a ghost is coloured and counted as. A landing that leaves stages undone is only a safe touchdown.
pub fn shown_outcome(ending: &Ending) -> Outcome {
    if ending.outcome == Outcome::Landed && !ending.succeeded() { Outcome::OffPad } else { ending.outcome }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Ghost {
    /// Evenly spaced in time, but for the last, which is where the flight ended.
    pub path: Box<[Sample]>,
    /// These go with the last samples of `path`, from the first hook on.
    pub pod: Box<[PodSample]>,
    /// As `shown_outcome` gives it.
    pub outcome: Outcome,
    pub duration_s: f32,
    /// Of this flight alone.
    pub fitness: f32,
    pub generation: u64,
    /// Of its family, where that is known.
    pub founder: Option<u32>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Ghosts {
    pub ticks_per_sample: u32,
    pub flights: Vec<Ghost>,
}

impl Ghost {
    /// The pod that goes with a sample of the path.
    pub fn pod_at(&self, sample: usize) -> Option<&PodSample> {
        self.pod.get((sample + self.pod.len()).checked_sub(self.path.len())?)
    }
}

impl Ghosts {
    /// For so many flights, of up to so many ticks.
    pub fn ticks_per_sample(longest: u32, in_all: usize) -> u32 {
        let ticks = u64::from(longest) * (in_all as u64).max(MAX_SAMPLES / LONGEST_PATH);
        ticks.div_ceil(MAX_SAMPLES).max(FINEST_TICKS) as u32
    }

    /// Every pilot on every setup, measured from the first one's anchor. `in_all` is how many ghosts will be
    /// held at once, which sets how finely each is sampled.
    pub fn fly(
        executor: &Executor,
        pilots: Pilots,
        setups: &[FlightSetup],
        fitness: Fitness,
        in_all: usize,
    ) -> Self {
        let longest = setups.iter().map(|setup| last_tick(&setup.scenario)).max().unwrap_or(0);
        // A pod takes as much memory again.
        let in_all = if setups.iter().any(|setup| !setup.pods.is_empty()) { 2 * in_all } else { in_all };
        let decisions = Self::ticks_per_sample(longest, in_all).div_ceil(pilots.spec.decide_every);
        let ghost = |FinishedFlight { setup, ending, samples, last, pod }: FinishedFlight| {
            let shift = (setup.anchor() - setups[0].anchor()).as_vec2();
            Ghost {
                path: samples.iter().chain([&last]).map(|craft| Sample::of(craft, shift)).collect(),
                pod: pod.into(),
                outcome: shown_outcome(ending),
                duration_s: ending.craft.time_s() as f32,
                fitness: fitness.total(setup, ending) as f32,
                generation: 0,
                founder: None,
            }
        };
        let flights = executor.fly(Batch { pilots, setups, sample_every: Some(decisions) }, ghost);
        Self { ticks_per_sample: decisions * pilots.spec.decide_every, flights }
    }
}

/// A part of a mission that is worth marking when it is first done.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Feat {
    Gate,
    Hook,
    Delivery,
    Refuelling,
    Rescue,
    Hover,
}

/// What it takes to pass the first so many waypoints of a mission.
fn feats(setup: &FlightSetup, waypoints: usize) -> impl Iterator<Item = Feat> {
    setup.itinerary.0.iter().take(waypoints).filter_map(|(stage, waypoint)| match waypoint.task {
        Task::Pass(_) => Some(Feat::Gate),
        Task::Fetch => Some(Feat::Hook),
        Task::Deliver => Some(Feat::Delivery),
        Task::Hover(_) => Some(Feat::Hover),
        Task::Land => setup.scenario.stages.get(*stage)?.rescue.as_ref().map(|_| Feat::Rescue),
    })
}

/// How a generation does on the showcase.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Survey {
    /// Each genome that succeeds, with its cost, from the cheapest on.
    pub successes: Vec<(usize, f64)>,
    pub safe: usize,
    pub flights: usize,
    /// What at least one flight did.
    pub feats: Vec<Feat>,
}

impl Trainer {
    /// The index of the genome with the best training fitness.
    pub fn leader(&self) -> usize {
        ranking(&self.progress.fitness).first().copied().unwrap_or(0)
    }

    /// Which genomes stand for the generation when only `most` can be shown: evenly spread, and the leader.
    pub fn sample_indices(&self, most: usize) -> Vec<usize> {
        let (size, leader) = (self.population().size(), self.leader());
        let mut indices: Vec<usize> =
            (0..size.min(most)).map(|place| place * size / size.min(most)).collect();
        if let Err(place) = indices.binary_search(&leader) {
            indices[place.saturating_sub(1)] = leader;
        }
        indices
    }

    /// `in_all` is as for `Ghosts::fly`.
    pub fn ghosts(&self, population: &Population, in_all: usize) -> Ghosts {
        let setups = std::slice::from_ref(&*self.phase.showcase);
        let mut ghosts =
            Ghosts::fly(&self.executor, self.pilots(population), setups, self.config.method.fitness, in_all);
        ghosts.flights.iter_mut().for_each(|ghost| ghost.generation = self.generation());
        ghosts
    }

    /// An even sample of the generation, with its genomes.
    pub fn sampled_ghosts(&self, most: usize, in_all: usize) -> (Ghosts, Population) {
        let indices = self.sample_indices(most);
        let genomes = self.population().chosen(indices.iter().copied());
        let (mut ghosts, lineage) = (self.ghosts(&genomes, in_all), self.optimizer.lineage());
        for (ghost, index) in ghosts.flights.iter_mut().zip(indices) {
            ghost.founder = lineage.map(|lineage| lineage.founders[index]);
        }
        (ghosts, genomes)
    }

    pub fn survey(&self) -> Survey {
        let endings = self.fly_showcase(self.population(), &[], |flight| *flight.ending);
        let mut survey = Survey { flights: endings.len(), ..Survey::default() };
        for (genome, ending) in endings.iter().enumerate() {
            survey.safe += usize::from(ending.outcome.is_safe());
            survey
                .successes
                .extend(ending.succeeded().then(|| (genome, ending.cost(&self.phase.showcase.scenario))));
        }
        let furthest = endings.iter().map(|ending| ending.waypoints_passed).max().unwrap_or(0);
        survey.feats.extend(feats(&self.phase.showcase, furthest));
        survey
            .feats
            .extend(endings.iter().any(|ending| ending.craft.refuelled > 0.0).then_some(Feat::Refuelling));
        survey.successes.sort_by(|a, b| a.1.total_cmp(&b.1));
        survey
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::pilot::Pilot;
    use crate::pilot::policies::guidance::Law;
    use crate::sim::mission::tests::TOUR;
    use crate::sim::recording::timeline::Role;
    use crate::store::scenario::parse;
    use crate::train::config::presets::usual_fitness;

    fn ghost_of(pilot: &Pilot, setup: &FlightSetup) -> (Ghost, u32) {
        let pilots = Pilots { spec: &pilot.spec, population: &Population::of_one(&pilot.genes) };
        let executor = Executor::new(Some(1)).unwrap();
        let mut ghosts =
            Ghosts::fly(&executor, pilots, std::slice::from_ref(setup), usual_fitness(&setup.scenario), 1);
        (ghosts.flights.remove(0), ghosts.ticks_per_sample)
    }

    #[test]
    fn a_ghost_flies_the_whole_mission_with_its_pod_where_the_flight_had_it() {
        let setup = Arc::new(parse("test", TOUR).unwrap().showcase(0).unwrap());
        let (ghost, ticks_per_sample) = ghost_of(&Pilot::autopilot(), &setup);
        let flight = Pilot::autopilot().fly(&setup, 0);
        let track = flight.log.timeline.tracks.iter().find(|track| track.role == Role::Pod).unwrap();
        assert_eq!(ghost.outcome, Outcome::Landed);
        assert!(ghost.pod.len() > 20 && !ghost.pod[ghost.pod.len() - 1].is_hooked());
        for (index, sample) in ghost.path.iter().enumerate() {
            let pose = track.pose_at(f64::from(index as u32 * ticks_per_sample));
            assert_eq!(ghost.pod_at(index).is_some_and(PodSample::is_hooked), pose.loaded > 0.0);
            let place =
                |pod: &PodSample| setup.anchor() + (glam::vec2(sample.x, sample.y) + pod.offset).as_dvec2();
            assert!(ghost.pod_at(index).map_or(setup.pods[0].at, place).distance(pose.at) < 0.05);
        }
        let all: Vec<Feat> = feats(&setup, flight.ending.waypoints_passed).collect();
        assert_eq!(all, [Feat::Gate, Feat::Rescue, Feat::Hook, Feat::Delivery]);
    }

    #[test]
    fn a_landing_with_stages_left_is_no_success() {
        let text = "extends = 'touchdown'\nstage = [{ landed = true }, { gate = [[0, 400], [9, 400]] }]";
        let setup = Arc::new(parse("test", text).unwrap().showcase(0).unwrap());
        let pilot = Pilot::hand_tuned(Law::Routed);
        assert_eq!(pilot.fly(&setup, 0).ending.outcome, Outcome::Landed);
        assert_eq!(ghost_of(&pilot, &setup).0.outcome, Outcome::OffPad);
    }
}
