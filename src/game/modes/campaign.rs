//! The missions, their medals and their unlocking. The first teaches the controls.

use std::ops::Range;
use std::sync::Arc;

use super::lessons::Lessons;
use crate::error::Result;
use crate::game::flight::rivals::Rival;
use crate::game::flight::rules::{Assignment, FlightRules, Hint};
use crate::game::shell::mode::Context;
use crate::scenario::{Medal, Medals};
use crate::sim::recording::Recording;
use crate::sim::setup::FlightSetup;
use crate::snapshot::flight::Moment;
use crate::store;
use crate::store::formats::persisted::{Record, Scores};
use crate::store::scenario::builtin::{CHAPTERS, MISSIONS};
use crate::words::capitalised;

/// Missions are the same for everyone, gusts included.
const SEED: u64 = 0;

/// A mission has one once it has been landed, with help or without.
pub fn record(index: usize, scores: &Scores) -> Option<&Record> {
    scores.records.get(MISSIONS[index].scenario.name)
}

pub fn medal(index: usize, scores: &Scores) -> Option<Medal> {
    Medal::of_rank(record(index, scores)?.medal)
}

pub fn landed_count(missions: Range<usize>, scores: &Scores) -> usize {
    missions.filter(|&index| record(index, scores).is_some()).count()
}

fn chapter_of(index: usize) -> Range<usize> {
    CHAPTERS
        .into_iter()
        .map(|(_, missions)| missions)
        .find(|missions| missions.contains(&index))
        .unwrap_or_default()
}

/// A landing opens the next two of its chapter, so that no one mission can bar the way.
pub fn is_open(index: usize, scores: &Scores) -> bool {
    let chapter = chapter_of(index);
    index < chapter.start + 2 || landed_count(index - 2..chapter.end, scores) > 0
}

pub fn title(index: usize) -> String {
    capitalised(&MISSIONS[index].scenario.name.replace('-', " "))
}

/// One mission, ready to fly.
pub struct CampaignMission {
    index: usize,
    pub setup: Arc<FlightSetup>,
    /// The flight of the pilot that sets its medals.
    pub evolved: Recording,
    pub medals: Medals,
    lessons: Lessons,
}

impl CampaignMission {
    pub fn new(index: usize) -> Result<Self> {
        let setup = Arc::new(store::scenario::builtin(MISSIONS[index].scenario.name)?.showcase(SEED)?);
        let evolved = store::formats::pilot::parse(MISSIONS[index].pilot)?.fly(&setup, SEED);
        let medals = Medals::allowing(evolved.cost(), &setup.scenario);
        Ok(Self { index, setup, evolved, medals, lessons: Lessons::default() })
    }
}

impl FlightRules for CampaignMission {
    fn assignment(&self) -> Result<Assignment> {
        let (description, is_lesson) = (&self.setup.scenario.description, self.index == 0);
        let rival = if self.setup.scenario.is_mission() { "evolved pilot" } else { "evolved plan" };
        Ok(Assignment {
            briefing: Some(if is_lesson {
                format!("{description}.")
            } else {
                format!("{description}.\n{}", self.medals.in_words(self.setup.scenario.judged_by))
            }),
            record: Some(MISSIONS[self.index].scenario.name.to_owned()),
            rival: (!is_lesson).then(|| Rival::new(rival, self.evolved.clone())),
            medals: Some(self.medals),
            ..Assignment::new(self.setup.clone(), SEED, title(self.index))
        })
    }

    fn onward(&self, is_over: bool, context: &Context) -> Option<&'static str> {
        (is_over
            && chapter_of(self.index).contains(&(self.index + 1))
            && is_open(self.index + 1, &context.scores))
        .then_some("Next mission")
    }

    fn advance(&mut self) -> Result<()> {
        Self::new(self.index + 1).map(|next| *self = next)
    }

    /// Only until the first flight has been landed, so that its better medals can be flown for in peace.
    fn coach(&mut self, moment: &Moment, context: &Context) -> Option<Hint> {
        let frame =
            self.setup.landing_frame().filter(|_| self.index == 0 && medal(0, &context.scores).is_none())?;
        Some(self.lessons.hint(moment, frame.target, context))
    }
}
