//! Reads a behaviour's script. Its path may be a stranger's, and lead anywhere.

use std::path::Path;

use gripwright_library::decode;
use gripwright_model::{limits::SCRIPT_BYTES, read_bytes};

/// How a script's file name ends.
pub const SCRIPT_EXTENSION: &str = "lua";

/// A script goes into exports, so only a file that is named as one is read, through a link or not.
pub(crate) fn read(path: &Path) -> Result<Vec<u8>, String> {
    let is_named =
        |path: &Path| path.extension().is_some_and(|it| it.eq_ignore_ascii_case(SCRIPT_EXTENSION));
    if !is_named(path) {
        return Err(format!("a script's name must end in .{SCRIPT_EXTENSION}"));
    }
    let bytes = read_bytes(path, SCRIPT_BYTES).map_err(|why| why.to_string())?;
    match dunce::canonicalize(path) {
        Ok(real) if is_named(&real) => Ok(bytes),
        Ok(_) => Err("it is a link to a file that is not a script".into()),
        Err(error) => Err(format!("cannot read it: {error}")),
    }
}

/// With one kind of line end, so that a checkout on Windows exports the same bytes.
pub(crate) fn text(bytes: Vec<u8>) -> Result<String, String> {
    let (text, _) = decode(&bytes)?;
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}
