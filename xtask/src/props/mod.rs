//! Our props, at their real sizes: +Y up, front towards −Z, and all but the door symmetric in x = 0.

mod ball;
mod gadgets;
mod hold;
mod mechanisms;
mod pistol;
mod rifle;
mod sword;
mod vessels;

use glam::{Vec3, vec3};
use gripwright_model::{Material, Mesh, Model, Node, Primitive, Trs};

use crate::math::{METRES_PER_MM, linear};
use crate::mesh::Solid;

/// Every prop, with its name.
pub fn all() -> [(&'static str, Model); 11] {
    let props = [
        pistol::pistol(),
        ball::ball(),
        vessels::mug(),
        sword::sword(),
        vessels::bottle(),
        gadgets::flashlight(),
        gadgets::phone(),
        hold::hold(),
        rifle::rifle(),
        mechanisms::door(),
        mechanisms::wheel(),
    ];
    props.map(|prop| (prop.name, prop.model))
}

/// A model that is being put together from solids in millimetres.
struct Prop {
    name: &'static str,
    model: Model,
    /// The origin of the node that solids are being added to.
    pivot: Vec3,
}

impl Prop {
    fn new(name: &'static str) -> Self {
        Self { name, model: Model::default(), pivot: Vec3::ZERO }.node(name, Vec3::ZERO)
    }

    /// Starts a node that holds the solids which follow. Any but the first is the first's child.
    fn node(mut self, name: &str, pivot: Vec3) -> Self {
        self.model.nodes.push(Node {
            name: name.into(),
            parent: (!self.model.nodes.is_empty()).then_some(0),
            parent_from_node: Trs { translation: pivot * METRES_PER_MM, ..Trs::default() },
            mesh: Some(self.model.meshes.len()),
            skin: None,
            ..Node::default()
        });
        self.model.meshes.push(Mesh { name: name.into(), primitives: Vec::new() });
        Self { pivot, ..self }
    }

    /// As [`node`](Self::node), as a child of the last node.
    fn child(self, name: &str, pivot: Vec3) -> Self {
        let offset = pivot - self.pivot;
        let mut prop = self.node(name, pivot);
        let last = prop.model.nodes.len() - 1;
        prop.model.nodes[last].parent = Some(last - 1);
        prop.model.nodes[last].parent_from_node.translation = offset * METRES_PER_MM;
        prop
    }

    fn with(mut self, material: Material, solids: impl IntoIterator<Item = Solid>) -> Self {
        let mut primitive =
            Primitive { material: Some(self.model.materials.len()), ..Primitive::default() };
        self.model.materials.push(material);
        for solid in solids {
            solid.add_to(&mut primitive, |point| (point - self.pivot) * METRES_PER_MM);
        }
        let newest = self.model.meshes.len() - 1;
        self.model.meshes[newest].primitives.push(primitive);
        self
    }
}

/// A material that is not metal. `color` is sRGB.
pub fn plain(name: &str, color: u32, roughness: f32) -> Material {
    Material {
        name: name.into(),
        base_color: linear(color).extend(1.0).to_array(),
        roughness,
        ..Material::default()
    }
}

/// Short of fully metallic, so that it is not black in a scene with nothing to reflect.
fn metal(name: &str, color: u32, roughness: f32) -> Material {
    Material { metallic: 0.75, ..plain(name, color, roughness) }
}

/// Tips a solid over so that its +Y points along −Z.
fn facing_front(solid: Solid) -> Solid {
    solid.map(|p| vec3(p.x, p.z, -p.y))
}
