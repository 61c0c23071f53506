//! The artist's file reaches the game whole.

use serde_json::json;

use crate::support::{
    Folder,
    glb::{Glb, noisy_png},
};

/// One of our models with what Gripwright itself has no use for.
fn dressed(name: &str) -> Glb {
    let mut glb = Glb::asset(name);
    let view = glb.add_view(&noisy_png(300));
    glb.json["images"] = json!([{ "name": "grain", "bufferView": view, "mimeType": "image/png" }, { "uri": "side car.png" }]);
    glb.json["samplers"] = json!([{ "magFilter": 9728, "wrapS": 33071, "wrapT": 33071 }]);
    glb.json["textures"] = json!([{ "source": 0, "sampler": 0 }, { "source": 1 }]);
    glb.json["extensionsUsed"] =
        json!(["KHR_materials_transmission", "KHR_materials_emissive_strength", "STUDIO_own"]);
    let material = &mut glb.json["materials"][0];
    material["normalTexture"] = json!({ "index": 0, "scale": 0.2, "texCoord": 1 });
    material["extras"] = json!({ "shader": "glass", "index": 7 });
    material["extensions"] = json!({
        "KHR_materials_transmission": { "transmissionFactor": 1, "transmissionTexture": { "index": 1 } },
        "KHR_materials_emissive_strength": { "emissiveStrength": 5 },
    });
    glb.nodes()[0]["extensions"] = json!({ "STUDIO_own": { "tag": "pickup" } });
    glb.each_primitive(|glb, primitive| {
        let positions = glb.floats(&primitive["attributes"]["POSITION"]);
        let flat: Vec<f32> = positions.as_chunks().0.iter().flat_map(|&[x, y, _]| [x, y]).collect();
        for name in ["TEXCOORD_0", "TEXCOORD_1", "_WEAR"] {
            primitive["attributes"][name] = glb.add_floats(&flat, 2).into();
        }
        primitive["targets"] = json!([{ "POSITION": primitive["attributes"]["POSITION"] }]);
    });
    glb
}

fn with_dressed_models() -> (Folder, [Glb; 2]) {
    let folder = Folder::empty();
    let models = ["bottle", "hand-right"].map(dressed);
    folder.write("bottle.glb", models[0].bytes());
    folder.write("hand.glb", models[1].bytes());
    folder.write("side car.png", noisy_png(8));
    folder.ok("new LIB --hand hand.glb");
    folder.ok("add-prop LIB bottle.glb");
    (folder, models)
}

#[track_caller]
fn assert_whole(written: &Glb, source: &Glb) {
    for key in ["materials", "samplers", "textures", "extensionsUsed"] {
        assert_eq!(written.json[key], source.json[key], "{key}");
    }
    assert_eq!(written.json["nodes"][0]["extensions"], source.json["nodes"][0]["extensions"]);
    let images = [0, 1].map(|index| written.view(&written.json["images"][index]["bufferView"]));
    assert!(images == [&noisy_png(300), &noisy_png(8)]);
    let primitive = &written.json["meshes"][0]["primitives"][0];
    let positions = written.floats(&primitive["attributes"]["POSITION"]);
    assert_eq!(written.floats(&primitive["targets"][0]["POSITION"]), positions);
    let flat: Vec<f32> = positions.as_chunks().0.iter().flat_map(|&[x, y, _]| [x, y]).collect();
    for name in ["TEXCOORD_1", "_WEAR"] {
        assert_eq!(written.floats(&primitive["attributes"][name]), flat, "{name}");
    }
}

#[test]
fn exported_props_and_hands_keep_every_material_extension_sampler_and_attribute() {
    let (folder, [prop, hand]) = with_dressed_models();
    for (format, hand_file) in [("gltf", "hand_right.glb"), ("godot", "hands/right.glb")] {
        folder.ok(&format!("export LIB --format {format} --with-props -o {format}"));
        assert_whole(&Glb::parse(&folder.read(&format!("{format}/props/bottle.glb"))), &prop);
        assert_whole(&Glb::parse(&folder.read(&format!("{format}/{hand_file}"))), &hand);
    }
}

#[test]
fn two_hands_in_one_file_each_keep_their_own_textures() {
    let (folder, [_, hand]) = with_dressed_models();
    folder.ok("export LIB --format gltf -o both.glb");
    let both = Glb::parse(&folder.read("both.glb"));
    let second = &both.json["materials"][hand.json["materials"].as_array().unwrap().len()];
    assert_eq!(
        (&second["normalTexture"]["index"], &second["extras"]["index"]),
        (&json!(2), &json!(7))
    );
    assert_eq!(both.json["textures"][2], json!({ "source": 2, "sampler": 1 }));
    assert!(both.view(&both.json["images"][2]["bufferView"]) == noisy_png(300));
}

