//! A level's stages: the ones that its things bring with them, and their order.

use super::{Level, tidy};
use crate::math::geometry::Point;
use crate::scenario::{Scenario, StageSpec};

/// The time limit is raised to give each stage this long.
const STAGE_S: f64 = 120.0;

/// A stage that can be added to a level as it is.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum NewStage {
    Land(usize),
    Rescue(usize),
    Deliver(usize),
    Silence,
}

fn landing_on(pad: Option<String>) -> StageSpec {
    StageSpec { landed: true, pad, ..StageSpec::default() }
}

impl Level {
    /// Makes a change to the mission, and keeps the editor's own words for the stages true. An author's stay.
    pub(super) fn change_mission<T>(&mut self, change: impl FnOnce(&mut Self) -> T) -> T {
        self.reword(|own, usual| {
            if *own == usual {
                own.clear();
            }
        });
        let result = change(self);
        self.reword(|own, usual| {
            if own.is_empty() {
                *own = usual;
            }
        });
        result
    }

    /// Visits each stage's name and goal, with the editor's words for it.
    fn reword(&mut self, visit: impl Fn(&mut String, String)) {
        for index in 0..self.scenario.stages.len() {
            let [name, goal] = self.scenario.usual_stage_words(index);
            visit(&mut self.scenario.stages[index].name, name);
            visit(&mut self.scenario.stages[index].goal, goal);
        }
    }

    fn last_landing(&self) -> Option<&StageSpec> {
        self.scenario.stages.last().filter(|stage| stage.landed)
    }

    /// The pad where a mission should end and pods should go. No one waits there to be fetched, if that can be helped.
    pub(super) fn home(&self) -> usize {
        let specs = self.scenario.pad_specs();
        let has_no_crew = |&pad: &usize| specs.get(pad).is_none_or(|spec| spec.crew.unwrap_or(0) == 0);
        let has_no_fuel = |&pad: &usize| specs.get(pad).is_none_or(|spec| spec.fuel.is_none());
        let end = self.last_landing().and_then(|stage| self.pad_called(&stage.pad));
        let all = 0..self.pads.len();
        let mut ranked =
            end.into_iter().chain(self.start_pad()).chain(all.clone().filter(has_no_fuel)).chain(all);
        ranked.find(has_no_crew).or(end).unwrap_or(0)
    }

    /// Adds a stage before the last landing. The first brings that landing with it.
    fn insert_stage(&mut self, stage: StageSpec) -> usize {
        if self.scenario.stages.is_empty() {
            self.scenario.stages.push(landing_on(None));
        }
        if !stage.silenced && self.last_landing().is_some_and(|last| last.pad.is_none()) {
            self.end_at(self.home());
        }
        let place = self.scenario.stages.len() - usize::from(self.last_landing().is_some());
        self.scenario.stages.insert(place, stage);
        let time_limit = &mut self.scenario.world.time_limit;
        *time_limit = time_limit.max(STAGE_S * self.scenario.stages.len() as f64);
        place
    }

    fn end_at(&mut self, pad: usize) {
        let name = self.name_pad(pad);
        self.scenario.stages.last_mut().into_iter().for_each(|last| last.pad = Some(name.clone()));
    }

    /// Crew are to be flown somewhere else.
    pub(super) fn end_away_from_crew(&mut self) {
        if self.last_landing().is_some_and(|last| last.pad.is_some()) {
            self.end_at(self.home());
        }
    }

    /// A flight that starts on a pad and has nothing to do is sent to another.
    pub(super) fn lead_away_from_start(&mut self) {
        let Some(start) = self.start_pad().filter(|_| self.scenario.stages.is_empty()) else { return };
        if let Some(other) = (0..self.pads.len()).find(|&pad| pad != start) {
            self.add_stop_or_end(other);
        }
    }

    pub(super) fn add_stop(&mut self, pad: usize) {
        let name = self.name_pad(pad);
        self.insert_stage(landing_on(Some(name)));
    }

    fn add_stop_or_end(&mut self, pad: usize) {
        if self.last_landing().is_some() {
            return self.add_stop(pad);
        }
        let name = self.name_pad(pad);
        self.scenario.stages.push(landing_on(Some(name)));
    }

    pub(super) fn add_rescue(&mut self, pad: usize) {
        let rescue = Some(self.name_pad(pad));
        self.insert_stage(StageSpec { rescue, ..StageSpec::default() });
        self.end_away_from_crew();
    }

    /// The pod is to go home, or if it is there already, to another pad.
    pub(super) fn add_delivery(&mut self, pod: usize) {
        let mut pads = [self.home()].into_iter().chain(0..self.pads.len());
        let pad = pads.find(|&pad| !self.pads[pad].bears(self.pods[pod])).unwrap_or(0);
        let pad = Some(self.name_pad(pad));
        self.insert_stage(StageSpec { deliver: Some(pod + 1), pad, ..StageSpec::default() });
    }

