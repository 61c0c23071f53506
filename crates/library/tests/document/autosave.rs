//! Copies of unsaved work.

use std::{
    path::Path,
    sync::{Arc, mpsc},
};

use gripwright_library::{Autosave, LibraryFile};
use tempfile::tempdir;

use crate::{behaviors::staged, fixture::*};

fn start(folder: &Path) -> Autosave {
    Autosave::start(folder.into(), |error| panic!("{error}"))
}

#[test]
fn each_editors_last_state_is_left_behind_with_its_origin_unless_it_was_discarded() {
    let folder = tempdir().unwrap();
    let early = Arc::new(sample().0);
    let late = Arc::new(staged(&asset("mug")).0);
    let origin = LibraryFile::unwritten(&folder.path().join("a.grips.json"));
    let mut editors = [(); 3].map(|()| start(folder.path()));
    editors[0].keep(&early, Some(&origin));
    editors[0].keep(&late, Some(&origin));
    editors[1].keep(&early, None);
    editors[2].keep(&early, None);
    editors[2].discard();
    drop(editors);

    let orphans = start(folder.path()).orphans();
    let mut found: Vec<_> = orphans
        .iter()
        .map(|orphan| (orphan.origin.clone(), Arc::new(orphan.library().unwrap())))
        .collect();
    found.sort_by_key(|entry| entry.0.is_some());
    assert_eq!(found, [(None, early), (Some(origin), late)]);
}

#[test]
fn work_is_one_editors_at_a_time_and_is_there_until_it_is_discarded() {
    let folder = tempdir().unwrap();
    let library = Arc::new(sample().0);
    start(folder.path()).keep(&library, None);
    let [mut first, second] = [(); 2].map(|()| start(folder.path()));
    let orphan = first.orphans().pop().unwrap();
    assert!(second.orphans().is_empty());
    first.adopt(orphan, &library);
    assert!(second.orphans().is_empty());
    drop(first);

    let mut third = start(folder.path());
    third.adopt(second.orphans().pop().unwrap(), &library);
    third.discard();
    drop(third);
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

#[test]
fn a_copy_that_cannot_be_written_is_reported() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let (sender, reports) = mpsc::channel();
    let report = move |error| sender.send(error).unwrap();
    Autosave::start(file.path().join("autosave"), report).keep(&Arc::new(sample().0), None);
    assert!(reports.try_recv().unwrap().to_string().contains("cannot autosave"));
}

#[test]
fn a_copy_that_could_not_be_recovered_is_reported_and_leaves_the_last_one() {
    let folder = tempdir().unwrap();
    let good = Arc::new(sample().0);
    start(folder.path()).keep(&good, None);
    let mut bad = sample().0;
    let (sender, reports) = mpsc::channel();
    bad.rigs.clear();
    let mut editor =
        Autosave::start(folder.path().into(), move |error| sender.send(error).unwrap());
    editor.adopt(editor.orphans().pop().unwrap(), &good);
    editor.keep(&Arc::new(bad), None);
    drop(editor);
    assert!(reports.try_recv().unwrap().to_string().contains("cannot autosave"));
    assert_eq!(start(folder.path()).orphans()[0].library().unwrap(), *good);
}
