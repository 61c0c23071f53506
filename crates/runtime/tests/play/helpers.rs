//! Bones that take a share of a joint's turn.

use fastrand::Rng;
use glam::{Mat4, Quat, Vec3};
use gripwright_runtime::{
    Hand, Joint, Pack, Side,
    internal::{BindOptions, HandPose, Helper, PackData},
};

use crate::{fixture::*, solving::nodes_in_hand};

const JOINT: Joint = Joint::IndexIntermediate;

fn following(bone: &str, weight: f32) -> BindOptions {
    BindOptions {
        helpers: vec![Helper { bone: bone.into(), joint: JOINT, weight }],
        ..BindOptions::default()
    }
}

fn bone(model: &Model, joint: Joint) -> usize {
    model.bones[joint as usize].expect("a mapped joint")
}

/// Puts a node over [`JOINT`], with axes of its own, as the next node after its parent.
fn add_pad(model: &mut Model, name: &str, parent: usize) -> usize {
    let place = parent + 1;
    let over = model.nodes[bone(model, JOINT)].2.w_axis.truncate() + Vec3::Y * 0.008;
    let bind = Mat4::from_rotation_translation(Quat::from_scaled_axis(Vec3::ONE), over);
    let parents = model.nodes.iter_mut().map(|node| &mut node.1);
    parents
        .chain(&mut model.bones)
        .flatten()
        .filter(|node| **node >= place)
        .for_each(|node| *node += 1);
    model.nodes.insert(place, (name.into(), Some(parent), bind));
    place
}

/// How each node moves from the bind pose, in hand space.
fn motions(model: &Model, tuning: BindOptions, pose: &HandPose) -> Vec<Mat4> {
    let rig = model.rig(tuning);
    let [posed, bind] = [*pose, rig.bind_pose()].map(|pose| nodes_in_hand(model, &rig, &pose));
    posed.into_iter().zip(bind).map(|(posed, bind)| posed * bind.inverse()).collect()
}

#[test]
fn a_helper_takes_its_share_of_the_turn_about_the_joint_wherever_it_hangs() {
    let random = &mut Rng::with_seed(1);
    let parents = [
        None,
        Some(Joint::Wrist),
        Some(Joint::IndexProximal),
        Some(JOINT),
        Some(Joint::RingDistal),
    ];
    for (side, flat) in [(Side::Right, false), (Side::Left, false), (Side::Left, true)] {
        for (parent, weight) in
            parents.into_iter().flat_map(|p| [0.0, 0.3, 1.0, -0.5, 1.5].map(|w| (p, w)))
        {
            let armature = Mat4::from_scale(Vec3::new(-0.01, 0.01, 0.01));
            let mut model = Build { flat, armature, axes: Some(2), ..Build::of(side) }.model();
            let parent = parent.map_or(0, |joint| bone(&model, joint));
            let pad = add_pad(&mut model, "pad", parent);
            let moved = motions(&model, following("pad", weight), &random_pose(random));

            let before = moved[bone(&model, Joint::IndexProximal)];
            let whole = Quat::from_mat4(&(before.inverse() * moved[bone(&model, JOINT)]));
            let turn = (if whole.w < 0.0 { -whole } else { whole }).to_scaled_axis() * weight;
            let pivot = Mat4::from_translation(
                model.rig(BindOptions::default()).anatomy().rest()[JOINT].position,
            );
            let wanted =
                before * pivot * Mat4::from_quat(Quat::from_scaled_axis(turn)) * pivot.inverse();
            assert!(moved[pad].abs_diff_eq(wanted, 1e-4), "{side} {flat} {parent} {weight}");
        }
    }
}

