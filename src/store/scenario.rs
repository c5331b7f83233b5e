//! Scenario files: each is laid over the one it extends, and a mistake is traced back to its line.

use std::path::{Path, PathBuf};

use toml::{Table, Value};

use super::blame::{Layer, blame, explain, line_at};
use super::{builtin, files, profile};
use crate::error::{Error, Result, nearest_name, refuse};
use crate::scenario::{MAX_BODIES, MAX_POINTS, Scenario, ValidationError};
use crate::sim::sampler::FlightSampler;

const FORMAT: u32 = 1;
const ROOT: &str = "classic";
const MAX_DEPTH: usize = 32;
/// More than a scenario has with every list at its limit.
const MAX_ENTRIES: usize = 100_000;

/// A built-in name, a scenario file or an elevation profile. An existing file beats a built-in.
pub fn load(name: impl AsRef<Path>) -> Result<FlightSampler> {
    finish(|layers| resolve(name.as_ref(), Some(Path::new("")), layers))
}

/// A built-in, whatever files there are.
pub fn builtin(name: &str) -> Result<FlightSampler> {
    finish(|layers| resolve(Path::new(name), None, layers))
}

/// The scenario that every other extends, which therefore holds the defaults.
pub(super) fn root() -> Result<Scenario> {
    resolve(Path::new(ROOT), None, &mut Vec::new())
}

/// A scenario that is in no file, and so can refer only to built-ins.
#[cfg(test)]
pub fn parse(name: &str, text: &str) -> Result<FlightSampler> {
    finish(|layers| {
        apply(Layer { label: name.to_owned(), text: text.to_owned(), is_builtin: false }, name, None, layers)
    })
}

pub fn to_toml(scenario: &Scenario) -> Result<String> {
    let mut whole = scenario.clone();
    // Otherwise generated ground would inherit the pads of the root when the file is read.
    whole.terrain.pads.get_or_insert_default();
    let body = toml::to_string(&whole).map_err(|error| Error::failure(error.to_string()))?;
    Ok(format!("format = {FORMAT}\n{body}"))
}

fn finish(resolve: impl FnOnce(&mut Vec<Layer>) -> Result<Scenario>) -> Result<FlightSampler> {
    let mut layers = Vec::new();
    let sampler = FlightSampler::new(resolve(&mut layers)?);
    // A start may be in the rock on one seed's ground and clear on another's; only one that never works is wrong.
    let can_start = |sampler: &FlightSampler| {
        (1..16).fold(sampler.showcase(0), |setup, seed| {
            setup.or_else(|invalid| sampler.showcase(seed).or(Err(invalid)))
        })
    };
    sampler
        .and_then(|sampler| can_start(&sampler).map(|_| sampler))
        .map_err(|invalid| blame(&layers, invalid))
}

fn resolve(name: &Path, folder: Option<&Path>, layers: &mut Vec<Layer>) -> Result<Scenario> {
    let path = folder.map(|folder| folder.join(name)).filter(|path| path.exists() && !path.is_dir());
    let Some(path) = path else {
        let typed = name.to_string_lossy();
        if let Some(found) = builtin::scenarios().find(|builtin| builtin.name.eq_ignore_ascii_case(&typed)) {
            return apply(
                Layer { label: found.name.to_owned(), text: found.text.to_owned(), is_builtin: true },
                found.name,
                None,
                layers,
            );
        }
        if name.extension().is_some() || name.components().count() > 1 {
            refuse!("{typed}: there is no such file: check the path");
        }
        let nearest = nearest_name(&typed, builtin::scenarios().map(|builtin| builtin.name)).unwrap_or(ROOT);
        refuse!(
            "`{typed}` is neither a scenario file nor a built-in: did you mean `{nearest}`? `perilune scenarios` lists them"
        );
    };
    let (label, text) = (path.display().to_string(), files::read_text(&path)?);
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    if is_profile(&path) {
        let scatter = resolve(Path::new("scatter"), None, &mut Vec::new())?;
        let scenario = profile::parse(&text)
            .and_then(|points| profile::scenario(points, scatter))
            .map_err(|error| error.at(&label))?;
        layers.push(Layer { label, text: String::new(), is_builtin: false });
        return Ok(Scenario { name: stem.into_owned(), ..scenario });
    }
    apply(Layer { label, text, is_builtin: false }, &stem, path.parent(), layers)
}

pub fn is_profile(path: &Path) -> bool {
    path.extension()
        .is_some_and(|found| ["csv", "tsv", "txt"].iter().any(|known| found.eq_ignore_ascii_case(known)))
}

