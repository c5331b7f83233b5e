mod battles;
mod calendar;
mod failures;
mod keyboard;
mod lab;
mod long_haul;
mod missions;
mod pictures;
mod practice;
mod round_worlds;
mod senses;
mod stops;

use std::time::{Duration, Instant};

use tempfile::TempDir;

use super::Game;
use super::flight::Flight;
use super::flight::free::FreeFlight;
use super::flight::rules::FlightRules;
use super::lab::Lab;
use super::modes::campaign;
use super::modes::campaign::CampaignMission;
use super::shell::bindings::Action;
use super::shell::input::{Event, PadEvent};
use super::shell::key::Key;
use super::shell::mode::Context;
use crate::choice::Choice;
use crate::math::geometry::{Point, point};
use crate::run::writer::RunWriter;
use crate::sim::craft::commands::Commands;
use crate::sim::recording::Recording;
use crate::store;
use crate::store::disk::home::Home;
use crate::store::disk::listing::newest_first;
use crate::store::run::Run;
use crate::store::scenario::builtin;
use crate::store::scenario::builtin::{CHAPTERS, MISSIONS};
use crate::train::config::RunConfig;
use crate::train::config::settings::{Limits, Request};
use crate::train::execution::executor::Executor;

pub(super) struct Player {
    pub(super) game: Game,
    pub(super) home: TempDir,
}

impl Player {
    pub(super) fn new(first: impl FnOnce(&mut Context) -> Option<Box<dyn super::shell::mode::Mode>>) -> Self {
        let home = tempfile::tempdir().unwrap();
        let mut context = Context::new(Home::under(home.path()));
        let first = first(&mut context);
        Self { game: Game::new(context, first), home }
    }

    pub(super) fn flying(rules: impl FlightRules + 'static) -> Self {
        Self::new(|context| Some(Box::new(Flight::new(rules, context).unwrap())))
    }

    pub(super) fn free(name: &str) -> Self {
        Self::flying(FreeFlight::new(builtin(name).unwrap(), 1, None))
    }

    fn watching() -> Self {
        let config = RunConfig::new(
            &builtin("scatter").unwrap().scenario,
            &Request { population: Some(60), ..Request::default() },
        )
        .unwrap();
        let limits = Limits { generations: Some(40), steps: None };
        Self::new(|context| {
            Some(Box::new(
                Lab::start(config, limits, None, Executor::new(Some(1)).unwrap(), context).unwrap(),
            ))
        })
    }

    pub(super) fn set(&mut self, key: &str, down: bool) {
        let key = Key::named(key).expect(key);
        self.game.handle(&if down { Event::key(key) } else { Event::KeyUp(key) });
    }

    fn prefer_throttle(&mut self, name: &str) {
        self.game.context.preferences.change(|preferences| preferences.throttle = name.to_owned()).unwrap();
    }

    pub(super) fn press(&mut self, keys: &str) {
        for key in keys.split(' ') {
            self.set(key, true);
            self.set(key, false);
        }
    }

    pub(super) fn drag(&mut self, path: &[Point]) {
        let moves = path.iter().map(|&at| Event::Pointer(at));
        for event in [Event::Pointer(path[0]), Event::Press].into_iter().chain(moves).chain([Event::Release])
        {
            self.game.handle(&event);
        }
    }

    #[track_caller]
    pub(super) fn choose(&mut self, text: &str) {
        let labels = self.game.compose(false).labels;
        self.drag(&[labels.iter().find(|(_, label)| label == text).expect(text).0.centre()]);
    }

    /// Points at the picture over a label.
    fn point_over(&mut self, text: &str) {
        let labels = self.game.compose(false).labels;
        let (area, _) = labels.iter().find(|(_, label)| label == text).expect(text);
        self.game.handle(&Event::Pointer(area.centre() - point(0.0, 30.0)));
        assert!(self.texts().contains(&text.to_uppercase()));
    }

