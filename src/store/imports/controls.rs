//! Controls files, and telemetry, which is a controls file that also says what happened.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;

use super::table::{Row, Table};
use crate::error::{Error, Result, refuse};
use crate::sim::craft::commands::{Channel, Commands, Script};
use crate::sim::craft::tick::TICKS_PER_SECOND;
use crate::store::disk::files;
use crate::words::counted;

/// Telemetry begins with these, and then has its commands.
pub const TELEMETRY_COLUMNS: [&str; 7] = ["t", "x", "y", "vx", "vy", "angle", "fuel"];

pub fn load(path: &Path) -> Result<Script> {
    let is_long = path.metadata().is_ok_and(|about| about.len() >= files::MAX_TYPED_BYTES);
    match is_long.then(|| long_telemetry(path)).flatten() {
        Some(script) => script,
        None => parse(&files::read_text(path)?),
    }
    .map_err(|error| error.at(path.display()))
}

/// Telemetry as the program wrote it is read a row at a time, so it may have any length. None for other files.
fn long_telemetry(path: &Path) -> Option<Result<Script>> {
    let mut file = BufReader::new(File::open(path).ok()?);
    file.fill_buf().ok()?.starts_with(TELEMETRY_COLUMNS.join(",").as_bytes()).then_some(())?;
    let mut reader = csv::Reader::from_reader(file);
    let named =
        |name| Channel::ALL.iter().find(|channel| channel.name() == name).map(|&channel| (channel, 1.0));
    let channels: Vec<_> =
        reader.headers().ok()?.iter().skip(TELEMETRY_COLUMNS.len()).map(named).collect::<Option<_>>()?;
    let row = |(line, record): (usize, csv::Result<csv::StringRecord>)| {
        let record = record.map_err(|_| Error::input(format!("line {line}: is damaged or cut short")))?;
        let cells = record.iter().take(1).chain(record.iter().skip(TELEMETRY_COLUMNS.len()));
        let number = |cell: &str| {
            let value = cell.parse().ok().filter(|value: &f64| value.is_finite());
            value.ok_or_else(|| Error::input(format!("line {line}: `{cell:.40}` is not a number")))
        };
        Ok(Row { line, values: cells.map(number).collect::<Result<_>>()? })
    };
    Some(script((2..).zip(reader.records()).map(row), 1.0, &channels))
}

/// What a file of controls has that makes no difference to a flight with these channels.
pub fn warnings(script: &Script, used: &[Channel]) -> Vec<String> {
    let is_given = |channel: Channel| script.0.iter().any(|(_, commands)| commands.channel(channel) != 0.0);
    let unused = Channel::ALL.iter().filter(|&&channel| !used.contains(&channel) && is_given(channel));
    let warning = |channel: &Channel| {
        format!("the column `{}` has no effect, since this scenario has no such command", channel.name())
    };
    unused.map(warning).collect()
}

/// Unknown columns are ignored, but not one that looks like a slip for a command that the file lacks.
fn check_spelling(table: &Table) -> Result<()> {
    let found = channels(table);
    let lacking = Channel::ALL.iter().filter(|&channel| found.iter().all(|(_, other)| other != channel));
    for meant in lacking.map(|channel| channel.name()) {
        let is_near = |word: &String| strsim::damerau_levenshtein(word, meant) <= meant.len() / 4;
        if let Some(name) = table.header.iter().find(|name| name.first().is_some_and(is_near)) {
            refuse!(
                "the column `{}` is not understood: did you mean `{meant}`? If not, rename or delete it",
                name.join(" ")
            );
        }
    }
    Ok(())
}

/// Whether a column has this name, alone or followed by a unit.
fn is_called(words: &[String], name: &str) -> bool {
    let is_unit = |word: &String| {
        ["s", "sec", "seconds", "ms", "percent", "pct", "0", "1", "to"].contains(&word.as_str())
    };
    words.split_first().is_some_and(|(first, rest)| first == name && rest.iter().all(is_unit))
}

fn is_time(words: &[String]) -> bool {
    is_called(words, "t") || is_called(words, "time")
}

/// Whether a table's header names a time and a command, so that it is not an elevation profile.
pub fn is_controls(text: &str) -> bool {
    table(text)
        .is_ok_and(|table| table.header.iter().any(|words| is_time(words)) && !channels(&table).is_empty())
}

fn table(text: &str) -> Result<Table<'_>> {
    Table::parse(text, |words| {
        is_time(words) || Channel::ALL.iter().any(|channel| is_called(words, channel.name()))
    })
}

fn channels(table: &Table) -> Vec<(usize, Channel)> {
    let find = |channel: Channel| {
        Some((table.header.iter().position(|words| is_called(words, channel.name()))?, channel))
    };
    Channel::ALL.iter().copied().filter_map(find).collect()
}

