//! The stage in an OpenXR headset, and authoring from inside it.
//!
//! The headset's thread never changes the library and never waits for its owner. It is shown a
//! [`HeadsetSnapshot`], and sends back [`HeadsetCommand`]s.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use glam::Vec3;
use gripwright_review::{LiveOptions, StageLink};
use gripwright_runtime::{Id, Side, internal::Rigid};
use gripwright_stage::{
    BehaviorCommand, DebugState, Devices, Event, Stage, StageOrigin, headset_scene, see_past_wall,
};
use gripwright_sync::Sample;
use gripwright_xr::{Frame, FrameOutput, Headset, Status};
use image::RgbaImage;

use crate::{
    Authoring, HeadsetCommand, HeadsetSnapshot, hand_input, placement::Placement, remote::Remote,
};

/// How long to wait for the head's pose before setting the stage at the origin, in seconds.
const TIMEOUT: f32 = 2.0;

/// What the headset's thread reports.
#[derive(Clone, Debug)]
pub enum HeadsetEvent {
    Status(Status),
    /// The stage is set, or set again: each prop's name, and the point of tracking space at which a squeeze takes it.
    Ready(Vec<(String, Vec3)>),
    Stage(Event),
    /// The same, by somebody else in a review, with their name.
    Peer(String, Event),
    /// It must be counted in [`HeadsetSnapshot::answers`], whatever comes of it.
    Command(HeadsetCommand),
}

/// All that happens in the headset, apart from OpenXR.
pub struct HeadsetPlay {
    pub stage: Stage,
    pub authoring: Authoring,
    stage_link: StageLink,
    placement: Placement,
}

impl HeadsetPlay {
    pub fn new(snapshot: &HeadsetSnapshot, stage_origin: StageOrigin) -> Self {
        let mut stage = Stage::new(snapshot.compiled.clone(), stage_origin);
        stage.start_physics();
        let stage_link = StageLink::on_foot(stage_origin);
        Self {
            stage,
            authoring: Authoring::new(snapshot),
            stage_link,
            placement: Placement::default(),
        }
    }

    /// Sets recording, the review and the network loopback. Says whether a new seat has moved the
    /// props.
    pub fn set_live_options(&mut self, live: LiveOptions) -> bool {
        self.stage_link.live = live;
        self.stage_link.take_seat(&mut self.stage)
    }

    /// Sets the stage round the head in the next frame. If the headset is not worn then, the stage is
    /// set once more when it is.
    pub fn recentre(&mut self) {
        self.placement.recentre_until_worn();
    }

    fn ready(&self) -> HeadsetEvent {
        let tracking_from_world = self.stage.world_from_tracking().inverse();
        let points = (self.stage.grab_points())
            .map(|(name, point)| (name.into(), tracking_from_world.transform_point3(point)));
        HeadsetEvent::Ready(points.collect())
    }

    /// Says whether the stage was set again.
    fn place_stage(&mut self, frame: &Frame) -> bool {
        if self.authoring.take_recentre() {
            self.placement.recentre();
        }
        let Some(head) = self.placement.follow(frame, self.stage_link.standing()) else {
            return false;
        };
        self.stage_link.recentre(&mut self.stage, StageOrigin::at_head(head));
        self.authoring.recentre(head);
        true
    }

    pub fn step(
        &mut self,
        snapshot: &HeadsetSnapshot,
        frame: &Frame,
        report: &mut dyn FnMut(HeadsetEvent),
    ) -> FrameOutput {
        if self.place_stage(frame) {
            report(self.ready());
        }
        let Self { stage, authoring, stage_link, placement } = self;
        for (side, controller) in Side::ALL.into_iter().zip(&frame.controllers) {
            if let Some(profile) = controller.profile {
                stage.set_controller(side, profile);
            }
            // The secondary button supplies the value that a game would.
            stage.set_game_value(side, stage.hand(side).controls().secondary.into());
        }
        let inputs = authoring.step(stage, snapshot, frame);
        let head = frame.head.map(|head| hand_input::rigid(head).transform());
        let mut sample = Sample::new(frame.seconds, head, inputs);
        sample.sticks = frame
            .controllers
            .map(|controller| controller.controls.unwrap_or_default().stick.into());
        for side in Side::ALL.into_iter().filter(|&side| authoring.has_stick(side)) {
            sample.sticks[side as usize] = [0.0; 2];
        }
        if authoring.has_stick(Side::Right) {
            stage.cancel_teleport();
        }
        stage_link.record(stage, &sample);
        for event in stage.step(&sample) {
            if let Event::Grab(side, _) = event
                && let Some(grip) = stage.hand(side).held()
            {
                authoring.notice_grab(side, grip, snapshot);
                placement.settle();
            }
            report(HeadsetEvent::Stage(event));
        }
        stage_link
            .share(stage, frame.seconds, head)
            .into_iter()
            .map(|(name, event)| HeadsetEvent::Peer(name, event))
            .for_each(&mut *report);
        let (commands, haptic) = authoring.take_results();
        commands.into_iter().map(HeadsetEvent::Command).for_each(report);
        let mut scene = headset_scene(stage);
        see_past_wall(&mut scene, stage.world_from_head().position);
        stage_link.add_to_scene(&mut scene);
        let world_from_tracking = stage.world_from_tracking();
        authoring.add_to_scene(&mut scene, snapshot, world_from_tracking);
        FrameOutput { scene, world_from_tracking, haptic }
    }
}

