//! One hand's state from frame to frame.

mod approach;
mod bound_grip;
mod curl;
mod grab;
mod holding;
mod input;
mod input_state;
mod offset_blend;
mod physics;
mod pose_blend;
mod pulling;
mod remote;
mod throw;
mod touch;
mod tracked;

use alloc::{string::String, vec::Vec};

use approach::Approach;
use holding::{Holding, Support};
use input_state::InputState;
use offset_blend::OffsetBlend;
use physics::HandPhysics;
use pose_blend::PoseBlend;
use remote::Shown;
use throw::VelocityEstimator;

use crate::{
    BindError, BoneTransform, Id, Joint, Pack, Part, Side, Skeleton, Tracking, Transform,
    Transition,
    contact::{Bends, HandGeometry},
    controller::ControllerKind,
    pose::HandPose,
    rig::{Joints, Rig, recognise},
    rigid::Rigid,
    smoothing,
};

pub use approach::Ghost;
pub use grab::GrabError;
pub(crate) use grab::Plan;
pub use holding::AIMED_STEERING;
pub use input::{Controls, Input, grip_from_palm};
pub use input_state::LET_GO;
pub use physics::Capsule;
pub use remote::{HandState, HeldGrip, hand_state};
pub use throw::Velocity;
pub use tracked::TrackedHand;

/// One hand of a game's skeleton, playing a [`Pack`].
///
/// It follows its controller or tracked joints until it takes a grip or is told to
/// [`play`](Self::play) a pose. Every change starts from where the hand is, so any of them can
/// interrupt another. Matrices are column-major.
///
/// Most games put two in [`Hands`](crate::Hands), which updates them and decides their grabs.
#[derive(Clone, Debug)]
pub struct Hand {
    side: Side,
    rig: Rig,
    rig_id: Option<Id>,
    /// Its size beside a human hand.
    scale: f32,
    geometry: HandGeometry,
    pack: Pack,
    input_poses: [HandPose; 4],
    /// The controller's interaction profile, if the game has named it.
    profile: Option<String>,

    live: InputState,
    approach: Approach,
    holding: Option<Holding>,
    playing: Option<(Id, HandPose)>,
    /// A behaviour's shape, and how much each finger takes of it.
    overlay: Option<(HandPose, [f32; 5])>,
    /// The one that its grip or pose came by.
    transition: Transition,
    change: PoseBlend,
    offset_blend: OffsetBlend,
    swing: VelocityEstimator,
    physics: HandPhysics,
    /// What keeps a free hand's fingers out of things.
    avoiding: Bends,
    shown: Shown,
    /// The tracked palm in the last frame, if it was reported then.
    last_tracked: Option<Rigid>,
    /// Metres from the palm to the origin of the prop that it held last.
    arm: f32,

    world_from_palm: Rigid,
    shape: HandPose,
    joints: Joints,
    bones: Vec<BoneTransform>,
}

impl Hand {
    /// Finds the hand in `skeleton` and binds it.
    ///
    /// If its bones measure the same as one of the pack's rigs, within 0.5 mm, that rig's corrected
    /// bone map, size, thumb roll and fingertips are used. A skeleton that holds only the other
    /// hand plays this side through a reflection in [`world_from_model`](Self::world_from_model).
    ///
    /// # Errors
    /// If the skeleton holds no usable hand.
    pub fn bind(pack: &Pack, skeleton: &Skeleton, side: Side) -> Result<Self, BindError> {
        Ok(Self::new(pack, recognise(&pack.data().rigs, skeleton, side, None)?, side))
    }

    /// Binds the skeleton as the pack's rig with this id, whatever its bones measure.
    ///
    /// # Errors
    /// If the pack lists no such rig, or the skeleton holds no usable hand.
    pub fn bind_as(
        pack: &Pack,
        skeleton: &Skeleton,
        side: Side,
        rig: Id,
    ) -> Result<Self, BindError> {
        Ok(Self::new(pack, recognise(&pack.data().rigs, skeleton, side, Some(rig))?, side))
    }

