//! Bringing in poses from animated models and joint captures.

use std::{path::PathBuf, sync::Arc};

use gripwright_library::{AuthoredHold, Batch, Edit, Library, ModelRef, PoseFile, is_capture};
use gripwright_runtime::Side;

use super::Leaving;
use crate::{
    Editor,
    jobs::finish,
    panels::{Dialog, ImportChoice},
    viewport::View,
};

/// What [`PoseFile::read`] takes, for a file dialog.
pub const POSE_EXTENSIONS: &[&str] = &["glb", "gltf", "vrm", "fbx", "json", "jsonl"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ImportTarget {
    NewPose,
    Fingers,
    FingersAndPlace,
}

impl Editor {
    /// Asks what to take from one file. Of several, everything is taken.
    pub(crate) fn offer_import(&mut self, paths: Vec<PathBuf>) {
        let [path] = &paths[..] else { return self.import_files(paths) };
        let source = ModelRef::from_user(path);
        let (library, tools) = (self.library().clone(), self.tools.clone());
        self.start_job("Reading poses", move |_| {
            let read = PoseFile::read(&library, &tools.models, &source);
            finish(move |editor| match read {
                Err(error) => editor.show_error(error),
                Ok(file) => {
                    let choice = ImportChoice::new(Arc::new(file), editor.selection.side);
                    editor.dialog = Some(Dialog::Import(choice));
                }
            })
        });
    }

    /// Only its content tells a joint capture from a library that is called `NAME.json`.
    pub(crate) fn take_json(&mut self, first: PathBuf, all: Vec<PathBuf>) {
        self.start_job("Reading the file", move |_| {
            let is_capture = is_capture(&first);
            finish(move |editor| match is_capture {
                true => editor.import_files(all),
                false => editor.leave(Leaving::Open(first)),
            })
        });
    }

    fn import_files(&mut self, paths: Vec<PathBuf>) {
        let (library, tools) = (self.library().clone(), self.tools.clone());
        self.start_job("Importing poses", move |job| {
            let read = |path: &PathBuf| {
                PoseFile::read(&library, &tools.models, &ModelRef::from_user(path))
            };
            let (mut files, mut faults) = (Vec::new(), Vec::new());
            for outcome in job.through(&paths).map(read) {
                match outcome {
                    Ok(file) => files.push(file),
                    Err(error) => faults.push(error.to_string()),
                }
            }
            finish(move |editor| editor.import_all(&files, faults))
        });
    }

    /// Adds every pose of the files as one undo step.
    pub(crate) fn import_all(&mut self, files: &[PoseFile], mut remarks: Vec<String>) {
        if files.is_empty() {
            return self.show_error(remarks.join("\n\n"));
        }
        let (mut library, mut all) = (Library::clone(self.library()), Batch::default());
        for file in files {
            remarks.extend(file.remarks.iter().map(|it| format!("{}: {it}", file.source.stem())));
            match file.add_all(&mut library, None) {
                Ok(Batch { added, known }) => {
                    all.added.extend(added);
                    all.known.extend(known);
                }
                Err(error) => return self.show_error(format!("{}: {error}", file.source)),
            }
        }
        self.history.replace("import poses", library);
        self.refresh();
        all.added.iter().chain(&all.known).take(1).for_each(|&id| self.select(id));
        let poses = |count| if count == 1 { "1 pose".into() } else { format!("{count} poses") };
        let summary = match (all.added.len(), all.known.len()) {
            (added, 0) => format!("Added {}.", poses(added)),
            (added, known) => format!("Added {}. The library had {known} already.", poses(added)),
        };
        self.conclude(summary, remarks);
    }

    pub(crate) fn import(
        &mut self,
        side: Side,
        placed: AuthoredHold,
        name: String,
        target: ImportTarget,
    ) {
        match (target, self.subject()) {
            (ImportTarget::Fingers, Some(subject)) => {
                self.edit(subject.reshaped(placed.posture.on(subject.hand.anatomy())))
            }
            (ImportTarget::FingersAndPlace, Some(subject)) => {
                self.edit(Edit::SetPlaced { grip: subject.item, side, placed });
                self.show_side(side);
                self.viewport.wanted_view.get_or_insert(View::KeepInSight);
            }
            _ => self.edit(Edit::AddPose { name, side, posture: placed.posture }),
        }
    }
}
