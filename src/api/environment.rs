//! Flights that the caller steers, as reinforcement learning needs.

use super::{Flight, Look, Picture, Scenario};
use crate::choice::Choice;
use crate::environment::{Environments, OBSERVATION_LIMIT, SingleEnvironment, Step, Task};
use crate::error::{Error, Result, refuse};
use crate::math::simd::SimdLevel;
use crate::pictures::flights::live_picture;
use crate::pilot::Policy;
use crate::pilot::senses::Sense;
use crate::scenario::Handling;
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
    /// The commands: any of `throttle`, `turn`, `side` and `hold`, with commas between them. The default is the
    /// first two.
    pub commands: Option<String>,
    /// The ticks of 0.02 s in a step.
    pub decide_every: Option<u32>,
    /// A flight's time runs out after this many steps, if the scenario's limit has not come first.
    pub max_steps: Option<u32>,
}

/// One flight at a time, which can be drawn and saved.
pub struct Environment(SingleEnvironment);

/// Many flights, stepped together on one thread. Each gives what an `Environment` with its seed would.
pub struct VectorEnvironment(Environments);

impl Interface {
    fn task(&self, scenario: &Scenario) -> Result<Task> {
        let senses = self.senses.as_deref().map(str::parse).transpose().map_err(Error::input)?;
        let request = Request {
            genome: Some(Genome::Network),
            senses,
            decide_every: self.decide_every,
            ..Request::default()
        };
        let spec = &RunConfig::new(&scenario.sampler.scenario, &request)?.spec;
        let Policy::Network(network) = &spec.policy else { unreachable!("a network was asked for") };
        let singles = self
            .senses
            .as_deref()
            .and_then(|list| list.split(',').map(|name| Sense::named(name.trim())).collect());
        let known = Channel::steering(Handling::Thrusters);
        let mut commands = Vec::new();
        for name in self.commands.as_deref().unwrap_or("throttle,turn").split(',').map(str::trim) {
            match known
                .iter()
                .find(|channel| channel.name() == name)
                .filter(|channel| !commands.contains(*channel))
            {
                Some(&channel) => commands.push(channel),
                None => refuse!(
                    "`{name}` cannot be a command here: give throttle, turn, side or hold, each at most once"
                ),
            }
        }
        let mut sampler = scenario.sampler.clone();
        if let Some(steps) = self.max_steps {
            let is_slung = |own: &crate::scenario::Scenario| {
                own.combat.as_ref().is_some_and(|combat| combat.helm.is_some())
            };
            if steps == 0 {
                refuse!("a flight must have at least one step");
            } else if sampler.scenario.members().any(is_slung) {
                refuse!(
                    "this scenario's clock runs while the craft is slung under an airship, so it cannot limit the steps: give make_vec vectorization_mode='sync', or count them yourself"
                );
            }
            sampler = sampler.with_time_limit(f64::from(steps) * f64::from(spec.decide_every) * TICK_S);
        }
        Task::new(sampler, singles.unwrap_or_else(|| network.senses().to_vec()), commands, spec.decide_every)
    }
}

impl Environment {
    /// Every observation is within ± this.
    pub const OBSERVATION_LIMIT: f32 = OBSERVATION_LIMIT;

    /// It has no flight until it is reset.
    pub fn new(scenario: &Scenario, interface: &Interface) -> Result<Self> {
        interface.task(scenario).map(SingleEnvironment::new).map(Self)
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

    /// Begins the flight that `perilune fly` draws for a seed. Without one, it begins the next of the series
    /// that the last seed began.
    pub fn reset(&mut self, seed: Option<u64>) -> Result<()> {
        self.0.reset(seed)
    }

    /// The seed of a flight in the series that `first` begins, counting from 0.
    pub fn seed_in_series(first: u64, index: u64) -> u64 {
        crate::environment::seed_in_series(first, index)
    }

    /// Holds an action for one step. Its numbers are clipped to ±1.
    pub fn step(&mut self, action: &[f32]) -> Result<Step> {
        self.0.step(action)
    }

    /// What the pilot senses after the last reset or step.
    pub fn observation(&self) -> &[f32] {
        &self.0.observation
    }

    /// One that is not over is left to coast, or on a round world is stopped as out of time.
    pub fn flight(&self) -> Result<Flight> {
        self.0.recording().map(Flight)
    }

    /// Draws the flight as a player would see it now.
    pub fn picture(&self, look: &Look) -> Result<Picture> {
        let (episode, log, seed) = self.0.so_far()?;
        let scenery = Scenery::of(&episode.setup);
        let moment = Moment::new(&episode.setup.scenario, seed, &scenery, log, log.last.time_s());
        Picture::of(look, |framing| live_picture(&moment, framing))
    }
}

impl VectorEnvironment {
    /// It has no flights until it is reset.
    pub fn new(scenario: &Scenario, interface: &Interface, count: usize) -> Result<Self> {
        Environments::new(interface.task(scenario)?, count, SimdLevel::chosen()?).map(Self)
    }

    /// Starts every flight, with a seed or none for each, as in `Environment::reset`.
    pub fn reset(&mut self, seeds: &[Option<u64>]) -> Result<()> {
        self.0.reset(seeds)
    }

    /// Takes an action for each, end to end. One whose flight was over ignores its action, begins its next
    /// flight, and has no reward.
    pub fn step(&mut self, actions: &[f32]) -> Result<&[Step]> {
        self.0.step(actions).map(|()| &self.0.steps[..])
    }

    /// Each flight has one, and they lie end to end.
    pub fn observations(&self) -> &[f32] {
        &self.0.observations
    }
}
