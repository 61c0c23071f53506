//! `merge`: git's merge driver for libraries.

use anyhow::{Result, bail};
use gripwright_library::merge_files;

use crate::{args, note};

pub fn run(args: &args::Merge) -> Result<()> {
    let conflicts = merge_files(&args.base, &args.ours, &args.theirs)?;
    for conflict in &conflicts {
        note(format_args!("conflict: {conflict}"));
    }
    let count = match conflicts.len() {
        0 => return Ok(()),
        1 => "1 conflict".into(),
        count => format!("{count} conflicts"),
    };
    bail!(
        "the library is merged, with {count}; open it, delete what you do not want, and `git add` it"
    )
}
