//! Colours, widgets, menus and charts.

pub mod axes;
pub mod bitmap;
pub mod chart;
pub mod menu;
pub mod theme;
pub mod widgets;
