//! The flags that shape a network: `--senses` and `--hidden`.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::choice::{Choice, choice};
use crate::error::nearest_name;
use crate::pilot::senses::sensors::SensorSpec;
use crate::pilot::senses::surroundings::Sight;
use crate::pilot::senses::{Reach, Sense};
use crate::scenario::{Handling, Scenario};

const MAX_LAYERS: usize = 4;
const MAX_NEURONS: u16 = 256;

choice!(SenseSet {
    Basic = "basic",
    Route = "route",
    Sight = "sight",
    Rays = "rays",
    Textbook = "textbook",
    Approach = "approach",
    Mission = "mission",
    Combat = "combat",
});

impl SenseSet {
    /// Whether it goes with another set, and is of little use alone.
    fn is_addition(self) -> bool {
        matches!(self, Self::Approach | Self::Mission | Self::Combat)
    }

    fn senses(self, scenario: &Scenario) -> Vec<Sense> {
        use Sense::*;
        const OF_ANY_CRAFT: &[Sense] = &[
            ClimbBraking,
            ClimbFine,
            Cos,
            Weight,
            Braking,
            TurnRate,
            Valve,
            EngineLag,
            Thrusters,
            DriftBraking,
            DriftFine,
            Sin,
            Spin,
            AirPush,
        ];
        let reaching = |reach| Sense::ALL.iter().copied().filter(move |sense| sense.reach() == reach);
        match self {
            Self::Textbook => vec![Y500, Vy20, Vx20, Sin, Cos, Fuel, Ray100, Normal100],
            Self::Route => reaching(Reach::Route).chain(OF_ANY_CRAFT.iter().copied()).collect(),
            Self::Mission => reaching(Reach::Mission).collect(),
            Self::Approach => vec![LackAlong, LackAcross, Cos],
            Self::Combat => reaching(Reach::Combat).collect(),
            Self::Sight => Self::Rays
                .senses(scenario)
                .into_iter()
                .chain(reaching(Reach::Lookout))
                .chain([ValveNow, TurnNow])
                .collect(),
            Self::Rays => {
                let beacon = [BeaconUp, BeaconUpFine, BeaconAcross, BeaconAcrossFine];
                beacon.into_iter().chain(reaching(Reach::Rays)).chain(OF_ANY_CRAFT.iter().copied()).collect()
            }
            Self::Basic => {
                let mut senses = match scenario.is_round() {
                    // From orbit, distance and speed each span four orders of magnitude, and only their balance matters.
                    true => {
                        vec![LackAlong, Cos, ClimbFine, GroundNear, LackAcross, PadAcrossFine, DriftFine, Sin]
                    }
                    false => vec![
                        PadBelow,
                        Climb,
                        ClimbFine,
                        GroundNear,
                        PadAcross,
                        PadAcrossFine,
                        Drift,
                        DriftFine,
                        Sin,
                    ],
                };
                senses.extend(
                    scenario.may_have(|flight| flight.craft.throttle_rate.is_some()).then_some(Valve),
                );
                senses.extend(
                    scenario.may_have(|flight| flight.craft.handling == Handling::Thrusters).then_some(Spin),
                );
                senses.extend(scenario.may_have(|flight| flight.air.density > 0.0).then_some(Wind));
                senses
            }
        }
    }
}

/// Some sets and some single senses, written with commas between them. The order does not matter.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct SenseList {
    /// A bit for each of `SenseSet::ALL`, and for each of `Sense::ALL`.
    sets: u8,
    singles: u128,
}

impl SenseList {
    pub const fn of(set: SenseSet) -> Self {
        Self { sets: 1 << set as u8, singles: 0 }
    }

    pub const fn with(self, set: SenseSet) -> Self {
        Self { sets: self.sets | 1 << set as u8, ..self }
    }

    /// As sets, if they are that in this scenario.
    pub fn naming(senses: &[Sense], scenario: &Scenario) -> Self {
        let singles =
            Self { sets: 0, singles: senses.iter().fold(0, |bits, &sense| bits | 1 << sense as u8) };
        // A list comes after every list that has only some of its sets.
        let mut lists = (1..=u8::MAX).map(|sets| Self { sets, singles: 0 });
        lists.find(|list| list.has_same_senses(singles, scenario)).unwrap_or(singles)
    }

    pub fn has_same_senses(self, other: Self, scenario: &Scenario) -> bool {
        let (own, others) = (self.senses(scenario), other.senses(scenario));
        own.len() == others.len() && own.iter().all(|sense| others.contains(sense))
    }

