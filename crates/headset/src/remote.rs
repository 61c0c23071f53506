//! The headset's stage and behaviours, watched and worked from another thread.

use gripwright_runtime::{Id, internal::Rigid};
use gripwright_stage::{BehaviorCommand, DebugState, Devices};

use crate::HeadsetPlay;

/// Commands wait while the headset shows nothing, and only so many are kept.
const MAX_COMMANDS: usize = 64;

#[derive(Default)]
pub(super) struct Remote {
    pub recentre: bool,
    pub steer: Option<Option<Id>>,
    pub devices: Devices,
    commands: Vec<(Id, BehaviorCommand)>,
    pub watched: Option<Id>,
    /// These are as of the last frame.
    pub watch: Option<(Id, DebugState)>,
    pub steered: Option<(Id, Rigid)>,
    pub stopped: Vec<String>,
}

impl Remote {
    pub fn send_command(&mut self, behavior: Id, command: BehaviorCommand) {
        self.commands.drain(..self.commands.len().saturating_sub(MAX_COMMANDS - 1));
        self.commands.push((behavior, command));
    }

    pub fn exchange(&mut self, play: &mut HeadsetPlay) {
        if std::mem::take(&mut self.recentre) {
            play.recentre();
        }
        let stage = &mut play.stage;
        if let Some(character) = self.steer.take() {
            stage.steer(character);
        }
        stage.set_devices(Devices { camera: None, ..self.devices.clone() });
        self.commands
            .drain(..)
            .for_each(|(behavior, command)| stage.send_command(behavior, command));
        self.watch = self.watched.and_then(|id| Some((id, stage.watch(id)?)));
        self.steered = stage.steered().and_then(|id| Some((id, stage.world_from_character(id)?)));
        self.stopped = stage.stopped().collect();
    }
}
