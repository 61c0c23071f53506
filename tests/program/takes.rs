//! Takes and the clone, on the stage and from the command line.

use std::sync::Arc;

use glam::{Quat, Vec3};
use gripwright_authoring::CompiledLibrary;
use gripwright_library::Library;
use gripwright_review::StageLink;
use gripwright_runtime::{Controls, Input, Joint, Side, internal::Rigid};
use gripwright_stage::{Event, LoopbackPeer, Recorder, Replay, Stage, StageOrigin, open_take};
use gripwright_sync::{Frame, Sample, internal::NetworkConditions};
use serde_json::Value;

use crate::support::{Folder, repository};

const DT: f32 = 1.0 / 90.0;
/// What the starter take grabs, in order.
pub const GRABS: [&str; 6] = [
    "left pistol/main",
    "right flashlight/main",
    "left mug/main",
    "right sword/main",
    "left ball/main",
    "right bottle/main",
];

pub fn with_take() -> Folder {
    let folder = Folder::with_starter();
    folder.write("a.griptake", std::fs::read(repository("poses/starter.griptake")).unwrap());
    folder
}

pub fn grabs(folder: &Folder, line: &str) -> Vec<String> {
    let stdout = folder.ok(line).stdout;
    let events: Vec<Value> =
        stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let grabs = events.iter().filter(|event| event["event"] == "grab");
    grabs
        .map(|grab| {
            format!("{} {}", grab["side"].as_str().unwrap(), grab["grip"].as_str().unwrap())
        })
        .collect()
}

fn starter(edit: impl FnOnce(&mut Library)) -> Arc<CompiledLibrary> {
    let mut library = Library::open(&repository("poses/starter.grips.json")).unwrap();
    edit(&mut library);
    Arc::new(CompiledLibrary::compile(&library, &crate::support::models(), None).unwrap())
}

fn squeezing(at: Vec3, squeeze: f32) -> [Input; 2] {
    let grip = Rigid::new(at, Quat::from_rotation_x(1.0)).transform();
    [Input::default(), Input::new(Some(grip), Some(Controls::new(squeeze, 0.0, false)))]
}

fn fingertip(stage: &Stage) -> Vec3 {
    stage.hand(Side::Right).world_from_joint(Joint::IndexTip).position.into()
}

#[test]
fn the_starter_take_grabs_the_same_props_after_others_are_added_removed_and_reordered() {
    let folder = with_take();
    assert_eq!(grabs(&folder, "replay a.griptake --json"), GRABS);
    for name in ["one", "two", "three", "four"] {
        folder.ok(&format!("add-prop LIB builtin:ball@1 --name {name}"));
    }
    folder.edit_library(|library| {
        let props = library["props"].as_array_mut().unwrap();
        props.retain(|prop| prop["name"] != "phone");
        props.reverse();
    });
    assert_eq!(grabs(&folder, "replay a.griptake LIB --json"), GRABS);
    assert_eq!(grabs(&folder, "replay a.griptake LIB --json --seconds 4"), GRABS[..2]);
}

#[test]
#[ignore = "needs the corpus"]
fn the_starter_take_grabs_the_same_props_on_another_rig() {
    let folder = with_take();
    folder.ok("new other.grips.json --hand corpus:hands/webxr-generic/right.glb");
    let other = crate::support::read_json(&folder.path("other.grips.json"));
    folder.edit_library(|library| library["rigs"] = other["rigs"].clone());
    assert_eq!(grabs(&folder, "replay a.griptake LIB --json"), GRABS);
}

#[test]
fn a_games_take_that_places_its_props_grabs_them_on_the_stage() {
    let folder = Folder::with_starter();
    folder.ok("export LIB --format pack -o a.gripack");
    let pack = gripwright_runtime::Pack::from_bytes(&folder.read("a.gripack")).unwrap();
    let mut writer = gripwright_sync::TakeWriter::new(Vec::new()).unwrap();
    for (name, x) in [("mug", 3.0), ("sword", -3.0), ("mug", 5.0)] {
        let mut prop = gripwright_runtime::Prop::new(&pack, name, 7).unwrap();
        let place = Rigid::new(Vec3::new(x, 1.0, 2.0), Quat::from_rotation_y(x));
        prop.set_world_from_prop(place.matrix().to_cols_array());
        writer.write_prop(&prop).unwrap();
        let at = place * Vec3::from(prop.grips().next().unwrap().centre(Side::Right).unwrap());
        for squeeze in [0.0, 0.0, 1.0, 1.0, 0.0, 0.0] {
            writer.write(&Sample::new(DT, None, squeezing(at, squeeze))).unwrap();
        }
    }
    folder.write("game.griptake", writer.into_inner());
    let grabbed = grabs(&folder, "replay game.griptake --json");
    assert_eq!(grabbed, ["right mug/main", "right sword/main", "right mug/main"]);
}

