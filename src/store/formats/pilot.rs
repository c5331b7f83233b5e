//! Pilot files.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::manifest::StoredSettings;
use crate::choice::{Choice, choice};
use crate::error::{Result, refuse};
use crate::evolve::OptimizerKind;
use crate::pilot::policies::guidance::{GAINS, Law};
use crate::pilot::policies::network::{Network, Wiring};
use crate::pilot::policies::plan::Plan;
use crate::pilot::senses::Sense;
use crate::pilot::{Pilot, PilotSpec, Policy};
use crate::scenario::Scenario;
use crate::sim::craft::commands::Channel;
use crate::store::disk::files;
use crate::store::disk::kind;
use crate::store::disk::kind::Kind;
use crate::store::run;
use crate::store::scenario::builtin;
use crate::train::champion::Champion;
use crate::train::config::RunConfig;
use crate::train::config::settings::{Genome, MAX_DECIDE_EVERY};
use crate::train::flights::FlightPolicy;
use crate::words::counted;

const FORMAT: u32 = 1;
const MAX_GENE: f32 = 1e9;
const MAX_LAYERS: usize = 64;
const MAX_LAYER: usize = 100_000;

#[derive(Serialize, Deserialize)]
struct PilotFile {
    format: u32,
    #[serde(flatten)]
    spec: StoredSpec,
    /// This is for people to read. Only the `OwnFlight` is taken from it.
    #[serde(default)]
    trained: serde_json::Value,
    genes: Vec<f32>,
}

/// A `PilotSpec`, as pilot files and runs store it.
#[derive(Serialize, Deserialize)]
pub(super) struct StoredSpec {
    pub genome: Genome,
    pub senses: Vec<Sense>,
    pub commands: Vec<Channel>,
    pub decide_every: u32,
    /// A network's layers, a plan's timed segments, or the number of gains.
    pub shape: Vec<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub wiring: Option<Wiring>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time_scale: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub final_tilt: Option<f64>,
}

impl StoredSpec {
    pub fn blank(genome: Genome, decide_every: u32) -> Self {
        let (senses, commands, shape) = Default::default();
        Self {
            genome,
            senses,
            commands,
            decide_every,
            shape,
            wiring: None,
            time_scale: None,
            final_tilt: None,
        }
    }

    pub fn of(spec: &PilotSpec) -> Self {
        let blank =
            |genome| Self { commands: spec.channels().to_vec(), ..Self::blank(genome, spec.decide_every) };
        match &spec.policy {
            Policy::Network(network) => Self {
                senses: network.senses().to_vec(),
                shape: network.shape().to_vec(),
                wiring: Some(network.wiring()),
                ..blank(Genome::Network)
            },
            Policy::Plan(plan) => Self {
                shape: vec![plan.segments],
                time_scale: Some(plan.time_scale_s),
                final_tilt: Some(plan.final_tilt),
                ..blank(Genome::Plan)
            },
            Policy::Gains(law) => Self {
                senses: match law {
                    Law::OpenSky => Vec::new(),
                    Law::Routed => vec![Sense::RouteUp, Sense::RouteAcross],
                    Law::Mission => vec![Sense::RouteUp, Sense::RouteAcross, Sense::Laden],
                },
                shape: vec![GAINS.len()],
                ..blank(Genome::Gains)
            },
        }
    }

    pub fn restore(self) -> Result<PilotSpec> {
        let Self { senses, commands, decide_every, shape, .. } = self;
        if shape.len() > MAX_LAYERS || shape.iter().any(|&count| count > MAX_LAYER) {
            refuse!(
                "its shape {shape:?} is too large: it may have {MAX_LAYERS} numbers, of at most {MAX_LAYER}"
            );
        }
        let policy = match (self.genome, &shape[..], self.wiring, self.time_scale.zip(self.final_tilt)) {
            (Genome::Network, &[inputs, ref hidden @ .., outputs], Some(wiring), _) => {
                if (inputs, outputs) != (senses.len(), commands.len()) {
                    refuse!(
                        "its shape {shape:?} does not match its {} and {}",
                        counted(senses.len(), "sense"),
                        counted(commands.len(), "command")
                    );
                }
                Policy::Network(Network::new(senses, hidden, commands, wiring)?)
            }
            (Genome::Plan, &[segments], _, Some((time_scale_s, final_tilt))) => {
                if !(0.0..=1e9).contains(&time_scale_s) || !(0.0..=180.0).contains(&final_tilt) {
                    refuse!("its `time_scale` or `final_tilt` is out of range");
                }
                Policy::Plan(Plan { segments, time_scale_s, final_tilt })
            }
            (Genome::Gains, &[count], ..) if count == GAINS.len() && senses.contains(&Sense::Laden) => {
                Policy::Gains(Law::Mission)
            }
            (Genome::Gains, &[count], ..) if count == GAINS.len() => {
                Policy::Gains(if senses.contains(&Sense::RouteUp) { Law::Routed } else { Law::OpenSky })
            }
            _ => refuse!(
                "its shape {shape:?} does not fit its kind of genome, or a key that the kind needs is missing"
            ),
        };
        if !(1..=MAX_DECIDE_EVERY).contains(&decide_every) {
            refuse!("`decide_every` must be from 1 to {MAX_DECIDE_EVERY}, not {decide_every}");
        }
        Ok(PilotSpec { policy, decide_every })
    }
}

