//! Checks that span several records.

use std::{collections::HashSet, hash::Hash};

use gripwright_runtime::{
    Id, Side,
    internal::{MAX_PARTS, are_valid_parts},
};

use super::parse_error::ParseError;
use crate::{InputRole, Item, Library, Prop};

pub fn validate(library: &Library) -> Result<(), ParseError> {
    let handless = library.rigs.iter().position(|rig| rig.playing(Side::Right).is_none());
    if let Some(index) = handless.or(library.rigs.is_empty().then_some(0)) {
        let cause = "it needs a rig, and each rig a \"left\" or a \"right\" hand";
        return Err(ParseError::at(&format!("rigs/{index}"), cause));
    }
    if let Some(id) = repeated(library.ids(), |&id| id) {
        return Err(ParseError::at(
            &json_path(library, id, "id"),
            format!("two things have the id \"{id}\""),
        ));
    }
    validate_names(library)?;
    for behavior in &library.behaviors {
        behavior.check().map_err(|cause| {
            let cause = format!("in the behaviour {:?}, {cause}", behavior.name);
            ParseError::at(&json_path(library, behavior.id, "graph"), cause)
        })?;
    }
    for behavior in &library.characters {
        behavior.check().map_err(|cause| {
            let cause = format!("in the character {:?}, {cause}", behavior.name);
            ParseError::at(&json_path(library, behavior.id, "position_m"), cause)
        })?;
    }
    for prop in &library.props {
        validate_parts(prop).and_then(|()| validate_references(library, prop)).map_err(
            |(within, cause)| {
                let cause = format!("in the prop {:?}, {cause}", prop.name);
                ParseError::at(&json_path(library, prop.id, &within), cause)
            },
        )?;
    }
    for (role, id) in InputRole::ALL.into_iter().zip(library.input) {
        if library.poses.iter().all(|pose| pose.id != id) {
            let cause = format!("\"input\" names the pose \"{id}\", which is not among \"poses\"");
            return Err(ParseError::at(&format!("input/{}", role.key()), cause));
        }
    }
    Ok(())
}

fn validate_names(library: &Library) -> Result<(), ParseError> {
    let props = library.props.iter().map(|prop| (prop.id, ("props", None, &prop.name)));
    let items = library.items().map(|item| match item {
        Item::Pose(pose) => (pose.id, ("items", None, &pose.name)),
        Item::Grip(prop, grip) => (grip.id, ("items", Some(prop.id), &grip.name)),
    });
    let behaviors = library
        .behaviors
        .iter()
        .map(|behavior| (behavior.id, ("behaviours", None, &behavior.name)));
    let characters = library
        .characters
        .iter()
        .map(|character| (character.id, ("characters", None, &character.name)));
    match repeated(props.chain(items).chain(behaviors).chain(characters), |entry| entry.1) {
        Some((id, (kind, _, name))) => Err(ParseError::at(
            &json_path(library, id, "name"),
            format!("two {kind} are called {name:?}"),
        )),
        None => Ok(()),
    }
}

/// Gives the path within the prop, and the cause.
fn validate_parts(prop: &Prop) -> Result<(), (String, String)> {
    if prop.parts.len() > MAX_PARTS {
        return Err(("parts".into(), format!("there can be at most {MAX_PARTS} moving parts")));
    }
    if let Some((index, part)) = repeated(prop.parts.iter().enumerate(), |entry| &entry.1.node) {
        let cause = format!("two parts move the node {:?}", part.node);
        return Err((format!("parts/{index}/node"), cause));
    }
    for (index, part) in prop.parts.iter().enumerate() {
        if let Some(on) = part.on.as_ref().filter(|on| prop.part(on).is_none()) {
            return Err((format!("parts/{index}/on"), format!("{on:?} is not among \"parts\"")));
        }
    }
    if !are_valid_parts(&prop.part_entries()) {
        let cause = format!(
            "a part is on itself, or there are over {MAX_PARTS} with each that leans counted twice"
        );
        return Err(("parts".into(), cause));
    }
    for (index, grip) in prop.grips.iter().enumerate() {
        let layers =
            grip.layers.iter().enumerate().map(|(place, entry)| (Some(place), &entry.part));
        for (layer, node) in layers.chain([(None, &grip.part)]) {
            if let Some(node) = node.as_ref().filter(|node| prop.part(node).is_none()) {
                let within = layer.map_or(String::new(), |place| format!("layers/{place}/"));
                let cause = format!(
                    "the grip {:?} names {node:?}, which is not among \"parts\"",
                    grip.name
                );
                return Err((format!("grips/{index}/{within}part"), cause));
            }
        }
    }
    Ok(())
}

/// Checks each grip's partner and the rigs of its versions. Gives the path within the prop, and the
/// cause.
fn validate_references(library: &Library, prop: &Prop) -> Result<(), (String, String)> {
    for (index, grip) in prop.grips.iter().enumerate() {
        let name = &grip.name;
        if let Some(id) = grip.partner
            && prop.grip(id).is_none_or(|partner| partner.grab_settings.supports)
        {
            let cause = format!(
                "the grip {name:?} goes \"with\" \"{id}\", which must be a grip of this prop that is not a supporting one"
            );
            return Err((format!("grips/{index}/with"), cause));
        }
        for (place, version) in grip.versions.iter().enumerate() {
            if library.rigs[1..].iter().all(|rig| rig.id != version.rig) {
                let cause = format!(
                    "the grip {name:?} has a version for \"{}\", which must be one of the \"rigs\" after the first",
                    version.rig
                );
                return Err((format!("grips/{index}/versions/{place}/rig"), cause));
            }
        }
    }
    Ok(())
}

/// The first whose key an earlier one has.
fn repeated<T, K: Eq + Hash>(mut all: impl Iterator<Item = T>, key: impl Fn(&T) -> K) -> Option<T> {
    let mut seen = HashSet::new();
    all.find(|item| !seen.insert(key(item)))
}

/// The path to a key of the last item that has this id.
fn json_path(library: &Library, id: Id, key: &str) -> String {
    let mut found = String::new();
    let mut search = |list: &str, ids: Vec<Id>| {
        if let Some(index) = ids.iter().rposition(|&known| known == id) {
            found = format!("{list}/{index}/{key}");
        }
    };
    search("rigs", library.rigs.iter().map(|rig| rig.id).collect());
    search("poses", library.poses.iter().map(|pose| pose.id).collect());
    search("props", library.props.iter().map(|prop| prop.id).collect());
    for (index, prop) in library.props.iter().enumerate() {
        search(&format!("props/{index}/grips"), prop.grips.iter().map(|grip| grip.id).collect());
    }
    search("behaviors", library.behaviors.iter().map(|behavior| behavior.id).collect());
    search("characters", library.characters.iter().map(|character| character.id).collect());
    found
}
