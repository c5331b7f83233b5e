//! The calendar of daily flights.

use jiff::civil::date;

use super::Player;
use super::missions::land_by_hand;
use crate::daily;
use crate::game::modes::calendar::Calendar;
use crate::game::modes::daily::{Day, medal, streak};

#[test]
fn a_past_day_is_flown_from_the_calendar_for_a_medal_but_not_for_the_streak() {
    let today = daily::today();
    let mut player = Player::new(|_| Some(Box::new(Calendar::open(today))));
    player.press("ArrowRight ArrowDown PageDown");
    assert!(player.game.title().ends_with(&today.to_string()), "no later day can be chosen");
    player.until_text("Everyone flies this one today.");
    player.until_text("The next comes in ");
    player.check_layout();

    let yesterday = today.yesterday().unwrap();
    player.press("PageUp Home ArrowLeft");
    player.until_text("A past day wins medals");
    player.check_layout();
    player.press("Enter");
    player.until_text("Platinum within");
    land_by_hand(&mut player, &Day::new(yesterday).unwrap().setup);
    let scores = &player.game.context.scores;
    assert!(medal(yesterday, scores).is_some() && scores.records[&daily::name(yesterday)].medal > 0);
    assert_eq!(streak(today, scores), 0);
}

#[test]
fn a_days_medals_differ_and_all_fit_in_its_tank() {
    for day in date(2026, 12, 25).series(jiff::Span::new().days(7)).take(4) {
        let Day { setup, medals } = Day::new(day).unwrap();
        let limits = [0.0, medals.platinum, medals.gold, medals.silver, setup.scenario.craft.fuel + 5.0];
        assert!(limits.is_sorted_by(|a, b| a < b), "{day}: {limits:?}");
    }
}
