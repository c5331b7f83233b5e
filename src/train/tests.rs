use std::sync::Arc;

use super::config::RunConfig;
use super::config::settings::{Genome, Objective, Preset, Request};
use super::evaluation::{Evaluation, UnseenFlights, evaluate};
use super::execution::executor::{Batch, Executor, Pilots};
use super::fitness::Fitness;
use super::trainer::Trainer;
use crate::evolve::{OptimizerKind, Population};
use crate::math::random::{Purpose, Random};
use crate::math::simd::SimdLevel;
use crate::pilot::policies::network::{Network, Wiring};
use crate::pilot::senses::Sense;
use crate::pilot::{Controller, Pilot, PilotSpec, Policy};
use crate::scenario::Side;
use crate::sim::craft::commands::Channel;
use crate::sim::episode::Episode;
use crate::sim::geometry::Geometry;
use crate::sim::mission::outcome::{Cause, Ending, Outcome};
use crate::sim::recording::timeline::Role;
use crate::sim::setup::FlightSetup;
use crate::sim::setup::sampler::FlightSampler;
use crate::store;
use crate::store::scenario::{builtin, parse};

pub(super) fn executor() -> Executor {
    Executor::new(None).unwrap()
}

fn train(sampler: &FlightSampler, request: Request, steps: u64) -> Trainer {
    let mut trainer = Trainer::new(RunConfig::new(&sampler.scenario, &request).unwrap(), executor()).unwrap();
    while trainer.step().unwrap().steps < steps {}
    trainer
}

pub(super) fn unseen(sampler: &FlightSampler, pilot: &Pilot) -> Evaluation {
    evaluate(&executor(), UnseenFlights { sampler, seed: 0, episodes: 1_000 }, pilot).unwrap()
}

#[test]
fn lanes_at_every_simd_level_fly_bit_for_bit_as_an_episode_does() {
    let kinds = [
        (Genome::Network, Preset::Default),
        (Genome::Network, Preset::Textbook),
        (Genome::Plan, Preset::Default),
        (Genome::Gains, Preset::Default),
    ];
    for (name, (genome, preset)) in ["scatter", "last-resort", "mars-gale", "wilds"]
        .into_iter()
        .flat_map(|name| kinds.map(|kind| (name, kind)))
    {
        let sampler = builtin(name).unwrap();
        let trainer = train(
            &sampler,
            Request {
                genome: Some(genome),
                preset: Some(preset),
                population: Some(21),
                ..Request::default()
            },
            1_500_000,
        );
        let setups: Vec<FlightSetup> =
            (0..if name == "wilds" { 6 } else { 2 }).map(|seed| sampler.showcase(seed).unwrap()).collect();
        assert_lanes_fly_as_episodes(&trainer.config.spec, trainer.population(), &setups);
    }
}

/// Returns the endings.
fn assert_lanes_fly_as_episodes(
    spec: &PilotSpec,
    population: &Population,
    setups: &[FlightSetup],
) -> Vec<Ending> {
    let one_by_one = population.genomes().flat_map(|genes| {
        let pilot = Arc::new(Pilot { spec: spec.clone(), genes: genes.to_vec() });
        setups.iter().map(move |setup| {
            let mut controller = Controller::new(pilot.clone(), setup);
            let mut episode = Episode::new(Arc::new(setup.clone()));
            while !episode.has_result(spec.sensors().until()) {
                // Every tick is tested for contact, which shows that the boxes of clear air hide none.
                if let Geometry::Flat(flight) = &mut episode.geometry {
                    (flight.clear_air, flight.load_air) = Default::default();
                }
                episode.step(controller.commands(&episode));
            }
            episode.result()
        })
    });
    let expected: Vec<_> = one_by_one.collect();
    for simd in SimdLevel::available() {
        let mut executor = executor();
        executor.simd = simd;
        let batch = Batch { pilots: Pilots { spec, population }, setups, sample_every: None };
        let name = &setups[0].scenario.name;
        assert!(executor.fly(batch, |flown| *flown.ending) == expected, "{name} {spec:?} {}", simd.name);
    }
    expected
}

