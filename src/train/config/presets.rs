//! The one place where a request is resolved against the defaults, into what a run stores.

use std::sync::Arc;

use super::defaults::{Case, Defaults};
use super::network_flags::{SenseList, SenseSet};
use super::settings::{Genome, Limits, Objective, Preset, Request, Settings, Switch};
use super::{Method, RunConfig};
use crate::error::{Error, Result, refuse};
use crate::evolve::OptimizerKind;
use crate::evolve::selection::Selection;
use crate::pilot::policies::guidance::Law;
use crate::pilot::policies::network::{Network, Wiring};
use crate::pilot::policies::plan::Plan;
use crate::pilot::senses::surroundings::Sight;
use crate::pilot::{PilotSpec, Policy};
use crate::scenario::{Handling, Scenario, Weights, WorldSpec};
use crate::sim::craft::commands::Channel;
use crate::sim::setup::sampler::FlightSampler;
use crate::train::champion::ChampionPolicy;
use crate::train::endless::FEWEST_EPISODES;
use crate::train::fitness::Fitness;
use crate::train::fitness::measures::{Measure, MeasurePair};
use crate::train::flights::FlightPolicy;

/// The grounds that a run shares have about this many segments in all, and number from 4 to 256.
const SHARED_SEGMENTS: u64 = 150_000;
/// When choosing a champion, a failed flight counts this much worse than its fitness says.
const FAILURE_COST: f64 = 5.0;
/// The objective `land` cares a little for fuel. A pilot that sees would creep along its route for minutes,
/// and so learn from few flights, unless fuel counted for more.
const LANDING_FUEL: f64 = 0.06;
const LANDING_FUEL_WITH_SIGHT: f64 = 0.8;
const LANDING_FUEL_UNDER_FIRE: f64 = 0.3;

/// A pilot that cannot see has no way to a pad under rock or in wild country.
pub fn usual_senses(preset: Preset, scenario: &Scenario) -> SenseList {
    let needs_route = |member: &Scenario| {
        let is_roofed = || {
            let showcase = FlightSampler::new(member.clone()).ok()?.example().ok()?;
            Some(showcase.landing_frame()?.is_roofed())
        };
        !member.terrain.landforms.is_empty() || is_roofed() == Some(true)
    };
    let route = SenseList::of(SenseSet::Route);
    let senses = match preset {
        Preset::Textbook => return SenseList::of(SenseSet::Textbook),
        _ if has_missions(scenario) => route.with(SenseSet::Mission),
        _ if !scenario.is_round() && (scenario.has_battle() || scenario.members().any(needs_route)) => route,
        _ => SenseList::of(SenseSet::Basic),
    };
    let additions =
        [(SenseSet::Approach, needs_approach(scenario)), (SenseSet::Combat, scenario.has_battle())];
    additions.into_iter().filter(|(_, is_needed)| *is_needed).fold(senses, |list, (set, _)| list.with(set))
}

/// Whether most flights need the engine pointed, and not only leaned on: in weak gravity, or from a fast approach.
///
/// A random network that falls and leans lands near its pad, and evolution improves on that. On these flights it has
/// nothing to improve on, since only the right balance of distance and speed comes near.
fn needs_approach(scenario: &Scenario) -> bool {
    const FLIGHTS: u64 = 16;
    const MOST_THRUST_TO_WEIGHT: f64 = 6.0;
    /// This is a share of the speed that the engine can take off within the flight's typical length.
    const FASTEST_DRIFT: f64 = 0.7;
    let Ok(sampler) = FlightSampler::new(scenario.clone()) else { return false };
    let is_pointed = |&seed: &u64| {
        let frame = sampler.showcase(seed).ok().and_then(|setup| setup.flat_frame().cloned());
        frame.is_some_and(|frame| {
            frame.scenario.craft.first_acceleration() > MOST_THRUST_TO_WEIGHT * frame.world.gravity
                || f64::from(frame.start.vx.abs()) > FASTEST_DRIFT * frame.scales.speed
        })
    };
    !scenario.is_round() && 2 * (0..FLIGHTS).filter(is_pointed).count() as u64 >= FLIGHTS
}

