//! One behaviour, playing on one character or hand.

mod blackboard;
mod blend_stack;
mod body;
mod debug_state;
mod fingers;
mod fixed_vec;
mod motion;
mod program;
mod reload;
mod step;

use std::sync::Arc;

pub(crate) use blackboard::Blackboard;
use blend_stack::BlendStack;
use body::{Body, Clips, joint_skeleton};
pub use debug_state::{Blend, DebugNode, DebugState, watch};
use fingers::Fingers;
use gripwright_runtime::{
    Hand, Transform,
    internal::{Rigid, shape_fingers, usable_seconds},
};
use program::{Moment, Program};

use crate::{Behavior, BonePose, Character, Input, ScriptError, script::Runner};

/// A [`Behavior`] that is playing on a character or a hand.
///
/// It enters its root in the first step. A node whose pose, grip or clip is missing plays nothing. A
/// step allocates only in a script. A clone goes on exactly as the original does, with a copy of all
/// that its script has stored.
#[derive(Clone, Debug)]
pub struct Player {
    blackboard: Blackboard,
    clips: Arc<Clips>,
    body: Body,
    mix: BlendStack,
    /// The share of each variable's range that its controls last stood for.
    shares: Vec<Option<f32>>,
    /// For how many seconds each condition has held.
    timers: Vec<f32>,
    /// Whether a variable was set since the last step, or that step entered a node.
    has_changed: bool,
    script: Runner,
    error: Option<ScriptError>,
}

impl Player {
    /// Plays on a character, which starts at the origin. Poses and grips shape the fingers of any
    /// hands that its skeleton has.
    pub fn on_character(behavior: &Behavior, character: &Character) -> Self {
        Self::with_clips(behavior, character, &Clips::default())
    }

    fn with_clips(behavior: &Behavior, character: &Character, known: &Clips) -> Self {
        let (program, plays) = Program::new(&behavior.data.graph);
        let clips = Clips::new(&plays, &program, character, known);
        let body = Body::character(&plays, &program, &behavior.pack, character);
        Self::new(behavior, Blackboard::new(program, character.clone()), clips, body)
    }

    /// Plays on a hand, through [`step_hand`](Self::step_hand). Its bones are the hand's joints, by
    /// `Joint as usize`, and its model space is the palm's frame.
    pub fn on_hand(behavior: &Behavior, hand: &Hand) -> Self {
        let (program, plays) = Program::new(&behavior.data.graph);
        let fingers = Fingers::new(&plays, &program, &behavior.pack, hand);
        let body = Body::Hand(hand.side(), Arc::new(fingers));
        Self::new(behavior, Blackboard::new(program, joint_skeleton()), Clips::default(), body)
    }

    fn new(behavior: &Behavior, blackboard: Blackboard, clips: Clips, body: Body) -> Self {
        Self {
            clips: Arc::new(clips),
            body,
            mix: BlendStack::default(),
            shares: vec![None; blackboard.values.len()],
            timers: vec![0.0; blackboard.program.conditions.len()],
            has_changed: true,
            script: Runner::new(behavior.data.script.clone()),
            error: None,
            blackboard,
        }
    }

    /// Moves on by `seconds`. A time that is negative or not finite counts as none.
    pub fn step(&mut self, seconds: f32, input: &Input) {
        self.step_with(seconds, input, None);
    }

    /// Moves on by `seconds` and shapes the hand's fingers. Call it after the hand's own update. The
    /// hand keeps hold of its prop.
    pub fn step_hand(&mut self, seconds: f32, input: &Input, hand: &mut Hand) {
        let was_playing = self.error.is_none();
        self.step_with(seconds, input, Some(hand));
        if was_playing && self.error.is_some() {
            self.leave(hand);
        }
    }

    fn step_with(&mut self, seconds: f32, input: &Input, hand: Option<&mut Hand>) {
        self.blackboard.fired.clear();
        if self.error.is_none() {
            self.blackboard.seconds = usable_seconds(seconds);
            self.error = self.run(input, hand).err();
        }
        if self.error.is_some() {
            // It may have stopped for the memory that it holds.
            self.script = Runner::new(None);
        }
    }

    /// Gives a hand its own fingers and layers back. Call it when the behaviour ends.
    pub fn leave(&self, hand: &mut Hand) {
        if let Body::Hand(_, fingers) = &self.body {
            fingers.drive_layers(&BlendStack::default(), &self.blackboard.values, hand);
            shape_fingers(hand, None);
        }
    }

