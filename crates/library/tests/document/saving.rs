//! Backups, and files that something else has written.

use std::{fs, path::PathBuf};

use gripwright_library::{Edit, Library, LibraryFile, ModelRef, SaveError};
use tempfile::{TempDir, tempdir};

use crate::fixture::*;

fn saved() -> (TempDir, PathBuf, LibraryFile) {
    let folder = tempdir().expect("a folder");
    let path = folder.path().join("a.grips.json");
    let mut file = LibraryFile::unwritten(&path);
    file.save(&called("one")).expect("a save");
    (folder, path, file)
}

fn called(name: &str) -> Library {
    let (mut library, prop, _) = sample();
    library.apply(Edit::Rename(prop, name.into())).expect("a free name");
    library
}

fn names(folder: &TempDir) -> Vec<String> {
    let entries = folder.path().read_dir().expect("a folder").flatten();
    let mut names: Vec<_> =
        entries.map(|entry| entry.file_name().to_string_lossy().into()).collect();
    names.sort();
    names
}

#[test]
fn the_backup_is_the_save_before_the_last_that_changed_anything() {
    let (folder, path, mut file) = saved();
    assert_eq!(names(&folder), ["a.grips.json"]);
    file.save(&called("two")).unwrap();
    let second = fs::read(&path).unwrap();
    (0..2).for_each(|_| file.save(&called("three")).unwrap());
    assert_eq!(names(&folder), ["a.grips.json", "a.grips.json.bak"]);
    assert_eq!(fs::read(folder.path().join("a.grips.json.bak")).unwrap(), second);
}

#[test]
fn a_change_is_noticed_by_the_bytes_and_not_by_the_time_or_the_length() {
    let (folder, path, mut file) = saved();
    let ours = fs::read_to_string(&path).unwrap();
    let time = path.metadata().unwrap().modified();
    let theirs = ours.replace("\"one\"", "\"eno\"");
    fs::write(&path, &theirs).unwrap();
    fs::File::options().write(true).open(&path).unwrap().set_modified(time.unwrap()).unwrap();
    for mut file in [file.clone(), LibraryFile::unwritten(&path)] {
        assert!(file.has_changed());
        assert!(matches!(file.save(&called("two")), Err(SaveError::ChangedOnDisk(_))));
    }
    assert_eq!((fs::read_to_string(&path).unwrap(), names(&folder).len()), (theirs.clone(), 1));

    fs::write(&path, &ours).unwrap();
    file.save(&called("two")).unwrap();
    fs::write(&path, &theirs).unwrap();
    file.overwrite(&called("three")).unwrap();
    assert_eq!(Library::open(&path).unwrap(), called("three"));
    assert_eq!(fs::read_to_string(folder.path().join("a.grips.json.bak")).unwrap(), theirs);

    fs::remove_file(&path).unwrap();
    file.save(&called("four")).unwrap();
    assert_eq!(Library::open(&path).unwrap(), called("four"));
}

#[test]
fn of_saves_at_the_same_moment_none_undoes_another() {
    let (_folder, path, _) = saved();
    let add = |name: String| loop {
        let (mut file, mut library) = LibraryFile::open(&path).unwrap();
        let model = ModelRef::Builtin("mug@1".into());
        library.apply(Edit::AddProp { name: name.clone(), model, scale: 1.0 }).unwrap();
        match file.save(&library) {
            Err(SaveError::ChangedOnDisk(_)) => {}
            outcome => break outcome.unwrap(),
        }
    };
    std::thread::scope(|scope| {
        for writer in 0..4 {
            scope.spawn(move || (0..4).for_each(|count| add(format!("{writer} {count}"))));
        }
    });
    assert_eq!(Library::open(&path).unwrap().props.len(), 17);
}

