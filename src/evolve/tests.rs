use super::breeding::{Breeding, Crossover, Noise};
use super::selection::{Selection, Selector};
use super::*;
use crate::choice::Choice;
use crate::math::random::Purpose;

fn random() -> Random {
    Random::stream(7, Purpose::Breeding, 0, 0)
}

fn settings(genome_length: usize, population: usize, restart_after: Option<u32>) -> SearchSettings {
    let breeding = Breeding {
        elites: 2,
        selection: Selection::Tournament,
        tournament: 3,
        crossover: Crossover::Uniform,
        mutation_rate: 0.2,
        noise: Noise::Mixed,
        decays: false,
    };
    SearchSettings {
        genome_length,
        population,
        first_genes: None,
        new_genes: Vec::new(),
        step: 0.5,
        restart_after,
        widens_cma: true,
        settling: None,
        breeding,
    }
}

/// The best fitness of any generation.
fn run(search: &mut dyn Optimizer, generations: usize, fitness: impl Fn(&[f32]) -> f64) -> f64 {
    let (mut random, mut best) = (random(), f64::MIN);
    for _ in 0..generations {
        let scores: Vec<f64> = search.ask().genomes().map(&fitness).collect();
        best = scores.iter().copied().fold(best, f64::max);
        let behaviours: Vec<_> =
            scores.iter().map(|score| Behaviour { is_feasible: true, measures: [-score; 2] }).collect();
        search.tell(Scores { fitness: &scores, behaviours: &behaviours }, &mut random);
    }
    best
}

fn bowl(genes: &[f32]) -> f64 {
    -genes.iter().map(|&gene| f64::from(gene - 0.5).powi(2)).sum::<f64>()
}

#[test]
fn every_search_for_one_answer_finds_the_bottom_of_a_bowl() {
    for kind in OptimizerKind::ALL.iter().filter(|kind| !kind.keeps_archive()) {
        let best = run(&mut *kind.start(&settings(10, 40, None), &mut random()), 300, bowl);
        assert!(best > -1e-3, "{kind:?} {best}");
    }
}

#[test]
fn a_settling_search_halves_its_steps_and_its_centre_wanders_less() {
    let [plain, settled] = [None, Some(200)].map(|settling| {
        let settings = SearchSettings { settling, ..settings(200, 20, None) };
        let (mut search, random) = (OptimizerKind::Es.start(&settings, &mut random()), &mut random());
        let mut before = Vec::new();
        for _ in 0..200 {
            before = search.centre();
            let luck: Vec<f64> = (0..20).map(|_| random.unit()).collect();
            search.tell((&luck).into(), random);
        }
        let moved: f32 = search.centre().iter().zip(before).map(|(now, before)| (now - before).abs()).sum();
        (search.state().list("steps", 200).unwrap().iter().sum::<f64>(), moved)
    });
    assert!((settled.0 / plain.0 - 0.5).abs() < 0.05 && settled.1 < 0.25 * plain.1, "{settled:?} {plain:?}");
}

#[test]
fn every_optimiser_goes_on_from_its_state_as_if_it_had_not_stopped_and_refuses_one_that_does_not_fit() {
    for (kind, restart_after) in OptimizerKind::ALL.iter().flat_map(|kind| [(kind, None), (kind, Some(4))]) {
        let settings = SearchSettings { settling: restart_after, ..settings(3, 12, restart_after) };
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
        search.tell((&scores).into(), &mut random);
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
        search.tell((&scores).into(), &mut random);
        assert_eq!(search.ask().chosen(0..2), before.chosen(ranking(&scores)[..2].to_vec()));
        assert!(search.ask().genomes().flatten().all(|gene| gene.abs() <= 1.0));
    }
}

#[test]
fn diversity_is_the_mean_deviation_of_a_gene() {
    assert_eq!(Population::new(2, vec![1.0, 5.0, -1.0, 5.0]).diversity(), 0.5);
}

#[test]
fn a_search_for_one_answer_widens_again_when_the_problem_changes() {
    for kind in OptimizerKind::ALL.iter().filter(|kind| !kind.keeps_archive()) {
        let mut settings = settings(10, 40, None);
        (settings.breeding.noise, settings.breeding.decays) = (Noise::Gaussian, true);
        let mut search = kind.start(&settings, &mut random());
        run(&mut *search, if *kind == OptimizerKind::Cma { 50 } else { 300 }, bowl);
        let settled = search.ask().diversity();
        search.widen_search(&mut random());
        run(&mut *search, 1, bowl);
        let centre = search.centre();
        assert!(search.ask().diversity() > 3.0 * settled && bowl(&centre) > -0.2, "{kind:?}");
    }
}

