//! A game's hand model, a small pack, and ways to compare what they give.

use fastrand::Rng;
use glam::{Mat4, Quat, Vec3};
use gripwright_runtime::{
    Controls, Finger, Hand, Id, Input, Joint, Pack, Side, Skeleton, Transform, Transition,
    internal::{
        BindOptions, FINGER_ROLLS, GripEntry, HandMap, HandPose, Hold, PackData, PoseEntry,
        PropEntry, Rig, RigEntry, Rigid, reflection,
    },
};

pub const TENTH_MM: f32 = 1e-4;
pub const GRIP: Id = Id(20);

/// A right hand's joints in millimetres from its wrist, in OpenXR's order and the wrist's axes.
#[rustfmt::skip]
const JOINTS: [[f32; 3]; Joint::COUNT] = [
    [0., 0., -45.], [0., 0., 0.],
    [-20., -14., -26.], [-42., -28., -56.], [-56., -40., -82.], [-65., -48., -102.],
    [-12., 0., -20.], [-23., 0., -88.], [-25., -4., -129.], [-26., -10., -153.], [-27., -17., -174.],
    [-2., 0., -20.], [-1., 2., -90.], [-1., -2., -136.], [-1., -9., -163.], [-1., -17., -186.],
    [8., 0., -20.], [18., -1., -84.], [20., -5., -126.], [21., -12., -152.], [22., -20., -174.],
    [17., -2., -19.], [35., -6., -75.], [39., -10., -108.], [41., -15., -127.], [43., -21., -147.],
];

pub fn vector(random: &mut Rng) -> Vec3 {
    [(); 3].map(|()| random.f32() * 2.0 - 1.0).into()
}

pub fn place(random: &mut Rng) -> Rigid {
    Rigid::new(vector(random), Quat::from_scaled_axis(vector(random) * 1.8))
}

/// How a model was exported.
#[derive(Clone)]
pub struct Build {
    pub side: Side,
    /// The armature node's transform. The bones make up for it, so the hand stays as it is.
    pub armature: Mat4,
    /// Moves the whole hand within its model.
    pub model_from_wrist: Mat4,
    /// Seeds the bones' own axes, which are the wrist's without it.
    pub axes: Option<u64>,
    pub flat: bool,
    pub has: fn(Joint) -> bool,
    pub name: fn(Joint) -> String,
    /// Changes a joint's place, in millimetres.
    pub reshape: fn(Joint, Vec3) -> Vec3,
}

impl Build {
    pub fn of(side: Side) -> Self {
        Self {
            side,
            armature: Mat4::IDENTITY,
            model_from_wrist: Mat4::IDENTITY,
            axes: None,
            flat: false,
            has: |_| true,
            name: |joint| joint.name().into(),
            reshape: |_, point| point,
        }
    }

    pub fn model(&self) -> Model {
        let mut model = Model {
            nodes: vec![("armature".into(), None, self.armature)],
            bones: [None; Joint::COUNT],
            side: self.side,
        };
        let mut random = self.axes.map(Rng::with_seed);
        for joint in Joint::ALL[1..].iter().copied().filter(|&joint| (self.has)(joint)) {
            let earlier = joint.finger().map_or(&[][..], Finger::joints).iter().rev();
            let before =
                earlier.chain(&[Joint::Wrist]).find_map(|&other| model.bones[other as usize]);
            let parent = before.filter(|_| !self.flat).unwrap_or(0);
            let point = (self.reshape)(joint, JOINTS[joint as usize].into())
                * reflection(self.side)
                / 1000.0;
            let axes = random.as_mut().map_or(Quat::IDENTITY, |random| place(random).rotation);
            let scale = self.armature.to_scale_rotation_translation().0;
            let model_from_bone =
                self.model_from_wrist * Mat4::from_scale_rotation_translation(scale, axes, point);
            model.bones[joint as usize] = Some(model.nodes.len());
            model.nodes.push(((self.name)(joint), Some(parent), model_from_bone));
        }
        model
    }
}

