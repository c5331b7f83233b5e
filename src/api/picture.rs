//! Pictures, and how they are to look.

use std::path::Path;
use std::sync::{Mutex, PoisonError};

use image::RgbImage;

use crate::error::{Error, Result, refuse};
use crate::pictures::{Charts, Framing};
use crate::render::Renderer;
use crate::store::disk::files;
use crate::store::exports::picture;
use crate::store::exports::picture::{MAX_SIDE, PictureFormat};
use crate::strokes::list::DisplayList;

/// Making one takes far longer than drawing a frame.
static RENDERER: Mutex<Option<Renderer>> = Mutex::new(None);

/// A rendered image. Drawing one needs a graphics adapter, but no display.
pub struct Picture(RgbImage);

/// The size, theme and colours of a picture.
#[derive(Debug, Clone)]
pub struct Look(Framing);

impl Look {
    /// The size is in pixels.
    pub fn new(width: u32, height: u32) -> Self {
        Self(Framing { size: [width, height], charts: Charts::None, ..Framing::default() })
    }

    pub(super) fn with_charts(self) -> Self {
        Self(Framing { charts: Charts::Beside, ..self.0 })
    }

    /// `dark`, `paper` or `projector`.
    pub fn theme(self, name: &str) -> Result<Self> {
        let theme =
            name.parse().map_err(|problem| Error::input(format!("`{name}` is not a theme: {problem}")))?;
        Ok(Self(Framing { theme, ..self.0 }))
    }

    /// What the ghosts' colours show, as `--color-by` takes it.
    pub fn color_by(self, name: &str) -> Result<Self> {
        let color_by = name
            .parse()
            .map_err(|problem| Error::input(format!("ghosts cannot be coloured by `{name}`: {problem}")))?;
        Ok(Self(Framing { color_by: Some(color_by), ..self.0 }))
    }
}

impl Picture {
    pub(super) fn of(Look(framing): &Look, draw: impl FnOnce(&Framing) -> DisplayList) -> Result<Self> {
        let size = framing.size;
        if !size.iter().all(|side| (1..=MAX_SIDE).contains(side)) {
            refuse!("a picture's sides must be from 1 to {MAX_SIDE} pixels, not {size:?}");
        }
        let mut kept = RENDERER.lock().unwrap_or_else(PoisonError::into_inner);
        Renderer::capture_keeping(&mut kept, &draw(framing), size, &|_| {}).map(Self)
    }

    /// Closes the graphics device, and holds up all drawing until the result is dropped. Hold it across a `fork`:
    /// the driver's threads are not copied, so a child that inherited the device would wait for them for ever.
    #[must_use]
    pub fn suspend_drawing() -> impl Sized + 'static {
        let mut kept = RENDERER.lock().unwrap_or_else(PoisonError::into_inner);
        *kept = None;
        kept
    }

    /// Its width and height in pixels.
    pub fn size(&self) -> (u32, u32) {
        self.0.dimensions()
    }

    /// Rows from the top, with three bytes to a pixel.
    pub fn rgb(&self) -> &[u8] {
        self.0.as_raw()
    }

    /// The bytes of a PNG file.
    pub fn png(&self) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        picture::write_png(&mut bytes, &self.0, &Vec::new())
            .map_err(|error| Error::failure(error.to_string()))?;
        Ok(bytes)
    }

    /// Writes a PNG file, or a JPEG if the name ends in `.jpg`. The extension of any other format is refused.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        let write = match PictureFormat::of(path) {
            Ok(PictureFormat::Png) => picture::write_png,
            Ok(PictureFormat::Jpeg) => picture::write_jpeg,
            _ => refuse!("{}: a picture can be saved only as .png or .jpg", path.display()),
        };
        files::save(path, |out| write(out, &self.0, &Vec::new()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_holds_what_its_name_says_or_is_not_written() {
        let folder = tempfile::tempdir().unwrap();
        let picture = Picture(RgbImage::new(4, 4));
        for name in ["a.png", "a.JPG", "a.pdf", "a.svg"] {
            let path = folder.path().join(name);
            match picture.save(&path) {
                Ok(()) => assert!(image::open(&path).is_ok(), "{name}"),
                Err(error) => assert!(error.is_bad_input()),
            }
        }
        assert_eq!(folder.path().read_dir().unwrap().count(), 2);
    }
}
