//! One drawn flight: its ground, its start, and the judge of each of its ticks.

use std::sync::{Arc, OnceLock};

use super::contact::{Contact, sweep};
use super::globe::Globe;
use super::ground::{Ground, Pad};
use super::outcome::{Ending, Outcome, Touchdown};
use super::route::Routes;
use super::shape::{FEET, LEG_M, REACH_M};
use super::system::{System, unrolled};
use super::tick::{Craft, TICKS_PER_SECOND};
use crate::math::geometry::{Point, point};
use crate::math::lanes::lane_struct;
use crate::math::real::Real;
use crate::scenario::Scenario;

/// The ground of either kind of world.
#[derive(Debug, Clone, PartialEq)]
pub enum Land {
    Flat(Arc<Ground>),
    Round(Arc<[Globe]>),
}

/// Pilots and fitness know only flat ground. So a round world's site also holds a chart of it, unrolled
/// round the target, and there `ground`, `target`, `origin` and `start` are all on that chart.
#[derive(Debug, Clone)]
pub struct FlightSetup {
    pub scenario: Arc<Scenario>,
    pub system: Option<Arc<System>>,
    pub ground: Arc<Ground>,
    /// The pad that pilots make for.
    pub target: Pad,
    /// Flights are flown in `f32` from here, close to the target, where slow motion matters most.
    pub origin: Point,
    pub start: Craft<f32>,
    pub gust_phase: f32,
    pub last_tick: u32,
    routes: OnceLock<Arc<Routes>>,
}

lane_struct! {
    /// A box, measured from the origin, inside which a craft can neither touch ground nor be lost.
    pub struct ClearAir {
        left,
        right,
        floor,
        roof,
    }
}

impl<R: Real> ClearAir<R> {
    #[inline(always)]
    pub fn holds(&self, craft: &Craft<R>) -> R::Mask {
        let lowest = craft.y - (craft.sin.abs() + craft.cos.abs()).times(LEG_M);
        craft.x.above(self.left)
            & craft.x.below(self.right)
            & lowest.above(self.floor)
            & craft.y.below(self.roof)
    }
}

/// The pad that a craft's drift is taking it toward: the nearest to where it is halfway through a fall.
pub fn natural_target(ground: &Ground, gravity: f64, craft: &Craft<f64>) -> Pad {
    let height = (craft.y - ground.surface(craft.x)).max(0.0);
    let lead_s = (0.5 * (2.0 * height / gravity.max(1e-3)).sqrt()).min(30.0);
    let fallback = Pad { centre: ground.points()[0], width: 0.0, multiplier: 1.0 };
    ground.nearest_pad(craft.x + lead_s * craft.vx).copied().unwrap_or(fallback)
}

impl FlightSetup {
    pub fn new(scenario: Arc<Scenario>, ground: Arc<Ground>, start: &Craft<f64>, gust_phase: f32) -> Self {
        let target = natural_target(&ground, scenario.world.gravity, start);
        // Whole metres, so that a start given in round numbers is held exactly.
        let origin = target.centre.round();
        let start = start.seen_from(origin);
        let last_tick = (scenario.world.time_limit * TICKS_PER_SECOND).round() as u32;
        Self {
            scenario,
            system: None,
            ground,
            target,
            origin,
            start,
            gust_phase,
            last_tick,
            routes: OnceLock::new(),
        }
    }

    pub fn round(scenario: Arc<Scenario>, system: System) -> Self {
        let (chart, start) = match system.target {
            Some(spot) => (
                system.globes[spot.body].unrolled(&spot),
                unrolled(&system.craft, &system.bodies[spot.body], &spot),
            ),
            None => (Ground::new(vec![Point::ZERO, Point::X], Vec::new()), system.craft),
        };
        Self { system: Some(Arc::new(system)), ..Self::new(scenario, Arc::new(chart), &start, 0.0) }
    }

    pub fn land(&self) -> Land {
        self.system
            .as_ref()
            .map_or_else(|| Land::Flat(self.ground.clone()), |system| Land::Round(system.globes.clone()))
    }

    /// At the target.
    pub fn gravity(&self) -> f64 {
        let Some(system) = &self.system else { return self.scenario.world.gravity };
        system.target.map_or(0.0, |spot| system.bodies[spot.body].mu / (spot.level * spot.level))
    }

    /// In the world's coordinates.
    pub fn first_craft(&self) -> Craft<f64> {
        self.system.as_ref().map_or_else(|| self.in_world(&self.start), |system| system.craft)
    }

