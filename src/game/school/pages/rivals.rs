//! The textbook's fitness beside the default: what each makes of three flights, and what each breeds.

use std::sync::Arc;

use super::generation::{path, trainer};
use crate::error::Result;
use crate::evolve::ranking;
use crate::game::school::Step;
use crate::game::school::board::Board;
use crate::game::school::demo_flight::setup_from;
use crate::game::school::handles::Scale;
use crate::math::geometry::{Point, lerp, point};
use crate::run::swarms::flown_swarm;
use crate::scene::lab::ghosts::thumbnail;
use crate::scene::ui::theme::Theme;
use crate::scene::ui::widgets::rounded;
use crate::sim::craft::commands::Commands;
use crate::sim::craft::shape::LEG_M;
use crate::sim::episode::Episode;
use crate::sim::mission::outcome::{Ending, Outcome};
use crate::sim::setup::FlightSetup;
use crate::snapshot::swarm::Swarm;
use crate::strokes::{Color, Pen};
use crate::train::config::settings::{Objective, Request};
use crate::train::fitness::Fitness;
use crate::train::trainer::Trainer;

const RIVALS: [(&str, Objective); 2] = [("textbook", Objective::Textbook), ("default", Objective::Land)];
const POPULATION: usize = 40;
const GENERATIONS: usize = 30;
/// Of the seeds on the dial, this one shows the trap most plainly.
const FIRST_SEED: u64 = 9;

pub fn steps() -> Result<[Step; 2]> {
    let (setup, mut runs) = (setup_from("classic", point(0.0, 60.0), Point::ZERO)?, Run::both(FIRST_SEED)?);
    let judges = runs.each_ref().map(|run| run.trainer.config.method.fitness);
    Ok([
        Step::new(
            "What gets rewarded",
            "The obvious, textbook fitness pays for safety. So a hover beats even the gentlest crash, and a \
             pilot that nearly lands is bred out.\nThe game's default charges for never arriving, and less \
             for a crash the softer it is. Every step toward a landing pays.",
            move |board| verdicts(board, &setup, judges),
        ),
        Step::about_flight(
            "Two real runs, alike in all but their fitness. The textbook's learns to hang in the air, while \
             the default's is led down to the pad.\nLuck matters too. With most other seeds the textbook's \
             hovers only until it stumbles on a landing, and may even be first.",
            move |board| race(board, &mut runs),
        ),
    ])
}

/// Straight down, at whatever rate of sinking is wanted at each height over the pad.
fn descend(setup: &Arc<FlightSetup>, sink_at: impl Fn(f64) -> f64) -> Ending {
    let spec = setup.scenario.craft;
    Episode::new(setup.clone()).finish(|episode| {
        let craft = episode.craft();
        let wanted =
            setup.scenario.world.gravity - 3.0 * (craft.vy + sink_at(craft.y - LEG_M - setup.target().y));
        let throttle = wanted * (spec.full_mass() - craft.fuel_used) / spec.thrust;
        Commands { throttle: throttle as f32, ..Commands::default() }
    })
}

fn verdicts(board: &mut Board, setup: &Arc<FlightSetup>, judges: [Fitness; 2]) {
    const GROUND: f64 = 1.6;
    let sink = board.dial("crash at", 4.0, Scale::new([2.5, 12.0], 0.5, " m/s"));
    let height = board.dial("hover at", 10.0, Scale::new([2.0, 40.0], 2.0, " m"));
    let flights = [
        ("hovers", descend(setup, |now| 0.2 * (now - height))),
        ("crashes", descend(setup, |_| sink)),
        ("lands", descend(setup, |_| 1.0)),
    ];
    let (theme, column) = (board.theme, |flight: usize| -2.6 + 4.2 * flight as f64);
    for (flight, (name, ending)) in flights.iter().enumerate() {
        let (x, color) = (column(flight), theme.outcome(ending.outcome));
        let raised = (ending.craft.y - LEG_M - setup.target().y).max(0.0).sqrt() * 0.45;
        let mut craft = ending.craft;
        craft.thrust *= f64::from(ending.outcome == Outcome::Timeout);
        board.craft(&craft, point(x, GROUND + 0.5 * LEG_M + raised), 0.5, color);
        board.arrow(
            point(x + 1.3, GROUND + raised - 0.25 * craft.vy),
            craft.velocity() * 0.25,
            "",
            color.faded(f64::from(craft.vy < -0.1)),
        );
        board.line(point(x - 1.7, GROUND), point(x + 1.7, GROUND), theme.edge);
        board.caption(point(x, GROUND - 0.7), name, board.lettering(color).centred());
    }
    for ((judge, (name, _)), y) in judges.into_iter().zip(RIVALS).zip([-1.4, -4.4]) {
        let marks = flights.map(|(_, ending)| judge.total(setup, &ending));
        let order = ranking(&marks);
        board.line(point(-7.9, y + 1.5), point(7.9, y + 1.5), theme.faint);
        board.caption(point(-7.9, y), &name.to_uppercase(), board.lettering(theme.text).spaced(0.14));
        for (&flight, place) in order.iter().zip(["best", "second", "worst"]) {
            let (x, color) = (column(flight), theme.outcome(flights[flight].1.outcome));
            let share = (marks[flight] - marks[order[2]]) / (marks[order[0]] - marks[order[2]]);
            let [left, right] = [-1.5, 1.5].map(|side| point(x + side, y - 0.35));
            board.caption(
                point(x, y + 0.45),
                &rounded(marks[flight], 2),
                theme.heading().spaced(0.0).colored(color).centred(),
            );
            board.line(left, right, theme.faint);
            board.draw(|canvas| canvas.line(left, lerp(left, right, share), Pen::new(color, 4.0)));
            board.caption(point(x, y - 0.9), place, board.lettering(theme.dim).centred());
        }
        let (lesson, color) =
            if marks[0] > marks[1] { ("hover", theme.astray) } else { ("try, and crash", theme.crashed) };
        board.read(format!("{name} says"), lesson, color);
    }
}

