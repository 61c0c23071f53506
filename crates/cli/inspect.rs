//! `inspect`: what is in a model file.

use std::sync::Arc;

use anyhow::Result;
use glam::{Mat4, Vec3};
use gripwright_authoring::SizeFix;
use gripwright_library::ModelRef;
use gripwright_model::Posed;
use gripwright_posing::{HandModel, HandSkin};
use gripwright_runtime::{Finger, Joint};
use serde_json::{Value, json};

use crate::{args, embedded, say, warn};

pub fn run(args: &args::Inspect) -> Result<()> {
    let model = embedded::tools().models.model(&ModelRef::from_user(&args.model))?;
    let soup = Posed::at(model.clone(), Mat4::IDENTITY).soup();
    let size = soup.bounds().map_or(Vec3::ZERO, |(min, max)| max - min);
    let maps = model.hands();
    // Each holds a copy of all the nodes, so only one is bound at a time.
    let hands = maps.iter().filter_map(|map| {
        let skin = HandSkin::among(model.clone(), map.clone(), &maps);
        HandModel::bind(Arc::new(skin), 1.0, 0.0).inspect_err(|error| warn(error)).ok()
    });
    let joints = |hand: &HandModel| {
        let bone = |joint| hand.skin.map.bone(joint).map(|bone| model.nodes[bone].name.clone());
        Joint::ALL[1..].iter().map(|&joint| (joint.name(), bone(joint))).collect::<Vec<_>>()
    };
    let animations: Vec<&str> =
        model.animations.iter().map(|animation| animation.name.as_str()).collect();
    let parts: Vec<&str> = model
        .nodes
        .iter()
        .filter(|node| node.mesh.is_some())
        .map(|node| node.name.as_str())
        .collect();
    let omitted = model.nodes.iter().filter(|node| node.omitted_mesh.is_some());
    let omitted: Vec<&str> = omitted.map(|node| node.name.as_str()).collect();

    if args.json {
        let metres = |value: f32| (f64::from(value) * 1e6).round() / 1e6;
        let hands = hands.map(|hand| {
            let joints: Value = joints(&hand).into_iter().collect();
            let (length, last) = bone_length(&hand.skin);
            json!({
                "side": hand.skin.map.side.name(),
                "length_m": metres(length),
                "length_to": last.name(),
                "skin_length_m": metres(hand.anatomy().length()),
                "joints": joints,
            })
        });
        let triangles = soup.triangles.len();
        let size_m = size.to_array().map(metres);
        let report = json!({
            "hands": hands.collect::<Value>(), "triangles": triangles, "size_m": size_m, "parts": parts, "omitted": omitted, "animations": animations,
            "warnings": model.warnings,
        });
        say(format_args!("{report:#}"));
        return Ok(());
    }

    let [x, y, z] = (size * 1000.0).to_array();
    say(format_args!("{} triangles, {x:.1} × {y:.1} × {z:.1} mm", soup.triangles.len()));
    for (title, names) in
        [("parts", parts), ("animations", animations)].into_iter().filter(|list| !list.1.is_empty())
    {
        say(format_args!("{title}: {}", names.join(", ")));
    }
    let mut hands = hands.peekable();
    if hands.peek().is_none() {
        say("no rigged hand");
    }
    for hand in hands {
        say(format_args!(
            "{} hand, {:.0} mm long",
            hand.skin.map.side,
            hand.anatomy().length() * 1000.0
        ));
        for (joint, bone) in joints(&hand) {
            say(format_args!("  {joint:<20} {}", bone.as_deref().unwrap_or("-")));
        }
        if let Some(fix) = SizeFix::for_hand(hand.anatomy()) {
            warn(format_args!(
                "the hand {fix}; `new --hand-size {:.3}` corrects that",
                fix.fixed_size()
            ));
        }
    }
    Ok(())
}

/// From the wrist to the knuckle, and on from bone to bone of the middle finger in the bind pose, with
/// the joint at which that ends. A hand with no middle finger gives the nearest that it has.
fn bone_length(skin: &HandSkin) -> (f32, Joint) {
    let model_from_node = skin.whole.world_from_nodes(Mat4::IDENTITY, &skin.bind);
    let at = |joint| Some((joint, model_from_node[skin.map.bone(joint)?].w_axis.truncate()));
    let finger = [Finger::Middle, Finger::Index, Finger::Ring, Finger::Little]
        .into_iter()
        .find(|finger| finger.phalanges().into_iter().any(|joint| at(joint).is_some()))
        .unwrap_or(Finger::Thumb);
    let joints = [Joint::Wrist].into_iter().chain(finger.phalanges()).chain([finger.tip()]);
    let path: Vec<(Joint, Vec3)> = joints.filter_map(at).collect();
    let length = path.windows(2).map(|pair| pair[0].1.distance(pair[1].1)).sum();
    (length, path.last().map_or(Joint::Wrist, |last| last.0))
}
