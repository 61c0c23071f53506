//! What a click or a drag does with each tool.

use egui::{Painter, PointerButton, Pos2, Response, Ui, Vec2};

use gripwright_model::Soup;

use super::{
    Tool,
    aim::{AimGuide, AimHandle},
    content::Content,
    gizmo::{self, Picked},
    guides::{Guide, GuideHandle},
    handles::{self, Handle},
    orbit::ViewProjection,
};
use crate::{Editor, edited_hand::EditedHand};

/// A handle that is being dragged. Each frame starts again from things as they were.
pub struct Drag {
    held: Held,
    lens: ViewProjection,
    /// How far the pointer has gone, with fine movement scaled down.
    travel: Vec2,
}

enum Held {
    Hand(Picked<Handle>, Box<EditedHand>),
    Guide(Picked<GuideHandle>, Box<Guide>),
    Aim(Picked<AimHandle>, AimGuide),
}

impl Drag {
    fn begin(editor: &mut Editor, held: Held, response: &Response, lens: &ViewProjection) {
        // The press may have confirmed something that was being typed.
        editor.history.end_step();
        let (origin, pointer) =
            response.ctx.input(|input| (input.pointer.press_origin(), input.pointer.latest_pos()));
        let drag = Self {
            held,
            lens: *lens,
            travel: pointer.zip(origin).map_or(Vec2::ZERO, |(now, then)| now - then),
        };
        drag.apply(editor, false);
        editor.viewport.drag = Some(drag);
    }

    fn apply(&self, editor: &mut Editor, snap: bool) {
        match &self.held {
            Held::Hand(picked, start) => {
                handles::dragged(editor, start, picked, (&self.lens, self.travel), snap)
            }
            Held::Aim(picked, start) => {
                editor.set_aim(start.dragged(picked, &self.lens, self.travel, snap))
            }
            Held::Guide(picked, start) => {
                editor.edit(start.dragged(picked, &self.lens, self.travel, snap))
            }
        }
    }
}

/// Where a drag began, in the frame that it begins to move a handle and not the view.
fn drag_origin(response: &Response) -> Option<Pos2> {
    let (origin, alt) =
        response.ctx.input(|input| (input.pointer.press_origin(), input.modifiers.alt));
    origin.filter(|_| response.drag_started_by(PointerButton::Primary) && !alt)
}

fn use_guide(
    editor: &mut Editor,
    content: &Content,
    response: &Response,
    painter: &Painter,
    lens: &ViewProjection,
) -> String {
    let Some(guide) = Guide::of(editor) else {
        return "To let the hand slide or turn on the prop, choose a surface on the right.".into();
    };
    let gizmos = guide.gizmos();
    let under = |pointer: Option<Pos2>| gizmo::pick(&gizmos, lens, pointer?);
    let active = match &editor.viewport.drag {
        Some(Drag { held: Held::Guide(picked, _), .. }) => Some(picked.gizmo.role),
        _ => under(response.hover_pos()).map(|picked| picked.gizmo.role),
    };
    guide.paint(painter, lens);
    gizmos.iter().for_each(|gizmo| gizmo.paint(painter, lens, Some(gizmo.role) == active));

    let pointer = response.hover_pos().filter(|_| !response.dragged());
    let pointed =
        pointer.zip(content.prop.as_ref()).and_then(|(at, prop)| lens.hit(at, &prop.soup));
    editor.viewport.ghost =
        guide.ghost(gizmos.iter().find(|gizmo| Some(gizmo.role) == active), pointed);
    let hint = match (active, &guide) {
        (Some(knob), _) => knob.hint(),
        (None, Guide::Part { .. }) => "Drag a handle to set how the part moves.",
        (None, Guide::Surface { .. }) => {
            "Drag a handle, or point at the prop to see where a hand would sit."
        }
    };
    if let Some(picked) = under(drag_origin(response)) {
        Drag::begin(editor, Held::Guide(picked, Box::new(guide)), response, lens);
    }
    hint.into()
}

fn use_aim(
    editor: &mut Editor,
    response: &Response,
    painter: &Painter,
    lens: &ViewProjection,
) -> String {
    let Some(guide) = AimGuide::of(editor) else { return String::new() };
    let gizmos = guide.gizmos();
    let under = |pointer: Option<Pos2>| gizmo::pick(&gizmos, lens, pointer?);
    let active = match &editor.viewport.drag {
        Some(Drag { held: Held::Aim(picked, _), .. }) => Some(picked.gizmo.role),
        _ => under(response.hover_pos()).map(|picked| picked.gizmo.role),
    };
    guide.paint(painter, lens);
    gizmos.iter().for_each(|gizmo| gizmo.paint(painter, lens, Some(gizmo.role) == active));
    if let Some(picked) = under(drag_origin(response)) {
        Drag::begin(editor, Held::Aim(picked, guide), response, lens);
    }
    active.map_or("Drag an arrow's end to set the aim.", AimHandle::hint).into()
}

