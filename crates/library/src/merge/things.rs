//! Merges the things that have ids. Where both sides changed one, theirs is kept as a copy.

use std::collections::{HashMap, HashSet};

use serde::de::DeserializeOwned;
use serde_json::Value;

use super::values::{self, Three, items, paired};
use crate::{Behavior, Character, FreePose, Grip, Prop, Rig, id_of_words, unused};

#[derive(Clone, Copy)]
pub struct Kind {
    /// The key of its list.
    pub list: &'static str,
    word: &'static str,
    is_valid: fn(&Value) -> bool,
}

fn is_valid<T: DeserializeOwned>(value: &Value) -> bool {
    T::deserialize(value).is_ok()
}

const GRIPS: Kind = Kind { list: "grips", word: "grip", is_valid: is_valid::<Grip> };
pub const KINDS: [Kind; 5] = [
    Kind { list: "rigs", word: "rig", is_valid: is_valid::<Rig> },
    Kind { list: "poses", word: "pose", is_valid: is_valid::<FreePose> },
    Kind { list: "props", word: "prop", is_valid: is_valid::<Prop> },
    Kind { list: "behaviors", word: "behaviour", is_valid: is_valid::<Behavior> },
    Kind { list: "characters", word: "character", is_valid: is_valid::<Character> },
];

/// The keys of a grip that its approval covers.
const HANDS: [&str; 3] = ["left", "right", "layers"];

fn text<'a>(thing: &'a Value, key: &str) -> &'a str {
    thing[key].as_str().unwrap_or_default()
}

fn by_id(library: &Value) -> HashMap<&str, &Value> {
    let things = KINDS.iter().flat_map(|kind| items(library.get(kind.list)));
    let things = things.flat_map(|thing| [thing].into_iter().chain(items(thing.get(GRIPS.list))));
    things.map(|thing| (text(thing, "id"), thing)).collect()
}

/// Changes an id, and each reference to it.
fn replace_id(value: &mut Value, old: &str, new: &str) {
    match value {
        Value::String(text) if text == old => *text = new.into(),
        Value::Array(items) => items.iter_mut().for_each(|item| replace_id(item, old, new)),
        Value::Object(members) => {
            let others = members.iter_mut().filter(|(key, _)| *key != "name");
            others.for_each(|(_, member)| replace_id(member, old, new));
        }
        _ => {}
    }
}

fn is_same_prop(ours: &Value, theirs: &Value) -> bool {
    ours.get(GRIPS.list).is_some() && ["model", "scale"].iter().all(|key| ours[key] == theirs[key])
}

/// Where both sides added the same thing under one name, gives theirs our id.
pub fn join_additions(libraries: &mut Three<Value>) {
    // First the props, and then the grips of those that are now one.
    for _ in 0..2 {
        let [base, ours, theirs] = libraries.each_ref().map(by_id);
        let top = KINDS.map(|kind| [1, 2].map(|side| items(libraries[side].get(kind.list))));
        let of_props = ours.iter().filter_map(|(id, prop)| {
            Some([prop, theirs.get(id)?].map(|prop| items(prop.get(GRIPS.list))))
        });
        let mut pairs = Vec::new();
        for [our_list, their_list] in top.into_iter().chain(of_props) {
            let is_only_on = |thing: &&Value, other: &HashMap<&str, &Value>| {
                !base.contains_key(text(thing, "id")) && !other.contains_key(text(thing, "id"))
            };
            for added in their_list.iter().filter(|thing| is_only_on(thing, &ours)) {
                let mut namesakes = our_list
                    .iter()
                    .filter(|thing| thing["name"] == added["name"] && is_only_on(thing, &theirs));
                let same = namesakes.find(|ours| {
                    let mut with_our_id = added.clone();
                    with_our_id["id"] = ours["id"].clone();
                    with_our_id == **ours || is_same_prop(ours, added)
                });
                pairs.extend(
                    same.map(|ours| [added, ours].map(|thing| text(thing, "id").to_owned())),
                );
            }
        }
        for [old, new] in &pairs {
            replace_id(&mut libraries[2], old, new);
        }
    }
}

pub struct Merger {
    ids: HashSet<String>,
    pub conflicts: Vec<String>,
}

impl Merger {
    pub fn new(libraries: &Three<Value>) -> Self {
        let ids = libraries.iter().flat_map(|library| by_id(library).into_keys().map(String::from));
        Self { ids: ids.collect(), conflicts: Vec::new() }
    }

    /// The same merge always gives the same ids.
    fn new_id(&mut self, old: &str) -> String {
        let ids =
            (0..).map(|number| id_of_words(&[old, "theirs", &number.to_string()]).to_string());
        ids.into_iter().find(|id| self.ids.insert(id.clone())).unwrap_or_default()
    }

    /// An id that was made from a name can have been given to a different thing on each side. Two props
    /// of one model and size are one thing.
    pub fn separate_additions(&mut self, libraries: &mut Three<Value>) {
        let [base, ours, theirs] = libraries.each_ref().map(by_id);
        let is_same = |ours: &Value, theirs: &Value| ours == theirs || is_same_prop(ours, theirs);
        let clashing = theirs.iter().filter(|&(id, theirs)| {
            !base.contains_key(id) && ours.get(id).is_some_and(|ours| !is_same(ours, theirs))
        });
        let mut clashing: Vec<String> = clashing.map(|(id, _)| (*id).into()).collect();
        // A grip goes with its prop, even if it is like ours.
        let grips = clashing.iter().flat_map(|id| items(theirs[id.as_str()].get(GRIPS.list)));
        let grips: Vec<String> = grips
            .map(|grip| text(grip, "id"))
            .filter(|id| ours.contains_key(id))
            .map(String::from)
            .collect();
        clashing.extend(grips);
        clashing.sort();
        clashing.dedup();
        for id in clashing {
            let new = self.new_id(&id);
            replace_id(&mut libraries[2], &id, &new);
        }
    }