fn apply(layer: Layer, name: &str, folder: Option<&Path>, layers: &mut Vec<Layer>) -> Result<Scenario> {
    let Layer { label, text, is_builtin } = &layer;
    if layers.len() >= MAX_DEPTH || layers.iter().any(|other| other.text == *text && other.label == *label) {
        refuse!("{label}: extends itself, directly or through other files: break the loop in `extends`");
    }
    check_size(text).map_err(|error| error.at(label))?;
    let mut table = text.parse::<Table>().map(lower_keys).map_err(|error| {
        let line = line_at(text, error.span().map_or(0, |span| span.start));
        Error::input(format!(
            "{label}: line {line}: this is not valid TOML: {}",
            error.message().trim().replace('\n', "; ")
        ))
    })?;
    let is_root = *is_builtin && label == ROOT;
    let depth = layers.len();
    layers.push(layer);
    let flawed = |layers: &[Layer], key: &str, problem: &str| {
        blame(&layers[depth..=depth], ValidationError::new(key, problem))
    };

    match table.remove("format") {
        None => {}
        Some(Value::Integer(format)) => {
            files::check_format(format, FORMAT, "scenario").map_err(|error| error.at(&layers[depth].label))?
        }
        Some(_) => return Err(flawed(layers, "format", "must be a whole number")),
    }
    let mut base = match table.remove("extends") {
        None if is_root => None,
        None => Some(resolve(Path::new(ROOT), None, layers)?),
        Some(Value::String(parent)) => {
            Some(resolve(&portable(&parent), folder, layers).map_err(|error| match layers.len() - depth {
                1 => flawed(layers, "extends", &format!("cannot be followed: {error}")),
                _ => error,
            })?)
        }
        Some(_) => return Err(flawed(layers, "extends", "must be a name or a path in quotes")),
    };

    let terrain = table.get_mut("terrain").and_then(Value::as_table_mut);
    let mut points = None;
    if let Some(terrain) = terrain {
        match (terrain.remove("file"), folder) {
            (None, _) => {}
            _ if terrain.contains_key("points") => {
                return Err(flawed(layers, "terrain.file", "and `points` both give the ground: keep one"));
            }
            (Some(Value::String(file)), Some(folder)) => {
                let path = folder.join(portable(&file));
                let read = files::read_text(&path)
                    .and_then(|text| profile::parse(&text).map_err(|error| error.at(path.display())));
                points =
                    Some(read.map_err(|error| {
                        flawed(layers, "terrain.file", &format!("cannot be used: {error}"))
                    })?);
            }
            _ => return Err(flawed(layers, "terrain.file", "must be a path in quotes")),
        }
        if let Some(base) = base.as_mut().filter(|_| points.is_some() || terrain.contains_key("points")) {
            base.terrain.pads = None;
        }
    }
    let start_sets = |key: &str| table.get("start").is_some_and(|start| start.get(key).is_some());
    if let Some(base) = &mut base {
        base.start.y = base.start.y.filter(|_| !start_sets("altitude"));
        base.start.altitude = base.start.altitude.filter(|_| !start_sets("y"));
        base.description.clear();
        if table.contains_key("body") {
            base.stages.clear();
        }
    }
    // Inherited points can be many, so they go round the merge and not through it.
    let inherited = base.as_mut().and_then(|base| base.terrain.points.take());
    let mut merged = base.and_then(|base| Table::try_from(base).ok()).unwrap_or_default();
    merged.insert("name".to_owned(), name.into());
    merge(&mut merged, table);
    let mut scenario: Scenario = serde_path_to_error::deserialize(merged).map_err(|error| {
        let key = error.path().to_string();
        flawed(layers, &key, &explain(&key, error.inner().message()))
    })?;
    scenario.terrain.points = points.or(scenario.terrain.points).or(inherited);
    Ok(scenario)
}

/// Refuses a file that holds far too much, by its punctuation, before the parser spends gigabytes on it.
fn check_size(text: &str) -> Result<()> {
    let (mut depth, mut items, mut commas, mut entries) = (0usize, 0, 0, 0);
    for byte in text.lines().flat_map(|line| line.bytes().take_while(|&byte| byte != b'#')) {
        match byte {
            b'[' if depth == 0 => (depth, items, entries) = (1, 0, entries + 1),
            b'[' => (depth, items) = (depth + 1, items + 1),
            b']' => depth = depth.saturating_sub(1),
            b',' => commas += 1,
            b'=' | b'{' => entries += 1,
            _ => continue,
        }
        if items > MAX_POINTS || commas > 3 * MAX_POINTS + MAX_ENTRIES {
            refuse!("has more than {MAX_POINTS} terrain points, which is the limit");
        }
        if entries > MAX_ENTRIES {
            refuse!(
                "has over {MAX_ENTRIES} keys and tables: a scenario may have at most {MAX_BODIES} bodies, and 1000 of any other thing"
            );
        }
    }
    Ok(())
}

/// A path written on Windows works everywhere.
fn portable(path: &str) -> PathBuf {
    path.replace('\\', "/").into()
}

fn lower_keys(table: Table) -> Table {
    fn lower(value: Value) -> Value {
        match value {
            Value::Table(table) => Value::Table(lower_keys(table)),
            Value::Array(items) => Value::Array(items.into_iter().map(lower).collect()),
            other => other,
        }
    }
    table.into_iter().map(|(key, value)| (key.to_lowercase(), lower(value))).collect()
}

