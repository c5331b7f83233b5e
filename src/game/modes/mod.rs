//! The smaller modes. The large ones have folders of their own beside this one.

pub mod arcade;
pub mod attempts;
pub mod calendar;
pub mod campaign;
pub mod campaign_map;
pub mod challenge;
mod chooser;
pub mod daily;
pub mod lessons;
pub mod photo;
pub mod replay;
pub mod title;
