//! The display list and the means to fill it: a matrix stack, lines, fills, a font. Nothing here knows of
//! the game or of wgpu.

mod canvas;
mod color;
mod font;
pub mod list;
mod system_font;
mod text;

pub use canvas::{Canvas, Pen, placed};
pub use color::Color;
pub use text::{Align, TextStyle};
