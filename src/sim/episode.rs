//! One flight in progress, a tick at a time.

use std::sync::Arc;

use super::commands::{Channel, Commands};
use super::outcome::Ending;
use super::site::Site;
use super::tick::{Craft, Flatland, Physics, tick};

#[derive(Debug, Clone)]
pub struct Episode {
    pub site: Arc<Site>,
    pub physics: Physics<f32>,
    /// Measured from the site's origin.
    pub local: Craft<f32>,
    pub ending: Option<Ending>,
}

impl Episode {
    pub fn new(site: Arc<Site>) -> Self {
        Self { physics: Physics::new(&site.scenario, 0.0), local: site.start, ending: None, site }
    }

    pub fn ticks(&self) -> u32 {
        self.local.ticks as u32
    }

    /// In the world's coordinates, and at the instant of contact once there has been one.
    pub fn craft(&self) -> Craft<f64> {
        self.ending.map_or_else(|| self.site.in_world(&self.local), |ending| ending.craft)
    }

    pub fn world(&self) -> Flatland<'_, f32> {
        Flatland { physics: &self.physics, gust_phase: self.site.gust_phase }
    }

    /// Flies one tick, unless the flight is over. Commands are clamped to their ranges.
    pub fn step(&mut self, mut commands: Commands<f32>) -> Option<Ending> {
        if self.ending.is_none() {
            for channel in Channel::ALL {
                let value = commands.channel_mut(channel);
                *value = if value.is_nan() { 0.0 } else { value.clamp(channel.lowest(), 1.0) };
            }
            let next = tick(&self.local, &commands, &self.physics, &self.world());
            self.ending = self.site.judge(&self.local, &next);
            self.local = next;
        }
        self.ending
    }

    /// Flies on to the end.
    pub fn finish(&mut self, mut decide: impl FnMut(&Self) -> Commands<f32>) -> Ending {
        loop {
            let commands = decide(self);
            if let Some(ending) = self.step(commands) {
                return ending;
            }
        }
    }
}
