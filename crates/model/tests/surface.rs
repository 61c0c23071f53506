//! Planes of symmetry and rays, on shapes that are built here.

use std::f32::consts::TAU;

use glam::{Mat4, Quat, Vec3};
use gripwright_model::{Plane, Soup};

/// Adds a box whose faces are each cut into `cuts` strips.
fn add_box(soup: &mut Soup, low: [f32; 3], high: [f32; 3], cuts: u32) {
    for (axis, face, strip) in (0..6 * cuts).map(|i| (i as usize % 3, i / 3 % 2, i / 6)) {
        let first = soup.positions.len() as u32;
        for (u, v) in [(0, 0.0), (1, 0.0), (0, 1.0), (1, 1.0)] {
            let mut mix = [face as f32, (strip + u) as f32 / cuts as f32, v];
            mix.rotate_right(axis);
            soup.positions
                .push(Vec3::from(low) + (Vec3::from(high) - Vec3::from(low)) * Vec3::from(mix));
        }
        soup.triangles.extend([[0, 1, 2], [2, 1, 3]].map(|triangle| triangle.map(|v| v + first)));
    }
}

/// An upright open cone.
fn cup(sides: u32, rings: u32) -> Soup {
    let mut soup = Soup::default();
    for (ring, side) in (0..=rings).flat_map(|ring| (0..sides).map(move |side| (ring, side))) {
        let up = ring as f32 / rings as f32;
        let out = Quat::from_rotation_y(TAU * side as f32 / sides as f32) * Vec3::X;
        soup.positions.push(out * (0.03 + 0.015 * up) + Vec3::Y * 0.1 * up);
        let a = ring * sides + side;
        let b = ring * sides + (side + 1) % sides;
        if ring < rings {
            soup.triangles.extend([[a, b, a + sides], [a + sides, b, b + sides]]);
        }
    }
    soup
}

/// Symmetric in x = 0 alone, although its two ears are cut differently.
fn pistol() -> Soup {
    let mut soup = Soup::default();
    add_box(&mut soup, [-0.015, 0.0, -0.15], [0.015, 0.03, 0.03], 1);
    add_box(&mut soup, [-0.012, -0.1, -0.02], [0.012, 0.0, 0.025], 3);
    add_box(&mut soup, [0.015, 0.0, 0.0], [0.025, 0.02, 0.02], 1);
    add_box(&mut soup, [-0.025, 0.0, 0.0], [-0.015, 0.02, 0.02], 40);
    soup
}

fn moved(mut soup: Soup, matrix: Mat4) -> Soup {
    for point in &mut soup.positions {
        *point = matrix.transform_point3(*point);
    }
    soup
}

/// Checks that the soup's plane follows it through random turns and shifts, within 0.02 mm.
fn check_anywhere(soup: &Soup, normal: Vec3) {
    let mut random = fastrand::Rng::with_seed(6);
    for _ in 0..8 {
        let mut vector = || Vec3::from([(); 3].map(|()| 2.0 * random.f32() - 1.0));
        let matrix =
            Mat4::from_rotation_translation(Quat::from_scaled_axis(3.0 * vector()), vector());
        let plane = moved(soup.clone(), matrix).symmetry_plane();
        for &point in &soup.positions {
            let expected = matrix.transform_point3(point.reflect(normal));
            let error = plane.reflect(matrix.transform_point3(point)).distance(expected);
            assert!(error < 2e-5, "{error}");
        }
    }
}

#[test]
fn an_oblique_plane_off_the_origin_is_found_whatever_the_tessellation() {
    check_anywhere(&pistol(), Vec3::X);
}

#[test]
fn a_small_handle_decides_a_round_props_plane() {
    let mut mug = cup(24, 2);
    add_box(&mut mug, [0.04, 0.04, -0.004], [0.06, 0.06, 0.004], 1);
    assert_eq!(mug.symmetry_plane(), Plane { normal: Vec3::Z, offset: 0.0 });
    check_anywhere(&mug, Vec3::Z);
}

#[test]
fn a_part_on_one_side_does_not_pull_the_plane() {
    let mut soup = pistol();
    add_box(&mut soup, [0.015, 0.01, -0.08], [0.035, 0.02, -0.06], 1);
    check_anywhere(&soup, Vec3::X);
    assert!(soup.asymmetry(soup.symmetry_plane()) > 1e-4);
}

#[test]
fn a_plane_snaps_to_an_axis_but_keeps_a_real_offset_or_tilt() {
    let shifted =
        moved(pistol(), Mat4::from_translation(Vec3::new(0.0002, 1.0, 2.0))).symmetry_plane();
    assert_eq!(shifted.normal, Vec3::X);
    assert!((shifted.offset - 0.0002).abs() < 1e-6);
    let tilted = moved(pistol(), Mat4::from_rotation_y(0.002)).symmetry_plane();
    assert!(tilted.normal.abs_diff_eq(Quat::from_rotation_y(0.002) * Vec3::X, 2e-5));
}

#[test]
fn equal_planes_are_preferred_in_the_order_x_z_y() {
    let mut bar = Soup::default();
    add_box(&mut bar, [-0.1, -0.02, -0.01], [0.1, 0.02, 0.01], 1);
    assert_eq!(bar.symmetry_plane().normal, Vec3::X);
    add_box(&mut bar, [0.1, -0.03, -0.03], [0.15, 0.03, 0.03], 1);
    assert_eq!(bar.symmetry_plane().normal, Vec3::Z);
    assert_eq!(cup(500, 100).symmetry_plane(), Plane { normal: Vec3::X, offset: 0.0 });
}

#[test]
fn asymmetry_is_a_distance_in_the_soups_units() {
    let positions = vec![Vec3::ZERO, Vec3::X * 100.0, Vec3::Y * 100.0];
    let sheet = Soup { positions, triangles: vec![[0, 1, 2]] };
    assert!((sheet.asymmetry(Plane { normal: Vec3::Z, offset: 1.5 }) - 3.0).abs() < 1e-3);
    assert!(pistol().asymmetry(Plane { normal: Vec3::X, offset: 0.0 }) < 1e-7);
}

#[test]
fn a_soup_without_area_has_the_plane_x() {
    let line = Soup { positions: vec![Vec3::ZERO, Vec3::ONE], triangles: vec![[0, 1, 1]] };
    for soup in [Soup::default(), line] {
        assert_eq!(soup.symmetry_plane(), Plane { normal: Vec3::X, offset: 0.0 });
    }
}

#[test]
fn a_ray_stops_at_the_first_face_ahead_from_either_side() {
    let mut cube = Soup::default();
    add_box(&mut cube, [-1.0; 3], [1.0; 3], 2);
    assert_eq!(cube.cast_ray(Vec3::new(0.3, 0.1, 5.0), -Vec3::Z), Some(4.0));
    assert_eq!(cube.cast_ray(Vec3::ZERO, Vec3::X * 2.0), Some(0.5));
    assert_eq!(cube.cast_ray(Vec3::Z * 5.0, Vec3::Z), None);
    assert_eq!(cube.cast_ray(Vec3::new(1.5, 0.0, 5.0), -Vec3::Z), None);
}
