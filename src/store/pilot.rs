//! Pilot files.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{builtin, files, run};
use crate::error::{Error, Result, refuse};
use crate::pilot::guidance::GAINS;
use crate::pilot::network::{Network, Wiring};
use crate::pilot::plan::Plan;
use crate::pilot::senses::Sense;
use crate::pilot::{Design, Pilot, Policy};
use crate::sim::commands::Channel;
use crate::train::settings::{Genome, MAX_DECIDE_EVERY};
use crate::train::trainer::Trainer;

const FORMAT: u32 = 1;
const MAX_GENE: f32 = 1e9;

#[derive(Serialize, Deserialize)]
struct PilotFile {
    format: u32,
    genome: Genome,
    senses: Vec<Sense>,
    commands: Vec<Channel>,
    decide_every: u32,
    /// A network's layers, a plan's timed segments, or the number of gains.
    shape: Vec<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    wiring: Option<Wiring>,
    #[serde(skip_serializing_if = "Option::is_none")]
    time_scale: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    final_tilt: Option<f64>,
    /// For people to read; flying needs nothing in it.
    #[serde(default)]
    trained: serde_json::Value,
    genes: Vec<f32>,
}

/// A pilot file, a run, `champion` or `autopilot`. An existing file beats a built-in.
pub fn load(name: impl AsRef<Path>) -> Result<Pilot> {
    let name = name.as_ref();
    let path = match name.to_str() {
        _ if name.is_file() => name.to_owned(),
        _ if run::is_run(name) => name.join(run::BEST),
        Some("autopilot") => return Ok(Pilot::autopilot()),
        Some("champion") => return champion(),
        _ if name.is_dir() => name.join(run::BEST),
        _ if name.exists() => name.to_owned(),
        _ => refuse!(
            "{}: there is no such pilot: give a pilot file, a run's folder, `champion` or `autopilot`",
            name.display()
        ),
    };
    parse(&files::read_text(&path)?).map_err(|error| error.at(path.display()))
}

pub fn champion() -> Result<Pilot> {
    parse(builtin::CHAMPION)
}

pub fn parse(text: &str) -> Result<Pilot> {
    let file: PilotFile = files::parse_json(text, "pilot", FORMAT)?;
    let PilotFile { senses, commands, decide_every, shape, genes, .. } = file;
    let fits = |count: usize| count <= genes.len();
    let policy = match (file.genome, &shape[..], file.wiring, file.time_scale.zip(file.final_tilt)) {
        (Genome::Network, &[inputs, hidden, outputs], Some(wiring), _) if fits(hidden) => {
            if (inputs, outputs) != (senses.len(), commands.len()) {
                refuse!(
                    "its shape {shape:?} does not match its {} senses and {} commands",
                    senses.len(),
                    commands.len()
                );
            }
            Policy::Network(Network::new(senses, hidden, commands, wiring).map_err(Error::input)?)
        }
        (Genome::Plan, &[segments], _, Some((time_scale_s, final_tilt))) if fits(segments) => {
            if !(0.0..=1e9).contains(&time_scale_s) || !(0.0..=180.0).contains(&final_tilt) {
                refuse!("its `time_scale` or `final_tilt` is out of range");
            }
            Policy::Plan(Plan { segments, time_scale_s, final_tilt })
        }
        (Genome::Gains, &[count], ..) if count == GAINS.len() => Policy::Gains,
        _ => refuse!(
            "its shape {shape:?} does not fit its kind of genome, or a key that the kind needs is missing"
        ),
    };
    let design = Design { policy, decide_every };
    if genes.len() != design.gene_count() {
        refuse!("its shape {shape:?} needs {} genes, but it has {}", design.gene_count(), genes.len());
    }
    if let Some(index) = genes.iter().position(|gene| gene.abs() > MAX_GENE) {
        refuse!("gene {index} is too large: genes lie within ±{MAX_GENE}");
    }
    if !(1..=MAX_DECIDE_EVERY).contains(&decide_every) {
        refuse!("`decide_every` must be from 1 to {MAX_DECIDE_EVERY}, not {decide_every}");
    }
    Ok(Pilot { design, genes })
}

pub fn to_json(pilot: &Pilot, trained: serde_json::Value) -> String {
    let mut file = PilotFile {
        format: FORMAT,
        genome: Genome::Gains,
        senses: Vec::new(),
        commands: pilot.design.channels().to_vec(),
        decide_every: pilot.design.decide_every,
        shape: vec![GAINS.len()],
        wiring: None,
        time_scale: None,
        final_tilt: None,
        trained,
        genes: pilot.genes.clone(),
    };
    match pilot.design.policy.clone() {
        Policy::Network(network) => {
            let (senses, shape) = (network.senses().to_vec(), network.shape().to_vec());
            file =
                PilotFile { genome: Genome::Network, senses, shape, wiring: Some(network.wiring()), ..file };
        }
        Policy::Plan(Plan { segments, time_scale_s, final_tilt }) => {
            file = PilotFile {
                genome: Genome::Plan,
                shape: vec![segments],
                time_scale: Some(time_scale_s),
                final_tilt: Some(final_tilt),
                ..file
            };
        }
        Policy::Gains => {}
    }
    serde_json::to_string_pretty(&file).unwrap_or_default() + "\n"
}

/// A run's best pilot, with how it was trained. It holds no clock time, path, thread count or limit.
pub fn champion_json(trainer: &Trainer) -> Option<String> {
    let (pilot, champion) = (trainer.best_pilot()?, trainer.state.champion.as_ref()?);
    let mut trained = serde_json::json!({
        "scenario": trainer.config.scenario.name,
        "settings": trainer.config.settings,
        "generation": champion.generation,
        "validation": { "flights": champion.tally.flights, "landed": champion.tally.landed, "fitness": champion.tally.fitness() },
    });
    if pilot.design.policy == Policy::Gains {
        let values =
            GAINS.iter().zip(&pilot.genes).map(|(gain, &gene)| (gain.name, gain.value(f64::from(gene))));
        trained["gains"] = serde_json::json!(values.collect::<BTreeMap<_, _>>());
    }
    Some(to_json(&pilot, trained))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn changed(key: &str, value: serde_json::Value) -> String {
        let mut file: serde_json::Value = serde_json::from_str(builtin::CHAMPION).unwrap();
        file[key] = value;
        parse(&file.to_string()).unwrap_err().to_string()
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
