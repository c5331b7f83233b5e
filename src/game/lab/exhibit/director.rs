//! The exhibit's thread. It trains run after run, and chooses what to show of them and what to say.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use crate::error::Result;
use crate::game::lab::narration;
use crate::game::lab::picked::Picked;
use crate::game::shell::job::Channel;
use crate::game::shell::mode::fresh_seed;
use crate::run::milestones::Milestone;
use crate::run::selection::with_selection;
use crate::run::swarms::sampled_swarm;
use crate::run::writer::RunWriter;
use crate::scene::lab::standing;
use crate::sim::setup::sampler::FlightSampler;
use crate::snapshot::swarm::{LANDED, Swarm};
use crate::store::disk::home::Home;
use crate::store::run::exhibit;
use crate::train::config::RunConfig;
use crate::train::config::settings::{Limits, Request};
use crate::train::execution::executor::Executor;
use crate::train::ghosts::{Ghost, Ghosts};
use crate::train::history::{History, Row};
use crate::words::{counted, grouped};

/// No run is longer, since its history on disk grows with every generation.
pub const MOST_GENERATIONS: u64 = 50_000;
const MOST_GHOSTS: usize = 2_000;
/// Training waits while this many shots have yet to be shown.
const SHOTS_AHEAD: usize = 3;
/// A long exposure has this many flights of each generation that was shown.
const EXPOSED_EACH: usize = 32;
/// Selection is shown on a run's first ground, and then on every so many.
const SELECTION_EVERY: u64 = 3;
const RETRY_AFTER: Duration = Duration::from_secs(30);

/// One part of the show.
pub struct Shot {
    pub swarm: Arc<Swarm>,
    pub kind: Kind,
    pub words: String,
    /// It counts up with each new run and each new world.
    pub ground: u64,
    pub history: Vec<Row>,
}

pub enum Kind {
    /// The ghosts fly, and then stay for a moment.
    Flight,
    /// One frame of a time lapse, with the flights whole.
    Glimpse,
    Selection,
    CloseUp(Box<Picked>),
}

/// What an exhibit is of.
pub struct Programme {
    pub config: Arc<RunConfig>,
    pub limits: Limits,
    /// The user's own folder, for the first run only.
    pub out: Option<PathBuf>,
    pub executor: Executor,
}

struct Director<'a> {
    channel: &'a Channel<Shot>,
    history: History,
    ground: u64,
}

/// What has been seen on one ground. Its ages count generations there, from 1.
struct Visit {
    since: u64,
    /// How many grounds the run had before.
    number: u64,
    first: Arc<Swarm>,
    latest: Arc<Swarm>,
    exposed: Vec<Ghost>,
    next_glimpse: u64,
    next_flight: u64,
    has_landed: bool,
    half_landed_at: Option<u64>,
}

/// It ends only when it is cancelled. After a failure it tells the window, waits, and starts another run.
pub fn direct(channel: &Channel<Shot>, mut programme: Programme, home: &Home) -> Result<()> {
    let mut director = Director { channel, history: History::default(), ground: 0 };
    loop {
        if let Err(error) = director.show_run(&mut programme, home) {
            channel.send(Err(error))?;
            drop(channel.wait(RETRY_AFTER, |_| false)?);
        }
        let seed = FlightSampler::new(programme.config.scenario.clone())?.scenic_seed(fresh_seed());
        // A seed whose start is in the rock leaves the run as it was.
        if let Ok(config) = programme.config.repeated(&Request { seed: Some(seed), ..Request::default() }) {
            programme.config = Arc::new(RunConfig { edits: Vec::new(), ..Arc::unwrap_or_clone(config) });
        }
    }
}

