//! The locomotion settings in files, and takes of a player who moves.

use std::sync::Arc;

use glam::{Quat, Vec3};
use gripwright_authoring::CompiledLibrary;
use gripwright_library::Library;
use gripwright_review::StageLink;
use gripwright_runtime::{Controls, Input, Side, internal::Rigid};
use gripwright_stage::{Recorder, Replay, Stage, StageOrigin, open_take};
use gripwright_sync::Sample;
use serde_json::json;

use crate::{
    behaviors::models,
    support::{Folder, read_json, repository},
};

#[test]
fn settings_reach_json_and_an_engines_export_says_that_it_drops_them() {
    let folder = Folder::with_starter();
    folder
        .edit_library(|library| library["locomotion"] = json!({ "snap_deg": 30, "climb": false }));
    folder.ok("export LIB --format json -o pack.json");
    let wanted = json!({
        "walk_m_s": 1.5, "dead_zone": 0.15, "snap_deg": 30.0, "teleport_m": 8.0,
        "gravity_m_s2": 9.81, "scale": 1.0, "climb": false,
    });
    assert_eq!(read_json(&folder.path("pack.json"))["locomotion"], wanted);
    let said = folder.ok("export LIB --format gltf -o hands.glb").stderr;
    assert!(said.contains("locomotion settings: \"snap_deg\", \"climb\""), "{said}");
}

#[test]
fn a_bad_setting_is_refused_by_its_name() {
    let folder = Folder::with_starter();
    for (bad, words) in
        [(json!({ "scale": 0 }), "\"scale\" must be from"), (json!({ "fly": 1 }), "fly")]
    {
        folder.edit_library(|library| library["locomotion"] = bad);
        folder.refuses("check LIB", &["game.grips.json", words, "line"]);
    }
}

fn starter(scale: f32, walk_speed: f32) -> Arc<CompiledLibrary> {
    let mut library = Library::open(&repository("poses/starter.grips.json")).unwrap();
    let settings = &mut library.locomotion.settings;
    settings.scale = scale;
    settings.walk_speed = walk_speed;
    Arc::new(CompiledLibrary::compile(&library, &models(), None).unwrap())
}

#[test]
fn a_take_that_begins_half_way_up_the_wall_goes_the_same_way_with_other_settings() {
    let folder = Folder::empty();
    let head = Rigid::new(Vec3::new(1.0, 1.5, -2.0), Quat::from_rotation_y(2.0));
    let mut stage = Stage::new(starter(2.0, 1.5), StageOrigin::at_head(head));
    let hold =
        stage.world_from_tracking().inverse().transform_point3(stage.handles().last().unwrap());
    let recorder = Arc::new(Recorder::create(&folder.path("a.griptake")).unwrap());
    let mut stage_link = StageLink::default();
    let mut seen = Vec::new();
    for frame in 0..300 {
        if frame == 30 {
            stage_link.live.recorder = Arc::downgrade(&recorder);
        }
        let grip = Rigid::new(hold - Vec3::Y * 0.005 * frame.min(100) as f32, head.rotation);
        let input = Input::new(
            Some(grip.transform()),
            Some(Controls::new((frame < 100).into(), 0.0, false)),
        );
        let mut sample = Sample::new(0.01, Some(head.transform()), [Input::default(), input]);
        sample.sticks =
            [[0.0, (frame > 150).into()], [(frame == 200).into(), (frame == 250).into()]];
        stage_link.record(&stage, &sample);
        stage.step(&sample);
        seen.push((stage.player_base(), stage.hands().held(Side::Right)));
    }
    assert!(seen[99].0.y > 0.9 && seen[299].0.distance(seen[150].0) > 3.0);
    assert_eq!(recorder.finish(), Ok(270));

    let take = Arc::new(open_take(&folder.path("a.griptake")).unwrap().0);
    let mut replay = Replay::new(take, starter(0.5, 4.0));
    for frames in [270, 60, 1, 200] {
        replay.seek(frames, usize::MAX);
        let (base, held) = seen[frames + 29];
        // The first frame takes hold, so its 10 mm of pulling are lost.
        assert!(replay.stage.player_base().distance(base) < 0.011, "{frames}");
        assert_eq!(replay.stage.hands().held(Side::Right), held);
    }
}

#[test]
fn a_take_that_begins_in_mid_flick_turns_only_for_the_next_one() {
    let folder = Folder::empty();
    let compiled = starter(1.0, 1.5);
    let mut stage = Stage::new(compiled.clone(), StageOrigin::default());
    let mut stage_link = StageLink::default();
    let recorder = Arc::new(Recorder::create(&folder.path("a.griptake")).unwrap());
    for x in [-1.0, -1.0, 0.0, -1.0] {
        let mut sample = Sample::new(0.01, None, Default::default());
        sample.sticks[1] = [x, 0.0];
        stage_link.record(&stage, &sample);
        stage.step(&sample);
        stage_link.live.recorder = Arc::downgrade(&recorder);
    }
    assert_eq!(recorder.finish(), Ok(3));
    let mut replay = Replay::new(open_take(&folder.path("a.griptake")).unwrap().0.into(), compiled);
    replay.seek(3, usize::MAX);
    assert_eq!([&stage, &replay.stage].map(|stage| stage.player().yaw()), [90_f32.to_radians(); 2]);
}
