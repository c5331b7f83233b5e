//! The flight that pages end on: the autopilot's, flown when the page is opened.

use std::sync::Arc;

use super::Step;
use super::board::Board;
use crate::error::{Error, Result};
use crate::math::geometry::{Point, Rect, point};
use crate::pilot::{Controller, Pilot};
use crate::scenario::{BodySpec, Draw, Scenario};
use crate::scene::camera::Camera;
use crate::scene::flight;
use crate::scene::flight::Aids;
use crate::sim::craft::commands::Commands;
use crate::sim::recording::Recording;
use crate::sim::round::gravity::Body;
use crate::sim::round::orbit::Orbit;
use crate::sim::setup::FlightSetup;
use crate::sim::setup::sampler::FlightSampler;
use crate::snapshot::flight::Moment;
use crate::snapshot::scenery::Scenery;
use crate::store;

const TITLE: &str = "In a flight";
/// The orbit's radius, from the centre of the tiny moon.
const ORBIT_M: f64 = 72.0;
const COAST_S: f64 = 50.0;

/// How much of the world is in the diagram.
#[derive(Clone, Copy)]
pub enum Shot {
    Close,
    /// The craft and its pad, in this share of the diagram's width from the left.
    Wide(f64),
    WholeMoon,
}

pub struct DemoFlight {
    pub recording: Recording,
    pub scenery: Arc<Scenery>,
}

/// The ground of a built-in scenario, with a start of the school's own beside its pad.
pub fn setup_from(name: &str, offset: Point, velocity: Point) -> Result<Arc<FlightSetup>> {
    let sampler = store::scenario::builtin(name)?;
    started((*sampler.scenario).clone(), sampler.showcase(0)?.target() + offset, velocity)
}

pub fn first_body(scenario: &Scenario) -> Result<BodySpec> {
    let body = scenario.bodies.iter().flatten().next().cloned();
    body.ok_or_else(|| Error::failure(format!("`{}` is not a round world", scenario.name)))
}

fn started(mut scenario: Scenario, at: Point, velocity: Point) -> Result<Arc<FlightSetup>> {
    let start = &mut scenario.start;
    (start.x, start.y) = (Draw::Fixed(at.x), Some(Draw::Fixed(at.y)));
    (start.vx, start.vy) = (Draw::Fixed(velocity.x), Draw::Fixed(velocity.y));
    Ok(Arc::new(FlightSampler::new(scenario)?.showcase(0)?))
}

impl DemoFlight {
    /// Low and short, so that the craft is large and the ground is near.
    pub fn fly() -> Result<Self> {
        let setup = setup_from("crosswise", point(-46.0, 30.0), point(3.0, 0.0))?;
        Ok(Self { recording: Pilot::autopilot().fly(&setup, 0), scenery: Scenery::of(&setup) })
    }

    /// Most of an orbit round a tiny moon that is alone and at rest, and then down to its pad.
    pub fn round_a_moon() -> Result<Self> {
        let mut scenario = (*store::scenario::builtin("tiny-moon")?.scenario).clone();
        let moon = first_body(&scenario)?;
        (scenario.bodies, scenario.stages) =
            (Some(vec![BodySpec { vx: 0.0, vy: 0.0, ..moon.clone() }]), Vec::new());
        let at = point(0.0, ORBIT_M);
        let setup =
            started(scenario, at, Point::X * Orbit::new(&Body::of(&moon), at, Point::ZERO).orbital_speed())?;
        let mut controller = Controller::new(Arc::new(Pilot::autopilot()), &setup);
        let recording = Recording::fly(setup.clone(), 0, |episode| {
            if episode.craft().time_s() < COAST_S {
                Commands::default()
            } else {
                controller.commands(episode)
            }
        });
        Ok(Self { recording, scenery: Scenery::of(&setup) })
    }

    /// Draws the flight at the board's time, and leaves the board in the world's metres.
    pub fn show(&self, board: &mut Board, shot: Shot) -> Moment<'_> {
        let pace = if matches!(shot, Shot::WholeMoon) { 4.0 } else { 1.0 };
        let moment = self.recording.moment(&self.scenery, board.time(self.recording.duration_s(), pace));
        let (at, page, mut area) = (moment.craft.position(), board.canvas.size(), board.diagram);
        let seen = match shot {
            Shot::Close => Rect::centred(at, Point::splat(11.0)),
            Shot::WholeMoon => Rect::centred(Point::ZERO, Point::splat(2.5 * ORBIT_M)),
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
        let demo_flight = DemoFlight::fly()?;
        Ok(Self::about_flight(text, move |board| {
            let moment = demo_flight.show(board, shot);
            overlay(board, &moment);
        }))
    }

    pub(super) fn about_flight(text: &'static str, show: impl FnMut(&mut Board) + 'static) -> Self {
        Self::new(TITLE, text, show)
    }
}
