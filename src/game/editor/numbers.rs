//! The numbers of a level and of its things, which are set in menus.

use crate::game::shell::menu::{Item, Step};
use crate::scenario::{Combat, Draw, Handling, PadSpec, PodSpec, Scenario, TurretSpec};

/// Wind needs air, and gets this much of it.
const USUAL_AIR: f64 = 2.0;

/// One number of a `T`. With no unit it is a switch.
pub struct Number<T> {
    label: &'static str,
    hint: &'static str,
    unit: &'static str,
    rungs: &'static [f64],
    get: fn(&T) -> f64,
    set: fn(&mut T, f64),
}

pub static LEVEL: [Number<Scenario>; 11] = [
    Number {
        label: "Gravity",
        hint: "The Moon has 1.62, Mars 3.71 and the Earth 9.81.",
        unit: " m/s²",
        rungs: &[0.3, 0.5, 0.8, 1.0, 1.35, 1.625, 2.0, 2.5, 3.0, 3.71, 5.0, 7.0, 9.81],
        get: |level| level.world.gravity,
        set: |level, value| level.world.gravity = value,
    },
    Number {
        label: "Wind",
        hint: "To the right, or to the left under zero. It brings air with it.",
        unit: " m/s",
        rungs: &[-40.0, -30.0, -20.0, -15.0, -10.0, -5.0, 0.0, 5.0, 10.0, 15.0, 20.0, 30.0, 40.0],
        get: |level| level.air.wind,
        set: |level, value| {
            (level.air.wind, level.air.density) =
                (value, if level.air.density > 0.0 { level.air.density } else { USUAL_AIR })
        },
    },
    Number {
        label: "Air",
        hint: "The thicker it is, the harder the wind pushes. Titan's is 5.3.",
        unit: " kg/m³",
        rungs: &[0.0, 0.5, 1.0, 2.0, 3.0, 5.3, 10.0],
        get: |level| level.air.density,
        set: |level, value| {
            level.air.density = value;
            if value == 0.0 {
                (level.air.wind, level.air.gusts) = (0.0, 0.0);
            }
        },
    },
    Number {
        label: "Thrust",
        hint: "Under 1, the engine cannot hold the full craft up.",
        unit: " × weight",
        rungs: &[1.1, 1.2, 1.35, 1.5, 1.85, 2.2, 2.6, 3.0, 4.0, 6.0],
        get: |level| level.craft.first_acceleration() / level.world.gravity.max(0.01),
        set: |level, value| {
            level.craft.thrust = (value * level.craft.full_mass() * level.world.gravity.max(0.01)).round()
        },
    },
    Number {
        label: "Fuel",
        hint: "A short tank makes a level hard.",
        unit: " kg",
        rungs: &[
            50.0, 100.0, 150.0, 200.0, 300.0, 400.0, 500.0, 700.0, 1_000.0, 1_500.0, 2_500.0, 5_000.0,
            10_000.0,
        ],
        get: |level| level.craft.fuel,
        set: |level, value| level.craft.fuel = value,
    },
    Number {
        label: "Dry mass",
        hint: "With the same engine, a heavier craft is slower to stop.",
        unit: " kg",
        rungs: &[500.0, 1_000.0, 2_000.0, 5_000.0, 8_000.0, 11_000.0, 13_500.0, 16_000.0, 20_000.0, 50_000.0],
        get: |level| level.craft.dry_mass,
        set: |level, value| level.craft.dry_mass = value,
    },
    Number {
        label: "Turning",
        hint: "How fast the craft turns.",
        unit: "°/s",
        rungs: &[15.0, 20.0, 30.0, 45.0, 60.0, 90.0, 120.0, 180.0],
        get: |level| level.craft.turn_rate,
        set: |level, value| level.craft.turn_rate = value,
    },
    Number {
        label: "Thrusters",
        hint: "With them the craft keeps its spin, and can slide sideways.",
        unit: "",
        rungs: &[0.0, 1.0],
        get: |level| (level.craft.handling == Handling::Thrusters).into(),
        set: |level, value| {
            level.craft.handling = if value > 0.0 { Handling::Thrusters } else { Handling::Direct }
        },
    },
    Number {
        label: "Engine lag",
        hint: "How long the engine takes to open fully.",
        unit: " s",
        rungs: &[0.0, 0.5, 1.0, 2.0, 4.0],
        get: |level| level.craft.throttle_rate.map_or(0.0, f64::recip),
        set: |level, value| level.craft.throttle_rate = (value > 0.0).then(|| value.recip()),
    },
    Number {
        label: "Landing speed",
        hint: "Any faster is a crash.",
        unit: " m/s",
        rungs: &[1.0, 1.5, 2.0, 2.5, 3.0, 4.0, 5.0, 8.0],
        get: |level| level.landing.max_speed,
        set: |level, value| level.landing.max_speed = value,
    },
    Number {
        label: "Time limit",
        hint: "It is raised as stages are added.",
        unit: " s",
        rungs: &[
            30.0, 60.0, 90.0, 120.0, 180.0, 240.0, 360.0, 480.0, 600.0, 900.0, 1_200.0, 1_800.0, 3_600.0,
        ],
        get: |level| level.world.time_limit,
        set: |level, value| level.world.time_limit = value,
    },
];

