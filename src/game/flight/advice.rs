//! What would have saved a flight, worked out by flying it again.

use std::collections::VecDeque;
use std::sync::Arc;

use crate::scene::flight::marks::Mark;
use crate::scene::ui::widgets::length;
use crate::sim::craft::tick::{Craft, TICK_S, thrust_left};
use crate::sim::episode::Episode;
use crate::sim::forecast::burn_stops_the_fall;
use crate::sim::mission::outcome::{Cause, Outcome};
use crate::sim::recording::timeline::EventKind;
use crate::sim::recording::{Frame, Recording};
use crate::sim::setup::FlightSetup;

/// The last chance is looked for at every so many ticks, and this many times.
const TICKS_APART: u32 = 5;
const CHANCES: usize = 600;
/// From this far to the side of the pad, getting there matters more than how the craft came down.
const FAR_M: f64 = 100.0;

/// A few words to be shown large, and a sentence that explains them.
#[derive(Debug, Clone, PartialEq)]
pub struct Advice {
    pub what: String,
    pub why: String,
    pub marks: Vec<Mark>,
}

impl Advice {
    /// Marks where something happened.
    fn marking(mut self, ticks: impl Into<f64>, words: &'static str) -> Self {
        self.marks.push(Mark { time_s: ticks.into() * TICK_S, words, is_remedy: false });
        self
    }

    /// Marks where a fault that lasted to the end began. On a round world, a craft's own figures do not tell.
    fn marking_onset(
        self,
        flight: &Recording,
        has_fault: impl Fn(&Craft<f64>) -> bool,
        words: &'static str,
    ) -> Self {
        let crafts = flight.log.frames.iter().rev().map(|frame| &frame.craft);
        match crafts.take_while(|craft| !flight.world.has_orbits() && has_fault(craft)).last() {
            Some(first) => self.marking(first.ticks, words),
            None => self,
        }
    }
}

fn advice(what: impl Into<String>, why: impl Into<String>) -> Advice {
    Advice { what: what.into(), why: why.into(), marks: Vec::new() }
}

fn metres(metres: f64) -> String {
    let (value, unit) = length(metres.round());
    format!("{} {unit}", value.trim_end_matches(".0"))
}

fn side(value: f64) -> &'static str {
    if value < 0.0 { "left" } else { "right" }
}

/// None for a landing on a pad that leaves nothing to do. `rise_s` is how long the player's throttle takes to open.
pub fn for_flight(setup: &Arc<FlightSetup>, flight: &Recording, rise_s: f64) -> Option<Advice> {
    let mut found = for_ending(setup, flight, rise_s)?;
    let (ending, ground) = (&flight.ending, flight.world.flat_ground());
    // A mission's crash is usually on the way, and no attempt at a landing.
    if flight.scenario.is_mission() || ending.outcome.is_safe() || found.what.starts_with("Aim") {
        return Some(found);
    }
    match ground.and_then(|ground| ground.nearest_pad(ending.craft.x)) {
        Some(pad) => {
            let across = pad.centre.x - ending.craft.x;
            let way = format!("{} to the {}", metres(across.abs()), side(across));
            if across.abs() > FAR_M.max(pad.width) && ending.outcome.touched_ground() {
                found.why = format!("The pad was far off. {}, too. {}", found.what, found.why);
                found.what = format!("Aim {way}");
            } else if across.abs() > pad.width {
                found.why += &format!(" The pad was {way}.");
            }
        }
        None => {
            let missed =
                ending.pad_distance().filter(|&away| away > FAR_M && ending.outcome.touched_ground());
            found.why.extend(missed.map(|away| format!(" The pad was {} away.", metres(away))));
        }
    }
    Some(found)
}

