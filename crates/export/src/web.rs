//! The runtime as an npm package, and a page that plays the library with it. docs/guide/web.md describes them.

use gripwright_integrations::{WASM, WEB};
use gripwright_runtime::internal::pack_data;
use serde_json::{Value, json};

use crate::{
    BakedLibrary, ExportError, File, gltf, json::Number, layout::prop_places, source_files,
};

/// Of the props' grips, in metres.
const HEIGHT: f32 = 1.15;

pub(crate) fn files(played: &BakedLibrary) -> Result<Vec<File>, ExportError> {
    let mut files = source_files(WEB);
    files.push(File::new("wasm", "gripwright/gripwright.wasm", WASM));
    files.push(File::new("pack", "grips.gripack", pack_data(&played.pack).to_bytes()));
    for hand in &played.hands {
        files.push(gltf::bare_hand_file(hand, format!("hand_{}.glb", hand.side))?);
    }
    files.extend(gltf::prop_files(played)?);
    let listed = played.props.iter().zip(prop_places(played, HEIGHT)?).map(|(baked, home)| {
        let home: Vec<_> = home.position.to_array().into_iter().chain(home.rotation.to_array()).map(Number).collect();
        json!({ "name": baked.prop.name, "model": format!("props/{}.glb", baked.stem), "home": home })
    });
    files.push(File::new(
        "list of props",
        "props.json",
        format!("{:#}\n", listed.collect::<Value>()),
    ));
    Ok(files)
}
