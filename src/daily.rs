//! The daily flight: one of `wilds` for each date, the same on every machine.

use std::sync::Arc;

use jiff::civil::{Date, Weekday};
use jiff::tz::TimeZone;

use crate::error::{Error, Result};
use crate::pilot::Pilot;
use crate::scenario::{EngineFailure, Scenario};
use crate::sim::setup::FlightSetup;
use crate::sim::setup::sampler::FlightSampler;

pub const NAME: &str = "daily";
/// Each date has this many seeds of its own to choose from.
const SEEDS: u64 = 1_000;
/// What a person can be asked to fly unrehearsed.
const LONGEST_S: f64 = 70.0;
const LEAST_THRUST_TO_WEIGHT: f64 = 1.6;
const LEAST_PAD_M: f64 = 12.0;
/// From this day on, the engine fails in each Friday's flight.
const FIRST_FAILURE: Date = jiff::civil::date(2027, 1, 1);
const THRUSTS_LEFT: [f64; 3] = [0.5, 0.6, 0.7];
/// When it fails and for how long, as shares of the autopilot's flight with a sound engine. So it is back for the
/// touchdown.
const FAILURE_SHARES: [f64; 2] = [0.25, 0.35];

pub fn today() -> Date {
    jiff::Timestamp::now().to_zoned_datetime(TimeZone::UTC).date()
}

/// Until the next day's flight comes.
pub fn seconds_left_today() -> u64 {
    const DAY_S: i64 = 86_400;
    (DAY_S - jiff::Timestamp::now().as_second().rem_euclid(DAY_S)).unsigned_abs()
}

pub fn name(date: Date) -> String {
    format!("{NAME}-{date}")
}

/// Returns `None` for a name that is not a daily flight's.
pub fn date_named(name: &str) -> Option<Result<Date>> {
    match name.strip_prefix(NAME)? {
        "" => Some(Ok(today())),
        rest => {
            let text =
                rest.strip_prefix('-').filter(|text| text.starts_with(|c: char| c.is_ascii_digit()))?;
            let date = text.parse().ok().filter(|date: &Date| date.to_string() == text);
            Some(date.ok_or_else(|| {
                Error::input(format!(
                    "`{name}` does not end in a date: write one like {}",
                    self::name(today())
                ))
            }))
        }
    }
}

/// The first of the date's flights that suits a person, and that the autopilot is seen to land.
pub fn scenario(wilds: &FlightSampler, date: Date) -> Result<Scenario> {
    let day = [date.year(), date.month().into(), date.day().into()]
        .iter()
        .fold(0, |sum, &part| 100 * sum + u64::from(part.unsigned_abs()));
    let fails = date >= FIRST_FAILURE && date.weekday() == Weekday::Friday;
    let thrust_left = fails.then(|| THRUSTS_LEFT[day as usize % THRUSTS_LEFT.len()]);
    let candidate = |seed: u64| {
        let drawn = wilds.showcase(seed).ok().filter(|setup| setup.traits.variations.is_empty())?;
        let fixed = FlightSampler::new(drawn.fixed_scenario()).ok()?;
        let (setup, Scenario { craft, world, .. }) = (Arc::new(fixed.showcase(0).ok()?), &*fixed.scenario);
        let is_fair = craft.first_acceleration() * thrust_left.unwrap_or(1.0)
            >= LEAST_THRUST_TO_WEIGHT * world.gravity
            && setup.landing_frame()?.target.width >= LEAST_PAD_M;
        let duration_s = is_fair.then(|| landing_time_s(&setup))??;
        let description = format!(
            "{} in a gravity of {:.1} m/s², with a craft of {:.1} t and {:.1} times its weight in thrust",
            drawn.traits.landform?.in_words(),
            world.gravity,
            craft.full_mass() / 1e3,
            craft.first_acceleration() / world.gravity
        );
        let sound = Scenario { name: name(date), description, ..Scenario::clone(&fixed.scenario) };
        let [time, lasts_s] = FAILURE_SHARES.map(|share| (share * duration_s).round());
        match thrust_left {
            Some(thrust) => failing(sound, EngineFailure { time, thrust, duration: Some(lasts_s) }),
            None => Some(sound),
        }
    };
    (day * SEEDS..(day + 1) * SEEDS)
        .find_map(candidate)
        .ok_or_else(|| Error::failure(format!("no flight was found for {date}")))
}

/// The autopilot's, if it lands soon enough.
fn landing_time_s(setup: &Arc<FlightSetup>) -> Option<f64> {
    let flight = Pilot::autopilot().fly(setup, 0);
    Some(flight.duration_s()).filter(|&duration_s| flight.is_won() && duration_s <= LONGEST_S)
}

/// The flight with a failure that its description announces, if the autopilot still lands it.
fn failing(sound: Scenario, failure: EngineFailure) -> Option<Scenario> {
    let (percent, lasts_s) = (100.0 * failure.thrust, failure.duration?);
    let description = format!(
        "{}. On the way, the engine will drop to {percent:.0}% of that for {lasts_s} s",
        sound.description
    );
    let scenario = Scenario { description, failure: Some(failure), ..sound };
    landing_time_s(&Arc::new(FlightSampler::new(scenario.clone()).ok()?.showcase(0).ok()?))?;
    Some(scenario)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::scenario::builtin;

    #[test]
    fn each_day_has_a_flight_of_its_own_that_can_be_landed_whatever_the_seed() {
        let mut starts = Vec::new();
        for date in jiff::civil::date(2027, 2, 10).series(jiff::Span::new().days(9)).take(40) {
            let sampler = builtin(&name(date)).unwrap();
            let setup = Arc::new(sampler.showcase(7).unwrap());
            assert!(
                Pilot::autopilot().fly(&setup, 7).is_won()
                    && sampler.draws_alike([1, 2].map(FlightSampler::showcase_stream)),
                "{date}"
            );
            assert!(!starts.contains(&setup.first_craft()));
            starts.push(setup.first_craft());
        }
        assert_eq!(builtin("daily").unwrap().scenario.name, name(today()));
        assert!(builtin("daily-2027-02-30").unwrap_err().to_string().contains("does not end in a date"));
    }

    #[test]
    fn from_2027_the_engine_fails_on_fridays_as_announced_and_still_has_thrust_to_spare() {
        for date in jiff::civil::date(2026, 12, 18).series(jiff::Span::new().weeks(1)).take(30) {
            let setup = Arc::new(builtin(&name(date)).unwrap().showcase(0).unwrap());
            let Scenario { failure, description, craft, world, .. } = &*setup.scenario;
            assert_eq!(
                [failure.is_some(), description.contains("engine")],
                [date.year() > 2026; 2],
                "{date}"
            );
            if let Some(failure) = failure {
                let flight = Pilot::autopilot().fly(&setup, 0);
                assert!(flight.is_won() && flight.duration_s() > failure.end_s() + 2.0, "{date}");
                assert!(craft.first_acceleration() * failure.thrust > 1.5 * world.gravity, "{date}");
            }
        }
        assert!(builtin("daily-2027-01-02").unwrap().scenario.failure.is_none());
    }

    /// A change here gives players other flights than their friends on an older version.
    #[test]
    fn a_dates_flight_stays_the_same() {
        let text = crate::store::scenario::to_toml(
            &scenario(&builtin("wilds").unwrap(), jiff::civil::date(2026, 12, 25)).unwrap(),
        )
        .unwrap();
        assert_eq!(crc32fast::hash(text.as_bytes()), 0xcb335c42);
    }
}
