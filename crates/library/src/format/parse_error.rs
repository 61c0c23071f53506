//! Finds the line of a mistake in a library's text.

use serde_path_to_error::Segment;

use super::{MAX_DEPTH, spans::members};
use crate::Library;

/// What is wrong, and the keys and indices that lead to it.
pub struct ParseError {
    pub json_path: Vec<String>,
    pub cause: String,
}

impl ParseError {
    /// The path is written as in `props/2/name`.
    pub fn at(json_path: &str, cause: impl Into<String>) -> Self {
        Self { json_path: json_path.split('/').map(String::from).collect(), cause: cause.into() }
    }

    /// Why text that is well formed JSON gave `error`.
    pub fn in_record(text: &str, error: &serde_json::Error) -> String {
        let input = &mut serde_json::Deserializer::from_str(text);
        let path = serde_path_to_error::deserialize::<_, Library>(input).err();
        let step = |segment: &Segment| match segment {
            Segment::Seq { index } => Some(index.to_string()),
            Segment::Map { key } | Segment::Enum { variant: key } => Some(key.clone()),
            Segment::Unknown => None,
        };
        let json_path = path.iter().flat_map(|error| error.path()).map_while(step).collect();
        let mistake = Self { json_path, cause: cause_of(error) };
        // A value is checked once it has been read, by when the reader may be on a later line.
        let reached = (error.line(), error.column());
        let [start, end] = mistake.span(text);
        mistake.message_at(if start < reached && reached < end { reached } else { start })
    }

    pub fn in_text(&self, text: &str) -> String {
        self.message_at(self.span(text)[0])
    }

    fn message_at(&self, (line, column): (usize, usize)) -> String {
        format!("{} at line {line} column {column}", self.cause)
    }

    /// The line and column of the first and the last character of the deepest value on the way.
    fn span(&self, text: &str) -> [(usize, usize); 2] {
        let mut value = text.trim_ascii();
        for step in &self.json_path {
            let member = match value.starts_with('[') {
                true => step.parse().ok().and_then(|index| members(value).nth(index)),
                false => members(value).find(|member| member.key() == *step),
            };
            let Some(member) = member else { break };
            value = member.value;
        }
        let start = value.as_ptr().addr() - text.as_ptr().addr();
        [start, start + value.len().saturating_sub(1)].map(|offset| {
            let lines = text.as_bytes()[..offset].split(|&byte| byte == b'\n');
            lines.fold((0, 0), |(count, _), line| (count + 1, line.len() + 1))
        })
    }
}

/// Why text is not well formed JSON.
pub fn in_syntax(text: &str, error: &serde_json::Error) -> String {
    if let Some(index) = text.lines().position(|line| line.starts_with("<<<<<<<")) {
        return format!(
            "it has an unresolved merge conflict at line {}, in git's conflict markers. Set up `gripwright merge` as git's merge driver (docs/guide/teams.md), and then run `git checkout --merge` on the file",
            index + 1
        );
    }
    if text.starts_with(gripwright_model::LFS_POINTER_START) {
        return "it is a Git LFS pointer, not the library itself: run `git lfs pull`".into();
    }
    let line = error.line();
    let column = error.column();
    let cause = common_mistake(text, error).map_or_else(|| cause_of(error), String::from);
    format!("it is not a readable library: {cause} at line {line} column {column}")
}

/// A plainer message for common typing mistakes that JSON does not allow.
fn common_mistake(text: &str, error: &serde_json::Error) -> Option<&'static str> {
    if text.trim_ascii().is_empty() {
        return Some("it is empty");
    }
    let line = text.lines().nth(error.line().checked_sub(1)?).filter(|_| error.is_syntax())?;
    let (before, rest) = line.split_at_checked(error.column().checked_sub(1)?)?;
    match (before.as_bytes(), rest.chars().next()?) {
        _ if error.to_string().starts_with("invalid escape") => None,
        _ if rest.starts_with("//") || rest.starts_with("/*") => Some("JSON allows no comments"),
        (_, '\'' | '‘' | '’' | '“' | '”') => Some("a quote must be a plain \""),
        ([.., b'0'..=b'9', b','], '0'..='9') => Some("a number takes a point, not a comma"),
        _ => None,
    }
}

fn cause_of(error: &serde_json::Error) -> String {
    let text = error.to_string();
    match text.rsplit_once(" at line ").map_or(text.as_str(), |(cause, _)| cause) {
        "recursion limit exceeded" => {
            format!("a library can be nested at most {MAX_DEPTH} deep, and this one goes deeper")
        }
        "invalid escape" => "there is a lone backslash (in a path, write / or \\\\)".into(),
        cause => cause.replace("expected f32", "expected a number"),
    }
}