    fn sets(self) -> impl Iterator<Item = SenseSet> {
        SenseSet::ALL.iter().copied().filter(move |&set| self.sets >> set as u8 & 1 == 1)
    }

    /// With another set in place of its first. Those that go with any set stay.
    pub fn with_first_set(self, change: impl Fn(SenseSet) -> SenseSet) -> Self {
        let mut next = change(self.sets().next().unwrap_or(SenseSet::Basic));
        while next.is_addition() {
            next = change(next);
        }
        self.sets().filter(|set| set.is_addition()).fold(Self::of(next), Self::with)
    }

    fn singles(self) -> impl Iterator<Item = Sense> {
        Sense::ALL.iter().copied().filter(move |&sense| self.singles >> sense as u8 & 1 == 1)
    }

    /// The senses, without duplicates.
    pub fn senses(self, scenario: &Scenario) -> Vec<Sense> {
        let mut senses = Vec::new();
        for sense in self.sets().flat_map(|set| set.senses(scenario)).chain(self.singles()) {
            senses.extend((!senses.contains(&sense)).then_some(sense));
        }
        senses
    }

    pub fn sight(self, scenario: &Scenario) -> Sight {
        SensorSpec::of(&self.senses(scenario)).sight
    }

    /// Whether any of them shows more of the world than the ground straight below.
    pub fn sees(self, scenario: &Scenario) -> bool {
        self.sight(scenario) != Sight::default()
    }
}

impl FromStr for SenseList {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut list = Self { sets: 0, singles: 0 };
        for name in text.split(',').map(str::trim) {
            match (SenseSet::named(name), Sense::named(name)) {
                (Some(set), _) => list.sets |= 1 << set as u8,
                (_, Some(sense)) => list.singles |= 1 << sense as u8,
                _ => {
                    let (sets, senses) = (
                        SenseSet::ALL.iter().map(|set| set.name()),
                        Sense::ALL.iter().map(|sense| sense.name()),
                    );
                    let hint = nearest_name(name, sets.clone().chain(senses.clone()))
                        .map(|near| format!(": did you mean `{near}`?"));
                    let [sets, senses] =
                        [sets.collect::<Vec<_>>(), senses.collect()].map(|names| names.join(", "));
                    return Err(format!(
                        "`{name}` is not a sense{}\nThe sets are {sets}.\nThe senses are {senses}.",
                        hint.unwrap_or_default()
                    ));
                }
            }
        }
        Ok(list)
    }
}

impl fmt::Display for SenseList {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let names: Vec<_> = self.sets().map(Choice::name).chain(self.singles().map(Choice::name)).collect();
        out.write_str(&names.join(","))
    }
}

/// The neurons in each hidden layer, written with commas between them.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct HiddenLayers([u16; MAX_LAYERS]);

impl HiddenLayers {
    pub const fn one(neurons: u16) -> Self {
        Self([neurons, 0, 0, 0])
    }

    pub fn of(counts: &[usize]) -> Result<Self, String> {
        if !(1..=MAX_LAYERS).contains(&counts.len())
            || !counts.iter().all(|count| (1..=MAX_NEURONS.into()).contains(count))
        {
            return Err(format!(
                "expected 1 to {MAX_LAYERS} layers of 1 to {MAX_NEURONS} neurons, such as 16 or 16,8"
            ));
        }
        Ok(Self(std::array::from_fn(|layer| counts.get(layer).map_or(0, |&count| count as u16))))
    }

    pub fn counts(self) -> Vec<usize> {
        self.0.into_iter().filter(|&count| count > 0).map(usize::from).collect()
    }
}

impl FromStr for HiddenLayers {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        Self::of(&text.split(',').map(|count| count.trim().parse().unwrap_or(0)).collect::<Vec<_>>())
    }
}

impl fmt::Display for HiddenLayers {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.counts().iter().map(usize::to_string).collect::<Vec<_>>().join(","))
    }
}

macro_rules! stored_as_text {
    ($($type:ty),*) => {$(
        impl From<$type> for String {
            fn from(value: $type) -> Self {
                value.to_string()
            }
        }

        impl TryFrom<String> for $type {
            type Error = String;

            fn try_from(text: String) -> Result<Self, String> {
                text.parse()
            }
        }
    )*};
}
stored_as_text!(SenseList, HiddenLayers);
