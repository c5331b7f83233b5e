//! The best pilot so far, and when a challenger gets its turn.
//!
//! A generation's winner may only have been lucky, so pilots are compared on validation flights, which
//! breeding never sees. Their number grows with the run, and they take about a tenth of its steps.

use serde::{Deserialize, Serialize};

const FEWEST_FLIGHTS: u64 = 32;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Champion {
    pub genes: Vec<f32>,
    pub generation: u64,
    pub tally: Tally,
}

/// One pilot's results on the first `flights` validation flights.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Tally {
    pub flights: u64,
    pub landed: u64,
    pub total_fitness: f64,
}

impl Tally {
    pub fn fitness(&self) -> f64 {
        self.total_fitness / self.flights.max(1) as f64
    }

    /// Between trials on the same flights.
    pub fn beats(&self, other: &Self, failure_cost: f64) -> bool {
        let merit = |tally: &Self| tally.total_fitness - failure_cost * (tally.flights - tally.landed) as f64;
        merit(self) > merit(other)
    }
}

pub fn validation_flights(steps: u64) -> u64 {
    (steps / 1_000_000).next_power_of_two().clamp(FEWEST_FLIGHTS, 4096)
}

/// The step count at which the next contest is due, after one that cost `spent` steps.
pub fn next_contest(steps: u64, spent: u64) -> u64 {
    // While contests are cheap every generation has one, so that a short run does not end on a stale pilot.
    if validation_flights(steps) == FEWEST_FLIGHTS { steps } else { steps + 9 * spent }
}
