//! Angles, sliders, presets and fingertip reach, on our own hand.

use std::{path::Path, sync::Arc};

use fastrand::Rng;
use glam::{Quat, Vec3};
use gripwright_model::Model;
use gripwright_posing::{Axis, HandModel, HandSkin, JointAngles, Limits, PRESETS, Preset};
use gripwright_runtime::{
    Finger, Joint,
    internal::{Anatomy, HandPose},
};

fn hand() -> HandModel {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../assets/hand-right.glb");
    let model = Arc::new(Model::load(&path).expect("our hand"));
    let map = model.hands().remove(0);
    HandModel::bind(Arc::new(HandSkin::new(model, map)), 1.0, 0.0).expect("a bound hand")
}

fn random_shape(random: &mut Rng) -> JointAngles {
    let mut shape = JointAngles::default();
    for (joint, axis) in HandPose::joints().flat_map(|joint| Axis::ALL.map(|axis| (joint, axis))) {
        let (low, high) = axis.range(joint).into_inner();
        shape.set(joint, axis, low + (high - low) * random.f32(), Limits::Anatomical);
    }
    shape
}

fn at(anatomy: &Anatomy, shape: &JointAngles, joint: Joint) -> Vec3 {
    anatomy.solve(&shape.pose())[joint].position
}

fn degrees_apart(a: &JointAngles, b: &JointAngles) -> f32 {
    let each = HandPose::joints()
        .map(|joint| (Vec3::from(a.angles(joint)) - Vec3::from(b.angles(joint))).abs());
    each.map(Vec3::max_element).fold(0.0, f32::max)
}

/// The least distance between the axes of two different fingers' last two phalanges.
fn nearest_fingers(anatomy: &Anatomy, shape: &JointAngles) -> f32 {
    let joints = anatomy.solve(&shape.pose());
    let axes = Finger::ALL.map(|finger| {
        let [_, middle, last] = finger.phalanges().map(|joint| joints[joint].position);
        let pad = anatomy.pad(&joints, finger).expect("a finger").0;
        (0..=8u8)
            .map(|step| f32::from(step) / 8.0)
            .flat_map(|t| [middle.lerp(last, t), last.lerp(pad, t)])
            .collect::<Vec<_>>()
    });
    let pairs = (0..5).flat_map(|a| (0..a).map(move |b| (a, b)));
    pairs
        .flat_map(|(a, b)| axes[a].iter().map(move |p| (p, b)))
        .flat_map(|(p, b)| axes[b].iter().map(|q| p.distance(*q)))
        .fold(1.0, f32::min)
}

#[test]
fn angles_come_back_from_a_pose_and_from_the_models_bones() {
    let hand = hand();
    let random = &mut Rng::with_seed(1);
    for _ in 0..100 {
        let shape = random_shape(random);
        assert!(degrees_apart(&JointAngles::from_pose(&shape.pose()), &shape) < 0.002);
        let joints = hand.anatomy().solve(&shape.pose());
        let (read, _) = hand.read(&hand.node_transforms(hand.rig.bone_transforms(&joints)));
        assert!(degrees_apart(&JointAngles::from_pose(&read), &shape) < 0.02);
    }
}

#[test]
fn an_angle_turns_its_joint_about_the_axis_that_a_gizmo_shows() {
    let shape = random_shape(&mut Rng::with_seed(2));
    let joint = Joint::ThumbMetacarpal;
    for axis in Axis::ALL {
        let mut turned = shape;
        turned.set(joint, axis, shape.angle(joint, axis) + 10.0, Limits::Off);
        let wanted = shape.pose().rotation(joint)
            * Quat::from_axis_angle(shape.axis_in_joint(joint, axis), 10f32.to_radians());
        assert!(turned.pose().rotation(joint).abs_diff_eq(wanted, 1e-4), "{axis:?}");
    }
}

#[test]
fn limits_hold_unless_they_are_off_and_do_not_pull_an_imported_angle_back() {
    let mut shape = JointAngles::default();
    let joint = Joint::IndexIntermediate;
    let steps = [
        (170.0, Limits::Anatomical, 105.0),
        (-30.0, Limits::Anatomical, 0.0),
        (-30.0, Limits::Off, -30.0),
        (-40.0, Limits::Anatomical, -30.0),
        (-20.0, Limits::Anatomical, -20.0),
        (f32::NAN, Limits::Off, -20.0),
    ];
    for (asked, limits, given) in steps {
        shape.set(joint, Axis::Bend, asked, limits);
        assert_eq!(shape.angle(joint, Axis::Bend), given);
    }
    assert_eq!(shape.strained().collect::<Vec<_>>(), [joint]);
}