/// Whether in their ground, their craft or their start. The timing of gusts does not count.
fn flights_differ(scenario: &Scenario) -> bool {
    let mut calm = scenario.clone();
    calm.air.gusts = 0.0;
    let is_fixed = |sampler: FlightSampler| {
        (1..4).all(|seed| sampler.draws_alike([0, seed].map(FlightSampler::showcase_stream)))
    };
    // A few draws could miss a rare variation, or a rare member of a mix.
    scenario.world.evolves
        || !scenario.sometimes.is_empty()
        || !scenario.mix.is_empty()
        || !FlightSampler::new(calm).is_ok_and(is_fixed)
}

fn has_missions(scenario: &Scenario) -> bool {
    scenario.world.evolves || scenario.members().any(Scenario::is_mission)
}

impl Case {
    pub(super) fn asked(request: &Request, scenario: &Scenario) -> Self {
        let preset = request.preset.unwrap_or(Preset::Default);
        let has_battle = scenario.has_battle();
        // Blind spots are places, which a plan can learn and a network, sensing only its pad, hardly can.
        // An archive is of one flight, whatever others the scenario has.
        let wants_plan = || {
            preset == Preset::Default
                && request.episodes.is_none_or(|count| count == 1)
                && (request.optimizer.is_some_and(OptimizerKind::keeps_archive)
                    || (has_battle && !has_missions(scenario) && !flights_differ(scenario)))
        };
        let genome =
            request.genome.unwrap_or_else(|| if wants_plan() { Genome::Plan } else { Genome::Network });
        let usual = || {
            if genome == Genome::Plan && preset == Preset::Default {
                SenseList::of(SenseSet::Basic)
            } else {
                usual_senses(preset, scenario)
            }
        };
        let senses = request.senses.unwrap_or_else(usual);
        let sight = if genome == Genome::Plan { Sight::default() } else { senses.sight(scenario) };
        let sees = sight != Sight::default();
        let is_one_mission = has_missions(scenario) && !flights_differ(scenario);
        // Being seen, or passing a waypoint on the only flight, makes a cliff in fitness. The GA crosses those soonest.
        let optimizer = request.optimizer.unwrap_or(match genome {
            Genome::Plan if !has_battle => OptimizerKind::Cma,
            Genome::Network if sees && preset == Preset::Default && !is_one_mission => OptimizerKind::Es,
            _ => OptimizerKind::Ga,
        });
        Self {
            preset,
            genome,
            optimizer,
            is_plain: scenario.is_plain(),
            has_battle,
            is_one_mission,
            is_endless: scenario.world.evolves,
            senses,
            sight,
            sees,
        }
    }

    pub(super) fn of(settings: &Settings, scenario: &Scenario) -> Self {
        Self::asked(&Request::from(*settings), scenario)
    }

    pub(super) fn settings(self, scenario: &Scenario, population: Option<usize>) -> Settings {
        let (Self { preset, genome, optimizer, .. }, usual) = (self, self.defaults());
        let Defaults {
            episodes, decide_every, mutation_rate, mutation_strength, tournament, crossover, ..
        } = usual;
        let own_objective = if scenario.objective.is_some() { Objective::Scenario } else { Objective::Land };
        Settings {
            seed: 0,
            preset,
            genome,
            optimizer,
            objective: usual.objective.unwrap_or(own_objective),
            population: usual.population,
            episodes,
            decide_every,
            mutation_rate,
            mutation_strength,
            mutation_decay: usual.mutation_decay,
            hard_flights: usual.hard_flights,
            selection: Selection::Tournament,
            elites: usual.elites.min(population.unwrap_or(usual.population) / 4),
            tournament,
            crossover,
            senses: self.senses,
            hidden: usual.hidden,
            wiring: usual.wiring,
            behaviour: MeasurePair::SIDES,
            trade: MeasurePair::FUEL_AND_SPEED,
        }
    }
}

