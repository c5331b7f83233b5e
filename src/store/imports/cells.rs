//! Splitting delimited text into rows and cells. The `csv` crate is too strict for what people type: it
//! takes a quote after a space for text, and a stray quote swallows the rows that follow.

/// A quoted note may run over this many lines.
const MOST_LINES_IN_NOTE: usize = 50;
const SEPARATORS: [char; 4] = [',', ';', '|', '\t'];

/// Where the quote that `text` begins with is closed. Two quotes in a row stand for one.
fn closing_quote(text: &str) -> Option<usize> {
    let mut from = 1;
    loop {
        let at = from + text[from..].find('"')?;
        if !text[at + 1..].starts_with('"') {
            return Some(at);
        }
        from = at + 2;
    }
}

/// The length of the first row of `text`: its first line, and any more that a quoted cell runs over.
fn row_length(text: &str) -> usize {
    let line_end = |from: usize| text[from..].find('\n').map_or(text.len(), |length| from + length);
    let (mut from, mut end) = (0, line_end(0));
    while let Some(at) = text[from..end].find('"').map(|at| from + at) {
        let before = &text[..at];
        let opens_cell = before.is_empty() || before.ends_with(SEPARATORS) || before.ends_with(' ');
        let closing = closing_quote(&text[at..]).map(|length| at + length).filter(|&closing| {
            let after = text[closing + 1..].trim_start_matches(' ');
            let ends_cell = after.is_empty() || after.starts_with('\n') || after.starts_with(SEPARATORS);
            closing < end || (ends_cell && text[at..closing].lines().nth(MOST_LINES_IN_NOTE).is_none())
        });
        from = closing.filter(|_| opens_cell).unwrap_or(at) + 1;
        if from > end {
            end = line_end(from);
        }
    }
    end
}

/// The rows, each with the number of its first line, from 1, and without those that hold only separators.
pub fn filled_rows(mut text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut line = 1;
    let rows = std::iter::from_fn(move || {
        let (row, rest) = (!text.is_empty()).then(|| text.split_at(row_length(text)))?;
        let number = line;
        (line, text) = (line + row.lines().count().max(1), rest.get(1..).unwrap_or_default());
        Some((number, row))
    });
    rows.filter(|(_, row)| row.chars().any(|c| !c.is_whitespace() && c != '"' && !SEPARATORS.contains(&c)))
}

pub fn cells(row: &str, separator: u8) -> Vec<String> {
    let is_separator = |c: char| c == char::from(separator) || (separator == b' ' && c.is_whitespace());
    // A unit in brackets belongs to the name before it.
    let joined = (separator == b' ').then(|| row.trim().replace(" (", "(").replace(" [", "["));
    let (mut rest, mut cells) = (joined.as_deref().unwrap_or(row), Vec::new());
    loop {
        rest =
            rest.trim_start_matches(|c: char| c.is_whitespace() && (separator == b' ' || !is_separator(c)));
        let quoted = rest.starts_with('"').then(|| closing_quote(rest)).flatten().unwrap_or(0);
        let end = rest[quoted..].find(is_separator).map_or(rest.len(), |length| quoted + length);
        cells.push(rest[..end].trim().trim_matches('"').to_owned());
        let mut after = rest[end..].chars();
        if after.next().is_none() {
            return cells;
        }
        rest = after.as_str();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quotes_hold_separators_and_line_breaks_even_after_a_space() {
        assert_eq!(cells("1, \"a, b\" ,,\"2\"", b','), ["1", "a, b", "", "2"]);
        assert_eq!(cells(" 1\t \"a b\"  h (m) ", b' '), ["1", "a b", "h(m)"]);
        let rows = |text| filled_rows(text).collect::<Vec<_>>();
        assert_eq!(rows("1, \"a\n\"\"b\"\"\"\n\n2,c"), [(1, "1, \"a\n\"\"b\"\"\""), (4, "2,c")]);
    }

    #[test]
    fn a_stray_quote_swallows_no_rows() {
        for text in ["1,\"a\n2,b\n3,c", "1,\"a\n2,b\n3,\"c\"", "1,5\" pipe\n2,b\n3,6\""] {
            assert_eq!(filled_rows(text).count(), 3, "{text}");
        }
    }
}
