//! What a model says of its hands, on a hand of tubes that is built here.

use std::sync::Arc;

use glam::{Mat4, Quat, Vec3};
use gripwright_model::{Mesh, Model, Node, Posed, Primitive, Skin, Trs};
use gripwright_runtime::{Finger, Joint, Side};

const PHALANX: f32 = 0.03;
const RADIUS: f32 = 0.008;

/// An open tube along a bone's +Y.
fn tube(bone: Option<u16>, mesh_from_bone: Mat4) -> Primitive {
    let mut tube = Primitive::default();
    for side in 0..24 {
        let out = Quat::from_rotation_y((15.0 * side as f32).to_radians()) * Vec3::X;
        let ends =
            [0.0, PHALANX].map(|y| mesh_from_bone.transform_point3(out * RADIUS + Vec3::Y * y));
        tube.positions.extend(ends);
        tube.normals.extend([mesh_from_bone.transform_vector3(out); 2]);
        tube.triangles.extend([[0, 2, 1], [1, 2, 3]].map(|t| t.map(|v| (2 * side + v) % 48)));
    }
    if let Some(bone) = bone {
        tube.joints = vec![[bone, 0, 0, 0]; 48];
        tube.weights = vec![[1.0, 0.0, 0.0, 0.0]; 48];
    }
    tube
}

fn add(model: &mut Model, name: &str, parent: Option<usize>, at: Vec3, turn: Quat) -> usize {
    let parent_from_node = Trs { translation: at, rotation: turn, scale: Vec3::ONE };
    model.nodes.push(Node { name: name.into(), parent, parent_from_node, ..Node::default() });
    model.nodes.len() - 1
}

/// A right hand's bones under a forearm, with no tips. It points along +Y with its back to +Z.
fn bones() -> Model {
    let mut model = Model::default();
    let forearm = add(&mut model, "forearm", None, Vec3::Y * -0.25, Quat::IDENTITY);
    let wrist = add(&mut model, "hand", Some(forearm), Vec3::Y * 0.25, Quat::IDENTITY);
    for finger in Finger::ALL {
        let (mut at, mut turn) = match finger {
            Finger::Thumb => (Vec3::new(-0.03, 0.025, -0.02), Quat::from_rotation_z(0.6)),
            _ => (Vec3::new(0.02 * f32::from(finger as u8) - 0.045, 0.09, 0.0), Quat::IDENTITY),
        };
        let mut parent = wrist;
        for joint in finger.phalanges() {
            parent = add(&mut model, joint.name(), Some(parent), at, turn);
            at = Vec3::Y * PHALANX;
            turn = Quat::from_rotation_x(-0.2);
        }
    }
    model
}

fn world(model: &Model, transforms: &[Trs]) -> Vec<Mat4> {
    model.world_from_nodes(Mat4::IDENTITY, transforms)
}

/// Adds a skin, bound as the nodes stand, with a tube on each of `bones`.
fn add_skin(model: &mut Model, bones: Vec<usize>, mesh_from_model: Mat4) {
    let places = world(model, &model.node_transforms());
    let binds: Vec<Mat4> = bones.iter().map(|&bone| mesh_from_model * places[bone]).collect();
    let primitives = binds.iter().zip(0..).map(|(&bind, joint)| tube(Some(joint), bind)).collect();
    let mesh = Some(model.meshes.len());
    let skin = Some(model.skins.len());
    model.nodes.push(Node { name: "skin".into(), mesh, skin, ..Node::default() });
    model.meshes.push(Mesh { name: String::new(), primitives });
    model.skins.push(Skin { bones, bone_from_mesh: binds.iter().map(Mat4::inverse).collect() });
}

fn skinned() -> Model {
    let mut model = bones();
    add_skin(&mut model, (0..17).collect(), Mat4::IDENTITY);
    model
}

/// Checks that bending every finger bone, and raising the arm, leaves the bind pose as it was.
fn check_bind_pose(mut model: Model) {
    model.nodes[0].parent_from_node.rotation = Quat::from_rotation_z(1.0);
    let expected = model.node_transforms();
    for node in &mut model.nodes[2..17] {
        node.parent_from_node.rotation *= Quat::from_rotation_x(-1.2);
    }
    let transforms = model.bind_transforms(&model.hands()[0]);
    assert_eq!(transforms[..2], expected[..2]);
    for (ours, expected) in transforms.iter().zip(&expected) {
        assert!(ours.matrix().abs_diff_eq(expected.matrix(), 1e-5), "{ours:?}");
        assert_eq!(ours.scale.signum(), expected.scale.signum());
    }
}

#[test]
fn the_bind_pose_comes_from_the_skin_and_hangs_from_the_wrist() {
    check_bind_pose(skinned());
}

#[test]
fn the_bind_pose_keeps_negative_scales_and_joins_several_skins() {
    let mut model = bones();
    model.nodes[5].parent_from_node.scale = Vec3::new(1.0, 1.0, -1.0);
    model.nodes[8].parent_from_node.scale = Vec3::new(-1.0, 1.0, -1.0);
    add_skin(&mut model, (0..11).collect(), Mat4::from_scale(Vec3::splat(100.0)));
    add_skin(&mut model, [1].into_iter().chain(11..17).collect(), Mat4::from_rotation_x(2.0));
    check_bind_pose(model);
}

