//! Taking, carrying and letting go of props.

use fastrand::Rng;
use glam::{Mat3, Mat4, Quat, Vec3};
use gripwright_runtime::{GrabError, Hand, Joint, Side, Transition, internal::Rigid};

use crate::fixture::*;

fn centre(side: Side) -> Vec3 {
    load(&data())
        .grip("mug", "handle")
        .and_then(|grip| grip.centre(side))
        .expect("that side")
        .into()
}

/// A prop's scale and shear, whichever way it is turned.
fn stretch(world_from_prop: Mat4) -> Mat3 {
    Mat3::from_mat4(world_from_prop).transpose() * Mat3::from_mat4(world_from_prop)
}

#[test]
fn the_hands_hold_a_prop_alike_whichever_takes_it_first() {
    let models = Side::ALL.map(Model::plain);
    let pack = load(&data());
    let [one, other] = [[0, 1], [1, 0]].map(|order| {
        let mut world_from_prop = Mat4::from_translation(Vec3::ONE);
        let mut held = [Vec::new(), Vec::new()];
        for side in order {
            let hand = holding(&models[side], &pack, world_from_prop);
            held[side] = models[side].on_prop(&hand);
            world_from_prop = prop(&hand);
        }
        held
    });
    assert!(apart(&one.concat(), &other.concat()) < 1e-5);
    assert!(apart(&one[0], &reflected(&one[1])) < TENTH_MM);
}

#[test]
fn each_hand_has_its_own_state() {
    let models = Side::ALL.map(Model::plain);
    let pack = load(&data());
    let [mut left, mut right] = [0, 1].map(|side| models[side].bind(&pack));
    let mut alone = models[0].bind(&pack);
    grab(&mut right, &pack, Mat4::IDENTITY);
    for frame in 0..20 {
        right.update(0.02, &input(Rigid::IDENTITY, 1.0));
        left.update(0.02, &input(Rigid::IDENTITY, frame as f32 / 40.0));
    }
    (0..20).for_each(|frame| alone.update(0.02, &input(Rigid::IDENTITY, frame as f32 / 40.0)));
    assert_eq!((left.held(), right.held()), (None, Some(GRIP)));
    assert_eq!(left.bones(), alone.bones());
}

#[test]
fn a_scaled_prop_keeps_its_scale_and_the_hand_its_shape_and_its_place_on_the_handle() {
    let turned = Mat4::from_rotation_y(30f32.to_radians());
    let matrices = [
        Mat4::from_scale(Vec3::new(1.0, 3.0, 0.2)),
        turned * Mat4::from_scale(Vec3::splat(5.0)) * Mat4::from_translation(Vec3::splat(0.1)),
        Mat4::from_scale(Vec3::new(1.0, 3.0, 0.2)) * turned,
        Mat4::from_scale(Vec3::splat(0.001)),
    ];
    let pack = load(&data());
    for side in Side::ALL {
        let model = Model::plain(side);
        let plain = holding(&model, &pack, Mat4::IDENTITY);
        for world_from_prop in matrices {
            let mut hand = model.bind(&pack);
            grab(&mut hand, &pack, world_from_prop);
            assert!(prop(&hand).abs_diff_eq(world_from_prop, 1e-4));
            for _ in 0..5 {
                hand.update(0.05, &idle());
                assert!(stretch(prop(&hand)).abs_diff_eq(stretch(world_from_prop), 1e-3));
            }
            assert!(apart(&model.skin(&hand), &model.skin(&plain)) < 1e-6);
            let [handle, wanted] =
                [&hand, &plain].map(|hand| prop(hand).transform_point3(centre(side)));
            assert!(handle.distance(wanted) < TENTH_MM);
        }
    }
}

#[test]
fn a_mirrored_prop_does_not_flip_and_is_held_as_the_other_hand_holds_the_original() {
    let pack = load(&data());
    for side in Side::ALL {
        let model = Model::plain(side);
        let other = Model::plain(side.other());
        let wanted = other.on_prop(&holding(&other, &pack, Mat4::from_scale(Vec3::splat(2.0))));
        for scale in [Vec3::new(-2.0, 2.0, 2.0), Vec3::new(2.0, 2.0, -2.0), Vec3::splat(-2.0)] {
            let mut hand = model.bind(&pack);
            grab(&mut hand, &pack, Mat4::from_scale(scale));
            assert!(prop(&hand).abs_diff_eq(Mat4::from_scale(scale), 1e-4));
            for _ in 0..5 {
                hand.update(0.05, &idle());
                assert!((prop(&hand).determinant() + 8.0).abs() < 1e-3);
                assert!(Mat4::from_cols_array(&hand.world_from_model()).determinant() > 0.0);
            }
            assert!(apart(&model.on_prop(&hand), &wanted) < TENTH_MM);
        }
    }
}

