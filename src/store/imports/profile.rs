//! Elevation profiles: a distance and a height on each row. A reading that could be wrong is refused, with
//! the line of a scenario that confirms it.

use serde::Deserialize;

use super::columns;
use super::columns::{ColumnName, Columns};
use super::table::{Row, Table};
use super::units;
use crate::error::{Error, Result, refuse};
use crate::math::geometry::point;
use crate::scenario::{MAX_POINTS, PadSpec};
use crate::words::counted;

/// What mapping tools write where they have no measurement.
const NO_DATA: [f64; 6] = [-9_999.0, -99_999.0, -999_999.0, -32_767.0, -32_768.0, 99_999.0];
/// The radii of the Moon and the rocky planets lie in this range.
const USUAL_RADII_KM: std::ops::Range<f64> = 1_000.0..7_000.0;
const MOON_RADIUS_M: f64 = 1_737_400.0;
/// Ground that rises and falls this many times its length is probably in two units.
const ABSURD_SLOPE: f64 = 2.0;
/// Even units that the file states are doubted at this slope.
const ABSURD_STATED_SLOPE: f64 = 50.0;
/// Heights at one distance that differ by less than this are noise, and by more are a cliff.
const LEAST_CLIFF_M: f64 = 1.0;

/// What a scenario's `[terrain]` says of the file that it names.
#[derive(Debug, Clone, Default, Deserialize)]
pub struct Layout {
    pub file: String,
    /// They are distance and height, or east, north and height along a track.
    pub columns: Option<Vec<ColumnName>>,
    pub units: Option<Units>,
    /// With the body's radius in metres, a track is in degrees of longitude and latitude.
    pub radius: Option<f64>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(untagged, expecting = "expected a unit such as \"km\", or one each for distance and height")]
pub enum Units {
    Both(String),
    Each([String; 2]),
}

/// Points in metres, from left to right.
pub fn parse(text: &str, layout: &Layout, warnings: &mut Vec<String>) -> Result<Vec<[f64; 2]>> {
    let table = Table::parse(text, columns::is_known)?;
    read(&table, layout, warnings).map_err(|error| table.with_encoding_advice(error))
}

fn read(table: &Table, layout: &Layout, warnings: &mut Vec<String>) -> Result<Vec<[f64; 2]>> {
    let count = table.row_count();
    if !(2..=MAX_POINTS).contains(&count) {
        refuse!("has {}, and a profile needs from 2 to {MAX_POINTS}", counted(count, "point"));
    }
    let Columns { along, height, is_guess } = match &layout.columns {
        Some(names) => Columns::chosen(table, names)?,
        None => Columns::found(table)?,
    };
    let (is_track, in_degrees) = (along.len() == 2, columns::is_angle(table.name(along[0])));
    if columns::is_angle(table.name(height)) || (in_degrees && !is_track) {
        refuse!(
            "an angle is no distance or height: for a track, `terrain.columns` is [longitude, latitude, height]"
        );
    }
    let mut doubts =
        Vec::from_iter(is_guess.then(|| "does not say clearly which columns to read".to_owned()));
    let mut radius = layout.radius.or(in_degrees.then_some(MOON_RADIUS_M)).filter(|_| is_track);
    if layout.radius.is_some() && !is_track {
        warnings
            .push("`terrain.radius` has no effect, since the profile is not read from degrees".to_owned());
    } else if layout.radius != radius {
        doubts.push("is in degrees, which need the body's radius".to_owned());
    }

    let is_quickmap = !is_track && is_quickmap(table, along[0]);
    let mut scale = |column: usize| match &layout.units {
        Some(units) => units.metres(column == height).map(Some),
        None if column != height && radius.is_some() => Ok(Some(1.0)),
        None if column != height && is_quickmap => Ok(Some(1_000.0)),
        None => Ok(stated_unit(
            table,
            column,
            column == height,
            is_quickmap || layout.columns.is_some(),
            &mut doubts,
        )),
    };
    let stated = [scale(along[0])?, scale(along[along.len() - 1])?, scale(height)?];
    let mut scales = stated.map(|metres| metres.unwrap_or(1.0));
    if stated.contains(&None) && stated.iter().flatten().any(|&metres| !units::is_metric(metres)) {
        doubts.push("gives one column a unit that is not metric, and another none".to_owned());
        scales = stated.map(|metres| metres.unwrap_or(units::FOOT_M));
    }
    let points = points(table, &along, height, scales, radius).map_err(|error| match is_guess {
        true => {
            Error::input(format!("{error}. It has {}: name them `distance` and `height`", table.listing()))
        }
        false => error,
    })?;
    let length = points[points.len() - 1][0] - points[0][0];
    let climbed: f64 = points.windows(2).map(|pair| (pair[1][1] - pair[0][1]).abs()).sum();
    if stated[0].is_none() && (climbed > ABSURD_SLOPE * length || length < PadSpec::usual_width()) {
        doubts.push(format!("gives no unit of distance, and in metres is {length:.1} m long with {climbed:.0} m of ups and downs"));
        // A track that is shorter than one unit is more likely in degrees than in kilometres.
        match is_track && length < 1.0 {
            true => radius = Some(MOON_RADIUS_M),
            false => scales[0] = 1_000.0,
        }
    } else if layout.units.is_none() && climbed > ABSURD_STATED_SLOPE * length {
        doubts.push(format!("in its own units is {length:.1} m long with {climbed:.0} m of ups and downs"));
        scales = [1_000.0, 1_000.0, 1.0];
    }
    if doubts.is_empty() {
        return Ok(points);
    }
    doubts.dedup();
    let numbers: Vec<usize> = along.iter().chain([&height]).map(|column| column + 1).collect();
    refuse!(
        "{}. It has {}. Put this line in a scenario (.toml) beside it, after correcting the columns ({}) and their units ({}):\n\
        terrain = {{ file = {}, columns = {numbers:?}, units = {:?}{} }}",
        doubts.join("; and "),
        table.listing(),
        if is_track {
            "east, north, height; for degrees, `radius` is 1737400 on the Moon and 6371000 on the Earth"
        } else {
            "distance, height"
        },
        units::symbols(),
        toml::Value::from(layout.file.as_str()),
        [scales[0], scales[2]].map(units::symbol),
        radius.map_or(String::new(), |radius| format!(", radius = {radius}")),
    )
}

