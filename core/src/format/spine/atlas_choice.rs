//! Which of the files beside an export is its atlas.

use std::cmp::Reverse;

use crate::format::files::{folder_of, strip_ending};
use crate::format::json::quoted;
use crate::{Finding, LoadError, Place};

/// The one of its own name, else the one whose name shares the longest start with it, straight alpha before `-pma`.
pub(super) fn choose(export: &str, neighbours: &[String]) -> Result<String, LoadError> {
    let stem = stem_of(export);
    let rank = |atlas: &str| {
        // The mark is no part of the name, or it would share its "-p" with every "-pro".
        let name = strip_ending(atlas, "-pma").unwrap_or(atlas);
        let shared = name.bytes().zip(stem.bytes()).take_while(|(one, other)| one == other).count();
        (atlas != stem, Reverse(shared), name != atlas)
    };
    let mut ranked: Vec<_> = neighbours.iter().filter_map(|name| Some((rank(atlas_stem(name)?), name))).collect();
    ranked.sort();
    let missing = |message: String| LoadError::from(Finding::error("missing-atlas", Place::File, message));
    match ranked[..] {
        [] if export.is_empty() => Err(missing("needs its .atlas file; hand it over with `Loader::file`".into())),
        [] => {
            let own = format!("{stem}.atlas");
            let message = format!("needs an atlas such as {}; put one beside it, or name one", quoted(&own));
            Err(missing(message).for_lack_of(&own))
        }
        [(best, one), (next, other), ..] if best == next => {
            Err(missing(format!("could go with {} or with {}; name its atlas", quoted(one), quoted(other))))
        }
        [(_, best), ..] => Ok(best.clone()),
    }
}

/// A name without its extension, nor the further one that Unity asks for.
pub(super) fn stem_of(export: &str) -> &str {
    let export = strip_ending(export, ".bytes").unwrap_or(export);
    export.rfind('.').filter(|&dot| dot > folder_of(export).len()).map_or(export, |dot| &export[..dot])
}

fn atlas_stem(name: &str) -> Option<&str> {
    strip_ending(strip_ending(name, ".txt").unwrap_or(name), ".atlas")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chosen(export: &str, neighbours: &[&str]) -> Result<String, String> {
        let neighbours: Vec<_> = neighbours.iter().map(ToString::to_string).collect();
        choose(export, &neighbours).map_err(|error| error.to_string())
    }

    #[test]
    fn its_own_name_wins_then_the_longest_shared_start_then_straight_alpha() {
        let all = ["hero-pro-pma.atlas", "hero-pro.atlas", "hero-pma.atlas", "hero.atlas", "hen.atlas", "hero.png"];
        assert_eq!(chosen("hero-pro.skel", &all).unwrap(), "hero-pro.atlas");
        assert_eq!(chosen("hero.skel.bytes", &all).unwrap(), "hero.atlas");
        assert_eq!(chosen("hero_x.json", &all[2..]).unwrap(), "hero.atlas");
        assert_eq!(chosen("hero-pro.json", &all[2..]).unwrap(), "hero.atlas");
        assert_eq!(chosen("hero-ess.json", &["hero-pma.atlas", "hen.atlas"]).unwrap(), "hero-pma.atlas");
        assert_eq!(chosen("hero.json", &["hero.json", "sheet.atlas.txt"]).unwrap(), "sheet.atlas.txt");
    }

    #[test]
    fn none_or_a_tie_is_an_error_that_names_them() {
        assert!(chosen("a/hero.json", &["a/hero.png"]).unwrap_err().contains("\"a/hero.atlas\""));
        assert!(chosen("hero.json", &["a.atlas", "b.atlas"]).unwrap_err().contains("\"a.atlas\" or with \"b.atlas\""));
    }
}
