//! Brings back what one side deleted and the other has begun to use.

use std::sync::Arc;

use crate::{Library, Prop, unused};

/// Gives a conflict for each.
pub fn restore(merged: &mut Library, sides: [&Library; 2]) -> Vec<String> {
    let mut restored = Vec::new();
    for prop in merged.props.iter_mut().filter(|prop| !is_whole(prop)) {
        let versions: Vec<&Prop> = sides.iter().filter_map(|side| side.prop(prop.id)).collect();
        restore_in_prop(Arc::make_mut(prop), &versions, &mut restored);
    }
    let versions = merged.grips().flat_map(|(_, grip)| &grip.versions);
    for id in versions.map(|version| version.rig).collect::<Vec<_>>() {
        if let Some(rig) = sides
            .iter()
            .find_map(|side| side.rig_by_id(id))
            .filter(|_| merged.rig_by_id(id).is_none())
        {
            restored.push(format!("the rig {:?}", rig.name));
            merged.rigs.push(rig.clone());
        }
    }
    for id in merged.input {
        let poses = sides.iter().flat_map(|side| &side.poses);
        if let Some(pose) =
            poses.into_iter().find(|pose| pose.id == id).filter(|_| merged.item(id).is_none())
        {
            restored.push(format!("the pose {:?}", pose.name));
            let mut pose = pose.clone();
            Arc::make_mut(&mut pose).name =
                unused(&pose.name, |name| merged.poses.iter().any(|other| other.name == name));
            merged.poses.push(pose);
        }
    }
    restored
        .into_iter()
        .map(|what| {
            format!(
                "{what} was deleted or changed on one side and is used on the other; it is kept"
            )
        })
        .collect()
}

fn used_parts(prop: &Prop) -> impl Iterator<Item = &String> {
    let of_layers = prop.grips.iter().flat_map(|grip| &grip.layers).map(|layer| &layer.part);
    prop.grips
        .iter()
        .map(|grip| &grip.part)
        .chain(of_layers)
        .chain(prop.parts.iter().map(|part| &part.on))
        .flatten()
}

fn is_whole(prop: &Prop) -> bool {
    let mut partners = prop.grips.iter().filter_map(|grip| grip.partner);
    partners.all(|id| prop.grip(id).is_some_and(|partner| !partner.grab_settings.supports))
        && used_parts(prop).all(|node| prop.part(node).is_some())
}

fn restore_in_prop(prop: &mut Prop, sides: &[&Prop], restored: &mut Vec<String>) {
    for index in 0..prop.grips.len() {
        let Some(id) = prop.grips[index].partner else { continue };
        let leading =
            sides.iter().filter_map(|side| side.grip(id)).find(|grip| !grip.grab_settings.supports);
        let Some(leading) =
            leading.filter(|_| prop.grip(id).is_none_or(|grip| grip.grab_settings.supports))
        else {
            continue;
        };
        restored.push(format!("the grip {:?}", format!("{}/{}", prop.name, leading.name)));
        let mut partner = leading.clone();
        partner.name =
            unused(&partner.name, |name| prop.grips.iter().any(|grip| grip.name == name));
        if prop.grip(id).is_some() {
            partner.id = crate::id_of_words(&[&id.to_string(), &prop.grips[index].id.to_string()]);
            prop.grips[index].partner = Some(partner.id);
        }
        prop.grips.push(partner);
    }
    let lost_part = |prop: &Prop| {
        used_parts(prop)
            .filter(|node| prop.part(node).is_none())
            .find_map(|node| sides.iter().find_map(|side| side.part(node)))
    };
    while let Some(part) = lost_part(prop) {
        restored.push(format!("the moving part {:?} of {:?}", part.node, prop.name));
        prop.parts.push(part.clone());
    }
}
