//! Delimited text as people save it: any separator, with titles, comments, blank rows or no header.

use super::cells::{cells, filled_rows};
use super::numbers::{Notation, looks_numeric};
use crate::error::{Error, Result, refuse};

/// In order of preference, since a comma may also be a decimal mark.
const SEPARATORS: [u8; 5] = [b'\t', b';', b'|', b' ', b','];
/// The header and the separator are looked for in this many lines.
const PREAMBLE_LINES: usize = 200;

pub struct Table<'a> {
    text: &'a str,
    separator: u8,
    /// The words of each column's name, in lower case. Empty with no header.
    pub header: Vec<Vec<String>>,
    /// The lines above the first row that are not the header, each as the words of its cells.
    pub preamble: Vec<Vec<Vec<String>>>,
    header_line: &'a str,
    first_data_line: usize,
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

pub fn words(name: &str) -> Vec<String> {
    name.to_lowercase()
        .replace('%', " percent")
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_owned)
        .collect()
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
            refuse!("has no rows of numbers");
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
        let (mut header, mut header_rows) = (Vec::new(), 0..0);
        if let Some(index) = candidates.max_by_key(|&index| known_in(above[index])) {
            (header, header_rows) = (names(above[index]), index..above.len());
            // A row of units may follow the names.
            for line in above[index + 1..].iter().filter(|line| !is_comment(line)) {
                header.iter_mut().zip(names(line)).for_each(|(name, unit)| name.extend(unit));
            }
        } else if let Some(line) =
            above.last().filter(|line| separator == b' ' && known_in(line) >= 2 && !is_comment(line))
        {
            refuse!(
                "the header `{line}` has {} words for {} columns: separate the columns with commas or tabs",
                width(line),
                width(first)
            );
        }
        let is_preamble = |(index, line): &(usize, &&str)| {
            !header_rows.contains(index) || (*index > header_rows.start && is_comment(line))
        };
        let preamble = above.iter().enumerate().filter(is_preamble).map(|(_, line)| names(line)).collect();
        Ok(Self {
            text,
            separator,
            header_line: above.get(header_rows.start).filter(|_| !header.is_empty()).unwrap_or(&""),
            header,
            preamble,
            first_data_line,
        })
    }

    fn data(&self) -> impl Iterator<Item = (usize, &str)> {
        filled_rows(self.text).filter(|(number, line)| *number >= self.first_data_line && !is_comment(line))
    }

    /// How many cells the first row has.
    pub fn width(&self) -> usize {
        self.data().next().map_or(0, |(_, line)| cells(line, self.separator).len())
    }

    /// What stands in brackets in a column's name.
    pub fn bracketed(&self, column: usize) -> Option<String> {
        let name = cells(self.header_line, self.separator).into_iter().nth(column)?;
        Some(name.split_once(['(', '['])?.1.trim_end_matches([')', ']']).to_owned())
    }

    /// The columns that have a number in the first row.
    pub fn numeric_columns(&self) -> Vec<usize> {
        let first = self.data().next().map(|(_, line)| cells(line, self.separator)).unwrap_or_default();
        (0..first.len()).filter(|&column| looks_numeric(&first[column])).collect()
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
                    "has {filled} values where there are {most} columns: check its separators"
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
