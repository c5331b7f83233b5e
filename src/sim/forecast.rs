//! What would happen next, found by flying a copy of the episode.

use super::craft::commands::Commands;
use super::craft::tick::{TICK_S, TICKS_PER_SECOND, thrust_left};
use super::episode::Episode;
use super::geometry::Geometry;
use super::mission::outcome::{Cause, speed_ratio};
use super::mission::pods::{Pod, PodState};
use super::round::gravity::nearest;
use crate::math::geometry::{Point, point};

const PATH_S: f64 = 10.0;
/// The impact point is looked for this far ahead.
const HORIZON_S: f64 = 60.0;
const TICKS_PER_PATH_POINT: u32 = 10;
/// The last moment to burn is found to within this many ticks.
const TICKS_PER_CHANCE: u32 = 2;
/// A tick's cost grows with the square of the bodies, so among more than this the forecast is shorter.
const FEW_BODIES: usize = 6;

/// On a round world, places are from the centre of the body that is nearest now, and move with it.
#[derive(Debug, Clone, Default)]
pub struct Forecast {
    /// The next ten seconds with the engine off. Among several bodies, where no conic can show it, longer.
    pub path: Vec<Point>,
    pub impact: Option<Point>,
    pub impact_in_s: Option<f64>,
    /// How long the craft can still fall before even a full, upright burn is too late. Zero: it is now.
    pub burn_in_s: Option<f64>,
    pub wind: f64,
}

impl Forecast {
    /// `rise_s` is how long whoever flies it takes to open the throttle fully.
    pub fn of(episode: &Episode, rise_s: f64) -> Self {
        let mut forecast = Self { wind: episode.wind(), ..Self::default() };
        if episode.is_slung() || episode.is_parked() {
            return forecast;
        }
        let bodies = episode.round_flight().map_or(&[][..], |round_flight| &round_flight.world.bodies);
        let anchor = nearest(bodies, episode.craft().position()).map(|(body, _)| body);
        let place = |episode: &Episode| {
            let centre = episode
                .round_flight()
                .zip(anchor)
                .map_or(Point::ZERO, |(round_flight, body)| round_flight.world.bodies[body].at);
            episode.craft().position() - centre
        };
        let horizon_s = HORIZON_S * (FEW_BODIES as f64 / bodies.len().max(FEW_BODIES) as f64).powi(2);
        let path_s = if bodies.len() > 1 { horizon_s } else { PATH_S };
        let (mut coasting, mut chances) = (episode.coasting(), Vec::new());
        // The engine stays as it is now, so that neither its failure nor its recovery is foretold.
        let share = thrust_left(&episode.setup.scenario, episode.ticks().into());
        match &mut coasting.geometry {
            Geometry::Flat(flight) => flight.physics.fix_thrust(share),
            Geometry::Round(flight) => flight.physics.fix_thrust(share),
        }
        for tick in 0..=(horizon_s * TICKS_PER_SECOND) as u32 {
            let over = coasting.ending.is_some();
            if tick % TICKS_PER_PATH_POINT == 0 || over {
                forecast.path.extend((f64::from(tick) * TICK_S <= path_s).then(|| place(&coasting)));
            }
            if over {
                break;
            }
            chances.extend(
                (tick % TICKS_PER_CHANCE == 0 && bodies.len() <= FEW_BODIES).then(|| coasting.clone()),
            );
            coasting.step(Commands::default());
        }
        let broken = load(&coasting).filter(|pod| pod.state == PodState::Broken);
        if let Some(ending) =
            coasting.ending.filter(|ending| ending.outcome.touched_ground() || broken.is_some())
        {
            forecast.impact = Some(broken.map_or(place(&coasting), |pod| pod.at));
            forecast.impact_in_s = Some(ending.craft.time_s() - episode.craft().time_s());
            let too_fast = match broken {
                Some(pod) => -ending.local.vy > pod.max_speed,
                None => speed_ratio(point(0.0, ending.local.vy), &episode.setup.scenario.landing) >= 1.0,
            };
            forecast.burn_in_s = (too_fast && !chances.is_empty()).then(|| {
                let saved = chances.partition_point(|chance| burn_stops_the_fall(chance.clone(), rise_s));
                saved.saturating_sub(1) as f64 * f64::from(TICKS_PER_CHANCE) * TICK_S
            });
        }
        forecast
    }
}

fn load(episode: &Episode) -> Option<Pod> {
    episode.pod(episode.mission.pods.hooked?)
}

/// Whether turning upright and opening the throttle slows the fall of the craft, and of any pod on its rope, to a
/// safe sink rate before the ground comes.
pub fn burn_stops_the_fall(mut episode: Episode, rise_s: f64) -> bool {
    let mut throttle = episode.craft().valve;
    let safe_sink = episode.setup.scenario.landing.vertical_limit();
    for _ in 0..(2.0 * HORIZON_S * TICKS_PER_SECOND) as u32 {
        let craft = episode.level();
        if craft.vy > -safe_sink
            && craft.cos > 0.9
            && load(&episode).is_none_or(|pod| pod.velocity.y > -pod.max_speed)
        {
            return true;
        }
        throttle = if craft.cos > 0.0 { (throttle + TICK_S / rise_s).min(1.0) } else { 0.0 };
        let (throttle, turn) = (throttle as f32, -craft.angle as f32 / 10.0);
        if let Some(ending) = episode.step(Commands { throttle, turn, hold: 1.0, ..Commands::default() }) {
            return !ending.outcome.touched_ground() && ending.outcome.cause() != Some(Cause::PodBroken);
        }
    }
    true
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::scenario::parse;

    /// After a fall of two seconds.
    fn burn_in_s(keys: &str) -> f64 {
        let sampler = parse("test", &format!("extends = 'touchdown'\n{keys}")).unwrap();
        let mut episode = Episode::new(sampler.showcase(0).unwrap().into());
        (0..100).for_each(|_| _ = episode.step(Commands::default()));
        Forecast::of(&episode, 0.3).burn_in_s.unwrap()
    }

    #[test]
    fn the_last_moment_to_burn_allows_for_a_failure_but_foretells_neither_its_start_nor_its_end() {
        let (sound, failed) = (burn_in_s(""), burn_in_s("failure = { time = 1, thrust = 0.7 }"));
        assert!(0.0 < failed && failed < sound - 1.0, "{failed} {sound}");
        assert_eq!(burn_in_s("failure = { time = 2.1, thrust = 0.7 }"), sound);
        assert_eq!(burn_in_s("failure = { time = 1, thrust = 0.7, duration = 1.1 }"), failed);
        assert_eq!(burn_in_s("failure = { time = 1, thrust = 0.7, duration = 0.5 }"), sound);
    }
}
