//! Elevation profiles: a distance and a height on each row.

use super::columns::{self, Along, Columns, HOW_TO_CHOOSE, Layout};
use super::table::{Row, Table};
use crate::error::{Error, Result, refuse};
use crate::math::geometry::point;
use crate::scenario::{Draw, MAX_POINTS, Scenario};
use crate::sim::pads::with_pads;

/// What mapping tools write where they have no measurement.
const NO_DATA: [f64; 6] = [-9_999.0, -99_999.0, -999_999.0, -32_767.0, -32_768.0, 99_999.0];
/// Of the Moon and the rocky planets, in km.
const USUAL_RADII: std::ops::Range<f64> = 1_000.0..7_000.0;
/// Ground that rises and falls this many times its length, as none does, is probably in two units.
const ABSURD_SLOPE: f64 = 5.0;

/// A row as it stands in the file.
struct Sample {
    line: usize,
    along: f64,
    height: f64,
}

/// Points in metres, from left to right. `warnings` gets whatever had to be assumed.
pub fn parse(text: &str, layout: &Layout, warnings: &mut Vec<String>) -> Result<Vec<[f64; 2]>> {
    let table = Table::parse(text, columns::is_known)?;
    let count = table.row_count();
    if !(2..=MAX_POINTS).contains(&count) {
        refuse!("has {count} points, and a profile needs from 2 to {MAX_POINTS}");
    }
    let columns = Columns::of(&table, layout, warnings)?;
    let guess = columns.is_guess.then(|| {
        let taken = match columns.along {
            Along::Distance(column) => format!("column {} as the distance and ", column + 1),
            _ => String::new(),
        };
        format!("does not name its columns clearly, so it is read with {taken}column {} as the height: {HOW_TO_CHOOSE}", columns.height + 1)
    });
    let read = points(&table, &columns, warnings);
    match (read, guess) {
        (Err(error), Some(guess)) => refuse!("{error}. It {guess}"),
        (read, guess) => {
            warnings.extend(guess);
            read
        }
    }
}

fn points(table: &Table, columns: &Columns, warnings: &mut Vec<String>) -> Result<Vec<[f64; 2]>> {
    let samples = samples(table, columns)?;
    let length = (samples[samples.len() - 1].along - samples[0].along).abs();
    let x_scale = match (columns.along, columns.angles) {
        (Along::Globe(..), _) => Some(1.0),
        // LROC QuickMap gives no unit, but the degrees beside its distances show them to be kilometres.
        (_, Some(angles)) if columns.scales[0].is_none() => {
            let radians = running_totals(table, angles, arc).ok().and_then(|totals| totals.last().copied());
            radians.filter(|radians| USUAL_RADII.contains(&(length / radians))).map(|_| 1_000.0)
        }
        _ => columns.scales[0],
    };
    let points = in_metres(&samples, [x_scale.unwrap_or(1.0), columns.scales[1].unwrap_or(1.0)])?;
    let climbed: f64 = points.windows(2).map(|pair| (pair[1][1] - pair[0][1]).abs()).sum();
    if x_scale.is_none() && climbed > ABSURD_SLOPE * length {
        warnings.push(format!(
            "is read as metres, which makes it {length:.1} m long with {climbed:.0} m of ups and downs: if its distances have another unit, put that in the header, as in `distance (km)`, or in a scenario's `terrain.units`"
        ));
    }
    Ok(points)
}

fn samples(table: &Table, &Columns { along, height, north_share, .. }: &Columns) -> Result<Vec<Sample>> {
    let (first, totals) = match along {
        Along::Distance(column) => (column, None),
        Along::Track(columns) => {
            let step = |a: [f64; 2], b: [f64; 2]| point(b[0] - a[0], (b[1] - a[1]) * north_share).length();
            let totals = running_totals(table, columns, step)?;
            // A track due east keeps its own x.
            let is_straight =
                running_totals(table, columns, |a, b| (a[1] - b[1]).abs())?.last() == Some(&0.0);
            (columns[0], Some(totals).filter(|_| !is_straight))
        }
        Along::Globe(columns, radius) => {
            (columns[0], Some(running_totals(table, columns, |a, b| radius * arc(a, b))?))
        }
    };
    let columns = [(first, "distance"), (height, "height")];
    let sample = |(index, row): (usize, Result<Row>)| {
        let Row { line, values } = row?;
        Ok(Sample {
            line,
            along: totals.as_ref().map_or(values[0], |totals| totals[index]),
            height: values[1],
        })
    };
    table.rows(&columns).enumerate().map(sample).collect()
}

