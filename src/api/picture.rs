//! Pictures, and how they are to look.

use std::path::Path;
use std::sync::{Mutex, PoisonError};

use image::RgbImage;

use crate::error::{Error, Result, refuse};
use crate::math::geometry::{Rect, point};
use crate::pictures::{Charts, Framing};
use crate::render::Renderer;
use crate::store::disk::files;
use crate::store::exports::picture;
use crate::store::exports::picture::{MAX_SIDE, PictureFormat};
use crate::store::exports::svg::write_svg;
use crate::strokes::list::DisplayList;

/// Making one takes far longer than drawing a frame.
static RENDERER: Mutex<Option<Renderer>> = Mutex::new(None);

/// A rendered image. Drawing one needs a graphics adapter, but no display.
pub struct Picture {
    image: RgbImage,
    /// An SVG is written from it.
    list: DisplayList,
}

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

    /// Shows the part of the world between two opposite corners, in metres.
    pub fn view(self, corners @ [x0, y0, x1, y1]: [f64; 4]) -> Result<Self> {
        let view = Rect::around([point(x0, y0), point(x1, y1)]);
        if !corners.iter().all(|value| value.abs() < 1e10) || view.size().min_element() < 0.01 {
            refuse!("a view is two opposite corners in metres, such as (-100, 0, 100, 120), not {corners:?}");
        }
        Ok(Self(Framing { view: Some(view), ..self.0 }))
    }

    /// Turns a `view` by so many degrees.
    pub fn roll(self, degrees: f64) -> Result<Self> {
        if !degrees.is_finite() || self.0.view.is_none() {
            refuse!("`roll` must be a number of degrees, and needs a `view` to turn");
        }
        Ok(Self(Framing { roll: degrees, ..self.0 }))
    }

    /// Shows one moment, so many seconds from the start, in place of whole flights.
    pub fn time(self, seconds: f64) -> Result<Self> {
        if !(0.0..1e9).contains(&seconds) {
            refuse!("`time` must be the seconds from the start, not {seconds}");
        }
        Ok(Self(Framing { time_s: Some(seconds), ..self.0 }))
    }

    /// Makes a figure for a paper, with axes in metres and no scenery.
    pub fn figure(self) -> Self {
        Self(Framing { figure: true, ..self.0 })
    }

    /// Leaves out all words and instruments.
    pub fn without_interface(self) -> Self {
        Self(Framing { interface: false, ..self.0 })
    }

    pub(super) fn checked(&self) -> Result<&Framing> {
        let size = self.0.size;
        if !size.iter().all(|side| (1..=MAX_SIDE).contains(side)) {
            refuse!("a picture's sides must be from 1 to {MAX_SIDE} pixels, not {size:?}");
        }
        Ok(&self.0)
    }
}

impl Picture {
    pub(super) fn of(look: &Look, draw: impl FnOnce(&Framing) -> DisplayList) -> Result<Self> {
        let framing = look.checked()?;
        let list = draw(framing);
        let mut kept = RENDERER.lock().unwrap_or_else(PoisonError::into_inner);
        Renderer::capture_keeping(&mut kept, &list, framing.size, &|_| {}).map(|image| Self { image, list })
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
        self.image.dimensions()
    }

    /// Rows from the top, with three bytes to a pixel.
    pub fn rgb(&self) -> &[u8] {
        self.image.as_raw()
    }

    /// The bytes of a PNG file.
    pub fn png(&self) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        picture::write_png(&mut bytes, &self.image, &Vec::new())
            .map_err(|error| Error::failure(error.to_string()))?;
        Ok(bytes)
    }

    /// Writes a PNG file, or a JPEG or an SVG if the name ends in `.jpg` or `.svg`. The extension of any other format
    /// is refused.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let (path, notes) = (path.as_ref(), &Vec::new());
        let format = PictureFormat::of(path)?;
        files::save(path, |out| match format {
            PictureFormat::Png => picture::write_png(out, &self.image, notes),
            PictureFormat::Jpeg => picture::write_jpeg(out, &self.image, notes),
            PictureFormat::Svg => {
                write_svg(out, std::slice::from_ref(&self.list), self.size().into(), notes).map(drop)
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_holds_what_its_name_says_or_is_not_written() {
        let folder = tempfile::tempdir().unwrap();
        let picture = Picture { image: RgbImage::new(4, 4), list: Framing::default().canvas().0.finish() };
        for name in ["a.png", "a.JPG", "a.pdf", "a.svg"] {
            let path = folder.path().join(name);
            match picture.save(&path) {
                Ok(()) if name == "a.svg" => {
                    assert!(std::fs::read_to_string(&path).unwrap().contains("<svg"))
                }
                Ok(()) => assert!(image::open(&path).is_ok(), "{name}"),
                Err(error) => assert!(error.is_bad_input()),
            }
        }
        assert_eq!(folder.path().read_dir().unwrap().count(), 3);
    }
}
