//! One go at a leg: the fixed tick under a free-running frame rate, and who has the controls.

use std::sync::Arc;

use super::controls::Controls;
use crate::error::{Result, refuse};
use crate::game::mode::Context;
use crate::math::geometry::{Point, point};
use crate::pilot::{Helm, Pilot};
use crate::scenario::Handling;
use crate::sim::commands::{Channel, Commands};
use crate::sim::episode::Episode;
use crate::sim::forecast::Forecast;
use crate::sim::ground::Pad;
use crate::sim::recording::{Frame, Recording};
use crate::sim::shape::FEET;
use crate::sim::site::{Site, natural_target};
use crate::sim::tick::{Craft, TICK_S};
use crate::snapshot::flight::Moment;
use crate::snapshot::scenery::Scenery;

/// A click this many logical pixels from a pad means the pad.
const PAD_SNAP_PX: f64 = 24.0;

#[derive(Clone)]
pub struct Attempt {
    pub episode: Episode,
    pub controls: Controls,
    /// A machine at the controls, and what to call it.
    pub helm: Option<(Helm, &'static str)>,
    pub assisted: bool,
    /// It runs on after the end.
    pub clock_s: f64,
    frames: Vec<Frame>,
    forecast: Forecast,
}

impl Attempt {
    pub fn new(site: Arc<Site>) -> Self {
        let episode = Episode::new(site);
        Self {
            forecast: Forecast::of(&episode),
            episode,
            controls: Controls::default(),
            helm: None,
            assisted: false,
            clock_s: 0.0,
            frames: Vec::new(),
        }
    }

    /// Flies every tick that has begun by the new time.
    pub fn advance(&mut self, elapsed_s: f64, context: &mut Context) {
        self.clock_s += elapsed_s;
        let before = self.frames.len();
        // The tolerance keeps rounding in the clock from moving a tick across a frame's edge.
        while self.episode.ending.is_none() && f64::from(self.episode.ticks()) * TICK_S < self.clock_s - 1e-7
        {
            let mut commands = self.controls.tick(context);
            context.input.forget_taps();
            if let Some((helm, _)) = &mut self.helm {
                // The player can still add throttle, and a pilot that knows no stability hold gets it.
                let (own, knows_hold) =
                    (helm.commands(&self.episode), helm.pilot.design.channels().contains(&Channel::Hold));
                commands = Commands {
                    throttle: own.throttle.max(commands.throttle),
                    hold: if knows_hold { own.hold } else { 1.0 },
                    ..own
                };
                self.assisted = true;
            }
            if self.episode.site.scenario.craft.handling == Handling::Direct {
                (commands.side, commands.hold) = (0.0, 0.0);
            }
            self.step(commands);
        }
        if self.frames.len() > before && self.episode.ending.is_none() {
            self.forecast = Forecast::of(&self.episode);
        }
    }

    fn step(&mut self, commands: Commands<f32>) {
        self.frames.push(Frame { craft: self.episode.craft(), commands });
        self.episode.step(commands);
    }

    /// Between the last two ticks, so that motion is smooth at any frame rate.
    pub fn craft(&self) -> Craft<f64> {
        let now = self.episode.craft();
        let Some(Frame { craft: before, .. }) = self.frames.last() else { return now };
        before.toward(
            &now,
            ((self.clock_s - before.time_s()) / (now.time_s() - before.time_s()).max(1e-9)).clamp(0.0, 1.0),
        )
    }

    pub fn moment<'a>(&'a self, scenery: &'a Scenery, seed: u64) -> Moment<'a> {
        let Episode { site, ending, .. } = &self.episode;
        Moment {
            scenario: &site.scenario,
            scenery,
            seed,
            time_s: self.clock_s,
            craft: self.craft(),
            past: &self.frames,
            ending: *ending,
            forecast: Some(&self.forecast),
        }
    }

    /// If it is not over, a copy of it coasts to its end.
    pub fn into_recording(mut self, seed: u64) -> Recording {
        loop {
            match self.episode.ending {
                Some(ending) => {
                    return Recording {
                        assisted: self.assisted,
                        ..Recording::of(&self.episode.site, seed, self.frames, ending)
                    };
                }
                None => self.step(Commands::default()),
            }
        }
    }

    pub fn hand_over(&mut self, pilot: Arc<Pilot>, name: &'static str, target: Option<Pad>) {
        let site = &self.episode.site;
        let target = target.unwrap_or_else(|| {
            natural_target(&site.ground, site.scenario.world.gravity, &self.episode.craft())
        });
        self.helm = Some((Helm::new(pilot, site, target), name));
        self.controls = Controls { throttle: 0.0, held_throttle: 0.0, ..self.controls };
    }

    /// The engine stays as the machine left it, and answers the keys from there.
    pub fn take_back(&mut self) {
        self.helm = None;
        self.controls.throttle = self.episode.craft().valve;
    }

    /// Sends the autopilot to the pad or the spot of ground at or under a point.
    pub fn send_to(&mut self, at: Point, metres_per_pixel: f64) -> Result<()> {
        let Site { ground, scenario, .. } = &*self.episode.site;
        let spot = match ground.below(at) {
            Some((_, height)) if !ground.is_rock(at) => at.with_y(height),
            _ => ground.nearest(at).0,
        };
        let is_meant =
            |pad: &&Pad| pad.centre.distance(spot) < pad.width / 2.0 + PAD_SNAP_PX * metres_per_pixel;
        let target = ground.pads().iter().find(is_meant).copied().unwrap_or(Pad {
            centre: spot,
            width: 6.0,
            multiplier: 1.0,
        });
        let craft = self.episode.craft();
        if ground.surface(target.centre.x) > target.centre.y + 0.5 || ground.surface(craft.x) > craft.y {
            refuse!("The autopilot flies only under open sky.");
        }
        let slope = |foot: &Point| {
            ground
                .below(point(target.centre.x + foot.x, f64::MAX))
                .map_or(90.0, |(segment, _)| ground.slope(segment))
        };
        if FEET.iter().any(|foot| slope(foot) >= scenario.landing.max_slope) {
            refuse!("That ground is too steep to land on.");
        }
        self.hand_over(Arc::new(Pilot::autopilot()), "AUTOPILOT", Some(target));
        Ok(())
    }
}
