//! A prop's file, size and parts.

use egui::Ui;
use gripwright_library::{Edit, Grip, ModelRef, Prop, SizeFix};

use crate::{
    Editor,
    actions::FilePurpose,
    command::Command,
    panels::widgets::{amount, command_button, name_field, row, section, size_fix},
    theme,
    viewport::View,
};

pub fn model_row(editor: &mut Editor, ui: &mut Ui, model: &ModelRef, replacing: FilePurpose) {
    let name = if let ModelRef::File(path) = model {
        path.file_name().unwrap_or_default().to_string_lossy().into()
    } else {
        model.to_string()
    };
    row(ui, "Model", |ui, _| {
        ui.add(egui::Label::new(name).truncate()).on_hover_text(model.to_string())
    });
    if row(ui, "", |ui, _| ui.button("Replace model…").clicked()) {
        editor.ask_for_file(replacing);
    }
}

pub fn show(editor: &mut Editor, ui: &mut Ui, prop: &Prop) {
    name_field(editor, ui, prop.id, &prop.name);
    model_row(editor, ui, &prop.model, FilePurpose::RelinkProp(prop.id));
    let tools = editor.tools.clone();
    if !tools.models.is_read(&prop.model) {
        return;
    }
    match tools.models.prop(prop) {
        Err(error) => drop(ui.colored_label(theme::BAD, error.to_string())),
        Ok(model) => {
            let (longest, [x, y, z]) =
                (model.longest_side(), ((model.max - model.min) * 1000.0).to_array());
            let typed = amount(ui, "Longest side", longest * 1000.0, 1.0..=1e6, " mm")
                .map(|mm| mm / 1000.0 / longest);
            let size =
                format!("{x:.0} × {y:.0} × {z:.0} mm, {} triangles", model.soup.triangles.len());
            row(ui, "", |ui, _| ui.add(egui::Label::new(egui::RichText::new(size).weak()).wrap()));
            let accepted = size_fix(ui, "prop", &SizeFix::for_prop(longest));
            if let Some(factor) = accepted.or(typed) {
                editor.edit(Edit::SetPropScale(prop.id, prop.scale * factor));
                editor.viewport.wanted_view = Some(View::Default);
            }
            failures(editor, ui, prop);
            section(ui, "Grips", true, |ui| {
                ui.weak("Click the prop where a hand should hold it, or let Gripwright choose the place.");
                command_button(editor, ui, Command::AddGrip);
            });
            section(ui, "Grabbing", true, |ui| super::parts::handling(editor, ui, prop));
            section(ui, "Moving parts", true, |ui| super::parts::list(editor, ui, prop));
        }
    }
    let Ok(whole) = tools.models.model(&prop.model) else { return };
    let chosen = super::nodes::show(
        ui,
        "What counts as the prop",
        &whole,
        [&prop.left_out, &prop.taken_back],
    );
    if let Some([left_out, taken_back]) = chosen {
        editor.edit(Edit::ChooseParts { prop: prop.id, left_out, taken_back });
        editor.viewport.wanted_view = Some(View::KeepInSight);
    }
    for warning in tools.models.prop(prop).iter().flat_map(|model| &model.posed.model.warnings) {
        ui.colored_label(theme::CAUTION, warning);
    }
}

/// Offers to refit the grips that no longer fit after a new size or model.
fn failures(editor: &mut Editor, ui: &mut Ui, prop: &Prop) {
    let fails = |grip: &&Grip| editor.needs_refit(grip);
    let failing: Vec<_> = prop.grips.iter().filter(fails).map(|grip| grip.id).collect();
    let text = match failing.len() {
        0 => return,
        1 => "A grip no longer fits this prop.".into(),
        count => format!("{count} grips no longer fit this prop."),
    };
    ui.colored_label(theme::CAUTION, text);
    ui.horizontal(|ui| {
        let afresh = ui.button("Regenerate grasps");
        if afresh.on_hover_text("Start again, as suits a very different size").clicked() {
            editor.regenerate_grasps(failing.clone());
        }
        if ui.button("Refit").on_hover_text("Keep the grasp, and change it least").clicked() {
            editor.refit_failing(failing);
        }
    });
}
