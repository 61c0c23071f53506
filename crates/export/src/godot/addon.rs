//! The addon that runs the runtime in Godot, with a scene for each hand and prop and a demo.
//! docs/guide/godot-addon.md describes them.

use std::{
    fs,
    path::{Path, PathBuf},
};

use base64::prelude::*;
use glam::{Mat4, Vec3};
use gripwright_integrations::{GODOT_ADDON, GODOT_PROJECT};
use gripwright_runtime::{Side, internal::pack_data};

use super::{
    file,
    props::hull_shape,
    set_mass,
    text::{Text, numbers, quoted, transform},
    with_import_settings,
};
use crate::{
    BakedLibrary, BakedProp, ExportError, File, Folder, gltf, layout::prop_places, source_files,
};

const ADDON: &str = "../addons/gripwright";
/// Each platform's folder and file, as gripwright.gdextension has them.
const LIBRARIES: [&str; 5] = [
    "windows-x86_64/gripwright_godot.dll",
    "linux-x86_64/libgripwright_godot.so",
    "macos-aarch64/libgripwright_godot.dylib",
    "macos-x86_64/libgripwright_godot.dylib",
    "android-aarch64/libgripwright_godot.so",
];
/// In metres.
const TABLE_HEIGHT: f32 = 0.85;

/// Where the extension's libraries are looked for: `godot` beside the program, unless a variable names another.
fn libraries_folder() -> PathBuf {
    let chosen = std::env::var_os("GRIPWRIGHT_GODOT_LIBRARIES").map(PathBuf::from);
    chosen.unwrap_or_else(|| std::env::current_exe().unwrap_or_default().with_file_name("godot"))
}

pub fn missing_libraries() -> Option<String> {
    let folder = libraries_folder();
    LIBRARIES.iter().all(|library| !folder.join(library).is_file()).then(|| {
        format!("the addon has no libraries, so Godot cannot load it: in Gripwright's source folder run `cargo xtask godot \"{}\"`, and export again", folder.display())
    })
}

pub fn files(
    played: &BakedLibrary,
    folder: &Folder,
    output: &Path,
) -> Result<Vec<File>, ExportError> {
    let mut files = source_files(GODOT_ADDON);
    // Godot ignores a folder of a project that is a project itself.
    if folder.has("project") || super::project_of(output).is_none() {
        // It is the user's from the first export on.
        let present = fs::read(output.join("project.godot"));
        files.push(File::new(
            "project",
            "project.godot",
            present.unwrap_or_else(|_| GODOT_PROJECT.into()),
        ));
    }
    for library in LIBRARIES {
        let bytes = fs::read(libraries_folder().join(library));
        files.extend(
            bytes
                .ok()
                .map(|bytes| File::new(library, format!("addons/gripwright/bin/{library}"), bytes)),
        );
    }
    files.push(file(folder, "pack".into(), "pack.tres".into(), |uid| {
        let mut text = Text::resource("Resource", Some("GripwrightPack"), uid);
        let script = text.external("Script", "addons/gripwright/pack.gd");
        text.section("resource");
        text.set("script", script);
        text.set("base64", quoted(&BASE64_STANDARD.encode(pack_data(&played.pack).to_bytes())));
        text
    }));
    for hand in &played.hands {
        files.push(with_import_settings(
            gltf::bare_hand_file(hand, format!("hands/{}.glb", hand.side))?,
            folder,
        ));
        files.push(hand_scene(hand.side, folder));
    }
    files.extend(
        gltf::prop_files(played)?.into_iter().map(|model| with_import_settings(model, folder)),
    );
    for prop in &played.props {
        files.push(prop_scene(played, prop, folder)?);
    }
    files.push(demo(played, folder)?);
    Ok(files)
}

fn hand_scene(side: Side, folder: &Folder) -> File {
    file(folder, format!("hand scene {side}"), format!("hands/{side}.tscn"), |uid| {
        let mut text = Text::scene(uid);
        let script = text.external("Script", &format!("{ADDON}/hand.gd"));
        let model = text.external("PackedScene", &format!("{side}.glb"));
        text.section(format_args!("node name=\"{}\" type=\"Node3D\"", hand_name(side)));
        text.set("script", script);
        text.set("side", side as usize);
        text.section(format_args!("node name=\"Model\" parent=\".\" instance={model}"));
        text
    })
}

fn hand_name(side: Side) -> &'static str {
    ["LeftHand", "RightHand"][side as usize]
}