#[derive(Clone)]
pub struct Model {
    /// Each node's name, parent and `model_from_node`.
    pub nodes: Vec<(String, Option<usize>, Mat4)>,
    pub bones: [Option<usize>; Joint::COUNT],
    pub side: Side,
}

impl Model {
    pub fn plain(side: Side) -> Self {
        Build::of(side).model()
    }

    pub fn skeleton(&self) -> Skeleton {
        let mut skeleton = Skeleton::new();
        for (name, parent, model_from_node) in &self.nodes {
            skeleton.add_bone(name, *parent, model_from_node.to_cols_array());
        }
        skeleton
    }

    pub fn rig(&self, tuning: BindOptions) -> Rig {
        Rig::bind(&self.skeleton(), HandMap { side: self.side, bones: self.bones }, tuning)
            .expect("a hand")
    }

    pub fn listed(&self, id: u32, tuning: BindOptions) -> RigEntry {
        let hand = self.rig(tuning).listed(&self.skeleton());
        RigEntry {
            id: Id(id),
            name: format!("rig {id}"),
            hands: Side::ALL.map(|side| (side == self.side).then(|| hand.clone())),
        }
    }

    pub fn bind(&self, pack: &Pack) -> Hand {
        Hand::bind(pack, &self.skeleton(), self.side).expect("a hand")
    }

    /// Each node's world matrix, as an engine works it out from what the hand gives.
    pub fn posed(&self, hand: &Hand) -> Vec<Mat4> {
        let mut posed: Vec<Mat4> = Vec::new();
        for (node, (_, parent, bind)) in self.nodes.iter().enumerate() {
            let set = hand.bones().iter().find(|bone| bone.bone == node).map(|bone| {
                Mat4::from_scale_rotation_translation(
                    bone.scale.into(),
                    Quat::from_array(bone.rotation),
                    bone.translation.into(),
                )
            });
            let local = set
                .unwrap_or(parent.map_or(*bind, |parent| self.nodes[parent].2.inverse() * *bind));
            posed.push(
                parent.map_or(Mat4::from_cols_array(&hand.world_from_model()), |parent| {
                    posed[parent]
                }) * local,
            );
        }
        posed
    }

    /// Where the bones are in the world.
    pub fn points(&self, hand: &Hand) -> Vec<Vec3> {
        let posed = self.posed(hand);
        self.bones.iter().flatten().map(|&bone| posed[bone].w_axis.truncate()).collect()
    }

    /// Stands for the skin: a point beside each bone, which moves with it.
    pub fn skin(&self, hand: &Hand) -> Vec<Vec3> {
        let posed = self.posed(hand);
        let beside = |&bone: &usize| {
            let bind = self.nodes[bone].2;
            (posed[bone] * bind.inverse())
                .transform_point3(bind.w_axis.truncate() + Vec3::new(0.0, 0.01, 0.005))
        };
        self.bones.iter().flatten().map(beside).collect()
    }

    /// Where the bones are in the space of the prop that the hand holds.
    pub fn on_prop(&self, hand: &Hand) -> Vec<Vec3> {
        let prop_from_world = prop(hand).inverse();
        self.points(hand).into_iter().map(|point| prop_from_world.transform_point3(point)).collect()
    }
}

pub fn prop(hand: &Hand) -> Mat4 {
    Mat4::from_cols_array(&hand.world_from_prop().expect("a held prop"))
}

pub fn at(hand: &Hand, joint: Joint) -> Vec3 {
    hand.world_from_joint(joint).position.into()
}

/// The greatest distance between pairs of points.
pub fn apart(a: &[Vec3], b: &[Vec3]) -> f32 {
    assert_eq!(a.len(), b.len());
    let distances = a.iter().zip(b).map(|(a, b)| a.distance(*b));
    distances.inspect(|distance| assert!(distance.is_finite())).fold(0.0, f32::max)
}

pub fn reflected(points: &[Vec3]) -> Vec<Vec3> {
    points.iter().map(|&point| point * reflection(Side::Left)).collect()
}

