//! Finding, setting and clearing aims. Every rig shares them.

use gripwright_library::{Aims, Edit, GripEdit};
use gripwright_runtime::internal::AimAxes;

use crate::{Editor, jobs::finish};

impl Editor {
    pub(crate) fn find_aim(&mut self) {
        let Some(id) = self.selection.id else { return };
        self.change_library(("Finding the aim", "aim"), move |tools, library| {
            tools.find_aims_again(library, id)?;
            let is_aimed =
                library.grips().any(|(_, grip)| grip.id == id && grip.aims != Aims::default());
            let text = if is_aimed {
                "The prop now points where the controller does."
            } else {
                "As it is held, this prop does not seem to point. The Aim tool sets an aim by hand."
            };
            Ok(finish(move |editor| editor.set_status(text)))
        });
    }

    pub(crate) fn find_all_aims(&mut self) {
        let ids = self.library().grips().map(|(_, grip)| grip.id).collect();
        let first = self.library().rig().id;
        self.for_each(
            ("Finding aims", "find aims", "Grips that got a new aim"),
            first,
            ids,
            |tools, library, id| tools.find_aims(library, id).map_err(|error| error.to_string()),
        );
    }

    pub(crate) fn set_aim(&mut self, aim: AimAxes) {
        let Some(id) = self.selection.id else { return };
        self.edit(Edit::Grip(id, GripEdit::Aim(self.selection.side, Some(aim))));
    }

    pub(crate) fn clear_aim(&mut self) {
        let Some(id) = self.selection.id else { return };
        self.edit(Edit::Grip(id, GripEdit::Aims(Aims { sides: [None; 2], is_authored: true })));
    }
}
