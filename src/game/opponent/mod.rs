//! Evolution as the player's opponent: a run from random genes on one flight alone.
//!
//! On a mission or in a battle, random genes can stall, so a trained pilot's descendants later take their place.
//! It is the same run on every machine, and for the duel and the demonstration alike.

pub mod demonstration;
mod founder;

use std::sync::Arc;

use founder::{Founder, Schedule};

use super::flight::rivals::Rival;
use super::shell::job::{Channel, Job};
use crate::error::Result;
use crate::evolve::OptimizerKind;
use crate::pilot::{Pilot, Policy};
use crate::run::swarms::sampled_swarm;
use crate::scenario::Scenario;
use crate::scene::lab::senses::map_words;
use crate::sim::setup::FlightSetup;
use crate::snapshot::swarm::Swarm;
use crate::train::config::RunConfig;
use crate::train::config::network_flags::{HiddenLayers, SenseList, SenseSet};
use crate::train::config::settings::{Genome, Request};
use crate::train::execution::executor::Executor;
use crate::train::trainer::Trainer;
use crate::words::grouped;

pub const POPULATION: usize = 200;
/// A generation wins when this many of its pilots do better, since even random genes have one lucky landing.
pub const QUORUM: usize = POPULATION / 10;
/// A trained network has large weights, so that smaller mutations hardly change how it flies.
const NETWORK_MUTATION: f64 = 1.0;

/// How the run stands after a generation.
#[derive(Clone, Default)]
pub struct Standing {
    pub generation: u64,
    pub map_words: Option<&'static str>,
    /// Once it no longer descends from random genes, the sentence that says so.
    pub origin: Option<String>,
    /// The cheapest success so far, in fuel or time.
    pub best: Option<Rival>,
    pub best_pilot: Option<Pilot>,
    /// The cheapest that has made up a quorum.
    pub deciding: Option<Rival>,
    /// Of the generations that were asked for.
    pub swarm: Option<Arc<Swarm>>,
}

/// Round worlds take too long to learn.
pub fn can_fly(setup: &FlightSetup) -> bool {
    !setup.scenario.is_round()
}

/// The run keeps as many ghosts of each generation as `shown` says, and ends once a standing `is_enough`.
fn start(
    setup: &Arc<FlightSetup>,
    seed: u64,
    shown: fn(u64) -> usize,
    is_enough: impl Fn(&Standing) -> bool + Send + 'static,
) -> Job<Standing> {
    let setup = setup.clone();
    Job::start(move |channel| {
        evolve(&setup, seed, channel, shown, is_enough).map_err(|error| error.at("Evolution cannot fly this"))
    })
}

/// From random genes, or from a pilot's.
fn trainer(setup: &Arc<FlightSetup>, seed: u64, founder: Option<Pilot>) -> Result<Trainer> {
    let scenario = &setup.scenario;
    let is_network = founder.as_ref().is_some_and(|pilot| matches!(pilot.spec.policy, Policy::Network(_)));
    let usual = Request {
        seed: Some(seed),
        optimizer: Some(OptimizerKind::Ga),
        objective: Some(scenario.judged_by.into()),
        population: Some(POPULATION),
        mutation_strength: is_network.then_some(NETWORK_MUTATION),
        ..Request::default()
    };
    let request = match scenario.is_mission() || is_network {
        // A small network learns one flight sooner, and flies it faster.
        true => Request { genome: Some(Genome::Network), hidden: Some(HiddenLayers::one(8)), ..usual },
        // A battle is for plans, which sense nothing.
        false => Request { senses: scenario.is_plain().then_some(SenseList::of(SenseSet::Route)), ..usual },
    };
    let mut config = Arc::unwrap_or_clone(RunConfig::on_showcase(scenario, &request)?);
    if let Some(Pilot { spec, genes }) = founder {
        (config.spec, config.first_genes) = (spec, Some(genes));
    }
    // One core is left for drawing, unless the flights are as slow as a battle's or as long as a mission's.
    let spared = usize::from(scenario.is_plain() && !scenario.is_mission());
    let threads = std::thread::available_parallelism().map_or(1, |cores| cores.get() - spared).max(1);
    let mut trainer = Trainer::new(Arc::new(config), Executor::new(Some(threads))?)?;
    trainer.phase.showcase = setup.clone();
    Ok(trainer)
}

/// The rules of the duel, as the player reads them. `flier` is who flew, such as "you".
pub fn rules(scenario: &Scenario, flier: &str) -> String {
    let (better, Schedule { random, .. }) = (scenario.judged_by.better(), Schedule::of(scenario));
    let founder = if scenario.has_battle() { "a trained pilot's" } else { "the champion's" };
    match (scenario.is_mission(), scenario.has_battle()) {
        (true, _) => format!(
            "{POPULATION} pilots evolve on this very flight, until {QUORUM} of one generation finish {better} than {flier}. They begin from random genes, and after {random} generations again from {founder}."
        ),
        (false, true) => format!(
            "{POPULATION} pilots evolve on this very flight, until {QUORUM} of one generation land {better} than {flier}. They begin from random genes, and if few land after {random} generations, again from {founder}."
        ),
        (false, false) => format!(
            "{POPULATION} pilots evolve from random genes on this very flight, until {QUORUM} of one generation land {better} than {flier}."
        ),
    }
}

