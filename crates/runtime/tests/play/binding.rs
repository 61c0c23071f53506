//! One pose on skeletons of every build, and recognising the rigs that a pack lists.

use std::f32::consts::FRAC_PI_2;

use fastrand::Rng;
use glam::{Mat4, Quat, Vec3};
use gripwright_runtime::{
    BindError, Easing, Finger, Hand, Id, Joint, Side, Skeleton, Transition,
    internal::{BindOptions, PackData, Rigid},
};

use crate::fixture::*;

fn odd(model: &Model, data: &PackData) -> Hand {
    let pack = load(data);
    playing(model.bind(&pack), &pack, "odd")
}

fn assert_plays_as_the_plain_model(build: &Build) {
    let model = build.model();
    let plain = Model::plain(build.side);
    let hand = odd(&model, &data());
    let wanted = odd(&plain, &data());
    assert!(apart(&model.points(&hand), &plain.points(&wanted)) < TENTH_MM);
    if build.model_from_wrist == Mat4::IDENTITY {
        assert!(apart(&model.skin(&hand), &plain.skin(&wanted)) < TENTH_MM);
    }
}

fn rolled() -> BindOptions {
    BindOptions { thumb_roll: 25.0, ..BindOptions::default() }
}

#[test]
fn left_and_right_are_reflections_whatever_their_bone_axes_also_half_way_into_a_live_curl() {
    let pack = load(&data());
    for seed in 0..20 {
        let [left, right] = Side::ALL.map(|side| {
            let along_x =
                Mat4::from_rotation_y(if side == Side::Left { FRAC_PI_2 } else { -FRAC_PI_2 });
            let model = Build {
                axes: Some(seed * 2 + side as u64),
                model_from_wrist: along_x,
                ..Build::of(side)
            }
            .model();
            let mut hand = model.bind(&pack);
            hand.play(pack.pose("odd").unwrap(), Transition::new(0.2, Easing::Linear));
            hand.update(0.2, &input(Rigid::IDENTITY, 0.7));
            let whole = model.points(&hand);
            hand.release();
            hand.update(0.1, &input(Rigid::IDENTITY, 0.7));
            assert!(apart(&whole, &model.points(&hand)) > 0.005);
            [whole, model.points(&hand)].concat()
        });
        assert!(apart(&left, &reflected(&right)) < TENTH_MM, "seed {seed}");
    }
}

#[test]
fn a_hand_in_centimetres_under_a_scaled_and_turned_node_plays_as_the_metre_version() {
    let armature = Mat4::from_scale(Vec3::splat(0.01)) * Mat4::from_rotation_x(FRAC_PI_2);
    assert_plays_as_the_plain_model(&Build { armature, axes: Some(3), ..Build::of(Side::Right) });
}

#[test]
fn a_hand_under_a_negative_scale_plays_as_the_plain_one() {
    for scale in [Vec3::new(-1.0, 1.0, 1.0), Vec3::splat(-0.01), Vec3::new(2.0, 2.0, -2.0)] {
        assert_plays_as_the_plain_model(&Build {
            armature: Mat4::from_scale(scale),
            axes: Some(4),
            ..Build::of(Side::Left)
        });
    }
}

#[test]
fn a_flat_rig_plays_as_a_chained_one() {
    for side in Side::ALL {
        assert_plays_as_the_plain_model(&Build { flat: true, axes: Some(5), ..Build::of(side) });
    }
}

#[test]
fn rolling_the_thumbs_bone_axes_does_not_change_its_skin() {
    let mut model = Model::plain(Side::Right);
    let plain = Model::plain(Side::Right);
    for &joint in Finger::Thumb.joints() {
        model.nodes[model.bones[joint as usize].unwrap()].2 *=
            Mat4::from_rotation_z(60f32.to_radians());
    }
    assert!(
        apart(&model.skin(&odd(&model, &data())), &plain.skin(&odd(&plain, &data()))) < TENTH_MM
    );
}

