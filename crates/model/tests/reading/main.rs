//! Reading and writing small glTF and FBX files that are built here.

mod compressed;
mod fbx;
mod file;

use base64::{Engine, engine::general_purpose::STANDARD};
use file::{File, bytes_of, png, soup, square};
use glam::{Mat4, Quat, Vec2, Vec3};
use gripwright_model::{Model, Trs};
use serde_json::{Value, json};

#[test]
fn text_is_read_with_a_byte_order_mark_or_as_utf16() {
    let text = format!("\u{feff}{}\r\n", File::square().text());
    let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.as_bytes(), &utf16] {
        let model = Model::from_bytes(bytes, "square").unwrap();
        assert_eq!(model.nodes[0].name, "node 0");
        assert_eq!(soup(model).positions, square());
    }
}

#[test]
fn files_beside_the_model_are_found_however_their_path_is_spelled() {
    let folder = tempfile::tempdir().unwrap();
    let file = File::square();
    std::fs::create_dir(folder.path().join("my data")).unwrap();
    for name in ["my data/é.bin", "100%41.bin", "beside.bin"] {
        std::fs::write(folder.path().join(name), &file.data).unwrap();
    }
    let path = folder.path().join("named wrongly.glb");
    let load = |uri: &str| {
        std::fs::write(&path, file.text_with(uri)).unwrap();
        Model::load(&path)
    };
    for uri in [
        "my%20data/%C3%A9.bin",
        "my data\\é.bin",
        "./Beside.BIN",
        "100%41.bin",
        "C:\\art\\beside.bin",
    ] {
        assert_eq!(soup(load(uri).unwrap()).positions, square(), "{uri}");
    }
    for (uri, cause) in
        [("lost.bin", "no such file"), ("my data", "a folder"), ("unknown://x", "URLs")]
    {
        let message = load(uri).unwrap_err().to_string();
        assert!([uri, cause, "named wrongly.glb"].iter().all(|s| message.contains(s)), "{message}");
    }
}

#[test]
fn interleaved_quantized_positions_are_decoded() {
    let mut file = File::square();
    let shorts = square().into_iter().flat_map(|p| (p * -32767.0).extend(99.0).to_array());
    let bytes: Vec<u8> = shorts.flat_map(|number| (number as i16).to_le_bytes()).collect();
    let accessor = file.accessor("VEC3", 5122, 4, &bytes[..30]);
    file.json["accessors"][accessor]["normalized"] = true.into();
    file.json["bufferViews"][accessor]["byteStride"] = 8.into();
    file.primitive()["attributes"]["POSITION"] = accessor.into();
    assert_eq!(file.first_primitive().positions, square().iter().map(|p| -p).collect::<Vec<_>>());
}

#[test]
fn sparse_values_replace_the_base_or_zeros() {
    let mut file = File::square();
    file.json["accessors"][0]["sparse"] = json!({
        "count": 1,
        "indices": { "bufferView": file.view(&[2]), "componentType": 5121 },
        "values": { "bufferView": file.view(&bytes_of(&[7.0; 3])) },
    });
    assert_eq!(file.first_primitive().positions[1..3], [Vec3::X, Vec3::splat(7.0)]);
    file.json["accessors"][0]["bufferView"] = Value::Null;
    assert_eq!(file.first_primitive().positions[1..3], [Vec3::ZERO, Vec3::splat(7.0)]);
}

#[test]
fn strips_and_fans_keep_their_winding_and_get_flat_normals() {
    for (mode, indices) in [(5, [0, 1, 2, 3]), (6, [0, 1, 3, 2])] {
        let mut file = File::square();
        let indices = file.accessor("SCALAR", 5121, 4, &indices);
        *file.primitive() =
            json!({ "attributes": { "POSITION": 0 }, "mode": mode, "indices": indices });
        assert_eq!(file.first_primitive().normals, [Vec3::Z; 6], "mode {mode}");
    }
}

#[test]
fn normals_and_rotations_too_small_to_square_still_come_out_of_unit_length() {
    let mut file = File::square();
    file.attribute("NORMAL", "VEC3", &[0.0, 0.0, 5e-23].repeat(4));
    file.json["nodes"][0]["rotation"] = json!([0, 0, 5e-23, 0]);
    assert_eq!(file.first_primitive().normals, [Vec3::Z; 4]);
    assert!(file.model().nodes[0].parent_from_node.rotation.is_normalized());
    let obj = b"v 0 0 0\nv 1 0 0\nv 0 1 0\nvn 0 0 5e-23\nf 1//1 2//1 3//1";
    let model = Model::from_bytes(obj, "a.obj").unwrap();
    assert_eq!(model.meshes[0].primitives[0].normals, [Vec3::Z; 3]);
}

