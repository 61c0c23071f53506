//! Finding what a command's arguments name in its library.

use anyhow::{Error, Result, anyhow, bail};
use gripwright_authoring::Session;
use gripwright_library::{Grip, Item, ItemName, Prop, Rig};

pub fn item<'a>(session: &'a Session, name: &ItemName) -> Result<Item<'a>> {
    let library = session.library();
    let kind = if name.prop.is_some() { "grip" } else { "pose" };
    let known = library.items().map(|item| item.name().to_string());
    library
        .item_named(name)
        .ok_or_else(|| not_found(session, &format!("{kind} called \"{name}\""), known))
}

pub fn grip<'a>(session: &'a Session, name: &ItemName) -> Result<(&'a Prop, &'a Grip)> {
    match item(session, name)? {
        Item::Grip(prop, grip) => Ok((prop, grip)),
        Item::Pose(_) => bail!("{name} is a free pose, and not a grip"),
    }
}

/// With no name, the first.
pub fn rig<'a>(session: &'a Session, name: Option<&str>) -> Result<&'a Rig> {
    let library = session.library();
    let Some(name) = name else { return Ok(library.rig()) };
    let known = library.rigs.iter().map(|rig| rig.name.clone());
    library
        .rigs
        .iter()
        .find(|rig| rig.name == name)
        .ok_or_else(|| not_found(session, &format!("rig called {name:?}"), known))
}

pub fn prop<'a>(session: &'a Session, name: &str) -> Result<&'a Prop> {
    let library = session.library();
    let known = library.props.iter().map(|prop| prop.name.clone());
    library
        .prop_named(name)
        .ok_or_else(|| not_found(session, &format!("prop called {name:?}"), known))
}

fn not_found(session: &Session, what: &str, known: impl Iterator<Item = String>) -> Error {
    let file = session.path().map(|path| format!("{}: ", path.display())).unwrap_or_default();
    anyhow!("{file}there is no {what}; it holds {}", listed(known))
}

/// The first few of some names, for a message.
pub fn listed(names: impl Iterator<Item = String>) -> String {
    const SHOWN: usize = 12;
    let names: Vec<String> = names.map(|name| format!("\"{name}\"")).collect();
    match names.len() {
        0 => "none".into(),
        count if count > SHOWN => {
            format!("{} and {} more", names[..SHOWN].join(", "), count - SHOWN)
        }
        _ => names.join(", "),
    }
}