impl Request {
    pub fn resolve(&self, scenario: &Scenario) -> Result<Settings> {
        let settings = self.over(Case::asked(self, scenario).settings(scenario, self.population));
        if settings.objective == Objective::Scenario && scenario.objective.is_none() {
            refuse!("--objective scenario needs an [objective] table in the scenario");
        }
        let has_clearance = settings.measures().is_some_and(|pair| pair.contains(&Measure::Clearance));
        if has_clearance && scenario.is_round() {
            refuse!("`clearance` is measured only over flat ground, and {} is round", scenario.name);
        }
        let sight = settings.senses.sight(scenario);
        if settings.genome == Genome::Gains && sight.rays && !sight.route {
            refuse!(
                "`--genome gains` follows the route, so it cannot fly by `sight` or `rays`: give `--senses route`"
            );
        }
        if sight.combat && !scenario.has_battle() && !scenario.world.evolves {
            refuse!(
                "the senses `combat` are of turrets and shots, and {} has no battle: a pilot with them trains only in one, such as `gauntlet`",
                scenario.name
            );
        }
        let has_one_flight = settings.genome == Genome::Plan || settings.optimizer.keeps_archive();
        if scenario.world.evolves && (has_one_flight || settings.episodes < FEWEST_EPISODES) {
            refuse!(
                "the worlds of {} evolve, so each generation flies at least {FEWEST_EPISODES} of them: plans, archives and fewer `--episodes` need another scenario, such as one that `export` makes of a world",
                scenario.name
            );
        }
        settings.check()?;
        Ok(settings)
    }
}

impl Limits {
    pub fn usual(settings: &Settings, scenario: &Scenario) -> Self {
        let Defaults { generations, steps_per_genome, .. } = Case::of(settings, scenario).defaults();
        Self {
            generations: Some(generations),
            steps: steps_per_genome.map(|steps| steps * settings.population as u64),
        }
    }
}

pub fn check_can_learn(scenario: &Scenario) -> Result<()> {
    match scenario.members().find(|member| member.bodies.as_ref().is_some_and(Vec::is_empty)) {
        Some(empty) => refuse!("{} has nothing to land on, so there is nothing to learn", empty.name),
        None => Ok(()),
    }
}

impl RunConfig {
    pub fn new(scenario: &Scenario, request: &Request) -> Result<Arc<Self>> {
        check_can_learn(scenario)?;
        let settings = request.resolve(scenario)?;
        let case = Case::of(&settings, scenario);
        let mut defaults = case.defaults();
        if let FlightPolicy::Sampled(sampling) = &mut defaults.flights {
            if case.sees {
                let segments = scenario.members().map(|member| member.terrain.segments).fold(1, usize::max);
                sampling.shared_grounds = Some((SHARED_SEGMENTS / segments as u64).clamp(4, 256));
            }
            if settings.hard_flights == Switch::Off {
                sampling.search_rounds = 0;
            }
        }
        let spec = PilotSpec {
            policy: policy(&settings, scenario, &defaults)?,
            decide_every: settings.decide_every,
        };
        settings.check_size(spec.gene_count())?;
        let failure_cost = if settings.objective == Objective::Textbook { 0.0 } else { FAILURE_COST };
        let method = Method {
            flights: defaults.flights,
            champion: match defaults.flights {
                FlightPolicy::Showcase => ChampionPolicy::BestOnShowcase,
                _ => ChampionPolicy::Validated { failure_cost, with_centre: defaults.validates_centre },
            },
            fitness: fitness(settings.objective, scenario, &spec),
            counts_stages: true,
            widens_cma: true,
            settling: defaults.settling,
            noise: defaults.noise,
            restart_after: defaults.restart_after,
        };
        Ok(Arc::new(Self {
            scenario: scenario.clone(),
            settings,
            spec,
            method,
            first_genes: None,
            edits: Vec::new(),
        }))
    }

    /// A run that flies nothing but its showcase, which it learns far sooner than a whole scenario.
    pub fn on_showcase(scenario: &Scenario, request: &Request) -> Result<Arc<Self>> {
        let genome = request.genome.or((scenario.has_battle()).then_some(Genome::Plan));
        let scenario =
            &Scenario { world: WorldSpec { evolves: false, ..scenario.world }, ..scenario.clone() };
        let mut config =
            Arc::unwrap_or_clone(Self::new(scenario, &Request { episodes: Some(1), genome, ..*request })?);
        (config.method.flights, config.method.champion) =
            (FlightPolicy::Showcase, ChampionPolicy::BestOnShowcase);
        // On one flight the way in is soon found by chance, and what counts is to come down softly.
        if let Fitness::Search(weights) = config.method.fitness {
            config.method.fitness = Fitness::Routed(weights);
        }
        Ok(Arc::new(config))
    }
}

