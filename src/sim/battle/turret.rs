//! A gun that looks, turns and fires: on the ground, on an airship or on the craft.

use super::shot::{Launcher, Motion};
use super::targets::{FieldOfView, TargetId};
use crate::math::geometry::Point;
use crate::math::real::{Real, normal_degrees};
use crate::math::vectors::bearing;
use crate::scenario::{Scenario, Side, TurretSpec};
use crate::sim::craft::tick::TICK_S;
use crate::sim::terrain::ground::Ground;

/// A ground turret's pivot is this far from the rock, and it is hit within this radius.
pub const STAND_M: f64 = 3.0;
pub const RADIUS_M: f64 = 4.0;
/// It is on target within this many degrees.
const ON_TARGET: f64 = 0.4;
const RECOIL_S: f64 = 0.5;
const CRAFT_TURN_RATE: f64 = 240.0;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Base {
    /// Its pivot, and the way out of the rock there.
    Ground(Point, Point),
    /// Which one, and metres toward its bow and above its axis.
    Airship(usize, Point),
    Craft,
}

/// What never changes about a turret.
#[derive(Debug, Clone, PartialEq)]
pub struct Mount {
    pub spec: TurretSpec,
    pub base: Base,
    pub side: Side,
    pub weapons: Vec<usize>,
}

/// Those on the ground, those on airships, and last the craft's.
pub fn mounts(scenario: &Scenario, ground: &Ground) -> Vec<Mount> {
    let mount = |spec: &TurretSpec, base, side| Mount {
        spec: spec.clone(),
        base,
        side,
        weapons: scenario.weapon_named(&spec.weapon).into_iter().collect(),
    };
    let on_ground = scenario.turrets.iter().map(|spec| {
        let x = spec.x.middle();
        let (foot, segment) = ground.nearest(Point::new(x, spec.y.unwrap_or_else(|| ground.surface(x))));
        let out = ground.edge(segment).perp().normalize_or(Point::Y);
        mount(spec, Base::Ground(foot + out * STAND_M, out), Side::Hostile)
    });
    let on_ships = scenario.airships.iter().enumerate().flat_map(|(index, ship)| {
        ship.turrets.iter().map(move |spec| {
            mount(
                spec,
                Base::Airship(index, Point::new(spec.x.middle(), spec.y.unwrap_or(ship.radius()))),
                ship.side,
            )
        })
    });
    let combat = scenario.combat.clone().unwrap_or_default();
    let all_round = TurretSpec {
        arc: 180.0,
        cone: 180.0,
        sweep: 0.0,
        turn_rate: CRAFT_TURN_RATE,
        facing: 180.0,
        ..TurretSpec::default()
    };
    let craft = Mount {
        spec: TurretSpec { range: combat.range, ..all_round },
        base: Base::Craft,
        side: Side::Own,
        weapons: combat.weapons.iter().filter_map(|name| scenario.weapon_named(name)).collect(),
    };
    on_ground.chain(on_ships).chain([craft]).collect()
}

#[derive(Debug, Clone, PartialEq)]
pub struct Turret {
    pub motion: Motion,
    /// The barrel's, in the world.
    pub angle: f64,
    pub hull: f64,
    pub launchers: Vec<Launcher>,
    pub tracked: Option<TargetId>,
    pub is_on_target: bool,
    /// From 1 as it fires to 0.
    pub recoil: f64,
    /// It has nothing left to do but `sweep`: it is loaded, at rest and on no target.
    pub is_idle: bool,
    /// Which way it is sweeping.
    sweeping: f64,
}

impl Turret {
    pub fn new(mount: &Mount, scenario: &Scenario) -> Self {
        let launcher = |&weapon: &usize| Launcher::new(weapon, scenario);
        Self {
            motion: (if let Base::Ground(at, _) = mount.base { at } else { Point::ZERO }, Point::ZERO),
            angle: normal_degrees(mount.spec.facing),
            hull: mount.spec.hull,
            launchers: mount.weapons.iter().map(launcher).collect(),
            tracked: None,
            is_on_target: false,
            recoil: 0.0,
            is_idle: false,
            sweeping: 1.0,
        }
    }

    pub fn field_of_view(&self, spec: &TurretSpec) -> FieldOfView {
        FieldOfView { from: self.motion.0, facing: self.angle, cone: spec.cone, range: spec.range }
    }

    /// One tick's turning: toward an aim, or without one, to and fro along its arc.
    pub fn lay(&mut self, spec: &TurretSpec, aim: Option<Point>) {
        self.recoil = (self.recoil - TICK_S / RECOIL_S).at_least(0.0);
        self.is_on_target = false;
        let Some(aim) = aim.map(bearing) else { return self.sweep(spec) };
        let off = normal_degrees(self.angle - spec.facing);
        let wanted = if spec.arc >= 180.0 {
            off + normal_degrees(aim - self.angle)
        } else {
            normal_degrees(aim - spec.facing)
        };
        self.is_on_target = (wanted - self.turn(spec, [off, wanted], spec.turn_rate)).abs() < ON_TARGET;
    }

    #[inline]
    pub fn sweep(&mut self, spec: &TurretSpec) {
        let off = normal_degrees(self.angle - spec.facing);
        if spec.arc < 180.0 && off * self.sweeping >= spec.arc - 1e-9 {
            self.sweeping = -self.sweeping;
        }
        self.turn(spec, [off, off + 90.0 * self.sweeping], spec.sweep.at_most(spec.turn_rate));
    }

    /// From one angle off its facing toward another. Returns the one that it reaches.
    #[inline]
    fn turn(&mut self, spec: &TurretSpec, [off, wanted]: [f64; 2], rate: f64) -> f64 {
        let turned = off + (wanted - off).within(rate * TICK_S);
        let reached = if spec.arc >= 180.0 { turned } else { turned.within(spec.arc) };
        self.angle = normal_degrees(spec.facing + reached);
        reached
    }
}
