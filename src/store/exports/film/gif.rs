//! A film as an endless GIF. A frame holds only the pixels that have changed, in colours of its own.

use std::io::{self, Write};

use color_quant::NeuQuant;
use gif::{DisposalMethod, Encoder, Frame, Repeat};
use image::RgbImage;

use super::Encoding;
use crate::error::Result;

/// A pixel is left as it is until a channel is wrong by more than this.
const TOLERANCE: u8 = 5;
/// The palette's last place, which shows the frame before.
const UNCHANGED: u8 = 255;
/// The quantiser learns from this many pixels. With far fewer it does not settle.
const TRAINING_PIXELS: usize = 40_000;

type Rgb = [u8; 3];

pub fn write(
    out: &mut dyn Write,
    Encoding { size, fps, .. }: Encoding,
    frames: impl Iterator<Item = Result<RgbImage>>,
) -> io::Result<Result<()>> {
    let failed = |error| match error {
        gif::EncodingError::Io(error) => error,
        error => io::Error::other(error),
    };
    let [width, height] = size.map(|side| side as u16);
    let mut encoder = Encoder::new(out, width, height, &[]).map_err(failed)?;
    encoder.set_repeat(Repeat::Infinite).map_err(failed)?;
    let mut screen = vec![Pixel::default(); usize::from(width) * usize::from(height)];
    // Delays are whole hundredths of a second, so they vary to keep the length right.
    let hundredths = |frames: u64| (100 * frames + u64::from(fps) / 2) / u64::from(fps);
    for (index, image) in (0..).zip(frames) {
        let (palette, indices) = match image {
            Ok(image) => update(&mut screen, image.as_raw().as_chunks().0),
            Err(error) => return Ok(Err(error)),
        };
        let frame = Frame {
            delay: (hundredths(index + 1) - hundredths(index)) as u16,
            dispose: DisposalMethod::Keep,
            ..Frame::from_palette_pixels(width, height, indices, palette, (index > 0).then_some(UNCHANGED))
        };
        encoder.write_frame(&frame).map_err(failed)?;
    }
    encoder.into_inner().map_err(failed)?;
    Ok(Ok(()))
}

/// What a viewer sees there, once anything has been drawn.
type Pixel = Option<Rgb>;

fn error(shown: Pixel, wanted: Rgb) -> u8 {
    shown.map_or(u8::MAX, |shown| (0..3).map(|c| shown[c].abs_diff(wanted[c])).fold(0, u8::max))
}

/// Brings the screen close to a picture. Returns the palette and the indices that do so.
fn update(screen: &mut [Pixel], picture: &[Rgb]) -> (Vec<u8>, Vec<u8>) {
    let stale: Vec<usize> =
        (0..picture.len()).filter(|&at| error(screen[at], picture[at]) > TOLERANCE).collect();
    let mut indices = vec![UNCHANGED; picture.len()];
    if stale.is_empty() {
        return (vec![0; 3 * 256], indices);
    }
    let opaque = |[red, green, blue]: Rgb| [red, green, blue, u8::MAX];
    let samples = (0..TRAINING_PIXELS).map(|sample| picture[stale[sample * stale.len() / TRAINING_PIXELS]]);
    let quantiser = NeuQuant::new(1, UNCHANGED.into(), &samples.flat_map(opaque).collect::<Vec<_>>());
    let mut palette = quantiser.color_map_rgb();
    palette.resize(3 * 256, 0);
    for at in stale {
        let index = quantiser.index_of(&opaque(picture[at]));
        let color = Some(palette.as_chunks().0[index]);
        // A change that gains little would only flicker.
        if screen[at].is_none() || error(color, picture[at]) < error(screen[at], picture[at]) - TOLERANCE / 2
        {
            (screen[at], indices[at]) = (color, index as u8);
        }
    }
    (palette, indices)
}
