//! What the editor is opened on.

use std::path::{Path, PathBuf};

use crate::error::{Error, Result, refuse};
use crate::scenario::Scenario;
use crate::store;
use crate::store::disk::files;
use crate::store::formats::draft;

const NEW_LEVEL: &str = "
name = 'My level'
world.time_limit = 240
craft = { dry_mass = 13500, fuel = 1500 }
landing = { max_speed = 3, max_tilt = 20 }
start = { x = -180, y = 170, vx = 6 }
terrain = { seed = 5, heights = [-8, 14], pads = [{ x = 160, width = 30 }] }
";

pub struct Source {
    /// The name as it was given.
    pub name: Option<PathBuf>,
    /// Its ground and start are fixed.
    pub scenario: Scenario,
    /// The TOML file to save to, if it came from one.
    pub file: Option<PathBuf>,
    /// The checksum of that file, as it was read.
    pub checksum: u32,
    /// That file's `[training]` and nothing else of it, since that is no part of a scenario.
    pub training: toml::Table,
    pub warnings: Vec<String>,
}

impl Source {
    pub fn blank() -> Result<Self> {
        let mut scenario = store::scenario::parse("new", NEW_LEVEL)?.showcase(0)?.fixed_scenario();
        let tidy = |value: f64| (value * 10.0).round() / 10.0;
        let points =
            scenario.terrain.points.iter().flat_map(|points| points.iter()).map(|at| at.map(tidy)).collect();
        scenario.terrain.fix(points);
        scenario.terrain.pads.iter_mut().flatten().for_each(|pad| pad.y = pad.y.map(tidy));
        Ok(Self {
            name: None,
            scenario,
            file: None,
            checksum: 0,
            training: toml::Table::new(),
            warnings: Vec::new(),
        })
    }

    /// A `.toml` that does not exist yet is a new level of that name.
    pub fn read(name: &Path) -> Result<Self> {
        let is_toml =
            |path: &Path| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"));
        if is_toml(name) && !name.exists() && store::scenario::players_file(name).is_none() {
            let (blank, stem) =
                (Self::blank()?, name.file_stem().unwrap_or_default().to_string_lossy().into_owned());
            return Ok(Self {
                name: Some(name.to_owned()),
                scenario: Scenario { name: stem, ..blank.scenario },
                file: Some(name.to_owned()),
                ..blank
            });
        }
        let store::scenario::Opened { sampler, files, mut warnings, .. } = store::scenario::open(&[name])?;
        if sampler.scenario.is_round() {
            refuse!(
                "{}: only flat ground can be edited here: round worlds are built in the sandbox",
                name.display()
            );
        }
        let setup = sampler.example()?;
        if !sampler.draws_alike([1, 2].map(crate::sim::setup::sampler::FlightSampler::showcase_stream))
            && setup.scenario.air.gusts == 0.0
            && !setup.scenario.sensors.has_noise()
        {
            warnings.push(format!(
                "{} has many flights, and a level has one: the editor takes its first",
                name.display()
            ));
        }
        let file = files.into_iter().next().filter(|path| is_toml(path));
        let text = file.as_deref().map(files::read_text).transpose()?.unwrap_or_default();
        let mut training: toml::Table = text.parse().unwrap_or_default();
        training.retain(|key, _| key == "training");
        let checksum = file.as_deref().map_or(0, draft::checksum);
        Ok(Self {
            name: Some(name.to_owned()),
            scenario: setup.fixed_scenario(),
            file,
            checksum,
            training,
            warnings,
        })
    }

    /// The file that a level from this source is saved as.
    pub fn text_of(&self, scenario: &Scenario) -> Result<String> {
        let text = store::scenario::to_toml(scenario)?;
        let training = toml::to_string(&self.training).map_err(|error| Error::failure(error.to_string()))?;
        Ok(if training.is_empty() { text } else { format!("{text}\n{training}") })
    }
}
