//! Starts for imported ground, which may lie at any height and be of any length.

use crate::error::{Error, Result};
use crate::scenario::{Draw, Scenario};
use crate::sim::terrain::ground::Ground;
use crate::sim::terrain::pads::with_pads;

/// The starts of `scatter`, moved to the pad and kept well inside the ends. Without `pad_x`, a pad is found.
pub fn over_profile(points: Vec<[f64; 2]>, pad_x: Option<f64>, mut scatter: Scenario) -> Result<Scenario> {
    let line = points.iter().copied().map(Into::into).collect();
    let ground = match pad_x {
        Some(_) => Ground::new(line, Vec::new()),
        None => with_pads(line, &[], Vec::new()).map_err(|_| {
            let length = points[points.len() - 1][0] - points[0][0];
            Error::input(format!("is {length:.3} m long, and has no 20 m without a cliff for a pad"))
        })?,
    };
    let ends = ground.bounds();
    let pad_x =
        pad_x.or(ground.nearest_pad(ends.centre().x).map(|pad| pad.centre.x)).unwrap_or(ends.centre().x);
    let margin = (ends.size().x * 0.3).min(200.0);
    let [left, right] =
        scatter.start.x.shifted(pad_x).ends().map(|x| x.clamp(ends.min.x + margin, ends.max.x - margin));
    let rise = ground.highest_between(left.min(pad_x) - margin, right.max(pad_x) + margin)
        - scatter.terrain.heights[1];
    // Stopping takes room in proportion to the square of the drift.
    scatter.start.vx = Draw::Uniform(scatter.start.vx.ends().map(|speed| speed * (margin / 200.0).sqrt()));
    scatter.start.x = Draw::Uniform([left, right]);
    scatter.start.y = scatter.start.y.map(|y| y.shifted(rise.round()));
    scatter.world.ceiling += rise.round();
    (scatter.terrain.points, scatter.terrain.pads) = (Some(points.into()), None);
    scatter.description = format!("An elevation profile, {:.1} km long", ends.size().x / 1000.0);
    Ok(scatter)
}
