//! Checks on the committed models, and that the generator still makes them.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use glam::{Mat4, Quat, Vec3, vec3};
use gripwright_model::{Model, Posed, Primitive, Soup};
use gripwright_runtime::{Finger, Joint};

use crate::mesh::Solid;

/// Each prop's extent in millimetres.
const PROPS: [(&str, Vec3); 11] = [
    ("pistol", vec3(32.4, 140.0, 193.0)),
    ("ball", vec3(70.0, 70.0, 70.0)),
    ("mug", vec3(82.0, 96.0, 121.0)),
    ("sword", vec3(24.0, 850.0, 171.0)),
    ("bottle", vec3(65.0, 234.0, 65.0)),
    ("flashlight", vec3(49.0, 49.0, 182.0)),
    ("phone", vec3(73.0, 148.0, 10.4)),
    ("hold", vec3(130.0, 83.0, 61.0)),
    ("rifle", vec3(42.0, 217.0, 800.0)),
    ("door", vec3(320.0, 320.0, 104.0)),
    ("wheel", vec3(288.0, 288.0, 94.0)),
];

fn path(name: &str) -> std::path::PathBuf {
    crate::assets_folder().join(format!("{name}.glb"))
}

pub fn committed(name: &str) -> Posed {
    Posed::at(Arc::new(Model::load(&path(name)).unwrap()), Mat4::IDENTITY)
}

fn node(posed: &Posed, name: &str) -> usize {
    posed.model.nodes.iter().position(|node| node.name == name).unwrap()
}

fn joint_mm(hand: &Posed, joint: Joint) -> Vec3 {
    hand.world_from_node[node(hand, joint.name())].w_axis.truncate() * 1000.0
}

/// The connected pieces of a mesh in millimetres, once vertices in one place are joined.
fn pieces(soup: &Soup) -> Vec<Solid> {
    let mut firsts = HashMap::new();
    let points = soup.positions.iter().enumerate();
    let welded: Vec<usize> = points
        .map(|(index, p)| *firsts.entry(p.to_array().map(f32::to_bits)).or_insert(index))
        .collect();
    let triangles: Vec<[usize; 3]> =
        soup.triangles.iter().map(|t| t.map(|index| welded[index as usize])).collect();
    let mut labels = welded;
    while triangles.iter().any(|&[a, b, c]| labels[a] != labels[b] || labels[b] != labels[c]) {
        for triangle in &triangles {
            let least = triangle.iter().map(|&corner| labels[corner]).min().unwrap();
            for &corner in triangle {
                labels[corner] = least;
            }
        }
    }
    let points: Vec<Vec3> = soup.positions.iter().map(|p| p * 1000.0).collect();
    let mut pieces: HashMap<usize, Solid> = HashMap::new();
    for triangle in triangles {
        let empty = || Solid { points: points.clone(), triangles: Vec::new() };
        pieces.entry(labels[triangle[0]]).or_insert_with(empty).triangles.push(triangle);
    }
    pieces.into_values().collect()
}

fn assert_closed_and_outward(name: &str, solid: &Solid) {
    let edges: HashSet<_> =
        solid.triangles.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]).collect();
    assert_eq!(edges.len(), 3 * solid.triangles.len(), "{name} uses an edge twice the same way");
    assert!(edges.iter().all(|&(a, b)| a != b && edges.contains(&(b, a))), "{name} has a hole");
    assert!(solid.volume() > 0.0, "{name} is inside out");
}

/// The right hand with its four fingers flexed by these angles from the bind pose.
fn curled(degrees: [f32; 3]) -> Posed {
    let hand = committed("hand-right");
    let mut transforms = hand.model.node_transforms();
    for (joint, angle) in
        Finger::ALL[1..].iter().flat_map(|finger| finger.phalanges().into_iter().zip(degrees))
    {
        transforms[node(&hand, joint.name())].rotation *=
            Quat::from_rotation_x(-angle.to_radians());
    }
    Posed {
        world_from_node: hand.model.world_from_nodes(Mat4::IDENTITY, &transforms),
        model: hand.model,
    }
}

