//! Dropping a further rig's corrections.

use gripwright_library::{Edit, Grip, GripEdit};
use gripwright_runtime::Id;

use crate::{context::editor_context::EditorContext, editing::apply::change_library};

/// Resets each grip that `is_wanted` accepts for the shown rig, as one undo step.
pub fn reset_versions(cx: &mut EditorContext, is_wanted: impl Fn(&Grip) -> bool) {
    let rig = cx.session.shown_rig().id;
    let corrected =
        cx.library().grips().filter(|(_, grip)| grip.version(rig).is_some() && is_wanted(grip));
    let grips: Vec<Id> = corrected.map(|(_, grip)| grip.id).collect();
    let reset = change_library(cx, "reset", |library| {
        for &grip in &grips {
            library.apply(Edit::Grip(grip, GripEdit::ResetVersion(rig)))?;
        }
        Ok(())
    });
    if reset.is_some() {
        cx.set_status(format!("Grips reset to automatic refits: {}.", grips.len()));
    }
}
