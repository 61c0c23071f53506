//! One hand: its model, its animations and their XR Tools poses.

use glam::Mat4;
use gripwright_fit::parallel;
use gripwright_library::InputRole;
use gripwright_model::{GltfDocument, Trs};
use gripwright_runtime::{Hand, Input, Joint, Transform};

use super::{
    XR_TOOLS, closed_layer, file,
    hand_scene::stock_from_hand,
    paths::Imported,
    text::{Text, numbers, quoted},
    with_import_settings,
};
use crate::{BakedHand, BakedLibrary, Clip, ExportError, File, Folder, Track, clip::world_from};

pub struct GodotHand<'a> {
    pub hand: &'a BakedHand,
    folder: &'a Folder,
    pub imported: Imported<'a>,
    /// The free hand at rest and in a fist.
    open_and_closed: Option<(&'a Clip, &'a Clip)>,
    /// Lays this hand where XR Tools' own would lie.
    pub stock_from_hand: Mat4,
    /// Where the runtime seats the palm on a controller.
    pub grip_from_palm: Mat4,
}

impl<'a> GodotHand<'a> {
    pub fn new(
        played: &BakedLibrary<'_>,
        hand: &'a BakedHand,
        folder: &'a Folder,
    ) -> Result<Self, ExportError> {
        let input = |role: InputRole| hand.clip(played.library.input[role as usize]);
        let open = input(InputRole::Rest);
        let closed = input(InputRole::Squeeze);
        let mut free =
            Hand::bind_as(&played.pack, &hand.model.skin.skeleton, hand.side, played.rig.id)?;
        free.update(0.0, &Input::new(Some(Transform::IDENTITY), None));
        Ok(Self {
            hand,
            folder,
            imported: Imported::new(&hand.model.skin.whole),
            open_and_closed: open.zip(closed),
            stock_from_hand: open.map_or(Mat4::IDENTITY, |open| stock_from_hand(hand, open)),
            grip_from_palm: world_from(&free, Joint::Palm).matrix(),
        })
    }

    pub fn files(&self) -> Result<Vec<File>, ExportError> {
        let side = self.hand.side;
        let mut files: Vec<File> = parallel::map(&self.hand.clips, |clip| self.clip_files(clip))
            .into_iter()
            .flatten()
            .collect();
        let hand_file = |what: &str, ending: &str, write: &dyn Fn(u64) -> Text| {
            file(self.folder, format!("{what} {side}"), format!("hands/{side}{ending}"), write)
        };
        let model = self.hand.model_file(
            format!("model {side}"),
            format!("hands/{side}.glb"),
            self.model()?,
        )?;
        files.push(with_import_settings(model, self.folder));
        files.push(hand_file("library", "_animations.tres", &|uid| self.library(uid)));
        if let Some(clips) = self.open_and_closed {
            files.push(hand_file("default", "_default_pose.tres", &|uid| {
                pose_settings([&clips.0.stem, &clips.1.stem], uid)
            }));
            files.push(hand_file("hand", ".tscn", &|uid| self.scene(clips, uid)));
        }
        Ok(files)
    }

    /// An animation for the item and for each of its layers, and its pose settings.
    fn clip_files(&self, clip: &Clip) -> Vec<File> {
        let id = clip.id;
        let side = self.hand.side;
        let animation = |key: String, stem: &str, name: String, transforms: &[Trs]| {
            let write = |uid| self.animation(&name, transforms, uid);
            file(self.folder, key, format!("animations/{stem}.tres"), write)
        };
        let key = format!("animation {id} {side}");
        let layers = clip.layers.iter().map(|layer| {
            let name = format!("{}+{} {side}", clip.name, layer.name);
            animation(format!("{key} {}", layer.id), &layer.stem, name, &layer.transforms)
        });
        let mut files: Vec<File> = layers.collect();
        files.push(animation(key, &clip.stem, format!("{} {side}", clip.name), &clip.transforms));

        let pulled = closed_layer(clip.layers.iter().map(|layer| &layer.layer));
        let closed = pulled.map_or(&clip.stem, |index| &clip.layers[index].stem);
        let key = format!("pose {id} {side}");
        let path = format!("poses/{}.tres", clip.stem);
        files.push(file(self.folder, key, path, |uid| pose_settings([&clip.stem, closed], uid)));
        files
    }

