//! The charts of `compare` and `sweep`.

use std::collections::HashSet;

use super::{Framing, caption};
use crate::analysis::curves::{Against, Curve};
use crate::analysis::{self, Group, Rate};
use crate::choice::Choice;
use crate::math::geometry::{Rect, point};
use crate::scene::chart::{Chart, Series};
use crate::scene::theme::{Theme, between_tones};
use crate::strokes::list::DisplayList;
use crate::strokes::{Color, Pen, TextStyle};

const MOST_PANELS: usize = 9;

/// Each once: by size if they are all numbers, or else as they come.
fn levels(values: impl Iterator<Item = String>) -> Vec<String> {
    let mut seen = HashSet::new();
    let mut levels: Vec<String> = values.filter(|value| seen.insert(value.clone())).collect();
    let numbers =
        |level: &String| level.split(", ").map(|part| part.parse().ok()).collect::<Option<Vec<f64>>>();
    if levels.iter().all(|level| numbers(level).is_some()) {
        levels.sort_by(|a, b| numbers(a).partial_cmp(&numbers(b)).unwrap_or(std::cmp::Ordering::Equal));
    }
    levels
}

/// The last is always the coolest.
fn ramp_color(place: usize, count: usize, theme: &Theme) -> Color {
    between_tones(theme.ramp, if count > 1 { 3.0 * place as f64 / (count - 1) as f64 } else { 3.0 })
}

fn series(name: &str, color: Color, curve: &[(f64, Rate)]) -> Series {
    let band = curve.iter().map(|(_, rate)| [100.0 * rate.low, 100.0 * rate.high]).collect();
    Series { band, ..Series::new(name, color, curve.iter().map(|(x, rate)| point(*x, 100.0 * rate.mean))) }
}

/// There is a curve for each group. Of two or more factors, that with the fewest values makes panels.
pub fn learning_curves(
    groups: &[Group],
    curves: Vec<Vec<(f64, Rate)>>,
    (curve, against): (Curve, Against),
    framing: &Framing,
) -> DisplayList {
    let (mut canvas, theme) = framing.canvas();
    let (pilots, runs): (Vec<_>, Vec<_>) =
        groups.iter().zip(&curves).partition(|(group, _)| group.is_pilot());
    let values = |names: &[&str]| levels(runs.iter().map(|(group, _)| group.values(names)));
    let mut factors = analysis::factors(groups);
    let fewest = (0..factors.len()).rev().min_by_key(|&index| values(&factors[index..=index]).len());
    let split =
        fewest.filter(|&index| factors.len() > 1 && values(&factors[index..=index]).len() <= MOST_PANELS);
    let split = split.map(|index| factors.remove(index));
    let (panels, lines) = (values(split.as_slice()), values(&factors));

    let by = if factors.is_empty() { String::new() } else { format!(", by {}", factors.join(", ")) };
    let mut line = match curve {
        Curve::HeldOut => "The saved pilot, on flights that it never trained on.",
        Curve::Training => "The whole population, on its training flights.",
    }
    .to_owned();
    line += " Means over seeds, with 95% intervals.";
    line.extend(analysis::also_differing(groups).map(|words| format!(" {words}")));
    let area = caption(&mut canvas, &format!("Landings{by}"), &line, &theme);

    let end = curves.iter().filter_map(|curve| curve.last()).map(|(x, _)| *x).fold(0.0, f64::max);
    let columns = if panels.len() == 4 { 2 } else { panels.len().min(3) };
    let size = (area.size() + 20.0) / point(columns as f64, panels.len().div_ceil(columns) as f64);
    for (index, panel) in panels.iter().enumerate() {
        let own = runs.iter().filter(|(group, _)| group.values(split.as_slice()) == *panel).map(
            |(group, curve)| {
                let name = group.values(&factors);
                let color =
                    ramp_color(lines.iter().position(|line| *line == name).unwrap_or(0), lines.len(), &theme);
                series(&if name.is_empty() { group.label(split.as_slice()) } else { name }, color, curve)
            },
        );
        let level = pilots.iter().enumerate().map(|(place, (pilot, _))| {
            let color = theme.text.toward(theme.faint, 0.7 * place as f64 / pilots.len() as f64);
            series(&pilot.label(&[]), color, &[(0.0, pilot.rate), (end, pilot.rate)])
        });
        let chart = Chart {
            title: split
                .map_or("% LANDED".to_owned(), |name| format!("% LANDED, {name} {panel}").to_uppercase()),
            series: level.chain(own).collect(),
            x_includes: vec![0.0, end],
            y_includes: vec![0.0, 100.0],
            x_name: Some(against.name().to_owned()),
            labels_ends: true,
            ..Chart::default()
        };
        let corner = area.min + size * point((index % columns) as f64, (index / columns) as f64);
        chart.draw(&mut canvas, Rect { min: corner, max: corner + size - 20.0 }, &theme);
    }
    canvas.finish()
}

/// For pilots alone, which have no curves: a bar each, from the best down.
pub fn leaderboard(groups: &[Group], scenario: &str, framing: &Framing) -> DisplayList {
    let (mut canvas, theme) = framing.canvas();
    let line =
        format!("On {} unseen flights each, with 95% intervals.", groups[0].entries[0].result.episodes);
    let area = caption(&mut canvas, &format!("Landings on {scenario}"), &line, &theme);
    let height = (area.size().y / groups.len() as f64).min(130.0);
    let (style, [left, right]) = (
        TextStyle::new((0.4 * height).min(15.0), theme.text),
        [0.22, 0.8].map(|share| area.min.x + share * area.size().x),
    );
    for (place, group) in analysis::by_rank(groups).into_iter().enumerate() {
        let (y, rate) = (area.min.y + (place as f64 + 0.5) * height, group.rate);
        let (at, color) = (
            |share: f64| point(left + share * (right - left), y),
            ramp_color(groups.len() - 1 - place, groups.len(), &theme),
        );
        let name =
            style.shortened(&format!("{}  {}", group.rank, group.label(&[])), left - area.min.x - 12.0);
        canvas.text(point(area.min.x, y), &name, style);
        let half = point(0.0, 0.18 * height);
        canvas.outline(&Rect::spanning(at(0.0) - half, at(1.0) + half).corners(), Pen::new(theme.faint, 0.8));
        canvas.fill(&Rect::spanning(at(0.0) - half, at(rate.mean) + half).corners(), color.faded(0.16));
        canvas.line(at(rate.low), at(rate.high), Pen::new(theme.text, 1.4));
        for end in [rate.low, rate.high].map(at) {
            canvas.line(end - 0.5 * half, end + 0.5 * half, Pen::new(theme.text, 1.4));
        }
        let fuel =
            group.entries[0].result.mean_fuel_used.map_or(String::new(), |fuel| format!("   {fuel:.0} kg"));
        canvas.text(
            point(right + 16.0, y),
            &format!("{:.1}%{fuel}", 100.0 * rate.mean),
            style.colored(color),
        );
    }
    canvas.finish()
}
