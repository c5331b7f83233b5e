//! Snapshots to strokes: the camera, the models, the instruments and the charts. It never steps the
//! simulation, and knows nothing of wgpu.

pub mod camera;
pub mod flight;
pub mod lab;
pub mod ui;
pub mod world;
