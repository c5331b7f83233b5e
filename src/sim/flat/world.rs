//! Flat ground under even gravity, and the judging of a tick flown over it.

use std::sync::Arc;

use crate::math::geometry::Point;
use crate::scenario::{Landing, Scenario};
use crate::sim::craft::shape::FEET;
use crate::sim::craft::tick::Craft;
use crate::sim::mission::outcome::{Ending, Outcome, Touchdown};
use crate::sim::terrain::contact::{Contact, sweep};
use crate::sim::terrain::ground::{Ground, Pad};

/// The flat kind of `World`.
#[derive(Debug, Clone, PartialEq)]
pub struct FlatWorld {
    pub ground: Arc<Ground>,
    pub gravity: f64,
}

impl FlatWorld {
    /// The pad that a craft's drift is taking it toward: the nearest to where it is halfway through a fall.
    pub fn natural_target(&self, craft: &Craft<f64>) -> Pad {
        let ground = &self.ground;
        let height = (craft.y - ground.surface(craft.x)).max(0.0);
        let lead_s = (0.5 * (2.0 * height / self.gravity.max(1e-3)).sqrt()).min(30.0);
        let fallback = Pad { centre: ground.points()[0], width: 0.0, multiplier: 1.0 };
        ground.nearest_pad(craft.x + lead_s * craft.vx).copied().unwrap_or(fallback)
    }

    /// The height of a part of a craft that is at `craft_y`. Looking from that level finds the ground even
    /// under a foot that has just touched it.
    pub fn height_of(&self, part: Point, craft_y: f64) -> f64 {
        let below = self.ground.below(part.with_y(part.y.max(craft_y)));
        part.y - below.map_or_else(|| self.ground.surface(part.x), |(_, height)| height)
    }

    /// Whether the tick from `before` to `after` met the ground or left the world.
    pub fn judge(&self, scenario: &Scenario, before: &Craft<f64>, after: &Craft<f64>) -> Option<Ending> {
        if let Some(contact) = sweep(&self.ground, before, after) {
            return Some(self.judge_contact(
                &contact,
                before.toward(after, contact.fraction),
                &scenario.landing,
            ));
        }
        let ends = self.ground.bounds();
        let is_lost = after.y > scenario.world.ceiling || !(ends.min.x..=ends.max.x).contains(&after.x);
        is_lost.then(|| self.ending(Outcome::Lost, *after))
    }

    fn judge_contact(&self, contact: &Contact, craft: Craft<f64>, limits: &Landing) -> Ending {
        let (a, b) = self.ground.segment(contact.segment);
        let stands_on = |pad: &&Pad| {
            let on_surface = a.y == pad.centre.y && b.y == pad.centre.y && pad.spans(contact.at.x);
            on_surface && FEET.iter().all(|&foot| pad.spans(craft.place(foot).x))
        };
        let pad_multiplier = self.ground.pads().iter().find(stands_on).map(|pad| pad.multiplier);
        Touchdown::of(&craft, contact.by_foot, b - a).judge(
            limits,
            pad_multiplier,
            craft,
            self.pad_distance(&craft),
        )
    }

    pub fn ending(&self, outcome: Outcome, craft: Craft<f64>) -> Ending {
        Ending::new(outcome, craft, self.pad_distance(&craft))
    }

    fn pad_distance(&self, craft: &Craft<f64>) -> f64 {
        self.ground.nearest_pad(craft.x).map_or(0.0, |pad| (pad.centre.x - craft.x).abs())
    }
}