/// A run, with the flights of each generation that it has reached.
struct Run {
    trainer: Trainer,
    swarms: Vec<Swarm>,
}

impl Run {
    fn both(seed: u64) -> Result<[Self; 2]> {
        let [textbook, default] = RIVALS.map(|(_, objective)| {
            let request = Request {
                seed: Some(seed),
                population: Some(POPULATION),
                objective: Some(objective),
                ..Request::default()
            };
            trainer(&request).map(|trainer| Self { trainer, swarms: Vec::new() })
        });
        Ok([textbook?, default?])
    }
}

/// Each flight, and a small diamond where it ended, without which a hover would not show.
fn paths_and_ends(swarm: &Swarm, theme: &Theme) -> Vec<(Vec<Point>, Color)> {
    let size_m = swarm.scenery.extent.size().y / 130.0;
    let marked = |ghost: usize| {
        let (points, color) = path(swarm, ghost, theme);
        let around = [Point::X, Point::Y, Point::NEG_X, Point::NEG_Y, Point::X];
        let diamond =
            points.last().into_iter().flat_map(|&end| around.map(|side| end + side * size_m)).collect();
        [(points, color.faded(0.62)), (diamond, color.faded(1.4))]
    };
    (0..POPULATION).flat_map(marked).collect()
}

fn race(board: &mut Board, runs: &mut [Run; 2]) {
    let (wanted, theme) =
        (board.clock("generation", Scale::counting(1, GENERATIONS), 2.0) as usize, board.theme);
    let seed = board.dial("seed", FIRST_SEED as f64, Scale::counting(1, 12)) as u64;
    if seed != runs[0].trainer.config.settings.seed
        && let Ok(fresh) = Run::both(seed)
    {
        *runs = fresh;
    }
    let mut counts = Vec::new();
    for ((run, (name, _)), [left, right]) in runs.iter_mut().zip(RIVALS).zip([[-7.9, -0.2], [0.2, 7.9]]) {
        // One generation a frame keeps the window lively when the dial jumps ahead.
        if run.swarms.len() < wanted && run.trainer.step().is_ok() {
            run.swarms.push(flown_swarm(&run.trainer));
            board.is_busy |= run.swarms.len() < wanted;
        }
        let Some(swarm) = run.swarms.get(wanted - 1).or(run.swarms.last()) else { continue };
        let (area, heading) =
            (board.area([(left, 5.0), (right, -5.8)]), board.lettering(theme.text).spaced(0.14));
        thumbnail(board.canvas, area, &swarm.scenery, &paths_and_ends(swarm, &theme), &theme);
        board.caption(point((left + right) / 2.0, 5.55), &name.to_uppercase(), heading.centred());
        counts.push(swarm.counts);
    }
    board.read(format!("of {POPULATION} pilots"), RIVALS.map(|(name, _)| name).join(" / "), theme.dim);
    for (class, name) in ["land", "miss the pad", "crash", "never arrive"].into_iter().enumerate() {
        let each: Vec<String> = counts.iter().map(|counts| counts[class].to_string()).collect();
        board.read(name, each.join(" / "), theme.outcomes()[class]);
    }
}