#[test]
fn matrices_are_split_even_when_they_reflect_or_flatten() {
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..200 {
        let scale = Vec3::from([(); 3].map(|()| [-2.0, 0.01, 3.0, 0.0][random.usize(..4)]));
        let rotation = Quat::from_scaled_axis([(); 3].map(|()| 4.0 * random.f32() - 2.0).into());
        let matrix = Trs { translation: Vec3::Y, rotation, scale }.matrix();
        let mut file = File::square();
        file.json["nodes"][0]["matrix"] = json!(matrix.to_cols_array());
        assert!(
            file.model().nodes[0].parent_from_node.matrix().abs_diff_eq(matrix, 1e-5),
            "{scale}"
        );
    }
}

#[test]
fn parents_come_first_and_bones_outside_the_scene_are_kept() {
    let mut file = File::rich();
    file.push("nodes", json!({ "name": "in no scene", "mesh": 0 }));
    file.json["scenes"][0]["nodes"] = json!([0]);
    let model = file.model();
    let nodes: Vec<_> = model.nodes.iter().map(|node| (node.name.as_str(), node.parent)).collect();
    assert_eq!(nodes, [("skin", None), ("outer", None), ("inner", Some(1))]);
    assert_eq!(model.skins[0].bones, [1, 2]);
}

#[test]
fn every_weight_is_kept_and_missing_bind_matrices_are_identities() {
    let mut file = File::square();
    let joints: Vec<usize> = (0..6).map(|_| file.push("nodes", json!({}))).collect();
    file.json["skins"] = json!([{ "joints": joints }]);
    file.json["nodes"][0]["skin"] = 0.into();
    file.influences(0, [0, 1, 2, 3], [0.05, 0.4, 0.15, 0.02]);
    file.influences(1, [4, 5, 200, 200], [0.2, 0.25, 0.0, 0.0]);
    let primitive = file.first_primitive();
    let (joints, weights): (Vec<_>, Vec<_>) = primitive.influences(0).unzip();
    assert_eq!(joints, [1, 5, 4, 2, 0, 3]);
    let given = [0.4, 0.25, 0.2, 0.15, 0.05, 0.02];
    assert!(weights.iter().zip(given).all(|(weight, given)| (weight - given / 1.07).abs() < 1e-6));
    assert_eq!(file.model().skins[0].bone_from_mesh, [Mat4::IDENTITY; 6]);
}

#[test]
fn animations_blend_step_or_follow_their_spline() {
    let line = [0.0, 0.0, 0.0, 2.0, 0.0, 0.0];
    let spline =
        [[0.0; 3], [0.0; 3], [4.0, 0.0, 0.0], [0.0; 3], [2.0, 0.0, 0.0], [0.0; 3]].concat();
    for (kind, values, halfway) in
        [("LINEAR", &line[..], 1.0), ("STEP", &line, 0.0), ("CUBICSPLINE", &spline, 2.0)]
    {
        let mut file = File::square();
        file.animate(kind, values);
        let model = file.model();
        let moved = [0.0, 2.0, 9.0].map(|time| model.animated_transforms(0, time)[0].translation.x);
        assert_eq!((moved, model.animations[0].duration()), ([0.0, halfway, 2.0], 3.0), "{kind}");
    }
}

#[test]
fn a_textures_set_and_transform_are_baked_into_the_uvs() {
    let mut file = File::rich();
    file.attribute("TEXCOORD_1", "VEC2", &[1.0, 0.0].repeat(4));
    let transform =
        json!({ "offset": [0, 1], "rotation": std::f32::consts::FRAC_PI_2, "scale": [0.5, 0.5] });
    let reference =
        json!({ "index": 0, "texCoord": 1, "extensions": { "KHR_texture_transform": transform } });
    file.texture(
        json!({ "uri": format!("data:image/png;base64,{}", STANDARD.encode(png())) }),
        reference,
    );
    assert!(file.first_primitive().uvs[0].abs_diff_eq(Vec2::new(0.0, 0.5), 1e-6));
    assert_eq!(
        file.model().images[0].decode(64).unwrap().as_chunks::<4>().0,
        [[0, 10, 20, 255], [200, 10, 20, 255]]
    );
}

#[test]
fn a_specular_glossiness_material_shows_its_diffuse_colour() {
    let mut file = File::rich();
    let glossy = json!({ "diffuseFactor": [1, 0, 0, 1], "diffuseTexture": { "index": 0 }, "glossinessFactor": 0.25 });
    file.json["materials"][0] =
        json!({ "extensions": { "KHR_materials_pbrSpecularGlossiness": glossy } });
    let material = file.model().materials.remove(0);
    assert_eq!((material.base_color, material.base_color_texture), ([1.0, 0.0, 0.0, 1.0], Some(0)));
    assert_eq!((material.metallic, material.roughness), (0.0, 0.75));
}

