//! Runs that take their settings from an earlier run or from a pilot.

use std::sync::Arc;

use super::RunConfig;
use super::defaults::Case;
use super::network_flags::{HiddenLayers, SenseList, SenseSet};
use super::presets::{fitness, gunnery};
use super::settings::{Genome, Request, Settings};
use crate::error::{Error, Result, refuse};
use crate::pilot::policies::guidance::Law;
use crate::pilot::{Pilot, PilotSpec, Policy};
use crate::scenario::Scenario;

/// Larger steps would throw away what the pilot knows.
const STRENGTH_FROM_PILOT: f64 = 0.05;

impl RunConfig {
    pub fn starting_from(scenario: &Scenario, request: &Request, pilot: Option<&Pilot>) -> Result<Arc<Self>> {
        pilot.map_or_else(|| Self::new(scenario, request), |pilot| Self::from_pilot(scenario, request, pilot))
    }

    /// This run again, with its edits and with a request laid over it.
    pub fn repeated(&self, request: &Request) -> Result<Arc<Self>> {
        let (scenario, own, asked) = (&self.scenario, &self.settings, request.over(self.settings));
        let kind_of = |settings: &Settings| {
            (settings.preset, settings.genome, settings.senses, settings.optimizer.keeps_archive())
        };
        let is_same_kind = kind_of(&asked) == kind_of(own);
        let mut kept = if is_same_kind { Request::from(*own) } else { own_choices(own, scenario) };
        kept.episodes.take_if(|_| asked.genome == Genome::Plan || asked.optimizer.keeps_archive());
        kept.elites.take_if(|elites| *elites >= asked.population);

        let mut config = Self {
            edits: self.edits.clone(),
            ..Arc::unwrap_or_clone(Self::new(scenario, &request.or(&kept))?)
        };
        // Today's defaults may differ from those that the run was made with. A plan is shaped for its seed's flight.
        let shape_of = |settings: &Settings| {
            (settings.preset, settings.genome, settings.senses, settings.hidden, settings.wiring)
        };
        let is_same_flight = asked.genome != Genome::Plan || config.settings.seed == own.seed;
        if shape_of(&config.settings) == shape_of(own) && is_same_flight {
            config.spec.policy = self.spec.policy.clone();
            if is_same_kind
                && (config.settings.objective, config.settings.hard_flights)
                    == (own.objective, own.hard_flights)
            {
                config.method = self.method;
            }
        }
        if self.first_genes.is_some() && config.spec.policy != self.spec.policy {
            refuse!("this run went on from a pilot, so its genome, senses and layers cannot change");
        }
        Ok(Arc::new(Self { first_genes: self.first_genes.clone(), ..config }))
    }

    /// A run that goes on from a pilot, and so has its shape, with any senses that the request adds.
    pub fn from_pilot(scenario: &Scenario, request: &Request, pilot: &Pilot) -> Result<Arc<Self>> {
        let widened = with_added_senses(pilot, request, scenario)?;
        let pilot = widened.as_ref().unwrap_or(pilot);
        let own = request_for(&pilot.spec, scenario)?;
        let has_other_senses =
            request.senses.zip(own.senses).is_some_and(|(asked, own)| !asked.has_same_senses(own, scenario));
        let (asked, own_settings) = (request.or(&own).resolve(scenario)?, own.or(request).resolve(scenario)?);
        let is_other = |flag: &str| {
            ["genome", "hidden", "wiring"].contains(&flag) || (flag == "senses" && has_other_senses)
        };
        let mut pairs = asked.listed().into_iter().zip(own_settings.listed());
        if let Some(((flag, asked), (_, own))) = pairs.find(|(asked, own)| asked != own && is_other(&asked.0))
        {
            refuse!(
                "--{flag} {asked} is another shape than the --from pilot's, which has {own}: leave out --{flag} to go on with its own"
            );
        }
        let gentle = Request { mutation_strength: Some(STRENGTH_FROM_PILOT), ..own };
        let mut config = Arc::unwrap_or_clone(Self::new(scenario, &request.or(&gentle))?);
        config.spec.policy = pilot.spec.policy.clone();
        config.method.fitness = fitness(config.settings.objective, scenario, &config.spec);
        Ok(Arc::new(Self { first_genes: Some(pilot.genes.clone()), ..config }))
    }
}

/// None unless the pilot is a network, and the request has all of its senses and more.
fn with_added_senses(pilot: &Pilot, request: &Request, scenario: &Scenario) -> Result<Option<Pilot>> {
    let (Policy::Network(network), Some(asked)) = (&pilot.spec.policy, request.senses) else {
        return Ok(None);
    };
    let (own, mut senses) = (network.senses(), asked.senses(scenario));
    if senses.len() == own.len() || !own.iter().all(|sense| senses.contains(sense)) {
        return Ok(None);
    }
    senses.sort_by_key(|sense| sense.is_sided());
    let (network, genes) = network.widened(senses, gunnery(asked, scenario), &pilot.genes)?;
    Ok(Some(Pilot { spec: PilotSpec { policy: Policy::Network(network), ..pilot.spec }, genes }))
}

/// Another kind of run wants other defaults, so it keeps only the settings that were not left to them.
fn own_choices(own: &Settings, scenario: &Scenario) -> Request {
    let mut kind = Request { preset: Some(own.preset), genome: Some(own.genome), ..Request::default() };
    kind.senses = Some(own.senses).filter(|&own| own != Case::asked(&kind, scenario).senses);
    let optimizer = Some(own.optimizer).filter(|&own| own != Case::asked(&kind, scenario).optimizer);
    let usual = Case::of(own, scenario).settings(scenario, Some(own.population));
    Request { optimizer, ..kind }.or(&Request::between(&usual, own))
}

/// The flags that would give a pilot's design.
fn request_for(spec: &PilotSpec, scenario: &Scenario) -> Result<Request> {
    let base = Request { decide_every: Some(spec.decide_every), ..Request::default() };
    Ok(match &spec.policy {
        Policy::Network(network) => Request {
            genome: Some(Genome::Network),
            senses: Some(SenseList::naming(network.senses(), scenario)),
            hidden: Some(
                HiddenLayers::of(network.hidden()).map_err(|problem| Error::input(problem).at("--from"))?,
            ),
            wiring: Some(network.wiring()),
            ..base
        },
        Policy::Plan(_) => Request { genome: Some(Genome::Plan), ..base },
        Policy::Gains(law) => {
            let senses = match law {
                Law::OpenSky => SenseList::of(SenseSet::Basic),
                Law::Routed => SenseList::of(SenseSet::Route),
                Law::Mission => SenseList::of(SenseSet::Route).with(SenseSet::Mission),
            };
            Request { genome: Some(Genome::Gains), senses: Some(senses), ..base }
        }
    })
}
