//! Which columns of a profile hold the distance and the height, and in which units.

use serde::Deserialize;

use super::table::{Table, words};
use crate::error::{Error, Result, refuse};

/// Most telling first, for files that have several.
const DISTANCE_NAMES: [&str; 8] =
    ["distance", "dist", "chainage", "station", "along", "x", "position", "range"];
const HEIGHT_NAMES: [&str; 9] =
    ["elevation", "elev", "height", "terrainheight", "altitude", "alt", "z", "h", "y"];
const EAST_NAMES: [&str; 3] = ["easting", "east", "x"];
const NORTH_NAMES: [&str; 3] = ["northing", "north", "y"];
const LONGITUDE_NAMES: [&str; 4] = ["longitude", "lon", "lng", "long"];
const LATITUDE_NAMES: [&str; 2] = ["latitude", "lat"];

pub const HOW_TO_CHOOSE: &str =
    "to choose others, name the file in a scenario, as in `terrain = { file = \"FILE\", columns = [1, 4] }`";

/// What a scenario's `[terrain]` says of the file that it names.
#[derive(Debug, Clone, Default, Deserialize)]
pub struct Layout {
    /// Distance and height; or east, north and height along a track.
    pub columns: Option<Vec<ColumnName>>,
    pub units: Option<Units>,
    /// Of the body, in metres. With it, a track is in degrees of longitude and latitude.
    pub radius: Option<f64>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(untagged, expecting = "expected a column's number, from 1, or its name in quotes")]
pub enum ColumnName {
    Number(usize),
    Name(String),
}

#[derive(Debug, Clone, Deserialize)]
#[serde(untagged, expecting = "expected a unit such as \"km\", or one each for distance and height")]
pub enum Units {
    Both(String),
    Each([String; 2]),
}

/// Where a row lies along the profile.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Along {
    Distance(usize),
    /// East and north on a map.
    Track([usize; 2]),
    /// Longitude and latitude, on a body of this radius.
    Globe([usize; 2], f64),
}

pub struct Columns {
    pub along: Along,
    pub height: usize,
    /// Longitude and latitude, where the table has them besides.
    pub angles: Option<[usize; 2]>,
    /// Metres in a unit of distance and of height, where anything says so.
    pub scales: [Option<f64>; 2],
    /// A unit north of a track, in units east.
    pub north_share: f64,
    /// Other columns could have been meant.
    pub is_guess: bool,
}

fn metres_per(unit: &str) -> Option<f64> {
    Some(match unit {
        "m" | "metre" | "metres" | "meter" | "meters" => 1.0,
        "km" | "kilometre" | "kilometres" | "kilometer" | "kilometers" => 1_000.0,
        "cm" => 0.01,
        "mm" => 0.001,
        "ft" | "foot" | "feet" => 0.3048,
        "yd" | "yard" | "yards" => 0.9144,
        "nmi" => 1_852.0,
        "inch" | "inches" => 0.0254,
        "mi" | "mile" | "miles" => 1_609.344,
        _ => return None,
    })
}

/// A word is a name, or a name with its unit run on, as in `DistanceKm`.
fn unit_after<'a>(word: &'a str, name: &str) -> Option<&'a str> {
    word.strip_prefix(name).filter(|rest| rest.is_empty() || (name.len() > 1 && metres_per(rest).is_some()))
}

fn is_named(words: &[String], names: &[&str]) -> bool {
    words.iter().any(|word| names.iter().any(|name| unit_after(word, name).is_some()))
}

/// Whether these are the words of a column that a profile may be read from.
pub fn is_known(words: &[String]) -> bool {
    [&DISTANCE_NAMES[..], &HEIGHT_NAMES, &EAST_NAMES[..1], &NORTH_NAMES[..1]]
        .iter()
        .any(|names| is_named(words, names))
}

fn is_angle(words: &[String]) -> bool {
    [&["deg", "degrees"][..], &LONGITUDE_NAMES, &LATITUDE_NAMES].iter().any(|names| is_named(words, names))
}

fn unit_in(words: &[String]) -> Option<f64> {
    let run_on = |word: &str| {
        DISTANCE_NAMES.iter().chain(&HEIGHT_NAMES).find_map(|name| metres_per(unit_after(word, name)?))
    };
    words.iter().find_map(|word| metres_per(word).or_else(|| run_on(word)))
}

