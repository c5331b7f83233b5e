//! Opening and saving scenarios. `lookup` finds what a name means, and `layers` builds it.

pub mod builtin;
pub mod diagnostics;
pub mod error_location;
pub mod layers;
pub mod lookup;
pub mod merge;
pub mod record_key;
pub mod starts;
pub mod training;

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use diagnostics::Findings;
use error_location::{Layer, locate};
use layers::{FORMAT, ROOT, Search, resolve, resolve_text, unchecked_builtin};
pub use lookup::{builtin_text, is_profile, players_file};

use crate::error::{Error, Result};
use crate::scenario::{Member, Scenario};
use crate::sim::setup::sampler::FlightSampler;
use crate::train::config::settings::TrainingFlags;

/// A scenario, with the files that it was read from and what its author should know.
pub struct Opened {
    pub sampler: FlightSampler,
    pub files: Vec<PathBuf>,
    pub warnings: Vec<String>,
    /// The flags that `[training]` gives.
    pub training: TrainingFlags,
}

/// A file, or else a built-in, or else a file of that name in the player's `scenarios` folder.
pub fn load(name: impl AsRef<Path>) -> Result<FlightSampler> {
    load_noting(name.as_ref(), &RefCell::default())
}

fn load_noting(name: &Path, diagnostics: &RefCell<Findings>) -> Result<FlightSampler> {
    finish(|layers| resolve(name, Search::new(Some(Path::new("")), diagnostics), layers))
}

