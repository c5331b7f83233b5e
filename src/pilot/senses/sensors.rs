//! The instruments that show a pilot its flight, on one lane or on many. They know nothing of what it does then.

use std::sync::Arc;

use super::combat::CombatReading;
use super::faults::{Faults, Instant};
use super::range_finders::RangeFinders;
use super::surroundings::{Flights, Sight, Surroundings};
use super::view::{FlightConstants, GroundBelow, View};
use super::{Reach, Sense};
use crate::math::lanes::{Lanes, each_lane};
use crate::sim::craft::rope::Load;
use crate::sim::craft::tick::Craft;
use crate::sim::episode::{Episode, Until};
use crate::sim::geometry::Geometry;
use crate::sim::lanes::Local;
use crate::sim::navigation::landing_frame::LandingFrame;
use crate::sim::setup::{Destination, FlightSetup};

/// What a pilot needs to be shown. Nothing else is looked up for it.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct SensorSpec {
    pub sight: Sight,
    /// How far down each of its senses looks for ground.
    pub reaches: Vec<Reach>,
    /// Whether it reads the highest ground on the way to its target.
    pub reads_ridge: bool,
    /// Whether it reads the craft's `angle`. Most make do with its sine and cosine.
    pub reads_angle: bool,
    /// Whether it is spared the scenario's `[sensors]`, as a plan is, which senses nothing.
    pub is_exact: bool,
}

impl SensorSpec {
    pub fn of(senses: &[Sense]) -> Self {
        let reaches: Vec<Reach> = senses.iter().map(|sense| sense.reach()).collect();
        let [route, rays, lookout, mission, combat] =
            [Reach::Route, Reach::Rays, Reach::Lookout, Reach::Mission, Reach::Combat]
                .map(|reach| reaches.contains(&reach));
        let sight = Sight { route, only_under_roofs: false, rays: rays || lookout, lookout, mission, combat };
        Self { sight, reaches, ..Self::default() }
    }

    /// Only a pilot that senses its mission flies on after a landing.
    pub fn until(&self) -> Until {
        if self.sight.mission { Until::LastStage } else { Until::FirstEnding }
    }
}

/// They keep the ground beneath a craft, and the cells of its map, until the craft leaves them.
#[derive(Debug, Clone)]
pub struct Sensors<L> {
    pub spec: SensorSpec,
    /// As they were last seen.
    pub surroundings: Surroundings<L>,
    constants: FlightConstants<L>,
    ground_below: GroundBelow<L>,
    /// Above this, no ground is within reach of the pilot's senses.
    out_of_sight: L,
    free_since: L,
    /// A bit for each lane whose ground is unrolled from a round world.
    unrolled: u32,
    frames: Vec<Option<Arc<LandingFrame>>>,
    range_finders: Vec<RangeFinders>,
    combat: CombatReading<L>,
    faults: Faults<L>,
    /// What the pilots were last told, if any lane has faults.
    told: Option<Box<(Instant<L>, GroundBelow<L>)>>,
}

impl<L: Lanes> Sensors<L> {
    pub fn new(spec: SensorSpec, zero: L) -> Self {
        Self {
            spec,
            surroundings: Surroundings::filled(zero),
            constants: FlightConstants::filled(zero),
            ground_below: GroundBelow::filled(zero),
            out_of_sight: zero,
            free_since: zero,
            unrolled: 0,
            frames: vec![None; L::WIDTH],
            range_finders: vec![RangeFinders::default(); L::WIDTH],
            combat: CombatReading::filled(zero),
            faults: Faults::new(zero),
            told: None,
        }
    }

    /// For a lane that has a new flight, before it is followed.
    pub fn begin(&mut self, lane: usize, episode: &Episode) {
        let FlightSetup { scenario, traits, .. } = &*episode.setup;
        if !self.spec.is_exact {
            self.faults.begin(lane, &scenario.sensors, traits.noise_seed);
        }
        self.forget(lane);
    }

    /// For a lane whose craft has not flown to where it now is.
    pub fn forget(&mut self, lane: usize) {
        self.ground_below.set_lane(lane, &GroundBelow::NOTHING);
        self.surroundings.forget(lane);
        if self.spec.sight.rays {
            self.range_finders[lane].forget();
        }
    }

    /// Takes note of what a lane's episode has besides its motion.
    pub fn follow(&mut self, lane: usize, episode: &Episode, Destination { frame, spot }: &Destination) {
        // Training skips the time under an airship, so none of it may be remembered.
        if self.free_since.lane(lane) != episode.free_since() as f32 {
            self.free_since.set_lane(lane, episode.free_since() as f32);
            self.begin(lane, episode);
        }
        if self.spec.sight.combat {
            let reading = episode.battle.as_ref().map(|battle| CombatReading::new(battle, frame));
            self.combat.set_lane(lane, &reading.unwrap_or_default());
        }
        if self.frames[lane].as_ref().is_some_and(|own| Arc::ptr_eq(own, frame)) {
            return;
        }
        let constants = FlightConstants::new(frame);
        let top = (frame.ground().bounds().max.y - frame.origin.y) as f32;
        let down_m = self.spec.reaches.iter().map(|reach| reach.down_m(&constants)).fold(f32::MIN, f32::max);
        self.out_of_sight.set_lane(lane, top + 1.0 + 1e-4 * top.abs() + down_m * 1.001);
        self.constants.set_lane(lane, &constants);
        self.unrolled = self.unrolled & !(1 << lane) | u32::from(spot.is_some()) << lane;
        self.frames[lane] = Some(frame.clone());
        self.forget(lane);
    }

