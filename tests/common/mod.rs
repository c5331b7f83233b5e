//! Runs the real program in a folder of its own.
#![allow(dead_code, reason = "each test program uses its own part")]

pub mod desktop;
pub mod references;

use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::time::{Duration, Instant};

pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), content).unwrap();
    }

    pub fn command(&self, words: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_perilune"));
        command
            .args(words.split_whitespace())
            .current_dir(self.0.path())
            .env("PERILUNE_HOME", self.path("home"));
        command.env("XDG_RUNTIME_DIR", self.0.path()).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        command
    }

    #[track_caller]
    pub fn run(&self, words: &str) -> String {
        succeed(&mut self.command(words))
    }

    #[track_caller]
    pub fn json(&self, words: &str) -> serde_json::Value {
        serde_json::from_str(&self.run(&format!("{words} --json"))).unwrap()
    }

    #[track_caller]
    pub fn refuses(&self, words: &str, reason: &str) {
        fail(&mut self.command(words), 2, reason);
    }

    /// Of a command that succeeds.
    #[track_caller]
    pub fn warnings(&self, words: &str) -> Vec<String> {
        let Output { status, stderr, .. } = self.command(words).output().unwrap();
        let said = String::from_utf8_lossy(&stderr);
        assert!(status.success(), "{words}: {said}");
        said.lines().filter(|line| line.starts_with("warning: ")).map(str::to_owned).collect()
    }

    /// Draws something small, and compares it with a reference.
    #[track_caller]
    pub fn shot_looks_like(&self, subject: &str, reference: &str) {
        self.run(&format!("shot {subject} --size 320x200 --out seen.png"));
        references::assert_looks_like(&Picture::open(&self.path("seen.png")).pixels, reference);
    }

    /// The names in one of its folders, in order.
    pub fn names(&self, inside: &str) -> Vec<String> {
        let entries = std::fs::read_dir(self.path(inside)).unwrap();
        let mut names: Vec<String> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// The two files of a run that must not depend on how it was made.
    pub fn results(&self, run: &str) -> Vec<u8> {
        [self.read(&format!("{run}/best.json")), self.read(&format!("{run}/history.csv"))].concat()
    }
}

#[track_caller]
pub fn succeed(command: &mut Command) -> String {
    let Output { status, stdout, stderr } = command.output().unwrap();
    assert!(status.success(), "{command:?}: {}", String::from_utf8_lossy(&stderr));
    String::from_utf8(stdout).unwrap()
}

#[track_caller]
pub fn fail(command: &mut Command, code: i32, reason: &str) {
    let Output { status, stdout, stderr } = command.output().unwrap();
    let message = String::from_utf8_lossy(&stderr);
    assert!(
        status.code() == Some(code) && message.contains(reason) && stdout.is_empty(),
        "{command:?}: {status}: {message}"
    );
}

/// What ffprobe says of each stream of a film.
pub fn probe(film: &Path) -> Vec<serde_json::Value> {
    let flags = ["-v", "error", "-count_frames", "-show_streams", "-of", "json"];
    let said: serde_json::Value =
        serde_json::from_str(&succeed(Command::new("ffprobe").args(flags).arg(film))).unwrap();
    said["streams"].as_array().unwrap().clone()
}

#[cfg(unix)]
pub fn press_ctrl_c(child: &std::process::Child) {
    succeed(Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]));
}

/// The deadline only ends a test that would hang; it measures nothing.
#[track_caller]
pub fn eventually<T>(what: &str, mut look: impl FnMut() -> Option<T>) -> T {
    let began = Instant::now();
    loop {
        if let Some(found) = look() {
            return found;
        }
        assert!(began.elapsed() < Duration::from_secs(180), "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

pub struct Picture {
    pub size: (u32, u32),
    pub pixels: image::RgbImage,
    notes: Vec<(String, String)>,
}

impl Picture {
    pub fn open(path: &Path) -> Self {
        let reader = png::Decoder::new(std::io::BufReader::new(std::fs::File::open(path).unwrap()))
            .read_info()
            .unwrap();
        let notes = reader
            .info()
            .uncompressed_latin1_text
            .iter()
            .map(|chunk| (chunk.keyword.clone(), chunk.text.clone()))
            .collect();
        Self { size: reader.info().size(), pixels: image::open(path).unwrap().into_rgb8(), notes }
    }

    pub fn note(&self, keyword: &str) -> &str {
        &self.notes.iter().find(|(own, _)| own == keyword).unwrap().1
    }

    /// Pixels the colour of a flame or a crash, away from the instruments at the sides and top. This is for a live
    /// window, whose picture depends on timing and so has no reference.
    pub fn warm_pixels(&self) -> usize {
        let middle = self.size.0 / 4..3 * self.size.0 / 4;
        let pixels =
            self.pixels.enumerate_pixels().filter(|(x, y, _)| middle.contains(x) && *y > self.size.1 / 6);
        pixels.filter(|(.., pixel)| pixel[0] > 110 && pixel[0].saturating_sub(pixel[2]) > 70).count()
    }
}
