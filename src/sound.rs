//! Every sound, synthesised: filtered noise for engine and thrusters, and decaying tones for the rest.

use std::f32::consts::TAU;

use rand::rngs::SmallRng;
use rand::{RngExt, SeedableRng};

use crate::scenario::Scenario;
use crate::sim::craft::tick::{TICK_S, TICKS_PER_SECOND};
use crate::sim::mission::outcome::{Cause, Outcome};
use crate::sim::recording::FlightLog;
use crate::sim::recording::timeline::{EventKind, Role, Track};
use crate::snapshot::flight::{FuelWarning, Moment, engine_changes};

/// The sounds that last, each from 0 to 1.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Mix {
    pub engine: f32,
    pub thrusters: f32,
    pub warning: f32,
    /// A rope under load.
    pub strain: f32,
    pub pump: f32,
    /// How full the tank is, which sets the pitch of the pump.
    pub tank: f32,
}

/// The sounds that happen once.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Cue {
    Click,
    Shutter,
    Touchdown,
    Landed,
    Crash,
    Empty,
    Chime,
    Step,
    Shot,
    Whine,
    Hit,
    Medal,
    GameOver,
    Hooked,
    RopeTaut,
    LetGo,
    SetDown,
    Shatter,
    Filled,
    Aboard,
    EngineFailed,
    EngineRecovered,
}

pub fn sound_of(moment: &Moment) -> Mix {
    if moment.ending.is_some() && !moment.is_parked() {
        return Mix::default();
    }
    let craft = moment.craft.map(|value| value as f32);
    Mix {
        engine: moment.apparent_thrust() as f32,
        thrusters: craft.torque.abs().max(craft.side_thrust.abs()),
        warning: f32::from(moment.fuel_warning() == Some(FuelWarning::Low) && !moment.is_refuelling()),
        strain: strain(moment) as f32,
        pump: moment.is_refuelling().into(),
        tank: moment.fuel_fraction() as f32,
    }
}

/// The rope creaks in step with its pull on the pod, which is a half for a pod that only hangs.
fn strain(moment: &Moment) -> f64 {
    let Some((facts, pod)) = moment.hanging_load() else { return 0.0 };
    let is_own = |track: &&Track| (track.role, track.index) == (Role::Pod, facts.index);
    let Some(track) = moment.log.timeline.tracks.iter().find(is_own) else { return 0.0 };
    let gravity = moment.world.gravity_at(pod.at);
    let pull = (pod.velocity - track.pose_at(pod.ticks - 2.0).velocity) / (2.0 * TICK_S) - gravity;
    (0.5 * pull.length() / gravity.length().max(0.5)).min(1.0)
}

/// What a flight sounds after one time and up to another.
pub fn cues_between(scenario: &Scenario, log: &FlightLog, times_s: [f64; 2]) -> impl Iterator<Item = Cue> {
    let timeline = &log.timeline;
    let [from, to] = times_s.map(|time_s| time_s * TICKS_PER_SECOND + 1e-7);
    let events = timeline.events_until(to).iter().skip(timeline.events_until(from).len());
    let events = events.filter_map(|event| match event.what {
        EventKind::StageDone => Some(Cue::Chime),
        EventKind::SteppedOut | EventKind::Flag | EventKind::Footfall => Some(Cue::Step),
        EventKind::Dropped | EventKind::Burst => Some(Cue::Step),
        EventKind::Fired => Some(Cue::Shot),
        EventKind::Ricochet => Some(Cue::Whine),
        EventKind::Hit => Some(Cue::Hit),
        EventKind::Destroyed => Some(Cue::Crash),
        EventKind::Hooked => Some(Cue::Hooked),
        EventKind::RopeTaut => Some(Cue::RopeTaut),
        EventKind::LetGo => Some(Cue::LetGo),
        EventKind::SetDown => Some(Cue::SetDown),
        EventKind::Refuelled => Some(Cue::Filled),
        EventKind::Boarded => Some(Cue::Aboard),
        EventKind::LiftOff | EventKind::PodBroken => None,
    });
    let endings =
        timeline.legs.iter().filter(move |(ending, _)| from < ending.craft.ticks && ending.craft.ticks <= to);
    let endings = endings.map(|(ending, _)| match ending.outcome {
        _ if ending.succeeded() => Cue::Landed,
        Outcome::Landed | Outcome::OffPad => Cue::Touchdown,
        Outcome::Crashed(Cause::PodBroken) => Cue::Shatter,
        Outcome::Crashed(_) => Cue::Crash,
        Outcome::Timeout | Outcome::Lost => Cue::Empty,
    });
    // The clock runs on after the flight, when the engine no longer matters.
    let flown = from..to.min(log.last.ticks);
    let engine = engine_changes(scenario).zip([Cue::EngineFailed, Cue::EngineRecovered]);
    endings
        .chain(events)
        .chain(engine.filter(move |(ticks, _)| flown.contains(&(ticks + 0.5))).map(|(_, cue)| cue))
}