fn policy(settings: &Settings, scenario: &Scenario, defaults: &Defaults) -> Result<Policy> {
    Ok(match settings.genome {
        Genome::Network => Policy::Network(network(settings, scenario)?),
        Genome::Plan => {
            let showcase = FlightSampler::new(scenario.clone())?.showcase(settings.seed)?;
            let frame =
                showcase.landing_frame().ok_or_else(|| Error::input("there is nothing to land on"))?;
            Policy::Plan(Plan::suited_to(frame, defaults.plan_segments))
        }
        Genome::Gains if settings.senses.sight(scenario).mission => Policy::Gains(Law::Mission),
        Genome::Gains => {
            Policy::Gains(if settings.senses.sees(scenario) { Law::Routed } else { Law::OpenSky })
        }
    })
}

fn network(settings: &Settings, scenario: &Scenario) -> Result<Network> {
    let mut senses = settings.senses.senses(scenario);
    if settings.wiring == Wiring::Mirrored {
        senses.sort_by_key(|sense| sense.is_sided());
    }
    let has_thrusters = scenario.may_have(|flight| flight.craft.handling == Handling::Thrusters);
    let handling = if has_thrusters && settings.preset == Preset::Default {
        Handling::Thrusters
    } else {
        Handling::Direct
    };
    let commands = [Channel::steering(handling), gunnery(settings.senses, scenario)].concat();
    Network::new(senses, &settings.hidden.counts(), commands, settings.wiring)
        .map_err(|error| error.at(format!("--hidden {}", settings.hidden)))
}

/// A network that senses the battle works its own gun.
pub(super) fn gunnery(senses: SenseList, scenario: &Scenario) -> &'static [Channel] {
    let carried = scenario.members().filter_map(|member| Some(member.combat.as_ref()?.weapons.len())).max();
    match carried.filter(|_| senses.sight(scenario).combat) {
        None | Some(0) => &[],
        Some(1) => &[Channel::Fire],
        Some(_) => &[Channel::Fire, Channel::Weapon],
    }
}

fn weights(objective: Objective, scenario: &Scenario, sees: bool) -> Weights {
    let fuel = match (sees, scenario.has_battle()) {
        (false, _) => LANDING_FUEL,
        (true, false) => LANDING_FUEL_WITH_SIGHT,
        (true, true) => LANDING_FUEL_UNDER_FIRE,
    };
    let landing = Weights { fuel, ..Weights::default() };
    match objective {
        Objective::Land | Objective::Textbook => landing,
        Objective::Fuel => Weights { fuel: 1.0, ..Weights::default() },
        Objective::Time => Weights { time: 1.0, ..Weights::default() },
        Objective::Precision => Weights { precision: 1.0, ..landing },
        Objective::Scenario => scenario.objective.unwrap_or(landing),
    }
}

pub(super) fn fitness(objective: Objective, scenario: &Scenario, spec: &PilotSpec) -> Fitness {
    match spec.policy {
        _ if objective == Objective::Textbook => Fitness::Textbook,
        Policy::Plan(Plan { time_scale_s, .. }) if !has_missions(scenario) => {
            Fitness::Plan { weights: weights(objective, scenario, false), time_scale_s }
        }
        _ => sampled_fitness(objective, scenario, spec.sight()),
    }
}

fn sampled_fitness(objective: Objective, scenario: &Scenario, sight: Sight) -> Fitness {
    let sees = sight != Sight::default();
    let weights = weights(objective, scenario, sees);
    if scenario.has_battle() || scenario.world.evolves {
        return Fitness::Combat(weights);
    }
    if sight.lookout && !sight.route {
        return Fitness::Search(weights);
    }
    if has_missions(scenario) {
        return Fitness::Mission(weights);
    }
    if sees { Fitness::Routed(weights) } else { Fitness::Graded(weights) }
}

/// That of a network which is trained on the scenario with no flags.
pub fn usual_fitness(scenario: &Scenario) -> Fitness {
    sampled_fitness(Objective::Scenario, scenario, usual_senses(Preset::Default, scenario).sight(scenario))
}
