//! Flat ground: how it is generated, levelled for pads, searched and struck.

pub mod contact;
pub mod ground;
pub mod landform;
pub mod midpoint_displacement;
pub mod pads;
pub mod rays;
