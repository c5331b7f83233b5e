//! The best pilot so far, and how a generation challenges it.

use super::execution::executor::FlightStream;
use super::flights::{Tally, fly_sampled};
use super::trainer::Trainer;
use crate::error::Result;
use crate::evolve::Population;
use crate::math::random::{Purpose, Random};

/// A contest has a validation flight for every so many steps of the run, within these bounds.
const STEPS_PER_FLIGHT: u64 = 1_000_000;
const FEWEST_FLIGHTS: u64 = 32;
const MOST_FLIGHTS: u64 = 4096;
/// Between contests, training takes this many times the steps of the last one.
const TRAINING_PER_CONTEST: u64 = 9;
/// On the one flight that matters, a true landing beats any near miss.
const SHOWCASE_FAILURE_COST: f64 = 1e9;

/// How the pilot that a run saves is chosen.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum ChampionPolicy {
    /// Whoever has done best on the one flight that is trained on.
    BestOnShowcase,
    /// A generation's winner may only have been lucky, so it meets the champion on validation flights, which
    /// breeding never sees. The optimiser's centre may take part too.
    Validated { failure_cost: f64, with_centre: bool },
}

/// The best pilot so far, with the results that it was chosen on.
#[derive(Debug, Clone, PartialEq)]
pub struct Champion {
    pub genes: Vec<f32>,
    pub generation: u64,
    pub tally: Tally,
}

/// What came of a generation's challenge.
pub(super) struct Contest {
    pub winner: Option<Champion>,
    pub steps: u64,
    /// The step count at which the next is due.
    pub next_due: u64,
}

impl ChampionPolicy {
    /// For a trainer whose generation has just flown, with these tallies. After an edit the champion's own
    /// tally no longer counts. None if no contest is due.
    pub(super) fn contest(
        self,
        trainer: &Trainer,
        tallies: &[Tally],
        is_edited: bool,
    ) -> Result<Option<Contest>> {
        let progress = &trainer.progress;
        match self {
            Self::BestOnShowcase => {
                let holder = progress.champion.clone().filter(|_| !is_edited);
                let challengers = trainer.population().genomes().zip(tallies.iter().copied());
                let winner = best_of(holder, challengers, trainer.generation(), SHOWCASE_FAILURE_COST);
                Ok(Some(Contest { winner, steps: 0, next_due: 0 }))
            }
            Self::Validated { .. } if progress.row.steps < progress.next_contest && !is_edited => Ok(None),
            Self::Validated { failure_cost, with_centre } => {
                validate(trainer, failure_cost, with_centre, is_edited).map(Some)
            }
        }
    }

    /// None if every generation has a contest, so that the latest has had its own.
    pub(super) fn last_winner(self, trainer: &Trainer) -> Result<Option<Champion>> {
        match self {
            Self::Validated { failure_cost, with_centre }
                if trainer.progress.row.steps < trainer.progress.next_contest =>
            {
                Ok(validate(trainer, failure_cost, with_centre, false)?.winner)
            }
            _ => Ok(None),
        }
    }
}

fn validation_flights(steps: u64) -> u64 {
    (steps / STEPS_PER_FLIGHT).next_power_of_two().clamp(FEWEST_FLIGHTS, MOST_FLIGHTS)
}

fn validate(trainer: &Trainer, failure_cost: f64, with_centre: bool, is_edited: bool) -> Result<Contest> {
    let (progress, population) = (&trainer.progress, trainer.population());
    let (flights, mut holder) = (validation_flights(progress.row.steps), progress.champion.clone());
    let mut genes = population.genome(trainer.leader()).to_vec();
    genes.extend(with_centre.then(|| trainer.optimizer.centre()).into_iter().flatten());
    genes.extend(trainer.config.first_genes.iter().flatten().filter(|_| holder.is_none()));
    let newest_worlds = trainer.worlds.as_ref().map(|worlds| worlds.validation(&trainer.phase));
    let has_new_flights = is_edited || newest_worlds.is_some();
    let outdated = holder.as_mut().filter(|holder| has_new_flights || holder.tally.flights != flights);
    genes.extend(outdated.iter().flat_map(|holder| &holder.genes));

    let entrants = Population::new(population.genome_length(), genes);
    let (seed, sampler) =
        (trainer.config.settings.seed, newest_worlds.as_ref().unwrap_or(&trainer.phase.validation));
    let (grounds, random) = (trainer.config.method.flights.shared_grounds(seed, None), &|index| {
        Random::stream(seed, Purpose::Validation, 0, index)
    });
    let mut results = fly_sampled(
        trainer,
        &entrants,
        FlightStream { sampler, grounds: grounds.as_ref(), count: flights, random },
    )?;
    if let Some(holder) = outdated {
        holder.tally = results.tallies.pop().unwrap_or_default();
    }
    let (steps, total) = (results.steps, progress.row.steps + results.steps);
    // While contests are cheap every generation has one, so that a short run does not end on a stale pilot.
    let rest = if validation_flights(total) == FEWEST_FLIGHTS { 0 } else { TRAINING_PER_CONTEST * steps };
    let winner = best_of(holder, entrants.genomes().zip(results.tallies), trainer.generation(), failure_cost);
    Ok(Contest { winner, steps, next_due: total + rest })
}

/// A tie goes to whoever came first.
fn best_of<'a>(
    mut holder: Option<Champion>,
    challengers: impl Iterator<Item = (&'a [f32], Tally)>,
    generation: u64,
    failure_cost: f64,
) -> Option<Champion> {
    for (genes, tally) in challengers {
        if holder.as_ref().is_none_or(|holder| tally.beats(&holder.tally, failure_cost)) {
            holder = Some(Champion { genes: genes.to_vec(), generation, tally });
        }
    }
    holder
}