/// Like `load`. Several names give an even mix.
pub fn open(names: &[impl AsRef<Path>]) -> Result<Opened> {
    let (mut samplers, mut files, mut warnings) = (Vec::new(), Vec::new(), Vec::new());
    let mut training = TrainingFlags::default();
    for name in names.iter().map(AsRef::as_ref) {
        let diagnostics = RefCell::default();
        let sampler = load_noting(name, &diagnostics)?;
        let diagnostics = diagnostics.into_inner();
        warnings.extend(diagnostics.warnings(name, &sampler));
        files.extend(diagnostics.files);
        training = training.or(&diagnostics.training);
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

/// Like `open`, for text that is in no file. The names in it are looked for as those of a command are.
pub fn open_text(name: &str, text: &str) -> Result<Opened> {
    let diagnostics = RefCell::default();
    let search = Search::new(Some(Path::new("")), &diagnostics);
    let sampler = finish(|layers| resolve_text(name, text, search, layers)).map_err(|error| {
        // Nobody has seen the text, so the number of a line would not help.
        let message = error.to_string();
        match message.strip_prefix(&format!("{name}: line ")).and_then(|rest| rest.split_once(": ")) {
            Some((_, problem)) => Error::input(problem).at(name),
            None => error,
        }
    })?;
    let diagnostics = diagnostics.into_inner();
    let warnings = diagnostics.warnings(Path::new(name), &sampler);
    Ok(Opened { sampler, files: diagnostics.files, warnings, training: diagnostics.training })
}

/// A built-in, whatever files there are.
pub fn builtin(name: &str) -> Result<FlightSampler> {
    finish(|layers| resolve(Path::new(name), Search::new(None, &RefCell::default()), layers))
}

/// The scenario that every other extends, which therefore holds the defaults.
pub(super) fn root() -> Result<Scenario> {
    unchecked_builtin(ROOT)
}

/// A scenario that is in no file, and so can refer only to built-ins.
pub fn parse(name: &str, text: &str) -> Result<FlightSampler> {
    finish(|layers| resolve_text(name, text, Search::new(None, &RefCell::default()), layers))
}

/// A drawn craft has thrusters and a drag area whether or not it uses them, and a file of it would be warned of.
pub fn without_unused_parts(mut scenario: Scenario) -> Result<Scenario> {
    let usual = root()?;
    if scenario.why_unused("thrusters.side_thrust").is_some() {
        scenario.thrusters = usual.thrusters;
    }
    if scenario.why_unused("craft.drag_area").is_some() {
        scenario.craft.drag_area = usual.craft.drag_area;
    }
    Ok(scenario)
}

/// The whole scenario, as a file that needs no other.
pub fn to_toml(scenario: &Scenario) -> Result<String> {
    let body = merge::as_file(scenario).and_then(|table| toml::to_string(&table));
    Ok(format!("format = {FORMAT}\n{}", body.map_err(|error| Error::failure(error.to_string()))?))
}

fn finish(resolve: impl FnOnce(&mut Vec<Layer>) -> Result<Scenario>) -> Result<FlightSampler> {
    let mut layers = Vec::new();
    let sampler = FlightSampler::new(resolve(&mut layers)?);
    sampler.and_then(|sampler| sampler.example().map(|_| sampler)).map_err(|invalid| locate(&layers, invalid))
}

#[cfg(test)]
mod tests {
    use super::builtin;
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
        assert_eq!(sampler.showcase(0).unwrap().landing_frame().unwrap().target.width, 800.0);
    }

    #[test]
    fn a_landform_has_only_its_own_pad() {
        let cave =
            parse("cave", "terrain.landforms = [{ kind = 'cave', width = 150, height = 50, shaft = 70 }]");
        let setup = cave.unwrap().showcase(0).unwrap();
        assert!(
            setup.landing_frame().is_some_and(|frame| frame.ground().pads().len() == 1 && frame.is_roofed())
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

    /// Opens the first of some files.
    fn open_files(files: &[(impl AsRef<Path>, impl AsRef<[u8]>)]) -> Result<Opened> {
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in files {
            std::fs::write(folder.path().join(name), text).unwrap();
        }
        open(&[folder.path().join(&files[0].0)])
    }

    #[test]
    fn a_loop_of_files_is_refused_and_a_long_chain_is_not() {
        let chain = |length: usize, end: &str| {
            let link = |index: usize| match index + 1 {
                next if next < length => format!("extends = './{next}.toml'"),
                _ => end.to_owned(),
            };
            open_files(&(0..length).map(|index| (format!("{index}.toml"), link(index))).collect::<Vec<_>>())
        };
        for length in [30, 200] {
            let opened = chain(length, "extends = 'scatter'\nworld.gravity = 2").unwrap();
            assert_eq!(opened.sampler.scenario.world.gravity, 2.0);
        }
        for (length, end, said) in [
            (1, "extends = '0.toml'", "extends itself"),
            (40, "extends = './7.toml'", "extends itself"),
            (2, "mix = [{ scenario = 'classic' }, { scenario = '0.toml' }]", "extends itself"),
            (
                1,
                &format!(
                    "{}'classic'{}",
                    "mix = [{ scenario = { ".repeat(17) + "extends = ",
                    " } }]".repeat(17)
                ),
                "inside 16 others",
            ),
        ] {
            let error = chain(length, end).err().unwrap().to_string();
            assert!(error.contains(said), "{error}");
        }
        assert!(chain(3, "mix = [{ scenario = 'classic' }, { scenario = 'classic' }]").is_ok());
    }

    #[test]
    fn a_written_key_is_obeyed_whatever_is_inherited() {
        type Measure = fn(&Scenario) -> f64;
        let thrust: Measure = |flight| flight.craft.thrust;
        let ratio: Measure = |flight| flight.craft.first_acceleration() / flight.world.gravity;
        let density: Measure = |flight| flight.air.density;
        let sometimes = |keys: &str| format!("[[sometimes]]\nname = 'a'\nchance = 0.5\n{keys}");
        let wilds = || "extends = 'wilds'".to_owned();
        for (parent, own, measure, value) in [
            (wilds(), "craft = { thrust = 45000, dry_mass = 3000, fuel = 2000 }", thrust, 45_000.0),
            (wilds(), "craft.fuel = 700", |flight| flight.craft.fuel, 700.0),
            (wilds(), "world.ceiling = 1400", |flight| flight.world.ceiling, 1_400.0),
            (wilds(), "air.density = 0.01", density, 0.01),
            ("craft.thrust = [3e4, 6e4]".to_owned(), "craft.thrust_to_weight = 3", ratio, 3.0),
            (sometimes("craft.thrust = 3e4"), "craft.thrust_to_weight = 3", ratio, 3.0),
            (sometimes("craft.thrust_to_weight = 3"), "craft.thrust = 5e4", thrust, 5e4),
            ("air.density = [1, 2]".to_owned(), "air.drag_to_weight = 0", density, 0.0),
            (sometimes("air.density = 1"), "air.drag_to_weight = 0", density, 0.0),
        ] {
            let files = [("own.toml", format!("extends = 'parent.toml'\n{own}")), ("parent.toml", parent)];
            let sampler = open_files(&files).unwrap().sampler;
            for seed in 0..12 {
                let found = measure(&sampler.showcase(seed).unwrap().scenario);
                assert!((found - value).abs() < 1e-9, "{own}: {found}");
            }
        }
    }

    #[test]
    fn a_written_key_that_an_inherited_one_would_change_is_refused_with_both_names() {
        let varied = "[[sometimes]]\nname = 'a'\nchance = 0.5";
        for (text, key, other) in [
            ("extends = 'wilds'\ncraft.thrust = 45000", "line 2: `craft.thrust`", "`craft.mass`"),
            ("extends = 'wilds'\ncraft.drag_area = [5, 9]", "`craft.drag_area`", "`craft.mass`"),
            ("extends = 'wilds'\nthrusters.side_thrust = 5", "`thrusters.side_thrust`", "`craft.mass`"),
            ("mix = [{ scenario = 'wilds' }]\ncraft.thrust = 5", "`craft.thrust`", "`craft.mass`"),
            (
                &format!("extends = 'wilds'\n{varied}\ncraft.fuel = 9"),
                "line 5: `sometimes.craft.fuel`",
                "`craft.mass`",
            ),
            (&format!("craft.thrust = 5e4\n{varied}\ncraft.mass = 900"), "`craft.thrust`", "`craft.mass`"),
            ("craft = { mass = 2000, thrust = 9000 }", "`craft.thrust`", "`craft.mass`"),
            ("landing.max_vertical_speed = 5", "`landing.max_vertical_speed`", "`landing.max_speed`"),
        ] {
            assert!(message(text).contains(key) && message(text).contains(other), "{}", message(text));
        }
    }

    #[test]
    fn a_file_of_another_kind_or_encoding_is_called_that() {
        for (name, text, said) in [
            (
                "walk.gpx",
                "<?xml version=\"1.0\"?>\n<gpx></gpx>",
                "GPX files are not read. A scenario is a .toml",
            ),
            ("burn.csv", "t,throttle\n0,1\n30,0", "give it as `--controls`"),
            ("a.toml", "extends = 'caf\u{fffd}.toml'", "UTF-8"),
            ("a.toml", "terrain.file = 'caf\u{fffd}.csv'", "UTF-8"),
        ] {
            let error = open_files(&[(name, text)]).err().unwrap().to_string();
            assert!(error.contains(said), "{error}");
        }
        let warnings = |text: &str| open_files(&[("a.toml", text)]).unwrap().warnings;
        assert!(warnings("name = 'Caf\u{fffd}'")[0].contains("UTF-8"));
        assert_eq!(warnings("name = 'Café' # caf\u{fffd}"), [""; 0]);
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
