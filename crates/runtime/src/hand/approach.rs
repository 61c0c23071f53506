//! A free hand near a grip: the shape that it starts to take, and the ghost that shows the choice.

use super::{
    Hand,
    bound_grip::BoundGrip,
    curl::{READY, opened},
};
use crate::{
    BoneTransform, Grip, Prop,
    choose::GrabHit,
    pose::HandPose,
    rig::{Joints, Rig},
    rigid::Rigid,
    smoothing::{self, ramp},
};

/// The most that a hand takes of the shape that is ready to grab. Tracked fingers take less, being the player's own.
const MAX_SHARE: f32 = 0.9;
const MAX_TRACKED_SHARE: f32 = 0.4;
/// How near a far prop counts as.
const POINTING: f32 = 0.25;

#[derive(Clone, Debug)]
struct Chosen {
    key: u64,
    bound: BoundGrip,
    ready: HandPose,
    spot: Rigid,
    world_from_palm: Rigid,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Approach {
    chosen: Option<Chosen>,
    pose: HandPose,
    weight: f32,
}

/// A hand on the grip that a grab would take. Draw it see-through, with a copy of the hand's model.
#[derive(Clone, Debug)]
pub struct Ghost<'a> {
    rig: &'a Rig,
    joints: Joints,
    world_from_model: [f32; 16],
}

impl Ghost<'_> {
    /// As [`Hand::bones`].
    pub fn bones(&self) -> impl Iterator<Item = BoneTransform> {
        self.rig.bone_transforms(&self.joints)
    }

    /// As [`Hand::world_from_model`].
    pub fn world_from_model(&self) -> [f32; 16] {
        self.world_from_model
    }
}

impl Approach {
    pub fn apply(&self, mut shape: HandPose) -> HandPose {
        if self.weight > 0.0 {
            shape.blend(&self.pose, self.weight);
        }
        shape
    }

    pub fn forget(&mut self) {
        self.chosen = None;
    }

    fn settle(&mut self, seconds: f32, weight: f32) {
        let share = smoothing::easing_share(seconds);
        if let Some(chosen) = &self.chosen {
            self.pose.blend(&chosen.ready, if self.weight == 0.0 { 1.0 } else { share });
        }
        self.weight += (weight - self.weight) * share;
        if weight == 0.0 && self.weight < 1e-3 {
            self.weight = 0.0;
        }
    }
}

impl Hand {
    /// Gives the middle of the chosen grasp, in the world.
    pub(crate) fn near(
        &mut self,
        seconds: f32,
        choice: Option<(&Prop, GrabHit)>,
    ) -> Option<glam::Vec3> {
        let earlier = self.approach.chosen.take();
        self.approach.chosen =
            choice.and_then(|(prop, found)| self.chosen(seconds, prop, found, earlier));
        let nearness =
            choice.map_or(0.0, |(_, found)| if found.is_far { POINTING } else { found.nearness });
        let max = MAX_SHARE + (MAX_TRACKED_SHARE - MAX_SHARE) * self.live.bareness;
        self.approach.settle(seconds, max * ramp(nearness, 0.0, 0.6));
        self.approach.chosen.as_ref().map(|chosen| chosen.world_from_palm * chosen.bound.pivot)
    }

    fn chosen(
        &self,
        seconds: f32,
        prop: &Prop,
        found: GrabHit,
        earlier: Option<Chosen>,
    ) -> Option<Chosen> {
        let grip: Grip<'_> = prop.pack.grip_at(prop.index, found.grip);
        let transform = prop.transform();
        let is_same = |held: &Chosen| {
            held.key == prop.key()
                && held.bound.grip().id() == grip.id()
                && held.bound.is_reflected == transform.is_reflected()
        };
        let (mut chosen, seconds) = match earlier.filter(is_same) {
            Some(chosen) => (chosen, seconds),
            None => {
                let bound = self.bound(grip, &transform).ok()?;
                let ready = opened(&bound.pose, READY);
                let nowhere = Rigid::IDENTITY;
                (
                    Chosen {
                        key: prop.key(),
                        bound,
                        ready,
                        spot: nowhere,
                        world_from_palm: nowhere,
                    },
                    f32::INFINITY,
                )
            }
        };
        let bound = &chosen.bound;
        let spot = if found.is_far {
            Rigid::IDENTITY
        } else {
            bound.spot_near(&transform, &prop.parts, self.live.world_from_palm)
        };
        // At a box's corner the nearest spot leaps, and the ghost must not.
        smoothing::place(&mut chosen.spot, spot, bound.centre(), seconds);
        chosen.world_from_palm =
            transform.world_from_body * bound.body_from_palm(&transform, &prop.parts, chosen.spot);
        Some(chosen)
    }

    pub(crate) fn ghost(&self) -> Option<Ghost<'_>> {
        let chosen = self.approach.chosen.as_ref()?;
        let joints = self.rig.anatomy().solve(&chosen.bound.pose);
        let world_from_model =
            self.rig.world_from_model(self.side, chosen.world_from_palm, &joints).to_cols_array();
        Some(Ghost { rig: &self.rig, joints, world_from_model })
    }
}
