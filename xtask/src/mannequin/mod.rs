//! Our mannequin and its clips. It stands on the origin and faces +Z, so its left is +X.

mod body;
mod clips;
mod feet;
mod motion;
mod pose;
mod skeleton;
#[cfg(test)]
mod tests;

use glam::Mat4;
use gripwright_model::{Mesh, Model, Node, Primitive, Skin, Trs};

use self::skeleton::Bone;
use crate::math::METRES_PER_MM;

pub fn mannequin() -> Model {
    let bone = |bone: Bone| Node {
        name: bone.name(),
        parent: bone.parent().map(Bone::index),
        parent_from_node: Trs { translation: bone.offset(), ..Trs::default() },
        ..Node::default()
    };
    let name = "mannequin".to_owned();
    let skinned = Node { name: name.clone(), mesh: Some(0), skin: Some(0), ..Node::default() };
    let mut materials = Vec::new();
    let mut primitives = Vec::new();
    for (material, pieces) in body::pieces() {
        let mut primitive = Primitive { material: Some(materials.len()), ..Primitive::default() };
        for (bone, solid) in pieces {
            primitive.joints.extend(solid.points.iter().map(|_| [bone.index() as u16, 0, 0, 0]));
            primitive.weights.extend(solid.points.iter().map(|_| [1.0, 0.0, 0.0, 0.0]));
            solid.add_to(&mut primitive, |point| bone.origin() + point * METRES_PER_MM);
        }
        materials.push(material);
        primitives.push(primitive);
    }
    Model {
        nodes: Bone::all().map(bone).chain([skinned]).collect(),
        meshes: vec![Mesh { name, primitives }],
        skins: vec![Skin {
            bones: Bone::all().map(Bone::index).collect(),
            bone_from_mesh: Bone::all()
                .map(|bone| Mat4::from_translation(-bone.origin()))
                .collect(),
        }],
        materials,
        animations: clips::all(),
        ..Model::default()
    }
}