    pub(super) fn wait(&mut self, seconds: f64) {
        (0..(seconds * 50.0).round() as u32).for_each(|_| self.game.update(0.02));
    }

    #[track_caller]
    pub(super) fn until(&mut self, title: &str) {
        let began = Instant::now();
        while !self.game.title().ends_with(title) {
            assert!(
                began.elapsed() < Duration::from_secs(90),
                "`{}` never became `{title}`",
                self.game.title()
            );
            self.game.update(0.1);
            std::thread::sleep(Duration::from_millis(1));
        }
    }

    #[track_caller]
    pub(super) fn until_text(&mut self, start: &str) {
        let began = Instant::now();
        while !self.texts().iter().any(|text| text.starts_with(start)) {
            assert!(began.elapsed() < Duration::from_secs(90), "no `{start}` among {:?}", self.texts());
            self.game.update(0.1);
            std::thread::sleep(Duration::from_millis(5));
        }
    }

    pub(super) fn last_flight(&self) -> Recording {
        store::formats::flight::load(&newest_first(&self.game.context.home.flights())[0]).unwrap()
    }

    pub(super) fn texts(&mut self) -> Vec<String> {
        self.game.compose(false).labels.into_iter().map(|(_, text)| text).collect()
    }

    /// No text may be cut short, leave the page or run into other text, in any shape of window.
    #[track_caller]
    pub(super) fn check_layout(&mut self) {
        for pixels in [[800, 600], [960, 600], [3840, 2160], [3440, 1440], [1280, 720]] {
            self.game.context.pixels = pixels;
            self.game
                .context
                .preferences
                .change(|preferences| preferences.interface_scale = if pixels[0] == 960 { 1.2 } else { 1.0 })
                .unwrap();
            let (canvas, title) = (self.game.compose(false), self.game.title());
            assert!(canvas.labels.len() > 2, "{title}");
            for (index, (area, text)) in canvas.labels.iter().enumerate() {
                assert!(
                    canvas.bounds().contains(area.min) && canvas.bounds().contains(area.max),
                    "{title} at {pixels:?}: `{text}` is cut off"
                );
                assert!(!text.contains('…'), "{title} at {pixels:?}: `{text}` is cut short");
                let other = canvas.labels[..index].iter().find(|(other, _)| other.overlaps(*area));
                assert!(other.is_none(), "{title} at {pixels:?}: `{text}` overlaps {other:?}");
            }
        }
    }
}

#[test]
fn the_same_keys_give_the_same_flight_at_any_frame_rate() {
    let [slow, usual, fast] = [30, 60, 144].map(|rate| {
        let mut player = Player::free("first-landing");
        player.prefer_throttle("gradual");
        let changes = [
            (2, "Space", true),
            (3, "KeyA", true),
            (4, "KeyA", false),
            (9, "KeyW", true),
            (10, "KeyW", false),
            (12, "Space", false),
        ];
        for half_second in 0..120 {
            changes
                .iter()
                .filter(|change| change.0 == half_second)
                .for_each(|&(_, key, down)| player.set(key, down));
            (0..rate / 2).for_each(|_| player.game.update(1.0 / f64::from(rate)));
        }
        player.last_flight()
    });
    assert!(slow == usual && usual == fast);
    let throttle = |tick: usize| (100.0 * slow.log.frames[tick].commands.throttle).round();
    assert_eq!([49, 99, 149, 324, 400].map(throttle), [0.0, 50.0, 100.0, 50.0, 25.0]);
}

