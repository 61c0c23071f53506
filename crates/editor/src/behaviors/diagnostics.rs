//! What is wrong with the shown behaviour.

use egui::{Label, RichText, Sense, Ui};
use gripwright_authoring::Diagnostic;

use crate::{
    behaviors::{graph::action::GraphAction, script_section},
    context::editor_context::EditorContext,
    ui::theme,
};

/// A click on one that is a state's goes to that state.
pub fn list_diagnostics(cx: &EditorContext, ui: &mut Ui, is_wanted: impl Fn(&Diagnostic) -> bool) {
    let all: Vec<Diagnostic> =
        cx.shown_diagnostics().filter(|diagnostic| is_wanted(diagnostic)).cloned().collect();
    for Diagnostic { node, line, text, .. } in all {
        let label = Label::new(RichText::new(text).color(theme::BAD));
        let label =
            ui.add(label.sense(if node.is_some() { Sense::click() } else { Sense::hover() }));
        if let Some(node) = node.filter(|_| label.clicked()) {
            cx.send(GraphAction::Reveal(node));
        }
        script_section::quote(cx, ui, line);
    }
}
