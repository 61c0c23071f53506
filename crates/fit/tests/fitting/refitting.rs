//! Fitting fingers, and refitting a grasp.

use glam::{Quat, Vec3};
use gripwright_fit::{CollisionMesh, FitError, Grasp, Request};
use gripwright_posing::Preset;
use gripwright_runtime::{Finger, Joint, Side, internal::Rigid};

use crate::support::*;

const NONE: [bool; 5] = [false; 5];
const STARTERS: [&str; 8] =
    ["pistol", "ball", "mug", "sword", "bottle", "flashlight", "phone", "hold"];

fn held(solid: &CollisionMesh) -> Grasp {
    OURS.grasp(solid, &Request::new(Side::Right)).expect("the prop can be held").grasp
}

fn same_finger(a: &Grasp, b: &Grasp, finger: Finger) -> bool {
    finger.joints().iter().all(|&joint| a.shape.angles(joint) == b.shape.angles(joint))
}

/// An open hand that is still where it held the prop.
fn opened(mut grasp: Grasp) -> Grasp {
    for joint in Finger::ALL.into_iter().flat_map(Finger::phalanges) {
        grasp.shape.set_angles(joint, Preset::FLAT.shape().angles(joint));
    }
    grasp
}

#[test]
fn fitting_fingers_closes_an_open_hand_and_keeps_the_palm() {
    for name in ["sword", "bottle", "ball", "flashlight"] {
        let solid = solid(&starter(name));
        let open = opened(held(&solid));
        let closed = OURS.fit_fingers(&solid, Side::Right, &open, [true; 5]);
        assert_eq!(closed.prop_from_palm, open.prop_from_palm);
        assert_eq!(touching(&assert_holds(&OURS, Side::Right, &closed, &solid, name)), 5, "{name}");
    }
}

#[test]
fn fitting_fingers_leaves_pinned_ones_exactly() {
    let rod = solid(&rod(35.0, 200.0));
    let open = opened(held(&rod));
    let closed = OURS.fit_fingers(&rod, Side::Right, &open, [false, false, true, true, true]);
    assert_eq!(
        Finger::ALL.map(|finger| same_finger(&open, &closed, finger)),
        [true, true, false, false, false]
    );
}

#[test]
fn fingers_stay_wrapped_and_steady_while_the_hand_is_dragged() {
    let cone = solid(&lathe(&[[0.0, -200.0], [26.0, -200.0], [12.0, 200.0], [0.0, 200.0]]));
    let mut grasp = OURS.grasp(&cone, &click(22.0, -80.0, 0.0)).unwrap().grasp;
    for _ in 0..40 {
        let mut dragged = grasp;
        dragged.prop_from_palm.position += Vec3::Y * 0.003;
        grasp = OURS.fit_fingers(&cone, Side::Right, &dragged, [true; 5]);
        assert_eq!(touching(&assert_clear(&OURS, Side::Right, &grasp, &cone, "dragged")), 5);
        assert!(furthest_move(&dragged, &grasp) < 4.0);
    }
}

#[test]
fn a_sound_grasp_is_not_changed() {
    for name in STARTERS {
        let solid = solid(&starter(name));
        let grasp = held(&solid);
        assert_eq!(OURS.refit_if_needed(&solid, Side::Right, &grasp, NONE), Ok(grasp), "{name}");
    }
}

#[test]
fn a_resized_prop_is_mended_with_little_change() {
    for name in STARTERS {
        let grasp = held(&solid(&starter(name)));
        for scale in [0.88, 1.12] {
            let resized = solid(&mapped(starter(name), |p| p * scale));
            let what = format!("{name} × {scale}");
            let refitted = OURS.refit_if_needed(&resized, Side::Right, &grasp, NONE).expect(&what);
            let contact = assert_clear(&OURS, Side::Right, &refitted, &resized, &what);
            assert!(touching(&contact) >= 4, "{what}: {:?}", contact.fingers);
            assert!(
                furthest_move(&grasp, &refitted) < 28.0,
                "{what} moved {}",
                furthest_move(&grasp, &refitted)
            );
            assert_eq!(
                OURS.refit_if_needed(&resized, Side::Right, &refitted, NONE),
                Ok(refitted),
                "{what}"
            );
        }
    }
}