#[test]
fn four_bones_a_finger_bend_at_the_right_joints_whether_the_tip_or_the_metacarpal_is_absent() {
    let no_tips: fn(Joint) -> bool =
        |joint| joint.finger().is_none_or(|finger| finger.tip() != joint);
    let no_metacarpals: fn(Joint) -> bool =
        |joint| joint == Joint::ThumbMetacarpal || !joint.name().ends_with("metacarpal");
    let pack = load(&data());
    let plain = Model::plain(Side::Right);
    let wanted = playing(plain.bind(&pack), &pack, "fist");
    for has in [no_tips, no_metacarpals] {
        let model = Build {
            has,
            name: |joint| format!("bone{}", joint as usize),
            ..Build::of(Side::Right)
        }
        .model();
        let hand = playing(model.bind(&pack), &pack, "fist");
        // A guessed fingertip changes the hand's size a little, and with it its place.
        let from_palm = |hand: &Hand, point: Vec3| point - at(hand, Joint::Palm);
        for joint in Finger::ALL.into_iter().flat_map(Finger::phalanges) {
            let found = model.posed(&hand)[model.bones[joint as usize].unwrap()].w_axis.truncate();
            assert!(
                from_palm(&hand, found).distance(from_palm(&wanted, at(&wanted, joint))) < TENTH_MM,
                "{joint:?}"
            );
        }
    }
}

#[test]
fn a_grip_plays_where_it_was_authored_under_any_armature_and_wrist() {
    let random = &mut Rng::with_seed(6);
    for (seed, side) in (0..10).zip(Side::ALL.into_iter().cycle()) {
        let armature = place(random).matrix() * Mat4::from_scale(Vec3::splat(3.0));
        let model = Build {
            armature,
            model_from_wrist: place(random).matrix(),
            axes: Some(seed),
            ..Build::of(side)
        }
        .model();
        let data = data();
        let rig = model.rig(BindOptions::default());
        let hold = data.props[0].grips[0].sides[side as usize].unwrap();
        let joints = rig.anatomy().solve(&hold.pose);
        let authored = |&joint| {
            hold.prop_from_palm
                * (joints.hand_from_palm().inverse() * joints[joint]).on(side).position
        };
        let authored: Vec<Vec3> = Joint::ALL[1..].iter().map(authored).collect();

        let mut hand = holding(&model, &load(&data), place(random).matrix());
        hand.update(0.01, &input(place(random), 1.0));
        assert!(apart(&model.on_prop(&hand), &authored) < TENTH_MM);
        let reported: Vec<Vec3> = Joint::ALL[1..].iter().map(|&joint| at(&hand, joint)).collect();
        assert!(apart(&model.points(&hand), &reported) < TENTH_MM);
    }
}

#[test]
fn a_model_of_one_hand_plays_the_other_as_its_reflection() {
    let pack = load(&data());
    for side in Side::ALL {
        let model = Model::plain(side.other());
        let wanted = Model::plain(side);
        let mut hand = Hand::bind(&pack, &model.skeleton(), side).unwrap();
        grab(&mut hand, &pack, Mat4::IDENTITY);
        hand.update(1.0, &idle());
        assert!(Mat4::from_cols_array(&hand.world_from_model()).determinant() < 0.0);
        assert!(
            apart(&model.on_prop(&hand), &wanted.on_prop(&holding(&wanted, &pack, Mat4::IDENTITY)))
                < TENTH_MM
        );
    }
}

#[test]
fn a_rig_is_recognised_within_half_a_millimetre_and_gets_its_thumb_roll() {
    let plain = Model::plain(Side::Right);
    let listed = PackData { rigs: vec![plain.listed(7, rolled())], ..data() };
    let lengthened = |millimetres: f32| {
        let mut model = plain.clone();
        model.nodes[model.bones[Joint::MiddleTip as usize].unwrap()].2.w_axis.z -=
            millimetres / 1000.0;
        odd(&model, &listed).rig_id()
    };
    assert_eq!([0.0, 0.4, 0.7].map(lengthened), [Some(Id(7)), Some(Id(7)), None]);
    assert!(apart(&plain.skin(&odd(&plain, &listed)), &plain.skin(&odd(&plain, &data()))) > 0.003);
}

#[test]
fn the_closest_of_several_matching_rigs_wins() {
    let plain = Model::plain(Side::Right);
    let similar = Build { reshape: |_, point| point * 1.003, ..Build::of(Side::Right) }.model();
    let data =
        PackData { rigs: vec![similar.listed(1, rolled()), plain.listed(2, rolled())], ..data() };
    assert_eq!(
        [&similar, &plain].map(|model| odd(model, &data).rig_id()),
        [Some(Id(1)), Some(Id(2))]
    );
}