fn merge(base: &mut Table, over: Table) {
    for (key, value) in over {
        match (base.get_mut(&key), value) {
            (Some(Value::Table(base)), Value::Table(over)) => merge(base, over),
            (_, value) => drop(base.insert(key, value)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scenario::Draw;

    fn message(text: &str) -> String {
        parse("mine.toml", text).unwrap_err().to_string()
    }

    #[test]
    fn tables_merge_and_new_ground_drops_the_old_pads() {
        let sampler = parse(
            "mine",
            "extends = 'scatter'\n[start]\naltitude = 40\n[terrain]\npoints = [[-400, 0], [400, 0]]",
        )
        .unwrap();
        let Scenario { start, terrain, craft, .. } = &*sampler.scenario;
        assert_eq!((start.x, start.y, craft.thrust), (Draw::Uniform([-300.0, 300.0]), None, 45_000.0));
        assert_eq!(terrain.pads, None);
        assert_eq!(sampler.showcase(0).unwrap().approach().unwrap().target.width, 800.0);
    }

    #[test]
    fn mistakes_name_the_file_the_line_and_the_remedy() {
        let mistakes = [
            (
                "[craft]\n\nthrsut = 1",
                "mine.toml: line 3: `craft.thrsut` is not a known key: did you mean `thrust`?",
            ),
            ("extend = 'classic'", "did you mean `extends`?"),
            ("[craft]\ndry_mass = -5", "mine.toml: line 2: `craft.dry_mass` must be a number from"),
            ("[world]\ngravity = nan", "line 2: `world.gravity` must be a number"),
            ("[world]\ngravity = 'moon'", "line 2: `world.gravity` is wrong"),
            ("[world]\ntime_limit = 86401", "86400"),
            ("[start]\nx = 0\ny = -50", "line 3: `start.y` puts the craft inside the rock"),
            ("[start]\nx = [5, 1]", "smaller number first"),
            ("format = 2\nnew_thing = 1", "update Perilune"),
            ("\n[world", "mine.toml: line 2: this is not valid TOML"),
            ("extends = 'scater'", "line 1: `extends` cannot be followed: `scater` is neither"),
            ("[body]\nmass = 1", "line 1: `body` is a list: write each as `[[body]]`"),
            (
                "[[body]]\nmass = 1\nradius = 1\n[[body]]\nmass = -1\nradius = 1",
                "line 5: `body.mass` must be",
            ),
            (
                "extends = 'orbit'\nstart.altitude = 100e3",
                "line 2: `start.altitude` is over the top of the first body",
            ),
            (
                "extends = 'orbit'\n[[stage]]\nlow = [9, 1]",
                "line 3: `stage.low` must give the smaller number first",
            ),
            ("[[stage]]\nname = 'x'", "line 1: `stage` asks for nothing"),
            ("[[stage]]\nsunk = true", "line 2: `stage.sunk` needs"),
            (
                "extends = 'titan'\n[[turret]]\nx = 0",
                "mine.toml: line 2: `turret.weapon` must name one of: cannon, missiles, torpedoes",
            ),
            (
                "extends = 'titan'\n[[weapon]]\nname = 'laser'",
                "mine.toml: inherited from `titan`: `turret.weapon` names `cannon`",
            ),
            (
                "extends = 'titan'\n[[turret]]\nweapon = 'cannon'\nx = 5e4",
                "line 4: `turret.x` is off the ground",
            ),
            ("extends = 'titan'\n[[airship]]\ny = -100", "line 3: `airship.y` puts it inside the rock"),
            ("[terrain]\npads = [{ x = 900 }]", "where the ground does not reach"),
            ("[terrain]\npads = [{ x = 0 }, { x = 12 }]", "overlapping"),
            ("[terrain]\npoints = [[-99, 0], [50, 0], [20, 9], [20, -9], [99, -9]]", "cross themselves"),
        ];
        for (text, expected) in mistakes {
            assert!(message(text).contains(expected), "{text}: {}", message(text));
        }
    }

    #[test]
    fn a_loop_of_files_is_refused() {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("a.toml"), "extends = './b.toml'").unwrap();
        std::fs::write(folder.path().join("b.toml"), "extends = './a.toml'").unwrap();
        assert!(load(folder.path().join("a.toml")).unwrap_err().to_string().contains("extends itself"));
    }

    #[test]
    fn every_builtin_survives_being_saved() {
        for entry in builtin::scenarios() {
            let sampler = builtin(entry.name).unwrap();
            let again = parse("copy", &to_toml(&sampler.scenario).unwrap()).unwrap();
            let (first, second) = (sampler.showcase(3).unwrap(), again.showcase(3).unwrap());
            assert_eq!(
                (first.world(), first.first_craft(), first.scenario.craft),
                (second.world(), second.first_craft(), second.scenario.craft)
            );
        }
    }
}
