//! A network's inputs for a visitor: the groups that they fall in, and what each means.

use crate::pilot::senses::{Reach, Sense};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Group {
    Goal,
    Route,
    Motion,
    Rock,
    Craft,
    Mission,
    Battle,
}

impl Group {
    pub fn of(sense: Sense) -> Self {
        use Sense::*;
        match sense {
            PadAcross | PadBelow | PadAcrossFine | BeaconAcross | BeaconUp | BeaconAcrossFine
            | BeaconUpFine | BeaconSeen | Y500 => Self::Goal,
            RouteAcross | RouteUp | RouteAcrossFine | RouteUpFine | RouteAheadAcross | RouteAheadUp => {
                Self::Route
            }
            Valve | ValveNow | Fuel | Weight | Braking | TurnRate | EngineLag | Thrusters | WeakGravity => {
                Self::Craft
            }
            _ => match sense.reach() {
                Reach::Instruments => Self::Motion,
                Reach::Mission => Self::Mission,
                Reach::Combat => Self::Battle,
                _ => Self::Rock,
            },
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Goal => "Where it is",
            Self::Route => "The way to go",
            Self::Motion => "How it moves",
            Self::Rock => "The rock round it",
            Self::Craft => "Its craft",
            Self::Mission => "Its job",
            Self::Battle => "The battle",
        }
    }
}

/// A sentence that says what a sense tells a pilot.
pub fn meaning(sense: Sense) -> &'static str {
    use Sense::*;
    match sense {
        PadAcross | BeaconAcross => "How far the pad is to its right, or below zero to its left.",
        PadBelow => "How high it is over the pad.",
        BeaconUp => "How far the pad is above it, or below zero under it.",
        PadAcrossFine | BeaconAcrossFine => {
            "How far the pad is to the side, magnified for the last few metres."
        }
        BeaconUpFine => "How far the pad is above or below, magnified for the last few metres.",
        BeaconSeen => "1 while no rock hides the pad, and otherwise 0.",
        Y500 => "Its height, in units of 500 m.",
        RouteAcross | RouteUp => "Which way the route round the rock leads from here, and for how far.",
        RouteAcrossFine | RouteUpFine => "The route, magnified for the last few metres.",
        RouteAheadAcross | RouteAheadUp => "Which way the route leads from where it could stop.",
        Drift | Vx20 | DriftBraking => "How fast it moves to the right, or below zero to the left.",
        Climb | Vy20 | ClimbBraking => "How fast it rises, or below zero how fast it falls.",
        DriftFine | ClimbFine => "Its speed, magnified for touching down. The limit of a landing reads 0.4.",
        Sin => "How far it leans to the right, or below zero to the left.",
        Cos => "1 when it is upright, and 0 when it lies on its side.",
        Spin | TurnNow => "How fast it is turning.",
        Wind | AirPush => "Which way the air pushes it, and how hard.",
        LackAlong | LackAcross => {
            "The speed that it lacks for a steady approach, along its engine or across it."
        }
        WeakAlong | WeakAcross => "The speed that it lacks for a steady approach, told only in weak gravity.",
        WeakGravity => "1 in no gravity, and 0 from 0.5 m/s² on.",
        Valve | ValveNow => "How far its engine's valve is open.",
        Fuel => "The share of its fuel that is left.",
        Weight => "How much of its thrust it takes to hover.",
        Braking => "How hard it can brake.",
        TurnRate => "How quickly its craft can turn.",
        EngineLag => "How slowly its engine answers.",
        Thrusters => "1 if it turns by thrusters, which leave it spinning.",
        GroundNear => "How near the ground under it is: 0 far off, and 1 touching.",
        Ray100 => "Its height over the ground, up to 100 m.",
        Normal100 => "How level the ground under it is.",
        RockNear => "How near the nearest rock is: 0 from 70 m on, and 1 touching.",
        RockAcross | RockUp => "The way out from the nearest rock. It is stronger the nearer that is.",
        RockAheadNear | RockAheadAcross | RockAheadUp => "The nearest rock to where it could stop.",
        Ray0 | Ray180 => "How near a range finder finds rock: 0 from 150 m on, and 1 touching.",
        Ray30 | Ray60 | Ray90 | Ray120 | Ray150 => {
            "How near rock is on both sides, to the range finders at this angle from straight up."
        }
        Ray30Side | Ray60Side | Ray90Side | Ray120Side | Ray150Side => {
            "How much nearer rock is on the right than on the left, at this angle from straight up."
        }
        Threat => "Whether it can stop before the rock that it is heading for. Over 1, it cannot.",
        ThreatUp | ThreatAcross => "Which way the rock is that it is heading for too fast.",
        Fetching => "1 while it has a pod to fetch.",
        Hovering => "1 while it has to hover.",
        Laden => "1 while a pod hangs from it.",
        PodMass | Rope => "How heavy its pod is, and how long the rope.",
        PodAcross | PodDrift => "How far its pod has swung to the side, and how fast it is swinging.",
        PodSlack => "How far its pod is from hanging straight down on a taut rope.",
        PodClimb => "How fast its pod rises.",
        PodRockNear | PodRockAcross => "How near its pod is to rock, and on which side.",
        PodRouteAcross | PodRouteUp => "The way from its pod to where that has to go.",
        TurretNear | TurretAcross | TurretUp => "Where the nearest turret is that it can see.",
        Turret2Near | Turret2Across | Turret2Up => "Where the second nearest turret is that it can see.",
        TurretAims | Turret2Aims => "1 while that turret is aiming at it.",
        ShotDanger | ShotSoon => "How nearly the most dangerous shot will hit it, and how soon.",
        ShotAcross | ShotUp => "On which side the most dangerous shot will pass.",
        HullLost => "The share of its hull that has been shot away.",
        OnTarget => "1 while its gun points at a foe.",
        Loaded1 | Loaded2 | Loaded3 => "1 while that weapon is ready to fire.",
    }
}
