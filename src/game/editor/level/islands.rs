//! A level's islands, which carry whatever stands on them.

use super::{Edited, Level, floors, nearest_height, tidy};
use crate::math::geometry::Point;
use crate::sim::terrain::ground::clockwise;

/// The indices of what stands on an island.
struct Riders {
    pads: Vec<usize>,
    pods: Vec<usize>,
    turrets: Vec<usize>,
}

impl Level {
    pub fn islands(&self) -> &[Vec<Point>] {
        &self.islands
    }

    /// The island whose top is the nearest floor to a point.
    pub(super) fn island_under(&self, at: Point) -> Option<usize> {
        if self.islands.is_empty() {
            return None;
        }
        let floor = self.floor_near(at).y;
        self.islands.iter().position(|island| floors(island, at.x).any(|height| height == floor))
    }

    /// The island whose rock a point is in.
    pub fn island_at(&self, at: Point) -> Option<usize> {
        let contains = |island: &Vec<Point>| {
            let edges = island.iter().zip(island.iter().cycle().skip(1));
            let passes_over = |&(a, b): &(&Point, &Point)| {
                (a.x <= at.x) != (b.x <= at.x) && ((*b - *a).perp_dot(at - *a) < 0.0) == (a.x < b.x)
            };
            edges.filter(passes_over).count() % 2 == 1
        };
        self.islands.iter().position(contains)
    }

    fn riders(&self, island: usize) -> Riders {
        let among = |places: Vec<Point>| {
            (0..places.len()).filter(|&index| self.island_under(places[index]) == Some(island)).collect()
        };
        Riders {
            pads: among(self.pads.iter().map(|pad| pad.centre).collect()),
            pods: among(self.pods.clone()),
            turrets: among(self.scenario.turrets.iter().map(|turret| self.turret_place(turret)).collect()),
        }
    }

    fn write_islands(&mut self) {
        let corners = |island: &Vec<Point>| island.iter().map(|at| at.to_array()).collect();
        self.scenario.terrain.islands = self.islands.iter().map(corners).collect();
    }

    pub fn add_island(&mut self, corners: Vec<Point>) {
        // A turret with no height stands on the topmost rock, and must not jump onto the new island.
        for index in 0..self.scenario.turrets.len() {
            self.place_turret(index, self.turret_place(&self.scenario.turrets[index]));
        }
        self.islands.push(clockwise(corners.into_iter().map(tidy).collect()));
        self.write_islands();
        self.settle(false);
    }

    pub fn reshape_island(&mut self, index: usize, corners: Vec<Point>) {
        self.replace_island(index, corners, Point::ZERO);
    }

    pub fn move_island(&mut self, index: usize, by: Point) {
        let by = by.round();
        self.replace_island(index, self.islands[index].iter().map(|at| *at + by).collect(), by);
    }

    /// What stood on it is moved by `shift`, and stood on it again.
    fn replace_island(&mut self, index: usize, corners: Vec<Point>, shift: Point) {
        let Riders { pads, pods, turrets } = self.riders(index);
        let turrets: Vec<_> = turrets
            .into_iter()
            .map(|turret| (turret, self.turret_place(&self.scenario.turrets[turret])))
            .collect();
        self.islands[index] = clockwise(corners.into_iter().map(tidy).collect());
        self.write_islands();
        for pad in pads {
            let at = self.pads[pad].centre + shift;
            let is_carried = shift != Point::ZERO;
            self.pads[pad].centre =
                if is_carried { at } else { nearest_height(at, floors(&self.islands[index], at.x)) };
        }
        pods.into_iter().for_each(|pod| self.place_pod(pod, self.pods[pod] + shift));
        turrets.into_iter().for_each(|(turret, at)| self.place_turret(turret, at + shift));
        self.settle(false);
    }

    /// What stands on it goes with it.
    pub(super) fn remove_island(&mut self, index: usize) -> Edited {
        let Riders { pads, pods, turrets } = self.riders(index);
        if pads.len() == self.pads.len() {
            return Err("A level needs a pad, and this island has the last one.");
        }
        pods.into_iter().rev().for_each(|pod| self.remove_pod(pod));
        turrets.into_iter().rev().for_each(|turret| self.remove_turret(turret));
        pads.into_iter().rev().try_for_each(|pad| self.remove_pad(pad))?;
        self.islands.remove(index);
        self.write_islands();
        Ok(())
    }
}
