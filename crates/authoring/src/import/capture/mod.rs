//! Joint captures in JSON, from WebXR or OpenXR.
//!
//! Neither standard has a file format, so every tool nests its joints in its own way. Hands are
//! therefore searched for, and the keys on the way to one give its name and side.

mod hand;
mod joint;
mod shape;

use std::path::Path;

use gripwright_library::ModelRef;
use gripwright_model::limits::{CAPTURE_BYTES, JSON_VALUES, check_json, shortened};
use gripwright_runtime::Side;
use serde_json::Value;

use self::hand::Captured;
use super::{Clip, PoseFile, naming};
use crate::ResolveError;

/// Words of keys that only hold data, and name no pose.
const CONTAINERS: &str = "pose poses joint joints hand hands frame frames data transform transforms \
    location locations bone bones capture captures gesture gestures skeleton matrices sample samples \
    recording tracking input inputs source sources position positions xr web";

/// More keys than this that are numbers are the times of a recording's frames.
const MAX_NUMBERED_POSES: usize = 30;

/// Whether a file holds captured hands, usable or not.
pub fn is_capture(path: &Path) -> bool {
    is_json(path) && parse(path).is_ok_and(|(document, _)| !search(&document).is_empty())
}

/// `None` for a model.
pub(super) fn read(source: &ModelRef) -> Result<Option<PoseFile>, ResolveError> {
    let path = match source {
        ModelRef::File(path) if is_json(path) => path,
        _ => return Ok(None),
    };
    let (document, is_cut) = parse(path).map_err(|cause| ResolveError::of(source, cause))?;
    if document[0]["asset"].is_object() {
        return Ok(None);
    }
    let mut file =
        PoseFile { source: source.clone(), standing: None, clips: Vec::new(), notes: Vec::new() };
    file.notes.extend(is_cut.then(|| "Its last line is cut off, and is left out.".into()));
    let mut faults = Vec::new();
    for take in search(&document) {
        let name = take.names.last().cloned().unwrap_or_else(|| source.stem());
        match take.clip(name.clone(), &mut file.notes) {
            Ok(clip) => file.clips.push(clip),
            Err(why) => faults.push((name, why)),
        }
    }
    if file.clips.is_empty() {
        const NONE: &str =
            "it holds no hand: expected the 25 WebXR or 26 OpenXR joints, by name or in order";
        return Err(ResolveError::of(source, faults.first().map_or(NONE, |fault| &fault.1)));
    }
    file.notes.extend(faults.iter().map(|(name, why)| format!("{name:?} is left out: {why}.")));
    Ok(Some(file))
}

fn is_json(path: &Path) -> bool {
    path.extension()
        .is_some_and(|it| ["json", "jsonl"].iter().any(|json| it.eq_ignore_ascii_case(json)))
}

/// A list of the file's values, since a log has one on each line, and whether its last line was
/// left out: a recorder that is stopped may not have finished it.
fn parse(path: &Path) -> Result<(Value, bool), String> {
    let text = gripwright_model::read_text(path, CAPTURE_BYTES).map_err(|why| why.to_string())?;
    check_json(&text).map_err(|why| why.to_string())?;
    let values = |text: &str| {
        let values = serde_json::Deserializer::from_str(text).into_iter::<Value>();
        values.take(JSON_VALUES.max).collect::<Result<Value, _>>()
    };
    let read = |text: &str| values(text).or_else(|e| values(&without_nan(text)).map_err(|_| e));
    read(&text).map(|whole| (whole, false)).or_else(|error| {
        let earlier = text.trim_end().rsplit_once('\n').and_then(|(lines, _)| read(lines).ok());
        let earlier = earlier.filter(|values| values.get(0).is_some());
        earlier.map(|values| (values, true)).ok_or_else(|| format!("its JSON is invalid: {error}"))
    })
}

