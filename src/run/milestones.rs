//! What each generation first achieved on the showcase flight.

use super::swarms::{THOROUGH_STEPS, reach};
use crate::error::Result;
use crate::store::run::Run;
use crate::train::ghosts::{Feat, Survey};
use crate::train::trainer::Trainer;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Milestone {
    SoftTouchdown,
    First(Feat),
    /// These two count only flights that did every stage.
    PadLanding,
    HalfLanding,
}

impl Milestone {
    /// `has_errands` says that the flight has more to do than land.
    pub fn caption(self, has_errands: bool) -> &'static str {
        match self {
            Self::First(Feat::Gate) => "The first gate",
            Self::First(Feat::Hook) => "The first pod is hooked",
            Self::First(Feat::Delivery) => "The first delivery",
            Self::First(Feat::Refuelling) => "The first refuelling",
            Self::First(Feat::Rescue) => "The first rescue",
            Self::First(Feat::Hover) => "The first hover",
            Self::PadLanding if has_errands => "The first whole mission",
            Self::HalfLanding if has_errands => "Half of the population flies the whole mission",
            Self::SoftTouchdown => "The first soft touchdown",
            Self::PadLanding => "The first landing on a pad",
            Self::HalfLanding => "Half of the population lands",
        }
    }
}

#[derive(Debug, Clone, Default)]
pub struct Milestones {
    /// Every generation up to this one has been looked at.
    pub surveyed: u64,
    pub reached: Vec<(u64, Milestone)>,
}

impl Milestones {
    pub fn has_reached(&self, milestone: Milestone, since: u64) -> bool {
        self.reached.iter().any(|&(generation, reached)| reached == milestone && generation >= since)
    }

    /// `since` is the generation of the last edit, after which everything has to be achieved again.
    pub fn add(&mut self, generation: u64, since: u64, survey: &Survey) {
        self.surveyed = generation;
        let landed = survey.successes.len();
        let achieved = [(Milestone::SoftTouchdown, survey.safe > 0)]
            .into_iter()
            .chain(survey.feats.iter().map(|&feat| (Milestone::First(feat), true)))
            .chain([
                (Milestone::PadLanding, landed > 0),
                (Milestone::HalfLanding, 2 * landed >= survey.flights),
            ]);
        for (milestone, achieved) in achieved {
            if achieved && !self.has_reached(milestone, since) {
                self.reached.push((generation, milestone));
            }
        }
    }
}

/// The milestones since the last edit, in order, as far as training again does not cost too much. `tell` is given
/// each generation, and may stop the search.
pub fn search(
    run: &Run,
    last: &Trainer,
    mut tell: impl FnMut(u64) -> Result<()>,
) -> Result<Vec<(u64, Milestone)>> {
    let (since, mut found) = (last.phase.since, Milestones::default());
    let mut trainer = reach(run, since.max(1), None, &last.executor)?;
    let most_steps = trainer.progress.row.steps.saturating_add(THOROUGH_STEPS);
    loop {
        tell(trainer.generation())?;
        found.add(trainer.generation(), since, &trainer.survey());
        let is_over = trainer.generation() >= last.generation() || trainer.progress.row.steps > most_steps;
        // Most of an archive's children fail, however good it is.
        let keeps_archive = run.config.settings.optimizer.keeps_archive();
        if is_over
            || found.has_reached(
                if keeps_archive { Milestone::PadLanding } else { Milestone::HalfLanding },
                since,
            )
        {
            return Ok(found.reached);
        }
        trainer.step()?;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn firsts_are_marked_once_and_again_after_an_edit() {
        let mut milestones = Milestones::default();
        for (generation, (since, safe, landed)) in
            (1..).zip([(0, 0, 0), (0, 1, 0), (0, 3, 2), (0, 9, 5), (5, 1, 0)])
        {
            milestones.add(
                generation,
                since,
                &Survey {
                    successes: vec![(0, 0.0); landed],
                    safe,
                    flights: 10,
                    feats: vec![Feat::Hook; landed],
                },
            );
        }
        use Milestone::*;
        assert_eq!(
            milestones.reached,
            [
                (2, SoftTouchdown),
                (3, First(Feat::Hook)),
                (3, PadLanding),
                (4, HalfLanding),
                (5, SoftTouchdown)
            ]
        );
    }
}