choice!(BuiltinPilot {
    Champion = "champion",
    Explorer = "explorer",
    Fighter = "fighter",
    Specialist = "specialist",
    Autopilot = "autopilot",
});

impl BuiltinPilot {
    /// The one to hand a flight to. The champion knows nothing of orbits or guns.
    pub fn for_scenario(scenario: &Scenario) -> Self {
        if scenario.is_plain() { Self::Champion } else { Self::Autopilot }
    }

    pub fn load(self) -> Result<Pilot> {
        match self {
            Self::Champion => parse(builtin::CHAMPION),
            Self::Explorer => parse(builtin::EXPLORER),
            Self::Fighter => parse(builtin::FIGHTER),
            Self::Specialist => parse(builtin::SPECIALIST),
            Self::Autopilot => Ok(Pilot::autopilot()),
        }
    }
}

/// The one flight that a plan, or a pilot of an archive, was evolved for. It is no use on any other.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct OwnFlight {
    /// The scenario's name.
    pub scenario: String,
    pub seed: u64,
}

impl OwnFlight {
    /// The flight of a run's pilots in that generation, or none if they train on many flights.
    pub fn of(config: &RunConfig, generation: u64) -> Option<Self> {
        let edit = config.edit_at(generation);
        (config.method.flights == FlightPolicy::Showcase).then(|| Self {
            scenario: edit.map_or(&config.scenario, |edit| &edit.scenario).name.clone(),
            seed: edit.map_or(config.settings.seed, |edit| edit.showcase_seed),
        })
    }

    /// Reads a pilot file's `trained`. Without the key `own_flight`, it follows from the run's settings.
    fn read(trained: &serde_json::Value) -> Option<Self> {
        Self::deserialize(&trained["own_flight"]).ok().or_else(|| {
            let settings = &trained["settings"];
            let keeps_archive =
                OptimizerKind::deserialize(&settings["optimizer"]).is_ok_and(OptimizerKind::keeps_archive);
            let own =
                Self { scenario: trained["scenario"].as_str()?.to_owned(), seed: settings["seed"].as_u64()? };
            (keeps_archive || settings["genome"] == Genome::Plan.name()).then_some(own)
        })
    }
}

/// A pilot, with what its file or its run says of where to fly it.
pub struct SavedPilot {
    pub pilot: Pilot,
    pub own_flight: Option<OwnFlight>,
}

impl SavedPilot {
    pub fn own_seed(&self) -> Option<u64> {
        self.own_flight.as_ref().map(|own| own.seed)
    }

    /// `own_seed`, if its own flight is one of this scenario.
    pub fn own_seed_on(&self, scenario: &Scenario) -> Option<u64> {
        self.own_flight.as_ref().filter(|own| own.scenario == scenario.name).map(|own| own.seed)
    }

    pub fn to_json(&self) -> String {
        let trained = self.own_flight.as_ref().map(|own| serde_json::json!({ "own_flight": own }));
        to_json(&self.pilot, trained.unwrap_or_default())
    }
}

/// `open`, for where the flight is already chosen.
pub fn load(name: impl AsRef<Path>) -> Result<Pilot> {
    open(name).map(|saved| saved.pilot)
}

/// A pilot file, a run or a `BuiltinPilot`. An existing file beats a built-in.
pub fn open(name: impl AsRef<Path>) -> Result<SavedPilot> {
    let name = name.as_ref();
    let path = match name.to_str().and_then(BuiltinPilot::named) {
        _ if name.is_file() => name.to_owned(),
        _ if run::is_run(name) => name.join(run::BEST),
        Some(builtin) => return builtin.load().map(|pilot| SavedPilot { pilot, own_flight: None }),
        _ if name.is_dir() => name.join(run::BEST),
        _ if name.exists() => name.to_owned(),
        _ if let Some((folder, id)) = crate::store::run::archive::split_name(name) => {
            return crate::store::run::archive::load_pilot(folder, id);
        }
        _ if builtin::scenarios().any(|scenario| name == Path::new(scenario.name)) => {
            refuse!(
                "`{}` is a scenario, not a pilot: `perilune train` evolves a pilot for it",
                name.display()
            )
        }
        _ => refuse!(
            "{}: there is no such pilot: give a pilot file, a run's folder, `champion`, `explorer`, `fighter`, `specialist` or `autopilot`",
            name.display()
        ),
    };
    let saved =
        files::read_text(&path).and_then(|text| parse_saved(&text).map_err(|error| error.at(path.display())));
    let mut saved = saved.map_err(|error| kind::explain(&path, Kind::Pilot, error))?;
    // Older pilot files do not show a run's edits, but its manifest does.
    if saved.own_flight.is_some()
        && let Ok(run) = run::Run::open(name)
    {
        saved.own_flight = OwnFlight::of(&run.config, run.saved_row()?.generation);
    }
    Ok(saved)
}

