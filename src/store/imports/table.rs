//! Delimited text as people save it: any separator, with titles, comments, blank rows or no header.

use std::ops::RangeInclusive;

use super::cells::{cells, filled_rows};
use super::numbers::{Notation, looks_numeric};
use crate::error::{Error, Result, refuse};
use crate::store::disk::files::is_garbled;
use crate::words::counted;

/// The separators, in order of preference, since a comma may also be a decimal mark.
const SEPARATORS: [u8; 5] = [b'\t', b';', b'|', b' ', b','];
/// The header and the separator are looked for in this many lines.
const PREAMBLE_LINES: usize = 200;

pub const SAVE_AS_UTF8: &str = "has letters that cannot be read, so save it as UTF-8";

pub struct Table<'a> {
    text: &'a str,
    separator: u8,
    /// The words of each column's name, in lower case. Empty with no header.
    pub header: Vec<Vec<String>>,
    /// The words of each line above the first row that is not the header.
    pub preamble: Vec<Vec<String>>,
    data_lines: RangeInclusive<usize>,
}

pub struct Row {
    pub line: usize,
    pub values: Vec<f64>,
}

/// A row that begins with a spreadsheet's error also begins with `#`, but it is data that has gone missing.
fn is_comment(line: &str) -> bool {
    let begins =
        |marks: &[&str]| marks.iter().any(|mark| line.trim_start().trim_start_matches('"').starts_with(mark));
    begins(&["#", "//", "%"])
        && !begins(&["#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!"])
}

/// The words of a name, in lower case. Signs outside ASCII are kept, since they may be units.
pub fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for letter in name.chars() {
        // Full-width forms are ASCII at an offset.
        let narrow = u8::try_from(u32::from(letter).wrapping_sub(0xfee0)).ok().filter(u8::is_ascii_graphic);
        match narrow.map_or(letter, char::from) {
            '%' => spaced.push_str(" percent "),
            '°' => spaced.push_str(" deg "),
            '‐'..='‧' => spaced.push(' '),
            other if other.is_ascii_punctuation() => spaced.push(' '),
            capital if capital.is_uppercase() && spaced.ends_with(char::is_lowercase) => {
                spaced.extend([' ', capital])
            }
            other => spaced.push(other),
        }
    }
    spaced.to_lowercase().split_whitespace().map(str::to_owned).collect()
}

impl<'a> Table<'a> {
    /// `is_known` tells the words of a column name that the caller wants from a title's.
    pub fn parse(text: &'a str, is_known: impl Fn(&[String]) -> bool) -> Result<Self> {
        // A line of this length is no table's, and splitting it five ways would only waste memory.
        if let Some((line, _)) = (1..).zip(text.lines()).find(|(_, line)| line.len() > 1 << 20) {
            refuse!("line {line} is over a million characters long, so this is not a table");
        }
        let top: Vec<(usize, &str)> =
            filled_rows(text).filter(|(_, line)| !is_comment(line)).take(PREAMBLE_LINES).collect();
        let numbers_in =
            |line: &str, separator| cells(line, separator).iter().filter(|cell| looks_numeric(cell)).count();
        let rows_with =
            |&separator: &u8| top.iter().filter(|(_, line)| numbers_in(line, separator) >= 2).count();
        let separator = SEPARATORS
            .into_iter()
            .rev()
            .max_by_key(rows_with)
            .filter(|best| rows_with(best) > 0)
            .unwrap_or(b',');

        let is_data = |line: &str| {
            numbers_in(line, separator) >= 2
                || cells(line, separator).first().is_some_and(|cell| looks_numeric(cell))
        };
        let names = |line: &str| -> Vec<Vec<String>> {
            cells(line.trim_start_matches(['#', '%', '/']), separator)
                .iter()
                .map(|name| words(name))
                .collect()
        };
        let known_in = |line: &str| {
            if is_data(line) { 0 } else { names(line).iter().filter(|name| is_known(name)).count() }
        };
        // Lines above a clear header are its title, even if they hold numbers.
        let header_line = top.iter().find(|(_, line)| known_in(line) >= 2).map_or(0, |(number, _)| *number);
        // A first row with one bad cell must be reported, and not passed over as part of the title.
        let usual_width = top.last().map_or(0, |(_, line)| cells(line, separator).len());
        let is_spoilt = |line: &str| {
            let cells = cells(line, separator);
            let has_number = cells.iter().any(|cell| looks_numeric(cell) || cell.parse::<f64>().is_ok());
            has_number && known_in(line) == 0 && cells.len() == usual_width
        };
        let Some(&(first_data_line, first)) =
            top.iter().find(|(number, line)| *number > header_line && (is_data(line) || is_spoilt(line)))
        else {
            refuse!("{}", if is_garbled(text) { SAVE_AS_UTF8 } else { "has no rows of numbers" });
        };

        let width =
            |line: &str| names(line).iter().rposition(|name| !name.is_empty()).map_or(0, |last| last + 1);
        let above: Vec<&str> = filled_rows(text)
            .take_while(|(number, _)| *number < first_data_line)
            .map(|(_, line)| line)
            .collect();
        let fits = |line: &str| {
            width(line) == width(first) || (separator != b' ' && width(line) >= 2 && known_in(line) > 0)
        };
        let candidates = (0..above.len())
            .filter(|&index| fits(above[index]) && (known_in(above[index]) > 0 || !is_comment(above[index])));
        let (mut header, mut header_rows) = (Vec::new(), Vec::new());
        if let Some(index) = candidates.max_by_key(|&index| known_in(above[index])) {
            (header, header_rows) = (names(above[index]), vec![index]);
            // A row of units may follow the names.
            for index in (index + 1..above.len())
                .filter(|&index| !is_comment(above[index]) && names(above[index]).len() > 1)
            {
                header.iter_mut().zip(names(above[index])).for_each(|(name, unit)| name.extend(unit));
                header_rows.push(index);
            }
        } else if let Some(line) =
            above.last().filter(|line| separator == b' ' && known_in(line) >= 2 && !is_comment(line))
        {
            refuse!(
                "the header `{line}` has {} for {}: separate the columns with commas or tabs",
                counted(width(line), "word"),
                counted(width(first), "column")
            );
        }
        let preamble = (0..above.len())
            .filter(|index| !header_rows.contains(index))
            .map(|index| words(above[index]))
            .collect();
        // Closing lines without a digit, such as `END`, hold no data.
        let last =
            filled_rows(text).filter(|(_, line)| line.contains(char::is_numeric) && !is_comment(line)).last();
        Ok(Self {
            text,
            separator,
            header,
            preamble,
            data_lines: first_data_line..=last.map_or(0, |(number, _)| number).max(first_data_line),
        })
    }

