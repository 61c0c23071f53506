//! How items are named on the command line, and names for new things.

use std::{fmt, path::Path, str::FromStr};

/// `NAME` for a free pose or `PROP/GRIP` for a grip. A slash within a name is written `\/`, and a
/// backslash before a slash or another backslash is written `\\`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ItemName {
    pub prop: Option<String>,
    pub name: String,
}

impl FromStr for ItemName {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut prop = None;
        let mut name = String::new();
        let mut characters = text.chars().peekable();
        while let Some(character) = characters.next() {
            match character {
                '\\' => {
                    name.push(characters.next_if(|next| matches!(next, '/' | '\\')).unwrap_or('\\'))
                }
                '/' if prop.is_some() => {
                    return Err(
                        "expected NAME or PROP/GRIP; write a slash within a name as \\/".into()
                    );
                }
                '/' => prop = Some(std::mem::take(&mut name)),
                _ => name.push(character),
            }
        }
        if name.trim().is_empty() || prop.as_ref().is_some_and(|prop| prop.trim().is_empty()) {
            return Err("expected NAME or PROP/GRIP, and a name cannot be empty".into());
        }
        Ok(Self { prop, name })
    }
}

impl fmt::Display for ItemName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let escaped = |name: &str| name.replace('\\', "\\\\").replace('/', "\\/");
        if let Some(prop) = &self.prop {
            write!(f, "{}/", escaped(prop))?;
        }
        f.write_str(&escaped(&self.name))
    }
}

/// A file's name without its extensions, as a name for what it holds.
pub fn file_stem(path: &Path) -> String {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let stem = stem.strip_suffix(".grips").unwrap_or(&stem).trim();
    if stem.is_empty() { "unnamed" } else { stem }.into()
}

/// `wanted`, or `wanted 2` and so on if that is taken.
pub fn unused(wanted: &str, taken: impl Fn(&str) -> bool) -> String {
    let numbered = (2..).map(|number| format!("{wanted} {number}"));
    std::iter::once(wanted.to_owned()).chain(numbered).find(|name| !taken(name)).unwrap_or_default()
}
