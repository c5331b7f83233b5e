use super::genetic::{Breeding, Crossover, Noise};
use super::*;
use crate::choice::Choice;
use crate::math::random::Purpose;

fn random() -> Random {
    Random::stream(7, Purpose::Breeding, 0, 0)
}

fn settings(genome_length: usize, population: usize, restart_after: Option<u32>) -> SearchSettings {
    let breeding = Breeding {
        elites: 2,
        tournament: 3,
        crossover: Crossover::Uniform,
        mutation_rate: 0.2,
        noise: Noise::Mixed,
    };
    SearchSettings {
        genome_length,
        population,
        first_genes: None,
        step: 0.5,
        restart_after,
        widens_cma: true,
        breeding,
    }
}

/// The best fitness of any generation.
fn run(search: &mut dyn Optimizer, generations: usize, fitness: impl Fn(&[f32]) -> f64) -> f64 {
    let (mut random, mut best) = (random(), f64::MIN);
    for _ in 0..generations {
        let scores: Vec<f64> = search.ask().genomes().map(&fitness).collect();
        best = scores.iter().copied().fold(best, f64::max);
        search.tell(&scores, &mut random);
    }
    best
}

fn bowl(genes: &[f32]) -> f64 {
    -genes.iter().map(|&gene| f64::from(gene - 0.5).powi(2)).sum::<f64>()
}

#[test]
fn every_optimiser_finds_the_bottom_of_a_bowl() {
    for kind in OptimizerKind::ALL {
        let best = run(&mut *kind.start(&settings(10, 40, None), &mut random()), 300, bowl);
        assert!(best > -1e-3, "{kind:?} {best}");
    }
}

#[test]
fn every_optimiser_goes_on_from_its_state_as_if_it_had_not_stopped_and_refuses_one_that_does_not_fit() {
    for (kind, restart_after) in OptimizerKind::ALL.iter().flat_map(|kind| [(kind, None), (kind, Some(4))]) {
        let settings = settings(3, 12, restart_after);
        let mut unbroken = kind.start(&settings, &mut random());
        run(&mut *unbroken, 30, |genes| bowl(genes) - 1.0);
        let mut restored = kind.restore(&settings, unbroken.ask().clone(), &unbroken.state()).unwrap();
        for search in [&mut unbroken, &mut restored] {
            run(&mut **search, 30, |genes| bowl(genes) - 1.0);
        }
        assert!(unbroken.ask() == restored.ask() && unbroken.state() == restored.state(), "{kind:?}");
        assert!(
            kind.restore(&settings, unbroken.ask().clone(), &OptimizerState::default()).is_none(),
            "{kind:?}"
        );
    }
}

#[test]
fn cma_follows_a_curved_valley() {
    let rosenbrock = |genes: &[f32]| {
        let term =
            |pair: &[f32]| f64::from(100.0 * (pair[1] - pair[0] * pair[0]).powi(2) + (1.0 - pair[0]).powi(2));
        -genes.windows(2).map(term).sum::<f64>()
    };
    assert!(
        run(&mut *OptimizerKind::Cma.start(&settings(8, 32, Some(60)), &mut random()), 500, rosenbrock)
            > -1e-4
    );
}

#[test]
fn cma_restarts_when_it_has_converged() {
    let (mut search, mut random) =
        (OptimizerKind::Cma.start(&settings(3, 16, Some(20)), &mut random()), random());
    let mut spreads = Vec::new();
    for _ in 0..200 {
        let scores: Vec<f64> = search.ask().genomes().map(|genes| bowl(genes) - 1.0).collect();
        search.tell(&scores, &mut random);
        spreads.push(search.ask().diversity());
    }
    assert!(spreads.windows(2).any(|pair| pair[0] < 0.02 && pair[1] > 0.2));
}

#[test]
fn textbook_breeding_keeps_elites_and_bounds() {
    let mut settings = settings(20, 30, None);
    settings.breeding.noise = Noise::Bounded;
    let (mut search, mut random) = (OptimizerKind::Ga.start(&settings, &mut random()), random());
    for _ in 0..60 {
        let before = search.ask().clone();
        let scores: Vec<f64> =
            before.genomes().map(|genes| genes.iter().copied().map(f64::from).sum()).collect();
        search.tell(&scores, &mut random);
        assert_eq!(search.ask().chosen(0..2), before.chosen(ranking(&scores)[..2].to_vec()));
        assert!(search.ask().genomes().flatten().all(|gene| gene.abs() <= 1.0));
    }
}

#[test]
fn diversity_is_the_mean_deviation_of_a_gene() {
    assert_eq!(Population::new(2, vec![1.0, 5.0, -1.0, 5.0]).diversity(), 0.5);
}

#[test]
fn every_optimiser_searches_widely_again_when_the_problem_changes() {
    for kind in OptimizerKind::ALL {
        let mut settings = settings(10, 40, None);
        settings.breeding.noise = Noise::Cooling;
        let mut search = kind.start(&settings, &mut random());
        run(&mut *search, if *kind == OptimizerKind::Cma { 50 } else { 300 }, bowl);
        let settled = search.ask().diversity();
        search.widen_search(&mut random());
        run(&mut *search, 1, bowl);
        let centre = search.centre();
        assert!(search.ask().diversity() > 3.0 * settled && bowl(&centre) > -0.2, "{kind:?}");
    }
}
