//! The flight that pages end on: the autopilot's, flown when the page is opened.

use std::sync::Arc;

use super::Step;
use super::board::Board;
use crate::error::Result;
use crate::math::geometry::{Point, Rect, point};
use crate::pilot::Pilot;
use crate::scenario::Draw;
use crate::scene::camera::Camera;
use crate::scene::flight::{self, Aids};
use crate::sim::course::Course;
use crate::sim::recording::Recording;
use crate::sim::site::Site;
use crate::snapshot::flight::Moment;
use crate::snapshot::scenery::Scenery;
use crate::store;

const TITLE: &str = "In a flight";

/// How much of the world is on the stage.
#[derive(Clone, Copy)]
pub enum Shot {
    Close,
    /// The craft and its pad, in this share of the stage's width from the left.
    Wide(f64),
}

pub struct Outing {
    pub recording: Recording,
    pub scenery: Arc<Scenery>,
}

/// The ground of a built-in scenario, with a start of the school's own beside its pad.
pub fn site_from(name: &str, offset: Point, velocity: Point) -> Result<Arc<Site>> {
    let course = store::scenario::builtin(name)?;
    let (at, mut scenario) = (course.showcase(0)?.target.centre + offset, (*course.scenario).clone());
    let start = &mut scenario.start;
    (start.x, start.y) = (Draw::Fixed(at.x), Some(Draw::Fixed(at.y)));
    (start.vx, start.vy) = (Draw::Fixed(velocity.x), Draw::Fixed(velocity.y));
    Ok(Arc::new(Course::new(scenario)?.showcase(0)?))
}

impl Outing {
    /// Low and short, so that the craft is large and the ground is near.
    pub fn fly() -> Result<Self> {
        let site = site_from("crosswise", point(-46.0, 30.0), point(3.0, 0.0))?;
        Ok(Self { recording: Pilot::autopilot().fly(&site, 0), scenery: Scenery::of(&site) })
    }

    /// Draws the flight at the board's time, and leaves the board in the world's metres.
    pub fn show(&self, board: &mut Board, shot: Shot) -> Moment<'_> {
        let moment = self.recording.moment(&self.scenery, board.time(self.recording.duration_s(), 1.0));
        let (at, page, mut area) = (moment.craft.position(), board.canvas.size(), board.stage);
        let seen = match shot {
            Shot::Close => Rect::centred(at, Point::splat(11.0)),
            Shot::Wide(share) => {
                area.max.x = area.min.x + share * area.size().x;
                let both = Rect::around([at, self.recording.ending.craft.position()]);
                both.grown(7.0 + 0.2 * both.size().max_element())
            }
        };
        let camera = Camera::framing(seen, area, page).holding(seen.centre(), area.centre(), page);
        flight::draw(board.canvas, &moment, &camera, &Aids::default(), &board.theme, |_| {});
        board.page_from_board = camera.page_from_world(page);
        moment
    }
}

impl Step {
    /// The last step of a page: the flight, and what `overlay` makes of each moment.
    pub(super) fn in_flight(
        text: &'static str,
        shot: Shot,
        overlay: fn(&mut Board, &Moment),
    ) -> Result<Self> {
        let outing = Outing::fly()?;
        Ok(Self::about_flight(text, move |board| {
            let moment = outing.show(board, shot);
            overlay(board, &moment);
        }))
    }

    pub(super) fn about_flight(text: &'static str, show: impl FnMut(&mut Board) + 'static) -> Self {
        Self::new(TITLE, text, show)
    }
}
