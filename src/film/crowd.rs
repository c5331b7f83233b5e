//! A crowd's flights, all flying at once.

use super::Film;
use crate::pictures::Framing;
use crate::pictures::crowd::CrowdView;
use crate::strokes::list::DisplayList;

/// The names and results are read in this time.
const AFTERMATH_S: f64 = 3.0;

impl Film for CrowdView {
    fn usual_length(&self) -> f64 {
        self.duration_s() + AFTERMATH_S
    }

    fn frame(&self, time_s: f64, length_s: f64, framing: &Framing) -> DisplayList {
        // However fast the flights are shown, the aftermath is in real time, if there is room for it.
        let speed = match length_s == self.usual_length() {
            true => 1.0,
            false => self.duration_s() / (length_s - AFTERMATH_S.min(0.2 * length_s)),
        };
        self.picture(&Framing { time_s: Some(time_s * speed), ..*framing }, speed)
    }
}
