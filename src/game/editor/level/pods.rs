//! A level's pods.

use super::{Level, nearest_height, tidy};
use crate::math::geometry::Point;
use crate::scenario::{Draw, PodSpec};

/// A new pod is light enough to leave the full craft this much thrust for its weight.
const THRUST_TO_WEIGHT: f64 = 1.3;
/// Where the engine has nothing to spare, a new pod has this share of the craft's mass.
const LEAST_SHARE: f64 = 0.02;

impl Level {
    pub fn pods(&self) -> &[Point] {
        &self.pods
    }

    /// Adds a pod and the stage that delivers it, and returns its index.
    pub fn add_pod(&mut self, at: Point) -> usize {
        let usual = PodSpec::at(at.x);
        let craft = self.scenario.craft;
        let spare_kg = craft.thrust / (THRUST_TO_WEIGHT * self.scenario.world.gravity) - craft.full_mass();
        let mass = spare_kg.max(LEAST_SHARE * craft.full_mass()).min(usual.mass.middle());
        let step = 10f64.powf(mass.log10().floor());
        self.scenario.pods.push(PodSpec { mass: Draw::Fixed((mass / step).floor() * step), ..usual });
        self.pods.push(at);
        let index = self.pods.len() - 1;
        self.place_pod(index, at);
        self.change_mission(|level| level.add_delivery(index));
        index
    }

    pub fn place_pod(&mut self, index: usize, at: Point) {
        self.pods[index] = tidy(self.floor_near(at));
        let y = self.stated_height(self.pods[index]);
        let spec = &mut self.scenario.pods[index];
        spec.x = Draw::Fixed(self.pods[index].x);
        spec.y = y;
        self.seat_pods();
        self.fix_landform();
    }

    /// Stands the pods on the ground as pads have levelled it.
    pub(super) fn seat_pods(&mut self) {
        if self.pods.is_empty() {
            return;
        }
        let ground = self.shown_ground();
        for index in 0..self.pods.len() {
            let was = self.pods[index];
            self.pods[index] = nearest_height(was, ground.floors(was.x).into_iter());
            if !self.scenario.pods[index].x.is_range() {
                let y = self.stated_height(tidy(self.pods[index]));
                self.scenario.pods[index].y = y.or(self.scenario.pods[index].y);
            }
        }
    }

    pub(super) fn remove_pod(&mut self, index: usize) {
        self.pods.remove(index);
        self.scenario.pods.remove(index);
        self.drop_conditions(|_, stage| {
            let others = stage.deliver.filter(|&number| number != index + 1);
            stage.deliver = others.map(|number| number - usize::from(number > index));
        });
    }
}