    /// The view from the lanes whose bits are set, which must have been followed. That of the others means nothing.
    #[inline(always)]
    pub fn look<'a>(&'a mut self, live: u32, local: Local<'a, L>) -> View<'a, L> {
        let Local { craft, load, physics } = local;
        let has_faults = self.faults.lanes & live != 0;
        if has_faults {
            self.look_with_faults(live, local);
        } else {
            self.look_down(live, craft);
            if self.spec.sight != Sight::default() {
                self.look_round(live, craft, local);
            }
        }
        let Self { constants, ground_below, surroundings, free_since, combat, told, .. } = self;
        let (valve_now, spin_now) = (&craft.valve, &craft.spin);
        let view = View {
            craft,
            load,
            combat,
            valve_now,
            spin_now,
            constants,
            ground_below,
            surroundings,
            physics,
            free_since,
        };
        match told.as_deref().filter(|_| has_faults) {
            Some((Instant { craft, load, combat }, ground_below)) => {
                View { craft, load, combat, ground_below, ..view }
            }
            None => view,
        }
    }

    #[inline(never)]
    fn look_with_faults(&mut self, live: u32, Local { craft, load, physics }: Local<L>) {
        craft.x.vectorized(
            #[inline(always)]
            || {
                let late =
                    self.faults.delay(live, &Instant { craft: *craft, load: *load, combat: self.combat });
                self.look_down(live, &late.craft);
                let (craft, ground_below) = self.faults.measure(&late.craft, &self.ground_below);
                if self.spec.sight != Sight::default() {
                    self.look_round(live, &late.craft, Local { craft: &craft, load: &late.load, physics });
                }
                let told = (Instant { craft, ..late }, ground_below);
                **self.told.get_or_insert_with(|| Box::new(told)) = told;
            },
        );
    }

    /// Rays are cast from where the craft really was, and the map is read where it seems to be.
    #[inline(never)]
    fn look_round(&mut self, live: u32, real: &Craft<L>, Local { craft, load, physics }: Local<L>) {
        let Self { spec, constants, surroundings, frames, range_finders, faults, .. } = self;
        let frame_of = |lane: usize| frames[lane].as_deref().expect("a live lane has been followed");
        if spec.sight.rays {
            for lane in each_lane(live) {
                range_finders[lane].move_to(frame_of(lane), real.x.lane(lane), real.y.lane(lane));
            }
            for lane in each_lane(live) {
                let ranges = range_finders[lane].ranges(frame_of(lane));
                surroundings.rays.iter_mut().zip(ranges).for_each(|(ray, range)| ray.set_lane(lane, range));
            }
        }
        for lane in each_lane(if spec.sight.lookout { live } else { 0 }) {
            surroundings.beacon_seen.set_lane(lane, range_finders[lane].sees_beacon(frame_of(lane)).into());
        }
        craft.x.vectorized(
            #[inline(always)]
            || {
                if spec.sight.rays && faults.lanes & live != 0 {
                    faults.measure_ranges(&mut surroundings.rays);
                }
                surroundings.look(spec.sight, &Flights { live, craft, load, constants, physics, frame_of });
            },
        );
    }

    #[inline(always)]
    fn look_down(&mut self, live: u32, craft: &Craft<L>) {
        /// More than `f32` can misplace the ground.
        const MARGIN_M: f64 = 2.0;
        let below = &mut self.ground_below;
        if self.unrolled != 0 {
            // Unrolled ground only stands for the real one, so a craft may sink through it.
            let is_clear = below.clearance(craft).above(craft.x.constant(MARGIN_M));
            below.to = L::select(is_clear, below.to, below.from);
        }
        let is_high = craft.y.above(self.out_of_sight);
        let is_known = craft.x.above(below.from) & craft.x.below(below.to);
        let is_remembered = below.height.above(craft.x.constant(GroundBelow::NOTHING.height.into()));
        let stale = live & L::bits((is_high & is_remembered) | !(is_high | is_known));
        if stale != 0 {
            self.find_ground(stale, craft);
        }
    }

    #[inline(never)]
    fn find_ground(&mut self, lanes: u32, craft: &Craft<L>) {
        for lane in each_lane(lanes) {
            let (x, y) = (craft.x.lane(lane), craft.y.lane(lane));
            // Up high the ground is forgotten, since the craft may cross to another layer of rock unseen.
            let ground_below = match &self.frames[lane] {
                Some(frame) if y <= self.out_of_sight.lane(lane) => {
                    let ridge_until = self.spec.reads_ridge.then(|| self.constants.pad_x.lane(lane));
                    GroundBelow::find(frame, x, y, ridge_until)
                }
                _ => GroundBelow::NOTHING,
            };
            self.ground_below.set_lane(lane, &ground_below);
        }
    }
}

impl Sensors<f32> {
    /// What `read` makes of the view from one flight. It has to be the same flight each time.
    pub fn read<T>(
        &mut self,
        episode: &Episode,
        destination: &Destination,
        read: impl FnOnce(&View<f32>) -> T,
    ) -> T {
        let ((craft, physics), load) = match (&episode.geometry, &destination.spot) {
            (Geometry::Flat(flight), _) => ((flight.now.craft, flight.physics), flight.now.load),
            (Geometry::Round(flight), Some(spot)) => (flight.unrolled(spot), Load::default()),
            (Geometry::Round(_), None) => unreachable!("a destination on a round world has a spot"),
        };
        if self.frames[0].is_none() {
            self.begin(0, episode);
        }
        self.follow(0, episode, destination);
        self.forget(0);
        read(&self.look(1, Local { craft: &craft, load: &load, physics: &physics }))
    }
}
