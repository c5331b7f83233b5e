//! Plays the synthesiser on the default sound device. With no device, or built without sound, it is silent.

use std::sync::{Arc, Mutex};

use crate::sound::{Cue, Mix, Synth};

pub struct Audio {
    /// Filled in by the sound thread once it has a device, which can take a while to find.
    synth: Arc<Mutex<Option<Synth>>>,
}

impl Audio {
    pub fn start() -> Self {
        let synth = Arc::default();
        #[cfg(any(feature = "sound", not(target_os = "linux")))]
        device::serve(Arc::downgrade(&synth));
        Self { synth }
    }

    pub fn set(&self, mix: Mix, volume: f32, cues: Vec<Cue>) {
        if let Ok(Some(synth)) = self.synth.lock().as_deref_mut() {
            (synth.mix, synth.volume) = (mix, volume);
            cues.into_iter().for_each(|cue| synth.play(cue));
        }
    }
}

#[cfg(any(feature = "sound", not(target_os = "linux")))]
mod device {
    use std::sync::{Mutex, Weak};

    use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
    use cpal::{FromSample, SampleFormat, SizedSample};

    use super::Synth;

    type Shared = Weak<Mutex<Option<Synth>>>;

    pub fn serve(synth: Shared) {
        std::thread::spawn(move || {
            // The stream plays for as long as it is held, which is until the program ends.
            if let Some(_stream) = open(synth) {
                loop {
                    std::thread::park();
                }
            }
        });
    }

    fn open(synth: Shared) -> Option<cpal::Stream> {
        // Asked for a default device where there is none, ALSA fills the terminal with complaints.
        let has_server = std::env::var_os("PULSE_SERVER").is_some();
        if cfg!(target_os = "linux")
            && !has_server
            && !std::path::Path::new("/dev/snd").exists()
            && std::env::var_os("ALSA_CONFIG_PATH").is_none()
        {
            return None;
        }
        let device = cpal::default_host().default_output_device()?;
        let config = device.default_output_config().ok()?;
        *synth.upgrade()?.lock().ok()? = Some(Synth::new(config.sample_rate()));
        let stream = match config.sample_format() {
            SampleFormat::I16 => build::<i16>(&device, config.config(), synth),
            SampleFormat::I32 => build::<i32>(&device, config.config(), synth),
            _ => build::<f32>(&device, config.config(), synth),
        }?;
        stream.play().ok().map(|()| stream)
    }

    fn build<T: SizedSample + FromSample<f32>>(
        device: &cpal::Device,
        config: cpal::StreamConfig,
        synth: Shared,
    ) -> Option<cpal::Stream> {
        let channels = usize::from(config.channels).max(1);
        let fill = move |samples: &mut [T], _: &cpal::OutputCallbackInfo| {
            let shared = synth.upgrade();
            let mut guard = shared.as_ref().and_then(|shared| shared.lock().ok());
            let mut synth = guard.as_mut().and_then(|guard| guard.as_mut());
            for frame in samples.chunks_mut(channels) {
                frame.fill(T::from_sample(synth.as_mut().map_or(0.0, |synth| synth.sample())));
            }
        };
        device.build_output_stream(config, fill, |_| {}, None).ok()
    }
}
