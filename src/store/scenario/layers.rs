//! Building a scenario: each file is laid over the one it extends, and a mistake is traced back to its line.

use std::cell::RefCell;
use std::path::{Path, PathBuf};

use toml::{Table, Value};

use super::diagnostics::Findings;
use super::error_location::{Layer, explain, line_at, locate};
use super::lookup;
use super::lookup::{Found, portable};
use super::{merge, starts, training};
use crate::error::{Error, Result, refuse};
use crate::scenario::{MAX_BODIES, MAX_MEMBERS, MAX_POINTS, Member, PadSpec, Scenario, ValidationError};
use crate::store::disk::files;
use crate::store::disk::files::is_garbled;
use crate::store::imports::profile::Layout;
use crate::store::imports::table::SAVE_AS_UTF8;
use crate::store::imports::{controls, mars_lander, profile};

pub const FORMAT: u32 = 1;
pub const ROOT: &str = "classic";
/// A profile takes its starts from this built-in.
const FOR_PROFILES: &str = "scatter";
/// Mixes are followed by recursion, so the stack limits their depth.
const MAX_MIX_DEPTH: usize = 16;
/// More than a scenario has with every list at its limit.
const MAX_ENTRIES: usize = 100_000;

type Points = Vec<[f64; 2]>;

/// Where names are looked for, and where what is met on the way is noted.
#[derive(Clone)]
pub struct Search<'a> {
    /// Without one, only built-ins are found.
    folder: Option<PathBuf>,
    diagnostics: &'a RefCell<Findings>,
    /// This many mixes led here.
    mixes: usize,
}

impl<'a> Search<'a> {
    pub fn new(folder: Option<&Path>, diagnostics: &'a RefCell<Findings>) -> Self {
        Self { folder: folder.map(Path::to_owned), diagnostics, mixes: 0 }
    }
}

/// What a name leads to.
enum Link<'a> {
    /// It extends nothing.
    Whole(Box<Scenario>),
    /// These keys and this name are to be laid over something else.
    Keys(Source<'a>, Table, String),
}

impl Link<'_> {
    /// Follows `extends` to its end, and lays each file over the next on the way back.
    fn build(mut self, layers: &mut Vec<Layer>) -> Result<Scenario> {
        let mut chain = Vec::new();
        let base = loop {
            match self {
                Self::Whole(base) => break *base,
                Self::Keys(source, mut table, name) => {
                    let points = source.take_profile(&mut table, layers)?;
                    self = source.take_parent(&mut table, points.as_ref(), layers)?;
                    chain.push((source, table, points, name));
                }
            }
        };
        chain.into_iter().rev().try_fold(base, |base, (source, table, points, name)| {
            source.lay_over_members(base, table, points, &name, layers)
        })
    }
}

pub fn unchecked_builtin(name: &str) -> Result<Scenario> {
    resolve(Path::new(name), Search::new(None, &RefCell::default()), &mut Vec::new())
}

/// `layers` gets the files that the scenario is made of.
pub fn resolve(name: &Path, search: Search, layers: &mut Vec<Layer>) -> Result<Scenario> {
    read(name, search, layers)?.build(layers)
}

/// Like `resolve`, for text that is in no file.
pub fn resolve_text(name: &str, text: &str, search: Search, layers: &mut Vec<Layer>) -> Result<Scenario> {
    let layer = Layer { label: name.to_owned(), text: text.to_owned(), is_builtin: false, file: None };
    read_keys(layer, name, search, layers)?.build(layers)
}

