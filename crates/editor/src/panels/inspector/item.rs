//! A grip's or a pose's settings.

use egui::{Button, Ui};
use glam::{EulerRot, Quat, Vec3};
use gripwright_library::{Edit, Grip, GripEdit, InputRole, Item, Prop};
use gripwright_model::Plane;
use gripwright_runtime::{
    Id, Transition,
    internal::{EASINGS, Rigid},
};

use super::{aim, fit, grabbing, hand, layers, look_at, versions};
use crate::{
    Editor,
    command::Command,
    edited_hand::EditedHand,
    panels::{
        cached_ui,
        widgets::{
            Named, amount, choice, command_button, command_checkbox, name_field, number_field, row,
            section, sentence_case, triple,
        },
    },
    viewport::Tool,
};

pub fn role_name(role: InputRole) -> &'static str {
    match role {
        InputRole::Rest => "at rest",
        InputRole::Squeeze => "on squeeze",
        InputRole::Trigger => "on trigger (index only)",
        InputRole::ThumbTouch => "on thumb touch (thumb only)",
    }
}

pub fn show(editor: &mut Editor, ui: &mut Ui, item: Item<'_>) {
    let subject = editor.subject();
    let in_drag = editor.viewport.is_dragging();
    cached_ui(ui, in_drag, |ui| name_field(editor, ui, item.id(), &item.name().name));
    if let (Item::Grip(prop, grip), Some(subject)) = (item, &subject) {
        cached_ui(ui, in_drag, |ui| tabs(editor, ui));
        if editor.viewport.tool == Tool::Surface {
            return grabbing::show(editor, ui, prop, grip);
        }
        if editor.tool() == Some(Tool::Aim) {
            return aim::show(editor, ui, grip);
        }
        versions::of_grip(editor, ui, grip);
        cached_ui(ui, in_drag, |ui| layers::picker(editor, ui, grip));
        if let Some(index) = subject.layer {
            layers::settings(editor, ui, (prop, grip), index);
            ui.separator();
            hand::show(editor, ui, subject);
            return section(ui, "Fit", true, |ui| fit::contact(editor, ui, subject, grip));
        }
    }
    if editor.tool() == Some(Tool::Grasp) {
        section(ui, "Grasp", true, |ui| fit::grasp(editor, ui));
    }
    if let Some(subject) = &subject {
        ui.separator();
        hand::show(editor, ui, subject);
    }
    let Item::Grip(prop, grip) = item else {
        section(ui, "Mirror", true, |ui| link(editor, ui, item));
        section(ui, "Free hand", true, |ui| roles(editor, ui, item.id()));
        return look_at::pointing(editor, ui, item);
    };
    if let Some(subject) = &subject {
        section(ui, "Fit", true, |ui| {
            fit::contact(editor, ui, subject, grip);
            aim::summary(editor, ui, grip);
        });
    }
    cached_ui(ui, in_drag, |ui| {
        section(ui, "Mirror", true, |ui| {
            link(editor, ui, item);
            // The plane places the source's linked hand.
            if editor.further_rig().is_none() {
                plane(editor, ui, prop, grip);
            }
        });
        section(ui, "Two hands", true, |ui| partner(editor, ui, prop, grip));
        section(ui, "Transition", true, |ui| transition(editor, ui, grip));
    });
    if let Some(subject) = &subject {
        section(ui, "Place on the prop", false, |ui| place(editor, ui, subject));
    }
    section(ui, "Tolerances", false, |ui| fit::tolerances(editor, ui, grip));
}

fn tabs(editor: &mut Editor, ui: &mut Ui) {
    let is_grabbing = editor.viewport.tool == Tool::Surface;
    let is_aiming = editor.tool() == Some(Tool::Aim);
    let tabs = [
        (
            "Hand",
            Command::PoseTool,
            !is_grabbing && !is_aiming,
            "The hand's shape, its fit and its layers",
        ),
        ("Aim", Command::AimTool, is_aiming, "Which way the prop points on a controller"),
        (
            "Grabbing",
            Command::SurfaceTool,
            is_grabbing,
            "Where the hand may sit, when the grip is chosen, and what the player still moves",
        ),
    ];
    ui.columns_const(|columns: &mut [Ui; 3]| {
        for (ui, (name, command, is_shown, hint)) in columns.iter_mut().zip(tabs) {
            let obstacle = editor.obstacle(command);
            if obstacle.is_some() {
                ui.disable();
            }
            let tab =
                ui.add_sized([ui.available_width(), 22.0], Button::new(name).selected(is_shown));
            let tab = tab.on_disabled_hover_text(obstacle.unwrap_or_default());
            if tab.on_hover_text(hint).clicked() && !is_shown {
                editor.run(command);
            }
        }
    });
}

fn link(editor: &mut Editor, ui: &mut Ui, item: Item<'_>) {
    let other = editor.mirror_source().other();
    let is_linked = editor.shown_item().is_some_and(Item::is_linked);
    ui.horizontal(|ui| {
        if is_linked {
            command_button(editor, ui, Command::Detach);
            ui.weak(format!("The {other} hand follows each edit."));
        } else if item.has(other) {
            ui.weak("Detached: each hand is edited on its own.");
        } else {
            ui.weak(format!("There is no {other} hand yet. Press M."));
        }
    });
}

