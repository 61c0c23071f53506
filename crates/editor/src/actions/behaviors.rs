//! A behaviour that is being tried: what goes in from the desktop, and what comes out live.

use egui::{Event, Key};
use gripwright_authoring::Diagnostic;
use gripwright_behavior::internal::DebugState;
use gripwright_headset::HeadsetPreview;
use gripwright_library::{Edit, Library};
use gripwright_runtime::internal::Rigid;
use gripwright_stage::{BehaviorCommand, Devices, Stage};

use crate::{
    Editor,
    gamepad::{Gamepads, PAD_CONTROLS, Reading},
};

/// How often the graph shows what the headset plays, in seconds.
const HEADSET_INTERVAL: f32 = 1.0 / 30.0;

#[derive(Default)]
pub struct BehaviorState {
    /// The shown behaviour, while something plays it.
    pub live: Option<DebugState>,
    pub gamepad: Reading,
    gamepads: Option<Gamepads>,
    /// The behaviours that the author has been told have stopped.
    stopped: Vec<String>,
}

impl Editor {
    /// What `check` would say of the behaviours and characters.
    pub(crate) fn diagnostics(&self) -> &[Diagnostic] {
        self.compiled.as_ref().map_or(&[], |compiled| compiled.diagnostics())
    }

    /// Those of the shown behaviour and the selected character.
    pub(crate) fn shown_diagnostics(&self) -> impl Iterator<Item = &Diagnostic> {
        let owners = [self.selection.id, self.shown_behavior().map(|behavior| behavior.id)];
        self.diagnostics().iter().filter(move |diagnostic| owners.contains(&Some(diagnostic.owner)))
    }

    /// After a deletion, says what became of the behaviours that needed it. An example that is still
    /// as the starter library has it goes too, or it would fail `check` for someone who never saw it.
    pub(crate) fn see_to_behaviors(&mut self, before: &Library) -> String {
        let (after, mut said) = (self.library().clone(), String::new());
        let is_gone = |id| before.item(id).is_some() && after.item(id).is_none();
        for behavior in after.behaviors.iter().filter(|behavior| behavior.items().any(is_gone)) {
            let name = &behavior.name;
            if self.starter.behaviors.contains(behavior) {
                self.edit(Edit::Remove(behavior.id));
                said += &format!(" The example behaviour {name:?} went with it.");
            } else {
                said += &format!(" The behaviour {name:?} still needs it.");
            }
        }
        let is_broken = |library: &Library| {
            library.pointing.iter().any(|look| !library.look_diagnostics(look, None).is_empty())
        };
        if after.pointing == self.starter.pointing && is_broken(&after) && !is_broken(before) {
            self.edit(Edit::SetPointing(None));
            said += " The example of a pointing finger went with it.";
        }
        said
    }

    /// The stage on which the shown behaviour is being tried.
    pub fn tried_stage(&self) -> Option<&Stage> {
        self.viewport.trial.as_ref()?.stage.as_ref()
    }

    pub(crate) fn is_trying(&self) -> bool {
        self.tried_stage().is_some()
    }

    pub(crate) fn set_trying(&mut self, on: bool) {
        if on {
            self.set_playing(false);
            self.set_replaying(false);
        }
        if on || self.is_trying() {
            let steered = self.player().map(|character| character.id).filter(|_| on);
            self.headset.iter().for_each(|headset| headset.steer(steered));
        }
        self.run_trial(on);
    }

    /// The stage that the viewport plays.
    fn snapshot_stage(&mut self) -> Option<&mut Stage> {
        let viewport = &mut self.viewport;
        let tried = viewport.trial.as_mut().and_then(|trial| trial.stage.as_mut());
        viewport.play.as_mut().map(|play| &mut play.stage).or(tried)
    }

    /// Sets a variable or fires an event wherever the shown behaviour plays, and tries it if nowhere.
    pub(crate) fn order(&mut self, order: BehaviorCommand) {
        let Some(id) = self.shown_behavior().map(|behavior| behavior.id) else { return };
        let is_playing = self.behaviors.live.is_some() && self.viewport.playback.is_none();
        if !is_playing && !self.is_trying() && self.can_try() {
            self.set_trying(true);
        }
        self.headset.iter().for_each(|headset| headset.order(id, order.clone()));
        self.snapshot_stage().into_iter().for_each(|stage| stage.order(id, order.clone()));
    }

    /// A key that sets a variable of the behaviour that is being tried is no shortcut.
    pub(crate) fn is_for_behavior(&self, event: &Event) -> bool {
        let Event::Key { key, modifiers, .. } = event else { return false };
        let trial = self.viewport.trial.as_ref().filter(|_| self.is_trying() && !modifiers.command);
        trial.is_some_and(|trial| trial.keys(self).iter().any(|(_, keys)| keys.contains(key)))
    }

    /// None while they are meant for a text or a dialog.
    pub(crate) fn keys_down(&self) -> Vec<Key> {
        let is_taken = self.ctx.text_edit_focused() || self.dialog.is_some();
        self.ctx.input(|input| {
            input
                .keys_down
                .iter()
                .copied()
                .filter(|_| !is_taken && !input.modifiers.command)
                .collect()
        })
    }

    pub(crate) fn devices(&self, camera: Option<Rigid>) -> Devices {
        Devices {
            gamepad: PAD_CONTROLS
                .map(|control| (control, self.behaviors.gamepad.value(control)))
                .into(),
            keys: self.keys_down().into_iter().map(|key| key.name().into()).collect(),
            camera,
        }
    }

    /// Once a frame: passes on the gamepad and the keys, and looks at what plays.
    pub(crate) fn update_behaviors(&mut self) {
        let is_playing = self.headset.is_some() || self.snapshot_stage().is_some();
        let (is_heard, own) =
            (is_playing && !self.library().behaviors.is_empty(), &mut self.behaviors);
        own.gamepads = is_heard
            .then(|| own.gamepads.take().unwrap_or_else(|| Gamepads::watch(self.ctx.clone())));
        own.gamepad = own.gamepads.as_ref().map(Gamepads::reading).unwrap_or_default();
        let devices = self.devices(None);
        self.headset.iter().for_each(|headset| headset.set_devices(devices.clone()));
        self.viewport.play.iter_mut().for_each(|play| play.stage.set_devices(devices.clone()));

        let mut stopped = self.headset.as_ref().map(HeadsetPreview::stopped).unwrap_or_default();
        stopped.extend(self.snapshot_stage().into_iter().flat_map(|stage| stage.stopped()));
        if let Some(news) = stopped.iter().find(|error| !self.behaviors.stopped.contains(error)) {
            self.set_status(format!("The {news}"));
        }
        self.behaviors.stopped = stopped;

        let shown = self.shown_behavior().map(|behavior| behavior.id);
        self.behaviors.live = shown.and_then(|id| {
            let worn = self.headset.as_ref().and_then(|headset| {
                self.ctx.request_repaint_after_secs(HEADSET_INTERVAL);
                headset.watch(id)
            });
            let replayed =
                self.viewport.playback.as_ref().and_then(|playback| playback.shown().watch(id));
            replayed.or(worn).or_else(|| self.snapshot_stage()?.watch(id))
        });
    }
}