pub(super) fn parse(text: &str) -> Result<Script> {
    let script = parse_table(text);
    if !files::is_garbled(text) {
        return script;
    }
    // Unreadable bytes are harmless in a note. They matter if taking them for letters changes the reading, as in `t (µs)`.
    match (script, parse_table(&text.replace(char::REPLACEMENT_CHARACTER, "x"))) {
        (Ok(script), Ok(lettered)) if script.0 == lettered.0 => Ok(script),
        _ => refuse!("has text that cannot be read: save it as UTF-8"),
    }
}

fn parse_table(text: &str) -> Result<Script> {
    let table = table(text)?;
    read(&table).map_err(|error| table.with_encoding_advice(error))
}

fn read(table: &Table) -> Result<Script> {
    check_spelling(table)?;
    let (time, channels) = match (table.header.iter().position(|words| is_time(words)), channels(table)) {
        _ if table.header.is_empty() => match table.width() {
            width @ 2..=3 => (0, (1..width).zip(Channel::ALL.iter().copied()).collect()),
            width => {
                refuse!("has {} and no header: add one, such as `t,throttle,turn`", counted(width, "column"))
            }
        },
        (None, _) => refuse!("has no column `t`: the header should read like `t,throttle,turn`"),
        (_, channels) if channels.is_empty() => {
            refuse!("has no column of commands: name one `throttle` or `turn`")
        }
        (Some(time), channels) => (time, channels),
    };
    let has_unit = |column: usize, units: &[&str]| {
        table.header.get(column).is_some_and(|words| words.iter().any(|word| units.contains(&word.as_str())))
    };
    let seconds = if has_unit(time, &["ms"]) { 0.001 } else { 1.0 };
    let columns: Vec<_> = [(time, "t")]
        .into_iter()
        .chain(channels.iter().map(|&(column, channel)| (column, channel.name())))
        .collect();
    let full = |column| if has_unit(column, &["percent", "pct"]) { 100.0 } else { 1.0 };
    let channels: Vec<_> = channels.iter().map(|&(column, channel)| (channel, full(column))).collect();
    script(table.rows(&columns), seconds, &channels)
}

/// Each row has a time, in units of `seconds`, and a value for each channel, which comes with the value for full.
fn script(
    rows: impl Iterator<Item = Result<Row>>,
    seconds: f64,
    channels: &[(Channel, f64)],
) -> Result<Script> {
    let (mut script, mut latest) = (Vec::new(), 0.0);
    for row in rows {
        let Row { line, values } = row?;
        if values[0] < latest {
            refuse!("line {line}: t = {} is before {latest}: times start at 0 and never go back", values[0]);
        }
        latest = values[0];
        let mut commands = Commands::default();
        for (&(channel, full), &value) in channels.iter().zip(&values[1..]) {
            let value = value / full;
            let [lowest, highest] = channel.range().map(f64::from);
            if !(lowest..=highest).contains(&value) {
                refuse!("line {line}: {} must be from {lowest} to {highest}, not {value}", channel.name());
            }
            *commands.channel_mut(channel) = value as f32;
        }
        script.push(((latest * seconds * TICKS_PER_SECOND).round() as u32, commands));
    }
    Ok(Script(script))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_row_holds_from_the_nearest_tick_until_the_next() {
        for text in [
            "t,throttle,turn\n0.029,1,0\n1,0.5,-1\n",
            "Turn;note;T (s);THROTTLE\n0;go;0,029;1\n-1;;1;0,5",
            "0.029 1 0\n1 .5 -1",
        ] {
            let script = parse(text).unwrap();
            let at = |tick| (script.at(tick).throttle, script.at(tick).turn);
            assert_eq!(
                [at(0), at(1), at(49), at(50), at(9999)],
                [(0.0, 0.0), (1.0, 0.0), (1.0, 0.0), (0.5, -1.0), (0.5, -1.0)]
            );
        }
    }

    #[test]
    fn unreadable_text_is_refused_only_where_it_matters() {
        let read = |bytes: &[u8]| parse(&files::decode(bytes));
        assert_eq!(read(b"# \xcb\xf3\xed\xe0\nt,throttle,note\n0,1,caf\xe9\n").unwrap().at(0).throttle, 1.0);
        for bytes in [&b"t (\xb5s),throttle\n0,0\n500,1\n"[..], b"0\0,\x001\0\n\0"] {
            assert!(read(bytes).unwrap_err().to_string().contains("save it as UTF-8"));
        }
    }

    #[test]
    fn mistakes_are_named() {
        let mistakes = [
            ("t,throttle\n0,50\n", "line 2: throttle must be from 0 to 1"),
            ("t,throttle\n2,1\n1,0\n", "line 3: t = 1 is before 2"),
            ("t,throtle\n0,1\n", "did you mean `throttle`?"),
            ("t,throttle,turn (deg)\n0,1,0\n", "`turn deg` is not understood"),
            ("t,thrust\n0,1\n", "no column of commands"),
            ("t (\u{fffd}),throttle\n0,1\n", "UTF-8"),
            ("when,throttle\n0,1\n", "no column `t`"),
        ];
        for (text, message) in mistakes {
            assert!(parse(text).unwrap_err().to_string().contains(message), "{text}");
        }
    }
}
