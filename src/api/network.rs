//! Networks whose genes the caller chooses.

use std::sync::Arc;

use super::{Look, Picture, Pilot, Scenario, Settings};
use crate::error::{Error, Result, refuse};
use crate::evolve::Population;
use crate::pictures::pilots::{pilot_picture, population_swarm};
use crate::pilot::policies::network::Wiring;
use crate::pilot::{PilotSpec, policies};
use crate::scene::lab::senses::{map_words, with_map_words};
use crate::store;
use crate::store::formats::pilot::{OwnFlight, SavedPilot};
use crate::train::config::RunConfig;
use crate::train::config::settings::{Genome, MAX_EPISODES, Request};
use crate::train::execution::executor::Executor;
use crate::train::ghosts::MAX_GHOSTS;
use crate::train::scoring::{Scores, Scoring};
use crate::words::counted;

/// The design of a pilot without its genes, and the fitness that it is trained by.
#[derive(Clone)]
pub struct Network(pub(super) Arc<RunConfig>);

/// What `Network::score` flies.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Trial {
    /// Flights for each genome.
    pub episodes: u64,
    /// Chooses the flights, which are never those of an evaluation.
    pub seed: u64,
    /// The names of measures, such as `fuel` or `leftmost`. Those of the path make it a few times slower.
    pub measures: Vec<String>,
    /// How many threads fly. Without it, all cores do.
    pub threads: Option<usize>,
}

/// One layer of a network: `activation(inputs × weights + biases)`.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Layer {
    /// There is a row for each input, end to end, and a column for each neuron.
    pub weights: Vec<f32>,
    /// There is one for each neuron.
    pub biases: Vec<f32>,
    /// `tanh`; `softsign`, which is `x / (1 + |x|)`; or `clip`, to ±1.
    pub activation: &'static str,
}

impl Layer {
    pub(super) fn all_of(network: &policies::network::Network, genes: &[f32]) -> Vec<Self> {
        let shape = network.shape();
        let layer = |layer: usize| {
            let neurons = 0..shape[layer + 1];
            let row = |from| neurons.clone().map(move |to| network.weight(genes, layer, from, to));
            Self {
                weights: (0..shape[layer]).flat_map(row).collect(),
                biases: neurons.clone().map(|to| network.bias(genes, layer, to)).collect(),
                activation: match network.wiring() {
                    Wiring::Plain => "tanh",
                    Wiring::Mirrored if layer + 2 == shape.len() => "clip",
                    Wiring::Mirrored => "softsign",
                },
            }
        };
        (0..shape.len() - 1).map(layer).collect()
    }
}

impl Default for Trial {
    fn default() -> Self {
        Self { episodes: 8, seed: 0, measures: Vec::new(), threads: None }
    }
}

impl Network {
    /// The network that training on the scenario would have with these settings.
    pub fn new(scenario: &Scenario, settings: &Settings) -> Result<Self> {
        let Request { senses, hidden, wiring, decide_every, objective, preset, .. } =
            settings.0.or(&scenario.training).request;
        let request = Request {
            senses,
            hidden,
            wiring,
            decide_every,
            objective,
            preset,
            genome: Some(Genome::Network),
            ..Request::default()
        };
        RunConfig::new(&scenario.sampler.scenario, &request).map(Self)
    }

    fn spec(&self) -> &PilotSpec {
        &self.0.spec
    }

    /// The length of a genome.
    pub fn gene_count(&self) -> usize {
        self.spec().gene_count()
    }

    /// The pilot that these genes make.
    pub fn pilot(&self, genes: &[f32]) -> Result<Pilot> {
        store::formats::pilot::check_genes(self.spec(), genes)?;
        let pilot = crate::pilot::Pilot { spec: self.spec().clone(), genes: genes.to_vec() };
        Ok(Pilot(SavedPilot { pilot, own_flight: OwnFlight::of(&self.0, u64::MAX) }))
    }

    fn population(&self, genomes: &[f32]) -> Result<Population> {
        for (index, genes) in genomes.chunks(self.gene_count()).enumerate() {
            store::formats::pilot::check_genes(self.spec(), genes)
                .map_err(|error| error.at(format_args!("genome {index}")))?;
        }
        Ok(Population::new(self.gene_count(), genomes.to_vec()))
    }

    /// Flies genomes, given end to end, all on the same flights. `carry_on` is asked often whether to go on,
    /// and if it says no, the result is `None`.
    pub fn score(
        &self,
        scenario: &Scenario,
        genomes: &[f32],
        trial: &Trial,
        carry_on: impl FnMut() -> bool,
    ) -> Result<Option<Scores>> {
        let Trial { episodes, seed, threads, .. } = *trial;
        if !(1..=MAX_EPISODES as u64).contains(&episodes) {
            refuse!("`episodes` must be from 1 to {MAX_EPISODES}, not {episodes}");
        }
        crate::train::config::presets::check_can_learn(&scenario.sampler.scenario)?;
        let named = |name: &String| {
            name.parse().map_err(|problem| Error::input(format!("`{name}` is not a measure: {problem}")))
        };
        let measures = &trial.measures.iter().map(named).collect::<Result<Vec<_>>>()?;
        let scoring = Scoring { config: &self.0, sampler: &scenario.sampler, seed, episodes, measures };
        scoring.run(&Executor::new(threads)?, &self.population(genomes)?, carry_on)
    }

    /// Draws genomes, given end to end, on the flight that `seed` draws. The fittest is white, if it is safe.
    pub fn ghosts(&self, scenario: &Scenario, genomes: &[f32], seed: u64, look: &Look) -> Result<Picture> {
        let (population, setup) = (self.population(genomes)?, scenario.sampler.showcase(seed)?);
        if !(1..=MAX_GHOSTS).contains(&population.size()) {
            refuse!("from 1 to {MAX_GHOSTS} genomes can be drawn, not {}", population.size());
        }
        let swarm = Arc::new(population_swarm(&Executor::new(None)?, &self.0, &population, setup));
        let line = format!("{}, on the flight of seed {seed}", counted(population.size(), "pilot"));
        let line = with_map_words(line, map_words(&self.0.spec));
        Picture::of(look, |framing| {
            pilot_picture(
                &swarm,
                [&scenario.sampler.scenario.name, &line],
                swarm.champion.outcome.is_safe(),
                framing,
            )
        })
    }
}
