//! What a click or a drag does with each tool.

use egui::{Painter, Pos2, Response, Ui, Vec2};
use gripwright_fit::Grasp;
use gripwright_model::Soup;

use crate::{
    context::{editor_context::EditorContext, state::Tool},
    editing::action::EditAction,
    grips::{
        aim_guide::{AimGuide, AimHandle, set_aim},
        content::Content,
        edited_hand::EditedHand,
        grasp_tool::GraspTool,
        guides::{Guide, GuideHandle},
        handles::{self, Handle},
        skin_tint::Tinter,
    },
    selecting::action::SelectAction,
    viewport::{
        gizmo::{self, Picked, drag_origin},
        orbit::ViewProjection,
    },
};

/// The state of the tools in the viewport.
#[derive(Default)]
pub struct HandTools {
    drag: Option<Drag>,
    /// A see-through hand for this frame: at a surface's limit, or where a gesture would put it.
    pub ghost: Option<Grasp>,
    grasp: GraspTool,
    pub tinter: Tinter,
}

impl HandTools {
    pub fn is_dragging(&self) -> bool {
        self.drag.is_some() || self.grasp.is_dragging()
    }

    pub fn stop_dragging(&mut self) {
        self.drag = None;
        self.grasp.cancel();
    }
}

/// A handle that is being dragged. Each frame starts again from things as they were.
struct Drag {
    held: Held,
    projection: ViewProjection,
    /// How far the pointer has gone, with fine movement scaled down.
    travel: Vec2,
}

enum Held {
    Hand(Picked<Handle>, Box<EditedHand>),
    Guide(Picked<GuideHandle>, Box<Guide>),
    Aim(Picked<AimHandle>, AimGuide),
}

impl Drag {
    fn begin(
        cx: &EditorContext,
        held: Held,
        response: &Response,
        projection: &ViewProjection,
    ) -> Self {
        // The press may have confirmed something that was being typed.
        cx.send(EditAction::EndStep);
        let (origin, pointer) =
            response.ctx.input(|input| (input.pointer.press_origin(), input.pointer.latest_pos()));
        let drag = Self {
            held,
            projection: *projection,
            travel: pointer.zip(origin).map_or(Vec2::ZERO, |(now, then)| now - then),
        };
        drag.apply(cx, false);
        drag
    }

    fn apply(&self, cx: &EditorContext, snap: bool) {
        match &self.held {
            Held::Hand(picked, start) => {
                handles::dragged(cx, start, picked, (&self.projection, self.travel), snap)
            }
            Held::Aim(picked, start) => {
                set_aim(cx, start.dragged(picked, &self.projection, self.travel, snap))
            }
            Held::Guide(picked, start) => {
                cx.edit(start.dragged(picked, &self.projection, self.travel, snap))
            }
        }
    }
}

fn use_guide(
    cx: &EditorContext,
    tools: &mut HandTools,
    content: &Content,
    response: &Response,
    painter: &Painter,
    projection: &ViewProjection,
) -> String {
    let Some(guide) = Guide::of(cx) else {
        return "To let the hand slide or turn on the prop, choose a surface on the right.".into();
    };
    let gizmos = guide.gizmos();
    let under = |pointer: Option<Pos2>| gizmo::pick(&gizmos, projection, pointer?);
    let dragged = match &tools.drag {
        Some(Drag { held: Held::Guide(picked, _), .. }) => Some(picked.gizmo.role),
        _ => None,
    };
    guide.paint(painter, projection);
    let active = gizmo::paint_all(&gizmos, dragged, response, painter, projection);

    let pointer = response.hover_pos().filter(|_| !response.dragged());
    let pointed =
        pointer.zip(content.prop.as_ref()).and_then(|(at, prop)| projection.hit(at, &prop.soup));
    let palm = guide.ghost(gizmos.iter().find(|gizmo| Some(gizmo.role) == active), pointed);
    tools.ghost = palm
        .zip(cx.edited_hand())
        .map(|(prop_from_palm, edited)| Grasp { prop_from_palm, ..edited.grasp() });
    let hint = match (active, &guide) {
        (Some(handle), _) => handle.hint(),
        (None, Guide::Part { .. }) => "Drag a handle to set how the part moves.",
        (None, Guide::Surface { .. }) => {
            "Drag a handle, or point at the prop to see where a hand would sit."
        }
    };
    if let Some(picked) = under(drag_origin(response)) {
        tools.drag =
            Some(Drag::begin(cx, Held::Guide(picked, Box::new(guide)), response, projection));
    }
    hint.into()
}

fn use_aim(
    cx: &EditorContext,
    tools: &mut HandTools,
    response: &Response,
    painter: &Painter,
    projection: &ViewProjection,
) -> String {
    let Some(guide) = AimGuide::of(cx) else { return String::new() };
    let gizmos = guide.gizmos();
    let under = |pointer: Option<Pos2>| gizmo::pick(&gizmos, projection, pointer?);
    let dragged = match &tools.drag {
        Some(Drag { held: Held::Aim(picked, _), .. }) => Some(picked.gizmo.role),
        _ => None,
    };
    guide.paint(painter, projection);
    let active = gizmo::paint_all(&gizmos, dragged, response, painter, projection);
    if let Some(picked) = under(drag_origin(response)) {
        tools.drag = Some(Drag::begin(cx, Held::Aim(picked, guide), response, projection));
    }
    active.map_or("Drag an arrow's end to set the aim.", AimHandle::hint).into()
}

