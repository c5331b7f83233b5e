//! The panel at the end of a flight: one large result, and on request the score's parts and charts.

use super::marks::Mark;
use super::medal;
use crate::choice::Choice;
use crate::math::geometry::{Point, Rect, point};
use crate::scenario::Medal;
use crate::scene::ui::chart::{Chart, Series};
use crate::scene::ui::menu::Row;
use crate::scene::ui::theme::{MARGIN, Theme};
use crate::scene::ui::widgets::{entry, length, panel, points, rounded};
use crate::sim::mission::outcome::{Cause, Ending, Outcome};
use crate::sim::recording::Recording;
use crate::snapshot::flight::Moment;
use crate::snapshot::scenery::Scenery;
use crate::strokes::{Canvas, Color, Pen, TextStyle, placed};
use crate::train::ghosts::shown_outcome;
use crate::words::counted;

pub const WIDTH: f64 = 420.0;
/// The verdict's legend lies in a band this high along the foot of the page.
pub const LEGEND_BAND: f64 = 50.0;
const PADDING: f64 = 24.0;
const ROW: f64 = 19.0;
const INNER_WIDTH: f64 = WIDTH - 2.0 * PADDING;
const MEDAL_RADIUS: f64 = 30.0;

/// What the game has to say of a flight.
#[derive(Debug, Clone, Default)]
pub struct Report {
    pub headline: String,
    pub medal: Option<Medal>,
    pub is_game_over: bool,
    /// The one large result, and the words that lead up to it.
    pub lead: String,
    pub large: String,
    pub lines: Vec<String>,
    /// Rows of three cells, and whether each is picked out.
    pub table: Vec<([String; 3], bool)>,
    pub footnote: String,
    /// The places on the trail that advice speaks of.
    pub marks: Vec<Mark>,
}

