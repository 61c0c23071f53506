//! Choosing in a crowd, where most grips are ruled out without being scored.

use fastrand::Rng;
use glam::Vec3;
use gripwright_runtime::{
    Side,
    internal::{BoundSurface, GrabQuery, Rigid, choose, pack_data},
};

use crate::{
    crowd::*,
    fixture::{place, vector},
};

#[test]
fn the_grip_that_is_chosen_from_a_heap_beats_every_other_prop_on_its_own() {
    let random = &mut Rng::with_seed(1);
    let heap = Vec3::splat(0.25);
    let props = scattered(&pack(GRIPS, Vec3::splat(0.08), random), GRIPS, |_| heap, random);
    for _ in 0..30 {
        let query = query(vector(random) * heap, random);
        let best = choose(&query, &props).unwrap();
        assert!(!best.is_far);
        for rival in &props {
            let pair = [props[best.prop].clone(), rival.clone()];
            assert_eq!(choose(&query, &pair).unwrap().prop, 0, "{}", rival.name());
        }
    }
}

#[test]
fn a_grip_is_offered_wherever_a_search_of_its_surface_finds_it_within_reach() {
    let random = &mut Rng::with_seed(2);
    let pack = pack(GRIPS, Vec3::splat(0.08), random);
    let mut offered = 0;
    for (prop, entry) in
        scattered(&pack, GRIPS, |_| Vec3::ONE, random).into_iter().zip(&pack_data(&pack).props)
    {
        let grip = &entry.grips[0];
        let matrix = glam::Mat4::from_cols_array(&prop.world_from_prop());
        let (Some(surface), Some(hold)) = (&grip.surfaces[1], grip.sides[1]) else { continue };
        let world_from_prop = Rigid::new(matrix.w_axis.truncate(), glam::Quat::from_mat4(&matrix));
        let track = BoundSurface::new(surface, &hold, Side::Right);
        let centre = hold.centre(Side::Right);
        for _ in 0..20 {
            let palm = Rigid::new(centre + vector(random) * 0.2, place(random).rotation);
            let fist = palm * hold.anchor;
            let distance = (track.nearest(fist, palm.rotation) * centre).distance(fist);
            let hand = GrabQuery {
                world_from_palm: world_from_prop * palm,
                fist: world_from_prop * fist,
                world_from_aim: None,
                ..query(Vec3::ZERO, random)
            };
            let is_found = choose(&hand, std::slice::from_ref(&prop)).is_some();
            let beyond = distance - grip.grab_settings.reach;
            assert!(is_found == (beyond < 0.0) || beyond.abs() < 1e-5, "{surface:?} {beyond}");
            offered += usize::from(is_found);
        }
    }
    assert!(offered > 1000, "{offered}");
}
