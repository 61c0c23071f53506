//! Asking for files, and what is done with those that are chosen.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
    time::{Duration, Instant},
};

use gripwright_authoring::{PoseFile, SCRIPT_EXTENSION, Task, is_capture};
use gripwright_library::{EXTENSION, Edit, Library, ModelRef, RigHand};
use gripwright_model::EXTENSIONS;
use gripwright_runtime::{Id, Side};
use gripwright_stage::TAKE_EXTENSION;

use crate::{
    action::Action,
    behaviors::action::BehaviorAction,
    context::editor_context::EditorContext,
    dialog::{Dialog, ImportChoice},
    editing::action::EditAction,
    export::action::ExportAction,
    files::{
        action::FileAction,
        browser::Browser,
        request::{FileChoice, FilePurpose, FileRequest, Leaving},
    },
    takes::action::TakeAction,
};

/// Few cancel a dialog this fast. It is how a Linux desktop without a file chooser answers.
const NEVER_SHOWN: Duration = Duration::from_millis(1200);

/// What [`PoseFile::read`] takes.
const POSE_EXTENSIONS: &[&str] = &["glb", "gltf", "vrm", "fbx", "json", "jsonl"];

pub fn ask_for_file(cx: &EditorContext, purpose: FilePurpose) {
    let named = |extension: &'static str| FileChoice::Save { stem: cx.document_name(), extension };
    let (title, pick, extensions): (_, _, &[&str]) = match purpose {
        FilePurpose::Open => ("Open a library", FileChoice::One, &["json"]),
        FilePurpose::SaveAs(_) => ("Save the library", named(EXTENSION), &["json"]),
        FilePurpose::AddProps => ("Add props", FileChoice::Several, EXTENSIONS),
        FilePurpose::AddFolder => ("Add a folder of props", FileChoice::Folder, &[]),
        FilePurpose::AddHands => ("Add hands", FileChoice::Several, EXTENSIONS),
        FilePurpose::AddCharacter => {
            ("Add a character, with any files of its clips", FileChoice::Several, EXTENSIONS)
        }
        FilePurpose::AddClips(_) => ("Add clips", FileChoice::Several, EXTENSIONS),
        FilePurpose::NewScript(id) => {
            let name = cx.library().behavior(id).map_or("script", |behavior| &behavior.name);
            let stem = name.replace(|letter: char| !letter.is_alphanumeric(), "_");
            (
                "Write the script",
                FileChoice::Save { stem, extension: SCRIPT_EXTENSION },
                &[SCRIPT_EXTENSION],
            )
        }
        FilePurpose::ChooseScript(_) => ("Choose a script", FileChoice::One, &[SCRIPT_EXTENSION]),
        FilePurpose::ImportPose => ("Import poses", FileChoice::Several, POSE_EXTENSIONS),
        FilePurpose::OpenTake => ("Open a take", FileChoice::One, &[TAKE_EXTENSION]),
        FilePurpose::Record => ("Record a take", named(TAKE_EXTENSION), &[TAKE_EXTENSION]),
        FilePurpose::Export(ref pick) => ("Export to", pick.clone(), &[]),
        FilePurpose::RelinkProp(_)
        | FilePurpose::RelinkHand(..)
        | FilePurpose::RelinkCharacter(_) => ("Choose a model", FileChoice::One, EXTENSIONS),
        FilePurpose::Locate(ref file) => match file.extension() {
            Some(given) if given.eq_ignore_ascii_case(SCRIPT_EXTENSION) => {
                ("Locate the script", FileChoice::One, &[SCRIPT_EXTENSION])
            }
            _ => ("Locate the model", FileChoice::One, EXTENSIONS),
        },
        FilePurpose::SearchFolder => {
            ("Search a folder for the missing files", FileChoice::Folder, &[])
        }
    };
    let near = (last_model(cx)
        .filter(|_| matches!(purpose, FilePurpose::AddProps | FilePurpose::AddFolder)))
    .or(cx.session.path())
    .or(cx.recent.libraries.first().map(PathBuf::as_path))
    .and_then(Path::parent);
    let folder = near
        .filter(|folder| folder.is_dir())
        .map_or_else(|| std::env::current_dir().unwrap_or_default(), Path::to_owned);
    open_file_dialog(cx, FileRequest { purpose, title, pick, extensions, folder });
}