fn evolve(
    setup: &Arc<FlightSetup>,
    seed: u64,
    channel: &Channel<Standing>,
    shown: fn(u64) -> usize,
    is_enough: impl Fn(&Standing) -> bool,
) -> Result<()> {
    let mut trainer = trainer(setup, seed, None)?;
    let mut standing = Standing::default();
    let Schedule { random, last, .. } = Schedule::of(&setup.scenario);
    while standing.generation < last && !is_enough(&standing) {
        if standing.generation == random && (setup.scenario.is_mission() || standing.deciding.is_none()) {
            let Founder { name, pilot } = Founder::for_flight(setup, seed)?;
            trainer = self::trainer(setup, seed, Some(pilot))?;
            standing.origin =
                Some(format!("Random genes had {random} generations. These descend from {name}."));
        }
        standing.generation += 1;
        standing.map_words = map_words(&trainer.config.spec);
        trainer.step()?;
        let landings = &trainer.successes;
        for (place, holder) in [(0, &mut standing.best), (QUORUM - 1, &mut standing.deciding)] {
            let is_better =
                |&&(_, cost): &&(usize, f64)| holder.as_ref().is_none_or(|holder| cost < holder.cost());
            if let Some(&(genome, _)) = landings.get(place).filter(is_better) {
                let pilot = Pilot {
                    spec: trainer.config.spec.clone(),
                    genes: trainer.population().genome(genome).to_vec(),
                };
                *holder = Some(Rival::new(
                    format!("generation {}", grouped(standing.generation)),
                    pilot.fly(setup, seed),
                ));
                if place == 0 {
                    standing.best_pilot = Some(pilot);
                }
            }
        }
        standing.swarm = Some(shown(standing.generation))
            .filter(|&count| count > 0)
            .map(|count| Arc::new(sampled_swarm(&trainer, count)));
        channel.send(Ok(standing.clone()))?;
    }
    Ok(())
}

/// Finds the first generation of which a quorum finishes a flight at less cost than the player did.
pub struct Duel {
    opponent: Job<Standing>,
    cost: f64,
    /// How many generations have failed to.
    pub beaten: u64,
    pub winner: Option<Rival>,
    pub map_words: Option<&'static str>,
}

impl Duel {
    pub fn start(setup: &Arc<FlightSetup>, seed: u64, cost: f64) -> Self {
        let has_won =
            move |standing: &Standing| standing.deciding.as_ref().is_some_and(|pilot| pilot.cost() < cost);
        Self {
            opponent: start(setup, seed, Self::ghosts_of, has_won),
            cost,
            beaten: 0,
            winner: None,
            map_words: None,
        }
    }

    /// Early generations differ most, so they have the most ghosts. The longest duel has about 1,400 in all.
    fn ghosts_of(generation: u64) -> usize {
        POPULATION.div_ceil(generation as usize + 1)
    }

    pub fn is_over(&self) -> bool {
        self.opponent.is_over || self.winner.is_some()
    }

    /// `show` is given a sample of each new generation.
    pub fn update(&mut self, mut show: impl FnMut(u64, &Swarm)) -> Result<()> {
        while let Some(Standing { generation, deciding, map_words, swarm, .. }) =
            self.opponent.poll().transpose()?
        {
            swarm.inspect(|swarm| show(generation, swarm));
            self.map_words = map_words;
            self.winner = deciding.filter(|pilot| pilot.cost() < self.cost);
            self.beaten = generation - u64::from(self.winner.is_some());
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::modes::campaign::CampaignMission;
    use crate::store::scenario::builtin;
    use crate::store::scenario::builtin::CHAPTERS;

    fn finished(setup: &Arc<FlightSetup>, cost: f64) -> Duel {
        let mut duel = Duel::start(setup, 0, cost);
        while !duel.is_over() {
            duel.update(|_, _| {}).unwrap();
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
    fn evolution_finishes_every_mission_of_both_campaigns() {
        for index in CHAPTERS[0].1.clone().chain(CHAPTERS[2].1.clone()) {
            let duel = finished(&CampaignMission::new(index).unwrap().setup, f64::MAX);
            assert!(duel.winner.is_some() && (1..150).contains(&duel.beaten), "{index}: {}", duel.beaten);
        }
    }

    #[test]
    fn evolution_wins_battles_soon_and_says_whose_descendants_did() {
        let flights = [
            ("titan", 0),
            ("titan", 1),
            ("the-battery", 1),
            ("the-helm", 1),
            ("gauntlet", 0),
            ("gauntlet", 1),
        ];
        for (name, seed) in flights {
            let setup = Arc::new(builtin(name).unwrap().showcase(seed).unwrap());
            let mut job = start(&setup, seed, |_| 0, |standing| standing.deciding.is_some());
            let mut last = Standing::default();
            while !job.is_over {
                last = job.poll().transpose().unwrap().unwrap_or(last);
                std::thread::sleep(std::time::Duration::from_millis(1));
            }
            let Schedule { random, shown, .. } = Schedule::of(&setup.scenario);
            assert!(last.generation <= shown && last.deciding.unwrap().flight.is_won(), "{name} {seed}");
            assert_eq!(last.origin.is_some(), last.generation > random, "{name} {seed}");
        }
    }
}