impl Report {
    pub fn of(recording: &Recording) -> Self {
        Self {
            headline: verdict(recording).to_owned(),
            large: format!("{} points", points(recording.score.total())),
            lines: vec![explanation(recording)],
            ..Self::default()
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Side {
    Left,
    Right,
}

impl Side {
    pub fn sign(self) -> f64 {
        if self == Self::Left { -1.0 } else { 1.0 }
    }
}

pub struct Panel<'a> {
    pub recording: &'a Recording,
    pub scenery: &'a Scenery,
    pub report: &'a Report,
    pub shows_details: bool,
    pub buttons: &'a [Row],
    pub selected: usize,
    pub side: Side,
    /// Since it appeared.
    pub age_s: f64,
}

pub fn verdict(recording: &Recording) -> &'static str {
    if recording.scenario.is_mission() && recording.is_won() {
        "MISSION COMPLETE"
    } else {
        headline(&recording.ending)
    }
}

pub fn headline(ending: &Ending) -> &'static str {
    match ending.outcome {
        Outcome::Landed if ending.stages_left > 0 => "SAFE, UNFINISHED",
        Outcome::Crashed(Cause::PodBroken) => "POD BROKEN",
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
        Outcome::Landed | Outcome::OffPad if ending.stages_left > 0 && !recording.world.has_orbits() => {
            let count = recording.scenario.stages.len();
            format!(
                "On the ground, with {} of {} done.",
                count.saturating_sub(ending.stages_left),
                counted(count as u64, "stage")
            )
        }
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
        Outcome::Crashed(Cause::PodBroken) => match recording.broken_pod() {
            Some((spec, pod)) => format!(
                "The pod met rock at {:.1} m/s. Its limit is {}.",
                pod.velocity.length(),
                spec.max_speed
            ),
            None => "The pod met rock too fast.".to_owned(),
        },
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
        Outcome::Crashed(_) | Outcome::Timeout | Outcome::Lost => Vec::new(),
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

impl Panel<'_> {
    fn color(&self, theme: &Theme) -> Color {
        match self.report.medal {
            Some(won) => medal::color(won, theme),
            None if self.report.is_game_over => theme.hostile,
            None => theme.outcome(shown_outcome(&self.recording.ending)),
        }
    }

    /// These two draw from a top left corner, and return the height that they took.
    fn draw_result(&self, canvas: &mut Canvas, corner: Point, theme: &Theme) -> f64 {
        let (report, mut y) = (self.report, corner.y);
        if !report.lead.is_empty() {
            canvas.text(point(corner.x, y + 8.0), &report.lead, theme.body());
            y += 22.0;
        }
        let large = TextStyle::new(27.0, theme.hero);
        let large =
            TextStyle { size: large.size * (INNER_WIDTH / large.width(&report.large)).min(1.0), ..large };
        canvas.text(point(corner.x, y + 22.0), &report.large, large);
        y = canvas.paragraph(
            point(corner.x, y + 66.0),
            INNER_WIDTH,
            &report.lines.join("\n"),
            TextStyle::new(10.0, theme.text),
        );
        for (index, ([first, second, third], is_picked)) in report.table.iter().enumerate() {
            y += if index == 0 { 12.0 } else { 0.0 };
            let style = TextStyle::new(10.5, if *is_picked { theme.landed } else { theme.dim });
            canvas.text(point(corner.x, y), first, style);
            canvas.text(point(corner.x + 0.62 * INNER_WIDTH, y), second, style.right());
            canvas.text(point(corner.x + INNER_WIDTH, y), third, style.right());
            y += ROW + 2.0;
        }
        if !report.footnote.is_empty() {
            y = canvas.paragraph(point(corner.x, y + 6.0), INNER_WIDTH, &report.footnote, theme.small());
        }
        y - corner.y
    }

    fn draw_details(&self, canvas: &mut Canvas, corner: Point, theme: &Theme) -> f64 {
        let (recording, plain, mut y) = (self.recording, TextStyle::new(10.0, theme.text), corner.y + 8.0);
        let mut rows = vec![
            ("Time".to_owned(), format!("{:.1} s", recording.duration_s())),
            ("Fuel used".to_owned(), format!("{:.1} kg", recording.ending.craft.fuel_used)),
        ];
        rows.extend(score_rows(recording));
        rows.extend(
            recording.ending.outcome.is_safe().then(|| ("Score".to_owned(), points(recording.score.total()))),
        );
        for (name, value) in &rows {
            entry(
                canvas,
                [corner.x, corner.x + INNER_WIDTH],
                y,
                (name, plain.colored(theme.dim)),
                (value, plain),
            );
            y += ROW;
        }
        let third = (INNER_WIDTH + 8.0) / 3.0;
        for (index, chart) in charts(recording, self.scenery, theme).iter().enumerate() {
            chart.draw(
                canvas,
                Rect::new(corner.x + third * index as f64, y + 6.0, third - 10.0, 102.0),
                theme,
            );
        }
        y + 116.0 - corner.y
    }

    fn draw_body(&self, canvas: &mut Canvas, corner: Point, theme: &Theme) -> f64 {
        if self.shows_details {
            self.draw_details(canvas, corner, theme)
        } else {
            self.draw_result(canvas, corner, theme)
        }
    }

    fn draw_buttons(&self, canvas: &mut Canvas, corner: Point, theme: &Theme) -> Vec<Rect> {
        let size = point((INNER_WIDTH - 8.0) / 2.0, 26.0);
        let mut place = |(index, button): (usize, &Row)| {
            let min = corner + point((index % 2) as f64, (index / 2) as f64) * (size + point(8.0, 6.0));
            let (area, chosen) = (Rect { min, max: min + size }, index == self.selected);
            canvas.outline(&area.corners(), Pen::new(if chosen { theme.landed } else { theme.faint }, 1.1));
            let color = if button.locked {
                theme.faint
            } else if chosen {
                theme.landed
            } else {
                theme.text
            };
            entry(
                canvas,
                [area.min.x + 10.0, area.max.x - 10.0],
                area.centre().y,
                (&button.label, TextStyle::new(10.0, color)),
                (&button.value, theme.small()),
            );
            area
        };
        self.buttons.iter().enumerate().map(&mut place).collect()
    }
}

/// Returns the area of each button.
pub fn draw(canvas: &mut Canvas, end: &Panel, theme: &Theme) -> Vec<Rect> {
    let (page, report) = (canvas.size(), end.report);
    let head = if report.medal.is_some() { 106.0 } else { 70.0 };
    // Its height is known only once it has been drawn somewhere.
    let body = end.draw_body(&mut theme.canvas(page), Point::ZERO, theme);
    let height = head + body + 32.0 * end.buttons.len().div_ceil(2) as f64 + 26.0;
    // On a low page, one with much to say shrinks to end above the legend.
    let scale = ((page.y - MARGIN - LEGEND_BAND) / height).min(1.0);
    let left = if end.side == Side::Left { MARGIN } else { page.x - MARGIN - WIDTH * scale };
    // High up, since the ground and its pad are in the lower part of the page.
    let page_from_panel = placed(point(left, MARGIN), scale, 0.0);
    if report.is_game_over {
        canvas.fill(&canvas.bounds().corners(), theme.space.faded(0.6));
    }
    let mut buttons = Vec::new();
    canvas.with(page_from_panel, |canvas| buttons = draw_parts(canvas, end, [head, body, height], theme));
    let on_page = |area: &Rect| Rect::around(area.corners().map(|at| page_from_panel.transform_point2(at)));
    buttons.iter().map(on_page).collect()
}

/// Draws from the origin, given the heights of the head, the body and the whole.
fn draw_parts(canvas: &mut Canvas, end: &Panel, [head, body, height]: [f64; 3], theme: &Theme) -> Vec<Rect> {
    let (area, color, report) = (Rect::new(0.0, 0.0, WIDTH, height), end.color(theme), end.report);
    panel(canvas, area, theme);
    canvas.line(area.min, area.min + point(WIDTH, 0.0), Pen::new(color, 2.4));
    let mut title = area.min + point(PADDING, head / 2.0 + 3.0);
    if let Some(won) = report.medal {
        medal::award(canvas, title + point(MEDAL_RADIUS, -9.0), MEDAL_RADIUS, won, end.age_s, theme);
        title += point(2.0 * MEDAL_RADIUS + 20.0, -8.0);
    }
    let (style, room) = (theme.heading().colored(color), area.max.x - PADDING - title.x);
    let size = if report.medal.is_some() || report.is_game_over { 26.0 } else { 16.0 };
    canvas.text(
        title,
        &report.headline,
        TextStyle { size: f64::min(size, style.size * room / style.width(&report.headline)), ..style },
    );
    end.draw_body(canvas, area.min + point(PADDING, head), theme);
    end.draw_buttons(canvas, area.min + point(PADDING, head + body + 8.0), theme)
}

/// The outcome in three lines, right-aligned on a point.
pub fn summary(canvas: &mut Canvas, at: Point, recording: &Recording, theme: &Theme) {
    let Recording { ending, score, .. } = recording;
    canvas.text(
        at,
        verdict(recording),
        theme.heading().colored(theme.outcome(shown_outcome(ending))).right(),
    );
    canvas.text(at + point(0.0, 30.0), &explanation(recording), TextStyle::new(10.0, theme.text).right());
    let has_score = ending.outcome.is_safe() && score.total() > 0.0;
    let points = if has_score { format!(" · score {}", points(score.total())) } else { String::new() };
    let entities =
        format!("{:.1} s · {:.0} kg of fuel{points}", recording.duration_s(), ending.craft.fuel_used);
    canvas.text(at + point(0.0, 51.0), &entities, theme.small().right());
}
