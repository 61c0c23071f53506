//! What the editor does with the headset's commands, and its calibration window.

use egui::{Key, Modifiers, accesskit::Role};
use egui_kittest::kittest::Queryable;
use gripwright_authoring::{Command, Task};
use gripwright_fit::Grasp;
use gripwright_headset::{HeadsetCommand, HeadsetEvent};
use gripwright_runtime::{Id, Side, internal::Rigid};
use gripwright_stage::Event;

use crate::Author;

/// Sends them all at once, and gives the last answer.
fn send(author: &mut Author, commands: Vec<HeadsetCommand>) -> String {
    let answers = |author: &mut Author| author.editor().snapshot().unwrap().answers;
    let count = answers(author).count + commands.len() as u64;
    for command in commands {
        author.editor().handle_headset_event(HeadsetEvent::Command(command));
    }
    author.wait_until("the answers", |author| answers(author).count == count);
    author.settle();
    answers(author).status
}

fn capture(author: &mut Author) -> HeadsetCommand {
    let placed = author.pistol(Side::Left);
    let grasp = Grasp { shape: placed.hand_pose.shape, prop_from_palm: placed.prop_from_palm };
    let prop = author.library().props[0].id;
    HeadsetCommand::Run(Command::from(Task::Capture {
        prop,
        side: Side::Left,
        grasp,
        is_bare: true,
    }))
}

#[test]
fn a_capture_arrives_selected_and_mirrored_as_one_undo_step() {
    let mut author = Author::new();
    let before = author.library();
    let capture = capture(&mut author);
    assert_eq!(send(&mut author, vec![capture]), "Captured pistol/captured.");
    let grip = author.grip("pistol/captured");
    assert!(grip.sides.has(Side::Right));
    assert_eq!(author.editor().snapshot().unwrap().selected, Some(grip.id));
    assert!(author.sees("Mirror to right"));
    author.undo();
    assert_eq!(author.library(), before);
}

#[test]
fn proposals_wait_their_turn_behind_a_job_and_a_failed_one_is_answered_too() {
    let mut author = Author::new();
    let capture = capture(&mut author);
    let other = author.library().props[1].id;
    let gone = HeadsetCommand::Run(Command::Mirror { grip: Id(7), from: Side::Left });
    let select = HeadsetCommand::Select(other, Side::Right);
    send(&mut author, vec![capture.clone(), capture, HeadsetCommand::Run(Command::Undo), select]);
    assert_eq!(author.library().props[0].grips.last().unwrap().name, "captured");
    assert_eq!(author.editor().snapshot().unwrap().selected, Some(other));
    assert!(send(&mut author, vec![gone]).contains("holds nothing with the id"));
}

#[test]
fn a_calibration_is_typed_and_reset() {
    let mut author = Author::new();
    let offset = |author: &mut Author| {
        author.library().calibration("/interaction_profiles/oculus/touch_controller", Side::Left)
    };
    author.press(Modifiers::SHIFT, Key::H);
    author.0.get_by_role_and_label(Role::SpinButton, "Left shift Y").click();
    author.settle();
    author.enter("12");
    assert!(offset(&mut author).position.abs_diff_eq(glam::Vec3::Y * 0.012, 1e-6));
    author.click("Reset the left hand");
    assert_eq!(offset(&mut author), Rigid::IDENTITY);
}

#[test]
fn taking_a_prop_in_the_headset_leaves_an_open_graph_open() {
    let mut author = Author::with_two_states();
    let pistol = author.grip("pistol/main").id;
    send(&mut author, vec![HeadsetCommand::Select(pistol, Side::Right)]);
    assert!(author.sees("State idle"));
}

#[test]
#[ignore = "needs Monado"]
fn the_desktop_recentres_the_headset() {
    std::env::var("MONADO_PID").expect("run this through .ci/run");
    const READY: &str =
        "The props are in front of you in the headset. Turn a palm to your face for the panel.";
    let mut author = Author::new();
    author.press(Modifiers::SHIFT, Key::H);
    author.0.key_press(Key::H);
    author.wait_until("the stage", |author| author.sees(READY));
    let other = Event::Grab(Side::Left, "ball/main".parse().unwrap());
    author.editor().handle_headset_event(HeadsetEvent::Stage(other));
    author.wait_until("another notice", |author| !author.sees(READY));
    author.0.get_by_label("Recentre the headset").click();
    author.wait_until("the stage again", |author| author.sees(READY));
}

#[test]
#[ignore = "needs Monado"]
fn the_headset_goes_on_while_the_editor_is_stalled_with_its_lock_held() {
    std::env::var("MONADO_PID").expect("run this through .ci/run");
    let mut author = Author::new();
    author.0.key_press(Key::H);
    author.0.step();
    // The session starts and the stage is set meanwhile, and each is reported to the editor.
    let ctx = author.0.ctx.clone();
    let headset = author.editor().headset().unwrap();
    let went_on = ctx.input_mut(|_| {
        let wanted = headset.frames() + 5;
        (0..6000).any(|_| {
            std::thread::sleep(std::time::Duration::from_millis(10));
            headset.frames() >= wanted
        })
    });
    assert!(went_on, "it stopped at frame {}, as {:?}", headset.frames(), headset.status());
}