    /// What stopped it. A character then stays as it was, and a hand has its own fingers back.
    pub fn error(&self) -> Option<&ScriptError> {
        self.error.as_ref()
    }

    /// Whether further steps with the same input would change nothing. It is never so while a clip
    /// runs, or an active node calls its script in every step.
    pub fn is_at_rest(&self) -> bool {
        let Blackboard { program, values, path, waiting, .. } = &self.blackboard;
        let is_called = |&node: &usize| {
            let callbacks = program.nodes[node].callbacks;
            callbacks[Moment::PreUpdate as usize].or(callbacks[Moment::Generate as usize]).is_some()
        };
        let is_still = |entry: &blend_stack::BlendEntry| {
            self.clips.of(entry.leaf).is_none_or(|head| head.is_still(&entry.head, values))
        };
        let mut timers = program.conditions.iter().zip(&self.timers);
        self.error.is_some()
            || (!self.has_changed
                && waiting.is_empty()
                && matches!(&self.mix.entries[..], [entry] if is_still(entry))
                && !path.iter().any(is_called)
                && !timers
                    .any(|(condition, &timer)| condition.holds(values) && timer < condition.for_s))
    }

    /// Each variable's name and value.
    pub fn variables(&self) -> impl Iterator<Item = (&str, f32)> {
        let names = self.blackboard.program.variables.iter().map(|variable| variable.name.as_str());
        names.zip(self.blackboard.values.iter().copied())
    }

    /// A variable's value.
    pub fn variable(&self, name: &str) -> Option<f32> {
        Some(self.blackboard.values[self.blackboard.program.variable(name)?])
    }

    /// Sets a variable, within its range, and says whether there is one of that name. One that is
    /// bound to a control keeps the value until the control moves.
    pub fn set_variable(&mut self, name: &str, value: f32) -> bool {
        let Some(index) = self.blackboard.program.variable(name) else { return false };
        self.has_changed |= self.blackboard.values[index] != value;
        self.blackboard.set(index, value);
        true
    }

    /// Fires an event for the next step. Says whether the graph names it, and fewer than 64 were
    /// waiting.
    pub fn fire(&mut self, event: &str) -> bool {
        self.blackboard.program.event(event).is_some_and(|event| self.blackboard.fire(event))
    }

    /// The events that clips and the script fired in the last step, and any fired since.
    pub fn events(&self) -> impl Iterator<Item = &str> {
        self.blackboard.fired.iter().map(|event| &**event)
    }

    /// The names of the active nodes, from the root down. A state that is fading out is not active.
    pub fn active(&self) -> impl Iterator<Item = &str> {
        self.blackboard.path.iter().map(|&node| self.blackboard.program.nodes[node].name.as_str())
    }

    /// Whether a node is among the [`active`](Self::active) ones.
    pub fn is_active(&self, node: &str) -> bool {
        self.blackboard.is_active(node)
    }

    /// A node's share of the pose, from 0 to 1.
    pub fn weight(&self, node: &str) -> f32 {
        self.blackboard.program.node(node).map_or(0.0, |node| self.weight_of(node))
    }

    fn weight_of(&self, node: usize) -> f32 {
        let is_within = |leaf| self.blackboard.program.chain(leaf).any(|ancestor| ancestor == node);
        self.mix
            .weighted()
            .filter(|entry| is_within(entry.leaf))
            .fold(0.0, |sum, entry| sum + entry.weight)
    }

    /// Each bone's pose, in the order of the character's bones.
    pub fn bones(&self) -> &[BonePose] {
        &self.blackboard.bones
    }

    /// Where a bone is in model space, as a column-major matrix.
    pub fn model_from_bone(&self, bone: usize) -> Option<[f32; 16]> {
        self.blackboard.skeleton.model_from_bone(&self.blackboard.bones, bone)
    }

    /// Where root motion and the script have taken the character.
    pub fn world_from_model(&self) -> Transform {
        self.blackboard.world_from_model.transform()
    }

    /// Puts the character somewhere, as a game does after a collision. A place that is not finite is
    /// ignored.
    pub fn set_world_from_model(&mut self, world_from_model: Transform) {
        let place = &mut self.blackboard.world_from_model;
        *place = Rigid::checked(world_from_model).unwrap_or(*place);
    }
}

/// As [`Player::on_character`], for the character that `other` plays on. Tracing a clip's root motion
/// is most of the cost of a player, so what `other` has traced is shared.
pub fn on_same_character(behavior: &Behavior, other: &Player) -> Player {
    Player::with_clips(behavior, &other.blackboard.skeleton, &other.clips)
}
