//! What real desktops do to the game: Wayland, a window manager's own keys, a sound server, a driver's reset.
#![cfg(target_os = "linux")]

mod common;

use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::thread::sleep;
use std::time::Duration;

use common::desktop::{Desktop, Process, spawn, take_turn};
use common::{Folder, Picture, eventually, succeed};

/// The craft drifts for an hour, whatever its engine does.
const ENDLESS: &str = "world = { gravity = 0, time_limit = 3600 }\ncraft.thrust = 1";
const NOBODY: u32 = 65_534;

/// A headless Wayland compositor.
struct Sway {
    _process: Process,
    runtime: tempfile::TempDir,
}

impl Sway {
    fn start() -> Self {
        let runtime = tempfile::tempdir().unwrap();
        let config = runtime.path().join("config");
        std::fs::write(
            &config,
            "output HEADLESS-1 resolution 800x500\nxwayland disable\ndefault_border none",
        )
        .unwrap();
        let mut command = Command::new("sway");
        command.arg("--config").arg(&config).env("XDG_RUNTIME_DIR", runtime.path()).stderr(Stdio::null());
        command.envs([
            ("WLR_BACKENDS", "headless"),
            ("WLR_RENDERER", "pixman"),
            ("WLR_LIBINPUT_NO_DEVICES", "1"),
        ]);
        // It refuses to run as root.
        if config.metadata().unwrap().uid() == 0 {
            std::fs::set_permissions(&config, PermissionsExt::from_mode(0o644)).unwrap();
            std::os::unix::fs::chown(runtime.path(), Some(NOBODY), None).unwrap();
            command.uid(NOBODY).gid(NOBODY);
        }
        Self { _process: spawn(&mut command), runtime }
    }

    fn socket(&self, prefix: &str) -> PathBuf {
        eventually(prefix, || {
            let paths = std::fs::read_dir(self.runtime.path()).unwrap().map(|entry| entry.unwrap().path());
            paths.filter(|path| path.file_name().unwrap().to_string_lossy().starts_with(prefix)).min()
        })
    }

    fn tell(&self, words: &str) -> String {
        succeed(Command::new("swaymsg").arg("--socket").arg(self.socket("sway-ipc")).args(words.split(' ')))
    }

    fn client(&self, mut command: Command) -> Command {
        command.env("WAYLAND_DISPLAY", self.socket("wayland-")).env("XDG_RUNTIME_DIR", self.runtime.path());
        command
    }

    /// Waits for two different frames, in which the instruments at the right edge show that the game fills the screen.
    fn see_it_move(&self, folder: &Folder) {
        let look = || {
            succeed(self.client(Command::new("grim")).arg(folder.path("seen.png")));
            let picture = Picture::open(&folder.path("seen.png")).pixels;
            let bright = picture
                .enumerate_pixels()
                .filter(|(x, y, pixel)| *x > 650 && *y < 100 && pixel[2] > 150)
                .count();
            (picture.dimensions() == (800, 500) && (100..5_000).contains(&bright)).then_some(picture)
        };
        let first = eventually("the game", look);
        eventually("another frame", || look().filter(|later| *later != first));
    }
}

