//! The owner of an open library, as its clients use it.

use std::{
    fs,
    sync::{Arc, mpsc},
};

use glam::Vec3;
use gripwright_authoring::{
    AssetCache, Command, CommandError, FileChange, Focus, GripTools, Session, SessionEvent, Task,
};
use gripwright_fit::Request;
use gripwright_library::{
    Edit, Item, Library, LibraryFile, ModelRef, Rig, SaveError, VersionState,
};
use gripwright_model::{Model, Plane, Trs};
use gripwright_runtime::{Id, Side};
use tempfile::{TempDir, tempdir};

use crate::fixture::{add, asset};

/// A saved library with our hands, and a ball that has a file of its own and no grip.
fn open() -> (TempDir, Session, Id) {
    let folder = tempdir().unwrap();
    let models = AssetCache::new(&[]);
    let hands = ["hand-left", "hand-right"].map(|name| ModelRef::File(asset(name)));
    let mut library = Library::new(models.rigs_from(&hands).unwrap().remove(0));
    let ball = folder.path().join("ball.glb");
    fs::copy(asset("ball"), &ball).unwrap();
    let prop = add(
        &mut library,
        Edit::AddProp { name: "ball".into(), model: ModelRef::File(ball), scale: 1.0 },
    );
    let path = folder.path().join("game.grips.json");
    library.save(&path).unwrap();
    let session = Session::open(GripTools::new(AssetCache::new(&[])), &path).unwrap();
    (folder, session, prop)
}

fn add_grip(prop: Id) -> Command {
    Task::AddGrip { prop, request: Request::new(Side::Right) }.into()
}

#[test]
fn editing_and_saving_read_no_model() {
    let (_folder, mut session, prop) = open();
    session.run(Edit::Rename(prop, "orb".into()).into()).unwrap();
    session.save().unwrap();
    assert!(Library::open(session.path().unwrap()).unwrap().prop_named("orb").is_some());
    assert!(!session.history().is_unsaved());
    assert!(session.library().models().all(|model| !session.tools().models.is_read(model)));
}

#[test]
fn a_task_is_one_undo_step_and_the_snapshot_follows_it() {
    let (_folder, mut session, prop) = open();
    let grip = session.run_and_wait(add_grip(prop)).unwrap().item.unwrap();
    let snapshot = session.snapshot().unwrap();
    assert!(snapshot.can_undo && snapshot.compiled.pack.grip_by_id(grip).is_some());

    assert_eq!(session.run_and_wait(Command::Undo).unwrap().status, "Undid the add grip.");
    let snapshot = session.snapshot().unwrap();
    assert!(!snapshot.can_undo && snapshot.can_redo);
    assert!(snapshot.compiled.pack.grip_by_id(grip).is_none());
}

#[test]
fn an_edit_is_refused_during_a_task_and_a_cancelled_task_changes_nothing() {
    let (_folder, session, prop) = open();
    let (sender, woken) = mpsc::channel();
    let mut session = session.with_waker(move || _ = sender.send(()));
    let before = session.library().clone();
    assert!(session.run(add_grip(prop)).unwrap().is_none());
    let refused = session.run(Edit::Rename(prop, "orb".into()).into());
    assert!(matches!(refused, Err(CommandError::Busy("Fitting"))));

    session.cancel_job();
    woken.recv().unwrap();
    assert!(session.wait().is_empty());
    assert!(Arc::ptr_eq(&before, session.library()));
}

#[test]
fn a_job_that_panics_is_reported_and_the_session_goes_on() {
    let (_folder, mut session, prop) = open();
    session.start_job("Exporting", |_| panic!("a fault"), drop::<()>).unwrap();
    let events = session.wait();
    assert!(matches!(events[..], [SessionEvent::JobFailed(CommandError::Panicked("Exporting"))]));
    session.wait();
    assert!(session.run_and_wait(add_grip(prop)).is_ok());
}

#[test]
fn an_edit_on_a_further_rig_becomes_its_version_and_leaves_the_source() {
    let (_folder, mut session, prop) = open();
    let id = session.run_and_wait(add_grip(prop)).unwrap().item.unwrap();
    let mut larger = Rig { name: "larger".into(), ..session.library().rig().clone() };
    for hand in [&mut larger.left, &mut larger.right].into_iter().flatten() {
        hand.scale = 1.1;
    }
    let rig = session.run_and_wait(Edit::AddRig(larger).into()).unwrap().item.unwrap();
    let grip = |library: &Library| match library.item(id) {
        Some(Item::Grip(_, grip)) => grip.clone(),
        _ => panic!("the grip is gone"),
    };
    let source = grip(session.library()).placed(Side::Right).unwrap();
    let mut placed = source;
    placed.prop_from_palm.position.y += 0.01;
    let edit = Command::from(Edit::SetPlaced { grip: id, side: Side::Right, placed });

    session.show_rig(rig);
    assert!(matches!(session.run(edit.clone()), Err(CommandError::Refitting(_))));
    session.wait();
    session.run_and_wait(edit).unwrap();
    assert_eq!(grip(session.library()).placed(Side::Right), Some(source));
    assert_eq!(grip(session.library()).version_state(rig), VersionState::Corrected);
    let shown = grip(&session.snapshot().unwrap().library).placed(Side::Right).unwrap();
    assert!(shown.prop_from_palm.position.distance(placed.prop_from_palm.position) < 1e-4);
}

