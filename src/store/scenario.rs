//! Scenario files: each is laid over the one it extends, and a mistake is traced back to its line.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use toml::{Table, Value};

use super::blame::{Layer, blame, explain, line_at};
use super::builtin::Builtin;
use super::columns::Layout;
use super::findings::Findings;
use super::home::{self, Home};
use super::kind::Kind;
use super::pilot::BuiltinPilot;
use super::{builtin, daily, files, mars_lander, merge, profile, training};
use crate::choice::Choice;
use crate::error::{Error, Result, nearest_name, refuse};
use crate::scenario::{MAX_BODIES, MAX_MEMBERS, MAX_POINTS, Member, Scenario, ValidationError};
use crate::sim::sampler::FlightSampler;
use crate::train::settings::TrainingFlags;

const FORMAT: u32 = 1;
const ROOT: &str = "classic";
const MAX_DEPTH: usize = 32;
/// More than a scenario has with every list at its limit.
const MAX_ENTRIES: usize = 100_000;

const EXTENSIONS: [&str; 4] = ["toml", "csv", "tsv", "txt"];

/// A scenario, with the files that it was read from and what its author should know.
pub struct Opened {
    pub sampler: FlightSampler,
    pub files: Vec<PathBuf>,
    pub warnings: Vec<String>,
    /// From `[training]`.
    pub training: TrainingFlags,
}

/// Where names are looked for, and where what is met on the way is noted.
#[derive(Clone, Copy)]
struct Search<'a> {
    /// Without one, only built-ins are found.
    folder: Option<&'a Path>,
    findings: &'a RefCell<Findings>,
}

/// A file, or else a built-in, or else a file of that name in the player's `scenarios` folder.
pub fn load(name: impl AsRef<Path>) -> Result<FlightSampler> {
    load_noting(name.as_ref(), &RefCell::default())
}

fn load_noting(name: &Path, findings: &RefCell<Findings>) -> Result<FlightSampler> {
    finish(|layers| resolve(name, Search { folder: Some(Path::new("")), findings }, layers))
}

/// Like `load`. Several names give an even mix.
pub fn open(names: &[impl AsRef<Path>]) -> Result<Opened> {
    let (mut samplers, mut files, mut warnings) = (Vec::new(), Vec::new(), Vec::new());
    let mut training = TrainingFlags::default();
    for name in names.iter().map(AsRef::as_ref) {
        let findings = RefCell::default();
        let sampler = load_noting(name, &findings)?;
        let findings = findings.into_inner();
        warnings.extend(findings.warnings(name, &sampler));
        files.extend(findings.files);
        training = training.or(&findings.training);
        samplers.push(sampler);
    }
    let sampler = match <[_; 1]>::try_from(samplers) {
        Ok([only]) => only,
        Err(several) => {
            let name = several.iter().map(|sampler| &*sampler.scenario.name).collect::<Vec<_>>().join("+");
            let member = |sampler: FlightSampler| Member {
                weight: 1.0,
                scenario: Arc::unwrap_or_clone(sampler.scenario),
            };
            FlightSampler::new(Scenario::mixed(name, several.into_iter().map(member))?)?
        }
    };
    Ok(Opened { sampler, files, warnings, training })
}

/// A built-in, whatever files there are.
pub fn builtin(name: &str) -> Result<FlightSampler> {
    finish(|layers| resolve(Path::new(name), Search { folder: None, findings: &RefCell::default() }, layers))
}

/// A built-in's own name, and its TOML.
pub fn builtin_text(name: &str) -> Result<(String, String)> {
    match daily::date_named(name).transpose()? {
        Some(date) => Ok((daily::name(date), to_toml(&daily::scenario(date)?)?)),
        None => builtin_named(name).map(|Builtin { name, text }| ((*name).to_owned(), (*text).to_owned())),
    }
}

fn builtin_named(name: &str) -> Result<&'static Builtin> {
    builtin::scenarios().find(|builtin| builtin.name.eq_ignore_ascii_case(name)).ok_or_else(|| {
        if BuiltinPilot::named(name).is_some() {
            return Error::input(format!("`{name}` is a pilot, not a scenario: give it as `--pilot {name}`"));
        }
        let own = home::newest_first(&Home::find().scenarios());
        let own = own.iter().filter_map(|path| path.file_stem()?.to_str()).filter(|own| *own != name);
        let nearest = nearest_name(
            name,
            own.chain([daily::NAME]).chain(builtin::scenarios().map(|builtin| builtin.name as &str)),
        );
        let hint = nearest.map_or(".".to_owned(), |nearest| format!(": did you mean `{nearest}`?"));
        Error::input(format!(
            "`{name}` is neither a scenario file nor a built-in{hint} `perilune scenarios` lists them"
        ))
    })
}

