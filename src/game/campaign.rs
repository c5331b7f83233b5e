//! The missions, their medals and their unlocking. The first teaches the controls.

use std::ops::Range;
use std::sync::Arc;

use super::bindings::Action;
use super::flight::debrief::sets_records;
use super::flight::rules::{Assignment, FlightRules};
use super::mode::Context;
use crate::error::Result;
use crate::sim::ground::Pad;
use crate::sim::recording::Recording;
use crate::sim::setup::FlightSetup;
use crate::snapshot::flight::Moment;
use crate::store;
use crate::store::builtin::{CHAPTERS, MISSIONS};
use crate::store::persisted::Scores;

pub const MEDALS: [&str; 4] = ["", "bronze", "silver", "gold"];
/// Fuel for silver and for gold: so many times what the evolved flight burns, and so many seconds of
/// hovering on top, because a person feels for the ground where a plan does not. Any landing is bronze.
const ALLOWANCES: [(f64, f64); 2] = [(2.0, 20.0), (1.5, 10.0)];
/// Missions are the same for everyone, gusts included.
const SEED: u64 = 0;

pub fn medal(index: usize, scores: &Scores) -> usize {
    scores.records.get(MISSIONS[index].scenario.name).map_or(0, |record| usize::from(record.medal).min(3))
}

pub fn medal_count(missions: Range<usize>, scores: &Scores) -> usize {
    missions.filter(|&index| medal(index, scores) > 0).count()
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
    index < chapter.start + 2 || medal_count(index - 2..chapter.end, scores) > 0
}

pub fn title(index: usize) -> String {
    let words = MISSIONS[index].scenario.name.replace('-', " ");
    words[..1].to_uppercase() + &words[1..]
}

/// One mission, ready to fly.
pub struct CampaignMission {
    index: usize,
    pub setup: Arc<FlightSetup>,
    pub evolved: Recording,
}

impl CampaignMission {
    pub fn new(index: usize) -> Result<Self> {
        let setup = Arc::new(store::scenario::builtin(MISSIONS[index].scenario.name)?.showcase(SEED)?);
        Ok(Self { index, evolved: store::pilot::parse(MISSIONS[index].plan)?.fly(&setup, SEED), setup })
    }

    /// The most fuel that silver and gold allow, in round kilograms.
    pub fn fuel_limits(&self) -> [f64; 2] {
        let (least, craft) = (self.evolved.ending.craft.fuel_used, &self.setup.scenario.craft);
        let (tank, hover_per_s) =
            (craft.fuel, craft.full_mass() * self.setup.scenario.world.gravity / craft.exhaust_speed());
        // Where the tank is the tighter limit, the better medals still have to leave something in it.
        let [silver, gold] = ALLOWANCES.map(|(factor, hover_s)| factor * least + hover_s * hover_per_s);
        [silver.min(0.97 * tank), gold.min(0.9 * tank)].map(|limit| (limit / 5.0).ceil() * 5.0)
    }

    pub fn medal_for(&self, recording: &Recording) -> u8 {
        let within =
            self.fuel_limits().iter().filter(|&&limit| recording.ending.craft.fuel_used <= limit).count();
        if sets_records(recording) { 1 + within as u8 } else { 0 }
    }

    pub fn medal_line(&self) -> String {
        let [silver, gold] = self.fuel_limits();
        format!("Gold within {gold} kg of fuel, silver within {silver} kg.")
    }
}

impl FlightRules for CampaignMission {
    fn assignment(&self) -> Result<Assignment> {
        let (mission, description) = (&MISSIONS[self.index], &self.setup.scenario.description);
        let is_lesson = self.index == 0;
        Ok(Assignment {
            briefing: Some(if is_lesson {
                format!("{description}.")
            } else {
                format!("{description}.\n{}", self.medal_line())
            }),
            record: Some(mission.scenario.name.to_owned()),
            rival: (!is_lesson).then(|| store::pilot::parse(mission.plan)).transpose()?,
            ..Assignment::new(self.setup.clone(), SEED, title(self.index))
        })
    }

    fn conclude(&mut self, recording: &Recording, context: &mut Context) -> Result<Vec<String>> {
        let (won, used) = (self.medal_for(recording), recording.ending.craft.fuel_used);
        if won == 0 {
            return Ok(Vec::new());
        }
        context.scores.change(|scores| {
            let record = scores.records.entry(MISSIONS[self.index].scenario.name.to_owned()).or_default();
            record.medal = record.medal.max(won);
        })?;
        let won = usize::from(won);
        let beyond = match self.fuel_limits().get(won - 1) {
            Some(limit) => format!("{limit} kg for {}", MEDALS[won + 1]),
            None => format!("evolution used {:.0}", self.evolved.ending.craft.fuel_used),
        };
        Ok(vec![format!("{} with {used:.0} kg; {beyond}.", MEDALS[won].to_uppercase())])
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

    fn coach(&self, moment: &Moment, context: &Context) -> Option<String> {
        (self.index == 0)
            .then(|| self.setup.approach())?
            .map(|approach| advice(moment, approach.target).words(context))
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Advice {
    Thrust,
    LetGo,
    Lean(Action),
    Straighten(Action),
    Hold,
}

/// The one thing that a beginner should do now.
pub fn advice(moment: &Moment, pad: Pad) -> Advice {
    let (craft, altitude) = (&moment.craft, moment.altitude());
    let across = pad.centre.x - craft.x;
    let to_go = (across.abs() - 0.25 * pad.width).max(0.0).copysign(across);
    let wanted_lean = if altitude < 2.5 {
        0.0
    } else {
        (((0.2 * to_go).clamp(-2.5, 2.5) - craft.vx) * 9.0).clamp(-15.0, 15.0)
    };
    let wanted_sink = if across.abs() > 0.45 * pad.width && altitude < 10.0 {
        0.0
    } else {
        (0.9 + 0.09 * altitude).min(3.0)
    };
    // The throttle takes a moment to answer, so the advice looks that far ahead.
    let sink = -(craft.vy + 0.8 * moment.acceleration().y);
    let turn = if wanted_lean > craft.angle { Action::TurnRight } else { Action::TurnLeft };
    match () {
        () if sink > wanted_sink + 0.4 => Advice::Thrust,
        () if (wanted_lean - craft.angle).abs() > 8.0 && wanted_lean.abs() > craft.angle.abs() => {
            Advice::Lean(turn)
        }
        () if (wanted_lean - craft.angle).abs() > 8.0 => Advice::Straighten(turn),
        () if sink < wanted_sink - 0.8 && craft.thrust > 0.1 => Advice::LetGo,
        () => Advice::Hold,
    }
}

impl Advice {
    fn words(self, context: &Context) -> String {
        let side = |turn: Action| if turn == Action::TurnRight { "right" } else { "left" };
        match self {
            Self::Thrust => format!("Hold {} to slow your fall.", context.key_for(Action::Thrust)),
            Self::LetGo => format!("Let go of {} and sink gently.", context.key_for(Action::Thrust)),
            Self::Lean(turn) => format!(
                "Tap {} to lean {}: the engine then pushes you that way.",
                context.key_for(turn),
                side(turn)
            ),
            Self::Straighten(turn) => format!("Tap {} to straighten up.", context.key_for(turn)),
            Self::Hold => "Good. Meet the pad with SAFE lit.".to_owned(),
        }
    }
}
