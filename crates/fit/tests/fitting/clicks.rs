//! What a click gives, and how a request changes it.

use glam::Vec3;
use gripwright_fit::{FitError, GraspKind, Request};
use gripwright_runtime::{Finger, Joint, Side};

use crate::support::*;

#[test]
fn random_clicks_on_starter_props_hold() {
    let mut random = fastrand::Rng::with_seed(3);
    for name in ["pistol", "ball", "mug", "sword", "bottle", "flashlight", "phone"] {
        let soup = starter(name);
        let solid = solid(&soup);
        for side in Side::ALL {
            let at = random.choice(&soup.positions).copied();
            let best = OURS.grasp(&solid, &Request { at, ..Request::new(side) }).unwrap();
            assert_holds(&OURS, side, &best.grasp, &solid, &format!("{name} at {at:?}"));
        }
    }
}

#[test]
fn the_hand_goes_where_the_click_is() {
    let staff = solid(&rod(30.0, 1200.0));
    for height in [-400.0, 0.0, 250.0] {
        let grasp = OURS.grasp(&staff, &click(15.0, height, 0.0)).unwrap().grasp;
        let palm = grasp.prop_from_palm.position * 1000.0;
        assert!((palm.y - height).abs() < 25.0 && palm.x > 15.0, "{palm}");
    }
}

#[test]
fn the_shape_chooses_the_kind() {
    let shapes = [
        (rod(32.0, 200.0), GraspKind::Wrap),
        (ball(75.0), GraspKind::Sphere),
        (ball(20.0), GraspKind::Tripod),
        (rod(9.0, 145.0), GraspKind::Writing),
        (rod(200.0, 5.0), GraspKind::Tripod),
    ];
    for (soup, kind) in shapes {
        let solid = solid(&soup);
        let best = OURS.grasp(&solid, &Request::new(Side::Right)).unwrap();
        assert_eq!(best.kind, kind);
        assert_holds(&OURS, Side::Right, &best.grasp, &solid, kind.name());
    }
}

#[test]
fn every_kind_can_be_asked_for_by_name() {
    for kind in GraspKind::ALL {
        let solid = solid(&match kind {
            GraspKind::Sphere => ball(70.0),
            GraspKind::Tripod | GraspKind::Pinch => ball(22.0),
            GraspKind::KeyPinch => rod(35.0, 3.0),
            GraspKind::FlatSupport => rod(300.0, 10.0),
            GraspKind::Writing => rod(10.0, 150.0),
            GraspKind::Scissors => crate::holds::scissors(),
            GraspKind::Wrap
            | GraspKind::Hook
            | GraspKind::Pistol
            | GraspKind::ThumbAlong
            | GraspKind::Carry
            | GraspKind::Controller => rod(28.0, 220.0),
        });
        let request =
            Request { kind: GraspKind::from_name(kind.name()), ..Request::new(Side::Left) };
        let best = OURS.grasp(&solid, &request).unwrap();
        assert_eq!(best.kind, kind);
        assert!(touching(&assert_clear(&OURS, Side::Left, &best.grasp, &solid, kind.name())) >= 2);
    }
}

#[test]
fn the_same_request_gives_the_same_grasp_bit_for_bit() {
    let soup = starter("pistol");
    let request = click(15.0, 60.0, -100.0);
    let first = OURS.candidates(&solid(&soup), &request, 4).unwrap();
    let again = our_hand_with(1.0, |_, _| {});
    for _ in 0..3 {
        assert_eq!(again.candidates(&solid(&soup), &request, 4).unwrap(), first);
    }
}

#[test]
fn a_left_hand_on_the_mirrored_prop_is_the_mirrored_grasp() {
    let mirror = Vec3::new(-1.0, 1.0, 1.0);
    let leaning = mapped(starter("bottle"), |p| p + Vec3::X * (0.3 * p.y + 0.1));
    let at = Vec3::new(0.13, 0.0, 0.01);
    let right = OURS
        .grasp(&solid(&leaning), &Request { at: Some(at), ..Request::new(Side::Right) })
        .unwrap();
    let mirrored = solid(&mapped(leaning, |p| p * mirror));
    let left = OURS
        .grasp(&mirrored, &Request { at: Some(at * mirror), ..Request::new(Side::Left) })
        .unwrap();
    for own in Joint::ALL {
        let apart = joint(Side::Left, &left.grasp, own)
            .distance(joint(Side::Right, &right.grasp, own) * mirror);
        assert!(apart < 3.0, "{own:?} is {apart} mm off");
    }
}

#[test]
fn flip_puts_the_thumb_towards_the_other_end() {
    let sword = solid(&starter("sword"));
    let flipped =
        OURS.grasp(&sword, &Request { flip: true, ..Request::new(Side::Right) }).unwrap().grasp;
    assert!(thumb_side(Side::Right, &flipped).y < -0.7);
    assert_holds(&OURS, Side::Right, &flipped, &sword, "flipped");
}

#[test]
fn roll_turns_the_hand_about_the_handle() {
    let rod = solid(&rod(34.0, 240.0));
    let request = click(17.0, 0.0, 0.0);
    let back = |roll| {
        let grasp = OURS.grasp(&rod, &Request { roll, ..request }).unwrap().grasp;
        assert_holds(&OURS, Side::Right, &grasp, &rod, "rolled");
        (grasp.prop_from_palm.rotation * Vec3::Y).with_y(0.0)
    };
    for roll in [30.0, -90.0, 150.0f32] {
        let turned = back(0.0).angle_between(back(roll)).to_degrees();
        assert!((turned - roll.abs()).abs() < 10.0, "{turned}° for {roll}°");
    }
}

