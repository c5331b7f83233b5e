//! Medals, which are won by landing on little fuel.

use serde::{Deserialize, Serialize};

use super::Scenario;
use super::check::{Checked, within};
use crate::choice::{Choice, choice};

choice!(Medal { Bronze = "bronze", Silver = "silver", Gold = "gold", Platinum = "platinum", });

/// For silver, gold and platinum: so many times what an evolved flight burns, and so many seconds of hovering
/// on top, because a person feels for the ground where evolution does not. The last is a share of the tank,
/// so that where that is the tighter limit, each medal still has to leave something in it.
const ALLOWANCES: [[f64; 3]; 3] = [[2.0, 20.0, 0.97], [1.5, 10.0, 0.9], [1.2, 2.0, 0.83]];

/// The most fuel that each allows, in kg. Any landing is bronze.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Medals {
    pub silver: f64,
    pub gold: f64,
    pub platinum: f64,
}

impl Medal {
    /// From 1, as scores store it.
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
    /// For a flight that evolution has landed on `evolved_kg`.
    pub fn allowing(evolved_kg: f64, Scenario { craft, world, .. }: &Scenario) -> Self {
        let hover_kg_per_s = craft.full_mass() * world.gravity / craft.exhaust_speed();
        let step = if evolved_kg < 50.0 { 1.0 } else { 5.0 };
        let [silver, gold, platinum] = ALLOWANCES.map(|[factor, hover_s, share]| {
            let limit = (factor * evolved_kg + hover_s * hover_kg_per_s).min(share * craft.fuel);
            (limit.max(evolved_kg) / step).ceil() * step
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

    /// The best that a landing on this much fuel wins.
    pub fn won_by(&self, fuel_used: f64) -> Medal {
        Medal::ALL.iter().copied().rfind(|&medal| fuel_used <= self.limit(medal)).unwrap_or(Medal::Bronze)
    }

    pub fn in_words(&self) -> String {
        format!(
            "Platinum within {} kg of fuel, gold {} kg, silver {} kg.",
            self.platinum, self.gold, self.silver
        )
    }

    pub(super) fn check(&self) -> Checked {
        within("medals.silver", self.silver, 0.0, 1e12)?;
        within("medals.gold", self.gold, 0.0, self.silver)?;
        within("medals.platinum", self.platinum, 0.0, self.gold)
    }
}
