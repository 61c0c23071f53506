//! A prop's moving parts, and how the prop answers a grab.

use egui::{Button, ComboBox, Ui};
use glam::Vec3;
use gripwright_library::{Edit, Part, Prop};
use gripwright_runtime::internal::{MAX_PARTS, PartMotion};

use crate::{
    context::editor_context::EditorContext,
    props::mechanism::mechanism_rows,
    selecting::action::SelectAction,
    ui::{
        theme,
        widgets::{amount, direction, millimetres, row, triple},
    },
    viewport::action::{CameraAction, View},
};

pub fn prop_settings(cx: &EditorContext, ui: &mut Ui, prop: &Prop) {
    let mut prop_settings = prop.prop_settings();
    ui.checkbox(&mut prop_settings.fixed, "Fixed in place")
        .on_hover_text("The hand goes to the prop, as to a rail or a door");
    ui.checkbox(&mut prop_settings.two_hands, "Two hands can hold it")
        .on_hover_text("Otherwise a second hand always takes it over");
    ui.add_enabled(
        !prop_settings.fixed,
        egui::Checkbox::new(&mut prop_settings.ray, "A ray can pull it in"),
    )
    .on_hover_text("Point at it from up to 8 m away, and squeeze");
    if prop_settings != prop.prop_settings() {
        cx.edit(Edit::SetHandling(prop.id, prop_settings));
    }
}

/// The model's nodes that could become parts, each with its origin. A node counts if it or one of its
/// children is drawn, or is a bone.
fn candidates(cx: &EditorContext, prop: &Prop) -> Vec<(String, Vec3)> {
    let model = cx.compiled().and_then(|compiled| compiled.prop_model(prop.id));
    let Some(posed) = model.map(|model| &model.posed).filter(|_| prop.parts.len() < MAX_PARTS)
    else {
        return Vec::new();
    };
    let mut shows: Vec<bool> = posed.model.nodes.iter().map(|node| node.mesh.is_some()).collect();
    posed.model.skins.iter().flat_map(|skin| &skin.bones).for_each(|&bone| shows[bone] = true);
    for (index, node) in posed.model.nodes.iter().enumerate().rev() {
        if let Some(parent) = node.parent {
            shows[parent] |= shows[index];
        }
    }
    let mut found: Vec<(String, Vec3)> = Vec::new();
    for ((node, matrix), _) in
        posed.model.nodes.iter().zip(&posed.world_from_node).zip(shows).filter(|node| node.1)
    {
        if prop.part(&node.name).is_none() && found.iter().all(|entry| entry.0 != node.name) {
            found.push((node.name.clone(), matrix.w_axis.truncate()));
        }
    }
    found
}

/// Lists the nodes that are not parts yet. One that is clicked becomes a part, and its name is given.
/// It turns a little about its origin, or if a hand is to pull it, waits to be told how.
fn offer_nodes(cx: &EditorContext, ui: &mut Ui, prop: &Prop, by_hand: bool) -> Option<String> {
    let clicked = candidates(cx, prop)
        .into_iter()
        .filter(|(name, _)| ui.selectable_label(false, name).clicked());
    let (node, pivot) = clicked.last()?;
    let motion =
        PartMotion { degrees: if by_hand { 0.0 } else { -20.0 }, ..PartMotion::about(pivot) };
    cx.edit(Edit::SetPart(
        prop.id,
        Part { on: enclosing_part(cx, prop, &node), ..Part::new(&node, motion, by_hand) },
    ));
    Some(node)
}

/// The nearest part above a node in the model.
fn enclosing_part(cx: &EditorContext, prop: &Prop, node: &str) -> Option<String> {
    let nodes = &cx.compiled()?.prop_model(prop.id)?.posed.model.nodes;
    let above = std::iter::successors(nodes.iter().find(|other| other.name == node), |node| {
        Some(&nodes[node.parent?])
    });
    above.filter_map(|node| prop.part(&node.name)).map(|part| part.node.clone()).next()
}