#[test]
fn what_is_left_out_is_a_warning() {
    for (place, value, warning) in [
        ("/images/0", json!({ "uri": "lost.png" }), "lost.png"),
        ("/images/0/bufferView", json!(0), "not a PNG, JPEG"),
        ("/animations/0/samplers/0/output", json!(0), "4 values for 2 times"),
    ] {
        let mut file = File::rich();
        *file.json.pointer_mut(place).unwrap() = value;
        let model = file.model();
        assert!(model.warnings.concat().contains(warning), "{:?}", model.warnings);
        assert_eq!(soup(model).triangles.len(), 2);
    }
}

#[test]
fn morph_targets_have_their_default_weights_and_a_nodes_outrank_its_meshs() {
    let scaled = |by: f32| square().into_iter().map(|corner| corner * by).collect::<Vec<_>>();
    let mut file = File::square();
    file.primitive()["targets"] = json!([{ "POSITION": 0 }, { "POSITION": 0 }]);
    assert_eq!(soup(file.model()).positions, square());
    file.json["meshes"][0]["weights"] = json!([0.25, 0.25]);
    assert_eq!(soup(file.model()).positions, scaled(1.5));
    file.json["nodes"][0]["weights"] = json!([1.0, 0.0]);
    assert_eq!(soup(file.model()).positions, scaled(2.0));
}

#[test]
fn webp_tga_and_bmp_textures_are_read_and_written_as_png() {
    use image::ImageFormat::{Bmp, Tga, WebP};
    for format in [WebP, Tga, Bmp] {
        let mut file = File::rich();
        let mut picture = std::io::Cursor::new(Vec::new());
        image::load_from_memory(&png()).unwrap().write_to(&mut picture, format).unwrap();
        file.json["images"][0]["bufferView"] = file.view(picture.get_ref()).into();
        file.json["textures"][0] = json!({ "extensions": { "EXT_texture_webp": { "source": 0 } } });
        file.json["extensionsRequired"] = json!(["EXT_texture_webp"]);
        assert_eq!(file.model().warnings, [""; 0]);
        let written = Model::from_bytes(&file.model().to_glb().unwrap(), "written").unwrap();
        assert_eq!(
            written.images[0].decode(64).unwrap().as_chunks::<4>().0,
            [[0, 10, 20, 255], [200, 10, 20, 255]]
        );
    }
}

#[test]
fn a_ktx2_texture_is_a_warning() {
    let mut file = File::rich();
    file.json["images"][0] = json!({ "name": "skin", "bufferView": file.view(b"\xabKTX 20\xbb") });
    file.json["textures"][0] = json!({ "extensions": { "KHR_texture_basisu": { "source": 0 } } });
    file.json["extensionsRequired"] = json!(["KHR_texture_basisu"]);
    let model = file.model();
    assert!(matches!(&model.warnings[..], [it] if it.contains("\"skin\" is not shown: KTX2")));
    assert_eq!(model.materials[0].base_color_texture, None);
}

#[test]
fn a_damaged_file_is_refused_with_its_name_and_the_cause() {
    let endless = json!({ "type": "VEC3", "componentType": 5126, "count": 4_000_000 });
    for (place, value, cause) in [
        ("/nodes/1", json!({ "children": [2] }), "its own ancestor"),
        ("/nodes/0/mesh", json!(5), "entry 5 of \"meshes\""),
        ("/nodes/0/mesh", json!(-1), "not a count or an index"),
        ("/nodes/1/scale", json!([1, 1e99, 1]), "finite"),
        ("/accessors/0/count", json!(3), "vertex 3 of a mesh with 3"),
        ("/accessors/0/count", json!(4_000_000_000u32), "data for 4 of"),
        ("/accessors/0", endless, "far more data"),
        ("/accessors/1/count", json!(2), "NORMAL for 2 of 4"),
        ("/bufferViews/0/byteLength", json!(1_000_000), "runs past"),
        ("/bufferViews/0", json!({ "buffer": 0, "byteLength": 48, "byteStride": 4 }), "stride"),
        ("/skins/0/joints", json!([2]), "bone 1 of only 1"),
        ("/asset/version", json!("1.0"), "glTF 1.0"),
    ] {
        let mut file = File::rich();
        *file.json.pointer_mut(place).unwrap() = value;
        let message = file.read().unwrap_err().to_string();
        assert!(message.contains("square.gltf") && message.contains(cause), "{message}");
    }
}

