//! Editing the selected grip or pose.

use glam::Vec3;
use gripwright_authoring::{Command as SessionCommand, Task};
use gripwright_fit::{Gesture, Grasp, Request};
use gripwright_library::{AuthoredPose, Edit, Item};
use gripwright_posing::Preset;

use crate::{
    context::editor_context::EditorContext,
    editing::apply::report_error,
    grips::{action::GripAction, edited_hand::EditedHand},
    selecting::action::SelectAction,
};

const CANDIDATES: usize = 4;

pub fn apply(cx: &mut EditorContext, action: GripAction) {
    match action {
        GripAction::AddGrip => add_grip(cx, None),
        GripAction::AddPose => add_pose(cx),
        GripAction::Copy => copy(cx),
        GripAction::Paste => paste(cx),
        GripAction::Mirror => mirror(cx),
        GripAction::FitFingers => fit_fingers(cx),
        GripAction::GraspAt(point, gesture) => {
            cx.grasp.at = Some(point);
            cx.grasp.gesture = gesture;

            grasp(cx);
        }
        GripAction::FindGhost(point, gesture) => find_ghost(cx, point, gesture),
        GripAction::GhostFound(ghost) => {
            cx.grasp.ghost_request.take_if(|_| ghost.is_none());
            cx.grasp.ghost = ghost.map(|ghost| *ghost);
            cx.grasp.is_finding_ghost = false;
        }
        GripAction::GraspAs(kind) => {
            cx.grasp.kind = kind;

            grasp(cx);
        }
        GripAction::FindCandidates { at, gesture } => {
            cx.grasp.at = at;
            cx.grasp.gesture = gesture;
            find_candidates(cx);
        }
        GripAction::CandidatesFound { round, candidates } => {
            if round == cx.grasp.round {
                cx.grasp.candidates = candidates;
            }
        }
    }
}

fn add_grip(cx: &EditorContext, at: Option<Vec3>) {
    if let Some(prop) = cx.selected_prop() {
        let request =
            Request { at, gesture: at.and(cx.grasp.gesture), ..Request::new(cx.selection.side) };
        cx.start(Task::AddGrip { prop: prop.id, request });
    }
}

fn grasp(cx: &mut EditorContext) {
    let Some(Item::Grip(_, grip)) = cx.selected_item() else { return add_grip(cx, cx.grasp.at) };
    let grip = grip.id;
    // With no click yet, a change of type stays where the hand is.
    cx.grasp.at = cx.grasp.at.or_else(|| Some(cx.edited_hand()?.pivot()));
    cx.start(Task::Grasp { grip, request: cx.grasp.request(cx.selection.side) });
}

/// One at a time, and only when the request has changed.
fn find_ghost(cx: &mut EditorContext, at: Vec3, gesture: Option<Gesture>) {
    let request = Request { at: Some(at), gesture, ..cx.grasp.request(cx.selection.side) };
    // A supporting hand is placed against its partner, which takes too long to follow the pointer.
    let is_support =
        matches!(cx.selected_item(), Some(Item::Grip(_, grip)) if grip.partner.is_some());
    let Some(prop) = cx.selected_prop().map(|prop| prop.id).filter(|_| !is_support) else { return };
    if cx.grasp.is_finding_ghost || cx.grasp.ghost_request.replace(request) == Some(request) {
        return;
    }
    cx.grasp.is_finding_ghost = true;
    let library = cx.session.shown_library().clone();
    let tools = cx.session.tools().clone();
    cx.spawn(move || {
        let context = library
            .prop(prop)
            .and_then(|prop| tools.context(library.rig(), prop, request.side).ok());
        GripAction::GhostFound(context.and_then(|context| context.preview(&request)).map(Box::new))
    });
}

fn find_candidates(cx: &mut EditorContext) {
    let Some(id) = cx.selection.id else { return };
    cx.grasp.round += 1;
    let round = cx.grasp.round;
    let request = cx.grasp.request(cx.selection.side);
    let library = cx.session.shown_library().clone();
    let tools = cx.session.tools().clone();
    cx.spawn(move || {
        let context = tools.context_of(&library, id, request.side).ok();
        let found = context.and_then(|context| context.candidates(&request, CANDIDATES).ok());
        GripAction::CandidatesFound { round, candidates: found.unwrap_or_default() }
    });
}

fn fit_fingers(cx: &EditorContext) {
    let Some(EditedHand { item, side, layer, shape, world_from_palm, .. }) = cx.edited_hand()
    else {
        return;
    };
    let grasp = Grasp { shape, prop_from_palm: world_from_palm };
    let free = cx.options.pinned.map(|pinned| !pinned);
    cx.start(Task::FitFingers { grip: item, side, layer, grasp, free });
}

fn copy(cx: &mut EditorContext) {
    let Some(edited) = cx.edited_hand() else { return };
    let what =
        cx.selection.finger().map_or("pose".into(), |finger| format!("{} finger", finger.name()));
    cx.clipboard = Some((edited.shape, cx.selection.finger()));
    // The window system reports Ctrl+V only while its own clipboard holds text.
    cx.egui.copy_text(format!("Gripwright {what}"));
    cx.set_status(format!("Copied the {what}."));
}

fn paste(cx: &EditorContext) {
    let Some((edited, (copied, finger))) = cx.edited_hand().zip(cx.clipboard) else { return };
    let mut shape = edited.shape;
    match finger {
        Some(from) => shape.copy_finger(cx.selection.finger().unwrap_or(from), &copied, from),
        None => shape = copied,
    }
    cx.edit(edited.reshaped(shape));
}

/// Starts from the hand that is shown, so that a grip's shape can be kept as a pose.
fn add_pose(cx: &EditorContext) {
    let shown =
        cx.edited_hand().map(|edited| AuthoredPose::capture(edited.shape, edited.hand.anatomy()));
    let hand_pose = shown.unwrap_or_else(|| Preset::RELAXED.shape().into());
    cx.edit(Edit::AddPose { name: "pose".into(), side: cx.selection.side, hand_pose });
}

fn mirror(cx: &mut EditorContext) {
    let Some(item) = cx.shown_item() else { return };
    let from = cx.mirror_source();
    let is_grip = matches!(item, Item::Grip(..));
    let is_replaced = item.has(from.other()) && !item.is_linked();
    let command = match item {
        Item::Grip(_, grip) => SessionCommand::Mirror { grip: grip.id, from },
        Item::Pose(pose) => Edit::Mirror { item: pose.id, from, plane: None }.into(),
    };
    if let Err(error) = cx.session.run(command) {
        return report_error(cx, &error);
    }
    let verb = if is_replaced { "was replaced and now" } else { "now" };
    cx.set_status(format!(
        "The {} hand {verb} mirrors the {from}, and each follows the other's edits.",
        from.other()
    ));
    cx.send(SelectAction::Side(from.other()));
    cx.options.plane = is_grip;
}