/// The file of the newest prop, or else of the hands. Further props are likely to lie beside it.
fn last_model(cx: &EditorContext) -> Option<&Path> {
    let library = cx.library();
    let hands = cx.session.shown_rig().playing(Side::Right).map(|(_, hand)| &hand.model);
    let mut models = library.props.iter().rev().map(|prop| &prop.model).chain(hands);
    models.find_map(|model| if let ModelRef::File(path) = model { Some(&**path) } else { None })
}

fn open_file_dialog(cx: &EditorContext, request: FileRequest) {
    // Without a window of our own there is nothing for the system's dialog to belong to.
    if cx.graphics.borrow().renderer.is_none() {
        return cx.open_dialog(Dialog::Files(Browser::new(request)));
    }
    let mut dialog =
        rfd::AsyncFileDialog::new().set_title(request.title).set_directory(&request.folder);
    if !request.extensions.is_empty() {
        dialog = dialog.add_filter(request.extensions.join(", "), request.extensions);
    }
    let dialog = dialog.set_file_name(request.file_name());
    let asked = Instant::now();
    cx.open_dialog(Dialog::SystemFiles);
    cx.spawn(move || {
        let one = |handle: Option<rfd::FileHandle>| handle.map(|handle| vec![handle]);
        let handles = match request.pick {
            FileChoice::One => one(pollster::block_on(dialog.pick_file())),
            FileChoice::Several => pollster::block_on(dialog.pick_files()),
            FileChoice::Folder => one(pollster::block_on(dialog.pick_folder())),
            FileChoice::Save { .. } => one(pollster::block_on(dialog.save_file())),
        };
        let never_shown = cfg!(all(unix, not(target_os = "macos")))
            && handles.is_none()
            && asked.elapsed() < NEVER_SHOWN;
        let paths: Vec<PathBuf> =
            handles.into_iter().flatten().map(|handle| handle.path().into()).collect();
        FileAction::SystemAnswered { request, paths, never_shown }
    });
}

pub fn system_answered(
    cx: &mut EditorContext,
    request: FileRequest,
    paths: &[PathBuf],
    never_shown: bool,
) {
    cx.dialog.take_if(|dialog| matches!(dialog, Dialog::SystemFiles));
    let completed: Vec<PathBuf> =
        paths.iter().map(|path| request.completed(path.clone())).collect();
    // The system asked about replacing the name as it was typed, and not as it was completed.
    match completed.first().filter(|path| completed != paths && path.exists()) {
        Some(path) => cx.open_dialog(Dialog::Files(Browser::replacing(request, path.clone()))),
        None if never_shown => cx.open_dialog(Dialog::Files(Browser::new(request))),
        None => cx.send(FileAction::Chosen(request.purpose, completed)),
    }
}

pub fn files_chosen(cx: &mut EditorContext, purpose: FilePurpose, paths: Vec<PathBuf>) {
    let Some(path) = paths.first().cloned() else {
        if matches!(purpose, FilePurpose::Export(_)) {
            cx.open_dialog(Dialog::Export);
        }
        return;
    };
    match lost_file(cx.library(), &purpose).map_or(purpose, FilePurpose::Locate) {
        FilePurpose::Locate(from) => cx.start(Task::Locate { from, to: path }),
        FilePurpose::SearchFolder => cx.start(Task::SearchFolder(path)),
        FilePurpose::Open => cx.send(FileAction::Leave(Leaving::Open(path))),
        FilePurpose::SaveAs(then) => cx.send(FileAction::SaveAs(path, then)),
        FilePurpose::AddProps | FilePurpose::AddFolder => {
            cx.start(Task::AddModels { paths, as_hands: Some(false) })
        }
        FilePurpose::AddHands => cx.start(Task::AddModels { paths, as_hands: Some(true) }),
        FilePurpose::AddCharacter => cx.start(Task::AddCharacter(paths)),
        FilePurpose::AddClips(character) => cx.start(Task::AddClips { character, paths }),
        FilePurpose::RelinkCharacter(character) => {
            cx.start(Task::ReplaceCharacterModel { character, path })
        }
        FilePurpose::NewScript(id) => cx.send(BehaviorAction::WriteScript(id, path)),
        FilePurpose::ChooseScript(id) => {
            cx.send(BehaviorAction::SetScript(id, Some(ModelRef::from_user(&path))))
        }
        FilePurpose::ImportPose if paths.len() > 1 => cx.start(Task::ImportPoses(paths)),
        FilePurpose::ImportPose => offer_poses(cx, ModelRef::from_user(&path)),
        FilePurpose::Export(_) => cx.send(ExportAction::PlaceChosen(path)),
        FilePurpose::OpenTake => cx.send(TakeAction::Open(path)),
        FilePurpose::Record => cx.send(TakeAction::Record(path)),
        FilePurpose::RelinkProp(id) => cx.edit(Edit::SetPropModel(id, ModelRef::from_user(&path))),
        FilePurpose::RelinkHand(id, side) => relink_hand(cx, id, side, ModelRef::from_user(&path)),
    }
}

