//! The description of a world, a craft and a goal. Field names are the keys of a scenario file.

mod check;
mod family;
mod faults;
mod forces;
mod medals;
mod mission;
mod round;
mod stage;
mod unused;

use std::sync::Arc;

pub use check::{MAX_POINTS, ValidationError};
pub use family::{MAX_MEMBERS, Member, Overrides, Variation, is_rangeable};
pub use faults::{EngineFailure, SensorErrors};
pub use forces::{AirshipSpec, Combat, Look, MAX_CARRIED, Side, TurretSpec, WeaponSpec};
pub use medals::{Criterion, Medal, Medals};
pub use mission::{MAX_CREW, PodSpec};
pub use round::{BodySpec, MAX_BODIES, RoundPad, check_bodies};
use serde::{Deserialize, Serialize};
pub use stage::StageSpec;

use crate::choice::choice;
use crate::math::random::Random;

/// All that a scenario file says, with every default filled in. It is plain data, and draws nothing itself.
///
/// It is also the stored form, in flights and runs, so a new key must be optional and left out when unused.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Scenario {
    pub name: String,
    #[serde(default)]
    pub description: String,
    pub world: WorldSpec,
    pub air: Air,
    pub craft: CraftSpec,
    pub thrusters: Thrusters,
    pub start: Start,
    pub terrain: Terrain,
    pub landing: Landing,
    #[serde(default, skip_serializing_if = "SensorErrors::is_zero")]
    pub sensors: SensorErrors,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub failure: Option<EngineFailure>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub objective: Option<Weights>,
    /// What medals, records, challenges and the verdict against evolution go by.
    #[serde(default, skip_serializing_if = "Criterion::is_fuel")]
    pub judged_by: Criterion,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub medals: Option<Medals>,
    /// With a list, even an empty one, the world is round and `terrain` is not used.
    #[serde(rename = "body", skip_serializing_if = "Option::is_none")]
    pub bodies: Option<Vec<BodySpec>>,
    #[serde(rename = "pod", default, skip_serializing_if = "Vec::is_empty")]
    pub pods: Vec<PodSpec>,
    #[serde(rename = "stage", default, skip_serializing_if = "Vec::is_empty")]
    pub stages: Vec<StageSpec>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub combat: Option<Combat>,
    #[serde(rename = "weapon", default, skip_serializing_if = "Vec::is_empty")]
    pub weapons: Vec<WeaponSpec>,
    #[serde(rename = "turret", default, skip_serializing_if = "Vec::is_empty")]
    pub turrets: Vec<TurretSpec>,
    #[serde(rename = "airship", default, skip_serializing_if = "Vec::is_empty")]
    pub airships: Vec<AirshipSpec>,
    /// The numbers that each flight draws afresh. Their own fields hold the middle of the range.
    #[serde(default, skip_serializing_if = "Overrides::is_empty")]
    pub ranges: Overrides,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sometimes: Vec<Variation>,
    /// With members, each flight is drawn from one of them, and the other fields only repeat the first's.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub mix: Vec<Member>,
}

impl Scenario {
    pub fn is_round(&self) -> bool {
        self.bodies.is_some()
    }

    pub fn has_battle(&self) -> bool {
        self.combat.is_some() || !self.turrets.is_empty() || !self.airships.is_empty()
    }