#[test]
fn battles_on_lanes_are_fought_bit_for_bit_as_an_episode_fights_them() {
    // With a flight that has no battle among them.
    let setups = ["titan", "the-battery", "scatter", "the-helm", "under-the-guns", "gauntlet"]
        .map(|name| builtin(name).unwrap().showcase(1).unwrap());
    let mut endings = Vec::new();
    for genome in [Genome::Plan, Genome::Network, Genome::Gains] {
        let request = Request { genome: Some(genome), population: Some(6), ..Request::default() };
        let trainer = train(&builtin("the-battery").unwrap(), request, 300_000);
        endings.extend(assert_lanes_fly_as_episodes(&trainer.config.spec, trainer.population(), &setups));
    }
    let fought = || endings.iter().filter(|ending| ending.damage.is_some());
    assert!(fought().any(|ending| ending.outcome == Outcome::Crashed(Cause::ShotDown)));
    assert!(fought().any(|ending| ending.outcome.touched_ground() && ending.stages_left == 1));
}

#[test]
fn late_and_noisy_senses_and_failing_engines_have_the_same_bits_on_lanes() {
    let faults = "sensors = { delay = [0, 0.5], position = 1, velocity = 0.2, angle = 1, range = 0.02 }\n\
                  failure = { time = [0, 9], thrust = 0.8, duration = [1, 5] }";
    let draw = |name: &str, faults: &str, seed| {
        parse("test", &format!("extends = '{name}'\n{faults}")).unwrap().showcase(seed).unwrap()
    };
    let mut setups = vec![draw("wilds", "", 0), draw("scatter", "sensors.delay = 0.13", 0)];
    setups
        .extend(["wilds", "freight", "gauntlet", "the-helm", "tiny-moon"].map(|name| draw(name, faults, 1)));
    setups.push(draw("scatter", "", 2));
    let senses = "sight,route,basic,mission,combat".parse().ok();
    let request = Request { senses, population: Some(10), ..Request::default() };
    let trainer = train(&builtin("gauntlet").unwrap(), request, 1);
    assert_lanes_fly_as_episodes(&trainer.config.spec, trainer.population(), &setups);
    let Pilot { spec, genes } = Pilot::autopilot();
    let population = Population::new(genes.len(), genes.repeat(5));
    let endings = assert_lanes_fly_as_episodes(&spec, &population, &setups);
    assert!(endings[3].waypoints_passed > 0);
}

#[test]
fn far_flights_on_lanes_have_the_bits_of_an_episode_and_leave_near_ones_theirs() {
    let far = "start = { x = 4200, y = 300, vx = -20 }\nterrain = { points = [[-500, 0], [9000, 0]], pads = [{ x = 0 }] }";
    let setups = [far, "extends = 'scatter'"].map(|text| parse("test", text).unwrap().showcase(1).unwrap());
    let request = Request { population: Some(12), ..Request::default() };
    let trainer = train(&builtin("scatter").unwrap(), request, 100_000);
    assert_lanes_fly_as_episodes(&trainer.config.spec, trainer.population(), &setups);
}

#[test]
fn missions_on_lanes_are_flown_bit_for_bit_as_an_episode_flies_them() {
    let draw = |name: &str, seed| builtin(name).unwrap().showcase(seed).unwrap();
    let mut setups = vec![draw("freight", 1), draw("freight", 2), draw("errands", 3), draw("scatter", 0)];
    setups.push(parse("tour", crate::sim::mission::tests::TOUR).unwrap().showcase(0).unwrap());
    let mut endings = Vec::new();
    for Pilot { spec, genes } in
        [Pilot::autopilot(), store::formats::pilot::BuiltinPilot::Champion.load().unwrap()]
    {
        let random = &mut Random::stream(1, Purpose::Breeding, 0, 0);
        let spreads =
            [0.0, 0.3, 1.0].into_iter().flat_map(|spread| genes.iter().map(move |&gene| (gene, spread)));
        let varied = spreads.map(|(gene, spread)| gene + random.range(-spread, spread) as f32).collect();
        endings.extend(assert_lanes_fly_as_episodes(&spec, &Population::new(genes.len(), varied), &setups));
    }
    assert!(endings.iter().any(|ending| ending.succeeded() && ending.waypoints_passed > 3));
    assert!(endings.iter().any(|ending| !ending.succeeded() && ending.waypoints_passed > 0));
}

