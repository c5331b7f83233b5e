//! How a run stands, in words for someone who has never heard of fitness.

use crate::scene::ui::widgets::length;
use crate::snapshot::swarm::{LANDED, OFF_PAD, Swarm, Tally};
use crate::train::history::Row;
use crate::words::grouped;

/// A run is judged on at least this many generations, against as many before them.
const LEAST_WINDOW: u64 = 30;
/// Less than this share, of the flights or of all the fitness gained so far, is no progress.
const LEAST_PROGRESS: f64 = 0.02;
/// A flight that ends further than this from the pad has not found it.
const NEAR_M: f64 = 30.0;

/// How many of the flights on show have succeeded.
pub fn success_words(swarm: &Swarm, Tally { flights, counts, .. }: Tally) -> String {
    let done = if swarm.scenery.layout.has_errands() { "finished" } else { "landed" };
    match counts[LANDED] {
        0 if counts[OFF_PAD] > 0 && done == "landed" => "None is on the pad".to_owned(),
        0 => format!("None has {done}"),
        landed if landed == flights => format!("All have {done}"),
        landed if 100 * landed < flights => format!("1 in {} has {done}", grouped((flights / landed) as u64)),
        landed => format!("{}% have {done}", 100 * landed / flights),
    }
}

/// How the champion's flight ends, in a word or two.
pub fn champion_words(swarm: &Swarm) -> String {
    let (champion, has_errands) = (&swarm.champion, swarm.scenery.layout.has_errands());
    let target = swarm.source.as_ref().map_or(swarm.origin, |source| source.setup.target());
    let miss_m = champion.path.last().map_or(0.0, |end| swarm.place(end).distance(target));
    match champion.outcome.rank() {
        3 => if has_errands { "finishes" } else { "lands" }.to_owned(),
        _ if miss_m > NEAR_M && !has_errands => {
            let (number, unit) = length(miss_m);
            format!("{number} {unit} off")
        }
        2 => "stops short".to_owned(),
        1 => "crashes".to_owned(),
        _ => "never lands".to_owned(),
    }
}

/// For how many generations up to `now` a run has got no better, if most of its flights still fail. Only the
/// generations from `since` on count.
pub fn stuck_for(history: &[Row], since: u64, now: u64) -> Option<u64> {
    let window = (now.saturating_sub(since) / 3).max(LEAST_WINDOW);
    let first = history.iter().find(|row| row.generation >= since).filter(|_| now >= since + 2 * window)?;
    let average = |last: u64, value: fn(&Row) -> f64| {
        let rows = history.iter().filter(|row| (last + 1 - window..=last).contains(&row.generation));
        rows.clone().map(value).sum::<f64>() / rows.count() as f64
    };
    let gain = |value| average(now, value) - average(now - window, value);
    let least_gain = LEAST_PROGRESS * (average(now, |row| row.mean) - first.mean).abs();
    let is_stuck = average(now, |row| row.landed) < 0.5
        && gain(|row| row.landed) < LEAST_PROGRESS
        && gain(|row| row.best).max(gain(|row| row.mean)) <= least_gain;
    is_stuck.then_some(window)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_run_that_fails_and_has_stopped_improving_is_stuck() {
        let stuck = |levels_off_at: u64, landed: f64, since: u64| {
            let row = |generation: u64| {
                let mean = generation.min(levels_off_at) as f64 - 200.0;
                Row { generation, mean, best: mean + 9.0, landed, ..Row::default() }
            };
            stuck_for(&(1..=120).map(row).collect::<Vec<_>>(), since, 120)
        };
        assert_eq!(stuck(20, 0.0, 0), Some(40));
        assert_eq!([stuck(100, 0.0, 0), stuck(20, 0.9, 0), stuck(20, 0.0, 90)], [None; 3]);
    }
}