    pub(super) fn add_silencing(&mut self) {
        self.insert_stage(StageSpec { silenced: true, ..StageSpec::default() });
    }

    /// Returns the index of its stage.
    pub fn add_gate(&mut self, posts: [Point; 2]) -> usize {
        let gate = StageSpec { gate: Some([[0.0; 2]; 2]), ..StageSpec::default() };
        let stage = self.change_mission(|level| level.insert_stage(gate));
        self.place_gate(stage, posts);
        stage
    }

    pub fn place_gate(&mut self, stage: usize, posts: [Point; 2]) {
        self.scenario.stages[stage].gate = Some(posts.map(|post| tidy(post).to_array()));
        self.keep_headroom();
    }

    /// The posts of each gate, with the index of its stage.
    pub fn gates(&self) -> impl Iterator<Item = (usize, [Point; 2])> {
        let stages = self.scenario.stages.iter().enumerate();
        stages.filter_map(|(index, stage)| Some((index, stage.gate?.map(Point::from))))
    }

    /// Every stage that could be added, with its words. What is asked for already is left out, but for landings.
    pub fn new_stages(&self) -> Vec<(NewStage, String)> {
        let stages = &self.scenario.stages;
        let pads = || 0..self.pads.len();
        let awaits_rescue = |&pad: &usize| {
            self.pad_spec(pad).crew.unwrap_or(0) > 0
                && !stages.iter().any(|stage| self.pad_called(&stage.rescue) == Some(pad))
        };
        let awaits_delivery = |&pod: &usize| !stages.iter().any(|stage| stage.deliver == Some(pod + 1));
        let has_guns = !self.scenario.turrets.is_empty() && !self.carried().is_empty();
        let silence = has_guns && !stages.iter().any(|stage| stage.silenced);
        let landings = pads().map(|pad| (NewStage::Land(pad), format!("land at {}", self.pad_name(pad))));
        let rescues = pads()
            .filter(awaits_rescue)
            .map(|pad| (NewStage::Rescue(pad), format!("rescue at {}", self.pad_name(pad))));
        let deliveries = (0..self.pods.len())
            .filter(awaits_delivery)
            .map(|pod| (NewStage::Deliver(pod), format!("deliver pod {}", pod + 1)));
        let silencing = silence.then(|| (NewStage::Silence, "silence the guns".to_owned()));
        rescues.chain(deliveries).chain(silencing).chain(landings).collect()
    }

    pub fn add_stage(&mut self, stage: NewStage) {
        self.change_mission(|level| match stage {
            NewStage::Land(pad) => level.add_stop_or_end(pad),
            NewStage::Rescue(pad) => level.add_rescue(pad),
            NewStage::Deliver(pod) => level.add_delivery(pod),
            NewStage::Silence => level.add_silencing(),
        });
    }

    pub fn move_stage(&mut self, from: usize, to: usize) {
        self.change_mission(|level| {
            let stage = level.scenario.stages.remove(from);
            level.scenario.stages.insert(to, stage);
        });
    }

    pub fn remove_stage(&mut self, index: usize) {
        self.change_mission(|level| level.scenario.stages.remove(index));
    }

    /// Says which pad a stage is about. Without one, any will do.
    pub fn aim_stage(&mut self, index: usize, pad: Option<usize>) {
        self.change_mission(|level| level.scenario.stages[index].pad = pad.map(|pad| level.name_pad(pad)));
    }

    /// Drops the landings on a pad, and approaches to it, but for the last stage.
    pub(super) fn drop_stops(&mut self, pad: usize) {
        let name = self.pad_spec(pad).name;
        let count = self.scenario.stages.len();
        self.drop_conditions(|index, stage| {
            if name.is_some() && stage.pad == name && index + 1 < count {
                stage.landed = false;
                stage.within = None;
            }
        });
    }

    /// Takes conditions from the stages, and drops those that are left with none. If only the editor's own last
    /// landing remains, that goes too, and the level is a plain one again.
    pub(super) fn drop_conditions(&mut self, mut take: impl FnMut(usize, &mut StageSpec)) {
        let Scenario { stages, start, .. } = &mut self.scenario;
        let count = stages.len();
        for (index, stage) in stages.iter_mut().enumerate() {
            take(index, stage);
            stage.pad.take_if(|_| !stage.landed && stage.deliver.is_none() && stage.within.is_none());
        }
        stages.retain(|stage| *stage != stage.blank());
        if stages.len() < count
            && start.pad.is_none()
            && matches!(&stages[..], [only] if *only == landing_on(only.pad.clone()))
        {
            stages.clear();
        }
    }
}