    fn new(pack: &Pack, (rig, rig_id): (Rig, Option<Id>), side: Side) -> Self {
        let mut hand = Self {
            side,
            rig_id,
            scale: rig.anatomy().scale(),
            geometry: HandGeometry::new(rig.anatomy()),
            pack: pack.clone(),
            input_poses: Default::default(),
            profile: None,
            live: InputState::new(),
            approach: Approach::default(),
            holding: None,
            playing: None,
            overlay: None,
            transition: Transition::INSTANT,
            change: PoseBlend::new(HandPose::default(), Transition::INSTANT),
            offset_blend: OffsetBlend::ARRIVED,
            swing: VelocityEstimator::default(),
            physics: HandPhysics::default(),
            avoiding: Bends::default(),
            shown: Shown::default(),
            last_tracked: None,
            arm: 0.0,
            world_from_palm: Rigid::IDENTITY,
            shape: HandPose::default(),
            joints: rig.anatomy().rest(),
            bones: Vec::new(),
            rig,
        };
        hand.reload(pack);
        hand
    }

    /// Takes its poses from a newer export of the same library, and keeps hold of its prop. If what
    /// it plays is gone, it lets go. A change to a rig needs a new [`bind`](Self::bind).
    pub fn reload(&mut self, pack: &Pack) {
        let side = self.side as usize;
        let anatomy = self.rig.anatomy();
        let data = pack.data();
        self.pack = pack.clone();
        self.input_poses = data.input.map(|index| anatomy.adapt(&data.poses[index].sides[side]));
        self.approach.forget();
        let pose = self.playing.as_ref().and_then(|(id, _)| pack.pose_by_id(*id));
        let bound = self.holding.as_ref().and_then(|old| {
            if old.bound.grip().is_unauthored() {
                return Some(old.bound.clone());
            }
            self.bound(pack.grip_by_id(old.bound.grip().id())?, &old.transform).ok()
        });
        match (pose, bound.zip(self.holding.as_mut())) {
            (Some(pose), _) => {
                self.playing = Some((pose.id(), anatomy.adapt(&pose.entry.sides[side])))
            }
            (_, Some((bound, holding))) => holding.retake(bound),
            (None, None) => self.release(),
        }
        self.calibrate();
    }

    /// Names the controller in this hand by its OpenXR interaction profile, such as
    /// `/interaction_profiles/oculus/touch_controller`, so that the hand sits on it as the author
    /// calibrated. Until then the pack's first calibration is used. It also says where the controller
    /// points when the [`Input`] has no aim pose.
    pub fn set_controller(&mut self, profile: &str) {
        if self.profile.as_deref() != Some(profile) {
            self.profile = Some(profile.into());
            self.live.forget_aim();
            self.calibrate();
        }
    }

    fn calibrate(&mut self) {
        let mut listed = self.pack.data().controllers.iter();
        let entry = listed
            .find(|entry| self.profile.as_ref().is_none_or(|profile| *profile == entry.profile));
        let offset = entry.map_or(Rigid::IDENTITY, |entry| entry.offsets[self.side as usize]);
        self.live.set_grip_from_palm(offset * grip_from_palm(self.side, self.scale));
        let kind = self.profile.as_deref().map(ControllerKind::of_profile);
        self.live.set_controller(kind.unwrap_or_default(), self.side);
        if let Some(holding) = &mut self.holding {
            holding.palm_from_aim = self.live.palm_from_aim();
        }
        self.last_tracked = None;
        self.follow(0.0, None);
        self.evaluate();
    }

    /// Moves on by `seconds`. Call it once a frame, unless the hand is in [`Hands`](crate::Hands). It
    /// allocates nothing.
    ///
    /// Input that is absent or not finite is bridged for 250 ms. After that the controls count as
    /// let go, and the hand stays where it was last seen.
    pub fn update(&mut self, seconds: f32, input: &Input) {
        let seconds = usable_seconds(seconds);
        self.sense(seconds, input);
        self.follow(seconds, None);
        self.evaluate();
    }

