//! How a flight ends, the touchdown test, and the score.

use crate::choice::choice;
use crate::math::geometry::Point;
use crate::math::real::Real;
use crate::scenario::{Landing, Scenario};
use crate::sim::craft::tick::Craft;
use crate::sim::terrain::ground::slope_of;

/// What became of a leg, by the rules of docs/physics.md.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    Landed,
    OffPad,
    Crashed(Cause),
    Timeout,
    Lost,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Cause {
    ShotDown,
    TooFast,
    TooTilted,
    HullStrike,
    TooSteep,
    PodBroken,
}

impl Cause {
    pub const ALL: [Self; 6] =
        [Self::ShotDown, Self::TooFast, Self::TooTilted, Self::HullStrike, Self::TooSteep, Self::PodBroken];

    pub fn name(self) -> &'static str {
        match self {
            Self::ShotDown => "shot_down",
            Self::TooFast => "too_fast",
            Self::TooTilted => "too_tilted",
            Self::HullStrike => "hull_strike",
            Self::TooSteep => "too_steep",
            Self::PodBroken => "pod_broken",
        }
    }
}

choice!(Obstacle { Mountainside = "mountainside", Roof = "roof", });

impl Outcome {
    pub fn name(self) -> &'static str {
        match self {
            Self::Landed => "landed",
            Self::OffPad => "off_pad",
            Self::Crashed(_) => "crashed",
            Self::Timeout => "timeout",
            Self::Lost => "lost",
        }
    }

    pub fn cause(self) -> Option<Cause> {
        if let Self::Crashed(cause) = self { Some(cause) } else { None }
    }

    pub fn named(name: &str, cause: Option<&str>) -> Option<Self> {
        let all = [Self::Landed, Self::OffPad, Self::Timeout, Self::Lost]
            .into_iter()
            .chain(Cause::ALL.map(Self::Crashed));
        all.into_iter().find(|outcome| outcome.name() == name && outcome.cause().map(Cause::name) == cause)
    }

    pub fn is_safe(self) -> bool {
        matches!(self, Self::Landed | Self::OffPad)
    }

    pub fn touched_ground(self) -> bool {
        !matches!(self, Self::Timeout | Self::Lost | Self::Crashed(Cause::ShotDown | Cause::PodBroken))
    }

    /// Higher is better. Flights rank by this first, and by score only after it.
    pub fn rank(self) -> u8 {
        match self {
            Self::Landed => 3,
            Self::OffPad => 2,
            Self::Crashed(_) => 1,
            Self::Timeout | Self::Lost => 0,
        }
    }
}

/// A meeting with the ground, real or supposed.
#[derive(Debug, Clone, Copy)]
pub struct Touchdown {
    pub velocity: Point,
    pub tilt: f64,
    pub foot_first: bool,
    pub slope: f64,
}

impl Touchdown {
    /// The craft and the edge of ground are both given with y up.
    pub fn of(craft: &Craft<f64>, foot_first: bool, edge: Point) -> Self {
        Self { velocity: craft.velocity(), tilt: craft.angle.abs(), foot_first, slope: slope_of(edge) }
    }

    /// How it ends the leg, given the multiplier of the pad that the craft stands on, if any.
    pub fn judge(
        &self,
        limits: &Landing,
        pad_multiplier: Option<f64>,
        craft: Craft<f64>,
        distance: f64,
    ) -> Ending {
        let struck = if self.slope > 90.0 { Obstacle::Roof } else { Obstacle::Mountainside };
        let (outcome, multiplier) = match (self.fault(limits), pad_multiplier) {
            (Some(cause), _) => (Outcome::Crashed(cause), 1.0),
            (None, Some(multiplier)) => (Outcome::Landed, multiplier),
            (None, None) => (Outcome::OffPad, 1.0),
        };
        Ending {
            multiplier,
            struck: (self.slope >= limits.max_slope).then_some(struck),
            ..Ending::new(outcome, craft, distance)
        }
    }

    /// The touchdown test: the first reason, if any, why this is a crash.
    pub fn fault(&self, limits: &Landing) -> Option<Cause> {
        let faults = [
            (speed_ratio(self.velocity, limits) >= 1.0, Cause::TooFast),
            (self.tilt >= limits.max_tilt, Cause::TooTilted),
            (!self.foot_first, Cause::HullStrike),
            (self.slope >= limits.max_slope, Cause::TooSteep),
        ];
        faults.into_iter().find(|(applies, _)| *applies).map(|(_, cause)| cause)
    }
}

