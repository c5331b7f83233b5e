//! What can be measured of a finished flight, for the optimisers that keep many pilots and for `export`.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::choice::{Choice, choice};
use crate::math::geometry::{Point, point};
use crate::pilot::PilotSpec;
use crate::sim::craft::tick::last_tick;
use crate::sim::setup::FlightSetup;
use crate::train::execution::executor::FinishedFlight;

/// Every flight ends on rock, so clearance leaves out what is within this of the end.
const LAST_APPROACH_M: f64 = 50.0;
/// A longer flight is measured at only some of its decisions.
const MOST_SAMPLES: u32 = 50_000;

choice!(Measure {
    Fuel = "fuel",
    Time = "time",
    Speed = "speed",
    Offset = "offset",
    Clearance = "clearance",
    Leftmost = "leftmost",
    Rightmost = "rightmost",
    Peak = "peak",
});

impl Measure {
    pub fn unit(self) -> &'static str {
        match self {
            Self::Fuel => "kg",
            Self::Time => "s",
            Self::Speed => "m/s",
            _ => "m",
        }
    }

    /// The `sample_every` of a batch whose flights are to give these measures.
    pub fn sampling(measures: &[Self], spec: &PilotSpec, setup: &FlightSetup) -> Option<u32> {
        let needs_path =
            |measure: &Self| !matches!(measure, Self::Fuel | Self::Time | Self::Speed | Self::Offset);
        let decisions = last_tick(&setup.scenario) / spec.decide_every;
        measures.iter().any(needs_path).then_some(decisions / MOST_SAMPLES + 1)
    }

    /// None for the clearance on a round world, and for the offset where there is no pad.
    pub fn of(self, flight: &FinishedFlight) -> Option<f64> {
        let FinishedFlight { setup, ending, .. } = flight;
        let most = |value: fn(Point) -> f64| path(flight).map(value).fold(f64::MIN, f64::max);
        Some(match self {
            Self::Fuel => ending.craft.fuel_used,
            Self::Time => ending.craft.time_s(),
            Self::Speed => ending.speed(),
            Self::Offset => {
                ending.local.x - setup.landing_frame()?.ground().nearest_pad(ending.local.x)?.centre.x
            }
            Self::Clearance => clearance(flight)?,
            Self::Leftmost => -most(|at| -at.x),
            Self::Rightmost => most(|at| at.x),
            Self::Peak => most(|at| at.y),
        })
    }

    /// Lower is better.
    pub fn cost(self, value: f64) -> f64 {
        match self {
            Self::Offset => value.abs(),
            Self::Clearance | Self::Leftmost => -value,
            _ => value,
        }
    }

    /// From 0 to 1 across a map. Stored runs depend on it, and on `range`.
    pub fn place_on_map(self, flight: &FinishedFlight) -> f64 {
        let FinishedFlight { setup, ending, last, .. } = flight;
        let (value, [least, most]) = (self.of(flight).unwrap_or(0.0), self.range(setup));
        let (start, end) = (setup.first_craft().x, setup.anchor().x + f64::from(last.x));
        // A miss counts only what it swings out beyond its own ends. Otherwise flights that simply come down
        // there would hold the far cells, and crowd out those that are learning to turn back.
        let value = match self {
            Self::Leftmost if !ending.succeeded() => most - (start.min(end) - value),
            Self::Rightmost if !ending.succeeded() => least + (value - start.max(end)),
            _ => value,
        };
        (value - least) / (most - least)
    }

    /// What a map of this flight spans.
    pub fn range(self, setup: &FlightSetup) -> [f64; 2] {
        let Some(frame) = setup.landing_frame() else { return [0.0, 1.0] };
        let (scenario, scales) = (&setup.scenario, frame.scales);
        let (start, target) = (setup.first_craft().position(), setup.target());
        let (low, high, reach) = (start.min(target), start.max(target), start.distance(target).max(100.0));
        let ends = setup.flat_frame().map(|flat| flat.ground().bounds());
        let [left, right] = ends.map_or([f64::MIN, f64::MAX], |ends| [ends.min.x, ends.max.x]);
        let [least, most] = match self {
            Self::Fuel => {
                let craft = &scenario.craft;
                [0.0, craft.fuel.min(4.0 * scales.delta_v * craft.full_mass() / craft.exhaust_speed())]
            }
            Self::Time => [0.0, 4.0 * scales.time_s],
            Self::Speed => [0.0, scenario.landing.max_speed],
            Self::Offset => [-0.5, 0.5].map(|share| share * frame.target.width),
            Self::Clearance => [0.0, LAST_APPROACH_M],
            Self::Leftmost => [left.max(low.x - reach), low.x],
            Self::Rightmost => [high.x, right.min(high.x + reach)],
            Self::Peak => [high.y, high.y + reach],
        };
        [least, most.max(least + 1e-3)]
    }
}

fn path<'a>(flight: &'a FinishedFlight) -> impl DoubleEndedIterator<Item = Point> + 'a {
    let anchor = flight.setup.anchor();
    flight
        .samples
        .iter()
        .chain([&flight.last])
        .map(move |craft| anchor + point(craft.x.into(), craft.y.into()))
}

fn clearance(flight: &FinishedFlight) -> Option<f64> {
    let (ground, end) = (flight.setup.flat_frame()?.ground(), path(flight).next_back()?);
    let before = path(flight).rev().skip_while(|at| at.distance(end) < LAST_APPROACH_M);
    // No place within `room` of the last one measured can be nearer to rock than `least`.
    let (mut least, mut measured, mut room) = (f64::INFINITY, end, -1.0);
    for at in before.chain(path(flight).take(1)) {
        if at.distance(measured) > room {
            let distance = ground.nearest(at).0.distance(at);
            least = least.min(distance);
            (measured, room) = (at, distance - least);
        }
    }
    Some(least)
}

/// Two different measures, written with a comma between them.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct MeasurePair(pub [Measure; 2]);

impl MeasurePair {
    pub const SIDES: Self = Self([Measure::Leftmost, Measure::Rightmost]);
    pub const FUEL_AND_SPEED: Self = Self([Measure::Fuel, Measure::Speed]);
}

impl FromStr for MeasurePair {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.split(',').map(|name| Measure::named(name.trim())).collect::<Vec<_>>()[..] {
            [Some(first), Some(second)] if first != second => Ok(Self([first, second])),
            _ => {
                let names: Vec<_> = Measure::ALL.iter().map(|measure| measure.name()).collect();
                Err(format!(
                    "expected two different measures, such as fuel,speed. They are {}",
                    names.join(", ")
                ))
            }
        }
    }
}

impl fmt::Display for MeasurePair {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.0.map(Choice::name).join(","))
    }
}

impl From<MeasurePair> for String {
    fn from(pair: MeasurePair) -> Self {
        pair.to_string()
    }
}

impl TryFrom<String> for MeasurePair {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}
