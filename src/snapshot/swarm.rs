//! A population's ghosts on the showcase flight: one generation, or many laid over each other.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::archive::ArchiveView;
use super::families::families;
use super::scenery::Scenery;
use super::selection::Selection;
use crate::evolve::Population;
use crate::math::geometry::{Point, Rect, distance_to_segment, lerp, point};
use crate::math::real::normal_degrees;
use crate::pilot::{Pilot, PilotSpec};
use crate::scenario::Scenario;
use crate::sim::craft::tick::{Craft, TICK_S};
use crate::sim::mission::outcome::{Cause, Outcome};
use crate::sim::setup::FlightSetup;
use crate::train::endless::Worlds;
use crate::train::fitness::Fitness;
use crate::train::ghosts::{Ghost, Ghosts, Sample};
use crate::train::history::Row;

/// Flights that are over, ready to be drawn. `run::swarms` flies them.
pub struct Swarm {
    /// No two swarms have the same.
    pub identity: u64,
    pub scenery: Arc<Scenery>,
    pub origin: Point,
    pub ghosts: Ghosts,
    /// The run's best pilot so far, which need not belong to this generation.
    pub champion: Ghost,
    /// The figures of the latest generation in it.
    pub row: Row,
    pub first_generation: u64,
    /// The flights of each `outcome_class`.
    pub counts: [usize; CLASSES],
    /// The ghosts' fitnesses in order, thinned, for colouring by rank.
    pub fitness_ranks: Vec<f32>,
    /// Some flights of the run's first generation, for a picture to show how far it has come.
    pub backdrop: Vec<Ghost>,
    /// How many samples each ghost has before it fades out.
    pub faded_after: Vec<u32>,
    /// If the ghosts are the pilots that a run keeps.
    pub archive: Option<ArchiveView>,
    /// The ghosts are the champion's line of descent, in order.
    pub are_forebears: bool,
    /// Founders, and how many of the ghosts come from each, from the most down. Empty where that is not known.
    pub families: Vec<(u32, usize)>,
    /// How the next generation comes of it, where that is to be shown.
    pub selection: Option<Selection>,
    /// Only an endless run has one.
    pub world: Option<EvolvedWorld>,
    /// Missing from a run of another physics revision, which cannot be flown again.
    pub source: Option<Source>,
}

/// The world that an endless run has on show.
#[derive(Debug, Clone)]
pub struct EvolvedWorld {
    pub id: u64,
    /// The generation at which it came on show, or 0 for the run's first.
    pub since: u64,
    /// While no new worlds are found, the older take turns.
    pub is_new: bool,
    /// Such as "a cave 240 m long, with wind".
    pub words: String,
    /// What it has that its parent had not, such as "wind".
    pub new_features: Vec<&'static str>,
}

impl EvolvedWorld {
    pub fn on_show(worlds: &Worlds) -> Self {
        let world = worlds.on_show();
        // A parent that is no longer kept cannot be compared with.
        let parent = worlds.kept().iter().find(|other| Some(other.id) == world.parent).unwrap_or(world);
        let mut new_features = world.genome.features();
        new_features.retain(|feature| !parent.genome.features().contains(feature));
        new_features.retain(|feature| {
            !feature.contains("turret") || world.genome.turrets() > parent.genome.turrets()
        });
        Self {
            id: world.id,
            since: worlds.shown_since(),
            is_new: worlds.is_showing_new(),
            words: world.genome.words().to_lowercase(),
            new_features,
        }
    }
}

/// The figures of the part of a swarm that is on show.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Tally {
    pub generation: u64,
    pub flights: usize,
    /// The flights of each `outcome_class` that have ended.
    pub counts: [usize; CLASSES],
}

/// What it takes to fly any of the ghosts again, tick by tick.
pub struct Source {
    /// What the setup was drawn from.
    pub scenario: Arc<Scenario>,
    pub setup: Arc<FlightSetup>,
    pub showcase_seed: u64,
    /// The generation at which the scenario last changed, or 0.
    pub since: u64,
    pub spec: PilotSpec,
    pub genomes: Population,
    pub champion: Vec<f32>,
    pub fitness: Fitness,
}

/// Its multiples have fractions that are evenly spread, however many are taken.
pub const GOLDEN_RATIO: f64 = 1.618_033_988_749_895;

pub const LANDED: usize = 0;
pub const OFF_PAD: usize = 1;
pub const CRASHED: usize = 2;
pub const ASTRAY: usize = 3;
pub const SHOT_DOWN: usize = 4;
pub const CLASSES: usize = 5;

/// Which of the classes above has an outcome's colour.
pub fn outcome_class(outcome: Outcome) -> usize {
    if outcome.cause() == Some(Cause::ShotDown) { SHOT_DOWN } else { ASTRAY - usize::from(outcome.rank()) }
}

/// From 0 at the first of some generations to 1 at the last. Most of the learning happens early, so it is
/// logarithmic.
pub fn stage_of(generation: u64, [first, last]: [u64; 2]) -> f64 {
    let age = |generation: u64| libm::log1p((generation - first) as f64 / 2.0);
    age(generation) / age(last)
}

