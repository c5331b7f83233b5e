//! Many flights side by side on SIMD lanes, for training and for the vector environment.
//!
//! The lanes know no rule of flight. They work out the motion, and hand each tick in which anything else may have
//! happened to the lane's own `Episode`. So a flight has the same bits here as it has alone.

use super::craft::commands::Commands;
use super::craft::rope::Load;
use super::craft::tick::{Craft, Physics};
use super::episode::{Episode, Until};
use super::flat::lanes::FlatLanes;
use super::geometry::Geometry;
use super::round::lanes::{RoundLanes, RoundLayout};
use super::setup::FlightSetup;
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

/// The motion of some flights over flat or unrolled ground.
#[derive(Clone, Copy)]
pub struct Local<'a, L> {
    pub craft: &'a Craft<L>,
    pub load: &'a Load<L>,
    pub physics: &'a Physics<L>,
}

/// Each `u32` has a bit for each lane.
pub struct FlightLanes<L: Lanes> {
    /// They hold until they are set again.
    pub commands: Commands<L>,
    /// The lanes whose flight has begun, and has no result yet.
    pub live: u32,
    /// The lanes whose episode has to fly its ticks alone, as when the craft stands.
    restrained: u32,
    /// The lanes whose episode is handed every tick, as in a battle.
    watched: u32,
    /// The lanes whose episode flew some tick of the last `fly`.
    pub stepped: u32,
    until: Until,
    motion: MotionLanes<L>,
    /// Lanes begin in order, so there is one for each that has.
    episodes: Vec<Episode>,
}

enum MotionLanes<L: Lanes> {
    Flat(FlatLanes<L>),
    Round(Box<RoundLanes<L>>),
}

impl<L: Lanes> FlightLanes<L> {
    pub fn new(layout: Layout, until: Until, zero: L) -> Self {
        let motion = match layout {
            Layout::Flat => MotionLanes::Flat(FlatLanes::new(zero)),
            Layout::Round(layout) => MotionLanes::Round(Box::new(RoundLanes::new(layout, zero))),
        };
        Self {
            commands: Commands::filled(zero),
            live: 0,
            restrained: 0,
            watched: 0,
            stepped: 0,
            until,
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
            (MotionLanes::Flat(lanes), Geometry::Flat(flight)) => lanes.begin(lane, flight),
            (MotionLanes::Round(lanes), Geometry::Round(flight)) => {
                lanes.begin(lane, flight, start.last_tick)
            }
            _ => unreachable!("a flight goes only on lanes of its own layout"),
        }
        self.live |= 1 << lane;
        self.load(lane);
    }

    /// The live lanes on which more goes on than a free flight.
    pub fn eventful(&self) -> u32 {
        self.live & (self.restrained | self.watched)
    }

    /// The episode of a lane that is live, or whose flight got its result in the last `fly`.
    #[inline]
    pub fn episode(&mut self, lane: usize) -> &Episode {
        let episode = &mut self.episodes[lane];
        match (&self.motion, &mut episode.geometry) {
            _ if (self.restrained | self.watched) & 1 << lane != 0 => {}
            (MotionLanes::Flat(lanes), Geometry::Flat(flight)) => lanes.store(lane, flight),
            (MotionLanes::Round(lanes), Geometry::Round(flight)) => lanes.store(lane, flight),
            _ => {}
        }
        episode
    }

