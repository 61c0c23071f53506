//! What can be asked of the session.

use gripwright_authoring::Command as SessionCommand;
use gripwright_runtime::Id;

pub enum EditAction {
    Run(SessionCommand),
    /// The next edit begins a new undo step.
    EndStep,
    /// Takes back the drag that is going on.
    CancelStep,
    CancelJob,
    /// The text of a name field, while it differs from the name.
    DraftName(Option<(Id, String)>),
    FinishRenaming,
    /// Long work has ended. With warnings it is reported in a dialog too.
    Report {
        status: String,
        warnings: Vec<String>,
    },
}
