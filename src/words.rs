//! Counts and names as people read them.

use std::path::Path;

/// Digits in threes: 100,000.
pub fn grouped(number: u64) -> String {
    match number {
        ..1_000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1_000), number % 1_000),
    }
}

/// A count with its noun: "1 flight" or "1,200 flights". The noun's plural must be made by adding an s.
pub fn counted(count: impl TryInto<u64>, noun: &str) -> String {
    let count = count.try_into().unwrap_or(0);
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

pub fn capitalised(words: &str) -> String {
    let mut letters = words.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// Makes one word of a path for this system's shell, so that it can be pasted and never runs as a command.
pub fn shell_word(path: &Path) -> String {
    let quoted = if cfg!(windows) { quoted_for_windows } else { quoted_for_posix };
    quoted(&path.to_string_lossy())
}

fn is_plain(word: &str, signs: &str) -> bool {
    word.chars().all(|c| c.is_ascii_alphanumeric() || signs.contains(c))
}

fn quoted_for_posix(word: &str) -> String {
    if is_plain(word, "/._-") { word.to_owned() } else { format!("'{}'", word.replace('\'', r"'\''")) }
}

/// Double quotes suit both cmd.exe and PowerShell. Where those would not do, it quotes for PowerShell alone.
fn quoted_for_windows(word: &str) -> String {
    // A backslash would escape the closing quote.
    let closed = if word.ends_with('\\') { format!("{word}.") } else { word.to_owned() };
    if is_plain(word, r"\:/._-") {
        word.to_owned()
    } else if closed.contains(['$', '`', '%', '"', '“', '”', '„']) {
        let doubled = |text: String, quote: char| text.replace(quote, &format!("{quote}{quote}"));
        format!("'{}'", "'‘’‚‛".chars().fold(closed, doubled))
    } else {
        format!("\"{closed}\"")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_stays_one_word_in_a_command() {
        assert_eq!(["runs/a-1", "it's; $(x)"].map(quoted_for_posix), ["runs/a-1", r"'it'\''s; $(x)'"]);
        assert_eq!(
            [r"C:\runs\a", r"C:\O'Brien & co\", "it's $(x)"].map(quoted_for_windows),
            [r"C:\runs\a", r#""C:\O'Brien & co\.""#, "'it''s $(x)'"]
        );
    }

    #[test]
    fn digits_are_grouped_in_threes() {
        assert_eq!([7, 100_000, 1_002_003].map(grouped), ["7", "100,000", "1,002,003"]);
    }

    #[test]
    fn only_a_count_of_one_has_a_singular_noun() {
        assert_eq!(
            [0, 1, 1_001].map(|count| counted(count, "flight")),
            ["0 flights", "1 flight", "1,001 flights"]
        );
    }
}
