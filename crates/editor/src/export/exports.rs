//! Exporting, and the choices that are remembered for each library.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use gripwright_authoring::{CheckFailure, GripTools, Job};
use gripwright_export::{Export, Format, Settings, model_warnings};
use gripwright_library::{Grip, Item, Library, Prop};
use gripwright_runtime::Id;
use serde::{Deserialize, Serialize};

use crate::{
    action::Action,
    context::editor_context::EditorContext,
    dialog::Dialog,
    editing::action::EditAction,
    export::action::ExportAction,
    files::{
        action::FileAction,
        browser::typed_path,
        request::{FileChoice, FilePurpose},
    },
    settings::file::SettingsFile,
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
    file: SettingsFile,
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
        Self { file: SettingsFile::of_user("exports.json"), ..Self::default() }
    }

    /// Another editor may have written to the file since.
    fn read(&mut self) {
        if let Some(saved) = self.file.read() {
            self.saved = saved;
        }
    }

    pub fn recall(&mut self, library: Option<&Path>) {
        self.read();
        self.last = library.and_then(|path| self.saved.get(&*path.to_string_lossy())).cloned();
    }

    fn remember(&mut self, library: Option<&Path>) {
        let (Some(library), Some(last)) = (library, self.last.clone()) else { return };
        self.read();
        self.saved.insert(library.to_string_lossy().into(), last);
        self.file.write(&self.saved);
    }

    pub fn apply(&mut self, cx: &mut EditorContext, action: ExportAction) {
        match action {
            ExportAction::Offer => {
                self.reset_draft(cx);
                cx.open_dialog(Dialog::Export);
            }
            ExportAction::Repeat => {
                self.reset_draft(cx);
                let is_rig_gone = self.draft.rig.is_some() && self.settings(cx).rig.is_none();
                if self.last.is_some() && !is_rig_gone {
                    self.export(cx);
                } else {
                    cx.open_dialog(Dialog::Export);
                }
            }
            ExportAction::PlaceChosen(path) => {
                *self.destination(cx) = path.display().to_string();
                cx.open_dialog(Dialog::Export);
            }
            ExportAction::Start => self.export(cx),
            ExportAction::Remember => self.remember(cx.session.path()),
        }
    }

    fn reset_draft(&mut self, cx: &EditorContext) {
        let rig = cx.session.further_rig().map(|rig| rig.id.0);
        // An engine may not read a prop's own file, and would have to be told its size.
        let first = || Choices { with_props: true, rig, ..Choices::default() };
        self.draft = self.last.clone().unwrap_or_else(first);
        self.replacing = None;
    }

    /// The draft's destination for its format, which at first is named after the library.
    pub fn destination(&mut self, cx: &EditorContext) -> &mut String {
        let name = cx.document_name();
        let format = self.draft.format;
        let first = match format.extension().filter(|_| !format.is_for_one_rig()) {
            Some(extension) => format!("{name}.{extension}"),
            None => format!("{name}-{}", format.name()),
        };
        self.draft.destinations.entry(format.name().into()).or_insert(first)
    }

    pub fn settings(&mut self, cx: &EditorContext) -> Settings {
        let beside = cx.session.path().and_then(Path::parent).unwrap_or(".".as_ref()).to_owned();
        let typed = beside.join(typed_path(self.destination(cx)));
        let mut output = std::path::absolute(&typed).unwrap_or(typed);
        let Choices { format, rig, with_props, webxr, with_schema, .. } = self.draft;
        if !format.is_folder(&output) && output.extension().is_none() && !output.is_dir() {
            output.set_extension(format.extension().unwrap_or_default());
        }
        let rig = rig.map(Id).filter(|&id| cx.library().rigs.iter().any(|rig| rig.id == id));
        Settings { format, output, rig, with_props, webxr, with_schema }
    }

    pub fn browse(&mut self, cx: &EditorContext) {
        let Settings { format, output, .. } = self.settings(cx);
        let pick = match format.extension().filter(|_| !format.is_folder(&output)) {
            Some(extension) => FileChoice::Save { stem: cx.document_name(), extension },
            None => FileChoice::Folder,
        };
        cx.send(FileAction::Ask(FilePurpose::Export(pick)));
    }

    /// Whether the draft may be written: it replaces no file but the last export, or the author has been
    /// asked already.
    pub fn may_export(&mut self, cx: &EditorContext) -> bool {
        let output = self.settings(cx).output;
        let format = self.draft.format.name();
        let typed = self.destination(cx).clone();
        let last = self.last.as_ref().filter(|last| last.format.name() == format);
        let is_own = last.is_some_and(|last| last.destinations.get(format) == Some(&typed));
        !output.is_file() || is_own || self.replacing.replace(output.clone()) == Some(output)
    }

    fn export(&mut self, cx: &mut EditorContext) {
        let settings = self.settings(cx);
        if cx.session.file().is_none() {
            // Saving the library must not move its export.
            *self.destination(cx) = settings.output.display().to_string();
        }
        self.last = Some(self.draft.clone());
        self.remember(cx.session.path());
        let library = cx.library().clone();
        let path = cx.session.path().map(Path::to_owned);
        let tools = cx.session.tools().clone();
        cx.start_job("Exporting", move |job| {
            let export = Export {
                library: &library,
                path: path.as_deref(),
                tools: &tools,
                settings: &settings,
                refits_first: false,
            };
            let mut warnings = failures(&library, &tools, job);
            let prepared = export.prepare();
            let of_models = model_warnings(&library, &tools.models, &settings);
            warnings.extend(of_models.into_iter().map(|note| format!("Note that {note}.")));
            if job.is_cancelled() {
                return Action::SetStatus("Cancelled.".into());
            }
            match prepared.and_then(|prepared| prepared.write()) {
                Ok(changes) => {
                    warnings.extend(changes.notes().map(|note| format!("{note}.")));
                    let status = format!("Exported {}: {changes}.", settings.output.display());
                    EditAction::Report { status, warnings }.into()
                }
                Err(error) => Action::error(error),
            }
        });
    }
}

/// The grips that have been found not to fit so far.
pub fn known_failures(cx: &EditorContext) -> Vec<String> {
    let line = |(prop, grip)| Some(failure_line(prop, grip, cx.checks().failure(grip)?));
    cx.library().grips().filter_map(line).collect()
}

fn failure_line(prop: &Prop, grip: &Grip, failure: &CheckFailure) -> String {
    format!("{} {failure}.", Item::Grip(prop, grip).name())
}

fn failures(library: &Library, tools: &GripTools, job: &Job) -> Vec<String> {
    let lines = job.map_in_parallel(&library.grips().collect::<Vec<_>>(), |&(prop, grip)| {
        Some(failure_line(prop, grip, &tools.failure(library, prop, grip)?))
    });
    let mut notes: Vec<String> = lines.into_iter().flatten().collect();
    if !notes.is_empty() {
        notes.push(
            "Grip > Refit all failing grips refits those on the hands that are shown.".into(),
        );
    }
    let without_grips = library.props.iter().filter(|prop| prop.grips.is_empty());
    let unread = without_grips.filter_map(|prop| tools.models.prop(prop).err());
    notes.extend(unread.map(|error| format!("{error}.")));
    notes.extend(
        tools.models.lost_nodes(library).into_iter().map(|lost| format!("Note that {lost}.")),
    );
    notes
}