/// What the words of a line say of the units of distance and of height, as in `Distances in km, heights in ft`.
/// A unit belongs to the name just before it, and without one to both, or if it is the second, to the height.
fn units_stated(line: &[String]) -> [Option<f64>; 2] {
    const FILLERS: [&str; 4] = ["in", "unit", "units", "are"];
    let words: Vec<&String> = line.iter().filter(|word| !FILLERS.contains(&word.as_str())).collect();
    let says_unit = is_named(line, &["unit", "units"]);
    let mut scales = [None; 2];
    for (place, scale) in
        words.iter().enumerate().filter_map(|(place, word)| Some((place, metres_per(word)?)))
    {
        let before = place.checked_sub(1).map_or(&[][..], |before| std::slice::from_ref(words[before]));
        if is_named(before, &DISTANCE_NAMES) || is_named(before, &["distances", "horizontal", "xy"]) {
            scales[0] = Some(scale);
        } else if is_named(before, &HEIGHT_NAMES) || is_named(before, &["elevations", "heights", "vertical"])
        {
            scales[1] = Some(scale);
        } else if says_unit || is_named(before, &["all", "values", "profile", "dimensions"]) {
            scales = [scales[0].or(Some(scale)), Some(scale)];
        }
    }
    scales
}

/// The units that lines above the header give, in words or as a row such as `km,m`.
fn units_above(table: &Table, columns: [usize; 2], warnings: &mut Vec<String>) -> [Option<f64>; 2] {
    let mut scales = [None; 2];
    for cells in &table.preamble {
        let line: Vec<String> = cells.concat();
        let stated = match cells.len() > 1 && line.iter().all(|word| metres_per(word).is_some()) {
            true => columns.map(|column| unit_in(cells.get(column)?)),
            false => units_stated(&line),
        };
        if stated == [None; 2] && is_named(&line, &["unit", "units"]) {
            warnings.push(format!(
                "the line `{}` names no unit that is known, so it was passed over",
                line.join(" ")
            ));
        }
        scales = [0, 1].map(|axis| stated[axis].or(scales[axis]));
    }
    scales
}

impl ColumnName {
    fn place(&self, table: &Table) -> Result<usize> {
        let (width, header) = (table.width().max(table.header.len()), &table.header);
        match self {
            Self::Number(number @ 1..) if *number <= width => Ok(number - 1),
            Self::Number(number) => {
                refuse!("has columns 1 to {width}, and `terrain.columns` asks for {number}")
            }
            Self::Name(name) => {
                let wanted = words(name);
                let found = header.iter().position(|own| *own == wanted);
                found
                    .or_else(|| header.iter().position(|own| !wanted.is_empty() && own.starts_with(&wanted)))
                    .ok_or_else(|| {
                        let names: Vec<String> = header.iter().map(|own| own.join(" ")).collect();
                        Error::input(format!("has no column `{name}`: its header is `{}`", names.join(", ")))
                    })
            }
        }
    }
}

impl Units {
    fn scales(&self) -> Result<[Option<f64>; 2]> {
        let scale = |unit: &String| match metres_per(&unit.to_lowercase()) {
            None => {
                refuse!("`terrain.units` has `{unit}`, but must be m, km, cm, mm, ft, inch, yd, mi or nmi")
            }
            scale => Ok(scale),
        };
        Ok(match self {
            Self::Both(unit) => [scale(unit)?; 2],
            Self::Each([distance, height]) => [scale(distance)?, scale(height)?],
        })
    }
}

