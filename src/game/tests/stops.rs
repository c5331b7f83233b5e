//! Flights with stops, pods and crew, as a player meets them.

use std::sync::Arc;

use super::Player;
use crate::game::flight::free::FreeFlight;
use crate::game::modes::challenge::Challenge;
use crate::math::geometry::point;
use crate::pilot::Pilot;
use crate::scene::camera::Camera;
use crate::sim::mission::outcome::{Cause, Outcome};
use crate::sim::recording::timeline::EventKind;
use crate::sound::Cue;
use crate::store::scenario::parse;

/// It has one of everything, close together.
const ERRAND: &str = "
world.time_limit = 600
craft = { dry_mass = 12000, fuel = 3000 }
start.pad = 'base'
pod = [{ x = 100, mass = 2500 }]
stage = [
    { gate = [[30, 1], [30, 90]] },
    { rescue = 'camp' },
    { deliver = 1, pad = 'base' },
    { landed = true, pad = 'base' },
]
[terrain]
points = [[-300, 0], [400, 0]]
pads = [{ x = 0, width = 30, name = 'base' }, { x = 60, name = 'camp', crew = 2, fuel = 400 }]";

fn flying(text: &str) -> Player {
    let mut player = Player::flying(FreeFlight::new(parse("errand", text).unwrap(), 1, None));
    player.press("KeyJ");
    player
}

#[track_caller]
fn until_heard(player: &mut Player, cue: Cue) {
    for _ in 0..3_000 {
        if player.game.context.cues.contains(&cue) {
            return player.game.context.cues.clear();
        }
        player.game.update(0.25);
    }
    panic!("no {cue:?} by `{}`", player.game.title());
}

#[track_caller]
fn assert_shows(player: &mut Player, start: &str) {
    let texts = player.texts();
    assert!(texts.iter().any(|text| text.starts_with(start)), "no `{start}` among {texts:?}");
    player.check_layout();
}

#[test]
fn the_autopilot_keeps_the_controls_through_stops_and_retry_goes_back_to_the_last() {
    let mut player = flying(ERRAND);
    player.wait(0.1);
    assert!(player.game.title().ends_with("Gate 1 - parked"), "{}", player.game.title());
    assert_shows(&mut player, "Hold Space to lift off");
    player.press("KeyP Period Period");
    until_heard(&mut player, Cue::Touchdown);
    until_heard(&mut player, Cue::Aboard);
    assert_shows(&mut player, "CREW ABOARD");
    until_heard(&mut player, Cue::Hooked);
    until_heard(&mut player, Cue::RopeTaut);
    player.wait(1.0);
    assert_shows(&mut player, "POD'S ALTITUDE");
    assert!(player.game.sound().strain > 0.0);

    player.press("KeyR");
    player.wait(0.1);
    assert!(player.game.title().ends_with("Pod 1 to base - parked"), "{}", player.game.title());
    player.press("KeyP Period Period");
    until_heard(&mut player, Cue::Hooked);
    until_heard(&mut player, Cue::Chime);
    player.press("KeyR");
    player.wait(30.0);
    assert_shows(&mut player, "Back at the delivery");
    player.press("KeyP");
    until_heard(&mut player, Cue::Landed);
    player.wait(2.0);
    assert_shows(&mut player, "MISSION COMPLETE");
    let flight = player.last_flight();
    assert!(flight.is_won() && flight.ending.craft.refuelled > 0.0);
    // What was flown after going back is still one real flight.
    assert!(Challenge::new(&flight).is_ok());
    player.press("KeyR");
    player.wait(0.1);
    assert!(
        player.game.title().contains("Gate 1"),
        "a finished mission starts again: {}",
        player.game.title()
    );
}

#[test]
fn a_stop_is_no_end_and_a_flight_taken_up_from_it_counts_but_sets_no_record() {
    let text = "
start = { x = 0, y = 1.6, vx = 0 }
stage = [{ landed = true }, { gate = [[-9, 1.75], [9, 1.75]] }, { landed = true }]
terrain = { points = [[-300, 0], [300, 0]], pads = [{ x = 0 }] }";
    for goes_back in [false, true] {
        let mut player = flying(text);
        player.wait(2.0);
        assert!(player.game.title().ends_with("Gate 1 - parked"), "{}", player.game.title());
        if goes_back {
            player.press("KeyR");
        }
        player.wait(1.0);
        player.set("Space", true);
        // A short hop takes it through the gate.
        while !player.game.title().ends_with("flying") {
            player.wait(0.02);
        }
        player.wait(0.6);
        player.set("Space", false);
        player.until("landed");
        let record = player.game.context.scores.records.values().next().unwrap();
        assert_eq!(record.flight.is_none(), goes_back);
    }
}

#[test]
fn a_dropped_pod_breaks_and_leaves_the_craft_whole() {
    let mut player = flying(
        "start = { x = 0, y = 12, vx = 0 }
pod = [{ x = 0, mass = 500 }]
stage = [{ deliver = 1 }]
terrain = { points = [[-300, 0], [300, 0]], pads = [{ x = 100 }] }",
    );
    player.set("Space", true);
    until_heard(&mut player, Cue::RopeTaut);
    player.wait(2.0);
    player.press("KeyX");
    player.set("Space", false);
    until_heard(&mut player, Cue::Shatter);
    player.wait(2.0);
    assert_shows(&mut player, "POD BROKEN");
    assert_shows(&mut player, "Set it down first");
    let flight = player.last_flight();
    assert_eq!(flight.ending.outcome, Outcome::Crashed(Cause::PodBroken));
    assert!(!flight.moment(&flight.scenery(), flight.duration_s() + 1.0).is_wrecked());
}

#[test]
fn the_camera_holds_craft_and_pod_and_the_target_follows_the_stages() {
    let setup = Arc::new(parse("errand", ERRAND).unwrap().showcase(0).unwrap());
    let flight = Pilot::autopilot().fly(&setup, 0);
    let scenery = flight.scenery();
    let page = point(960.0, 720.0);
    let mut targets = Vec::new();
    for second in 0..flight.duration_s() as u32 {
        let moment = flight.moment(&scenery, second.into());
        let view = Camera::following(&moment).view(page);
        assert!(
            view.contains(moment.craft.position())
                && moment.load().is_none_or(|(_, pod)| view.contains(pod.at))
        );
        targets.extend(moment.target().map(|target| target.name));
    }
    targets.dedup();
    assert_eq!(targets, ["gate", "camp", "pod", "base"]);
    assert!(flight.log.timeline.events.iter().any(|event| event.what == EventKind::Hooked));
}
