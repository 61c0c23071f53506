//! One hand of a model, bound and ready to be posed.

use std::sync::{Arc, OnceLock};

use glam::{Mat4, Quat, Vec3};
use gripwright_model::{Material, Model, Posed, Trs};
use gripwright_runtime::{
    BindError, BoneTransform, Finger, Ghost, Hand, Joint, Side, Skeleton,
    internal::{Anatomy, BindOptions, Fingertip, HandMap, HandPose, Helper, Rig, Rigid},
};

use crate::SpareBone;

/// What a model and a bone map say of a hand. It is slow to work out, and no setting changes it.
#[derive(Debug)]
pub struct HandSkin {
    pub whole: Arc<Model>,
    /// The same nodes with only this hand's triangles.
    pub cropped: Arc<Model>,
    pub map: HandMap,
    /// Each node's transform, with the hand in its bind pose.
    pub bind: Vec<Trs>,
    pub skeleton: Skeleton,
    /// A glove's own copies of the hand's bones, and their joints.
    followers: Vec<(usize, Joint)>,
    fingertips: [Option<Fingertip>; 5],
    tip_vertices: [Vec<Vec3>; 5],
    ghostly: OnceLock<Arc<Model>>,
}

impl HandSkin {
    pub fn new(whole: Arc<Model>, map: HandMap) -> Self {
        let all = whole.hands();
        Self::among(whole, map, &all)
    }

    /// The same with no search, given all of the model's [`hands`](Model::hands).
    pub fn among(whole: Arc<Model>, map: HandMap, all: &[HandMap]) -> Self {
        let bind = whole.bind_transforms(&map);
        let cropped = whole.hand_among(&map, all);
        let posed = Posed {
            world_from_node: whole.world_from_nodes(Mat4::IDENTITY, &bind),
            model: cropped.clone(),
        };
        let followers = whole.followers(&map);
        Self {
            fingertips: posed.fingertips(&map),
            tip_vertices: tip_vertices(&posed, &map, &followers),
            followers,
            skeleton: whole.skeleton(Mat4::IDENTITY, &bind),
            whole,
            cropped,
            map,
            bind,
            ghostly: OnceLock::new(),
        }
    }

    /// The hand in one pale colour, which tells a ghost from the real one.
    pub fn ghostly(&self) -> Arc<Model> {
        let make = || {
            let pale = Material {
                base_color: [0.3, 0.6, 1.0, 1.0],
                emissive: [0.04, 0.1, 0.2],
                ..Material::default()
            };
            let mut model = Model {
                materials: vec![pale],
                images: Vec::new(),
                animations: Vec::new(),
                ..Model::clone(&self.cropped)
            };
            for primitive in model.meshes.iter_mut().flat_map(|mesh| &mut mesh.primitives) {
                primitive.material = Some(0);
                primitive.colors = Vec::new();
            }
            Arc::new(model)
        };
        self.ghostly.get_or_init(make).clone()
    }
}

/// For each finger, the vertices that mostly move with its last phalanx.
fn tip_vertices(posed: &Posed, map: &HandMap, followers: &[(usize, Joint)]) -> [Vec<Vec3>; 5] {
    let last_bones = Finger::ALL.map(|finger| -> Vec<usize> {
        let last = finger.phalanges().into_iter().rfind(|&joint| map.bone(joint).is_some());
        let joints = [last, Some(finger.tip())];
        let copies = followers.iter().filter(|(_, joint)| joints.contains(&Some(*joint)));
        let tip_bones = joints.into_iter().filter_map(|joint| map.bone(joint?));
        tip_bones.chain(copies.map(|&(bone, _)| bone)).collect()
    });
    let mut vertices = <[Vec<Vec3>; 5]>::default();
    for (node, primitive) in posed.model.primitives() {
        let Some(skin) = posed.model.nodes[node].skin else { continue };
        let bones = &posed.model.skins[skin].bones;
        let positions = posed.deform(node, primitive).positions;
        for (vertex, position) in positions.into_iter().enumerate().take(primitive.joints.len()) {
            let share = |ends: &[usize]| -> f32 {
                let is_end = |joint: u16| {
                    bones.get(usize::from(joint)).is_some_and(|bone| ends.contains(bone))
                };
                primitive
                    .influences(vertex)
                    .filter(|&(joint, _)| is_end(joint))
                    .map(|(_, weight)| weight)
                    .sum()
            };
            if let Some(finger) = last_bones.iter().position(|ends| share(ends) > 0.5) {
                vertices[finger].push(position);
            }
        }
    }
    vertices
}