/// The scenario that every other extends, which therefore holds the defaults.
pub(super) fn root() -> Result<Scenario> {
    unchecked_builtin(ROOT)
}

fn unchecked_builtin(name: &str) -> Result<Scenario> {
    resolve(Path::new(name), Search { folder: None, findings: &RefCell::default() }, &mut Vec::new())
}

/// A scenario that is in no file, and so can refer only to built-ins.
pub fn parse(name: &str, text: &str) -> Result<FlightSampler> {
    finish(|layers| {
        apply(
            Layer { label: name.to_owned(), text: text.to_owned(), is_builtin: false },
            name,
            Search { folder: None, findings: &RefCell::default() },
            layers,
        )
    })
}

/// The whole scenario, as a file that needs no other.
pub fn to_toml(scenario: &Scenario) -> Result<String> {
    let body = merge::as_file(scenario).and_then(|table| toml::to_string(&table));
    Ok(format!("format = {FORMAT}\n{}", body.map_err(|error| Error::failure(error.to_string()))?))
}

fn finish(resolve: impl FnOnce(&mut Vec<Layer>) -> Result<Scenario>) -> Result<FlightSampler> {
    let mut layers = Vec::new();
    let sampler = FlightSampler::new(resolve(&mut layers)?);
    sampler.and_then(|sampler| sampler.example().map(|_| sampler)).map_err(|invalid| blame(&layers, invalid))
}

/// A built-in's name is never one of the player's files, so that it means the same on every machine.
pub fn players_file(name: &Path) -> Option<PathBuf> {
    let is_builtin = builtin::scenarios().any(|builtin| name.as_os_str().eq_ignore_ascii_case(builtin.name))
        || name.to_str().and_then(daily::date_named).is_some();
    let path = Home::find().scenarios().join(name);
    let mut paths =
        [path.clone()].into_iter().chain(EXTENSIONS.map(|extension| path.with_added_extension(extension)));
    paths.find(|path| !is_builtin && name.components().count() == 1 && path.is_file())
}

fn resolve(name: &Path, search: Search, layers: &mut Vec<Layer>) -> Result<Scenario> {
    let nearby = search.folder.map(|folder| folder.join(name));
    let found = nearby.clone().filter(|path| path.exists() && !path.is_dir());
    let Some(path) = found.or_else(|| search.folder.and_then(|_| players_file(name))) else {
        let typed = name.to_string_lossy();
        if nearby.is_some_and(|path| super::run::is_run(&path)) && builtin_named(&typed).is_err() {
            refuse!("{typed}: is a run, not a scenario: give it as `--pilot`, or to `watch`");
        }
        if name.extension().is_some() || name.components().count() > 1 {
            refuse!("{typed}: there is no such file: check the path");
        }
        let (name, text) = builtin_text(&typed)?;
        return apply(
            Layer { label: name.clone(), text, is_builtin: true },
            &name,
            Search { folder: None, ..search },
            layers,
        );
    };
    let (label, stem) = (path.display().to_string(), path.file_stem().unwrap_or_default().to_string_lossy());
    match Kind::of(&path) {
        Kind::Pilot => refuse!("{label}: is a pilot, not a scenario: give it as `--pilot`"),
        Kind::Flight => refuse!(
            "{label}: is not a scenario, but a flight or other JSON: `perilune replay` shows a flight"
        ),
        Kind::Controls => search
            .findings
            .borrow_mut()
            .note(&label, "looks like controls, but is read as ground: to fly it, give it as `--controls`"),
        Kind::Run | Kind::Scenario => {}
    }
    let text = files::read_text(&path)?;
    search.findings.borrow_mut().files.push(path.clone());
    if !is_profile(&path) {
        return apply(
            Layer { label, text, is_builtin: false },
            &stem,
            Search { folder: path.parent(), ..search },
            layers,
        );
    }
    let scenario =
        search.findings.borrow_mut().reading(&label, |warnings| match mars_lander::parse(&text) {
            Some(puzzle) if puzzle.has_craft() => Ok(puzzle.scenario(root()?, warnings)),
            _ => profile::scenario(
                read_points(&text, &Layout::default(), warnings)?,
                unchecked_builtin("scatter")?,
            ),
        })?;
    layers.push(Layer { label, text: String::new(), is_builtin: false });
    Ok(Scenario { name: stem.into_owned(), ..scenario })
}

fn read_points(text: &str, layout: &Layout, warnings: &mut Vec<String>) -> Result<Vec<[f64; 2]>> {
    let Some(puzzle) = mars_lander::parse(text) else { return profile::parse(text, layout, warnings) };
    if layout.columns.is_some() || layout.units.is_some() || layout.radius.is_some() {
        warnings
            .push("is a Mars Lander puzzle, so `columns`, `units` and `radius` have no effect".to_owned());
    }
    Ok(puzzle.points)
}