    /// Whether its ground is flat and it has no battle, so that most of its ticks cost next to nothing.
    pub fn is_plain(&self) -> bool {
        !self.is_round() && !self.has_battle()
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WorldSpec {
    pub gravity: f64,
    pub time_limit: f64,
    pub ceiling: f64,
    /// Puts the ceiling this far above the highest ground instead.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub headroom: Option<f64>,
    /// A run on it evolves harder worlds beside its pilots. Outside training it changes nothing.
    #[serde(default, skip_serializing_if = "stage::is_false")]
    pub evolves: bool,
    /// These three are for round worlds. `damping` is the share of its speed that the craft loses a second.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub speed_cap: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub damping: Option<f64>,
    #[serde(default, skip_serializing_if = "stage::is_false")]
    pub sandbox: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Air {
    pub density: f64,
    pub wind: f64,
    pub gusts: f64,
    /// Sets the density instead, so that the strongest gust pushes with this share of the craft's weight.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub drag_to_weight: Option<f64>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CraftSpec {
    pub dry_mass: f64,
    pub fuel: f64,
    pub thrust: f64,
    pub isp: f64,
    pub turn_rate: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub throttle_rate: Option<f64>,
    /// Area times drag coefficient, in m².
    pub drag_area: f64,
    pub handling: Handling,
    /// Scales the whole craft to this full mass: its masses, thrusts and area.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mass: Option<f64>,
    /// Sets the thrust instead, in full weights.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub thrust_to_weight: Option<f64>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Handling {
    /// `turn` sets the rate of turning.
    Direct,
    /// `turn` fires attitude thrusters, so spin persists.
    Thrusters,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Thrusters {
    /// °/s² while the attitude thrusters fire.
    pub spin_acceleration: f64,
    pub attitude_thrust: f64,
    pub side_thrust: f64,
    pub isp: f64,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Start {
    /// The name of a pad to begin standing on, in place of all the rest.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pad: Option<String>,
    pub x: Draw,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub y: Option<Draw>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub altitude: Option<Draw>,
    pub vx: Draw,
    pub vy: Draw,
    pub angle: Draw,
    /// Only starts from which the craft can turn, brake and stop clear of everything are flown.
    #[serde(default, skip_serializing_if = "stage::is_false")]
    pub room_to_stop: bool,
}

/// A number, or the ends of a uniform draw.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "expected a number, or [min, max]")]
pub enum Draw {
    Fixed(f64),
    Uniform([f64; 2]),
}

impl Draw {
    pub fn ends(self) -> [f64; 2] {
        match self {
            Self::Fixed(value) => [value; 2],
            Self::Uniform(ends) => ends,
        }
    }

    /// Always takes one number from the stream, so that fixing one value leaves the other draws alone.
    pub fn sample(self, random: &mut Random) -> f64 {
        let [low, high] = self.ends();
        random.range(low, high)
    }

    pub fn middle(self) -> f64 {
        let [low, high] = self.ends();
        low.midpoint(high)
    }

    pub fn is_range(self) -> bool {
        matches!(self, Self::Uniform(_))
    }

    pub fn shifted(self, by: f64) -> Self {
        match self {
            Self::Fixed(value) => Self::Fixed(value + by),
            Self::Uniform(ends) => Self::Uniform(ends.map(|end| end + by)),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Terrain {
    pub span: [f64; 2],
    pub segments: usize,
    pub heights: [f64; 2],
    pub roughness: f64,
    /// Fixes generated ground, whatever the flight's seed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seed: Option<u32>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub mountains: Vec<Feature>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub craters: Vec<Feature>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub caves: Vec<Feature>,
    /// With any, each ground is one of these round the first pad, in place of the hills and features above.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub landforms: Vec<Landform>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub points: Option<Arc<[[f64; 2]]>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pads: Option<Vec<PadSpec>>,
    /// Closed outlines of rock, clear of the ground.
    #[serde(default, skip_serializing_if = "<[_]>::is_empty")]
    pub islands: Arc<[Vec<[f64; 2]>]>,
}

impl Terrain {
    /// Puts points in the place of generated ground.
    pub fn fix(&mut self, points: Arc<[[f64; 2]]>) {
        self.points = Some(points);
        (self.seed, self.mountains, self.craters, self.caves, self.landforms) = Default::default();
    }
}

/// A mountain's height, a crater's depth or a cave's headroom is its `height`.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Feature {
    pub x: Draw,
    pub width: Draw,
    #[serde(alias = "depth")]
    pub height: Draw,
}

choice!(LandformKind {
    Hills = "hills",
    Range = "range",
    Crater = "crater",
    Spire = "spire",
    Ledge = "ledge",
    Cave = "cave",
    Switchback = "switchback",
    Labyrinth = "labyrinth",
});

impl LandformKind {
    pub fn has_shaft(self) -> bool {
        matches!(self, Self::Cave | Self::Switchback | Self::Labyrinth)
    }

    pub fn in_words(self) -> &'static str {
        match self {
            Self::Hills => "Rough hills",
            Self::Range => "A mountain range",
            Self::Crater => "A crater",
            Self::Spire => "A spire",
            Self::Ledge => "A ledge",
            Self::Cave => "A cave",
            Self::Switchback | Self::Labyrinth => "A winding cave",
        }
    }
}

/// The `width` and `height` of any kind of cave are its tunnel's, and a ledge's `width` is that of its shelf.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Landform {
    pub kind: LandformKind,
    pub width: Draw,
    #[serde(alias = "depth")]
    pub height: Draw,
    /// The width of a cave's shaft.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shaft: Option<Draw>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PadSpec {
    pub x: Draw,
    /// The level of the pad, on the ground nearest to it. Without it: the mean level of the lowest ground.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub y: Option<f64>,
    #[serde(default = "PadSpec::fixed_usual_width")]
    pub width: Draw,
    #[serde(default = "PadSpec::usual_multiplier")]
    pub multiplier: f64,
    /// What stages and the start call it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// The kilograms that it can give to a craft standing on it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fuel: Option<f64>,
    /// How many people wait there to board.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub crew: Option<u32>,
}

impl PadSpec {
    pub fn at(x: f64) -> Self {
        Self {
            x: Draw::Fixed(x),
            y: None,
            width: Self::fixed_usual_width(),
            multiplier: Self::usual_multiplier(),
            name: None,
            fuel: None,
            crew: None,
        }
    }

    pub fn usual_width() -> f64 {
        20.0
    }

    fn fixed_usual_width() -> Draw {
        Draw::Fixed(Self::usual_width())
    }

    fn usual_multiplier() -> f64 {
        1.0
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Landing {
    pub max_speed: f64,
    pub max_tilt: f64,
    pub max_slope: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_vertical_speed: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_horizontal_speed: Option<f64>,
}

impl Landing {
    pub fn vertical_limit(&self) -> f64 {
        self.max_vertical_speed.map_or(self.max_speed, |limit| limit.min(self.max_speed))
    }

    pub fn horizontal_limit(&self) -> f64 {
        self.max_horizontal_speed.map_or(self.max_speed, |limit| limit.min(self.max_speed))
    }
}

/// How much evolution cares about each measure of a flight that has landed. One is the weight that the
/// objective of that name gives it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Weights {
    pub fuel: f64,
    pub time: f64,
    pub precision: f64,
}

impl CraftSpec {
    pub const STANDARD_GRAVITY: f64 = 9.80665;

    pub fn exhaust_speed(&self) -> f64 {
        self.isp * Self::STANDARD_GRAVITY
    }

    pub fn full_mass(&self) -> f64 {
        self.dry_mass + self.fuel
    }

    /// The acceleration at full thrust with a full tank.
    pub fn first_acceleration(&self) -> f64 {
        self.thrust / self.full_mass()
    }

    /// How full a tank is that lacks so many kilograms, from 0 to 1. With no tank it is 0.
    pub fn fuel_fraction(&self, lacking: f64) -> f64 {
        if self.fuel > 0.0 { (1.0 - lacking / self.fuel).clamp(0.0, 1.0) } else { 0.0 }
    }

    /// The change of speed that this much fuel buys, by the rocket equation.
    pub fn delta_v(&self, fuel_used: f64) -> f64 {
        -self.exhaust_speed() * libm::log1p(-fuel_used.min(self.fuel) / self.full_mass())
    }
}