#[test]
fn a_helper_carries_its_plain_children_and_leaves_joints_and_helpers_below_it_where_they_belong() {
    let mut model = Build { axes: Some(3), ..Build::of(Side::Right) }.model();
    let proximal = bone(&model, Joint::IndexProximal);
    let pad = add_pad(&mut model, "pad", proximal);
    let stud = add_pad(&mut model, "stud", pad);
    let inner = add_pad(&mut model, "inner", stud);
    let joint = bone(&model, JOINT);
    model.nodes[joint].1 = Some(stud);
    let mut tuning = following("pad", 0.5);
    tuning.helpers.extend(following("inner", 1.0).helpers);

    let pose = curled([60.0; 5]);
    let [helped, plain] =
        [tuning, BindOptions::default()].map(|tuning| motions(&model, tuning, &pose));
    assert!(!helped[pad].abs_diff_eq(plain[pad], 0.1));
    assert!(helped[stud].abs_diff_eq(helped[pad], 1e-5));
    assert!(helped[inner].abs_diff_eq(plain[joint], 1e-5));
    for &bone in model.bones.iter().flatten() {
        assert!(helped[bone].abs_diff_eq(plain[bone], 1e-5), "{}", model.nodes[bone].0);
    }
}

#[test]
fn a_helper_that_is_absent_or_a_joint_or_above_the_wrist_or_out_of_range_is_left_out() {
    let mut model = Model::plain(Side::Right);
    add_pad(&mut model, "pad", 1);
    let found = |name, weight| model.rig(following(name, weight)).helpers().len();
    assert_eq!(found("pad", 0.5), 1);
    for name in ["gone", "ring_distal", "wrist", "armature"] {
        assert_eq!(found(name, 0.5), 0, "{name}");
    }
    assert_eq!([found("pad", f32::NAN), found("pad", 9.0)], [0, 0]);
}

fn padded(side: Side, name: &str) -> (Model, usize) {
    let mut model = Model::plain(side);
    let pad = add_pad(&mut model, name, 1);
    (model, pad)
}

#[test]
fn a_pack_carries_helpers_to_a_game_whose_engine_changed_their_punctuation() {
    let (authored, pad) = padded(Side::Right, "rig:pad.1");
    let play = |model: &Model, tuning| {
        let pack = load(&PackData { rigs: vec![authored.listed(7, tuning)], ..data() });
        let hand = playing(model.bind(&pack), &pack, "fist");
        let [own, joint] = [pad, bone(model, JOINT)]
            .map(|node| model.posed(&hand)[node] * model.nodes[node].2.inverse());
        own.abs_diff_eq(joint, 1e-5)
    };
    assert!(play(&authored, following("rig:pad.1", 1.0)));
    assert!(play(&padded(Side::Right, "rig_pad_1").0, following("rig:pad.1", 1.0)));
    assert!(!play(&authored, BindOptions::default()));
}

#[test]
fn a_pack_whose_helper_cannot_be_played_is_refused() {
    let (model, _) = padded(Side::Right, "pad");
    for (joint, weight) in
        [(Joint::Wrist, 0.5), (Joint::RingTip, 0.5), (JOINT, 9.0), (JOINT, f32::NAN)]
    {
        let tuning = BindOptions {
            helpers: vec![Helper { bone: "pad".into(), joint, weight }],
            ..BindOptions::default()
        };
        let bytes = PackData { rigs: vec![model.listed(7, tuning)], ..data() }.to_bytes();
        assert!(Pack::from_bytes(&bytes).is_err(), "{joint:?} {weight}");
    }
}

#[test]
fn one_hand_of_a_body_never_drives_the_other_hands_helper() {
    let left = Build {
        name: |joint| format!("{}_l", joint.name()),
        model_from_wrist: Mat4::from_translation(Vec3::NEG_X),
        ..Build::of(Side::Left)
    };
    let mut body =
        Build { name: |joint| format!("{}_r", joint.name()), ..Build::of(Side::Right) }.model();
    let pad = add_pad(&mut body, "pad_r", 1);
    let first = body.nodes.len();
    let nodes = left.model().nodes.into_iter();
    body.nodes.extend(nodes.map(|(name, parent, bind)| (name, parent.map(|p| p + first), bind)));
    let pack = load(&PackData { rigs: vec![body.listed(7, following("pad_r", 0.5))], ..data() });
    for side in Side::ALL {
        let hand = Hand::bind(&pack, &body.skeleton(), side).unwrap();
        assert_eq!(hand.bones().iter().any(|bone| bone.bone == pad), side == Side::Right);
    }
}
