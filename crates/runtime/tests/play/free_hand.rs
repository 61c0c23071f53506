//! A hand that follows its controller.

use glam::{Mat4, Quat, Vec3};
use gripwright_runtime::{Controls, Finger, Hand, Input, Joint, Side, Transform, internal::Rigid};

use crate::fixture::*;

fn after(side: Side, controls: Controls) -> Hand {
    let mut hand = Model::plain(side).bind(&load(&data()));
    hand.update(1.0, &still(controls));
    hand
}

#[test]
fn squeeze_makes_a_fist_the_trigger_points_and_a_touch_lowers_the_thumb() {
    let pack = load(&data());
    let cases = [
        (Controls::new(0.0, 0.0, false), ["rest", "rest", "rest"]),
        (Controls::new(1.0, 0.0, false), ["fist", "fist", "fist"]),
        (Controls::new(0.0, 1.0, false), ["rest", "point", "rest"]),
        (Controls::new(1.0, 1.0, false), ["fist", "point", "fist"]),
        (Controls::new(0.0, 0.0, true), ["thumb down", "rest", "rest"]),
        (Controls::new(7.0, -3.0, true), ["fist", "fist", "fist"]),
    ];
    for side in Side::ALL {
        for (controls, poses) in cases {
            for finger in Finger::ALL {
                let wanted =
                    playing(Model::plain(side).bind(&pack), &pack, poses[(finger as usize).min(2)]);
                let off =
                    at(&after(side, controls), finger.tip()).distance(at(&wanted, finger.tip()));
                assert!(off < TENTH_MM, "{controls:?}, {finger:?}");
            }
        }
    }
}

#[test]
fn a_button_moves_the_thumb_over_several_frames() {
    let mut hand = after(Side::Right, Controls::default());
    let [up, down] = [&hand, &after(Side::Right, Controls::new(0.0, 0.0, true))]
        .map(|hand| at(hand, Joint::ThumbTip));
    hand.update(1.0 / 90.0, &still(Controls::new(0.0, 0.0, true)));
    assert!((0.05..0.25).contains(&(at(&hand, Joint::ThumbTip).distance(up) / up.distance(down))));
}

#[test]
fn the_hand_sits_on_the_grip_pose_as_openxr_defines_it() {
    for (side, out_of_palm) in [(Side::Left, Vec3::X), (Side::Right, Vec3::NEG_X)] {
        let hand = after(side, Controls::new(0.55, 0.0, false));
        let palm = Quat::from_array(hand.world_from_joint(Joint::Palm).rotation);
        assert!((palm * Vec3::NEG_Y).abs_diff_eq(out_of_palm, 1e-5));
        assert!(at(&hand, Joint::Palm).dot(out_of_palm) < -0.02);

        let towards_thumb = at(&hand, Joint::IndexProximal) - at(&hand, Joint::LittleProximal);
        assert!(towards_thumb.angle_between(Vec3::NEG_Z).to_degrees() < 30.0);
        assert!(at(&hand, Joint::Wrist).y > 0.03 && at(&hand, Joint::MiddleIntermediate).y < 0.0);

        let round = [
            Joint::Wrist,
            Joint::ThumbProximal,
            Joint::MiddleProximal,
            Joint::MiddleDistal,
            Joint::MiddleTip,
        ];
        assert!(
            (round.map(|joint| at(&hand, joint)).into_iter().sum::<Vec3>() / 5.0).length() < 0.025
        );
    }
}

#[test]
fn a_tracking_blink_drops_nothing_and_a_long_loss_lets_the_controls_go() {
    let model = Model::plain(Side::Right);
    let pack = load(&data());
    let mut hand = holding(&model, &pack, Mat4::IDENTITY);
    hand.update(0.01, &input(Rigid::new(Vec3::ONE, Quat::from_rotation_y(1.0)), 1.0));
    let before = (model.points(&hand), prop(&hand));
    for frame in 1..=30 {
        hand.update(0.01, &Input::new(None, None));
        assert_eq!((model.points(&hand), prop(&hand)), before);
        if frame != 25 {
            assert_eq!(
                (hand.controls().squeeze == 1.0, hand.is_tracked()),
                (frame < 25, frame < 25)
            );
        }
    }
}

#[test]
fn input_that_is_not_finite_counts_as_lost() {
    let model = Model::plain(Side::Right);
    let mut hand = after(Side::Right, Controls::new(0.5, 0.0, false));
    let before = model.points(&hand);
    let poses = [
        ([f32::NAN; 3], [0.0, 0.0, 0.0, 1.0]),
        ([1.0; 3], [0.0; 4]),
        ([1.0; 3], [f32::INFINITY; 4]),
    ];
    for ((position, rotation), seconds) in poses.into_iter().zip([f32::NAN, -1.0, 0.01]) {
        hand.update(
            seconds,
            &Input::new(
                Some(Transform { position, rotation }),
                Some(Controls::new(f32::NAN, 0.0, true)),
            ),
        );
        assert_eq!(model.points(&hand), before);
    }
}

#[test]
fn a_frame_allocates_nothing() {
    let pack = load(&data());
    let mut hand = Model::plain(Side::Right).bind(&pack);
    let counted = allocation_counter::measure(|| {
        for frame in 0..90 {
            match frame {
                10 => grab(&mut hand, &pack, Mat4::IDENTITY),
                40 => {
                    hand.play(pack.pose("odd").unwrap(), gripwright_runtime::Transition::default())
                }
                60 => hand.release(),
                _ => hand.update(1.0 / 90.0, &input(Rigid::IDENTITY, frame as f32 / 90.0)),
            }
            std::hint::black_box((hand.bones(), hand.world_from_model(), hand.world_from_prop()));
        }
    });
    assert_eq!(counted.count_total, 0);
    assert!(
        allocation_counter::measure(|| drop(std::hint::black_box(hand.clone()))).count_total > 0
    );
}