/// Each finger's joints bent by so many degrees.
pub fn curled(degrees: [f32; 5]) -> HandPose {
    let mut pose = HandPose::default();
    for finger in Finger::ALL {
        let bend = Quat::from_rotation_x(-degrees[finger as usize].to_radians());
        let roll = Quat::from_rotation_z(FINGER_ROLLS[finger as usize].to_radians());
        let out = if finger == Finger::Thumb {
            Quat::from_rotation_y(0.8) * Quat::from_rotation_x(-0.5)
        } else {
            Quat::IDENTITY
        };
        for (joint, rotation) in finger.phalanges().into_iter().zip([out * roll * bend, bend, bend])
        {
            pose.set_rotation(joint, rotation);
        }
    }
    pose
}

pub fn random_pose(random: &mut Rng) -> HandPose {
    let mut pose = curled([(); 5].map(|()| random.f32() * 80.0));
    for joint in HandPose::joints() {
        pose.set_rotation(
            joint,
            pose.rotation(joint) * Quat::from_scaled_axis(vector(random) * 0.1),
        );
    }
    pose
}

pub fn hold(pose: HandPose, prop_from_palm: Rigid) -> Hold {
    Hold {
        pose,
        prop_from_palm,
        anchor: Model::plain(Side::Right).rig(BindOptions::default()).anatomy().anchor(&pose),
    }
}

pub fn free_pose(id: u32, name: &str, pose: HandPose) -> PoseEntry {
    PoseEntry { id: Id(id), name: name.into(), sides: [pose; 2] }
}

/// The free hand's poses, a pose called "odd", and "mug/handle" mirrored in x = 0.
pub fn data() -> PackData {
    let random = &mut Rng::with_seed(1);
    let right =
        hold(random_pose(random), Rigid::new(Vec3::new(0.06, 0.04, 0.02), place(random).rotation));
    let sides = [Some(right.mirrored(Vec3::X, 0.0)), Some(right)];
    let grip = GripEntry::new(GRIP, "handle", sides);
    PackData {
        poses: vec![
            free_pose(1, "rest", curled([0.0, 15.0, 15.0, 15.0, 15.0])),
            free_pose(2, "fist", curled([35.0, 80.0, 80.0, 80.0, 80.0])),
            free_pose(3, "point", curled([35.0, 0.0, 80.0, 80.0, 80.0])),
            free_pose(4, "thumb down", curled([20.0, 15.0, 15.0, 15.0, 15.0])),
            free_pose(5, "odd", random_pose(random)),
        ],
        input: [0, 1, 2, 3],
        props: vec![PropEntry::new(Id(10), "mug", vec![grip])],
        ..PackData::default()
    }
}

pub fn load(data: &PackData) -> Pack {
    Pack::from_bytes(&data.to_bytes()).expect("a whole pack")
}

pub fn input(world_from_grip: Rigid, squeeze: f32) -> Input {
    Input::new(Some(world_from_grip.transform()), Some(Controls::new(squeeze, 0.0, false)))
}

pub fn still(controls: Controls) -> Input {
    Input::new(Some(Transform::IDENTITY), Some(controls))
}

pub fn idle() -> Input {
    still(Controls::default())
}

pub fn grab(hand: &mut Hand, pack: &Pack, world_from_prop: Mat4) {
    hand.grab(pack.grip("mug", "handle").expect("the grip"), world_from_prop.to_cols_array())
        .expect("a grab");
}

/// A hand that has finished taking the mug.
pub fn holding(model: &Model, pack: &Pack, world_from_prop: Mat4) -> Hand {
    let mut hand = model.bind(pack);
    grab(&mut hand, pack, world_from_prop);
    hand.update(1.0, &idle());
    hand
}

pub fn playing(mut hand: Hand, pack: &Pack, pose: &str) -> Hand {
    hand.play(pack.pose(pose).expect(pose), Transition::INSTANT);
    hand
}
