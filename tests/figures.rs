//! Pictures for publishing: SVG, JPEG, the figure style, and several flights or runs at once.

mod common;

use std::process::Command;

use common::{Folder, succeed};
use image::imageops::{FilterType, resize};

fn folder_with_runs_and_flights() -> Folder {
    let folder = Folder::new();
    for (name, seed) in [("a", 0), ("b", 1)] {
        folder.run(&format!(
            "train scatter --out {name} --seed {seed} --generations 3 --population 60 --no-pictures"
        ));
    }
    for pilot in ["autopilot", "champion"] {
        folder.run(&format!("fly the-cave --pilot {pilot} --record {pilot}.flight"));
    }
    folder
}

/// How alike two pictures are from afar, from -1 to 1.
fn correlation(folder: &Folder, names: [&str; 2]) -> f64 {
    let [a, b] = names.map(|name| {
        let small =
            resize(&image::open(folder.path(name)).unwrap().to_luma32f(), 64, 40, FilterType::Triangle);
        let mean = small.iter().sum::<f32>() / small.len() as f32;
        small.iter().map(|value| f64::from(value - mean)).collect::<Vec<_>>()
    });
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    dot(&a, &b) / (dot(&a, &a) * dot(&b, &b)).sqrt()
}

fn draw_svg(folder: &Folder, name: &str) {
    succeed(Command::new("rsvg-convert").args([name, "-o", "drawn.png"]).current_dir(folder.path("")));
}

#[test]
fn an_svg_and_a_jpeg_are_laid_out_as_the_png() {
    let folder = folder_with_runs_and_flights();
    folder.run("shot scatter --theme paper --size 640x400 --out seen.png");
    for command in [
        "shot a --figure",
        "shot a b --theme paper",
        "shot a --charts only --theme paper",
        "shot champion.flight --theme paper",
        "shot champion.flight autopilot.flight --figure",
        "shot tiny-moon --theme paper",
        "compare a b --episodes 5 --theme paper",
    ] {
        std::fs::rename(folder.path("seen.png"), folder.path("other.png")).unwrap();
        for extension in ["png", "svg", "jpg"] {
            folder.run(&format!("{command} --size 640x400 --out seen.{extension}"));
        }
        draw_svg(&folder, "seen.svg");
        let [svg, jpeg, other] =
            ["drawn.png", "seen.jpg", "other.png"].map(|name| correlation(&folder, ["seen.png", name]));
        assert!(svg > 0.85 && jpeg > 0.99 && other < 0.7, "{command}: {svg} {jpeg} {other}");
        assert!(folder.read("seen.jpg").starts_with(&[0xff, 0xd8]));
        assert!(!String::from_utf8(folder.read("seen.svg")).unwrap().contains("<image"));
    }
    assert!(folder.warnings("shot a --size 32x32 --out seen.v2")[0].contains("hold a PNG"));
}

#[test]
fn names_from_users_stay_text_and_a_figure_has_axes_in_metres() {
    let folder = folder_with_runs_and_flights();
    std::fs::rename(folder.path("champion.flight"), folder.path("<b>&é.flight")).unwrap();
    folder.run("shot <b>&é.flight autopilot.flight --figure --out both.svg");
    draw_svg(&folder, "both.svg");
    let svg = String::from_utf8(folder.read("both.svg")).unwrap();
    for words in ["&lt;b&gt;&amp;é", "autopilot", "x (m)", "y (m)"] {
        assert!(svg.contains(&format!(">{words}</text>")), "{words}");
    }
}

#[test]
fn each_panel_of_an_svg_is_a_clipped_group() {
    let folder = Folder::new();
    folder.run("train scatter --out run --generations 1 --population 4 --no-pictures");
    folder.run("shot run run --size 200x100 --out two.svg");
    let svg = String::from_utf8(folder.read("two.svg")).unwrap();
    assert_eq!(svg.matches("<svg").count(), 1, "Inkscape does not clip a nested one");
    for id in ["panel-0", "panel-1"] {
        assert!(
            svg.contains(&format!("<clipPath id=\"{id}\">"))
                && svg.contains(&format!("clip-path=\"url(#{id})\""))
        );
    }
    draw_svg(&folder, "two.svg");
    let drawn = image::open(folder.path("drawn.png")).unwrap().into_rgba8();
    assert!(drawn.pixels().all(|pixel| pixel[3] == 255), "the panels fill the page");
}

#[test]
fn only_flights_over_one_ground_or_only_runs_go_together() {
    let folder = folder_with_runs_and_flights();
    folder.shot_looks_like("champion.flight autopilot.flight --figure", "two-flights");
    folder.shot_looks_like("a b", "two-runs");
    folder.run("fly scatter --record elsewhere.flight");
    folder.refuses("shot champion.flight elsewhere.flight --out x.png", "other ground");
    folder.refuses("shot a champion.flight --out x.png", "does not go with the others");
}
