//! What is wrong with a level, in plain words, and where.

use std::sync::Arc;

use super::Level;
use crate::error::Error;
use crate::math::geometry::Point;
use crate::scenario::ValidationError;
use crate::sim::setup::FlightSetup;
use crate::sim::setup::sampler::FlightSampler;
use crate::sim::terrain::ground::{Ground, Pad};

const OVERLAP: &str = "These pads overlap.";

/// Why a level cannot be flown or a change is refused, and where.
#[derive(Debug, Clone, PartialEq)]
pub struct Problem {
    pub text: String,
    pub at: Point,
}

impl Problem {
    pub fn new(text: impl Into<String>, at: Point) -> Self {
        Self { text: text.into(), at }
    }
}

impl Level {
    /// The flight that a seed gives.
    pub fn setup(&self, seed: u64) -> Result<Arc<FlightSetup>, Problem> {
        let ground = self.shown_ground();
        if let Some(at) = Ground::new(ground.points().to_vec(), Vec::new()).tangle() {
            return Err(Problem::new("The ground crosses itself here.", at));
        }
        if self.levelled_ground().is_none() && ground.tangle().is_none() {
            return Err(self.pad_problem());
        }
        let drawn = FlightSampler::new(self.scenario.clone()).and_then(|sampler| sampler.showcase(seed));
        drawn.map(Arc::new).map_err(|invalid| self.explain(invalid, &ground))
    }

    /// Refuses a change that would spoil the level. One that cannot be flown may be changed freely, to mend it.
    pub fn allows(&self, changed: &Self, seed: u64) -> Result<(), Problem> {
        if let Some(problem) = changed.setup(seed).err().filter(|_| self.setup(seed).is_ok()) {
            return Err(problem);
        }
        let known = self.mistakes();
        let found = changed.mistakes();
        let has_more = found.len() > known.len();
        found.into_iter().find(|problem| has_more && !known.contains(problem)).map_or(Ok(()), Err)
    }

    /// What a file may have, but no one means: a stage that cannot be done or is done already, and a pad on a pad.
    fn mistakes(&self) -> Vec<Problem> {
        let ground = self.shown_ground();
        let span = ground.bounds().min.x..=ground.bounds().max.x;
        let is_open = |at: Point| span.contains(&at.x) && !ground.is_rock(at);
        let middles = self.gates().map(|(_, [a, b])| a.midpoint(b));
        let gates = middles.filter(|&middle| !is_open(middle)).map(|middle| {
            Problem::new("The middle of a gate has to be in open air, over the ground.", middle)
        });
        let pods = (1..).zip(&self.pods).filter_map(|(number, &at)| {
            let stage = self.scenario.stages.iter().find(|stage| stage.deliver == Some(number))?;
            let pad = ground.pad_bearing(at)?;
            let is_there = stage.pad.is_none() || self.pad_called(&stage.pad) == Some(pad);
            is_there.then(|| {
                Problem::new(format!("Pod {number} would start on the pad that it is to be carried to."), at)
            })
        });
        let pads = self.pads.iter().enumerate().filter_map(|(index, pad)| {
            let overlaps =
                |other: &Pad| Pad { width: pad.width + other.width - 0.1, ..*pad }.bears(other.centre);
            self.pads[..index].iter().any(overlaps).then(|| Problem::new(OVERLAP, pad.centre))
        });
        gates.chain(pods).chain(pads).collect()
    }

    fn pad_problem(&self) -> Problem {
        let is_alone_wrong =
            |pad: &&Pad| Self { pads: vec![**pad], ..self.clone() }.levelled_ground().is_none();
        if let Some(pad) = self.pads.iter().take(50).find(is_alone_wrong) {
            return Problem::new("This pad needs more ground under it.", pad.centre);
        }
        let room = |&index: &usize| {
            let others = self.pads.iter().enumerate().filter(|(other, _)| *other != index);
            let gaps = others.map(|(_, other)| other.centre.distance(self.pads[index].centre) - other.width);
            gaps.fold(f64::MAX, f64::min)
        };
        let tightest = (0..self.pads.len()).min_by(|a, b| room(a).total_cmp(&room(b)));
        Problem::new(OVERLAP, tightest.map_or(self.start(), |index| self.pads[index].centre))
    }

    fn explain(&self, invalid: ValidationError, ground: &Ground) -> Problem {
        let says = |words: &str| invalid.problem.contains(words);
        let index: Option<usize> = invalid.key.split(['[', ']']).nth(1).and_then(|index| index.parse().ok());
        let table = invalid.key.split('[').next().unwrap_or_default();
        let place = match (table, index) {
            ("pod", Some(pod)) => self.pods.get(pod).copied(),
            ("turret", Some(turret)) => {
                self.scenario.turrets.get(turret).map(|turret| self.turret_place(turret))
            }
            ("airship", Some(ship)) => {
                self.scenario.airships.get(ship).map(|ship| Point::new(ship.x, ship.y))
            }
            ("stage", Some(stage)) => self.gates().find(|(own, _)| *own == stage).map(|(_, posts)| posts[0]),
            ("terrain.islands" | "terrain.pads", _) => self.island_fault(ground),
            _ => None,
        };
        let text = match table {
            "start.x" => "The start is past the end of the ground.",
            "start.y" if says("inside the rock") => "The start is buried in the rock.",
            "start.pad" if says("no room") => "The craft has no room to stand on this pad.",
            "terrain.islands" if says("crosses itself") => "An island's outline may not cross itself.",
            "terrain.islands" if says("past the end") => {
                "An island may not reach past the end of the ground."
            }
            "terrain.islands" if says("inside other rock") => "An island may not lie inside other rock.",
            "terrain.islands" | "terrain.pads" if ground.tangle().is_some() => {
                "An island may not cross the ground or another island."
            }
            "pod" if says("cannot lift") => {
                "The engine cannot lift this pod. Lighten it, or give the craft more thrust."
            }
            "pod" if says("off the ground") => "This pod is past the end of the ground.",
            "pod" if says("the rock") => "This pod has no room to rest here.",
            "turret" if says("off the ground") => "This turret is past the end of the ground.",
            "stage" if says("different points") => "A gate's posts have to be apart.",
            _ => &format!("{}.", Error::from(invalid.clone())),
        };
        Problem::new(text, place.unwrap_or(self.start()))
    }

    /// Where an island meets other rock, or leaves the world.
    fn island_fault(&self, ground: &Ground) -> Option<Point> {
        let span = self.points[0].x..=self.points[self.points.len() - 1].x;
        let outside = ground.islands().flatten().find(|at| !span.contains(&at.x)).copied();
        outside.or_else(|| ground.tangle()).or_else(|| ground.buried_island())
    }
}
