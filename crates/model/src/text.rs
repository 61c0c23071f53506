//! Text as exporters and editors save it: its encoding, lines and numbers.

use std::{borrow::Cow, fmt::Display};

use glam::Vec3;

use crate::{Cause, error::damaged};

/// UTF-8, or what a byte order mark says. Bytes that are not text become U+FFFD.
pub(crate) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// Drops a byte order mark, the zeros that some exporters pad with, and DOS's closing Ctrl-Z.
pub(crate) fn unpadded(text: &str) -> &str {
    text.trim_start_matches('\u{feff}').trim_end_matches(['\0', '\x1a', ' '])
}

/// Each line that is neither blank nor a `#` comment, trimmed, and its number counted from one.
pub(crate) fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let lines = text.split('\n').flat_map(|line| line.trim_end_matches('\r').split('\r'));
    // Joining files leaves byte order marks between them.
    let lines = lines.map(|line| line.trim_start_matches('\u{feff}').trim());
    (1..).zip(lines).filter(|(_, line)| !line.is_empty() && !line.starts_with('#'))
}

/// A line's words, up to a comment. A `#` within a word starts none: `1.#INF` is not 1.
pub(crate) fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split_whitespace().take_while(|word| !word.starts_with('#'))
}

/// A finite number. Exporters that follow their machine's locale write a decimal comma.
pub(crate) fn number(word: &str) -> Option<f32> {
    let parsed = word.parse().or_else(|_| word.replacen(',', ".", 1).parse::<f32>());
    parsed.ok().filter(|number| number.is_finite())
}

/// A vertex's position from the next three words, or what is wrong with them.
pub(crate) fn position<'a>(words: &mut impl Iterator<Item = &'a str>) -> Result<Vec3, String> {
    let mut next = || {
        let word = words.next().ok_or("a vertex needs three numbers")?;
        number(word).ok_or_else(|| format!("{} is not a finite number", quoted(word)))
    };
    Ok(Vec3::new(next()?, next()?, next()?))
}

/// The start of a word from a file, fit for a message.
pub(crate) fn quoted(word: &str) -> String {
    format!("{:?}", word.chars().take(40).collect::<String>())
}

pub(crate) fn fault(line: usize, what: impl Display) -> Cause {
    damaged!("on line {line}, {what}")
}