fn count_outcomes<'a>(ghosts: impl IntoIterator<Item = &'a Ghost>) -> [usize; CLASSES] {
    let mut counts = [0; CLASSES];
    ghosts.into_iter().for_each(|ghost| counts[outcome_class(ghost.outcome)] += 1);
    counts
}

/// Ghosts that were lost at the world's edge would draw that edge as a hard line. So each stops short of it
/// by a distance of its own, and together they fade out.
fn faded_after(scenery: &Scenery, origin: Point, (index, ghost): (usize, &Ghost)) -> u32 {
    let Some(end) = ghost.path.last().filter(|_| ghost.outcome == Outcome::Lost) else { return u32::MAX };
    let x = origin.x + f64::from(end.x);
    let across = match scenery.ground().map(|ground| ground.bounds()) {
        Some(ends) if x <= ends.min.x + 1.0 || x >= ends.max.x - 1.0 => Point::X,
        Some(_) => Point::Y,
        None => Point::ONE,
    };
    let to_edge =
        |sample: &Sample| (point((sample.x - end.x).into(), (sample.y - end.y).into()) * across).length();
    let widest = (0.4 * scenery.extent.size().max_element()).min(0.6 * to_edge(&ghost.path[0]));
    let short_m = widest * (index as f64 * GOLDEN_RATIO).fract().powf(0.8);
    ghost.path.iter().rposition(|sample| to_edge(sample) >= short_m).map_or(1, |last| last as u32 + 1)
}

impl Swarm {
    /// The swarm has no source.
    pub fn new(scenery: Arc<Scenery>, origin: Point, ghosts: Ghosts, champion: Ghost, row: Row) -> Self {
        static MADE: AtomicU64 = AtomicU64::new(0);
        let counts = count_outcomes(&ghosts.flights);
        let faded_after =
            ghosts.flights.iter().enumerate().map(|ghost| faded_after(&scenery, origin, ghost)).collect();
        let mut fitness_ranks: Vec<f32> = ghosts
            .flights
            .iter()
            .step_by(ghosts.flights.len() / 512 + 1)
            .map(|ghost| ghost.fitness)
            .collect();
        fitness_ranks.sort_by(f32::total_cmp);
        let first_generation =
            ghosts.flights.iter().map(|ghost| ghost.generation).min().unwrap_or(row.generation);
        let identity = MADE.fetch_add(1, Ordering::Relaxed);
        let families = families(ghosts.flights.iter().filter_map(|ghost| ghost.founder));
        Self {
            identity,
            scenery,
            origin,
            ghosts,
            champion,
            row,
            first_generation,
            counts,
            fitness_ranks,
            backdrop: Vec::new(),
            faded_after,
            archive: None,
            are_forebears: false,
            families,
            selection: None,
            world: None,
            source: None,
        }
    }

    /// How many classes of outcome its flights can have. Only in a battle can one be shot down.
    pub fn classes(&self) -> usize {
        if self.scenery.forces.is_some() || self.counts[SHOT_DOWN] > 0 { CLASSES } else { SHOT_DOWN }
    }

    pub fn is_exposure(&self) -> bool {
        self.first_generation < self.row.generation
    }

    /// At a time, or once every flight is over.
    pub fn tally(&self, time_s: Option<f64>) -> Tally {
        let flights = &self.ghosts.flights;
        let ended =
            |time_s| count_outcomes(flights.iter().filter(|ghost| f64::from(ghost.duration_s) <= time_s));
        Tally {
            generation: self.row.generation,
            flights: flights.len(),
            counts: time_s.map_or(self.counts, ended),
        }
    }

    /// The tally of the first so many of a long exposure's flights, which are in order of generation.
    pub fn tally_of_first(&self, flights: usize) -> Tally {
        let first = &self.ghosts.flights[..flights];
        let generation = first.last().map_or(self.first_generation, |ghost| ghost.generation);
        Tally { generation, flights, counts: count_outcomes(first) }
    }

    /// Where the flights that reach the ground mostly go, with the champion and the goal. It is never much
    /// more than the scenery's extent, and on a round world it is just that.
    pub fn extent(&self) -> Rect {
        let (scenery, flights) = (&self.scenery, &self.ghosts.flights);
        if scenery.ground().is_none() || scenery.forces.is_some() {
            return scenery.extent;
        }
        let around = |ghost: &Ghost| {
            Rect::around(
                ghost.path.iter().step_by(4).chain(ghost.path.last()).map(|sample| self.place(sample)),
            )
        };
        let grounded =
            flights.iter().step_by(flights.len() / 300 + 1).filter(|ghost| ghost.outcome.rank() > 0);
        let mut boxes: Vec<Rect> = grounded.map(around).collect();
        if boxes.is_empty() {
            return scenery.extent;
        }
        // Kept pilots are there for their differences, so none is left out.
        if self.archive.is_some() && self.counts[LANDED] == flights.len() {
            let all = flights.iter().map(around).fold(boxes[0], Rect::union);
            return all.grown(0.03 * all.size().max_element().max(100.0));
        }
        let mut quantile = |side: fn(&Rect) -> f64, share: f64| {
            boxes.sort_by(|a, b| side(a).total_cmp(&side(b)));
            side(&boxes[(share * boxes.len() as f64) as usize])
        };
        let most = Rect {
            min: point(quantile(|area| area.min.x, 0.12), quantile(|area| area.min.y, 0.12)),
            max: point(quantile(|area| area.max.x, 0.88), quantile(|area| area.max.y, 0.7)),
        };
        let all = if self.champion.outcome.is_safe() { most.union(around(&self.champion)) } else { most };
        let limit = scenery.extent.grown(0.1 * scenery.extent.size().max_element());
        let all = Rect { min: all.min.max(limit.min), max: all.max.min(limit.max) };
        // A mission is a place, whose rock belongs in the picture.
        if scenery.layout.has_errands() {
            return all.union(scenery.extent);
        }
        let all = all.including(scenery.start).including(self.origin);
        all.grown(0.04 * all.size().max_element().max(100.0))
    }

