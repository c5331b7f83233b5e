//! Gravity and ground, whichever kind of world has them. Callers ask it for what they need, and only what
//! draws or stores the ground itself has to tell the kinds apart.

use super::craft::shape::{FEET, HULL};
use super::craft::tick::Craft;
use super::flat::world::FlatWorld;
use super::round::globe::Globe;
use super::round::gravity::Body;
use super::round::horizon::Horizon;
use super::round::world::RoundWorld;
use super::terrain::ground::Ground;
use crate::math::geometry::Point;

/// A place at one instant. Each kind finds its own contacts, for `Touchdown::judge`.
#[derive(Debug, Clone, PartialEq)]
pub enum World {
    Flat(FlatWorld),
    Round(RoundWorld),
}

impl World {
    pub fn flat_ground(&self) -> Option<&Ground> {
        if let Self::Flat(world) = self { Some(&world.ground) } else { None }
    }

    pub fn round(&self) -> Option<&RoundWorld> {
        if let Self::Round(world) = self { Some(world) } else { None }
    }

    /// Whether a craft can coast for ever here, which makes flights long and speeds high.
    pub fn has_orbits(&self) -> bool {
        self.round().is_some()
    }

    pub fn globes(&self) -> &[Globe] {
        self.round().map_or(&[], |world| &world.globes)
    }

    pub fn bodies(&self) -> &[Body] {
        self.round().map_or(&[], |world| &world.bodies)
    }

    /// The same world at another instant, given the place and velocity of each body.
    pub fn with_bodies_at(&self, motions: impl Iterator<Item = (Point, Point)>) -> Self {
        let mut world = self.clone();
        if let Self::Round(RoundWorld { bodies, .. }) = &mut world {
            bodies.iter_mut().zip(motions).for_each(|(body, motion)| (body.at, body.velocity) = motion);
        }
        world
    }

    pub fn gravity_at(&self, at: Point) -> Point {
        match self {
            Self::Flat(world) => Point::NEG_Y * world.gravity,
            Self::Round(world) => world.bodies.iter().map(|body| body.pull_on(at)).sum(),
        }
    }

    pub fn horizon_at(&self, at: Point) -> Horizon {
        self.round().map_or(Horizon::FLAT, |world| world.horizon_at(at))
    }

    pub fn is_rock(&self, at: Point) -> bool {
        match self {
            Self::Flat(world) => world.ground.is_rock(at),
            Self::Round(world) => world.is_rock(at),
        }
    }

    /// How far along a short segment the ground is first met.
    pub fn first_hit(&self, from: Point, to: Point) -> Option<f64> {
        match self {
            Self::Flat(world) => world.ground.first_hit(from, to),
            Self::Round(world) => world.first_hit(from, to),
        }
    }

    /// The ends of the stretch of ground under a point.
    pub fn segment_below(&self, at: Point) -> Option<[Point; 2]> {
        match self {
            Self::Flat(world) => world.ground.below(at).map(|(index, _)| world.ground.segment(index).into()),
            Self::Round(world) => world.segment_below(at),
        }
    }

    /// It is measured straight down from the lowest part of the craft, and is infinite in empty space.
    pub fn altitude(&self, craft: &Craft<f64>) -> f64 {
        let height = |part| match self {
            Self::Flat(world) => world.height_of(craft.place(part), craft.y),
            Self::Round(world) => world.height_of(craft.place(part)),
        };
        FEET.into_iter().chain(HULL.corners()).map(height).fold(f64::INFINITY, f64::min).max(0.0)
    }

    /// The spot of ground that a craft at `at` is touching, and whether that is on a pad.
    pub fn ground_touched(&self, at: Point) -> Option<(Point, bool)> {
        match self {
            Self::Flat(FlatWorld { ground, .. }) => {
                let spot = ground.nearest(at).0;
                Some((spot, ground.pads().iter().any(|pad| pad.spans(spot.x) && pad.centre.y == spot.y)))
            }
            Self::Round(world) => world.ground_touched(at),
        }
    }

    /// Every corner of the ground. The outline of an island or a body runs clockwise, and back to its first.
    pub fn outline(&self) -> impl Iterator<Item = Point> {
        let round =
            self.globes().iter().zip(self.bodies()).flat_map(|(globe, body)| {
                (0..=globe.corners).map(move |corner| body.at + globe.corner(corner))
            });
        let islands = self.flat_ground().into_iter().flat_map(Ground::islands);
        let closed = islands.flat_map(|island| island.iter().chain(island.first()));
        self.flat_ground().into_iter().flat_map(Ground::points).chain(closed).copied().chain(round)
    }
}
