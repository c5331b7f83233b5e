//! PNG and GIF files.

use std::io::{self, Write};

use crate::strokes::image::Image;

/// Keywords and their texts, such as the command that draws a picture again.
pub type Notes = Vec<(&'static str, String)>;

pub fn write_png(out: &mut dyn Write, image: &Image, notes: &Notes) -> io::Result<()> {
    let mut encoder = png::Encoder::new(out, image.size[0], image.size[1]);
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
    writer.write_image_data(image.pixels.as_flattened())?;
    Ok(writer.finish()?)
}

/// An endless loop. Each frame has how long it shows, in hundredths of a second.
pub fn write_gif(
    out: &mut dyn Write,
    size: [u32; 2],
    frames: impl Iterator<Item = io::Result<(Image, u16)>>,
) -> io::Result<()> {
    let [width, height] = size.map(|side| side as u16);
    let mut encoder = gif::Encoder::new(out, width, height, &[]).map_err(io::Error::other)?;
    encoder.set_repeat(gif::Repeat::Infinite).map_err(io::Error::other)?;
    for frame in frames {
        let (image, delay) = frame?;
        let frame =
            gif::Frame { delay, ..gif::Frame::from_rgb_speed(width, height, image.pixels.as_flattened(), 8) };
        encoder.write_frame(&frame).map_err(io::Error::other)?;
    }
    encoder.into_inner().map(drop).map_err(io::Error::other)
}
