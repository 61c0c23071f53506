//! The selection's settings, on the right.

mod aim;
mod behavior;
mod character;
mod diagram;
mod fit;
mod grabbing;
mod hand;
mod helpers;
mod item;
mod layers;
mod look_at;
mod nodes;
mod parts;
mod prop;
mod rig;
mod versions;

use egui::{ScrollArea, Ui};
pub use item::role_name;

use crate::Editor;

pub fn inspector(editor: &mut Editor, ui: &mut Ui) {
    let (library, Some(id)) = (editor.library().clone(), editor.selection.id) else { return };
    // What is too wide scrolls, since it would otherwise widen the panel for good.
    ScrollArea::both().id_salt(editor.graph.has_pick()).auto_shrink(false).show(ui, |ui| {
        ui.add_space(6.0);
        let shown = editor.shown_behavior().and_then(|behavior| library.behavior(behavior.id));
        if let Some(behavior) = shown.filter(|_| editor.graph.has_pick()) {
            behavior::picked(editor, ui, behavior);
        } else if let Some(behavior) = library.behavior(id) {
            behavior::show(editor, ui, behavior);
        } else if let Some(item) = library.item(id) {
            item::show(editor, ui, item);
        } else if let Some(prop) = library.prop(id) {
            prop::show(editor, ui, prop);
        } else if let Some(rig) = library.rigs.iter().find(|rig| rig.id == id) {
            rig::show(editor, ui, rig);
        } else if let Some(character) = library.character(id) {
            character::show(editor, ui, character);
        }
        ui.add_space(6.0);
    });
}
