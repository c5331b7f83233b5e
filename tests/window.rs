//! Playing in a real window.
#![cfg(target_os = "linux")]

mod common;

use std::thread::sleep;
use std::time::Duration;

use common::desktop::Desktop;
use common::{Folder, Picture, eventually};

#[test]
fn it_goes_full_screen_thrusts_and_photographs_the_flame() {
    let mut desktop = Desktop::start("play --fullscreen --seed 1", "vulkan");
    desktop.until("flying");
    desktop.until_size("1024x640");
    let coasting = desktop.screenshot();
    desktop.x("keydown space");
    sleep(Duration::from_secs(3));
    let burning = desktop.screenshot();
    desktop.x("keyup space");
    assert_eq!(burning.size, (1024, 640));
    assert!(
        coasting.warm_pixels() == 0 && burning.warm_pixels() > 15,
        "{} {}",
        coasting.warm_pixels(),
        burning.warm_pixels()
    );

    desktop.folder.run(burning.note("Command").strip_prefix("perilune ").unwrap());
    assert!(Picture::open(&desktop.folder.path("picture.png")).warm_pixels() > 15);
    desktop.x("key F11");
    eventually("the setting", || {
        std::fs::read_to_string(desktop.folder.path("home/settings.json"))
            .ok()
            .filter(|text| text.contains("\"fullscreen\": false"))
    });
    desktop.quit();
}

#[test]
fn a_file_that_is_opened_with_the_program_is_flown() {
    let folder = Folder::new();
    folder.write("drift.toml", "world = { gravity = 0, time_limit = 3600 }");
    let path = folder.path("drift.toml").display().to_string();
    Desktop::start_in(folder, &path, &[]).until("drift - flying");
}

#[test]
fn keys_lead_from_the_title_through_a_mission_to_its_saved_score() {
    let desktop = Desktop::start("--windowed", "vulkan");
    desktop.until("Perilune");
    desktop.x("windowsize WINDOW 480 300");
    desktop.x("key Return");
    desktop.until("campaign");
    desktop.x("key Return");
    desktop.until("First flight - ready");
    desktop.x("key x");
    // It does as the hints say. A busy machine reads them late, as a person might, and may need another go.
    eventually("a landing", || {
        let title = desktop.x("getwindowname WINDOW");
        let thrust = if title.contains("Hold Space") { "keydown space" } else { "keyup space" };
        match [("Tap A", "a"), ("Tap D", "d")].into_iter().find(|(hint, _)| title.contains(hint)) {
            _ if title.ends_with("landed") => return Some(()),
            _ if !title.ends_with("flying") && !title.ends_with("ready") => {
                desktop.x("keyup space key r sleep 0.3")
            }
            Some((_, key)) => desktop.x(&format!("{thrust} keydown {key} sleep 0.08 keyup {key} sleep 0.1")),
            None => desktop.x(thrust),
        };
        None
    });
    let scores: serde_json::Value = serde_json::from_slice(&desktop.folder.read("home/scores.json")).unwrap();
    let record = &scores["records"]["first-flight"];
    assert!(record["score"].as_f64() > Some(2_000.0) && record["medal"].as_u64() >= Some(1), "{scores}");
    assert!(desktop.folder.path("home/flights").join(record["flight"].as_str().unwrap()).exists());
}

#[test]
fn it_survives_minimising_resizing_and_losing_focus_under_thrust() {
    let mut desktop = Desktop::start("play --windowed --seed 1", "vulkan");
    desktop.until("flying");
    desktop.x("keydown space");
    for size in ["1 1", "3000 2000", "800 500"] {
        desktop.x(&format!("windowsize WINDOW {size}"));
        sleep(Duration::from_millis(500));
    }
    desktop.until_size("800x500");
    assert!(desktop.screenshot().warm_pixels() > 10);
    desktop.x("windowminimize --sync WINDOW");
    desktop.until("paused");
    desktop.x("keyup space windowactivate --sync WINDOW sleep 0.5 key Escape");
    desktop.until("flying");
    sleep(Duration::from_millis(2_500));
    let after = desktop.screenshot();
    assert_eq!(
        (after.size, after.warm_pixels()),
        ((800, 500), 0),
        "the key was let go while the window was away"
    );
    desktop.quit();
}

#[test]
fn the_lab_scrubs_zooms_picks_and_photographs_on_both_backends_and_trains_as_train_does() {
    const TRAINING: &str = "scatter --seed 2 --population 200 --generations 30";
    for backend in ["vulkan", "gl"] {
        let mut desktop = Desktop::start(&format!("watch {TRAINING} --out watched"), backend);
        desktop.until("generation 1");
        desktop.until_size("1024x640");
        desktop.x("key 5");
        desktop.until("generation 30 - finished");
        desktop.x("mousemove 500 596 mousedown 1 mousemove 300 596 mousemove 20 596 mouseup 1");
        desktop.until("generation 1 - paused");
        let wide = desktop.screenshot();
        desktop.x("mousemove 470 400 click --repeat 4 4");
        let close = desktop.screenshot();
        let view_width = |picture: &Picture| {
            let corners =
                picture.note("Command").split(' ').find_map(|word| word.strip_prefix("--view=")).unwrap();
            let corners: Vec<f64> = corners.split(',').map(|number| number.parse().unwrap()).collect();
            corners[2] - corners[0]
        };
        assert!(
            view_width(&wide) > 2.0 * view_width(&close)
                && close.note("Generation") == "1"
                && close.warm_pixels() > 1_000
        );
        desktop.x("click 1");
        desktop.until("following a ghost");
        desktop.x("key Escape");
        desktop.quit();
        desktop.folder.run(&format!("train {TRAINING} --out trained --no-pictures"));
        assert!(desktop.folder.results("watched") == desktop.folder.results("trained"));
    }
}

