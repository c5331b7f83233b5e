//! The ground of a flight, prepared for drawing at any zoom.

use std::sync::{Arc, OnceLock};

use super::mission::{Layout, PodFacts};
use crate::math::geometry::{Point, Rect, height_on_line, point, simplified};
use crate::math::vectors::{bearing, signed_degrees, turned};
use crate::scenario::{AirshipSpec, Scenario, WeaponSpec};
use crate::sim::battle::Battle;
use crate::sim::battle::turret::Mount;
use crate::sim::craft::shape::LEG_M;
use crate::sim::recording::timeline::{EntityState, Role};
use crate::sim::round::world::RoundWorld;
use crate::sim::setup::FlightSetup;
use crate::sim::terrain::ground::Ground;
use crate::sim::world::World;

/// Ground with no more points than this is always drawn whole.
const FEW_POINTS: usize = 1_500;
const FINEST_TOLERANCE_M: f64 = 0.01;

/// What stays the same through a flight, for whatever draws it.
pub struct Scenery {
    /// The world as the flight begins.
    pub world: World,
    pub start: Point,
    /// The part of the world where the flight takes place, along axes turned clockwise by `roll`.
    pub extent: Rect,
    pub roll: f64,
    /// The mean height of the ground there, on which distant hills stand.
    pub horizon: f64,
    /// The air's density, in kg/m³.
    pub air: f64,
    pub forces: Option<Forces>,
    pub layout: Layout,
    /// Each is four times coarser than the one before, and is made when first seen.
    outlines: [OnceLock<Outline>; 12],
}

/// What never changes about a battle.
pub struct Forces {
    pub mounts: Arc<[Mount]>,
    pub airships: Vec<AirshipSpec>,
    pub weapons: Vec<WeaponSpec>,
    pub at_start: Vec<EntityState>,
}

impl Forces {
    fn of(scenario: &Scenario, ground: &Ground, start: Point) -> Option<Self> {
        let (battle, mut at_start) = (Battle::new(scenario, ground, (start, Point::ZERO))?, Vec::new());
        battle.entities(scenario, 0.0, |entity| at_start.push(entity));
        Some(Self {
            mounts: battle.mounts,
            airships: scenario.airships.clone(),
            weapons: scenario.weapons.clone(),
            at_start,
        })
    }
}

/// The ground at one level of detail.
pub struct Outline {
    pub line: Ground,
    /// They run from left to right.
    slabs: Vec<Slab>,
}

/// Rock between two vertical lines, under one segment and over another, or over nothing.
pub struct Slab {
    pub top: [Point; 2],
    pub bottom: Option<[f64; 2]>,
}

impl Scenery {
    pub fn of(setup: &FlightSetup) -> Arc<Self> {
        let ends = [setup.first_craft().position(), setup.target()];
        Self::with_pods(setup.world(), ends, &setup.scenario, PodFacts::of_pods(&setup.pods))
    }

    /// The flights have to share their ground, and there has to be at least one.
    pub fn of_all(setups: &[FlightSetup]) -> Arc<Self> {
        let ends = setups.iter().flat_map(|setup| [setup.first_craft().position(), setup.target()]);
        Self::including(Self::of(&setups[0]), ends)
    }

    /// A trail follows the craft's centre, and so ends a leg's length from the ground. This is where it would meet it.
    pub fn touch_point(&self, [before, end]: [Point; 2]) -> Point {
        let ways = [(end - before).normalize_or_zero(), -self.world.horizon_at(end).up];
        let mut reaches = ways.into_iter().map(|way| end + way * 2.5 * LEG_M);
        reaches.find_map(|to| Some(end.lerp(to, self.world.first_hit(end, to)?))).unwrap_or(end)
    }

    /// Widens the extent of scenery that is not yet shared.
    pub fn including(mut scenery: Arc<Self>, places: impl Iterator<Item = Point>) -> Arc<Self> {
        if let Some(Self { extent, roll, .. }) = Arc::get_mut(&mut scenery) {
            let all = Rect::around(places.map(|at| turned(at, -*roll)));
            *extent = extent.union(all.grown(0.05 * all.size().max_element()));
        }
        scenery
    }

    /// It has those of the scenario's pods whose place is not left to chance.
    pub fn new(world: World, start: Point, goal: Point, scenario: &Scenario) -> Arc<Self> {
        let pods = world.flat_ground().map(|ground| PodFacts::of_scenario(scenario, ground));
        Self::with_pods(world, [start, goal], scenario, pods.unwrap_or_default())
    }

    pub fn with_pods(
        world: World,
        [start, goal]: [Point; 2],
        scenario: &Scenario,
        pods: Vec<PodFacts>,
    ) -> Arc<Self> {
        let layout =
            world.flat_ground().map(|ground| Layout::new(scenario, ground, pods)).unwrap_or_default();
        let ((extent, horizon), roll) = match &world {
            World::Flat(flat) => (flat_extent(&flat.ground, start, goal, &layout), 0.0),
            World::Round(round) => {
                let (extent, roll) = round_extent(round, start, goal);
                ((extent, 0.0), roll)
            }
        };
        let forces = world.flat_ground().and_then(|ground| Forces::of(scenario, ground, start));
        let places = forces
            .iter()
            .flat_map(|forces| &forces.at_start)
            .filter(|entity| matches!(entity.role, Role::Airship | Role::Turret | Role::ArmedCraft));
        let extent =
            places.fold(extent, |extent, entity| extent.union(Rect::around([entity.pose.at]).grown(60.0)));
        Arc::new(Self {
            world,
            start,
            extent,
            roll,
            horizon,
            air: scenario.air.density,
            forces,
            layout,
            outlines: Default::default(),
        })
    }

