//! A run's learning curve: how its champion does, as the run goes, on flights that it never trains on.

use super::evaluation::unseen_stream;
use super::execution::executor::{Batch, FlightStream};
use super::trainer::Trainer;
use crate::error::Result;
use crate::evolve::Population;
use crate::sim::setup::FlightSetup;

const FLIGHTS: u64 = 200;
/// On round worlds and in battles, where a flight costs far more.
const FEW_FLIGHTS: u64 = 16;

/// The field names are the columns of `held_out.csv`.
#[derive(Debug, Clone, Copy, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct HeldOutRow {
    pub generation: u64,
    pub steps: u64,
    pub flights: u64,
    /// The fraction that succeeded.
    pub landed: f64,
    /// Their mean.
    pub fuel_used: Option<f64>,
}

/// Each of the first eight generations, and then four in every doubling.
pub fn is_due(generation: u64) -> bool {
    generation > 0 && generation.trailing_zeros() + 2 >= generation.ilog2()
}

/// The first flights of `eval` with seed 0, so that all runs of a scenario have the same.
#[derive(Default)]
pub struct HeldOut {
    /// Drawn once for each edit of the run, which is named by its generation.
    flights: Option<(u64, Vec<FlightSetup>)>,
    /// A champion often stands for many generations.
    latest: Option<(Vec<f32>, HeldOutRow)>,
}

impl HeldOut {
    /// For these genes, at the trainer's generation. It changes nothing of the run, and counts no steps.
    pub fn row(&mut self, trainer: &Trainer, genes: &[f32]) -> Result<HeldOutRow> {
        let (phase, genomes) = (&trainer.phase, Population::of_one(genes));
        let pilots = trainer.pilots(&genomes);
        let setups = match self.flights.take().filter(|(since, _)| *since == phase.edited) {
            Some((_, setups)) => setups,
            None => {
                let count = if phase.scenario.is_plain() { FLIGHTS } else { FEW_FLIGHTS };
                let random = &|episode| unseen_stream(0, episode);
                self.latest = None;
                let stream = FlightStream { sampler: &phase.sampler, grounds: None, count, random };
                trainer.executor.draw_from(pilots.spec, stream, 0)?
            }
        };
        let setups = &self.flights.insert((phase.edited, setups)).1;
        let (generation, steps) = (trainer.generation(), trainer.progress.row.steps);
        if let Some((_, row)) = self.latest.as_ref().filter(|(known, _)| known == genes) {
            return Ok(HeldOutRow { generation, steps, ..*row });
        }
        let flown = trainer.executor.fly(Batch { pilots, setups, sample_every: None }, |flight| {
            flight.ending.succeeded().then_some(flight.ending.craft.fuel_used)
        });
        let (flights, landed) = (flown.len() as u64, flown.iter().flatten().count() as f64);
        let fuel_used = (landed > 0.0).then(|| flown.iter().flatten().sum::<f64>() / landed);
        let row = HeldOutRow { generation, steps, flights, landed: landed / flights as f64, fuel_used };
        self.latest = Some((genes.to_vec(), row));
        Ok(row)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn rows_get_sparser() {
        let due: Vec<u64> = (0..=40).filter(|&generation| super::is_due(generation)).collect();
        assert_eq!(due, [1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 14, 16, 20, 24, 28, 32, 40]);
    }
}