#[test]
fn inspect_counts_a_takes_frames_and_opens_one_that_was_cut_short() {
    let folder = with_take();
    let whole = folder.ok("inspect a.griptake --json").json();
    assert_eq!((&whole["frames"], &whole["unread_bytes"]), (&1140.into(), &0.into()));
    assert!((whole["seconds"].as_f64().unwrap() - 19.0).abs() < 0.001);

    let bytes = folder.read("a.griptake");
    folder.write("cut.bin", &bytes[..bytes.len() - 1]);
    let cut = folder.ok("inspect cut.bin --json");
    assert!(cut.json()["frames"] == 1139 && cut.stderr.contains("cut.bin is cut short"), "{cut:?}");
    folder.write("bad.griptake", "something else");
    folder.refuses("inspect bad.griptake", &["bad.griptake", "not a Gripwright take"]);
    folder.refuses("replay gone.griptake", &["gone.griptake", "cannot read"]);
    folder.refuses("xr --record LIB", &["is not a take"]);
    folder.refuses("xr --record nowhere/a.griptake", &["a.griptake", "cannot write"]);
}

#[test]
fn a_recorder_that_gets_no_frame_leaves_the_disk_as_it_was() {
    let folder = with_take();
    let before = folder.read("a.griptake");
    for name in ["a.griptake", "new.griptake"] {
        assert_eq!(Recorder::create(&folder.path(name)).unwrap().finish(), Ok(0));
    }
    assert!(folder.read("a.griptake") == before && !folder.path("new.griptake").exists());
}

#[test]
fn a_take_does_what_the_player_did_wherever_they_stood_at_any_rate_and_in_any_order() {
    let folder = with_take();
    let compiled = starter(|_| ());
    let head = Rigid::new(Vec3::new(2.5, 1.3, -1.7), Quat::from_rotation_y(2.2));
    let mut stage = Stage::new(compiled.clone(), StageOrigin::at_head(head));
    let mut stage_link = StageLink::default();
    let recorder = Arc::new(Recorder::create(&folder.path("a.griptake")).unwrap());
    stage_link.live.recorder = Arc::downgrade(&recorder);
    let points: Vec<_> = stage.grab_points().map(|(_, point)| point).collect();
    let mut events = Vec::new();
    let mut tips = Vec::new();
    for frame in 0..800 {
        let lift = Vec3::Y * 0.002 * (frame % 100) as f32;
        let inputs =
            squeezing(points[frame / 100] + lift, f32::from((5..70).contains(&(frame % 100))));
        if frame == 340 {
            // As the wrist panel does: no input says so.
            let grip = Library::open(&repository("poses/starter.grips.json")).unwrap().props[0]
                .grips[0]
                .id;
            assert!(stage.take(Side::Right, grip));
        }
        let sample = Sample::new(DT, Some(head.transform()), inputs);
        stage_link.record(&stage, &sample);
        events.extend(stage.step(&sample).into_iter().map(|event| (frame, event)));
        tips.push(fingertip(&stage));
    }
    assert_eq!((recorder.finish(), events.len()), (Ok(800), 18));

    let take = Arc::new(open_take(&folder.path("a.griptake")).unwrap().0);
    for rate in [3.0, 60.0, 500.0] {
        let mut replay = Replay::new(take.clone(), compiled.clone());
        let times = (0..10 * rate as u32).map(|step| f64::from(step) / rate);
        let replayed: Vec<_> =
            times.flat_map(|time| replay.seek(take.frames_until(time), 999)).collect();
        assert_eq!(replayed, events);
        for frames in [799, 345, 346, 91, 90, 1, 700, 20, 360] {
            // Two hundred steps are enough to go anywhere that has been played once.
            replay.seek(frames, 200);
            assert_eq!(replay.played(), frames);
            assert!(fingertip(&replay.stage).distance(tips[frames - 1]) < 0.0003);
        }
    }
}

#[test]
fn an_edit_shows_in_a_paused_replay() {
    let take = Arc::new(open_take(&repository("poses/starter.griptake")).unwrap().0);
    let mut replay = Replay::new(take.clone(), starter(|_| ()));
    replay.seek(take.frames_until(2.0), usize::MAX);
    assert!(replay.stage.hand(Side::Left).held().is_some());
    replay.reload(&starter(|library| Arc::make_mut(&mut library.props[0]).grips.clear()));
    replay.seek(take.frames_until(2.0), usize::MAX);
    assert!(replay.stage.hand(Side::Left).held().is_none());
}

#[test]
fn the_clone_faces_the_player_and_takes_the_prop_as_late_as_the_network_makes_it() {
    let mut stage = Stage::new(starter(|_| ()), StageOrigin::default());
    let point = stage.grab_points().next().unwrap().1;
    let head = stage.stage_origin().world_from_origin();
    let mut loopback = LoopbackPeer::new(&stage);
    let conditions = NetworkConditions { delay: 0.3, loss: 0.1, ..NetworkConditions::default() };
    let mut counts = Vec::new();
    for frame in 0..180 {
        stage.step(&Sample::new(DT, None, squeezing(point, f32::from(frame >= 90))));
        loopback.step(DT, &stage, Some(head.transform()), conditions);
        counts.push(loopback.posed().len());
    }
    assert_eq!([25, 40, 115, 125].map(|frame| counts[frame]), [0, 1, 1, 2]);
    assert!((loopback.head().unwrap() * (Vec3::NEG_Z * 1.5)).distance(head.position) < 0.005);
}

