//! Films, as ffmpeg and other decoders see them.

mod common;

use std::process::Command;

use common::{Folder, fail, probe, succeed};
use image::codecs::gif::GifDecoder;
use image::{AnimationDecoder, RgbImage};

/// With `burn.flight`, which coasts for a second, burns, and is out of time after three.
fn folder_with_a_flight() -> Folder {
    let folder = Folder::new();
    folder.write("low.toml", "world.time_limit = 3\nstart = { y = 70, vx = 8 }");
    folder.write("burn.csv", "t,throttle\n0,0\n1,1");
    folder.run("fly low.toml --controls burn.csv --record burn.flight");
    folder
}

fn ffmpeg(folder: &Folder, words: &str) {
    succeed(
        Command::new("ffmpeg")
            .args(["-v", "error", "-y"])
            .args(words.split(' '))
            .current_dir(folder.path("")),
    );
}

fn open(folder: &Folder, name: &str) -> RgbImage {
    image::open(folder.path(name)).unwrap().into_rgb8()
}

/// The mean difference of a channel, from 0 to 255.
fn difference(a: &RgbImage, b: &RgbImage) -> f64 {
    assert_eq!(a.dimensions(), b.dimensions());
    a.iter().zip(b.iter()).map(|(a, b)| f64::from(a.abs_diff(*b))).sum::<f64>() / a.len() as f64
}

#[test]
fn a_flight_plays_in_real_time_with_its_sound_and_a_frame_is_the_shot_of_its_moment() {
    let folder = folder_with_a_flight();
    for (name, codec) in [("film.mp4", "h264"), ("film.webm", "vp9")] {
        folder.run(&format!("clip burn.flight --out {name} --size 320x200 --fps 5"));
        let [video, sound] = &probe(&folder.path(name))[..] else { panic!("it has two streams") };
        let keys = ["codec_name", "pix_fmt", "color_space", "color_range", "r_frame_rate", "nb_read_frames"];
        assert_eq!(
            keys.map(|key| video[key].as_str().unwrap()),
            [codec, "yuv420p", "bt709", "tv", "5/1", "25"]
        );
        assert!(video["width"] == 320 && video["height"] == 200 && sound["codec_type"] == "audio");

        ffmpeg(&folder, &format!("-i {name} -f s16le -ac 1 -ar 8000 sound.raw"));
        let samples = folder.read("sound.raw");
        let seconds: Vec<f64> = (samples.as_chunks().0.chunks_exact(8000))
            .map(|second| second.iter().map(|&pair| f64::from(i16::from_le_bytes(pair)).abs()).sum())
            .collect();
        assert!(
            (samples.len() as f64 / 16_000.0 - 5.0).abs() < 0.1 && seconds[2] > 5.0 * seconds[0],
            "{seconds:?}"
        );

        ffmpeg(&folder, &format!("-i {name} -vf select=eq(n\\,10) -frames:v 1 frame.png"));
        let [same, earlier] = [2.0, 0.6].map(|time_s| {
            folder.run(&format!("shot burn.flight --time {time_s} --size 320x200 --out shot.png"));
            difference(&open(&folder, "frame.png"), &open(&folder, "shot.png"))
        });
        assert!(same < 2.5 && same < 0.7 * earlier, "{name}: {same} and {earlier}");
    }
}

#[test]
fn a_video_is_full_hd_at_thirty_frames_a_second_unless_asked_and_odd_sizes_work() {
    let folder = folder_with_a_flight();
    for (flags, name, size, warnings) in [
        ("", "-x;$(y).mp4", [1920, 1080], 0),
        ("--size 65x33", "odd.mp4", [66, 34], 1),
        ("--size 65x33", "odd.webm", [65, 33], 0),
    ] {
        assert_eq!(
            folder.warnings(&format!("clip burn.flight --seconds 0.1 --out={name} {flags}")).len(),
            warnings
        );
        let video = &probe(&folder.path(name))[0];
        assert!(video["width"] == size[0] && video["height"] == size[1], "{video}");
        assert!(video["r_frame_rate"] == "30/1" && video["nb_read_frames"] == "3", "{video}");
    }
}

