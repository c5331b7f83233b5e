use super::*;
use crate::math::simd::SimdLevel;
use crate::pilot::Policy;
use crate::store;
use crate::store::formats::pilot::BuiltinPilot;
use crate::train::config::network_flags::SenseList;

fn task(scenario: &str, senses: &str) -> Task {
    let sampler = store::scenario::builtin(scenario).unwrap();
    let senses = senses.parse::<SenseList>().unwrap().senses(&sampler.scenario);
    Task::new(sampler, senses, vec![Channel::Throttle, Channel::Turn], 25).unwrap()
}

#[test]
fn many_environments_give_what_as_many_single_ones_do() {
    let cases = [
        ("scatter", "basic,textbook", 19),
        ("wilds", "route,rays,ground_near", 5),
        ("errands", "route,mission", 3),
        ("tiny-moon", "basic", 2),
        ("titan", "basic", 2),
    ];
    for ((scenario, senses, count), simd) in
        cases.into_iter().flat_map(|case| [(case, SimdLevel::SCALAR), (case, SimdLevel::widest())])
    {
        let mut many = Environments::new(task(scenario, senses), count, simd).unwrap();
        let mut singles: Vec<_> =
            (0..count).map(|_| SingleEnvironment::new(task(scenario, senses))).collect();
        let seeds: Vec<_> = (40..).take(count).map(Some).collect();
        many.reset(&seeds).unwrap();
        singles.iter_mut().zip(seeds).for_each(|(single, seed)| single.reset(seed).unwrap());
        let (mut random, mut steps, mut endings) =
            (Random::stream(1, Purpose::Breeding, 0, 0), vec![Step::default(); count], 0);
        while endings < 3 * count {
            let actions: Vec<f32> = (0..2 * count).map(|_| random.range(-1.5, 1.1) as f32).collect();
            many.step(&actions).unwrap();
            for ((single, step), action) in singles.iter_mut().zip(&mut steps).zip(actions.chunks(2)) {
                *step = match step.result {
                    Some(_) => single.reset(None).map(|()| Step::default()).unwrap(),
                    None => single.step(action).unwrap(),
                };
                endings += usize::from(step.result.is_some());
            }
            assert_eq!(many.steps, steps, "{scenario}");
            assert_eq!(
                many.observations,
                singles.iter().flat_map(|single| single.observation.clone()).collect::<Vec<_>>(),
                "{scenario}"
            );
        }
    }
}

#[test]
fn a_pilot_flies_the_same_flight_through_an_environment_and_its_rewards_add_up_to_its_fitness() {
    for (scenario, pilot) in [
        ("scatter", BuiltinPilot::Specialist),
        ("wilds", BuiltinPilot::Champion),
        ("titan", BuiltinPilot::Champion),
    ] {
        let (sampler, pilot) = (store::scenario::builtin(scenario).unwrap(), pilot.load().unwrap());
        let Policy::Network(network) = &pilot.spec.policy else { panic!() };
        let task = Task::new(
            sampler.clone(),
            network.senses().to_vec(),
            network.commands().to_vec(),
            pilot.spec.decide_every,
        );
        let mut environment = SingleEnvironment::new(task.unwrap());
        for seed in [Some(3), None, None] {
            environment.reset(seed).unwrap();
            let (episode, ..) = environment.so_far().unwrap();
            let mut total = environment.task.fitness.total(&episode.setup, &episode.out_of_time());
            let result = loop {
                let step =
                    environment.step(&network.outputs(&pilot.genes, &environment.observation)).unwrap();
                total += step.reward;
                if let Some(result) = step.result {
                    break result;
                }
                let (episode, ..) = environment.so_far().unwrap();
                let worth = environment.task.fitness.total(&episode.setup, &episode.out_of_time());
                assert!((total - worth).abs() < 1e-9, "{scenario}");
            };
            let flown = pilot.fly(&Arc::new(sampler.showcase(result.seed).unwrap()), result.seed);
            assert!(environment.recording().unwrap().ending == flown.ending, "{scenario}");
            assert!((total - result.fitness).abs() < 1e-9, "{scenario}");
        }
    }
}
