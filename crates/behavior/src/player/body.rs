//! What a behaviour moves: a character's skeleton, or a hand.

use std::{collections::HashMap, sync::Arc};

use gripwright_runtime::{
    Finger, Hand, Id, Joint, Pack, Side, Skeleton, Transform,
    internal::{Rigid, is_bounded, shape_fingers},
};

use super::{
    blackboard::Blackboard,
    blend_stack::BlendStack,
    fingers::Fingers,
    motion::{BoundClip, Playing, RootMotion},
    program::{Number, Program},
};
use crate::{BonePose, Character, graph::Plays};

/// The clip that each node plays.
#[derive(Debug, Default)]
pub(super) struct Clips(Vec<Option<Playing>>);

impl Clips {
    /// `known` are of the same character.
    pub fn new(plays: &[&Plays], program: &Program, character: &Character, known: &Self) -> Self {
        let known = known.0.iter().flatten().map(|track| (track.clip.name(), track.clip.clone()));
        let mut bound: HashMap<_, _> = known.collect();
        let playing = plays.iter().map(|plays| {
            let Plays::Clip(clip_play) = plays else { return None };
            let clip = character.clip(&clip_play.name)?;
            let bind = || Arc::new(BoundClip::new(clip, character));
            Some(Playing {
                clip: bound.entry(clip.name()).or_insert_with(bind).clone(),
                speed: program.number(&clip_play.speed).unwrap_or(Number::Fixed(1.0)),
                loops: clip_play.loops,
                end_event: clip_play.end_event.as_deref().and_then(|name| program.event(name)),
            })
        });
        Self(playing.collect())
    }

    pub fn of(&self, node: usize) -> Option<&Playing> {
        self.0.get(node)?.as_ref()
    }

    /// Moves every blend entry's clip on, and the character with them.
    pub fn advance(&self, mix: &mut BlendStack, blackboard: &mut Blackboard) {
        let mut stride = RootMotion::default();
        let count = mix.entries.len();
        for (index, entry) in mix.entries.iter_mut().enumerate() {
            if let Some(playing) = self.of(entry.leaf) {
                let is_active = index + 1 == count;
                let pose_of_clip = playing.advance(
                    &mut entry.head,
                    blackboard.seconds,
                    &blackboard.values,
                    is_active,
                );
                stride.position += pose_of_clip.position * entry.weight;
                stride.turn += pose_of_clip.turn * entry.weight;
            }
        }
        let Rigid { position, rotation } = blackboard.world_from_model * stride.rigid();
        if is_bounded(position) && rotation.is_finite() {
            blackboard.world_from_model = Rigid::new(position, rotation.normalize());
        }
    }

    /// Blends every blend entry into the blackboard's bones. `spare` has room for one more pose.
    fn pose(&self, mix: &BlendStack, blackboard: &mut Blackboard, spare: &mut [BonePose]) {
        let mut sum = 0.0;
        for entry in mix.weighted() {
            let pose = if sum == 0.0 { &mut blackboard.bones[..] } else { &mut *spare };
            pose.copy_from_slice(blackboard.skeleton.rest());
            if let Some(playing) = self.of(entry.leaf) {
                playing.clip.sample(entry.head.time, &blackboard.skeleton, pose);
            }
            if sum > 0.0 {
                let share = entry.weight / (sum + entry.weight);
                blackboard
                    .bones
                    .iter_mut()
                    .zip(&*spare)
                    .for_each(|(current, new)| current.blend(new, share));
            }
            sum += entry.weight;
        }
    }
}

#[derive(Clone, Debug)]
pub(super) enum Body {
    Character { spare: Vec<BonePose>, hands: Vec<OwnHand> },
    Hand(Side, Arc<Fingers>),
}

/// A hand within a character's skeleton.
#[derive(Clone, Debug)]
pub(super) struct OwnHand {
    hand: Hand,
    fingers: Arc<Fingers>,
    /// The finger that each of the hand's bones belongs to.
    owners: Vec<Option<Finger>>,
}