#[test]
fn a_grasp_is_mended_for_a_hand_of_another_size() {
    let larger = our_hand_with(1.12, |_, _| {});
    for name in STARTERS {
        let solid = solid(&starter(name));
        let refitted =
            larger.refit_if_needed(&solid, Side::Right, &held(&solid), NONE).expect(name);
        assert!(
            touching(&assert_clear(&larger, Side::Right, &refitted, &solid, name)) >= 4,
            "{name}"
        );
    }
}

#[test]
fn a_grasp_mirrored_onto_a_lopsided_prop_is_mended() {
    let lopsided =
        solid(&joined(rod(30.0, 200.0), &mapped(rod(22.0, 200.0), |p| p - Vec3::X * 0.012)));
    let right = held(&solid(&rod(30.0, 200.0)));
    let mirrored = Grasp { prop_from_palm: right.prop_from_palm.on(Side::Left), ..right };
    let left = OURS.refit_if_needed(&lopsided, Side::Left, &mirrored, NONE).unwrap();
    assert_holds(&OURS, Side::Left, &left, &lopsided, "mirrored");
    assert!(left.prop_from_palm.position.distance(mirrored.prop_from_palm.position) < 0.016);
}

#[test]
fn a_roughly_placed_hand_closes_on_the_prop() {
    let mut random = fastrand::Rng::with_seed(5);
    for name in ["sword", "bottle", "ball", "flashlight"] {
        let solid = solid(&starter(name));
        let grasp = held(&solid);
        for _ in 0..3 {
            let mut noise = || Vec3::from([(); 3].map(|()| 2.0 * random.f32() - 1.0));
            let slip =
                Rigid::new(noise() * 0.012 + Vec3::Y * 0.01, Quat::from_scaled_axis(noise() * 0.2));
            let rough = Grasp {
                shape: Preset::RELAXED.shape(),
                prop_from_palm: grasp.prop_from_palm * slip,
            };
            let refitted = OURS.refit_if_needed(&solid, Side::Right, &rough, NONE).expect(name);
            assert_holds(&OURS, Side::Right, &refitted, &solid, name);
            assert!(
                thumb_side(Side::Right, &refitted).dot(thumb_side(Side::Right, &rough)) > 0.7,
                "{name}"
            );
        }
    }
}

#[test]
fn refitting_keeps_pinned_fingers_and_those_held_off() {
    let mut grasp = held(&solid(&rod(30.0, 200.0)));
    grasp.shape.set_angles(Joint::LittleProximal, [-20.0, -10.0, 0.0]);
    for &joint in &Finger::Little.phalanges()[1..] {
        grasp.shape.set_angles(joint, [5.0, 0.0, 0.0]);
    }
    let fatter = solid(&rod(37.0, 200.0));
    let refitted = OURS
        .refit_if_needed(&fatter, Side::Right, &grasp, [false, true, false, false, false])
        .unwrap();
    assert_holds(&OURS, Side::Right, &refitted, &fatter, "pinned");
    assert!(same_finger(&grasp, &refitted, Finger::Index));
    let bend = refitted.shape.angles(Joint::LittleProximal)[0];
    assert!((bend + 20.0).abs() < 3.0, "{bend}");
}

#[test]
fn a_grasp_on_a_prop_that_grew_too_big_cannot_be_mended() {
    let grasp = held(&solid(&ball(70.0)));
    let result = OURS.refit_if_needed(&solid(&ball(900.0)), Side::Right, &grasp, NONE);
    assert!(matches!(result, Err(FitError::CannotHold(_))), "{result:?}");
}

#[test]
fn an_index_finger_stays_in_front_of_the_trigger_on_a_hand_of_any_size() {
    let solid = solid(&starter("pistol"));
    for scale in [0.85, 0.92, 1.1, 1.2] {
        let fitter = our_hand_with(scale, |_, _| {});
        let refitted = fitter.refit_if_needed(&solid, Side::Right, &held(&solid), NONE).unwrap();
        let joints = fitter.hand().anatomy().solve(&refitted.shape.pose());
        let tip = refitted.prop_from_palm
            * (joints.hand_from_palm().inverse() * joints[Joint::IndexTip].position);
        assert!(tip.z < -0.052, "{scale}: {tip}");
    }
}

#[test]
fn a_straight_finger_does_not_touch_by_its_base() {
    let solid = solid(&starter("sword"));
    let contact =
        gripwright_fit::measure(OURS.hand(), Side::Right, &opened(held(&solid)), &solid, false);
    assert!(contact.fingers[1..].iter().flatten().all(|&gap| gap > 0.012), "{:?}", contact.fingers);
}
