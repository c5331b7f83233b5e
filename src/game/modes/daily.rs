//! Today's flight, and the player's streak of them.

use jiff::civil::Date;

use crate::daily;
use crate::error::Result;
use crate::game::flight::rules::{Assignment, FlightRules};
use crate::game::shell::mode::Context;
use crate::scene::flight::result::Report;
use crate::sim::recording::Recording;
use crate::store;
use crate::store::formats::persisted::Scores;

pub struct DailyFlight(pub Date);

pub fn is_landed(date: Date, scores: &Scores) -> bool {
    scores.records.get(&daily::name(date)).is_some_and(|record| record.score > 0.0)
}

/// Days in a row with an unassisted landing. Today's flight does not break it until the day is over.
pub fn streak(today: Date, scores: &Scores) -> usize {
    let days = std::iter::successors(Some(today), |day| day.yesterday().ok());
    days.skip(usize::from(!is_landed(today, scores))).take_while(|&day| is_landed(day, scores)).count()
}

pub fn streak_words(days: usize) -> String {
    format!("{days} day{}", if days == 1 { "" } else { "s" })
}

impl FlightRules for DailyFlight {
    fn assignment(&self) -> Result<Assignment> {
        let name = daily::name(self.0);
        let setup = store::scenario::builtin(&name)?.showcase(0)?;
        Ok(Assignment {
            briefing: Some(format!("{}.\nEveryone flies this one today.", setup.scenario.description)),
            record: Some(name),
            ..Assignment::new(setup, 0, format!("Daily flight, {}", self.0.strftime("%-d %B")))
        })
    }

    fn conclude(&mut self, _recording: &Recording, report: &mut Report, context: &mut Context) -> Result<()> {
        if is_landed(self.0, &context.scores) {
            report.lines.push(format!("Your streak is {}.", streak_words(streak(self.0, &context.scores))));
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;

    use super::*;
    use crate::store::formats::persisted::Record;

    #[test]
    fn a_streak_runs_over_the_years_end_and_lasts_until_a_day_is_missed() {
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
    }
}