fn prop_scene(
    played: &BakedLibrary,
    BakedProp { prop, stem, mass }: &BakedProp,
    folder: &Folder,
) -> Result<File, ExportError> {
    let model = played.models.prop(prop)?;
    Ok(file(folder, format!("prop scene {}", prop.id), format!("props/{stem}.tscn"), |uid| {
        let mut text = Text::scene(uid);
        let script = text.external("Script", &format!("{ADDON}/prop.gd"));
        let mesh = text.external("PackedScene", &format!("{stem}.glb"));
        let shape = hull_shape(&mut text, &model);
        let kind = if prop.fixed { "StaticBody3D" } else { "RigidBody3D" };
        text.section(format_args!("node name={} type=\"{kind}\"", quoted(stem)));
        if let Some(mass) = mass.filter(|_| !prop.fixed) {
            set_mass(&mut text, mass);
        }
        text.section(format_args!("node name=\"Model\" parent=\".\" instance={mesh}"));
        text.section("node name=\"CollisionShape3D\" type=\"CollisionShape3D\" parent=\".\"");
        text.set("shape", shape);
        text.section("node name=\"GripwrightProp\" type=\"Node\" parent=\".\"");
        text.set("script", script);
        text.set("prop_name", quoted(&prop.name));
        text.set("prop_id", prop.id.0);
        text.set("physical", !prop.fixed);
        text.set("uses_shapes", prop.grips.is_empty());
        text
    }))
}

fn demo(played: &BakedLibrary, folder: &Folder) -> Result<File, ExportError> {
    let mut places = prop_places(played, TABLE_HEIGHT + 0.25)?;
    let mut reach: f32 = 0.0;
    for (place, baked) in places.iter_mut().zip(&played.props) {
        let model = played.models.prop(baked.prop)?;
        reach = reach.max(place.position.with_y(0.0).length() + model.longest_side() / 2.0);
        if !baked.prop.fixed {
            place.position.y = TABLE_HEIGHT - model.min.y + 0.002;
        }
    }
    Ok(file(folder, "demo".into(), "demo/demo.tscn".into(), |uid| {
        let mut text = Text::scene(uid);
        let script = text.external("Script", "demo.gd");
        let world = text.external("Script", &format!("{ADDON}/world.gd"));
        let pack = text.external("Resource", "../pack.tres");
        let hands =
            Side::ALL.map(|side| text.external("PackedScene", &format!("../hands/{side}.tscn")));
        let props: Vec<_> = played
            .props
            .iter()
            .map(|baked| text.external("PackedScene", &format!("../props/{}.tscn", baked.stem)))
            .collect();
        let size = numbers("Vector3", [2.0 * reach, 0.1, reach]);
        let [mesh, shape] = [("BoxMesh", "Top"), ("BoxShape3D", "Solid")].map(|(kind, id)| {
            let made = text.sub_resource(kind, id);
            text.set("size", &size);
            made
        });
        let wood = text.sub_resource("StandardMaterial3D", "Wood");
        text.set("albedo_color", "Color(0.45, 0.36, 0.27, 1)");
        let environment = text.sub_resource("Environment", "Room");
        for (property, value) in [
            ("background_mode", "1"),
            ("background_color", "Color(0.17, 0.18, 0.22, 1)"),
            ("ambient_light_source", "2"),
            ("ambient_light_color", "Color(0.6, 0.6, 0.65, 1)"),
        ] {
            text.set(property, value);
        }

        let node = |text: &mut Text, name: &str, kind: &str, parent: &str| {
            text.section(format_args!("node name=\"{name}\" type=\"{kind}\" parent=\"{parent}\""))
        };
        text.section("node name=\"Demo\" type=\"Node3D\"");
        text.set("script", script);
        node(&mut text, "GripwrightWorld", "Node", ".");
        text.set("script", world);
        text.set("pack", pack);
        node(&mut text, "XROrigin3D", "XROrigin3D", ".");
        node(&mut text, "XRCamera3D", "XRCamera3D", "XROrigin3D");
        node(&mut text, "WorldEnvironment", "WorldEnvironment", ".");
        text.set("environment", environment);
        node(&mut text, "Sun", "DirectionalLight3D", ".");
        text.set("transform", transform(Mat4::from_rotation_y(0.5) * Mat4::from_rotation_x(-1.0)));
        node(&mut text, "Table", "StaticBody3D", ".");
        text.set(
            "transform",
            transform(Mat4::from_translation(Vec3::new(
                0.0,
                TABLE_HEIGHT - 0.05,
                -0.08 - reach / 2.0,
            ))),
        );
        node(&mut text, "Top", "MeshInstance3D", "Table");
        text.set("mesh", mesh);
        text.set("material_override", wood);
        node(&mut text, "Solid", "CollisionShape3D", "Table");
        text.set("shape", shape);
        for (side, scene) in Side::ALL.into_iter().zip(hands) {
            text.section(format_args!(
                "node name=\"{}\" parent=\".\" instance={scene}",
                hand_name(side)
            ));
        }
        node(&mut text, "Props", "Node3D", ".");
        for ((baked, scene), place) in played.props.iter().zip(props).zip(&places) {
            text.section(format_args!(
                "node name={} parent=\"Props\" instance={scene}",
                quoted(&baked.stem)
            ));
            text.set("transform", transform(place.matrix()));
        }
        text
    }))
}
