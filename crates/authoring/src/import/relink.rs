//! Pointing a library at the files that it had lost.

use gripwright_library::{Edit, EditError, Library, Move};

use crate::Outcome;

pub fn apply(moves: Vec<Move>, library: &mut Library) -> Result<Outcome, EditError> {
    let status = match moves.len() {
        0 => "None was found there, or several files fit equally well.".into(),
        1 => "1 file was relinked.".into(),
        count => format!("{count} files were relinked."),
    };
    library.apply(Edit::Relink(moves))?;
    Ok(Outcome::with_status(status))
}