#[test]
fn a_newer_file_is_not_even_overwritten_but_a_broken_one_is() {
    let (folder, path, mut file) = saved();
    let newer = text_of(&called("one")).replace("\"version\": 1", "\"version\": 2, \"novel\": []");
    fs::write(&path, &newer).unwrap();
    assert!(file.overwrite(&called("two")).unwrap_err().to_string().contains("version 2"));
    assert_eq!((fs::read_to_string(&path).unwrap(), names(&folder).len()), (newer, 1));

    fs::write(&path, "{ half").unwrap();
    file.overwrite(&called("two")).unwrap();
    assert_eq!(fs::read(folder.path().join("a.grips.json.bak")).unwrap(), b"{ half");
}

#[test]
fn a_backup_that_cannot_be_made_is_named_and_the_file_stays() {
    let (folder, path, mut file) = saved();
    fs::create_dir_all(folder.path().join("a.grips.json.bak/inner")).unwrap();
    assert!(file.save(&called("two")).unwrap_err().to_string().contains("a.grips.json.bak"));
    assert_eq!((Library::open(&path).unwrap(), names(&folder).len()), (called("one"), 2));
}

#[cfg(unix)]
#[test]
fn a_linked_library_stays_linked_and_its_backup_is_as_private_and_follows_no_link() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = tempdir().unwrap();
    let elsewhere = tempdir().unwrap();
    let [real, backup, other] =
        ["a.grips.json", "a.grips.json.bak", "other"].map(|name| folder.path().join(name));
    let link = elsewhere.path().join("a.grips.json");
    symlink(&real, &link).unwrap();
    let mut file = LibraryFile::unwritten(&link);
    file.save(&called("one")).unwrap();
    fs::set_permissions(&real, fs::Permissions::from_mode(0o600)).unwrap();
    fs::write(&other, "other").unwrap();
    symlink(&other, &backup).unwrap();

    file.save(&called("two")).unwrap();
    assert!(link.is_symlink() && names(&elsewhere).len() == 1);
    assert_eq!(Library::open(&real).unwrap(), called("two"));
    assert_eq!(fs::read(other).unwrap(), b"other");
    for path in [real, backup] {
        assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    }
}

#[test]
fn a_folder_that_was_moved_is_not_made_again() {
    let folder = tempdir().unwrap();
    let [old, new] = ["old", "new"].map(|name| folder.path().join(name));
    let mut file = LibraryFile::unwritten(&old.join("a.grips.json"));
    assert!(!file.is_gone());
    file.save(&called("one")).unwrap();
    fs::rename(&old, &new).unwrap();
    assert!(file.is_gone());
    assert!(file.save(&called("two")).unwrap_err().to_string().contains("folder has been moved"));
    assert_eq!(names(&folder), ["new"]);

    fs::rename(&new, &old).unwrap();
    file.save(&called("two")).unwrap();
}

#[cfg(unix)]
#[test]
fn a_path_that_would_be_read_as_another_is_neither_taken_nor_saved() {
    use std::{ffi::OsStr, os::unix::ffi::OsStrExt};

    use gripwright_library::{EditError, Move};

    let (folder, _, mut file) = saved();
    for name in [&b"a\\b"[..], b"a\tb", b"Kr\xfcg"] {
        let (mut library, prop, _) = sample();
        let odd = folder.path().join(OsStr::from_bytes(name));
        let model = ModelRef::File(odd.clone());
        let mut rig = library.rig().clone();
        rig.right.as_mut().unwrap().model = model.clone();
        for edit in [
            Edit::AddProp { name: "odd".into(), model: model.clone(), scale: 1.0 },
            Edit::SetPropModel(prop, model),
            Edit::SetRig(rig),
            Edit::Relink(vec![Move { from: "a.glb".into(), to: odd.clone() }]),
        ] {
            assert!(matches!(library.apply(edit), Err(EditError::BadPath(..))));
        }
        library.apply(Edit::SetPropModel(prop, ModelRef::File(odd.join("a.glb")))).unwrap();
        assert!(file.save(&library).unwrap_err().to_string().contains("cannot keep the path"));
    }
}