#[test]
fn a_grip_with_one_side_holds_a_mirrored_prop_by_the_same_handle() {
    let mut data = data();
    data.props[0].grips[0].sides[0] = None;
    let model = Model::plain(Side::Right);
    let pack = load(&data);
    let [plain, mirrored] = [1.0, -1.0].map(|x| {
        prop(&holding(&model, &pack, Mat4::from_scale(Vec3::new(x, 1.0, 1.0))))
            .transform_point3(centre(Side::Right))
    });
    assert!(plain.distance(mirrored) < TENTH_MM);
}

#[test]
fn a_held_prop_is_still_against_a_walking_hand_at_any_frame_rate() {
    let model = Model::plain(Side::Right);
    let pack = load(&data());
    for hertz in [50, 90] {
        let mut hand = holding(&model, &pack, Mat4::IDENTITY);
        let first = model.on_prop(&hand);
        for frame in 0..3 * hertz {
            let time = frame as f32 / hertz as f32;
            let walk = Rigid::new(
                Vec3::new(0.2, 1.0 + 0.05 * (time * 12.0).sin(), -3.0 * time),
                Quat::from_rotation_y(time),
            );
            hand.update(1.0 / hertz as f32, &input(walk, 1.0));
            assert!(apart(&model.on_prop(&hand), &first) < 1e-5);
        }
    }
}

#[test]
fn the_hand_returns_to_its_input_when_its_prop_goes_while_held_or_in_mid_blend() {
    let model = Model::plain(Side::Right);
    let pack = load(&data());
    let without = load(&gripwright_runtime::internal::PackData { props: Vec::new(), ..data() });
    let mut free = model.bind(&pack);
    free.update(1.0, &input(Rigid::IDENTITY, 0.3));
    let removals: [&dyn Fn(&mut Hand); 2] = [&Hand::release, &|hand| hand.reload(&without)];
    for (remove, seconds) in removals.into_iter().flat_map(|remove| [(remove, 0.08), (remove, 1.0)])
    {
        let mut hand = model.bind(&pack);
        grab(&mut hand, &pack, Mat4::IDENTITY);
        hand.update(seconds, &idle());
        remove(&mut hand);
        assert_eq!((hand.held(), hand.world_from_prop()), (None, None));
        hand.update(0.2, &input(Rigid::IDENTITY, 0.3));
        assert!(apart(&model.points(&hand), &model.points(&free)) < 1e-6);
    }
}

#[test]
fn a_newer_export_changes_the_grip_of_a_prop_that_stays_held() {
    let model = Model::plain(Side::Right);
    let mut edited = data();
    edited.props[0].grips[0].sides[1] =
        Some(hold(curled([40.0; 5]), place(&mut Rng::with_seed(2))));
    edited.props[0].grips[0].name = "renamed".into();
    let mut hand = holding(&model, &load(&data()), Mat4::IDENTITY);
    hand.reload(&load(&edited));
    let palm = prop(&hand).inverse().transform_point3(at(&hand, Joint::Palm));
    assert!(palm.distance(place(&mut Rng::with_seed(2)).position) < TENTH_MM);
}

#[test]
fn a_grab_that_cannot_be_made_is_an_error_and_changes_nothing() {
    let mut data = data();
    data.props[0].grips[0].sides[0] = None;
    let pack = load(&data);
    let cases = [
        (Side::Left, Mat4::IDENTITY, GrabError::NoSide(Side::Left)),
        (Side::Right, Mat4::from_scale(Vec3::new(1.0, 0.0, 1.0)), GrabError::BadMatrix),
        (Side::Right, Mat4::from_translation(Vec3::NAN), GrabError::BadMatrix),
    ];
    for (side, matrix, error) in cases {
        let mut hand = Model::plain(side).bind(&pack);
        let before = hand.bones().to_vec();
        assert_eq!(
            hand.grab_with(
                pack.grip_by_id(GRIP).unwrap(),
                matrix.to_cols_array(),
                Transition::INSTANT
            ),
            Err(error)
        );
        assert_eq!((hand.held(), hand.bones()), (None, &before[..]));
    }
}
