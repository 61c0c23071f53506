//! Exporting, and the choices that are remembered for each library.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use gripwright_authoring::GripTools;
use gripwright_export::{Export, Format, Settings, model_remarks};
use gripwright_library::{Grip, Item, Library, Prop};
use gripwright_runtime::Id;
use serde::{Deserialize, Serialize};

use crate::{
    Editor,
    actions::FilePurpose,
    checker::{CheckFailure, failure},
    file_dialog::{Pick, typed_path},
    jobs::{Job, finish},
    panels::Dialog,
};

/// What the export dialog holds.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Choices {
    pub format: Format,
    /// By the format's name, as typed. A relative path starts at the library's folder.
    destinations: BTreeMap<String, String>,
    pub rig: Option<u32>,
    pub with_props: bool,
    pub webxr: bool,
    pub with_schema: bool,
}

/// The default remembers nothing between runs.
#[derive(Default)]
pub struct Exports {
    file: Option<PathBuf>,
    /// Each library's last export, by its path.
    saved: BTreeMap<String, Choices>,
    /// The open library's last export.
    last: Option<Choices>,
    pub draft: Choices,
    /// The file that the dialog has asked about replacing.
    pub replacing: Option<PathBuf>,
}

impl Exports {
    pub fn of_user() -> Self {
        let file = dirs::config_dir().map(|folder| folder.join("gripwright").join("exports.json"));
        Self { file, ..Self::default() }
    }

    /// Another editor may have written to the file since.
    fn read(&mut self) {
        let bytes = self.file.as_ref().and_then(|file| std::fs::read(file).ok());
        if let Some(saved) = bytes.and_then(|bytes| serde_json::from_slice(&bytes).ok()) {
            self.saved = saved;
        }
    }

    pub fn recall(&mut self, library: Option<&Path>) {
        self.read();
        self.last = library.and_then(|path| self.saved.get(&*path.to_string_lossy())).cloned();
    }

    pub fn remember(&mut self, library: Option<&Path>) {
        let (Some(library), Some(last)) = (library, self.last.clone()) else { return };
        self.read();
        self.saved.insert(library.to_string_lossy().into(), last);
        if let (Some(file), Ok(bytes)) = (&self.file, serde_json::to_vec_pretty(&self.saved)) {
            // Settings that cannot be kept are no reason to trouble the author.
            gripwright_library::write_atomically(file, &bytes).ok();
        }
    }
}

impl Editor {
    pub(crate) fn offer_export(&mut self) {
        // An engine may not read a prop's own file, and would have to be told its size.
        let rig = self.further_rig().map(|rig| rig.id.0);
        let first = || Choices { with_props: true, rig, ..Choices::default() };
        self.exports.draft = self.exports.last.clone().unwrap_or_else(first);
        (self.dialog, self.exports.replacing) = (Some(Dialog::Export), None);
    }

    /// Asks instead if the library has not been exported, or the rig that it was exported for is gone.
    pub(crate) fn export_again(&mut self) {
        self.offer_export();
        let rig_is_gone = self.exports.draft.rig.is_some() && self.export_settings().rig.is_none();
        if self.exports.last.is_some() && !rig_is_gone {
            self.dialog = None;
            self.export();
        }
    }

    /// The draft's destination for its format, which at first is named after the library.
    pub(crate) fn export_destination(&mut self) -> &mut String {
        let (name, format) = (self.document_name(), self.exports.draft.format);
        let first = match format.extension().filter(|_| !format.is_for_one_rig()) {
            Some(extension) => format!("{name}.{extension}"),
            None => format!("{name}-{}", format.name()),
        };
        self.exports.draft.destinations.entry(format.name().into()).or_insert(first)
    }

    pub(crate) fn export_settings(&mut self) -> Settings {
        let beside = self.path().and_then(Path::parent).unwrap_or(".".as_ref()).to_owned();
        let typed = beside.join(typed_path(self.export_destination()));
        let mut output = std::path::absolute(&typed).unwrap_or(typed);
        let Choices { format, rig, with_props, webxr, with_schema, .. } = self.exports.draft;
        if !format.is_folder(&output) && output.extension().is_none() && !output.is_dir() {
            output.set_extension(format.extension().unwrap_or_default());
        }
        let rig = rig.map(Id).filter(|&id| self.library().rigs.iter().any(|rig| rig.id == id));
        Settings { format, output, rig, with_props, webxr, with_schema }
    }