pub fn is_profile(path: &Path) -> bool {
    path.extension()
        .is_some_and(|found| EXTENSIONS[1..].iter().any(|known| found.eq_ignore_ascii_case(known)))
}

fn apply(layer: Layer, name: &str, search: Search, layers: &mut Vec<Layer>) -> Result<Scenario> {
    let Layer { label, text, is_builtin } = &layer;
    if layers.len() >= MAX_DEPTH || layers.iter().any(|other| other.text == *text && other.label == *label) {
        refuse!(
            "{label}: extends itself, directly or through other files: break the loop in `extends` or `mix`"
        );
    }
    check_size(text).map_err(|error| error.at(label))?;
    let mut table = text.parse::<Table>().map(merge::lower_keys).map_err(|error| {
        let line = line_at(text, error.span().map_or(0, |span| span.start));
        Error::input(format!(
            "{label}: line {line}: this is not valid TOML: {}",
            error.message().trim().replace('\n', "; ")
        ))
    })?;
    let is_root = *is_builtin && label == ROOT;
    if !is_builtin {
        search.findings.borrow_mut().note_keys(label, &table);
    }
    let source = Source { search, depth: layers.len() };
    layers.push(layer);
    match table.remove("format") {
        None => {}
        Some(Value::Integer(format)) => files::check_format(format, FORMAT, "scenario")
            .map_err(|error| error.at(&layers[source.depth].label))?,
        Some(_) => return Err(source.blame(layers, "format", "must be a whole number")),
    }
    if let Some(training) = table.remove("training") {
        let own = training::parse(training).map_err(|invalid| blame(&layers[source.depth..], invalid))?;
        search.findings.borrow_mut().note_training(&own);
    }
    if is_root { source.lay_over(None, table, name, layers) } else { source.build(table, name, layers) }
}

/// The file that a table came from: where its names lead, and its place among the layers.
#[derive(Clone, Copy)]
struct Source<'a> {
    search: Search<'a>,
    depth: usize,
}

