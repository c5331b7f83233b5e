//! A flight kept tick by tick, complete enough to be shown again without simulating it.

use std::sync::Arc;

use super::commands::{Commands, Script};
use super::episode::Episode;
use super::ground::Ground;
use super::outcome::{Ending, Score};
use super::site::Site;
use super::tick::{Craft, TICKS_PER_SECOND};
use crate::scenario::Scenario;

/// The craft as a tick began, and the commands given at that tick.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Frame {
    pub craft: Craft<f64>,
    pub commands: Commands<f32>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Recording {
    pub scenario: Arc<Scenario>,
    pub ground: Arc<Ground>,
    pub seed: u64,
    /// Never empty.
    pub frames: Vec<Frame>,
    pub ending: Ending,
    pub score: Score,
    /// A machine flew part of it, or time was slowed.
    pub assisted: bool,
}

impl Script {
    pub fn fly(&self, site: &Arc<Site>, seed: u64) -> Recording {
        Recording::fly(site.clone(), seed, |episode| self.at(episode.ticks()))
    }
}

impl Recording {
    pub fn fly(site: Arc<Site>, seed: u64, mut decide: impl FnMut(&Episode) -> Commands<f32>) -> Self {
        let mut frames = Vec::new();
        let ending = Episode::new(site.clone()).finish(|episode| {
            let commands = decide(episode);
            frames.push(Frame { craft: episode.craft(), commands });
            commands
        });
        Self::of(&site, seed, frames, ending)
    }

    pub fn of(site: &Site, seed: u64, frames: Vec<Frame>, ending: Ending) -> Self {
        let (scenario, ground) = (site.scenario.clone(), site.ground.clone());
        Self { score: ending.score(&scenario), scenario, ground, seed, frames, ending, assisted: false }
    }

    pub fn duration_s(&self) -> f64 {
        self.ending.craft.time_s()
    }

    /// The frames that had begun by then, at least the first.
    pub fn frames_until(&self, time_s: f64) -> &[Frame] {
        &self.frames[..=((time_s * TICKS_PER_SECOND) as usize).min(self.frames.len() - 1)]
    }

    pub fn craft_at(&self, time_s: f64) -> Craft<f64> {
        if time_s >= self.duration_s() {
            return self.ending.craft;
        }
        let index = self.frames_until(time_s).len() - 1;
        let from = &self.frames[index].craft;
        let to = self.frames.get(index + 1).map_or(&self.ending.craft, |frame| &frame.craft);
        from.toward(
            to,
            ((time_s * TICKS_PER_SECOND - from.ticks) / (to.ticks - from.ticks).max(1e-9)).clamp(0.0, 1.0),
        )
    }
}
