//! The sandbox's world as it stands, to be changed and set going again. Every change begins a new flight
//! from a scenario that holds the present state, so what is flown is always a scenario that can be saved.

use std::collections::VecDeque;
use std::sync::Arc;

use crate::error::{Result, refuse};
use crate::math::geometry::Point;
use crate::scenario::{BodySpec, Draw, MAX_BODIES, Scenario, Start};
use crate::sim::craft::tick::Craft;
use crate::sim::episode::Episode;
use crate::sim::round::gravity::{Body, G};
use crate::sim::round::world::RoundWorld;
use crate::sim::setup::FlightSetup;
use crate::sim::setup::sampler::FlightSampler;

/// A new body pulls this hard at its surface for each metre of its radius, as the presets' planet does.
const PULL_PER_METRE: f64 = 0.01;
const RELIEF: f64 = 0.07;
/// A new craft starts this many radii from the heaviest body's centre, or further if that is taken.
const NEW_ORBIT: f64 = 1.9;

#[derive(Clone)]
pub struct Member {
    pub spec: BodySpec,
    /// Its number in the flight that is under way, if it is in that.
    index_in_flight: Option<usize>,
    /// Where it has been, oldest first.
    pub trail: VecDeque<Point>,
}

#[derive(Clone)]
pub struct Cosmos {
    pub scenario: Scenario,
    pub members: Vec<Member>,
    pub craft: Craft<f64>,
    /// The craft is not the one in the flight that is under way.
    is_craft_new: bool,
}

impl Member {
    pub fn new(at: Point, velocity: Point, radius: f64, seed: u64) -> Self {
        let mass = PULL_PER_METRE * radius * radius * radius / G;
        let spec = BodySpec {
            mass,
            radius,
            relief: RELIEF * radius,
            seed: Some(seed.cast_signed()),
            ..BodySpec::default()
        };
        let mut member = Self { spec, index_in_flight: None, trail: VecDeque::new() };
        member.set(at, velocity);
        member
    }

    pub fn body(&self) -> Body {
        Body::of(&self.spec)
    }

    pub fn set(&mut self, at: Point, velocity: Point) {
        (self.spec.x, self.spec.y, self.spec.vx, self.spec.vy) = (at.x, at.y, velocity.x, velocity.y);
    }
}

impl Cosmos {
    pub fn of(setup: &FlightSetup) -> Self {
        let world = setup.world();
        let member = |(spec, globe): (&BodySpec, &crate::sim::round::globe::Globe)| {
            // Pads are written out, so that none appears or goes as bodies come and go.
            let usual = globe.pads.iter().map(|_| spec.usual_pad()).collect();
            let spec = BodySpec {
                pads: spec.pads.clone().or(Some(usual)),
                seed: Some(globe.seed.cast_signed()),
                ..spec.clone()
            };
            Member { spec, index_in_flight: Some(globe.index), trail: VecDeque::new() }
        };
        let members = setup.scenario.bodies.iter().flatten().zip(world.globes()).map(member).collect();
        Self {
            scenario: Scenario::clone(&setup.scenario),
            members,
            craft: setup.first_craft(),
            is_craft_new: false,
        }
    }

    pub fn catch_up(&mut self, episode: &Episode) {
        self.craft = episode.round_flight().map_or(self.craft, |flight| flight.craft);
        self.members
            .iter_mut()
            .zip(episode.world().bodies())
            .for_each(|(member, body)| member.set(body.at, body.velocity));
    }

    pub fn add(&mut self, mut member: Member) -> Result<()> {
        if self.members.len() >= MAX_BODIES {
            refuse!("There is room for only {MAX_BODIES} bodies.");
        }
        member.spec.pads.get_or_insert_default();
        self.members.push(member);
        Ok(())
    }

    pub fn member_at(&self, at: Point, margin_m: f64) -> Option<usize> {
        self.members.iter().position(|member| member.body().at.distance(at) < member.spec.radius + margin_m)
    }

    /// Joins one pair of bodies that touch, keeping their mass, momentum and volume. Says if there was one.
    pub fn merge(&mut self) -> bool {
        let bodies: Vec<Body> = self.members.iter().map(Member::body).collect();
        let touch = |a: &Body, b: &Body| a.at.distance(b.at) < a.radius + b.radius;
        let mut pairs = (0..bodies.len()).flat_map(|second| (0..second).map(move |first| [first, second]));
        let Some(mut pair) = pairs.find(|&[first, second]| touch(&bodies[first], &bodies[second])) else {
            return false;
        };
        pair.sort_by(|&a, &b| bodies[b].mu.total_cmp(&bodies[a].mu));
        let ([large, small], gone) = (pair.map(|index| bodies[index]), self.members[pair[1]].spec.mass);
        let (share, kept) = (small.mu / (large.mu + small.mu).max(1e-300), &mut self.members[pair[0]]);
        kept.set(large.at.lerp(small.at, share), large.velocity.lerp(small.velocity, share));
        kept.spec.mass += gone;
        kept.spec.radius = libm::cbrt(large.radius.powi(3) + small.radius.powi(3));
        self.members.remove(pair[1]);
        true
    }

    /// Puts the craft in a circular orbit round the heaviest body, clear of them all.
    pub fn new_craft(&mut self) {
        let heaviest = self.members.iter().map(Member::body).max_by(|a, b| a.mu.total_cmp(&b.mu));
        let (at, velocity) = heaviest.map_or((self.craft.position(), Point::ZERO), |body| {
            let mut reach = NEW_ORBIT * body.radius + 10.0;
            while self.member_at(body.at + Point::Y * reach, 0.3 * reach).is_some() {
                reach *= 1.2;
                if reach > 50.0 * body.radius + 1e3 {
                    break;
                }
            }
            (body.at + Point::Y * reach, body.velocity + Point::X * (body.mu / reach).sqrt())
        });
        self.craft = Craft::default().moved(at, velocity).turned_to(0.0);
        self.is_craft_new = true;
    }

