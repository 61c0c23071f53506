//! Meshes with the defects that real props have.

use glam::Vec3;
use gripwright_fit::{CollisionMesh, FitError};
use gripwright_model::Soup;
use gripwright_runtime::Side;

use crate::support::*;

/// The grasp on a damaged 40 mm rod must hold the sound one.
#[track_caller]
fn assert_held_as_a_rod(soup: &Soup) {
    let damaged = solid(soup);
    assert!(damaged.contains(Vec3::X * 0.015) && !damaged.contains(Vec3::new(0.018, 0.0, 0.018)));
    let best = OURS.grasp(&damaged, &click(20.0, 0.0, 0.0)).expect("a rod can be held");
    assert_holds(&OURS, Side::Right, &best.grasp, &solid(&rod(40.0, 200.0)), "the rod");
}

#[test]
fn an_open_tube_is_solid() {
    assert_held_as_a_rod(&lathe(&[[20.0, -100.0], [20.0, 100.0]]));
}

#[test]
fn a_bucket_with_no_thickness_is_hollow_and_is_held_by_its_rim() {
    let bucket = solid(&lathe(&[[0.0, 0.0], [110.0, 0.0], [140.0, 250.0]]));
    assert!(!bucket.contains(Vec3::Y * 0.12) && !bucket.contains(Vec3::new(0.12, 0.23, 0.0)));
    let thick =
        [[0.0, 0.0], [110.0, 0.0], [140.0, 250.0], [138.0, 250.0], [108.0, 2.0], [0.0, 2.0]];
    let best = OURS.grasp(&bucket, &click(140.0, 245.0, 0.0)).expect("a rim can be held");
    assert_holds(&OURS, Side::Right, &best.grasp, &solid(&lathe(&thick)), "the rim");
}

#[test]
fn an_inside_out_mesh_is_turned_back() {
    let mut soup = rod(40.0, 200.0);
    for face in &mut soup.triangles {
        face.swap(0, 1);
    }
    assert_held_as_a_rod(&soup);
}

#[test]
fn triangles_that_face_at_random_are_turned_outwards() {
    let mut soup = rod(40.0, 200.0);
    let mut random = fastrand::Rng::with_seed(1);
    soup.triangles.iter_mut().filter(|_| random.bool()).for_each(|face| face.swap(0, 1));
    assert_held_as_a_rod(&soup);
}

#[test]
fn a_negative_scale_leaves_inside_inside() {
    assert_held_as_a_rod(&mapped(rod(20.0, 100.0), |p| p * Vec3::new(-2.0, 2.0, 2.0)));
}

#[test]
fn overlapping_parts_are_one_solid() {
    let half = |shift: f32| mapped(rod(40.0, 120.0), |p| p + Vec3::Y * shift);
    assert_held_as_a_rod(&joined(joined(half(-0.04), &half(0.04)), &ball(30.0)));
}

#[test]
fn a_two_sided_mesh_is_solid() {
    let mut backs = rod(40.0, 200.0);
    for face in &mut backs.triangles {
        face.swap(0, 1);
    }
    assert_held_as_a_rod(&joined(rod(40.0, 200.0), &backs));
}

#[test]
fn broken_triangles_are_left_out() {
    let broken = Soup {
        positions: vec![Vec3::NAN, Vec3::ZERO, Vec3::Y * 0.01],
        triangles: vec![[0, 1, 2], [1, 1, 2], [1, 2, 900]],
    };
    assert_held_as_a_rod(&joined(rod(40.0, 200.0), &broken));
    assert_eq!(CollisionMesh::new(&broken).unwrap_err(), FitError::NoSurface);
    assert_eq!(CollisionMesh::new(&Soup::default()).unwrap_err(), FitError::NoSurface);
}

#[test]
fn no_skin_goes_through_a_thin_wall() {
    let beaker = solid(&lathe(&[
        [0.0, -60.0],
        [35.0, -60.0],
        [35.0, 60.0],
        [34.6, 60.0],
        [34.6, -59.6],
        [0.0, -59.6],
    ]));
    assert!(!beaker.contains(Vec3::ZERO));
    for request in [click(35.0, 0.0, 0.0), click(0.0, 10.0, 30.0)] {
        let grasp = OURS.grasp(&beaker, &request).unwrap().grasp;
        assert_holds(&OURS, Side::Right, &grasp, &solid(&rod(70.0, 120.0)), "the beaker");
    }
}

#[test]
fn a_sheet_with_no_thickness_is_pinched_at_its_edge() {
    let card = solid(&lathe(&[[60.0, 0.0], [0.0, 0.0]]));
    let grasp = OURS.grasp(&card, &click(45.0, 0.0, 10.0)).unwrap().grasp;
    assert_holds(&OURS, Side::Right, &grasp, &card, "the card");
}

#[test]
fn rays_and_nearest_points_land_on_a_ball() {
    let ball = solid(&ball(100.0));
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..200 {
        let way = (Vec3::from([(); 3].map(|()| random.f32())) - 0.5).normalize();
        let distance = 0.03 + 0.05 * random.f32();
        assert!(ball.cast_ray(way, -3.0 * way).unwrap().distance(way * 0.05) < 5e-4);
        assert!(
            (ball.nearest(way * distance).distance(way * distance) - (distance - 0.05).abs()).abs()
                < 5e-4
        );
        assert!(
            ball.contains(way * distance) == (distance < 0.05) || (distance - 0.05).abs() < 5e-4
        );
        assert_eq!(ball.cast_ray(way, way), None);
    }
}
