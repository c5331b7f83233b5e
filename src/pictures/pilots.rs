//! Ghosts that belong to no run: one pilot from many starts, any population, or recorded flights.

use std::path::Path;
use std::sync::Arc;

use super::flights::flight_picture;
use super::runs::figure_legend;
use super::{Framing, argument, caption};
use crate::error::Result;
use crate::evolve::{Population, ranking};
use crate::math::geometry::{Point, Rect, point};
use crate::pilot::Pilot;
use crate::run::crowd::{landing_pad, recorded_ghost};
use crate::scene::lab;
use crate::scene::lab::ghosts;
use crate::scene::lab::ghosts::ColorBy;
use crate::scene::ui::theme::MARGIN;
use crate::scene::world::terrain;
use crate::sim::craft::tick::TICKS_PER_SECOND;
use crate::sim::recording::Recording;
use crate::sim::setup::FlightSetup;
use crate::sim::setup::sampler::{FlightSampler, SharedGrounds};
use crate::snapshot::scenery::Scenery;
use crate::snapshot::swarm::{ASTRAY, CRASHED, LANDED, OFF_PAD, SHOT_DOWN, Swarm};
use crate::store::exports::picture::Notes;
use crate::strokes::list::DisplayList;
use crate::train::config::RunConfig;
use crate::train::config::presets;
use crate::train::evaluation::{UnseenFlights, unseen_stream};
use crate::train::execution::executor::{Executor, Pilots};
use crate::train::ghosts::Ghosts;

/// The ground and any turrets are those of the seed's showcase. Each flight draws its own craft and start.
pub fn pilot_swarm(
    executor: &Executor,
    UnseenFlights { sampler, seed, episodes }: UnseenFlights,
    pilot: &Pilot,
) -> Result<Swarm> {
    let ground = SharedGrounds::Of(FlightSampler::showcase_stream(seed));
    let mut sampler = sampler.clone();
    if sampler.scenario.mix.is_empty() && sampler.scenario.turrets.iter().any(|turret| turret.x.is_range()) {
        let turrets = sampler.showcase(seed)?.scenario.turrets.clone();
        Arc::make_mut(&mut sampler.scenario).turrets = turrets;
    }
    let setups = (0..episodes).map(|episode| Ok(sampler.draw(unseen_stream(seed, episode), Some(&ground))?));
    let setups = setups.collect::<Result<Vec<_>>>()?;
    let pilots = Pilots { spec: &pilot.spec, population: &Population::of_one(&pilot.genes) };
    let ghosts =
        Ghosts::fly(executor, pilots, &setups, presets::usual_fitness(&sampler.scenario), setups.len());
    let first = ghosts.flights[0].clone();
    Ok(Swarm::new(Scenery::of_all(&setups), setups[0].anchor(), ghosts, first, Default::default()))
}

/// A pilot on the one flight that it was evolved for. Its command has no seed, since that would ask for others.
pub fn own_flight_picture(
    flight: &Recording,
    [scenario, pilot]: [&Path; 2],
    framing: &Framing,
) -> (Vec<DisplayList>, Notes) {
    let notes = vec![
        ("Scenario", flight.scenario.name.clone()),
        ("Seed", flight.seed.to_string()),
        ("Command", framing.command(scenario, &format!("--pilot {}", argument(pilot)))),
    ];
    (vec![flight_picture(flight, &flight.scenery(), framing)], notes)
}

/// Its champion is the fittest.
pub fn population_swarm(
    executor: &Executor,
    config: &RunConfig,
    population: &Population,
    setup: FlightSetup,
) -> Swarm {
    let (pilots, setups) = (Pilots { spec: &config.spec, population }, [setup]);
    let ghosts = Ghosts::fly(executor, pilots, &setups, config.method.fitness, population.size());
    let fitness: Vec<f64> = ghosts.flights.iter().map(|ghost| ghost.fitness.into()).collect();
    let best = ghosts.flights[ranking(&fitness)[0]].clone();
    Swarm::new(Scenery::of_all(&setups), setups[0].anchor(), ghosts, best, Default::default())
}

/// A swarm over the first flight's ground, and whether any had to be moved from other ground. Fitness is the score.
pub fn recorded_swarm(flights: &[&Recording]) -> Option<(Swarm, bool)> {
    let (first, longest_s) =
        (flights.first()?, flights.iter().map(|flight| flight.duration_s()).fold(0.0, f64::max));
    let is_elsewhere = |flight: &Recording| !flight.world.outline().eq(first.world.outline());
    let ticks_per_sample = Ghosts::ticks_per_sample((longest_s * TICKS_PER_SECOND) as u32, flights.len());
    let ghost = |flight: &&Recording| {
        recorded_ghost(
            flight,
            landing_pad(if is_elsewhere(flight) { flight } else { first }),
            ticks_per_sample,
        )
    };
    let ghosts = Ghosts { ticks_per_sample, flights: flights.iter().map(ghost).collect() };
    let are_moved = flights.iter().any(|flight| is_elsewhere(flight));
    Some((swarm_over(first.scenery(), landing_pad(first), ghosts), are_moved))
}

/// The scenery is widened to take in every start, and the first ghost is the champion.
pub(super) fn swarm_over(scenery: Arc<Scenery>, origin: Point, ghosts: Ghosts) -> Swarm {
    let starts =
        ghosts.flights.iter().map(|ghost| origin + point(ghost.path[0].x.into(), ghost.path[0].y.into()));
    let (scenery, champion) = (Scenery::including(scenery, starts), ghosts.flights[0].clone());
    Swarm::new(scenery, origin, ghosts, champion, Default::default())
}

/// What follows the count of a recorded swarm's flights.
pub fn moved_words(are_moved: bool) -> &'static str {
    if are_moved { ", each moved to the pad and the ground of the first" } else { "" }
}

pub fn pilot_picture(
    swarm: &Arc<Swarm>,
    [name, line]: [&str; 2],
    has_champion: bool,
    framing: &Framing,
) -> DisplayList {
    let ((mut canvas, theme), color_by) = (framing.canvas(), ColorBy::for_swarm(framing.color_by, swarm));
    let (page, scenery) = (canvas.size(), &swarm.scenery);
    let area = Rect { min: Point::ZERO, max: page * point(1.0, 0.92) };
    let camera = framing.camera_on(scenery, scenery.extent, area, page);
    terrain::draw_world(&mut canvas, scenery, &camera, &theme, |canvas| {
        ghosts::draw(canvas, swarm, color_by, framing.time_s, &theme);
        if color_by == ColorBy::Outcome {
            ghosts::pick_out(
                canvas,
                swarm,
                &[LANDED, OFF_PAD, ASTRAY, CRASHED, SHOT_DOWN],
                framing.time_s,
                &theme,
            );
        }
        if has_champion {
            ghosts::draw_hero(canvas, swarm, &swarm.champion, framing.time_s, &theme);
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
