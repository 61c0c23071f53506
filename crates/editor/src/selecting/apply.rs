//! Keeping the selection.

use gripwright_library::Item;
use gripwright_runtime::{Id, Joint};

use crate::{
    action::Action,
    behaviors::graph::selection::GraphSelection,
    context::{
        editor_context::EditorContext,
        state::{Selection, Tool},
    },
    editing::apply::finish_renaming,
    selecting::action::SelectAction,
    takes::action::TakeAction,
    viewport::action::{CameraAction, View},
};

pub fn apply(cx: &mut EditorContext, action: SelectAction) {
    match action {
        SelectAction::Item(id) => select(cx, id),
        SelectAction::Mate => {
            if let Some(mate) = cx.mate() {
                cx.send(SelectAction::Item(mate));
                cx.send(CameraAction::Stay);
            }
        }
        SelectAction::Side(side) => {
            if std::mem::replace(&mut cx.selection.side, side) != side {
                cx.grasp.forget();
                cx.send(CameraAction::Frame(View::Default));
            }
        }
        SelectAction::Rig(rig) => {
            cx.session.show_rig(rig);
            cx.grasp.forget();
            cx.send(CameraAction::Frame(View::KeepInSight));
        }
        SelectAction::Add(ids) => select_several(cx, [cx.selected_ids(), ids].concat()),
        SelectAction::Remove(id) => select_several(cx, without(cx, id)),
        SelectAction::Joint(joint) => {
            cx.selection.joint = joint;
            cx.selection.more_joints = [false; Joint::COUNT];
        }
        SelectAction::ToggleJoint(joint) => toggle_joint(&mut cx.selection, joint),
        SelectAction::JointToMap(joint) => {
            cx.selection.joint = joint;
            cx.view.choosing_bone = joint.is_some();
        }
        SelectAction::StopMapping => cx.view.choosing_bone = false,
        SelectAction::Layer(layer) => {
            select_tool(cx, Tool::Pose);
            cx.selection.layer = layer;
        }
        SelectAction::Part(part) => {
            cx.selection.part = part;
            cx.view.scrub = None;
        }
        SelectAction::Parent => {
            cx.selection.more_joints = [false; Joint::COUNT];
            cx.also_selected.clear();
            if cx.selection.joint.take().is_none() {
                cx.selection.layer = None;
                cx.selection.part = None;
                cx.view.scrub = None;
            }
        }
        SelectAction::Tool(tool) => select_tool(cx, tool),
        SelectAction::Scrub { seconds, looping } => {
            cx.view.scrub = seconds;
            cx.view.looping = looping;
        }
        SelectAction::RigCurl(curl) => cx.view.rig_curl = curl,
        SelectAction::Controller(kind) => cx.options.controller = kind,
        SelectAction::TogglePin(finger) => cx.options.pinned[finger as usize] ^= true,
    }
}

fn select(cx: &mut EditorContext, id: Id) {
    finish_renaming(cx);
    let library = cx.library().clone();
    let item = library.item(id);
    if let Some(item) = item {
        // The two hands of a pair stay on their own grips.
        if cx.mate() == Some(id) {
            cx.view.last_mate = cx.selection.id;
            cx.selection.side = cx.selection.side.other();
        }
        cx.selection.side = item.side_or_other(cx.selection.side);
    }
    cx.selection = Selection { id: Some(id), side: cx.selection.side, ..Selection::default() };
    cx.also_selected.clear();
    cx.graph = GraphSelection::default();
    cx.grasp.forget();
    cx.options.plane = false;
    cx.view.scrub = None;
    if matches!(item, Some(Item::Pose(_))) || cx.view.tool == Tool::Grasp {
        cx.view.tool = Tool::Pose;
    }
    cx.send(CameraAction::Frame(View::Default));
}

/// The last is the one that is shown.
fn select_several(cx: &mut EditorContext, mut ids: Vec<Id>) {
    let Some(shown) = ids.pop() else { return };
    ids.retain(|&id| id != shown);
    ids.sort_unstable();
    ids.dedup();
    select(cx, shown);
    cx.also_selected = ids;
}

/// A selected prop stands for all of its grips, so it gives way to the others when one is taken out.
fn without(cx: &EditorContext, id: Id) -> Vec<Id> {
    let remaining =
        |selected: Id| match cx.library().prop(selected).filter(|prop| prop.grip(id).is_some()) {
            Some(prop) => prop.grips.iter().map(|grip| grip.id).collect(),
            None => vec![selected],
        };
    cx.selected_ids().into_iter().flat_map(remaining).filter(|&other| other != id).collect()
}

fn toggle_joint(selection: &mut Selection, joint: Joint) {
    let mut joints = Joint::ALL.map(|other| selection.has_joint(other));
    joints[joint as usize] ^= true;
    selection.more_joints = joints;
    selection.joint = [joint].into_iter().chain(Joint::ALL).find(|&other| joints[other as usize]);
}

/// Only the Pose tool works in a layer.
fn select_tool(cx: &mut EditorContext, tool: Tool) {
    cx.view.tool = tool;
    cx.view.scrub = None;
    cx.view.looping = false;
    cx.selection.layer.take_if(|_| tool != Tool::Pose);
    cx.selection.part = None;
    cx.send(Action::Play(false));
    cx.send(TakeAction::Replay(false));
}

pub fn select_first(cx: &EditorContext) {
    let library = cx.library();
    let first_prop =
        library.props.first().map(|prop| prop.grips.first().map_or(prop.id, |grip| grip.id));
    cx.send(SelectAction::Item(first_prop.unwrap_or(library.input[0])));
    if library.props.is_empty() {
        cx.send(Action::ListProps);
    }
}

/// What is selected can go with an undo or a deletion.
pub fn drop_stale_selection(cx: &mut EditorContext) {
    let item = cx.selected_item();
    let is_gone = item.is_none()
        && cx.selected_prop().is_none()
        && cx.selected_rig().is_none()
        && cx.is_posing();
    let layers = if let Some(Item::Grip(_, grip)) = item { grip.layers.len() } else { 0 };
    cx.selection.layer.take_if(|index| *index >= layers);
    cx.selection.part = cx.selection.part.filter(|_| cx.selected_part().is_some());
    let library = cx.library().clone();
    cx.also_selected.retain(|&id| library.prop(id).is_some() || library.item(id).is_some());
    match cx.shown_behavior().and_then(|behavior| library.behavior(behavior.id)) {
        Some(behavior) => cx.graph.drop_stale_pick(&behavior.graph),
        None => cx.graph = GraphSelection::default(),
    }
    if is_gone {
        select_first(cx);
    }
}