/// Whether the other hand of a pair is the first thing under the pointer.
fn is_on_mate(content: &Content, lens: &ViewProjection, pointer: Pos2) -> bool {
    let eye = lens.ray(pointer).0;
    let depth = |soup: &Soup| lens.hit(pointer, soup).map(|point| point.distance(eye));
    let Some(mate) = content.mate.as_ref().and_then(|mate| depth(&mate.hand.soup())) else {
        return false;
    };
    let hand = content.still.as_ref().and_then(|still| depth(&still.hand.soup()));
    let prop = content.prop.as_ref().and_then(|prop| depth(&prop.soup));
    hand.into_iter().chain(prop).all(|other| mate < other)
}

pub fn go_on_dragging(editor: &mut Editor, ui: &Ui, escaped: bool) {
    let Some(mut drag) = editor.viewport.drag.take() else {
        // Each press leaves one level: the joint, and then the layer or the part.
        if escaped && editor.selection.joint.take().is_none() {
            (editor.selection.layer, editor.selection.part, editor.viewport.scrub) =
                (None, None, None);
        }
        return;
    };
    if escaped {
        editor.history.cancel_step();
        return editor.refresh();
    }
    let (moved, modifiers, held) =
        ui.input(|input| (input.pointer.delta(), input.modifiers, input.pointer.primary_down()));
    if moved != Vec2::ZERO {
        drag.travel += moved * if modifiers.shift { 0.2 } else { 1.0 };
        drag.apply(editor, modifiers.command);
    }
    editor.viewport.drag = held.then_some(drag);
}

/// Draws the tool's handles, and starts a drag or acts on a click. Says what the mouse will do.
pub fn use_tool(
    editor: &mut Editor,
    content: &Content,
    response: &Response,
    painter: &Painter,
    lens: &ViewProjection,
) -> String {
    let Some(tool) = editor.tool() else { return String::new() };
    let click = response.interact_pointer_pos().filter(|_| response.clicked());
    let clicks_mate = click.is_some_and(|pointer| is_on_mate(content, lens, pointer));
    if clicks_mate && tool != Tool::Pose {
        editor.select_mate();
        return String::new();
    }
    if editor.selection.part.is_some() || (tool == Tool::Surface && editor.viewport.scrub.is_none())
    {
        return use_guide(editor, content, response, painter, lens);
    }
    if editor.viewport.scrub.is_some() {
        if click.is_some() {
            editor.select_tool(tool);
        }
        return "Click to go to the end and edit.".into();
    }
    if tool == Tool::Aim {
        return use_aim(editor, response, painter, lens);
    }
    if tool == Tool::Grasp {
        if let Some(point) = content.prop.as_ref().and_then(|prop| lens.hit(click?, &prop.soup)) {
            editor.grasp.at = Some(point);
            editor.grasp();
        }
        return "Click the prop where the hand should hold it.".into();
    }
    let Some(subject) = editor.subject() else { return String::new() };

    let gizmos = handles::gizmos(editor, &subject, tool);
    let under = |pointer: Option<Pos2>| gizmo::pick(&gizmos, lens, pointer?);
    let active = match &editor.viewport.drag {
        Some(Drag { held: Held::Hand(picked, _), .. }) => Some(picked.gizmo.role),
        _ => under(response.hover_pos()).map(|picked| picked.gizmo.role),
    };
    // Away from the view the hand is shown clean, unless a joint is selected.
    if tool != Tool::Pose || response.contains_pointer() || editor.selection.joint.is_some() {
        if tool == Tool::Pose {
            handles::paint_bones(painter, lens, &subject, editor.selection.finger());
        }
        gizmos.iter().for_each(|gizmo| gizmo.paint(painter, lens, Some(gizmo.role) == active));
    }

    if let Some(picked) = under(drag_origin(response)) {
        editor.selection.joint = picked.gizmo.role.joint().or(editor.selection.joint);
        Drag::begin(editor, Held::Hand(picked, Box::new(subject)), response, lens);
    } else if clicks_mate && active.is_none() {
        editor.select_mate();
    } else if click.is_some() && tool == Tool::Pose {
        let on_skin =
            || handles::joint_at(&subject, lens.hit(click?, &content.still.as_ref()?.hand.soup())?);
        editor.selection.joint = active.and_then(Handle::joint).or_else(on_skin);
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
