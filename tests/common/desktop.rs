//! A real window, on a display of its own under Xvfb and Openbox, driven by xdotool.

use std::ffi::OsStr;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::sleep;
use std::time::Duration;

use super::{Folder, Picture, eventually};

/// Software rendering takes every core, so the tests take turns.
static TURN: Mutex<()> = Mutex::new(());

pub struct Process(pub Child);

pub fn take_turn() -> MutexGuard<'static, ()> {
    TURN.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn spawn(command: &mut Command) -> Process {
    Process(command.spawn().expect("scripts/test installs what this needs"))
}

impl Drop for Process {
    fn drop(&mut self) {
        // Asked to end, Xvfb removes its lock and socket; killed outright it would not.
        if matches!(self.0.try_wait(), Ok(None)) {
            let _ = Command::new("sh").args(["-c", &format!("kill {}", self.0.id())]).status();
            let _ = self.0.wait();
        }
    }
}

pub struct Desktop {
    pub app: Process,
    _window_manager: Process,
    _server: Process,
    pub display: String,
    pub window: String,
    pub folder: Folder,
    pictures: usize,
    _turn: MutexGuard<'static, ()>,
}

impl Desktop {
    pub fn start(words: &str, backend: &str) -> Self {
        Self::start_in(Folder::new(), words, &[("WGPU_BACKEND", backend.as_ref())])
    }

    pub fn start_in(folder: Folder, words: &str, variables: &[(&str, &OsStr)]) -> Self {
        let turn = take_turn();
        let mut server = spawn(
            Command::new("Xvfb")
                .args(["-displayfd", "1", "-noreset", "-screen", "0", "1024x640x24"])
                .stdout(Stdio::piped())
                .stderr(Stdio::null()),
        );
        let display =
            format!(":{}", BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap());
        let ready = folder.path("managed");
        let window_manager = spawn(
            Command::new("openbox")
                .args(["--startup", &format!("touch {}", ready.display())])
                .env("DISPLAY", &display)
                .stdout(Stdio::null())
                .stderr(Stdio::null()),
        );
        eventually("the window manager", || ready.exists().then_some(()));
        let app = spawn(
            folder
                .command(words)
                .env("DISPLAY", &display)
                .envs(variables.iter().copied())
                .env("WINIT_X11_SCALE_FACTOR", "1"),
        );
        let mut desktop = Self {
            app,
            _window_manager: window_manager,
            _server: server,
            display,
            window: String::new(),
            folder,
            pictures: 0,
            _turn: turn,
        };
        desktop.window = eventually("the window", || {
            Some(desktop.x("search --onlyvisible --name ^Perilune")).filter(|found| !found.is_empty())
        });
        desktop.x("windowactivate --sync WINDOW");
        desktop
    }

    pub fn x(&self, words: &str) -> String {
        let output = Command::new("xdotool")
            .args(words.replace("WINDOW", &self.window).split(' '))
            .env("DISPLAY", &self.display)
            .output();
        String::from_utf8_lossy(&output.unwrap().stdout).trim().to_owned()
    }

    #[track_caller]
    pub fn until(&self, title: &str) {
        eventually(title, || self.x("getwindowname WINDOW").ends_with(title).then_some(()));
    }

    #[track_caller]
    pub fn until_size(&self, size: &str) {
        eventually(size, || self.x("getwindowgeometry WINDOW").ends_with(size).then_some(()));
        sleep(Duration::from_millis(400));
    }

    pub fn screenshot(&mut self) -> Picture {
        self.x("key F12");
        self.next_screenshot()
    }

    pub fn next_screenshot(&mut self) -> Picture {
        self.pictures += 1;
        eventually("a screenshot", || {
            let files = std::fs::read_dir(self.folder.path("home/screenshots"))
                .ok()?
                .flatten()
                .filter(|file| file.path().extension().is_some());
            let mut files: Vec<_> =
                files.map(|file| (file.metadata().unwrap().modified().unwrap(), file.path())).collect();
            files.sort();
            files.get(self.pictures - 1).map(|(_, path)| Picture::open(path))
        })
    }

    /// Through the last row of the menu.
    pub fn quit(&mut self) {
        self.x("key --delay 150 Escape Up Return");
        assert!(eventually("the program to end", || self.app.0.try_wait().unwrap()).success());
    }
}
