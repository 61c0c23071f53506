//! Lets a stage that plays stop asking for frames while nothing on it moves.

use gripwright_render::{Camera, Scene};

use crate::{context::editor_context::EditorContext, ui::thumbnails::digest};

/// For how many seconds a stage is stepped after it last moved. Short delays, such as that before a
/// prop returns to its slot, show no movement.
const TIMEOUT_S: f32 = 1.0;

#[derive(Default)]
pub struct IdleDetector {
    shown: Option<(u64, Camera)>,
    still_s: f32,
}

impl IdleDetector {
    /// Comes after the step of Play or Try. `is_at_rest` is `None` while neither runs. Input, a gamepad and a
    /// changed file each bring a frame of their own, which wakes the stage.
    pub fn keep_playing(
        &mut self,
        cx: &EditorContext,
        is_at_rest: Option<bool>,
        scene: &Scene,
        camera: Camera,
    ) {
        let Some(is_at_rest) = is_at_rest else {
            *self = Self::default();
            return;
        };
        let (seconds, is_touched) = cx.egui.input(|input| {
            let is_held = input.pointer.any_down() || !input.keys_down.is_empty();
            (input.stable_dt.min(0.25), is_held || !input.events.is_empty())
        });
        let is_busy =
            is_touched || !is_at_rest || cx.modes.is_recording || cx.modes.has_remote_hands();
        let shown = Some((digest(scene.objects.iter().map(|object| &object.posed)), camera));
        let has_moved = std::mem::replace(&mut self.shown, shown) != shown;
        self.still_s = if is_busy || has_moved { 0.0 } else { self.still_s + seconds };
        if self.still_s < TIMEOUT_S {
            cx.egui.request_repaint();
        }
    }
}
