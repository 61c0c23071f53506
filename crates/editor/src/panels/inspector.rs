//! The selection's settings, on the right.

use egui::{ScrollArea, Ui};

use crate::{
    behaviors::inspector::{behavior_inspector, picked_inspector},
    characters::inspector::character_inspector,
    context::editor_context::EditorContext,
    grips::inspector::item_inspector,
    props::inspector::prop_inspector,
    rigs::inspector::rig_inspector,
    selecting::bulk::bulk_inspector,
};

pub fn inspector(cx: &EditorContext, ui: &mut Ui) {
    let (library, Some(id)) = (cx.library(), cx.selection.id) else { return };
    // Wide content scrolls, since it would otherwise widen the panel permanently.
    ScrollArea::both().id_salt(cx.graph.has_pick()).auto_shrink(false).show(ui, |ui| {
        ui.add_space(6.0);
        let shown = cx.shown_behavior().and_then(|behavior| library.behavior(behavior.id));
        if cx.is_multi_selection() {
            bulk_inspector(cx, ui);
        } else if let Some(behavior) = shown.filter(|_| cx.graph.has_pick()) {
            picked_inspector(cx, ui, behavior);
        } else if let Some(behavior) = library.behavior(id) {
            behavior_inspector(cx, ui, behavior);
        } else if let Some(item) = library.item(id) {
            item_inspector(cx, ui, item);
        } else if let Some(prop) = library.prop(id) {
            prop_inspector(cx, ui, prop);
        } else if let Some(rig) = library.rigs.iter().find(|rig| rig.id == id) {
            rig_inspector(cx, ui, rig);
        } else if let Some(character) = library.character(id) {
            character_inspector(cx, ui, character);
        }
        ui.add_space(6.0);
    });
}