/// Dropping it ends the session.
pub struct HeadsetPreview {
    headset: Headset,
    newest: Arc<Mutex<Arc<HeadsetSnapshot>>>,
    live: Arc<Mutex<LiveOptions>>,
    remote: Arc<Mutex<Remote>>,
    base: Arc<Mutex<Vec3>>,
}

impl HeadsetPreview {
    /// Returns at once. `report` is called from the headset's thread, and must not wait.
    pub fn start(
        snapshot: HeadsetSnapshot,
        live: LiveOptions,
        mut report: impl Fn(HeadsetEvent) + Clone + Send + 'static,
    ) -> Self {
        let newest = Arc::new(Mutex::new(Arc::new(snapshot)));
        let live = Arc::new(Mutex::new(live));
        let inbox = newest.clone();
        let wanted = live.clone();
        let report_status = report.clone();
        let base = Arc::new(Mutex::new(Vec3::ZERO));
        let last_base = base.clone();
        let mut play: Option<HeadsetPlay> = None;
        let mut waited: f32 = 0.0;
        let remote = Arc::new(Mutex::new(Remote::default()));
        let remote_there = remote.clone();
        let step = move |frame: &Frame| {
            let snapshot = inbox.lock().unwrap_or_else(PoisonError::into_inner).clone();
            waited += frame.seconds;
            if play.is_none() && frame.head.is_none() && waited < TIMEOUT {
                return FrameOutput::default();
            }
            let is_new = play.is_none();
            let play = play.get_or_insert_with(|| {
                let stage_origin = frame.head.map(hand_input::rigid).map(StageOrigin::at_head);
                HeadsetPlay::new(&snapshot, stage_origin.unwrap_or_default())
            });
            let live = wanted.lock().unwrap_or_else(PoisonError::into_inner).clone();
            if play.set_live_options(live) | is_new {
                report(play.ready());
            }
            remote_there.lock().unwrap_or_else(PoisonError::into_inner).exchange(play);
            let reply = play.step(&snapshot, frame, &mut report);
            *last_base.lock().unwrap_or_else(PoisonError::into_inner) = play.stage.player_base();
            reply
        };
        let on_status = move |status: &Status| report_status(HeadsetEvent::Status(status.clone()));
        Self { headset: Headset::start(step, on_status), newest, live, remote, base }
    }

    /// Shows a newer state of the library from the next frame on.
    pub fn show(&self, snapshot: HeadsetSnapshot) {
        let mut snapshot = Arc::new(snapshot);
        // The old one is freed once the lock has been let go.
        std::mem::swap(
            &mut *self.newest.lock().unwrap_or_else(PoisonError::into_inner),
            &mut snapshot,
        );
    }

    /// Sets recording, the review and the network loopback, from the next frame on.
    pub fn set_live_options(&self, live: LiveOptions) {
        *self.live.lock().unwrap_or_else(PoisonError::into_inner) = live;
    }

    fn remote(&self) -> MutexGuard<'_, Remote> {
        self.remote.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// As [`HeadsetPlay::recentre`].
    pub fn recentre(&self) {
        self.remote().recentre = true;
    }

    /// This and the next two are as the stage's, from the next frame on. The camera is always the head.
    pub fn steer(&self, character: Option<Id>) {
        self.remote().steer = Some(character);
    }

    pub fn set_devices(&self, devices: Devices) {
        self.remote().devices = devices;
    }

    pub fn send_command(&self, behavior: Id, command: BehaviorCommand) {
        self.remote().send_command(behavior, command);
    }

    /// One behaviour is watched at a time, so asking for another gives `None` until the next frame.
    pub fn watch(&self, behavior: Id) -> Option<DebugState> {
        let mut remote = self.remote();
        remote.watched = Some(behavior);
        remote.watch.clone().filter(|watch| watch.0 == behavior).map(|watch| watch.1)
    }

    pub fn steered(&self) -> Option<Id> {
        self.steered_place().map(|place| place.0)
    }

    /// The character that is steered, and where it is.
    pub fn steered_place(&self) -> Option<(Id, Rigid)> {
        self.remote().steered
    }

    /// As [`Stage::stopped`].
    pub fn stopped(&self) -> Vec<String> {
        self.remote().stopped.clone()
    }

    /// Where the player's base was in the world, in the last frame.
    pub fn player_base(&self) -> Vec3 {
        *self.base.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn status(&self) -> Status {
        self.headset.status()
    }

    /// As [`Headset::frames`].
    pub fn frames(&self) -> u64 {
        self.headset.frames()
    }

    /// As [`Headset::view`].
    pub fn view(&self) -> Option<Arc<RgbaImage>> {
        self.headset.view()
    }
}
