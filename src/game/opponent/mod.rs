//! Evolution as the player's opponent: a run from random genes on one flight alone.
//!
//! It is the same run on every machine, and for the duel and the demonstration alike.

pub mod demonstration;

use std::sync::Arc;

use super::flight::rivals::Rival;
use super::shell::job::{Channel, Job};
use crate::error::Result;
use crate::evolve::OptimizerKind;
use crate::pilot::Pilot;
use crate::run::swarms::flown_swarm;
use crate::scene::ui::widgets::grouped;
use crate::sim::setup::FlightSetup;
use crate::snapshot::swarm::Swarm;
use crate::train::config::RunConfig;
use crate::train::config::network_flags::{SenseList, SenseSet};
use crate::train::config::settings::Request;
use crate::train::execution::executor::Executor;
use crate::train::trainer::Trainer;

pub const POPULATION: usize = 200;
/// A generation wins when this many of its pilots do better, since even random genes have one lucky landing.
pub const QUORUM: usize = POPULATION / 10;
pub const LAST_GENERATION: u64 = 500;

/// How the run stands after a generation.
#[derive(Clone, Default)]
pub struct Standing {
    pub generation: u64,
    /// The thriftiest landing so far.
    pub best: Option<Rival>,
    pub best_pilot: Option<Pilot>,
    /// The thriftiest that has made up a quorum.
    pub deciding: Option<Rival>,
    /// Of the generations that were asked for.
    pub swarm: Option<Arc<Swarm>>,
}

/// Round worlds take too long to learn.
pub fn can_fly(setup: &FlightSetup) -> bool {
    !setup.scenario.is_round()
}

/// The run keeps the swarms of the generations that `is_shown`, and ends once a standing `is_enough`.
fn start(
    setup: &Arc<FlightSetup>,
    seed: u64,
    is_shown: fn(u64) -> bool,
    is_enough: impl Fn(&Standing) -> bool + Send + 'static,
) -> Job<Standing> {
    let setup = setup.clone();
    Job::start(move |channel| {
        evolve(&setup, seed, channel, is_shown, is_enough)
            .map_err(|error| error.at("Evolution cannot fly this"))
    })
}

fn trainer(setup: &Arc<FlightSetup>, seed: u64) -> Result<Trainer> {
    let request = Request {
        seed: Some(seed),
        optimizer: Some(OptimizerKind::Ga),
        objective: Some(setup.scenario.judged_by.into()),
        population: Some(POPULATION),
        // A battle is for plans, which sense nothing.
        senses: (setup.scenario.is_plain()).then_some(SenseList::of(SenseSet::Route)),
        ..Request::default()
    };
    // One core is left for drawing, unless the flights are as slow as a battle's.
    let spared = usize::from(setup.scenario.is_plain());
    let threads = std::thread::available_parallelism().map_or(1, |cores| cores.get() - spared).max(1);
    let mut trainer =
        Trainer::new(RunConfig::on_showcase(&setup.scenario, &request)?, Executor::new(Some(threads))?)?;
    trainer.phase.showcase = setup.clone();
    Ok(trainer)
}

fn evolve(
    setup: &Arc<FlightSetup>,
    seed: u64,
    channel: &Channel<Standing>,
    is_shown: fn(u64) -> bool,
    is_enough: impl Fn(&Standing) -> bool,
) -> Result<()> {
    let (mut trainer, mut standing) = (trainer(setup, seed)?, Standing::default());
    while standing.generation < LAST_GENERATION && !is_enough(&standing) {
        let row = trainer.step()?;
        let landings = if row.landed > 0.0 { trainer.survey().successes } else { Vec::new() };
        for (place, holder) in [(0, &mut standing.best), (QUORUM - 1, &mut standing.deciding)] {
            let is_better =
                |&&(_, fuel): &&(usize, f64)| holder.as_ref().is_none_or(|holder| fuel < holder.cost());
            if let Some(&(genome, _)) = landings.get(place).filter(is_better) {
                let pilot = Pilot {
                    spec: trainer.config.spec.clone(),
                    genes: trainer.population().genome(genome).to_vec(),
                };
                *holder = Some(Rival::new(
                    format!("generation {}", grouped(row.generation)),
                    pilot.fly(setup, seed),
                ));
                if place == 0 {
                    standing.best_pilot = Some(pilot);
                }
            }
        }
        standing.generation = row.generation;
        standing.swarm = is_shown(row.generation).then(|| Arc::new(flown_swarm(&trainer)));
        channel.send(Ok(standing.clone()))?;
    }
    Ok(())
}

/// Finds the first generation of which a quorum lands a flight on less fuel than the player did.
pub struct Duel {
    opponent: Job<Standing>,
    fuel_used: f64,
    /// How many generations have failed to.
    pub beaten: u64,
    pub winner: Option<Rival>,
}

impl Duel {
    pub fn start(setup: &Arc<FlightSetup>, seed: u64, fuel_used: f64) -> Self {
        let has_won = move |standing: &Standing| {
            standing.deciding.as_ref().is_some_and(|pilot| pilot.cost() < fuel_used)
        };
        Self { opponent: start(setup, seed, |_| false, has_won), fuel_used, beaten: 0, winner: None }
    }

    pub fn is_over(&self) -> bool {
        self.opponent.is_over || self.winner.is_some()
    }

    pub fn update(&mut self) -> Result<()> {
        while let Some(Standing { generation, deciding, .. }) = self.opponent.poll().transpose()? {
            self.winner = deciding.filter(|pilot| pilot.cost() < self.fuel_used);
            self.beaten = generation - u64::from(self.winner.is_some());
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::modes::campaign::CampaignMission;
    use crate::store::scenario::builtin::CHAPTERS;

    fn finished(setup: &Arc<FlightSetup>, fuel_used: f64) -> Duel {
        let mut duel = Duel::start(setup, 0, fuel_used);
        while !duel.is_over() {
            duel.update().unwrap();
            std::thread::sleep(std::time::Duration::from_millis(1));
        }
        duel
    }

    #[test]
    fn a_thriftier_landing_holds_evolution_off_for_longer_and_is_beaten_by_a_real_flight() {
        let mission = CampaignMission::new(2).unwrap();
        let duels = [mission.medals.silver, mission.medals.platinum]
            .map(|fuel| (fuel, finished(&mission.setup, fuel)));
        assert!(0 < duels[0].1.beaten && duels[0].1.beaten < duels[1].1.beaten);
        for (fuel, Duel { winner, beaten, .. }) in duels {
            let winner = winner.unwrap();
            let again = winner.flight.script().fly(&mission.setup, 0);
            assert!(again.is_won() && again.ending.craft.fuel_used < fuel);
            assert_eq!(winner.name, format!("generation {}", beaten + 1));
        }
    }

    #[test]
    fn evolution_lands_every_mission_of_the_campaign() {
        for index in CHAPTERS[0].1.clone() {
            let duel = finished(&CampaignMission::new(index).unwrap().setup, f64::MAX);
            assert!(duel.winner.is_some() && (1..150).contains(&duel.beaten), "{index}: {}", duel.beaten);
        }
    }
}
