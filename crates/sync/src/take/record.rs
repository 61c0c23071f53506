//! A take's records: a tag, a length, a body and a check.

pub fn write(out: &mut Vec<u8>, tag: u8, body: &[u8]) {
    let start = out.len();
    let mut length = body.len();
    out.push(tag);
    while length >= 0x80 {
        out.push(length as u8 | 0x80);
        length >>= 7;
    }
    out.push(length as u8);
    out.extend(body);
    out.extend(check(&out[start..]));
}

/// The first record's tag and body, and what follows it. `None` unless it is whole.
pub fn read(bytes: &[u8]) -> Option<(u8, &[u8], &[u8])> {
    let (&tag, rest) = bytes.split_first().filter(|(tag, _)| tag.is_ascii_alphabetic())?;
    let (body, rest) = split_body(rest)?;
    let (stated, after) = rest.split_first_chunk()?;
    (*stated == check(&bytes[..bytes.len() - rest.len()])).then_some((tag, body, after))
}

/// Whether the bytes end before the record that they begin does.
pub fn is_partial(bytes: &[u8]) -> bool {
    bytes.split_first().is_none_or(|(tag, rest)| {
        tag.is_ascii_alphabetic() && split_body(rest).is_none_or(|(_, check)| check.len() < 2)
    })
}

/// From the bytes after a tag.
fn split_body(rest: &[u8]) -> Option<(&[u8], &[u8])> {
    let (digits, rest) = rest.split_at(rest.iter().take(4).position(|&byte| byte < 0x80)? + 1);
    let length = digits.iter().rev().fold(0, |sum, &digit| sum << 7 | usize::from(digit & 0x7f));
    rest.split_at_checked(length)
}

fn check(bytes: &[u8]) -> [u8; 2] {
    (crc32fast::hash(bytes) as u16).to_le_bytes()
}