#[test]
fn a_missing_or_damaged_texture_fails_the_export_and_leaves_the_previous_one() {
    let (folder, _) = with_dressed_models();
    let mut prop = dressed("bottle");
    let picture = noisy_png(8);
    prop.json["images"][0] = json!({ "uri": "skin.png" });
    folder.write("bottle.glb", prop.bytes());
    folder.write("skin.png", &picture);
    let export = "export LIB --format gltf --with-props -o out";
    folder.ok(export);
    let whole = folder.read("out/props/bottle.glb");
    folder.write("skin.png", &picture[..60]);
    folder.refuses(export, &["bottle.glb", "skin.png", "cut short"]);
    folder.write("skin.png", "version https://git-lfs.github.com/spec/v1\n");
    folder.refuses(export, &["bottle.glb", "skin.png", "git lfs pull"]);
    std::fs::remove_file(folder.path("skin.png")).unwrap();
    folder.refuses(export, &["bottle.glb", "lacks the textures \"skin.png\""]);
    assert!(folder.read("out/props/bottle.glb") == whole);
}

#[test]
fn a_props_scene_data_and_the_meshes_of_its_physics_are_kept() {
    let folder = Folder::empty();
    let mut prop = Glb::asset("bottle");
    let hulls = [
        prop.add_root(json!({ "name": "UCX_bottle", "mesh": 0 })),
        prop.push("nodes", json!({ "name": "hull", "mesh": 0 })),
    ];
    let [collider, trigger] = hulls.map(|node| json!({ "geometry": { "node": node } }));
    prop.node("bottle")["extensions"] =
        json!({ "KHR_physics_rigid_bodies": { "collider": collider, "trigger": trigger } });
    prop.json["scenes"][0]["extras"] = json!({ "damage": 3 });
    folder.write("bottle.glb", prop.bytes());
    folder.ok("new LIB");
    folder.ok("add-prop LIB bottle.glb");
    folder.ok("export LIB --format gltf --with-props -o out");
    let written = Glb::parse(&folder.read("out/props/bottle.glb")).json;
    assert_eq!(written["scenes"][0]["extras"]["damage"], 3);
    assert!(hulls.iter().all(|&node| written["nodes"][node]["mesh"] == 0));
}

#[test]
fn what_a_conversion_cannot_keep_is_named() {
    let folder = Folder::empty();
    folder.write(
        "rod.obj",
        format!("mtllib rod.mtl\nusemtl wood\n{}", crate::support::shapes::rod(|_, _| 0.02)),
    );
    folder.write("rod.mtl", "newmtl wood\nKd 1 0 0\nmap_Bump grain.png\n");
    folder.ok("new LIB");
    folder.ok("add-prop LIB rod.obj");
    let said = folder.ok("export LIB --format godot --with-props -o out").stderr;
    assert!(
        said.contains("rod.obj is converted to glTF without the map_bump texture of \"wood\""),
        "{said}"
    );
    assert!(!folder.ok("export LIB --format pack -o a.gripack").stderr.contains("converted"));
}

#[test]
fn unity_is_told_to_scale_hands_that_were_resized() {
    let folder = Folder::empty();
    folder.ok("new LIB --hand-size 0.17");
    assert!(
        folder
            .ok("export LIB --format unity -o out")
            .stderr
            .contains("scale their model in Unity by 0.89")
    );
}

/// Decoding this picture takes over 700 MB.
#[cfg(target_os = "linux")]
#[test]
fn no_texture_is_decoded_for_a_check_or_an_export_and_a_failed_conversion_fails_the_export() {
    let run_capped = |folder: &Folder, line: &str| {
        let mut command = std::process::Command::new("sh");
        let capped =
            format!("ulimit -v 600000; exec '{}' {line}", env!("CARGO_BIN_EXE_gripwright"));
        command
            .current_dir(folder.path(""))
            .env("GRIPWRIGHT_CACHE", folder.path("cache"))
            .args(["-c", &capped]);
        crate::support::Ran::of(command.env("MALLOC_ARENA_MAX", "1"))
    };
    let side = 14_000_u16.to_le_bytes();
    let header = [0, 0, 10, 0, 0, 0, 0, 0, 0, 0, 0, 0, side[0], side[1], side[0], side[1], 32, 8];
    let huge = [&header[..], &[255, 1, 2, 3, 255].repeat(14_000 * 14_000 / 128)].concat();
    let folder = Folder::empty();
    folder.write(
        "rod.obj",
        format!("mtllib rod.mtl\nusemtl wood\n{}", crate::support::shapes::rod(|_, _| 0.02)),
    );
    folder.write("rod.mtl", "newmtl wood\nmap_Kd wood.tga\n");
    folder.write("wood.tga", noisy_png(8));
    folder.ok("new LIB");
    folder.ok("add-prop LIB rod.obj");
    folder.ok("fit LIB rod/main");
    folder.ok("export LIB --format gltf --with-props -o out");
    let before = crate::export_files::tree(&folder.path("out"));

    folder.write("wood.tga", huge);
    for line in ["check game.grips.json", "export game.grips.json --format pack -o a.gripack"] {
        let ran = run_capped(&folder, line);
        assert_eq!((ran.code, ran.stderr.as_str()), (Some(0), ""));
    }
    let ran = run_capped(&folder, "export game.grips.json --format gltf --with-props -o out");
    assert!(
        ran.code == Some(1) && ran.stderr.contains("rod.obj") && ran.stderr.contains("memory"),
        "{ran:?}"
    );
    assert!(crate::export_files::tree(&folder.path("out")) == before);
}
