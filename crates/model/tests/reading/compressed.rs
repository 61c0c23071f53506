//! Draco and meshopt.

use base64::{Engine, engine::general_purpose::STANDARD};
use glam::Vec3;
use optimesh::{indexcodec, vertexcodec, vertexfilter};
use serde_json::json;

use crate::{
    exercise,
    file::{File, SQUARE, bytes_of, soup, square},
};

/// The square from Google's encoder, coloured by position, and weighted 51 and 204 of 255.
const DRACO_SQUARE: &str = "RFJBQ08CAgEBAAAABAIDAgAAAR//ARH/ARH/ARH/AREE/wAAAAAAAQAAAgAAAQAJAwAAAgECAgMAAQEBBAIEAAIB\
    AQQCBAADAQEBAQADAwEwARADACSCSgQAAAAA/z8AAAAAAAAAAAAAAAAAAAAAgD8OAQEBAAMDATABEAMAJIJKBAAA\
    AAD/AAAAAQEBAAIDAUABAAIAAAAAAAEAAAABAQEBAWcBOAEE/48BBAQArj+BAAAAAMwAAAA=";

fn draco() -> File {
    let mut file = File::square();
    file.data = Vec::new();
    file.json["bufferViews"] = json!([]);
    let view = file.view(&STANDARD.decode(DRACO_SQUARE).expect("base64"));
    let bytes = |kind, normalized| json!({ "type": kind, "componentType": 5121, "count": 4, "normalized": normalized });
    file.json["accessors"] = json!([
        { "type": "VEC3", "componentType": 5126, "count": 4 },
        bytes("VEC3", true),
        bytes("VEC4", false),
        bytes("VEC4", true),
    ]);
    let ids = json!({ "POSITION": 0, "COLOR_0": 1, "JOINTS_0": 2, "WEIGHTS_0": 3 });
    let extension = json!({ "bufferView": view, "attributes": ids });
    *file.primitive() =
        json!({ "attributes": ids, "extensions": { "KHR_draco_mesh_compression": extension } });
    file.json["extensionsRequired"] = json!(["KHR_draco_mesh_compression"]);
    file
}

/// Room for what `encode` writes.
fn packed(encode: impl FnOnce(&mut [u8]) -> usize) -> Vec<u8> {
    let mut bytes = vec![0; 1024];
    let length = encode(&mut bytes);
    bytes[..length].to_vec()
}

/// The square with its positions, normals and indices compressed, over a buffer that has no data.
fn meshopt(extension: &str, index_mode: &str) -> File {
    let mut normals = [0; 16];
    vertexfilter::encode_filter_oct8(&mut normals, 8, &[0.0, 0.0, -1.0, 0.0].repeat(4));
    let vertices = |bytes: &[u8]| {
        packed(|out| vertexcodec::encode_vertex_buffer(out, bytes, 4, bytes.len() / 4))
    };
    let indices = packed(|out| match index_mode {
        "TRIANGLES" => indexcodec::encode_index_buffer(out, &[0, 1, 2, 2, 1, 3]),
        _ => indexcodec::encode_index_sequence(out, &[0, 1, 2, 2, 1, 3]),
    });
    let mut file = File::square();
    file.data.clear();
    for (view, (bytes, mode, filter, count, stride)) in [
        (vertices(&bytes_of(&SQUARE)), "ATTRIBUTES", "NONE", 4, 12),
        (vertices(&normals.map(i8::cast_unsigned)), "ATTRIBUTES", "OCTAHEDRAL", 4, 4),
        (indices, index_mode, "NONE", 6, 2),
    ]
    .into_iter()
    .enumerate()
    {
        let packed = json!({
            "buffer": 0, "byteOffset": file.data.len(), "byteLength": bytes.len(),
            "mode": mode, "filter": filter, "count": count, "byteStride": stride,
        });
        file.json["bufferViews"][view] = json!({
            "buffer": 1, "byteLength": count * stride, "byteStride": stride,
            "extensions": { extension: packed },
        });
        file.data.extend(bytes);
    }
    file.json["accessors"][1]["componentType"] = 5120.into();
    file.json["accessors"][1]["normalized"] = true.into();
    file.json["accessors"][2]["componentType"] = 5123.into();
    file.json["extensionsRequired"] = json!([extension, "KHR_mesh_quantization"]);
    file
}

#[test]
fn a_draco_mesh_keeps_its_winding_colours_and_weights() {
    assert_eq!(draco().model().warnings, [""; 0]);
    let primitive = draco().first_primitive();
    assert_eq!((primitive.triangles.len(), &primitive.normals[..]), (2, &[Vec3::Z; 6][..]));
    assert!(square().iter().all(|corner| primitive.positions.contains(corner)));
    for (position, color) in primitive.positions.iter().zip(&primitive.colors) {
        assert_eq!(position.extend(1.0).to_array(), *color);
    }
    assert_eq!((primitive.joints[0], primitive.weights[0]), ([1, 0, 0, 0], [0.8, 0.2, 0.0, 0.0]));
}

#[test]
fn meshopt_views_are_decoded_and_unfiltered() {
    for (extension, mode) in
        [("EXT_meshopt_compression", "TRIANGLES"), ("KHR_meshopt_compression", "INDICES")]
    {
        let file = meshopt(extension, mode);
        assert_eq!(file.model().warnings, [""; 0]);
        assert_eq!(file.first_primitive().normals, [Vec3::NEG_Z; 4]);
        let soup = soup(file.model());
        assert_eq!((soup.positions, soup.triangles), (square(), vec![[0, 1, 2], [2, 1, 3]]));
    }
}

#[test]
fn a_meshopt_view_that_breaks_the_rules_is_refused_before_it_is_decoded() {
    for (view, key, value, cause) in [
        (0, "count", json!(4_000_000_000u32), "far more data"),
        (0, "byteStride", json!(0), "do not go together"),
        (0, "byteStride", json!(260), "do not go together"),
        (0, "filter", json!("QUATERNION"), "do not go together"),
        (2, "count", json!(5), "do not go together"),
        (0, "byteLength", json!(9), "is invalid"),
    ] {
        let mut file = meshopt("EXT_meshopt_compression", "TRIANGLES");
        file.json["bufferViews"][view]["extensions"]["EXT_meshopt_compression"][key] = value;
        let message = file.read().unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn changed_compressed_bytes_never_panic() {
    let mut random = fastrand::Rng::with_seed(6);
    for whole in [draco(), meshopt("EXT_meshopt_compression", "TRIANGLES")] {
        let survivors = (0..500).filter(|_| {
            let mut file = whole.clone();
            file.data[random.usize(..whole.data.len())] = random.u8(..);
            exercise(file.text().as_bytes())
        });
        assert!((20..480).contains(&survivors.count()));
    }
}
