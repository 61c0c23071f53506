//! Model files.

use std::sync::Arc;

use glam::Mat4;
use gripwright_model::{Keys, Model, Posed};
use serde_json::{Value, json};

/// The bytes are a whole file, in any format.
pub fn models(bytes: &[u8]) -> bool {
    let Ok(model) = Model::from_bytes(bytes, "a.stl") else { return false };
    // As `Model` promises: every index is in range, and every number is finite.
    for (_, own) in model.primitives() {
        let count = own.positions.len();
        assert!(own.triangles.iter().flatten().all(|&vertex| (vertex as usize) < count));
        assert_eq!((own.normals.len(), own.joints.len()), (count, own.weights.len()));
        assert!(
            [own.uvs.len(), own.colors.len(), own.joints.len()]
                .iter()
                .all(|n| [0, count].contains(n))
        );
        assert!(own.positions.iter().all(|position| position.is_finite()));
        assert!(own.normals.iter().all(|normal| normal.is_normalized()));
        assert!(own.uvs.iter().all(|uv| uv.is_finite()));
        assert!(own.weights.iter().chain(&own.colors).flatten().all(|channel| channel.is_finite()));
    }
    for channel in model.animations.iter().flat_map(|animation| &animation.channels) {
        assert!(match &channel.keys {
            Keys::Translation(keys) | Keys::Scale(keys) => keys.iter().all(|key| key.is_finite()),
            Keys::Rotation(keys) => keys.iter().all(|key| key.is_normalized()),
        });
    }
    model.animated_transforms(0, 0.5);
    Posed::at(Arc::new(model), Mat4::IDENTITY).soup();
    true
}

/// The first bytes choose how a glTF file's accessors, views and primitive differ from sound ones, so
/// that the fuzzer never has to write JSON. The rest are its buffer.
pub fn accessors(bytes: &[u8]) -> bool {
    const TYPES: [&str; 5] = ["SCALAR", "VEC2", "VEC3", "VEC4", "MAT4"];
    let Some((choices, buffer)) = bytes.split_first_chunk::<128>() else { return false };
    let choices = choices.as_chunks::<14>().0;
    let length = buffer.len();
    // A byte of 250 or more is a number near the end of the 32 bits.
    let number = |byte: u8| if byte < 250 { byte.into() } else { u32::MAX >> (255 - byte) };
    let mut accessors = Vec::new();
    let mut views = Vec::new();
    for (index, (choice, usual)) in choices.iter().zip([2, 2, 1, 3, 3, 0, 4, 0, 2]).enumerate() {
        let [kind, component, count, offset, start, stride, flags, rest @ ..] = *choice;
        let [sparse, places, values, size, mode, filter, packed] = rest;
        let start = number(start);
        let mut view = json!({
            "buffer": 0, "byteOffset": start, "byteStride": number(stride),
            "byteLength": length.saturating_sub(start as usize),
        });
        if flags & 1 != 0 {
            let filters = ["NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL", "COLOR"];
            let mode = ["ATTRIBUTES", "TRIANGLES", "INDICES"][usize::from(mode) % 3];
            view["extensions"]["EXT_meshopt_compression"] = json!({
                "buffer": 0, "byteOffset": start, "byteLength": packed, "byteStride": size,
                "count": number(count), "mode": mode, "filter": filters[usize::from(filter) % 5],
            });
        }
        let mut accessor = json!({
            "bufferView": if flags & 2 == 0 { index.into() } else { Value::Null },
            "type": TYPES[(usual + usize::from(kind)) % 5],
            "componentType": 5126 - u32::from(component % 7),
            "count": number(count ^ 3), "byteOffset": number(offset), "normalized": flags & 4 != 0,
        });
        if flags & 8 != 0 {
            accessor["sparse"] = json!({
                "count": number(sparse),
                "indices": { "bufferView": places % 9, "componentType": 5120 + u32::from(places / 9 % 7) },
                "values": { "bufferView": index, "byteOffset": number(values) },
            });
        }
        accessors.push(accessor);
        views.push(view);
    }
    let mode = (bytes[126] ^ 4) % 8;
    let style = usize::from(bytes[127]);
    let path = ["translation", "rotation", "scale"][style % 3];
    let interpolation = ["LINEAR", "STEP", "CUBICSPLINE"][style / 3 % 3];
    let json = json!({
        "asset": { "version": "2.0" }, "buffers": [{}], "bufferViews": views, "accessors": accessors,
        "nodes": [{ "mesh": 0, "skin": 0 }, {}],
        "skins": [{ "joints": [1, 0], "inverseBindMatrices": 6 }],
        "meshes": [{ "primitives": [{
            "mode": mode, "indices": 5,
            "attributes": { "POSITION": 0, "NORMAL": 1, "TEXCOORD_0": 2, "JOINTS_0": 3, "WEIGHTS_0": 4, "COLOR_0": 4 },
        }] }],
        "animations": [{
            "samplers": [{ "input": 7, "output": 8, "interpolation": interpolation }],
            "channels": [{ "sampler": 0, "target": { "node": 1, "path": path } }],
        }],
    })
    .to_string();
    let [two, whole, text, data] = [2, 28 + json.len() + length, json.len(), length]
        .map(|number| (number as u32).to_le_bytes());
    models(
        &[&b"glTF"[..], &two, &whole, &text, b"JSON", json.as_bytes(), &data, b"BIN\0", buffer]
            .concat(),
    )
}
