//! What each generation first achieved on the showcase flight.

use crate::train::ghosts::Survey;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Milestone {
    SoftTouchdown,
    PadLanding,
    HalfLanding,
}

impl Milestone {
    pub fn caption(self) -> &'static str {
        match self {
            Self::SoftTouchdown => "The first soft touchdown",
            Self::PadLanding => "The first landing on a pad",
            Self::HalfLanding => "Half of the population lands",
        }
    }
}

/// A generation that did better than any before it in the same part of the run.
#[derive(Debug, Clone, Copy)]
struct Best {
    since: u64,
    generation: u64,
    result: (u8, f64),
}

#[derive(Debug, Clone, Default)]
pub struct Milestones {
    /// Every generation up to this one has been looked at.
    pub surveyed: u64,
    pub reached: Vec<(u64, Milestone)>,
    bests: Vec<Best>,
}

impl Milestones {
    pub fn has_reached(&self, milestone: Milestone, since: u64) -> bool {
        self.reached.iter().any(|&(generation, reached)| reached == milestone && generation >= since)
    }

    /// `since` is the generation of the last edit, after which everything has to be achieved again.
    pub fn add(&mut self, generation: u64, since: u64, survey: &Survey) {
        self.surveyed = generation;
        let achieved = [
            (Milestone::SoftTouchdown, survey.safe > 0),
            (Milestone::PadLanding, survey.landed > 0),
            (Milestone::HalfLanding, 2 * survey.landed >= survey.flights),
        ];
        for (milestone, achieved) in achieved {
            if achieved && !self.has_reached(milestone, since) {
                self.reached.push((generation, milestone));
            }
        }
        if self.bests.last().is_none_or(|best| best.since != since || survey.best > best.result) {
            self.bests.push(Best { since, generation, result: survey.best });
        }
    }

    /// The first generation with a flight that ranks above an outcome's rank and a score.
    pub fn first_to_beat(&self, since: u64, result: (u8, f64)) -> Option<u64> {
        self.bests.iter().find(|best| best.since == since && best.result > result).map(|best| best.generation)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn firsts_are_marked_once_and_again_after_an_edit() {
        let mut milestones = Milestones::default();
        let surveys = [
            (0, (1, 900.0), 0, 0),
            (0, (2, 1500.0), 1, 0),
            (0, (3, 2000.0), 3, 2),
            (0, (3, 2500.0), 9, 5),
            (5, (2, 1400.0), 1, 0),
        ];
        for (generation, (since, best, safe, landed)) in (1..).zip(surveys) {
            milestones.add(generation, since, &Survey { best, safe, landed, flights: 10 });
        }
        use Milestone::*;
        assert_eq!(
            milestones.reached,
            [(2, SoftTouchdown), (3, PadLanding), (4, HalfLanding), (5, SoftTouchdown)]
        );
        let beaten =
            [(2, 9999.0), (3, 2100.0), (3, 2500.0)].map(|result| milestones.first_to_beat(0, result));
        assert_eq!(beaten, [Some(3), Some(4), None]);
    }
}