/// Whether the other hand of a pair is the first thing under the pointer.
fn is_on_mate(content: &Content, projection: &ViewProjection, pointer: Pos2) -> bool {
    let eye = projection.ray(pointer).0;
    let depth = |soup: &Soup| projection.hit(pointer, soup).map(|point| point.distance(eye));
    let Some(mate) = content.mate.as_ref().and_then(|mate| depth(&mate.hand.soup())) else {
        return false;
    };
    let hand = content.preview.as_ref().and_then(|preview| depth(&preview.hand.soup()));
    let prop = content.prop.as_ref().and_then(|prop| depth(&prop.soup));
    hand.into_iter().chain(prop).all(|other| mate < other)
}

pub fn continue_drag(cx: &EditorContext, tools: &mut HandTools, ui: &Ui, escaped: bool) {
    if escaped && tools.grasp.is_dragging() {
        return tools.grasp.cancel();
    }
    let Some(mut drag) = tools.drag.take() else {
        if escaped {
            cx.send(SelectAction::Parent);
        }
        return;
    };
    if escaped {
        return cx.send(EditAction::CancelStep);
    }
    let (moved, modifiers, held) =
        ui.input(|input| (input.pointer.delta(), input.modifiers, input.pointer.primary_down()));
    if moved != Vec2::ZERO {
        drag.travel += moved * if modifiers.shift { 0.2 } else { 1.0 };
        drag.apply(cx, modifiers.command);
    }
    tools.drag = held.then_some(drag);
}

/// Draws the tool's handles, and starts a drag or acts on a click. Says what the mouse will do.
pub fn use_tool(
    cx: &EditorContext,
    tools: &mut HandTools,
    content: &Content,
    response: &Response,
    painter: &Painter,
    projection: &ViewProjection,
) -> String {
    let Some(tool) = cx.tool() else { return String::new() };
    let click = response.interact_pointer_pos().filter(|_| response.clicked());
    let clicks_mate = click.is_some_and(|pointer| is_on_mate(content, projection, pointer));
    if clicks_mate && tool != Tool::Pose {
        cx.send(SelectAction::Mate);
        return String::new();
    }
    if cx.selection.part.is_some() || (tool == Tool::Surface && cx.view.scrub.is_none()) {
        return use_guide(cx, tools, content, response, painter, projection);
    }
    if cx.view.scrub.is_some() {
        if click.is_some() {
            cx.send(SelectAction::Tool(tool));
        }
        return "Click to go to the end and edit.".into();
    }
    if tool == Tool::Aim {
        return use_aim(cx, tools, response, painter, projection);
    }
    if tool == Tool::Grasp {
        return tools.grasp.show(cx, content, response, painter, projection, &mut tools.ghost);
    }
    let Some(edited) = cx.edited_hand() else { return String::new() };

    let gizmos = handles::gizmos(cx, &edited, tool);
    let under = |pointer: Option<Pos2>| gizmo::pick(&gizmos, projection, pointer?);
    let active = match &tools.drag {
        Some(Drag { held: Held::Hand(picked, _), .. }) => Some(picked.gizmo.role),
        _ => under(response.hover_pos()).map(|picked| picked.gizmo.role),
    };
    // Away from the view the hand is shown clean, unless a joint is selected.
    if tool != Tool::Pose || response.contains_pointer() || cx.selection.joint.is_some() {
        if tool == Tool::Pose {
            handles::paint_bones(painter, projection, &edited, cx.selection.finger());
        }
        for gizmo in &gizmos {
            gizmo.paint(painter, projection, Some(gizmo.role) == active);
        }
    }

    if let Some(picked) = under(drag_origin(response)) {
        if let Some(joint) =
            picked.gizmo.role.joint().filter(|&joint| !cx.selection.has_joint(joint))
        {
            cx.send(SelectAction::Joint(Some(joint)));
        }
        tools.drag =
            Some(Drag::begin(cx, Held::Hand(picked, Box::new(edited)), response, projection));
    } else if clicks_mate && active.is_none() {
        cx.send(SelectAction::Mate);
    } else if click.is_some() && tool == Tool::Pose {
        let on_skin = || {
            handles::joint_at(
                &edited,
                projection.hit(click?, &content.preview.as_ref()?.hand.soup())?,
            )
        };
        let adds = response.ctx.input(|input| input.modifiers.command || input.modifiers.shift);
        cx.send(match active.and_then(Handle::joint).or_else(on_skin) {
            Some(joint) if adds => SelectAction::ToggleJoint(joint),
            joint => SelectAction::Joint(joint),
        });
    }
    active.map_or_else(
        || {
            if tool == Tool::Pose {
                "Click a joint to bend it, or drag a fingertip."
            } else {
                "Drag a handle to place the hand."
            }
            .into()
        },
        Handle::hint,
    )
}
