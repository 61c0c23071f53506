//! The mannequin's turned pieces, each in millimetres about its own bone.

use std::f32::consts::PI;

use glam::{Vec2, Vec3, vec2, vec3};
use gripwright_model::Material;
use gripwright_runtime::Side;

use super::skeleton::Bone::{self, *};
use super::skeleton::outwards;
use crate::math::{mix, spline};
use crate::mesh::Solid;
use crate::mesh::loft::{circle, loft, oval};
use crate::props::plain;

type Pieces = Vec<(Bone, Solid)>;

/// A section's place along its piece, its half width and half depth, and how far off centre it is.
type Section = [f32; 4];

pub fn pieces() -> [(Material, Pieces); 3] {
    [
        (plain("beech", 0xd9_b3_82, 0.55), trunk().into_iter().chain(both(limbs)).collect()),
        (plain("walnut", 0x7d_57_3a, 0.5), core().into_iter().chain(both(joints)).collect()),
        (plain("visor", 0x1c_2b_3a, 0.25), vec![(Head, visor())]),
    ]
}

/// Pieces that are modelled for the left, on both sides.
fn both(pieces: fn(Side) -> Pieces) -> impl Iterator<Item = (Bone, Solid)> {
    Side::ALL.into_iter().flat_map(move |side| {
        let place = move |p: Vec3| p.with_x(p.x * outwards(side));
        pieces(side).into_iter().map(move |(bone, solid)| (bone, solid.map(place)))
    })
}

#[rustfmt::skip]
fn trunk() -> Pieces {
    let pelvis = [[-105., 70., 75., -5.], [-30., 152., 104., -8.], [30., 148., 98., -4.], [95., 122., 84., 0.]];
    let ribs = [[-15., 120., 86., 4.], [70., 142., 104., 10.], [170., 168., 112., 8.], [290., 168., 80., -10.]];
    let skull = [[-48., 54., 58., 36.], [20., 68., 84., 20.], [85., 77., 96., 8.], [180., 77., 94., 4.]];
    let nose = [[22., 15., 20., 98.], [70., 7., 9., 98.]];
    vec![
        (Hips, turned(&pelvis, [50.0, 25.0], [11, 18])),
        (Chest, turned(&ribs, [35.0, 65.0], [13, 20])),
        (Head, turned(&skull, [55.0, 88.0], [14, 20])),
        (Head, turned(&nose, [10.0, 10.0], [5, 8])),
    ]
}

#[rustfmt::skip]
fn core() -> Pieces {
    vec![
        (Spine, turned(&[[-50., 112., 78., 0.], [175., 112., 80., 2.]], [60.0, 60.0], [8, 16])),
        (Neck, turned(&[[-30., 44., 44., 0.], [130., 36., 38., 10.]], [20.0, 20.0], [4, 12])),
    ]
}

#[rustfmt::skip]
fn limbs(side: Side) -> Pieces {
    let upper_arm = [[-275., 33., 35., 0.], [-130., 42., 46., 0.], [-20., 45., 48., 0.]];
    let forearm = [[-240., 22., 26., 0.], [-90., 36., 38., 0.], [-15., 35., 36., 0.]];
    let palm = [[-175., 10., 32., 0.], [-90., 17., 43., 0.], [-10., 18., 29., 0.]];
    let thumb = [[-85., 10., 10., 36.], [0., 15., 15., 0.]];
    let thigh = [[-405., 47., 49., 0.], [-170., 71., 78., 6.], [-25., 75., 80., 0.]];
    let shin = [[-398., 29., 31., 0.], [-290., 36., 39., -2.], [-130., 52., 57., -10.], [-20., 46., 47., 0.]];
    // Feet are turned along Z, with each section resting on the floor.
    let foot = [[-62., 32., 34., -51.], [10., 37., 38., -47.], [75., 43., 29., -56.], [132., 45., 21., -64.]];
    let toe = [[-16., 45., 21., 0.], [25., 44., 19., -3.], [68., 38., 15., -7.]];
    let lying = |solid: Solid| solid.map(|p| vec3(p.x, p.z, p.y));
    let cupped = |p: Vec3| p.with_x(p.x - 0.003 * (p.y + 70.0).min(0.0).powi(2));
    vec![
        (UpperArm(side), turned(&upper_arm, [22.0, 30.0], [8, 12])),
        (Forearm(side), turned(&forearm, [14.0, 24.0], [8, 12])),
        (Hand(side), turned(&palm, [30.0, 18.0], [8, 10]).map(cupped)),
        (Hand(side), turned(&thumb, [12.0, 14.0], [5, 6]).moved(vec3(-8.0, -28.0, 22.0))),
        (Thigh(side), turned(&thigh, [28.0, 55.0], [9, 14])),
        (Shin(side), turned(&shin, [16.0, 28.0], [9, 12])),
        (Foot(side), lying(turned(&foot, [30.0, 8.0], [8, 12]))),
        (Toe(side), lying(turned(&toe, [16.0, 30.0], [6, 12]))),
    ]
}

fn joints(side: Side) -> Pieces {
    let radii = [
        (UpperArm(side), 47.0),
        (Forearm(side), 32.0),
        (Hand(side), 21.0),
        (Thigh(side), 64.0),
        (Shin(side), 45.0),
        (Foot(side), 29.0),
    ];
    let ball = |radius: f32| {
        let latitudes = (1..7).map(|step| Vec2::from_angle(PI * step as f32 / 7.0) * radius);
        loft(latitudes.map(|at| circle(at.y, at.x, 10)))
    };
    radii.map(|(bone, radius)| (bone, ball(radius))).into()
}

/// A band round the face, at the height of the eyes.
fn visor() -> Solid {
    loft((0..=14).map(|step| {
        let along = step as f32 / 7.0 - 1.0;
        let round = Vec2::from_angle(1.25 * along);
        let normal = vec3(round.y, 0.0, round.x);
        let middle = vec3(0.0, 84.0, 8.0) + normal * vec3(74.0, 0.0, 94.0);
        let radii = vec2(10.0, 23.0) * (1.0 - 0.75 * along.powi(6));
        oval(radii, 8).iter().map(|p| middle + normal * p.x + Vec3::Y * p.y).collect()
    }))
}

/// A piece along Y through ascending sections, rounded off over the length of each of `caps`.
fn turned(sections: &[Section], caps: [f32; 2], [rings, sides]: [usize; 2]) -> Solid {
    let keys: Vec<_> = sections.iter().map(|&[y, x, z, off]| (y, vec3(x, z, off))).collect();
    let bottom = keys[0].0;
    let top = keys[keys.len() - 1].0;
    loft((0..rings).map(|ring| {
        // Rings crowd towards the ends, where the outline curves most.
        let y = mix(bottom, top, 0.5 - 0.5 * libm::cosf(PI * (ring as f32 + 0.5) / rings as f32));
        let into_cap = (1.0 - ((y - bottom) / caps[0]).min((top - y) / caps[1])).max(0.0);
        let section = spline(&keys, y);
        let radii = section.truncate() * (1.0 - into_cap * into_cap).sqrt();
        oval(radii, sides).iter().map(|p| vec3(p.x, y, p.y + section.z)).collect()
    }))
}
