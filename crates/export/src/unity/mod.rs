//! A Unity package: the C# of `integrations/unity`, a file of grips for each prop, and a clip for each item.
//! docs/guide/unity.md describes it.

mod clip;
mod grips;
mod shape;
mod skeleton;

use gripwright_fit::parallel;
use gripwright_integrations::UNITY_PACKAGE;

use crate::{BakedLibrary, ExportError, File, Folder};

/// What prefabs and other assemblies refer to. Each is the same in every project, and never changes.
const FIXED_GUIDS: [(&str, &str); 2] = [
    ("Runtime/Gripwright.asmdef", "a2d8daee35c74290b673667f103a68ae"),
    ("Runtime/GripwrightGrab.cs", "492e70186c584a6d9270ac084e5c256f"),
];

pub(crate) fn files(played: &BakedLibrary, folder: &Folder) -> Result<Vec<File>, ExportError> {
    let version = format!("\"version\": \"{}\"", env!("CARGO_PKG_VERSION"));
    let source = |&(path, text): &(&str, &str)| {
        File::new(path, path, text.replace("\"version\": \"0.0.0\"", &version))
    };
    let mut files: Vec<File> = UNITY_PACKAGE.iter().map(source).collect();

    let skeletons = [
        skeleton::Skeleton::new(played, &played.hands[0])?,
        skeleton::Skeleton::new(played, &played.hands[1])?,
    ];
    let props: Vec<_> = played.props.iter().filter(|prop| !prop.prop.grips.is_empty()).collect();
    let texts = parallel::map(&props, |prop| grips::of_prop(played, &skeletons, prop.prop));
    for (prop, text) in props.into_iter().zip(texts) {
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
