//! Blending and forward kinematics in SIMD lanes, against the same sums done one joint at a time.

use fastrand::Rng;
use glam::{Mat3, Mat4, Quat, Vec3};
use gripwright_runtime::{
    Finger, Joint, Side,
    internal::{BindOptions, HandPose, Rig},
};

use crate::fixture::*;

/// Any rotation at all for each joint, of either sign.
fn wild_pose(random: &mut Rng) -> HandPose {
    let mut pose = HandPose::default();
    for joint in HandPose::joints() {
        pose.set_rotation(joint, Quat::from_scaled_axis(vector(random) * 4.0));
    }
    pose.contacts[2] = Some(vector(random));
    pose
}

fn same_turn(a: Quat, b: Quat) -> bool {
    a.abs_diff_eq(b, 1e-5) || a.abs_diff_eq(-b, 1e-5)
}

/// Whole hands, and hands that lack metacarpals, phalanges or fingers.
fn models() -> impl Iterator<Item = Model> {
    let kinds: [fn(Joint) -> bool; 7] = [
        |_| true,
        |joint| !joint.name().ends_with("metacarpal"),
        |joint| !joint.name().ends_with("distal"),
        |joint| !joint.name().ends_with("distal") && !joint.name().ends_with("intermediate"),
        |joint| joint.finger() != Some(Finger::Little),
        |joint| !matches!(joint.finger(), Some(Finger::Thumb | Finger::Middle)),
        |joint| joint.finger().is_none_or(|finger| finger <= Finger::Index),
    ];
    kinds.into_iter().flat_map(|has| {
        [false, true]
            .map(|flat| Build { has, flat, axes: Some(9), ..Build::of(Side::Right) }.model())
    })
}

#[test]
fn a_blend_is_a_normalised_lerp_the_short_way_with_each_fingers_own_weight() {
    let random = &mut Rng::with_seed(1);
    for _ in 0..500 {
        let [from, to] = [(); 2].map(|()| wild_pose(random));
        let weights = [(); 5].map(|()| random.f32());
        let mut whole = from;
        let mut each = from;
        whole.blend(&to, weights[0]);
        each.blend_fingers(&to, weights);
        for joint in HandPose::joints() {
            let wanted = |weight| from.rotation(joint).lerp(to.rotation(joint), weight);
            let weight = weights[joint.finger().unwrap() as usize];
            assert!(whole.rotation(joint).abs_diff_eq(wanted(weights[0]), 2e-6), "{joint:?}");
            assert!(each.rotation(joint).abs_diff_eq(wanted(weight), 2e-6), "{joint:?}");
        }
    }
}

#[test]
fn a_weight_of_zero_or_one_gives_exactly_the_one_pose_as_does_one_beyond_or_not_a_number() {
    let random = &mut Rng::with_seed(2);
    let [from, to] = [(); 2].map(|()| wild_pose(random));
    for (weight, wanted) in
        [(0.0, from), (-3.0, from), (f32::NAN, from), (1.0, to), (f32::INFINITY, to)]
    {
        let mut whole = from;
        let mut each = from;
        whole.blend(&to, weight);
        each.blend_fingers(&to, [weight; 5]);
        assert_eq!([whole, each], [wanted; 2], "{weight}");

        let mut mixed = from;
        mixed.blend_fingers(&to, [weight, 0.3, weight, 0.6, weight]);
        for joint in [Finger::Thumb, Finger::Middle, Finger::Little].map(Finger::joints).concat() {
            assert_eq!(mixed.rotation(joint), wanted.rotation(joint), "{weight} {joint:?}");
        }
    }
}

#[test]
fn a_pose_that_is_blended_again_and_again_keeps_unit_rotations() {
    let random = &mut Rng::with_seed(3);
    let mut pose = wild_pose(random);
    let goals = [(); 3].map(|()| wild_pose(random));
    for round in 0..30_000 {
        pose.blend(&goals[round % 3], [1e-4, 0.01, 0.5][round / 10_000]);
        assert!(HandPose::joints().all(|joint| (pose.rotation(joint).length() - 1.0).abs() < 1e-4));
    }
}