    /// `within` is a prop's name and a slash, or nothing.
    pub fn merge_list(&mut self, kind: Kind, within: &str, lists: Three<&[Value]>) -> Vec<Value> {
        let mut merged = Vec::new();
        // For the id of each copy of theirs, the thing that it conflicts with.
        let mut copies = HashMap::new();
        for (_, versions) in paired(lists, "id") {
            match versions {
                [_, None, None] => {}
                [None, Some(added), None] | [None, None, Some(added)] => merged.push(added.clone()),
                [Some(base), Some(kept), None] | [Some(base), None, Some(kept)] => {
                    if kept != base {
                        let name = format!("{within}{}", text(kept, "name"));
                        self.conflicts.push(format!("the {} {name:?} was deleted on one side and changed on the other; it is kept", kind.word));
                        merged.push(kept.clone());
                    }
                }
                [base, Some(ours), Some(theirs)] => {
                    if let Some(thing) = self.merge_thing(kind, base, ours, theirs) {
                        merged.push(thing);
                        continue;
                    }
                    let copy = self.copy(theirs);
                    copies.insert(text(&copy, "id").to_owned(), ours);
                    // Our prop gets their grips too, so that deleting the copy loses none.
                    let mut kept = ours.clone();
                    if is_same_prop(ours, theirs) {
                        self.merge_grips(&mut kept, [base, Some(ours), Some(theirs)]);
                    }
                    merged.extend([kept, copy]);
                }
            }
        }
        // A support that they added was fitted to their hand.
        let is_ours = |thing: &Value| lists[1].iter().any(|ours| ours["id"] == thing["id"]);
        for (copy, ours) in &copies {
            let supports =
                merged.iter_mut().filter(|thing| thing["with"] == ours["id"] && !is_ours(thing));
            supports.for_each(|support| support["with"] = copy.as_str().into());
        }
        self.rename_theirs(kind, within, &mut merged, lists[1], &copies);
        merged
    }

    /// `None` if the two sides' changes do not go together.
    fn merge_thing(
        &mut self,
        kind: Kind,
        base: Option<&Value>,
        ours: &Value,
        theirs: &Value,
    ) -> Option<Value> {
        let versions = [base, Some(ours), Some(theirs)];
        if ours == theirs || base == Some(ours) || base == Some(theirs) {
            return values::merge("", versions, &mut Vec::new());
        }
        let without_grips = versions.map(|thing| {
            let mut members = thing?.as_object()?.clone();
            members.shift_remove(GRIPS.list);
            Some(Value::Object(members))
        });
        let mut clashes = Vec::new();
        let merged = values::merge("", without_grips.each_ref().map(Option::as_ref), &mut clashes);
        let mut merged = merged.filter(|merged| clashes.is_empty() && (kind.is_valid)(merged))?;
        if ours.get(GRIPS.list).is_some() {
            self.merge_grips(&mut merged, versions);
        }
        let approves = |side: &Value| {
            side["approved"] == true && HANDS.iter().all(|key| side[key] == merged[key])
        };
        let is_overruled = |side: &Value| {
            side["approved"] == true
                && base.is_none_or(|base| base["approved"] != true)
                && !approves(side)
        };
        if is_overruled(ours) || is_overruled(theirs) {
            return None;
        }
        if !approves(ours) && !approves(theirs) {
            merged.as_object_mut()?.shift_remove("approved");
        }
        Some(merged)
    }

    fn merge_grips(&mut self, prop: &mut Value, versions: Three<Option<&Value>>) {
        let within = format!("{}/", text(prop, "name"));
        let grips = versions.map(|prop| items(prop.and_then(|prop| prop.get(GRIPS.list))));
        prop[GRIPS.list] = self.merge_list(GRIPS, &within, grips).into();
    }

    fn copy(&mut self, thing: &Value) -> Value {
        let mut copy = thing.clone();
        for original in [thing].into_iter().chain(items(thing.get(GRIPS.list))) {
            let id = text(original, "id");
            replace_id(&mut copy, id, &self.new_id(id));
        }
        copy
    }

    /// Games ask for things by name, so in a clash it is always their thing that is renamed.
    fn rename_theirs(
        &mut self,
        kind: Kind,
        within: &str,
        merged: &mut [Value],
        ours: &[Value],
        copies: &HashMap<String, &Value>,
    ) {
        let our_names: HashMap<&str, &str> =
            ours.iter().map(|thing| (text(thing, "id"), text(thing, "name"))).collect();
        let is_ours =
            |thing: &Value| our_names.get(text(thing, "id")) == Some(&text(thing, "name"));
        let mut taken: HashSet<String> = merged
            .iter()
            .filter(|thing| is_ours(thing))
            .map(|thing| text(thing, "name").into())
            .collect();
        for thing in merged.iter_mut().filter(|thing| !is_ours(thing)) {
            let name = text(thing, "name").to_owned();
            let original = copies.get(text(thing, "id"));
            if taken.insert(name.clone()) && original.is_none() {
                continue;
            }
            let new = unused(&format!("{name} (theirs)"), |name| taken.contains(name));
            let old = original.map_or(&*name, |ours| text(ours, "name"));
            let word = kind.word;
            let [old_name, new_name] = [old, &new].map(|name| format!("{within}{name}"));
            self.conflicts.push(match original {
                Some(_) => format!("both sides changed the {word} {old_name:?}; theirs is kept as {new_name:?}"),
                None => format!("each side has a {word} of its own called {old_name:?}; theirs is now {new_name:?}"),
            });
            thing["name"] = new.clone().into();
            taken.insert(new);
        }
    }
}
