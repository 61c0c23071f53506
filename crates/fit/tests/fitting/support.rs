//! Hands, shapes and checks that the tests share.
#![allow(clippy::unwrap_used)]

use std::f32::consts::{PI, TAU};
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use glam::{Mat4, Vec2, Vec3};
use gripwright_fit::{CollisionMesh, Contact, Fitter, Grasp, Request, TOUCHING, measure};
use gripwright_model::{Model, Posed, Soup};
use gripwright_posing::{HandModel, HandSkin};
use gripwright_runtime::{
    Joint, Side,
    internal::{HandMap, reflection},
};

pub static OURS: LazyLock<Fitter> = LazyLock::new(|| our_hand_with(1.0, |_, _| {}));

fn asset(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../../assets/{name}.glb"))
}

/// Our hand at a scale, after an edit to its model or its bone map.
pub fn our_hand_with(scale: f32, edit: impl FnOnce(&mut Model, &mut HandMap)) -> Fitter {
    let mut model = Model::load(&asset("hand-right")).unwrap();
    let mut map = model.hands().remove(0);
    edit(&mut model, &mut map);
    let skin = Arc::new(HandSkin::new(Arc::new(model), map));
    Fitter::new(Arc::new(HandModel::bind(skin, scale, 0.0).unwrap()))
}

pub fn starter(name: &str) -> Soup {
    Posed::at(Arc::new(Model::load(&asset(name)).unwrap()), Mat4::IDENTITY).soup()
}

pub fn solid(soup: &Soup) -> CollisionMesh {
    CollisionMesh::new(soup).unwrap()
}

/// Turns a profile of (radius, height) in millimetres about Y. One that rises faces outwards.
pub fn lathe(profile: &[[f32; 2]]) -> Soup {
    const SIDES: u32 = 32;
    let mut soup = Soup::default();
    for (row, &[radius, height]) in (0..).zip(profile) {
        for side in 0..SIDES {
            let Vec2 { x, y } = Vec2::from_angle(TAU * side as f32 / SIDES as f32) * radius;
            soup.positions.push(Vec3::new(x, height, -y) / 1000.0);
            let [a, b] = [side, (side + 1) % SIDES].map(|side| row * SIDES + side);
            if row > 0 {
                soup.triangles.extend([[a - SIDES, b - SIDES, b], [a - SIDES, b, a]]);
            }
        }
    }
    soup
}

/// Millimetres.
pub fn rod(diameter: f32, length: f32) -> Soup {
    let radius = diameter / 2.0;
    let end = length / 2.0;
    lathe(&[[0.0, -end], [radius, -end], [radius, end], [0.0, end]])
}

/// Millimetres.
pub fn ball(diameter: f32) -> Soup {
    let point = |step| Vec2::from_angle(PI * (step as f32 / 24.0 - 0.5)) * diameter / 2.0;
    lathe(&(0..=24).map(|step| point(step).into()).collect::<Vec<_>>())
}

pub fn mapped(mut soup: Soup, change: impl Fn(Vec3) -> Vec3) -> Soup {
    for position in &mut soup.positions {
        *position = change(*position);
    }
    soup
}

pub fn joined(mut soup: Soup, other: &Soup) -> Soup {
    let first = soup.positions.len() as u32;
    soup.positions.extend(&other.positions);
    soup.triangles.extend(other.triangles.iter().map(|face| face.map(|corner| corner + first)));
    soup
}

/// A right hand's click, in millimetres.
pub fn click(x: f32, y: f32, z: f32) -> Request {
    Request { at: Some(Vec3::new(x, y, z) / 1000.0), ..Request::new(Side::Right) }
}

pub fn touching(contact: &Contact) -> usize {
    contact.fingers.iter().flatten().filter(|&&gap| gap <= TOUCHING).count()
}

/// Out of the prop and out of itself, and within the joints' limits.
#[track_caller]
pub fn assert_clear(
    fitter: &Fitter,
    side: Side,
    grasp: &Grasp,
    solid: &CollisionMesh,
    what: &str,
) -> Contact {
    let contact = measure(fitter.hand(), side, grasp, solid, false);
    assert!(contact.deepest <= 0.002, "{what} sinks {} m", contact.deepest);
    assert_eq!(contact.crossed, [], "{what}");
    assert_eq!(grasp.shape.strained().next(), None, "{what}");
    contact
}

/// Clear, with the thumb opposing two fingers.
#[track_caller]
pub fn assert_holds(
    fitter: &Fitter,
    side: Side,
    grasp: &Grasp,
    solid: &CollisionMesh,
    what: &str,
) -> Contact {
    let contact = assert_clear(fitter, side, grasp, solid, what);
    assert!(contact.opposed && touching(&contact) >= 3, "{what} slips: {:?}", contact.fingers);
    contact
}

/// Where one of our hand's joints is, in millimetres of prop space.
pub fn joint(side: Side, grasp: &Grasp, joint: Joint) -> Vec3 {
    let joints = OURS.hand().anatomy().solve(&grasp.shape.pose());
    let in_palm = joints.hand_from_palm().inverse() * joints[joint].position;
    grasp.prop_from_palm * (in_palm * reflection(side)) * 1000.0
}

/// The direction across the palm towards the thumb, in prop space.
pub fn thumb_side(side: Side, grasp: &Grasp) -> Vec3 {
    grasp.prop_from_palm.rotation * (Vec3::NEG_X * reflection(side))
}

/// How far the joint that moves most moves, in millimetres.
pub fn furthest_move(from: &Grasp, to: &Grasp) -> f32 {
    let moved = |moving| joint(Side::Right, from, moving).distance(joint(Side::Right, to, moving));
    Joint::ALL.into_iter().map(moved).fold(0.0, f32::max)
}
