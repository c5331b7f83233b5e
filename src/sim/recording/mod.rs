//! A flight as it was flown, complete enough to be shown again without simulating it.

pub mod timeline;

use std::collections::HashMap;
use std::sync::Arc;

use timeline::{EntityState, Timeline, Track, along_curve};

use super::craft::commands::{Commands, Script};
use super::craft::tick::{Craft, TICK_S, TICKS_PER_SECOND};
use super::episode::{Episode, Until};
use super::mission::outcome::{Ending, Score};
use super::mission::pods::Pod;
use super::setup::FlightSetup;
use super::world::World;
use crate::scenario::Scenario;

/// Flights on round worlds last for hours, so there frames are this many ticks apart while the commands
/// stay the same: in a coast, and while anything else goes on.
const COASTING_GAP: f64 = 100.0;
const BUSY_GAP: f64 = 5.0;
/// Over flat ground every tick has a frame for this long, and the gaps begin only then.
pub const EVERY_TICK_UNTIL: f64 = 600.0 * TICKS_PER_SECOND;

/// The craft as a tick began, and the commands given from that tick until the next frame.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Frame {
    pub craft: Craft<f64>,
    pub commands: Commands,
}

/// A flight so far.
#[derive(Debug, Clone, PartialEq)]
pub struct FlightLog {
    pub frames: Vec<Frame>,
    /// The craft after the last of them.
    pub last: Craft<f64>,
    pub timeline: Timeline,
    /// The tracks of what is still there.
    open: Vec<usize>,
}

/// A finished flight: what replays, pictures and flight files are made from.
#[derive(Debug, Clone, PartialEq)]
pub struct Recording {
    pub scenario: Arc<Scenario>,
    /// These two are as the flight began.
    pub world: World,
    pub pods: Vec<Pod>,
    pub seed: u64,
    /// Its number among the flights of `eval`, if it is one of those and not the seed's showcase.
    pub episode: Option<u64>,
    /// It has at least one frame and one leg.
    pub log: FlightLog,
    /// How the last leg ended.
    pub ending: Ending,
    pub score: Score,
    /// A machine flew part of it, or time was slowed.
    pub assisted: bool,
}

/// What chose a flight, such as "seed 7" or "seed 7, episode 12".
pub fn seed_words(seed: u64, episode: Option<u64>) -> String {
    episode.map_or(format!("seed {seed}"), |episode| format!("seed {seed}, episode {episode}"))
}

impl FlightLog {
    pub fn new(episode: &Episode) -> Self {
        let mut log = Self::restored(Vec::new(), episode.craft(), Timeline::default());
        log.note_entities(episode);
        log.end_leg(episode.ending, episode);
        log
    }

    pub fn restored(frames: Vec<Frame>, last: Craft<f64>, timeline: Timeline) -> Self {
        Self { frames, last, timeline, open: Vec::new() }
    }

    /// Flies one tick, and keeps it.
    pub fn step(&mut self, episode: &mut Episode, commands: Commands) -> Option<Ending> {
        let (frame, had_ended) =
            (Frame { craft: self.last, commands }, episode.ending.map(|ending| ending.outcome));
        if let [.., kept, latest] = &self.frames[..]
            && (episode.round_flight().is_some() || latest.craft.ticks > EVERY_TICK_UNTIL)
        {
            let is_busy =
                |craft: &Craft<f64>| craft.thrust > 0.0 || craft.spin != 0.0 || craft.side_thrust != 0.0;
            // Frames stay close round a touchdown, while the craft settles on its legs.
            let has_landed = self
                .timeline
                .legs
                .last()
                .is_some_and(|(ending, _)| kept.craft.ticks < ending.craft.ticks + 1.0);
            let is_settling = self
                .timeline
                .legs
                .last()
                .is_some_and(|(ending, _)| frame.craft.ticks < ending.craft.ticks + 50.0);
            let gap = if is_settling || is_busy(&kept.craft) || is_busy(&frame.craft) {
                BUSY_GAP
            } else {
                COASTING_GAP
            };
            if kept.commands == latest.commands && frame.craft.ticks - kept.craft.ticks <= gap && !has_landed
            {
                self.frames.pop();
            }
        }
        self.frames.push(frame);
        let ending = episode.step(commands).copied();
        self.last = episode.craft();
        self.note_entities(episode);
        self.timeline.events.extend(&episode.events);
        // While the craft stands, its leg may yet do more stages, or the craft may be shot and have another.
        if ending.is_some() && ending.map(|ending| ending.outcome) == had_ended {
            self.timeline.legs.pop();
        }
        self.end_leg(ending, episode);
        ending
    }

