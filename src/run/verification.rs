//! Checks a stored flight by flying its commands again.

use std::sync::Arc;

use crate::error::Error;
use crate::math::random::Random;
use crate::sim::craft::tick::Craft;
use crate::sim::recording::{EVERY_TICK_UNTIL, Recording};
use crate::sim::setup::FlightSetup;
use crate::sim::setup::sampler::FlightSampler;
use crate::train::evaluation::unseen_stream;

/// A flight repeats to the bit. This only allows for a tool that has rounded the file's numbers.
const TOLERANCE: f64 = 1e-3;

/// The random stream that draws a seed's showcase, or one of its flights of `eval`.
pub fn stream_of(seed: u64, episode: Option<u64>) -> Random {
    episode.map_or_else(|| FlightSampler::showcase_stream(seed), |episode| unseen_stream(seed, episode))
}

/// Returns the setup and the flight that the commands give, or else how that differs from the stored flight.
pub fn fly_again(claimed: &Recording) -> Result<(Arc<FlightSetup>, Recording), String> {
    let stream = stream_of(claimed.seed, claimed.episode);
    let drawn =
        FlightSampler::new((*claimed.scenario).clone()).and_then(|sampler| sampler.draw(stream, None));
    let mut setup = drawn.map_err(|invalid| Error::from(invalid).to_string())?;
    setup.traits.episode = claimed.episode;
    if setup.world() != claimed.world {
        return Err("its ground is not the one that its scenario and seed give".to_owned());
    }
    let (setup, script, end) = (Arc::new(setup), claimed.script(), claimed.log.last.ticks);
    let flown = Recording::fly_legs(setup.clone(), claimed.seed, |episode| {
        (f64::from(episode.ticks()) < end).then(|| script.at(episode.ticks()))
    });
    match difference(claimed, &flown) {
        Some(how) => Err(how),
        None => Ok((setup, Recording { assisted: claimed.assisted, ..flown })),
    }
}

fn difference(claimed: &Recording, flown: &Recording) -> Option<String> {
    let differ = |a: f64, b: f64| (a - b).abs() > TOLERANCE;
    let words = |flight: &Recording| {
        let outcome = flight.ending.outcome.name().replace('_', " ");
        format!(
            "{outcome} on {:.2} kg with a score of {:.2}",
            flight.ending.craft.fuel_used,
            flight.score.total()
        )
    };
    let figures = |flight: &Recording| {
        [flight.ending.craft.fuel_used, flight.score.total(), flight.ending.craft.time_s()]
    };
    let is_other_result = claimed.ending.outcome != flown.ending.outcome
        || std::iter::zip(figures(claimed), figures(flown)).any(|(a, b)| differ(a, b));
    let is_elsewhere = |craft: &&Craft<f64>| {
        let other = flown.log.craft_at(craft.time_s());
        // Between stored rows a craft is interpolated, so rounding of the time shows in its place.
        craft.position().distance(other.position()) > 0.01 || differ(craft.fuel_used, other.fuel_used)
    };
    // A long flight may have been stored with every tick, where ours has gaps.
    let is_comparable =
        |craft: &&Craft<f64>| craft.ticks <= EVERY_TICK_UNTIL || flown.log.has_frame_at(craft.ticks);
    match claimed.log.frames.iter().map(|frame| &frame.craft).filter(is_comparable).find(is_elsewhere) {
        _ if is_other_result => {
            Some(format!("it says {}, but its commands give {}", words(claimed), words(flown)))
        }
        astray => astray
            .map(|craft| format!("its path is not where its commands lead, from {:.2} s on", craft.time_s())),
    }
}
