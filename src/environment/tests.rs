use super::*;
use crate::math::random::{Purpose, Random};
use crate::math::simd::SimdLevel;
use crate::pilot::Policy;
use crate::store;
use crate::store::formats::pilot::BuiltinPilot;
use crate::train::config::network_flags::SenseList;

fn source(scenario: &str) -> Arc<FlightSource> {
    FlightSource::new(&store::scenario::builtin(scenario).unwrap(), Sampling::default()).unwrap()
}

/// With `combat` among its senses, it works the gun.
fn task(source: &FlightSource, senses: &str, decide_every: u32) -> Arc<Task> {
    let gunnery: &[Channel] = if senses.contains("combat") { &[Channel::Fire, Channel::Weapon] } else { &[] };
    let commands = [&[Channel::Throttle, Channel::Turn], gunnery].concat();
    Task::new(senses.parse::<SenseList>().unwrap().senses(&source.scenario), commands, decide_every)
}

/// A vector, and as many single environments.
struct Twins {
    many: Environments,
    singles: Vec<SingleEnvironment>,
    random: Random,
}

impl Twins {
    fn new(
        task: &Arc<Task>,
        source: &Arc<FlightSource>,
        count: usize,
        threads: usize,
        simd: SimdLevel,
    ) -> Self {
        let mut many = Environments::new(task.clone(), source.clone(), count, threads, simd).unwrap();
        let mut singles: Vec<_> =
            (0..count).map(|_| SingleEnvironment::new(task.clone(), source.clone())).collect();
        let seeds: Vec<_> = (40..).take(count).map(Some).collect();
        many.reset(&seeds, None, None).unwrap();
        singles.iter_mut().zip(seeds).for_each(|(single, seed)| single.reset(seed, None).unwrap());
        Self { many, singles, random: Random::stream(1, Purpose::Breeding, 0, 0) }
    }

    /// Gives both the same random actions, and returns how many flights ended.
    fn step(&mut self, label: &str) -> usize {
        let each = self.many.task.commands.len();
        let actions: Vec<f32> =
            (0..each * self.singles.len()).map(|_| self.random.range(-1.5, 1.1) as f32).collect();
        self.many.step(&actions).unwrap();
        let step = |(single, action): (&mut SingleEnvironment, &[f32])| match single
            .state()
            .unwrap()
            .account
            .is_over
        {
            true => single.reset(None, None).map(|()| Step::default()).unwrap(),
            false => single.step(action).unwrap(),
        };
        let steps: Vec<Step> = self.singles.iter_mut().zip(actions.chunks(each)).map(step).collect();
        assert_eq!(self.many.steps, steps, "{label}");
        self.check(label);
        steps.iter().filter(|step| step.result.is_some()).count()
    }

    fn check(&mut self, label: &str) {
        let states = || self.singles.iter().map(|single| single.state().unwrap());
        let observations: Vec<f32> = states().flat_map(|state| state.observation.clone()).collect();
        assert_eq!(self.many.observations, observations, "{label}");
        assert_eq!(
            self.many.crafts().unwrap(),
            states().map(FlightState::craft).collect::<Vec<_>>(),
            "{label}"
        );
    }
}

const CASES: [(&str, &str, usize); 8] = [
    ("scatter", "basic,textbook", 19),
    ("wilds", "route,rays,ground_near", 5),
    ("errands", "route,mission", 3),
    ("tiny-moon", "basic", 2),
    ("titan", "basic", 2),
    ("unknown", "sight", 5),
    ("freight", "route,mission", 2),
    ("gauntlet", "route,combat", 2),
];

#[test]
fn many_environments_give_what_as_many_single_ones_do() {
    for (scenario, senses, count) in CASES {
        for (threads, simd) in [(2, SimdLevel::SCALAR), (1, SimdLevel::widest())] {
            let source = source(scenario);
            let (mut twins, mut endings) =
                (Twins::new(&task(&source, senses, 25), &source, count, threads, simd), 0);
            while endings < 3 * count {
                endings += twins.step(scenario);
            }
        }
    }
}

