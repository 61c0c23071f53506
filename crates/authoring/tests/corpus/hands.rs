//! The corpus's hands and poses, and the way from a pose to a posed model through a pack.

use std::{path::PathBuf, sync::Arc};

use glam::{Mat4, Quat, Vec3};
use gripwright_authoring::AssetCache;
use gripwright_library::{AuthoredPose, ModelRef};
use gripwright_model::{Posed, Trs};
use gripwright_posing::HandModel;
use gripwright_runtime::{
    Finger, Hand, Id, Joint, Pack, Side, Transition,
    internal::{PackData, PoseEntry, RigEntry},
};
use serde_json::Value;

pub fn corpus() -> PathBuf {
    std::env::var_os("GRIPWRIGHT_CORPUS").expect("GRIPWRIGHT_CORPUS names the corpus").into()
}

fn json(file: &str) -> Value {
    serde_json::from_slice(&std::fs::read(corpus().join(file)).expect(file)).expect(file)
}

fn floats<const N: usize>(list: &Value) -> [f32; N] {
    std::array::from_fn(|index| list[index].as_f64().expect("a number") as f32)
}

#[derive(Clone)]
pub struct Subject {
    pub name: String,
    pub side: Side,
    pub model: Arc<HandModel>,
    /// Whether packs list this rig.
    pub listed: bool,
}

impl Subject {
    pub fn load(file: &str, side: Side) -> Self {
        let models = AssetCache::new(&[]);
        let rigs = models.rigs_from(&[ModelRef::File(corpus().join(file))]).expect(file);
        Self {
            name: format!("{file} {side}"),
            side,
            listed: true,
            model: models.hand(&rigs[0], side).expect(file),
        }
    }

    pub fn ours(side: Side) -> Self {
        let file = format!("{}/../../assets/hand-{side}.glb", env!("CARGO_MANIFEST_DIR"));
        Self { name: format!("our {side} hand"), ..Self::load(&file, side) }
    }

    pub fn godot(side: Side) -> Self {
        Self::load(
            &format!("hands/godot-xr-tools/Hand_Nails_{}.gltf", ["L", "R"][side as usize]),
            side,
        )
    }

    /// Every hand of the corpus, and our own.
    pub fn all() -> Vec<Self> {
        let Value::Array(entries) = json("hands.json") else { panic!("hands.json is a list") };
        let listed = entries.iter().map(|entry| {
            let side = if entry["side"] == "left" { Side::Left } else { Side::Right };
            let file = entry["file"].as_str().expect("a file");
            Self::load(file, side)
        });
        listed.chain(Side::ALL.map(Self::ours)).collect()
    }

    pub fn is_whole(&self) -> bool {
        Finger::ALL.into_iter().flat_map(Finger::phalanges).all(|joint| self.bone(joint).is_some())
    }

    pub fn bone(&self, joint: Joint) -> Option<usize> {
        self.model.skin.map.bone(joint)
    }

    pub fn point(&self, posed: &Posed, joint: Joint) -> Option<Vec3> {
        self.bone(joint).map(|bone| posed.world_from_node[bone].w_axis.truncate())
    }

    pub fn standing(&self, transforms: &[Trs]) -> Posed {
        let model = self.model.skin.cropped.clone();
        Posed { world_from_node: model.world_from_nodes(Mat4::IDENTITY, transforms), model }
    }

    pub fn read(&self, transforms: &[Trs]) -> AuthoredPose {
        AuthoredPose::from_pose(&self.model.read(transforms).0)
    }

    /// The runtime's hand, playing a pose from a pack.
    pub fn hand(&self, hand_pose: &AuthoredPose) -> Hand {
        let skeleton = &self.model.skin.skeleton;
        let hands = Side::ALL.map(|side| {
            (self.listed && side == self.side).then(|| self.model.rig.listed(skeleton))
        });
        let data = PackData {
            rigs: vec![RigEntry { id: Id(1), name: "rig".into(), hands }],
            poses: vec![PoseEntry { id: Id(2), name: "pose".into(), sides: [hand_pose.pose(); 2] }],
            input: [0; 4],
            ..PackData::default()
        };
        let pack = Pack::from_bytes(&data.to_bytes()).expect("a pack");
        let mut hand = Hand::bind(&pack, skeleton, self.side).expect(&self.name);
        assert_eq!(hand.rig_id(), self.listed.then_some(Id(1)), "{}", self.name);
        hand.play(pack.pose("pose").expect("the pose"), Transition::INSTANT);
        hand
    }

    /// Every node's transform as the runtime plays a pose.
    pub fn play(&self, hand_pose: &AuthoredPose) -> Vec<Trs> {
        self.model.node_transforms(self.hand(hand_pose).bones().iter().copied())
    }
}

/// A pose as its own hand's nodes have it.
pub struct Source {
    pub name: String,
    pub subject: Subject,
    pub transforms: Vec<Trs>,
}

/// The artists' poses of one side, on the hand that they were made for.
pub fn artist_poses(side: Side) -> Vec<Source> {
    let subject = Subject::godot(side);
    let file = json("poses/godot-xr-tools/poses.json");
    let source = |(name, pose): (&String, &Value)| {
        let model = &subject.model.skin.whole;
        let mut transforms = model.node_transforms();
        for (bone, rotation) in pose[side.name()].as_object().expect("bones") {
            let node = model.nodes.iter().position(|node| node.name == *bone).expect(bone);
            transforms[node].rotation = Quat::from_array(floats(rotation)).normalize();
        }
        Source { name: format!("{name} ({side})"), subject: subject.clone(), transforms }
    };
    file["poses"].as_object().expect("poses").iter().map(source).collect()
}

/// The tracked hands of one side, on the WebXR model as a browser would draw them.
pub fn tracked_poses(side: Side) -> Vec<Source> {
    let subject = Subject::load(&format!("hands/webxr-generic/{side}.glb"), side);
    let file = json("poses/handy-work/poses.json");
    let source = |(name, pose): (&String, &Value)| {
        let mut transforms = subject.model.skin.bind.clone();
        for (joint, matrix) in pose[side.name()].as_object().expect("joints") {
            let bone = Joint::from_name(joint).and_then(|joint| subject.bone(joint)).expect(joint);
            let (scale, rotation, translation) =
                Mat4::from_cols_array(&floats(matrix)).to_scale_rotation_translation();
            transforms[bone] = Trs { translation, rotation: rotation.normalize(), scale };
        }
        Source { name: format!("tracked {name} ({side})"), subject: subject.clone(), transforms }
    };
    file["poses"].as_object().expect("poses").iter().map(source).collect()
}