#[test]
fn the_committed_files_are_what_the_generator_makes() {
    let numbers = |p: &Primitive| -> Vec<f32> {
        let vectors = p.positions.iter().chain(&p.normals).flat_map(Vec3::to_array);
        vectors.chain(p.colors.iter().chain(&p.weights).flatten().copied()).collect()
    };
    for (name, made) in crate::models() {
        let stale = format!("{name}.glb is out of date: run `cargo xtask assets`");
        let made = Model::from_bytes(&made.to_glb().unwrap(), name).unwrap();
        let kept = committed(name).model;
        assert_eq!(made.primitives().count(), kept.primitives().count(), "{stale}");
        for ((_, a), (_, b)) in made.primitives().zip(kept.primitives()) {
            assert!(a.triangles == b.triangles && a.joints == b.joints, "{stale}");
            let mut places = a.positions.iter().zip(&b.positions);
            assert!(places.all(|(a, b)| a.distance(*b) < 1e-6), "{stale}");
            assert!(
                numbers(a).iter().zip(numbers(b)).all(|(a, b)| (a - b).abs() < 2e-3),
                "{stale}"
            );
        }
        assert_eq!(made.nodes.len(), kept.nodes.len(), "{stale}");
        for (a, b) in made.nodes.iter().zip(&kept.nodes) {
            assert_eq!((&a.name, a.parent), (&b.name, b.parent), "{stale}");
            assert!(
                a.parent_from_node.matrix().abs_diff_eq(b.parent_from_node.matrix(), 1e-5),
                "{stale}"
            );
        }
        assert_eq!(made.materials, kept.materials, "{stale}");
        assert!(std::fs::metadata(path(name)).unwrap().len() < 500_000, "{name}.glb is too large");
    }
}

#[test]
fn each_hand_is_one_closed_piece_with_no_bridge_between_fingers() {
    for name in ["hand-left", "hand-right"] {
        let pieces = pieces(&committed(name).soup());
        assert_eq!(pieces.len(), 1);
        assert_closed_and_outward(name, &pieces[0]);
        let triangles = &pieces[0].triangles;
        let vertices: HashSet<_> = triangles.iter().flatten().collect();
        assert_eq!(
            vertices.len(),
            triangles.len() / 2 + 2,
            "{name} is not a sphere, by Euler's formula"
        );
        assert!((8_000..14_000).contains(&triangles.len()));
    }
}

#[test]
fn no_triangle_of_the_hand_is_folded_over() {
    for (_, primitive) in committed("hand-right").model.primitives() {
        for triangle in &primitive.triangles {
            let [a, b, c] = triangle.map(|index| primitive.positions[index as usize]);
            let normal: Vec3 =
                triangle.iter().map(|&index| primitive.normals[index as usize]).sum();
            assert!((b - a).cross(c - a).dot(normal) > 0.0, "at {a}");
        }
    }
}

#[test]
fn the_hand_has_a_human_size() {
    let hand = committed("hand-right");
    let length = -hand.soup().bounds().unwrap().0.z * 1000.0;
    let knuckles =
        joint_mm(&hand, Joint::IndexProximal).distance(joint_mm(&hand, Joint::LittleProximal));
    let millilitres = pieces(&hand.soup())[0].volume() / 1000.0;
    assert_eq!(joint_mm(&hand, Joint::Wrist), Vec3::ZERO);
    assert!((185.0..190.0).contains(&length), "{length} mm long");
    assert!((55.0..68.0).contains(&knuckles), "{knuckles} mm across the knuckles");
    assert!((350.0..500.0).contains(&millilitres), "{millilitres} ml");
}

