//! Units of length, as a table's header or the lines above it give them.

use super::columns::{DISTANCE, HEIGHT, X};
use super::table::Table;
use crate::store::disk::files::is_garbled;

pub const FOOT_M: f64 = 0.3048;

/// Each unit's spellings, with its symbol first, and its length in metres.
const UNITS: [(&[&str], f64); 9] = [
    (&["m", "metre", "metres", "meter", "meters", "м", "米"], 1.0),
    (&["km", "kilometre", "kilometres", "kilometer", "kilometers", "км", "千米", "公里"], 1_000.0),
    (&["cm"], 0.01),
    (&["mm"], 0.001),
    (&["ft", "foot", "feet"], FOOT_M),
    (&["inch", "inches"], 0.0254),
    (&["yd", "yard", "yards"], 0.9144),
    (&["mi", "mile", "miles"], 1_609.344),
    (&["nmi", "nautical"], 1_852.0),
];

pub fn metres_per(word: &str) -> Option<f64> {
    UNITS.iter().find(|(spellings, _)| spellings.contains(&word)).map(|(_, metres)| *metres)
}

pub fn is_metric(metres: f64) -> bool {
    ["m", "km", "cm", "mm"].contains(&symbol(metres))
}

pub fn symbol(metres: f64) -> &'static str {
    UNITS.iter().find(|(_, own)| *own == metres).map_or("m", |(spellings, _)| spellings[0])
}

pub fn symbols() -> String {
    UNITS.map(|(spellings, _)| spellings[0]).join(", ")
}

/// The unit in a column's name. A multiple, as in `1000 ft`, is not understood.
pub fn in_name(words: &[String]) -> Option<f64> {
    let is_multiple = |word: &String| {
        ["10", "thousand"].iter().any(|start| word.trim_start_matches('x').starts_with(start))
    };
    words.iter().find_map(|word| metres_per(word)).filter(|_| !words.iter().any(is_multiple))
}

/// The unit that the lines above the rows give a column, as `Unit: ft` or `Distances in km, heights in m` do.
/// The error is a line that seems to give a unit, but is not understood.
pub fn above(table: &Table, column: usize, is_height: bool) -> Result<Option<f64>, String> {
    let mut found = None;
    for line in &table.preamble {
        let words: Vec<&str> = line.iter().map(String::as_str).collect();
        let (mut named, mut shared, mut subject) = ([None; 2], Vec::new(), None);
        let is_about_all = words.iter().all(|word| metres_per(word).is_some())
            || words.iter().any(|word| ["unit", "units", "all", "values", "profile"].contains(word));
        let mut follows_number = false;
        for &word in &words {
            let is_one_of = |names: &[&str]| names.contains(&word.strip_suffix('s').unwrap_or(word));
            match (metres_per(word), subject) {
                // A length, as in `5 km`, says nothing of the columns.
                (Some(_), _) if follows_number => {}
                (Some(metres), Some(axis)) => named[axis] = Some(metres),
                (Some(metres), None) => shared.push(metres),
                _ if is_one_of(DISTANCE) || is_one_of(X) || word == "horizontal" => subject = Some(0),
                _ if is_one_of(HEIGHT) || ["vertical", "y"].contains(&word) => subject = Some(1),
                _ if is_one_of(&["in", "unit", "are"]) => {}
                _ => subject = None,
            }
            follows_number = word.parse::<f64>().is_ok();
        }
        let says_unit = words.iter().any(|word| ["unit", "units"].contains(word));
        let is_lost_header = table.header.is_empty() && words.iter().any(|word| is_garbled(word));
        found = match (named[usize::from(is_height)], &shared[..]) {
            (Some(metres), _) => Some(metres),
            (None, &[metres]) if is_about_all => Some(metres),
            (None, each) if is_about_all && each.len() == table.width() => each.get(column).copied(),
            _ if is_lost_header => return Err(words.join(" ")),
            (None, []) if !says_unit || named != [None; 2] => found,
            (None, [1.0]) => found,
            (None, _) if follows_number && !says_unit => found,
            (None, _) => return Err(words.join(" ")),
        };
    }
    Ok(found)
}