    pub fn ground(&self) -> Option<&Ground> {
        self.world.flat_ground()
    }

    /// The outline of its flat ground, to within about `tolerance_m`.
    pub fn outline(&self, ground: &Ground, tolerance_m: f64) -> &Outline {
        let level = if ground.points().len() <= FEW_POINTS {
            0.0
        } else {
            (tolerance_m / FINEST_TOLERANCE_M).log(4.0)
        };
        let level = (level.max(0.0) as usize).min(self.outlines.len() - 1);
        self.outlines[level].get_or_init(|| {
            let tolerance = if level == 0 { 0.0 } else { FINEST_TOLERANCE_M * 4f64.powi(level as i32) };
            // An island too small to keep three corners keeps all of them.
            let island = |corners: &[Point]| {
                Some(simplified(corners, tolerance)).filter(|few| few.len() > 2).unwrap_or(corners.to_vec())
            };
            Outline::new(Ground::with_islands(
                simplified(ground.points(), tolerance),
                ground.islands().map(island).collect(),
                Vec::new(),
            ))
        })
    }
}

/// The extent comes with the mean height of the ground there.
fn flat_extent(ground: &Ground, start: Point, goal: Point, layout: &Layout) -> (Rect, f64) {
    let mut extent = Rect::around([start, goal].into_iter().chain(layout.places(ground)));
    if ground.is_roofed(goal) {
        extent = extent.union(Rect::around(ground.route(start, goal + point(0.0, LEG_M))));
    }
    let reach = extent.size().max_element().max(30.0);
    let across = |step: u32| extent.centre().x + reach * (f64::from(step) / 16.0 - 0.5) * 1.4;
    let horizon = (0..=16).map(|step| ground.surface(across(step))).sum::<f64>() / 17.0;
    extent.max.y = extent.max.y.max(ground.highest_between(extent.min.x, extent.max.x));
    extent.min.y = extent.min.y.min(horizon);
    // A mission's places mark out its width, while a single landing may swing wide of its two.
    let aside = if layout.places(ground).next().is_some() { 0.1 } else { 0.25 };
    (
        Rect { min: extent.min - point(aside, 0.04) * reach, max: extent.max + point(aside, 0.16) * reach },
        horizon,
    )
}

/// A flight over one small part of a body is seen level, with that roll. Any other takes in every body.
fn round_extent(world: &RoundWorld, start: Point, goal: Point) -> (Rect, f64) {
    let globes = || world.globes.iter().zip(world.bodies.iter().map(|body| body.at));
    let over = globes().find(|(globe, centre)| {
        let [from, to] = [start, goal].map(|at| at - *centre);
        signed_degrees(from, to).abs() < 50.0 && from.length().max(to.length()) < 1.25 * globe.radius
    });
    if let Some((globe, centre)) = over {
        let roll = bearing((start - centre).normalize_or_zero() + (goal - centre).normalize_or_zero());
        let ground = [bearing(start - centre), roll].map(|bearing| centre + globe.surface(bearing));
        let extent = Rect::around([start, goal].into_iter().chain(ground).map(|at| turned(at, -roll)));
        return (extent.grown(0.12 * extent.size().max_element().max(30.0)), roll);
    }
    let discs = globes().map(|(globe, centre)| Rect::around([centre]).grown(globe.top));
    let extent = discs.fold(Rect::around([start]), Rect::union);
    (extent.grown(0.08 * extent.size().max_element().max(600.0 * f64::from(world.globes.is_empty()))), 0.0)
}

impl Outline {
    fn new(line: Ground) -> Self {
        let mut slabs = Vec::new();
        let mut left = line.bounds().min.x;
        while let Some([_, right]) = line.column(left) {
            let middle = (left + right) / 2.0;
            let mut layers = Vec::new();
            line.segments_in(
                Rect { min: point(middle, f64::MIN), max: point(middle, f64::MAX) },
                |_, a, b| {
                    layers.extend((a.x != b.x).then(|| [left, right].map(|x| height_on_line(a, b, x))));
                },
            );
            // From the sky down, the layers are in turn the top and the bottom of rock.
            layers.sort_by(|a, b| (b[0] + b[1]).total_cmp(&(a[0] + a[1])));
            let slab = |pair: &[[f64; 2]]| Slab {
                top: [point(left, pair[0][0]), point(right, pair[0][1])],
                bottom: pair.get(1).copied(),
            };
            slabs.extend(layers.chunks(2).map(slab));
            left = right;
        }
        Self { line, slabs }
    }

    pub fn slabs_between(&self, left: f64, right: f64) -> &[Slab] {
        let slabs = &self.slabs[self.slabs.partition_point(|slab| slab.top[1].x < left)..];
        &slabs[..slabs.partition_point(|slab| slab.top[0].x <= right)]
    }
}