pub static START: [Number<Scenario>; 1] = [Number {
    label: "Angle",
    hint: "Clockwise from upright. The start's place and speed are dragged.",
    unit: "°",
    rungs: &[-135.0, -90.0, -60.0, -30.0, -15.0, 0.0, 15.0, 30.0, 60.0, 90.0, 135.0, 180.0],
    get: |level| level.start.angle.middle(),
    set: |level, value| level.start.angle = Draw::Fixed(value),
}];

pub static PAD: [Number<PadSpec>; 3] = [
    Number {
        label: "Fuel",
        hint: "With any, it is a depot, and fills the tank of a craft that stands on it.",
        unit: " kg",
        rungs: &[0.0, 100.0, 200.0, 300.0, 400.0, 500.0, 700.0, 1_000.0, 1_500.0, 2_500.0, 5_000.0, 10_000.0],
        get: |pad| pad.fuel.unwrap_or(0.0),
        set: |pad, value| pad.fuel = (value > 0.0).then_some(value),
    },
    Number {
        label: "Crew",
        hint: "They walk to a craft that stands here, and each adds 100 kg to it.",
        unit: " waiting",
        rungs: &[0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 8.0, 10.0, 12.0, 16.0, 20.0],
        get: |pad| pad.crew.unwrap_or(0).into(),
        set: |pad, value| pad.crew = (value > 0.0).then_some(value as u32),
    },
    Number {
        label: "Worth",
        hint: "The score of a landing here is multiplied by this.",
        unit: " ×",
        rungs: &[1.0, 2.0, 3.0, 4.0, 5.0],
        get: |pad| pad.multiplier,
        set: |pad, value| pad.multiplier = value,
    },
];

pub static POD: [Number<PodSpec>; 3] = [
    Number {
        label: "Mass",
        hint: "The engine has to lift it, as well as the craft.",
        unit: " kg",
        rungs: &[
            50.0, 100.0, 200.0, 500.0, 1_000.0, 1_500.0, 2_000.0, 3_000.0, 4_000.0, 5_000.0, 7_000.0,
            10_000.0, 15_000.0, 25_000.0,
        ],
        get: |pod| pod.mass.middle(),
        set: |pod, value| pod.mass = Draw::Fixed(value),
    },
    Number {
        label: "Rope",
        hint: "It hooks on from this far away. A long rope swings slowly and wide.",
        unit: " m",
        rungs: &[5.0, 8.0, 12.0, 16.0, 20.0, 30.0, 45.0, 60.0],
        get: |pod| pod.rope.middle(),
        set: |pod, value| pod.rope = Draw::Fixed(value),
    },
    Number {
        label: "Breaks at",
        hint: "It breaks on meeting anything faster.",
        unit: " m/s",
        rungs: &[1.0, 1.5, 2.0, 3.0, 4.0, 6.0, 10.0],
        get: |pod| pod.max_speed,
        set: |pod, value| pod.max_speed = value,
    },
];

pub static TURRET: [Number<TurretSpec>; 2] = [
    Number {
        label: "Hull",
        hint: "A shell does one point of damage.",
        unit: " points",
        rungs: &[1.0, 2.0, 3.0, 5.0, 8.0, 12.0, 20.0],
        get: |turret| turret.hull,
        set: |turret, value| turret.hull = value,
    },
    Number {
        label: "Sweep",
        hint: "How far to either side it looks. Its aim and range are dragged.",
        unit: "°",
        rungs: &[0.0, 15.0, 30.0, 45.0, 60.0, 90.0, 180.0],
        get: |turret| turret.arc,
        set: |turret, value| turret.arc = value,
    },
];

pub static COMBAT: [Number<Combat>; 2] = [
    Number {
        label: "Hull",
        hint: "A shell does one point of damage.",
        unit: " points",
        rungs: &[1.0, 2.0, 3.0, 5.0, 8.0, 12.0, 20.0],
        get: |combat| combat.hull,
        set: |combat, value| combat.hull = value,
    },
    Number {
        label: "Range",
        hint: "The craft's guns lay themselves on the nearest foe within this distance.",
        unit: " m",
        rungs: &[80.0, 120.0, 160.0, 200.0, 260.0, 350.0, 500.0],
        get: |combat| combat.range,
        set: |combat, value| combat.range = value,
    },
];

impl<T> Number<T> {
    /// Rounded, so that a number that is worked out from others sits on its rung.
    fn value(&self, owner: &T) -> f64 {
        ((self.get)(owner) * 1e3).round() / 1e3
    }

    pub fn item<A>(&self, action: A, owner: &T) -> Item<A> {
        let item = Item::new(action, self.label, self.hint);
        match (self.unit, self.value(owner)) {
            ("", value) => item.switch(value > 0.0),
            (unit, value) => item.adjustable(format!("{}{unit}", (value * 100.0).round() / 100.0)),
        }
    }

    pub fn step(&self, step: Step, owner: &mut T) {
        let (before, after) = (self.value(owner), step.climb(self.value(owner), self.rungs));
        if after != before {
            (self.set)(owner, after);
        }
    }
}
