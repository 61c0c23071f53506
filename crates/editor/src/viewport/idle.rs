//! Lets a stage that plays stop asking for frames while nothing on it moves.

use gripwright_render::{Camera, Scene};

use crate::{Editor, thumbnails::digest};

/// For how many of its seconds a stage is stepped after the last sign of life. Short delays, such as
/// that of a prop on its way home, show nothing until they are over.
const TIMEOUT_S: f32 = 1.0;

#[derive(Default)]
pub struct IdleDetector {
    shown: Option<(u64, Camera)>,
    still_s: f32,
}

/// Comes after the step of Play or Try. Input, a gamepad and a changed file each bring a frame of
/// their own, which wakes the stage.
pub fn keep_playing(editor: &mut Editor, scene: &Scene, camera: Camera) {
    let played = editor.viewport.play.as_ref().map(|play| play.stage.is_at_rest());
    let Some(is_at_rest) = played.or_else(|| editor.viewport.trial.as_ref()?.is_at_rest()) else {
        return editor.viewport.rest = IdleDetector::default();
    };
    let (seconds, is_touched) = editor.ctx.input(|input| {
        let is_held = input.pointer.any_down() || !input.keys_down.is_empty();
        (input.stable_dt.min(0.25), is_held || !input.events.is_empty())
    });
    let is_busy =
        is_touched || !is_at_rest || editor.takes.recorder.is_some() || editor.review.is_live();
    let shown = Some((digest(scene.objects.iter().map(|object| &object.posed)), camera));
    let rest = &mut editor.viewport.rest;
    let has_moved = std::mem::replace(&mut rest.shown, shown) != shown;
    rest.still_s = if is_busy || has_moved { 0.0 } else { rest.still_s + seconds };
    if rest.still_s < TIMEOUT_S {
        editor.ctx.request_repaint();
    }
}
