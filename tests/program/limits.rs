//! Files past the limits, given to the program under caps on memory and processor time.

use std::{fs, io::ErrorKind, net::TcpListener, process::Command};

use glam::{Mat4, Vec3};
use gripwright_sync::{
    Sample, TakeWriter,
    internal::{PlayerState, TakeEvent},
};
use serde_json::{Value, json};

use crate::support::{Folder, Ran, repository};

/// 256 MiB and 20 s of a processor. The clock ends only a program that waits for ever.
const CAPPED: &str = r#"ulimit -d 262144 && ulimit -t 20 && exec timeout 300 "$@""#;
const CORNERS: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";

fn capped(folder: &Folder, line: &str) -> Ran {
    let own = folder.command(line);
    let mut command = Command::new("sh");
    command.args(["-c", CAPPED, "sh"]).arg(own.get_program()).args(own.get_args());
    command.envs(own.get_envs().filter_map(|(name, value)| Some((name, value?))));
    Ran::of(command.current_dir(folder.path("")))
}

#[track_caller]
fn assert_refused(folder: &Folder, line: &str, words: &[&str]) {
    let ran = capped(folder, line);
    assert!(ran.code == Some(1) && words.iter().all(|word| ran.stderr.contains(word)), "{ran:?}");
}

#[track_caller]
fn assert_model_refused(name: &str, bytes: impl AsRef<[u8]>, cause: &str) {
    let folder = Folder::empty();
    folder.write(name, bytes);
    folder.write("data.bin", data());
    assert_refused(&folder, &format!("inspect {name}"), &[name, cause]);
}

/// The model must open, and say why something is left out.
#[track_caller]
fn assert_warns(folder: &Folder, name: &str, cause: &str) {
    let ran = capped(folder, &format!("inspect {name} --json"));
    assert!(ran.code == Some(0) && ran.json()["warnings"].to_string().contains(cause), "{ran:?}");
}

/// A file with holes, which takes no room on the disk.
fn write_long(folder: &Folder, name: &str, start: impl AsRef<[u8]>, length: u64) {
    folder.write(name, start);
    fs::File::options().write(true).open(folder.path(name)).unwrap().set_len(length).unwrap();
}

/// A triangle's corners, and 300,000 zeros.
fn data() -> Vec<u8> {
    let corners = [0.0_f32, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0].map(f32::to_le_bytes);
    [corners.as_flattened(), &[0; 300_000]].concat()
}