const LONGEST_CUE_S: f32 = 3.0;
const MOST_CUES: usize = 8;
/// Levels glide over about this long, because a jump would click.
const GLIDE_S: f32 = 0.04;

pub struct Synth {
    pub mix: Mix,
    pub volume: f32,
    sample_s: f32,
    level: Mix,
    /// Each with its age.
    cues: Vec<(Cue, f32)>,
    noise: SmallRng,
    rumble: [f32; 2],
    boom: [f32; 2],
    treble_cut: f32,
    /// How far the rope and the pump are through their cycles, from 0 to 1.
    creak: f32,
    whirr: f32,
    /// Wraps every second, on which all the steady tones come round too.
    clock_s: f64,
}

impl Synth {
    pub fn new(sample_rate: u32) -> Self {
        Self {
            mix: Mix::default(),
            volume: 1.0,
            sample_s: 1.0 / sample_rate as f32,
            level: Mix::default(),
            cues: Vec::with_capacity(MOST_CUES),
            noise: SmallRng::seed_from_u64(0),
            rumble: [0.0; 2],
            boom: [0.0; 2],
            treble_cut: 0.0,
            creak: 0.0,
            whirr: 0.0,
            clock_s: 0.0,
        }
    }

    pub fn play(&mut self, cue: Cue) {
        if self.cues.len() < MOST_CUES {
            self.cues.push((cue, 0.0));
        }
    }

    /// The next sample, within ±1.
    pub fn sample(&mut self) -> f32 {
        let (sample_s, Mix { engine, thrusters, warning, strain, pump, tank }) = (self.sample_s, self.mix);
        // The tiny offset keeps a fading level out of the slow subnormal numbers.
        let follow = |value: &mut f32, goal: f32, hertz: f32| {
            *value += (goal - *value) * (TAU * hertz * sample_s).min(1.0) + 1e-20;
            *value
        };
        let low_pass = |[first, second]: &mut [f32; 2], input: f32, hertz: f32| {
            follow(second, follow(first, input, hertz), hertz)
        };
        let glide = 1.0 / (TAU * GLIDE_S);
        let (engine, thrusters) = (
            follow(&mut self.level.engine, engine, glide),
            follow(&mut self.level.thrusters, thrusters, glide),
        );
        let warning = follow(&mut self.level.warning, warning, glide);
        let strain = follow(&mut self.level.strain, strain, glide);
        let pump = follow(&mut self.level.pump, pump, glide);
        self.creak = (self.creak + (7.0 + 26.0 * strain) * sample_s).fract();
        self.whirr = (self.whirr + (150.0 + 210.0 * tank) * sample_s).fract();
        self.clock_s = (self.clock_s + f64::from(sample_s)).fract();

        let (white, now) = (self.noise.random_range(-1.0f32..1.0), self.clock_s as f32);
        let rumble = low_pass(&mut self.rumble, white, 110.0 + 330.0 * engine);
        let boom = low_pass(&mut self.boom, white, 160.0);
        let hiss = white - follow(&mut self.treble_cut, white, 2_500.0);
        let beep = ((TAU * now).sin() * 6.0 - 4.5).clamp(0.0, 1.0) * tone(880.0, now);
        // A creak is a train of small slips, each of which rings briefly.
        let creak = tone(14.0, self.creak) * (-9.0 * self.creak).exp();
        let whirr = (tone(1.0, self.whirr) + 0.3 * tone(2.0, self.whirr)) * (0.7 + 0.3 * tone(9.0, now));
        let mut sum = engine.sqrt() * (2.4 * rumble + 0.05 * tone(46.0, now))
            + 0.1 * thrusters * hiss
            + 0.12 * warning * beep
            + 0.09 * strain * strain * creak
            + 0.07 * pump * whirr;
        for (cue, age_s) in &mut self.cues {
            sum += cue.sample(*age_s, white, boom);
            *age_s += sample_s;
        }
        self.cues.retain(|(_, age_s)| *age_s < LONGEST_CUE_S);
        (sum * self.volume * self.volume).tanh()
    }
}