impl Body {
    pub fn character(
        plays: &[&Plays],
        program: &Program,
        pack: &Pack,
        character: &Character,
    ) -> Self {
        let spare = character.rest().to_vec();
        let mut hands = Vec::new();
        if plays.iter().any(|playing| matches!(playing, Plays::Pose { .. } | Plays::Grip { .. })) {
            let mut skeleton = Skeleton::new();
            for (bone, name) in character.bone_names().enumerate() {
                let model_from_bone = character.model_from(&spare, Some(bone)).to_cols_array();
                skeleton.add_bone(name, character.parent(bone), model_from_bone);
            }
            let bound = Side::ALL.map(|side| Hand::bind(pack, &skeleton, side));
            hands.extend(bound.into_iter().flatten().map(|hand| {
                let finger =
                    |bone| Joint::ALL.into_iter().find(|&joint| hand.bone(joint) == Some(bone));
                let owner = |bone| character.chain(Some(bone)).find_map(finger)?.finger();
                OwnHand {
                    owners: hand.bones().iter().map(|bone| owner(bone.bone)).collect(),
                    fingers: Arc::new(Fingers::new(plays, program, pack, &hand)),
                    hand,
                }
            }));
            // A skeleton with one hand binds it for both sides.
            hands.dedup_by_key(|hand| hand.hand.bones().first().map(|bone| bone.bone));
        }
        Self::Character { spare, hands }
    }

    pub fn side(&self) -> Option<Side> {
        match self {
            Self::Character { .. } => None,
            Self::Hand(side, _) => Some(*side),
        }
    }

    pub fn pose(
        &mut self,
        mix: &BlendStack,
        clips: &Clips,
        blackboard: &mut Blackboard,
        hand: Option<&mut Hand>,
    ) {
        match (self, hand) {
            (Self::Character { spare, hands }, _) => {
                clips.pose(mix, blackboard, spare);
                for hand in hands.iter_mut() {
                    hand.pose(mix, blackboard);
                }
            }
            (Self::Hand(_, fingers), Some(hand)) => {
                fingers.drive_layers(mix, &blackboard.values, hand);
                let blend = fingers.blend(mix, &blackboard.values, hand);
                shape_fingers(hand, blend);
            }
            (Self::Hand(..), None) => {}
        }
    }
}

impl OwnHand {
    fn pose(&mut self, mix: &BlendStack, blackboard: &mut Blackboard) {
        let Some((pose, weights)) = self.fingers.blend(mix, &blackboard.values, &self.hand) else {
            return;
        };
        shape_fingers(&mut self.hand, Some((pose, [1.0; 5])));
        let limit = weights.into_iter().fold(0.0, f32::max);
        for (bone_transform, finger) in self.hand.bones().iter().zip(&self.owners) {
            let pose = BonePose {
                translation: bone_transform.translation,
                rotation: bone_transform.rotation,
                scale: bone_transform.scale,
            };
            blackboard.bones[bone_transform.bone]
                .blend(&pose, finger.map_or(limit, |finger| weights[finger as usize]));
        }
    }
}

/// A hand as a script sees it: the joints are its bones, and the palm's frame is its model space.
pub(super) fn joint_skeleton() -> Character {
    let mut skeleton = Character::new(Id(0), "hand");
    for joint in Joint::ALL {
        skeleton.add_bone(joint.name(), None, BonePose::IDENTITY);
    }
    skeleton
}

pub(super) fn read_joints(hand: &Hand, blackboard: &mut Blackboard) {
    let place = |joint| {
        let Transform { position, rotation } = hand.world_from_joint(joint);
        Rigid::new(position.into(), glam::Quat::from_array(rotation))
    };
    blackboard.world_from_model = place(Joint::Palm);
    let model_from_world = blackboard.world_from_model.inverse();
    for (bone, joint) in blackboard.bones.iter_mut().zip(Joint::ALL) {
        let Transform { position, rotation } = (model_from_world * place(joint)).transform();
        bone.translation = position;
        bone.rotation = rotation;
    }
}
