//! The export dialog.

use egui::{Button, ComboBox, Key, Label, RichText, ScrollArea, TextEdit, Ui};
use gripwright_export::{Format, Settings, dropped, export_warnings};

use crate::{
    command::list::Command,
    context::editor_context::EditorContext,
    export::{
        action::ExportAction,
        exports::{Exports, known_failures},
    },
    ui::{theme, widgets::row},
};

const MAX_LISTED_FAILURES: usize = 5;

/// Says whether the dialog is over.
pub fn export_dialog(cx: &EditorContext, exports: &mut Exports, ui: &mut Ui) -> bool {
    ui.heading(format!("Export {}", cx.document_name()));
    row(ui, "Format", |ui, _| {
        ui.horizontal_wrapped(|ui| {
            for format in Format::ALL {
                ui.selectable_value(&mut exports.draft.format, format, format.label());
            }
        });
    });
    ui.weak(format!("{}.", exports.draft.format.purpose()));
    ui.separator();
    let settings = exports.settings(cx);
    hands(cx, exports, ui, &settings);
    let entered = destination(cx, exports, ui, &settings);
    options(exports, ui, &settings);
    ui.separator();
    cautions(cx, ui, &settings);

    let is_ready = !exports.destination(cx).trim().is_empty();
    let asks = exports.replacing.as_ref() == Some(&settings.output);
    if asks {
        ui.colored_label(theme::CAUTION, "That file exists. Replace it?");
    }
    let buttons = ui.horizontal(|ui| {
        let export = ui
            .add_enabled(
                is_ready,
                Button::new(if asks { "Replace" } else { "Export" }).fill(theme::ACCENT),
            )
            .clicked();
        let cancel = ui.button("Cancel").clicked();
        if let Some(keys) = Command::ExportAgain.shortcut() {
            ui.weak(format!("Later, {} exports again.", ui.ctx().format_shortcut(&keys)));
        }
        (export || (entered && is_ready), cancel)
    });
    let export = buttons.inner.0 && exports.may_export(cx);
    let cancel = buttons.inner.1;
    if export {
        cx.send(ExportAction::Start);
    }
    export || cancel
}

fn hands(cx: &EditorContext, exports: &mut Exports, ui: &mut Ui, settings: &Settings) {
    let library = cx.library();
    row(ui, "Hands", |ui, label| {
        if !settings.format.is_for_one_rig() {
            ui.label("Any. Each listed rig gets its own versions of the grips.");
            return;
        }
        let chosen = library.rigs.iter().find(|rig| Some(rig.id) == settings.rig);
        let in_use = format!("The first ({})", library.rig().name);
        let choice = &mut exports.draft.rig;
        *choice = chosen.map(|rig| rig.id.0);
        let combo = ComboBox::from_id_salt("rig").width(ui.available_width()).truncate();
        let shown =
            combo.selected_text(chosen.map_or(&in_use, |rig| &rig.name)).show_ui(ui, |ui| {
                ui.selectable_value(choice, None, &in_use);
                for rig in &library.rigs {
                    ui.selectable_value(choice, Some(rig.id.0), &rig.name);
                }
            });
        shown.response.labelled_by(label);
    });
}

/// Says whether Enter was pressed in the field.
fn destination(
    cx: &EditorContext,
    exports: &mut Exports,
    ui: &mut Ui,
    Settings { format, output, .. }: &Settings,
) -> bool {
    let is_folder = format.is_folder(output);
    let entered = row(ui, if is_folder { "Folder" } else { "File" }, |ui, label| {
        let field = TextEdit::singleline(exports.destination(cx)).id_salt("destination");
        let field = ui.add(field.desired_width(ui.available_width() - 90.0)).labelled_by(label);
        if ui.button("Browse…").clicked() {
            exports.browse(cx);
        }
        let entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        if ui.memory(|memory| memory.focused().is_none()) && !ui.input(|i| i.pointer.any_down()) {
            field.request_focus();
        }
        entered
    });
    let what = match (is_folder, output.is_file()) {
        (true, _) if *format == Format::Gltf => "End the name in .glb for one file. Writes to",
        (false, true) => "Replaces",
        _ => "Writes to",
    };
    ui.add(Label::new(RichText::new(format!("{what} {}", output.display())).small().weak()).wrap());
    entered
}

/// Always one row, so that the dialog keeps its size while the formats are tried.
fn options(exports: &mut Exports, ui: &mut Ui, Settings { format, output, .. }: &Settings) {
    let draft = &mut exports.draft;
    row(ui, "Options", |ui, _| {
        if format.takes_props(output) {
            ui.checkbox(&mut draft.with_props, "Write the props' models too");
        } else if *format == Format::Json {
            ui.checkbox(&mut draft.webxr, "WebXR joints");
            ui.checkbox(&mut draft.with_schema, "Write the JSON Schema too");
        } else {
            ui.weak("None");
        }
    });
}

fn cautions(cx: &EditorContext, ui: &mut Ui, settings: &Settings) {
    let format = settings.format;
    let dropped = dropped(cx.library(), format);
    let scroll = ScrollArea::vertical().min_scrolled_height(170.0).max_height(170.0);
    scroll.auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 4.0;
        let failures = known_failures(cx);
        failures
            .iter()
            .take(MAX_LISTED_FAILURES)
            .for_each(|failure| drop(ui.colored_label(theme::BAD, failure)));
        if let Some(more) = failures.len().checked_sub(MAX_LISTED_FAILURES).filter(|&more| more > 0)
        {
            ui.colored_label(
                theme::BAD,
                format!("{more} more do not fit. The Failing filter lists them."),
            );
        }
        if !cx.session.has_checked_all() {
            ui.weak("Grips are still being checked. The export checks the rest.");
        }
        if format == Format::Godot && gripwright_export::godot_project(&settings.output).is_none() {
            ui.colored_label(theme::CAUTION, "That folder is not in a Godot project.");
        }
        if dropped.is_empty() {
            let all = format!("{} carries all that this library uses.", format.label());
            ui.colored_label(theme::GOOD, all);
        } else {
            ui.colored_label(theme::CAUTION, format!("{} drops", format.label()));
        }
        for feature in &dropped {
            ui.label(format!("• {feature}"));
        }
        for note in export_warnings(cx.library(), settings) {
            ui.colored_label(theme::CAUTION, format!("Note that {note}."));
        }
    });
}
