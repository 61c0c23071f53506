//! FBX.

use base64::{Engine, engine::general_purpose::STANDARD};
use glam::{Quat, Vec2, Vec3};
use gripwright_model::Model;

use crate::{
    exercise,
    file::{png, soup},
};

const SQUARE: &str = include_str!("square.fbx");

fn read(text: &str) -> Model {
    Model::from_bytes(text.as_bytes(), "square.fbx").expect("the file is readable")
}

/// The square with more objects and connections.
fn with(objects: &str, connections: &[(u32, u32)]) -> String {
    let links: String = connections.iter().map(|(a, b)| format!("C: \"OO\",{a},{b}\n")).collect();
    let text = SQUARE.replace("Objects: {", &format!("Objects: {{\n{objects}"));
    text.replace("Connections: {", &format!("Connections: {{\n{links}"))
}

fn about_x(degrees: f32) -> Quat {
    Quat::from_rotation_x(degrees.to_radians())
}

#[test]
fn lengths_become_metres_with_y_up_and_bones_keep_their_names_and_axes() {
    let model = read(SQUARE);
    let nodes: Vec<_> = model.nodes.iter().map(|node| (node.name.as_str(), node.parent)).collect();
    assert_eq!(nodes, [("skin", None), ("rig:outer", None), ("inner", Some(1))]);
    let inner = model.nodes[2].parent_from_node;
    assert_eq!((inner.translation, inner.scale), (Vec3::Z * 0.5, Vec3::ONE));
    assert!(inner.rotation.abs_diff_eq(about_x(90.0), 1e-6));
    let (low, high) = soup(model).bounds().unwrap();
    assert!(low.length() < 1e-6 && high.abs_diff_eq(Vec3::new(1.0, 1.0, 0.0), 1e-6), "{high}");

    let inches = read(&SQUARE.replace(r#""Number", "",1"#, r#""Number", "",2.54"#));
    assert!((soup(inches).bounds().unwrap().1.y - 2.54).abs() < 1e-5);
}

#[test]
fn a_left_handed_file_is_not_turned_inside_out() {
    let model = read(&SQUARE.replace(r#""Integer", "",-1"#, r#""Integer", "",1"#));
    assert!(model.nodes.iter().all(|node| node.parent_from_node.scale == Vec3::ONE));
    let primitive = &model.meshes[0].primitives[0];
    let [a, b, c] = primitive.triangles[0].map(|vertex| primitive.positions[vertex as usize]);
    assert!((b - a).cross(c - a).dot(primitive.normals[0]) > 0.99);
}

#[test]
fn weights_are_read_and_a_vertex_with_none_follows_the_topmost_bone() {
    let model = read(SQUARE);
    let primitive = &model.meshes[0].primitives[0];
    let strongest = |at: Vec3| {
        let vertex = primitive.positions.iter().position(|&position| position == at).unwrap();
        let bone = model.skins[0].bones[usize::from(primitive.joints[vertex][0])];
        (model.nodes[bone].name.as_str(), primitive.weights[vertex][0], primitive.uvs[vertex])
    };
    assert_eq!(strongest(Vec3::Z), ("inner", 0.75, Vec2::ZERO));
    assert_eq!(strongest(Vec3::ZERO), ("rig:outer", 1.0, Vec2::Y));
}

#[test]
fn normals_are_kept_unless_they_face_away_and_vertex_colours_are_srgb() {
    let with_layer = |layer: &str, list: &str, numbers: &str| {
        let count = numbers.split(',').count();
        let layer = format!(
            "LayerElement{layer}: 0 {{\nMappingInformationType: \"AllSame\"\n\
            ReferenceInformationType: \"Direct\"\n{list}: *{count} {{\na: {numbers}\n}}\n}}\nLayerElementUV"
        );
        let text = SQUARE.replace("LayerElementUV", &layer).replace("C: \"OP\",21", ";");
        read(&text).meshes.remove(0).primitives.remove(0)
    };
    assert_eq!(with_layer("Normal", "Normals", "0.6,-0.8,0").normals[0], Vec3::new(0.6, -0.8, 0.0));
    assert_eq!(with_layer("Normal", "Normals", "0.6,0.8,0").normals[0], Vec3::NEG_Y);
    assert!((with_layer("Color", "Colors", "0.5,0.5,0.5,1").colors[0][0] - 0.214).abs() < 1e-3);
}

#[test]
fn each_take_plays_its_own_span_of_the_timeline() {
    let model = read(SQUARE);
    let takes: Vec<_> = model.animations.iter().map(|it| (&*it.name, it.duration())).collect();
    assert_eq!(takes, [("half", 1.0), ("rest of it", 1.0)]);
    for (take, seconds, degrees) in
        [(0, 0.5, 110.0), (0, 9.0, 130.0), (1, 0.0, 130.0), (1, 9.0, 170.0)]
    {
        let rotation = model.animated_transforms(take, seconds)[2].rotation;
        assert!(rotation.abs_diff_eq(about_x(degrees), 1e-5), "{take} at {seconds}: {rotation}");
    }
}

#[test]
fn a_texture_is_embedded_or_found_nearby_or_named_in_a_warning() {
    let model = read(SQUARE);
    assert_eq!(model.materials[0].base_color, [1.0, 0.5, 0.0, 1.0]);
    assert!(matches!(&model.warnings[..], [texture] if texture.contains("\"paint.png\"")));
    assert!(model.unconverted.concat().contains("the blend shapes \"bulge\""));

    let content = format!("\"Clip\" {{\nContent: , \"{}\"", STANDARD.encode(png()));
    let mut found = vec![read(&SQUARE.replace("\"Clip\" {", &content))];
    let places = ["maps", "models", "models/square.fbm", "models/textures", "Textures"];
    let folders = places.map(|place| (place, tempfile::tempdir().unwrap()));
    for (place, folder) in &folders {
        for (name, bytes) in
            [("models/square.fbx".into(), SQUARE.into()), (format!("{place}/Paint.png"), png())]
        {
            let path = folder.path().join(name);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, bytes).unwrap();
        }
        found.push(Model::load(&folder.path().join("models/square.fbx")).unwrap());
    }
    for Model { materials, images, .. } in found {
        assert_eq!((materials[0].base_color, materials[0].base_color_texture), ([1.0; 4], Some(0)));
        assert_eq!(images[0].decode(64).unwrap()[(1, 0)].0, [200, 10, 20, 255]);
    }
}

#[test]
fn colliders_and_far_levels_of_detail_are_left_out_and_named() {
    let objects = ["UCX_skin", "lid_LOD0", "lid_LOD1", "cap_LOD1"].iter().zip(50..);
    let objects: String = objects
        .map(|(name, id)| format!("Model: {id}, \"Model::{name}\", \"Mesh\" {{\n}}\n"))
        .collect();
    let links: Vec<_> = (50..54).flat_map(|id| [(id, 0), (10, id)]).collect();
    let model = read(&with(&objects, &links));
    let mut shown: Vec<_> = model.primitives().map(|(node, _)| &model.nodes[node].name).collect();
    shown.sort();
    assert_eq!(shown, ["cap_LOD1", "lid_LOD0", "skin"]);
    assert!(model.warnings.concat().contains(r#"left out: "UCX_skin", "lid_LOD1"."#));
}

#[test]
fn text_is_read_as_windows_saves_it_or_with_no_opening_comment() {
    let text = format!("\u{feff}{}", SQUARE.replace('\n', "\r\n"));
    let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.as_bytes(), &utf16, SQUARE.split_once('\n').unwrap().1.as_bytes()] {
        assert_eq!(
            Model::from_bytes(bytes, "square").unwrap().to_glb().unwrap(),
            read(SQUARE).to_glb().unwrap()
        );
    }
}

#[test]
fn a_damaged_file_is_refused_with_its_name_and_the_cause() {
    for (text, cause) in [
        (&SQUARE[..SQUARE.len() / 2], "cut short"),
        ("Kaydara FBX Binary  \0\x1a\0", "cut short"),
        ("; FBX 7.4.0 project file", "damaged"),
        (&SQUARE.replace("a: 0,0,0,100", "a: 0,0,1e300,100"), "not finite"),
    ] {
        let message = Model::from_bytes(text.as_bytes(), "a.fbx").unwrap_err().to_string();
        assert!(message.contains("a.fbx") && message.contains(cause), "{message}");
    }
}

#[test]
fn changed_numbers_never_panic() {
    let words: Vec<&str> = SQUARE.split_inclusive([',', ' ', '\n', '*']).collect();
    let numbers: Vec<usize> = (0..words.len())
        .filter(|&at| words[at].trim_end_matches([',', ' ', '\n']).parse::<f64>().is_ok())
        .collect();
    let oddities = ["0", "1", "2", "3", "-1", "10", "31", "1e300", "nan", "4000000000"];
    let mut random = fastrand::Rng::with_seed(7);
    let survivors = (0..500).filter(|_| {
        let mut changed: Vec<String> = words.iter().map(|&word| word.into()).collect();
        for _ in 0..2 {
            let word = &mut changed[numbers[random.usize(..numbers.len())]];
            word.replace_range(..word.len() - 1, oddities[random.usize(..oddities.len())]);
        }
        exercise(changed.concat().as_bytes())
    });
    assert!(survivors.count() > 100);
}
