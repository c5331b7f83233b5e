//! Flights that the caller steers, as reinforcement learning needs.

use std::collections::HashMap;
use std::sync::Arc;

use serde_json::json;

use super::{Flight, Look, Picture, Pilot, Scenario};
use crate::choice::Choice;
use crate::environment::{
    Account, CraftState, Environments, FlightSource, FlightState, OBSERVATION_LIMIT, Sampling,
    SingleEnvironment, Step, Task,
};
use crate::error::{Error, Result, refuse};
use crate::math::simd::SimdLevel;
use crate::pictures::clean::clean_picture;
use crate::pictures::flights::live_picture;
use crate::pilot::Policy;
use crate::pilot::senses::Sense;
use crate::pilot::senses::sensors::SensorSpec;
use crate::scenario::Handling;
use crate::scene::camera::{CLOSEST_M, FURTHEST_M};
use crate::sim::craft::commands::Channel;
use crate::sim::craft::tick::TICK_S;
use crate::snapshot::flight::Moment;
use crate::snapshot::scenery::Scenery;
use crate::train::config::RunConfig;
use crate::train::config::settings::{Genome, Request};

/// What an environment observes and takes. Whatever is left out is as for the scenario's default network.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Interface {
    /// Sets and senses, as `--senses` takes them. A list of single senses keeps its order.
    pub senses: Option<String>,
    /// The commands: any of `throttle`, `turn`, `side` and `hold`, and in a battle `fire` and `weapon`, with
    /// commas between them. The default is the first two.
    pub commands: Option<String>,
    /// The ticks of 0.02 s in a step.
    pub decide_every: Option<u32>,
    /// A flight's time runs out after this many steps, if the scenario's limit has not come first.
    pub max_steps: Option<u32>,
    /// The flights share this many grounds, none of which a test draws. Without it, each has its own.
    pub grounds: Option<u64>,
}

/// One flight at a time, which can be drawn and saved.
pub struct Environment(SingleEnvironment);

/// Many flights, stepped together. Each gives what an `Environment` with its seed would.
pub struct VectorEnvironment {
    environments: Environments,
    sampling: Sampling,
}

/// A moment of an environment's flight, to go back to.
#[derive(Clone)]
pub struct State(FlightState);

impl Interface {
    pub(super) fn resolve(&self, scenario: &Scenario) -> Result<(Arc<Task>, Arc<FlightSource>)> {
        let senses = self.senses.as_deref().map(str::parse).transpose().map_err(Error::input)?;
        let request = Request {
            genome: Some(Genome::Network),
            senses: senses.or(scenario.training.request.senses),
            decide_every: self.decide_every,
            ..Request::default()
        };
        let spec = &RunConfig::new(&scenario.sampler.scenario, &request)?.spec;
        let Policy::Network(network) = &spec.policy else { unreachable!("a network was asked for") };
        let singles = self
            .senses
            .as_deref()
            .and_then(|list| list.split(',').map(|name| Sense::named(name.trim())).collect());
        if self.max_steps == Some(0) {
            refuse!("a flight must have at least one step");
        }
        let time_limit_s =
            self.max_steps.map(|steps| f64::from(steps) * f64::from(spec.decide_every) * TICK_S);
        let source = FlightSource::new(&scenario.sampler, Sampling { grounds: self.grounds, time_limit_s })?;
        let senses: Vec<Sense> = singles.unwrap_or_else(|| network.senses().to_vec());
        // A policy that senses battles keeps its gun where there is none, as a curriculum may need.
        let has_gun =
            SensorSpec::of(&senses).sight.combat || source.scenario.members().any(|own| own.has_battle());
        Ok((Task::new(senses, self.channels(has_gun)?, spec.decide_every), source))
    }

    fn channels(&self, has_gun: bool) -> Result<Vec<Channel>> {
        let gunnery: &[Channel] = if has_gun { &[Channel::Fire, Channel::Weapon] } else { &[] };
        let known = [Channel::steering(Handling::Thrusters), gunnery].concat();
        let mut commands = Vec::new();
        for name in self.commands.as_deref().unwrap_or("throttle,turn").split(',').map(str::trim) {
            match known.iter().find(|channel| channel.name() == name && !commands.contains(*channel)) {
                Some(&channel) => commands.push(channel),
                None => refuse!(
                    "`{name}` cannot be a command here: give throttle, turn, side or hold, or in a battle fire or weapon, each at most once"
                ),
            }
        }
        Ok(commands)
    }
}

