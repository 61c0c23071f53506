//! Merges two edits of one library, as a git merge driver. docs/guide/teams.md has the rules.

mod references;
mod things;
mod values;

use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use things::{KINDS, Merger};
use values::{Three, items};

use crate::{Edit, EditError, Library, LibraryError, file, format, write_atomically};

/// A setting of the whole library that both sides changed. The library has ours.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SettingConflict {
    /// As in `tolerances/sink_mm`.
    pub setting: String,
    pub theirs: Value,
}

impl std::fmt::Display for SettingConflict {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { setting, theirs } = self;
        write!(
            f,
            "both sides changed {setting:?}; ours is in use, and theirs, {theirs}, is kept under \"conflicts\""
        )
    }
}

/// Writes the result over `ours`, in that file's own form, and names the conflicts. The files can lie
/// anywhere, since no path in them is followed. `base` is empty if both sides added the library.
pub fn merge_files(base: &Path, ours: &Path, theirs: &Path) -> Result<Vec<String>, LibraryError> {
    let failed = |path: &Path| {
        let path = path.to_owned();
        move |cause: String| LibraryError { path, cause }
    };
    let read = |path: &Path| {
        let bytes = file::read(path)
            .and_then(|bytes| bytes.ok_or("cannot read it: there is no such file".into()));
        bytes.map_err(failed(path))
    };
    let parse = |bytes: &[u8], path: &Path, side: &str| {
        Library::parse_bytes(bytes).map_err(|cause| {
            failed(path)(format!(
                "{side} cannot be read, so nothing is merged, and the library has none of their changes yet: {cause}"
            ))
        })
    };
    let [base_bytes, our_bytes, their_bytes] = [read(base)?, read(ours)?, read(theirs)?];
    let ancestor = (!base_bytes.trim_ascii().is_empty())
        .then(|| parse(&base_bytes, base, "the common ancestor"));
    let merged = merge(
        ancestor.transpose()?,
        parse(&our_bytes, ours, "our version")?,
        parse(&their_bytes, theirs, "their version")?,
    );
    let unmerged = |cause: String| {
        failed(ours)(format!("the two sides cannot be merged, and it is left as it is: {cause}"))
    };
    let (library, conflicts) = merged.map_err(unmerged)?;
    let bytes = format::rewritten(&our_bytes, &library).map_err(unmerged)?;
    if bytes != our_bytes {
        write_atomically(ours, &bytes)
            .map_err(|error| failed(ours)(format!("cannot save it: {error}")))?;
    }
    Ok(conflicts)
}

fn merge(
    mut base: Option<Library>,
    mut ours: Library,
    mut theirs: Library,
) -> Result<(Library, Vec<String>), String> {
    if let Some(base) = &mut base {
        agree_on_first_rig([base, &mut ours, &mut theirs]).map_err(|error| error.to_string())?;
        agree_on_sizes([base, &mut ours, &mut theirs]).map_err(|error| error.to_string())?;
    }
    let mut records =
        [base.as_ref().map_or(Ok(Value::Null), record)?, record(&ours)?, record(&theirs)?];
    let mut merger = Merger::new(&records);
    merger.separate_additions(&mut records);
    things::join_additions(&mut records);
    let lists = KINDS.map(|kind| {
        let merged = merger.merge_list(
            kind,
            "",
            records.each_ref().map(|library| items(library.get(kind.list))),
        );
        for library in records.iter_mut().filter_map(Value::as_object_mut) {
            library.shift_remove(kind.list);
        }
        (kind.list, merged)
    });
    let mut clashes = Vec::new();
    let settings =
        records.each_ref().map(|library| Some(library).filter(|library| library.is_object()));
    let mut merged = values::merge("", settings, &mut clashes).unwrap_or_default();
    for (key, list) in lists {
        merged[key] = list.into();
    }

    let mut library = Library::deserialize(merged).map_err(|error| error.to_string())?;
    let mut conflicts = merger.conflicts;
    conflicts.extend(references::restore(&mut library, [&ours, &theirs]));
    for clash in clashes.into_iter().filter(|clash| clash.path != "id") {
        let conflict = SettingConflict { setting: clash.path, theirs: clash.theirs };
        conflicts.push(conflict.to_string());
        library.conflicts.push(conflict);
    }
    Ok((library, conflicts))
}

/// With each layer's id, which the file leaves out until the layer is renamed.
fn record(library: &Library) -> Result<Value, String> {
    let mut record = serde_json::to_value(library).map_err(|error| error.to_string())?;
    for (index, prop) in library.props.iter().enumerate() {
        for (place, grip) in prop.grips.iter().enumerate() {
            for (number, layer) in grip.layers.iter().enumerate() {
                record["props"][index]["grips"][place]["layers"][number]["id"] =
                    layer.id.to_string().into();
            }
        }
    }
    Ok(record)
}

/// Another first rig turns every grip's versions round, so all three are given the same one.
fn agree_on_first_rig(libraries: Three<&mut Library>) -> Result<(), EditError> {
    let [base, ours, theirs] = libraries.each_ref().map(|library| library.rig());
    let first = if ours.id == base.id { theirs } else { ours }.clone();
    for library in libraries {
        if library.rig_by_id(first.id).is_none() {
            library.rigs.push(first.clone());
        }
        library.promote_corrections(first.id)?;
    }
    Ok(())
}

/// Resizing a prop moves its grips, so the other side's grips are moved in the same way.
fn agree_on_sizes(libraries: Three<&mut Library>) -> Result<(), EditError> {
    let ids: Vec<_> = libraries[0].props.iter().map(|prop| prop.id).collect();
    for id in ids {
        let props = libraries
            .each_ref()
            .map(|library| library.prop(id).map(|prop| (prop.scale, prop.model.clone())));
        let [Some(base), Some(ours), Some(theirs)] = props else { continue };
        let (unchanged, (scale, model)) = if ours.0 == base.0 {
            (1, theirs)
        } else if theirs.0 == base.0 {
            (2, ours)
        } else {
            continue;
        };
        // With another model, a new scale may only make up for other units.
        if scale != base.0 && model == base.1 {
            for index in [0, unchanged] {
                libraries[index].apply(Edit::SetPropScale(id, scale))?;
            }
        }
    }
    Ok(())
}
