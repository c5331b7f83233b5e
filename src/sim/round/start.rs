//! The start of a flight among round bodies.

use super::gravity::nearest;
use super::horizon::Horizon;
use super::world::RoundWorld;
use crate::math::geometry::point;
use crate::math::random::Random;
use crate::math::vectors::bearing;
use crate::scenario::{Scenario, ValidationError};
use crate::sim::craft::shape::REACH_M;
use crate::sim::craft::tick::Craft;
use crate::sim::terrain::contact::is_buried;

pub fn draw_start(
    scenario: &Scenario,
    RoundWorld { globes, bodies }: &RoundWorld,
    random: &mut Random,
) -> Result<Craft<f64>, ValidationError> {
    let (key, craft) = Craft::drawn(&scenario.start, random, |x, altitude| {
        let (Some(body), Some(globe)) = (bodies.first(), globes.first()) else { return altitude };
        // The ground's height depends on the bearing, and that a little on the height.
        let rise = |y: f64, _| {
            let distance = globe.surface(bearing(point(x - body.at.x, y))).length() + altitude;
            (distance * distance - (x - body.at.x) * (x - body.at.x)).max(0.0).sqrt()
        };
        body.at.y + (0..8).fold(globe.radius, rise)
    });
    let (at, ceiling) = (craft.position(), scenario.world.ceiling);
    if let Some(body) = bodies.first().filter(|body| scenario.start.altitude.is_some() && at.y <= body.at.y) {
        let problem = format!(
            "is over the top of the first body, which is at x = {}, and x = {:.0} is not: give `start.x` too, or `start.y` in its place",
            body.at.x, at.x
        );
        return Err(ValidationError::new(key, problem));
    }
    for (body, globe) in bodies.iter().zip(globes.iter()) {
        let (horizon, offset) = (Horizon::over(body, at), at - body.at);
        let patch = || globe.patch([bearing(offset); 2], REACH_M, |corner| horizon.parts(corner));
        if globe.is_rock(offset)
            || (globe.clearance(offset) < REACH_M && is_buried(&patch(), &horizon.level(&craft)))
        {
            let (number, reach) = (globe.index + 1, globe.surface(bearing(offset)).length());
            return Err(ValidationError::new(
                key,
                format!(
                    "puts the craft inside body {number}, {:.1} m from its centre: the ground there is at {reach:.1} m and the feet reach 1.5 m down, so start higher",
                    offset.length()
                ),
            ));
        }
    }
    if let Some((_, height)) = nearest(bodies, at).filter(|(_, height)| *height > ceiling) {
        return Err(ValidationError::new(
            key,
            format!(
                "puts the craft {height:.0} m above the nearest body, over the ceiling at {ceiling}: raise `world.ceiling`"
            ),
        ));
    }
    Ok(craft)
}