#[test]
fn a_gamepad_gives_analogue_throttle_and_its_stick_works_menus() {
    let mut player = Player::new(|_| None);
    for event in
        [Event::key(Key::PadSouth), Event::Pad(PadEvent::Across(0.7)), Event::Pad(PadEvent::Across(0.9))]
    {
        player.game.handle(&event);
    }
    player.press("PadSouth");
    assert_eq!(player.game.title(), "Perilune - Touchdown - ready");
    [PadEvent::Trigger(0.25), PadEvent::Across(-0.5)]
        .into_iter()
        .for_each(|event| player.game.handle(&Event::Pad(event)));
    player.wait(30.0);
    assert_eq!(
        player.last_flight().log.frames[5].commands,
        Commands { throttle: 0.25, turn: -0.5, ..Commands::default() }
    );
}

#[test]
fn losing_focus_pauses_lets_go_of_the_keys_and_needs_no_frames() {
    let mut player = Player::free("touchdown");
    player.set("Space", true);
    player.wait(1.0);
    player.game.handle(&Event::FocusLost);
    player.wait(60.0);
    player.game.frame();
    assert!(
        player.game.title().ends_with("paused")
            && !player.game.needs_frame()
            && player.game.sound() == Default::default()
    );
    player.press("Escape");
    player.until("crashed");
    assert_eq!(player.last_flight().log.frames[100].commands.throttle, 0.0);
}

#[test]
fn the_throttle_carries_on_when_the_craft_is_taken_back_in_mid_burn() {
    let mut player = Player::free("first-landing");
    player.press("Tab");
    player.wait(26.0);
    player.press("Tab");
    player.until("crashed");
    let flight = player.last_flight();
    let [before, after, later] = [1_299, 1_300, 1_360].map(|tick| flight.log.frames[tick].commands.throttle);
    assert!(
        flight.assisted && before > 0.5 && (before - after - 0.1).abs() < 1e-3 && later == 0.0,
        "{before} {after} {later}"
    );
}

#[test]
fn an_assisted_landing_opens_the_next_missions_without_a_medal_and_a_click_chooses_the_place() {
    let mut player = Player::flying(CampaignMission::new(1).unwrap());
    player.press("KeyJ KeyP");
    player.until("landed");
    let scores = &player.game.context.scores;
    assert!(player.last_flight().assisted && scores.records["touchdown"] == Default::default());
    assert!(campaign::is_open(3, scores) && campaign::medal(1, scores).is_none());

    let mut player = Player::free("touchdown");
    player.drag(&[point(860.0, 300.0)]);
    player.until("off pad");
    assert!((70.0..130.0).contains(&player.last_flight().ending.craft.x));
}

#[test]
fn menus_work_by_mouse() {
    let mut player = Player::new(|_| None);
    ["Settings", "Glow", "Back", "More", "Free flight", "Fly"]
        .into_iter()
        .for_each(|text| player.choose(text));
    assert_eq!(
        (&*player.game.title(), player.game.context.preferences.glow),
        ("Perilune - first-landing - flying", 1.5)
    );
}

#[test]
fn settings_and_keys_persist() {
    let mut player = Player::new(|_| None);
    player.press("ArrowUp ArrowUp Enter ArrowLeft ArrowUp ArrowUp Enter Enter KeyZ");
    let preferences = Context::new(Home::under(player.home.path())).preferences;
    assert_eq!((preferences.volume, Action::of(Key::KeyZ, &preferences)), (0.6, Some(Action::Thrust)));
}

