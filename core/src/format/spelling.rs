//! Guessing what a misspelt name was meant to be.

/// Longer names are not typed by hand, and comparing two takes the product of their lengths.
const MAX_BYTES: usize = 64;

/// The closest of `known`, if it differs only in case, in separators, and by one slip in every three letters or so.
pub(super) fn nearest<'k>(written: &str, known: impl IntoIterator<Item = &'k str>) -> Option<&'k str> {
    let plain = |name: &str| (name.len() <= MAX_BYTES).then(|| name.to_lowercase().replace(['_', '-', ' '], ""));
    let wanted = plain(written)?;
    let most_slips = (wanted.chars().count() / 3).min(3);
    let candidates = known.into_iter().filter(|&name| name != written);
    let ranked = candidates.filter_map(|name| Some((strsim::osa_distance(&wanted, &plain(name)?), name)));
    ranked.filter(|&(slips, _)| slips <= most_slips).min().map(|(_, name)| name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slip_is_forgiven_but_another_word_is_not() {
        let guess = |written| nearest(written, ["x", "mix", "parent", "exitTime", "rotation"]);
        assert_eq!(["parnet", "exit_time", "X", "mxi"].map(guess), ["parent", "exitTime", "x", "mix"].map(Some));
        assert_eq!(["z", "child", "position", "parent"].map(guess), [None; 4]);
    }
}
