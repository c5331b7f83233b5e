//! Which generations tell a run's story, and what is said of each.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::Report;
use crate::error::Result;
use crate::math::geometry::smoothstep;
use crate::run::milestones::{self, Milestone};
use crate::run::swarms::{reach, sampled_swarm, stored_swarm};
use crate::sim::mission::outcome::Outcome;
use crate::snapshot::swarm::{CRASHED, LANDED, OFF_PAD, SHOT_DOWN, Swarm};
use crate::store::run::Run;
use crate::train::trainer::Trainer;
use crate::words::{counted, grouped};

const MOST_CHAPTERS: usize = 5;
/// A moving camera counts every ghost again for each frame, and more than these could not be told apart.
const MOST_GHOSTS: usize = 3_000;
/// A chapter fades out from this share of its length.
const FADES_FROM: f64 = 0.93;

/// The opacity of a chapter at a share of its length from the end at which it fades.
pub fn fade(share: f64) -> f64 {
    smoothstep(share / (1.0 - FADES_FROM))
}

/// One generation.
pub struct Chapter {
    pub swarm: Arc<Swarm>,
    pub caption: String,
}

impl Chapter {
    /// What became of its flights.
    pub fn result(&self) -> String {
        let (counts, all) = (self.swarm.counts, grouped(self.swarm.ghosts.flights.len() as u64));
        let has_errands = self.swarm.scenery.layout.has_errands();
        let [wins, win] = match has_errands {
            true => ["finishes the mission", "finish the mission"],
            false => ["lands on the pad", "land on the pad"],
        };
        let (class, one, many) = match counts {
            [(1..), ..] => (LANDED, wins, win),
            _ if self.swarm.champion.outcome == Outcome::Landed => {
                return format!("The champion, in white, {wins}, but none of these {all}");
            }
            [_, (1..), ..] => (OFF_PAD, "comes down safely", "come down safely"),
            _ if counts[SHOT_DOWN] > counts[CRASHED] => (SHOT_DOWN, "is shot down", "are shot down"),
            [_, _, (1..), ..] => (CRASHED, "crashes", "crash"),
            _ => return format!("None of {all} reaches the ground"),
        };
        format!("{} of {all} {}", grouped(counts[class] as u64), if counts[class] == 1 { one } else { many })
    }

    /// The time by which the flights that matter are over. Those that hover until the time limit are not waited for.
    pub fn flight_s(&self) -> f64 {
        let swarm = &self.swarm;
        let best = swarm.ghosts.flights.iter().map(|ghost| ghost.outcome.rank()).max().unwrap_or(0);
        let nearly_all = |least_rank: u8| {
            let flights = swarm.ghosts.flights.iter().filter(|ghost| ghost.outcome.rank() >= least_rank);
            let mut durations: Vec<f32> = flights.map(|ghost| ghost.duration_s).collect();
            durations.sort_by(f32::total_cmp);
            durations.get(durations.len() * 9 / 10).copied().unwrap_or(0.0)
        };
        let champion = if swarm.champion.outcome.is_safe() { swarm.champion.duration_s } else { 0.0 };
        nearly_all(best.min(1)).max(nearly_all(best)).max(champion).max(0.1).into()
    }
}

/// Flies generations on `last`'s showcase: the first, the last, those of the milestones, and others between.
pub fn flown(run: &Run, last: &Trainer, report: Report) -> Result<Vec<Chapter>> {
    let (first, end) = (last.phase.since.max(1), last.generation());
    if last.worlds.is_some() && first > 1 {
        return across_worlds(run, last, report);
    }
    let mut chosen: BTreeMap<u64, Option<Milestone>> = [(first, None), (end, None)].into();
    let tell = |generation| report(0.0, format!("looking for milestones in generation {generation}"));
    chosen.extend(
        milestones::search(run, last, tell)?
            .into_iter()
            .map(|(generation, reached)| (generation, Some(reached))),
    );
    while chosen.len() < MOST_CHAPTERS
        && let Some(between) = widest_gap(&chosen.keys().copied().collect::<Vec<_>>())
    {
        chosen.insert(between, None);
    }
    let (mut chapters, mut cursor) = (Vec::new(), None);
    for (generation, milestone) in chosen {
        report(0.0, format!("flying generation {generation}"))?;
        let trainer = match generation == end {
            true => last,
            false => &*{
                let trainer = reach(run, generation, cursor.take(), &last.executor)?;
                cursor.insert(trainer)
            },
        };
        let swarm = sampled_swarm(trainer, MOST_GHOSTS);
        // A sample may miss the one flight that made the milestone.
        let is_seen = |milestone: &Milestone| match milestone {
            Milestone::SoftTouchdown => swarm.counts[OFF_PAD] > 0,
            Milestone::First(_) => swarm.ghosts.flights.len() == trainer.population().size(),
            Milestone::PadLanding | Milestone::HalfLanding => swarm.counts[LANDED] > 0,
        };
        let caption = match milestone.filter(is_seen).filter(|_| generation > first) {
            Some(milestone) => milestone.caption(swarm.scenery.layout.has_errands()).to_owned(),
            None => caption(run, generation, [first, end], chapters.len()),
        };
        chapters.push(Chapter { swarm: Arc::new(swarm), caption });
    }
    Ok(chapters)
}

