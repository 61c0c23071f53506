//! The dialog that asks which of a file's poses to take, and what to do with it.

use std::fmt::Debug;

use egui::Ui;
use gripwright_authoring::{Clip, PoseFile, Task};
use gripwright_library::{AuthoredHold, Edit};
use gripwright_runtime::Side;

use crate::{
    context::editor_context::EditorContext,
    dialog::ImportChoice,
    selecting::action::SelectAction,
    ui::{
        theme,
        widgets::{buttons, scrolled, sentence_case},
    },
    viewport::action::{CameraAction, View},
};

#[derive(Clone, Copy, Debug, PartialEq)]
enum ImportTarget {
    NewPose,
    Fingers,
    FingersAndPlace,
}

/// Says whether the dialog is over.
pub fn pose_dialog(cx: &EditorContext, ui: &mut Ui, chosen: &mut ImportChoice) -> bool {
    let file = chosen.file.clone();
    ui.heading(format!("Import poses from {}", file.source.stem()));
    file.notes.iter().take(3).for_each(|it| drop(ui.colored_label(theme::CAUTION, it)));
    if file.clips.len() > 1 {
        if ui.button(format!("Add all {} as poses", file.clips.len())).clicked() {
            cx.start(Task::AddPoses(file));
            return true;
        }
        ui.separator();
        ui.weak("Or take one:");
    }
    list(chosen, ui, &file);
    let clip = chosen.clip.map_or(file.standing.as_ref(), |index| file.clips.get(index));
    clip.is_none_or(|clip| targets(chosen, cx, ui, clip))
}

fn list(chosen: &mut ImportChoice, ui: &mut Ui, file: &PoseFile) {
    scrolled(ui, |ui| {
        if file.standing.is_some() {
            ui.radio_value(&mut chosen.clip, None, "As the model stands");
        }
        let when = if file.standing.is_some() { "At the end of " } else { "" };
        for (index, clip) in file.clips.iter().enumerate() {
            let row = ui.radio_value(&mut chosen.clip, Some(index), format!("{when}{}", clip.name));
            if let Some(side) = clip.about().filter(|_| row.changed()) {
                chosen.side = side;
            }
        }
    });
}

fn targets(chosen: &mut ImportChoice, cx: &EditorContext, ui: &mut Ui, clip: &Clip) -> bool {
    let Some((side, placed)) = clip.pick(Some(chosen.side)) else { return true };
    ui.separator();
    if clip.hand(side.other()).is_some() {
        ui.horizontal(|ui| {
            for hand_side in Side::ALL {
                ui.radio_value(
                    &mut chosen.side,
                    hand_side,
                    sentence_case(&format!("{hand_side} hand")),
                );
            }
        });
    }
    let edited = cx.edited_hand();
    let targets = [
        ("Add as a new pose", Some(ImportTarget::NewPose), true),
        ("Replace the fingers", Some(ImportTarget::Fingers), edited.is_some()),
        (
            "Replace fingers and place",
            Some(ImportTarget::FingersAndPlace),
            edited.is_some_and(|edited| edited.is_grip),
        ),
        ("Cancel", None, true),
    ];
    let (labels, targets): (Vec<_>, Vec<_>) =
        targets.into_iter().filter(|target| target.2).map(|target| (target.0, target.1)).unzip();
    let choice = buttons(ui, &labels);
    if let Some(target) = choice.and_then(|choice| targets[choice]) {
        import(cx, side, placed, clip.title.clone(), target);
    }
    choice.is_some()
}

fn import(
    cx: &EditorContext,
    side: Side,
    placed: AuthoredHold,
    name: String,
    target: ImportTarget,
) {
    match (target, cx.edited_hand()) {
        (ImportTarget::Fingers, Some(edited)) => {
            cx.edit(edited.reshaped(placed.hand_pose.on(edited.hand.anatomy())))
        }
        (ImportTarget::FingersAndPlace, Some(edited)) => {
            cx.edit(Edit::SetPlaced { grip: edited.item, side, placed });
            cx.send(SelectAction::Side(side));
            cx.send(CameraAction::Frame(View::KeepInSight));
        }
        _ => cx.edit(Edit::AddPose { name, side, hand_pose: placed.hand_pose }),
    }
}
