//! Animations, Godot XR Tools poses, hands and grab points for Godot 4. docs/guide/godot.md describes them.

mod addon;
mod hand;
mod hand_scene;
mod paths;
mod props;
mod text;

use std::path::{Path, PathBuf};

use gripwright_runtime::{
    Finger, Mass,
    internal::{Driver, Layer},
};
use hand::GodotHand;

use crate::{BakedLibrary, ExportError, File, Folder, gltf};
pub use addon::{files as addon_files, missing_libraries};
pub use props::takes_two_hands;

const XR_TOOLS: &str = "res://addons/godot-xr-tools";

pub fn files(
    played: &BakedLibrary<'_>,
    folder: &Folder,
    with_props: bool,
) -> Result<Vec<File>, ExportError> {
    let [left, right] = played.hands.each_ref().map(|hand| GodotHand::new(played, hand, folder));
    let hands = [left?, right?];
    let mut files = hands[0].files()?;
    files.extend(hands[1].files()?);
    files.extend(played.props.iter().map(|prop| props::grab_points(prop, &hands, folder)));
    let scripts = gripwright_integrations::GODOT_XR_TOOLS.iter();
    files.extend(scripts.map(|&(path, script)| File::new(path, path, script)));
    for prop in &played.props {
        let model = with_props.then(|| played.models.prop(prop.prop)).transpose()?;
        files.push(props::pickable(prop, model.as_deref(), folder));
    }
    if with_props {
        let models = gltf::prop_files(played)?.into_iter();
        files.extend(models.map(|model| with_import_settings(model, folder)));
    }
    Ok(files)
}

/// The layer that becomes XR Tools' closed pose. The trigger closes only the index finger there, and the
/// other fingers are closed for as long as the prop is held.
pub fn closed_layer<'a>(mut layers: impl Iterator<Item = &'a Layer>) -> Option<usize> {
    layers.position(|Layer { driver, fingers, curve }| {
        let only_index = Finger::ALL.map(|finger| finger == Finger::Index);
        *driver == Driver::Trigger && *fingers == only_index && curve.from < curve.to
    })
}

/// The folder of the Godot project that a path is in.
pub fn project_of(path: &Path) -> Option<PathBuf> {
    let path = std::path::absolute(path).ok()?;
    path.ancestors().find(|folder| folder.join("project.godot").is_file()).map(Path::to_owned)
}

/// Of the `RigidBody3D` that is being written.
fn set_mass(text: &mut text::Text, mass: Mass) {
    text.set("mass", format_args!("{:?}", mass.kilograms.max(0.001)));
    text.set("center_of_mass_mode", 1);
    text.set("center_of_mass", text::numbers("Vector3", mass.centre));
}

/// A text file whose uid comes from its key, and so outlasts a rename.
fn file(folder: &Folder, key: String, path: String, write: impl FnOnce(u64) -> text::Text) -> File {
    let text = write(folder.id(&key)).finish();
    File::new(key, path, text)
}

/// Godot would read hints in the ends of names, and make a wheel of `steering_wheel`. Settings without a
/// naming version would get the rules of Godot 4.1.
fn with_import_settings(model: File, folder: &Folder) -> File {
    let settings = format!(
        "[remap]\n\nimporter=\"scene\"\nimporter_version=1\ntype=\"PackedScene\"\nuid=\"{}\"\n\n\
         [params]\n\nnodes/use_name_suffixes=false\nnodes/use_node_type_suffixes=false\n\
         gltf/naming_version=2\n",
        text::uid_text(folder.id(&model.key))
    );
    File { sidecar: Some((".import", settings.into())), ..model }
}
