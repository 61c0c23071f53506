//! A rig's models, side, size, thumb roll and bone map.

use egui::{ComboBox, Ui};
use gripwright_library::{Edit, Rig, RigHand, SizeFix};
use gripwright_runtime::{Joint, Side};

use super::prop::model_row;
use crate::{
    Editor,
    actions::FilePurpose,
    panels::widgets::{amount, name_field, row, section, sentence_case, size_fix, slider},
    theme,
    viewport::{RigView, View, mapped},
};

/// The edit that changes every hand of a rig, since a pair has one size and one thumb.
fn both_hands(rig: &Rig, change: impl Fn(&mut RigHand)) -> Edit {
    let mut rig = rig.clone();
    [&mut rig.left, &mut rig.right].into_iter().flatten().for_each(change);
    Edit::SetRig(rig)
}

pub fn show(editor: &mut Editor, ui: &mut Ui, rig: &Rig) {
    name_field(editor, ui, rig.id, &rig.name);
    super::versions::of_rig(editor, ui, rig);

    let side = editor.selection.side;
    let view = RigView::new(editor, rig, side, 0.0);
    section(ui, &sentence_case(&format!("{side} hand")), true, |ui| match rig.hand(side) {
        Some(hand) => settings(editor, ui, rig, hand, view.as_ref()),
        None => {
            ui.weak(format!(
                "The {} hand's model plays this side: reflected, unless it holds both hands.",
                side.other()
            ));
            if ui.button(format!("Choose a {side} model…")).clicked() {
                editor.ask_for_file(FilePurpose::RelinkHand(rig.id, side));
            }
        }
    });
    parts(editor, ui, rig);
    super::helpers::show(editor, ui, rig);
    if let Some(view) = &view {
        section(ui, "Bones", true, |ui| bones(editor, ui, rig, view));
    }
}

/// A hand whose model is the same file gets the same parts.
fn parts(editor: &mut Editor, ui: &mut Ui, rig: &Rig) {
    let Some((_, shown)) = rig.playing(editor.selection.side) else { return };
    let models = &editor.tools.models;
    let Some(Ok(whole)) = models.is_read(&shown.model).then(|| models.model(&shown.model)) else {
        return;
    };
    if let Some([left_out, taken_back]) = super::nodes::show(
        ui,
        "What counts as the hand",
        &whole,
        [&shown.left_out, &shown.taken_back],
    ) {
        editor.edit(both_hands(rig, |hand| {
            if hand.model == shown.model {
                (hand.left_out, hand.taken_back) = (left_out.clone(), taken_back.clone());
            }
        }));
    }
}

fn settings(editor: &mut Editor, ui: &mut Ui, rig: &Rig, hand: &RigHand, view: Option<&RigView>) {
    let (side, tools) = (editor.selection.side, editor.tools.clone());
    model_row(editor, ui, &hand.model, FilePurpose::RelinkHand(rig.id, side));
    if let Some(view) = view {
        let label = if rig.hand(side.other()).is_some() {
            "Swap left and right".into()
        } else {
            format!("Make it the {} hand", side.other())
        };
        if row(ui, "Side", |ui, _| ui.button(label).clicked()) {
            swap_sides(editor, rig, view);
        }
    }
    match tools.models.is_read(&hand.model).then(|| tools.models.hand(rig, side)) {
        None => {}
        Some(Err(error)) => drop(ui.colored_label(theme::BAD, error.to_string())),
        Some(Ok(bound)) => {
            bound
                .skin
                .cropped
                .warnings
                .iter()
                .for_each(|it| drop(ui.colored_label(theme::CAUTION, it)));
            let length = bound.anatomy().length();
            let typed = amount(ui, "Length", length * 1000.0, 10.0..=1e6, " mm")
                .map(|mm| mm / 1000.0 / length);
            let accepted = size_fix(ui, "hand", SizeFix::for_hand(bound.anatomy()).as_slice());
            if let Some(factor) = accepted.or(typed) {
                editor.edit(both_hands(rig, |hand| hand.scale *= factor));
                editor.viewport.wanted_view = Some(View::Default);
            }
            if let Some(degrees) = slider(ui, "Thumb roll", hand.thumb_roll_deg, -60.0..=60.0, "°")
            {
                editor.edit(both_hands(rig, |hand| {
                    hand.thumb_roll_deg = degrees.clamp(-180.0, 180.0)
                }));
            }
            ui.weak("Roll until the green arrow leaves the thumb's nail.");
            if let Some(percent) =
                slider(ui, "Try a fist", editor.viewport.rig_curl * 100.0, 0.0..=100.0, "%")
            {
                editor.viewport.rig_curl = (percent / 100.0).clamp(0.0, 1.0);
            }
        }
    }
}

/// Each hand's map is written out, since finding it again would find the old side.
fn swap_sides(editor: &mut Editor, rig: &Rig, shown: &RigView) {
    let pinned = |side: Side| {
        let view = RigView::new(editor, rig, side, 0.0);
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
    editor.edit(Edit::SetRig(Rig {
        left: pinned(Side::Right),
        right: pinned(Side::Left),
        ..rig.clone()
    }));
    editor.show_side(shown.map().side.other());
}

fn bones(editor: &mut Editor, ui: &mut Ui, rig: &Rig, view: &RigView) {
    let (map, model) = (view.map(), &view.posed.model);
    if rig.hand(map.side).is_some_and(|hand| hand.bones.is_some())
        && ui.button("Find the bones again").clicked()
    {
        let mut rig = rig.clone();
        rig.hand_mut(map.side).iter_mut().for_each(|hand| hand.bones = None);
        editor.edit(Edit::SetRig(rig));
    }
    let name = |bone: Option<usize>| bone.map_or("none", |bone| model.nodes[bone].name.as_str());
    ui.spacing_mut().item_spacing.y = 2.0;
    for &joint in &Joint::ALL[1..] {
        ui.horizontal(|ui| {
            let selected = editor.selection.joint == Some(joint);
            let label = egui::Button::selectable(selected, sentence_case(joint.name()))
                .right_text(egui::Atom::default())
                .min_size(egui::vec2(134.0, 0.0));
            let label = ui.add(label).on_hover_text("Then click its bone in the viewport");
            if label.clicked() {
                editor.viewport.choosing_bone = !(selected && editor.viewport.choosing_bone);
                editor.selection.joint = Some(joint).filter(|_| editor.viewport.choosing_bone);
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
                editor.edit(mapped(rig, model, map, joint, chosen));
            }
        });
    }
}