/// For each row, the sum of the steps from the first, between the places in two columns.
fn running_totals(
    table: &Table,
    [east, north]: [usize; 2],
    step: impl Fn([f64; 2], [f64; 2]) -> f64,
) -> Result<Vec<f64>> {
    let (mut last, mut total) = (None, 0.0);
    let add = |row: Result<Row>| {
        let values = row?.values;
        let at = [values[0], values[1]];
        total += last.replace(at).map_or(0.0, |last| step(last, at));
        Ok(total)
    };
    table.rows(&[(east, "position east"), (north, "position north")]).map(add).collect()
}

/// The radians between two places in degrees of longitude and latitude, by the haversine formula.
fn arc(from: [f64; 2], to: [f64; 2]) -> f64 {
    let haversine = |degrees: f64| libm::sin(degrees.to_radians() / 2.0).powi(2);
    let parallels = libm::cos(from[1].to_radians()) * libm::cos(to[1].to_radians());
    2.0 * libm::asin(
        (haversine(to[1] - from[1]) + parallels * haversine(to[0] - from[0])).clamp(0.0, 1.0).sqrt(),
    )
}

fn in_metres(samples: &[Sample], [x_scale, y_scale]: [f64; 2]) -> Result<Vec<[f64; 2]>> {
    let mut points: Vec<[f64; 2]> = Vec::with_capacity(samples.len());
    for &Sample { line, along, height } in samples {
        let [x, y] = [along * x_scale, height * y_scale];
        if NO_DATA.contains(&height) || ![x, y].iter().all(|value| value.abs() <= 1e8) {
            refuse!(
                "line {line}: {along:?}, {height:?} looks like a mark for missing data: fill it in, or delete the row"
            );
        }
        if let Some(&[last, _]) = points.last() {
            if x == last {
                refuse!("line {line}: distance {along} is repeated: keep one of the rows");
            }
            if points.len() > 1 && (x > last) != (last > points[0][0]) {
                refuse!("line {line}: distance {along} turns back: sort the rows by distance");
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
    let ground = with_pads(points.iter().copied().map(Into::into).collect(), Vec::new()).map_err(|_| {
        let length = points[points.len() - 1][0] - points[0][0];
        Error::input(format!("is too short: it is read as {length:.3} m long, and a pad needs 20. For another unit, write it in the header, as in `distance (km)`; degrees need a scenario with `terrain.radius`"))
    })?;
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

    fn parse(text: &str) -> Result<Vec<[f64; 2]>> {
        super::parse(text, &Layout::default(), &mut Vec::new())
    }

    /// The last point to a millimetre, and the warnings. `keys` are those of a scenario's `[terrain]`.
    fn end_of(text: &str, keys: &str) -> ([f64; 2], String) {
        let mut warnings = Vec::new();
        let points = super::parse(text, &toml::from_str(keys).unwrap(), &mut warnings).unwrap();
        (points[points.len() - 1].map(|value| (value * 1e3).round() / 1e3), warnings.join("\n"))
    }

    #[test]
    fn what_can_be_known_is_read_without_a_warning() {
        let moon = "radius = 1737400";
        for (text, keys, end) in [
            ("<br />\nposition,DEM,lon,lat\n0,-50,3,1\n30.323,900,3,2", "", [30_323.0, 900.0]),
            ("position,DEM,lon,lat\n0,-50,3,1\n30323,900,3,2", "", [30_323.0, 900.0]),
            ("Site: B\nUnits: feet\n\nDistance, Height\n0, 1\n500, 10", "", [152.4, 3.048]),
            ("# Distances in km, heights in ft\n0 1\n2 10", "", [2_000.0, 3.048]),
            ("Vertical unit,ft\nx,y\n0,1\n90,10", "", [90.0, 3.048]),
            ("Units: km, m\nx;y\n0;1\n2;10", "", [2_000.0, 10.0]),
            ("km,m\nx,y\n0,1\n2,10", "", [2_000.0, 10.0]),
            ("Unit: ft\nx (m),y\n0,1\n90,10", "", [90.0, 3.048]),
            ("Pixel size in km: 0.06\nx,y\n0,1\n90,10", "", [90.0, 10.0]),
            ("Unit: ft\nContour interval in m\nx,y\n0,1\n90,10", "", [27.432, 3.048]),
            ("Height profile, all values in feet\nx,y\n0,1\n90,10", "", [27.432, 3.048]),
            ("Station 12 units: ft\nx,y\n0,1\n90,10", "", [27.432, 3.048]),
            ("Elevation profile (feet)\nx,y\n0,1\n90,10", "", [27.432, 3.048]),
            ("Distance: km\nHeight: m\nx,y\n0,1\n2,10", "", [2_000.0, 10.0]),
            ("x (km),y (m),z (m)\n0,0,1\n0.03,40,5", "", [50.0, 5.0]),
            ("A walk of 5 km\nx,y\n0,1\n90,10", "", [90.0, 10.0]),
            ("X,Y,Z\n700,900,5\n730,940,6\n700,980,7", "", [100.0, 7.0]),
            ("Northing,Easting,Elevation\n900,700,5\n940,730,6", "", [50.0, 6.0]),
            ("x,y,z\n700,9,5\n730,9,6", "", [730.0, 6.0]),
            ("x,y,z,distance\n1,1,5,0\n2,3,6,80", "", [80.0, 6.0]),
            ("x, y, note\n0, 1, \"sand, then\n9, 9 stones\"\n50, 2, \"a rock\"", "", [50.0, 2.0]),
            ("0 7 7 1\n60 8 8 2", "columns = [1, 4]", [60.0, 2.0]),
            ("a,b,Top (ft)\n0,0,1\n9,2,10", "columns = ['b', 'top']\nunits = ['km', 'ft']", [2_000.0, 3.048]),
            ("0 0 1\n30 40 2", "columns = [1, 2, 3]", [50.0, 2.0]),
            ("n,lat,lng,height\n0,60,7,1\n1,61,7,2", moon, [30_323.35, 2.0]),
        ] {
            assert_eq!(end_of(text, keys), (end, String::new()), "{text}");
        }
    }

    #[test]
    fn what_is_assumed_is_said() {
        for (text, keys, said) in [
            ("0 500 900 8\n100 580 960 9", "", "column 1 as the distance and column 2 as the height"),
            ("distance,a,b\n0,1,2\n100,2,3", "", "columns = [1, 4]"),
            ("along,top\n0,-1200\n30,-3900\n60,-450", "", "`distance (km)`"),
            ("distance (furlongs),height\n0,1\n90,2", "", "`furlongs` in the header"),
            ("Unit: furlong\nx,y\n0,1\n90,2", "", "furlong"),
            ("x,y\n0,1\n90,2", "radius = 5", "`terrain.radius` has no effect"),
        ] {
            assert!(end_of(text, keys).1.contains(said), "{text}: {:?}", end_of(text, keys));
        }
        for (text, said) in [
            (
                "n,lat,lon,height\n0,60,7,1\n1,61,7,2",
                "no distance column, and its degrees need the body's radius",
            ),
            ("lat,height\n60,1\n61,2", "radius"),
            ("5 1 0 7\n5 2 90 8", "is repeated: keep one of the rows. It does not name its columns"),
        ] {
            assert!(parse(text).unwrap_err().to_string().contains(said), "{text}");
        }
    }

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