    /// The user's model as uncompressed glTF, which Godot reads whatever the original was, under the names
    /// that Godot would give its nodes.
    fn model(&self) -> Result<GltfDocument, ExportError> {
        let mut model = self.hand.model_without_animations();
        model
            .nodes
            .iter_mut()
            .zip(&self.imported.names)
            .for_each(|(n, name)| n.name = name.clone());
        model.hand_document().map_err(ExportError::of_model(&self.hand.source))
    }

    /// A plain node that never changes, such as a fingertip outside the skin, needs no track.
    pub fn tracks(&self) -> impl Iterator<Item = &Track> {
        let changes = |track: &Track| track.turns || track.moves || track.scales;
        self.hand.tracks.iter().filter(move |t| self.imported.is_bone[t.node] || changes(t))
    }

    fn animation(&self, name: &str, transforms: &[Trs], uid: u64) -> Text {
        let mut text = Text::resource("Animation", None, uid);
        text.section("resource");
        text.set("resource_name", quoted(name));
        text.set("length", 0.1);
        let of_track = |track: &Track| {
            let Trs { translation, rotation, scale } = transforms[track.node];
            let keys = [
                track.moves.then(|| ("position_3d", translation.to_array().to_vec())),
                Some(("rotation_3d", rotation.to_array().to_vec())),
                // Godot spreads a reflection over all three axes, and the rotation goes with ours.
                (track.scales || scale.min_element() < 0.0)
                    .then(|| ("scale_3d", scale.to_array().to_vec())),
            ];
            let path = self.imported.track_path(track.node);
            keys.into_iter().flatten().map(move |(kind, key)| (kind, path.clone(), key))
        };
        for (index, (kind, path, key)) in self.tracks().flat_map(of_track).enumerate() {
            text.set(format_args!("tracks/{index}/type"), quoted(kind));
            text.set(format_args!("tracks/{index}/path"), format!("NodePath({})", quoted(&path)));
            text.set(format_args!("tracks/{index}/interp"), 1);
            // A key is its time, its easing and then its value.
            let key = numbers("PackedFloat32Array", [0.0, 1.0].into_iter().chain(key));
            text.set(format_args!("tracks/{index}/keys"), key);
        }
        text
    }

    fn library(&self, uid: u64) -> Text {
        let mut text = Text::resource("AnimationLibrary", None, uid);
        let stems = self.hand.clips.iter().flat_map(|clip| {
            std::iter::once(&clip.stem).chain(clip.layers.iter().map(|layer| &layer.stem))
        });
        let entry = |stem: &String| format!("&{}: {}", quoted(stem), animation(&mut text, stem));
        let entries: Vec<String> = stems.map(entry).collect();
        text.section("resource");
        text.set("_data", format_args!("{{\n{}\n}}", entries.join(",\n")));
        text
    }
}

fn animation(text: &mut Text, stem: &str) -> String {
    text.external("Animation", &format!("../animations/{stem}.tres"))
}

/// `stems` are those of the open and the closed animation.
fn pose_settings(stems: [&str; 2], uid: u64) -> Text {
    let mut text = Text::resource("Resource", Some("XRToolsHandPoseSettings"), uid);
    let script = text.external("Script", &format!("{XR_TOOLS}/hands/poses/hand_pose_settings.gd"));
    let [open, closed] = stems.map(|stem| animation(&mut text, stem));
    text.section("resource");
    text.set("script", script);
    text.set("open_pose", open);
    text.set("closed_pose", closed);
    text
}