    pub fn scenario(&self) -> Scenario {
        let [x, y, vx, vy, angle] =
            [self.craft.x, self.craft.y, self.craft.vx, self.craft.vy, self.craft.angle].map(Draw::Fixed);
        Scenario {
            start: Start { pad: None, x, y: Some(y), altitude: None, vx, vy, angle, room_to_stop: false },
            bodies: Some(self.members.iter().map(|member| member.spec.clone()).collect()),
            stages: Vec::new(),
            ..self.scenario.clone()
        }
    }

    /// The flight that takes over from `earlier`, with its tank, its astronaut and its flags. A craft that a
    /// body has swallowed is replaced.
    pub fn next_episode(&mut self, earlier: &Episode) -> Result<Episode> {
        let specs: Vec<BodySpec> = self.members.iter().map(|member| member.spec.clone()).collect();
        FlightSampler::new(self.scenario())?;
        let world = RoundWorld::new(&specs, std::iter::repeat(0))?;
        let new_index = |old| self.members.iter().position(|member| member.index_in_flight == Some(old));
        let setup = FlightSetup::round(self.scenario().into(), world, Craft { ticks: 0.0, ..self.craft });
        let episode = Episode::taking_over(Arc::new(setup), earlier, !self.is_craft_new, new_index);
        if !self.is_craft_new && !episode.is_parked() && episode.world().is_rock(self.craft.position()) {
            self.new_craft();
            return self.next_episode(earlier);
        }
        self.is_craft_new = false;
        self.members.iter_mut().enumerate().for_each(|(index, member)| member.index_in_flight = Some(index));
        Ok(episode)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::geometry::point;
    use crate::pilot::{Controller, Pilot};
    use crate::sim::craft::commands::Commands;
    use crate::sim::round::globe::Spot;
    use crate::store::scenario;
    use crate::store::scenario::builtin;

    #[test]
    fn bodies_that_touch_become_one_with_the_same_mass_and_momentum() {
        let mut cosmos = Cosmos::of(&builtin("empty-space").unwrap().showcase(0).unwrap());
        cosmos.add(Member::new(point(500.0, 0.0), point(9.0, 0.0), 10.0, 1)).unwrap();
        cosmos.add(Member::new(point(531.0, 0.0), Point::ZERO, 20.0, 2)).unwrap();
        assert!(!cosmos.merge());
        cosmos.members[0].spec.x += 2.0;
        assert!(cosmos.merge());
        let [Member { spec: spec @ BodySpec { seed: Some(2), .. }, .. }] = &cosmos.members[..] else {
            panic!("the larger should be left")
        };
        assert!(
            (spec.vx - 1.0).abs() < 1e-12
                && (spec.mass * G - 90.0).abs() < 1e-9
                && (spec.radius.powi(3) - 9e3).abs() < 1e-6
        );
    }

    /// A flight on the tiny moon, with a flag planted and the astronaut outside.
    fn exploring() -> (Cosmos, Episode) {
        let setup = Arc::new(builtin("tiny-moon").unwrap().showcase(3).unwrap());
        let (mut cosmos, mut episode) = (Cosmos::of(&setup), Episode::new(setup.clone()));
        let mut controller = Controller::new(Arc::new(Pilot::autopilot()), &setup);
        episode.finish(|episode| controller.commands(episode));
        for (ticks, r#use, walk) in [(60, 0.0, 0.0), (1, 1.0, 0.0), (200, 0.0, 1.0), (1, 1.0, 0.0)] {
            (0..ticks).for_each(|_| _ = episode.step(Commands { r#use, walk, ..Commands::default() }));
        }
        cosmos.catch_up(&episode);
        (cosmos, episode)
    }

    #[test]
    fn a_merge_far_away_leaves_the_tank_the_astronaut_and_the_flag() {
        let (mut cosmos, before) = exploring();
        // Ahead of the moon in the list, so that its number changes twice.
        for x in [9_000.0, 9_010.0] {
            cosmos.add(Member::new(point(x, 0.0), Point::ZERO, 10.0, 1)).unwrap();
            cosmos.members.rotate_right(1);
        }
        let added = cosmos.next_episode(&before).unwrap();
        assert!(cosmos.merge());
        let mut after = cosmos.next_episode(&added).unwrap();
        (0..50).for_each(|_| _ = after.step(Commands::default()));
        assert_eq!(after.mission.stand.unwrap().body, 1);
        let [before, after] = [&before, &after].map(|episode| episode.round_flight().unwrap());
        assert!(before.craft.fuel_used > 0.0 && after.craft.fuel_used == before.craft.fuel_used);
        assert_eq!(after.flags, [Spot { body: 1, ..before.flags[0] }]);
        let [was, is] = [before, after].map(|flight| flight.walker.unwrap());
        assert!(is.body == 1 && is.offset.distance(was.offset) < 1.0);
    }

    #[test]
    fn a_saved_sandbox_has_the_same_ground_with_any_seed() {
        let (mut cosmos, episode) = exploring();
        cosmos.add(Member::new(point(900.0, 0.0), Point::ZERO, 40.0, u64::MAX - 5)).unwrap();
        cosmos.new_craft();
        let flown = cosmos.next_episode(&episode).unwrap().world();
        let saved = scenario::parse("saved", &scenario::to_toml(&cosmos.scenario()).unwrap()).unwrap();
        assert!(saved.showcase(77).unwrap().world() == flown);
    }
}
