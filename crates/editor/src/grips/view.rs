//! The selected grip, pose, prop or rig in the viewport.

use egui::{Align2, Painter, Response, Ui, vec2};
use gripwright_render::Scene;

use crate::{
    context::editor_context::EditorContext,
    grips::{
        content::Content,
        pointer::{HandTools, use_tool},
    },
    viewport::{
        action::View,
        captions::caption,
        navigation::{compass, navigate},
        orbit::ViewProjection,
        state::{NAVIGATION, Viewport, ground_below},
    },
};

pub fn show_selection(
    cx: &EditorContext,
    viewport: &mut Viewport,
    tools: &mut HandTools,
    ui: &Ui,
    response: &Response,
    painter: &Painter,
) -> (Scene, ViewProjection) {
    let content = Content::of(cx);
    let palm = content.preview.as_ref().and_then(|preview| {
        viewport.orbit.projection(response.rect).project(preview.world_from_palm.position)
    });
    if palm.is_some_and(|palm| response.rect.shrink(40.0).contains(palm)) {
        viewport.wanted_view.take_if(|view| *view == View::KeepInSight);
    }
    let is_current = cx.session.is_compiled();
    if let Some((view, (points, direction))) = viewport
        .wanted_view
        .filter(|_| is_current)
        .and_then(|view| Some((view, content.framing(cx, view)?)))
    {
        if view == View::Default {
            viewport.orbit.look_from(direction);
            viewport.ground = ground_below(&points, content.prop.as_deref());
        }
        viewport.orbit.frame(&points, response.rect.aspect_ratio());
        viewport.wanted_view = None;
    }

    let projection = viewport.orbit.projection(response.rect);
    let hint = match (&content.rig, cx.selected_rig()) {
        (Some(view), Some(rig)) => view.interact(cx, rig, response, painter, &projection),
        _ => use_tool(cx, tools, &content, response, painter, &projection),
    };
    let hint = if tools.is_dragging() { hint } else { format!("{hint} {NAVIGATION}") };
    if std::mem::replace(&mut viewport.hint, hint) != viewport.hint {
        ui.ctx().request_repaint();
    }
    if !tools.is_dragging() {
        navigate(&mut viewport.orbit, ui, response);
    }
    compass(&mut viewport.orbit, ui, painter, response.rect);
    if let Some(text) = empty_state(cx, &content) {
        caption(painter, response.rect.center_top() + vec2(0.0, 28.0), Align2::CENTER_TOP, text);
    }
    if let Some(text) = content.seat.and_then(|_| aim_caption(cx)) {
        caption(
            painter,
            response.rect.center_bottom() - vec2(0.0, 16.0),
            Align2::CENTER_BOTTOM,
            text,
        );
    }
    (content.scene(cx, viewport.ground, &mut tools.tinter, tools.ghost.take()), projection)
}

fn aim_caption(cx: &EditorContext) -> Option<String> {
    let measured = cx.checks().measured(cx.selection.id?, cx.selection.side)?;
    Some(match measured.aim {
        Some(metrics) => format!("The prop is {metrics}."),
        None => "The prop has no aim, so the hand is not turned.".into(),
    })
}

fn empty_state(cx: &EditorContext, content: &Content) -> Option<String> {
    let side = cx.selection.side;
    match (cx.session.compile_error(), cx.selected_prop()) {
(Some(cause), _) => Some(format!("{cause}\nFix this under Hands, on the left.")),
_ if cx.compiled().is_none() => None,
        _ if cx.selected_behavior().is_some() => {
            Some("Nothing plays this behaviour. Choose a hand under Plays on, or give it to a character.".into())
        }
        (_, Some(prop)) if content.prop.is_none() => {
            let error = cx.models()
                .is_read(&prop.model)
                .then(|| cx.models().prop(prop).err())??;
            Some(format!("{error}\nSelect the prop and choose Replace model. Its grips are kept."))
        }
        (_, Some(_)) if content.preview.is_none() && cx.selected_item().is_some() => {
            Some(format!(
                "This grip has no {side} hand yet. Press M to mirror the {}, or click the prop.",
                side.other()
            ))
        }
        (_, Some(_)) if content.preview.is_none() && cx.selection.part.is_none() => {
            Some("Click the prop where a hand should hold it.".into())
        }
        _ if content.preview.as_ref().is_some_and(|preview| {
            preview.hand.model.primitives().all(|(_, part)| part.triangles.is_empty())
        }) =>
        {
            Some(
                "These hands have bones but no skin. Point at the view to see their joints.".into(),
            )
        }
        _ => None,
    }
}
