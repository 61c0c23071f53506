//! Getting from one shape to the next.

use fastrand::Rng;
use glam::{Mat4, Vec3};
use gripwright_runtime::{
    Easing, Joint, Side, Transition,
    internal::{EASINGS, HandPose, Rigid},
};

use crate::fixture::*;

#[test]
fn every_easing_rises_from_nothing_to_all() {
    for easing in EASINGS {
        let weights: Vec<f32> =
            (0..=20).map(|step| Transition::new(2.0, easing).weight(step as f32 / 10.0)).collect();
        assert!(
            weights.is_sorted() && weights[0] == 0.0 && weights[19] < 1.0 && weights[20] == 1.0
        );
    }
    assert_eq!(Transition::default(), Transition::new(0.2, Easing::Smooth));
    assert_eq!(Transition::new(f32::NAN, Easing::In).weight(0.0), 1.0);
}

#[test]
fn an_instant_grab_is_done_before_the_next_update() {
    let model = Model::plain(Side::Right);
    let pack = load(&data());
    let mut hand = model.bind(&pack);
    hand.grab_with(
        pack.grip_by_id(GRIP).unwrap(),
        Mat4::IDENTITY.to_cols_array(),
        Transition::INSTANT,
    )
    .unwrap();
    assert!(
        apart(&model.on_prop(&hand), &model.on_prop(&holding(&model, &pack, Mat4::IDENTITY)))
            < 1e-6
    );
}

#[test]
fn blending_a_rotation_to_its_negation_stays_put() {
    let pose = random_pose(&mut Rng::with_seed(1));
    let mut negated = pose;
    let mut blended = pose;
    HandPose::joints().for_each(|joint| negated.set_rotation(joint, -pose.rotation(joint)));
    blended.blend(&negated, 0.5);
    assert!(
        HandPose::joints()
            .all(|joint| blended.rotation(joint).abs_diff_eq(pose.rotation(joint), 1e-6))
    );
}

#[test]
fn letting_go_at_two_fifths_and_grabbing_on_the_next_frame_does_not_jump() {
    let model = Model::plain(Side::Right);
    let pack = load(&data());
    let mut hand = model.bind(&pack);
    grab(&mut hand, &pack, Mat4::from_translation(Vec3::splat(0.2)));
    hand.update(0.08, &idle());
    let points = model.points(&hand);
    let dropped = prop(&hand);
    hand.release();
    hand.update(1.0 / 90.0, &idle());
    grab(&mut hand, &pack, dropped);
    assert!(apart(&model.points(&hand), &points) < 0.001);
    assert!(prop(&hand).abs_diff_eq(dropped, 1e-5));
}

#[test]
fn any_change_interrupts_any_other_without_a_jump() {
    let model = Model::plain(Side::Left);
    let pack = load(&data());
    let random = &mut Rng::with_seed(3);
    let mut hand = model.bind(&pack);
    let mut squeeze = 0.0;
    for _ in 0..4000 {
        let before = model.points(&hand);
        match random.u8(..100) {
            0 => grab(&mut hand, &pack, place(random).matrix()),
            1 => hand.release(),
            2 => hand.play(
                pack.poses().nth(random.usize(..5)).unwrap(),
                Transition::new(0.2, EASINGS[random.usize(..4)]),
            ),
            3 => squeeze = random.f32(),
            _ => {}
        }
        assert!(apart(&model.points(&hand), &before) < 1e-6);
        hand.update(0.001, &input(Rigid::IDENTITY, squeeze));
        assert!(apart(&model.points(&hand), &before) < 0.004);
    }
}

#[test]
fn a_transition_is_at_the_same_point_at_the_same_time_at_any_frame_rate() {
    let model = Model::plain(Side::Right);
    let pack = load(&data());
    // Each event comes a thirtieth of a second or two after the last.
    let run = |frames: u32| {
        let mut hand = model.bind(&pack);
        let mut seen = Vec::new();
        for tick in 0..14 {
            match tick {
                1 | 6 => grab(&mut hand, &pack, Mat4::from_translation(Vec3::ONE)),
                4 | 11 => hand.release(),
                _ => {}
            }
            (0..frames).for_each(|_| {
                hand.update(1.0 / 30.0 / frames as f32, &input(Rigid::IDENTITY, 0.9))
            });
            seen.push(at(&hand, Joint::IndexTip));
            seen.extend(hand.held().map(|_| prop(&hand).w_axis.truncate()));
        }
        seen
    };
    for frames in [2, 3, 4, 33] {
        assert!(apart(&run(1), &run(frames)) < 1e-5, "{} Hz", 30 * frames);
    }
}
