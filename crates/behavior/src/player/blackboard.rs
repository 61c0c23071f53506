//! What a playing behaviour shares with its script.

use std::sync::Arc;

use glam::Vec3;
use gripwright_runtime::{Id, internal::Rigid};

use super::{fixed_vec::FixedVec, program::Program};
use crate::{BonePose, Character, graph::MAX_DEPTH};

/// How many events can wait for one step.
pub(crate) const MAX_EVENTS: usize = 64;

pub(crate) type Events = FixedVec<Arc<str>, MAX_EVENTS>;

#[derive(Clone, Debug)]
pub(crate) struct Blackboard {
    pub program: Arc<Program>,
    pub values: Vec<f32>,
    /// The active nodes, from the root down.
    pub path: FixedVec<usize, MAX_DEPTH>,
    /// The events that no machine has handled yet, and those that were fired in this step.
    pub waiting: Events,
    pub fired: Events,
    pub seconds: f32,
    pub camera_forward: Vec3,
    pub world_from_model: Rigid,
    pub skeleton: Character,
    pub bones: Vec<BonePose>,
    /// The last line that the script printed.
    pub printed: Option<String>,
}

impl Default for Blackboard {
    fn default() -> Self {
        Self::new(Program::default(), Character::new(Id(0), ""))
    }
}

impl Blackboard {
    pub fn new(program: Program, skeleton: Character) -> Self {
        Self {
            values: program.variables.iter().map(|variable| variable.initial).collect(),
            program: Arc::new(program),
            path: FixedVec::default(),
            waiting: FixedVec::default(),
            fired: FixedVec::default(),
            seconds: 0.0,
            camera_forward: Vec3::NEG_Z,
            world_from_model: Rigid::IDENTITY,
            bones: skeleton.rest().to_vec(),
            skeleton,
            printed: None,
        }
    }

    /// Keeps it within its range. A value that is not a number changes nothing.
    pub fn set(&mut self, variable: usize, value: f32) {
        let [low, high] = self.program.variables[variable].range;
        if !value.is_nan() {
            self.values[variable] = value.clamp(low, high);
        }
    }

    /// Says whether there was room for it.
    pub fn fire(&mut self, event: Arc<str>) -> bool {
        let has_room = self.waiting.len() < MAX_EVENTS;
        if has_room {
            if self.fired.len() < MAX_EVENTS {
                self.fired.push(event.clone());
            }
            self.waiting.push(event);
        }
        has_room
    }

    pub fn is_active(&self, name: &str) -> bool {
        self.path.iter().any(|&node| self.program.nodes[node].name == name)
    }
}