#[test]
fn a_network_that_has_a_trigger_is_given_no_gunner() {
    let setup = builtin("the-battery").unwrap().showcase(1).unwrap();
    let shots = |commands: Vec<Channel>, bias: f32| {
        let network = Network::new(vec![Sense::Climb], &[1], commands, Wiring::Plain).unwrap();
        let spec = PilotSpec { policy: Policy::Network(network), decide_every: 5 };
        let genes = vec![0.0, 0.0, 0.0, bias];
        assert_lanes_fly_as_episodes(&spec, &Population::new(4, genes.clone()), std::slice::from_ref(&setup));
        let tracks = Pilot { spec, genes }.fly(&Arc::new(setup.clone()), 1).log.timeline.tracks;
        tracks.iter().filter(|track| matches!(track.role, Role::Shot { side: Side::Own, .. })).count()
    };
    assert_eq!(shots(vec![Channel::Fire], -9.0), 0);
    assert!(shots(vec![Channel::Fire], 9.0) > shots(vec![Channel::Throttle], -9.0));
}

#[test]
fn round_worlds_on_lanes_are_flown_bit_for_bit_as_an_episode_flies_them() {
    let short = "\n[world]\ntime_limit = 60";
    let scenarios = [
        "extends = 'descent'\nworld.time_limit = 250".to_owned(),
        format!("extends = 'orbit'{short}"),
        format!("extends = 'empty-space'{short}"),
        format!("extends = 'binary'{short}"),
        "extends = 'scatter'".to_owned(),
        format!("extends = 'tiny-moon'{short}"),
        format!("extends = 'tiny-moon'\ncraft.handling = 'thrusters'{short}\ndamping = 0.1"),
        format!("extends = 'tiny-moon'\ncraft.throttle_rate = 2{short}\nspeed_cap = 3"),
        format!(
            "extends = 'tiny-moon'\nstage = [{{ within = 30 }}, {{ slower = 0.01 }}, {{ landed = true }}]{short}"
        ),
        format!("extends = 'tiny-moon'\nstage = [{{ body = 2, landed = true }}]{short}"),
    ];
    let setups = scenarios.map(|text| parse("test", &text).unwrap().showcase(1).unwrap());
    let mut endings = Vec::new();
    for genome in [Genome::Plan, Genome::Network, Genome::Gains] {
        let request = Request { genome: Some(genome), population: Some(6), ..Request::default() };
        let trainer = train(&builtin("tiny-moon").unwrap(), request, 100_000);
        endings.extend(assert_lanes_fly_as_episodes(&trainer.config.spec, trainer.population(), &setups));
    }
    let Pilot { spec, genes } = Pilot::autopilot();
    endings.extend(assert_lanes_fly_as_episodes(&spec, &Population::new(genes.len(), genes), &setups));
    for outcome in [Outcome::Landed, Outcome::Lost, Outcome::Timeout, Outcome::Crashed(Cause::TooFast)] {
        assert!(endings.iter().any(|ending| ending.outcome == outcome), "{outcome:?}");
    }
}

#[test]
fn a_scenarios_weights_are_the_objective_unless_one_is_asked_for() {
    let weighted = parse("thrifty", "extends = 'scatter'\n[objective]\nfuel = 1").unwrap();
    let fitness = |sampler: &FlightSampler, objective| {
        train(sampler, Request { objective, population: Some(4), ..Request::default() }, 1)
            .config
            .method
            .fitness
    };
    let scatter = builtin("scatter").unwrap();
    assert_eq!(fitness(&weighted, None), fitness(&scatter, Some(Objective::Fuel)));
    assert_eq!(fitness(&weighted, Some(Objective::Land)), fitness(&scatter, None));
    assert_ne!(fitness(&weighted, None), fitness(&scatter, None));
}

#[test]
fn the_autopilot_and_the_specialist_land_scatter() {
    let sampler = builtin("scatter").unwrap();
    let specialist = unseen(&sampler, &store::formats::pilot::BuiltinPilot::Specialist.load().unwrap());
    assert!(unseen(&sampler, &Pilot::autopilot()).landed >= 990 && specialist.landed >= 995);
    assert!((260.0..300.0).contains(&specialist.mean_fuel_used.unwrap()), "{specialist:?}");
}

