//! A level's pads: their places and names, their depots and crews, and a start on one of them.

use super::{Edited, Level, tidy};
use crate::math::geometry::Point;
use crate::scenario::{PadSpec, StageSpec};
use crate::sim::terrain::ground::Pad;

/// A start that leaves its pad goes to the first of these heights that has as much clear air again round it.
const HOVER_HEIGHTS_M: [f64; 3] = [40.0, 15.0, 6.0];

impl Level {
    pub fn pads(&self) -> &[Pad] {
        &self.pads
    }

    /// A pad as it is on show, with its name, fuel and crew.
    pub fn pad_spec(&self, index: usize) -> PadSpec {
        self.pads[index].spec(self.scenario.pad_specs().get(index))
    }

    /// Puts the pads that are on show into the scenario.
    pub(super) fn write_pads(&mut self) {
        for pad in &mut self.pads {
            pad.centre = tidy(pad.centre);
            pad.width = (pad.width * 10.0).round() / 10.0;
        }
        let spec =
            |index: usize| PadSpec { y: self.stated_height(self.pads[index].centre), ..self.pad_spec(index) };
        self.scenario.terrain.pads = Some((0..self.pads.len()).map(spec).collect());
        self.seat_pods();
        self.fix_landform();
    }

    /// On generated ground, each flight finds for itself the level of what stands there.
    pub(super) fn stated_height(&self, at: Point) -> Option<f64> {
        (self.scenario.terrain.points.is_some() || self.island_under(at).is_some()).then_some(at.y)
    }

    /// Changes a pad's place or width.
    pub fn shape_pad(&mut self, index: usize, change: impl FnOnce(&mut Pad)) {
        change(&mut self.pads[index]);
        self.write_pads();
    }

    /// Returns its index. If the mission has had nowhere better to end, it ends there.
    pub fn add_pad(&mut self, at: Point) -> usize {
        let index = self.add_site(at);
        self.change_mission(|level| {
            level.lead_away_from_start();
            level.end_away_from_crew();
        });
        index
    }

    /// Adds a pad that is to have a depot or a crew, and returns its index.
    pub fn add_site(&mut self, at: Point) -> usize {
        let centre = self.floor_near(at.with_x(at.x.round()));
        self.pads.push(Pad { centre, width: PadSpec::usual_width(), multiplier: 1.0 });
        self.write_pads();
        self.pads.len() - 1
    }

    /// Changes a pad's fuel, crew or multiplier. A depot or a crew comes and goes with its stage.
    pub fn equip_pad(&mut self, index: usize, change: impl FnOnce(&mut PadSpec)) {
        let was = self.pad_spec(index);
        let mut spec = was.clone();
        change(&mut spec);
        if spec == was {
            return;
        }
        self.change_mission(|level| {
            level.pads[index].multiplier = spec.multiplier;
            *level.written_pad(index) = spec.clone();
            level.write_pads();
            let is_on_the_way = level.home() == index || level.start_pad() == Some(index);
            let is_stop = |stage: &StageSpec| stage.landed && stage.pad.is_some() && stage.pad == was.name;
            match (was.fuel.is_some(), spec.fuel.is_some()) {
                (false, true) if !is_on_the_way && !level.scenario.stages.iter().any(is_stop) => {
                    level.add_stop(index)
                }
                (true, false) => level.drop_stops(index),
                _ => {}
            }
            match (was.crew.unwrap_or(0) > 0, spec.crew.unwrap_or(0) > 0) {
                (false, true) => level.add_rescue(index),
                (true, false) => level.drop_conditions(|_, stage| {
                    stage.rescue.take_if(|name| Some(&*name) == was.name.as_ref());
                }),
                _ => {}
            }
        });
    }

    /// The scenario's own entry for a pad. Pads that were found on level ground have none until now.
    fn written_pad(&mut self, index: usize) -> &mut PadSpec {
        if self.scenario.pad_specs().len() <= index {
            self.write_pads();
        }
        &mut self.scenario.terrain.pads.get_or_insert_default()[index]
    }

