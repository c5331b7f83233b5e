//! Medals, which are won by landing on little fuel or in little time.

use serde::{Deserialize, Serialize};

use super::Scenario;
use super::check::{Checked, within};
use crate::choice::{Choice, choice};

choice!(Medal { Bronze = "bronze", Silver = "silver", Gold = "gold", Platinum = "platinum", });

choice!(
    /// What makes one finished flight better than another. The amount of it that a flight spends is its cost.
    #[derive(Default)]
    Criterion { #[default] Fuel = "fuel", Time = "time", }
);

/// For silver, gold and platinum: so many times what an evolved flight costs, and so many seconds of hovering
/// at each stop on top, because a person feels for the ground where evolution does not. The last is a share of
/// all the fuel or time that there is, so that where that is the tighter limit, each medal has to leave some.
const ALLOWANCES: [[f64; 3]; 3] = [[2.0, 20.0, 0.97], [1.5, 10.0, 0.9], [1.2, 2.0, 0.83]];

/// The most that each allows, in kg of fuel or in seconds. Any landing is bronze.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Medals {
    pub silver: f64,
    pub gold: f64,
    pub platinum: f64,
}

impl Criterion {
    pub(super) fn is_fuel(&self) -> bool {
        *self == Self::Fuel
    }

    pub fn cost(self, fuel_used: f64, time_s: f64) -> f64 {
        if self.is_fuel() { fuel_used } else { time_s }
    }

    pub fn unit(self) -> &'static str {
        if self.is_fuel() { "kg" } else { "s" }
    }

    /// Such as "212 kg" or "48.3 s".
    pub fn amount(self, cost: f64) -> String {
        format!("{cost:.*} {}", usize::from(!self.is_fuel()), self.unit())
    }

    /// What follows "landed": "on 212 kg of fuel" or "in 48.3 s".
    pub fn spending(self, cost: f64) -> String {
        let amount = self.amount(cost);
        if self.is_fuel() { format!("on {amount} of fuel") } else { format!("in {amount}") }
    }

    /// What follows "land", for a better flight.
    pub fn better(self) -> &'static str {
        if self.is_fuel() { "on less fuel" } else { "in less time" }
    }
}

impl Medal {
    /// It counts from 1, as scores store it.
    pub fn rank(self) -> u8 {
        self as u8 + 1
    }

    pub fn of_rank(rank: u8) -> Option<Self> {
        Self::ALL.iter().copied().rfind(|medal| medal.rank() <= rank)
    }

    pub fn next(self) -> Option<Self> {
        Self::ALL.get(usize::from(self.rank())).copied()
    }
}

impl Medals {
    /// The medals of a flight that evolution has finished at the cost `evolved`.
    pub fn allowing(evolved: f64, scenario: &Scenario) -> Self {
        let Scenario { craft, world, judged_by, .. } = scenario;
        let hover_kg_per_s = craft.full_mass() * world.gravity / craft.exhaust_speed();
        let hovering = judged_by.cost(hover_kg_per_s, 1.0) * stops(scenario) as f64;
        let depots_kg: f64 = scenario.pad_specs().iter().filter_map(|pad| pad.fuel).sum();
        let supply = judged_by.cost(craft.fuel + depots_kg, world.time_limit);
        let step = if evolved < 50.0 || !judged_by.is_fuel() { 1.0 } else { 5.0 };
        let [silver, gold, platinum] = ALLOWANCES.map(|[factor, hover_s, share]| {
            let limit = (factor * evolved + hover_s * hovering).min(share * supply);
            (limit.max(evolved) / step).ceil() * step
        });
        Self { silver, gold, platinum }
    }

    pub fn limit(&self, medal: Medal) -> f64 {
        match medal {
            Medal::Bronze => f64::INFINITY,
            Medal::Silver => self.silver,
            Medal::Gold => self.gold,
            Medal::Platinum => self.platinum,
        }
    }

    /// The best that a landing at this cost wins.
    pub fn won_by(&self, cost: f64) -> Medal {
        Medal::ALL.iter().copied().rfind(|&medal| cost <= self.limit(medal)).unwrap_or(Medal::Bronze)
    }

    pub fn in_words(&self, judged_by: Criterion) -> String {
        let Self { silver, gold, platinum } = self;
        match judged_by {
            Criterion::Fuel => {
                format!("Platinum within {platinum} kg of fuel, gold {gold} kg, silver {silver} kg.")
            }
            Criterion::Time => format!("Platinum within {platinum} s, gold {gold} s, silver {silver} s."),
        }
    }

    pub(super) fn check(&self) -> Checked {
        within("medals.silver", self.silver, 0.0, 1e12)?;
        within("medals.gold", self.gold, 0.0, self.silver)?;
        within("medals.platinum", self.platinum, 0.0, self.gold)
    }
}

/// How often a flight has to come to a halt: for each stage but a gate, and once more to fetch a pod.
fn stops(scenario: &Scenario) -> usize {
    let stages = scenario.stages.iter().filter(|stage| scenario.is_mission() && stage.gate.is_none());
    stages.map(|stage| 1 + usize::from(stage.deliver.is_some())).sum::<usize>().max(1)
}
