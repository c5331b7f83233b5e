//! Pictures of one flight, and of a scenario before its flight.

use std::path::Path;

use super::{Framing, caption, speed_words};
use crate::math::geometry::{Point, Rect, point};
use crate::scene::camera::Camera;
use crate::scene::flight;
use crate::scene::flight::hud;
use crate::scene::flight::hud::Cockpit;
use crate::scene::flight::result;
use crate::scene::ui::theme::MARGIN;
use crate::scene::world::{lander, terrain};
use crate::sim::recording::Recording;
use crate::sim::setup::FlightSetup;
use crate::sim::terrain::ground::Ground;
use crate::snapshot::flight::Moment;
use crate::snapshot::scenery::Scenery;
use crate::store::exports::picture::Notes;
use crate::strokes::list::DisplayList;

/// What a picture of a flight is of, such as "the-cave at 25 s" or "the-cave landed".
pub fn flight_title(recording: &Recording, time_s: Option<f64>) -> String {
    let state = match time_s.filter(|&time_s| !recording.has_ended_by(time_s)) {
        Some(time_s) => format!("at {time_s:.0} s"),
        None => recording.ending.outcome.name().replace('_', " "),
    };
    format!("{:.20} {state}", recording.scenario.name)
}

pub fn flight_notes(file: &Path, recording: &Recording, framing: &Framing) -> Notes {
    let mut notes = vec![
        ("Title", flight_title(recording, framing.time_s)),
        ("Scenario", recording.scenario.name.clone()),
        ("Seed", recording.seed.to_string()),
    ];
    notes.extend(recording.episode.map(|episode| ("Episode", episode.to_string())));
    notes.push(("Command", framing.command(file, "")));
    notes
}

pub fn scenario_notes(source: &Path, name: &str, seed: u64, flags: &str, framing: &Framing) -> Notes {
    vec![
        ("Scenario", name.to_owned()),
        ("Seed", seed.to_string()),
        ("Command", framing.command(source, &format!("--seed {seed}{flags}"))),
    ]
}

pub(super) fn wide_area(page: Point) -> Rect {
    Rect { min: page * point(0.04, 0.06), max: page * point(0.96, 0.88) }
}

/// With a time, that moment as it was seen in flight. Without, the whole path.
pub fn flight_picture(recording: &Recording, scenery: &Scenery, framing: &Framing) -> DisplayList {
    if let Some(time_s) = framing.time_s {
        return moment_picture(recording, &recording.moment(scenery, time_s), 1.0, framing);
    }
    let (mut canvas, theme) = framing.canvas();
    let page = canvas.size();
    let camera = framing.camera_on(scenery, flight::extent(recording, scenery), wide_area(page), page);
    flight::draw_strobed(&mut canvas, recording, scenery, &camera, &theme);
    framing.draw_axes(&mut canvas, &camera);
    if framing.interface {
        caption(&mut canvas, &recording.scenario.name, &recording.seed_words(), &theme);
        result::summary(&mut canvas, point(page.x - MARGIN, MARGIN + 12.0), recording, &theme);
    }
    canvas.finish()
}

/// A frame of a film that plays `speed` times as fast as the flight, and says so.
pub fn moment_picture(recording: &Recording, moment: &Moment, speed: f64, framing: &Framing) -> DisplayList {
    let (mut canvas, theme) = framing.canvas();
    let (page, has_ended) = (canvas.size(), recording.has_ended_by(moment.time_s));
    let camera = framing.camera(page, Camera::filming(recording, moment, speed));
    flight::draw(&mut canvas, moment, &camera, &Default::default(), &theme, |_| {});
    framing.draw_axes(&mut canvas, &camera);
    if framing.interface && framing.figure {
        let line = format!("{}, at {:.1} s", recording.seed_words(), moment.time_s);
        caption(&mut canvas, &recording.scenario.name, &line, &theme);
    } else if framing.interface {
        let episode = recording.episode.map(|episode| format!("EPISODE {episode}"));
        let notes =
            episode.into_iter().chain((speed != 1.0).then(|| speed_words(speed).to_uppercase())).collect();
        let cockpit = Cockpit { notes, carries_on: !has_ended, ..Cockpit::default() };
        hud::draw(&mut canvas, moment, &cockpit, &camera, &theme);
    }
    if framing.interface && has_ended {
        result::summary(&mut canvas, point(page.x - MARGIN, MARGIN + 12.0), recording, &theme);
    }
    canvas.finish()
}

/// A flight that is still going on, as its player would see it.
pub fn live_picture(moment: &Moment, framing: &Framing) -> DisplayList {
    let ((mut canvas, theme), camera) = (framing.canvas(), Camera::following(moment));
    flight::draw(&mut canvas, moment, &camera, &Default::default(), &theme, |_| {});
    let cockpit = Cockpit { carries_on: moment.is_parked(), ..Cockpit::default() };
    hud::draw(&mut canvas, moment, &cockpit, &camera, &theme);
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
    let camera = framing.camera_on(&scenery, world, wide_area(page), page);
    terrain::draw_world(&mut canvas, &scenery, &camera, &theme, |canvas| {
        lander::draw(canvas, None, &setup.first_craft(), 1.0, theme.hero, &theme)
    });
    framing.draw_axes(&mut canvas, &camera);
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
