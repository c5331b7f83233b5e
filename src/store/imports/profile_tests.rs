//! Elevation tables as people write them, and the ground that each must give.

use super::profile;
use super::profile::Layout;
use crate::error::Result;
use crate::store::scenario;

fn parse(text: &str) -> Result<Vec<[f64; 2]>> {
    profile::parse(text, &Layout::default(), &mut Vec::new())
}

/// The last point to a millimetre, and the warnings. `keys` are those of a scenario's `[terrain]`.
fn end_of(text: &str, keys: &str) -> ([f64; 2], String) {
    let mut warnings = Vec::new();
    let points =
        profile::parse(text, &toml::from_str(&format!("file = 'a.csv'\n{keys}")).unwrap(), &mut warnings)
            .unwrap();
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
        ("Vertical unit,ft\nx (m),y\n0,1\n90,10", "", [90.0, 3.048]),
        ("Distance (km),Height above sea level (m)\n0,1\n2,10", "", [2_000.0, 10.0]),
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
fn a_radius_that_is_not_needed_gets_a_warning() {
    assert!(end_of("x,y\n0,1\n90,2", "radius = 5").1.contains("`terrain.radius` has no effect"));
}

#[test]
fn clutter_marks_and_other_scripts_leave_the_ground_as_it_is() {
    for text in [
        "distance (km),h (m),tree height (m),kind\n0,210,0,1\n1.5,260,12,2\n3,205,8,1",
        "d (km),roof height (m),h (m),kind\n0,0,210,1\n1.5,12,260,2\n3,8,205,1",
        "Distance,Height\n[km],[m]\n{begin}\n0,210\n1.5,260\n3,205\n{end}",
        "\"Путь, км\";\"Высота, м\"\n0;210\n1,5;260\n3;205",
        "距離（ｋｍ）,高さ（ｍ）\n0,210\n1.5,260\n3,205",
        "Strecke (km),H\u{fffd}he (m)\n0,210\n1.5,260\n3,205",
        "id,x,y\n1,0,210\n2,1500,260\n3,1500,260.4\n4,3000,205",
    ] {
        assert_eq!(parse(text).unwrap(), [[0.0, 210.0], [1_500.0, 260.0], [3_000.0, 205.0]], "{text}");
    }
}

#[test]
fn a_repeated_distance_is_a_cliff_and_a_pause_is_nothing() {
    let cliff = [[0.0, 1.0], [50.0, 2.0], [50.0, 9.0], [90.0, 8.0]];
    assert_eq!(parse("x,y\n0,1\n50,2\n50,30\n50,9\n90,8").unwrap(), cliff);
    assert_eq!(parse("x,y\n90,8\n90,8\n50,9\n50,2\n0,1").unwrap(), cliff);
    let walk = "lat,lon,elevation\n5,7,40\n5.001,7,44\n5.001,7,44\n5.003,7,41";
    assert_eq!(end_of(walk, "radius = 6371000").0, [333.585, 41.0]);
}

#[test]
fn a_doubtful_reading_is_refused_with_a_line_that_flies_when_pasted() {
    for (text, said, end) in [
        (
            "Altura (m),Recorrido (km)\n2310,0\n2334,1\n2395,4",
            "1 `altura m`, 2 `recorrido km`",
            [4e3, 2395.0],
        ),
        ("0 2500 7 8\n100 2580 6 9", "which columns", [100.0, 2580.0]),
        ("distance,a,tree height\n0,-3001,2\n100,-3002,3", "which columns", [100.0, -3002.0]),
        ("distance,elevation,altitude\n0,1,200\n100,2,300", "which columns", [100.0, 2.0]),
        ("distance (km),depth (m)\n0,1\n2,9", "which columns", [2e3, 9.0]),
        ("distance (km),tree height (m)\n0,1\n2,9", "which columns", [2e3, 9.0]),
        ("speed (km/h),height (m)\n0,1\n2,9", "which columns", [2e3, 9.0]),
        ("distance (ft),elevation\n0,0\n1000,100", "not metric", [305.0, 30.0]),
        ("Vertical unit,ft\nx,y\n0,0\n1000,100", "not metric", [305.0, 30.0]),
        ("distance (m),height (km)\n0,310\n40,362", "in its own units", [4e4, 362.0]),
        ("x,y\n0,1200\n30,3900\n60,450", "ups and downs", [6e4, 450.0]),
        ("distance,height\n0,820\n2,821", "2.0 m long", [2e3, 821.0]),
        ("distance (furlongs),height\n0,901\n90,902", "`distance furlongs`", [90.0, 902.0]),
        ("distance (1000 ft),height (in)\n0,1\n90,2", "`height in`", [90.0, 2.0]),
        ("distance (㎞),height\n0,1\n90,2", "no unit that is known", [90.0, 2.0]),
        ("distance (\u{fffd}\u{fffd}),height\n0,1\n90,2", "UTF-8", [90.0, 2.0]),
        ("# \u{fffd}, \u{fffd}\n0,1\n90,2", "UTF-8", [90.0, 2.0]),
        ("Unit: furlong\nx,y\n0,1\n90,2", "`unit furlong`", [90.0, 2.0]),
        ("Einheit: km\nx,y\n0,1\n90,2", "`einheit km`", [90.0, 2.0]),
        ("X,Y,Z\n7,60,901\n7,60.01,902", "ups and downs", [303.0, 902.0]),
        ("n,lat,lon,height\n0,60,7,4001\n1,61,7,4002", "radius", [30_323.0, 4002.0]),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let table = folder.path().join("Ann's hill.csv");
        std::fs::write(&table, text).unwrap();
        let error = scenario::load(&table).unwrap_err().to_string();
        assert!(error.contains(said), "{error}");
        std::fs::write(table.with_extension("toml"), error.lines().last().unwrap()).unwrap();
        let pasted = scenario::load(table.with_extension("toml")).unwrap();
        assert_eq!(
            pasted.scenario.terrain.points.as_ref().unwrap().last().unwrap().map(f64::round),
            end,
            "{text}"
        );
        assert!((0..8).all(|seed| pasted.showcase(seed).is_ok()), "{text}");
    }
}

#[test]
fn a_scenario_that_only_names_a_profile_has_its_starts() {
    let folder = tempfile::tempdir().unwrap();
    let load = |name: &str, text: &str| {
        std::fs::write(folder.path().join(name), text).unwrap();
        scenario::load(folder.path().join(name)).unwrap().scenario
    };
    let alone = load("high.csv", "distance (km),height (m)\n0,1820\n2,1850\n5,1835");
    let named = load("a.toml", "terrain = { file = 'high.csv', columns = [1, 2] }");
    assert_eq!((&named.start, named.world, &named.terrain), (&alone.start, alone.world, &alone.terrain));
    let own = load("b.toml", "terrain = { file = 'high.csv', pads = [{ x = 900 }] }\nstart.vx = 3");
    assert_eq!((own.start.x.middle(), own.start.vx.ends()), (900.0, [3.0; 2]));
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
    for third in ["20,", "20,NaN", "20,-9999", "5,4", "20,4,5", "total,7"] {
        let error = parse(&format!("x,y\n0,1\n10,2\n{third}\n30,1\n")).unwrap_err().to_string();
        assert!(error.starts_with("line 4:"), "{third}: {error}");
    }
}
