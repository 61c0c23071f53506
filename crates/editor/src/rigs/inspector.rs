//! A rig's models, side, size, thumb roll and bone map.

use egui::{ComboBox, Ui};
use gripwright_authoring::SizeFix;
use gripwright_library::{Edit, Rig, RigHand};
use gripwright_runtime::{Joint, Side};

use crate::{
    context::editor_context::EditorContext,
    files::{action::FileAction, request::FilePurpose},
    props::{inspector::model_row, nodes},
    rigs::{
        helpers,
        skeleton::{RigView, mapped},
        versions,
    },
    selecting::action::SelectAction,
    ui::{
        command_widgets::name_field,
        theme,
        widgets::{amount, row, section, sentence_case, size_fix, slider},
    },
    viewport::action::{CameraAction, View},
};

/// The edit that changes every hand of a rig, since a pair has one size and one thumb.
fn both_hands(rig: &Rig, change: impl Fn(&mut RigHand)) -> Edit {
    let mut rig = rig.clone();
    [&mut rig.left, &mut rig.right].into_iter().flatten().for_each(change);
    Edit::SetRig(rig)
}

pub fn rig_inspector(cx: &EditorContext, ui: &mut Ui, rig: &Rig) {
    name_field(cx, ui, rig.id, &rig.name);
    versions::of_rig(cx, ui, rig);

    let side = cx.selection.side;
    let view = RigView::new(cx, rig, side, 0.0);
    section(ui, &sentence_case(&format!("{side} hand")), true, |ui| match rig.hand(side) {
        Some(hand) => settings(cx, ui, rig, hand, view.as_ref()),
        None => {
            ui.weak(format!(
                "The {} hand's model plays this side: reflected, unless it holds both hands.",
                side.other()
            ));
            if ui.button(format!("Choose a {side} model…")).clicked() {
                cx.send(FileAction::Ask(FilePurpose::RelinkHand(rig.id, side)));
            }
        }
    });
    parts(cx, ui, rig);
    helpers::show(cx, ui, rig);
    if let Some(view) = &view {
        section(ui, "Bones", true, |ui| bones(cx, ui, rig, view));
    }
}

/// A hand whose model is the same file gets the same parts.
fn parts(cx: &EditorContext, ui: &mut Ui, rig: &Rig) {
    let Some((_, shown)) = rig.playing(cx.selection.side) else { return };
    let models = cx.models();
    let Some(Ok(whole)) = models.is_read(&shown.model).then(|| models.model(&shown.model)) else {
        return;
    };
    if let Some([left_out, taken_back]) =
        nodes::show(ui, "What counts as the hand", &whole, [&shown.left_out, &shown.taken_back])
    {
        cx.edit(both_hands(rig, |hand| {
            if hand.model == shown.model {
                hand.left_out = left_out.clone();
                hand.taken_back = taken_back.clone();
            }
        }));
    }
}

fn settings(cx: &EditorContext, ui: &mut Ui, rig: &Rig, hand: &RigHand, view: Option<&RigView>) {
    let side = cx.selection.side;
    model_row(cx, ui, &hand.model, FilePurpose::RelinkHand(rig.id, side));
    if let Some(view) = view {
        let label = if rig.hand(side.other()).is_some() {
            "Swap left and right".into()
        } else {
            format!("Make it the {} hand", side.other())
        };
        if row(ui, "Side", |ui, _| ui.button(label).clicked()) {
            swap_sides(cx, rig, view);
        }
    }
    match cx.models().is_read(&hand.model).then(|| cx.models().hand(rig, side)) {
        None => {}
        Some(Err(error)) => drop(ui.colored_label(theme::BAD, error.to_string())),
        Some(Ok(bound)) => {
            for it in &bound.skin.cropped.warnings {
                ui.colored_label(theme::CAUTION, it);
            }
            let length = bound.anatomy().length();
            let typed = amount(ui, "Length", length * 1000.0, 10.0..=1e6, " mm")
                .map(|mm| mm / 1000.0 / length);
            let accepted = size_fix(ui, "hand", SizeFix::for_hand(bound.anatomy()).as_slice());
            if let Some(factor) = accepted.or(typed) {
                cx.edit(both_hands(rig, |hand| hand.scale *= factor));
                cx.send(CameraAction::Frame(View::Default));
            }
            if let Some(degrees) = slider(ui, "Thumb roll", hand.thumb_roll_deg, -60.0..=60.0, "°")
            {
                cx.edit(both_hands(rig, |hand| hand.thumb_roll_deg = degrees.clamp(-180.0, 180.0)));
            }
            ui.weak("Roll until the green arrow leaves the thumb's nail.");
            if let Some(percent) =
                slider(ui, "Try a fist", cx.view.rig_curl * 100.0, 0.0..=100.0, "%")
            {
                cx.send(SelectAction::RigCurl((percent / 100.0).clamp(0.0, 1.0)));
            }
        }
    }
}

/// Each hand's map is written out, since finding it again would find the old side.
fn swap_sides(cx: &EditorContext, rig: &Rig, shown: &RigView) {
    let pinned = |side: Side| {
        let view = RigView::new(cx, rig, side, 0.0);
        let names = |view: &RigView| {
            Box::new(
                view.map()
                    .bones
                    .map(|bone| bone.map(|bone| view.posed.model.nodes[bone].name.clone())),
            )
        };
        rig.hand(side).map(|hand| RigHand {
            bones: view.as_ref().map(names).or(hand.bones.clone()),
            ..hand.clone()
        })
    };
    cx.edit(Edit::SetRig(Rig {
        left: pinned(Side::Right),
        right: pinned(Side::Left),
        ..rig.clone()
    }));
    cx.send(SelectAction::Side(shown.map().side.other()));
}

fn bones(cx: &EditorContext, ui: &mut Ui, rig: &Rig, view: &RigView) {
    let map = view.map();
    let model = &view.posed.model;
    if rig.hand(map.side).is_some_and(|hand| hand.bones.is_some())
        && ui.button("Find the bones again").clicked()
    {
        let mut rig = rig.clone();
        for hand in rig.hand_mut(map.side).iter_mut() {
            hand.bones = None;
        }
        cx.edit(Edit::SetRig(rig));
    }
    let name = |bone: Option<usize>| bone.map_or("none", |bone| model.nodes[bone].name.as_str());
    ui.spacing_mut().item_spacing.y = 2.0;
    for &joint in &Joint::ALL[1..] {
        ui.horizontal(|ui| {
            let selected = cx.selection.joint == Some(joint);
            let label = egui::Button::selectable(selected, sentence_case(joint.name()))
                .right_text(egui::Atom::default())
                .min_size(egui::vec2(134.0, 0.0));
            let label = ui.add(label).on_hover_text("Then click its bone in the viewport");
            if label.clicked() {
                let is_mapping = selected && cx.view.choosing_bone;
                cx.send(SelectAction::JointToMap((!is_mapping).then_some(joint)));
            }
            let mut chosen = map.bone(joint);
            let list = ComboBox::from_id_salt(joint)
                .width(ui.available_width())
                .height(360.0)
                .truncate()
                .selected_text(name(chosen));
            let list = list.show_ui(ui, |ui| {
                ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
                [None]
                    .into_iter()
                    .chain((0..model.nodes.len()).map(Some))
                    .for_each(|bone| drop(ui.selectable_value(&mut chosen, bone, name(bone))));
            });
            list.response.labelled_by(label.id);
            if chosen != map.bone(joint) {
                cx.edit(mapped(rig, model, map, joint, chosen));
            }
        });
    }
}