#[test]
fn a_restored_flight_goes_on_as_it_would_have_on_any_lane() {
    for (scenario, senses, count) in CASES {
        let source = source(scenario);
        // Decisions come often enough here for late senses to tell of several back.
        let mut twins = Twins::new(&task(&source, senses, 4), &source, count, 1, SimdLevel::widest());
        for steps in [1, 30, 150] {
            (0..steps).for_each(|_| _ = twins.step(scenario));
            let mut states = twins.many.states().unwrap();
            states[0] = FlightState::from_snapshot(&states[0].snapshot()).unwrap();
            twins.singles.iter().zip(&states).for_each(|(single, state)| {
                assert_eq!(single.state().unwrap().observation, state.observation, "{scenario}")
            });
            states.rotate_left(1);
            twins.many.restore(&states.iter().collect::<Vec<_>>()).unwrap();
            twins.singles.iter_mut().zip(&states).for_each(|(single, state)| single.restore(state).unwrap());
            twins.check(scenario);
        }
        (0..20).for_each(|_| _ = twins.step(scenario));
    }
}

#[test]
fn some_can_be_reset_to_other_scenarios_while_the_rest_fly_on() {
    let first = source("unknown");
    let mut twins = Twins::new(&task(&first, "basic", 5), &first, 4, 1, SimdLevel::widest());
    for (scenario, mask) in [
        ("scatter", [true, false, false, false]),
        ("tiny-moon", [false, true, false, false]),
        ("tiny-moon", [true, false, false, false]),
        ("wilds", [true, true, false, false]),
    ] {
        (0..10).for_each(|_| _ = twins.step(scenario));
        let next = source(scenario);
        twins.many.reset(&[None; 4], Some(&mask), Some(vec![next.clone(); 4])).unwrap();
        for (single, _) in twins.singles.iter_mut().zip(mask).filter(|(_, is_chosen)| *is_chosen) {
            single.reset(None, Some(next.clone())).unwrap();
        }
        twins.check(scenario);
    }
    (0..10).for_each(|_| _ = twins.step("the last"));
}

#[test]
fn shared_grounds_are_as_few_as_was_asked_and_none_is_a_test_flight_s() {
    let sampler = store::scenario::builtin("wilds").unwrap();
    let source = FlightSource::new(&sampler, Sampling { grounds: Some(3), time_limit_s: None }).unwrap();
    let ground =
        |setup: &crate::sim::setup::FlightSetup| setup.world().flat_ground().unwrap().points().to_vec();
    let mut grounds = Vec::new();
    for own in (0..30).map(|seed| ground(&source.draw(seed).unwrap().setup)) {
        grounds.extend((!grounds.contains(&own)).then_some(own));
    }
    assert_eq!(grounds.len(), 3);
    let unseen = |episode| sampler.draw(crate::train::evaluation::unseen_stream(0, episode), None).unwrap();
    assert!((0..30).all(|episode| !grounds.contains(&ground(&unseen(episode)))));
}

#[test]
fn a_pilot_flies_the_same_flight_through_an_environment_and_its_rewards_add_up_to_its_fitness() {
    for (scenario, pilot) in [
        ("scatter", BuiltinPilot::Specialist),
        ("wilds", BuiltinPilot::Champion),
        ("titan", BuiltinPilot::Champion),
        ("freight", BuiltinPilot::Champion),
        ("unknown", BuiltinPilot::Explorer),
        ("gauntlet", BuiltinPilot::Fighter),
    ] {
        let (source, pilot) = (source(scenario), pilot.load().unwrap());
        let Policy::Network(network) = &pilot.spec.policy else { panic!() };
        let task = Task::new(network.senses().to_vec(), network.commands().to_vec(), pilot.spec.decide_every);
        let mut environment = SingleEnvironment::new(task, source.clone());
        let worth = |state: &FlightState| source.fitness.total(&state.episode.setup, &state.episode.result());
        for seed in [Some(3), None, None] {
            environment.reset(seed, None).unwrap();
            let mut total = worth(environment.state().unwrap());
            let result = loop {
                let action = network.outputs(&pilot.genes, &environment.state().unwrap().observation);
                let step = environment.step(&action).unwrap();
                total += step.reward;
                assert!((total - worth(environment.state().unwrap())).abs() < 1e-9, "{scenario}");
                if let Some(result) = step.result {
                    break result;
                }
            };
            let flown = pilot.fly(&Arc::new(source.sampler.showcase(result.seed).unwrap()), result.seed);
            assert!(
                environment.state().unwrap().clone().into_recording().ending == flown.ending,
                "{scenario}"
            );
            assert!((total - result.fitness).abs() < 1e-9, "{scenario}");
        }
    }
}
