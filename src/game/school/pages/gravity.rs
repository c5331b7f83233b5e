//! The inverse square, and Newton's cannon on the game's own Moon.

use super::cannon::{Cannon, Fate};
use crate::error::Result;
use crate::game::school::Step;
use crate::game::school::board::Board;
use crate::game::school::demo_flight::{DemoFlight, Shot, first_body};
use crate::game::school::handles::Scale;
use crate::math::geometry::{Point, point};
use crate::math::vectors::heading;
use crate::sim::round::gravity::Body;
use crate::sim::round::orbit::Orbit;
use crate::store;
use crate::strokes::{Pen, placed};

/// The Moon's radius on the board.
const RADIUS: f64 = 2.0;
const SPEED: Scale = Scale::new([0.0, 2_600.0], 10.0, " m/s");

pub fn steps() -> Result<Vec<Step>> {
    let moon = Body::of(&first_body(&store::scenario::builtin("orbit")?.scenario)?);
    let (mut slow, mut fast, demo_flight) = (Cannon::on(moon), Cannon::on(moon), DemoFlight::round_a_moon()?);
    Ok(vec![
        Step::new(
            "The inverse square",
            "The Moon pulls everything toward its centre. Twice as far from that centre, the pull is a \
             quarter as strong; three times as far, a ninth.\nIt fades quickly, but it never ends.",
            move |board| inverse_square(board, &moon),
        ),
        Step::new(
            "Newton's cannon",
            "Fire level from a very tall mountain. The faster the ball, the further the ground has curved \
             away before it comes down.\nRaise the speed until it never does. An orbit is a fall that keeps \
             missing.",
            move |board| orbit(board, &mut slow),
        ),
        Step::new(
            "Escape",
            "Climbing trades the energy of speed for the energy of height, which is counted from zero far \
             away. Their sum never changes.\nWhile it is below zero the ball must turn back. At 1.41 times \
             the speed for a circle, it is free.",
            move |board| escape(board, &mut fast),
        ),
        Step::about_flight(
            "With its engine off the craft is the cannonball, here round a moon 80 m across. To come down, \
             the autopilot gives up its orbital speed, and the same pull that held it in orbit brings it to \
             the pad.",
            move |board| in_flight(board, &demo_flight),
        ),
    ])
}

fn draw_moon(board: &mut Board) {
    let theme = board.theme;
    board.draw(|canvas| {
        canvas.disc(Point::ZERO, RADIUS, theme.rock);
        for (share, brightness) in [(1.0, 1.0), (0.95, 0.3), (0.87, 0.21), (0.75, 0.15)] {
            canvas.circle(
                Point::ZERO,
                RADIUS * share,
                Pen::new(theme.edge.faded(brightness), 0.8 + 0.7 * brightness),
            );
        }
    });
}

fn inverse_square(board: &mut Board, moon: &Body) {
    /// The length of an arrow for the pull at the surface.
    const FULL_PULL: f64 = 2.0;
    let (ink, metres) = (board.ink, moon.radius / RADIUS);
    let (probe, surface) =
        (board.pin("probe", (2.6, 2.0), ink.result), moon.pull_on(Point::Y * moon.radius).length());
    let share_at = |at: Point| moon.pull_on(at * metres) / surface;
    for radii in [2.0, 3.0, 4.0] {
        board.draw(|canvas| canvas.circle(Point::ZERO, RADIUS * radii, Pen::new(ink.guide.faded(0.4), 1.0)));
        let place = RADIUS * radii * heading(-118.0);
        board.label(place, -place, &format!("1/{:.0}", share_at(place).length_recip()), ink.first);
    }
    board.draw(|canvas| {
        for (radii, spoke) in [1.5, 2.0, 2.5, 3.0, 3.5, 4.0]
            .into_iter()
            .flat_map(|radii| (0..24).map(move |spoke| (radii, spoke)))
        {
            let at = RADIUS * radii * heading(15.0 * f64::from(spoke) + 7.5);
            canvas.arrow(at, at + FULL_PULL * share_at(at), Pen::new(ink.first.faded(0.62), 1.2));
        }
    });
    draw_moon(board);
    board.dashed(Point::ZERO, probe, ink.guide);
    board.label(probe, probe, "probe", ink.result);
    board.measure("from the centre", probe.length() / RADIUS, 2, " radii", ink.result);
    if probe.length() < RADIUS {
        return board.read("the law holds only", "above the ground", ink.second);
    }
    board.arrow(probe, FULL_PULL * share_at(probe), "", ink.result);
    board.measure("pull", moon.pull_on(probe * metres).length(), 3, " m/s²", ink.result);
    board.measure("of that at the surface", 100.0 * share_at(probe).length(), 1, "%", ink.first);
}

