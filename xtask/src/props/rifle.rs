//! A generic carbine, for two hands. The origin is in the middle of its pistol grip.

use glam::{Vec2, Vec3, vec2, vec3};

use super::pistol::{TRIGGER_PIVOT, trigger};
use super::{Prop, facing_front, metal, plain};
use crate::math::{mix, spline};
use crate::mesh::Solid;
use crate::mesh::loft::{block, disc, filleted, lathe, loft, rounded_rectangle, sweep};

/// The height of the barrel's axis.
const BORE: f32 = 80.0;

/// By height: the grip's front, its back and half its width.
const GRIP: [(f32, Vec3); 8] = [
    (-54.0, vec3(-5.0, 44.0, 15.0)),
    (-44.0, vec3(-7.0, 41.5, 15.0)),
    (-20.0, vec3(-16.0, 33.5, 15.2)),
    (0.0, vec3(-24.0, 24.5, 15.0)),
    (14.0, vec3(-28.5, 18.0, 14.4)),
    (27.0, vec3(-32.0, 14.5, 13.6)),
    (38.0, vec3(-34.0, 18.0, 13.2)),
    (48.0, vec3(-35.0, 32.0, 13.0)),
];

pub fn rifle() -> Prop {
    let lower = block(vec3(0.0, 56.0, -68.0), vec3(27.0, 26.0, 212.0), 3.5, 1.5);
    let upper = block(vec3(0.0, 82.0, -72.0), vec3(32.0, 34.0, 216.0), 4.0, 1.5);
    let magazine_well = block(vec3(0.0, 38.0, -135.0), vec3(31.0, 40.0, 74.0), 3.0, 1.5);
    let guard = [[-24.0, 10.0, 0.0], [-40.0, 12.5, 6.0], [-88.0, 11.5, 10.0], [-101.0, 23.0, 0.0]];
    let guard = sweep(&filleted(&guard, 4), |_| rounded_rectangle(vec2(6.5, 2.0), 1.6, 1));
    let stock_tube = along_bore(disc(13.0, [-150.0, -30.0], 1.0, 14));
    let butt_plate = block(vec3(0.0, 41.0, 249.0), vec3(36.0, 122.0, 12.0), 4.0, 1.5);
    let bore = along_bore(disc(4.2, [540.0, 545.2], 0.2, 10));
    let fittings = [magazine(), butt_plate, bore].into_iter().chain(sights()).chain(recesses());
    Prop::new("rifle")
        .with(plain("furniture", 0x6f_6a_58, 0.7), [grip(), stock(), fore_end()])
        .with(
            metal("receiver", 0x76_7b_84, 0.4),
            [lower, upper, magazine_well, guard, stock_tube, barrel()],
        )
        .with(plain("fittings", 0x1e_1f_22, 0.55), fittings)
        .node("trigger", TRIGGER_PIVOT)
        .with(metal("trigger", 0x3a_3c_42, 0.4), [trigger()])
}

/// Lays a solid of revolution on the barrel's axis, with its heights as distances ahead.
fn along_bore(solid: Solid) -> Solid {
    facing_front(solid).moved(Vec3::Y * BORE)
}

fn grip() -> Solid {
    let ring = |(y, grow): (f32, f32)| {
        let Vec3 { x: front, y: back, z: half_width } = spline(&GRIP, y);
        let half = vec2(half_width, (back - front) / 2.0) + grow;
        let outline = rounded_rectangle(half, 12.5 + grow, 4);
        outline.into_iter().map(|p| vec3(p.x, y, p.y + front.midpoint(back))).collect()
    };
    let heights =
        [-52.0, -44.0, -32.0, -20.0, -10.0, 0.0, 10.0, 20.0, 27.0, 33.0, 38.0, 43.0, 48.0];
    loft([(-55.0, -2.5), (-54.2, -0.7)].into_iter().chain(heights.map(|y| (y, 0.0))).map(ring))
}