pub fn parse(text: &str) -> Result<Pilot> {
    parse_saved(text).map(|saved| saved.pilot)
}

fn parse_saved(text: &str) -> Result<SavedPilot> {
    let PilotFile { spec, genes, trained, .. } = files::parse_json(text, "pilot", FORMAT)?;
    let spec = spec.restore()?;
    check_genes(&spec, &genes)?;
    Ok(SavedPilot { pilot: Pilot { spec, genes }, own_flight: OwnFlight::read(&trained) })
}

pub fn check_genes(spec: &PilotSpec, genes: &[f32]) -> Result<()> {
    if genes.len() != spec.gene_count() {
        refuse!(
            "its shape {:?} needs {} genes, but it has {}",
            StoredSpec::of(spec).shape,
            spec.gene_count(),
            genes.len()
        );
    }
    match genes.iter().position(|gene| gene.is_nan() || gene.abs() > MAX_GENE) {
        Some(index) if genes[index].is_nan() => refuse!("gene {index} is NaN"),
        Some(index) => refuse!("gene {index} is too large: genes lie within ±{MAX_GENE}"),
        None => Ok(()),
    }
}

pub fn to_json(pilot: &Pilot, trained: serde_json::Value) -> String {
    let file =
        PilotFile { format: FORMAT, spec: StoredSpec::of(&pilot.spec), trained, genes: pilot.genes.clone() };
    serde_json::to_string_pretty(&file).unwrap_or_default() + "\n"
}

/// A pilot file's `trained`. It holds no clock time, path, thread count or limit.
pub fn provenance(config: &RunConfig, generation: u64) -> serde_json::Value {
    let settings = StoredSettings::abridged(&config.settings);
    let mut trained = serde_json::json!({ "scenario": config.scenario.name, "settings": settings, "generation": generation });
    // An edit in the lab may have changed the flight from that of the settings.
    let own = OwnFlight::of(config, generation);
    if own != OwnFlight::read(&trained) {
        trained["own_flight"] = serde_json::json!(own);
    }
    trained
}

/// A run's best pilot, with how it was trained.
pub fn champion_json(config: &RunConfig, Champion { genes, generation, tally }: &Champion) -> String {
    let mut trained = provenance(config, *generation);
    trained["validation"] = serde_json::json!({ "flights": tally.flights, "landed": tally.succeeded, "fitness": tally.fitness() });
    if matches!(config.spec.policy, Policy::Gains(_)) {
        let values = GAINS.iter().zip(genes).map(|(gain, &gene)| (gain.name, gain.value(f64::from(gene))));
        trained["gains"] = serde_json::json!(values.collect::<BTreeMap<_, _>>());
    }
    to_json(&Pilot { spec: config.spec.clone(), genes: genes.clone() }, trained)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn changed(key: &str, value: serde_json::Value) -> String {
        let mut file: serde_json::Value = serde_json::from_str(builtin::SPECIALIST).unwrap();
        file[key] = value;
        parse(&file.to_string()).unwrap_err().to_string()
    }

    #[test]
    fn a_plans_file_names_its_flight_even_after_an_edit() {
        use crate::train::config::Edit;
        use crate::train::config::settings::Request;
        let scenario = crate::store::scenario::builtin("scatter").unwrap().scenario;
        let request = Request { genome: Some(Genome::Plan), seed: Some(3), ..Request::default() };
        let edits = vec![Edit { generation: 5, scenario: Scenario::clone(&scenario), showcase_seed: 8 }];
        let config = RunConfig { edits, ..RunConfig::clone(&RunConfig::new(&scenario, &request).unwrap()) };
        let pilot = Pilot { spec: config.spec.clone(), genes: vec![0.0; config.spec.gene_count()] };
        let seed_at =
            |generation| parse_saved(&to_json(&pilot, provenance(&config, generation))).unwrap().own_seed();
        assert_eq!([4, 5].map(seed_at), [Some(3), Some(8)]);
        assert_eq!(parse_saved(builtin::CHAMPION).unwrap().own_seed(), None);
    }

    #[test]
    fn a_wrong_pilot_is_refused_with_the_reason() {
        use serde_json::json;
        assert!(changed("format", json!(2)).contains("update Perilune"));
        assert!(changed("genes", json!(vec![0; 50])).contains("but it has 50"));
        assert!(changed("shape", json!([3, 8, 2])).contains("does not match"));
        assert!(changed("senses", json!(["smell"])).contains("`smell`"));
        assert!(changed("decide_every", json!(0)).contains("decide_every"));
        assert!(parse(&builtin::CHAMPION[..200]).unwrap_err().to_string().contains("incomplete"));
    }
}