#[test]
fn a_rig_is_recognised_after_an_engine_renames_its_bones() {
    let plain = Model::plain(Side::Right);
    let data = PackData { rigs: vec![plain.listed(7, rolled())], ..data() };
    let renamed =
        Build { name: |joint| format!("rig_{}_2", joint.name()), ..Build::of(Side::Right) }.model();
    assert_eq!(odd(&renamed, &data).rig_id(), Some(Id(7)));
    assert!(
        apart(&renamed.skin(&odd(&renamed, &data)), &plain.skin(&odd(&plain, &data))) < TENTH_MM
    );
}

#[test]
fn a_reflected_twin_with_the_same_names_is_the_same_rig_and_bends_towards_its_palm() {
    let [left, right] = Side::ALL.map(Model::plain);
    let data = PackData { rigs: vec![right.listed(7, rolled())], ..data() };
    assert_eq!(odd(&left, &data).rig_id(), Some(Id(7)));
    assert!(
        apart(&left.skin(&odd(&left, &data)), &reflected(&right.skin(&odd(&right, &data))))
            < TENTH_MM
    );
}

#[test]
fn a_body_plays_each_side_with_its_own_bones_though_the_pack_lists_one() {
    let mut body =
        Build { name: |joint| format!("{}_r", joint.name()), ..Build::of(Side::Right) }.model();
    let left = Build {
        name: |joint| format!("{}_l", joint.name()),
        model_from_wrist: Mat4::from_translation(Vec3::NEG_X),
        ..Build::of(Side::Left)
    };
    let first = body.nodes.len();
    body.nodes.extend(
        left.model()
            .nodes
            .into_iter()
            .map(|(name, parent, bind)| (name, parent.map(|p| p + first), bind)),
    );
    let pack = load(&PackData { rigs: vec![body.listed(7, rolled())], ..data() });
    for side in Side::ALL {
        let hand = Hand::bind(&pack, &body.skeleton(), side).unwrap();
        assert!(
            hand.bones().iter().all(|bone| (bone.bone >= first) == (side == Side::Left)),
            "{side}"
        );
    }
}

#[test]
fn a_rig_in_the_wrong_units_is_corrected_whether_or_not_the_game_scaled_it() {
    let plain = Model::plain(Side::Right);
    let huge =
        Build { model_from_wrist: Mat4::from_scale(Vec3::splat(100.0)), ..Build::of(Side::Right) }
            .model();
    let listed = PackData {
        rigs: vec![huge.listed(7, BindOptions { scale: 0.01, ..BindOptions::default() })],
        ..data()
    };
    for model in [&huge, &plain] {
        let hand = odd(model, &listed);
        assert_eq!(hand.rig_id(), Some(Id(7)));
        assert!(apart(&model.points(&hand), &plain.points(&odd(&plain, &data()))) < TENTH_MM);
    }
}

#[test]
fn a_rig_that_is_named_by_its_id_is_taken_whatever_it_measures() {
    let pack =
        load(&PackData { rigs: vec![Model::plain(Side::Right).listed(7, rolled())], ..data() });
    let skeleton =
        Build { reshape: |_, point| point * 1.1, ..Build::of(Side::Right) }.model().skeleton();
    assert_eq!(Hand::bind(&pack, &skeleton, Side::Right).unwrap().rig_id(), None);
    assert_eq!(Hand::bind_as(&pack, &skeleton, Side::Right, Id(7)).unwrap().rig_id(), Some(Id(7)));
    assert_eq!(
        Hand::bind_as(&pack, &skeleton, Side::Right, Id(8)).unwrap_err(),
        BindError::UnknownRig(Id(8))
    );
}