#[test]
fn a_list_that_is_not_one_is_empty_and_a_negative_zero_is_an_offset() {
    let positions = |file: File| file.model().meshes[0].primitives[0].positions.clone();
    for children in [json!(""), json!(false), json!(-1), json!({})] {
        let mut file = File::rich();
        file.json["nodes"][0]["children"] = children;
        file.json["accessors"][0]["byteOffset"] = json!(-0.0);
        assert_eq!(positions(file), positions(File::rich()));
    }
}

#[test]
fn other_formats_are_refused_by_name() {
    for (bytes, name) in [
        ("", "empty"),
        ("{}", "not glTF"),
        ("BLENDER-v304", "a Blender file; export the model as glTF"),
        ("version https://git-lfs.github.com/spec/v1\n", "run `git lfs pull`"),
        ("Dear reader", "not a glTF"),
    ] {
        assert!(Model::from_bytes(bytes.as_bytes(), "a").unwrap_err().to_string().contains(name));
    }
}

#[test]
fn a_written_model_reads_back_the_same() {
    let model = File::rich().model();
    let bytes = model.to_glb().unwrap();
    let again = Model::from_bytes(&bytes, "written").unwrap();
    // Where each lies in its file differs.
    let contents = |model: &Model| {
        let pictures: Vec<_> = model.images.iter().map(|image| image.decode(64).unwrap()).collect();
        let Model { nodes, meshes, skins, materials, animations, .. } = model;
        let nodes: Vec<_> = nodes
            .iter()
            .map(|node| gripwright_model::Node { file_index: None, ..node.clone() })
            .collect();
        format!("{:?}", (nodes, meshes, skins, materials, animations, pictures))
    };
    assert_eq!(contents(&again), contents(&model));
    assert_eq!(again.to_glb().unwrap(), bytes);
    assert!(
        Model::from_bytes(&Model::default().to_glb().unwrap(), "empty").unwrap().nodes.is_empty()
    );
}

#[test]
fn an_appended_model_keeps_its_own_skin_texture_and_animation() {
    let mut both = File::rich().model();
    let other = File::rich().model();
    both.append(&other, "prop", Trs { translation: Vec3::Z, ..Trs::default() });
    let both = Model::from_bytes(&both.to_glb().unwrap(), "both").unwrap();
    assert_eq!((both.nodes[3].name.as_str(), both.nodes[4].parent), ("prop", Some(3)));
    assert_eq!(both.meshes[1].primitives[0].material, Some(1));
    assert_eq!(both.materials[1].base_color_texture, Some(1));
    assert_eq!(both.animations[1].channels[0].node, 4);
    let positions = soup(both).positions;
    assert!((0..4).all(|i| (positions[i] + Vec3::Z).abs_diff_eq(positions[i + 4], 1e-6)));
}

/// Does all that callers do with a model, and says whether there was one.
fn exercise(bytes: &[u8]) -> bool {
    let Ok(model) = Model::from_bytes(bytes, "mutant") else { return false };
    assert_eq!(model.animated_transforms(0, 2.0).len(), model.nodes.len());
    assert_eq!(model.hands(), []);
    Model::from_bytes(&model.to_glb().expect("it is written"), "written")
        .expect("what was read can be written");
    assert!(soup(model).symmetry_plane().normal.is_normalized());
    true
}

#[test]
fn truncated_files_are_refused_and_changed_bytes_never_panic() {
    let glb = File::rich().model().to_glb().unwrap();
    assert!((0..glb.len()).all(|length| !exercise(&glb[..length])));
    let mut random = fastrand::Rng::with_seed(4);
    let survivors = (0..400).filter(|_| {
        let mut bytes = glb.clone();
        bytes[random.usize(..glb.len())] = random.u8(..);
        exercise(&bytes)
    });
    assert!(survivors.count() > 20);
}

#[test]
fn changed_json_values_never_panic() {
    fn change(value: &mut Value, random: &mut fastrand::Rng) {
        let oddities = json!([null, -1, 0, 1, 2, 3, 7, 0.5, 1e30, 4_294_967_295u32, "", [], {}]);
        let child = match value {
            Value::Array(items) => random.choice(items.iter_mut()),
            Value::Object(members) => random.choice(members.values_mut()),
            _ => None,
        };
        match child.filter(|_| random.u8(..12) > 0) {
            Some(child) => change(child, random),
            None => *value = oddities[random.usize(..13)].clone(),
        }
    }
    let whole: Value = serde_json::from_str(&File::rich().text()).unwrap();
    let mut random = fastrand::Rng::with_seed(5);
    let survivors = (0..600).filter(|_| {
        let mut json = whole.clone();
        (0..2).for_each(|_| change(&mut json, &mut random));
        exercise(json.to_string().as_bytes())
    });
    assert!(survivors.count() > 20);
}