impl Source<'_> {
    fn blame(self, layers: &[Layer], key: &str, problem: &str) -> Error {
        blame(&layers[self.depth..=self.depth], ValidationError::new(key, problem))
    }

    /// Loads the scenario that a key names.
    fn follow(self, key: &str, name: &str, layers: &mut Vec<Layer>) -> Result<Scenario> {
        resolve(&portable(name), self.search, layers).map_err(|error| match layers.len() - self.depth {
            1 => self.blame(layers, key, &format!("cannot be followed: {error}")),
            _ => error,
        })
    }

    fn build(self, mut table: Table, name: &str, layers: &mut Vec<Layer>) -> Result<Scenario> {
        let base = match (table.remove("extends"), table.remove("mix")) {
            (None, None) => resolve(Path::new(ROOT), Search { folder: None, ..self.search }, layers)?,
            (Some(Value::String(parent)), None) => self.follow("extends", &parent, layers)?,
            (Some(_), None) => {
                return Err(self.blame(layers, "extends", "must be a name or a path in quotes"));
            }
            (None, Some(mix)) => self.mix(mix, layers)?,
            (Some(_), Some(_)) => {
                return Err(self.blame(layers, "extends", "and `mix` both say what to start from: keep one"));
            }
        };
        if base.mix.is_empty() {
            return self.lay_over(Some(base), table, name, layers);
        }
        // The keys of a mix are laid over each of its members, which keep their names.
        let words: Table =
            ["name", "description"].iter().filter_map(|key| table.remove_entry(*key)).collect();
        let Scenario { name, description, .. } = self.lay_over(Some(root()?), words, name, layers)?;
        let changed = |Member { weight, scenario }| {
            let name = scenario.name.clone();
            Ok(Member { weight, scenario: self.lay_over(Some(scenario), table.clone(), &name, layers)? })
        };
        let members = base.mix.into_iter().map(changed).collect::<Result<Vec<_>>>()?;
        Ok(Scenario { description, ..Scenario::mixed(name, members)? })
    }

    fn mix(self, list: Value, layers: &[Layer]) -> Result<Scenario> {
        #[derive(serde::Deserialize)]
        #[serde(deny_unknown_fields)]
        struct Entry {
            scenario: Value,
            weight: Option<f64>,
        }
        let entries: Vec<Entry> = serde_path_to_error::deserialize(list).map_err(|error| {
            let key = format!("mix{}", error.path()).trim_end_matches('.').to_owned();
            self.blame(layers, &key, &explain(&key, error.inner().message()))
        })?;
        let (mut members, mut count) = (Vec::new(), 0);
        for (index, Entry { scenario, weight }) in entries.into_iter().enumerate() {
            let (key, weight, own) = (format!("mix[{index}]"), weight.unwrap_or(1.0), &mut layers.to_vec());
            if !(1e-6..=1e6).contains(&weight) {
                return Err(self.blame(
                    layers,
                    &format!("{key}.weight"),
                    "must be a number from 0.000001 to 1000000",
                ));
            }
            let scenario = match scenario {
                Value::String(name) => self.follow(&format!("{key}.scenario"), &name, own)?,
                Value::Table(table) => self.build(table, &format!("member {}", index + 1), own)?,
                _ => {
                    return Err(self.blame(
                        layers,
                        &format!("{key}.scenario"),
                        "must be a name or a path in quotes",
                    ));
                }
            };
            scenario.check().map_err(|invalid| blame(&own[layers.len().min(own.len() - 1)..], invalid))?;
            count += scenario.members().count();
            if count > MAX_MEMBERS {
                return Err(self.blame(
                    layers,
                    "mix",
                    &format!("may have at most {MAX_MEMBERS} scenarios in all"),
                ));
            }
            members.push(Member { weight, scenario });
        }
        Scenario::mixed(String::new(), members).map_err(|invalid| blame(&layers[self.depth..], invalid))
    }

    fn lay_over(
        self,
        mut base: Option<Scenario>,
        mut table: Table,
        name: &str,
        layers: &[Layer],
    ) -> Result<Scenario> {
        if table.contains_key("ranges") {
            return Err(self.blame(
                layers,
                "ranges",
                "is not a key: write a range in its place, as `gravity = [1, 2]`",
            ));
        }
        let points = self.take_profile(&mut table, layers)?;
        if let Some(base) = &mut base {
            merge::forget_replaced(base, &table, points.is_some());
        }
        // Inherited points can be many, so they go round the merge and not through it.
        let inherited = base.as_mut().and_then(|base| base.terrain.points.take());
        let mut merged = base.and_then(|base| Table::try_from(base).ok()).unwrap_or_default();
        merged.insert("name".to_owned(), name.into());
        merge::lay_over(&mut merged, merge::with_ranges_apart(table));
        let mut scenario: Scenario = serde_path_to_error::deserialize(merged).map_err(|error| {
            let key = error.path().to_string();
            let key = key.trim_start_matches("ranges.");
            self.blame(layers, key, &explain(key, error.inner().message()))
        })?;
        scenario.terrain.points = points.map(Into::into).or(scenario.terrain.points).or(inherited);
        Ok(scenario)
    }

    /// Reads the points that `terrain.file` names.
    fn take_profile(self, table: &mut Table, layers: &[Layer]) -> Result<Option<Vec<[f64; 2]>>> {
        let Some(terrain) = table.get_mut("terrain").and_then(Value::as_table_mut) else { return Ok(None) };
        let refused = |problem: &str| self.blame(layers, "terrain.file", problem);
        let keys: Table =
            ["columns", "units", "radius"].iter().filter_map(|key| terrain.remove_entry(*key)).collect();
        match (terrain.remove("file"), self.search.folder) {
            (None, _) => match keys.keys().next() {
                Some(key) => Err(self.blame(
                    layers,
                    &format!("terrain.{key}"),
                    "says how to read `terrain.file`, which must stand beside it",
                )),
                None => Ok(None),
            },
            _ if terrain.contains_key("points") => {
                Err(refused("and `points` both give the ground: keep one"))
            }
            (Some(Value::String(file)), Some(folder)) => {
                let layout: Layout = serde_path_to_error::deserialize(keys).map_err(|error| {
                    let key = format!("terrain.{}", error.path());
                    self.blame(layers, &key, &explain(&key, error.inner().message()))
                })?;
                if layout.radius.is_some_and(|radius| !(1.0..=1e9).contains(&radius)) {
                    return Err(self.blame(layers, "terrain.radius", "must be from 1 to 1000000000 metres"));
                }
                let (path, mut findings) = (folder.join(portable(&file)), self.search.findings.borrow_mut());
                findings.files.push(path.clone());
                let label = path.display().to_string();
                let read = files::read_text(&path).and_then(|text| {
                    findings.reading(&label, |warnings| read_points(&text, &layout, warnings))
                });
                read.map(Some).map_err(|error| refused(&format!("cannot be used: {error}")))
            }
            _ => Err(refused("must be a path in quotes")),
        }
    }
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
    fn a_landform_has_only_its_own_pad() {
        let cave =
            parse("cave", "terrain.landforms = [{ kind = 'cave', width = 150, height = 50, shaft = 70 }]");
        let setup = cave.unwrap().showcase(0).unwrap();
        assert!(
            setup
                .approach()
                .is_some_and(|approach| approach.ground().pads().len() == 1 && approach.is_roofed())
        );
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
