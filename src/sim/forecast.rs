//! What would happen next, found by flying a copy of the episode.

use super::commands::Commands;
use super::episode::Episode;
use super::outcome::speed_ratio;
use super::tick::{TICK_S, TICKS_PER_SECOND};
use crate::math::geometry::{Point, point};

const PATH_S: f64 = 10.0;
/// The impact point is looked for this far ahead.
const HORIZON_S: f64 = 60.0;
const TICKS_PER_PATH_POINT: u32 = 10;

#[derive(Debug, Clone, Default)]
pub struct Forecast {
    /// The next ten seconds with the engine off.
    pub path: Vec<Point>,
    pub impact: Option<Point>,
    /// How long the craft can still fall before even a full, upright burn is too late. Zero: it is now.
    pub burn_in_s: Option<f64>,
    pub wind: f64,
}

impl Forecast {
    pub fn of(episode: &Episode) -> Self {
        let wind = episode.world().wind(episode.local.ticks).into();
        let mut forecast = Self { wind, ..Self::default() };
        let mut coasting = episode.clone();
        coasting.local.valve = 0.0;
        let mut moments = Vec::new();
        for tick in 0..=(HORIZON_S * TICKS_PER_SECOND) as u32 {
            let over = coasting.ending.is_some();
            if tick % TICKS_PER_PATH_POINT == 0 || over {
                forecast
                    .path
                    .extend((f64::from(tick) * TICK_S <= PATH_S).then(|| coasting.craft().position()));
            }
            if over {
                break;
            }
            moments.push(coasting.local);
            coasting.step(Commands::default());
        }
        if let Some(ending) = coasting.ending.filter(|ending| ending.outcome.touched_ground()) {
            forecast.impact = Some(ending.craft.position());
            let saved = |local: &_| burn_stops_the_fall(Episode { local: *local, ..episode.clone() });
            let last_chance = moments.partition_point(saved);
            let too_fast = speed_ratio(point(0.0, ending.craft.vy), &episode.site.scenario.landing) >= 1.0;
            forecast.burn_in_s = too_fast.then_some(last_chance.saturating_sub(1) as f64 * TICK_S);
        }
        forecast
    }
}

/// Whether turning upright at full throttle slows the fall to a safe sink rate before the ground comes.
fn burn_stops_the_fall(mut episode: Episode) -> bool {
    let safe_sink = episode.site.scenario.landing.vertical_limit() as f32;
    for _ in 0..(2.0 * HORIZON_S * TICKS_PER_SECOND) as u32 {
        let craft = episode.local;
        if craft.vy > -safe_sink && craft.cos > 0.9 {
            return true;
        }
        let throttle = if craft.cos > 0.0 { 1.0 } else { 0.0 };
        if let Some(ending) =
            episode.step(Commands { throttle, turn: -craft.angle / 10.0, side: 0.0, hold: 1.0 })
        {
            return !ending.outcome.touched_ground();
        }
    }
    true
}
