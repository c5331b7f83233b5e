//! One drawn round world: its bodies as they start, their ground, the craft and where it is bound.

use std::sync::Arc;

use super::contact::is_buried;
use super::globe::{Globe, Spot};
use super::gravity::{Body, nearest};
use super::horizon::Horizon;
use super::shape::REACH_M;
use super::tick::Craft;
use crate::math::geometry::{Point, point};
use crate::math::random::Random;
use crate::math::vectors::bearing;
use crate::scenario::{BodySpec, Scenario, StageSpec, ValidationError};

#[derive(Debug, Clone)]
pub struct System {
    pub globes: Arc<[Globe]>,
    pub bodies: Vec<Body>,
    pub craft: Craft<f64>,
    /// None in empty space.
    pub target: Option<Spot>,
}

/// Each body's ground, from its seed.
pub fn globes(
    specs: &[BodySpec],
    seeds: impl IntoIterator<Item = u64>,
) -> Result<Arc<[Globe]>, ValidationError> {
    let has_pads = specs.iter().any(|spec| spec.pads.is_some());
    let globe = |(index, (spec, seed)): (usize, (&BodySpec, u64))| {
        let usual = (index == 0 && !has_pads).then(|| spec.usual_pad());
        let globe = Globe::new(index, spec, spec.pads.as_deref().unwrap_or(usual.as_slice()), seed);
        match globe.crowded_pad() {
            Some(pad) => Err(ValidationError::new(
                &format!("body[{index}].pads"),
                format!("has another pad too near the one at {}°", pad.bearing),
            )),
            None => Ok(globe),
        }
    };
    specs.iter().zip(seeds).enumerate().map(globe).collect()
}

/// The pad that is nearest in a straight line, or without any, the ground below.
fn natural_spot(globes: &[Globe], bodies: &[Body], at: Point) -> Option<Spot> {
    let distance = |pad: &&Spot| at.distance(bodies[pad.body].at + pad.offset());
    let pad = globes.iter().flat_map(|globe| &globe.pads).min_by(|a, b| distance(a).total_cmp(&distance(b)));
    pad.copied().or_else(|| {
        nearest(bodies, at).map(|(body, _)| globes[body].spot(bearing(at - bodies[body].at), 0.0))
    })
}

/// The pad that a stage is about, or else the natural one.
pub fn goal_spot(globes: &[Globe], bodies: &[Body], stage: Option<&StageSpec>, at: Point) -> Option<Spot> {
    let own = stage
        .and_then(|stage| globes.get(stage.body_index())?.nearest_pad(at - bodies[stage.body_index()].at));
    own.copied().or_else(|| natural_spot(globes, bodies, at))
}

/// The craft as it is on a spot's chart: x round the body, y above the spot, and all else from local up.
pub fn unrolled(craft: &Craft<f64>, body: &Body, spot: &Spot) -> Craft<f64> {
    let level = Horizon::over(body, craft.position()).level(craft);
    Craft {
        x: spot.arc_to(craft.position() - body.at) * level.y / spot.level,
        y: level.y - spot.level,
        ..level
    }
}

impl System {
    pub fn draw(
        scenario: &Scenario,
        globes: &Arc<[Globe]>,
        random: &mut Random,
    ) -> Result<Self, ValidationError> {
        let bodies: Vec<Body> = scenario.bodies.iter().flatten().map(Body::of).collect();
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
        if let Some(body) =
            bodies.first().filter(|body| scenario.start.altitude.is_some() && at.y <= body.at.y)
        {
            let problem = format!(
                "is over the top of the first body, which is at x = {}, and x = {:.0} is not: give `start.x` too, or `start.y` in its place",
                body.at.x, at.x
            );
            return Err(ValidationError::new(key, problem));
        }
        for (body, globe) in bodies.iter().zip(globes.iter()) {
            let (horizon, offset) = (Horizon::over(body, at), at - body.at);
            let patch = || globe.patch([bearing(offset); 2], REACH_M, |corner| horizon.parts(corner));
            if globe.clearance(offset) < REACH_M
                && (globe.is_rock(offset) || is_buried(&patch(), &horizon.level(&craft)))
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
        if let Some((_, height)) = nearest(&bodies, at).filter(|(_, height)| *height > ceiling) {
            return Err(ValidationError::new(
                key,
                format!(
                    "puts the craft {height:.0} m above the nearest body, over the ceiling at {ceiling}: raise `world.ceiling`"
                ),
            ));
        }
        Ok(Self {
            target: goal_spot(globes, &bodies, scenario.stages.first(), at),
            globes: globes.clone(),
            bodies,
            craft,
        })
    }
}