#[test]
fn the_autopilot_lands_on_pads_of_any_width() {
    for width in [4, 100, 1000] {
        let text = format!(
            "extends = 'scatter'\n[terrain]\npoints = [[-500, 0], [500, 0]]\npads = [{{ x = 0, width = {width} }}]"
        );
        let landed = unseen(&parse("level", &text).unwrap(), &Pilot::autopilot()).landed;
        assert!(landed >= 990, "{width}: {landed}");
    }
}

#[test]
fn a_ghost_is_the_flight_of_its_genome_saved_and_flown_alone() {
    let trainer = train(
        &builtin("scatter").unwrap(),
        Request { population: Some(40), seed: Some(9), ..Request::default() },
        5_000_000,
    );
    let (ghosts, setup) = (
        trainer.ghosts(trainer.population(), 40),
        Arc::new(builtin("scatter").unwrap().showcase(9).unwrap()),
    );
    for (genes, ghost) in trainer.population().genomes().zip(&ghosts.flights) {
        let saved = store::formats::pilot::to_json(
            &Pilot { spec: trainer.config.spec.clone(), genes: genes.to_vec() },
            serde_json::Value::Null,
        );
        let flight = store::formats::pilot::parse(&saved).unwrap().fly(&setup, 9);
        let flown = flight
            .log
            .frames
            .iter()
            .step_by(ghosts.ticks_per_sample as usize)
            .map(|frame| &frame.craft)
            .chain([&flight.ending.craft]);
        let places: Vec<_> = flown.map(|craft| (craft.position() - setup.anchor()).as_vec2()).collect();
        assert_eq!(
            ghost.path.iter().map(|sample| glam::vec2(sample.x, sample.y)).collect::<Vec<_>>(),
            places
        );
        assert_eq!(ghost.outcome, flight.ending.outcome);
    }
}

#[test]
fn the_textbook_has_134_genes_and_ranks_a_hover_above_a_near_miss() {
    let textbook = train(
        &builtin("scatter").unwrap(),
        Request { preset: Some(Preset::Textbook), ..Request::default() },
        1,
    );
    assert_eq!((textbook.config.spec.gene_count(), textbook.population().size()), (134, 50));
    let fitness = |vy: f64| {
        let text = format!(
            "[world]\ngravity = 0\n[start]\ny = 5\nvx = 0\nvy = {vy}\n[terrain]\npoints = [[-500, 0], [500, 0]]"
        );
        let setup = Arc::new(parse("test", &text).unwrap().showcase(0).unwrap());
        Fitness::Textbook.total(&setup, &crate::sim::craft::commands::Script::default().fly(&setup, 0).ending)
    };
    assert_eq!([-1.0, 0.0, -4.0].map(|vy| (1e3 * fitness(vy)).round()), [1000.0, 536.0, 250.0]);
}

#[test]
fn ghosts_of_round_worlds_and_battles_are_those_that_fly_gives_on_any_number_of_threads() {
    for name in ["descent", "the-battery"] {
        let request = Request { population: Some(6), ..Request::default() };
        let config = RunConfig::new(&builtin(name).unwrap().scenario, &request).unwrap();
        let [mut one, mut three] = [1, 3]
            .map(|threads| Trainer::new(config.clone(), Executor::new(Some(threads)).unwrap()).unwrap());
        assert_eq!(one.step().unwrap(), three.step().unwrap());
        for (genes, ghost) in one.population().genomes().zip(three.ghosts(three.population(), 6).flights) {
            let ending = Pilot { spec: one.config.spec.clone(), genes: genes.to_vec() }
                .fly(&one.phase.showcase, 0)
                .ending;
            let (end, seen) =
                (ghost.path[ghost.path.len() - 1], ending.craft.seen_from(one.phase.showcase.anchor()));
            assert_eq!((ghost.outcome, end.x, end.y), (ending.outcome, seen.x, seen.y));
        }
    }
}

