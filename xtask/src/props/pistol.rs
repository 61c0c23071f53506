//! A generic sidearm. The origin is in the middle of its grip.

use glam::{Vec2, Vec3, vec2, vec3};

use super::{Prop, facing_front, metal, plain};
use crate::math::{mix, spline};
use crate::mesh::Solid;
use crate::mesh::loft::{block, disc, filleted, lathe, loft, rounded_rectangle, sweep};

/// The height of the barrel's axis.
const BORE: f32 = 66.0;
pub(super) const TRIGGER_PIVOT: Vec3 = vec3(0.0, 46.0, -52.5);

/// By height: the grip's front, its back and half its width. The back flares into the beavertail.
const GRIP: [(f32, Vec3); 10] = [
    (-50.0, vec3(-12.0, 39.0, 15.0)),
    (-42.0, vec3(-12.0, 38.5, 14.8)),
    (-20.0, vec3(-18.5, 33.0, 15.2)),
    (0.0, vec3(-25.0, 25.0, 15.0)),
    (12.0, vec3(-28.5, 19.5, 14.6)),
    (24.0, vec3(-32.0, 15.0, 13.8)),
    (34.0, vec3(-34.0, 15.5, 13.4)),
    (41.0, vec3(-35.0, 22.0, 13.4)),
    (46.0, vec3(-36.0, 35.0, 13.4)),
    (50.0, vec3(-36.0, 39.0, 13.2)),
];

pub fn pistol() -> Prop {
    let frame = block(vec3(0.0, 49.5, -62.0), vec3(27.6, 15.0, 166.0), 4.0, 2.0);
    let rail =
        [-108.0, -120.0, -132.0].map(|z| block(vec3(0.0, 42.0, z), vec3(21.0, 6.0, 8.5), 1.5, 0.8));
    let guard = [[-24.0, 10.0, 0.0], [-40.0, 13.5, 6.0], [-91.0, 12.5, 13.0], [-93.0, 45.0, 0.0]];
    let guard = sweep(&filleted(&guard, 8), |_| rounded_rectangle(vec2(6.5, 2.0), 1.6, 2));
    let floor_plate = loft(
        [(-57.0, -1.0), (-56.0, 0.8), (-51.0, 1.2), (-49.8, -0.5)]
            .map(|(y, grow)| grip_ring(y, grow)),
    );
    let bore = facing_front(disc(4.6, [150.0, 153.2], 0.2, 20)).moved(Vec3::Y * BORE);
    let dark = [floor_plate, bore].into_iter().chain(sights()).chain(serrations());
    Prop::new("pistol")
        .with(plain("frame", 0x6f_6a_58, 0.7), [grip(), frame, guard].into_iter().chain(rail))
        .with(metal("slide", 0x76_7b_84, 0.4), [slide(), muzzle()])
        .with(plain("fittings", 0x1e_1f_22, 0.55), dark.chain(levers()))
        .node("trigger", TRIGGER_PIVOT)
        .with(metal("trigger", 0x3a_3c_42, 0.4), [trigger()])
}

fn grip_ring(y: f32, grow: f32) -> Vec<Vec3> {
    let Vec3 { x: front, y: back, z: half_width } = spline(&GRIP, y);
    let outline = rounded_rectangle(vec2(half_width, (back - front) / 2.0) + grow, 12.5 + grow, 6);
    outline.into_iter().map(|p| vec3(p.x, y, p.y + (front + back) / 2.0)).collect()
}

fn grip() -> Solid {
    let heights =
        (-10..5).map(|step| step as f32 * 5.0).chain((12..26).map(|step| step as f32 * 2.0));
    loft(heights.map(|y| grip_ring(y, 0.0)).chain([grip_ring(51.5, -0.8), grip_ring(52.3, -2.8)]))
}

fn slide() -> Solid {
    let half = [
        [12.8, 55.0, 0.0],
        [12.8, 56.0, 0.0],
        [12.8, 72.0, 1.5],
        [8.0, 78.5, 1.5],
        [1.0, 78.5, 0.0],
    ];
    let half = filleted(&half, 2);
    let outline: Vec<Vec2> =
        half.iter().copied().chain(half.iter().rev().map(|p| vec2(-p.x, p.y))).collect();
    let stations = [
        (25.0, 0.86),
        (24.6, 0.95),
        (23.0, 1.0),
        (-138.0, 1.0),
        (-148.5, 0.92),
        (-149.7, 0.88),
        (-150.0, 0.8),
    ];
    loft(stations.map(|(z, scale)| {
        outline.iter().map(|p| vec3(p.x * scale, mix(BORE, p.y, scale), z)).collect()
    }))
}

fn muzzle() -> Solid {
    facing_front(lathe(&[[7.0, 146.0, 0.0], [7.0, 153.0, 0.8], [4.0, 153.0, 0.0]], 20))
        .moved(Vec3::Y * BORE)
}

fn sights() -> impl Iterator<Item = Solid> {
    let front = block(vec3(0.0, 80.3, -139.0), vec3(3.2, 5.0, 8.0), 0.8, 0.6);
    let port = block(vec3(0.0, 76.0, -52.0), vec3(14.0, 5.6, 32.0), 1.0, 0.6);
    block(vec3(4.8, 80.3, 16.0), vec3(5.6, 5.0, 8.0), 0.8, 0.6)
        .both_sides()
        .into_iter()
        .chain([front, port])
}

fn serrations() -> impl Iterator<Item = Solid> {
    let places = (0..6).map(|step| 17.0 - 5.0 * step as f32);
    places.flat_map(|z| block(vec3(12.3, 64.5, z), vec3(1.6, 12.5, 1.8), 0.5, 0.4).both_sides())
}

fn levers() -> impl Iterator<Item = Solid> {
    let slide_stop = block(vec3(13.6, 53.5, -24.0), vec3(2.4, 4.0, 18.0), 1.0, 0.8);
    let takedown = block(vec3(13.6, 50.5, -66.0), vec3(2.0, 6.0, 4.5), 0.9, 0.7);
    [slide_stop, takedown].into_iter().flat_map(Solid::both_sides)
}

pub(super) fn trigger() -> Solid {
    let path = filleted(
        &[[-53.0, 47.0, 0.0], [-51.0, 37.0, 5.0], [-51.0, 26.0, 6.0], [-58.0, 18.0, 0.0]],
        5,
    );
    sweep(&path, |along| rounded_rectangle(vec2(3.8, mix(3.2, 1.4, along)), 1.3, 2))
}
