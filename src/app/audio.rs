//! Plays the synthesiser on the default sound device, whenever there is one. Built without sound, it is silent.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use crate::sound::{Cue, Mix, Synth};

/// A game that has said nothing for this long is held up, as Windows holds a window that is being dragged.
const HELD_UP_AFTER: Duration = Duration::from_millis(600);

/// What the game and the device's thread share.
struct Playing {
    synth: Synth,
    last_set: Instant,
    last_filled: Instant,
}

#[cfg_attr(
    all(target_os = "linux", not(feature = "sound")),
    allow(dead_code, reason = "only a device plays it")
)]
impl Playing {
    fn new(sample_rate: u32, now: Instant) -> Self {
        Self { synth: Synth::new(sample_rate), last_set: now, last_filled: now }
    }

    fn samples(&mut self, now: Instant) -> impl Iterator<Item = f32> {
        if now.duration_since(self.last_set) > HELD_UP_AFTER {
            self.synth.mix = Mix::default();
        }
        self.last_filled = now;
        std::iter::repeat_with(|| self.synth.sample())
    }
}

/// None while there is no device.
type Shared = Mutex<Option<Playing>>;

pub struct Audio(Arc<Shared>);

impl Audio {
    pub fn start() -> Self {
        let shared = Arc::default();
        #[cfg(any(feature = "sound", not(target_os = "linux")))]
        device::serve(Arc::downgrade(&shared));
        Self(shared)
    }

    pub fn set(&self, mix: Mix, volume: f32, cues: Vec<Cue>) {
        if let Ok(Some(Playing { synth, last_set, .. })) = self.0.lock().as_deref_mut() {
            (synth.mix, synth.volume, *last_set) = (mix, volume, Instant::now());
            cues.into_iter().for_each(|cue| synth.play(cue));
        }
    }
}

#[cfg(any(feature = "sound", not(target_os = "linux")))]
mod device {
    use std::sync::Weak;
    use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
    use std::time::{Duration, Instant};

    use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
    use cpal::{ErrorKind, FromSample, I24, SampleFormat, SizedSample, U24};

    use super::{Playing, Shared};

    /// A device is looked for this often, and one that has asked for no samples for so long is gone.
    const RETRY: Duration = Duration::from_secs(2);

    /// Plays until the game lets go of what is shared.
    pub fn serve(shared: Weak<Shared>) {
        std::thread::spawn(move || {
            while let Some(()) = with(&shared, |playing| *playing = None) {
                // ALSA would fill the terminal with complaints at each try.
                #[cfg(target_os = "linux")]
                let _complaints = alsa::Output::local_error_handler();
                let (failed, failures) = channel();
                let stream = open(&shared, failed);
                let is_asking = |playing: &mut Option<Playing>| {
                    playing.as_ref().is_some_and(|own| own.last_filled.elapsed() < RETRY)
                };
                while failures.recv_timeout(RETRY) == Err(RecvTimeoutError::Timeout)
                    && with(&shared, is_asking) == Some(true)
                {}
                drop(stream);
                with(&shared, |playing| *playing = None);
                std::thread::sleep(RETRY);
            }
        });
    }

    fn with<T>(shared: &Weak<Shared>, work: impl FnOnce(&mut Option<Playing>) -> T) -> Option<T> {
        Some(work(&mut *shared.upgrade()?.lock().ok()?))
    }

    fn open(shared: &Weak<Shared>, failed: Sender<()>) -> Option<cpal::Stream> {
        // `default_host` would panic where ALSA is missing, or cannot read its configuration.
        let host = cpal::available_hosts().into_iter().find_map(|id| cpal::host_from_id(id).ok())?;
        let device = host.default_output_device()?;
        let config = device.default_output_config().ok()?;
        let stream = builder(config.sample_format())?(&device, config.config(), shared.clone(), failed)?;
        with(shared, |playing| *playing = Some(Playing::new(config.sample_rate(), Instant::now())))?;
        stream.play().ok().map(|()| stream)
    }

    type Builder = fn(&cpal::Device, cpal::StreamConfig, Weak<Shared>, Sender<()>) -> Option<cpal::Stream>;

    /// None for DSD, which is a stream of bits and not of samples.
    pub(super) fn builder(format: SampleFormat) -> Option<Builder> {
        macro_rules! among {
            ($($type:ty)*) => { [$((<$type>::FORMAT, build::<$type> as Builder)),*] };
        }
        let builders = among!(i8 i16 I24 i32 i64 u8 u16 U24 u32 u64 f32 f64);
        builders.into_iter().find(|(own, _)| *own == format).map(|(_, builder)| builder)
    }

    /// In 24 bits, a sample of 1 would wrap round to -1.
    pub(super) fn converted<T: FromSample<f32>>(sample: f32) -> T {
        T::from_sample_(sample.min(1.0 - f32::EPSILON))
    }

    fn build<T: SizedSample + FromSample<f32>>(
        device: &cpal::Device,
        config: cpal::StreamConfig,
        shared: Weak<Shared>,
        failed: Sender<()>,
    ) -> Option<cpal::Stream> {
        let channels = usize::from(config.channels).max(1);
        let fill = move |buffer: &mut [T], _: &cpal::OutputCallbackInfo| {
            buffer.fill(T::EQUILIBRIUM);
            with(&shared, |playing| {
                let samples = playing.iter_mut().flat_map(|playing| playing.samples(Instant::now()));
                buffer
                    .chunks_mut(channels)
                    .zip(samples)
                    .for_each(|(frame, sample)| frame.fill(converted(sample)));
            });
        };
        let on_error = move |error: cpal::Error| {
            if !matches!(error.kind(), ErrorKind::Xrun | ErrorKind::DeviceChanged | ErrorKind::RealtimeDenied)
            {
                let _already_given_up = failed.send(());
            }
        };
        device.build_output_stream(config, fill, on_error, None).ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[cfg(any(feature = "sound", not(target_os = "linux")))]
    #[test]
    fn every_format_of_samples_is_played_and_the_loudest_sample_fits_24_bits() {
        use cpal::SampleFormat::*;
        for format in [I8, I16, I24, I32, I64, U8, U16, U24, U32, U64, F32, F64] {
            assert!(device::builder(format).is_some(), "{format}");
        }
        assert_eq!(device::converted::<cpal::I24>(1.0).inner(), (1 << 23) - 1);
    }

    #[test]
    fn the_engine_falls_silent_while_the_game_is_held_up() {
        let (began, mut playing) = (Instant::now(), Playing::new(8_000, Instant::now()));
        (playing.synth.mix, playing.synth.volume, playing.last_set) =
            (Mix { engine: 1.0, ..Mix::default() }, 1.0, began);
        let mut peak = |now| playing.samples(now).skip(16_000).take(800).map(f32::abs).fold(0.0, f32::max);
        assert!(peak(began) > 0.05 && peak(began + 2 * HELD_UP_AFTER) < 1e-3);
    }
}
