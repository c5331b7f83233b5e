//! Forces and the motion that follows, all flown by the game's tick.

use super::vectors::given;
use crate::error::Result;
use crate::game::school::Step;
use crate::game::school::bench::{Track, classic, launched};
use crate::game::school::board::{Board, pair};
use crate::game::school::demo_flight::{DemoFlight, Shot};
use crate::game::school::handles::Scale;
use crate::math::geometry::{Point, Rect, point};
use crate::scenario::Scenario;
use crate::scene::ui::widgets::{rounded, scrim};
use crate::sim::craft::tick::{TICK_S, TICKS_PER_SECOND};
use crate::strokes::Pen;
use crate::words::counted;

pub fn steps() -> Result<Vec<Step>> {
    let (scenario, demo_flight) = (classic()?, DemoFlight::fly()?);
    let with_craft = |show: fn(&mut Board, Scenario)| {
        let scenario = scenario.clone();
        move |board: &mut Board| show(board, scenario.clone())
    };
    let flown = Track(demo_flight.recording.log.frames.iter().map(|frame| frame.craft).collect());
    Ok(vec![
        Step::new(
            "Three linked charts",
            "Velocity is how fast position changes, and acceleration is how fast velocity changes. So each \
             chart is the slope of the one above.\nThe engine sets only the last. Can you time the burn so \
             that the fall ends just above the dashed line?",
            with_craft(burn),
        ),
        Step::new(
            "One push, three masses",
            "The same force moves twice the mass half as briskly. Yet all three gain the same momentum, mass \
             × speed, whether it comes slowly or in one kick.\nEnergy is not shared so fairly: the lightest \
             gets the most.",
            with_craft(masses),
        ),
        Step::new(
            "A throw",
            "The line is the formula for a throw:\nplace = v × t + g × t² / 2\nThe dots are every tenth tick \
             of the game, which knows no such formula. It only adds a little to the velocity and moves by \
             the mean of old and new, yet the two agree.",
            with_craft(throw),
        ),
        Step::new(
            "A tank that empties",
            "The engine's force never changes, but it burns away the mass that it has to push. So a craft \
             grows livelier as it flies, and outruns a twin that stays full. The rocket equation says how \
             fast it will end up.",
            with_craft(tank),
        ),
        Step::about_flight(
            "The same three charts, for the up and down of a real landing. The autopilot can choose only the \
             acceleration, and must bring height and velocity to nearly nothing at the same moment.",
            move |board| in_flight(board, &demo_flight, &flown),
        ),
    ])
}

/// Height above `ground`, velocity and acceleration, as charts and as numbers.
fn three_charts(board: &mut Board, area: Rect, track: &Track, ground: f64, now_s: f64) {
    let (ink, craft) = (board.ink, track.at(now_s));
    let acceleration = track.series("", ink.second, |craft| track.acceleration(craft.time_s()).y);
    let charts = vec![
        ("HEIGHT, M", vec![track.series("", ink.result, |craft| craft.y - ground)]),
        ("VELOCITY, M/S", vec![track.series("", ink.first, |craft| craft.vy)]),
        ("ACCELERATION, M/S²", vec![acceleration]),
    ];
    board.histories(area, now_s, charts);
    board.measure("height", craft.y - ground, 1, " m", ink.result);
    board.measure("velocity", craft.vy, 2, " m/s", ink.first);
    board.measure("acceleration", track.acceleration(now_s).y, 2, " m/s²", ink.second);
}

