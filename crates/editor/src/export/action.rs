//! What can be asked for an export.

use std::path::PathBuf;

pub enum ExportAction {
    /// Opens the dialog.
    Offer,
    /// Asks instead if the library has not been exported, or the rig that it was exported for is gone.
    Repeat,
    /// Goes back to the dialog.
    PlaceChosen(PathBuf),
    /// Exports as the dialog's draft says.
    Start,
    /// The library has been saved, perhaps under a new name.
    Remember,
}
