//! Chooses the renderer's quality from the time that frames take.

use crate::render::Quality;

/// Frames are judged by their median over at least this long and this many, so that a hiccup changes nothing.
const SPAN_S: f64 = 1.0;
const SPAN_FRAMES: usize = 5;
/// A frame is slow when it takes this many periods of the display, or of a 60 Hz one if that is longer.
const SLOW_PERIODS: f64 = 1.5;
const SHORTEST_PERIOD_S: f64 = 1.0 / 60.0;
/// A quality has proved itself once it has kept pace for this long.
const PROOF_S: f64 = 10.0;

/// Quality falls when frames are slow. It rises only where there is evidence that it can stay up: the window has
/// become small enough, or it had kept pace for a good while before something else slowed the machine.
pub struct AutoQuality {
    pub quality: Quality,
    frames_s: Vec<f64>,
    /// How long this quality has kept pace.
    smooth_s: f64,
    /// The most pixels at which high quality is worth trying again.
    affordable_pixels: f64,
}

impl Default for AutoQuality {
    fn default() -> Self {
        Self { quality: Quality::High, frames_s: Vec::new(), smooth_s: 0.0, affordable_pixels: 0.0 }
    }
}

impl AutoQuality {
    /// `frame_s` is the time between two frames, with no rest between them.
    pub fn measure(&mut self, frame_s: f64, display_period_s: f64, size: [u32; 2]) {
        self.frames_s.push(frame_s);
        let span_s: f64 = self.frames_s.iter().sum();
        if span_s < SPAN_S || self.frames_s.len() < SPAN_FRAMES {
            return;
        }
        let mut frames_s = std::mem::take(&mut self.frames_s);
        frames_s.sort_by(f64::total_cmp);
        let periods = frames_s[frames_s.len() / 2] / display_period_s.max(SHORTEST_PERIOD_S);
        let (is_slow, is_proven) = (periods > SLOW_PERIODS, self.smooth_s >= PROOF_S);
        let pixels = f64::from(size[0]) * f64::from(size[1]);
        self.smooth_s = if is_slow { 0.0 } else { self.smooth_s + span_s };
        match self.quality {
            Quality::High if is_slow => {
                self.affordable_pixels = if is_proven { pixels } else { pixels / periods };
                self.quality = Quality::Low;
            }
            Quality::Low if self.smooth_s >= PROOF_S && pixels <= self.affordable_pixels => {
                (self.quality, self.smooth_s) = (Quality::High, 0.0);
            }
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::render::Quality::{High, Low};

    const FULL: [u32; 2] = [1920, 1080];

    /// Runs on a display of some rate, where a frame at high quality takes `work_s` and one at low a fifth of it.
    /// Returns the changes of quality.
    fn run(auto: &mut AutoQuality, hertz: f64, work_s: f64, size: [u32; 2], seconds: f64) -> Vec<Quality> {
        let (mut changes, mut time_s) = (Vec::new(), 0.0);
        while time_s < seconds {
            let before = auto.quality;
            let frame_s = (work_s / if before == Low { 5.0 } else { 1.0 }).max(1.0 / hertz);
            auto.measure(frame_s, 1.0 / hertz, size);
            changes.extend((auto.quality != before).then_some(auto.quality));
            time_s += frame_s;
        }
        changes
    }

    #[test]
    fn a_weak_machine_goes_low_at_once_and_stays_until_the_window_is_small() {
        let auto = &mut AutoQuality::default();
        assert_eq!(run(auto, 60.0, 0.06, FULL, 1.5), [Low]);
        assert_eq!(run(auto, 60.0, 0.06, FULL, 600.0), []);
        assert_eq!(run(auto, 60.0, 0.014, [800, 600], 60.0), [High]);
    }

    #[test]
    fn neither_a_hiccup_nor_a_slow_or_very_fast_display_lowers_it() {
        for (hertz, work_s) in [(30.0, 0.004), (60.0, 0.004), (240.0, 0.012)] {
            let auto = &mut AutoQuality::default();
            for _ in 0..20 {
                assert_eq!(run(auto, hertz, work_s, FULL, 0.7), []);
                assert_eq!(run(auto, hertz, 2.0, FULL, 1.0), []);
            }
        }
    }

    #[test]
    fn it_recovers_from_a_busy_spell_but_tries_a_heavy_scene_only_once_more() {
        let auto = &mut AutoQuality::default();
        assert_eq!(run(auto, 60.0, 0.004, FULL, 30.0), []);
        assert_eq!(run(auto, 60.0, 0.2, FULL, 5.0), [Low]);
        assert_eq!(run(auto, 60.0, 0.004, FULL, 30.0), [High]);
        assert_eq!(run(auto, 60.0, 0.04, FULL, 600.0), [Low, High, Low]);
    }
}
