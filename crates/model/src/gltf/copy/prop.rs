//! Copies a prop's file with every node under its own index, since extensions refer to them by it.

use std::collections::{BTreeSet, HashMap};

use serde_json::{Value, json};

use super::{Copier, DRACO, QUANTIZATION, Result, copy_of, remove, remove_extension};
use crate::{
    Model, Skin,
    gltf::{
        combine::each_index,
        document::{Entry, list, object},
        json::Json,
        mesh::Attributes,
        nodes::{INSTANCING, LOWER_DETAIL, VISIBILITY},
    },
};

pub(super) fn write(copier: &mut Copier<'_>, model: &Model) -> Result<()> {
    let mut meshes = HashMap::new();
    let in_file = |node: usize| model.nodes[node].file_index.unwrap_or_default();
    let mut shows_mesh: Vec<bool> = model.nodes.iter().map(|node| node.mesh.is_some()).collect();
    for (index, node) in model.nodes.iter().enumerate().rev() {
        if let Some(parent) = node.parent {
            shows_mesh[parent] |= shows_mesh[index];
        }
    }
    let colliders = physics_shapes(copier.source.root);
    // The nodes of other scenes stay as empty places.
    let mut nodes = vec![json!({}); copier.source.root.get("nodes").items().len()];
    for (index, (node, children)) in model.nodes.iter().zip(model.children()).enumerate() {
        let mut json = copy_of(copier.source.entry("nodes", in_file(index))?);
        json["name"] = node.name.clone().into();
        json["children"] = children.into_iter().map(in_file).collect();
        json["skin"] = node.mesh.and(node.skin).into();
        remove_extension(&mut json, LOWER_DETAIL);
        if node.mesh.is_none() && !colliders.contains(&in_file(index)) {
            for key in ["mesh", "weights"] {
                remove(&mut json, key);
            }
            remove_extension(&mut json, INSTANCING);
        }
        if shows_mesh[index] && Json(&json).extension(VISIBILITY).get("visible").0 == false {
            remove_extension(&mut json, VISIBILITY);
        }
        copier.copy_references(&mut json, &mut meshes)?;
        if let Some(instancing) = json.pointer_mut(&format!("/extensions/{INSTANCING}")) {
            each_index(instancing, "attributes", &mut |accessor| copier.accessor(accessor))?;
        }
        nodes[in_file(index)] = object(json);
        copier.document.roots().extend(node.parent.is_none().then(|| in_file(index).into()));
    }
    for index in colliders {
        if nodes.get(index).is_some_and(|node| *node == json!({})) {
            nodes[index] = copy_of(copier.source.entry("nodes", index)?);
            for key in ["children", "skin"] {
                remove(&mut nodes[index], key);
            }
            copier.copy_references(&mut nodes[index], &mut meshes)?;
        }
    }
    let root = copier.source.root;
    let scene = root.get("scenes").item(root.get("scene").whole().unwrap_or(0));
    for key in ["extras", "extensions"] {
        if let Some(value) = scene.map(|scene| scene.get(key)).filter(|value| value.exists()) {
            copier.document.head["scenes"][0][key] = value.0.clone();
        }
    }
    copier.forget_extensions(|name| name == LOWER_DETAIL);
    for skin in &model.skins {
        let bones = skin.bones.iter().copied().map(in_file).collect();
        copier.document.add_skin(&Skin { bones, ..skin.clone() });
    }
    for animation in copier.source.root.get("animations").items() {
        copier.copy_animation(animation, &nodes);
    }
    copier.document.head["nodes"] = nodes.into();
    let mut extensions = copier.document.head["extensions"].take();
    copier.copy_references(&mut extensions, &mut meshes)?;
    copier.document.head["extensions"] = extensions;
    Ok(())
}

/// The nodes whose meshes the file's own physics needs, seen or not.
fn physics_shapes(root: Json<'_>) -> BTreeSet<usize> {
    let bodies = root.get("nodes").items().map(|node| node.extension("KHR_physics_rigid_bodies"));
    let shapes =
        bodies.flat_map(|body| ["collider", "trigger"].map(|kind| body.get(kind).get("geometry")));
    shapes.filter_map(|shape| shape.get("node").whole()).collect()
}

impl Copier<'_> {
    /// Copies the meshes and buffer views that some JSON refers to. `meshes` has those that are done.
    fn copy_references(
        &mut self,
        json: &mut Value,
        meshes: &mut HashMap<usize, usize>,
    ) -> Result<()> {
        each_index(json, "bufferView", &mut |view| self.view(view))?;
        each_index(json, "mesh", &mut |index| {
            if let Some(&known) = meshes.get(&index) {
                return Ok(known);
            }
            let mesh = self.source.entry("meshes", index)?;
            let mut json = copy_of(mesh);
            let primitives =
                mesh.get("primitives").items().map(|primitive| self.copy_primitive(primitive));
            json["primitives"] = primitives.collect::<Result<_>>()?;
            Ok(*meshes.entry(index).or_insert(self.document.push("meshes", json)))
        })
    }

    fn copy_primitive(&mut self, primitive: Json<'_>) -> Result<Value> {
        let mut json = copy_of(primitive);
        let materials = self.source.root.get("materials").items().len();
        if primitive.get("material").whole().is_none_or(|material| material >= materials) {
            remove(&mut json, "material");
        }
        let mut extensions = self.source.root.get("extensionsUsed").items();
        if !primitive.extension(DRACO).exists()
            && extensions.all(|name| name.text() != QUANTIZATION)
        {
            for key in ["attributes", "targets", "indices"] {
                each_index(&mut json, key, &mut |accessor| self.accessor(accessor))?;
            }
            return Ok(json);
        }
        remove_extension(&mut json, DRACO);
        let Some(attributes) = Attributes::of(self.source, primitive)? else { return Ok(json) };
        json["attributes"] = json!({});
        for name in attributes.names() {
            if let Some(mut elements) = attributes.elements(name)? {
                elements.make_unit(name);
                json["attributes"][name] = self.document.attribute(name, &elements).into();
            }
        }
        for (index, target) in attributes.targets().enumerate() {
            for name in target.names() {
                let elements = target.elements(name)?;
                json["targets"][index][name] =
                    elements.and_then(|it| self.document.attribute(name, &it)).into();
            }
        }
        match attributes.draco_indices() {
            Some(indices) => {
                json["indices"] = self.document.indices(&indices).into();
                remove(&mut json, "mode");
            }
            None => each_index(&mut json, "indices", &mut |accessor| self.accessor(accessor))?,
        }
        Ok(json)
    }

    /// One that cannot be read is left out, as reading the model has warned.
    fn copy_animation(&mut self, animation: Json<'_>, nodes: &[Value]) {
        let mut json = copy_of(animation);
        list(&mut json, "channels").retain(|channel| {
            let target = Json(channel).get("target");
            let needs = if target.get("path").text() == "weights" { "mesh" } else { "name" };
            let node = target.get("node").whole();
            node.is_none_or(|node| nodes.get(node).is_some_and(|node| node.get(needs).is_some()))
        });
        let mut copy =
            |key| each_index(&mut json, key, &mut |accessor| self.accessor(accessor)).is_ok();
        if copy("input") && copy("output") && !list(&mut json, "channels").is_empty() {
            self.document.animations.push(Entry::Copied(Box::new(json)));
        }
    }
}
