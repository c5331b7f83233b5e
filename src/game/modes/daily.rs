//! A day's flight with its medals, and the player's streak of them.

use std::sync::Arc;

use jiff::civil::Date;

use crate::daily;
use crate::error::Result;
use crate::game::flight::rules::{Assignment, FlightRules};
use crate::game::shell::mode::Context;
use crate::scenario::{Medal, Medals};
use crate::scene::flight::result::Report;
use crate::sim::recording::Recording;
use crate::sim::setup::FlightSetup;
use crate::store;
use crate::store::formats::persisted::Scores;
use crate::store::formats::pilot::BuiltinPilot;
use crate::words::counted;

pub struct Day {
    pub setup: Arc<FlightSetup>,
    pub medals: Medals,
}

pub struct DailyFlight {
    date: Date,
    day: Day,
    /// Its day is over, and passed without a landing.
    is_late: bool,
}

impl Day {
    /// The medals go by the champion's landing, or by the autopilot's if that is better. So the best can be won.
    pub fn new(date: Date) -> Result<Self> {
        let setup = Arc::new(store::scenario::builtin(&daily::name(date))?.showcase(0)?);
        let mut least_cost = f64::INFINITY;
        for pilot in [BuiltinPilot::Champion, BuiltinPilot::Autopilot] {
            let flight = pilot.load()?.fly(&setup, 0);
            if flight.is_won() {
                least_cost = least_cost.min(flight.cost());
            }
        }
        Ok(Self { medals: Medals::allowing(least_cost, &setup.scenario), setup })
    }
}

impl DailyFlight {
    pub fn new(date: Date, scores: &Scores) -> Result<Self> {
        Ok(Self { date, day: Day::new(date)?, is_late: date < daily::today() && !is_landed(date, scores) })
    }
}

pub fn is_landed(date: Date, scores: &Scores) -> bool {
    scores.records.get(&daily::name(date)).is_some_and(|record| record.score > 0.0)
}

/// A landing that was kept without a medal counts as bronze, as any landing does.
pub fn medal(date: Date, scores: &Scores) -> Option<Medal> {
    let record = scores.records.get(&daily::name(date)).filter(|_| is_landed(date, scores))?;
    Medal::of_rank(record.medal.max(Medal::Bronze.rank()))
}

/// Days in a row with an unassisted landing on the day. Today's flight does not break it until the day is over.
pub fn streak(today: Date, scores: &Scores) -> usize {
    let counts = |day: Date| is_landed(day, scores) && !scores.records[&daily::name(day)].late;
    let days = std::iter::successors(Some(today), |day| day.yesterday().ok());
    days.skip(usize::from(!counts(today))).take_while(|&day| counts(day)).count()
}

pub fn streak_words(days: usize) -> String {
    counted(days, "day")
}

/// Says when tomorrow's flight comes.
pub fn next_words() -> String {
    format!("The next comes in {}, at midnight UTC.", wait_words(daily::seconds_left_today()))
}

fn wait_words(seconds: u64) -> String {
    match seconds.div_ceil(60) {
        minutes @ ..60 => format!("{minutes} min"),
        minutes => format!("{} h {} min", minutes / 60, minutes % 60),
    }
}

impl FlightRules for DailyFlight {
    fn assignment(&self) -> Result<Assignment> {
        let Day { setup, medals } = &self.day;
        let medal_words = medals.in_words(setup.scenario.judged_by);
        Ok(Assignment {
            briefing: Some(format!("{}.\n{medal_words}", setup.scenario.description)),
            record: Some(daily::name(self.date)),
            medals: Some(*medals),
            ..Assignment::new(setup.clone(), 0, format!("Daily flight, {}", self.date.strftime("%-d %B")))
        })
    }

    fn conclude(&mut self, _recording: &Recording, report: &mut Report, context: &mut Context) -> Result<()> {
        if !is_landed(self.date, &context.scores) {
            return Ok(());
        }
        let today = daily::today();
        if self.is_late {
            let name = daily::name(self.date);
            return context.scores.change(|scores| scores.records.entry(name).or_default().late = true);
        }
        report.lines.push(format!("Your streak is {}.", streak_words(streak(today, &context.scores))));
        report.lines.extend((self.date == today).then(next_words));
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;

    use super::*;
    use crate::store::formats::persisted::Record;

    #[test]
    fn a_streak_runs_over_the_years_end_and_lasts_until_a_day_is_missed_or_flown_late() {
        let mut scores = Scores::default();
        for (day, score) in [
            (date(2026, 12, 29), 0.0),
            (date(2026, 12, 30), 9.0),
            (date(2026, 12, 31), 9.0),
            (date(2027, 1, 1), 9.0),
        ] {
            scores.records.insert(daily::name(day), Record { score, ..Record::default() });
        }
        assert_eq!([1, 2, 3].map(|day| streak(date(2027, 1, day), &scores)), [3, 3, 0]);
        assert_eq!([29, 30].map(|day| medal(date(2026, 12, day), &scores)), [None, Some(Medal::Bronze)]);
        scores.records.get_mut("daily-2026-12-31").unwrap().late = true;
        assert_eq!(streak(date(2027, 1, 1), &scores), 1);
    }

    #[test]
    fn the_wait_is_rounded_up_to_a_minute() {
        assert_eq!([1, 3_540, 3_541, 86_400].map(wait_words), ["1 min", "59 min", "1 h 0 min", "24 h 0 min"]);
    }
}
