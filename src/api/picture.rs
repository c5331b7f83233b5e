//! Pictures, and how they are to look.

use std::path::Path;
use std::sync::{Mutex, PoisonError};

use image::RgbImage;

use crate::error::{Error, Result, refuse};
use crate::pictures::{Charts, Framing};
use crate::render::Renderer;
use crate::store::picture::MAX_SIDE;
use crate::store::{files, picture};
use crate::strokes::list::DisplayList;

/// Making one takes far longer than drawing a frame.
static RENDERER: Mutex<Option<Renderer>> = Mutex::new(None);

/// A rendered image. Drawing one needs a graphics adapter, but no display.
pub struct Picture(RgbImage);

/// The size, theme and colours of a picture.
#[derive(Debug, Clone)]
pub struct Look(Framing);

impl Look {
    /// In pixels.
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
        Renderer::capture_keeping(&mut kept, &draw(framing), size).map(Self)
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

    /// Writes a PNG file.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        files::save(path.as_ref(), |out| picture::write_png(out, &self.0, &Vec::new()))
    }
}
