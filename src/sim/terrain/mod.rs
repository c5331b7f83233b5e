//! Flat ground: how it is generated, levelled for pads, searched and struck.

mod chunked_line;
pub mod contact;
pub mod ground;
pub mod landform;
pub mod midpoint_displacement;
pub mod pads;
pub mod rays;
