//! With no click and no kind, each starter prop is held as a person holds it.

use glam::{Quat, Vec3};
use gripwright_fit::{Grasp, GraspKind, Request};
use gripwright_runtime::{Joint, Side};

use crate::support::*;

fn on_both_sides(name: &str, kind: GraspKind, check: impl Fn(Side, &Grasp)) {
    let solid = solid(&starter(name));
    for side in Side::ALL {
        let best = OURS.grasp(&solid, &Request::new(side)).expect(name);
        assert_eq!(best.kind, kind, "{name} on the {side}");
        let contact = assert_clear(&OURS, side, &best.grasp, &solid, name);
        assert!(touching(&contact) >= 4, "{name} on the {side}: {:?}", contact.fingers);
        check(side, &best.grasp);
    }
}

#[test]
fn a_pistol_has_the_index_finger_in_its_guard_and_the_others_below() {
    on_both_sides("pistol", GraspKind::Pistol, |side, grasp| {
        let tip = joint(side, grasp, Joint::IndexTip);
        assert!(
            tip.x.abs() < 9.0 && (16.0..42.0).contains(&tip.y) && (-85.0..-52.0).contains(&tip.z),
            "{tip}"
        );
        assert!(joint(side, grasp, Joint::MiddleDistal).y < 10.0);
        assert!(joint(side, grasp, Joint::ThumbProximal).y > 20.0);
    });
}

#[test]
fn a_sword_is_held_by_its_grip_with_the_thumb_towards_the_blade() {
    on_both_sides("sword", GraspKind::Wrap, |side, grasp| {
        assert!(joint(side, grasp, Joint::MiddleIntermediate).y.abs() < 45.0);
        assert!(thumb_side(side, grasp).y > 0.7);
    });
}

#[test]
fn a_mug_hangs_on_fingers_through_its_handle() {
    on_both_sides("mug", GraspKind::Hook, |side, grasp| {
        let [before, after] =
            [Joint::IndexProximal, Joint::IndexDistal].map(|end| joint(side, grasp, end));
        assert!(before.x * after.x < 0.0 && (41.0..76.0).contains(&after.z), "{before} {after}");
        assert!(joint(side, grasp, Joint::ThumbTip).y > 35.0);
    });
}

#[test]
fn a_bottle_is_held_upright_round_its_body() {
    on_both_sides("bottle", GraspKind::Wrap, |side, grasp| {
        assert!(joint(side, grasp, Joint::MiddleIntermediate).y.abs() < 50.0);
        assert!(thumb_side(side, grasp).y > 0.7);
    });
}

#[test]
fn a_flashlight_shines_out_of_the_thumbs_side() {
    on_both_sides("flashlight", GraspKind::Wrap, |side, grasp| {
        assert!(thumb_side(side, grasp).z < -0.7)
    });
}

#[test]
fn a_ball_sits_in_the_palm() {
    on_both_sides("ball", GraspKind::Sphere, |_, grasp| {
        assert!(grasp.prop_from_palm.position.length() < 0.06)
    });
}

#[test]
fn a_phone_lies_in_the_palm_with_its_screen_free() {
    on_both_sides("phone", GraspKind::Wrap, |side, grasp| {
        let over_screen = |at: Vec3| at.z > 0.0 && at.x.abs() < 33.0 && at.y.abs() < 70.0;
        assert!(!Joint::ALL.into_iter().any(|part| over_screen(joint(side, grasp, part))));
        assert!(
            joint(side, grasp, Joint::ThumbTip).x * joint(side, grasp, Joint::RingTip).x
                < -33.0 * 33.0
        );
    });
}

#[test]
fn a_climbing_hold_has_fingertips_in_its_pocket() {
    on_both_sides("hold", GraspKind::Hook, |side, grasp| {
        assert!(joint(side, grasp, Joint::MiddleTip).z < 38.0);
        assert!(joint(side, grasp, Joint::Wrist).y < -30.0);
    });
}

#[test]
fn props_are_held_by_the_same_part_however_they_lie_and_at_nearby_sizes() {
    let mut random = fastrand::Rng::with_seed(4);
    let props = [
        ("pistol", GraspKind::Pistol, Vec3::new(0.0, 0.0, -20.0)),
        ("mug", GraspKind::Hook, Vec3::new(0.0, 0.0, 60.0)),
        ("sword", GraspKind::Wrap, Vec3::ZERO),
        ("flashlight", GraspKind::Wrap, Vec3::ZERO),
    ];
    for (name, kind, part) in props {
        // A pistol is an L, either arm of which could pass for the handle.
        for _ in 0..if kind == GraspKind::Pistol { 15 } else { 3 } {
            let turn = Quat::from_array([(); 4].map(|()| random.f32() - 0.5)).normalize();
            let scale = 0.92 + 0.25 * random.f32();
            let solid = solid(&mapped(starter(name), |p| turn * p * scale));
            let best = OURS.grasp(&solid, &Request::new(Side::Right)).unwrap();
            let finger =
                turn.conjugate() * joint(Side::Right, &best.grasp, Joint::MiddleDistal) / scale;
            let thumb = turn.conjugate() * thumb_side(Side::Right, &best.grasp);
            assert!(name == "flashlight" || thumb.y > 0.5, "{name} is upside down");
            assert!(
                best.kind == kind && finger.distance(part) < 45.0,
                "{name} {scale}: {} at {finger}",
                best.kind
            );
        }
    }
}

#[test]
fn a_click_anywhere_on_a_grip_or_a_handle_gives_its_grasp() {
    let pistol = solid(&starter("pistol"));
    let mug = solid(&starter("mug"));
    for height in [-45.0, -25.0, 0.0, 15.0, 30.0] {
        for [x, z] in [[20.0, 0.0], [-20.0, 0.0], [0.0, 40.0], [3.0, -27.0]] {
            let best = OURS.grasp(&pistol, &click(x, height, z - 0.3 * height)).unwrap();
            assert_eq!(best.kind, GraspKind::Pistol, "pistol at {x}, {height}, {z}");
        }
    }
    for [x, y, z] in [
        [0.0, 0.0, 82.0],
        [8.0, 15.0, 75.0],
        [0.0, 40.0, 58.0],
        [0.0, -35.0, 60.0],
        [0.0, 5.0, 70.0],
    ] {
        let best = OURS.grasp(&mug, &click(x, y, z)).unwrap();
        assert_eq!(best.kind, GraspKind::Hook, "mug at {x}, {y}, {z}");
    }
}

#[test]
fn a_level_handle_is_taken_from_above_whichever_way_it_points() {
    let dish = mapped(rod(200.0, 30.0), |point| point + Vec3::X * 0.2);
    let pan = joined(mapped(rod(26.0, 220.0), |point| Quat::from_rotation_z(1.5) * point), &dish);
    for degrees in [0.0_f32, 90.0, 180.0, 270.0] {
        let turn = Quat::from_rotation_y(degrees.to_radians());
        let solid = solid(&mapped(pan.clone(), |point| turn * point));
        for side in Side::ALL {
            let grasp = OURS.grasp(&solid, &Request::new(side)).expect("a grasp").grasp;
            let wrist = joint(side, &grasp, Joint::Wrist);
            assert!(wrist.y > 25.0, "{side} at {degrees}°: {wrist}");
            assert!(thumb_side(side, &grasp).dot(turn * Vec3::X) > 0.7, "{side} at {degrees}°");
        }
    }
}