    /// Where the origin is in the world as the flight begins.
    pub fn anchor(&self) -> Point {
        let spot = self.system.as_ref().and_then(|system| Some((system, system.target?)));
        spot.map_or(self.origin, |(system, spot)| system.bodies[spot.body].at + spot.offset())
    }

    pub fn in_world(&self, craft: &Craft<f32>) -> Craft<f64> {
        let craft = craft.map(f64::from);
        Craft { x: craft.x + self.origin.x, y: craft.y + self.origin.y, ..craft }
    }

    pub fn start_position(&self) -> Point {
        self.in_world(&self.start).position()
    }

    /// The length of the shortest way through the air to the target.
    pub fn way_to_target(&self, from: Point) -> f64 {
        let goal = self.target.centre + point(0.0, LEG_M);
        self.routes.get_or_init(|| Arc::new(Routes::toward(&self.ground, goal))).length_from(from)
    }

    /// Whether the tick from `before` to `after` ended the flight.
    pub fn judge(&self, before: &Craft<f32>, after: &Craft<f32>) -> Option<Ending> {
        let (before, after) = (self.in_world(before), self.in_world(after));
        if let Some(contact) = sweep(&self.ground, &before, &after) {
            return Some(self.judge_contact(&contact, before.toward(&after, contact.fraction)));
        }
        let ends = self.ground.bounds();
        if after.y > self.scenario.world.ceiling || !(ends.min.x..=ends.max.x).contains(&after.x) {
            Some(self.ending(Outcome::Lost, after))
        } else {
            (after.ticks >= f64::from(self.last_tick)).then(|| self.ending(Outcome::Timeout, after))
        }
    }

    fn judge_contact(&self, contact: &Contact, craft: Craft<f64>) -> Ending {
        let touchdown = Touchdown::of(&craft, contact.by_foot, self.ground.edge(contact.segment));
        if let Some(cause) = touchdown.fault(&self.scenario.landing) {
            return self.ending(Outcome::Crashed(cause), craft);
        }
        let (a, b) = self.ground.segment(contact.segment);
        let stands_on = |pad: &&Pad| {
            let on_surface = a.y == pad.centre.y && b.y == pad.centre.y && pad.spans(contact.at.x);
            on_surface && FEET.iter().all(|&foot| pad.spans(craft.place(foot).x))
        };
        match self.ground.pads().iter().find(stands_on) {
            Some(pad) => Ending { multiplier: pad.multiplier, ..self.ending(Outcome::Landed, craft) },
            None => self.ending(Outcome::OffPad, craft),
        }
    }

    pub(super) fn ending(&self, outcome: Outcome, craft: Craft<f64>) -> Ending {
        let distance = self.ground.nearest_pad(craft.x).map_or(0.0, |pad| (pad.centre.x - craft.x).abs());
        Ending { outcome, craft, local: craft, distance, multiplier: 1.0, damage: Default::default() }
    }

    /// A box around the craft that spares its next ticks from being judged. Too close to rock, it is empty.
    pub fn clear_air(&self, craft: &Craft<f32>) -> ClearAir<f32> {
        let at = self.origin + point(craft.x.into(), craft.y.into());
        let (bounds, ceiling) = (self.ground.bounds(), self.scenario.world.ceiling);
        let (mut left, mut right, mut floor, mut roof) = (bounds.min.x, bounds.max.x, bounds.max.y, ceiling);
        if at.y < bounds.max.y + 4.0 * REACH_M {
            let reach =
                self.ground.below(at).map_or(0.0, |(_, height)| at.y - height - LEG_M).clamp(0.5, 50.0);
            let [under, over] = self.ground.floor_and_roof(at, reach + REACH_M);
            (left, right) = (left.max(at.x - reach), right.min(at.x + reach));
            (floor, roof) = (under.max(bounds.min.y), roof.min(over - REACH_M));
        }
        // Each side moves inward by more than `f32` can round it.
        let inward = |value: f64, sign: f64| (value + sign * (2e-3 + value.abs() * 1e-6)) as f32;
        let air = ClearAir {
            left: inward(left - self.origin.x, 1.0),
            right: inward(right - self.origin.x, -1.0),
            floor: inward(floor - self.origin.y, 1.0),
            roof: inward(roof - self.origin.y, -1.0),
        };
        if air.holds(craft) { air } else { ClearAir::default() }
    }
}
