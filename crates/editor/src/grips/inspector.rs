//! A grip's or a pose's settings.

use egui::{Button, Ui};
use glam::{EulerRot, Quat, Vec3};
use gripwright_authoring::Task;
use gripwright_library::{Edit, Grip, GripEdit, InputRole, Item, Prop};
use gripwright_model::Plane;
use gripwright_runtime::{
    Id, Transition,
    internal::{EASINGS, Rigid},
};

use crate::{
    characters::look_at,
    command::list::Command,
    context::{editor_context::EditorContext, state::Tool},
    grips::{aim_tab, edited_hand::EditedHand, fit_section, grabbing_tab, layers, shape_section},
    rigs::versions,
    ui::{
        cached_ui::cached_ui,
        command_widgets::{command_button, command_checkbox, name_field},
        widgets::{Named, amount, choice, number_field, row, section, sentence_case, triple},
    },
};

pub fn role_name(role: InputRole) -> &'static str {
    match role {
        InputRole::Rest => "at rest",
        InputRole::Squeeze => "on squeeze",
        InputRole::Trigger => "on trigger (index only)",
        InputRole::ThumbTouch => "on thumb touch (thumb only)",
    }
}

pub fn item_inspector(cx: &EditorContext, ui: &mut Ui, item: Item<'_>) {
    let edited = cx.edited_hand();
    let in_drag = cx.modes.is_dragging;
    cached_ui(ui, in_drag, |ui| name_field(cx, ui, item.id(), &item.name().name));
    if let (Item::Grip(prop, grip), Some(edited)) = (item, &edited) {
        cached_ui(ui, in_drag, |ui| tabs(cx, ui));
        if cx.view.tool == Tool::Surface {
            return grabbing_tab::show(cx, ui, prop, grip);
        }
        if cx.tool() == Some(Tool::Aim) {
            return aim_tab::show(cx, ui, grip);
        }
        versions::of_grip(cx, ui, grip);
        cached_ui(ui, in_drag, |ui| layers::picker(cx, ui, grip));
        if let Some(index) = edited.layer {
            layers::settings(cx, ui, (prop, grip), index);
            ui.separator();
            shape_section::show(cx, ui, edited);
            return section(ui, "Fit", true, |ui| fit_section::contact(cx, ui, edited, grip));
        }
    }
    if cx.tool() == Some(Tool::Grasp) {
        section(ui, "Grasp", true, |ui| fit_section::grasp(cx, ui));
    }
    if let Some(edited) = &edited {
        ui.separator();
        shape_section::show(cx, ui, edited);
    }
    let Item::Grip(prop, grip) = item else {
        section(ui, "Mirror", true, |ui| link(cx, ui, item));
        section(ui, "Free hand", true, |ui| roles(cx, ui, item.id()));
        return look_at::pointing(cx, ui, item);
    };
    if let Some(edited) = &edited {
        section(ui, "Fit", true, |ui| {
            fit_section::contact(cx, ui, edited, grip);
            aim_tab::summary(cx, ui, grip);
        });
    }
    cached_ui(ui, in_drag, |ui| {
        section(ui, "Mirror", true, |ui| {
            link(cx, ui, item);
            // The plane places the source's linked hand.
            if cx.session.further_rig().is_none() {
                plane(cx, ui, prop, grip);
            }
        });
        section(ui, "Two hands", true, |ui| partner(cx, ui, prop, grip));
        section(ui, "Transition", true, |ui| transition(cx, ui, grip));
    });
    if let Some(edited) = &edited {
        section(ui, "Place on the prop", false, |ui| place(cx, ui, edited));
    }
    section(ui, "Tolerances", false, |ui| fit_section::tolerances(cx, ui, grip));
}