#[test]
fn a_repeated_run_takes_the_defaults_of_what_is_asked_and_keeps_its_own_choices() {
    let scenario = &builtin("scatter").unwrap().scenario;
    let own = Request { seed: Some(3), population: Some(40), ..Request::default() };
    let run = RunConfig::new(scenario, &own).unwrap();
    assert_eq!(run.repeated(&Request::default()).unwrap(), run);
    for asked in [
        Request { preset: Some(Preset::Textbook), ..Request::default() },
        Request { genome: Some(Genome::Plan), ..Request::default() },
        Request { objective: Some(Objective::Textbook), population: Some(4), ..Request::default() },
    ] {
        assert_eq!(run.repeated(&asked).unwrap(), RunConfig::new(scenario, &asked.or(&own)).unwrap());
    }
    let other_optimizer = Request { optimizer: Some(OptimizerKind::Es), ..Request::default() };
    assert_eq!(run.repeated(&other_optimizer).unwrap().settings, other_optimizer.over(run.settings));
    let impossible = Request { objective: Some(Objective::Scenario), ..Request::default() };
    assert!(run.repeated(&impossible).unwrap_err().to_string().contains("[objective]"));
}

#[test]
fn a_run_keeps_a_design_and_a_method_that_are_not_todays_defaults() {
    let config = |name, preset| {
        RunConfig::new(&builtin(name).unwrap().scenario, &Request { preset, ..Request::default() })
    };
    let (usual, other) = (config("scatter", None).unwrap(), config("spin", Some(Preset::Textbook)).unwrap());
    let spec = PilotSpec { decide_every: usual.spec.decide_every, ..other.spec.clone() };
    let old = Arc::new(RunConfig { spec, method: other.method, ..RunConfig::clone(&usual) });
    let folder = tempfile::tempdir().unwrap();
    crate::run::writer::RunWriter::start(folder.path(), old.clone(), Default::default(), &executor(), false)
        .unwrap();
    let read = store::run::Run::open(folder.path()).unwrap().config;
    assert!(read == old && read.repeated(&Request::default()).unwrap() == old);
}

#[test]
fn a_flight_succeeds_only_with_the_stages_of_its_leg_done() {
    // This pilot knows nothing of missions, so it lands whatever stages are left.
    let pilot = Pilot::hand_tuned(crate::pilot::policies::guidance::Law::Routed);
    let ending = |text: &str| {
        let flight = pilot.fly(&Arc::new(parse("test", text).unwrap().showcase(0).unwrap()), 0);
        (flight.ending.outcome, flight.ending.succeeded(), flight.is_won())
    };
    assert_eq!(ending("stage = [{ within = 90 }, { landed = true }]"), (Outcome::Landed, true, true));
    assert_eq!(ending("stage = [{ within = 0.1 }, { landed = true }]"), (Outcome::Landed, false, false));
    assert_eq!(ending("extends = 'tiny-moon'"), (Outcome::Landed, true, false), "the walk is left");
}

#[test]
fn a_pilot_that_is_given_more_senses_flies_as_before_and_explores_only_their_weights() {
    let sampler = store::scenario::open(&["scatter"]).unwrap().sampler;
    let pilot = store::formats::pilot::BuiltinPilot::Specialist.load().unwrap();
    let senses = Some("basic,mission".parse().unwrap());
    let request = Request { senses, optimizer: Some(OptimizerKind::Es), ..Request::default() };
    let config = RunConfig::from_pilot(&sampler.scenario, &request, &pilot).unwrap();
    let widened = Pilot { spec: config.spec.clone(), genes: config.first_genes.clone().unwrap() };
    let fuel_of = |pilot: &Pilot| {
        let mut episode = Episode::new(Arc::new(sampler.showcase(0).unwrap()));
        let mut controller = Controller::new(Arc::new(pilot.clone()), &episode.setup);
        episode.finish(|episode| controller.commands(episode)).local.fuel_used
    };
    assert!((fuel_of(&widened) - fuel_of(&pilot)).abs() < 0.1);

    let new_genes = config.search_settings().new_genes;
    assert!(!new_genes.is_empty() && new_genes.len() == widened.genes.len() - pilot.genes.len());
    let trainer = Trainer::new(config, Executor::new(Some(1)).unwrap()).unwrap();
    for (place, first) in widened.genes.iter().enumerate() {
        let change = |genome: usize| (trainer.population().genome(genome)[place] - first).abs();
        assert_eq!((0..40).map(change).fold(0.0, f32::max) > 0.5, new_genes.contains(&place), "{place}");
    }
}