/// A velocity as a multiple of the speed limit that it comes closest to, or passes furthest.
pub fn speed_ratio(velocity: Point, limits: &Landing) -> f64 {
    ratio_to_limits(
        [velocity.x, velocity.y],
        [limits.horizontal_limit(), limits.vertical_limit()],
        limits.max_speed,
    )
}

/// The same on any lanes, given the limit along each axis and that of the whole speed.
#[inline(always)]
pub fn ratio_to_limits<R: Real>([vx, vy]: [R; 2], [drift, sink]: [R; 2], speed: R) -> R {
    (vy.abs() / sink).at_least(vx.abs() / drift).at_least((vx * vx + vy * vy).sqrt() / speed)
}

/// The `distance` of an ending on a body that has no pad.
pub const NO_PAD_M: f64 = 1e14;

/// How a leg ended. A flight has more than one if it lifts off again.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Ending {
    pub outcome: Outcome,
    /// The craft at the instant of contact, or after the last tick.
    pub craft: Craft<f64>,
    /// The same on the ground of the flight's `LandingFrame`. On a round world its motion is relative to what it touched.
    pub local: Craft<f64>,
    /// The distance along the ground to the nearest pad's centre.
    pub distance: f64,
    /// The pad's, for a flight that landed; otherwise 1.
    pub multiplier: f64,
    /// Rock too steep to land on, if that is what it met. Such a crash may still have any `Cause`.
    pub struck: Option<Obstacle>,
    /// None without a battle.
    pub damage: Option<Damage>,
    /// How many stages are undone, of those that this leg should have done.
    pub stages_left: usize,
    /// How many waypoints of the flight's itinerary it had passed.
    pub waypoints_passed: usize,
}

/// How a battle stood at the end, in hull points.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Damage {
    /// Lost by the craft.
    pub taken: f64,
    /// Left to those that the mission asks to have destroyed.
    pub foes_left: f64,
}

impl Ending {
    pub fn new(outcome: Outcome, craft: Craft<f64>, distance: f64) -> Self {
        Self {
            outcome,
            craft,
            local: craft,
            distance,
            multiplier: 1.0,
            struck: None,
            damage: None,
            stages_left: 0,
            waypoints_passed: 0,
        }
    }

    /// The one meaning of success, for training, `eval` and the game: on a pad, with every goal met.
    pub fn succeeded(&self) -> bool {
        self.outcome == Outcome::Landed && self.stages_left == 0
    }

    /// The fuel or the time that it took, whichever the scenario is judged by.
    pub fn cost(&self, scenario: &Scenario) -> f64 {
        scenario.judged_by.cost(self.craft.fuel_used, self.craft.time_s())
    }

    pub fn speed(&self) -> f64 {
        self.local.velocity().length()
    }

    pub fn pad_distance(&self) -> Option<f64> {
        (self.distance < NO_PAD_M).then_some(self.distance)
    }

    pub fn tilt(&self) -> f64 {
        self.local.angle.abs()
    }

    /// The tick of contact counts as flown.
    pub fn steps(&self) -> u64 {
        (self.craft.ticks.ceil() as u64).max(1)
    }

    pub fn score(&self, scenario: &Scenario) -> Score {
        let (base, fuel) = (1000.0, 1000.0 * scenario.craft.fuel_fraction(self.craft.fuel_lacking()));
        match self.outcome {
            Outcome::Landed | Outcome::OffPad => Score {
                base,
                fuel,
                speed: -40.0 * self.speed() / scenario.landing.max_speed,
                precision: 10.0 * (100.0 - self.distance).max(0.0),
                multiplier: self.multiplier,
            },
            Outcome::Crashed(_) => Score { base, fuel, multiplier: 0.5, ..Score::default() },
            Outcome::Timeout | Outcome::Lost => Score::default(),
        }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Score {
    pub base: f64,
    pub fuel: f64,
    pub speed: f64,
    pub precision: f64,
    pub multiplier: f64,
}

impl Score {
    pub fn total(&self) -> f64 {
        (self.base + self.fuel + self.speed + self.precision) * self.multiplier
    }
}
