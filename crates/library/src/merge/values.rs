//! A three-way merge of a library's records as JSON.

use std::collections::{HashMap, HashSet};

use serde_json::{Map, Value};

/// The common ancestor's, ours and theirs.
pub type Three<T> = [T; 3];

/// Where both sides changed one value, and what theirs is.
pub struct Clash {
    pub path: String,
    pub theirs: Value,
}

/// What tells the items of a list apart, in the order in which they are looked for.
const ITEM_KEYS: [&str; 6] = ["id", "rig", "node", "profile", "bone", "name"];
/// A record with one of these is one thing: a hand, an aim, a plane, an offset or a moving part.
const WHOLE_RECORDS: [&str; 6] =
    ["joints_deg", "forward", "normal", "rotation", "pivot_m", "on_prop"];
/// Lists in no order, whose items are only added and removed.
const SETS: [&str; 3] = ["left_out", "taken_back", "conflicts"];
/// Records that are left unwritten while all of their members are.
const OPTIONAL_RECORDS: [&str; 2] = ["settings", "locomotion"];

/// `None` is a value that is absent. At a clash, ours is kept.
pub fn merge(path: &str, values: Three<Option<&Value>>, clashes: &mut Vec<Clash>) -> Option<Value> {
    let [base, ours, theirs] = values;
    if ours == theirs || theirs == base {
        return ours.cloned();
    }
    if ours == base {
        return theirs.cloned();
    }
    let name = path.rsplit('/').next().unwrap_or(path);
    let is_record = |value: &Option<&Value>| match value {
        Some(Value::Object(members)) => !WHOLE_RECORDS.iter().any(|key| members.contains_key(*key)),
        Some(_) => false,
        None => OPTIONAL_RECORDS.contains(&name),
    };
    if values[1..].iter().all(is_record) {
        return Some(merge_records(path, values, clashes));
    }
    if values.iter().flatten().all(|value| value.is_array()) {
        let lists = values.map(items);
        if SETS.contains(&name) {
            let is_kept = |name: &&Value| {
                let [base, ours, theirs] = lists.map(|list| list.contains(name));
                if base { ours && theirs } else { true }
            };
            let added = lists[2].iter().filter(|name| !lists[1].contains(name));
            return Some(lists[1].iter().chain(added).filter(is_kept).cloned().collect());
        }
        if let Some(key) = item_key(lists) {
            let merged = paired(lists, key).into_iter().filter_map(|(name, items)| {
                merge(&format!("{path}/{}", name.replace('/', " ")), items, clashes)
            });
            return Some(merged.collect());
        }
    }
    clashes.push(Clash {
        path: path.trim_start_matches('/').into(),
        theirs: theirs.cloned().unwrap_or_default(),
    });
    ours.cloned()
}

fn merge_records(path: &str, records: Three<Option<&Value>>, clashes: &mut Vec<Clash>) -> Value {
    let mut merged = Map::new();
    let mut seen = HashSet::new();
    let keys = records[1..].iter().filter_map(|record| (*record)?.as_object()).flat_map(Map::keys);
    for key in keys.filter(|key| seen.insert(*key)) {
        let value =
            merge(&format!("{path}/{key}"), records.map(|record| record?.get(key)), clashes);
        merged.extend(value.map(|value| (key.clone(), value)));
    }
    merged.into()
}

pub fn items(list: Option<&Value>) -> &[Value] {
    list.and_then(Value::as_array).map_or(&[], Vec::as_slice)
}

fn item_key(lists: Three<&[Value]>) -> Option<&'static str> {
    ITEM_KEYS.into_iter().find(|key| {
        lists.iter().all(|list| {
            let mut seen = HashSet::new();
            list.iter().all(|item| item[key].as_str().is_some_and(|name| seen.insert(name)))
        })
    })
}

/// Each item that either side has, as all three have it. The order is ours, unless only they changed it.
pub fn paired<'a>(
    lists: Three<&'a [Value]>,
    key: &str,
) -> Vec<(&'a str, Three<Option<&'a Value>>)> {
    let name = |item: &'a Value| item[key].as_str().unwrap_or_default();
    let by_name =
        lists.map(|list| list.iter().map(|item| (name(item), item)).collect::<HashMap<_, _>>());
    let [base, ours, theirs] = lists.map(|list| {
        list.iter()
            .map(name)
            .filter(|name| by_name.iter().all(|all| all.contains_key(name)))
            .collect::<Vec<_>>()
    });
    let [first, second] =
        if ours == base && theirs != base { [lists[2], lists[1]] } else { [lists[1], lists[2]] };
    let mut seen = HashSet::new();
    let names = first.iter().chain(second).map(name).filter(|name| seen.insert(*name));
    names.map(|name| (name, by_name.each_ref().map(|all| all.get(name).copied()))).collect()
}
