//! The panel at the end of a flight: what happened and why, the score's parts, and a chart.

use super::chart::{Chart, Series};
use super::theme::{MARGIN, Theme};
use super::widgets::{Button, entry, length, panel, rounded};
use crate::choice::Choice;
use crate::math::geometry::{Point, Rect, point};
use crate::sim::outcome::{Cause, Outcome};
use crate::sim::recording::Recording;
use crate::snapshot::flight::Moment;
use crate::snapshot::scenery::Scenery;
use crate::strokes::{Canvas, Pen, TextStyle};

pub const WIDTH: f64 = 400.0;
const PADDING: f64 = 24.0;
const ROW: f64 = 19.0;

pub fn headline(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::Landed => "LANDED",
        Outcome::OffPad => "SAFE, OFF THE PAD",
        Outcome::Crashed(Cause::ShotDown) => "SHOT DOWN",
        Outcome::Crashed(_) => "CRASHED",
        Outcome::Timeout => "OUT OF TIME",
        Outcome::Lost => "LOST",
    }
}

pub fn explanation(recording: &Recording) -> String {
    let (ending, limits) = (&recording.ending, &recording.scenario.landing);
    let (craft, speed, tilt) = (&ending.local, ending.speed(), ending.tilt());
    if let Some(obstacle) = ending.struck {
        return format!("Hit a {} at {speed:.1} m/s.", obstacle.name());
    }
    match ending.outcome {
        Outcome::Landed => format!("Down at {speed:.2} m/s, {:.1} m from the centre.", ending.distance),
        Outcome::OffPad => match ending.pad_distance().map(length) {
            Some((value, unit)) => format!("Down at {speed:.2} m/s, {value} {unit} from a pad's centre."),
            None => format!("Down at {speed:.2} m/s, on a body with no pad."),
        },
        Outcome::Crashed(Cause::TooFast) => {
            let parts = [
                (speed, limits.max_speed, ""),
                (craft.vy.abs(), limits.vertical_limit(), " down"),
                (craft.vx.abs(), limits.horizontal_limit(), " across"),
            ];
            let (value, limit, way) =
                parts.into_iter().find(|(value, limit, _)| value >= limit).unwrap_or(parts[0]);
            format!("Too fast: {value:.2} m/s{way}. The limit is {limit}.")
        }
        Outcome::Crashed(Cause::TooTilted) => {
            format!("Too tilted: {tilt:.1}°. The limit is {}°.", limits.max_tilt)
        }
        Outcome::Crashed(Cause::ShotDown) => format!("Shot down after {:.0} s.", craft.time_s()),
        Outcome::Crashed(Cause::HullStrike) if recording.ending.damage.is_some() => {
            "Hull strike: it ran into something.".to_owned()
        }
        Outcome::Crashed(Cause::HullStrike) => "Hull strike: it met rock before the feet did.".to_owned(),
        Outcome::Crashed(Cause::TooSteep) => {
            format!("Too steep: the ground slopes {}° or more.", limits.max_slope)
        }
        Outcome::Timeout => format!("Still flying after {:.0} s.", craft.time_s()),
        Outcome::Lost if recording.world.has_orbits() || craft.y > recording.scenario.world.ceiling => {
            "Flew out through the ceiling.".to_owned()
        }
        Outcome::Lost => "Flew past the end of the ground.".to_owned(),
    }
}

fn score_rows(recording: &Recording) -> Vec<(String, String)> {
    let (score, ending) = (&recording.score, &recording.ending);
    let signed = |points: f64| format!("{}{}", if points >= 0.5 { "+" } else { "" }, rounded(points, 0));
    let fuel = (format!("Fuel left, {:.0}%", score.fuel / 10.0), signed(score.fuel));
    match ending.outcome {
        Outcome::Landed | Outcome::OffPad => {
            let mut rows = vec![
                ("Safe touchdown".to_owned(), rounded(score.base, 0)),
                fuel,
                ("Speed".to_owned(), signed(score.speed)),
                ("Precision".to_owned(), signed(score.precision)),
            ];
            rows.extend(
                (score.multiplier != 1.0).then(|| ("Pad".to_owned(), format!("×{}", score.multiplier))),
            );
            rows
        }
        Outcome::Crashed(_) => vec![
            (
                if ending.outcome.touched_ground() { "Reached the ground" } else { "Fell in action" }
                    .to_owned(),
                rounded(score.base, 0),
            ),
            fuel,
            ("Crash".to_owned(), format!("×{}", score.multiplier)),
        ],
        Outcome::Timeout | Outcome::Lost => Vec::new(),
    }
}

