use super::Player;
use crate::game::modes::campaign;
use crate::game::modes::campaign::CampaignMission;
use crate::scenario::Side;
use crate::sim::mission::outcome::{Cause, Outcome};
use crate::sim::recording::timeline::{EventKind, Role};
use crate::store::scenario::builtin::CHAPTERS;

fn mission(number: usize) -> Player {
    let mut player = Player::flying(CampaignMission::new(CHAPTERS[1].1.start + number).unwrap());
    player.press("KeyJ");
    player
}

#[test]
fn a_battle_fought_by_keys_is_recorded_and_repeats_exactly() {
    let mut player = mission(2);
    player.set("Space", true);
    player.set("KeyF", true);
    for _ in 0..12 {
        player.wait(4.0);
        player.press("KeyZ");
        player.check_layout();
    }
    player.press("KeyX");
    player.set("Space", false);
    player.until("crashed");
    let (flight, setup) =
        (player.last_flight(), CampaignMission::new(CHAPTERS[1].1.start + 2).unwrap().setup);
    let timeline = &flight.log.timeline;
    for what in [EventKind::Fired, EventKind::Hit, EventKind::Destroyed, EventKind::Dropped] {
        assert!(timeline.events.iter().any(|event| event.what == what), "{what:?}");
    }
    let is_fired =
        |weapon| timeline.tracks.iter().any(|track| track.role == Role::Shot { side: Side::Own, weapon });
    let own: Vec<usize> = (0..flight.scenario.weapons.len()).filter(|&weapon| is_fired(weapon)).collect();
    assert_eq!(own.len(), 3);
    let again = flight.script().fly(&setup, 0).log.timeline;
    assert!(again.tracks == timeline.tracks && again.events == timeline.events);
}

#[test]
fn falling_straight_is_seen_and_shot_down_and_the_chapter_unlocks_by_itself() {
    let mut player = mission(0);
    player.wait(22.0);
    assert!(player.texts().contains(&"SEEN".to_owned()));
    player.check_layout();
    player.until("crashed");
    player.wait(2.0);
    player.check_layout();
    assert_eq!(player.last_flight().ending.outcome, Outcome::Crashed(Cause::ShotDown));
    let open = CHAPTERS[1].1.clone().map(|index| campaign::is_open(index, &player.game.context.scores));
    assert_eq!(open.collect::<Vec<_>>(), [true, true, false]);
}