/// A row that picks one of the prop's parts, or none, or makes a new one.
pub fn chooser(
    cx: &EditorContext,
    ui: &mut Ui,
    title: &str,
    by_hand: bool,
    prop: &Prop,
    mut node: Option<String>,
) -> Option<String> {
    row(ui, title, |ui, label| {
        let menu = ComboBox::from_id_salt(label).width(ui.available_width() - 2.0).truncate();
        let menu =
            menu.selected_text(node.as_deref().unwrap_or("No moving part")).show_ui(ui, |ui| {
                ui.selectable_value(&mut node, None, "No moving part");
                for part in &prop.parts {
                    ui.selectable_value(&mut node, Some(part.node.clone()), &part.node);
                }
                ui.separator();
                ui.weak("Make a node move:");
                node = offer_nodes(cx, ui, prop, by_hand).or(node.take());
            });
        menu.response.labelled_by(label);
    });
    node
}

/// The list in a prop's own panel. The selected part has handles in the viewport.
pub fn list(cx: &EditorContext, ui: &mut Ui, prop: &Prop) {
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        for (index, part) in prop.parts.iter().enumerate() {
            let is_selected = cx.selection.part == Some(index);
            if ui.add(Button::new(&part.node).selected(is_selected).truncate()).clicked() {
                cx.send(SelectAction::Part((!is_selected).then_some(index)));
                cx.send(CameraAction::Frame(View::Selection));
            }
        }
        ui.menu_button("Add part", |ui| {
            egui::ScrollArea::vertical().max_height(320.0).show(ui, |ui| {
                if offer_nodes(cx, ui, prop, false).is_some() {
                    cx.send(SelectAction::Part(Some(prop.parts.len())));
                    cx.send(CameraAction::Frame(View::Selection));
                }
            });
        });
    });
    let Some(part) = cx.selection.part.and_then(|index| prop.parts.get(index)) else {
        ui.weak("A trigger, lid or drawer. A grip's layer moves it, or a hand that holds it.");
        return;
    };
    motion(cx, ui, prop, part);
    if ui.button("Remove part").clicked() {
        cx.edit(Edit::RemovePart(prop.id, part.node.clone()));
        cx.send(SelectAction::Part(None));
    }
}

/// The motion of the part that a grip or a layer refers to, folded away.
pub fn folded_motion(cx: &EditorContext, ui: &mut Ui, prop: &Prop, node: Option<&str>) {
    if let Some(part) = node.and_then(|node| prop.part(node)) {
        egui::CollapsingHeader::new("How the part moves")
            .id_salt(&part.node)
            .default_open(part.motion == PartMotion::about(part.motion.pivot))
            .show_unindented(ui, |ui| motion(cx, ui, prop, part));
    }
}

/// What a part has done at the end of its travel.
fn motion(cx: &EditorContext, ui: &mut Ui, prop: &Prop, part: &Part) {
    let model = cx.compiled().and_then(|compiled| compiled.prop_model(prop.id));
    if model.is_some_and(|model| !model.has_node(&part.node)) {
        ui.colored_label(
            theme::BAD,
            format!("The model has no node called {:?} any more.", part.node),
        );
    }
    let mut after = part.clone();
    let motion = &mut after.motion;
    millimetres(ui, "Pivot mm", &mut motion.pivot);
    direction(ui, "Axis", &mut motion.axis);
    motion.degrees =
        amount(ui, "Turns", motion.degrees, -3600.0..=3600.0, "°").unwrap_or(motion.degrees);
    millimetres(ui, "Shifts mm", &mut motion.shift);
    if let Some(percent) = triple(ui, "Scales", (motion.scale * 100.0).into(), "%") {
        motion.scale = (Vec3::from(percent) / 100.0).clamp(Vec3::splat(0.01), Vec3::splat(100.0));
    }
    ui.checkbox(&mut after.by_hand, "A hand on it pulls it along")
        .on_hover_text("For a drawer, lever or pump: on a fixed prop, or as the second hand");
    mechanism_rows(ui, prop, &mut after);
    if after != *part {
        cx.edit(Edit::SetPart(prop.id, after));
    }
}
