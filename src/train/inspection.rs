//! A run's pilots on its showcase, with their measures.

use super::execution::executor::{Batch, FinishedFlight};
use super::fitness::measures::Measure;
use super::trainer::Trainer;
use crate::evolve::{Archive, Population};
use crate::sim::mission::outcome::Outcome;

/// How one pilot flew the showcase.
#[derive(Debug, Clone, PartialEq)]
pub struct Measured {
    pub outcome: Outcome,
    pub fitness: f64,
    /// As many as were asked for.
    pub values: Vec<Option<f64>>,
}

impl Trainer {
    /// What `summarise` makes of each genome's flight, which has enough of its path for these measures.
    pub(super) fn fly_showcase<T: Send>(
        &self,
        genomes: &Population,
        measures: &[Measure],
        summarise: impl Fn(FinishedFlight) -> T + Sync,
    ) -> Vec<T> {
        let (pilots, setup) = (self.pilots(genomes), &*self.phase.showcase);
        let sample_every = Measure::sampling(measures, pilots.spec, setup);
        self.executor.fly(Batch { pilots, setups: std::slice::from_ref(setup), sample_every }, summarise)
    }

    pub fn measure(&self, genomes: &Population, measures: &[Measure]) -> Vec<Measured> {
        let fitness = self.config.method.fitness;
        self.fly_showcase(genomes, measures, |flight| Measured {
            outcome: flight.ending.outcome,
            fitness: fitness.total(flight.setup, flight.ending),
            values: measures.iter().map(|measure| measure.of(&flight)).collect(),
        })
    }

    /// With the latest generation in it. A pilot's place there is its id.
    pub fn archive(&self) -> Option<Archive> {
        self.optimizer.archive(Some(self.progress.scores()).filter(|_| self.generation() > 0)?)
    }
}