/// One triangle, with its numbers in `data.bin`.
fn gltf(edit: impl FnOnce(&mut Value)) -> String {
    let mut json = json!({
        "asset": { "version": "2.0" },
        "nodes": [{ "mesh": 0 }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
        "accessors": [
            { "bufferView": 0, "type": "VEC3", "componentType": 5126, "count": 3 },
            { "bufferView": 1, "type": "SCALAR", "componentType": 5121, "count": 300_000 },
        ],
        "bufferViews": [
            { "buffer": 0, "byteLength": 36 },
            { "buffer": 0, "byteOffset": 36, "byteLength": 300_000 },
        ],
        "buffers": [{ "uri": "data.bin" }],
    });
    edit(&mut json);
    json.to_string()
}

fn textured(uri: &str) -> String {
    gltf(|json| {
        json["images"] = json!([{ "uri": uri }]);
        json["textures"] = json!([{ "source": 0 }]);
        json["materials"] = json!([{ "normalTexture": { "index": 0 } }]);
        primitive(json)["material"] = 0.into();
    })
}

/// The start of a square picture that is run-length encoded.
fn tga_header(side: u16) -> Vec<u8> {
    let size = [side; 2].map(u16::to_le_bytes);
    [&[0, 0, 10][..], &[0; 9], size.as_flattened(), &[32, 0]].concat()
}

fn primitive(json: &mut Value) -> &mut Value {
    &mut json["meshes"][0]["primitives"][0]
}

fn fbx(objects: &str, links: impl Iterator<Item = (usize, usize)>) -> String {
    let links: String = links.map(|(from, to)| format!("C: \"OO\",{from},{to}\n")).collect();
    format!("; FBX 7.4.0 project file\nObjects: {{\n{objects}}}\nConnections: {{\n{links}}}\n")
}

fn fbx_nodes(count: usize) -> String {
    (1..=count).map(|id| format!("Model: {id}, \"Model::a\", \"Mesh\" {{\n}}\n")).collect()
}

/// Faces with so many corners each, all shown by so many nodes.
fn fbx_faces(faces: usize, corners: usize, nodes: usize) -> String {
    let indices = vec!["0,".repeat(corners - 1) + "-1"; faces].join(",");
    let geometry = format!(
        "Geometry: 99999, \"Geometry::a\", \"Mesh\" {{\nVertices: *3 {{\na: 0,0,0\n}}\n\
        PolygonVertexIndex: *{} {{\na: {indices}\n}}\n}}\n",
        faces * corners
    );
    fbx(&(fbx_nodes(nodes) + &geometry), (1..=nodes).flat_map(|id| [(id, 0), (99999, id)]))
}

#[test]
fn a_file_that_is_too_long_is_refused_unread() {
    let folder = Folder::with_starter();
    for (name, mib, line, limit) in [
        ("a.glb", 2048, "inspect a.glb", "2,048 MiB"),
        ("a.griptake", 1024, "replay a.griptake", "1,024 MiB"),
        ("a.json", 256, "import LIB a.json new", "256 MiB"),
    ] {
        write_long(&folder, name, "", (mib << 20) + 1);
        assert_refused(&folder, line, &[name, limit]);
    }
    // The model's own file counts too.
    write_long(&folder, "data.bin", data(), 2048 << 20);
    folder.write("a.gltf", gltf(|_| ()));
    assert_refused(&folder, "inspect a.gltf", &["data.bin", "2,048 MiB"]);
    write_long(&folder, "a.mtl", "", (16 << 20) + 1);
    folder.write("a.obj", format!("mtllib a.mtl\n{CORNERS}f 1 2 3"));
    assert_warns(&folder, "a.obj", "16 MiB");
}

#[test]
fn a_file_within_the_limit_that_the_memory_cannot_hold_is_an_error() {
    let folder = Folder::empty();
    write_long(&folder, "a.glb", "", 1 << 30);
    assert_refused(&folder, "inspect a.glb", &["a.glb", "not enough memory"]);
}

#[test]
fn too_many_triangles_are_refused_before_they_are_built() {
    let limit = "10,000,000 triangles";
    let instanced = gltf(|json| {
        primitive(json)["indices"] = 1.into();
        json["nodes"] = vec![json!({ "mesh": 0 }); 101].into();
    });
    assert_model_refused("instanced.gltf", instanced, limit);
    let strips = gltf(|json| {
        let strip = json!({ "attributes": { "POSITION": 0 }, "indices": 1, "mode": 5 });
        json["meshes"][0]["primitives"] = vec![strip; 34].into();
    });
    assert_model_refused("strips.gltf", strips, limit);
    assert_model_refused("instanced.fbx", fbx_faces(10_001, 3, 1000), limit);
    let faces = format!("f{}\n", " 1".repeat(10_000)).repeat(1001);
    assert_model_refused("faces.obj", CORNERS.to_owned() + &faces, limit);
}

#[test]
fn an_stl_file_with_too_many_triangles_is_refused_and_a_binary_one_unread() {
    let folder = Folder::empty();
    let count = 10_000_001_u32;
    let limit = "10,000,000 triangles";
    // As it should be, with bytes to spare, and streamed with no count.
    for (name, declared, spare) in [("a.bin", count, 0), ("a.stl", count, 7), ("a.STL", 0, 0)] {
        let start = [&[1; 80][..], &declared.to_le_bytes()].concat();
        write_long(&folder, name, start, 84 + 50 * u64::from(count) + spare);
        assert_refused(&folder, &format!("inspect {name}"), &[name, limit]);
    }
    assert_model_refused("a.stl", format!("solid\n{}", "endfacet".repeat(10_000_001)), limit);
}

#[test]
fn too_many_vertices_bones_or_numbers_are_refused() {
    let limit = "30,000,000 vertices";
    let spare = format!("Vertices: *90003 {{\na: {}0,0,0", "0,0,0,".repeat(30_000));
    let instanced = fbx_faces(1, 3, 1000).replace("Vertices: *3 {\na: 0,0,0", &spare);
    assert_model_refused("a.fbx", instanced, limit);
    let with_positions = |count: usize, primitives: usize| {
        gltf(|json| {
            json["accessors"][0]["count"] = count.into();
            json["accessors"][0]["componentType"] = 5120.into();
            json["bufferViews"][0]["byteLength"] = (3 * count).into();
            json["accessors"][1]["count"] = 3.into();
            primitive(json)["indices"] = 1.into();
            json["meshes"][0]["primitives"] = vec![primitive(json).clone(); primitives].into();
        })
    };
    let folder = Folder::empty();
    write_long(&folder, "data.bin", data(), 90_000_003);
    folder.write("a.gltf", with_positions(30_000_001, 1));
    assert_refused(&folder, "inspect a.gltf", &["a.gltf", limit]);
    folder.write("a.gltf", with_positions(1_000_000, 667));
    assert_refused(&folder, "inspect a.gltf", &["a.gltf", "2,000,000,000 numbers"]);

    let skinned = gltf(|json| {
        json["nodes"] = vec![json!({ "mesh": 0, "skin": 0 }); 3163].into();
        json["skins"] = json!([{ "joints": Vec::from_iter(0..3163) }]);
    });
    assert_model_refused("a.gltf", skinned, "10,000,000 bones");
}

#[test]
fn an_animation_with_too_many_keys_is_left_out() {
    // A spline's key counts eight times.
    let folder = Folder::empty();
    let keys = 6_250_001;
    write_long(&folder, "data.bin", data(), 36 + 9 * keys);
    let animated = gltf(|json| {
        let accessor = |kind, count| json!({ "bufferView": 1, "type": kind, "componentType": 5121, "count": count });
        json["bufferViews"][1]["byteLength"] = (9 * keys).into();
        let first = json["accessors"][0].take();
        json["accessors"] = json!([first, accessor("SCALAR", keys), accessor("VEC3", 3 * keys)]);
        json["animations"] = json!([{
            "samplers": [{ "input": 1, "output": 2, "interpolation": "CUBICSPLINE" }],
            "channels": [{ "sampler": 0, "target": { "node": 0, "path": "scale" } }],
        }]);
    });
    folder.write("a.gltf", animated);
    assert_warns(&folder, "a.gltf", "50,000,000 animation keys");
}

#[test]
fn a_face_with_too_many_corners_is_refused() {
    let limit = "10,000 corners";
    assert_model_refused("a.obj", format!("{CORNERS}f{}", " 1".repeat(10_001)), limit);
    assert_model_refused("a.fbx", fbx_faces(1, 10_001, 1), limit);
    let corners = "vertex 0 0 0\n".repeat(10_001);
    assert_model_refused("a.stl", format!("solid\nfacet\n{corners}endfacet"), limit);
}

#[test]
fn too_many_nodes_materials_or_values_are_refused() {
    let with = |list: &str, count| gltf(|json| json[list] = vec![json!({}); count].into());
    assert_model_refused("a.gltf", with("nodes", 20_001), "20,000 nodes");
    assert_model_refused("a.gltf", with("materials", 10_001), "10,000 materials");
    let unparented = |count| (1..=count).map(|id| (id, 0));
    assert_model_refused("a.fbx", fbx(&fbx_nodes(20_001), unparented(20_001)), "20,000 nodes");
    let material = |id| format!("Material: {id}, \"Material::a\", \"\" {{\n}}\n");
    let materials = fbx_nodes(1) + &(2..=10_002).map(material).collect::<String>();
    assert_model_refused("a.fbx", fbx(&materials, unparented(1)), "10,000 materials");
    let objects = "o\nf 1 2 3\n".repeat(20_001);
    assert_model_refused("a.obj", CORNERS.to_owned() + &objects, "20,000 nodes");
    assert_model_refused("a.stl", "solid\n".repeat(20_001), "20,000 nodes");
    let libraries: String = (0..1001).map(|number| format!("mtllib {number}.mtl\n")).collect();
    assert_model_refused("a.obj", libraries + CORNERS, "1,000 MTL files");

    let folder = Folder::with_starter();
    let limit = "10,000,000 JSON values";
    folder.write("a.mtl", (0..10_001).map(|it| format!("newmtl {it}\n")).collect::<String>());
    folder.write("a.obj", format!("mtllib a.mtl\n{CORNERS}f 1 2 3"));
    assert_warns(&folder, "a.obj", "10,000 materials");
    folder.write("a.json", format!("{{\"a\":[{}0]}}", "0,".repeat(10_000_000)));
    assert_refused(&folder, "import LIB a.json new", &["a.json", limit]);
    assert_model_refused("a.gltf", folder.read("a.json"), limit);
}

#[test]
fn as_many_nodes_as_are_allowed_are_searched_for_hands_within_the_caps() {
    let folder = Folder::empty();
    folder.write("data.bin", data());
    for name in ["part", "index"] {
        let node =
            |number| json!({ "name": format!("{name}_{number}"), "translation": [number, 0, 0] });
        let chain = |first: usize| {
            let mut parent = node(first);
            parent["children"] = json!([first + 1]);
            [parent, node(first + 1)]
        };
        let nodes = (0..20_000).step_by(2).flat_map(chain).collect();
        folder.write("a.gltf", gltf(|json| json["nodes"] = nodes));
        assert_eq!(capped(&folder, "inspect a.gltf --json").json()["hands"], json!([]));
    }
}

/// So many rigged hands side by side, each with a skin of its own.
fn crowd(hands: usize) -> String {
    let mut nodes = Vec::new();
    let mut skins = Vec::new();
    for hand in 0..hands {
        let wrist = nodes.len();
        let knuckles = Vec::from_iter((wrist + 1..wrist + 16).step_by(3));
        nodes.push(json!({
            "name": "hand_r", "translation": [hand, 0, 0], "children": knuckles, "mesh": 0, "skin": hand,
        }));
        for (place, finger) in (0..).zip(["thumb", "index", "middle", "ring", "pinky"]) {
            let knuckle =
                [0.04 - 0.02 * f64::from(place), if place == 0 { 0.03 } else { 0.09 }, 0.0];
            for (joint, offset) in [(1, knuckle), (2, [0.0, 0.04, 0.004]), (3, [0.0, 0.025, 0.005])]
            {
                let children = Vec::from_iter((joint < 3).then_some(nodes.len() + 1));
                let name = format!("{finger}_0{joint}_r");
                nodes.push(json!({ "name": name, "translation": offset, "children": children }));
            }
        }
        skins
            .push(json!({ "joints": Vec::from_iter(wrist..wrist + 16), "inverseBindMatrices": 1 }));
    }
    gltf(|json| {
        json["nodes"] = nodes.into();
        json["skins"] = skins.into();
        json["accessors"][1] =
            json!({ "bufferView": 1, "type": "MAT4", "componentType": 5126, "count": 16 });
    })
}

#[test]
fn of_as_many_hands_as_the_nodes_allow_the_first_are_listed_whole_within_the_caps() {
    let folder = Folder::empty();
    // The bind pose is the rest pose of the first hand.
    let first: Value = serde_json::from_str(&crowd(1)).unwrap();
    let mut bytes = data()[..36].to_vec();
    let mut place = Vec3::ZERO;
    for (index, node) in first["nodes"].as_array().unwrap().iter().enumerate() {
        let offset: [f32; 3] = serde_json::from_value(node["translation"].clone()).unwrap();
        place = Vec3::from(offset) + if index % 3 == 1 { Vec3::ZERO } else { place };
        bytes.extend(Mat4::from_translation(-place).to_cols_array().map(f32::to_le_bytes).concat());
    }
    write_long(&folder, "data.bin", bytes, 300_036);
    folder.write("a.gltf", crowd(1250));
    let ran = capped(&folder, "inspect a.gltf --json");
    assert_eq!(ran.code, Some(0), "{ran:?}");
    let report = ran.json();
    let bones = |hand: &Value| hand["joints"].to_string().matches("_r\"").count();
    assert_eq!(Vec::from_iter(report["hands"].as_array().unwrap().iter().map(bones)), [16; 64]);
}

#[test]
fn nesting_is_read_up_to_its_limit_and_refused_past_it() {
    let chains = |levels: usize| {
        let parents = (1..levels).map(|child| json!({ "children": [child] }));
        let nodes = parents.chain([json!({ "mesh": 0 })]).collect();
        let links = (1..=levels).map(|id| (id, id - 1));
        [("a.gltf", gltf(|json| json["nodes"] = nodes)), ("a.fbx", fbx(&fbx_nodes(levels), links))]
    };
    let folder = Folder::empty();
    folder.write("data.bin", data());
    for ((name, within), (_, past)) in chains(256).into_iter().zip(chains(257)) {
        folder.write(name, within);
        assert_eq!(capped(&folder, &format!("inspect {name}")).code, Some(0), "{name}");
        assert_model_refused(name, past, "256 levels");
    }
    assert_model_refused("a.gltf", "{\"a\":".repeat(100_000), "recursion limit");
    assert_model_refused("a.fbx", fbx(&"A: {\n".repeat(100_000), [].into_iter()), "not valid FBX");
}

#[test]
fn what_a_model_merely_declares_is_not_allocated() {
    let far_more = "far more data";
    let zeros = gltf(|json| {
        // The indices' accessor stays, and so does the allowance that its buffer brings.
        json["accessors"][1] =
            json!({ "type": "VEC3", "componentType": 5126, "count": 20_000_000 });
        primitive(json)["attributes"]["NORMAL"] = 1.into();
    });
    assert_model_refused("zeros.gltf", zeros, far_more);
    let sparse = gltf(|json| {
        let indices = json!({ "bufferView": 1, "componentType": 5121 });
        json["accessors"][0]["sparse"] = json!({ "count": 4_000_000_000_u32, "indices": indices, "values": { "bufferView": 0 } });
    });
    assert_model_refused("sparse.gltf", sparse, "data for 300000 of");
    let meshopt = gltf(|json| {
        json["bufferViews"][0]["extensions"]["EXT_meshopt_compression"] = json!({
            "buffer": 0, "byteLength": 36, "mode": "ATTRIBUTES", "byteStride": 12, "count": 100_000_000,
        });
    });
    assert_model_refused("meshopt.gltf", meshopt, far_more);
    let draco = gltf(|json| {
        // A sequential mesh whose header declares 2²⁸ faces and as many points.
        let uri = "data:,DRACO%02%02%01%00%00%00%80%80%80%80%01%80%80%80%80%01%00%00%00%00";
        json["buffers"][0]["uri"] = uri.into();
        json["bufferViews"][0]["byteLength"] = 25.into();
        primitive(json)["extensions"]["KHR_draco_mesh_compression"] = json!({ "bufferView": 0 });
    });
    assert_model_refused("draco.gltf", draco, "Draco");
    assert_model_refused("a.stl", [&[0; 80][..], &[0xff; 54]].concat(), "cut short after 1");

    let folder = Folder::empty();
    folder.write("a.fbx", fbx_faces(1, 3, 1).replace("Vertices: *3", "Vertices: *2000000000"));
    assert_eq!(capped(&folder, "inspect a.fbx --json").json()["triangles"], 1);
}

#[test]
fn a_texture_that_is_too_large_or_only_says_so_is_left_out() {
    let folder = Folder::empty();
    folder.write("data.bin", data());
    folder.write("a.gltf", textured("a.tga"));
    for (side, cause) in [(16_385_u16, "16,384 pixels"), (16_384, "cannot hold")] {
        write_long(&folder, "a.tga", tga_header(side), 100_000);
        assert_warns(&folder, "a.gltf", cause);
    }
}

#[test]
fn textures_take_no_memory_and_those_past_the_limit_on_all_pixels_are_left_out() {
    let folder = Folder::empty();
    folder.write("data.bin", data());
    let mut materials = String::new();
    for index in 0..5 {
        write_long(&folder, &format!("{index}.tga"), tga_header(16_384), 300_000);
        materials += &format!("newmtl {index}\nmap_Kd {index}.tga\n");
    }
    let each = |entry: fn(usize) -> Value| (0..5).map(entry).collect();
    let five = gltf(|json| {
        json["images"] = each(|index| json!({ "uri": format!("{index}.tga") }));
        json["textures"] = each(|index| json!({ "source": index }));
        json["materials"] = each(|index| json!({ "normalTexture": { "index": index } }));
        primitive(json)["material"] = 4.into();
    });
    folder.write("a.gltf", five);
    folder.write("a.mtl", materials);
    folder.write("a.obj", format!("mtllib a.mtl\n{CORNERS}f 1 2 3"));
    for name in ["a.gltf", "a.obj"] {
        let warnings = capped(&folder, &format!("inspect {name} --json")).json()["warnings"].take();
        let count = |cause| warnings.to_string().matches(cause).count();
        assert_eq!([count("memory"), count("1,073,741,824 pixels")], [0, 1], "{warnings}");
    }
}

#[test]
fn a_model_opens_no_pipe_device_or_url() {
    let folder = Folder::with_starter();
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    let address = listener.local_addr().unwrap();
    let pipes = ["pipe", "pipe.glb", "pipe.griptake", "pipe.json"].map(|name| folder.path(name));
    assert!(Command::new("mkfifo").args(pipes).status().unwrap().success());
    std::os::unix::fs::symlink("pipe", folder.path("link")).unwrap();
    for line in ["inspect pipe.glb", "replay pipe.griptake", "import LIB pipe.json new"] {
        assert_refused(&folder, line, &["pipe.", "not a regular file"]);
    }

    // These exist here, and on Windows would be the console and a serial port.
    for name in ["data.bin", "con", "COM1.bin"] {
        folder.write(name, data());
    }
    let square = fs::read_to_string(repository("crates/model/tests/reading/square.fbx")).unwrap();
    let (url, share) = (format!("http://{address}/a"), format!(r"\\{address}\share\a"));
    let absolute = folder.path("pipe").display().to_string();
    for uri in ["pipe", "link", &absolute, "con", "COM1.bin", &url, &share] {
        let cause = if uri.ends_with("pipe") || uri == "link" { "not a regular file" } else { "" };
        folder.write("a.gltf", gltf(|json| json["buffers"][0]["uri"] = uri.into()));
        assert_refused(&folder, "inspect a.gltf", &[uri, cause]);
        folder.write("b.gltf", textured(uri));
        folder.write("a.fbx", square.replace(r"..\maps\paint.png", uri));
        folder.write("a.obj", format!("mtllib {uri}\n{CORNERS}f 1 2 3"));
        folder.write("b.obj", format!("mtllib b.mtl\n{CORNERS}f 1 2 3"));
        folder.write("b.mtl", format!("newmtl a\nmap_Kd {uri}"));
        for name in ["b.gltf", "a.fbx", "a.obj", "b.obj"] {
            let missing =
                if uri == url && name == "b.gltf" { "not fetched" } else { "no such file" };
            assert_warns(&folder, name, if cause.is_empty() { missing } else { cause });
        }
    }
    assert_eq!(listener.accept().unwrap_err().kind(), ErrorKind::WouldBlock);
}

#[test]
fn a_take_with_too_many_notes_is_refused_and_one_with_wild_numbers_plays() {
    let folder = Folder::with_starter();
    let mut writer = TakeWriter::new(Vec::new()).unwrap();
    for wild in [f32::NAN, f32::INFINITY, f32::MAX] {
        let player_state = PlayerState { origin: [wild; 3], yaw: wild, ..PlayerState::default() };
        writer.write_note(&TakeEvent::Stand(player_state)).unwrap();
        writer.write_note(&TakeEvent::Value(gripwright_runtime::Side::Left, wild)).unwrap();
        writer.write(&Sample::new(wild, None, Default::default())).unwrap();
    }
    folder.write("a.griptake", writer.into_inner());
    assert_eq!(capped(&folder, "replay a.griptake").code, Some(0));

    let mut writer = TakeWriter::new(Vec::new()).unwrap();
    writer.write_note(&TakeEvent::CancelTeleport).unwrap();
    let bytes = writer.into_inner();
    folder.write("a.griptake", [&bytes[..12], &bytes[12..].repeat(1_000_001)].concat());
    assert_refused(&folder, "inspect a.griptake", &["a.griptake", "1,000,000 records"]);
}
