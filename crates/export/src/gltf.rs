//! The hands with one animation a pose and each grip's attach transform. docs/guide/gltf.md describes it.

use std::collections::HashSet;

use glam::Vec3;
use gripwright_library::Prop;
use gripwright_model::{Animation, Blob, Channel, GltfDocument, Keys, Trs};
use serde_json::{Value, json};

use crate::{
    BakedHand, BakedLibrary, ExportError, File,
    json::{Aim, LayerSettings, Number},
};

/// A pose is two equal keys, since some players pass over an animation of no length.
const TIMES: [f32; 2] = [0.0, 0.125];

/// A file for each hand.
pub fn files(played: &BakedLibrary<'_>, with_props: bool) -> Result<Vec<File>, ExportError> {
    let mut files = Vec::new();
    for hand in &played.hands {
        let document = document(played, std::slice::from_ref(hand))?;
        files.push(hand.model_file(
            format!("hand {}", hand.side),
            format!("hand_{}.glb", hand.side),
            document,
        )?);
    }
    files.extend(if with_props { prop_files(played)? } else { Vec::new() });
    Ok(files)
}

/// Each prop's model in prop space, as `props/STEM.glb`. Users' scenes refer to its top node by name, so
/// that is not the prop's.
pub fn prop_files(played: &BakedLibrary<'_>) -> Result<Vec<File>, ExportError> {
    let file = |crate::BakedProp { prop, stem, .. }: &crate::BakedProp<'_>| {
        let model = played.models.prop(prop)?.posed.model.clone();
        let source = prop.model.clone();
        played.models.ensure_parts_are_known(prop)?;
        let scale = Trs { scale: Vec3::splat(prop.scale), ..Trs::default() };
        Ok(File::deferred(model_key(prop), format!("props/{stem}.glb"), move || {
            gripwright_model::memory::working_on(&source);
            let mut document = model.prop_document().map_err(ExportError::of_model(&source))?;
            document.wrap("Prop", scale);
            document.into_glb().map_err(ExportError::of_model(&source))
        }))
    };
    played.props.iter().map(file).collect()
}

/// A hand's model in metres, with no animations, for the runtime to play.
pub fn bare_hand_file(hand: &BakedHand, path: String) -> Result<File, ExportError> {
    let mut document =
        hand.model.skin.cropped.hand_document().map_err(ExportError::of_model(&hand.source))?;
    document.wrap("Hand", Trs { scale: hand.scale.abs(), ..Trs::default() });
    hand.model_file(format!("hand {}", hand.side), path, document)
}

pub fn model_key(prop: &Prop) -> String {
    format!("model {}", prop.id)
}

/// Both hands in one file: a .glb, or else a .gltf with its data inside.
pub fn one_file(played: &BakedLibrary<'_>, is_binary: bool) -> Result<Vec<u8>, ExportError> {
    let document = document(played, &played.hands)?;
    let bytes = match is_binary {
        true => document.into_glb().and_then(|pieces| Blob::concat(&pieces)),
        false => document.into_text().map(String::into_bytes),
    };
    bytes.map_err(ExportError::of_model(&played.hands[0].source))
}

fn document(played: &BakedLibrary<'_>, hands: &[BakedHand]) -> Result<GltfDocument, ExportError> {
    let mut document = GltfDocument::default();
    hands.iter().try_for_each(|hand| add_hand(&mut document, played, hand))?;
    Ok(document)
}

/// The root is hand space. Below it lie the user's nodes, under one that scales them, and the attach
/// nodes.
fn add_hand(
    document: &mut GltfDocument,
    played: &BakedLibrary<'_>,
    hand: &BakedHand,
) -> Result<(), ExportError> {
    let side = hand.side;
    let failed = ExportError::of_model(&hand.source);
    let mut model = hand.model.skin.cropped.hand_document().map_err(&failed)?;
    model.wrap(&format!("{side} model"), Trs { scale: hand.scale, ..Trs::default() });
    let root = model.wrap(&format!("{side} hand"), Trs::default());
    let first_node = document.append(model).map_err(&failed)?;
    let ours = |extras: &Value| json!({ "gripwright": extras });

    let mut taken: HashSet<_> = hand.clips.iter().map(|clip| clip.name.to_string()).collect();
    for clip in &hand.clips {
        let name = format!("{} {side}", clip.name);
        let mut extras =
            json!({ "id": clip.id.to_string(), "name": clip.name.name, "side": side.name() });
        if let Some(attach) = clip.attach {
            extras["prop"] = json!({
                "id": attach.prop.to_string(),
                "name": clip.name.prop,
                "scale": played.pack.grip_by_id(clip.id).map(|grip| Number(grip.prop_scale())),
            });
            extras["transition_s"] = json!(Number(attach.transition.seconds()));
            extras["easing"] = attach.transition.easing().name().into();
            if let Some(aim) = attach.aim {
                extras["aim"] = json!(Aim::of(aim));
            }
            if let Some(partner) = attach.partner {
                extras["with"] = partner.to_string().into();
            }
            extras["animation"] = name.clone().into();
            extras["attach"] = format!("{name} attach").into();
            let hand_from_prop =
                Trs { scale: Vec3::ONE, ..Trs::from_matrix(attach.prop_from_hand.inverse()) };
            document.add_node(
                first_node + root,
                &format!("{name} attach"),
                hand_from_prop,
                ours(&extras),
            );
        }
        let mut animate = |name: String, transforms: &[Trs], extras: &Value| {
            let channels = channels(hand, transforms, first_node);
            document.add_animation(&Animation { name, channels }, Some(ours(extras)));
        };
        animate(name.clone(), &clip.transforms, &extras);
        for layer in &clip.layers {
            extras["layer"] = json!(LayerSettings::of(&layer.name, &layer.layer));
            // A grip can be called `main+fire` too.
            let mut name = format!("{}+{}", clip.name, layer.name);
            while !taken.insert(name.clone()) {
                name = format!("{name}~{}", layer.id);
            }
            animate(format!("{name} {side}"), &layer.transforms, &extras);
        }
    }
    Ok(())
}

fn channels(hand: &BakedHand, transforms: &[Trs], first_node: usize) -> Vec<Channel> {
    let of_track = |track: &crate::Track| {
        let Trs { translation, rotation, scale } = transforms[track.node];
        let keys = [
            track.moves.then(|| Keys::Translation(vec![translation; 2])),
            Some(Keys::Rotation(vec![rotation; 2])),
            track.scales.then(|| Keys::Scale(vec![scale; 2])),
        ];
        let node = first_node + track.node;
        let channel = move |keys| Channel { node, times: TIMES.into(), keys, stepped: false };
        keys.into_iter().flatten().map(channel)
    };
    hand.tracks.iter().flat_map(of_track).collect()
}
