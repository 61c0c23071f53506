//! Recording, the take's timeline, the review's window and the clone.

use egui::{Key, vec2};
use egui_kittest::kittest::Queryable;
use gripwright_runtime::Side;

use crate::{Author, repository};

#[test]
fn a_dropped_take_is_scrubbed_and_a_frame_of_it_becomes_a_pose() {
    let mut author = Author::new();
    assert!(!author.sees("Pose from") && !author.sees("Host a review"));
    author.drop_files(&[repository("poses/starter.griptake")]);
    author.click("Pause");
    assert!(author.sees("/ 19.00 s"));
    let rail = author.0.get_by_label("Time in the take").rect();
    let mut pose_at = |share: f32| {
        author.drag(rail.center(), vec2((share - 0.5) * rail.width(), 0.0));
        author.click("Pose from left");
        author.library().poses.last().unwrap().clone()
    };
    let free = pose_at(0.9);
    let pistol = pose_at(0.135);
    let again = pose_at(0.9);
    assert!(pistol.name.starts_with("starter at 2."), "{}", pistol.name);
    assert!(free.hand_pose(Side::Left) != pistol.hand_pose(Side::Left));
    assert!(free.hand_pose(Side::Left) == again.hand_pose(Side::Left));
    author.undo();
    assert_eq!(author.library().poses.last().unwrap().id, pistol.id);
    author.key(Key::Escape);
    assert!(!author.sees("Pose from"));
    author.click("Replay");
    assert!(author.sees("starter: frame") && author.sees("Resume"));
    author.click("Preview");
    author.key(Key::Escape);
    assert!(author.sees("Resume"));
}

#[test]
fn the_mouse_is_recorded_and_the_take_opens_when_it_stops() {
    let mut author = Author::new();
    let folder = tempfile::tempdir().unwrap();
    author.menu("Preview", "Record a take");
    author.enter(&folder.path().join("mine").display().to_string());
    author.0.run_steps(20);
    assert!(author.sees("Recording"));
    author.click("Stop");
    assert!(author.sees("mine: frame") && !author.sees("Recording"));
    let (take, warning) =
        gripwright_stage::open_take(&folder.path().join("mine.griptake")).unwrap();
    assert!(take.frames() > 20 && warning.is_none());
}

#[test]
fn one_editor_hosts_on_loopback_another_joins_with_its_code_and_both_hear_of_an_edit() {
    let [mut host, mut guest] = [(); 2].map(|()| Author::new());
    for author in [&mut host, &mut guest] {
        author.menu("Preview", "Review together");
        assert!(author.editor().review().is_none());
    }
    host.type_into("Your name", "Ann");
    host.type_number("UDP port", "0");
    host.click("Host a review");
    let (address, code) = host.editor().review().unwrap().hosted().unwrap();
    assert!(address.ip().is_loopback() && host.sees(&code.to_string()));

    guest.type_into("Address", &address.to_string());
    guest.type_into("Code", "12345");
    assert!(guest.sees("mistyped"));
    guest.type_into("Code", &code.to_string().to_lowercase());
    guest.wait_until("the host", |guest| guest.sees("Ann (host)"));

    host.menu("Grip", "Add pose");
    for author in [&mut host, &mut guest] {
        author.wait_until("the news", |author| author.sees("library differs"));
    }
    host.click("End the review");
    guest.wait_until("the end", |guest| guest.sees("host has ended the review"));
}

#[test]
fn the_clone_says_how_long_its_packets_are() {
    let mut author = Author::new();
    author.menu("Preview", "Network loopback");
    author.type_number("Loss, %", "50");
    assert!(author.sees("bytes a packet"));
}