/// The advice for the way that a flight ended, wherever that was.
fn for_ending(setup: &Arc<FlightSetup>, flight: &Recording, rise_s: f64) -> Option<Advice> {
    let (ending, scenario) = (&flight.ending, &flight.scenario);
    let (craft, limits) = (&ending.local, &scenario.landing);
    let pad = setup
        .landing_frame()
        .filter(|_| !flight.world.has_orbits())
        .and_then(|frame| frame.ground().nearest_pad(craft.x));
    let aim = || match pad.map(|pad| pad.centre.x - craft.x) {
        Some(across) => format!("Aim {} to the {}", metres(across.abs().max(1.0)), side(across)),
        None => "Aim for the pad".to_owned(),
    };
    // A tank that ran dry before a depot filled it is not to blame.
    let is_dry = |frame: &&Frame| scenario.craft.fuel_fraction(frame.craft.fuel_lacking()) < 1e-6;
    let dry = flight.log.frames.iter().rev().take_while(is_dry).last();
    let undone = scenario
        .stage_words(flight.log.timeline.stages_done(f64::MAX))
        .filter(|_| !flight.world.has_orbits());
    Some(match ending.outcome {
        Outcome::Landed | Outcome::OffPad | Outcome::Timeout if let Some([_, goal]) = undone => {
            advice("Time ran out", format!("Still to do: {goal}"))
        }
        Outcome::Landed => return None,
        Outcome::OffPad => advice(aim(), "Both feet have to stand on the pad."),
        Outcome::Crashed(Cause::ShotDown) => {
            let first_hit = flight.log.timeline.events.iter().find(|event| event.what == EventKind::Hit);
            let when = first_hit.map_or(String::new(), |hit| {
                format!(" The first shot struck after {:.0} s.", hit.ticks * TICK_S)
            });
            let found = advice("Stay out of the cones", format!("Rock hides you from a turret.{when}"));
            first_hit.into_iter().fold(found, |found, hit| found.marking(hit.ticks, "first hit"))
        }
        Outcome::Crashed(_) if let Some(dry) = dry => {
            let why = format!(
                "The tank ran dry {:.1} s too soon. Fall for longer, and brake once.",
                craft.time_s() - dry.craft.time_s()
            );
            let has_depot = scenario.pad_specs().iter().any(|pad| pad.fuel.is_some());
            advice(if has_depot && craft.refuelled == 0.0 { "Stop to refuel" } else { "Hover less" }, why)
                .marking(dry.craft.ticks, "tank empty")
        }
        Outcome::Crashed(Cause::PodBroken) if let Some((_, pod)) = flight.broken_pod() => {
            match pod.velocity {
                _ if pod.loaded == 0.0 => {
                    advice("Set it down first", "The pod was let go in the air, and fell.")
                }
                velocity if velocity.y > velocity.x.abs() => {
                    advice("Climb more gently", "The rope pulled the pod up into rock.")
                }
                velocity if velocity.x.abs() > -velocity.y => advice(
                    "Give the pod room",
                    format!(
                        "It swung {} into rock. Fly higher, and brake early so that it settles.",
                        side(velocity.x)
                    ),
                ),
                _ => advice(
                    "Lower it more slowly",
                    format!("It hangs {} under you, and meets the ground first.", metres(pod.loaded)),
                ),
            }
        }
        Outcome::Crashed(_) if ending.struck.is_some() && craft.vy > craft.vx.abs() => {
            advice("Thrust less", "You climbed into the rock over you.")
        }
        Outcome::Crashed(_)
            if craft.vx.abs() > craft.vy.abs()
                && ending.speed() >= limits.max_speed.min(limits.horizontal_limit()) =>
        {
            let why = format!(
                "You were still moving {} at {:.1} m/s. Lean against it, and thrust.",
                side(craft.vx),
                craft.vx.abs()
            );
            let drifts = |earlier: &Craft<f64>| earlier.vx * craft.vx.signum() >= limits.horizontal_limit();
            advice(format!("Brake to the {}", side(-craft.vx)), why).marking_onset(
                flight,
                drifts,
                "drifting from here",
            )
        }
        Outcome::Crashed(cause) if cause == Cause::TooFast || -craft.vy >= limits.vertical_limit() => {
            let mut found = braking(setup, flight, rise_s);
            found.why.extend(failure_words(flight));
            found
        }
        Outcome::Crashed(_) if ending.tilt() >= limits.max_tilt => {
            let why = format!(
                "Turning for {:.1} s more would have had you upright.",
                ending.tilt() / scenario.craft.turn_rate.max(1e-3)
            );
            advice(format!("Turn {:.0}° to the {}", ending.tilt(), side(-craft.angle)), why).marking_onset(
                flight,
                |earlier| earlier.angle.abs() >= limits.max_tilt,
                "tilted from here",
            )
        }
        Outcome::Crashed(_) if scenario.is_mission() => {
            advice("Keep clear of the rock", "That was no place to stand.")
        }
        Outcome::Crashed(_) => advice(aim(), "The ground there was too rough to stand on."),
        Outcome::Timeout => advice(
            "Come down sooner",
            format!("You were still {} up.", metres(flight.world.altitude(&ending.craft).min(1e12))),
        ),
        Outcome::Lost if flight.world.has_orbits() || craft.y > scenario.world.ceiling => {
            advice("Thrust less", "Violet dashes mark the ceiling.")
        }
        Outcome::Lost => {
            advice(format!("Brake to the {}", side(-craft.vx)), "Violet dashes mark the ends of the ground.")
        }
    })
}

