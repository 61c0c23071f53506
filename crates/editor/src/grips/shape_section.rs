//! The hand's shape: presets, sliders and typed angles.

use egui::Ui;
use gripwright_posing::{Axis, JointAngles, Limits, PRESETS};
use gripwright_runtime::{Finger, Joint};

use crate::{
    command::list::Command,
    context::editor_context::EditorContext,
    grips::{
        edited_hand::EditedHand,
        hand_diagram,
        handles::{stopped_at_surface, turn_selected_joints},
    },
    selecting::action::SelectAction,
    ui::{
        cached_ui::cached_ui,
        command_widgets::{command_button, command_checkbox},
        widgets::{sentence_case, slider},
    },
};

pub fn show(cx: &EditorContext, ui: &mut Ui, edited: &EditedHand) {
    let mut shape = edited.shape;
    let limits = cx.options.limits;
    // The diagram marks joints that a drag takes past their limits.
    let is_cached = cx.modes.is_dragging && limits == Limits::Anatomical;
    cached_ui(ui, is_cached, |ui| head(cx, ui, edited, &mut shape));
    let before_sliders = shape;

    match cx.selection.finger() {
        None => whole_hand(ui, edited, &mut shape, limits),
        Some(finger) => {
            curl(ui, "Curl", &[finger], &mut shape);
            angle(ui, "Spread", finger.phalanges()[0], Axis::Spread, &mut shape, limits);
            ui.add_space(4.0);
            match cx.selection.turning_joint() {
                Some(joint) => {
                    for axis in Axis::ALL {
                        let mut typed = shape;
                        angle(
                            ui,
                            &format!("Joint {axis:?}").to_lowercase(),
                            joint,
                            axis,
                            &mut typed,
                            limits,
                        );
                        let change = typed.angle(joint, axis) - shape.angle(joint, axis);
                        if change != 0.0 {
                            turn_selected_joints(cx, &mut shape, axis, change);
                        }
                    }
                }
                None => {
                    for joint in finger
                        .phalanges()
                        .into_iter()
                        .filter(|&joint| edited.hand.anatomy().has(joint))
                    {
                        angle(
                            ui,
                            joint.name().rsplit('_').next().unwrap_or_default(),
                            joint,
                            Axis::Bend,
                            &mut shape,
                            limits,
                        );
                    }
                }
            }
        }
    }
    if shape != before_sliders {
        shape = stopped_at_surface(cx, edited, shape);
    }
    if shape != edited.shape {
        cx.edit(edited.reshaped(shape));
        cx.send(SelectAction::Scrub { seconds: None, looping: false });
    }
}

fn head(cx: &EditorContext, ui: &mut Ui, edited: &EditedHand, shape: &mut JointAngles) {
    ui.horizontal_top(|ui| {
        hand_diagram::show(cx, ui, edited);
        ui.vertical(|ui| {
            let count = cx.selection.turning_joints().count();
            let title = match (cx.selection.turning_joint(), cx.selection.finger()) {
                (Some(_), _) if count > 1 => format!("{count} joints"),
                (Some(joint), _) => sentence_case(joint.name()),
                (_, Some(Finger::Thumb)) => "Thumb".into(),
                (_, Some(finger)) => format!("{} finger", sentence_case(finger.name())),
                _ => format!("Whole {} hand", edited.side),
            };
            ui.strong(title);
            presets(cx, ui, edited, shape);
            command_button(cx, ui, Command::Copy);
            command_button(cx, ui, Command::Paste);
            command_checkbox(cx, ui, Command::Limits);
            command_checkbox(cx, ui, Command::StopAtSurface);
        });
    });
}

/// A preset goes to the selected finger, or to the whole hand.
fn presets(cx: &EditorContext, ui: &mut Ui, edited: &EditedHand, shape: &mut JointAngles) {
    ui.menu_button("Presets", |ui| {
        for preset in PRESETS {
            if ui.button(sentence_case(preset.name)).clicked() {
                let chosen = preset.on(edited.hand.anatomy());
                match cx.selection.finger() {
                    Some(finger) => shape.copy_finger(finger, &chosen, finger),
                    None => *shape = chosen,
                }
            }
        }
    });
}

fn whole_hand(ui: &mut Ui, edited: &EditedHand, shape: &mut JointAngles, limits: Limits) {
    curl(ui, "Curl", &Finger::ALL, shape);
    if let Some(degrees) = slider(ui, "Spread", shape.fan(), -8.0..=25.0, "°") {
        shape.set_fan(degrees, limits);
    }
    ui.add_space(4.0);
    for finger in Finger::ALL.into_iter().filter(|finger| edited.hand.anatomy().has(finger.tip())) {
        curl(ui, &sentence_case(finger.name()), &[finger], shape);
    }
}

fn curl(ui: &mut Ui, label: &str, fingers: &[Finger], shape: &mut JointAngles) {
    if let Some(percent) = slider(ui, label, shape.curl(fingers) * 100.0, 0.0..=100.0, "%") {
        shape.set_curl(fingers, percent / 100.0);
    }
}

fn angle(
    ui: &mut Ui,
    label: &str,
    joint: Joint,
    axis: Axis,
    shape: &mut JointAngles,
    limits: Limits,
) {
    let range = if limits == Limits::Off { -135.0..=135.0 } else { axis.range(joint) };
    if let Some(degrees) = slider(ui, &sentence_case(label), shape.angle(joint, axis), range, "°")
    {
        shape.set(joint, axis, degrees, limits);
    }
}