/// Joins upright sections of (z, bottom, top, half width).
fn lengthwise(sections: &[[f32; 4]], radius: f32) -> Solid {
    loft(sections.iter().map(|&[z, bottom, top, half_width]| {
        let outline = rounded_rectangle(vec2(half_width, (top - bottom) / 2.0), radius, 4);
        outline.into_iter().map(|p| vec3(p.x, p.y + bottom.midpoint(top), z)).collect()
    }))
}

fn stock() -> Solid {
    let sections = [
        [104.0, 64.0, 96.0, 14.5],
        [105.0, 62.0, 98.0, 16.5],
        [109.0, 60.5, 99.0, 17.5],
        [140.0, 56.0, 100.0, 17.5],
        [156.0, 48.0, 100.0, 17.5],
        [222.0, -9.0, 100.0, 17.0],
        [232.0, -16.0, 100.0, 17.0],
        [245.0, -18.0, 100.0, 17.0],
    ];
    lengthwise(&sections, 12.0)
}

fn fore_end() -> Solid {
    let sections = [
        [-178.0, 56.0, 99.0, 18.0],
        [-180.0, 53.5, 101.0, 20.5],
        [-186.0, 53.0, 101.0, 21.0],
        [-392.0, 56.0, 101.0, 20.0],
        [-402.0, 58.0, 100.5, 19.0],
        [-405.0, 62.0, 97.0, 15.5],
    ];
    lengthwise(&sections, 16.0)
}

fn barrel() -> Solid {
    let profile = [
        [8.5, 400.0, 0.0],
        [8.5, 403.0, 0.0],
        [8.0, 503.0, 0.0],
        [8.0, 505.0, 0.0],
        [11.0, 507.0, 0.8],
        [11.0, 545.0, 1.2],
        [4.0, 545.0, 0.0],
    ];
    along_bore(lathe(&profile, 14))
}

/// It curves forwards, and ends in a floor plate.
fn magazine() -> Solid {
    let ring = |(along, grow): (f32, f32)| {
        let middle = vec2(-135.0 - 30.0 * along * along, mix(24.0, -78.0, along));
        let backwards = vec2(1.0, -0.5 * along).normalize();
        let outline = rounded_rectangle(vec2(11.5, 32.0) + grow, 3.0, 2);
        let place = |p: Vec2| vec3(p.x, middle.y + backwards.y * p.y, middle.x + backwards.x * p.y);
        outline.into_iter().map(place).collect()
    };
    let body = [0.0, 0.2, 0.4, 0.6, 0.8, 0.93].map(|along| (along, 0.0));
    loft(body.into_iter().chain([(0.94, 1.6), (0.99, 1.6), (1.0, 0.4)]).map(ring))
}

fn sights() -> impl Iterator<Item = Solid> {
    let rail = block(vec3(0.0, 101.5, -182.0), vec3(16.0, 7.0, 424.0), 1.5, 1.0);
    let front = block(vec3(0.0, 114.0, -382.0), vec3(4.0, 22.0, 10.0), 1.0, 0.8);
    let rear = block(vec3(5.0, 114.0, 14.0), vec3(5.0, 22.0, 12.0), 1.0, 0.8);
    rear.both_sides().into_iter().chain([rail, front])
}

/// The fore-end's vents and the ejection port, as dark plates.
fn recesses() -> impl Iterator<Item = Solid> {
    let vents = [-222.0, -268.0, -314.0, -360.0].map(|z| {
        let half_width = mix(21.0, 20.0, (z + 186.0) / -206.0);
        block(vec3(half_width - 0.8, 80.0, z), vec3(2.0, 8.0, 32.0), 0.8, 0.6)
    });
    let port = block(vec3(15.4, 83.0, -112.0), vec3(2.0, 14.0, 66.0), 0.8, 0.6);
    vents.into_iter().chain([port]).flat_map(Solid::both_sides)
}