fn tabs(cx: &EditorContext, ui: &mut Ui) {
    let is_grabbing = cx.view.tool == Tool::Surface;
    let is_aiming = cx.tool() == Some(Tool::Aim);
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
            let disabled_reason = cx.disabled_reason(command);
            if disabled_reason.is_some() {
                ui.disable();
            }
            let tab =
                ui.add_sized([ui.available_width(), 22.0], Button::new(name).selected(is_shown));
            let tab = tab.on_disabled_hover_text(disabled_reason.unwrap_or_default());
            if tab.on_hover_text(hint).clicked() && !is_shown {
                cx.run(command);
            }
        }
    });
}

fn link(cx: &EditorContext, ui: &mut Ui, item: Item<'_>) {
    let other = cx.mirror_source().other();
    let is_linked = cx.shown_item().is_some_and(Item::is_linked);
    ui.horizontal(|ui| {
        if is_linked {
            command_button(cx, ui, Command::Detach);
            ui.weak(format!("The {other} hand follows each edit."));
        } else if item.has(other) {
            ui.weak("Detached: each hand is edited on its own.");
        } else {
            ui.weak(format!("There is no {other} hand yet. Press M."));
        }
    });
}

/// The grip that this one goes with, or those that go with it.
fn partner(cx: &EditorContext, ui: &mut Ui, prop: &Prop, grip: &Grip) {
    let supports: Vec<&str> =
        prop.supports_of(grip.id).map(|support| support.name.as_str()).collect();
    let leading =
        prop.grips.iter().filter(|other| other.id != grip.id && !other.grab_settings.supports);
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
            Some(partner) => cx.start(Task::Pair { grip: grip.id, partner }),
            None => cx.edit(Edit::Grip(grip.id, GripEdit::Partner(None))),
        }
    }
    if !grip.grab_settings.supports {
        command_button(cx, ui, Command::AddSupport);
    }
}

fn plane(cx: &EditorContext, ui: &mut Ui, prop: &Prop, grip: &Grip) {
    command_checkbox(cx, ui, Command::Plane);
    let model = cx
        .compiled()
        .and_then(|compiled| compiled.prop_model(prop.id))
        .filter(|_| cx.options.plane)
        .cloned();
    let Some(model) = model else { return };
    let before = grip.plane.unwrap_or_else(|| model.plane());
    let mut chosen = None;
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
    let turn = (-before.normal.z).atan2(before.normal.x);
    let tilt = before.normal.y.clamp(-1.0, 1.0).asin();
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
        let keep = [cx.selection.side, cx.selection.side.other()]
            .into_iter()
            .find(|&side| grip.sides.stored(side).is_some());
        cx.edit(Edit::SetPlane { grip: grip.id, keep: keep.unwrap_or(cx.selection.side), plane });
    }
}

fn transition(cx: &EditorContext, ui: &mut Ui, grip: &Grip) {
    let mut seconds = grip.transition.seconds();
    let mut easing = grip.transition.easing();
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
        cx.edit(Edit::SetTransition(grip.id, Transition::new(seconds, easing)));
    }
}

fn place(cx: &EditorContext, ui: &mut Ui, edited: &EditedHand) {
    let Rigid { position, rotation } = edited.world_from_palm;
    if let Some(mm) = triple(ui, "Position mm", (position * 1000.0).into(), "") {
        cx.edit(edited.moved(edited.shape, Rigid::new(Vec3::from(mm) / 1000.0, rotation)));
    }
    let (y, x, z) = rotation.to_euler(EulerRot::YXZ);
    if let Some([x, y, z]) = triple(ui, "Rotation", [x, y, z].map(f32::to_degrees), "°")
        .map(|angles| angles.map(f32::to_radians))
    {
        cx.edit(
            edited.moved(
                edited.shape,
                Rigid::new(position, Quat::from_euler(EulerRot::YXZ, y, x, z)),
            ),
        );
    }
}

fn roles(cx: &EditorContext, ui: &mut Ui, pose: Id) {
    ui.weak("A hand that holds nothing shows this pose:");
    for role in InputRole::ALL {
        if ui.radio(cx.library().input[role as usize] == pose, role_name(role)).clicked() {
            cx.edit(Edit::SetInput(role, pose));
        }
    }
}
