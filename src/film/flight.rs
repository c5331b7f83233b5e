//! A recorded flight, with its instruments and its sound.

use std::sync::Arc;

use super::Film;
use crate::pictures::Framing;
use crate::pictures::flights::moment_picture;
use crate::sim::recording::Recording;
use crate::snapshot::scenery::Scenery;
use crate::sound::{Synth, cues_between, sound_of};
use crate::store::exports::film::SAMPLE_RATE;
use crate::strokes::list::DisplayList;

/// The dust settles and the result is read in this time.
const AFTERMATH_S: f64 = 2.0;
/// The synthesiser is told what the craft is doing this many times a second.
const CONTROL_RATE: u32 = 200;

pub struct FlightFilm {
    recording: Arc<Recording>,
    scenery: Arc<Scenery>,
}

impl FlightFilm {
    pub fn new(recording: Arc<Recording>) -> Self {
        Self { scenery: recording.scenery(), recording }
    }

    /// The flight's clock at a time of the film, and how fast it runs. However fast the flight is shown, the
    /// aftermath is in real time, if there is room for it.
    fn clock(&self, time_s: f64, length_s: f64) -> (f64, f64) {
        if length_s == self.usual_length() {
            return (time_s, 1.0);
        }
        let (flight_s, shown_s) = (self.recording.duration_s(), length_s - AFTERMATH_S.min(0.2 * length_s));
        let speed = (flight_s / shown_s).max(1e-6);
        if time_s < shown_s { (time_s * speed, speed) } else { (flight_s + time_s - shown_s, speed) }
    }
}

impl Film for FlightFilm {
    fn usual_length(&self) -> f64 {
        self.recording.duration_s() + AFTERMATH_S
    }

    fn frame(&self, time_s: f64, length_s: f64, framing: &Framing) -> DisplayList {
        let (flown_s, speed) = self.clock(time_s, length_s);
        moment_picture(&self.recording, &self.recording.moment(&self.scenery, flown_s), speed, framing)
    }

    fn sound(&self, length_s: f64) -> Option<Box<dyn Iterator<Item = f32> + '_>> {
        const BLOCK: usize = (SAMPLE_RATE / CONTROL_RATE) as usize;
        let (mut synth, mut was_s) = (Synth::new(SAMPLE_RATE), 0.0);
        Some(Box::new((0u64..).flat_map(move |block| {
            let (now_s, _) = self.clock(block as f64 / f64::from(CONTROL_RATE), length_s);
            cues_between(&self.recording.scenario, &self.recording.log, [was_s, now_s])
                .for_each(|cue| synth.play(cue));
            (synth.mix, was_s) = (sound_of(&self.recording.moment(&self.scenery, now_s)), now_s);
            std::array::from_fn::<f32, BLOCK, _>(|_| synth.sample())
        })))
    }
}