#[test]
fn candidates_start_with_the_best_and_all_differ_and_hold() {
    // Hands that differ only by a turn of the ball are one hold.
    for (name, count) in [("sword", 4), ("mug", 4), ("ball", 2)] {
        let solid = solid(&starter(name));
        let request = Request::new(Side::Right);
        let candidates = OURS.candidates(&solid, &request, 4).unwrap();
        assert_eq!(candidates.len(), count, "{name}");
        assert_eq!(candidates[0], OURS.grasp(&solid, &request).unwrap());
        for (index, own) in candidates.iter().enumerate() {
            assert_holds(&OURS, Side::Right, &own.grasp, &solid, name);
            assert!(
                candidates[..index]
                    .iter()
                    .all(|other| furthest_move(&own.grasp, &other.grasp) > 15.0)
            );
        }
    }
}

#[test]
fn a_prop_too_big_for_a_hand_rests_on_an_open_one() {
    let boulder = solid(&ball(600.0));
    for request in [Request::new(Side::Right), click(300.0, 0.0, 0.0)] {
        let best = OURS.grasp(&boulder, &request).unwrap();
        assert_eq!(best.kind, GraspKind::FlatSupport);
        assert!(
            touching(&assert_clear(&OURS, Side::Right, &best.grasp, &boulder, "supported")) >= 2
        );
    }
}

#[test]
fn a_bucket_with_no_handle_is_taken_by_its_rim() {
    let bucket = solid(&lathe(&[[0.0, 0.0], [110.0, 0.0], [140.0, 280.0]]));
    let best = OURS.grasp(&bucket, &Request::new(Side::Right)).unwrap();
    assert_clear(&OURS, Side::Right, &best.grasp, &bucket, "the bucket");
    assert!(joint(Side::Right, &best.grasp, Joint::IndexTip).y > 220.0, "{:?}", best.kind);
}

#[test]
fn the_shape_at_a_point_alone_refuses_what_is_too_big_and_gives_its_size() {
    let request = Request { reads_whole_prop: false, ..click(300.0, 0.0, 0.0) };
    let error = OURS.grasp(&solid(&ball(600.0)), &request).unwrap_err();
    assert!(
        matches!(&error, FitError::CannotHold(why) if why.contains("600 × 600 × 600 mm")),
        "{error}"
    );
}

#[test]
fn a_request_that_is_not_finite_is_refused() {
    let rod = solid(&rod(30.0, 200.0));
    for request in
        [click(f32::NAN, 0.0, 0.0), Request { roll: f32::INFINITY, ..Request::new(Side::Left) }]
    {
        assert!(matches!(OURS.grasp(&rod, &request), Err(FitError::CannotHold(_))));
    }
}

#[test]
fn props_of_absurd_sizes_and_places_give_an_answer() {
    for (scale, shift) in [(1e-5, 0.0), (1e4, 0.0), (1.0, 40.0), (1.0, 1e6)] {
        let Ok(solid) =
            gripwright_fit::CollisionMesh::new(&mapped(rod(30.0, 200.0), |p| p * scale + shift))
        else {
            continue;
        };
        let result = OURS.grasp(&solid, &Request::new(Side::Right));
        assert!(result.is_ok() || shift != 40.0);
        assert!(
            result.is_err()
                || result.is_ok_and(|best| best.grasp.prop_from_palm.position.is_finite())
        );
    }
}

#[test]
fn hands_of_other_sizes_hold_props_of_their_size() {
    for scale in [0.5, 2.0] {
        let fitter = our_hand_with(scale, |_, _| {});
        let pistol = solid(&mapped(starter("pistol"), |p| p * scale));
        let best = fitter.grasp(&pistol, &Request::new(Side::Right)).unwrap();
        assert_eq!(best.kind, GraspKind::Pistol);
        assert_holds(&fitter, Side::Right, &best.grasp, &pistol, "scaled");
    }
}

#[test]
fn rigs_that_lack_bones_or_skin_still_hold() {
    let fingers = || Finger::ALL.into_iter();
    let lacking: [(&str, Vec<Joint>); 4] = [
        (
            "metacarpals and tips",
            fingers()
                .skip(1)
                .map(|finger| finger.joints()[0])
                .chain(fingers().map(Finger::tip))
                .collect(),
        ),
        ("distals", fingers().map(|finger| finger.phalanges()[2]).collect()),
        ("the thumb's metacarpal", vec![Joint::ThumbMetacarpal]),
        ("skin", Vec::new()),
    ];
    let bottle = solid(&starter("bottle"));
    for (what, joints) in lacking {
        let fitter = our_hand_with(1.0, |model, map| {
            for &joint in &joints {
                map.bones[joint as usize] = None;
            }
            model.nodes.iter_mut().filter(|_| what == "skin").for_each(|node| node.mesh = None);
        });
        let best = fitter.grasp(&bottle, &Request::new(Side::Right)).expect(what);
        assert_holds(&fitter, Side::Right, &best.grasp, &bottle, what);
    }
}

#[test]
fn a_hammer_that_lies_with_its_head_upright_is_held_by_its_shaft() {
    let shaft = mapped(rod(26.0, 260.0), |p| Vec3::new(p.x, -p.z, p.y));
    let reach = shaft.bounds().unwrap().1.z;
    let head = mapped(rod(32.0, 120.0), |p| p + Vec3::Z * reach);
    let held = OURS.grasp(&solid(&joined(shaft, &head)), &Request::new(Side::Right)).unwrap();
    assert_eq!(held.kind, GraspKind::Wrap);
    assert!(joint(Side::Right, &held.grasp, Joint::MiddleIntermediate).z < 60.0);
}