fn tone(hertz: f32, time_s: f32) -> f32 {
    (TAU * hertz * time_s).sin()
}

impl Cue {
    fn sample(self, age_s: f32, white: f32, boom: f32) -> f32 {
        let struck = |after_s: f32, lasts_s: f32| {
            ((age_s - after_s) / 0.003).clamp(0.0, 1.0) * (-(age_s - after_s).max(0.0) / lasts_s).exp()
        };
        let note = |hertz: f32, after_s: f32, lasts_s: f32| tone(hertz, age_s) * struck(after_s, lasts_s);
        let thump = || 0.55 * note(62.0, 0.0, 0.11) + 2.5 * boom * struck(0.0, 0.08);
        match self {
            Self::Click => 0.08 * note(1_320.0, 0.0, 0.018),
            Self::Shutter => 0.16 * white * (struck(0.0, 0.01) + struck(0.07, 0.015)),
            Self::Touchdown => thump(),
            Self::Shot => 0.3 * thump() + 0.14 * white * struck(0.0, 0.05),
            Self::Whine => 0.06 * note(2_300.0 - 1_100.0 * age_s.min(0.6), 0.0, 0.13),
            Self::Hit => 0.2 * (note(311.0, 0.0, 0.09) + note(467.0, 0.0, 0.06) + white * struck(0.0, 0.03)),
            Self::Step => 0.35 * thump(),
            Self::Chime => 0.12 * (note(784.0, 0.0, 0.2) + note(1_046.5, 0.12, 0.35)),
            Self::Landed => {
                thump() + 0.13 * (note(523.3, 0.25, 0.3) + note(659.3, 0.4, 0.3) + note(784.0, 0.55, 0.4))
            }
            Self::Crash => {
                9.0 * boom * struck(0.0, 0.42) + 0.4 * white * struck(0.0, 0.12) + 0.5 * note(41.0, 0.0, 0.35)
            }
            Self::Hooked => {
                let latch = |after_s: f32| {
                    note(1_870.0, after_s, 0.02)
                        + note(1_130.0, after_s, 0.05)
                        + white * struck(after_s, 0.008)
                };
                0.09 * latch(0.0) + 0.15 * latch(0.08)
            }
            // The pitch of the twang rises as the rope takes the weight.
            Self::RopeTaut => {
                let hertz = 118.0 - 30.0 * (-age_s / 0.05).exp();
                0.5 * thump()
                    + 0.26 * note(hertz, 0.0, 0.22)
                    + 0.14 * note(2.0 * hertz, 0.0, 0.14)
                    + 0.07 * note(3.0 * hertz, 0.0, 0.09)
            }
            Self::LetGo => {
                0.12 * (note(1_130.0, 0.0, 0.02) + note(620.0, 0.06, 0.06) + white * struck(0.0, 0.008))
            }
            Self::SetDown => 0.6 * thump() + 0.1 * (note(196.0, 0.0, 0.16) + note(293.0, 0.0, 0.1)),
            Self::Shatter => {
                let shards = note(2_093.0, 0.03, 0.09)
                    + note(1_480.0, 0.11, 0.12)
                    + note(2_640.0, 0.2, 0.08)
                    + note(1_109.0, 0.31, 0.14);
                0.8 * thump() + 0.3 * white * struck(0.0, 0.09) + 0.08 * shards
            }
            Self::Filled => 0.11 * (note(880.0, 0.0, 0.06) + note(880.0, 0.13, 0.14)),
            Self::Aboard => 0.3 * thump() + 0.09 * (note(587.3, 0.02, 0.07) + note(740.0, 0.09, 0.12)),
            // A bang and two coughs, under an alarm that falls.
            Self::EngineFailed => {
                let coughs = struck(0.0, 0.1) + 0.6 * struck(0.19, 0.05) + 0.4 * struck(0.33, 0.05);
                let alarm = |after_s: f32| note(987.8, after_s, 0.08) + note(698.5, after_s + 0.16, 0.1);
                4.0 * boom * coughs
                    + 0.2 * white * struck(0.0, 0.04)
                    + 0.15 * (alarm(0.1) + alarm(0.5) + alarm(0.9))
            }
            Self::EngineRecovered => {
                2.5 * boom * struck(0.0, 0.16) + 0.13 * (note(698.5, 0.05, 0.1) + note(987.8, 0.2, 0.25))
            }
            // These two wait for the end panel.
            Self::Medal => {
                0.12 * (note(784.0, 1.0, 0.15)
                    + note(1_046.5, 1.12, 0.15)
                    + note(1_318.5, 1.24, 0.15)
                    + note(1_568.0, 1.36, 0.3))
            }
            Self::GameOver => 0.16 * (note(392.0, 0.9, 0.2) + note(311.1, 1.2, 0.2) + note(196.0, 1.5, 0.25)),
            Self::Empty => 0.17 * (note(440.0, 0.0, 0.12) + note(311.1, 0.22, 0.25)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn render(seconds: f32, prepare: impl FnOnce(&mut Synth)) -> Vec<f32> {
        let mut synth = Synth::new(48_000);
        prepare(&mut synth);
        let samples: Vec<f32> = (0..(48_000.0 * seconds) as usize).map(|_| synth.sample()).collect();
        assert!(samples.iter().all(|sample| sample.abs() <= 1.0));
        samples
    }

    fn loudness(samples: &[f32]) -> f32 {
        (samples.iter().map(|sample| sample * sample).sum::<f32>() / samples.len() as f32).sqrt()
    }

    fn crossings(samples: &[f32]) -> usize {
        samples.windows(2).filter(|pair| pair[0] * pair[1] < 0.0).count()
    }

    fn steady(engine: f32, thrusters: f32, warning: f32) -> Vec<f32> {
        render(1.0, |synth| synth.mix = Mix { engine, thrusters, warning, ..Mix::default() })
    }

    #[test]
    fn the_engine_follows_the_throttle_and_the_thrusters_hiss() {
        let [off, low, full] = [0.0, 0.2, 1.0].map(|engine| loudness(&steady(engine, 0.0, 0.0)));
        assert!(off < 1e-6 && low > 0.01 && full > 2.0 * low, "{off} {low} {full}");
        assert!(crossings(&steady(0.0, 1.0, 0.0)) > 10 * crossings(&steady(1.0, 0.0, 0.0)));
    }

    #[test]
    fn the_warning_beeps_at_880_hertz_with_gaps() {
        let samples = steady(0.0, 0.0, 1.0);
        assert!((174..=178).contains(&crossings(&samples[9_600..14_400])));
        assert!(loudness(&samples[9_600..14_400]) > 0.05 && loudness(&samples[24_000..]) < 1e-6);
    }

    #[test]
    fn cues_sound_and_die_away_and_a_crash_is_the_loudest() {
        let cues = [
            Cue::Click,
            Cue::Shutter,
            Cue::Touchdown,
            Cue::Landed,
            Cue::Empty,
            Cue::Crash,
            Cue::Hooked,
            Cue::RopeTaut,
            Cue::LetGo,
            Cue::SetDown,
            Cue::Shatter,
            Cue::Filled,
            Cue::Aboard,
            Cue::EngineFailed,
            Cue::EngineRecovered,
        ];
        let sounds = cues.map(|cue| render(3.2, |synth| synth.play(cue)));
        for (cue, sound) in cues.iter().zip(&sounds) {
            assert!(loudness(&sound[..4_800]) > 0.01 && loudness(&sound[140_000..]) < 2e-3, "{cue:?}");
            assert!(loudness(sound) <= loudness(&sounds[5]));
        }
    }

    #[test]
    fn the_pump_rises_in_pitch_as_the_tank_fills_and_a_rope_creaks_with_its_load() {
        let pump =
            |tank| crossings(&render(1.0, |synth| synth.mix = Mix { pump: 1.0, tank, ..Mix::default() }));
        assert!(pump(1.0) > 2 * pump(0.0) && pump(0.0) > 250);
        let rope = |strain| loudness(&render(1.0, |synth| synth.mix = Mix { strain, ..Mix::default() }));
        assert!(rope(0.0) < 1e-6 && rope(0.5) > 2e-3 && rope(1.0) > 2.0 * rope(0.5));
    }

    #[test]
    fn no_volume_is_silence() {
        let muted = render(0.2, |synth| {
            (synth.volume, synth.mix.engine) = (0.0, 1.0);
            synth.play(Cue::Crash);
        });
        assert_eq!(loudness(&muted), 0.0);
    }
}
