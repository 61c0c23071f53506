//! Hands that are tracked joint by joint.

use fastrand::Rng;
use glam::Vec3;
use gripwright_runtime::{
    Finger, Input, Joint, Side, Transform,
    internal::{HandPose, Rigid},
};

use crate::{
    fixture::{Build, Model, TENTH_MM, apart, at, curled, data, load, place, random_pose},
    world::*,
};

/// What a headset reports of a human hand.
pub fn joints(side: Side, pose: &HandPose, world_from_palm: Rigid) -> [Transform; Joint::COUNT] {
    let frames = Model::plain(side).rig(Default::default()).anatomy().solve(pose);
    Joint::ALL.map(|joint| {
        (world_from_palm * (frames.hand_from_palm().inverse() * frames[joint]).on(side)).transform()
    })
}

#[test]
fn tracked_joints_drive_a_rig_of_other_proportions_and_axes() {
    let random = &mut Rng::with_seed(4);
    for side in Side::ALL {
        let other = Build {
            axes: Some(2),
            flat: true,
            reshape: |_, point| point * Vec3::new(1.3, 1.0, 0.8),
            ..Build::of(side)
        };
        let mut hand = other.model().bind(&load(&data()));
        for _ in 0..20 {
            let mut pose = random_pose(random);
            let palm = place(random);
            // Away from the fingers, so that it does not pinch.
            pose.blend_fingers(&curled([0.0; 5]), [1.0, 0.0, 0.0, 0.0, 0.0]);
            let tracked = joints(side, &pose, palm);
            hand.update(1.0, &Input::tracked(tracked));
            assert!(
                hand.is_tracked()
                    && hand.bone(Joint::Wrist) == other.model().bones[Joint::Wrist as usize]
            );
            assert_same(Rigid::checked(hand.world_from_joint(Joint::Palm)).expect("a palm"), palm);
            for joint in Finger::ALL.into_iter().flat_map(Finger::phalanges) {
                let [own, real] = [hand.world_from_joint(joint), tracked[joint as usize]]
                    .map(|transform| Rigid::checked(transform).expect("a joint"));
                assert!(own.rotation.angle_between(real.rotation) < 0.01, "{joint:?}");
            }
        }
    }
}

/// A relaxed hand whose thumb's tip has been led onto its index finger's.
fn pinching() -> HandPose {
    let mut pose = curled([20.0, 35.0, 15.0, 15.0, 15.0]);
    pose.contacts[Finger::Index as usize] = Some(Vec3::Y * 0.9);
    Model::plain(Side::Right).rig(Default::default()).anatomy().adapt(&pose)
}

#[test]
fn one_pack_gives_the_same_held_pose_by_closing_by_pinching_and_by_a_controller() {
    for side in Side::ALL {
        let mut controller = World::new(data_with(vec![grip_at(1, Vec3::ZERO)]));
        controller.take(side, 0, Rigid::IDENTITY);
        for grabbing in [curled([30.0, 50.0, 50.0, 50.0, 50.0]), pinching()] {
            let mut world = World::new(controller.data.clone());
            let palm = world.hold(0, side).prop_from_palm;
            let relaxed = curled([0.0, 20.0, 20.0, 20.0, 20.0]);
            for (pose, events_text) in
                [(relaxed, None), (grabbing, Some("grabs")), (relaxed, Some("drops"))]
            {
                world.inputs[side as usize] = Input::tracked(joints(side, &pose, palm));
                world.wait(0.8);
                assert_eq!(
                    world.events_text().pop(),
                    events_text.map(|verb| format!("{side} {verb} 1"))
                );
                if events_text == Some("grabs") {
                    assert!(apart(&world.points(), &controller.points()) < TENTH_MM);
                }
            }
        }
    }
}

#[test]
fn a_pinch_closes_on_a_rig_whose_thumb_is_short() {
    let stubby = |joint: Joint, point: Vec3| {
        if joint.finger() == Some(Finger::Thumb) { point * 0.85 } else { point }
    };
    let mut hand = Build { reshape: stubby, ..Build::of(Side::Right) }.model().bind(&load(&data()));
    hand.update(1.0, &Input::tracked(joints(Side::Right, &pinching(), Rigid::IDENTITY)));
    let gap = at(&hand, Joint::ThumbTip).distance(at(&hand, Joint::IndexTip));
    assert!(gap < 0.015, "{gap}");
}

#[test]
fn a_blink_of_hand_tracking_drops_nothing_and_putting_a_controller_down_makes_no_jump() {
    let side = Side::Right;
    let fist = curled([30.0, 60.0, 60.0, 60.0, 60.0]);
    let mut world = World::new(data_with(vec![grip_at(1, Vec3::ZERO)]));
    world.take(side, 0, Rigid::IDENTITY);
    let palm = shift(0.08, 0.0, 0.0) * world.palm(side);
    let good = joints(side, &fist, palm);
    let mut bad = joints(side, &fist, palm);
    bad[Joint::RingDistal as usize].position[1] = f32::NAN;
    world.longest_step = 0.0;
    for (input, seconds) in [
        (Input::tracked(good), 0.5),
        (Input::default(), 0.08),
        (Input::tracked(bad), 0.08),
        (Input::tracked(good), 0.2),
    ] {
        world.inputs[1] = input;
        world.wait(seconds);
    }
    assert_eq!(world.events_text(), ["right grabs 1"]);
    assert!(world.longest_step < 0.01);
    assert_same(world.palm(side), palm);
}

#[test]
fn a_hand_that_points_takes_nothing_and_drops_nothing() {
    let mut world = World::new(data_with(vec![grip_at(1, Vec3::ZERO)]));
    let side = Side::Right;
    for (index, holds) in [(0.0, false), (40.0, true), (0.0, true)] {
        let pose = curled([0.0, index, 70.0, 70.0, 70.0]);
        world.inputs[1] = Input::tracked(joints(side, &pose, world.hold(0, side).prop_from_palm));
        world.wait(0.3);
        assert_eq!(world.hands.held(side).is_some(), holds);
    }
}