/// The file that `purpose` would replace, if that is missing. Choosing another then says where it
/// went, for everything that refers to it.
fn lost_file(library: &Library, purpose: &FilePurpose) -> Option<PathBuf> {
    let model = match *purpose {
        FilePurpose::RelinkProp(id) => &library.prop(id)?.model,
        FilePurpose::RelinkHand(id, side) => {
            &library.rigs.iter().find(|rig| rig.id == id)?.hand(side)?.model
        }
        FilePurpose::RelinkCharacter(id) => &library.character(id)?.model,
        FilePurpose::ChooseScript(id) => library.behavior(id)?.script.as_ref()?,
        _ => return None,
    };
    match model {
        ModelRef::File(file) if !file.is_file() => Some(file.clone()),
        _ => None,
    }
}

fn relink_hand(cx: &EditorContext, id: Id, side: Side, model: ModelRef) {
    let Some(mut rig) = cx.library().rigs.iter().find(|rig| rig.id == id).cloned() else {
        return;
    };
    let Some((own_side, like)) = rig.playing(side) else { return };
    let bones = like.bones.clone().filter(|_| own_side == side);
    *rig.hand_mut(side) = Some(RigHand { model, bones, ..like.clone() });
    cx.edit(Edit::SetRig(rig));
}

/// Asks what to take from one file.
fn offer_poses(cx: &mut EditorContext, source: ModelRef) {
    let library = cx.library().clone();
    let tools = cx.session.tools().clone();
    let side = cx.selection.side;
    cx.start_job("Reading poses", move |_| {
        match PoseFile::read(&library, &tools.models, &source) {
            Ok(file) => {
                let clip = file.standing.is_none().then_some(0);
                Action::OpenDialog(Box::new(Dialog::Import(ImportChoice {
                    file: Arc::new(file),
                    clip,
                    side,
                })))
            }
            Err(error) => Action::error(error),
        }
    });
}

pub fn take_dropped(cx: &mut EditorContext, paths: Vec<PathBuf>) {
    let ending = |end: &str| {
        paths.iter().find(|path| path.to_string_lossy().to_lowercase().ends_with(end)).cloned()
    };
    if let Some(take) = ending(TAKE_EXTENSION) {
        cx.send(TakeAction::Open(take));
    } else if let Some(script) =
        ending(&format!(".{SCRIPT_EXTENSION}")).filter(|_| paths.len() == 1)
    {
        cx.send(BehaviorAction::DropScript(script));
    } else if let Some(library) = ending(EXTENSION) {
        cx.send(FileAction::Leave(Leaving::Open(library)));
    } else if let Some(json) = ending(".json").or_else(|| ending(".jsonl")) {
        // Only its content tells a joint capture from a library that is called `NAME.json`.
        cx.start_job("Reading the file", move |_| {
            if is_capture(&json) {
                EditAction::Run(Task::ImportPoses(paths).into()).into()
            } else {
                FileAction::Leave(Leaving::Open(json)).into()
            }
        });
    } else {
        cx.start(Task::AddModels { paths, as_hands: None });
    }
}
