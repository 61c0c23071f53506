//! The words in the name of a bone or a clip.

use std::ops::Range;

/// A name without the namespace or path that Maya and Blender put before a colon or a bar.
pub fn without_namespace(name: &str) -> &str {
    name.rsplit([':', '|']).next().unwrap_or(name)
}

/// A name's words in lower case.
pub fn lower_words(name: &str) -> impl Iterator<Item = String> {
    word_places(name).into_iter().map(|place| name[place].to_lowercase())
}

/// Words end at anything but a letter, and where a capital starts a new one.
pub fn word_places(name: &str) -> Vec<Range<usize>> {
    let letters: Vec<(usize, char)> = name.char_indices().collect();
    let mut words: Vec<Range<usize>> = Vec::new();
    for (index, &(at, letter)) in letters.iter().enumerate().filter(|it| it.1.1.is_alphabetic()) {
        let is_lower = |index: usize| letters.get(index).is_some_and(|it| it.1.is_lowercase());
        let starts =
            letter.is_uppercase() && (is_lower(index.wrapping_sub(1)) || is_lower(index + 1));
        match words.last_mut().filter(|word| word.end == at && !starts) {
            Some(word) => word.end += letter.len_utf8(),
            None => words.push(at..at + letter.len_utf8()),
        }
    }
    words
}