/// `layers` holds the files that led here, and gets this one.
fn read<'a>(name: &Path, search: Search<'a>, layers: &mut Vec<Layer>) -> Result<Link<'a>> {
    let path = match lookup::find(name, search.folder.as_deref())? {
        Found::File(path) => path,
        Found::Builtin { name, text } => {
            let layer = Layer { label: name.clone(), text, is_builtin: true, file: None };
            return read_keys(layer, &name, Search { folder: None, ..search }, layers);
        }
    };
    let label = path.display().to_string();
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let file = Some(files::resolved(&path));
    if layers.iter().any(|layer| layer.file == file) {
        refuse!(
            "{label}: extends itself, directly or through other files: break the loop in `extends` or `mix`"
        );
    }
    let text = files::read_text(&path)?;
    search.diagnostics.borrow_mut().files.push(path.clone());
    if !lookup::is_profile(&path) {
        let layer = Layer { label, text, is_builtin: false, file };
        return read_keys(
            layer,
            &stem,
            Search { folder: path.parent().map(Path::to_owned), ..search },
            layers,
        );
    }
    let scenario =
        search.diagnostics.borrow_mut().reading(&label, |warnings| open_alone(&path, &text, warnings))?;
    layers.push(Layer { label, text: String::new(), is_builtin: false, file });
    Ok(Link::Whole(Scenario { name: stem.into_owned(), ..scenario }.into()))
}

/// The scenario of a table that no scenario file names.
fn open_alone(path: &Path, text: &str, warnings: &mut Vec<String>) -> Result<Scenario> {
    if let Some(puzzle) = mars_lander::parse(text).filter(mars_lander::Puzzle::has_craft) {
        return Ok(puzzle.scenario(unchecked_builtin(ROOT)?, warnings));
    }
    let file = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    match read_points(text, &Layout { file, ..Layout::default() }, warnings) {
        Err(_) if controls::is_controls(text) => {
            refuse!("looks like controls, and not like ground: to fly it, give it as `--controls`")
        }
        points => starts::over_profile(points?, None, unchecked_builtin(FOR_PROFILES)?),
    }
}

fn read_points(text: &str, layout: &Layout, warnings: &mut Vec<String>) -> Result<Points> {
    let Some(puzzle) = mars_lander::parse(text) else { return profile::parse(text, layout, warnings) };
    if layout.columns.is_some() || layout.units.is_some() || layout.radius.is_some() {
        warnings
            .push("is a Mars Lander puzzle, so `columns`, `units` and `radius` have no effect".to_owned());
    }
    Ok(puzzle.points)
}

fn read_keys<'a>(layer: Layer, name: &str, search: Search<'a>, layers: &mut Vec<Layer>) -> Result<Link<'a>> {
    let Layer { label, text, is_builtin, .. } = &layer;
    let mut table = parse_toml(text).map_err(|error| {
        let wrong_kind = layer.file.as_ref().and_then(|_| lookup::wrong_kind(Path::new(label)));
        wrong_kind.unwrap_or(error).at(label)
    })?;
    if is_garbled(text) && is_garbled(&table.to_string()) {
        search.diagnostics.borrow_mut().note(label, SAVE_AS_UTF8);
    }
    let is_root = *is_builtin && label == ROOT;
    if !is_builtin {
        search.diagnostics.borrow_mut().note_keys(label, &table);
    }
    let source = Source { search, depth: layers.len() };
    layers.push(layer);
    match table.remove("format") {
        None => {}
        Some(Value::Integer(format)) => files::check_format(format, FORMAT, "scenario")
            .map_err(|error| error.at(&layers[source.depth].label))?,
        Some(_) => return Err(source.locate(layers, "format", "must be a whole number")),
    }
    if let Some(training) = table.remove("training") {
        let own = training::parse(training).map_err(|invalid| locate(&layers[source.depth..], invalid))?;
        source.search.diagnostics.borrow_mut().note_training(&own);
    }
    Ok(match is_root {
        true => Link::Whole(source.lay_over(None, table, None, name, layers)?.into()),
        false => Link::Keys(source, table, name.to_owned()),
    })
}

fn parse_toml(text: &str) -> Result<Table> {
    check_size(text)?;
    text.parse::<Table>().map(merge::lower_keys).map_err(|error| {
        let line = line_at(text, error.span().map_or(0, |span| span.start));
        let problem = match text.lines().nth(line - 1).is_some_and(is_garbled) {
            true => SAVE_AS_UTF8.to_owned(),
            false => error.message().trim().replace('\n', "; "),
        };
        Error::input(format!("line {line}: this is not valid TOML: {problem}"))
    })
}

/// The file that a table came from: where its names lead, and its place among the layers.
#[derive(Clone)]
struct Source<'a> {
    search: Search<'a>,
    depth: usize,
}