    /// The flights as pilots see them. Only the given lanes mean
    /// anything, and on a round world their `angle` does only `with_angle`.
    #[inline(always)]
    pub fn local(&mut self, lanes: u32, with_angle: bool) -> Local<'_, L> {
        match &mut self.motion {
            MotionLanes::Flat(motion) => {
                Local { craft: &motion.now.craft, load: &motion.now.load, physics: &motion.physics }
            }
            MotionLanes::Round(motion) => motion.unrolled(lanes, with_angle),
        }
    }

    /// Flies the live lanes for so many ticks, and returns those whose flight got its result.
    #[inline]
    pub fn fly(&mut self, ticks: u32) -> u32 {
        let (mut left, mut handed) = (ticks, 0);
        self.stepped = self.live & self.restrained;
        if self.stepped == 0 && self.live != 0 {
            handed = self.motion.fly(&self.commands, [self.live, self.watched], &mut left);
        }
        if self.stepped | handed == 0 { 0 } else { self.fly_with_episodes(handed, left) }
    }

    /// Goes on with a `fly` that has ticks `left`, and whose last tick has to be `handed` over.
    #[inline(never)]
    fn fly_with_episodes(&mut self, mut handed: u32, mut left: u32) -> u32 {
        let mut alone = self.stepped;
        each_lane(alone).for_each(|lane| self.fly_alone(lane, left));
        loop {
            self.stepped |= handed;
            for lane in each_lane(handed) {
                if self.hand_over(lane) {
                    alone |= 1 << lane;
                    self.fly_alone(lane, left);
                }
            }
            if left == 0 || self.live & !alone == 0 {
                break;
            }
            handed = self.motion.fly(&self.commands, [self.live & !alone, self.watched], &mut left);
        }

        let mut finished = 0;
        for lane in each_lane(alone) {
            self.load(lane);
            finished |= u32::from(self.episodes[lane].has_result(self.until)) << lane;
        }
        self.live &= !finished;
        finished
    }

    /// Has a lane's episode apply the rules to the last tick. Returns whether it is now restrained.
    #[inline]
    fn hand_over(&mut self, lane: usize) -> bool {
        let (episode, bit) = (&mut self.episodes[lane], 1 << lane);
        match (&self.motion, &mut episode.geometry) {
            (MotionLanes::Flat(lanes), Geometry::Flat(flight)) => {
                lanes.hand_over(lane, self.watched & bit != 0, flight)
            }
            (MotionLanes::Round(lanes), Geometry::Round(flight)) => lanes.hand_over(lane, flight),
            _ => {}
        }
        episode.apply_rules(&self.commands.lane(lane));
        let is_watched = episode.is_eventful();
        self.watched = self.watched & !bit | u32::from(is_watched) << lane;
        match (&mut self.motion, &episode.geometry) {
            (MotionLanes::Flat(_), Geometry::Flat(flight)) if is_watched && !flight.is_extended => {}
            (MotionLanes::Flat(lanes), Geometry::Flat(flight)) => {
                lanes.follow(lane, flight, episode.due_tick())
            }
            (MotionLanes::Round(lanes), Geometry::Round(flight)) => lanes.trust(lane, flight),
            _ => {}
        }
        episode.is_restrained()
    }

    fn fly_alone(&mut self, lane: usize, ticks: u32) {
        let episode = &mut self.episodes[lane];
        let commands = self.commands.lane(lane);
        for _ in 0..ticks {
            if episode.has_result(self.until) {
                return;
            }
            episode.step(commands);
        }
    }

    /// Brings a lane to where its episode is.
    fn load(&mut self, lane: usize) {
        let episode = &self.episodes[lane];
        self.restrained = self.restrained & !(1 << lane) | u32::from(episode.is_restrained()) << lane;
        self.watched = self.watched & !(1 << lane) | u32::from(episode.is_eventful()) << lane;
        match (&mut self.motion, &episode.geometry) {
            (MotionLanes::Flat(lanes), Geometry::Flat(flight)) => {
                lanes.load(lane, flight, episode.due_tick())
            }
            (MotionLanes::Round(lanes), Geometry::Round(flight)) => lanes.load(lane, flight),
            _ => {}
        }
    }
}

impl<L: Lanes> MotionLanes<L> {
    /// Flies until no ticks are `left`, or until something may have happened to some of the first of these lanes,
    /// as it always may to the second. It returns those.
    #[inline(never)]
    fn fly(&mut self, commands: &Commands<L>, lanes: [u32; 2], left: &mut u32) -> u32 {
        match self {
            Self::Flat(motion) => commands.turn.vectorized(
                #[inline(always)]
                || motion.fly(commands, lanes, left),
            ),
            Self::Round(motion) => commands.turn.vectorized(
                #[inline(always)]
                || motion.fly(commands, lanes, left),
            ),
        }
    }
}
