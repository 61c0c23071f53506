//! Controls that send an action.

use egui::{Button, TextEdit, Ui};
use gripwright_runtime::Id;

use crate::{
    command::list::Command, context::editor_context::EditorContext, editing::action::EditAction,
    ui::widgets::row,
};

/// A button that runs a command. One that is a switch shows whether it is on.
pub fn command_button(cx: &EditorContext, ui: &mut Ui, command: Command) {
    let button = Button::new(cx.label(command)).selected(cx.is_on(command) == Some(true));
    let keys = command
        .shortcut()
        .map_or_else(String::new, |keys| format!(" ({})", ui.ctx().format_shortcut(&keys)));
    let disabled_reason = cx.disabled_reason(command);
    if ui
        .add_enabled(disabled_reason.is_none(), button)
        .on_hover_text(format!("{}{keys}", command.hint()))
        .on_disabled_hover_text(disabled_reason.unwrap_or_default())
        .clicked()
    {
        cx.run(command);
    }
}

pub fn command_checkbox(cx: &EditorContext, ui: &mut Ui, command: Command) {
    let mut on = cx.is_on(command) == Some(true);
    if ui
        .add_enabled(cx.can(command), egui::Checkbox::new(&mut on, command.label()))
        .on_hover_text(command.hint())
        .clicked()
    {
        cx.run(command);
    }
}

pub fn menu_item(cx: &EditorContext, ui: &mut Ui, command: Command) {
    let keys = command.shortcut().map_or_else(String::new, |keys| ui.ctx().format_shortcut(&keys));
    let button = Button::new(cx.label(command))
        .shortcut_text(keys)
        .selected(cx.is_on(command) == Some(true));
    let disabled_reason = cx.disabled_reason(command);
    if ui
        .add_enabled(disabled_reason.is_none(), button)
        .on_disabled_hover_text(disabled_reason.unwrap_or_default())
        .clicked()
    {
        cx.run(command);
    }
}

/// Renames when the field is left.
pub fn name_field(cx: &EditorContext, ui: &mut Ui, id: Id, name: &str) {
    let draft = cx.renaming.clone().filter(|draft| draft.0 == id);
    let mut text = draft.map_or_else(|| name.into(), |draft| draft.1);
    let field = row(ui, "Name", |ui, label| {
        ui.add(TextEdit::singleline(&mut text).id_salt(id).desired_width(f32::INFINITY))
            .labelled_by(label)
    });
    let cancelled = ui.input(|input| input.key_pressed(egui::Key::Escape));
    let draft = (text != name && !cancelled).then_some((id, text));
    let is_finished = draft.is_some() && !field.has_focus();
    if draft != cx.renaming {
        cx.send(EditAction::DraftName(draft));
    }
    if is_finished {
        cx.send(EditAction::FinishRenaming);
    }
}

/// A floating window that a command switches. Closing it runs that command.
pub fn command_window(
    cx: &EditorContext,
    command: Command,
    window: egui::Window<'_>,
    contents: impl FnOnce(&mut Ui),
) {
    let was_open = cx.is_on(command) == Some(true);
    let mut is_open = was_open;
    window.open(&mut is_open).collapsible(false).show(&cx.egui, contents);
    if is_open != was_open {
        cx.run(command);
    }
}