    fn end_leg(&mut self, ending: Option<Ending>, episode: &Episode) {
        self.timeline.legs.extend(ending.map(|ending| (ending, ending.score(&episode.setup.scenario))));
    }

    fn note_entities(&mut self, episode: &Episode) {
        let (tracks, earlier) = (&mut self.timeline.tracks, std::mem::take(&mut self.open));
        let (mut next, mut places) = (0, None);
        self.open.reserve(earlier.len());
        episode.entities(|EntityState { role, index, pose }| {
            // Entities come in the same order from tick to tick, so one is looked up only where some come or go.
            let key = |place: usize| (tracks[earlier[place]].role, tracks[earlier[place]].index);
            let place =
                Some(next).filter(|&next| next < earlier.len() && key(next) == (role, index)).or_else(|| {
                    let all =
                        || (0..earlier.len()).map(|place| (key(place), place)).collect::<HashMap<_, _>>();
                    places.get_or_insert_with(all).get(&(role, index)).copied()
                });
            next = place.map_or(next, |place| place + 1);
            let track = place.map_or(tracks.len(), |place| earlier[place]);
            tracks.extend(place.is_none().then(|| Track { role, index, poses: Vec::new() }));
            tracks[track].push(pose);
            self.open.push(track);
        });
    }

    /// The frames that had begun by then, at least the first if there is one.
    pub fn frames_until(&self, time_s: f64) -> &[Frame] {
        let begun = self.frames.partition_point(|frame| frame.craft.ticks <= time_s * TICKS_PER_SECOND);
        &self.frames[..begun.max(1).min(self.frames.len())]
    }

    pub fn has_frame_at(&self, ticks: f64) -> bool {
        self.frames.binary_search_by(|frame| frame.craft.ticks.total_cmp(&ticks)).is_ok()
    }

    pub fn craft_at(&self, time_s: f64) -> Craft<f64> {
        let begun = self.frames_until(time_s);
        let Some(Frame { craft: from, .. }) = begun.last().filter(|_| time_s < self.last.time_s()) else {
            return self.last;
        };
        let to = self.frames.get(begun.len()).map_or(&self.last, |frame| &frame.craft);
        let span = to.ticks - from.ticks;
        let fraction = ((time_s * TICKS_PER_SECOND - from.ticks) / span.max(1e-9)).clamp(0.0, 1.0);
        let (at, velocity) = along_curve(
            [from, to].map(|craft| (craft.position(), craft.velocity())),
            span * TICK_S,
            fraction,
        );
        let blend = from.toward(to, fraction);
        if span > 1.0 { blend.moved(at, velocity) } else { blend }
    }

    /// A leg that is under way is left to coast, or on a round world, where that could take days, is
    /// stopped as out of time.
    pub fn into_recording(mut self, mut episode: Episode, seed: u64) -> Recording {
        while self.frames.is_empty()
            || (episode.ending.is_none() && !episode.is_parked() && episode.round_flight().is_none())
        {
            self.step(&mut episode, Commands::default());
        }
        self.stopped(&episode, seed)
    }