fn charts(recording: &Recording, scenery: &Scenery, theme: &Theme) -> [Chart; 3] {
    let moments: Vec<Moment> = (0..=240)
        .map(|step| recording.moment(scenery, recording.duration_s() * f64::from(step) / 240.0))
        .collect();
    let (per_s, time_unit) =
        if recording.duration_s() < 600.0 { (1.0, "seconds") } else { (1.0 / 60.0, "minutes") };
    let chart = |title: &str, color, measure: &dyn Fn(&Moment) -> f64| Chart {
        title: title.to_owned(),
        series: vec![Series::new(
            "",
            color,
            moments
                .iter()
                .map(|moment| point(moment.time_s * per_s, measure(moment)))
                .filter(|at| at.is_finite()),
        )],
        y_includes: vec![0.0],
        x_name: Some(time_unit.to_owned()),
        ..Chart::default()
    };
    [
        chart("HEIGHT m", theme.text, &|moment| moment.altitude()),
        chart("SPEED m/s", theme.text, &|moment| moment.level().velocity().length()),
        Chart {
            y_includes: vec![0.0, 100.0],
            ..chart("THROTTLE %", theme.flame, &|moment| 100.0 * moment.craft.thrust)
        },
    ]
}

/// `remarks` are the game's own, such as a medal. Returns the area of each button.
pub fn draw(
    canvas: &mut Canvas,
    (recording, scenery): (&Recording, &Scenery),
    remarks: &[String],
    (buttons, selected): (&[Button], usize),
    theme: &Theme,
) -> Vec<Rect> {
    let (page, rows, remark_style) =
        (canvas.size(), score_rows(recording), TextStyle::new(10.0, theme.flame));
    let remarks = remark_style.wrapped(&remarks.join("\n"), WIDTH - 2.0 * PADDING);
    let button_rows = buttons.len().div_ceil(2);
    let height = 256.0 + ROW * (rows.len() + remarks.len()) as f64 + 32.0 * button_rows as f64;
    let area = Rect::new(page.x - MARGIN - WIDTH, ((page.y - height) / 2.0 - 14.0).max(10.0), WIDTH, height);
    let (sides @ [left, right], color) =
        ([area.min.x + PADDING, area.max.x - PADDING], theme.outcome(recording.ending.outcome));
    panel(canvas, area, theme);
    canvas.text(
        point(left, area.min.y + 36.0),
        headline(recording.ending.outcome),
        theme.heading().colored(color),
    );
    let plain = TextStyle::new(10.0, theme.text);
    canvas.text(
        point(left, area.min.y + 64.0),
        &plain.shortened(&explanation(recording), right - left),
        plain,
    );

    let mut y = area.min.y + 92.0;
    for (name, value) in &rows {
        entry(canvas, sides, y, (name, plain.colored(theme.dim)), (value, plain));
        y += ROW;
    }
    canvas.line(point(left, y - 5.0), point(right, y - 5.0), Pen::new(theme.faint, 1.0));
    let name = if recording.assisted { "SCORE, ASSISTED" } else { "SCORE" };
    entry(
        canvas,
        sides,
        y + 14.0,
        (name, theme.label()),
        (&rounded(recording.score.total(), 0), TextStyle::new(17.0, color)),
    );
    y = canvas.paragraph(point(left, y + 40.0), WIDTH, &remarks.join("\n"), remark_style);

    let third = (right - left + 8.0) / 3.0;
    for (index, chart) in charts(recording, scenery, theme).iter().enumerate() {
        chart.draw(canvas, Rect::new(left + third * index as f64, y, third - 10.0, 102.0), theme);
    }
    let size = point((right - left - 8.0) / 2.0, 26.0);
    let mut place = |(index, button): (usize, &Button)| {
        let corner: Point =
            point(left, y + 112.0) + point((index % 2) as f64, (index / 2) as f64) * (size + point(8.0, 6.0));
        let (area, chosen) = (Rect { min: corner, max: corner + size }, index == selected);
        canvas.outline(&area.corners(), Pen::new(if chosen { theme.landed } else { theme.faint }, 1.1));
        let label = plain.colored(if chosen { theme.landed } else { theme.text });
        entry(
            canvas,
            [area.min.x + 10.0, area.max.x - 10.0],
            area.centre().y,
            (&button.label, label),
            (&button.key, theme.small()),
        );
        area
    };
    buttons.iter().enumerate().map(&mut place).collect()
}

/// The outcome in three lines, right-aligned on a point.
pub fn summary(canvas: &mut Canvas, at: Point, recording: &Recording, theme: &Theme) {
    let Recording { ending, score, .. } = recording;
    canvas.text(at, headline(ending.outcome), theme.heading().colored(theme.outcome(ending.outcome)).right());
    canvas.text(at + point(0.0, 30.0), &explanation(recording), TextStyle::new(10.0, theme.text).right());
    let figures = format!(
        "{:.1} s · {:.0} kg of fuel · score {:.0}",
        recording.duration_s(),
        ending.craft.fuel_used,
        score.total()
    );
    canvas.text(at + point(0.0, 51.0), &figures, theme.small().right());
}