#[test]
fn each_joint_is_the_one_before_it_turned_by_the_pose_and_the_palm_follows_the_knuckles() {
    let rig = Model::plain(Side::Right).rig(BindOptions::default());
    let random = &mut Rng::with_seed(4);
    let anatomy = rig.anatomy();
    let rest = rig.anatomy().rest();
    for round in 0..200 {
        let pose = if round % 2 == 0 { random_pose(random) } else { wild_pose(random) };
        let joints = anatomy.solve(&pose);
        for joint in Joint::ALL[2..].iter().copied() {
            let before = anatomy.before(joint);
            let offset = rest[before].inverse() * rest[joint].position;
            assert!((joints[before] * offset).distance(joints[joint].position) < 2e-6, "{joint:?}");
            let is_first = joint.finger().unwrap().phalanges()[0] == joint;
            let base = joints[if is_first { Joint::Palm } else { before }].rotation;
            assert!(same_turn(base * pose.rotation(joint), joints[joint].rotation), "{joint:?}");
        }
        let [index, middle, ring, little] =
            [1, 2, 3, 4].map(|finger| joints[Finger::ALL[finger].phalanges()[0]].position);
        let z = (joints[Joint::Wrist].position - middle).normalize();
        let y = z.cross(little - index).normalize();
        let palm = joints.hand_from_palm();
        assert!(
            Mat3::from_quat(palm.rotation).abs_diff_eq(Mat3::from_cols(y.cross(z), y, z), 1e-4)
        );
        assert!(palm.position.distance((index + middle + ring + little) / 4.0) < 1e-6);
    }
}

#[test]
fn the_bind_pose_puts_every_bone_where_it_was_modelled_whatever_the_rig_lacks() {
    for (kind, model) in models().enumerate() {
        let rig = model.rig(BindOptions::default());
        let joints = rig.anatomy().solve(&rig.bind_pose());
        let rest = rig.anatomy().rest();
        for joint in Joint::ALL.into_iter().filter(|&joint| rig.anatomy().has(joint)) {
            assert!(
                joints[joint].matrix().abs_diff_eq(rest[joint].matrix(), 1e-5),
                "{kind} {joint:?}"
            );
        }
    }
}

/// Each node's `hand_from_node`.
pub fn nodes_in_hand(model: &Model, rig: &Rig, pose: &HandPose) -> Vec<Mat4> {
    let joints = rig.anatomy().solve(pose);
    let root = rig.world_from_model(Side::Right, joints.hand_from_palm(), &joints);
    let mut posed: Vec<Mat4> = Vec::new();
    for (node, &(_, parent, bind)) in model.nodes.iter().enumerate() {
        let set = rig.bone_transforms(&joints).find(|bone| bone.bone == node).map(|bone| {
            let rotation = Quat::from_array(bone.rotation);
            Mat4::from_scale_rotation_translation(
                bone.scale.into(),
                rotation,
                bone.translation.into(),
            )
        });
        let rest = parent.map_or(bind, |parent| model.nodes[parent].2.inverse() * bind);
        posed.push(parent.map_or(root, |parent| posed[parent]) * set.unwrap_or(rest));
    }
    posed
}

#[test]
fn bones_and_matrices_move_as_their_joints_do_whatever_the_rig_lacks() {
    let random = &mut Rng::with_seed(5);
    for (kind, model) in models().enumerate() {
        let rig = model.rig(BindOptions::default());
        let pose = random_pose(random);
        let joints = rig.anatomy().solve(&pose);
        let rest = rig.anatomy().rest();
        let mut matrices = [Mat4::ZERO; Joint::COUNT];
        rig.anatomy().frames(&pose).write_matrices(&mut matrices);
        let [posed, bind] = [pose, rig.bind_pose()].map(|pose| nodes_in_hand(&model, &rig, &pose));
        for joint in Joint::ALL {
            let matrix = matrices[joint as usize];
            assert!(matrix.abs_diff_eq(joints[joint].matrix(), 1e-5), "{kind} {joint:?}");
            let Some(bone) = model.bones[joint as usize] else { continue };
            let [moved, wanted] =
                [posed[bone] * bind[bone].inverse(), matrix * rest[joint].inverse().matrix()];
            assert!(moved.abs_diff_eq(wanted, 5e-5), "{kind} {joint:?}");
        }
    }
}

#[test]
fn a_bone_that_stands_for_a_whole_finger_lies_near_its_chord() {
    let has: fn(Joint) -> bool =
        |joint| ![Joint::IndexIntermediate, Joint::IndexDistal].contains(&joint);
    let way = |build: Build| -> Vec3 {
        let joints = build.model().rig(BindOptions::default()).anatomy().solve(&curled([40.0; 5]));
        joints[Joint::IndexTip].position - joints[Joint::IndexProximal].position
    };
    let whole = Build::of(Side::Right);
    assert!(way(Build { has, ..whole.clone() }).angle_between(way(whole)).to_degrees() < 5.0);
}