#[test]
fn each_change_on_disk_is_reported_once() {
    let (folder, mut session, prop) = open();
    session.wait();
    assert_eq!(session.look_for_changed_files(), None);
    let file = folder.path().join("ball.glb");
    let model = session.library().prop(prop).unwrap().model.clone();
    let size = |session: &mut Session| {
        session.wait();
        Some(session.compiled()?.prop_model(prop)?.longest_side())
    };
    let before = size(&mut session).unwrap();

    fs::copy(asset("sword"), &file).unwrap();
    assert_eq!(session.look_for_changed_files(), Some(FileChange::Reloaded(model.clone())));
    assert!(size(&mut session).unwrap() > 2.0 * before);
    fs::write(&file, "damaged").unwrap();
    assert_eq!(session.look_for_changed_files(), Some(FileChange::Unreadable(model.clone())));
    fs::remove_file(&file).unwrap();
    assert_eq!(session.look_for_changed_files(), Some(FileChange::Gone(model)));
    assert_eq!(size(&mut session), None);

    let path = session.path().unwrap().to_owned();
    fs::write(&path, "theirs").unwrap();
    assert_eq!(session.look_for_changed_files(), Some(FileChange::Library(path)));
    assert_eq!(session.look_for_changed_files(), None);
}

#[test]
fn an_edit_during_a_save_stays_unsaved_and_another_writer_stops_the_next() {
    let (_folder, mut session, prop) = open();
    let file = |session: &Session| LibraryFile::clone(session.file().unwrap());
    session.run(Edit::Rename(prop, "orb".into()).into()).unwrap();
    session.start_save(file(&session), false);
    session.run(Edit::Rename(prop, "sphere".into()).into()).unwrap();
    assert!(matches!(session.wait()[..], [SessionEvent::Saved(Ok(None))]));
    assert!(session.history().is_unsaved());
    assert!(Library::open(session.path().unwrap()).unwrap().prop_named("orb").is_some());

    fs::write(session.path().unwrap(), "theirs").unwrap();
    session.start_save(file(&session), false);
    assert!(matches!(session.wait()[..], [SessionEvent::Saved(Err(SaveError::ChangedOnDisk(_)))]));
    assert_eq!(fs::read_to_string(session.path().unwrap()).unwrap(), "theirs");
}

#[test]
fn a_hand_that_could_not_be_read_is_compiled_once_its_file_is_repaired() {
    let folder = tempdir().unwrap();
    let file = folder.path().join("hand.glb");
    fs::copy(asset("hand-right"), &file).unwrap();
    let rigs = AssetCache::new(&[]).rigs_from(&[ModelRef::File(file.clone())]);
    let library = Library::new(rigs.unwrap().remove(0));
    fs::write(&file, "damaged").unwrap();
    let (wake, woken) = std::sync::mpsc::channel();
    let mut session = Session::new(GripTools::new(AssetCache::new(&[])), library, None)
        .with_waker(move || _ = wake.send(()));
    session.wait();
    assert!(session.compile_error().is_some());

    session.set_focus(Focus {
        item: None,
        side: Side::Right,
        layer: None,
        controller: Default::default(),
        can_wait: false,
    });
    fs::copy(asset("hand-right"), &file).unwrap();
    while session.compiled().is_none() {
        woken.recv_timeout(std::time::Duration::from_secs(60)).unwrap();
        session.wait();
    }
}

#[test]
fn a_new_grasp_for_one_hand_of_a_linked_grip_leaves_both_hands_fitting() {
    let (folder, mut session, prop) = open();
    // A ball with another beside it, so that the mirror image of a hand on one side is inside that.
    let ball = Model::load(&asset("ball")).unwrap();
    let mut model = ball.clone();
    let beside =
        Trs { translation: Vec3::new(0.05, 0.04, 0.03), scale: Vec3::splat(0.6), ..Trs::default() };
    model.append(&ball, "beside", beside);
    fs::write(folder.path().join("ball.glb"), model.to_glb().unwrap()).unwrap();
    let grip = session.run_and_wait(add_grip(prop)).unwrap().item.unwrap();
    let plane = Some(Plane { normal: Vec3::X, offset: 0.0 });
    session.run_and_wait(Edit::Mirror { item: grip, from: Side::Right, plane }.into()).unwrap();

    let request = Request { at: Some(Vec3::new(-0.04, 0.0, 0.0)), ..Request::new(Side::Left) };
    session.run_and_wait(Task::Grasp { grip, request }.into()).unwrap();
    let library = session.library();
    let prop = library.prop(prop).unwrap();
    assert!(!prop.grips[0].sides.is_linked());
    assert!(!session.tools().fails(library, prop, &prop.grips[0]));
}