#[test]
fn a_prop_is_with_whoever_the_host_names_and_goes_home_when_they_vanish() {
    let compiled = starter(|_| ());
    let [mut own, mut other] =
        [(); 2].map(|()| Stage::new(compiled.clone(), StageOrigin::default()));
    let point = own.grab_points().next().unwrap().1;
    let pistol = Library::open(&repository("poses/starter.grips.json")).unwrap().props[0].id;
    let home = own.world_from_prop(pistol).unwrap().position;
    other.step(&Sample::new(DT, None, squeezing(point, 1.0)));
    other.step(&Sample::new(1.0, None, squeezing(point + Vec3::Y * 0.3, 1.0)));
    let frames = [(7, Frame::capture(None, other.hands()))];
    let mut play = |squeeze: f32, frames: &[_], owner: Option<Option<u32>>| {
        let mut events: Vec<Event> = Vec::new();
        for _ in 0..100 {
            events.extend(own.step(&Sample::new(DT, None, squeezing(point, squeeze))));
            own.show_remote_players(
                DT,
                frames,
                &Vec::from_iter(owner.map(|owner| (pistol.0.into(), owner))),
            );
        }
        let holds = own.hands().held(Side::Right) == Some(pistol.0.into());
        (holds, own.world_from_prop(pistol).unwrap().position, events.len())
    };
    let theirs = other.world_from_prop(pistol).unwrap().position;
    assert!(matches!(play(1.0, &frames, Some(None)), (true, at, 1) if at.distance(theirs) > 0.2));
    assert!(
        matches!(play(1.0, &frames, Some(Some(7))), (false, at, 1) if at.distance(theirs) < 1e-4)
    );
    play(0.0, &frames, Some(Some(7)));
    assert!(!play(1.0, &frames, Some(Some(7))).0);
    assert!(play(0.0, &[], None).1.distance(home) < 1e-4);
}

#[test]
fn a_takes_props_stay_where_they_were_when_their_grips_are_reordered() {
    let folder = with_take();
    folder.edit_library(|library| {
        let props = library["props"].as_array_mut().unwrap();
        let sword = props.iter_mut().find(|prop| prop["name"] == "sword").unwrap();
        let grips = sword["grips"].as_array_mut().unwrap();
        assert!(grips.len() > 1);
        grips.reverse();
    });
    assert_eq!(grabs(&folder, "replay a.griptake LIB --json"), GRABS);
}

#[test]
fn replay_refuses_a_destroyed_take_and_warns_of_one_that_is_cut_short_or_has_no_setting() {
    let folder = with_take();
    let mut bytes = folder.read("a.griptake");
    folder.write("cut.griptake", &bytes[..bytes.len() - 1]);
    assert_eq!(grabs(&folder, "replay cut.griptake --json"), GRABS);
    folder.write("empty.griptake", &bytes[..12]);
    folder.refuses("replay empty.griptake", &["empty.griptake", "no frames"]);
    bytes[5000] ^= 1;
    folder.write("bad.griptake", bytes);
    folder.refuses("replay bad.griptake", &["bad.griptake", "the take is damaged"]);

    let mut writer = gripwright_sync::TakeWriter::new(Vec::new()).unwrap();
    writer.write(&Sample::default()).unwrap();
    folder.write("bare.griptake", writer.into_inner());
    assert!(folder.ok("replay bare.griptake").stderr.contains("where the props were"));
}

#[test]
fn a_prop_that_a_visitor_drops_goes_home_while_the_stage_is_paused() {
    let compiled = starter(|_| ());
    let [mut own, mut other] =
        [(); 2].map(|()| Stage::new(compiled.clone(), StageOrigin::default()));
    let point = own.grab_points().next().unwrap().1;
    let pistol = Library::open(&repository("poses/starter.grips.json")).unwrap().props[0].id;
    let home = own.world_from_prop(pistol).unwrap().position;
    other.step(&Sample::new(DT, None, squeezing(point, 1.0)));
    other.step(&Sample::new(1.0, None, squeezing(point + Vec3::Y * 0.3, 1.0)));
    let mut away_after = |frames: &[_]| {
        (0..100).for_each(|_| drop(own.show_remote_players(DT, frames, &[])));
        own.world_from_prop(pistol).unwrap().position.distance(home)
    };
    assert!(away_after(&[(7, Frame::capture(None, other.hands()))]) > 0.2);
    assert!(away_after(&[]) < 1e-4);
}
