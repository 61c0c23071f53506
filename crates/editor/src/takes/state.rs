//! Recording takes, replaying them, and turning a frame into a pose.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use gripwright_library::{AuthoredPose, Edit};
use gripwright_runtime::{Side, internal::hand_state};
use gripwright_stage::{Recorder, open_take};
use gripwright_sync::Take;

use crate::{
    action::Action,
    context::editor_context::EditorContext,
    takes::{action::TakeAction, playback::TakePlayback},
};

#[derive(Default)]
pub struct Takes {
    /// The one that Replay shows, and its name: the last that was opened, or the built-in one.
    pub last: Option<(String, Arc<Take>)>,
    pub recorder: Option<Arc<Recorder>>,
    pub playback: Option<Box<TakePlayback>>,
    /// A replay that was left, with its playhead and its view.
    paused: Option<Box<TakePlayback>>,
}

impl Takes {
    pub fn apply(&mut self, cx: &mut EditorContext, action: TakeAction) {
        match action {
            TakeAction::Replay(on) => self.set_replaying(cx, on),
            TakeAction::Open(path) => read_take(cx, path),
            TakeAction::Opened { name, take, warning } => {
                self.offer(name, take);
                self.set_replaying(cx, true);
                if let Some(warning) = warning {
                    cx.set_status(warning);
                }
            }
            TakeAction::Record(path) => self.record(cx, &path),
            TakeAction::StopRecording => self.stop_recording(cx),
            TakeAction::AddPose(side) => self.add_pose(cx, side),
        }
    }

    /// Makes it the take that Replay shows.
    pub fn offer(&mut self, name: String, take: Arc<Take>) {
        self.last = Some((name, take));
        self.playback = None;
        self.paused = None;
    }

    fn set_replaying(&mut self, cx: &EditorContext, on: bool) {
        let earlier = self.playback.take().or(self.paused.take());
        if !on {
            self.paused = earlier;
            return;
        }
        self.playback = earlier.or_else(|| {
            let (name, take) = self.last.clone()?;
            Some(Box::new(TakePlayback::new(name, take, cx.compiled()?.clone())))
        });
        cx.send(Action::Play(false));
    }

    fn record(&mut self, cx: &EditorContext, path: &Path) {
        match Recorder::create(path) {
            Ok(recorder) => self.recorder = Some(Arc::new(recorder)),
            Err(error) => return cx.show_error(error),
        }
        if !cx.modes.has_headset && !cx.modes.is_playing {
            cx.send(Action::Play(true));
        }
    }

    fn stop_recording(&mut self, cx: &EditorContext) {
        let Some(recorder) = self.recorder.take() else { return };
        match recorder.finish() {
            Err(error) => cx.show_error(error),
            Ok(0) => cx.set_status("Nothing was recorded."),
            Ok(frames) => {
                cx.send(TakeAction::Open(recorder.path().into()));
                cx.set_status(format!("Saved {frames} frames in {}.", recorder.path().display()));
            }
        }
    }

    /// Once a frame: a recording ends with whatever it records.
    pub fn update(&mut self, cx: &EditorContext) {
        let has_source = cx.modes.has_headset || cx.modes.is_playing;
        match &self.recorder {
            Some(recorder) if recorder.has_failed() || !has_source => self.stop_recording(cx),
            Some(_) => cx.egui.request_repaint_after_secs(0.2),
            None => {}
        }
    }

    fn add_pose(&mut self, cx: &EditorContext, side: Side) {
        let Some((playback, compiled)) = self.playback.as_mut().zip(cx.compiled()) else { return };
        let Some(mut state) = hand_state(playback.shown().hand(side)) else { return };
        playback.is_playing = false;
        compiled.hand_model(side).anatomy().find_contacts(&mut state.pose);
        let name = format!("{} at {:.2} s", playback.name, playback.seconds);
        cx.edit(Edit::AddPose { name, side, hand_pose: AuthoredPose::from_pose(&state.pose) });
        cx.set_status("The pose is in the library. Press Esc to edit it.");
    }
}

/// A long take needs a second or two to be read through.
fn read_take(cx: &mut EditorContext, path: PathBuf) {
    cx.start_job("Reading the take", move |_| match open_take(&path) {
        Err(error) => Action::error(error),
        Ok((take, _)) if take.frames() == 0 => {
            Action::error(format!("{}: the take has no frames", path.display()))
        }
        Ok((take, warning)) => {
            let name = path.file_stem().unwrap_or_default().to_string_lossy().into();
            TakeAction::Opened { name, take: Arc::new(take), warning }.into()
        }
    });
}
