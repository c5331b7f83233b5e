//! What every machine pilot does in a battle besides flying: it works the guns, and an airship's helm.

use crate::math::geometry::Point;
use crate::sim::approach::Approach;
use crate::sim::battle::shot::Launcher;
use crate::sim::battle::{Battle, captain};
use crate::sim::commands::Commands;
use crate::sim::episode::Episode;

/// The craft is let go within this of being over its pad.
const DROP_ZONE_M: f64 = 40.0;
/// The airship makes for this height over the pad.
const DROP_HEIGHT_M: f64 = 220.0;
/// A weapon is chosen only if it carries this many times as far as its target is.
const REACH_MARGIN: f64 = 1.2;

/// A plan's clock starts when the craft is let go.
pub fn pilots_clock(battle: &Battle, ticks: f32) -> f32 {
    ticks - battle.free_since as f32
}

/// Chooses the loaded weapon that does most, or else the next to be loaded, and fires it when on target.
pub fn work_guns(battle: &Battle, approach: &Approach, commands: Commands) -> Commands {
    let (gun, weapons) = (battle.craft_gun(), &approach.scenario.weapons);
    let range_m =
        gun.tracked.and_then(|id| battle.motion_of(id)).map_or(0.0, |(at, _)| at.distance(gun.motion.0));
    let usable = gun.launchers.iter().enumerate().filter(|(_, own)| own.reach_m > REACH_MARGIN * range_m);
    let merit = |(_, launcher): &(usize, &Launcher)| {
        let spec = &weapons[launcher.weapon];
        if launcher.is_ready() { spec.damage * f64::from(spec.count) } else { -launcher.wait_s }
    };
    let weapon = usable.max_by(|a, b| merit(a).total_cmp(&merit(b))).map_or(0, |(place, _)| place);
    Commands { weapon: weapon as f32, fire: gun.is_on_target.into(), ..commands }
}

/// While the craft is slung: hunts each hostile airship as a captain would, then drops the craft over its pad.
pub fn steer_airship(battle: &Battle, approach: &Approach) -> Option<Commands> {
    let pad = approach.target.centre;
    let (ship, spec) =
        battle.carrier.map(|index| (&battle.airships[index], &approach.scenario.airships[index]))?;
    let foes =
        battle.hostile_airships(&approach.scenario).filter_map(|(id, _)| Some(battle.motion_of(id)?.0));
    Some(match foes.min_by(|a, b| a.distance(ship.at).total_cmp(&b.distance(ship.at))) {
        Some(foe) => captain::orders(ship, spec, Some(foe), approach).into(),
        None if (pad.x - ship.at.x).abs() < DROP_ZONE_M => Commands { r#use: 1.0, ..Commands::default() },
        None => captain::steer(ship, spec, pad + Point::Y * DROP_HEIGHT_M - ship.at, approach).into(),
    })
}

/// Every pilot sails an airship alike, so this much of a flight need be flown only once for them all: up to the
/// first decision with the craft free, or to the last one if the flight ends before that.
pub fn sail_to_drop(mut episode: Episode, decide_every: u32) -> Episode {
    while let Some((battle, approach)) = episode.battle().zip(episode.setup.approach())
        && let Some(helm) = steer_airship(battle, approach)
    {
        let (commands, mut later) = (work_guns(battle, approach, helm), episode.clone());
        if (0..decide_every).any(|_| later.step(commands).is_some()) {
            break;
        }
        episode = later;
    }
    episode
}
