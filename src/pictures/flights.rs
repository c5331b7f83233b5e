//! Pictures of one flight, and of a scenario before its flight.

use std::path::Path;

use super::{Framing, caption};
use crate::math::geometry::{Point, Rect, point};
use crate::scene::camera::Camera;
use crate::scene::hud::{self, Cockpit};
use crate::scene::theme::MARGIN;
use crate::scene::{flight, lander, result, terrain};
use crate::sim::ground::Ground;
use crate::sim::recording::Recording;
use crate::sim::setup::FlightSetup;
use crate::snapshot::scenery::Scenery;
use crate::store::picture::Notes;
use crate::strokes::list::DisplayList;

pub fn flight_notes(file: &Path, recording: &Recording, framing: &Framing) -> Notes {
    vec![
        ("Scenario", recording.scenario.name.clone()),
        ("Seed", recording.seed.to_string()),
        ("Command", framing.command(file, "")),
    ]
}

pub fn scenario_notes(source: &Path, name: &str, seed: u64, flags: &str, framing: &Framing) -> Notes {
    vec![
        ("Scenario", name.to_owned()),
        ("Seed", seed.to_string()),
        ("Command", framing.command(source, &format!("--seed {seed}{flags}"))),
    ]
}

fn wide_area(page: Point) -> Rect {
    Rect { min: page * point(0.04, 0.06), max: page * point(0.96, 0.88) }
}

/// With a time, that moment as it was seen in flight. Without, the whole path.
pub fn flight_picture(recording: &Recording, scenery: &Scenery, framing: &Framing) -> DisplayList {
    let (mut canvas, theme) = framing.canvas();
    let (page, moment) = (canvas.size(), framing.time_s.map(|time_s| recording.moment(scenery, time_s)));
    match &moment {
        Some(moment) => {
            let camera = framing.camera(page, Camera::following(moment));
            flight::draw(&mut canvas, moment, &camera, &Default::default(), &theme, |_| {});
            if framing.interface {
                let cockpit =
                    Cockpit { carries_on: !recording.has_ended_by(moment.time_s), ..Cockpit::default() };
                hud::draw(&mut canvas, moment, &cockpit, &camera, &theme);
            }
        }
        None => {
            let camera = framing.camera(
                page,
                Camera::on_extent(scenery, flight::extent(recording, scenery), wide_area(page), page),
            );
            flight::draw_strobed(&mut canvas, recording, scenery, &camera, &theme);
            if framing.interface {
                caption(&mut canvas, &recording.scenario.name, &format!("seed {}", recording.seed), &theme);
            }
        }
    }
    if framing.interface && framing.time_s.is_none_or(|time_s| recording.has_ended_by(time_s)) {
        result::summary(&mut canvas, point(page.x - MARGIN, MARGIN + 12.0), recording, &theme);
    }
    canvas.finish()
}

/// The ground, its pads and the craft at its start.
pub fn setup_picture(setup: &FlightSetup, seed: u64, framing: &Framing) -> DisplayList {
    let ((mut canvas, theme), scenery) = (framing.canvas(), Scenery::of(setup));
    // Ground that goes on far past the flight would leave the craft a speck.
    let ends = scenery
        .ground()
        .map(Ground::bounds)
        .filter(|ends| ends.size().x < 12.0 * scenery.extent.size().max_element());
    let (page, world) = (canvas.size(), ends.map_or(scenery.extent, |ends| scenery.extent.union(ends)));
    let camera = framing.camera(page, Camera::on_extent(&scenery, world, wide_area(page), page));
    terrain::draw_world(&mut canvas, &scenery, &camera, &theme, |canvas| {
        lander::draw(canvas, &setup.first_craft(), theme.hero, &theme)
    });
    if framing.interface {
        caption(
            &mut canvas,
            &setup.scenario.name,
            &format!("seed {seed}   {}", setup.scenario.description),
            &theme,
        );
    }
    canvas.finish()
}
