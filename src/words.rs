//! Counts and names as people read them.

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

#[cfg(test)]
mod tests {
    use super::*;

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
