use std::sync::Arc;

use super::genome::Gene;
use super::*;
use crate::pilot::Pilot;
use crate::sim::terrain::contact::is_buried;
use crate::store::scenario::{builtin, parse, to_toml};

fn stream(seed: u64) -> Random {
    Random::stream(seed, Purpose::Decoration, 0, 0)
}

/// A world of each landform in turn, made harder so many times.
fn hardened(seed: u64, times: usize) -> WorldGenome {
    let random = &mut stream(seed);
    let first = WorldGenome::gentlest(random).moved_to(KINDS[seed as usize % KINDS.len()], random);
    (0..times).fold(first, |genome, _| genome.harder(random))
}

#[test]
fn however_hard_a_world_its_craft_starts_in_the_open_and_can_hover_loaded_to_the_end() {
    let base = builtin("endless").unwrap().scenario;
    let laid_out =
        |seed: u64| hardened(seed, 3 * seed as usize).develop(&base, "w".into()).ok()?.showcase(0).ok();
    let setups: Vec<_> = (0..30).filter_map(laid_out).collect();
    assert!(setups.len() >= 26, "{}", setups.len());
    for setup in &setups {
        let (scenario, ground) = (&setup.scenario, setup.landing_frame().unwrap().ground());
        let mass = scenario.craft.full_mass() + setup.pods.iter().map(|pod| pod.mass).sum::<f64>();
        let (weight, share) =
            (mass * scenario.world.gravity, scenario.failure.map_or(1.0, |failure| failure.thrust));
        assert!(!is_buried(ground, &setup.first_craft()) && ground.tangle().is_none());
        assert!(scenario.craft.thrust * share > 1.5 * weight);
        assert!(
            scenario.craft.fuel * scenario.craft.exhaust_speed() > 0.99 * weight * scenario.world.time_limit
        );
        assert!(!scenario.world.evolves);
    }
    assert!(
        setups
            .iter()
            .any(|setup| !setup.pods.is_empty() && setup.world().flat_ground().unwrap().has_islands())
    );
    assert!(setups.iter().any(|setup| setup.scenario.has_battle()));
}

#[test]
fn a_saved_world_flies_as_it_did_in_its_run() {
    let base = builtin("endless").unwrap().scenario;
    for seed in [1, 5, 8] {
        let own = hardened(seed, 12).develop(&base, "w".into()).unwrap();
        let saved = parse("w", &to_toml(&own.scenario).unwrap()).unwrap();
        let [first, second] = [own, saved].map(|sampler| {
            let ending = Pilot::autopilot().fly(&Arc::new(sampler.showcase(3).unwrap()), 3).ending;
            (ending.outcome, ending.steps(), ending.craft.fuel_used)
        });
        assert_eq!(first, second);
    }
}

#[test]
fn only_worlds_that_some_pilots_manage_are_kept_and_easy_ones_are_made_harder() {
    let (mut worlds, random) = (Worlds::new(0), &mut stream(0));
    let impossible = worlds.breed(random);
    worlds.judge(impossible, 0.0, 2);
    let easy = worlds.breed(random);
    worlds.judge(easy, 1.0, 3);
    assert_eq!(worlds.count(), 1);

    let harder = worlds.breed(random);
    assert!(harder.genome.difficulty() > easy.genome.difficulty() && harder.genome.kind == easy.genome.kind);
    worlds.judge(harder, 0.4, 4);
    let KeptWorld { id, parent, generation, landed, genome, .. } = worlds.kept()[1];
    assert_eq!((id, parent, generation, landed, genome), (2, Some(1), 4, 0.4, harder.genome));
}

#[test]
fn a_long_run_keeps_its_newest_worlds_and_an_even_spread_of_the_rest() {
    let (mut worlds, random) = (Worlds::new(0), &mut stream(1));
    for generation in 2..=5_000 {
        worlds.move_on(generation);
        let candidate = worlds.breed(random);
        worlds.judge(candidate, 0.5, generation);
        assert_eq!(worlds.on_show().id, worlds.shown);
    }
    let ids: Vec<u64> = worlds.kept().iter().map(|world| world.id).collect();
    assert_eq!((ids.len(), ids[0], ids[MOST_KEPT - 60]), (MOST_KEPT, 1, 5_000 - 59));
    assert!(ids.windows(2).all(|pair| pair[1] - pair[0] < 200), "{ids:?}");
    assert!(KINDS.iter().all(|&kind| worlds.newest().iter().any(|world| world.genome.kind == kind)));
    assert!(
        worlds
            .kept()
            .iter()
            .all(|world| world.genome.kind == LandformKind::Cave || world.genome.level(Gene::Bends) == 0.0)
    );
    assert!(worlds.kept().iter().all(|world| world.genome.features().len() <= 3));

    let mut shown = Vec::new();
    for generation in 5_001..5_400 {
        shown.extend(worlds.move_on(generation).then_some(worlds.shown));
    }
    assert!(shown.len() > 3 && shown.is_sorted_by(|a, b| a > b), "with no new worlds, {shown:?}");

    let mut stored = worlds.stored_in(OptimizerState::default());
    assert_eq!(Worlds::restore(&stored), Some(worlds));
    stored.0.get_mut("worlds").unwrap()[9] = f64::NAN;
    assert_eq!(Worlds::restore(&stored), None);
}
