//! PNG and GIF files.

use std::io::{self, Write};

use image::buffer::ConvertBuffer;
use image::codecs::gif::{GifEncoder, Repeat};
use image::{Delay, Frame, RgbImage};

pub const MAX_SIDE: u32 = 16_384;
/// From 1, which chooses a frame's colours most carefully, to 30.
const GIF_SPEED: i32 = 8;

/// Keywords and their texts, such as the command that draws a picture again.
pub type Notes = Vec<(&'static str, String)>;

pub fn write_png(out: &mut dyn Write, image: &RgbImage, notes: &Notes) -> io::Result<()> {
    let mut encoder = png::Encoder::new(out, image.width(), image.height());
    encoder.set_color(png::ColorType::Rgb);
    let software = ("Software", format!("Perilune {}", env!("CARGO_PKG_VERSION")));
    for (keyword, text) in notes.iter().cloned().chain([software]) {
        // The plain chunk is the one that every viewer reads, but it cannot hold all of Unicode.
        match text.is_ascii() && !text.contains('\0') {
            true => encoder.add_text_chunk(keyword.to_owned(), text)?,
            false => encoder.add_itxt_chunk(keyword.to_owned(), text.replace('\0', "?"))?,
        }
    }
    let mut writer = encoder.write_header()?;
    writer.write_image_data(image.as_raw())?;
    Ok(writer.finish()?)
}

/// An endless loop. Each frame has how long it shows, in hundredths of a second.
pub fn write_gif(
    out: &mut dyn Write,
    frames: impl Iterator<Item = io::Result<(RgbImage, u16)>>,
) -> io::Result<()> {
    let mut encoder = GifEncoder::new_with_speed(&mut *out, GIF_SPEED);
    encoder.set_repeat(Repeat::Infinite).map_err(io::Error::other)?;
    for frame in frames {
        let (image, delay) = frame?;
        let delay = Delay::from_numer_denom_ms(10 * u32::from(delay), 1);
        encoder.encode_frame(Frame::from_parts(image.convert(), 0, 0, delay)).map_err(io::Error::other)?;
    }
    // Dropping the encoder ends the file, and any failure of that shows in the flush.
    drop(encoder);
    out.flush()
}