/// Python writes `NaN` for a joint that was not tracked, though JSON has no such word.
fn without_nan(text: &str) -> String {
    let mut is_quoted = true;
    let parts = text.split_inclusive('"').scan(false, |was_escaped, part| {
        is_quoted ^= !std::mem::replace(was_escaped, part.ends_with("\\\""));
        Some(if is_quoted { part.to_owned() } else { part.replace("NaN", "null") })
    });
    parts.collect()
}

/// The hands under one name. More than one on a side are frames.
struct Take<'a> {
    names: Vec<String>,
    hands: Vec<(Option<Side>, &'a Value)>,
}

/// What the keys and labels around a value say of it.
#[derive(Clone, Default)]
struct Context {
    names: Vec<String>,
    side: Option<Side>,
}

impl Context {
    fn note(&mut self, text: &str) {
        match naming::split_side(text) {
            Some((side, rest)) if is_container(&rest) => self.side = Some(side),
            _ if is_container(text) => {}
            _ => self.names.push(shortened(text.trim()).to_owned()),
        }
    }
}

fn is_container(key: &str) -> bool {
    !key.contains(|c: char| c.is_numeric())
        && gripwright_model::lower_words(key)
            .all(|word| CONTAINERS.split(' ').any(|known| known == word))
}

fn search(document: &Value) -> Vec<Take<'_>> {
    let mut takes = Vec::new();
    search_in(document, Context::default(), &mut takes);
    takes
}

fn search_in<'a>(value: &'a Value, mut context: Context, takes: &mut Vec<Take<'a>>) {
    let label = |keys: [&str; 3]| keys.into_iter().find_map(|key| value[key].as_str());
    if let Some(name) = label(["name", "label", "gesture"]) {
        context.note(name);
    }
    let side = label(["handedness", "side", "hand"]).and_then(naming::split_side);
    context.side = side.map(|(side, _)| side).or(context.side);
    if Captured::is_in(value) {
        match takes.iter_mut().rfind(|take| take.names == context.names) {
            Some(take) => take.hands.push((context.side, value)),
            None => takes.push(Take { names: context.names, hands: vec![(context.side, value)] }),
        }
        return;
    }
    for item in value.as_array().into_iter().flatten().filter(|item| !item.is_number()) {
        search_in(item, context.clone(), takes);
    }
    let is_long = value.as_object().is_some_and(|members| members.len() > MAX_NUMBERED_POSES);
    for (key, member) in value.as_object().into_iter().flatten() {
        let mut inner = context.clone();
        if !(is_long && key.parse::<f64>().is_ok()) {
            inner.note(key);
        }
        search_in(member, inner, takes);
    }
}

impl Take<'_> {
    /// The last usable frame of each hand: tracking is often lost as a recording is stopped.
    fn clip(&self, name: String, notes: &mut Vec<String>) -> Result<Clip, String> {
        let mut hands = [None; 2];
        let mut fault = None;
        let mut note = |text: String| notes.extend((!notes.contains(&text)).then_some(text));
        for &(side, value) in self.hands.iter().rev() {
            if hands.iter().all(Option::is_some)
                || side.is_some_and(|it| hands[it as usize].is_some())
            {
                continue;
            }
            match Captured::read(value).and_then(|captured| shape::read(&captured, side)) {
                Ok(read) if hands[read.side as usize].is_none() => {
                    hands[read.side as usize] = Some(read.placed);
                    if let Some(text) = read.note {
                        note(text.into());
                    }
                }
                Ok(_) => {}
                Err(why) => fault = fault.or(Some(why)),
            }
        }
        match (hands.iter().flatten().count(), fault) {
            (0, Some(why)) => return Err(why),
            (used, Some(why)) if self.hands.len() == 2 && used == 1 => {
                note(format!("A hand of {name:?} is left out: {why}."));
            }
            (used, _) if used < self.hands.len() => {
                note(format!(
                    "{name:?} holds several frames; each hand's last usable one is read."
                ));
            }
            _ => {}
        }
        Ok(Clip { title: name.clone(), name, hands, about: None })
    }
}
