//! `compare`, `shot` and `clip` on many flights.

mod common;

use common::Folder;

/// A folder `club` with two landings, a crash, and three flights that cannot be ranked.
fn club() -> Folder {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("club")).unwrap();
    let ground = "terrain = { points = [[-500, 0], [500, 0]], pads = [{ x = 0 }] }";
    folder.write("drop.toml", format!("start = {{ x = 0, y = 4, vx = 0 }}\n{ground}"));
    folder.write("light.toml", "extends = 'drop.toml'\nworld.gravity = 0.1");
    folder.run("fly drop.toml --pilot autopilot --record club/gentle.flight");
    folder.run("fly drop.toml --pilot champion --record club/thrifty.flight");
    folder.run("fly light.toml --record club/light.flight");
    folder.write("up.csv", "t,throttle\n0,1\n3,0\n");
    folder.run("fly drop.toml --controls up.csv --record club/=wreck.flight");
    let wreck = String::from_utf8(folder.read("club/=wreck.flight")).unwrap();
    let (before, after) = wreck.split_once("\"outcome\":\"crashed\",\"cause\":\"").unwrap();
    let after = after.split_once('"').unwrap().1;
    folder.write("club/forged.flight", format!("{before}\"outcome\":\"landed\",\"cause\":null{after}"));
    folder.write("club/cut.flight", &wreck[..wreck.len() / 2]);
    folder.write("club/notes.json", "{}");
    folder
}

#[test]
fn a_folder_of_flights_is_checked_ranked_and_drawn() {
    let folder = club();
    let flights = folder.json("compare club --csv club.csv")["flights"].take();
    let flights = flights.as_array().unwrap();
    let column =
        |key: &str| flights.iter().map(|flight| flight[key].to_string()).collect::<Vec<_>>().join(" ");
    assert_eq!(column("rank"), "1 2 3 null null null");
    assert_eq!(column("verified"), "true true true false false false");
    assert!(column("name").ends_with(r#""=wreck" "cut" "forged" "light""#));
    assert!(column("succeeded").starts_with("true true false false false"));
    assert!(flights[0]["fuel_used"].as_f64() < flights[1]["fuel_used"].as_f64());
    assert!(String::from_utf8(folder.read("club.csv")).unwrap().contains("\n3,'=wreck,0,"));
    let said = folder.run("compare club");
    for problem in ["unreadable: ", "altered: it says landed", "other physics: its world.gravity is 0.1"] {
        assert!(said.contains(problem), "{said}");
    }
    let by_light = folder.json("compare club --scenario light.toml")["flights"].take();
    assert_eq!((by_light[0]["name"].as_str(), by_light[1]["rank"].as_u64()), (Some("light"), None));

    assert_eq!(folder.warnings("shot club --out club.svg").len(), 3);
    let picture = String::from_utf8(folder.read("club.svg")).unwrap();
    for words in [flights[0]["name"].as_str().unwrap(), "BEST", "NOT RANKED", "altered", "other physics"] {
        assert!(picture.contains(&format!(">{words}<")), "{words}");
    }
    folder.run("clip club --size 160x100 --seconds 1 --fps 3 --out frames/");
    assert_ne!(folder.read("frames/frame-000001.png"), folder.read("frames/frame-000003.png"));

    // A picture that is saved among the flights is not taken for one, and can be replaced.
    for warnings in [3, 4] {
        assert_eq!(folder.warnings("shot club --size 96x64 --out club/all.png").len(), warnings);
    }

    folder.refuses("compare club/gentle.flight club/cut.flight", "incomplete");
    folder.refuses("compare club champion", "there is no such flight");
    folder.refuses("compare club --csv club/gentle.flight", "would overwrite");
}

#[test]
fn a_file_given_twice_is_ranked_once_but_a_copy_is_another_flight() {
    let folder = club();
    let names = |sources: &str| {
        let flights = folder.json(&format!("compare {sources}"))["flights"].take();
        flights.as_array().unwrap().iter().map(|flight| flight["name"].clone()).collect::<Vec<_>>()
    };
    assert_eq!(names("club/gentle.flight club/../club/gentle.flight"), ["gentle"]);
    assert_eq!(names("club club/gentle.flight club"), names("club"));
    folder.write("copy.flight", folder.read("club/gentle.flight"));
    assert_eq!(names("club/gentle.flight copy.flight"), ["gentle", "copy"]);
    folder.refuses("compare club club/cut.flight", "incomplete");
    folder.run("shot copy.flight copy.flight --out one.svg");
}

#[test]
fn a_folder_of_pilots_is_compared_on_unseen_flights() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("class")).unwrap();
    folder.run("train scatter --out run --generations 1 --population 4 --no-pictures");
    for name in ["class/a.json", "class/b.json"] {
        folder.write(name, folder.read("run/best.json"));
    }
    folder.write("class/results.json", "{}");
    let groups = folder.json("compare class --episodes 1")["groups"].take();
    let names =
        [0, 1, 2].map(|group| groups[group]["runs"][0]["run"].as_str().map(|name| name.replace('\\', "/")));
    assert_eq!(names, [Some("class/a.json".to_owned()), Some("class/b.json".to_owned()), None]);
    assert!(folder.run("compare class --episodes 1").contains("the same 1 unseen flight of scatter"));
}

#[test]
fn a_figure_of_one_episode_names_it() {
    let folder = Folder::new();
    folder.run("fly scatter --seed 3 --episode 12 --record one.flight");
    folder.run("shot one.flight --figure --out one.svg");
    assert!(String::from_utf8(folder.read("one.svg")).unwrap().contains(">seed 3, episode 12<"));
}