#[test]
fn a_rig_plays_its_own_refitted_hold_and_any_other_rig_the_plain_one() {
    let [left, right] = Side::ALL.map(Model::plain);
    let other = Build { reshape: |_, point| point * 1.1, ..Build::of(Side::Right) }.model();
    let plain = PackData {
        rigs: vec![
            right.listed(7, BindOptions::default()),
            other.listed(8, BindOptions::default()),
        ],
        ..data()
    };
    let refitted = hold(curled([30.0; 5]), Rigid::new(Vec3::Y * 0.1, Quat::IDENTITY));
    let mut fitted = plain.clone();
    let mut replaced = plain.clone();
    fitted.props[0].grips[0].fitted.push((Id(7), [None, Some(refitted)]));
    replaced.props[0].grips[0].sides[1] = Some(refitted);

    let held = |model: &Model, data| model.on_prop(&holding(model, &load(data), Mat4::IDENTITY));
    assert_eq!(held(&right, &fitted), held(&right, &replaced));
    assert_ne!(held(&right, &fitted), held(&right, &plain));
    assert_eq!(held(&left, &fitted), held(&left, &plain));
    assert_eq!(held(&other, &fitted), held(&other, &plain));
}

#[test]
fn a_pinch_still_closes_on_a_hand_with_a_short_thumb_and_is_untouched_on_its_own() {
    let short = |joint: Joint, point: Vec3| {
        if joint.finger() == Some(Finger::Thumb) { point * 0.85 } else { point }
    };
    let [own, other] =
        [Model::plain(Side::Right), Build { reshape: short, ..Build::of(Side::Right) }.model()]
            .map(|model| model.rig(BindOptions::default()).anatomy().clone());
    let mut part_target = curled([15.0, 45.0, 10.0, 10.0, 10.0]);
    part_target.contacts[1] = Some(Vec3::new(0.0, 0.6, -0.8));
    let mut pinch = own.adapt(&part_target);
    own.find_contacts(&mut pinch);
    assert_eq!(pinch.contacts.map(|contact| contact.is_some()), [false, true, false, false, false]);
    assert_eq!(own.adapt(&pinch), pinch);

    let gap = |pose| {
        let [a, b] = [Finger::Thumb, Finger::Index]
            .map(|finger| other.pad(&other.solve(pose), finger).unwrap());
        a.0.distance(b.0) - a.1 - b.1
    };
    let refitted = other.adapt(&pinch);
    assert!(
        gap(&pinch) > 0.003 && gap(&refitted).abs() < 0.002,
        "{} {}",
        gap(&pinch),
        gap(&refitted)
    );
    assert_eq!(refitted.rotation(Joint::MiddleProximal), pinch.rotation(Joint::MiddleProximal));
}

#[test]
fn a_skeleton_with_no_hand_is_an_error() {
    let mut skeleton = Skeleton::new();
    assert_eq!(Hand::bind(&load(&data()), &skeleton, Side::Left).unwrap_err(), BindError::NoHand);
    skeleton.add_bone("hand", Some(1), Mat4::IDENTITY.to_cols_array());
    skeleton.add_bone("arm", Some(0), Mat4::IDENTITY.to_cols_array());
    assert_eq!(Hand::bind(&load(&data()), &skeleton, Side::Left).unwrap_err(), BindError::NoHand);
}

#[test]
fn a_damaged_skeleton_is_an_error_or_plays_finite_transforms() {
    let plain = Model::plain(Side::Right);
    let pack = load(&PackData { rigs: vec![plain.listed(7, rolled())], ..data() });
    let random = &mut Rng::with_seed(8);
    for round in 0..600 {
        let mut model = plain.clone();
        let [node, other] = [(); 2].map(|()| random.usize(..model.nodes.len()));
        match round % 5 {
            0 => model.nodes[node].2 = Mat4::ZERO,
            1 => model.nodes[node].2.w_axis.x = f32::NAN,
            2 => model.nodes[node].2 = model.nodes[other].2,
            3 => model.nodes[node].2.w_axis.y = 1e30,
            _ => model.nodes[node].1 = Some(other + round % 2 * 20),
        }
        let skeleton = model.skeleton();
        for hand in [
            Hand::bind(&pack, &skeleton, Side::Right),
            Hand::bind_as(&pack, &skeleton, Side::Right, Id(7)),
        ]
        .into_iter()
        .flatten()
        {
            let hand = playing(hand, &pack, "odd");
            let numbers = hand
                .bones()
                .iter()
                .flat_map(|bone| bone.translation.into_iter().chain(bone.rotation));
            assert!(
                numbers.chain(hand.world_from_model()).all(f32::is_finite),
                "round {round}, node {node}"
            );
        }
    }
}
