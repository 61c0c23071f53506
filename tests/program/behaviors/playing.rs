//! On the stage, with scripted input.

use std::sync::Arc;

use glam::{Quat, Vec3};
use gripwright_authoring::{GripTools, Session};
use gripwright_behavior::PadControl;
use gripwright_headset::HeadsetClient;
use gripwright_library::{Character, Edit};
use gripwright_runtime::{Controls, Input, Joint, Side, Transform, internal::Rigid};
use gripwright_stage::{BehaviorCommand, Devices, Replay, Stage, StageOrigin};
use gripwright_sync::{Take, TakeWriter};

use super::{Play, with_hero, write_script};
use crate::support::Folder;

const FINGER: &str = "trigger finger";

#[track_caller]
fn assert_near(own: Vec3, wanted: Vec3, metres: f32) {
    assert!(own.distance(wanted) < metres, "{own} is not {wanted}");
}

fn running(folder: &Folder) -> Play {
    let mut play = Play::of(folder);
    play.stage.steer(Some(play.character()));
    play.sample.sticks[0] = [0.0, 1.0];
    play
}

/// Sets the right controller, and gives where the index finger then ends, seen from the palm.
fn press(play: &mut Play, touch: bool, trigger: f32) -> Vec3 {
    let controls = Controls::new(1.0, trigger, false).with_trigger_touch(touch);
    play.sample.inputs[1] = Input::new(Some(Transform::IDENTITY), Some(controls));
    play.wait(0.6);
    let joint =
        |joint| Rigid::checked(play.stage.hand(Side::Right).world_from_joint(joint)).unwrap();
    joint(Joint::Palm).inverse() * joint(Joint::IndexTip).position
}

fn with_pistol() -> Play {
    let mut play = Play::of(&Folder::with_starter());
    press(&mut play, false, 0.0);
    assert_eq!(play.watch(FINGER), None);
    assert!(play.stage.take(Side::Right, play.library.prop_named("pistol").unwrap().grips[0].id));
    play
}

#[test]
fn the_pistols_finger_goes_from_off_the_trigger_to_on_it_and_fires() {
    let mut play = with_pistol();
    assert_eq!(play.compiled.diagnostics(), []);
    let steps = [(false, 0.0, "off trigger"), (true, 0.0, "on trigger"), (true, 1.0, "fire")];
    let [off, on, fired] = steps.map(|(touch, trigger, state)| {
        let tip = press(&mut play, touch, trigger);
        assert_eq!(play.state(FINGER), state);
        tip
    });
    assert!(off.distance(on) > 0.015 && on.distance(fired) > 0.003, "{off} {on} {fired}");
    assert_near(press(&mut play, false, 0.0), off, 1e-4);
    // A controller that cannot feel a finger.
    press(&mut play, false, 1.0);
    assert_eq!(play.watch(FINGER).unwrap().variable("shots"), Some(2.0));

    play.stage.release(Side::Right);
    play.wait(0.1);
    assert_eq!(play.watch(FINGER), None);
}

#[test]
fn a_hand_whose_behaviour_is_deleted_gets_its_own_fingers_back() {
    let mut play = with_pistol();
    let on = press(&mut play, true, 0.0);
    let off = press(&mut play, false, 0.0);
    play.edit(Edit::Rename(play.library.props[1].id, "other".into()));
    assert_near(press(&mut play, false, 0.0), off, 1e-4);
    play.edit(Edit::Remove(play.library.behavior_named(FINGER).unwrap().id));
    assert_near(press(&mut play, false, 0.0), on, 1e-4);
}

#[test]
fn the_stage_rests_once_its_behaviours_do() {
    let mut play = with_pistol();
    play.library.characters.clear();
    play.reload();
    assert!(!play.stage.is_at_rest());
    press(&mut play, false, 0.0);
    assert!(play.stage.is_at_rest());
    assert!(!Play::of(&with_hero(3.0)).stage.is_at_rest());
}

#[test]
fn an_authors_character_runs_by_its_root_motion_or_else_by_its_speed() {
    assert_near(running(&with_hero(2.0)).pace(), Vec3::NEG_Z * 2.0, 0.02);
    let mut on_the_spot = running(&with_hero(0.0));
    let speed = on_the_spot.watch("hero").unwrap().variable("speed").unwrap();
    assert!(speed > 2.0);
    assert_near(on_the_spot.pace(), Vec3::NEG_Z * speed, 0.02);
}

#[test]
fn its_skin_stays_where_it_is_said_to_be() {
    let mut play = running(&with_hero(2.0));
    for _ in 0..10 {
        play.wait(0.17);
        let (min, max) =
            play.stage.posed_character(play.character()).unwrap().soup().bounds().unwrap();
        assert_near((min + max) / 2.0, play.place().position + Vec3::Y * 0.85, 0.1);
    }
}