/// A hand model that can play either side: the other one is its reflection.
#[derive(Debug)]
pub struct HandModel {
    pub skin: Arc<HandSkin>,
    pub rig: Rig,
    pub(crate) spare: OnceLock<Vec<SpareBone>>,
}

impl HandModel {
    /// `scale` is the metres in one unit of the file. `thumb_roll` is in degrees.
    pub fn bind(skin: Arc<HandSkin>, scale: f32, thumb_roll: f32) -> Result<Self, BindError> {
        Self::tuned(skin, BindOptions { scale, thumb_roll, ..BindOptions::default() })
    }

    /// The fingertips are measured on the skin, whatever `tuning` says of them. A glove's own bones become
    /// helpers that follow their joints in full.
    pub fn tuned(skin: Arc<HandSkin>, mut tuning: BindOptions) -> Result<Self, BindError> {
        let follower = |&(bone, joint): &(usize, Joint)| Helper {
            bone: skin.whole.nodes[bone].name.clone(),
            joint,
            weight: 1.0,
        };
        tuning.helpers.extend(skin.followers.iter().map(follower).filter(Helper::is_valid));
        let rig = Rig::bind(&skin.skeleton, skin.map.clone(), tuning)?;
        let rig = rig.with_skin(&skin.skeleton, skin.fingertips, &skin.tip_vertices)?;
        Ok(Self { rig, skin, spare: OnceLock::new() })
    }

    pub fn anatomy(&self) -> &Anatomy {
        self.rig.anatomy()
    }

    /// The hand as `side`, in a pose, with its palm frame at `world_from_palm`.
    pub fn posed(&self, side: Side, pose: &HandPose, world_from_palm: Rigid) -> Posed {
        let joints = self.anatomy().solve(pose);
        self.place(
            self.rig.world_from_model(side, world_from_palm, &joints),
            self.rig.bone_transforms(&joints),
        )
    }

    /// The hand as the runtime has it. `hand` must be bound to this model's skeleton.
    pub fn played(&self, hand: &Hand, space_from_world: Mat4) -> Posed {
        self.place(
            space_from_world * Mat4::from_cols_array(&hand.world_from_model()),
            hand.bones().iter().copied(),
        )
    }

    /// The ghost of a hand that is bound to this model's skeleton.
    pub fn ghost(&self, ghost: &Ghost<'_>) -> Posed {
        let posed = self.place(Mat4::from_cols_array(&ghost.world_from_model()), ghost.bones());
        Posed { model: self.skin.ghostly(), ..posed }
    }

    fn place(&self, world_from_model: Mat4, bones: impl Iterator<Item = BoneTransform>) -> Posed {
        let model = self.skin.cropped.clone();
        Posed {
            world_from_node: model.world_from_nodes(world_from_model, &self.node_transforms(bones)),
            model,
        }
    }

    /// Every node's transform, with these bones set.
    pub fn node_transforms(&self, bones: impl Iterator<Item = BoneTransform>) -> Vec<Trs> {
        let mut transforms = self.skin.bind.clone();
        for BoneTransform { bone, translation, rotation, scale, .. } in bones {
            transforms[bone] = Trs {
                translation: translation.into(),
                rotation: Quat::from_array(rotation),
                scale: scale.into(),
            };
        }
        transforms
    }

    /// The pose that the nodes make with these transforms, and the palm frame in the file's space.
    pub fn read(&self, transforms: &[Trs]) -> (HandPose, Rigid) {
        let model_from_node = self.skin.whole.world_from_nodes(Mat4::IDENTITY, transforms);
        let joints = self.rig.read_joints(&self.skin.skeleton, &model_from_node);
        (self.anatomy().read(&joints), self.rig.palm_at_home(self.skin.map.side, &joints))
    }
}