    /// The first step of a frame: takes the input, and lets time pass.
    pub(crate) fn sense(&mut self, seconds: f32, input: &Input) {
        self.last_tracked = self.live.is_fresh.then_some(self.live.world_from_palm);
        let has_skipped = self.live.update(seconds, input, self.side, self.rig.anatomy());
        if let Some(holding) = &mut self.holding {
            holding.palm_from_aim = self.live.palm_from_aim();
        }
        if has_skipped {
            self.last_tracked = None;
            self.catch_up();
        }
        if !self.live.is_tracked() {
            self.swing = VelocityEstimator::default();
        }
        self.change.advance(seconds);
        self.offset_blend.advance(seconds);
        if let Some(holding) = &mut self.holding {
            holding.sense(seconds, &self.live.controls);
            holding.follow_twist(self.live.world_from_palm);
            if holding.key.is_none() {
                let mut parts = holding.parts;
                let entries = &holding.bound.grip().prop.parts;
                parts.follow(entries, seconds, holding.part_targets(self.live.world_from_palm));
                holding.parts = parts;
            }
        }
    }

    /// The second: places the hand, and a prop that it carries.
    pub(crate) fn follow(&mut self, seconds: f32, support: Option<Support>) {
        let tracked = self.live.world_from_palm;
        let before = self.world_from_palm;
        if let Some(holding) = &mut self.holding {
            holding.follow(seconds, tracked, support);
        }
        self.world_from_palm = self.offset_blend.apply(self.goal_palm());
        let Some(holding) = &mut self.holding else {
            self.obey_physics(seconds);
            return self.record(seconds, None);
        };
        holding.carry(self.world_from_palm);
        self.arm = holding.body_from_palm.position.length();
        let is_shared = (holding.is_steered || !holding.carries) && self.change.is_done();
        let is_physical = holding.actual_body.is_some();
        self.obey_physics(seconds);
        self.record(seconds, (is_shared && self.offset_blend.weight() == 1.0).then_some(before));
        self.physics.swing.take_if(|_| !is_physical);
        if is_physical {
            self.physics.swing.get_or_insert_default().record(
                seconds,
                before,
                self.world_from_palm,
            );
        }
    }

    /// A throw goes by the player's hand, so that no transition flings a prop. Only a prop in two hands
    /// turns otherwise, and then the shown palm counts, from where it was `before`.
    fn record(&mut self, seconds: f32, before: Option<Rigid>) {
        if let Some(last) = self.last_tracked.filter(|_| self.live.is_fresh) {
            let aimed = |palm| self.holding.as_ref().map_or(palm, |holding| holding.aimed(palm));
            let (from, to) = match before {
                Some(from) => (from, self.world_from_palm),
                None => (aimed(last), aimed(self.live.world_from_palm)),
            };
            self.swing.record(seconds, from, to);
        }
    }

    /// The third: shapes the fingers.
    pub(crate) fn evaluate(&mut self) {
        self.shape = self.goal_shape();
        self.avoiding.apply(&mut self.shape);
        self.set_bones(self.rig.anatomy().solve(&self.shape));
    }

    fn goal_shape(&self) -> HandPose {
        let live = || self.live.shape(&self.input_poses);
        let mut goal = match (&self.holding, &self.playing) {
            (Some(holding), _) => holding.shape(self.live.presence, live),
            (None, Some((_, pose))) => *pose,
            (None, None) => self.approach.apply(live()),
        };
        if let Some((pose, weights)) = &self.overlay {
            goal.blend_fingers(pose, *weights);
        }
        self.change.apply(goal)
    }

    fn set_bones(&mut self, joints: Joints) {
        self.joints = joints;
        self.bones.clear();
        self.bones.extend(self.rig.bone_transforms(&self.joints));
    }

    /// Drives a layer of the held grip by a value from 0 to 1, in place of its control, until the hand
    /// lets go or the value is `None`. Says whether the grip has a layer of that name.
    pub fn set_layer(&mut self, name: &str, value: impl Into<Option<f32>>) -> bool {
        let Some(holding) = &mut self.holding else { return false };
        let index = holding.bound.grip().entry.layers.iter().position(|layer| layer.name == name);
        index.map(|index| holding.values[index] = value.into().map(smoothing::unit)).is_some()
    }