#[test]
fn it_lands_on_the_tiny_moon_steps_out_and_a_screenshot_can_be_drawn_again() {
    let mut desktop = Desktop::start("play tiny-moon --pilot autopilot --seed 0", "vulkan");
    desktop.until("flying");
    desktop.x("key --delay 100 period period");
    desktop.until("parked");
    desktop.x("key x");
    desktop.until("on foot");
    desktop.x("keydown d sleep 3 keyup d");
    let command = desktop.screenshot().note("Command").to_owned();
    assert!(command.contains("--roll="), "{command}");
    desktop.folder.run(command.strip_prefix("perilune ").unwrap());
    let again = Picture::open(&desktop.folder.path("picture.png"));
    let middle = (300..420).flat_map(|y| (490..535).map(move |x| (x, y))).map(|at| again.pixels[at]);
    assert!(middle.filter(|pixel| pixel[0] > 200).count() > 30, "the astronaut is in the middle");
    desktop.quit();
}

#[test]
fn a_replay_and_the_editor_open_in_a_window_or_fill_the_screen_as_asked() {
    let flight = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/formats/1/flat.flight");
    for command in [&format!("replay {flight}"), "edit"] {
        for (flag, size) in [("--fullscreen", "1024x640"), ("--windowed", "500x300")] {
            let desktop = Desktop::start(&format!("{command} {flag}"), "vulkan");
            // Only a window can be resized.
            desktop.x("sleep 0.5 windowsize WINDOW 500 300 sleep 0.5");
            desktop.until_size(size);
        }
    }
}

#[test]
fn a_replay_and_the_lab_save_a_film_while_they_go_on() {
    let flight = concat!("replay ", env!("CARGO_MANIFEST_DIR"), "/tests/formats/1/flat.flight");
    for (command, ready, keys) in [
        (flight, "playing", "Up Up Up F9"),
        ("watch scatter --population 20 --generations 1", "finished", "F9"),
    ] {
        let mut desktop = Desktop::start(&format!("{command} --windowed"), "vulkan");
        desktop.until(ready);
        desktop.x("windowsize WINDOW 320 200");
        desktop.until_size("320x200");
        desktop.x(&format!("key --delay 100 {keys}"));
        let film = eventually("a film", || {
            let files = std::fs::read_dir(desktop.folder.path("home/screenshots")).ok()?;
            files.flatten().map(|file| file.path()).find(|path| path.extension() == Some("mp4".as_ref()))
        });
        let video = &common::probe(&film)[0];
        assert!(video["width"] == 320 && video["height"] == 200, "{video}");
        desktop.quit();
    }
}

#[test]
fn a_crash_leads_through_show_me_how_to_a_race() {
    let desktop = Desktop::start("play touchdown --windowed", "vulkan");
    desktop.x("windowsize WINDOW 480 300");
    desktop.until("flying");
    desktop.x("key --delay 100 period period");
    desktop.until("crashed");
    desktop.x("key t");
    desktop.until("evolving");
    desktop.until("lands it");
    let title = desktop.x("getwindowname WINDOW");
    let winner = title.rsplit(" - ").next().unwrap().strip_suffix(" lands it").unwrap();
    desktop.x("key Return");
    desktop.until(&format!("against {winner} - ready"));
    desktop.x("key space");
    desktop.until(&format!("against {winner} - flying"));
}

#[test]
fn a_landing_is_kept_as_a_card_and_raced_in_a_fresh_home() {
    let friend = Folder::new();
    {
        let mut sender = Desktop::start("play touchdown --pilot autopilot --windowed", "vulkan");
        sender.x("windowsize WINDOW 480 300");
        sender.until("flying");
        sender.x("key --delay 100 period period");
        sender.until("landed");
        sender.x("key k");
        let (card, name) = (sender.next_screenshot(), sender.folder.names("home/screenshots").remove(0));
        assert!(card.size == (1920, 1080) && name.starts_with("touchdown-landed-card-"), "{name}");
        friend.write("sent.png", sender.folder.read(&format!("home/screenshots/{name}")));
        card.pixels.save(friend.path("edited.png")).unwrap();
    }
    friend.refuses("play edited.png", "no flight inside");
    friend.write("cut.png", &friend.read("sent.png")[..9_000]);
    friend.refuses("replay cut.png", "cut short");
    friend.run("shot sent.png --out again.svg");

    let desktop =
        Desktop::start_in(friend, "play sent.png --windowed", &[("WGPU_BACKEND", "vulkan".as_ref())]);
    desktop.x("windowsize WINDOW 480 300");
    desktop.until("Challenge: touchdown - ready");
    desktop.x("key --delay 200 j Tab period period");
    desktop.until("Challenge: touchdown - landed");
    assert_eq!(desktop.folder.names("home/flights").len(), 1);
}

#[test]
fn a_level_is_drawn_saved_and_flown() {
    let mut desktop = Desktop::start("edit cone.toml --fullscreen", "vulkan");
    desktop.until("cone - saved");
    desktop.until_size("1024x640");
    desktop
        .x("mousemove 420 410 mousedown 1 mousemove 480 300 sleep 0.2 mousemove 540 410 sleep 0.2 mouseup 1");
    desktop.until("cone - changed");
    desktop.x("key s");
    desktop.until("cone - saved");
    let heights = desktop.folder.run("terrain cone.toml");
    assert!(
        heights.lines().skip(1).any(|line| line.split(',').nth(1).unwrap().parse::<f64>().unwrap() > 70.0)
    );
    desktop.x("key Return");
    desktop.until("cone - ready");
    desktop.x("key --delay 200 x Tab period period");
    desktop.until("landed");
    desktop.quit();
}