/// Flies generations from all through an endless run, each on the world that it had on show. Those between the first
/// and the last are keyframes, which need no training again.
fn across_worlds(run: &Run, last: &Trainer, report: Report) -> Result<Vec<Chapter>> {
    let (end, mut keyframes) = (last.generation(), run.keyframes());
    keyframes.retain(|&generation| generation > 1 && generation < last.phase.since);
    let between = (1..MOST_CHAPTERS - 1).filter_map(|place| {
        // Worlds change fastest early on.
        let wanted = (end as f64 * (place as f64 / (MOST_CHAPTERS - 1) as f64).powf(1.5)) as u64;
        keyframes.iter().copied().min_by_key(|generation| generation.abs_diff(wanted))
    });
    let generations: BTreeSet<u64> = between.chain([1, end]).collect();
    let mut chapters = Vec::new();
    let mut has_told_of_worlds = false;
    for generation in generations {
        report(0.0, format!("flying generation {generation}"))?;
        let earlier = (generation < end).then(|| reach(run, generation, None, &last.executor)).transpose()?;
        let trainer = earlier.as_ref().unwrap_or(last);
        let caption = match trainer.worlds.as_ref().map(|worlds| worlds.on_show().id) {
            Some(id @ 2..) if !std::mem::replace(&mut has_told_of_worlds, true) => {
                format!("The worlds evolve too. This is world {}", grouped(id))
            }
            Some(id @ 2..) => format!("World {}, after {}", grouped(id), counted(generation, "generation")),
            _ => caption(run, generation, [1, end], chapters.len()),
        };
        chapters.push(Chapter { swarm: Arc::new(sampled_swarm(trainer, MOST_GHOSTS)), caption });
    }
    Ok(chapters)
}

/// For a run of other physics, which has only the samples that it stored.
pub fn stored(run: &Run, end: u64) -> Result<Vec<Chapter>> {
    let mut generations = run.keyframes();
    generations.retain(|&generation| generation < end);
    let every = generations.len().div_ceil(MOST_CHAPTERS - 1).max(1);
    let chapter = |(place, generation)| {
        let swarm = Arc::new(stored_swarm(run, Some(generation))?);
        Ok(Chapter { caption: caption(run, swarm.row.generation, [1, end], place), swarm })
    };
    generations.into_iter().step_by(every).chain([end]).enumerate().map(chapter).collect()
}

/// The middle of the widest gap on a logarithmic scale, since most changes early.
fn widest_gap(generations: &[u64]) -> Option<u64> {
    let first = *generations.first()?;
    let age = |generation: u64| (generation - first + 4) as f64;
    let gaps = generations.array_windows().filter(|[from, to]| from + 1 < *to);
    let &[from, to] = gaps.max_by(|a, b| (age(a[1]) / age(a[0])).total_cmp(&(age(b[1]) / age(b[0]))))?;
    Some((((age(from) * age(to)).sqrt().round() as u64 + first).saturating_sub(4)).clamp(from + 1, to - 1))
}

/// For a generation with no milestone, which is the chapter at `place`.
fn caption(run: &Run, generation: u64, [first, end]: [u64; 2], place: usize) -> String {
    let config = &run.config;
    match (place, config.settings.optimizer) {
        _ if generation == first && first > 1 => "The flight has changed. They carry on from what they know",
        _ if generation == first && config.first_genes.is_some() => "They begin as variations of one pilot",
        _ if generation == first => "Every line is a pilot with random genes",
        _ if generation == end => return format!("After {}", counted(end, "generation")),
        (1, optimizer) if optimizer.breeds() => "The best become parents, and their children mutate",
        (1, _) => "Each generation is drawn from around the best of the last",
        _ => return format!("{} in", counted(generation, "generation")),
    }
    .to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gaps_are_filled_early_first_and_only_where_there_is_room() {
        assert_eq!([widest_gap(&[1, 97]), widest_gap(&[1, 40, 97])], [Some(17), Some(10)]);
        assert_eq!(
            [widest_gap(&[7]), widest_gap(&[7, 8, 9]), widest_gap(&[7, 8, 10])],
            [None, None, Some(9)]
        );
    }
}
