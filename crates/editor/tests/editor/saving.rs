//! Files that change on disk, saves that fail, recovery and relinking.

use std::{
    fs,
    path::{Path, PathBuf},
};

use egui::{Event, Key, Modifiers, accesskit::Role, vec2};
use egui_kittest::kittest::Queryable;
use gripwright_library::{Edit, Library, ModelRef};
use tempfile::{TempDir, tempdir};

use crate::{Author, repository};

/// An author on a saved copy of the starter library.
fn with_file() -> (Author, TempDir, PathBuf) {
    let mut author = Author::new();
    let folder = tempdir().unwrap();
    let path = folder.path().join("a.grips.json");
    author.library().save(&path).unwrap();
    author.drop_files(std::slice::from_ref(&path));
    (author, folder, path)
}

/// Another program changes the file.
fn change(path: &Path) -> Library {
    let mut theirs = Library::open(path).unwrap();
    theirs.props.pop();
    theirs.save(path).unwrap();
    theirs
}

fn autosave(author: &mut Author, folder: &TempDir) {
    author.editor().autosave_in(folder.path().join("autosave"));
    author.settle();
}

fn next_author(folder: &TempDir) -> Author {
    let mut author = Author::new();
    autosave(&mut author, folder);
    author
}

#[test]
fn a_changed_file_is_asked_about_even_by_save_as_and_reloading_can_be_undone() {
    let (mut author, _folder, path) = with_file();
    author.type_number("Curl", "20");
    let ours = author.library();
    let theirs = change(&path);
    author.0.event(Event::WindowFocused(true));
    author.wait_until("a notice", |author| author.sees("Saving asks what to keep"));

    author.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::S);
    author.enter(&path.display().to_string());
    author.click("Replace");
    author.click("Reload");
    assert_eq!((&*author.library(), &Library::open(&path).unwrap()), (&theirs, &theirs));
    author.undo();
    assert_eq!(author.library(), ours);
}

#[test]
fn a_library_with_no_unsaved_edit_follows_its_file_when_the_author_comes_back() {
    let (mut author, _folder, path) = with_file();
    let theirs = change(&path);
    author.0.event(Event::WindowFocused(true));
    author.wait_until("the reload", |author| *author.library() == theirs);
}

#[test]
fn a_save_that_fails_keeps_the_work_open_and_offers_another_place() {
    let (mut author, folder, path) = with_file();
    let mut permissions = path.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&path, permissions).unwrap();
    author.type_number("Curl", "20");
    let edited = author.library();
    author.press(Modifiers::COMMAND, Key::N);
    author.click("Save");
    assert!(author.sees("read-only") && author.library() == edited);
    author.click("Save as…");
    author.enter(&folder.path().join("b").display().to_string());
    assert_eq!(Library::open(&folder.path().join("b.grips.json")).unwrap(), *edited);
    assert!(author.library().props.is_empty());
}

#[test]
fn work_on_the_starter_copy_is_recovered_as_it_was_before_a_drag_that_never_ended() {
    let folder = tempdir().unwrap();
    let mut author = next_author(&folder);
    author.type_number("Curl", "20");
    let edited = author.library();
    let slider = author.0.get_by_role_and_label(Role::Slider, "Curl");
    let middle = slider.rect().center();
    author.begin_drag(middle, vec2(30.0, 0.0));
    assert_ne!(author.library(), edited);
    drop(author);

    let mut author = next_author(&folder);
    assert!(author.sees("unsaved work on Untitled"));
    author.click("Later");
    autosave(&mut author, &folder);
    author.click("Recover");
    assert_eq!(author.library(), edited);
    author.press(Modifiers::COMMAND, Key::Q);
    author.click("Don't save");
    drop(author);
    assert!(!next_author(&folder).sees("unsaved work"));
}

#[test]
fn recovered_work_is_offered_when_its_library_opens_and_does_not_overwrite_a_later_change() {
    let (mut author, folder, path) = with_file();
    let mut other = next_author(&folder);
    autosave(&mut author, &folder);
    author.type_number("Curl", "20");
    let edited = author.library();
    drop(author);
    let theirs = change(&path);

    other.drop_files(std::slice::from_ref(&path));
    other.click("Recover");
    other.press(Modifiers::COMMAND, Key::S);
    assert_eq!(Library::open(&path).unwrap(), theirs);
    other.click("Overwrite the file");
    assert_eq!(Library::open(&path).unwrap(), *edited);
    drop(other);
    assert_eq!(folder.path().join("autosave").read_dir().unwrap().count(), 0);
}

#[test]
fn missing_models_are_listed_and_come_back_with_the_one_that_is_located_or_replaced() {
    let (mut author, _folder, path) = with_file();
    let root = path.canonicalize().unwrap().with_file_name("");
    fs::create_dir(root.join("new")).unwrap();
    let [lost, found] = ["old", "new"].map(|place| {
        let mut library = Library::clone(&author.library());
        for name in ["pistol", "mug"] {
            let file = |place| root.join(format!("{place}/{name}.glb"));
            fs::copy(repository(&format!("assets/{name}.glb")), file("new")).unwrap();
            let id = library.prop_named(name).unwrap().id;
            library.apply(Edit::SetPropModel(id, ModelRef::File(file(place)))).unwrap();
        }
        library
    });
    lost.save(&path).unwrap();
    author.drop_files(&[path]);
    assert!(author.sees("2 files are missing"));
    author.click("Locate mug.glb");
    author.enter(&root.join("new/mug.glb").display().to_string());
    assert_eq!(*author.library(), found);
    author.wait_until("the models", |author| author.sees("Fits:"));

    author.undo();
    author.menu("File", "Find missing files");
    author.click("Search a folder…");
    author.enter(&root.display().to_string());
    assert_eq!(*author.library(), found);

    author.undo();
    author.click("pistol");
    author.click("Replace model…");
    author.enter(&root.join("new/pistol.glb").display().to_string());
    assert_eq!(*author.library(), found);
}

#[test]
fn a_library_whose_file_was_deleted_is_unsaved_work() {
    let (mut author, _folder, path) = with_file();
    let library = author.library();
    fs::remove_file(&path).unwrap();
    author.0.event(Event::WindowFocused(true));
    author.wait_until("a notice", |author| author.sees("has been moved or deleted"));
    author.press(Modifiers::COMMAND, Key::N);
    author.click("Save");
    assert_eq!(Library::open(&path).unwrap(), *library);
}

#[test]
fn a_folder_that_moved_under_the_editor_is_made_again_only_by_choosing_it() {
    let mut author = Author::new();
    let folder = tempdir().unwrap();
    let [old, new] = ["old", "new"].map(|name| folder.path().join(name));
    let path = old.join("a.grips.json");
    let mut library = Library::clone(&author.library());
    fs::create_dir(&old).unwrap();
    fs::copy(repository("assets/mug.glb"), old.join("mug.glb")).unwrap();
    let mug = library.prop_named("mug").unwrap().id;
    library.apply(Edit::SetPropModel(mug, ModelRef::File(old.join("mug.glb")))).unwrap();
    library.save(&path).unwrap();
    author.drop_files(std::slice::from_ref(&path));
    author.type_number("Curl", "20");

    fs::rename(&old, &new).unwrap();
    author.wait_until("a notice", |author| author.sees("mug has gone"));
    author.press(Modifiers::COMMAND, Key::S);
    assert!(author.sees("folder has been moved") && !old.exists());
    author.click("Save as…");
    author.enter(&format!("\"{}\"", old.join("a.grips").display()));
    assert_eq!(Library::open(&path).unwrap(), *author.library());
    assert!(author.sees("1 file is missing"));
}