impl<'a> Source<'a> {
    fn locate(&self, layers: &[Layer], key: &str, problem: &str) -> Error {
        locate(&layers[self.depth..=self.depth], ValidationError::new(key, problem))
    }

    /// Reads what a key names.
    fn follow(&self, key: &str, name: &str, layers: &mut Vec<Layer>) -> Result<Link<'a>> {
        read(&portable(name), self.search.clone(), layers).map_err(|error| match layers.len() - self.depth {
            1 => self.locate(layers, key, &format!("cannot be followed: {error}")),
            _ => error,
        })
    }

    /// What the table is to be laid over.
    fn take_parent(
        &self,
        table: &mut Table,
        profile: Option<&Points>,
        layers: &mut Vec<Layer>,
    ) -> Result<Link<'a>> {
        let places_craft = ["x", "y", "altitude"].iter().any(|key| merge::sets(table, "start", key));
        match (table.remove("extends"), table.remove("mix")) {
            // The default start suits only the default ground, so a profile gets those that it has alone.
            (None, None) if let Some(points) = profile.filter(|_| !places_craft) => {
                let pad = table
                    .get("terrain")
                    .and_then(|terrain| terrain.get("pads")?.get(0)?.clone().try_into().ok());
                let pad_x = pad.map(|pad: PadSpec| pad.x.middle());
                starts::over_profile(points.clone(), pad_x, unchecked_builtin(FOR_PROFILES)?)
                    .map(|scenario| Link::Whole(scenario.into()))
                    .map_err(|error| self.locate(layers, "terrain.file", &error.to_string()))
            }
            (None, None) => read(Path::new(ROOT), Search::new(None, self.search.diagnostics), layers),
            (Some(Value::String(parent)), None) => self.follow("extends", &parent, layers),
            (Some(_), None) => Err(self.locate(layers, "extends", "must be a name or a path in quotes")),
            (None, Some(mix)) => Ok(Link::Whole(self.mix(mix, layers)?.into())),
            (Some(_), Some(_)) => {
                Err(self.locate(layers, "extends", "and `mix` both say what to start from: keep one"))
            }
        }
    }

    fn lay_over_members(
        &self,
        base: Scenario,
        mut table: Table,
        points: Option<Points>,
        name: &str,
        layers: &[Layer],
    ) -> Result<Scenario> {
        if base.mix.is_empty() {
            return self.lay_over(Some(base), table, points, name, layers);
        }
        // The keys of a mix are laid over each of its members, which keep their names.
        let words: Table =
            ["name", "description"].iter().filter_map(|key| table.remove_entry(*key)).collect();
        let Scenario { name, description, .. } =
            self.lay_over(Some(unchecked_builtin(ROOT)?), words, None, name, layers)?;
        let changed = |Member { weight, scenario }| {
            let name = scenario.name.clone();
            Ok(Member {
                weight,
                scenario: self.lay_over(Some(scenario), table.clone(), points.clone(), &name, layers)?,
            })
        };
        let members = base.mix.into_iter().map(changed).collect::<Result<Vec<_>>>()?;
        Ok(Scenario { description, ..Scenario::mixed(name, members)? })
    }

    fn mix(&self, list: Value, layers: &[Layer]) -> Result<Scenario> {
        #[derive(serde::Deserialize)]
        #[serde(deny_unknown_fields)]
        struct Entry {
            scenario: Value,
            weight: Option<f64>,
        }
        let entries: Vec<Entry> = serde_path_to_error::deserialize(list).map_err(|error| {
            let key = format!("mix{}", error.path()).trim_end_matches('.').to_owned();
            self.locate(layers, &key, &explain(&key, error.inner().message()))
        })?;
        if self.search.mixes == MAX_MIX_DEPTH {
            return Err(self.locate(
                layers,
                "mix",
                &format!("is inside {MAX_MIX_DEPTH} others, which is the limit"),
            ));
        }
        let mut inner = self.clone();
        inner.search.mixes += 1;
        let mut members = Vec::new();
        let mut count = 0;
        for (index, Entry { scenario, weight }) in entries.into_iter().enumerate() {
            let (key, weight, own) = (format!("mix[{index}]"), weight.unwrap_or(1.0), &mut layers.to_vec());
            if !(1e-6..=1e6).contains(&weight) {
                return Err(self.locate(
                    layers,
                    &format!("{key}.weight"),
                    "must be a number from 0.000001 to 1000000",
                ));
            }
            let link = match scenario {
                Value::String(name) => inner.follow(&format!("{key}.scenario"), &name, own)?,
                Value::Table(table) => Link::Keys(inner.clone(), table, format!("member {}", index + 1)),
                _ => {
                    return Err(self.locate(
                        layers,
                        &format!("{key}.scenario"),
                        "must be a name or a path in quotes",
                    ));
                }
            };
            let scenario = link.build(own)?;
            scenario.check().map_err(|invalid| locate(&own[layers.len().min(own.len() - 1)..], invalid))?;
            count += scenario.members().count();
            if count > MAX_MEMBERS {
                return Err(self.locate(
                    layers,
                    "mix",
                    &format!("may have at most {MAX_MEMBERS} scenarios in all"),
                ));
            }
            members.push(Member { weight, scenario });
        }
        Scenario::mixed(String::new(), members).map_err(|invalid| locate(&layers[self.depth..], invalid))
    }

    fn lay_over(
        &self,
        mut base: Option<Scenario>,
        table: Table,
        points: Option<Points>,
        name: &str,
        layers: &[Layer],
    ) -> Result<Scenario> {
        if table.contains_key("ranges") {
            return Err(self.locate(
                layers,
                "ranges",
                "is not a key: write a range in its place, as `gravity = [1, 2]`",
            ));
        }
        if let Some(base) = &mut base {
            merge::forget_replaced(base, &table, points.is_some());
        }
        // Inherited points can be many, so they go round the merge and not through it.
        let inherited = base.as_mut().and_then(|base| base.terrain.points.take());
        let mut merged = base.and_then(|base| Table::try_from(base).ok()).unwrap_or_default();
        merged.insert("name".to_owned(), name.into());
        let written = merge::Written::in_file(&table);
        merge::lay_over(&mut merged, merge::with_ranges_apart(table));
        let mut scenario: Scenario = serde_path_to_error::deserialize(merged).map_err(|error| {
            let key = error.path().to_string();
            let key = key.trim_start_matches("ranges.");
            self.locate(layers, key, &explain(key, error.inner().message()))
        })?;
        written.check(&scenario).map_err(|invalid| locate(&layers[self.depth..=self.depth], invalid))?;
        scenario.terrain.points = points.map(Into::into).or(scenario.terrain.points).or(inherited);
        Ok(scenario)
    }

    /// Reads the points that `terrain.file` names.
    fn take_profile(&self, table: &mut Table, layers: &[Layer]) -> Result<Option<Points>> {
        let Some(terrain) = table.get_mut("terrain").and_then(Value::as_table_mut) else { return Ok(None) };
        let refused = |problem: &str| self.locate(layers, "terrain.file", problem);
        let mut keys: Table =
            ["columns", "units", "radius"].iter().filter_map(|key| terrain.remove_entry(*key)).collect();
        match (terrain.remove("file"), &self.search.folder) {
            (None, _) => match keys.keys().next() {
                Some(key) => Err(self.locate(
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
                keys.insert("file".to_owned(), file.as_str().into());
                let layout: Layout = serde_path_to_error::deserialize(keys).map_err(|error| {
                    let key = format!("terrain.{}", error.path());
                    self.locate(layers, &key, &explain(&key, error.inner().message()))
                })?;
                if layout.radius.is_some_and(|radius| !(1.0..=1e9).contains(&radius)) {
                    return Err(self.locate(layers, "terrain.radius", "must be from 1 to 1000000000 metres"));
                }
                let (path, mut diagnostics) =
                    (folder.join(portable(&file)), self.search.diagnostics.borrow_mut());
                diagnostics.files.push(path.clone());
                let label = path.display().to_string();
                let read = files::read_text(&path).and_then(|text| {
                    diagnostics.reading(&label, |warnings| read_points(&text, &layout, warnings))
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
