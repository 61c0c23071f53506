//! `measure` against distances that are known.

use glam::{Quat, Vec3};
use gripwright_fit::{FAR, Grasp, measure};
use gripwright_posing::{JointAngles, Preset};
use gripwright_runtime::{Finger, Joint, Side, internal::Rigid};

use crate::support::*;

fn flat_hand() -> Grasp {
    Grasp { shape: Preset::FLAT.shape(), prop_from_palm: Rigid::IDENTITY }
}

fn skin(side: Side, grasp: &Grasp) -> Vec<Vec3> {
    OURS.hand().posed(side, &grasp.shape.pose(), grasp.prop_from_palm).soup().positions
}

fn lowest(grasp: &Grasp) -> f32 {
    skin(Side::Right, grasp).iter().map(|p| p.y).fold(f32::MAX, f32::min)
}

#[test]
fn each_vertex_has_its_height_over_a_table() {
    let grasp = flat_hand();
    let top = lowest(&grasp) + 0.004;
    let table = solid(&mapped(rod(900.0, 200.0), |p| p + Vec3::Y * (top - 0.1)));
    for side in Side::ALL {
        let contact = measure(OURS.hand(), side, &grasp, &table, false);
        let skin = skin(side, &grasp);
        assert_eq!(contact.skin.len(), skin.len());
        assert!(
            contact
                .skin
                .iter()
                .zip(skin)
                .all(|(gap, at)| (gap - (at.y - top).min(FAR)).abs() < 1e-5)
        );
        assert!((contact.deepest - 0.004).abs() < 1e-5 && !contact.opposed);
    }
}

#[test]
fn skin_through_a_foil_has_sunk() {
    let grasp = flat_hand();
    let height = lowest(&grasp) + 0.004;
    let foil = solid(&mapped(rod(900.0, 0.1), |p| p + Vec3::Y * height));
    let deepest = measure(OURS.hand(), Side::Right, &grasp, &foil, false).deepest;
    assert!((deepest - 0.004).abs() < 5e-4, "{deepest}");
}

#[test]
fn a_needle_between_vertices_has_sunk() {
    let grasp = flat_hand();
    let under_palm = |at: &&Vec3| at.x.abs() < 0.004 && (at.z - 0.02).abs() < 0.004;
    let palm =
        skin(Side::Right, &grasp).iter().filter(under_palm).map(|at| at.y).fold(f32::MAX, f32::min);
    let needle = lathe(&[[0.0, -40.0], [1.0, -40.0], [0.0, 0.0]]);
    let needle = solid(&mapped(needle, |p| p + Vec3::new(0.0, palm + 0.006, 0.02)));
    let deepest = measure(OURS.hand(), Side::Right, &grasp, &needle, false).deepest;
    assert!((0.003..0.007).contains(&deepest), "{deepest}");
}

#[test]
fn a_cuff_can_be_left_out() {
    let grasp = flat_hand();
    let end = skin(Side::Right, &grasp).iter().map(|p| p.z).fold(f32::MIN, f32::max);
    let upright = Quat::from_rotation_x(std::f32::consts::FRAC_PI_2);
    let wall = solid(&mapped(rod(300.0, 100.0), |p| upright * p + Vec3::Z * (end + 0.045)));
    let deepest =
        |ignore_cuff| measure(OURS.hand(), Side::Right, &grasp, &wall, ignore_cuff).deepest;
    assert!(deepest(false) > 0.004);
    assert_eq!(deepest(true), 0.0);
}

#[test]
fn fingers_that_pass_through_each_other_are_reported() {
    let far = solid(&mapped(ball(10.0), |p| p + 5.0));
    let crossed = |shape: JointAngles| {
        measure(OURS.hand(), Side::Right, &Grasp { shape, ..flat_hand() }, &far, false).crossed
    };
    let mut shape = Preset::FLAT.shape();
    assert_eq!(crossed(shape), []);
    shape.set_angles(Joint::IndexProximal, [0.0, -18.0, 0.0]);
    assert_eq!(crossed(shape), [(Finger::Index, Finger::Middle)]);
}
