//! The charts of `compare` and `sweep`.

use std::collections::{BTreeMap, BTreeSet};

use super::{Framing, caption};
use crate::choice::Choice;
use crate::math::geometry::{Rect, point};
use crate::run::analysis;
use crate::run::analysis::curves::{Curve, CurveRequest};
use crate::run::analysis::{Basis, Group, Rate};
use crate::scene::ui::chart::{Chart, Series};
use crate::scene::ui::theme::Theme;
use crate::strokes::list::DisplayList;
use crate::strokes::{Color, Pen, TextStyle};
use crate::words::counted;

const MOST_PANELS: usize = 9;

/// The values without duplicates: by size if they are all numbers, or else alphabetically.
fn levels(values: impl Iterator<Item = String>) -> Vec<String> {
    let mut levels: Vec<String> = values.collect::<BTreeSet<_>>().into_iter().collect();
    let numbers =
        |level: &String| level.split(", ").map(|part| part.parse().ok()).collect::<Option<Vec<f64>>>();
    if levels.iter().all(|level| numbers(level).is_some()) {
        levels.sort_by(|a, b| numbers(a).partial_cmp(&numbers(b)).unwrap_or(std::cmp::Ordering::Equal));
    }
    levels
}

/// A name's colour follows from the name, so it is the same in every chart. Only where two names in one chart
/// would have the same does the later in the alphabet take a free one.
fn colors(names: impl Iterator<Item = String>, theme: &Theme) -> BTreeMap<String, Color> {
    let palette = theme.series();
    let own = |name: &String| crc32fast::hash(name.as_bytes()) as usize % palette.len();
    let names: BTreeSet<String> = names.collect();
    let mut free: Vec<usize> =
        (0..palette.len()).filter(|&index| names.iter().all(|name| own(name) != index)).collect();
    let mut taken = BTreeSet::new();
    let colored = |name: String| {
        let index = if taken.insert(own(&name)) { None } else { free.pop() };
        let color = palette[index.unwrap_or(own(&name))];
        (name, color)
    };
    names.clone().into_iter().map(colored).collect()
}

fn series(name: &str, color: Color, curve: &[(f64, Rate)]) -> Series {
    let band = curve.iter().map(|(_, rate)| [100.0 * rate.low, 100.0 * rate.high]).collect();
    Series { band, ..Series::new(name, color, curve.iter().map(|(x, rate)| point(*x, 100.0 * rate.mean))) }
}

/// There is a curve for each group. Of two or more factors, that with the fewest values makes panels.
pub fn learning_curves(
    groups: &[Group],
    curves: Vec<Vec<(f64, Rate)>>,
    CurveRequest { curve, against, flights, .. }: CurveRequest,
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
    let panels = values(split.as_slice());
    let name_of = |group: &Group| match group.values(&factors) {
        name if name.is_empty() => group.label(split.as_slice()),
        name => name,
    };
    let colors = colors(groups.iter().map(name_of), &theme);
    let line_of = |group: &Group, curve: &[(f64, Rate)]| {
        let name = name_of(group);
        series(&format!("{name}{}", group.remark()), colors[&name], curve)
    };

    let by = if factors.is_empty() { String::new() } else { format!(", by {}", factors.join(", ")) };
    let scenario = &flights.sampler.scenario.name;
    let mut line = match curve {
        Curve::HeldOut if groups.iter().all(|group| group.basis() == Basis::OwnFlight) => {
            format!("The saved pilot, on the flight of {scenario} that it was evolved for.")
        }
        Curve::HeldOut => format!("The saved pilot, on flights of {scenario} that it never trained on."),
        Curve::Training => format!("The whole population, on its training flights of {scenario}."),
    };
    line += " Means over seeds, with 95% intervals.";
    line.extend(analysis::also_differing(groups).map(|words| format!(" {words}")));
    let area = caption(&mut canvas, &format!("Landings{by}"), &line, &theme);

    let end = curves.iter().filter_map(|curve| curve.last()).map(|(x, _)| *x).fold(0.0, f64::max);
    let columns = if panels.len() == 4 { 2 } else { panels.len().min(3) };
    let size = (area.size() + 20.0) / point(columns as f64, panels.len().div_ceil(columns) as f64);
    for (index, panel) in panels.iter().enumerate() {
        let own = runs.iter().filter(|(group, _)| group.values(split.as_slice()) == *panel);
        let own = own.map(|(group, curve)| line_of(group, curve));
        let level = pilots.iter().map(|(pilot, _)| line_of(pilot, &[(0.0, pilot.rate), (end, pilot.rate)]));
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
    let line = match groups.iter().find(|group| group.basis() != Basis::OwnFlight) {
        Some(group) => {
            format!(
                "On {} each, with 95% intervals.",
                counted(group.entries[0].result.episodes, "unseen flight")
            )
        }
        None => "Each on the flight that it was evolved for.".to_owned(),
    };
    let colors = colors(groups.iter().map(|group| group.label(&[])), &theme);
    let area = caption(&mut canvas, &format!("Landings on {scenario}"), &line, &theme);
    let height = (area.size().y / groups.len() as f64).min(130.0);
    let (style, [left, right]) = (
        TextStyle::new((0.4 * height).min(15.0), theme.text),
        [0.22, 0.8].map(|share| area.min.x + share * area.size().x),
    );
    for (place, group) in analysis::by_rank(groups).into_iter().enumerate() {
        let (y, rate) = (area.min.y + (place as f64 + 0.5) * height, group.rate);
        let at = |share: f64| point(left + share * (right - left), y);
        let color = colors[&group.label(&[])];
        let rank = group.rank.map_or("-".to_owned(), |rank| rank.to_string());
        let name = format!("{rank}  {}{}", group.label(&[]), group.remark());
        let name = style.shortened(&name, left - area.min.x - 12.0);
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_that_want_one_colour_get_two_and_displace_no_other() {
        let of = |names: &[&str]| colors(names.iter().map(|&name| name.to_owned()), &Theme::DARK);
        assert_eq!(of(&["rank"])["rank"], of(&["tournament"])["tournament"]);
        let all = of(&["tournament", "rank", "roulette", "truncation"]);
        assert_eq!(all.values().filter(|&&color| color == all["tournament"]).count(), 1);
        for name in ["rank", "roulette", "truncation"] {
            assert_eq!(all[name], of(&[name])[name]);
        }
    }
}
