//! A library into a pack's contents.

use gripwright_fit::parallel;
use gripwright_library::{Grip, Library, Prop, Rig};
use gripwright_locomotion::internal as locomotion;
use gripwright_runtime::{
    Pack, Side,
    internal::{ControllerEntry, GripEntry, LayerEntry, PackData, PoseEntry, PropEntry, RigEntry},
};

use super::behaviors::add_behaviors;
use crate::{AssetCache, CompileError, GripTools};

/// The pack that a game gets. The first rig plays the source grips, and each other listed rig its
/// own versions of them.
pub fn compile(library: &Library, tools: &GripTools) -> Result<PackData, CompileError> {
    let mut data = compile_for(library, tools, &library.rigs, |rig| rig.id != library.rig().id)?;

    add_behaviors(&mut data, library, &tools.models)?;
    Ok(data)
}

/// The pack that lists `rigs`, with refitted grips for those that `refits` picks.
pub fn compile_for(
    library: &Library,
    tools: &GripTools,
    rigs: &[Rig],
    refits: impl Fn(&Rig) -> bool,
) -> Result<PackData, CompileError> {
    let mut data = compile_plain(library, &tools.models, rigs)?;
    let masses = parallel::map_on_all_cores(&library.props, |prop| tools.mass(prop).ok());
    for (entry, mass) in data.props.iter_mut().zip(masses) {
        entry.mass = mass;
    }
    let rigs: Vec<&Rig> = rigs.iter().filter(|rig| refits(rig)).collect();
    let grips: Vec<_> = library.grips().collect();
    let played = parallel::map_on_all_cores(&grips, |(prop, grip)| {
        rigs.iter()
            .map(|rig| tools.played_grip(library, rig, prop, grip))
            .collect::<Result<Vec<_>, _>>()
    });
    let entries = data.props.iter_mut().flat_map(|prop| &mut prop.grips);
    for ((entry, (_, grip)), played) in entries.zip(grips).zip(played) {
        for (rig, played) in rigs.iter().zip(played?) {
            add_version(entry, rig, grip, &played);
        }
    }
    Ok(data)
}

/// Adds what differs on one rig to a grip's entry.
fn add_version(entry: &mut GripEntry, rig: &Rig, grip: &Grip, played: &Grip) {
    let holds = Side::ALL.map(|side| {
        played
            .placed(side)
            .filter(|&placed| Some(placed) != grip.placed(side))
            .map(|placed| placed.hold())
    });
    let layer_poses = |index| {
        Side::ALL.map(|side| {
            let hand_pose = played.layer_pose(side, index);
            hand_pose
                .filter(|_| hand_pose != grip.layer_pose(side, index))
                .map(|hand_pose| hand_pose.pose())
        })
    };
    let layers: Vec<_> = (0..grip.layers.len()).map(layer_poses).collect();
    if holds != [None; 2] || layers.iter().any(|poses| *poses != [None; 2]) {
        entry.fitted.push((rig.id, holds));
    }
    for (layer, poses) in
        entry.layers.iter_mut().zip(layers).filter(|(_, poses)| *poses != [None; 2])
    {
        layer.fitted.push((rig.id, poses));
    }
}

/// The pack that lists `rigs` and refits nothing. It needs no prop's model.
pub fn compile_plain(
    library: &Library,
    models: &AssetCache,
    rigs: &[Rig],
) -> Result<PackData, CompileError> {
    let poses = library.poses.iter().map(|pose| PoseEntry {
        id: pose.id,
        name: pose.name.clone(),
        sides: Side::ALL.map(|side| pose.hand_pose(side).pose()),
    });
    Ok(PackData {
        rigs: rigs.iter().map(|rig| rig_entry(rig, models)).collect::<Result<_, _>>()?,
        poses: poses.collect(),
        input: library
            .input
            .map(|id| library.poses.iter().position(|pose| pose.id == id).unwrap_or_default()),
        props: library.props.iter().map(|prop| prop_entry(prop)).collect(),
        controllers: library
            .controllers
            .iter()
            .map(|controller| ControllerEntry {
                profile: controller.profile.clone(),
                offsets: controller.offsets,
            })
            .collect(),
        sections: vec![(
            locomotion::SECTION,
            locomotion::to_bytes(library.locomotion.settings).into(),
        )],
    })
}

/// The pack as a game reads it from the file.
pub fn load(data: &PackData) -> Result<Pack, CompileError> {
    Ok(Pack::from_bytes(&data.to_bytes())?)
}

fn rig_entry(rig: &Rig, models: &AssetCache) -> Result<RigEntry, CompileError> {
    let mut entry = RigEntry { id: rig.id, name: rig.name.clone(), hands: [None, None] };
    for side in Side::ALL {
        let hand = models.hand(rig, side)?;
        let is_own = hand.skin.map.side == side;
        entry.hands[side as usize] = is_own.then(|| hand.rig.listed(&hand.skin.skeleton));
    }
    Ok(entry)
}

fn prop_entry(prop: &Prop) -> PropEntry {
    PropEntry {
        id: prop.id,
        name: prop.name.clone(),
        scale: prop.scale,
        prop_settings: prop.prop_settings(),
        mass: None,
        parts: prop.part_entries(),
        grips: prop.grips.iter().map(|grip| grip_entry(prop, grip)).collect(),
    }
}

fn grip_entry(prop: &Prop, grip: &Grip) -> GripEntry {
    let part = |node: &Option<String>| {
        prop.parts.iter().position(|part| Some(&part.node) == node.as_ref())
    };
    let layers = grip.layers.iter().enumerate().map(|(index, layer)| LayerEntry {
        name: layer.name.clone(),
        layer: layer.layer,
        part: part(&layer.part),
        sides: Side::ALL.map(|side| grip.layer_pose(side, index).map(|hand_pose| hand_pose.pose())),
        fitted: Vec::new(),
    });
    GripEntry {
        id: grip.id,
        name: grip.name.clone(),
        transition: grip.transition,
        sides: Side::ALL.map(|side| grip.placed(side).map(|placed| placed.hold())),
        fitted: Vec::new(),
        grab_settings: grip.grab_settings,
        part: part(&grip.part),
        surfaces: Side::ALL.map(|side| grip.surface(side)),
        layers: layers.collect(),
        aims: grip.aims.sides,
        partner: prop.grips.iter().position(|other| Some(other.id) == grip.partner),
    }
}
