//! Which generation is on show and how far into its flight, kept in step with the training thread.

use std::sync::Arc;

use super::link::Link;
use super::pace::{Beat, Pace};
use super::worker::{Request, Status, Subject};
use crate::error::Result;
use crate::scene::lab::selection;
use crate::snapshot::swarm::Swarm;

/// The run's last generation is flown once more, over this long.
const FINALE_S: f64 = 7.0;
/// Each world of an endless run is a story of its own, of about this many generations.
const WORLD_SPAN: u64 = 48;

/// The lab's playback: play, pause, pace and position.
pub struct Player {
    link: Link,
    pub swarm: Option<Arc<Swarm>>,
    pub pace: Pace,
    pub paused: bool,
    /// Into the flights, or `None` once they are shown whole.
    pub time_s: Option<f64>,
    held_s: f64,
    pub skips_selection: bool,
    /// What the viewer asked for, and is to be shown as soon as it comes.
    pub awaited: Option<Subject>,
    /// The next generation of the pace has been asked for.
    prefetched: bool,
    /// Pause after the next flight.
    once: bool,
}

impl Player {
    pub fn new(link: Link) -> Self {
        let mut player = Self {
            link,
            swarm: None,
            pace: Pace::Story,
            paused: false,
            time_s: None,
            held_s: 0.0,
            skips_selection: false,
            awaited: None,
            prefetched: false,
            once: false,
        };
        player.link.job.request(Request::SelectionUntil(player.pace.shows_selection_until()));
        player.request(Subject::Generation(1));
        player
    }

    pub fn status(&self) -> Arc<Status> {
        self.link.status.clone()
    }

    pub fn exposure_progress(&self) -> f64 {
        self.link.job.progress()
    }

    /// The generation on show, or the one on its way.
    pub fn generation(&self) -> u64 {
        match self.awaited {
            Some(Subject::Generation(wanted)) if wanted < u64::MAX => wanted,
            _ => self.swarm.as_ref().map_or(0, |swarm| swarm.row.generation),
        }
    }

    /// How many generations the run is expected to have.
    pub fn span(&self) -> u64 {
        let (head, limits) = (self.status().head, self.status().run.limits);
        let by_steps = limits
            .steps
            .map(|steps| (steps as f64 / head.steps.max(1) as f64 * head.generation as f64) as u64);
        // A run with no end in sight is laid out as if it were half done.
        let expected = limits
            .generations
            .into_iter()
            .chain(by_steps.map(|far| if far > 1 << 32 { (2 * head.generation).max(200) } else { far }))
            .min();
        if self.status().is_finished() {
            head.generation
        } else {
            expected.unwrap_or(0).max(head.generation + 1)
        }
        .max(1)
    }

    pub fn is_at_end(&self) -> bool {
        self.status().is_finished() && self.generation() >= self.status().head.generation
    }

    pub fn is_moving(&self) -> bool {
        self.awaited.is_some() || (!self.paused && (self.time_s.is_some() || !self.is_at_end()))
    }

    fn request(&mut self, subject: Subject) {
        (self.awaited, self.prefetched) = (Some(subject), false);
        self.link.show(Some(subject));
    }

    /// Shows something whole, and pauses there.
    pub fn go_to(&mut self, subject: Subject) {
        self.paused = true;
        if self.awaited != Some(subject) {
            self.request(subject);
        }
    }

    /// Flies the next generation, and then pauses.
    pub fn step(&mut self) {
        self.request(Subject::Generation(self.generation() + 1));
        (self.paused, self.once) = (false, true);
    }

    pub fn play(&mut self, pace: Pace) {
        self.link.job.request(Request::SelectionUntil(pace.shows_selection_until()));
        let (from_exposure, generation) =
            (self.swarm.as_ref().is_some_and(|swarm| swarm.is_exposure()), self.generation());
        if self.is_at_end() && self.time_s.is_none() {
            self.request(Subject::Generation(if matches!(pace, Pace::Slow | Pace::Real) {
                generation
            } else {
                1
            }));
        } else if pace != self.pace || from_exposure {
            let time_s = self.time_s.filter(|_| pace.beat(1, 1, 1.0).speed.is_some());
            self.hold_position();
            self.time_s = time_s;
            if time_s.is_none() {
                self.request(Subject::Generation(generation + 1));
            }
        }
        (self.pace, self.paused, self.once) = (pace, false, false);
    }