#[test]
fn presets_are_within_human_limits_with_no_finger_inside_another() {
    let hand = hand();
    assert!(PRESETS.len() >= 12);
    for preset in PRESETS {
        let shape = preset.on(hand.anatomy());
        assert_eq!(shape.strained().next(), None, "{}", preset.name);
        let nearest = nearest_fingers(hand.anatomy(), &shape);
        assert!(nearest > 0.011, "{}: {nearest}", preset.name);
    }
}

#[test]
fn the_thumb_is_well_raised_at_rest_beside_thumb_down() {
    let hand = hand();
    let [up, down] = [Preset::RELAXED, Preset::THUMB_DOWN]
        .map(|preset| at(hand.anatomy(), &preset.shape(), Joint::ThumbTip));
    assert!(down.x - up.x > 0.03);
}

#[test]
fn the_curl_slider_reads_what_was_set_and_moves_only_its_fingers() {
    let random = &mut Rng::with_seed(3);
    for preset in PRESETS {
        for finger in Finger::ALL {
            let mut shape = preset.shape();
            let curl = random.f32();
            shape.set_curl(&[finger], curl);
            assert!((shape.curl(&[finger]) - curl).abs() < 1e-3, "{} {finger:?}", preset.name);
            assert_eq!(shape.strained().next(), None);
            shape.copy_finger(finger, &preset.shape(), finger);
            assert_eq!(shape, preset.shape());
        }
    }
}

#[test]
fn curling_the_whole_hand_takes_the_thumb_round_the_fingers_in_either_direction() {
    let hand = hand();
    let mut shape = Preset::FLAT.shape();
    for step in (0..=20u8).chain((0..20).rev()) {
        shape.set_curl(&Finger::ALL, f32::from(step) / 20.0);
        let nearest = nearest_fingers(hand.anatomy(), &shape);
        assert!(nearest > 0.011, "step {step}: {nearest}");
    }
    assert!(degrees_apart(&shape, &Preset::FLAT.shape()) < 0.01);
}

#[test]
fn the_spread_slider_fans_the_fingers_within_their_limits() {
    let hand = hand();
    let mut shape = Preset::FLAT.shape();
    let width = |shape: &JointAngles| {
        at(hand.anatomy(), shape, Joint::IndexTip).distance(at(
            hand.anatomy(),
            shape,
            Joint::LittleTip,
        ))
    };
    shape.set_fan(15.0, Limits::Anatomical);
    assert!(
        (shape.fan() - 15.0).abs() < 1e-3 && width(&shape) > width(&Preset::FLAT.shape()) + 0.025
    );
    shape.set_fan(80.0, Limits::Anatomical);
    assert_eq!(shape.strained().next(), None);
}

#[test]
fn a_dragged_fingertip_gets_to_any_point_that_its_finger_reaches() {
    let hand = hand();
    let random = &mut Rng::with_seed(4);
    for finger in Finger::ALL.into_iter().cycle().take(100) {
        let mut goal = Preset::FLAT.shape();
        goal.set_curl(&[finger], random.f32());
        goal.set(finger.phalanges()[0], Axis::Bend, random.f32() * 30.0, Limits::Anatomical);
        goal.set(
            finger.phalanges()[0],
            Axis::Spread,
            random.f32() * 30.0 - 15.0,
            Limits::Anatomical,
        );
        let target = at(hand.anatomy(), &goal, finger.tip());
        let mut shape = Preset::RELAXED.shape();
        shape.reach(hand.anatomy(), finger, target, Limits::Anatomical);
        let miss = at(hand.anatomy(), &shape, finger.tip()).distance(target);
        assert!(miss < 0.001, "{finger:?} is {miss} m short");
    }
}

#[test]
fn a_fingertip_that_is_dragged_out_of_reach_stays_within_its_limits_and_moves_no_other_finger() {
    let hand = hand();
    for target in [Vec3::Y, Vec3::NEG_Z * 1e6, Vec3::X, Vec3::ZERO, Vec3::NAN] {
        let mut shape = Preset::RELAXED.shape();
        shape.reach(hand.anatomy(), Finger::Index, target, Limits::Anatomical);
        assert_eq!(shape.strained().next(), None);
        shape.copy_finger(Finger::Index, &Preset::RELAXED.shape(), Finger::Index);
        assert_eq!(shape, Preset::RELAXED.shape());
    }
}