impl Units {
    fn metres(&self, is_height: bool) -> Result<f64> {
        let unit = match self {
            Self::Both(unit) => unit,
            Self::Each(each) => &each[usize::from(is_height)],
        };
        units::metres_per(&unit.to_lowercase()).ok_or_else(|| {
            Error::input(format!("`terrain.units` has `{unit}`, but must be one of: {}", units::symbols()))
        })
    }
}

/// The metres in a column's unit, if the file gives one. Any word that is not understood may be a unit, but
/// for the one plain word that names a column which `is_vouched_for`.
fn stated_unit(
    table: &Table,
    column: usize,
    is_height: bool,
    is_vouched_for: bool,
    doubts: &mut Vec<String>,
) -> Option<f64> {
    let name = table.name(column);
    units::in_name(name).or_else(|| {
        if !(columns::is_understood(name) || is_vouched_for && matches!(name, [word] if word.is_ascii())) {
            doubts.push(format!("gives `{}` no unit that is known", name.join(" ")));
        }
        let above = units::above(table, column, is_height);
        above
            .map_err(|line| doubts.push(format!("may give a unit in `{line}`, which is not understood")))
            .ok()?
    })
}

/// LROC QuickMap gives its `position` no unit, but the degrees beside it show it to be in kilometres.
fn is_quickmap(table: &Table, distance: usize) -> bool {
    let Some([east, north]) = columns::angles(table).filter(|_| table.name(distance) == ["position"]) else {
        return false;
    };
    let rows: Vec<_> =
        table.rows(&[(east, ""), (north, ""), (distance, "")]).flatten().map(|row| row.values).collect();
    let radians: f64 = rows.array_windows().map(|[a, b]| arc([a[0], a[1]], [b[0], b[1]])).sum();
    let length: f64 = rows.array_windows().map(|[a, b]| (b[2] - a[2]).abs()).sum();
    USUAL_RADII_KM.contains(&(length / radians))
}

/// The radians between two places in degrees of longitude and latitude, by the haversine formula.
fn arc(from: [f64; 2], to: [f64; 2]) -> f64 {
    let haversine = |degrees: f64| libm::sin(degrees.to_radians() / 2.0).powi(2);
    let parallels = libm::cos(from[1].to_radians()) * libm::cos(to[1].to_radians());
    2.0 * libm::asin(
        (haversine(to[1] - from[1]) + parallels * haversine(to[0] - from[0])).clamp(0.0, 1.0).sqrt(),
    )
}

/// `scales` are the metres in a unit east, north and up. A plain distance is a track due east.
fn points(
    table: &Table,
    along: &[usize],
    height: usize,
    scales: [f64; 3],
    radius: Option<f64>,
) -> Result<Vec<[f64; 2]>> {
    let columns: Vec<_> =
        [(height, "height")].into_iter().chain(along.iter().map(|&column| (column, "distance"))).collect();
    let sample = |Row { line, values }| (line, [values[1], values.get(2).copied().unwrap_or(0.0)], values[0]);
    let samples = table.rows(&columns).map(|row| row.map(sample)).collect::<Result<Vec<_>>>()?;
    let is_due_east = samples.iter().all(|(_, at, _)| at[1] == samples[0].1[1]);
    let (mut last, mut travelled) = (samples[0].1, 0.0);
    let mut points: Vec<[f64; 2]> = Vec::with_capacity(samples.len());
    for (line, at, height) in samples {
        travelled = match radius {
            Some(_) if at[1].abs() > 90.0 => refuse!("line {line}: {} is no latitude", at[1]),
            Some(radius) => travelled + radius * arc(last, at),
            None if is_due_east => at[0] * scales[0],
            None => travelled + point((at[0] - last[0]) * scales[0], (at[1] - last[1]) * scales[1]).length(),
        };
        last = at;
        let [x, y] = [travelled, height * scales[2]];
        if NO_DATA.contains(&height) || ![x, y].iter().all(|value| value.abs() <= 1e8) {
            refuse!(
                "line {line}: {:?}, {height:?} looks like a mark for missing data: fill it in, or delete the row",
                at[0]
            );
        }
        if points.last().is_some_and(|&[before, _]| (x - before) * (before - points[0][0]) < 0.0) {
            refuse!("line {line}: distance {} turns back: sort the rows by distance", at[0]);
        }
        // Of the rows at one distance, only the first and the last can be a cliff's foot and top.
        if matches!(points[..], [.., [first, _], _] if first == x) {
            points.pop();
        }
        if !points.last().is_some_and(|before| before[0] == x && (before[1] - y).abs() < LEAST_CLIFF_M) {
            points.push([x, y]);
        }
    }
    match points[0][0].total_cmp(&points[points.len() - 1][0]) {
        std::cmp::Ordering::Less => {}
        std::cmp::Ordering::Equal => refuse!("has all its rows at one distance"),
        std::cmp::Ordering::Greater => points.reverse(),
    }
    Ok(points)
}