#[test]
fn the_swarm_flies_in_a_gif_and_in_a_folder_alike() {
    let folder = Folder::new();
    folder.run("train scatter --out run --generations 6 --population 40 --no-pictures");
    std::fs::create_dir(folder.path("frames")).unwrap();
    folder.write("frames/notes.txt", "mine");
    folder.write("frames/frame-000099.png", "of a longer film");
    for out in ["story.gif", "frames/"] {
        folder.run(&format!("clip run --out {out} --size 160x100 --seconds 4 --fps 3"));
    }
    let names = folder.names("frames");
    assert_eq!([&names[0], &names[11], &names[12]], ["frame-000001.png", "frame-000012.png", "notes.txt"]);
    let gif = GifDecoder::new(std::io::Cursor::new(folder.read("story.gif"))).unwrap();
    let frames = gif.into_frames().collect_frames().unwrap();
    assert_eq!(frames.iter().map(|frame| frame.delay().numer_denom_ms().0).sum::<u32>(), 4_000);
    let stills: Vec<RgbImage> =
        names[..12].iter().map(|name| open(&folder, &format!("frames/{name}"))).collect();
    assert!(stills[..10].windows(2).all(|pair| difference(&pair[0], &pair[1]) > 0.2));
    for (frame, still) in frames.into_iter().zip(&stills) {
        assert!(difference(&image::DynamicImage::from(frame.into_buffer()).into_rgb8(), still) < 3.0);
    }
    assert!(folder.warnings("clip run --out story.v2 --size 32x32 --seconds 0.1")[0].contains("hold a GIF"));
    folder.refuses("clip run --out story.gif --fps 60", "too fast for a GIF");
}

#[test]
fn without_ffmpeg_it_says_what_to_do() {
    let folder = folder_with_a_flight();
    let without = |out: &str| {
        let mut command = folder.command(&format!("clip burn.flight --size 32x32 --fps 1 --out {out}"));
        command.env("PATH", folder.path("nowhere"));
        command
    };
    fail(&mut without("film.mp4"), 1, "apt install ffmpeg");
    succeed(&mut without("film.gif"));
    succeed(&mut without("frames/"));
}

/// Writes an `ffmpeg` that lists these encoders, and fails at anything else.
#[cfg(unix)]
fn write_failing_ffmpeg(folder: &Folder, encoders: &str) {
    use std::os::unix::fs::PermissionsExt;

    let list = format!("[ $2 = -encoders ] && printf ' V..... %s\\n' {encoders} && exit");
    folder.write("ffmpeg", format!("#!/bin/sh\n{list}\necho half >video\necho disk full >&2\nexit 1"));
    std::fs::set_permissions(folder.path("ffmpeg"), std::fs::Permissions::from_mode(0o755)).unwrap();
}

#[test]
#[cfg(unix)]
fn what_ffmpeg_cannot_make_is_refused_with_advice_before_the_work() {
    let folder = folder_with_a_flight();
    write_failing_ffmpeg(&folder, "libopenh264 aac libvpx-vp9 libopus");
    let mut command = folder.command("clip burn.flight --out film.mp4");
    fail(command.env("PATH", folder.path("")), 1, "without the encoder libx264: use --out film.webm");
    folder.refuses("clip burn.flight --out film.webm --size 16256x16256", "lower --size");
}

#[test]
#[cfg(unix)]
fn a_film_that_fails_or_is_interrupted_leaves_the_old_one_and_nothing_else() {
    let folder = folder_with_a_flight();
    std::fs::create_dir_all(folder.path("films")).unwrap();
    folder.write("films/film.mp4", "old");
    let is_as_it_was = || folder.names("films") == ["film.mp4"] && folder.read("films/film.mp4") == b"old";
    write_failing_ffmpeg(&folder, "libx264 aac");
    let command = || folder.command("clip burn.flight --size 64x64 --seconds 600 --out films/film.mp4");
    fail(command().env("PATH", folder.path("")), 1, "disk full");
    assert!(is_as_it_was());

    let mut filming = command().spawn().unwrap();
    common::eventually("ffmpeg to write", || {
        folder
            .names("films")
            .iter()
            .any(|name| folder.path(&format!("films/{name}/video")).exists())
            .then_some(())
    });
    common::press_ctrl_c(&filming);
    assert!(filming.wait().unwrap().code() == Some(130) && is_as_it_was());
}