    pub fn sample_s(&self) -> f64 {
        f64::from(self.ghosts.ticks_per_sample) * TICK_S
    }

    /// The time by which all but the last few stragglers have finished.
    pub fn duration_s(&self) -> f64 {
        let flights = &self.ghosts.flights;
        let mut durations: Vec<f32> =
            flights.iter().step_by(flights.len() / 200 + 1).map(|ghost| ghost.duration_s).collect();
        durations.sort_by(f32::total_cmp);
        durations.get(durations.len() * 9 / 10).map_or(0.0, |&late| late.max(self.champion.duration_s)).into()
    }

    pub fn place(&self, sample: &Sample) -> Point {
        self.origin + point(sample.x.into(), sample.y.into())
    }

    /// The indices of the samples on each side of a time, and how far it is from the first to the second.
    fn samples_round(&self, ghost: &Ghost, time_s: f64) -> ([usize; 2], f64) {
        let last = ghost.path.len() - 1;
        let index = ((time_s / self.sample_s()) as usize).min(last.saturating_sub(1));
        let began_s = index as f64 * self.sample_s();
        let lasts_s = (f64::from(ghost.duration_s) - began_s).clamp(1e-6, self.sample_s());
        ([index, (index + 1).min(last)], ((time_s - began_s) / lasts_s).clamp(0.0, 1.0))
    }

    /// Where the pod that a ghost hooked last is at a time, and the slack of its rope while it is on it.
    pub fn pod(&self, ghost: &Ghost, time_s: f64) -> Option<(Point, Option<f64>)> {
        let (samples, fraction) = self.samples_round(ghost, time_s);
        let place =
            |index: usize| Some(self.place(&ghost.path[index]) + ghost.pod_at(index)?.offset.as_dvec2());
        let at = lerp(place(samples[0])?, place(samples[1])?, fraction);
        let [from, to] = [ghost.pod_at(samples[0])?, ghost.pod_at(samples[1])?];
        let slack_m = lerp(f64::from(from.slack_m), f64::from(to.slack_m), fraction);
        Some((at, (from.is_hooked() && to.is_hooked()).then_some(slack_m)))
    }

    /// Where a ghost is at a time, with its heading and thrust. After its end, where it ended.
    pub fn pose(&self, ghost: &Ghost, time_s: f64) -> Craft<f64> {
        let (samples, fraction) = self.samples_round(ghost, time_s);
        let [from, to] = samples.map(|index| &ghost.path[index]);
        let at = lerp(self.place(from), self.place(to), fraction);
        let thrust = if time_s < ghost.duration_s.into() { f64::from(to.thrust) / 255.0 } else { 0.0 };
        let turn = normal_degrees(f64::from(to.angle) - f64::from(from.angle));
        Craft { x: at.x, y: at.y, thrust, ticks: time_s / TICK_S, ..Craft::default() }
            .turned_to(f64::from(from.angle) + turn * fraction)
    }

    /// The ghost whose path, as far as it has flown by `time_s`, passes nearest to a point; and when it does.
    pub fn nearest(&self, at: Point, within_m: f64, time_s: f64) -> Option<(usize, f64)> {
        let (mut best, mut nearest_m) = (None, within_m);
        let shown = ((time_s / self.sample_s()) as usize).saturating_add(1);
        for (index, ghost) in self.ghosts.flights.iter().enumerate() {
            for (step, ends) in ghost.path.windows(2).take(shown).enumerate() {
                let (a, b) = (self.place(&ends[0]), self.place(&ends[1]));
                if at.y > a.y.min(b.y) - nearest_m
                    && at.y < a.y.max(b.y) + nearest_m
                    && distance_to_segment(at, a, b) < nearest_m
                {
                    (best, nearest_m) =
                        (Some((index, step as f64 * self.sample_s())), distance_to_segment(at, a, b));
                }
            }
        }
        best
    }
}

impl Source {
    /// One of the ghosts, or the champion.
    pub fn pilot(&self, ghost: Option<usize>) -> Pilot {
        Pilot {
            spec: self.spec.clone(),
            genes: ghost.map_or(&self.champion[..], |index| self.genomes.genome(index)).to_vec(),
        }
    }
}