/// What was drawn for a flight, as JSON.
fn drawn(Account { seed, setup, .. }: &Account) -> String {
    let (scenario, start) = (&setup.scenario, setup.first_craft());
    let pads = setup.flat_frame().map(|frame| frame.ground().pads()).unwrap_or_default();
    let pads = pads.iter().map(|pad| json!({ "x": pad.centre.x, "y": pad.centre.y, "width": pad.width }));
    let pods = setup
        .pods
        .iter()
        .map(|pod| json!({ "x": pod.at.x, "y": pod.at.y, "mass": pod.mass, "rope": pod.rope }));
    json!({
        "seed": seed,
        "scenario": scenario.name,
        "landform": setup.traits.landform.map(Choice::name),
        "variations": setup.traits.variations,
        "world": scenario.world,
        "air": scenario.air,
        "craft": scenario.craft,
        "thrusters": scenario.thrusters,
        "sensors": scenario.sensors,
        "failure": scenario.failure,
        "start": { "x": start.x, "y": start.y, "vx": start.vx, "vy": start.vy, "angle": start.angle },
        "pads": pads.collect::<Vec<_>>(),
        "pods": pods.collect::<Vec<_>>(),
    })
    .to_string()
}

impl State {
    /// Text for `from_snapshot`, which then needs none of the scenario's files.
    pub fn snapshot(&self) -> String {
        self.0.snapshot()
    }

    /// Flies to the state that gave this `snapshot`. One from another version of Perilune is refused.
    pub fn from_snapshot(snapshot: &str) -> Result<Self> {
        FlightState::from_snapshot(snapshot).map(Self)
    }

    /// The craft at that moment.
    pub fn craft(&self) -> CraftState {
        self.0.craft()
    }
}

impl Environment {
    /// Every observation is within ± this.
    pub const OBSERVATION_LIMIT: f32 = OBSERVATION_LIMIT;

    /// It has no flight until it is reset.
    pub fn new(scenario: &Scenario, interface: &Interface) -> Result<Self> {
        interface.resolve(scenario).map(|(task, source)| Self(SingleEnvironment::new(task, source)))
    }

    /// The names of an observation's numbers.
    pub fn senses(&self) -> Vec<&'static str> {
        self.0.task.senses.iter().map(|sense| sense.name()).collect()
    }

    /// The names of an action's numbers.
    pub fn commands(&self) -> Vec<&'static str> {
        self.0.task.commands.iter().map(|channel| channel.name()).collect()
    }

    /// The ticks of 0.02 s in a step.
    pub fn decide_every(&self) -> u32 {
        self.0.task.decide_every()
    }

    /// Begins the flight of a seed, which is that of `perilune fly` unless grounds are shared. Without one, it
    /// begins the next of the series that the last seed began.
    pub fn reset(&mut self, seed: Option<u64>) -> Result<()> {
        self.0.reset(seed, None)
    }

    /// `reset`, with another scenario from now on. The senses and the commands stay as they are.
    pub fn reset_to(&mut self, scenario: &Scenario, seed: Option<u64>) -> Result<()> {
        self.0.reset(seed, Some(FlightSource::new(&scenario.sampler, self.0.source.sampling)?))
    }

    /// The seed of a flight in the series that `first` begins, counting from 0.
    pub fn seed_in_series(first: u64, index: u64) -> u64 {
        crate::environment::seed_in_series(first, index)
    }

    /// Holds an action for one step. Its numbers are clipped to ±1.
    pub fn step(&mut self, action: &[f32]) -> Result<Step> {
        self.0.step(action)
    }

    /// What the pilot senses now. It is empty until the first reset.
    pub fn observation(&self) -> &[f32] {
        self.0.state().map(|state| &state.observation[..]).unwrap_or_default()
    }

    /// The present moment of the flight.
    pub fn state(&self) -> Result<State> {
        self.0.state().cloned().map(State)
    }

    /// Goes on from a state of any environment with the same scenario and interface.
    pub fn restore(&mut self, state: &State) -> Result<()> {
        self.0.restore(&state.0)
    }

    /// The craft as it truly is.
    pub fn craft(&self) -> Result<CraftState> {
        self.0.state().map(FlightState::craft)
    }

    /// What was drawn for the flight, as JSON: its landform, its variations, its numbers, its start and its pads.
    pub fn drawn(&self) -> Result<String> {
        self.0.state().map(|state| drawn(&state.account))
    }

    /// The action that a pilot would take now, from its own senses.
    pub fn expert_action(&self, pilot: &Pilot) -> Result<Vec<f32>> {
        Ok(self.0.state()?.action_of(&Arc::new(pilot.0.pilot.clone())))
    }

    /// One that is not over is left to coast, or on a round world is stopped as out of time.
    pub fn flight(&self) -> Result<Flight> {
        Ok(Flight(self.0.state()?.clone().into_recording()))
    }

    /// Draws the flight as a player would see it now.
    pub fn picture(&self, look: &Look) -> Result<Picture> {
        self.with_moment(|moment| Picture::of(look, |framing| live_picture(moment, framing)))
    }

    /// Draws it for a policy that learns from pixels, with no instruments, sky or trail. With a `span` in metres
    /// the view follows the craft, and without one it stands still.
    pub fn clean_picture(&self, width: u32, height: u32, span: Option<f64>) -> Result<Picture> {
        if let Some(span) = span.filter(|span| !(CLOSEST_M..=FURTHEST_M).contains(span)) {
            refuse!("a view's span must be from {CLOSEST_M} to {FURTHEST_M:e} metres, not {span}");
        }
        let look = Look::new(width, height);
        self.with_moment(|moment| Picture::of(&look, |framing| clean_picture(moment, framing.size, span)))
    }

    fn with_moment(&self, draw: impl FnOnce(&Moment) -> Result<Picture>) -> Result<Picture> {
        let FlightState { account: Account { setup, seed, .. }, log: Some(log), .. } = self.0.state()? else {
            unreachable!("a single environment keeps a log")
        };
        let scenery = Scenery::of(setup);
        draw(&Moment::new(&setup.scenario, *seed, &scenery, log, log.last.time_s()))
    }
}

