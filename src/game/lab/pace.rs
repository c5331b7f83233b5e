//! How fast generations go by.

use crate::choice::choice;

choice!(Pace {
    Slow = "slow motion",
    Real = "real time",
    /// Lingers on the first generations and hurries through the last, to tell the whole run in a minute.
    Story = "story",
    Fast = "fast",
    FlatOut = "flat out",
});

const STORY_S: f64 = 55.0;
const LONGEST_BEAT_S: f64 = 8.0;
/// A generation with less time than this is shown whole, not flown.
const SHORTEST_FLIGHT_S: f64 = 1.1;
const SHORTEST_GLIMPSE_S: f64 = 0.1;

/// How one generation is shown.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Beat {
    /// Seconds of flight to a second, or `None` to show the flights whole.
    pub speed: Option<f64>,
    /// How long the finished ghosts stay.
    pub hold_s: f64,
    /// How many generations on the next one shown is.
    pub stride: u64,
}

impl Pace {
    /// Selection is shown after each generation up to this one.
    pub fn shows_selection_until(self) -> u64 {
        match self {
            Self::Slow | Self::Real => u64::MAX,
            Self::Story => 1,
            Self::Fast | Self::FlatOut => 0,
        }
    }

    /// For the `age`th generation of `span`, whose flights last `flight_s`.
    pub fn beat(self, age: u64, span: u64, flight_s: f64) -> Beat {
        let flown = |speed: f64, hold_s: f64| Beat { speed: Some(speed), hold_s, stride: 1 };
        match self {
            Self::Slow => flown(0.25, 1.5),
            Self::Real => flown(1.0, 1.5),
            Self::Fast => Beat { speed: None, hold_s: SHORTEST_GLIMPSE_S, stride: 1 },
            Self::FlatOut => Beat { speed: None, hold_s: 0.0, stride: u64::MAX },
            Self::Story => {
                match (STORY_S / ((span as f64 + 2.5) / 2.5).ln() / (age as f64 + 2.0)).min(LONGEST_BEAT_S) {
                    beat_s @ SHORTEST_FLIGHT_S.. => flown(flight_s.max(0.1) / (0.75 * beat_s), 0.25 * beat_s),
                    beat_s => {
                        let stride = (SHORTEST_GLIMPSE_S / beat_s).ceil();
                        Beat { speed: None, hold_s: stride * beat_s, stride: stride as u64 }
                    }
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_story_takes_about_a_minute_for_any_length_of_run() {
        for span in [20, 200, 3_000, 1_000_000] {
            let (mut age, mut total_s) = (1, 0.0);
            while age <= span {
                let beat = Pace::Story.beat(age, span, 40.0);
                total_s += beat.hold_s + beat.speed.map_or(0.0, |speed| 40.0 / speed);
                age += beat.stride;
            }
            assert!((50.0..65.0).contains(&total_s), "{span}: {total_s}");
        }
    }
}
