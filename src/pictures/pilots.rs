//! One pilot's flights from many starts, as ghosts over one ground.

use std::sync::Arc;

use super::runs::figure_legend;
use super::{Framing, caption};
use crate::error::Result;
use crate::evolve::Population;
use crate::math::geometry::{Point, Rect, point};
use crate::pilot::Pilot;
use crate::scene::ghosts::{self, ColorBy};
use crate::scene::theme::MARGIN;
use crate::scene::{lab, terrain};
use crate::sim::sampler::{FlightSampler, SharedGrounds};
use crate::snapshot::scenery::Scenery;
use crate::snapshot::swarm::{ASTRAY, CRASHED, LANDED, OFF_PAD, Swarm};
use crate::strokes::list::DisplayList;
use crate::train::evaluation::{UnseenFlights, unseen_stream};
use crate::train::executor::{Executor, Pilots};
use crate::train::ghosts::Ghosts;
use crate::train::presets;

/// The ground is that of the seed's showcase. Each flight draws its own craft and start.
pub fn pilot_swarm(
    executor: &Executor,
    UnseenFlights { sampler, seed, episodes }: UnseenFlights,
    pilot: &Pilot,
) -> Result<Swarm> {
    let ground = SharedGrounds::Of(FlightSampler::showcase_stream(seed));
    let setups = (0..episodes).map(|episode| Ok(sampler.draw(unseen_stream(seed, episode), Some(&ground))?));
    let setups = setups.collect::<Result<Vec<_>>>()?;
    let pilots = Pilots {
        design: &pilot.design,
        population: &Population::new(pilot.genes.len(), pilot.genes.clone()),
    };
    let ghosts =
        Ghosts::fly(executor, pilots, &setups, presets::usual_fitness(&sampler.scenario), setups.len());
    let first = ghosts.flights[0].clone();
    Ok(Swarm::new(Scenery::of_all(&setups), setups[0].anchor(), ghosts, first, Default::default()))
}

pub fn pilot_picture(swarm: &Arc<Swarm>, [name, line]: [&str; 2], framing: &Framing) -> DisplayList {
    let ((mut canvas, theme), color_by) = (framing.canvas(), ColorBy::for_swarm(framing.color_by, swarm));
    let (page, scenery) = (canvas.size(), &swarm.scenery);
    let area = Rect { min: Point::ZERO, max: page * point(1.0, 0.92) };
    let camera = framing.camera_on(scenery, scenery.extent, area, page);
    terrain::draw_world(&mut canvas, scenery, &camera, &theme, |canvas| {
        ghosts::draw(canvas, swarm, color_by, framing.time_s, &theme);
        if color_by == ColorBy::Outcome {
            ghosts::pick_out(canvas, swarm, &[LANDED, OFF_PAD, ASTRAY, CRASHED], framing.time_s, &theme);
        }
    });
    framing.draw_axes(&mut canvas, &camera);
    if framing.interface {
        if framing.figure {
            figure_legend(&mut canvas, swarm, color_by, &theme);
        } else {
            lab::corner_scrim(&mut canvas, point(210.0, 150.0), &theme);
            lab::legend(&mut canvas, MARGIN + 54.0, swarm, color_by, &theme);
        }
        caption(&mut canvas, name, line, &theme);
    }
    canvas.finish()
}
