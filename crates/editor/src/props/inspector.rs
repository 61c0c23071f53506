//! A prop's file, size and parts.

use egui::Ui;
use glam::Vec3;
use gripwright_authoring::{PropModel, SizeFix, Task, authored_mass};
use gripwright_library::{Edit, Grip, ModelRef, Prop};

use crate::{
    command::list::Command,
    context::editor_context::EditorContext,
    files::{action::FileAction, request::FilePurpose},
    props::{nodes, parts},
    ui::{
        command_widgets::{command_button, name_field},
        theme,
        widgets::{amount, fine, millimetres, row, section, size_fix},
    },
    viewport::action::{CameraAction, View},
};

pub fn model_row(cx: &EditorContext, ui: &mut Ui, model: &ModelRef, replacing: FilePurpose) {
    let name = if let ModelRef::File(path) = model {
        path.file_name().unwrap_or_default().to_string_lossy().into()
    } else {
        model.to_string()
    };
    row(ui, "Model", |ui, _| {
        ui.add(egui::Label::new(name).truncate()).on_hover_text(model.to_string())
    });
    if row(ui, "", |ui, _| ui.button("Replace model…").clicked()) {
        cx.send(FileAction::Ask(replacing));
    }
}

pub fn prop_inspector(cx: &EditorContext, ui: &mut Ui, prop: &Prop) {
    name_field(cx, ui, prop.id, &prop.name);
    model_row(cx, ui, &prop.model, FilePurpose::RelinkProp(prop.id));

    if !cx.models().is_read(&prop.model) {
        return;
    }
    match cx.models().prop(prop) {
        Err(error) => drop(ui.colored_label(theme::BAD, error.to_string())),
        Ok(model) => {
            let longest = model.longest_side();
            let [x, y, z] = ((model.max - model.min) * 1000.0).to_array();
            let typed = amount(ui, "Longest side", longest * 1000.0, 1.0..=1e6, " mm")
                .map(|mm| mm / 1000.0 / longest);
            let size =
                format!("{x:.0} × {y:.0} × {z:.0} mm, {} triangles", model.soup.triangles.len());
            row(ui, "", |ui, _| ui.add(egui::Label::new(egui::RichText::new(size).weak()).wrap()));
            let accepted = size_fix(ui, "prop", &SizeFix::for_prop(longest));
            if let Some(factor) = accepted.or(typed) {
                cx.edit(Edit::SetPropScale(prop.id, prop.scale * factor));
                cx.send(CameraAction::Frame(View::Default));
            }
            failures(cx, ui, prop);
            section(ui, "Grips", true, |ui| {
                ui.weak("Click the prop where a hand should hold it, or let Gripwright choose the place.");
                command_button(cx, ui, Command::AddGrip);
            });
            section(ui, "Grabbing", true, |ui| parts::prop_settings(cx, ui, prop));
            section(ui, "Moving parts", true, |ui| parts::list(cx, ui, prop));
            if !prop.fixed {
                section(ui, "Mass", false, |ui| mass(cx, ui, prop, &model));
            }
        }
    }
    let Ok(whole) = cx.models().model(&prop.model) else { return };
    let chosen =
        nodes::show(ui, "What counts as the prop", &whole, [&prop.left_out, &prop.taken_back]);
    if let Some([left_out, taken_back]) = chosen {
        cx.edit(Edit::ChooseParts { prop: prop.id, left_out, taken_back });
        cx.send(CameraAction::Frame(View::KeepInSight));
    }
    for warning in cx.models().prop(prop).iter().flat_map(|model| &model.posed.model.warnings) {
        ui.colored_label(theme::CAUTION, warning);
    }
}

fn mass(cx: &EditorContext, ui: &mut Ui, prop: &Prop, model: &PropModel) {
    let mass = authored_mass(prop, model.proposed_mass());
    let mut typed = mass.kilograms;
    row(ui, "Mass", |ui, label| fine(ui, &mut typed, 0.001..=1e6, " kg").labelled_by(label));
    let mut kilograms = Some(typed).filter(|&typed| typed != mass.kilograms).or(prop.mass_kg);
    let mut centre = Vec3::from(mass.centre);
    millimetres(ui, "Centre mm", &mut centre);
    let mut centre =
        Some(centre.to_array()).filter(|&centre| centre != mass.centre).or(prop.centre_of_mass_m);
    if kilograms.is_none() && centre.is_none() {
        ui.weak("Proposed from the mesh. Set the mass to feel it in Play.");
    } else if ui.button("Propose from the mesh").clicked() {
        kilograms = None;
        centre = None;
    }
    if (kilograms, centre) != (prop.mass_kg, prop.centre_of_mass_m) {
        cx.edit(Edit::SetMass { prop: prop.id, kilograms, centre });
    }
}

/// Offers to refit the grips that no longer fit after a new size or model.
fn failures(cx: &EditorContext, ui: &mut Ui, prop: &Prop) {
    let fails = |grip: &&Grip| cx.needs_refit(grip);
    let failing: Vec<_> = prop.grips.iter().filter(fails).map(|grip| grip.id).collect();
    let text = match failing.len() {
        0 => return,
        1 => "A grip no longer fits this prop.".into(),
        count => format!("{count} grips no longer fit this prop."),
    };
    ui.colored_label(theme::CAUTION, text);
    ui.horizontal(|ui| {
        let regenerate = ui.button("Regenerate grasps");
        if regenerate.on_hover_text("Start again, as suits a very different size").clicked() {
            cx.start(Task::RegenerateGrasps(failing.clone()));
        }
        if ui.button("Refit").on_hover_text("Keep the grasp, and change it least").clicked() {
            cx.start(Task::RefitFailing(failing));
        }
    });
}
