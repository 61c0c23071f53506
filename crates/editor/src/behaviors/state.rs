//! A behaviour that is being tried: what goes in from the desktop, and what comes out live.

use egui::Key;
use gripwright_headset::HeadsetPreview;
use gripwright_stage::{BehaviorCommand, Stage};

use crate::{
    action::Action,
    behaviors::{
        action::BehaviorAction,
        adding::add_behavior,
        preview::{BehaviorPreview, read_devices},
        scripts::{open_script, set_script, take_script, write_script},
    },
    context::editor_context::EditorContext,
    gamepad::{Gamepads, Reading},
    takes::action::TakeAction,
    viewport::action::{CameraAction, View},
};

/// How often the graph shows what the headset plays, in seconds.
const HEADSET_INTERVAL: f32 = 1.0 / 30.0;

#[derive(Default)]
pub struct Behaviors {
    /// There is one while a behaviour or a character is shown on its own.
    pub preview: Option<Box<BehaviorPreview>>,
    pub gamepad: Reading,
    gamepads: Option<Gamepads>,
    /// The behaviours that the author has been told have stopped.
    stopped: Vec<String>,
}

/// The other places where a behaviour may be playing.
pub struct OtherStages<'a> {
    pub headset: Option<&'a HeadsetPreview>,
    pub play: Option<&'a mut Stage>,
    pub replay: Option<&'a Stage>,
}

impl Behaviors {
    pub fn apply(
        &mut self,
        cx: &mut EditorContext,
        others: OtherStages<'_>,
        action: BehaviorAction,
    ) {
        match action {
            BehaviorAction::Add => add_behavior(cx),
            BehaviorAction::Try(true) if cx.modes.is_on_stage() => {
                cx.send(Action::Play(false));
                cx.send(TakeAction::Replay(false));
                cx.send(BehaviorAction::Try(true));
            }
            BehaviorAction::Try(on) => self.set_trying(cx, others.headset, on),
            BehaviorAction::Send(command) => self.send(cx, others, command),
            BehaviorAction::SetScript(id, script) => set_script(cx, id, script),
            BehaviorAction::WriteScript(id, path) => write_script(cx, id, &path),
            BehaviorAction::DropScript(path) => take_script(cx, &path),
            BehaviorAction::OpenScript(path) => open_script(cx, &path),
        }
    }

    /// The stage on which the shown behaviour is being tried.
    pub fn tried_stage(&self) -> Option<&Stage> {
        self.preview.as_ref()?.stage.as_ref()
    }

    fn tried_stage_mut(&mut self) -> Option<&mut Stage> {
        self.preview.as_mut()?.stage.as_mut()
    }

    /// The keys that set its variables while it is tried.
    pub fn taken_keys(&self, cx: &EditorContext) -> Vec<Key> {
        let running = self.preview.iter().filter(|preview| preview.stage.is_some());
        running.flat_map(|preview| preview.keys(cx)).flat_map(|(_, keys)| keys).collect()
    }

    fn set_trying(&mut self, cx: &EditorContext, headset: Option<&HeadsetPreview>, on: bool) {
        if on {
            self.follow_selection(cx, headset);
        }
        if let Some(headset) = headset.filter(|_| on || self.tried_stage().is_some()) {
            headset.steer(cx.player().map(|character| character.id).filter(|_| on));
        }
        if let Some(preview) = &mut self.preview {
            let behavior = cx.shown_behavior().map(|behavior| behavior.id);
            preview.stage =
                cx.compiled().filter(|_| on).map(|compiled| preview.set_stage(compiled, behavior));
        }
    }

    /// Keeps the preview to what is selected. It goes on running only for the same hand or character.
    pub fn follow_selection(&mut self, cx: &EditorContext, headset: Option<&HeadsetPreview>) {
        let actor = cx.actor().filter(|_| !cx.modes.is_on_stage());
        if self.preview.as_ref().map(|preview| preview.actor) != actor {
            self.set_trying(cx, headset, false);
            self.preview = actor.map(|actor| Box::new(BehaviorPreview::new(actor)));
            if actor.is_some() {
                cx.send(CameraAction::Frame(View::Default));
            }
        }
    }

    fn send(&mut self, cx: &EditorContext, others: OtherStages<'_>, command: BehaviorCommand) {
        let Some(id) = cx.shown_behavior().map(|behavior| behavior.id) else { return };
        let is_playing = cx.live.is_some() && !cx.modes.is_replaying;
        if !is_playing && !cx.modes.is_trying && cx.can_try() {
            cx.send(BehaviorAction::Try(true));
            return cx.send(BehaviorAction::Send(command));
        }
        if let Some(headset) = others.headset {
            headset.send_command(id, command.clone());
        }
        if let Some(stage) = others.play.or(self.tried_stage_mut()) {
            stage.send_command(id, command);
        }
    }

    /// Once a frame: passes on the gamepad and the keys, and looks at what plays.
    pub fn update(&mut self, cx: &mut EditorContext, others: OtherStages<'_>) {
        let OtherStages { headset, mut play, replay } = others;
        let is_playing = headset.is_some() || play.is_some() || self.tried_stage().is_some();
        if is_playing && !cx.library().behaviors.is_empty() {
            self.gamepads.get_or_insert_with(|| Gamepads::watch(cx.egui.clone()));
        } else {
            self.gamepads = None;
        }
        self.gamepad = self.gamepads.as_ref().map(Gamepads::reading).unwrap_or_default();
        let devices = read_devices(cx, &self.gamepad, None);
        if let Some(headset) = headset {
            headset.set_devices(devices.clone());
        }
        if let Some(stage) = &mut play {
            stage.set_devices(devices);
        }

        let desktop = play.as_deref().or(self.tried_stage());
        let mut stopped = headset.map(HeadsetPreview::stopped).unwrap_or_default();
        stopped.extend(desktop.into_iter().flat_map(Stage::stopped));
        if let Some(error) = stopped.iter().find(|error| !self.stopped.contains(error)) {
            cx.set_status(format!("The {error}"));
        }
        cx.live = cx.shown_behavior().and_then(|behavior| {
            let in_headset = headset.and_then(|headset| {
                cx.egui.request_repaint_after_secs(HEADSET_INTERVAL);
                headset.watch(behavior.id)
            });
            let replayed = replay.and_then(|stage| stage.watch(behavior.id));
            replayed.or(in_headset).or_else(|| desktop?.watch(behavior.id))
        });
        self.stopped = stopped;
    }
}
