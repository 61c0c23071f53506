//! Takes JSON that is known to be well formed apart, one level at a time, losing no character.

use std::borrow::Cow;

/// An entry of an object or a list, without its comma.
#[derive(Clone, Copy)]
pub struct Member<'a> {
    /// White space.
    pub before: &'a str,
    /// With its quotes. It is empty in a list, as `colon` is.
    pub quoted_key: &'a str,
    /// With the white space on both of its sides.
    pub colon: &'a str,
    pub value: &'a str,
    /// White space.
    pub after: &'a str,
}

impl<'a> Member<'a> {
    pub fn key(&self) -> Cow<'a, str> {
        if self.quoted_key.contains('\\') {
            serde_json::from_str::<String>(self.quoted_key).unwrap_or_default().into()
        } else {
            self.quoted_key.trim_matches('"').into()
        }
    }
}

pub fn is_container(value: &str) -> bool {
    value.starts_with(['{', '['])
}

/// None, unless `value` is an object or a list.
pub fn members(value: &str) -> impl Iterator<Item = Member<'_>> {
    let is_object = value.starts_with('{');
    let mut rest = if is_container(value) { &value[1..] } else { "" };
    std::iter::from_fn(move || {
        let mut take = |length: fn(&str) -> usize| {
            let (taken, left) = rest.split_at(length(rest));
            rest = left;
            taken
        };
        let before = take(space_length);
        let (quoted_key, colon) =
            if is_object { (take(value_length), take(colon_length)) } else { ("", "") };
        let value = take(value_length);
        let after = take(space_length);
        rest = rest.strip_prefix(',').unwrap_or_default();
        (!value.is_empty()).then_some(Member { before, quoted_key, colon, value, after })
    })
}

fn space_length(text: &str) -> usize {
    text.len() - text.trim_ascii_start().len()
}

fn colon_length(text: &str) -> usize {
    text.bytes().take_while(|byte| byte.is_ascii_whitespace() || *byte == b':').count()
}

fn value_length(text: &str) -> usize {
    let mut depth = 0usize;
    let mut in_string = false;
    let mut is_escaped = false;
    for (index, byte) in text.bytes().enumerate() {
        match byte {
            _ if is_escaped => is_escaped = false,
            b'\\' => is_escaped = true,
            b'"' => in_string = !in_string,
            _ if in_string => {}
            b'{' | b'[' => depth += 1,
            b'}' | b']' if depth > 0 => depth -= 1,
            _ if depth > 0 => {}
            b'}' | b']' | b',' | b':' | b' ' | b'\t' | b'\r' | b'\n' => return index,
            _ => {}
        }
    }
    text.len()
}
