//! What the campaign's map and the calendar share: flights to choose from, beside a panel on the selected one.

use crate::choice::Choice;
use crate::game::flight::debrief::best_flight;
use crate::game::flight::rivals::Rival;
use crate::game::shell::mode::Context;
use crate::math::geometry::{Point, Rect, point};
use crate::scenario::{Medal, Medals, Scenario};
use crate::scene::flight::medal;
use crate::scene::ui::theme::{MARGIN, Theme};
use crate::sim::recording::Recording;
use crate::strokes::{Canvas, TextStyle};

/// The player's best flight that was last asked for, with the name of its file. It is kept so that no frame reads
/// the file again.
#[derive(Default)]
pub struct BestFlight(Option<(Option<String>, Option<Rival>)>);

impl BestFlight {
    pub fn of(&mut self, record: &str, context: &Context) -> Option<&Rival> {
        let file = context.scores.records.get(record).and_then(|record| record.flight.clone());
        self.0.take_if(|(loaded, _)| *loaded != file);
        self.0.get_or_insert_with(|| (file, best_flight(record, context))).1.as_ref()
    }
}

/// Where the flights to choose from go, and where the selected one does.
pub fn areas(page: Point) -> [Rect; 2] {
    let whole = Rect::centred(
        page / 2.0 + point(0.0, 18.0),
        (page - point(2.0 * MARGIN, 150.0)).min(point(1_400.0, 700.0)),
    );
    let split = whole.max.x - (0.33 * whole.size().x).max(300.0);
    [
        Rect { max: point(split - 30.0, whole.max.y), ..whole },
        Rect { min: point(split, whole.min.y), ..whole },
    ]
}

pub fn path_of(flight: &Recording) -> Vec<Point> {
    flight
        .log
        .frames
        .iter()
        .step_by(10)
        .map(|frame| frame.craft.position())
        .chain([flight.log.last.position()])
        .collect()
}

/// Covers the page, and heads it with a title and a line of words.
pub fn draw_heading(canvas: &mut Canvas, title: &str, words: &str, theme: &Theme) {
    let [choices, _] = areas(canvas.size());
    canvas.fill(&canvas.bounds().corners(), theme.space.faded(0.93));
    let width = canvas.text(choices.min - point(0.0, 40.0), title, theme.heading());
    canvas.text(choices.min + point(width + 24.0, -36.0), words, theme.small());
}

/// Writes the scenario's description under its picture, and its medals and the player's result at the panel's foot.
pub fn draw_details(
    canvas: &mut Canvas,
    picture: Rect,
    (medals, scenario): (&Medals, &Scenario),
    won: Option<Medal>,
    result: &str,
    theme: &Theme,
) {
    let [_, area] = areas(canvas.size());
    let (left, width) = (area.min.x, area.size().x);
    let description = format!("{}.", scenario.description);
    canvas.paragraph(point(left, picture.max.y + 54.0), width, &description, TextStyle::new(9.5, theme.dim));
    draw_medals(canvas, Rect::new(left, area.max.y - 96.0, width, 52.0), (medals, scenario), won, theme);
    canvas.paragraph(point(left, area.max.y - 20.0), width, result, TextStyle::new(10.0, theme.text));
}

/// Each medal with the fuel or time that it allows, dim until it is won.
fn draw_medals(
    canvas: &mut Canvas,
    area: Rect,
    (medals, scenario): (&Medals, &Scenario),
    won: Option<Medal>,
    theme: &Theme,
) {
    for (place, &each) in Medal::ALL.iter().enumerate() {
        let x = area.min.x + area.size().x * (place as f64 + 0.5) / Medal::ALL.len() as f64;
        let limit = if each == Medal::Bronze {
            if scenario.is_mission() { "finish" } else { "land" }.to_owned()
        } else {
            format!("{} {}", medals.limit(each), scenario.judged_by.unit())
        };
        let is_won = won.is_some_and(|won| won.rank() >= each.rank());
        canvas.faded(if is_won { 1.0 } else { 0.3 }, |canvas| {
            medal::draw(canvas, point(x, area.min.y + 16.0), 16.0, each, theme)
        });
        canvas.text(
            point(x, area.max.y - 4.0),
            &limit,
            theme.small().colored(if is_won { theme.text } else { theme.dim }).centred(),
        );
    }
}