fn burn(board: &mut Board, scenario: Scenario) {
    const DROP_M: f64 = 40.0;
    const DURATION_S: f64 = 12.0;
    let begins_s = board.dial("burn from", 4.0, Scale::new([0.0, 8.0], 0.2, " s"));
    let throttle = board.dial("throttle", 100.0, Scale::new([0.0, 100.0], 5.0, "%")) / 100.0;
    let (now_s, ink) = (board.time(DURATION_S, 1.0), board.ink);
    let first_tick = (begins_s * TICKS_PER_SECOND).round();
    let start = launched(Point::ZERO, 0.0);
    let track =
        Track::fly(&scenario, start, DURATION_S, |tick| if tick < first_tick { 0.0 } else { throttle });
    let heights = Rect::around(track.0.iter().map(|craft| craft.position())).including(point(0.0, -DROP_M));
    let place = |y: f64| point(-5.6, -4.0 + 8.6 * (y - heights.min.y) / heights.size().y);
    let (craft, level) = (track.at(now_s), place(-DROP_M) - point(0.0, 0.75));
    board.dashed(level - 2.0 * Point::X, level + 2.0 * Point::X, board.theme.edge);
    board.craft(&craft, place(craft.y), 0.5, ink.result);
    board.arrow(place(craft.y) + point(1.4, 0.0), craft.velocity() * 0.2, "", ink.first);
    board.arrow(place(craft.y) - point(1.4, 0.0), track.acceleration(now_s) * 0.6, "", ink.second);
    three_charts(board, board.area([(-2.6, 5.8), (7.9, -5.9)]), &track, -DROP_M, now_s);
    let lowest = track.0.iter().map(|craft| craft.y).fold(0.0, f64::min);
    board.measure("lowest height", lowest + DROP_M, 1, " m", ink.guide);
}

/// No gravity, and an engine so frugal that the mass stays as it is.
fn in_free_space(mut scenario: Scenario) -> Scenario {
    (scenario.world.gravity, scenario.craft.isp) = (0.0, 1e15);
    scenario
}

fn masses(board: &mut Board, scenario: Scenario) {
    const DURATION_S: f64 = 6.0;
    const STEADY_S: f64 = 4.0;
    let push_s = [STEADY_S, TICK_S][board.choice("push", 0, &["steady", "one kick"])];
    let impulse = 1e3 * board.dial("impulse", 40.0, Scale::new([0.0, 40.0], 2.0, " kN s"));
    let (now_s, ink, mut scenario) = (board.time(DURATION_S, 1.0), board.ink, in_free_space(scenario));
    for (mass, y, color) in [(5e3, 3.4, ink.first), (10e3, -0.4, ink.result), (20e3, -4.2, ink.second)] {
        let spec = &mut scenario.craft;
        (spec.dry_mass, spec.fuel, spec.thrust) = (mass - 1.0, 1.0, impulse / push_s);
        let throttle = |tick: f64| f64::from(impulse > 0.0 && tick < (push_s * TICKS_PER_SECOND).round());
        let track = Track::fly(&scenario, launched(Point::ZERO, 90.0), DURATION_S, throttle);
        let (craft, place) = (track.at(now_s), |x: f64| point(-5.3 + x * 0.25, y));
        board.line(point(-7.9, y - 1.2), point(7.9, y - 1.2), board.theme.faint);
        for second in 0..=now_s as u32 {
            let mark = place(track.at(second.into()).x) - point(0.0, 1.2);
            board.draw(|canvas| canvas.dot(mark, Pen::new(color, 4.5)));
        }
        board.craft(&craft, place(craft.x), 0.38 * (mass / 5e3).cbrt(), color);
        let (speed, tonnes) = (craft.vx, mass / 1e3);
        let sums = format!(
            "{tonnes} t     momentum {} kN s     energy {} kJ",
            rounded(tonnes * speed, 1),
            rounded(tonnes * speed * speed / 2.0, 1)
        );
        board.caption(point(-7.9, y + 1.6), &sums, board.lettering(color));
        board.measure(&format!("speed of {tonnes} t"), speed, 2, " m/s", color);
    }
    board.read("force", format!("{:.1} kN for {push_s} s", impulse / push_s / 1e3), ink.guide);
}