    /// A leg that is under way is out of time.
    fn stopped(mut self, episode: &Episode, seed: u64) -> Recording {
        let ending = episode.result();
        self.end_leg(episode.ending.is_none().then_some(ending), episode);
        let (scenario, world) = (episode.setup.scenario.clone(), episode.setup.world());
        self.open.clear();
        Recording {
            score: ending.score(&scenario),
            scenario,
            world,
            pods: episode.setup.pods.clone(),
            seed,
            episode: episode.setup.traits.episode,
            log: self,
            ending,
            assisted: false,
        }
    }
}

impl Script {
    /// After a safe landing it goes on for as long as it has anything new to do, or anything is coming aboard.
    pub fn fly(&self, setup: &Arc<FlightSetup>, seed: u64) -> Recording {
        let last_command = self.0.iter().rposition(|(_, commands)| *commands != Commands::default());
        let [begins, ends] = [0, 1]
            .map(|row| last_command.map_or(0, |last| self.0.get(last + row).unwrap_or(&self.0[last]).0));
        Recording::fly_legs(setup.clone(), seed, |episode| {
            let landed = episode.ending.map(|ending| ending.steps());
            let carries_on = landed.is_none_or(|steps| u64::from(begins) >= steps && episode.ticks() <= ends);
            let is_awaited = episode.mission.stations.is_loading
                || episode.is_parked()
                    && episode.round_flight().is_none()
                    && landed == Some(episode.ticks().into());
            (carries_on || is_awaited).then(|| self.at(episode.ticks()))
        })
    }
}

impl Recording {
    /// One leg.
    pub fn fly(setup: Arc<FlightSetup>, seed: u64, decide: impl FnMut(&Episode) -> Commands) -> Self {
        Self::fly_until(setup, seed, Until::FirstEnding, decide)
    }

    /// As much as a machine pilot flies.
    pub fn fly_until(
        setup: Arc<FlightSetup>,
        seed: u64,
        until: Until,
        mut decide: impl FnMut(&Episode) -> Commands,
    ) -> Self {
        Self::fly_legs(setup, seed, |episode| (!episode.has_result(until)).then(|| decide(episode)))
    }

    /// A flight with no commands, which is out of time after `longest_s` at the latest.
    pub fn coast(setup: Arc<FlightSetup>, seed: u64, longest_s: f64) -> Self {
        let mut episode = Episode::new(setup);
        let mut log = FlightLog::new(&episode);
        while log.step(&mut episode, Commands::default()).is_none() && log.last.time_s() < longest_s {}
        log.stopped(&episode, seed)
    }

    /// Until the flight is over, or `decide` has no more to say.
    pub fn fly_legs(
        setup: Arc<FlightSetup>,
        seed: u64,
        mut decide: impl FnMut(&Episode) -> Option<Commands>,
    ) -> Self {
        let mut episode = Episode::new(setup);
        let mut log = FlightLog::new(&episode);
        while !episode.is_over()
            && let Some(commands) = decide(&episode)
        {
            log.step(&mut episode, commands);
        }
        log.into_recording(episode, seed)
    }

    pub fn duration_s(&self) -> f64 {
        self.log.last.time_s()
    }

    pub fn cost(&self) -> f64 {
        self.ending.cost(&self.scenario)
    }

    /// Such as "on 212 kg of fuel" or "in 48.3 s".
    pub fn spending(&self) -> String {
        self.scenario.judged_by.spending(self.cost())
    }

    pub fn seed_words(&self) -> String {
        seed_words(self.seed, self.episode)
    }

    pub fn has_ended_by(&self, time_s: f64) -> bool {
        time_s >= self.duration_s()
    }

    /// The commands that repeat it.
    pub fn script(&self) -> Script {
        Script(self.log.frames.iter().map(|frame| (frame.craft.ticks as u32, frame.commands)).collect())
    }

    /// Whether the whole mission succeeded, and not only its last leg.
    pub fn is_won(&self) -> bool {
        let stages_left = self.scenario.stages.len().saturating_sub(self.log.timeline.stages_done(f64::MAX));
        Ending { stages_left, ..self.ending }.succeeded()
    }
}