#[test]
fn it_runs_on_wayland_through_a_change_of_scale_and_a_reset_of_the_driver() {
    let (_turn, sway, folder) = (take_turn(), Sway::start(), Folder::new());
    folder.write("endless.toml", ENDLESS);
    let mut command = sway.client(folder.command("play endless.toml --windowed --pilot autopilot"));
    let mut app = spawn(command.env("PERILUNE_RESET_FILE", folder.path("reset")));
    eventually("the window", || sway.tell("-t get_tree").contains(r#""app_id": "perilune""#).then_some(()));
    sway.see_it_move(&folder);
    sway.tell("output HEADLESS-1 scale 2");
    sleep(Duration::from_secs(1));
    sway.see_it_move(&folder);

    folder.write("reset", "");
    eventually("a pause", || sway.tell("-t get_tree").contains("paused").then_some(()));
    std::fs::remove_file(folder.path("reset")).unwrap();
    let frozen = folder.read("seen.png");
    eventually("the pause menu", || {
        succeed(sway.client(Command::new("grim")).arg(folder.path("seen.png")));
        let picture = Picture::open(&folder.path("seen.png")).pixels;
        let instruments =
            picture.enumerate_pixels().filter(|(x, y, pixel)| *x > 650 && *y < 100 && pixel[2] > 150);
        (instruments.count() < 100 && folder.read("seen.png") != frozen).then_some(())
    });
    sway.tell("kill");
    assert!(eventually("the program to end", || app.0.try_wait().unwrap()).success());
}

#[test]
fn it_outlasts_a_reset_of_the_driver_and_saves_the_screenshots_of_then_and_after() {
    let folder = Folder::new();
    folder.write("endless.toml", ENDLESS);
    let reset = folder.path("reset");
    let mut desktop =
        Desktop::start_in(folder, "play endless.toml --windowed", &[("PERILUNE_RESET_FILE", reset.as_ref())]);
    desktop.until("flying");
    let before = desktop.screenshot();
    desktop.folder.write("reset", "");
    desktop.until("paused");
    desktop.x("key F12 sleep 3");
    std::fs::remove_file(&reset).unwrap();
    assert_eq!(desktop.next_screenshot().size, before.size);
    // It pauses again for as long as it has no device.
    eventually("the flight to go on", || {
        desktop.x("key Escape sleep 1 getwindowname WINDOW").ends_with("flying").then_some(())
    });
    desktop.x("keydown space sleep 2");
    assert!(desktop.screenshot().warm_pixels() > before.warm_pixels() + 10);
    desktop.x("keyup space");
    desktop.quit();
}

#[test]
fn a_new_window_fits_the_monitor_and_f11_follows_what_the_desktop_has_done() {
    let desktop = Desktop::start("edit --windowed", "vulkan");
    desktop.until_size("870x544");
    succeed(
        Command::new("wmctrl")
            .args(["-x", "-r", "perilune", "-b", "add,fullscreen"])
            .env("DISPLAY", &desktop.display),
    );
    desktop.until_size("1024x640");
    desktop.x("key F11");
    desktop.until_size("870x544");
}

#[cfg(feature = "sound")]
#[test]
fn the_engine_is_heard_through_a_sound_server_that_comes_late_and_restarts() {
    use std::io::Read;

    let folder = Folder::new();
    let (socket, alsa) = (folder.path("sound"), folder.path("alsa.conf"));
    let address = format!("unix:{}", socket.display());
    folder.write("alsa.conf", "pcm.default { type pulse }");
    folder.write("endless.toml", ENDLESS);
    let variables = [("ALSA_CONFIG_PATH", alsa.as_ref()), ("PULSE_SERVER", address.as_ref())];
    let desktop = Desktop::start_in(folder, "play endless.toml --windowed", &variables);
    desktop.x("windowsize WINDOW 320 200");
    desktop.until("flying");
    let peak_in_a_moment = || {
        let mut recorder = Command::new("parec");
        recorder.args(["--server", &address, "--device=null.monitor", "--format=s16le", "--latency-msec=50"]);
        let (mut recorder, mut bytes) =
            (spawn(recorder.stdout(Stdio::piped()).stderr(Stdio::null())), vec![0; 60_000]);
        recorder.0.stdout.take().unwrap().read_exact(&mut bytes).ok()?;
        bytes.as_chunks().0.iter().map(|&sample| i16::from_le_bytes(sample).unsigned_abs()).max()
    };
    for _ in 0..2 {
        let protocol = format!("module-native-protocol-unix auth-anonymous=1 socket={}", socket.display());
        let mut server = Command::new("pulseaudio");
        server.args([
            "-n",
            "--exit-idle-time=-1",
            "--use-pid-file=no",
            "-L",
            "module-null-sink",
            "-L",
            &protocol,
        ]);
        let own = desktop.folder.path("");
        let _server = spawn(server.env("HOME", &own).env("XDG_RUNTIME_DIR", &own).stderr(Stdio::null()));
        desktop.x("keydown space");
        eventually("the engine", || peak_in_a_moment().filter(|&peak| peak > 1_000));
        desktop.x("keyup space");
        eventually("quiet", || peak_in_a_moment().filter(|&peak| peak < 200));
    }
}
