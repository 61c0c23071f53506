//! A stage on the desktop, as it is recorded and shown to the others in a review.

use gripwright_render::Scene;
use gripwright_review::StageLink;
use gripwright_runtime::{Input, Transform};
use gripwright_stage::{Stage, stage_scene};
use gripwright_sync::Sample;

use crate::context::editor_context::EditorContext;

/// In the play space, the head is at the stage's origin.
pub fn step_stage(
    cx: &EditorContext,
    link: &mut StageLink,
    stage: &mut Stage,
    seconds: f32,
    inputs: [Input; 2],
    sticks: [[f32; 2]; 2],
) -> Scene {
    let head = Some(stage.stage_origin().world_from_origin().transform());
    let mut sample = Sample::new(seconds, head, inputs);
    sample.sticks = sticks;
    link.record(stage, &sample);
    for event in stage.step(&sample) {
        report_grab(cx, None, &event);
    }
    share_stage(cx, link, stage, seconds, head)
}

pub fn share_stage(
    cx: &EditorContext,
    link: &mut StageLink,
    stage: &mut Stage,
    seconds: f32,
    head: Option<Transform>,
) -> Scene {
    for (name, event) in link.share(stage, seconds, head) {
        report_grab(cx, Some(&name), &event);
    }
    let mut scene = stage_scene(stage);
    link.add_to_scene(&mut scene);
    scene
}

/// `peer` is the name of somebody else in a review.
pub fn report_grab(cx: &EditorContext, peer: Option<&str>, event: &gripwright_stage::Event) {
    let gripwright_stage::Event::Grab(side, grip) = event else { return };
    cx.set_status(match peer {
        Some(name) => format!("{name} took {grip}."),
        None => format!("The {side} hand took {grip}."),
    });
}