impl VectorEnvironment {
    /// It has no flights until it is reset, and uses the caller's thread alone.
    pub fn new(scenario: &Scenario, interface: &Interface, count: usize) -> Result<Self> {
        Self::with_threads(scenario, interface, count, 1)
    }

    /// `new`, on several threads. The results are the same for any number.
    pub fn with_threads(
        scenario: &Scenario,
        interface: &Interface,
        count: usize,
        threads: usize,
    ) -> Result<Self> {
        let (task, source) = interface.resolve(scenario)?;
        let sampling = source.sampling;
        Ok(Self {
            environments: Environments::new(task, source, count, threads, SimdLevel::chosen()?)?,
            sampling,
        })
    }

    /// Starts every flight, with a seed or none for each, as in `Environment::reset`.
    pub fn reset(&mut self, seeds: &[Option<u64>]) -> Result<()> {
        self.reset_some(seeds, None, None)
    }

    /// `reset`, of those that the mask chooses, and with a scenario for each from now on. The others ignore
    /// their seeds and their scenarios.
    pub fn reset_some(
        &mut self,
        seeds: &[Option<u64>],
        mask: Option<&[bool]>,
        scenarios: Option<&[&Scenario]>,
    ) -> Result<()> {
        let mut made: HashMap<*const Scenario, Result<Arc<FlightSource>>> = HashMap::new();
        let source = |&scenario: &&Scenario| {
            let make = || FlightSource::new(&scenario.sampler, self.sampling);
            made.entry(std::ptr::from_ref(scenario)).or_insert_with(make).clone()
        };
        let sources = scenarios.map(|scenarios| scenarios.iter().map(source).collect()).transpose()?;
        self.environments.reset(seeds, mask, sources)
    }

    /// Takes an action for each, end to end. One whose flight was over ignores its action, begins its next
    /// flight, and has no reward.
    pub fn step(&mut self, actions: &[f32]) -> Result<&[Step]> {
        self.environments.step(actions).map(|()| &self.environments.steps[..])
    }

    /// Each flight has one, and they lie end to end.
    pub fn observations(&self) -> &[f32] {
        &self.environments.observations
    }

    /// The present moment of each flight. It takes as long as flying them all again.
    pub fn states(&mut self) -> Result<Vec<State>> {
        Ok(self.environments.states()?.into_iter().map(State).collect())
    }

    /// Goes on from one state for all, or from one for each.
    pub fn restore(&mut self, states: &[&State]) -> Result<()> {
        self.environments.restore(&states.iter().map(|state| &state.0).collect::<Vec<_>>())
    }

    /// Each craft as it truly is.
    pub fn crafts(&mut self) -> Result<Vec<CraftState>> {
        self.environments.crafts()
    }

    /// For each flight, what `Environment::drawn` gives.
    pub fn drawn(&self) -> Result<Vec<String>> {
        Ok(self.environments.accounts()?.iter().map(drawn).collect())
    }

    /// The action that a pilot would take in each, end to end.
    pub fn expert_actions(&mut self, pilot: &Pilot) -> Result<Vec<f32>> {
        self.environments.actions_of(&Arc::new(pilot.0.pilot.clone()))
    }
}
