//! What is met while a scenario is read: the files that it comes from, and what deserves a warning.

use std::path::{Path, PathBuf};

use toml::Table;

use crate::error::Result;
use crate::sim::setup::sampler::FlightSampler;
use crate::train::config::settings::TrainingFlags;

/// A file with all of these was saved whole by the program, so only what differs from the defaults was chosen.
const ALL_TABLES: [&str; 7] = ["world", "air", "craft", "thrusters", "start", "terrain", "landing"];

#[derive(Default)]
pub struct Findings {
    pub files: Vec<PathBuf>,
    pub training: TrainingFlags,
    notes: Vec<String>,
    /// The dotted keys that files set, each after its file's label.
    keys: Vec<(String, String)>,
}

impl Findings {
    pub fn note(&mut self, label: &str, text: &str) {
        self.notes.push(format!("{label}: {text}"));
    }

    /// Puts the label of a file before the warnings and the error that come of reading it.
    pub fn reading<T>(&mut self, label: &str, read: impl FnOnce(&mut Vec<String>) -> Result<T>) -> Result<T> {
        let mut warnings = Vec::new();
        let read = read(&mut warnings).map_err(|error| error.at(label));
        warnings.iter().for_each(|warning| self.note(label, warning));
        read
    }

    /// A file is read before those that it extends or mixes, so its own flags stand.
    pub fn note_training(&mut self, flags: &TrainingFlags) {
        self.training = self.training.or(flags);
    }

    pub fn note_keys(&mut self, label: &str, file: &Table) {
        if file.keys().all(|key| key == "format") {
            self.note(label, "is empty, so it is the same as `classic`");
        }
        let is_whole = ALL_TABLES.iter().all(|name| file.contains_key(*name));
        let defaults =
            is_whole.then(|| Table::try_from(super::root().ok()?).ok()).flatten().unwrap_or_default();
        for (name, table) in file.iter().filter_map(|(name, table)| Some((name, table.as_table()?))) {
            let chosen = table.iter().filter(|(key, value)| {
                let is_empty = value.as_array().is_some_and(Vec::is_empty);
                // A saved level keeps the keys that its ground was first generated from, and those of a start in the air.
                let has_helm = file.get("combat").is_some_and(|combat| combat.get("helm").is_some());
                let is_leftover = is_whole
                    && (name == "terrain" && table.contains_key("points")
                        || name == "start" && (has_helm || table.contains_key("pad")));
                !is_empty
                    && !is_leftover
                    && defaults.get(name).and_then(|usual| usual.get(key)) != Some(value)
            });
            self.keys.extend(chosen.map(|(key, _)| (label.to_owned(), format!("{name}.{key}"))));
        }
    }

    /// The warnings about the scenario that was opened by this name.
    pub fn warnings(&self, name: &Path, sampler: &FlightSampler) -> Vec<String> {
        let mut unused: Vec<((&str, &str), Vec<String>)> = Vec::new();
        for (label, key) in &self.keys {
            let Some(reason) = sampler.scenario.why_unused(key) else { continue };
            match unused.iter_mut().find(|(own, _)| *own == (label, reason)) {
                Some((_, keys)) => keys.push(format!("`{key}`")),
                None => unused.push(((label, reason), vec![format!("`{key}`")])),
            }
        }
        let unused = unused.into_iter().map(|((label, reason), keys)| {
            format!(
                "{label}: {} {} no effect, since {reason}",
                keys.join(", "),
                if keys.len() == 1 { "has" } else { "have" }
            )
        });
        let lints = sampler.lints().into_iter().map(|text| format!("{}: {text}", name.display()));
        self.notes.iter().cloned().chain(unused).chain(lints).collect()
    }
}

#[cfg(test)]
mod tests {
    use crate::store::scenario;
    use crate::store::scenario::builtin;

    fn warnings(text: &str) -> Vec<String> {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("a.toml"), text).unwrap();
        scenario::open(&[folder.path().join("a.toml")]).unwrap().warnings
    }

    #[test]
    fn what_has_no_effect_or_cannot_work_gets_one_warning() {
        let cave = |x: i32| format!("{{ x = {x}, width = 100, height = 40 }}");
        for (text, said) in [
            ("# nothing", "a.toml: is empty"),
            (
                "air = { wind = 9, gusts = 2 }",
                "`air.wind`, `air.gusts` have no effect, since there is no air",
            ),
            ("extends = 'orbit'\nworld.gravity = 9", "`world.gravity` has no effect"),
            ("extends = 'orbit'\nterrain.roughness = 0.9", "`terrain.roughness` has no effect"),
            ("terrain = { points = [[-99, 0], [99, 0]], segments = 9 }", "`terrain.segments` has no effect"),
            ("extends = 'wilds'\nterrain.heights = [0, 9]", "`terrain.heights` has no effect"),
            ("thrusters.side_thrust = 5", "`craft.handling`"),
            ("craft = { thrust = 9, thrust_to_weight = 2 }", "`craft.thrust` has no effect"),
            (
                "craft = { thrust = [4e4, 5e4], thrust_to_weight = 2 }",
                "`craft.thrust_to_weight` has no effect",
            ),
            ("extends = 'the-helm'\nstart.x = 5", "`start.x` has no effect"),
            ("craft.fuel = 0", "tank is empty"),
            ("air = { density = 1, wind = 9 }\ncraft.drag_area = 0", "`craft.drag_area` is 0"),
            ("craft.thrust = 20000", "cannot hover"),
            ("world.gravity = [1, 9]", "cannot hover"),
            (
                &format!("terrain.caves = [{}, {}]", cave(150), cave(170)),
                "cave 2 of `terrain.caves` is left out",
            ),
            (&format!("terrain.caves = [{}]", cave(490)), "cave 1 of `terrain.caves` is left out"),
        ] {
            let found = warnings(text);
            assert!(found.len() == 1 && found[0].contains(said), "{text}: {found:?}");
        }
    }

    #[test]
    fn no_builtin_gets_a_warning_by_its_name_its_text_or_saved_whole() {
        for entry in builtin::scenarios() {
            let opened = scenario::open(&[entry.name]).unwrap();
            let saved = scenario::to_toml(&opened.sampler.scenario).unwrap();
            let own = if entry.name == "classic" { Vec::new() } else { warnings(entry.text) };
            assert_eq!([opened.warnings, own, warnings(&saved)].concat(), [""; 0], "{}", entry.name);
        }
    }
}