#[test]
fn the_sticks_move_the_player_or_the_steered_character_but_never_both() {
    let mut play = running(&with_hero(2.0));
    let head = play.stage.world_from_head().position;
    assert!(play.pace().length() > 1.0);
    assert_near(play.stage.world_from_head().position, head, 1e-4);
    play.stage.steer(None);
    assert_near(play.pace(), Vec3::ZERO, 1e-3);
    assert_eq!(play.state("hero"), "idle");
}

#[test]
fn the_gamepad_and_the_keys_steer_as_the_camera_sees_it() {
    let mut play = Play::of(&with_hero(2.0));
    play.stage.steer(Some(play.character()));
    // It looks straight down, with +X at the top of its picture.
    let down =
        Quat::from_rotation_y(-90f32.to_radians()) * Quat::from_rotation_x(-90f32.to_radians());
    let camera = Some(Rigid::new(Vec3::Y * 5.0, down));
    let gamepad = vec![(PadControl::LeftY, 0.6)];
    play.stage.set_devices(Devices { gamepad, camera, ..Devices::default() });
    assert_near(play.pace(), Vec3::X * 2.0, 0.02);
    play.stage.set_devices(Devices { keys: vec!["D".into()], camera, ..Devices::default() });
    assert_near(play.pace(), Vec3::Z * 2.0, 0.02);
}

#[test]
fn a_character_stands_before_the_player_wherever_they_start() {
    let play = Play::of(&with_hero(2.0));
    let head = Rigid::new(Vec3::new(3.0, 1.7, 1.0), Quat::from_rotation_y(90f32.to_radians()));
    let stage = Stage::new(play.compiled.clone(), StageOrigin::at_head(head));
    let place = stage.world_from_character(play.character()).unwrap();
    assert_near(place.position, Vec3::new(0.5, 0.0, 1.0), 1e-4);
    assert_near(place.rotation * Vec3::Z, Vec3::X, 1e-4);
}

#[test]
fn it_runs_on_through_edits_and_goes_home_when_it_is_moved_or_restarted() {
    let folder = with_hero(2.0);
    let mut play = running(&folder);
    play.wait(1.3);
    let before = play.place();
    let behavior = play.library.behaviors[0].id;
    play.edit(Edit::Rename(play.character(), "heroine".into()));
    assert_eq!((play.place(), play.state("hero")), (before, "move".into()));

    let character = Character::clone(&play.library.characters[0]);
    play.edit(Edit::SetCharacter(Character { position_m: [4.0, 0.0, 0.0], ..character }));
    assert_near(play.place().position, Vec3::X * 4.0, 1e-4);
    play.stage.send_command(behavior, BehaviorCommand::Set("speed".into(), 1.0));
    assert_near(play.pace(), Vec3::NEG_Z * 3.0, 0.03);
    play.stage.send_command(behavior, BehaviorCommand::Restart);
    assert_near(play.place().position, Vec3::X * 4.0, 1e-4);

    play.edit(Edit::Remove(play.character()));
    assert_eq!((play.stage.steered(), play.stage.posed_characters().count()), (None, 0));
}

#[test]
fn an_error_stops_only_its_behaviour_until_the_script_is_mended() {
    let folder = with_hero(2.0);
    folder.ok("add-character LIB hero.glb --name twin --clips clips/hero@Running.glb");
    let line = write_script(&folder, "function steer() return nothing.at_all end\n");
    let mut play = running(&folder);
    assert_near(play.pace(), Vec3::ZERO, 1e-6);
    let stopped: Vec<_> = play.stage.stopped().collect();
    assert!(stopped.len() == 1 && stopped[0].contains(&format!("hero.lua:{line}:")), "{stopped:?}");
    play.stage.steer(Some(play.library.characters[1].id));
    play.wait(0.2);
    assert_eq!(play.state("twin"), "move");

    write_script(&folder, "");
    play.reload();
    play.stage.steer(Some(play.character()));
    assert_near(play.pace(), Vec3::NEG_Z * 2.0, 0.02);
}

#[test]
fn the_headset_without_the_editor_reads_a_saved_script_again() {
    let folder = with_hero(2.0);
    write_script(&folder, "steer = nil\n");
    let Play { library, models, .. } = Play::of(&folder);
    let mut client =
        HeadsetClient::new(Session::new(GripTools::new(models), library, None)).unwrap();
    assert_eq!(
        (client.refresh().unwrap(), client.snapshot().compiled.diagnostics().len()),
        (false, 1)
    );
    write_script(&folder, "");
    assert_eq!(
        (client.refresh().unwrap(), client.snapshot().compiled.diagnostics().len()),
        (true, 0)
    );
}

