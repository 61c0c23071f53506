//! Users' names as file names that every system takes.

use std::collections::{HashMap, HashSet};

use gripwright_runtime::Id;
use unicode_normalization::UnicodeNormalization;

/// A prop's and a grip's name, an id and a side then leave room in Windows' 260 characters.
const MAX_BYTES: usize = 48;

/// For each thing, its words as a file name without an extension. One that a file system would take
/// for an earlier one ends in `~ID`. No stem holds a dot or a `+`.
pub(crate) fn stems<'a>(
    things: impl IntoIterator<Item = (Id, Vec<&'a str>)>,
) -> HashMap<Id, String> {
    let plain = |words: Vec<&str>| words.into_iter().map(word).collect::<Vec<_>>().join("_");
    let mut taken = HashSet::new();
    let distinct = |(id, words)| {
        let stem = plain(words);
        let is_taken = !taken.insert(folded(&stem)) || is_reserved(&stem);
        (id, if is_taken { format!("{stem}~{id}") } else { stem })
    };
    things.into_iter().map(distinct).collect()
}

/// What is the same for two names that Windows or macOS cannot tell apart.
pub(crate) fn folded(name: &str) -> String {
    name.to_lowercase().to_uppercase().nfd().collect()
}

fn word(name: &str) -> String {
    let mut word = String::new();
    for letter in name.nfc().map(|letter| if is_safe(letter) { letter } else { '_' }) {
        if word.len() + letter.len_utf8() > MAX_BYTES {
            break;
        }
        word.push(letter);
    }
    // A leading dash reads as an option, and Windows drops a last space.
    let word = word.trim_matches([' ', '_', '-']);
    if word.is_empty() { "unnamed" } else { word }.into()
}

fn is_safe(letter: char) -> bool {
    // Invisible characters, those that turn text round, and the noncharacters.
    let is_hidden = matches!(
        letter,
        '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{206f}'
            | '\u{fdd0}'..='\u{fdef}' | '\u{feff}' | '\u{fff9}'..='\u{ffff}'
    );
    if letter.is_ascii() {
        letter.is_ascii_alphanumeric() || matches!(letter, ' ' | '-' | '_')
    } else {
        !(letter.is_control() || letter.is_whitespace() || is_hidden)
    }
}

/// Windows' devices, whatever the extension, and the one plain name that Unity passes over.
fn is_reserved(stem: &str) -> bool {
    let stem = stem.to_uppercase();
    let port = stem.strip_prefix("COM").or(stem.strip_prefix("LPT"));
    ["CON", "PRN", "AUX", "NUL", "CVS"].contains(&stem.as_str())
        || port.is_some_and(|number| {
            number.chars().count() == 1 && number.chars().all(char::is_numeric)
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn stems_of(names: &[&[&str]]) -> Vec<String> {
        let ids = || (0..).map(Id).take(names.len());
        let stems = stems(ids().zip(names.iter().map(|words| words.to_vec())));
        ids().map(|id| stems[&id].clone()).collect()
    }

    #[test]
    fn a_name_in_any_script_stays_as_it_is() {
        let stems = stems_of(&[&["thumb down"], &["剣", "持ち手"], &["हिन्दी"], &["سيف"]]);
        assert_eq!(stems, ["thumb down", "剣_持ち手", "हिन्दी", "سيف"]);
    }

    #[test]
    fn a_stem_is_never_a_path_a_device_or_too_long() {
        let long = "é".repeat(500);
        let stems =
            stems_of(&[&["../../a"], &["C:\\b\n\"c\""], &[".."], &["nul"], &["Com¹"], &[&long]]);
        assert_eq!(stems[..5], ["a", "C__b__c", "unnamed", "nul~00000003", "Com¹~00000004"]);
        assert_eq!(stems[5], "é".repeat(24));
    }

    #[test]
    fn of_names_that_a_file_system_confuses_the_later_get_their_ids() {
        let stems = stems_of(&[&["Mug"], &["mug"], &["a", "b"], &["a.b"], &["é"], &["e\u{301}"]]);
        assert_eq!(stems, ["Mug", "mug~00000001", "a_b", "a_b~00000003", "é", "é~00000005"]);
    }
}
