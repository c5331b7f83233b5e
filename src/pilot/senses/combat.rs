//! What a pilot is shown of a battle: the nearest guns, the shot most likely to hit it, and its own weapons.

use crate::math::geometry::Point;
use crate::math::lanes::lane_struct;
use crate::math::real::Real;
use crate::scenario::Side;
use crate::sim::battle::Battle;
use crate::sim::battle::shot::{Motion, Shot};
use crate::sim::battle::turret::Turret;
use crate::sim::navigation::landing_frame::LandingFrame;

pub const TURRET_RANGE_M: f64 = 400.0;
/// A turret aims at the craft if its barrel is within 5° of it.
const AIMING_COSINE: f64 = 0.9962;
/// A shot is a danger if it will pass within this distance, within this time.
const NEAR_MISS_M: f64 = 12.0;
const WARNING_S: f64 = 3.0;
/// The side on which it will pass reads 1 from this distance on.
const SIDE_M: f64 = 3.0;

lane_struct! {
    /// Each is the value of a sense. They are all zero where there is no battle.
    pub struct CombatReading {
        turret_near,
        turret_x,
        turret_y,
        turret_aims,
        second_near,
        second_x,
        second_y,
        second_aims,
        shot_danger,
        shot_soon,
        shot_x,
        shot_y,
        hull_lost,
        on_target,
        first_loaded,
        second_loaded,
        third_loaded,
    }
}

/// The two nearest hostile turrets that no rock hides, nearest first.
pub fn turrets_in_sight<'a>(battle: &'a Battle, frame: &LandingFrame) -> [Option<&'a Turret>; 2] {
    let at = battle.craft_gun().motion.0;
    let mut nearest = [(TURRET_RANGE_M * TURRET_RANGE_M, None); 2];
    for (turret, mount) in battle.turrets.iter().zip(battle.mounts.iter()) {
        let square = at.distance_squared(turret.motion.0);
        let is_candidate = mount.side == Side::Hostile && turret.hull > 0.0 && square < nearest[1].0;
        if is_candidate && frame.ground().first_hit(turret.motion.0, at).is_none() {
            nearest[1] = (square, Some(turret));
            if square < nearest[0].0 {
                nearest.swap(0, 1);
            }
        }
    }
    nearest.map(|(_, turret)| turret)
}

/// The danger of a shot if both it and the craft hold their courses, how soon it passes, and on which side.
fn danger_of(shot: &Shot, (at, velocity): Motion) -> [f64; 4] {
    let (offset, closing) = (shot.at - at, shot.velocity - velocity);
    let time_s = -offset.dot(closing) / closing.length_squared();
    if !(0.0..WARNING_S).contains(&time_s) {
        return [0.0; 4];
    }
    let (miss, soon) = (offset + closing * time_s, 1.0 - time_s / WARNING_S);
    let danger = soon * (1.0 - miss.length_squared() / (NEAR_MISS_M * NEAR_MISS_M));
    let side = (miss / SIDE_M).clamp(Point::NEG_ONE, Point::ONE) * danger;
    [danger, soon, side.x, side.y]
}

impl CombatReading {
    pub fn new(battle: &Battle, frame: &LandingFrame) -> Self {
        let (gun, scenario) = (battle.craft_gun(), &frame.scenario);
        let read = |turret: &Turret| {
            let (way, range) = (turret.motion.0 - gun.motion.0).normalize_and_length();
            let near = 1.0 - range / TURRET_RANGE_M;
            let aims = -way.dot(turret.angle.sin_cos_degrees().into()) > AIMING_COSINE;
            [near, way.x * near, way.y * near, aims.into()]
        };
        let [first, second] = turrets_in_sight(battle, frame).map(|turret| turret.map_or([0.0; 4], read));
        let [turret_near, turret_x, turret_y, turret_aims] = first;
        let [second_near, second_x, second_y, second_aims] = second;
        let hostile = battle.shots.iter().filter(|shot| shot.side == Side::Hostile);
        let [shot_danger, shot_soon, shot_x, shot_y] = hostile
            .map(|shot| danger_of(shot, gun.motion))
            .fold([0.0; 4], |worst, own| if own[0] > worst[0] { own } else { worst });
        let [first_loaded, second_loaded, third_loaded] =
            [0, 1, 2].map(|place| gun.launchers.get(place).is_some_and(|own| own.is_ready()).into());
        let reading = CombatReading {
            turret_near,
            turret_x,
            turret_y,
            turret_aims,
            second_near,
            second_x,
            second_y,
            second_aims,
            shot_danger,
            shot_soon,
            shot_x,
            shot_y,
            hull_lost: 1.0 - battle.craft_hull.max(0.0) / scenario.craft_hull(),
            on_target: gun.is_on_target.into(),
            first_loaded,
            second_loaded,
            third_loaded,
        };
        reading.map(|value| value as f32)
    }
}