/// Draws the shot that the dials ask for, and returns the ball's orbit as it is now.
fn fire(board: &mut Board, cannon: &mut Cannon, first_speed: f64) -> Orbit {
    let (ink, theme, scale) = (board.ink, board.theme, RADIUS / cannon.moon.radius);
    for speed in [800.0, 1_200.0, 1_450.0, 1_570.0, 1_750.0, 1_900.0, 2_000.0, 2_220.0] {
        let conic = cannon.conic(speed).map(|at| at * scale);
        board.draw(|canvas| canvas.path(conic, Pen::new(theme.faint, 1.0)));
    }
    let speed = board.dial("speed", first_speed, SPEED);
    cannon.fire(speed);
    let minutes = board.clock("time", Scale::new([0.0, cannon.duration_s() / 60.0], 2.0, " min"), 12.0);
    let (flown, muzzle) = (cannon.flown_by(60.0 * minutes), cannon.muzzle() * scale);
    let (fate, color) = match cannon.fate() {
        Fate::Falls => ("falls to the ground", ink.second),
        Fate::Orbits => ("orbits", ink.first),
        Fate::Escapes => ("escapes", ink.other),
    };
    board.draw(|canvas| {
        canvas.path(cannon.conic(speed).map(|at| at * scale), Pen::new(color.faded(0.55), 1.3));
        canvas.path(flown.iter().map(|ball| ball.at * scale), Pen::new(color.faded(1.15), 2.2));
        let mountain = [RADIUS * heading(-9.0), muzzle - point(0.0, 0.04), RADIUS * heading(9.0)];
        canvas.fill(&mountain, theme.rock);
        canvas.path(mountain, Pen::new(theme.edge, 1.5));
        canvas.line(muzzle - point(0.16, 0.0), muzzle + point(0.06, 0.0), Pen::new(theme.edge, 5.0));
    });
    draw_moon(board);
    let ball = flown[flown.len() - 1];
    if board.diagram.contains(board.on_page(ball.at * scale)) {
        board.spot(ball.at * scale, "", ink.result);
        let is_aloft = ball.at.length() > cannon.moon.radius;
        board.arrow(ball.at * scale, ball.velocity * f64::from(is_aloft) / 1_600.0, "", ink.result);
    }
    board.read("the ball", fate, color);
    Orbit::new(&cannon.moon, ball.at, ball.velocity)
}

fn orbit(board: &mut Board, cannon: &mut Cannon) {
    board.page_from_board *= placed(point(0.0, 1.2), 1.8, 0.0);
    let (ball, ink) = (fire(board, cannon, 1_400.0), board.ink);
    board.measure("height", (ball.offset.length() - ball.body.radius).max(0.0) / 1e3, 0, " km", ink.result);
    board.measure("its speed now", ball.velocity.length(), 0, " m/s", ink.result);
    board.measure("speed for a circle", cannon.aimed(0.0).orbital_speed(), 0, " m/s", ink.first);
}

fn escape(board: &mut Board, cannon: &mut Cannon) {
    board.centre_on(point(0.0, -2.5));
    let (ball, ink) = (fire(board, cannon, 2_300.0), board.ink);
    board.measure("speed to escape", cannon.aimed(0.0).escape_speed(), 0, " m/s", ink.other);
    board.measure("energy of speed", ball.kinetic_energy() / 1e3, 0, " kJ/kg", ink.guide);
    board.measure("energy of height", ball.potential_energy() / 1e3, 0, " kJ/kg", ink.guide);
    board.measure("their sum", ball.energy() / 1e3, 0, " kJ/kg", ink.result);
}

fn in_flight(board: &mut Board, demo_flight: &DemoFlight) {
    let (moment, ink) = (demo_flight.show(board, Shot::WholeMoon), board.ink);
    let Some(orbit) = moment.orbit() else { return };
    let (at, pull) = (moment.craft.position(), moment.world.gravity_at(moment.craft.position()));
    board.arrow(at, orbit.velocity * 4.0, "velocity", ink.first);
    board.arrow(at, pull * 22.0, "pull", ink.second);
    board.measure("from the centre", orbit.offset.length(), 1, " m", ink.result);
    board.measure("pull", pull.length(), 2, " m/s²", ink.second);
    board.measure("speed", orbit.velocity.length(), 2, " m/s", ink.first);
    board.measure("speed for a circle", orbit.orbital_speed(), 2, " m/s", ink.guide);
    board.measure("speed to escape", orbit.escape_speed(), 2, " m/s", ink.guide);
}
