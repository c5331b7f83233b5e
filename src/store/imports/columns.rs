//! Which columns of a profile hold the distance and the height.

use serde::Deserialize;

use super::table::{Table, words};
use super::units;
use super::units::metres_per;
use crate::error::{Error, Result, refuse};

pub const DISTANCE: &[&str] = &["distance", "dist", "d", "chainage", "station", "along", "position", "range"];
pub const HEIGHT: &[&str] =
    &["elevation", "elev", "ele", "height", "altitude", "alt", "z", "h", "ground", "terrain", "dem"];
pub const X: &[&str] = &["x"];
const EAST: &[&str] = &["easting", "east", "x"];
const NORTH: &[&str] = &["northing", "north", "y"];
const LONGITUDE: &[&str] = &["longitude", "lon", "lng", "long"];
const LATITUDE: &[&str] = &["latitude", "lat"];
const ROW_NUMBER: &[&str] = &["id", "fid", "index", "n", "no", "row", "point"];
/// These words leave a name's meaning as it is. Any other may change it, as `tree` does in `tree height`.
const QUALIFIERS: &[&str] = &[
    "in",
    "ground",
    "terrain",
    "horizontal",
    "total",
    "track",
    "path",
    "asl",
    "msl",
    "above",
    "sea",
    "level",
];

#[derive(Debug, Clone, Deserialize)]
#[serde(untagged, expecting = "expected a column's number, from 1, or its name in quotes")]
pub enum ColumnName {
    Number(usize),
    Name(String),
}

pub struct Columns {
    /// The distance, or else east and north along a track.
    pub along: Vec<usize>,
    pub height: usize,
    /// Other columns could have been meant.
    pub is_guess: bool,
}

fn has_any(name: &[String], of: &[&str]) -> bool {
    name.iter().any(|word| of.contains(&word.as_str()))
}

fn is_called(name: &[String], names: &[&str]) -> bool {
    let fits = |word: &str| names.contains(&word) || QUALIFIERS.contains(&word) || metres_per(word).is_some();
    has_any(name, names) && name.iter().all(|word| fits(word))
}

/// Whether a name has a word that marks its line as a profile's header.
pub fn is_known(name: &[String]) -> bool {
    [DISTANCE, HEIGHT, EAST, NORTH].iter().any(|names| has_any(name, names))
}

/// Whether no word of a name can be a unit that is not known. Without a unit after it, `in` may be inches.
pub fn is_understood(name: &[String]) -> bool {
    name.is_empty()
        || !has_any(name, &["in"])
            && [DISTANCE, HEIGHT, EAST, NORTH].iter().any(|names| is_called(name, names))
}

pub fn is_angle(name: &[String]) -> bool {
    [&["deg", "degrees"], LONGITUDE, LATITUDE].iter().any(|names| has_any(name, names))
}

/// The columns of longitude and latitude.
pub fn angles(table: &Table) -> Option<[usize; 2]> {
    let find = |names| table.header.iter().position(|name| has_any(name, names));
    Some([find(LONGITUDE)?, find(LATITUDE)?])
}

impl ColumnName {
    fn place(&self, table: &Table) -> Result<usize> {
        let width = table.width().max(table.header.len());
        match self {
            Self::Number(number @ 1..) if *number <= width => Ok(number - 1),
            Self::Number(number) => {
                refuse!("has columns 1 to {width}, and `terrain.columns` asks for {number}")
            }
            Self::Name(name) => {
                let wanted = words(name);
                let names = || table.header.iter();
                names()
                    .position(|own| own.concat() == wanted.concat())
                    .or_else(|| names().position(|own| !wanted.is_empty() && own.starts_with(&wanted)))
                    .ok_or_else(|| {
                        Error::input(format!("has no column `{name}`: it has {}", table.listing()))
                    })
            }
        }
    }
}

