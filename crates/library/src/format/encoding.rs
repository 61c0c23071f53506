//! Bytes as text, and back. Windows editors add a byte order mark, or save as UTF-16.

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};

#[derive(Clone, Copy)]
pub struct Encoding {
    units: &'static encoding_rs::Encoding,
    has_mark: bool,
}

impl Default for Encoding {
    fn default() -> Self {
        Self { units: UTF_8, has_mark: false }
    }
}

pub fn decode(bytes: &[u8]) -> Result<(String, Encoding), String> {
    // Library format 1 allows UTF-16 with no mark.
    let unmarked = match bytes {
        [1..=0x7f, 0, ..] => UTF_16LE,
        [0, 1..=0x7f, ..] => UTF_16BE,
        _ => UTF_8,
    };
    let (text, units, has_errors) = unmarked.decode(bytes);
    if has_errors {
        let good = text.split(char::REPLACEMENT_CHARACTER).next().unwrap_or_default();
        let line = 1 + good.matches('\n').count();
        return Err(format!("its text is neither UTF-8 nor UTF-16 at line {line}"));
    }
    let has_mark = encoding_rs::Encoding::for_bom(bytes).is_some();
    Ok((text.into_owned(), Encoding { units, has_mark }))
}

impl Encoding {
    /// `encoding_rs` does not write UTF-16.
    pub fn encode(self, mut text: String) -> Vec<u8> {
        if self.has_mark {
            text.insert(0, '\u{feff}');
        }
        if self.units == UTF_16LE {
            text.encode_utf16().flat_map(u16::to_le_bytes).collect()
        } else if self.units == UTF_16BE {
            text.encode_utf16().flat_map(u16::to_be_bytes).collect()
        } else {
            text.into_bytes()
        }
    }
}