#[test]
fn no_text_overlaps_or_is_cut_off_in_menus_flights_or_replays() {
    let mut player = Player::free("mars-gale");
    for (keys, seconds) in
        [("KeyJ", 0.1), ("KeyV", 8.0), ("F1", 0.0), ("F1 Escape", 0.0), ("Escape Tab", 45.0), ("KeyR", 45.0)]
    {
        player.press(keys);
        player.wait(seconds);
        player.check_layout();
    }
    player.choose("Replay");
    for keys in ["KeyJ", "End", "Escape ArrowDown Enter Escape ArrowUp ArrowUp Enter"] {
        player.press(keys);
        player.check_layout();
    }
    assert_eq!(player.game.title(), "Perilune");
    for page in
        ["Campaign", "Long haul", "Free flight", "Round worlds", "Saved runs", "Replays", "More", "Settings"]
    {
        let is_under_more = !player.texts().contains(&page.to_owned());
        is_under_more.then(|| player.choose("More"));
        player.choose(page);
        assert_eq!(player.game.title(), format!("Perilune - {}", page.to_lowercase()));
        for _ in 0..3 {
            player.check_layout();
            player.press("ArrowDown");
        }
        player.press(if is_under_more { "Escape Escape" } else { "Escape" });
    }
    player.press("Enter ArrowUp ArrowUp Enter");
    player.check_layout();
    assert_eq!(player.game.title(), "Perilune - keys");
    player.press("Escape Escape");
    player.choose("Campaign");
    for index in 0..MISSIONS.len() {
        if index == CHAPTERS[2].1.start {
            player.press("Tab");
        }
        player.point_over(&campaign::title(index));
        player.check_layout();
        Player::flying(CampaignMission::new(index).unwrap()).check_layout();
    }
}

#[test]
fn the_lab_scrubs_exposes_inspects_and_races() {
    let mut player = Player::watching();
    player.until("generation 1");
    player.check_layout();
    player.press("Digit5");
    player.until("generation 40 - finished");
    player.drag(&[point(28.0 + 1224.0 * 19.0 / 39.0, 670.0)]);
    player.until("generation 20 - paused");
    for keys in ["KeyK", "KeyB", "F1", "F1 Escape Escape", "Escape Tab", "Escape KeyL"] {
        player.press(keys);
        player.wait(1.0);
        player.check_layout();
    }
    player.until("long exposure - paused");
    player.check_layout();
    player.press("KeyH");
    assert_eq!(player.texts(), [""; 0]);
    player.press("KeyG KeyX");
    player.press("Tab");
    player.until("landed");
    player.until_text("The champion beat the first");
}

#[test]
fn a_run_that_was_edited_in_the_lab_is_repeated_to_the_byte() {
    let mut player = Player::watching();
    player.press("Digit5");
    player.until("generation 40 - finished");
    player.wait(2.0);
    player.press("KeyE");
    player.drag(&[point(300.0, 560.0), point(340.0, 480.0), point(380.0, 560.0)]);
    player.until("generation 140 - finished");
    player.game.close();
    let run = Run::open(&newest_first(&player.game.context.home.runs())[0]).unwrap();
    assert!(run.config.edits[0].generation == 41 && run.config.edits[0].scenario.terrain.points.is_some());

    let again = player.home.path().join("again");
    let mut writer =
        RunWriter::start(&again, run.config.clone(), run.limits, &Executor::new(None).unwrap(), false)
            .unwrap();
    while !writer.is_finished() {
        writer.step().unwrap();
    }
    writer.save().unwrap();
    for name in ["best.json", "history.csv"] {
        assert!(
            std::fs::read(run.folder.join(name)).unwrap() == std::fs::read(again.join(name)).unwrap(),
            "{name}"
        );
    }
}

#[test]
fn dropped_files_open_or_say_why_not() {
    let mut player = Player::new(|_| None);
    let files = [
        ("hill.csv", "x,y\n0,0\n400,30\n900,5\n", "hill - flying"),
        ("burn.csv", "t,throttle\n0,0.2\n", "replay of first-landing - playing"),
        ("pilot.json", store::scenario::builtin::CHAMPION, "first-landing - flying"),
        ("bad.toml", "[world]\ngravty = 1", "first-landing - flying"),
    ];
    for (name, text, title) in files {
        std::fs::write(player.home.path().join(name), text).unwrap();
        player.game.handle(&Event::Dropped(player.home.path().join(name)));
        assert_eq!(player.game.title(), format!("Perilune - {title}"));
    }
    assert!(player.game.context.notice.unwrap().text.contains("did you mean `gravity`"));
}
