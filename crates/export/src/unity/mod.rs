//! A Unity package: the runtime as C#, the components of `integrations/unity`, a file for each prop, and a clip
//! for each item.
//! docs/guide/unity.md describes it.

mod clip;
mod csharp;
mod function;
mod grips;
mod operators;
mod shape;
mod skeleton;

use gripwright_fit::parallel;
use gripwright_integrations::{UNITY_PACKAGE, WASM};
use gripwright_runtime::internal::{PackData, pack_data};

use crate::{BakedLibrary, ExportError, File, Folder, source_files};

/// What prefabs and other assemblies refer to. Each is the same in every project, and never changes.
const FIXED_GUIDS: [(&str, &str); 4] = [
    ("Runtime/GripwrightHand.cs", "7c1f0b5e3a9d4e62b8d4a06f51c2e973"),
    ("Runtime/GripwrightNetwork.cs", "e5b83d1c60f7492a9c3e7d28b4a1f056"),
    ("Runtime/Gripwright.asmdef", "a2d8daee35c74290b673667f103a68ae"),
    ("Runtime/GripwrightGrab.cs", "492e70186c584a6d9270ac084e5c256f"),
];

pub(crate) fn files(played: &BakedLibrary, folder: &Folder) -> Result<Vec<File>, ExportError> {
    let mut files = source_files(UNITY_PACKAGE);
    let generated = "Runtime/Core/Native.Generated.cs";
    let translated =
        csharp::translate(WASM).map_err(|cause| std::io::Error::other(cause.to_string()));
    files.push(File::new(
        generated,
        generated,
        translated.map_err(ExportError::writing(generated.as_ref()))?,
    ));
    let data = pack_data(&played.pack);
    files.push(File::new("pack", "Pack.bytes", data.to_bytes()));
    let without_props = PackData { props: Vec::new(), ..data.clone() };

    let skeletons = [
        skeleton::Skeleton::new(played, &played.hands[0])?,
        skeleton::Skeleton::new(played, &played.hands[1])?,
    ];
    let props = &played.props;
    let texts =
        parallel::map(props, |prop| grips::of_prop(played, &skeletons, &without_props, prop.prop));
    for (prop, text) in props.iter().zip(texts) {
        let key = format!("prop {}", prop.prop.id);
        let path = format!("Props/{}.json", prop.stem);
        files.push(File::new(key, path, text?));
    }
    for hand in &played.hands {
        files.extend(parallel::map(&hand.clips, |clip| {
            let key = format!("clip {} {}", clip.id, hand.side);
            File::new(key, format!("Clips/{}.anim", clip.stem), clip::yaml(hand, clip))
        }));
    }
    Ok(files.into_iter().map(|file| with_meta(file, folder)).collect())
}

/// Unity would draw a GUID at random. Ours come from ids, so references also survive where the
/// export is not kept in version control.
fn with_meta(file: File, folder: &Folder) -> File {
    let [high, low] = ["high", "low"].map(|half| folder.id(&format!("{} {half}", file.key)));
    let fixed = FIXED_GUIDS.iter().find(|fixed| fixed.0 == file.path);
    let guid = fixed.map_or(format!("{high:016x}{low:016x}"), |fixed| fixed.1.into());
    let importer = match file.path.ends_with(".anim") {
        true => "NativeFormatImporter:\n  externalObjects: {}\n  mainObjectFileID: 7400000\n",
        false => "",
    };
    let meta = format!("fileFormatVersion: 2\nguid: {guid}\n{importer}");
    File { sidecar: Some((".meta", meta.into())), ..file }
}
