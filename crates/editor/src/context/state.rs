//! The parts of the editor's state that several features read.

use std::fmt::Debug;

use gripwright_posing::Limits;
use gripwright_runtime::{Finger, Id, Joint, Side, internal::ControllerKind};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Selection {
    /// A rig, prop, grip, pose, behaviour or character.
    pub id: Option<Id>,
    pub side: Side,
    /// With none, the whole hand. A tip stands for its finger.
    pub joint: Option<Joint>,
    /// Further joints that turn with that one.
    pub more_joints: [bool; Joint::COUNT],
    /// The index of the grip's layer that is being posed, or of the prop's part that is being set up.
    pub layer: Option<usize>,
    pub part: Option<usize>,
}

impl Default for Selection {
    fn default() -> Self {
        Self {
            id: None,
            side: Side::Right,
            joint: None,
            more_joints: [false; Joint::COUNT],
            layer: None,
            part: None,
        }
    }
}

impl Selection {
    pub fn finger(&self) -> Option<Finger> {
        self.joint?.finger()
    }

    pub fn has_joint(&self, joint: Joint) -> bool {
        self.joint == Some(joint) || self.more_joints[joint as usize]
    }

    /// Every selected joint that a pose turns.
    pub fn turning_joints(&self) -> impl Iterator<Item = Joint> {
        let turns = |joint: Joint| joint.finger().is_some_and(|finger| finger.tip() != joint);
        Joint::ALL.into_iter().filter(move |&joint| self.has_joint(joint) && turns(joint))
    }

    /// The selected joint, if it is one that a pose turns.
    pub fn turning_joint(&self) -> Option<Joint> {
        self.joint.filter(|&joint| joint.finger().is_some_and(|finger| finger.tip() != joint))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tool {
    #[default]
    Pose,
    Move,
    Turn,
    Grasp,
    Aim,
    Surface,
}

/// What the viewport does with the selection.
#[derive(Default)]
pub struct ViewState {
    pub tool: Tool,
    /// Seconds into the transition, or the share of a layer or of a part's travel. With none, that is
    /// complete and the hand can be edited.
    pub scrub: Option<f32>,
    pub looping: bool,
    /// How far a rig is closed to try its map.
    pub rig_curl: f32,
    /// Whether a click on a bone gives it to the selected joint.
    pub choosing_bone: bool,
    /// The grip of a pair that was selected before its mate.
    pub last_mate: Option<Id>,
}

/// Settings that are not part of the library.
pub struct Options {
    pub limits: Limits,
    pub xray: bool,
    pub contact: bool,
    pub plane: bool,
    /// Whether the other hand of a pair is drawn.
    pub both_hands: bool,
    pub shows_controller: bool,
    /// What aims are measured against.
    pub controller: ControllerKind,
    pub live_fit: bool,
    /// Whether a joint that is bent stops where its finger meets the prop.
    pub stops_at_surface: bool,
    /// Whether Play has only the selected props.
    pub plays_selection: bool,
    /// Whether the hand moves and turns along its own axes instead of the prop's.
    pub hand_axes: bool,
    /// The fingers that a fit leaves alone.
    pub pinned: [bool; 5],
    pub shows_headset_window: bool,
    pub shows_locomotion: bool,
    pub shows_review: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            limits: Limits::Anatomical,
            xray: false,
            contact: false,
            plane: false,
            both_hands: true,
            shows_controller: false,
            controller: ControllerKind::default(),
            live_fit: false,
            stops_at_surface: false,
            plays_selection: false,
            hand_axes: false,
            pinned: [false; 5],
            shows_headset_window: false,
            shows_locomotion: false,
            shows_review: false,
        }
    }
}

/// What each feature is doing, as of the last action. Each keeps the rest of its state to itself.
#[derive(Clone, Copy, Default)]
pub struct Modes {
    /// A handle in the viewport.
    pub is_dragging: bool,
    pub is_dragging_in_graph: bool,
    /// Whether the view's keys are meant for the graph and not for the viewport.
    pub is_over_graph: bool,
    pub is_orthographic: bool,
    pub is_playing: bool,
    pub is_replaying: bool,
    pub is_trying: bool,
    pub is_recording: bool,
    pub is_in_review: bool,
    pub has_loopback: bool,
    pub has_headset: bool,
    pub has_take: bool,
}

impl Modes {
    /// Whether the viewport shows the stage, and not the selection.
    pub fn is_on_stage(self) -> bool {
        self.is_playing || self.is_replaying
    }

    /// Whether something may move on the stage though the player does not.
    pub fn has_remote_hands(self) -> bool {
        self.has_loopback || self.is_in_review
    }
}
