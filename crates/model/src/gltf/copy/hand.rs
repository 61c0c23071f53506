//! Writes a hand, which may be cut out of a body, with all that its file says of its nodes and vertices.

use serde_json::{Value, json};

use super::{Copier, DRACO, Result, copy_of, remove, remove_extension};
use crate::{
    FileVertex, Model, Primitive,
    gltf::{
        Source,
        accessor::Elements,
        combine::each_index,
        document::{Document, object},
        mesh::Attributes,
        nodes::{INSTANCING, LOWER_DETAIL, VISIBILITY},
    },
};

/// These describe a whole avatar, or meshes that have been merged, dropped or taken back.
fn is_dropped(extension: &str) -> bool {
    let of_avatar = extension.starts_with("VRM") && !extension.contains("materials");
    of_avatar || [INSTANCING, LOWER_DETAIL, VISIBILITY].contains(&extension)
}

pub(super) fn write(copier: &mut Copier<'_>, model: &Model) -> Result<()> {
    let source = copier.source;
    copier.document.add_scene(model, &mut |document, primitive, skinned| {
        write_primitive(source, document, primitive, skinned)
    })?;
    copier.forget_extensions(is_dropped);
    for (index, node) in model.nodes.iter().enumerate() {
        let in_file = source.entry("nodes", node.file_index.unwrap_or_default())?;
        let mut json = copier.document.head["nodes"][index].take();
        for key in ["extras", "camera"] {
            json[key] = in_file.get(key).0.clone();
        }
        json["extensions"] = kept_extensions(copier, model, in_file.get("extensions").0.clone())?;
        if let Some((written, mesh)) = json["mesh"].as_u64().zip(in_file.get("mesh").whole()) {
            json["weights"] = in_file.get("weights").0.clone();
            let mesh = source.entry("meshes", mesh)?;
            let written = &mut copier.document.head["meshes"][written as usize];
            for key in
                ["weights", "extras", "extensions"].into_iter().filter(|key| mesh.get(key).exists())
            {
                written[key] = mesh.get(key).0.clone();
            }
        }
        copier.document.head["nodes"][index] = object(json);
    }
    let extensions = copier.document.head["extensions"].take();
    copier.document.head["extensions"] = kept_extensions(copier, model, extensions)?;
    Ok(())
}

fn kept_extensions(copier: &mut Copier<'_>, model: &Model, extensions: Value) -> Result<Value> {
    let Value::Object(mut members) = extensions else { return Ok(Value::Null) };
    members.retain(|name, _| !is_dropped(name));
    let mut kept = if members.is_empty() { Value::Null } else { members.into() };
    each_index(&mut kept, "bufferView", &mut |view| copier.view(view))?;
    each_index(&mut kept, "node", &mut |in_file| {
        Ok(model.nodes.iter().position(|node| node.file_index == Some(in_file)).unwrap_or_default())
    })?;
    Ok(kept)
}

fn write_primitive(
    source: &Source<'_>,
    document: &mut Document,
    primitive: &Primitive,
    skinned: bool,
) -> Result<Value> {
    let in_file = primitive.file_index.and_then(|[mesh, index]| {
        source.root.get("meshes").item(mesh)?.get("primitives").item(index)
    });
    let attributes = in_file.map(|json| Attributes::of(source, json)).transpose()?.flatten();
    let Some((in_file, attributes)) = in_file.zip(attributes) else {
        return Ok(document.primitive(primitive, skinned));
    };
    let mut json = copy_of(in_file);
    remove_extension(&mut json, DRACO);
    remove(&mut json, "mode");
    json["attributes"] = json!({});
    for name in attributes
        .names()
        .filter(|name| !name.starts_with("JOINTS_") && !name.starts_with("WEIGHTS_"))
    {
        if let Some(elements) = attributes.elements(name)? {
            let mut elements = at_vertices(&elements, &primitive.file_vertices);
            elements.make_unit(name);
            json["attributes"][name] = document.attribute(name, &elements).into();
        }
    }
    if json["attributes"].get("NORMAL").is_none() {
        json["attributes"]["NORMAL"] = document.normals(primitive).into();
    }
    if skinned {
        document.add_influences(primitive, &mut json["attributes"]);
    }
    for (index, target) in attributes.targets().enumerate() {
        for name in target.names() {
            let elements = target
                .elements(name)?
                .map(|elements| at_vertices(&elements, &primitive.file_vertices));
            json["targets"][index][name] =
                elements.and_then(|it| document.attribute(name, &it)).into();
        }
    }
    json["indices"] = document.indices(primitive.triangles.as_flattened()).into();
    json["material"] = primitive.material.into();
    Ok(object(json))
}

fn at_vertices(elements: &Elements, vertices: &[FileVertex]) -> Elements {
    let element =
        |vertex: u32| &elements.numbers[vertex as usize * elements.width..][..elements.width];
    let numbers = vertices.iter().flat_map(|&FileVertex { from, to, share }| {
        element(from).iter().zip(element(to)).map(move |(a, b)| a + (b - a) * f64::from(share))
    });
    Elements { numbers: numbers.collect(), ..*elements }
}