    fn data(&self) -> impl Iterator<Item = (usize, &str)> {
        filled_rows(self.text).filter(|(number, line)| self.data_lines.contains(number) && !is_comment(line))
    }

    /// How many cells the first row has.
    pub fn width(&self) -> usize {
        self.data().next().map_or(0, |(_, line)| cells(line, self.separator).len())
    }

    pub fn name(&self, column: usize) -> &[String] {
        self.header.get(column).map_or(&[], Vec::as_slice)
    }

    /// The columns, as the rest of the sentence "it has …".
    pub fn listing(&self) -> String {
        let names: Vec<_> =
            (1..).zip(&self.header).map(|(number, name)| format!("{number} `{}`", name.join(" "))).collect();
        match names.is_empty() {
            true => format!("{} and no header", counted(self.width(), "column")),
            false => format!("the columns {}", names.join(", ")),
        }
    }

    pub fn with_encoding_advice(&self, error: Error) -> Error {
        if self.header.iter().chain(&self.preamble).flatten().any(|word| is_garbled(word)) {
            error.at(SAVE_AS_UTF8)
        } else {
            error
        }
    }

    /// The columns that have a number in any of the first rows.
    pub fn numeric_columns(&self) -> Vec<usize> {
        let top: Vec<_> =
            self.data().take(PREAMBLE_LINES).map(|(_, line)| cells(line, self.separator)).collect();
        let has_number =
            |&column: &usize| top.iter().any(|row| row.get(column).is_some_and(|cell| looks_numeric(cell)));
        (0..self.width().max(self.header.len())).filter(has_number).collect()
    }

    pub fn row_count(&self) -> usize {
        self.data().count()
    }

    /// The numbers in the given columns, each of which has a name for messages.
    pub fn rows(&self, columns: &[(usize, &str)]) -> impl Iterator<Item = Result<Row>> {
        let mut notation = Notation::default();
        for (_, line) in self.data() {
            let cells = cells(line, self.separator);
            columns.iter().filter_map(|(column, _)| cells.get(*column)).for_each(|cell| notation.learn(cell));
        }
        let first_width = self.width();
        let most = if self.header.is_empty() { first_width } else { self.header.len() };
        self.data().map(move |(line, text)| {
            let cells = cells(text, self.separator);
            let at_line = |problem: String| Error::input(format!("line {line}: {problem}"));
            let filled = cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1);
            // With spaces, a missing cell cannot be placed; with commas, an extra one is often a decimal comma.
            if filled > most || (self.separator == b' ' && filled != first_width) {
                return Err(at_line(format!(
                    "has {} where the table has {}: check its separators",
                    counted(filled, "value"),
                    counted(most, "column")
                )));
            }
            let value =
                |&(column, name): &(usize, &str)| match cells.get(column).filter(|cell| !cell.is_empty()) {
                    None => Err(at_line(format!("has no {name}: fill it in, or delete the row"))),
                    Some(cell) => notation
                        .parse(cell)
                        .map_err(|problem| at_line(format!("{name} `{cell:.40}` {problem}"))),
                };
            Ok(Row { line, values: columns.iter().map(value).collect::<Result<_>>()? })
        })
    }
}