impl Director<'_> {
    fn show_run(&mut self, programme: &mut Programme, home: &Home) -> Result<()> {
        let (folder, replace) = match programme.out.take() {
            Some(folder) => (folder, false),
            None => (exhibit::claim(home)?, true),
        };
        let Programme { config, limits, executor, .. } = programme;
        let mut writer = RunWriter::start(&folder, config.clone(), *limits, executor, replace)?;
        let shown = self.show_generations(&mut writer);
        shown.and(writer.save())
    }

    fn show_generations(&mut self, writer: &mut RunWriter) -> Result<()> {
        // A run that replaced another has flown its first generation already.
        if writer.trainer.generation() == 0 {
            writer.step()?;
        }
        self.history = History::default();
        let mut visit = self.arrive(writer, 0)?;
        while !writer.is_finished() && writer.trainer.generation() < MOST_GENERATIONS {
            if let Some(words) = self.reason_to_start_again(&visit) {
                self.show(&visit.latest, Kind::Flight, words)?;
                break;
            }
            writer.step()?;
            if writer.trainer.phase.since == visit.since {
                self.go_on(writer, &mut visit)?;
            } else {
                let number = visit.number + 1;
                self.leave(visit)?;
                visit = self.arrive(writer, number)?;
            }
        }
        self.leave(visit)
    }

    fn show(&self, swarm: &Arc<Swarm>, kind: Kind, words: String) -> Result<()> {
        drop(self.channel.wait(Duration::MAX, |state| state.unread.len() < SHOTS_AHEAD)?);
        let history = self
            .history
            .rows()
            .iter()
            .filter(|row| row.generation <= swarm.row.generation)
            .copied()
            .collect();
        self.channel.send(Ok(Shot { swarm: swarm.clone(), kind, words, ground: self.ground, history }))
    }

    fn arrive(&mut self, writer: &RunWriter, number: u64) -> Result<Visit> {
        let trainer = &writer.trainer;
        self.history.push(trainer.progress.row);
        self.ground += 1;
        let swarm = sampled_swarm(trainer, MOST_GHOSTS);
        let is_explained = number.is_multiple_of(SELECTION_EVERY);
        let swarm = Arc::new(if is_explained { with_selection(trainer, swarm) } else { swarm });
        let words = match number {
            0 => narration::first_generation(&trainer.config).to_owned(),
            _ => narration::new_ground(&swarm),
        };
        self.show(&swarm, Kind::Flight, words)?;
        if swarm.selection.is_some() {
            self.show(&swarm, Kind::Selection, String::new())?;
        }
        let mut visit = Visit {
            since: trainer.phase.since,
            number,
            first: swarm.clone(),
            latest: swarm,
            exposed: Vec::new(),
            next_glimpse: 2,
            next_flight: if number == 0 { 4 } else { 16 },
            has_landed: false,
            half_landed_at: None,
        };
        visit.milestone();
        visit.expose();
        Ok(visit)
    }

    /// Early generations change most, so ever fewer of the later ones are shown.
    fn go_on(&mut self, writer: &RunWriter, visit: &mut Visit) -> Result<()> {
        // A long stretch with nothing to show must not keep the program from ending.
        self.channel.set_progress(0.0)?;
        self.history.push(writer.trainer.progress.row);
        visit.latest = Arc::new(sampled_swarm(&writer.trainer, MOST_GHOSTS));
        let (age, milestone) = (visit.age(), visit.milestone());
        if age < visit.next_glimpse && milestone.is_none() {
            return Ok(());
        }
        visit.next_glimpse = age + 1 + age / 8;
        visit.expose();
        let words = match milestone {
            Some(milestone) => {
                let place = if visit.number > 0 { " here" } else { "" };
                format!("{}{place}.", milestone.caption(visit.latest.scenery.layout.has_errands()))
            }
            None if age >= visit.next_flight => visit.progress_words(),
            None => return self.show(&visit.latest, Kind::Glimpse, "Generations go by.".to_owned()),
        };
        visit.next_flight = visit.next_flight.max(5 * age / 2);
        self.show(&visit.latest, Kind::Flight, words)
    }

    fn reason_to_start_again(&self, visit: &Visit) -> Option<String> {
        let swarm = &visit.latest;
        if !narration::can_stick(swarm) {
            return None;
        }
        if swarm.world.is_none() && visit.half_landed_at.is_some_and(|age| visit.age() >= age + age / 2 + 10)
        {
            return Some(visit.progress_words());
        }
        let stuck_for = standing::stuck_for(self.history.rows(), visit.since, swarm.row.generation)?;
        Some(format!("{} New pilots will try.", narration::stuck(stuck_for)))
    }

    fn leave(&self, mut visit: Visit) -> Result<()> {
        let swarm = visit.latest.clone();
        let flights = &swarm.ghosts.flights;
        let merit = |index: usize| (flights[index].outcome.rank(), flights[index].fitness);
        let best =
            (0..flights.len()).reduce(|best, other| if merit(other) > merit(best) { other } else { best });
        if let Some(picked) = Picked::new(&swarm, best, 0.0) {
            let words = "The best of them on this flight, with what it senses and decides.".to_owned();
            self.show(&swarm, Kind::CloseUp(Box::new(picked)), words)?;
        }
        if visit.age() == 1 {
            return Ok(());
        }
        visit.expose();
        let words = format!("{} in one long exposure.", counted(visit.age(), "generation"));
        let ghosts = Ghosts { ticks_per_sample: swarm.ghosts.ticks_per_sample, flights: visit.exposed };
        let exposure =
            Swarm::new(swarm.scenery.clone(), swarm.origin, ghosts, swarm.champion.clone(), swarm.row);
        self.show(&Arc::new(Swarm { world: swarm.world.clone(), ..exposure }), Kind::Flight, words)
    }
}

impl Visit {
    fn age(&self) -> u64 {
        self.latest.row.generation + 1 - self.first.row.generation
    }

    /// Adds a sample of the latest generation to the long exposure, once.
    fn expose(&mut self) {
        let flights = &self.latest.ghosts.flights;
        if self.exposed.last().is_none_or(|ghost| ghost.generation < self.latest.row.generation) {
            let count = flights.len().min(EXPOSED_EACH);
            self.exposed.extend((0..count).map(|place| flights[place * flights.len() / count].clone()));
        }
    }

    /// What the latest generation is the first to do here.
    fn milestone(&mut self) -> Option<Milestone> {
        let landed = self.latest.counts[LANDED];
        let had_landed = self.has_landed;
        self.has_landed |= landed > 0;
        if 2 * landed >= self.latest.ghosts.flights.len() && self.half_landed_at.is_none() {
            self.half_landed_at = Some(self.age());
            return Some(Milestone::HalfLanding);
        }
        (self.has_landed && !had_landed).then_some(Milestone::PadLanding)
    }

    fn progress_words(&self) -> String {
        let count = |count: usize| if count == 0 { "none".to_owned() } else { grouped(count as u64) };
        let [before, now] = [&self.first, &self.latest].map(|swarm| count(swarm.counts[LANDED]));
        let all = count(self.latest.ghosts.flights.len());
        let done = if self.latest.scenery.layout.has_errands() { "finished" } else { "landed" };
        let generations = counted(self.age() - 1, "generation");
        match self.first.counts[LANDED] + self.latest.counts[LANDED] {
            0 => format!("After {generations} here, none of the {all} has {done}."),
            _ => format!("At first {before} {done} here. After {generations}, {now} of {all}."),
        }
    }
}
