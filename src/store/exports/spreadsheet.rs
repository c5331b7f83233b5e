//! Cells and rows of the CSV files that are written for people to analyse.

use std::io::{self, Write};

/// A value that is missing is left empty.
pub fn number(value: impl Into<Option<f64>>) -> String {
    value.into().map_or(String::new(), |value| value.to_string())
}

/// A name from a file stays text in a spreadsheet.
pub fn text(words: &str) -> String {
    let words = words.replace(char::is_control, " ");
    let words =
        if words.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{words}") } else { words };
    if words.contains([',', '"']) { format!("\"{}\"", words.replace('"', "\"\"")) } else { words }
}

pub fn write_row(out: &mut dyn Write, cells: impl IntoIterator<Item = String>) -> io::Result<()> {
    writeln!(out, "{}", cells.into_iter().collect::<Vec<_>>().join(","))
}

/// Some named columns, and then one for each of so many genes.
pub fn header<'a>(names: impl IntoIterator<Item = &'a str>, genes: usize) -> Vec<String> {
    names.into_iter().map(str::to_owned).chain((0..genes).map(|gene| format!("gene_{gene}"))).collect()
}
