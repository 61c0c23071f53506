//! An FBX clip for each item on the user's own skeleton, and where each grip's prop goes in Unreal.
//! docs/guide/unreal.md describes them.

mod clip;
mod tree;

use glam::{Mat4, Vec3, Vec4};
use gripwright_fit::parallel;
use gripwright_model::Trs;
use serde_json::{Value, json};

use crate::{BakedHand, BakedLibrary, Clip, ExportError, File, json::Number};

const CENTIMETRES: f32 = 100.0;

pub(crate) fn files(played: &BakedLibrary) -> Result<Vec<File>, ExportError> {
    let mut files = Vec::new();
    let mut rows = Vec::new();
    for hand in &played.hands {
        let mut clips = Vec::new();
        for clip in &hand.clips {
            let key = format!("clip {} {}", clip.id, hand.side);
            clips.extend(
                clip.layers
                    .iter()
                    .map(|layer| (format!("{key} {}", layer.id), &layer.stem, &layer.transforms)),
            );
            clips.push((key, &clip.stem, &clip.transforms));
            rows.extend(row(played, hand, clip));
        }
        let written = parallel::map(&clips, |(key, stem, transforms)| {
            let path = format!("{stem}.fbx");
            let bytes =
                clip::bytes(hand, stem, transforms).map_err(ExportError::writing(path.as_ref()))?;
            Ok::<_, ExportError>(File::new(key, path, bytes))
        });
        files.extend(written.into_iter().collect::<Result<Vec<_>, _>>()?);
    }
    files.push(File::new("attach", "attach.json", format!("{:#}\n", Value::from(rows))));
    Ok(files)
}

/// A row of a Data Table. Unreal's importers exchange y and z.
fn row(played: &BakedLibrary, hand: &BakedHand, clip: &Clip) -> Option<Value> {
    let attach = clip.attach?;
    let prop_from_file =
        Mat4::from_scale(Vec3::splat(played.pack.grip_by_id(clip.id)?.prop_scale()));
    let model_from_file =
        (attach.prop_from_hand * hand.hand_from_model()).inverse() * prop_from_file;
    let exchange = Mat4::from_cols(Vec4::X, Vec4::Z, Vec4::Y, Vec4::W);
    let Trs { translation, rotation, scale } =
        Trs::from_matrix(exchange * model_from_file * exchange);
    let fields = |numbers: &[f32]| {
        ["X", "Y", "Z", "W"]
            .into_iter()
            .zip(numbers)
            .map(|(axis, &number)| (axis.to_owned(), json!(Number(number))))
            .collect::<Value>()
    };
    Some(json!({
        "Name": clip.stem,
        "Prop": clip.name.prop,
        "Grip": clip.name.name,
        "Side": hand.side.name(),
        "Seconds": Number(attach.transition.seconds()),
        "Attach": {
            "Rotation": fields(&rotation.to_array()),
            "Translation": fields(&(translation * CENTIMETRES).to_array()),
            "Scale3D": fields(&scale.to_array()),
        },
    }))
}
