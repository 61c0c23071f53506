//! What is done to a further rig's versions of the grips.

use gripwright_library::{Edit, Grip, GripEdit, Library, VersionState};
use gripwright_runtime::Id;

use crate::{Editor, jobs::finish};

impl Editor {
    /// `None` while the first rig is shown.
    pub(crate) fn version_state(&self, grip: &Grip) -> Option<VersionState> {
        Some(grip.version_state(self.further_rig()?.id))
    }

    /// Drops the corrections of each grip that `picks` accepts, as one undo step.
    pub(crate) fn reset_versions(&mut self, rig: Id, picks: impl Fn(&Grip) -> bool) {
        if self.is_waiting() {
            return;
        }
        let before = self.library().clone();
        let mut library = Library::clone(&before);
        let corrected =
            before.grips().filter(|(_, grip)| grip.version(rig).is_some() && picks(grip));
        let reset = corrected
            .map(|(_, grip)| library.apply(Edit::Grip(grip.id, GripEdit::ResetVersion(rig))));
        let count = reset.filter(Result::is_ok).count();
        self.history.replace("reset", library);
        self.set_status(format!("Grips reset to automatic refits: {count}."));
        self.refresh();
    }

    pub(crate) fn make_first_rig(&mut self, rig: Id) {
        self.change_library(("Refitting", "first hands"), move |tools, library| {
            tools.make_first_rig(library, rig)?;
            Ok(finish(move |editor| {
                editor.show_rig(rig);
                editor.set_status("Grips are now authored on these hands.");
            }))
        });
    }

    /// The next rig goes on playing what it did, which becomes the source grips.
    pub(crate) fn delete_first_rig(&mut self) {
        let [first, next, ..] = &self.library().rigs[..] else { return };
        let (name, first, next) = (first.name.clone(), first.id, next.id);
        self.change_library(("Refitting", "delete"), move |tools, library| {
            tools.make_first_rig(library, next)?;
            library.apply(Edit::Remove(first))?;
            Ok(finish(move |editor| {
                editor.set_status(format!("Deleted {name}. Undo brings it back."))
            }))
        });
    }
}