#[test]
fn a_flat_rig_and_one_without_a_wrist_have_a_bind_pose() {
    let mut flat = bones();
    let places = world(&flat, &flat.node_transforms());
    for (node, place) in flat.nodes.iter_mut().zip(&places).skip(1) {
        node.parent = Some(0);
        node.parent_from_node = Trs::from_matrix(places[0].inverse() * *place);
    }
    add_skin(&mut flat, (1..17).collect(), Mat4::IDENTITY);
    check_bind_pose(flat);
    let mut wristless = skinned();
    wristless.nodes[1].name = "lower arm".into();
    assert_eq!(wristless.hands()[0].bone(Joint::Wrist), None);
    check_bind_pose(wristless);
}

#[test]
fn a_skin_without_bind_matrices_leaves_the_nodes_as_they_are() {
    let mut model = skinned();
    model.skins[0].bone_from_mesh.fill(Mat4::IDENTITY);
    assert_eq!(model.bind_transforms(&model.hands()[0]), model.node_transforms());
}

#[test]
fn a_negative_scale_makes_the_other_hand() {
    let mut model = skinned();
    assert_eq!(model.hands()[0].side, Side::Right);
    model.nodes[0].parent_from_node.scale = Vec3::new(-0.01, 0.01, 0.01);
    assert_eq!(model.hands()[0].side, Side::Left);
}

#[test]
fn a_control_rig_beside_the_skinned_bones_is_left_out() {
    let mut model = bones();
    model.append(&skinned(), "deforming", Trs::default());
    let wrists: Vec<_> = model.hands().iter().map(|hand| hand.bone(Joint::Wrist)).collect();
    assert_eq!(wrists, [Some(19)]);
}

#[test]
fn fingertips_come_from_skinned_or_rigid_meshes_in_any_units_and_reflection() {
    let mut rigid = bones();
    rigid.meshes.push(Mesh { name: String::new(), primitives: vec![tube(None, Mat4::IDENTITY)] });
    for node in &mut rigid.nodes {
        node.mesh = Some(0);
    }
    for (model, scale) in
        [(skinned(), Vec3::ONE), (skinned(), Vec3::new(-100.0, 100.0, 100.0)), (rigid, Vec3::ONE)]
    {
        let hand = model.hands().remove(0);
        let posed = Posed::at(Arc::new(model), Mat4::from_scale(scale));
        for (finger, tip) in
            Finger::ALL.into_iter().zip(posed.fingertips(&hand).map(Option::unwrap))
        {
            let distal = posed.world_from_node[hand.bone(finger.phalanges()[2]).unwrap()];
            let along = |length: f32| distal.transform_point3(Vec3::Y * length);
            assert!(tip.end.distance(along(PHALANX)) < 1e-6 * scale.y, "{tip:?}");
            assert!(tip.pad.distance(along(PHALANX - RADIUS)) < 1e-4 * scale.y, "{tip:?}");
            assert!((tip.radius - RADIUS * scale.y).abs() < 1e-4 * scale.y, "{tip:?}");
        }
    }
}

#[test]
fn bones_without_skin_are_a_hand_without_fingertips() {
    let hand = bones().hands().remove(0);
    assert_eq!(Posed::at(Arc::new(bones()), Mat4::IDENTITY).fingertips(&hand), [None; 5]);
}

#[test]
fn one_hand_is_cut_from_a_pair_but_a_lone_hand_keeps_its_forearm() {
    let soup = |model: Model| Posed::at(Arc::new(model), Mat4::IDENTITY).soup();
    let mut model = skinned();
    assert_eq!(soup(model.hand_only(&model.hands()[0])).triangles.len(), 17 * 48);
    let mirror = Trs { translation: -Vec3::X, scale: Vec3::new(-1.0, 1.0, 1.0), ..Trs::default() };
    model.append(&skinned(), "other", mirror);
    let left = model.hand_only(&model.hands()[0]);
    assert_eq!(left.nodes.len(), model.nodes.len());
    let left = soup(left);
    assert_eq!(left.triangles.len(), 16 * 48);
    assert!(left.positions.iter().all(|point| point.x < -0.8));
}

#[test]
fn a_forearm_is_cut_straight_across_a_little_above_the_wrist() {
    let mut model = skinned();
    let reaching =
        Mat4::from_translation(Vec3::Y * -0.25) * Mat4::from_scale(Vec3::new(1.0, 8.0, 1.0));
    model.meshes[0].primitives[0] = tube(Some(0), reaching);
    model.append(&skinned(), "other", Trs { translation: Vec3::X, ..Trs::default() });
    let hand = model.hands().into_iter().find(|hand| hand.bone(Joint::Wrist) == Some(1)).unwrap();
    let cuff = model.hand_only(&hand).meshes.remove(0).primitives.remove(0);
    let rim: Vec<f32> = cuff.positions.iter().map(|p| p.y).filter(|&y| y < -0.011).collect();
    assert!(rim.len() >= 24 && (-0.05..-0.02).contains(&rim[0]), "{rim:?}");
    assert!(rim.iter().all(|y| (y - rim[0]).abs() < 1e-6));
}