#[test]
fn each_selection_draws_parents_as_often_as_its_rule_says_and_finds_the_bottom_of_a_bowl() {
    let fitness = [-1.0, 7.0, -3.0, -2.0, 4.0];
    for (selection, weights) in [
        // The best of three is among the worst k of five in k³ of 125 cases.
        (Selection::Tournament, [19.0, 61.0, 1.0, 7.0, 37.0]),
        (Selection::Roulette, [2.0, 10.0, 0.0, 1.0, 7.0]),
        (Selection::Rank, [3.0, 5.0, 1.0, 2.0, 4.0]),
        (Selection::Truncation, [0.0, 1.0, 0.0, 0.0, 0.0]),
    ] {
        let mut settings = settings(10, 40, None);
        settings.breeding.selection = selection;
        let (selector, mut random, mut shares) =
            (Selector::new(&settings.breeding, &fitness), random(), [0.0; 5]);
        (0..40_000).for_each(|_| shares[selector.parent(&mut random, &mut |_| {})] += 1.0 / 40_000.0);
        for (share, weight) in shares.into_iter().zip(weights) {
            assert!((share - weight / weights.iter().sum::<f64>()).abs() < 0.01, "{selection:?} {shares:?}");
        }
        let best = run(&mut *OptimizerKind::Ga.start(&settings, &mut random), 300, bowl);
        assert!(best > -1e-3, "{selection:?} {best}");
    }
}

#[test]
fn without_mutation_each_gene_comes_from_a_parent_and_each_family_from_a_founder() {
    let mut settings = settings(20, 30, None);
    settings.breeding.mutation_rate = 0.0;
    let (mut search, mut random) = (OptimizerKind::Ga.start(&settings, &mut random()), random());
    for _ in 0..5 {
        let (before, founders) = (search.ask().clone(), search.lineage().unwrap().founders.clone());
        search.tell((&before.genomes().map(bowl).collect::<Vec<_>>()).into(), &mut random);
        let lineage = search.lineage().unwrap();
        for (child, genes) in search.ask().genomes().enumerate() {
            let parents: Vec<usize> =
                lineage.parents[child].iter().flatten().map(|&parent| parent as usize).collect();
            assert!(
                (0..20).all(|gene| parents.iter().any(|&parent| before.genome(parent)[gene] == genes[gene]))
            );
            assert_eq!(
                (parents.len(), lineage.founders[child]),
                (if child < 2 { 1 } else { 2 }, founders[parents[0]])
            );
        }
    }
}

fn archive_after(
    search: &mut dyn Optimizer,
    generations: usize,
    score: impl Fn(&[f32]) -> (f64, Behaviour),
) -> Archive {
    let (mut random, mut archive) = (random(), None);
    for _ in 0..generations {
        let (fitness, behaviours): (Vec<_>, Vec<_>) = search.ask().genomes().map(&score).unzip();
        let scores = Scores { fitness: &fitness, behaviours: &behaviours };
        archive = search.archive(scores);
        search.tell(scores, &mut random);
    }
    archive.unwrap()
}

#[test]
fn map_elites_finds_the_best_of_every_cell_and_forgets_its_scores_when_the_problem_changes() {
    // Two genes are the place, and the other two are best at 0.5. The left half of the map is feasible.
    let score = |genes: &[f32]| {
        (
            bowl(&genes[2..]),
            Behaviour { is_feasible: genes[0] < 0.5, measures: [genes[0].into(), genes[1].into()] },
        )
    };
    let mut search = OptimizerKind::MapElites.start(&settings(4, 200, None), &mut random());
    let archive = archive_after(&mut *search, 2_500, score);
    let cells: std::collections::HashSet<_> =
        archive.behaviours.iter().map(|own| map_elites::cell(own.measures)).collect();
    assert_eq!([cells.len(), archive.kept, archive.feasible()], [1024, 1024, 512]);
    assert!(archive.fitness.iter().all(|&fitness| fitness > -1e-2));

    search.widen_search(&mut random());
    let after = archive_after(&mut *search, 1, |genes| (score(genes).0 - 9.0, score(genes).1));
    assert!(after.kept == 200 && after.fitness.iter().all(|fitness| (-9.01..=-9.0).contains(fitness)));
}

#[test]
fn nsga2_spreads_along_the_feasible_part_of_a_known_front() {
    // Schaffer's costs, whose front is 0 ≤ x ≤ 2 with the other genes at 0.5. Only x up to 1.5 is feasible.
    let score = |genes: &[f32]| {
        let (x, waste) = (f64::from(genes[0]), -bowl(&genes[1..]));
        (-x, Behaviour { is_feasible: x <= 1.5, measures: [x * x + waste, (x - 2.0) * (x - 2.0) + waste] })
    };
    let archive =
        archive_after(&mut *OptimizerKind::Nsga2.start(&settings(4, 40, None), &mut random()), 400, score);
    let xs: Vec<f32> = archive.genomes.genomes().map(|genes| genes[0]).collect();
    assert!(archive.kept == 40 && xs[0].abs() < 0.02 && (1.49..=1.5).contains(&xs[39]), "{xs:?}");
    assert!(xs.array_windows().all(|[a, b]| b - a < 0.2), "{xs:?}");
    assert!(archive.genomes.genomes().all(|genes| bowl(&genes[1..]) > -0.05));
    assert!(
        archive
            .behaviours
            .array_windows()
            .all(|[a, b]| a.measures[0] < b.measures[0] && a.measures[1] > b.measures[1])
    );
}
