//! What a call can fail with.

use alloc::string::{String, ToString};
use core::fmt;

/// A pointer is null, a text is not UTF-8, or a number is out of its range.
pub const GW_BAD_ARGUMENT: i32 = -1;
/// There is no such prop, hand, grip, pose, part or layer, or a list has ended.
pub const GW_NOT_FOUND: i32 = -2;
/// A pack or a packet is damaged, or is from a later version.
pub const GW_BAD_DATA: i32 = -3;
/// No pack has been loaded.
pub const GW_NO_PACK: i32 = -4;
/// The model holds no hand, or the grab cannot be made.
pub const GW_REFUSED: i32 = -5;
/// A buffer is too small.
pub const GW_NO_ROOM: i32 = -6;
/// A fault in the library. Free the world.
pub const GW_INTERNAL: i32 = -7;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    pub code: i32,
    pub message: String,
}

pub type Result<T> = core::result::Result<T, Error>;

impl Error {
    pub(crate) fn new(code: i32, message: impl fmt::Display) -> Self {
        Self { code, message: message.to_string() }
    }

    pub(crate) fn bad(what: &str) -> Self {
        Self::new(GW_BAD_ARGUMENT, format_args!("{what} is missing or not usable"))
    }

    pub(crate) fn not_found(what: impl fmt::Display) -> Self {
        Self::new(GW_NOT_FOUND, format_args!("there is no {what}"))
    }
}