    /// Its name, or the one that it would be given.
    pub fn pad_name(&self, index: usize) -> String {
        let spec = self.pad_spec(index);
        let is_free = |name: &String| self.scenario.pad_named(name).is_none();
        let (word, first_number) = match spec {
            PadSpec { name: Some(name), .. } => return name,
            PadSpec { crew: Some(1..), .. } => (Some("camp"), 2),
            PadSpec { fuel: Some(_), .. } => (Some("depot"), 2),
            _ => ((self.home() == index).then_some("base"), index + 1),
        };
        let stem = word.filter(|word| *word != "base").unwrap_or("pad");
        let numbered = (first_number..).map(|number| format!("{stem} {number}"));
        word.map(str::to_owned).into_iter().chain(numbered).find(is_free).unwrap_or_default()
    }

    /// Gives a pad a name if it has none, and returns it.
    pub(super) fn name_pad(&mut self, index: usize) -> String {
        let name = self.pad_name(index);
        self.written_pad(index).name = Some(name.clone());
        name
    }

    pub fn rename_pad(&mut self, index: usize, name: &str) -> Edited {
        if self.scenario.pad_named(name).is_some_and(|other| other != index) {
            return Err("Another pad has that name.");
        }
        self.change_mission(|level| {
            let old = level.written_pad(index).name.replace(name.to_owned());
            let stages =
                level.scenario.stages.iter_mut().flat_map(|stage| [&mut stage.pad, &mut stage.rescue]);
            for used in
                stages.chain([&mut level.scenario.start.pad]).filter(|used| old.is_some() && **used == old)
            {
                *used = Some(name.to_owned());
            }
        });
        Ok(())
    }

    /// The index of the pad that a key of the scenario names.
    pub fn pad_called(&self, name: &Option<String>) -> Option<usize> {
        self.scenario.pad_named(name.as_ref()?).filter(|&index| index < self.pads.len())
    }

    pub fn start_pad(&self) -> Option<usize> {
        self.pad_called(&self.scenario.start.pad)
    }

    /// Lets the flight start standing on a pad, or without one, in the air over where it stood.
    pub fn start_on(&mut self, pad: Option<usize>) {
        match pad {
            Some(index) => self.change_mission(|level| {
                level.scenario.start.pad = Some(level.name_pad(index));
                level.lead_away_from_start();
            }),
            None => self.hover_over(self.start()),
        }
    }

    fn hover_over(&mut self, place: Point) {
        let ground = self.shown_ground();
        let floor = self.floor_near(place);
        let is_clear =
            |at: &Point| !ground.is_rock(*at) && ground.nearest(*at).0.distance(*at) > (at.y - floor.y) / 2.0;
        let clear = HOVER_HEIGHTS_M.map(|height| floor + Point::Y * height).into_iter().find(is_clear);
        self.move_start(clear.unwrap_or(place.with_y(ground.surface(place.x) + HOVER_HEIGHTS_M[0])));
    }

    /// Stops there are dropped. Deliveries there, and the last landing, go to another pad.
    pub(super) fn remove_pad(&mut self, index: usize) -> Edited {
        if self.pads.len() == 1 {
            return Err("A level needs a pad.");
        }
        let name = self.written_pad(index).name.clone();
        let is_start = self.start_pad() == Some(index);
        self.drop_stops(index);
        let place = self.pads.remove(index).centre;
        self.scenario.terrain.pads.get_or_insert_default().remove(index);
        self.write_pads();
        if is_start {
            self.hover_over(place);
        }
        self.drop_conditions(|_, stage| _ = stage.rescue.take_if(|rescued| Some(&*rescued) == name.as_ref()));
        for stage in 0..self.scenario.stages.len() {
            if name.is_some() && self.scenario.stages[stage].pad == name {
                self.scenario.stages[stage].pad = Some(self.name_pad(self.home()));
            }
        }
        Ok(())
    }
}