impl Columns {
    pub fn chosen(table: &Table, names: &[ColumnName]) -> Result<Self> {
        let places = names.iter().map(|name| name.place(table)).collect::<Result<Vec<_>>>()?;
        match places.split_last() {
            Some((height, along)) if along.contains(height) => {
                refuse!("`terrain.columns` names one column twice")
            }
            Some((&height, along @ ([_] | [_, _]))) => {
                Ok(Self { along: along.into(), height, is_guess: false })
            }
            _ => {
                refuse!("`terrain.columns` must be [distance, height], or [east, north, height] for a track")
            }
        }
    }

    /// A column is certain if it alone has the name, or if it is the only one left and no name speaks
    /// against it.
    pub fn found(table: &Table) -> Result<Self> {
        let numeric = table.numeric_columns();
        let called = |names| -> Vec<usize> {
            numeric.iter().copied().filter(|&column| is_called(table.name(column), names)).collect()
        };
        let (distances, heights) = (called(DISTANCE), called(HEIGHT));
        let map = [called(EAST), called(NORTH)];
        let (along, rivals) = match (&distances[..], &map.each_ref().map(Vec::as_slice), angles(table)) {
            (&[distance, ..], ..) => (vec![distance], distances.len()),
            (_, &[&[east], &[north]], _) if !heights.is_empty() => (vec![east, north], 1),
            (.., Some(angles)) if called(X).is_empty() => (angles.into(), 1),
            _ => (called(X).into_iter().take(1).collect(), called(X).len()),
        };
        let is_left = |column: &usize| {
            let name = table.name(*column);
            let counts_rows = is_called(name, ROW_NUMBER) || (name.is_empty() && !table.header.is_empty());
            !along.contains(column) && !heights.contains(column) && !is_angle(name) && !counts_rows
        };
        let mut left: Vec<usize> = numeric.iter().copied().filter(is_left).collect();
        let mut is_guess = rivals > 1 || heights.len() > 1;
        let along = if along.is_empty() && !left.is_empty() {
            let lengths: Vec<_> = left.iter().map(|&column| length_if_sorted(table, column)).collect();
            // By custom the distance is first. Under names that are not understood, the rows must show it too.
            let by_custom = table.header.is_empty() && lengths[0] > 0.0;
            let longest = (0..left.len())
                .rev()
                .max_by(|&a, &b| lengths[a].total_cmp(&lengths[b]))
                .filter(|_| !by_custom)
                .unwrap_or(0);
            let is_first = by_custom || lengths[1..].iter().all(|&length| length == 0.0);
            is_guess |= if heights.is_empty() { !is_first } else { left.len() > 1 };
            vec![left.remove(longest)]
        } else {
            along
        };
        is_guess |= heights.is_empty() && left.len() > 1;
        // Beside a name that is understood, one that is not names something else, such as a depth or a speed.
        let is_other = |&column: &usize| {
            let name = table.name(column);
            let is_plain = name.iter().all(|word| metres_per(word).is_some()) || is_angle(name);
            !is_plain && ![DISTANCE, HEIGHT, EAST, NORTH].iter().any(|names| is_called(name, names))
        };
        let taken = || along.iter().chain(heights.first().or(left.first()));
        is_guess |= taken().any(is_other) && !taken().all(is_other);
        match heights.first().or(left.first()) {
            Some(&height) if !along.is_empty() => Ok(Self { along, height, is_guess }),
            _ => refuse!(
                "has too few columns of plain numbers for a height and a distance, or a longitude and a latitude. It has {}",
                table.listing()
            ),
        }
    }
}

/// How many metres a column spans, or 0 if it both rises and falls, as no distance does.
fn length_if_sorted(table: &Table, column: usize) -> f64 {
    let values: Vec<f64> = table.rows(&[(column, "")]).flatten().map(|row| row.values[0]).collect();
    let is_sorted = values.is_sorted() || values.iter().rev().is_sorted();
    let span =
        values.last().zip(values.first()).filter(|_| is_sorted).map_or(0.0, |(last, first)| last - first);
    span.abs() * units::in_name(table.name(column)).unwrap_or(1.0)
}
