//! Our hands: a distance field, meshed, detailed, weighted and reflected.

mod detail;
mod digit;
mod flesh;
mod skeleton;
mod weights;

use glam::{Mat3, Mat4, Quat, Vec3};
use gripwright_model::{Material, Mesh, Model, Node, Primitive, Skin, Trs};
use gripwright_runtime::{Joint, Side};

use self::detail::Detail;
use self::flesh::{BOUNDS, Flesh};
use self::skeleton::{Skeleton, bone_index, bones, parent};
use crate::math::{METRES_PER_MM, gradient};
use crate::mesh::{Remesher, Solid};

/// The left hand and the right.
pub fn pair() -> [Model; 2] {
    let flesh = Flesh::new();
    let primitives = primitives(&flesh);
    [
        rigged(Side::Left, &flesh.skeleton, primitives.clone().map(reflect)),
        rigged(Side::Right, &flesh.skeleton, primitives),
    ]
}

/// The large forms, with edges along every crease and round every nail.
fn mesh(flesh: &Flesh, detail: &Detail) -> Solid {
    let field = |p| flesh.distance(p);
    let mut remesher = Remesher::new(&field, BOUNDS, |p| detail.spacing(p));
    for outside in [0.0, 1.2] {
        remesher.follow(|p| Some(detail.nail(p)?.0 - outside));
    }
    for crease in &detail.creases {
        remesher.follow(|p| Some(detail.across(crease, p)?.0));
    }
    // A row of vertices to each side keeps a crease thin and even.
    for crease in &detail.creases {
        for side in [-1.4, 1.4] {
            remesher.follow(|p| {
                detail
                    .across(crease, p)
                    .filter(|(_, depth)| *depth > 0.26)
                    .map(|(offset, _)| offset - side)
            });
        }
    }
    remesher.finish()
}

/// The right hand's skin and its nails, which share their borders and so close each other.
fn primitives(flesh: &Flesh) -> [Primitive; 2] {
    let detail = Detail::new(flesh);
    let solid = mesh(flesh, &detail);
    let influences = weights::influences(flesh, &solid);
    let mut primitives =
        [0, 1].map(|material| Primitive { material: Some(material), ..Primitive::default() });
    let mut numbers = vec![[None; 2]; solid.points.len()];
    for triangle in &solid.triangles {
        let is_nail = triangle
            .iter()
            .all(|&vertex| detail.nail(solid.points[vertex]).is_some_and(|nail| nail.0 < 0.05));
        let primitive = &mut primitives[usize::from(is_nail)];
        let corners = triangle.map(|vertex| {
            *numbers[vertex][usize::from(is_nail)].get_or_insert_with(|| {
                let p = solid.points[vertex];
                let outwards = gradient(|p| flesh.distance(p), p, 0.8).normalize();
                let slope = gradient(|p| detail.relief(p), p, 0.6).reject_from_normalized(outwards);
                let color =
                    if is_nail { detail.nail_color(p) } else { detail.skin_color(p, outwards) };
                primitive.positions.push((p + outwards * detail.relief(p)) * METRES_PER_MM);
                primitive.normals.push(if is_nail {
                    outwards
                } else {
                    (outwards - slope).normalize()
                });
                primitive.colors.push(color.extend(1.0).to_array());
                primitive.joints.push(influences[vertex].0);
                primitive.weights.push(influences[vertex].1);
                primitive.positions.len() as u32 - 1
            })
        });
        primitive.triangles.push(corners);
    }
    primitives
}

fn reflect(mut primitive: Primitive) -> Primitive {
    primitive
        .positions
        .iter_mut()
        .chain(&mut primitive.normals)
        .for_each(|vector| vector.x = -vector.x);
    for triangle in &mut primitive.triangles {
        triangle.swap(1, 2);
    }
    primitive
}

fn rigged(side: Side, skeleton: &Skeleton, primitives: [Primitive; 2]) -> Model {
    let mirror = Mat3::from_diagonal(Vec3::ONE.with_x(if side == Side::Left { -1.0 } else { 1.0 }));
    let mesh_from_bone = |joint: Joint| {
        let frame = skeleton.frame(joint);
        Mat4::from_translation(mirror * frame.origin * METRES_PER_MM)
            * Mat4::from_mat3(mirror * frame.axes * mirror)
    };
    let bone = |joint: Joint| {
        let parent_from_bone =
            parent(joint).map_or(Mat4::IDENTITY, mesh_from_bone).inverse() * mesh_from_bone(joint);
        let translation = parent_from_bone.w_axis.truncate();
        let rotation = Quat::from_mat4(&parent_from_bone).normalize();
        Node {
            name: joint.name().into(),
            parent: parent(joint).map(bone_index),
            parent_from_node: Trs { translation, rotation, scale: Vec3::ONE },
            ..Node::default()
        }
    };
    let name = format!("{side}_hand");
    let skinned = Node { name: name.clone(), mesh: Some(0), skin: Some(0), ..Node::default() };
    let material = |name: &str, roughness| Material {
        name: name.into(),
        base_color: [1.0; 4],
        roughness,
        ..Material::default()
    };
    // glTF wants an inverse bind matrix's last row to be exactly 0, 0, 0, 1.
    let bone_from_mesh =
        |joint| Mat4::from(glam::Affine3A::from_mat4(mesh_from_bone(joint)).inverse());
    Model {
        nodes: bones().map(bone).chain([skinned]).collect(),
        meshes: vec![Mesh { name, primitives: primitives.into() }],
        skins: vec![Skin {
            bones: bones().map(bone_index).collect(),
            bone_from_mesh: bones().map(bone_from_mesh).collect(),
        }],
        materials: vec![material("skin", 0.58), material("nail", 0.3)],
        ..Model::default()
    }
}
