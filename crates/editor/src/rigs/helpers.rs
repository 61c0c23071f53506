//! The bones of a rig that follow a joint by a weight.

use egui::{ComboBox, Ui};
use gripwright_library::{Edit, Rig};
use gripwright_posing::{HandModel, SpareBone};
use gripwright_runtime::{
    Side,
    internal::{HandPose, Helper},
};

use crate::{
    context::editor_context::EditorContext,
    ui::{
        theme,
        widgets::{row, section, sentence_case, slider},
    },
};

/// Shows nothing for a hand that has no bone to spare.
pub fn show(cx: &EditorContext, ui: &mut Ui, rig: &Rig) {
    let Some((side, rig_hand)) = rig.playing(cx.selection.side) else { return };
    let Some(hand) = bound(cx, rig, side) else { return };
    let spare = hand.spare_bones();
    let mut helpers = rig_hand.helpers.clone();
    if spare.is_empty() && helpers.is_empty() {
        return;
    }
    let is_wanted = !helpers.is_empty() || spare.iter().any(|bone| bone.is_likely);
    ui.push_id(rig.id, |ui| {
        section(ui, "Helper bones", is_wanted, |ui| {
            ui.weak("Knuckle pads and corrective bones take a share of a joint's turn.");
            let is_unused = |bone: &&SpareBone| helpers.iter().all(|h| h.bone != bone.helper.bone);
            let unused: Vec<&SpareBone> = spare.iter().filter(is_unused).collect();
            helpers.extend(additions(ui, &unused));
            let mut places = 0..;
            helpers.retain_mut(|helper| {
                ui.push_id(places.next(), |ui| settings(ui, helper, &hand, spare)).inner
            });
        });
    });
    if helpers != rig_hand.helpers {
        cx.edit(on_both_hands(cx, rig, side, spare, helpers));
    }
}

fn bound(cx: &EditorContext, rig: &Rig, side: Side) -> Option<std::sync::Arc<HandModel>> {
    let models = cx.models();
    rig.hand(side).filter(|hand| models.is_read(&hand.model))?;
    models.hand(rig, side).ok()
}

/// The helpers that the user adds in this frame: the likely ones, or one from the list.
fn additions(ui: &mut Ui, unused: &[&SpareBone]) -> Vec<Helper> {
    let mut added = Vec::new();
    let likely: Vec<&Helper> =
        unused.iter().filter(|bone| bone.is_likely).map(|bone| &bone.helper).collect();
    if !likely.is_empty() {
        let plural = if likely.len() == 1 { "" } else { "s" };
        let lines: Vec<String> = likely.iter().map(|helper| describe(helper)).collect();
        let button = ui.button(format!("Add {} likely helper{plural}", likely.len()));
        if button.on_hover_text(lines.join("\n")).clicked() {
            added.extend(likely.into_iter().cloned());
        }
    }
    if !unused.is_empty() {
        row(ui, "Add", |ui, label| {
            let list = list(ui, "add", "Choose a bone…").show_ui(ui, |ui| {
                ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
                let chosen =
                    |bone: &&&SpareBone| ui.selectable_label(false, &bone.helper.bone).clicked();
                added.extend(unused.iter().filter(chosen).map(|bone| bone.helper.clone()));
            });
            list.response.labelled_by(label);
        });
    }
    added
}

fn describe(Helper { bone, joint, weight }: &Helper) -> String {
    format!("{bone}: {:.0}% of the {}", weight * 100.0, joint.name().replace('_', " "))
}

fn list(ui: &Ui, salt: &str, text: &str) -> ComboBox {
    ComboBox::from_id_salt(salt)
        .width(ui.available_width())
        .height(360.0)
        .truncate()
        .selected_text(text)
}

/// Says whether the helper is kept.
fn settings(ui: &mut Ui, helper: &mut Helper, hand: &HandModel, spare: &[SpareBone]) -> bool {
    ui.add_space(6.0);
    let heading = egui::Sides::new().shrink_left().truncate();
    let ((), removed) = heading.show(
        ui,
        |ui| drop(ui.label(&helper.bone)),
        |ui| ui.small_button("Remove").clicked(),
    );
    if spare.iter().all(|bone| bone.helper.bone != helper.bone) {
        ui.colored_label(theme::CAUTION, "This hand has no spare bone of that name.");
    } else if !hand.anatomy().has(helper.joint) {
        ui.colored_label(theme::CAUTION, "This hand has no bone for that joint.");
    }
    row(ui, "Follows", |ui, label| {
        let list = list(ui, "joint", &sentence_case(helper.joint.name())).show_ui(ui, |ui| {
            for joint in HandPose::joints().filter(|&joint| hand.anatomy().has(joint)) {
                ui.selectable_value(&mut helper.joint, joint, sentence_case(joint.name()));
            }
        });
        list.response.labelled_by(label);
    });
    if let Some(percent) = slider(ui, "Weight", helper.weight * 100.0, 0.0..=100.0, "%") {
        helper.weight = (percent / 100.0).clamp(*Helper::WEIGHTS.start(), *Helper::WEIGHTS.end());
    }
    !removed
}

/// The edit that gives `side` these helpers, and does the same to their twins on the other hand.
fn on_both_hands(
    cx: &EditorContext,
    rig: &Rig,
    side: Side,
    spare: &[SpareBone],
    helpers: Vec<Helper>,
) -> Edit {
    let mut new = rig.clone();
    let old = rig.hand(side).map_or(&[][..], |hand| &hand.helpers);
    if let (Some(other), Some(model)) = (new.hand_mut(side.other()), bound(cx, rig, side.other())) {
        let twin = |helper: &Helper| {
            let spare_bone = spare.iter().find(|bone| bone.helper.bone == helper.bone)?;
            Some(Helper {
                bone: spare_bone.twin(model.spare_bones())?.helper.bone.clone(),
                ..*helper
            })
        };
        let is_removed = |old: &&Helper| helpers.iter().all(|helper| helper.bone != old.bone);
        for gone in old.iter().filter(is_removed).filter_map(twin) {
            other.helpers.retain(|helper| helper.bone != gone.bone);
        }
        for changed in helpers.iter().filter(|helper| !old.contains(helper)).filter_map(twin) {
            match other.helpers.iter_mut().find(|helper| helper.bone == changed.bone) {
                Some(helper) => *helper = changed,
                None => other.helpers.push(changed),
            }
        }
    }
    if let Some(hand) = new.hand_mut(side) {
        hand.helpers = helpers;
    }
    Edit::SetRig(new)
}