#[test]
fn weights_sum_to_one_and_no_finger_pulls_on_another() {
    let hand = committed("hand-right");
    let joint = |bone: u16| {
        Joint::from_name(&hand.model.nodes[hand.model.skins[0].bones[usize::from(bone)]].name)
            .unwrap()
    };
    for (bones, weights) in
        hand.model.primitives().flat_map(|(_, p)| p.joints.iter().zip(&p.weights))
    {
        assert!(
            (weights.iter().sum::<f32>() - 1.0).abs() < 1e-5 && weights.iter().all(|&w| w >= 0.0)
        );
        let joints: Vec<Joint> =
            bones.iter().zip(weights).filter(|(_, w)| **w > 0.0).map(|(&b, _)| joint(b)).collect();
        let outer =
            joints.iter().find(|&&joint| joint.finger().is_some_and(|f| f.phalanges()[2] == joint));
        assert!(
            outer.is_none_or(|outer| joints.iter().all(|joint| joint.finger() == outer.finger())),
            "{joints:?}"
        );
    }
}

#[test]
fn each_bone_points_its_z_away_from_the_next_joint() {
    for hand in ["hand-left", "hand-right"].map(committed) {
        for pair in Finger::ALL.iter().flat_map(|finger| finger.joints().windows(2)) {
            let z = hand.world_from_node[node(&hand, pair[0].name())].z_axis.truncate();
            let back = (joint_mm(&hand, pair[0]) - joint_mm(&hand, pair[1])).normalize();
            assert!(z.distance(back) < 1e-3, "{:?}", pair[0]);
        }
    }
}

#[test]
fn a_fist_brings_the_fingertips_to_the_palm_and_keeps_its_volume() {
    let fist = curled([78.0, 92.0, 61.0]);
    for finger in &Finger::ALL[1..] {
        let from_knuckle = joint_mm(&fist, finger.tip()) - joint_mm(&fist, finger.phalanges()[0]);
        assert!(
            (-32.0..-15.0).contains(&from_knuckle.y) && from_knuckle.z > 15.0,
            "{finger:?}: {from_knuckle}"
        );
    }
    let [open, closed] =
        [committed("hand-right"), fist].map(|hand| pieces(&hand.soup())[0].volume());
    assert!(closed > 0.88 * open, "{closed} of {open}");
}

#[test]
fn the_left_hand_is_the_right_reflected_with_no_negative_scale() {
    let [left, right] = ["hand-left", "hand-right"].map(committed);
    let mirror = Mat4::from_scale(vec3(-1.0, 1.0, 1.0));
    for (left, right) in left.world_from_node.iter().zip(&right.world_from_node) {
        assert!(left.abs_diff_eq(mirror * *right * mirror, 1e-5) && left.determinant() > 0.0);
    }
    let [left, right] = [left, right].map(|hand| hand.soup().positions);
    assert_eq!(left.len(), right.len());
    assert!(
        left.iter().zip(right).all(|(left, right)| left.distance(right.with_x(-right.x)) < 1e-6)
    );
}

#[test]
fn props_have_their_real_sizes() {
    for (name, size) in PROPS {
        let (least, greatest) = committed(name).soup().bounds().unwrap();
        let measured = (greatest - least) * 1000.0;
        assert!(measured.abs_diff_eq(size, 1.0), "{name} measures {measured}");
    }
    assert_eq!(committed("hold").soup().bounds().unwrap().0.z, 0.0);
}

#[test]
fn props_are_closed_parts_and_all_but_the_door_symmetric_in_x() {
    for (name, _) in PROPS {
        let soup = committed(name).soup();
        assert!((1_000..=6_000).contains(&soup.triangles.len()), "{name}");
        for piece in &pieces(&soup) {
            assert_closed_and_outward(name, piece);
        }
        for p in soup.positions.iter().step_by(7).filter(|_| name != "door") {
            assert!(
                soup.positions.iter().any(|q| q.distance(p.with_x(-p.x)) < 2e-5),
                "{name} at {p}"
            );
        }
    }
}

#[test]
fn the_trigger_hangs_from_its_own_node() {
    for gun in ["pistol", "rifle"].map(committed) {
        let trigger = node(&gun, "trigger");
        let (_, blade) = gun.model.primitives().find(|(node, _)| *node == trigger).unwrap();
        let nearest = blade.positions.iter().map(|p| p.length()).fold(f32::MAX, f32::min);
        assert!(nearest < 0.005 && blade.positions.iter().all(|p| p.y < 0.003));
    }
}
