//! Many flights side by side on SIMD lanes, for training and for the vector environment.
//!
//! The lanes know no rule of flight. They fly the ticks in which nothing can happen, and hand every other tick to
//! the lane's own `Episode`. So a flight has the same bits here as it has alone.

use super::commands::Commands;
use super::episode::Episode;
use super::flat_lanes::FlatLanes;
use super::geometry::Geometry;
use super::round_lanes::{RoundLanes, RoundLayout};
use super::setup::FlightSetup;
use super::tick::{Craft, Physics};
use crate::math::lanes::{Lanes, each_lane};

/// What flights must have in common to share lanes.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Layout {
    Flat,
    Round(RoundLayout),
}

impl Layout {
    pub fn of(setup: &FlightSetup) -> Self {
        RoundLayout::of(setup).map_or(Self::Flat, Self::Round)
    }
}

/// Each `u32` has a bit for each lane.
pub struct FlightLanes<L: Lanes> {
    /// They hold until they are set again.
    pub commands: Commands<L>,
    /// The lanes whose flight has begun, and has no result yet.
    pub live: u32,
    /// The lanes whose episode has to fly every tick itself, as in a battle.
    pub eventful: u32,
    /// The lanes whose episode flew some tick of the last `fly`.
    pub stepped: u32,
    motion: MotionLanes<L>,
    /// Lanes begin in order, so there is one for each that has.
    episodes: Vec<Episode>,
}

#[expect(clippy::large_enum_variant, reason = "flat lanes are read at every tick, and never moved")]
enum MotionLanes<L: Lanes> {
    Flat(FlatLanes<L>),
    Round(Box<RoundLanes<L>>),
}

impl<L: Lanes> FlightLanes<L> {
    pub fn new(layout: Layout, zero: L) -> Self {
        let motion = match layout {
            Layout::Flat => MotionLanes::Flat(FlatLanes::new(zero)),
            Layout::Round(layout) => MotionLanes::Round(Box::new(RoundLanes::new(layout, zero))),
        };
        Self {
            commands: Commands::filled(zero),
            live: 0,
            eventful: 0,
            stepped: 0,
            motion,
            episodes: Vec::new(),
        }
    }

    /// Gives a lane a new flight of its layout.
    pub fn begin(&mut self, lane: usize, start: &Episode) {
        match self.episodes.get_mut(lane) {
            Some(episode) => episode.clone_from(start),
            None => self.episodes.push(start.clone()),
        }
        match (&mut self.motion, &start.geometry) {
            (MotionLanes::Flat(lanes), Geometry::Flat(flight)) => lanes.begin(lane, flight, start.last_tick),
            (MotionLanes::Round(lanes), Geometry::Round(flight)) => {
                lanes.begin(lane, flight, start.last_tick)
            }
            _ => unreachable!("a flight goes only on lanes of its own layout"),
        }
        self.live |= 1 << lane;
        self.load(lane);
    }

    /// The episode of a lane that is live, or whose flight got its result in the last `fly`.
    pub fn episode(&mut self, lane: usize) -> &Episode {
        if self.eventful & 1 << lane == 0 {
            match &self.motion {
                MotionLanes::Flat(lanes) => lanes.store(lane, &mut self.episodes[lane]),
                MotionLanes::Round(lanes) => lanes.store(lane, &mut self.episodes[lane]),
            }
        }
        &self.episodes[lane]
    }

    /// The crafts and their physics as pilots see them, over flat or unrolled ground. Only the given lanes mean
    /// anything, and on a round world their `angle` does only `with_angle`.
    #[inline(always)]
    pub fn local(&mut self, lanes: u32, with_angle: bool) -> (&Craft<L>, &Physics<L>) {
        match &mut self.motion {
            MotionLanes::Flat(motion) => (&motion.now.craft, &motion.physics),
            MotionLanes::Round(motion) => motion.unrolled(lanes, with_angle),
        }
    }

    /// Flies the live lanes for so many ticks, and returns those whose flight got its result.
    pub fn fly(&mut self, ticks: u32) -> u32 {
        let mut alone = self.live & self.eventful;
        each_lane(alone).for_each(|lane| self.fly_alone(lane, ticks));
        self.stepped = alone;

        let mut left = ticks;
        while left > 0 && self.live & !alone != 0 {
            let handed = self.motion.fly(&self.commands, self.live & !alone, &mut left, &mut self.episodes);
            self.stepped |= handed;
            for lane in each_lane(handed) {
                let episode = &mut self.episodes[lane];
                episode.step(self.commands.lane(lane));
                if episode.is_eventful() {
                    alone |= 1 << lane;
                    self.fly_alone(lane, left);
                } else {
                    self.motion.follow(lane, episode);
                }
            }
        }

        let mut finished = 0;
        for lane in each_lane(alone) {
            self.load(lane);
            finished |= u32::from(self.episodes[lane].ending.is_some()) << lane;
        }
        self.live &= !finished;
        finished
    }

    fn fly_alone(&mut self, lane: usize, ticks: u32) {
        let episode = &mut self.episodes[lane];
        let commands = self.commands.lane(lane);
        for _ in 0..ticks {
            if episode.ending.is_some() {
                return;
            }
            episode.step(commands);
        }
    }

    /// Brings a lane to where its episode is.
    fn load(&mut self, lane: usize) {
        let episode = &self.episodes[lane];
        self.eventful = self.eventful & !(1 << lane) | u32::from(episode.is_eventful()) << lane;
        match (&mut self.motion, &episode.geometry) {
            (MotionLanes::Flat(lanes), Geometry::Flat(flight)) => lanes.load(lane, flight),
            (MotionLanes::Round(lanes), Geometry::Round(flight)) => lanes.load(lane, flight),
            _ => {}
        }
    }
}

impl<L: Lanes> MotionLanes<L> {
    /// Flies until no ticks are `left`, or until something may have happened to some of the given lanes. It returns
    /// those, with their episodes brought to the start of that last tick.
    #[inline(never)]
    fn fly(&mut self, commands: &Commands<L>, lanes: u32, left: &mut u32, episodes: &mut [Episode]) -> u32 {
        match self {
            Self::Flat(motion) => commands.turn.vectorized(
                #[inline(always)]
                || motion.fly(commands, lanes, left, episodes),
            ),
            Self::Round(motion) => commands.turn.vectorized(
                #[inline(always)]
                || motion.fly(commands, lanes, left, episodes),
            ),
        }
    }

    /// For a lane whose episode has just flown the same tick, and found that its next ones need no watching.
    fn follow(&mut self, lane: usize, episode: &Episode) {
        match (self, &episode.geometry) {
            (Self::Flat(lanes), Geometry::Flat(flight)) => lanes.trust(lane, flight),
            (Self::Round(lanes), Geometry::Round(flight)) => lanes.trust(lane, flight),
            _ => {}
        }
    }
}
