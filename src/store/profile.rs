//! Elevation profiles: a distance and a height on each row.

use super::table::{Row, Table};
use crate::error::{Error, Result, refuse};
use crate::scenario::{Draw, MAX_POINTS, Scenario};
use crate::sim::pads::with_pads;

/// Most telling first, for files that have several.
const DISTANCE_NAMES: [&str; 8] =
    ["distance", "dist", "chainage", "station", "along", "x", "position", "range"];
const HEIGHT_NAMES: [&str; 9] =
    ["elevation", "elev", "height", "terrainheight", "altitude", "alt", "z", "h", "y"];
/// What mapping tools write where they have no measurement.
const NO_DATA: [f64; 6] = [-9_999.0, -99_999.0, -999_999.0, -32_767.0, -32_768.0, 99_999.0];

fn metres_per(unit: &str) -> Option<f64> {
    Some(match unit {
        "m" | "metre" | "metres" | "meter" | "meters" => 1.0,
        "km" | "kilometre" | "kilometres" | "kilometer" | "kilometers" => 1_000.0,
        "cm" => 0.01,
        "mm" => 0.001,
        "ft" | "foot" | "feet" => 0.3048,
        "mi" | "mile" | "miles" => 1_609.344,
        _ => return None,
    })
}

/// A word is a name, or a name with its unit run on, as in `DistanceKm`.
fn unit_after<'a>(word: &'a str, name: &str) -> Option<&'a str> {
    word.strip_prefix(name).filter(|rest| rest.is_empty() || (name.len() > 1 && metres_per(rest).is_some()))
}

fn is_named(words: &[String], name: &str) -> bool {
    words.iter().any(|word| unit_after(word, name).is_some())
}

fn scale(words: &[String]) -> Result<f64> {
    if words
        .iter()
        .any(|word| ["deg", "degrees", "lon", "lat", "longitude", "latitude"].contains(&word.as_str()))
    {
        refuse!("the column `{}` is an angle: export distance and height in metres", words.join(" "));
    }
    let names = || DISTANCE_NAMES.iter().chain(&HEIGHT_NAMES);
    let unit = |word: &String| {
        metres_per(word).or_else(|| names().find_map(|name| metres_per(unit_after(word, name)?)))
    };
    Ok(words.iter().find_map(unit).unwrap_or(1.0))
}

/// Points in metres, from left to right.
pub fn parse(text: &str) -> Result<Vec<[f64; 2]>> {
    let table = Table::parse(text, |words| {
        DISTANCE_NAMES.iter().chain(&HEIGHT_NAMES).any(|name| is_named(words, name))
    })?;
    let count = table.row_count();
    if !(2..=MAX_POINTS).contains(&count) {
        refuse!("has {count} points, and a profile needs from 2 to {MAX_POINTS}");
    }
    let find = |names: &[&str], taken: Option<usize>| {
        names.iter().find_map(|name| {
            (0..table.header.len())
                .find(|&column| Some(column) != taken && is_named(&table.header[column], name))
        })
    };
    let distance = find(&DISTANCE_NAMES, None);
    let columns = match (distance, find(&HEIGHT_NAMES, distance)) {
        (Some(distance), Some(height)) => [distance, height],
        (Some(1), None) | (None, Some(0)) => [1, 0],
        (Some(2..), None) | (None, Some(2..)) => {
            refuse!("names only one of its columns clearly: call them `distance` and `height`")
        }
        _ => [0, 1],
    };
    let [x_scale, y_scale] =
        columns.map(|column| table.header.get(column).map_or(Ok(1.0), |words| scale(words)));
    let (x_scale, y_scale) = (x_scale?, y_scale?);

    let mut points: Vec<[f64; 2]> = Vec::with_capacity(count);
    for row in table.rows(&[(columns[0], "distance"), (columns[1], "height")]) {
        let Row { line, values } = row?;
        let [x, y] = [values[0] * x_scale, values[1] * y_scale];
        if NO_DATA.contains(&values[1]) || y.abs() > 1e8 || x.abs() > 1e8 {
            refuse!(
                "line {line}: {:?}, {:?} looks like a mark for missing data: fill it in, or delete the row",
                values[0],
                values[1]
            );
        }
        if let Some(&[last, _]) = points.last() {
            if x == last {
                refuse!("line {line}: distance {} is repeated: keep one of the rows", values[0]);
            }
            if points.len() > 1 && (x > last) != (last > points[0][0]) {
                refuse!("line {line}: distance {} turns back: sort the rows by distance", values[0]);
            }
        }
        points.push([x, y]);
    }
    if points[0][0] > points[1][0] {
        points.reverse();
    }
    Ok(points)
}