    pub(crate) fn browse_for_export(&mut self) {
        let Settings { format, output, .. } = self.export_settings();
        let pick = match format.extension().filter(|_| !format.is_folder(&output)) {
            Some(extension) => Pick::Save { stem: self.document_name(), extension },
            None => Pick::Folder,
        };
        self.ask_for_file(FilePurpose::Export(pick));
    }

    /// Goes back to the export dialog, whether or not a place was chosen.
    pub(crate) fn export_place_chosen(&mut self, path: Option<&PathBuf>) {
        if let Some(path) = path {
            *self.export_destination() = path.display().to_string();
        }
        (self.dialog, self.dialog_is_new) = (Some(Dialog::Export), true);
    }

    /// Whether the draft may be written: it replaces no file but the last export, or the author has been
    /// asked already.
    pub(crate) fn may_export(&mut self) -> bool {
        let (output, format) = (self.export_settings().output, self.exports.draft.format.name());
        let typed = self.export_destination().clone();
        let last = self.exports.last.as_ref().filter(|last| last.format.name() == format);
        let is_own = last.is_some_and(|last| last.destinations.get(format) == Some(&typed));
        !output.is_file()
            || is_own
            || self.exports.replacing.replace(output.clone()) == Some(output)
    }

    /// Exports as the draft says.
    pub(crate) fn export(&mut self) {
        let settings = self.export_settings();
        if self.file.is_none() {
            // Saving the library must not move its export.
            *self.export_destination() = settings.output.display().to_string();
        }
        self.exports.last = Some(self.exports.draft.clone());
        self.exports.remember(self.file.as_ref().map(|file| file.path()));
        let (library, path, tools) =
            (self.library().clone(), self.path().map(Path::to_owned), self.tools.clone());
        self.start_job("Exporting", move |job| {
            let (library, tools, path) = (&*library, &*tools, path.as_deref());
            let export = Export { library, path, tools, settings: &settings, refits_first: false };
            let mut remarks = failures(library, tools, job);
            let prepared = export.prepare();
            let of_models = model_remarks(library, &tools.models, &settings);
            remarks.extend(of_models.into_iter().map(|remark| format!("Note that {remark}.")));
            if job.through(&[()]).next().is_none() {
                return finish(|_| ());
            }
            let written = prepared.and_then(|prepared| prepared.write());
            finish(move |editor| match written {
                Err(error) => editor.show_error(error),
                Ok(changes) => {
                    remarks.extend(changes.remarks().map(|remark| format!("{remark}.")));
                    let summary = format!("Exported {}: {changes}.", settings.output.display());
                    editor.conclude(summary, remarks);
                }
            })
        });
    }

    /// The grips that have been found not to fit so far.
    pub(crate) fn known_failures(&self) -> Vec<String> {
        let line = |(prop, grip)| Some(failure_line(prop, grip, self.checker.failure(grip)?));
        self.library().grips().filter_map(line).collect()
    }
}

fn failure_line(prop: &Prop, grip: &Grip, failure: &CheckFailure) -> String {
    format!("{} {failure}.", Item::Grip(prop, grip).name())
}

fn failures(library: &Library, tools: &GripTools, job: &Job) -> Vec<String> {
    let lines = job.map_in_parallel(&library.grips().collect::<Vec<_>>(), |&(prop, grip)| {
        Some(failure_line(prop, grip, &failure(tools, library, prop, grip)?))
    });
    let mut remarks: Vec<String> = lines.into_iter().flatten().collect();
    if !remarks.is_empty() {
        remarks.push(
            "Grip > Refit all failing grips refits those on the hands that are shown.".into(),
        );
    }
    let without_grips = library.props.iter().filter(|prop| prop.grips.is_empty());
    let unread = without_grips.filter_map(|prop| tools.models.prop(prop).err());
    remarks.extend(unread.map(|error| format!("{error}.")));
    remarks.extend(
        tools.models.lost_nodes(library).into_iter().map(|lost| format!("Note that {lost}.")),
    );
    remarks
}
