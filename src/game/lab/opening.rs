//! The runs that the lab opens with: endless worlds, or pilots with no map that search for a pad in a cave.

use std::sync::Arc;

use crate::error::Result;
use crate::evolve::OptimizerKind;
use crate::scenario::LandformKind;
use crate::sim::setup::sampler::FlightSampler;
use crate::store;
use crate::train::config::RunConfig;
use crate::train::config::network_flags::{SenseList, SenseSet};
use crate::train::config::settings::{Genome, Limits, Request, TrainingFlags};

const SCENARIO: &str = "wilds";
const POPULATION: usize = 400;
const GENERATIONS: u64 = 150;
/// So many scenic flights are looked through for a cave.
const TRIES: usize = 40;

/// The first seed from `first` on whose showcase is scenic, and in a cave.
fn cave_seed(sampler: &FlightSampler, first: u64) -> u64 {
    let next = |seed: &u64| Some(sampler.scenic_seed(seed.wrapping_add(1)));
    let is_cave = |&seed: &u64| {
        sampler.showcase(seed).is_ok_and(|setup| setup.traits.landform == Some(LandformKind::Cave))
    };
    std::iter::successors(Some(sampler.scenic_seed(first)), next).take(TRIES).find(is_cave).unwrap_or(first)
}

pub fn endless(seed: u64) -> Result<(Arc<RunConfig>, Limits)> {
    let request = Request { seed: Some(seed), ..Request::default() };
    Ok((RunConfig::new(&store::scenario::builtin("endless")?.scenario, &request)?, Limits::NONE))
}

/// With any flags that were `asked` for laid over it. The search for its flight begins at `first_seed`.
///
/// Finding the way into any cave takes billions of steps, so unless more flights are asked for, it learns one.
pub fn cave(asked: &TrainingFlags, first_seed: u64) -> Result<(Arc<RunConfig>, Limits)> {
    let sampler = store::scenario::builtin(SCENARIO)?;
    let request = asked.request.or(&Request {
        seed: asked.request.seed.or_else(|| Some(cave_seed(&sampler, first_seed))),
        genome: Some(Genome::Network),
        senses: Some(SenseList::of(SenseSet::Sight)),
        // A bred population lands together sooner than a sampled one.
        optimizer: Some(OptimizerKind::Ga),
        population: Some(POPULATION),
        ..Request::default()
    });
    let config = match request.episodes {
        None | Some(1) => RunConfig::on_showcase(&sampler.scenario, &request)?,
        Some(_) => RunConfig::new(&sampler.scenario, &request)?,
    };
    Ok((config, asked.limits.or(Limits { generations: Some(GENERATIONS), steps: None })))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::lab::senses::map_words;
    use crate::train::execution::executor::Executor;
    use crate::train::trainer::Trainer;

    #[test]
    fn it_has_no_map_unless_other_senses_are_asked_for() {
        let words = |senses: Option<&str>| {
            let request = Request { senses: senses.map(|text| text.parse().unwrap()), ..Request::default() };
            map_words(&cave(&TrainingFlags { request, ..TrainingFlags::default() }, 0).unwrap().0.spec)
        };
        assert_eq!([None, Some("rays")].map(words), [Some("given no map"); 2]);
        assert_eq!([Some("route"), Some("sight,mission")].map(words), [Some("given the route"); 2]);
        assert_eq!(words(Some("basic")), None);
    }

    #[test]
    fn the_swarm_finds_its_way_into_the_cave_before_the_run_ends() {
        for first_seed in [200_000, 300_000] {
            let (config, _) = cave(&TrainingFlags::default(), first_seed).unwrap();
            let mut trainer = Trainer::new(config, Executor::new(None).unwrap()).unwrap();
            assert_eq!(trainer.phase.showcase.traits.landform, Some(LandformKind::Cave));
            let first_landing = (0..GENERATIONS).position(|_| trainer.step().unwrap().landed > 0.0);
            assert!(first_landing.is_some(), "{first_seed}");
        }
    }
}
