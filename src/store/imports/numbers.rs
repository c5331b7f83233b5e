//! Numbers as spreadsheets write them. Whether a comma or a point marks the decimals is decided once for a
//! whole file, from the cells that can be read only one way.

#[derive(Debug, Clone, Copy, Default)]
pub struct Notation {
    point_seen: bool,
    comma_seen: bool,
}

/// The text without the spaces and apostrophes that group digits, and with a plain minus sign.
fn plain(cell: &str) -> String {
    let marks = [' ', '\u{a0}', '\u{202f}', '\u{2009}', '\'', '\u{2019}'];
    let cell = cell.trim().trim_start_matches('\'').replace(['\u{2212}', '\u{2013}'], "-");
    let mut groups = cell.split(marks).skip(1);
    let grouped = groups.all(|group| group.bytes().take_while(u8::is_ascii_digit).count() == 3);
    if grouped { cell.replace(marks, "") } else { cell }
}

/// Whether `mark` could be grouping thousands here, as in 1,234 or 12.345.678.
fn may_group(number: &str, mark: char) -> bool {
    let mut groups = number.trim_start_matches(['-', '+']).split(mark);
    let digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    let lead = groups
        .next()
        .is_some_and(|lead| (1..=3).contains(&lead.len()) && digits(lead) && !lead.starts_with('0'));
    lead && groups.all(|group| group.len() == 3 && digits(group))
}

fn read(number: &str, decimal: char) -> Option<f64> {
    let grouping = if decimal == '.' { ',' } else { '.' };
    let whole = number.split(decimal).next()?;
    if number[whole.len()..].contains(grouping) || (whole.contains(grouping) && !may_group(whole, grouping)) {
        return None;
    }
    let finite = number
        .replace(grouping, "")
        .replace(decimal, ".")
        .parse()
        .ok()
        .filter(|value: &f64| value.is_finite());
    finite.filter(|_| !number.ends_with(','))
}

pub fn looks_numeric(cell: &str) -> bool {
    let number = plain(cell);
    read(&number, '.').or_else(|| read(&number, ',')).is_some()
}

impl Notation {
    pub fn learn(&mut self, cell: &str) {
        let known = |mark: char, seen: bool| seen || !cell.contains(mark);
        if known('.', self.point_seen) && known(',', self.comma_seen) {
            return;
        }
        let number = plain(cell);
        let (with_point, with_comma) = (read(&number, '.').is_some(), read(&number, ',').is_some());
        self.point_seen |= with_point && !with_comma;
        self.comma_seen |= with_comma && !with_point;
    }

    /// The error completes the sentence "`cell` …".
    pub fn parse(&self, cell: &str) -> Result<f64, &'static str> {
        if let (false, Ok(value)) = (self.comma_seen, cell.parse::<f64>())
            && value.is_finite()
        {
            return Ok(value);
        }
        let number = plain(cell);
        match (read(&number, '.'), read(&number, ',')) {
            (None, None) => Err("is not a number"),
            (Some(value), None) | (None, Some(value)) => Ok(value),
            (Some(with_point), Some(with_comma)) => match (self.point_seen, self.comma_seen) {
                _ if with_point == with_comma => Ok(with_point),
                (true, false) => Ok(with_point),
                (false, true) => Ok(with_comma),
                (false, false) if !number.contains(',') => Ok(with_point),
                _ => Err(
                    "could have decimals or thousands: save the file with decimal points and no thousands marks",
                ),
            },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse_all(cells: &[&str]) -> Result<Vec<f64>, &'static str> {
        let mut notation = Notation::default();
        cells.iter().for_each(|cell| notation.learn(cell));
        cells.iter().map(|cell| notation.parse(cell)).collect()
    }

    #[test]
    fn one_clear_cell_settles_the_file() {
        assert_eq!(parse_all(&["1,234", "0,5"]), Ok(vec![1.234, 0.5]));
        assert_eq!(parse_all(&["1,234", "0.5"]), Ok(vec![1234.0, 0.5]));
        assert_eq!(parse_all(&["1.234", "\u{2212}1.234,5", "1 000"]), Ok(vec![1234.0, -1234.5, 1000.0]));
        assert_eq!(parse_all(&["1.234", "2e3"]), Ok(vec![1.234, 2000.0]));
    }

    #[test]
    fn doubt_and_nonsense_are_refused() {
        for cell in ["1,234", "NaN", "inf", "1,2,3", "12 5", "", "1e999"] {
            assert!(parse_all(&[cell]).is_err(), "{cell}");
        }
    }
}
