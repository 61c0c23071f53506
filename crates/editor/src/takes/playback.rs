//! A take in the viewport.

use std::sync::Arc;

use egui::{Key, Response, Ui};
use glam::Vec3;
use gripwright_authoring::CompiledLibrary;
use gripwright_model::Posed;
use gripwright_render::{Object, Scene};
use gripwright_review::StageLink;
use gripwright_runtime::internal::Rigid;
use gripwright_stage::{Replay, Stage, head_model};
use gripwright_sync::{Sample, Take};

use crate::{
    context::editor_context::EditorContext,
    play::shared_stage::{report_grab, share_stage},
    viewport::{
        navigation::navigate,
        orbit::{Orbit, ViewProjection},
    },
};

pub const REPLAY_HINT: &str = "Space: pause. Left and right arrows: one frame. Drag to orbit, scroll to zoom. Esc: back to posing.";
/// The most frames that are played in one of the window's, so that catching up does not freeze it.
const MAX_STEPS: usize = 3000;

pub struct TakePlayback {
    pub name: String,
    pub replay: Replay,
    /// Where the playhead is. The replay may be catching up with it.
    pub seconds: f64,
    pub is_playing: bool,
    orbit: Option<Orbit>,
    /// Where the stage origin had been carried to, in the last frame.
    followed: Option<Vec3>,
    /// The moment as it was before an edit, with the new grips, until the replay is back there.
    meanwhile: Option<Stage>,
}

impl TakePlayback {
    pub fn new(name: String, take: Arc<Take>, compiled: Arc<CompiledLibrary>) -> Self {
        Self {
            name,
            replay: Replay::new(take, compiled),
            seconds: 0.0,
            is_playing: true,
            orbit: None,
            followed: None,
            meanwhile: None,
        }
    }

    /// How many frames have been played at the playhead. The first is always shown.
    pub fn frames(&self) -> usize {
        self.replay.take().frames_until(self.seconds).max(1)
    }

    /// The stage that is in the viewport.
    pub fn shown(&self) -> &Stage {
        self.meanwhile.as_ref().unwrap_or(&self.replay.stage)
    }

    /// An edit sends the replay back to its start, and a long one needs several frames to return.
    fn reload(&mut self, compiled: &Arc<CompiledLibrary>) {
        let Some(before) = self.replay.reload(compiled) else { return };
        let last = self.replay.take().samples(self.frames() - 1).next();
        let stage = self.meanwhile.get_or_insert(before);
        stage.reload(compiled, None);
        if let Some(frame) = last {
            stage.step(&Sample::new(0.0, frame.head, frame.inputs));
        }
    }

    fn take_keys(&mut self, ui: &Ui) {
        let pressed = |key| ui.input(|input| input.key_pressed(key));
        // A button that has the focus takes the space bar itself.
        self.is_playing ^= pressed(Key::Space) && ui.memory(|memory| memory.focused().is_none());
        let step = isize::from(pressed(Key::ArrowRight)) - isize::from(pressed(Key::ArrowLeft));
        if step != 0 {
            let index = (self.frames() - 1).saturating_add_signed(step);
            self.seconds = self.replay.take().time_of(index);
            self.is_playing = false;
        }
    }

    /// From behind the player, with room for the props and for hands that lift them.
    fn first_view(&self, aspect: f32) -> Orbit {
        let mut orbit = Orbit::default();
        let world_from_origin = self.replay.stage.stage_origin().world_from_origin();
        orbit.look_from(world_from_origin.rotation * Vec3::new(0.0, 0.4, 1.0).normalize());
        let corners = [(-0.5, -0.6, -0.2), (0.5, -0.6, -0.2), (-0.4, 0.1, -0.5), (0.4, 0.1, -0.5)];
        orbit.frame(&corners.map(|corner| world_from_origin * Vec3::from(corner)), aspect);
        orbit
    }

    pub fn step(
        &mut self,
        cx: &EditorContext,
        link: &mut StageLink,
        ui: &Ui,
        response: &Response,
    ) -> (Scene, ViewProjection) {
        if cx.dialog.is_none() && !ui.ctx().text_edit_focused() {
            self.take_keys(ui);
        }
        let seconds = ui.input(|input| input.stable_dt.min(0.25));
        if self.is_playing {
            let length = self.replay.take().seconds();
            self.seconds = (self.seconds + f64::from(seconds)) % length.max(1e-3);
        }
        if let Some(compiled) = cx.compiled() {
            self.reload(compiled);
        }
        let from = self.replay.played();
        let frames = self.frames();
        let events = self.replay.seek(frames, MAX_STEPS);
        if self.is_playing && from > 0 && from <= frames {
            for (_, event) in events {
                report_grab(cx, None, &event);
            }
        }

        let is_behind = self.replay.played() < frames.min(self.replay.take().frames());
        self.meanwhile.take_if(|_| !is_behind);
        let head = self.replay.head().filter(|_| self.meanwhile.is_none());
        let stage = self.meanwhile.as_mut().unwrap_or(&mut self.replay.stage);
        let mut scene = share_stage(cx, link, stage, seconds, head);
        let head = head.and_then(Rigid::checked).map(|head| {
            let model = head_model(0, head).model;
            Posed::at(model, stage.world_from_tracking() * head.matrix())
        });
        // The view goes along with the play space.
        let now = stage.world_from_tracking().transform_point3(stage.stage_origin().eyes);
        let moved = now - self.followed.replace(now).unwrap_or(stage.stage_origin().eyes);
        scene.objects.extend(head.map(|posed| Object { posed, opacity: 0.12 }));

        if self.is_playing || is_behind || cx.modes.has_remote_hands() {
            ui.ctx().request_repaint();
        }
        let mut orbit = self.orbit.unwrap_or_else(|| self.first_view(response.rect.aspect_ratio()));
        orbit.target += moved;
        navigate(&mut orbit, ui, response);
        self.orbit = Some(orbit);
        (scene, orbit.projection(response.rect))
    }
}