impl Columns {
    pub fn of(table: &Table, layout: &Layout, warnings: &mut Vec<String>) -> Result<Self> {
        let angles =
            find(table, &LONGITUDE_NAMES, None).zip(find(table, &LATITUDE_NAMES, None)).map(Into::into);
        let (along, height, is_guess) = match &layout.columns {
            None => by_header(table, angles, layout.radius)?,
            Some(names) => match (
                &names.iter().map(|name| name.place(table)).collect::<Result<Vec<_>>>()?[..],
                layout.radius,
            ) {
                (&[distance, height], _) if distance == height => {
                    refuse!("`terrain.columns` names one column twice")
                }
                (&[distance, height], _) => (Along::Distance(distance), height, false),
                (&[east, north, height], None) => (Along::Track([east, north]), height, false),
                (&[east, north, height], Some(radius)) => {
                    (Along::Globe([east, north], radius), height, false)
                }
                _ => refuse!(
                    "`terrain.columns` must be [distance, height], or [east, north, height] for a track"
                ),
            },
        };
        let (Along::Distance(first) | Along::Track([first, _]) | Along::Globe([first, _], _)) = along;
        let name = |column: usize| table.header.get(column).map_or(&[][..], Vec::as_slice);
        if !matches!(along, Along::Globe(..)) {
            if is_angle(name(first)) {
                return Err(needs_radius());
            }
            warnings.extend(layout.radius.map(|_| {
                "`terrain.radius` has no effect, since the profile is not read from degrees".to_owned()
            }));
        }
        if is_angle(name(height)) {
            refuse!("the column `{}` is an angle, and no height: {HOW_TO_CHOOSE}", name(height).join(" "));
        }
        let scales = match &layout.units {
            Some(units) => units.scales()?,
            None => {
                let above = units_above(table, [first, height], warnings);
                [unit_in(name(first)).or(above[0]), unit_in(name(height)).or(above[1])]
            }
        };
        let north_share = match (along, &layout.units) {
            (Along::Track([_, north]), None) => {
                unit_in(name(north)).map_or(1.0, |unit| unit / scales[0].unwrap_or(1.0))
            }
            _ => 1.0,
        };
        for (column, _) in
            [(first, scales[0]), (height, scales[1])].into_iter().filter(|(_, scale)| scale.is_none())
        {
            if let Some(unit) = table.bracketed(column).filter(|_| !matches!(along, Along::Globe(..))) {
                warnings.push(format!(
                    "`{unit}` in the header is not a unit that is known, so that column is read as metres"
                ));
            }
        }
        Ok(Self { along, height, angles, scales, north_share, is_guess })
    }
}

fn needs_radius() -> Error {
    Error::input(
        "has no distance column, and its degrees need the body's radius to become metres: name the file in a scenario, as in `terrain = { file = \"FILE\", radius = 1737400 }` for the Moon",
    )
}

fn find(table: &Table, names: &[&str], taken: Option<usize>) -> Option<usize> {
    names.iter().find_map(|name| {
        (0..table.header.len())
            .find(|&column| Some(column) != taken && is_named(&table.header[column], &[name]))
    })
}

/// The columns that the header names, or else the first that hold numbers, and whether that is a guess.
fn by_header(table: &Table, angles: Option<[usize; 2]>, radius: Option<f64>) -> Result<(Along, usize, bool)> {
    let distance = find(table, &DISTANCE_NAMES, None);
    let height = find(table, &HEIGHT_NAMES, distance);
    let track = find(table, &EAST_NAMES, None).zip(find(table, &NORTH_NAMES, None)).map(<[usize; 2]>::from);
    let is_free = |column: &usize| {
        ![distance, height].contains(&Some(*column))
            && !table.header.get(*column).is_some_and(|name| is_angle(name))
    };
    let free: Vec<usize> = table.numeric_columns().into_iter().filter(is_free).collect();
    if let (Some(track), Some(height)) = (track, height)
        && distance.is_none_or(|distance| distance == track[0])
        && height != track[1]
    {
        return Ok((radius.map_or(Along::Track(track), |radius| Along::Globe(track, radius)), height, false));
    }
    Ok(match (distance, height, angles, &free[..]) {
        (Some(distance), Some(height), ..) => (Along::Distance(distance), height, false),
        (None, _, Some(angles), _) => {
            let along = Along::Globe(angles, radius.ok_or_else(needs_radius)?);
            let last = free.last().copied().ok_or_else(|| Error::input("has no column of heights"));
            (along, height.map_or(last, Ok)?, height.is_none() && free.len() > 1)
        }
        (Some(distance), None, _, &[height]) | (None, Some(height), _, &[distance]) => {
            (Along::Distance(distance), height, false)
        }
        (Some(2..), None, ..) | (None, Some(2..), ..) => {
            refuse!(
                "names only one of its columns clearly: call them `distance` and `height`; or, {HOW_TO_CHOOSE}"
            )
        }
        (Some(1), None, ..) | (None, Some(0), ..) => (Along::Distance(1), 0, free.len() > 1),
        _ => (Along::Distance(0), 1, table.numeric_columns().len() > 2),
    })
}