    /// The name of each layer of the held grip, and how far it is blended in, from 0 to 1.
    pub fn layers(&self) -> impl Iterator<Item = (&str, f32)> {
        self.holding.iter().flat_map(|holding| holding.bound.grip().layers().zip(holding.weights))
    }

    /// Replaces the held grip's own [`Grip::tracking`](crate::Grip::tracking), until the hand lets go
    /// or it is `None`.
    pub fn set_tracking(&mut self, tracking: impl Into<Option<Tracking>>) {
        if let Some(holding) = &mut self.holding {
            holding.tracking = tracking.into();
        }
    }

    /// Which hand this is.
    pub fn side(&self) -> Side {
        self.side
    }

    /// The pack's rig that the skeleton was recognised or bound as. Grips that were refitted for
    /// that rig play in place of the plain ones.
    pub fn rig_id(&self) -> Option<Id> {
        self.rig_id
    }

    /// The transforms to set on the fingers' bones. The wrist is not among them.
    pub fn bones(&self) -> &[BoneTransform] {
        &self.bones
    }

    /// The index in the [`Skeleton`] of the bone that plays a joint, if the rig has one.
    pub fn bone(&self, joint: Joint) -> Option<usize> {
        self.rig.map().bone(joint)
    }

    /// Where to put a hand-only model, so that the hand is in its place.
    pub fn world_from_model(&self) -> [f32; 16] {
        self.rig.world_from_model(self.side, self.world_from_palm, &self.joints).to_cols_array()
    }

    /// Where a joint is, in OpenXR's axes. A full body's arm reaches for [`Joint::Wrist`].
    ///
    /// [`Joint::Palm`] is the palm frame, at the mean of the knuckles.
    pub fn world_from_joint(&self, joint: Joint) -> Transform {
        let palm_from_joint = self.joints.hand_from_palm().inverse() * self.joints[joint];
        (self.world_from_palm * palm_from_joint.on(self.side)).transform()
    }

    /// Where the held prop is, if there is one.
    pub fn world_from_prop(&self) -> Option<[f32; 16]> {
        Some(self.holding.as_ref()?.shown_transform().world_from_prop().to_cols_array())
    }

    /// The moving parts of the held prop.
    pub fn parts(&self) -> impl Iterator<Item = Part<'_>> {
        self.holding.iter().flat_map(|holding| holding.bound.grip().prop.parts_at(&holding.parts))
    }

    /// The id of the grip that the hand holds or is taking. It is [`Id::NONE`] on a prop's shape.
    pub fn held(&self) -> Option<Id> {
        Some(self.holding.as_ref()?.bound.grip().id())
    }

    /// The controls with short losses bridged, or those that a tracked hand's shape stands for. Decide
    /// grabs by these, and a tracking blink drops nothing.
    pub fn controls(&self) -> Controls {
        self.live.controls
    }

    /// Whether the controller's pose or the joints were valid within the last 250 ms.
    pub fn is_tracked(&self) -> bool {
        self.live.is_tracked()
    }
}

/// Blends a shape into the fingers, by a weight for each, until it is replaced. The hand keeps hold
/// of its prop.
pub fn shape_fingers(hand: &mut Hand, overlay: Option<(HandPose, [f32; 5])>) {
    if hand.overlay != overlay {
        hand.overlay = overlay;
        hand.evaluate();
    }
}

/// The shape that the last update gave the fingers.
pub fn hand_shape(hand: &Hand) -> &HandPose {
    &hand.shape
}

/// Sets the bones to another shape until the next update, which does not start from it.
pub fn show_shape(hand: &mut Hand, shape: &HandPose) {
    hand.set_bones(hand.rig.anatomy().solve(shape));
}

/// How the hand's skeleton is bound.
pub fn hand_rig(hand: &Hand) -> &Rig {
    &hand.rig
}

/// A time step that is negative or not finite counts as none, and none as longer than an hour.
pub fn usable_seconds(seconds: f32) -> f32 {
    if seconds.is_finite() { seconds.clamp(0.0, 3600.0) } else { 0.0 }
}