#[test]
fn a_take_replays_the_steering_and_the_touch_of_the_trigger() {
    let folder = Folder::with_starter();
    let mut play = Play::of(&folder);
    let mut bytes = Vec::new();
    let mut revision = 0;
    let mut writer = TakeWriter::new(&mut bytes).unwrap();
    let controls = Controls::new(1.0, 0.0, false).with_trigger_touch(true);
    play.sample.inputs[1] = Input::new(Some(Transform::IDENTITY), Some(controls));
    play.sample.sticks[0] = [1.0, 0.0];
    // A whole number of microseconds, as a take has it.
    play.sample.seconds = 1.0 / 64.0;
    let id = play.character();
    let mut seen = Vec::new();
    let bones = |stage: &Stage| stage.posed_character(id).unwrap().world_from_node;
    for frame in 0..200 {
        if frame == 10 {
            play.stage.steer(Some(play.character()));
            play.stage.take(Side::Right, play.library.props[0].grips[0].id);
        }
        for note in &play.stage.notes_since(&mut revision) {
            writer.write_note(note).unwrap();
        }
        writer.write(&play.sample).unwrap();
        play.stage.step(&play.sample);
        seen.push(bones(&play.stage));
    }
    let live = play.place().position;
    let take = Arc::new(Take::from_bytes(bytes).unwrap());
    assert!(live.x > 3.0, "{live}");
    let mut replay = Replay::new(take, play.compiled.clone());
    // The second time is from a copy of the stage.
    for frames in [200, 120, 30, 200] {
        replay.seek(frames, usize::MAX);
        let mut pairs = bones(&replay.stage).into_iter().zip(&seen[frames - 1]);
        assert!(pairs.all(|(replayed, live)| replayed.abs_diff_eq(*live, 1e-3)), "frame {frames}");
    }
    play.stage = replay.stage;
    assert_near(play.place().position, live, 1e-4);
    assert_eq!(play.state(FINGER), "on trigger");
}

#[test]
#[ignore = "needs the corpus"]
fn other_peoples_characters_stand_and_run() {
    for file in [
        "gdquest-mannequiny/mannequiny.glb",
        "robot-expressive/RobotExpressive.glb",
        "vrm0-cryptovoxels/cryptovoxels.vrm --clips builtin:mannequin@1",
        "unreal-mesh2motion/human-male.glb --clips builtin:mannequin@1",
        "kenney-draco/skater-male.gltf --clips builtin:mannequin@1",
    ] {
        let folder = Folder::empty();
        folder.ok("new LIB");
        folder.ok(&format!("add-character LIB corpus:hands/{file} --name hero --height 1.8"));
        folder.ok("check LIB");
        let mut play = running(&folder);
        let pace = play.pace();
        assert!(pace.z < -1.0 && pace.x.abs() < 0.2, "{file}: {pace}");
        let (min, max) =
            play.stage.posed_character(play.character()).unwrap().soup().bounds().unwrap();
        assert_near((min + max) / 2.0, play.place().position + Vec3::Y * 0.9, 0.4);
    }
}

#[test]
#[ignore = "needs the corpus"]
fn one_authors_clips_play_on_anothers_skeleton() {
    let folder = Folder::empty();
    let clips = "corpus:hands/gdquest-mannequiny/mannequiny.glb";
    folder.ok("new LIB");
    folder.ok(&format!("add-character LIB {clips}"));
    folder.ok(&format!(
        "add-character LIB corpus:hands/unreal-mesh2motion/human-male.glb --clips {clips}"
    ));
    let mut plays = [0, 1].map(|index| {
        let mut play = running(&folder);
        play.library.characters.swap(0, index);
        play.stage.steer(Some(play.character()));
        play
    });
    for _ in 0..12 {
        let [rotation, other] = plays.each_mut().map(|play| {
            play.wait(0.2);
            let posed = play.stage.posed_character(play.character()).unwrap();
            let at = |name: &str| {
                let mut nodes = posed.model.nodes.iter();
                let node = nodes.position(|node| node.name.replace('.', "_") == name).unwrap();
                posed.world_from_node[node].w_axis.truncate()
            };
            [
                ["thigh_l", "calf_l"],
                ["calf_r", "foot_r"],
                ["upperarm_l", "lowerarm_l"],
                ["lowerarm_r", "hand_r"],
            ]
            .map(|[from, to]| at(to) - at(from))
        });
        let apart = rotation
            .iter()
            .zip(other)
            .map(|(rotation, other)| rotation.angle_between(other).to_degrees());
        assert!(apart.clone().all(|degrees| degrees < 20.0), "{:?}", apart.collect::<Vec<_>>());
    }
}