/// A profile opened alone: the starts of `scatter`, moved to its pad and kept well inside its ends.
pub fn scenario(points: Vec<[f64; 2]>, mut scatter: Scenario) -> Result<Scenario> {
    let ground = with_pads(points.iter().copied().map(Into::into).collect(), Vec::new())
        .map_err(|_| Error::input("is too short: a profile needs 20 m for a pad"))?;
    let ends = ground.bounds();
    let pad_x = ground.nearest_pad(ends.centre().x).map_or(ends.centre().x, |pad| pad.centre.x);
    let margin = (ends.size().x * 0.3).min(200.0);
    let [left, right] =
        scatter.start.x.shifted(pad_x).ends().map(|x| x.clamp(ends.min.x + margin, ends.max.x - margin));
    let rise = ground.highest_between(left.min(pad_x) - margin, right.max(pad_x) + margin)
        - scatter.terrain.heights[1];
    // Stopping takes room in proportion to the square of the drift.
    scatter.start.vx = Draw::Uniform(scatter.start.vx.ends().map(|speed| speed * (margin / 200.0).sqrt()));
    scatter.start.x = Draw::Uniform([left, right]);
    scatter.start.y = scatter.start.y.map(|y| y.shifted(rise.round()));
    scatter.world.ceiling += rise.round();
    (scatter.terrain.points, scatter.terrain.pads) = (Some(points.into()), None);
    scatter.description = format!("An elevation profile, {:.1} km long", ends.size().x / 1000.0);
    Ok(scatter)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_profile_reads_the_same_however_it_was_saved() {
        let saved = [
            "x_m,elevation_m\n0,1.5\n500,-2\n1500,3\n",
            "0 1.5\n500 -2\n\n1500   3",
            "Crater rim, west to east\nsun,12,40\n# made by hand\nDistance (m);Height (m)\n0;1,5\n;\n500;-2\n1.500;3\n",
            "id\tELEVATION\tlat\tDistance [km]\n1\t1.5\t9\t0\n2\t-2\t9\t0.5\n3\t3\t9\t1.5\n",
            "# x y\n1500 3\n500 -2\n0 1,5\n",
            "distance,height\nkm,m\n0,1.5\n0.5,-2\n1.5,3\n",
            "\"DistanceKm\",\"z\",\n\"0\",\"1,5\",\n\"0,5\",\"-2\",\n\"1,5\",\"3\",\n",
        ];
        for text in saved {
            assert_eq!(parse(text).unwrap(), [[0.0, 1.5], [500.0, -2.0], [1500.0, 3.0]], "{text}");
        }
        assert_eq!(parse("x (ft),y (feet)\n0,10\n100,0").unwrap(), [[0.0, 3.048], [30.48, 0.0]]);
    }

    #[test]
    fn a_spoilt_first_row_is_not_taken_for_a_title() {
        for first in ["NaN,1", "NaN,NaN", ",1", "n/a,1", "#DIV/0!,1", "about 0,1"] {
            for (header, line) in [("x,y\n", "line 2:"), ("", "line 1:")] {
                let error = parse(&format!("{header}{first}\n10,2\n30,1\n")).unwrap_err().to_string();
                assert!(error.starts_with(line), "{first}: {error}");
            }
        }
    }

    #[test]
    fn what_is_doubtful_names_its_line() {
        for third in ["20,", "20,NaN", "20,-9999", "10,4", "5,4", "20,4,5", "total,7"] {
            let error = parse(&format!("x,y\n0,1\n10,2\n{third}\n30,1\n")).unwrap_err().to_string();
            assert!(error.starts_with("line 4:"), "{third}: {error}");
        }
    }
}
