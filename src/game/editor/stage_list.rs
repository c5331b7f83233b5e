//! The card that lists a level's stages, in which they are dragged into order.

use super::level::Level;
use crate::game::shell::mode::Context;
use crate::math::geometry::{Point, Rect, point};
use crate::scene::ui::theme::MARGIN;
use crate::scene::ui::widgets;
use crate::strokes::{Canvas, TextStyle};

const TOP: f64 = 72.0;
const WIDTH: f64 = 196.0;
const PADDING: f64 = 12.0;
const ROW: f64 = 18.0;
/// The rest are reached through the menu of stages.
const MOST_ROWS: usize = 12;

/// Where the card and its rows were last drawn.
#[derive(Default)]
pub struct StageList {
    area: Option<Rect>,
    rows: Vec<Rect>,
}

impl StageList {
    pub fn covers(&self, at: Point) -> bool {
        self.area.is_some_and(|area| area.contains(at))
    }

    pub fn row_at(&self, pointer: Option<Point>) -> Option<usize> {
        self.rows.iter().position(|row| pointer.is_some_and(|at| row.contains(at)))
    }

    pub fn row_nearest(&self, at: Point) -> usize {
        self.rows.partition_point(|row| row.max.y < at.y).min(self.rows.len().saturating_sub(1))
    }

    /// Moves a place to the left, until the `area` that goes with it is clear of the card.
    pub fn keep_off(&self, place: Point, area: Rect) -> Point {
        let overlap = self.area.filter(|own| own.overlaps(area)).map_or(0.0, |own| area.max.x - own.min.x);
        place - Point::X * overlap
    }

    /// `moved` is the place that a stage is being dragged from, and the one that it would be dropped at.
    pub fn draw(&mut self, canvas: &mut Canvas, level: &Level, moved: Option<[usize; 2]>, context: &Context) {
        let theme = context.theme();
        let count = level.scenario.stages.len();
        *self = Self::default();
        if count == 0 {
            return;
        }
        let mut order: Vec<usize> = (0..count).collect();
        if let Some([from, to]) = moved {
            order.remove(from);
            order.insert(to.min(count - 1), from);
        }
        order.truncate(MOST_ROWS);
        let height = ROW * (order.len() + 1) as f64 + PADDING;
        let area = Rect::new(canvas.size().x - MARGIN - WIDTH, TOP, WIDTH, height);
        let row = |place: usize| Rect::new(area.min.x, TOP + PADDING / 2.0 + ROW * place as f64, WIDTH, ROW);
        self.area = Some(area);
        self.rows = (1..=order.len()).map(row).collect();

        widgets::panel(canvas, area, &theme);
        let more = if count > MOST_ROWS { format!("{} more", count - MOST_ROWS) } else { "add".to_owned() };
        let sides = [area.min.x + PADDING, area.max.x - PADDING];
        widgets::entry(canvas, sides, row(0).centre().y, ("STAGES", theme.label()), (&more, theme.small()));
        let lit = moved.map(|[_, to]| to).or(self.row_at(context.input.pointer));
        for (place, &stage) in order.iter().enumerate() {
            let y = self.rows[place].centre().y;
            let style = TextStyle::new(9.0, if lit == Some(place) { theme.landed } else { theme.text });
            let [name, _] = level.scenario.stage_words(stage).unwrap_or_default();
            canvas.text(point(sides[0] + 12.0, y), &(place + 1).to_string(), theme.small().right());
            canvas.text(
                point(sides[0] + 20.0, y),
                &style.shortened(&name, sides[1] - sides[0] - 20.0),
                style,
            );
        }
    }
}