/// Tells of an engine that failed during the flight.
fn failure_words(flight: &Recording) -> Option<String> {
    let failure = flight.scenario.failure?;
    flight.log.frames.iter().find_map(|frame| thrust_left(&flight.scenario, frame.craft.ticks))?;
    let state = match failure.thrust {
        0.0 => "was out".to_owned(),
        share => format!("had {:.0}% of its thrust", 100.0 * share),
    };
    let end = if failure.end_s() < flight.duration_s() {
        format!("to {:.0} s", failure.end_s())
    } else {
        "on".to_owned()
    };
    Some(format!(" The engine {state} from {:.0} s {end}.", failure.time))
}

/// The advice for a fall that was not stopped.
fn braking(setup: &Arc<FlightSetup>, flight: &Recording, rise_s: f64) -> Advice {
    let (script, mut episode, mut chances) = (flight.script(), Episode::new(setup.clone()), VecDeque::new());
    let end = flight.log.last.ticks as u32;
    while episode.ticks() < end && !episode.is_over() {
        if episode.ticks() % TICKS_APART == 0 && episode.ticks() + TICKS_APART * CHANCES as u32 > end {
            chances.push_front(episode.clone());
        }
        episode.step(script.at(episode.ticks()));
    }
    let Some(last_chance) = chances.into_iter().find(|chance| burn_stops_the_fall(chance.clone(), rise_s))
    else {
        return advice("Brake much sooner", "The fall was already too fast to stop.");
    };
    let (tick, height) =
        (last_chance.ticks(), metres(last_chance.world().altitude(&last_chance.craft()).max(1.0)));
    let is_opening = |tick: u32| {
        let throttle = script.at(tick).throttle;
        throttle >= 1.0 || throttle > script.at(tick.saturating_sub(1)).throttle
    };
    // The burn that was still going on at the end.
    let began = (0..end).rev().take_while(|&tick| is_opening(tick)).last();
    let mut found = match began {
        Some(began) if began > tick => advice(
            format!("Burn {:.1} s earlier", (f64::from(began - tick) * TICK_S).max(0.1)),
            format!("Full thrust from {height} up would have stopped the fall."),
        )
        .marking(began, "you burned here"),
        Some(_) => advice(
            "Stay upright to brake",
            format!("Upright from {height} up, that burn would have stopped the fall."),
        ),
        None if (tick..end).any(|tick| script.at(tick).throttle > 0.0) => advice(
            "Hold the burn",
            format!("It needed full thrust from {height} up, and the engine was let go."),
        ),
        None => advice(
            format!("Burn from {height} up"),
            format!("That is {:.1} s before the ground.", f64::from(end - tick) * TICK_S),
        ),
    };
    found
        .marks
        .insert(0, Mark { time_s: f64::from(tick) * TICK_S, words: "burn from here", is_remedy: true });
    found
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::craft::commands::Commands;
    use crate::store::scenario::parse;

    /// The throttle opens over a second from `burn_s` on.
    fn flown(keys: &str, burn_s: f64) -> (Recording, Option<Advice>) {
        let setup =
            Arc::new(parse("test", &format!("extends = 'touchdown'\n{keys}")).unwrap().showcase(0).unwrap());
        let flight = Recording::fly(setup.clone(), 0, |episode| Commands {
            throttle: (episode.craft().time_s() - burn_s + TICK_S).clamp(0.0, 1.0) as f32,
            ..Commands::default()
        });
        let advice = for_flight(&setup, &flight, 1.0);
        (flight, advice)
    }

    #[test]
    fn burning_as_much_earlier_as_it_says_stops_the_fall_and_a_little_less_does_not() {
        let what = flown("", 11.0).1.unwrap().what;
        let earlier_s: f64 =
            what.strip_prefix("Burn ").unwrap().strip_suffix(" s earlier").unwrap().parse().unwrap();
        let crashes = |burn_s| flown("", burn_s).0.ending.outcome == Outcome::Crashed(Cause::TooFast);
        assert!(!crashes(11.0 - earlier_s - 0.05) && crashes(11.0 - earlier_s + 0.2), "{what}");
    }

    #[test]
    fn a_failed_engine_has_to_burn_from_higher_and_one_that_would_have_failed_later_is_not_mentioned() {
        let advice = |keys| flown(keys, 99.0).1.unwrap();
        let height = |advice: &Advice| advice.what.split(' ').nth(2).unwrap().parse::<f64>().unwrap();
        let (sound, failed) = (advice(""), advice("failure = { time = 3, thrust = 0.7 }"));
        assert!(height(&failed) > height(&sound) + 10.0, "{failed:?} {sound:?}");
        assert!(failed.why.ends_with("had 70% of its thrust from 3 s on."), "{failed:?}");
        assert_eq!(advice("failure = { time = 90, thrust = 0.7 }"), sound);
    }

    #[test]
    fn a_missed_pad_is_named_and_a_burn_from_the_mark_stops_the_fall() {
        let from = |x: i32| {
            format!(
                "start = {{ x = {x}, y = 80, vx = 0 }}\nterrain = {{ span = [-700, 700], heights = [0, 0] }}"
            )
        };
        let [over, near, far] = [0, 60, -500].map(|x| flown(&from(x), 99.0).1.unwrap());
        assert!(!over.why.contains("pad") && near.why.ends_with("The pad was 60 m to the left."), "{near:?}");
        assert!(far.what == "Aim 500 m to the right" && far.why.contains(&over.what), "{far:?}");
        let crashes = |burn_s| flown(&from(0), burn_s).0.ending.outcome == Outcome::Crashed(Cause::TooFast);
        assert!(!crashes(over.marks[0].time_s) && crashes(over.marks[0].time_s + 0.3));
    }

    #[test]
    fn a_tilt_or_a_drift_is_marked_where_it_passed_its_limit() {
        let text = "extends = 'touchdown'\nstart = { y = 4.5 }\nterrain.heights = [0, 0]";
        let setup = Arc::new(parse("test", text).unwrap().showcase(0).unwrap());
        let flight = Recording::fly(setup.clone(), 0, |_| Commands { turn: 0.5, ..Commands::default() });
        let found = for_flight(&setup, &flight, 1.0).unwrap();
        let tilt = |time_s: f64| flight.log.craft_at(time_s).angle - flight.scenario.landing.max_tilt;
        let Mark { time_s, words, .. } = found.marks[0];
        assert!(
            words == "tilted from here" && tilt(time_s - 0.03) < 0.0 && tilt(time_s + 0.01) > 0.0,
            "{found:?}"
        );

        let drifted = flown("start = { x = -10, y = 9, vx = 12 }\nterrain.heights = [0, 0]", 99.0).1.unwrap();
        assert_eq!(drifted.marks, [Mark { time_s: 0.0, words: "drifting from here", is_remedy: false }]);
    }

    #[test]
    fn each_kind_of_failure_gets_its_own_advice() {
        for (keys, burn_s, what) in [
            ("", 99.0, "Burn from "),
            ("craft.fuel = 20", 0.0, "Hover less"),
            ("start = { x = -10, y = 9, vx = 12 }\nterrain.heights = [0, 0]", 99.0, "Brake to the left"),
            ("start = { y = 3, angle = 40 }\nterrain.heights = [0, 0]", 99.0, "Turn 40° to the left"),
            ("start = { x = -60, y = 2 }\nterrain.heights = [0, 0]", 99.0, "Aim 60 m to the right"),
            ("", 0.0, "Thrust less"),
            ("world.time_limit = 2", 99.0, "Come down sooner"),
        ] {
            let found = flown(keys, burn_s).1.unwrap();
            assert!(found.what.starts_with(what), "{keys}: {found:?}");
        }
    }
}
