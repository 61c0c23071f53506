//! Recording takes, replaying them, and turning a frame into a pose.

use std::{path::Path, sync::Arc};

use gripwright_library::{AuthoredPose, Edit};
use gripwright_runtime::{Side, internal::hand_state};
use gripwright_stage::{Recorder, open_take};
use gripwright_sync::Take;

use super::FilePurpose;
use crate::{Editor, jobs::finish, viewport::TakePlayback};

#[derive(Default)]
pub struct Takes {
    /// The one that Replay shows, and its name: the last that was opened, or the built-in one.
    pub last: Option<(String, Arc<Take>)>,
    pub recorder: Option<Arc<Recorder>>,
    /// A replay that was left, with its playhead and its view.
    parked: Option<Box<TakePlayback>>,
}

impl Editor {
    /// Gives Replay something to show before any take has been opened.
    pub fn offer_take(&mut self, name: &str, take: Take) {
        (self.takes.last, self.viewport.playback) = (Some((name.into(), Arc::new(take))), None);
        self.takes.parked = None;
    }

    pub(crate) fn set_replaying(&mut self, on: bool) {
        let earlier = self.viewport.playback.take().or(self.takes.parked.take());
        if !on {
            return self.takes.parked = earlier;
        }
        let fresh = || {
            let ((name, take), compiled) =
                self.takes.last.clone().zip(self.compiled.clone().ok())?;
            Some(Box::new(TakePlayback::new(name, take, compiled)))
        };
        self.viewport.playback = earlier.or_else(fresh);
        self.viewport.play = None;
    }

    /// A long take needs a second or two to be read through.
    pub(crate) fn open_take(&mut self, path: &Path) {
        let path = path.to_owned();
        self.start_job("Reading the take", move |_| {
            let opened = open_take(&path);
            finish(move |editor| match opened {
                Err(error) => editor.show_error(error),
                Ok((take, _)) if take.frames() == 0 => {
                    editor.show_error(format_args!("{}: the take has no frames", path.display()));
                }
                Ok((take, warning)) => {
                    editor
                        .offer_take(&path.file_stem().unwrap_or_default().to_string_lossy(), take);
                    editor.set_replaying(true);
                    warning.into_iter().for_each(|warning| editor.set_status(warning));
                }
            })
        });
    }

    pub(crate) fn set_recording(&mut self, on: bool) {
        let Some(recorder) = self.takes.recorder.take() else {
            return on
                .then_some(FilePurpose::Record)
                .into_iter()
                .for_each(|purpose| self.ask_for_file(purpose));
        };
        match recorder.finish() {
            Err(error) => self.show_error(error),
            Ok(0) => self.set_status("Nothing was recorded."),
            Ok(frames) => {
                self.open_take(recorder.path());
                self.set_status(format!("Saved {frames} frames in {}.", recorder.path().display()));
            }
        }
    }

    pub(crate) fn record_to(&mut self, path: &Path) {
        match Recorder::create(path) {
            Ok(recorder) => self.takes.recorder = Some(Arc::new(recorder)),
            Err(error) => return self.show_error(error),
        }
        if self.headset.is_none() && self.viewport.play.is_none() {
            self.set_playing(true);
        }
    }

    /// A recording ends with whatever it records.
    pub(crate) fn watch_recording(&mut self) {
        let has_source = self.headset.is_some() || self.viewport.play.is_some();
        match &self.takes.recorder {
            Some(recorder) if recorder.has_failed() || !has_source => self.set_recording(false),
            Some(_) => self.ctx.request_repaint_after_secs(0.2),
            None => {}
        }
    }

    /// Adds a hand's shape in the frame that is shown as a free pose.
    pub(crate) fn pose_from_take(&mut self, side: Side) {
        let (Some(playback), Ok(compiled)) = (&mut self.viewport.playback, &self.compiled) else {
            return;
        };
        let Some(mut state) = hand_state(playback.shown().hand(side)) else { return };
        playback.is_playing = false;
        compiled.hand_model(side).anatomy().find_contacts(&mut state.pose);
        let name = format!("{} at {:.2} s", playback.name, playback.seconds);
        self.edit(Edit::AddPose { name, side, posture: AuthoredPose::from_pose(&state.pose) });
        self.set_status("The pose is in the library. Press Esc to edit it.");
    }
}
