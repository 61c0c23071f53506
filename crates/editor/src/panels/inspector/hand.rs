//! The hand's shape: presets, sliders and typed angles.

use egui::Ui;
use gripwright_posing::{Axis, JointAngles, Limits, PRESETS};
use gripwright_runtime::{Finger, Joint};

use super::diagram;
use crate::{
    Editor,
    command::Command,
    edited_hand::EditedHand,
    panels::{
        cached_ui,
        widgets::{command_button, command_checkbox, sentence_case, slider},
    },
};

pub fn show(editor: &mut Editor, ui: &mut Ui, subject: &EditedHand) {
    let (mut shape, limits) = (subject.shape, editor.options.limits);
    // The diagram marks joints that a drag takes past their limits.
    let is_frozen = editor.viewport.is_dragging() && limits == Limits::Anatomical;
    cached_ui(ui, is_frozen, |ui| head(editor, ui, subject, &mut shape));

    match editor.selection.finger() {
        None => whole_hand(ui, subject, &mut shape, limits),
        Some(finger) => {
            curl(ui, "Curl", &[finger], &mut shape);
            angle(ui, "Spread", finger.phalanges()[0], Axis::Spread, &mut shape, limits);
            ui.add_space(4.0);
            match editor.selection.turning_joint() {
                Some(joint) => Axis::ALL.into_iter().for_each(|axis| {
                    angle(
                        ui,
                        &format!("Joint {axis:?}").to_lowercase(),
                        joint,
                        axis,
                        &mut shape,
                        limits,
                    )
                }),
                None => {
                    for joint in finger
                        .phalanges()
                        .into_iter()
                        .filter(|&joint| subject.hand.anatomy().has(joint))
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
    if shape != subject.shape {
        editor.edit(subject.reshaped(shape));
        (editor.viewport.scrub, editor.viewport.looping) = (None, false);
    }
}

fn head(editor: &mut Editor, ui: &mut Ui, subject: &EditedHand, shape: &mut JointAngles) {
    ui.horizontal_top(|ui| {
        diagram::show(editor, ui, subject);
        ui.vertical(|ui| {
            let title = match (editor.selection.turning_joint(), editor.selection.finger()) {
                (Some(joint), _) => sentence_case(joint.name()),
                (_, Some(Finger::Thumb)) => "Thumb".into(),
                (_, Some(finger)) => format!("{} finger", sentence_case(finger.name())),
                _ => format!("Whole {} hand", subject.side),
            };
            ui.strong(title);
            presets(editor, ui, subject, shape);
            command_button(editor, ui, Command::Copy);
            command_button(editor, ui, Command::Paste);
            command_checkbox(editor, ui, Command::Limits);
        });
    });
}

/// A preset goes to the selected finger, or to the whole hand.
fn presets(editor: &Editor, ui: &mut Ui, subject: &EditedHand, shape: &mut JointAngles) {
    ui.menu_button("Presets", |ui| {
        for preset in PRESETS {
            if ui.button(sentence_case(preset.name)).clicked() {
                let chosen = preset.on(subject.hand.anatomy());
                match editor.selection.finger() {
                    Some(finger) => shape.copy_finger(finger, &chosen, finger),
                    None => *shape = chosen,
                }
            }
        }
    });
}

fn whole_hand(ui: &mut Ui, subject: &EditedHand, shape: &mut JointAngles, limits: Limits) {
    curl(ui, "Curl", &Finger::ALL, shape);
    if let Some(degrees) = slider(ui, "Spread", shape.fan(), -8.0..=25.0, "°") {
        shape.set_fan(degrees, limits);
    }
    ui.add_space(4.0);
    for finger in Finger::ALL.into_iter().filter(|finger| subject.hand.anatomy().has(finger.tip()))
    {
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
