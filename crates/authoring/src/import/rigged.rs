//! Reads a model's hands as they stand and at the end of each animation.

use std::sync::Arc;

use gripwright_library::{AuthoredHold, AuthoredPose, Library, ModelRef};
use gripwright_model::{Model, Trs};
use gripwright_posing::HandModel;
use gripwright_runtime::Side;

use super::{Clip, PoseFile, batch::is_alike, naming};
use crate::{AssetCache, ResolveError};

pub(super) fn read(
    library: &Library,
    models: &AssetCache,
    source: &ModelRef,
) -> Result<PoseFile, ResolveError> {
    let model = models.model(source)?;
    let hands = hands_of(library, models, source)?;
    let read =
        |transforms: &[Trs]| hands.each_ref().map(|hand| placed(hand.as_deref()?, transforms));
    let stem = source.stem();
    let standing = Clip {
        title: naming::of_file(&stem),
        name: stem.clone(),
        hands: read(&model.node_transforms()),
        about: only(hands.each_ref().map(|hand| hand.as_deref().is_some_and(has_skin))),
    };
    let mut clips = Vec::new();
    let mut notes = Vec::new();
    for (index, animation) in model.animations.iter().enumerate() {
        let name = animation.name.clone();
        let hands = read(&model.animated_transforms(index, animation.duration()));
        if hands == [None; 2] {
            notes.push(format!("{name:?} is left out: its hand has no size in that pose."));
            continue;
        }
        let title = title(&model, &name, &stem);
        clips.push(Clip { about: about(&hands, &standing, &title), name, title, hands });
    }
    let standing = Some(standing).filter(|standing| standing.hands != [None; 2]);
    if standing.is_none() && clips.is_empty() {
        return Err(ResolveError::of(source, "its hand has no size in that pose"));
    }
    Ok(PoseFile { source: source.clone(), standing, clips, notes })
}

fn hands_of(
    library: &Library,
    models: &AssetCache,
    source: &ModelRef,
) -> Result<[Option<Arc<HandModel>>; 2], ResolveError> {
    let found = models.rigs_from(std::slice::from_ref(source));
    let mut hands = [None, None];
    for side in Side::ALL {
        let mut rigs = library.rigs.iter().chain(found.iter().flatten());
        let rig = rigs.find(|rig| rig.hand(side).is_some_and(|hand| hand.model == *source));
        hands[side as usize] = rig.map(|rig| models.hand(rig, side)).transpose()?;
    }
    match (found, hands) {
        (Err(error), [None, None]) => Err(error),
        (_, hands) => Ok(hands),
    }
}

fn placed(hand: &HandModel, transforms: &[Trs]) -> Option<AuthoredHold> {
    let (pose, world_from_palm) = hand.read(transforms);
    // The contacts are the file's own: a tracked hand's bones are not as long as its model's.
    let hand_pose = AuthoredPose::from_pose(&pose);
    let placed = AuthoredHold::capture(hand_pose.shape, world_from_palm, hand.anatomy());
    Some(AuthoredHold { hand_pose, ..placed }).filter(AuthoredHold::is_valid)
}

/// A baked hand of a whole body keeps the other hand's bones, but not its skin.
fn has_skin(hand: &HandModel) -> bool {
    hand.skin.cropped.primitives().any(|(_, primitive)| !primitive.triangles.is_empty())
}

fn title(model: &Model, animation: &str, stem: &str) -> String {
    let is_node = |name: &str| model.nodes.iter().any(|node| node.name == name);
    naming::of_animation(animation, is_node).unwrap_or_else(|| naming::of_file(stem))
}

/// The only hand whose fingers a clip moves. If it moves none, its name may say.
fn about(hands: &[Option<AuthoredHold>; 2], standing: &Clip, title: &str) -> Option<Side> {
    let moved = Side::ALL.map(|side| {
        hands[side as usize].is_some_and(|hand| {
            standing.hand(side).is_none_or(|still| !is_alike(&hand.hand_pose, &still.hand_pose))
        })
    });
    let named = naming::split_side(title).map(|(side, _)| side).filter(|_| moved == [false; 2]);
    only(moved).or(named).or(standing.about)
}

fn only(marked: [bool; 2]) -> Option<Side> {
    Side::ALL.into_iter().find(|&side| marked[side as usize] && !marked[side.other() as usize])
}
