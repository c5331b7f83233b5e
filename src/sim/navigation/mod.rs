//! The way to a pad, and the frame and the scales that pilots measure it in.

pub mod flow_field;
pub mod landing_frame;
pub mod scales;
pub mod visibility_graph;