    pub fn pause(&mut self) {
        self.paused = true;
        if self.pace == Pace::FlatOut && self.swarm.is_some() {
            self.hold_position();
        }
    }

    /// Takes back whatever was asked for.
    fn hold_position(&mut self) {
        (self.awaited, self.prefetched) = (None, false);
        self.link.show(None);
    }

    /// Changes take effect at the head of the run, so the show goes on from there.
    pub fn change_run(&mut self, changes: impl IntoIterator<Item = Request>) {
        changes.into_iter().for_each(|change| self.link.job.request(change));
        self.request(Subject::Next);
        (self.paused, self.once) = (false, false);
    }

    fn beat(&self, swarm: &Swarm) -> Beat {
        let since = swarm.source.as_ref().map_or(0, |source| source.since.saturating_sub(1));
        let span = if swarm.world.is_some() { WORLD_SPAN } else { self.span().saturating_sub(since).max(1) };
        let beat = self.pace.beat(swarm.row.generation - since, span, swarm.duration_s());
        match beat.speed {
            None if self.once || (self.is_at_end() && self.pace == Pace::Story) => {
                Beat { speed: Some(swarm.duration_s().max(0.1) / FINALE_S), ..beat }
            }
            _ => beat,
        }
    }

    fn has_selection(&self) -> bool {
        let is_due = self.generation() <= self.pace.shows_selection_until() && !self.is_at_end();
        is_due && !self.skips_selection && self.swarm.as_ref().is_some_and(|swarm| swarm.selection.is_some())
    }

    /// How long the selection has been on show, if it is. It comes after the finished ghosts have had their moment.
    pub fn selection_s(&self) -> Option<f64> {
        let swarm = self.swarm.as_ref().filter(|_| self.awaited.is_none() && self.has_selection())?;
        Some(self.held_s - self.beat(swarm).hold_s).filter(|&age_s| age_s > 0.0)
    }

    pub fn update(&mut self, elapsed_s: f64) -> Result<()> {
        let beat = self.swarm.as_ref().map(|swarm| (self.beat(swarm), swarm.duration_s()));
        let mut due = self.awaited.is_some();
        if let Some((beat, duration_s)) = beat.filter(|_| !self.paused && !due) {
            if let Some(time_s) = self.time_s {
                self.time_s =
                    beat.speed.map(|speed| time_s + elapsed_s * speed).filter(|&time_s| time_s < duration_s);
                self.paused = self.time_s.is_none() && std::mem::take(&mut self.once);
            } else {
                self.held_s += elapsed_s;
                due =
                    self.held_s >= beat.hold_s + if self.has_selection() { selection::LENGTH_S } else { 0.0 };
            }
            if !self.prefetched && !self.is_at_end() {
                // The story never skips the generation of a milestone that is already known.
                let (now, reached) = (self.generation(), &self.status().milestones.reached);
                let milestone = reached
                    .iter()
                    .map(|(generation, _)| *generation)
                    .find(|&generation| generation > now && self.pace == Pace::Story);
                let next = now.saturating_add(beat.stride).min(milestone.unwrap_or(u64::MAX));
                self.link.show(Some(Subject::Generation(next)));
                self.prefetched = true;
            }
        }

        let collected = self.link.collect();
        let granted = !self.link.is_pending;
        if let Some(swarm) = self.link.ready.take_if(|_| due) {
            self.awaited.take_if(|_| granted);
            self.prefetched &= !granted;
            let shown = self.swarm.replace(swarm.clone());
            (self.time_s, self.held_s) =
                (self.beat(&swarm).speed.filter(|_| granted && !self.paused).map(|_| 0.0), 0.0);
            // Freeing a hundred thousand paths would cost the window a frame.
            if let Some(large) = shown.filter(|shown| shown.ghosts.flights.len() > 10_000) {
                std::thread::spawn(move || drop(large));
            }
        }
        if collected.is_err() {
            (self.paused, self.awaited, self.prefetched) = (true, None, false);
        }
        collected
    }
}