/// The grip that this one goes with, or those that go with it.
fn partner(editor: &mut Editor, ui: &mut Ui, prop: &Prop, grip: &Grip) {
    let supports: Vec<&str> =
        prop.supports_of(grip.id).map(|support| support.name.as_str()).collect();
    let leading = prop.grips.iter().filter(|other| other.id != grip.id && !other.manner.supports);
    if !supports.is_empty() {
        ui.weak(format!("Supported by {}. Click that hand to edit it.", supports.join(", ")));
    } else if leading.clone().next().is_some() {
        let mut chosen = grip.partner;
        let name = |id: Option<Id>| {
            id.and_then(|id| prop.grip(id)).map_or("No grip".into(), |other| other.name.clone())
        };
        let choices = [None].into_iter().chain(leading.map(|other| Some(other.id)));
        row(ui, "Goes with", |ui, label| choice(ui, label, &mut chosen, choices, name));
        match chosen {
            _ if chosen == grip.partner => {}
            Some(partner) => editor.pair_with(partner),
            None => editor.edit(Edit::Grip(grip.id, GripEdit::Partner(None))),
        }
    }
    if !grip.manner.supports {
        command_button(editor, ui, Command::AddSupport);
    }
}

fn plane(editor: &mut Editor, ui: &mut Ui, prop: &Prop, grip: &Grip) {
    command_checkbox(editor, ui, Command::Plane);
    let model = editor
        .compiled
        .as_ref()
        .ok()
        .and_then(|compiled| compiled.prop_model(prop.id))
        .filter(|_| editor.options.plane)
        .cloned();
    let Some(model) = model else { return };
    let (before, mut chosen) = (grip.plane.unwrap_or_else(|| model.plane()), None);
    let through = |normal: Vec3, point: Vec3| Plane { normal, offset: normal.dot(point) };
    row(ui, "Plane", |ui, _| {
        let axes = Vec3::AXES.into_iter().zip(["X", "Y", "Z"]).map(|(axis, name)| {
            (through(axis, model.centre()), name, "Across this axis, through the prop's middle")
        });
        for (plane, name, hint) in
            [(model.plane(), "Prop's own", "The prop's plane of symmetry")].into_iter().chain(axes)
        {
            let same = plane.normal.abs_diff_eq(before.normal, 1e-5)
                && (plane.offset - before.offset).abs() < 1e-5;
            chosen = chosen.or(ui
                .add(egui::Button::new(name).selected(same))
                .named(format_args!("Plane: {name}"))
                .on_hover_text(hint)
                .clicked()
                .then_some(plane));
        }
    });
    if let Some(mm) = amount(ui, "Offset", before.offset * 1000.0, -1e7..=1e7, " mm") {
        chosen = Some(Plane { offset: mm / 1000.0, ..before });
    }
    let (turn, tilt) =
        ((-before.normal.z).atan2(before.normal.x), before.normal.y.clamp(-1.0, 1.0).asin());
    let turned = amount(ui, "Turn", turn.to_degrees(), -180.0..=180.0, "°")
        .map(|degrees| (degrees.to_radians(), tilt));
    let tilted = amount(ui, "Tilt", tilt.to_degrees(), -90.0..=90.0, "°")
        .map(|degrees| (turn, degrees.to_radians()));
    if let Some((turn, tilt)) = turned.or(tilted) {
        let pivot =
            model.centre() - before.normal * (before.normal.dot(model.centre()) - before.offset);
        chosen = Some(through(Quat::from_euler(EulerRot::YZX, turn, tilt, 0.0) * Vec3::X, pivot));
    }
    if let Some(plane) = chosen {
        let keep = [editor.selection.side, editor.selection.side.other()]
            .into_iter()
            .find(|&side| grip.sides.stored(side).is_some());
        editor.edit(Edit::SetPlane {
            grip: grip.id,
            keep: keep.unwrap_or(editor.selection.side),
            plane,
        });
    }
}

fn transition(editor: &mut Editor, ui: &mut Ui, grip: &Grip) {
    let (mut seconds, mut easing) = (grip.transition.seconds(), grip.transition.easing());
    row(ui, "Time", |ui, label| {
        let field = number_field(ui, &mut seconds)
            .range(0.0..=10.0)
            .clamp_existing_to_range(false)
            .speed(0.005)
            .suffix(" s");
        ui.add(field.min_decimals(2))
            .labelled_by(label)
            .on_hover_text("Zero takes the grip at once");
        choice(ui, label, &mut easing, EASINGS, |easing| sentence_case(easing.name()));
    });
    if Transition::new(seconds, easing) != grip.transition {
        editor.edit(Edit::SetTransition(grip.id, Transition::new(seconds, easing)));
    }
}

fn place(editor: &mut Editor, ui: &mut Ui, subject: &EditedHand) {
    let Rigid { position, rotation } = subject.world_from_palm;
    if let Some(mm) = triple(ui, "Position mm", (position * 1000.0).into(), "") {
        editor.edit(subject.moved(subject.shape, Rigid::new(Vec3::from(mm) / 1000.0, rotation)));
    }
    let (y, x, z) = rotation.to_euler(EulerRot::YXZ);
    if let Some([x, y, z]) = triple(ui, "Rotation", [x, y, z].map(f32::to_degrees), "°")
        .map(|angles| angles.map(f32::to_radians))
    {
        editor.edit(
            subject.moved(
                subject.shape,
                Rigid::new(position, Quat::from_euler(EulerRot::YXZ, y, x, z)),
            ),
        );
    }
}

fn roles(editor: &mut Editor, ui: &mut Ui, pose: Id) {
    ui.weak("A hand that holds nothing shows this pose:");
    for role in InputRole::ALL {
        if ui.radio(editor.library().input[role as usize] == pose, role_name(role)).clicked() {
            editor.edit(Edit::SetInput(role, pose));
        }
    }
}
