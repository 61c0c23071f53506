//! Takes the JSON and the binary chunk out of a .glb or .gltf file.

use std::collections::HashMap;

use serde_json::Value;

use super::Result;
use crate::{Blob, Cause, error::damaged, limits::check_json, text};

const MAX_CHUNKS: usize = 64;

pub(super) struct Container {
    pub json: Value,
    /// A GLB file's binary chunk.
    pub binary: Option<Blob>,
    /// The contents of large data URIs, by list and index. The JSON no longer has them.
    pub data: HashMap<(&'static str, usize), Blob>,
    /// Of the file.
    pub length: usize,
}

pub(super) fn open(file: &Blob) -> Result<Container> {
    let is_binary = *file.at_most(0, 4).read()? == *b"glTF";
    let (text, binary) = if is_binary { chunks(file)? } else { (file.clone(), None) };
    let bytes = text.read()?;
    let mut json = parse(&bytes)?;
    let mut data = HashMap::new();
    for list in ["buffers", "images"] {
        let entries = json.get_mut(list).and_then(Value::as_array_mut).into_iter().flatten();
        for (index, uri) in
            entries.enumerate().filter_map(|(index, entry)| Some((index, entry.get_mut("uri")?)))
        {
            if let Some(spelled) =
                uri.as_str().and_then(plain_base64).and_then(|part| text.find(&bytes, part))
            {
                data.insert((list, index), Blob::of_base64(spelled));
                *uri = "data:".into();
            }
        }
    }
    Ok(Container { json, binary, data, length: file.len() })
}

/// A data URI's text, if any part of it can be decoded alone.
fn plain_base64(uri: &str) -> Option<&[u8]> {
    let text =
        uri.strip_prefix("data:")?.split_once(";base64,")?.1.trim_end_matches('=').as_bytes();
    text.iter()
        .all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/'))
        .then_some(text)
}

fn parse(bytes: &[u8]) -> Result<Value> {
    let text = text::decode(bytes);
    let text = text::unpadded(&text);
    if !text.trim_start().starts_with('{') {
        return Err(Cause::Format("not a glTF, GLB or VRM file"));
    }
    check_json(text)?;
    let document: Value =
        serde_json::from_str(text).map_err(|error| damaged!("its JSON is invalid: {error}"))?;
    let version = match &document["asset"]["version"] {
        Value::Null if document["asset"].is_object() => "2".to_owned(),
        Value::Null => return Err(Cause::Format("JSON, but not glTF")),
        Value::String(version) => version.clone(),
        other => other.to_string(),
    };
    match version.trim().split('.').next() {
        Some("2") => Ok(document),
        Some("0" | "1") => Err(Cause::Format("glTF 1.0")),
        _ => Err(Cause::Format("an unknown version of glTF")),
    }
}

fn chunks(file: &Blob) -> Result<(Blob, Option<Blob>)> {
    let cut_short = || damaged!("it is cut short after {} bytes", file.len());
    let bytes = |at: usize| file.slice(at, 4)?.read().ok()?.first_chunk::<4>().copied();
    let word = |at: usize| Some(u32::from_le_bytes(bytes(at)?) as usize);
    match word(4).ok_or_else(cut_short)? {
        2 => {}
        1 => return Err(Cause::Format("glTF 1.0")),
        _ => return Err(Cause::Format("an unknown version of glTF")),
    }
    let end = word(8).ok_or_else(cut_short)?;
    let mut json = None;
    let mut binary = None;
    let mut at = 12;
    // The binary chunk is the second, and a file of empty chunks would take long to go through.
    for _ in 0..MAX_CHUNKS {
        let (true, Some(length), Some(kind)) =
            (at < end && binary.is_none(), word(at), bytes(at + 4))
        else {
            break;
        };
        let chunk = file.slice(at + 8, length).ok_or_else(cut_short)?;
        match &kind {
            b"JSON" => json = json.or(Some(chunk)),
            b"BIN\0" => binary = Some(chunk),
            _ => {}
        }
        at += 8 + length;
    }
    if binary.is_none() && end > file.len() {
        return Err(cut_short());
    }
    Ok((json.ok_or_else(|| damaged!("it has no JSON chunk"))?, binary))
}
