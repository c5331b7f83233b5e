//! The rows of `eval --csv`: how each flight ended, and what was drawn for it.

use super::spreadsheet::{number, text};
use crate::choice::Choice;
use crate::scenario::Handling;
use crate::sim::craft::tick::Craft;
use crate::sim::mission::outcome::{Cause, Ending};
use crate::sim::setup::FlightSetup;

struct Flight<'a> {
    setup: &'a FlightSetup,
    start: Craft<f64>,
    ending: &'a Ending,
    fitness: f64,
}

type Column = (&'static str, fn(&Flight) -> String);

/// The columns after `episode`. A value that a flight does not have is left empty.
const COLUMNS: &[Column] = &[
    ("outcome", |flight| text(flight.ending.outcome.name())),
    ("cause", |flight| text(flight.ending.outcome.cause().map_or("", Cause::name))),
    ("struck", |flight| text(flight.ending.struck.map_or("", Choice::name))),
    ("succeeded", |flight| number(f64::from(flight.ending.succeeded()))),
    ("time", |flight| number(flight.ending.craft.time_s())),
    ("fuel_used", |flight| number(flight.ending.craft.fuel_used)),
    ("fitness", |flight| number(flight.fitness)),
    ("speed", |flight| number(flight.ending.speed())),
    ("tilt", |flight| number(flight.ending.tilt())),
    ("distance", |flight| number(flight.ending.pad_distance())),
    ("scenario", |flight| text(&flight.setup.scenario.name)),
    ("ground", |flight| text(flight.setup.traits.landform.map_or("", Choice::name))),
    ("variations", |flight| text(&flight.setup.traits.variations.join("; "))),
    ("gravity", |flight| number(flight.setup.landing_frame().map(|frame| frame.world.gravity))),
    ("ceiling", |flight| number(flight.setup.scenario.world.ceiling)),
    ("density", |flight| number(flight.setup.scenario.air.density)),
    ("wind", |flight| number(flight.setup.scenario.air.wind)),
    ("gusts", |flight| number(flight.setup.scenario.air.gusts)),
    ("dry_mass", |flight| number(flight.setup.scenario.craft.dry_mass)),
    ("fuel", |flight| number(flight.setup.scenario.craft.fuel)),
    ("thrust", |flight| number(flight.setup.scenario.craft.thrust)),
    ("isp", |flight| number(flight.setup.scenario.craft.isp)),
    ("turn_rate", |flight| number(flight.setup.scenario.craft.turn_rate)),
    ("throttle_rate", |flight| number(flight.setup.scenario.craft.throttle_rate)),
    ("handling", |flight| {
        text(if flight.setup.scenario.craft.handling == Handling::Direct { "direct" } else { "thrusters" })
    }),
    ("start_x", |flight| number(flight.start.x)),
    ("start_y", |flight| number(flight.start.y)),
    ("start_vx", |flight| number(flight.start.vx)),
    ("start_vy", |flight| number(flight.start.vy)),
    ("start_angle", |flight| number(flight.start.angle)),
    ("pad_x", |flight| number(flight.setup.landing_frame().map(|_| flight.setup.target().x))),
    ("pad_y", |flight| number(flight.setup.landing_frame().map(|_| flight.setup.target().y))),
    ("pad_width", |flight| number(flight.setup.landing_frame().map(|frame| frame.target.width))),
    ("sensors_delay", |flight| number(flight.setup.scenario.sensors.delay)),
    ("sensors_position", |flight| number(flight.setup.scenario.sensors.position)),
    ("sensors_velocity", |flight| number(flight.setup.scenario.sensors.velocity)),
    ("sensors_angle", |flight| number(flight.setup.scenario.sensors.angle)),
    ("sensors_range", |flight| number(flight.setup.scenario.sensors.range)),
    ("failure_time", |flight| number(flight.setup.scenario.failure.map(|failure| failure.time))),
    ("failure_thrust", |flight| number(flight.setup.scenario.failure.map(|failure| failure.thrust))),
    ("failure_duration", |flight| number(flight.setup.scenario.failure.and_then(|failure| failure.duration))),
];

pub fn header() -> String {
    COLUMNS.iter().fold("episode".to_owned(), |line, (name, _)| line + "," + name)
}

/// A flight's row, without its `episode`.
pub fn row(setup: &FlightSetup, ending: &Ending, fitness: f64) -> String {
    let flight = Flight { setup, start: setup.first_craft(), ending, fitness };
    COLUMNS.iter().map(|(_, value)| value(&flight)).collect::<Vec<_>>().join(",")
}
