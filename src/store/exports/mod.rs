//! Files for other programs: pictures, films and tables.

pub mod evaluation;
pub mod film;
pub mod picture;
pub mod spreadsheet;
pub mod svg;