fn throw(board: &mut Board, scenario: Scenario) {
    const METRES_PER_UNIT: f64 = 2.0;
    let (ink, gravity) = (board.ink, point(0.0, -scenario.world.gravity));
    board.centre_on(point(7.0, 4.0));
    board.grid();
    let velocity = given(board, "v, m/s", (3.0, 7.0), ink.first);
    let aloft_s = (-2.0 * velocity.y / gravity.y).max(0.0);
    let track = Track::fly(&scenario, launched(velocity, 0.0), aloft_s, |_| 0.0);
    let craft = track.at(board.time(aloft_s, 1.5));
    let formula = |time_s: f64| velocity * time_s + gravity * time_s * time_s / 2.0;
    let place = |at: Point| at / METRES_PER_UNIT;
    board.line(point(-1.0, 0.0), point(15.0, 0.0), board.theme.edge);
    board.draw(|canvas| {
        let curve = (0..=80).map(|step| place(formula(aloft_s * f64::from(step) / 80.0)));
        canvas.path(curve, Pen::new(ink.second.faded(0.8), 1.3));
        for past in track.0.iter().step_by(10).take_while(|past| past.ticks <= craft.ticks) {
            canvas.dot(place(past.position()), Pen::new(ink.result, 4.0));
        }
    });
    board.spot(place(craft.position()), "", ink.result);
    board.arrow(place(craft.position()), craft.velocity() / METRES_PER_UNIT, "", ink.result);
    board.read(
        format!("after {}", counted(craft.ticks as u64, "tick")),
        pair(craft.position(), 3) + " m",
        ink.result,
    );
    board.read("by the formula", pair(formula(craft.time_s()), 3) + " m", ink.second);
    board.measure("range", formula(aloft_s).x, 1, " m", ink.guide);
}

fn tank(board: &mut Board, mut scenario: Scenario) {
    scenario.craft.fuel = 1e3 * board.dial("fuel", 10.0, Scale::new([1.0, 10.0], 1.0, " t"));
    scenario.world.gravity = 0.0;
    let (spec, ink) = (scenario.craft, board.ink);
    let burn_s = (spec.fuel * spec.exhaust_speed() / spec.thrust / TICK_S).floor() * TICK_S;
    let now_s = board.clock("time", Scale::new([0.0, burn_s], 10.0, " s"), 70.0);
    let [real, full] = [scenario.clone(), in_free_space(scenario)]
        .map(|scenario| Track::fly(&scenario, launched(Point::ZERO, 0.0), burn_s, |_| 1.0));
    let twins = [("stays full", &full, ink.second), ("empties", &real, ink.first)];
    let furthest = real.at(burn_s).y;
    for ((_, track, color), x) in twins.into_iter().zip([-6.8, -4.4]) {
        let craft = track.at(now_s);
        let at = point(x, -3.6 + 8.4 * craft.y / furthest);
        let [bottom, top] = [-0.7, 0.7].map(|y| at + point(1.1, y));
        let level = bottom.lerp(top, spec.fuel_fraction(craft.fuel_used));
        board.craft(&craft, at, 0.5, color);
        board.line(bottom, top, board.theme.faint);
        board.draw(|canvas| canvas.line(bottom, level, Pen::new(color, 4.0)));
    }
    let briskness = twins
        .map(|(name, track, color)| track.series(name, color, |craft| track.acceleration(craft.time_s()).y));
    let speeds = twins.map(|(_, track, color)| track.series("", color, |craft| craft.vy));
    let charts = vec![("ACCELERATION, M/S²", briskness.into()), ("SPEED, M/S", speeds.into())];
    board.histories(board.area([(-2.6, 5.8), (7.9, -5.9)]), now_s, charts);
    let craft = real.at(now_s);
    board.measure("mass", (spec.full_mass() - craft.fuel_used) / 1e3, 2, " t", ink.first);
    board.measure("acceleration", real.acceleration(now_s).y, 2, " m/s²", ink.first);
    board.measure("speed", craft.vy, 0, " m/s", ink.first);
    board.measure("by the rocket equation", spec.delta_v(craft.fuel_used), 0, " m/s", ink.result);
    board.measure("speed of the full twin", full.at(now_s).vy, 0, " m/s", ink.second);
}

fn in_flight(board: &mut Board, demo_flight: &DemoFlight, flown: &Track) {
    const SHARE: f64 = 0.58;
    let (moment, diagram) = (demo_flight.show(board, Shot::Wide(SHARE)), board.diagram);
    let card = Rect { min: diagram.min + point(SHARE * diagram.size().x, 0.0), ..diagram };
    let at = moment.craft.position();
    board.arrow(at, moment.craft.velocity() * 2.0, "velocity", board.ink.first);
    board.arrow(at, flown.acceleration(moment.time_s) * 5.0, "acceleration", board.ink.second);
    let behind = Rect { min: card.min.with_y(0.0), max: board.canvas.size() };
    board.reserve(behind);
    scrim(board.canvas, behind, point(-50.0, 0.0), 1.0, &board.theme);
    three_charts(board, card.grown(-8.0), flown, demo_flight.recording.ending.craft.y, moment.time_s);
}
