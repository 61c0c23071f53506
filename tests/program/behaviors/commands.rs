//! `add-character`, `check` and `export`.

use std::fs;

use gripwright_behavior::{Behaviors, Input, Player, internal::Plays};
use gripwright_model::{Animation, Model};
use gripwright_runtime::Pack;
use gripwright_stage::Devices;
use serde_json::{Value, json};

use super::{FRAME, Play, clip_file, figure, hero, with_hero, write_script};
use crate::support::{Folder, LIBRARY, read_json};

/// `check` must fail, and say the same in words as in JSON.
#[track_caller]
fn problems(folder: &Folder) -> Vec<Value> {
    let words = folder.run("check LIB");
    let ran = folder.run("check LIB --json");
    assert_eq!((words.code, ran.code, &ran.json()["ok"]), (Some(1), Some(1), &json!(false)));
    let problems = ran.json()["problems"].as_array().unwrap().clone();
    assert!(
        problems.iter().all(|problem| words.stdout.contains(problem["message"].as_str().unwrap()))
    );
    problems
}

#[track_caller]
fn assert_says(problem: &Value, words: &str) {
    assert!(problem["message"].as_str().unwrap().contains(words), "{problem}");
}

#[test]
fn a_character_is_added_at_its_own_size_with_its_clips_named_after_their_files() {
    let folder = with_hero(2.0);
    let ran = folder.ok("add-character LIB hero.glb --name twin --clips clips/hero@Running.glb");
    assert!(
        ran.stdout.ends_with("facing +z, with root motion on \"Hips\"\n  Running (1.00 s)\n"),
        "{ran:?}"
    );
    assert!(ran.stderr.contains("167.0 m long") && ran.stderr.contains("--height"), "{ran:?}");
    let characters = &folder.library()["characters"];
    assert_eq!(characters[1]["scale"].as_f64().unwrap_or(1.0), 1.0);
    assert_eq!(
        characters[0]["clips"],
        json!(["clips/Breathing Idle.glb", "clips/hero@Running.glb"])
    );
    assert_ne!(characters[0]["position_m"], characters[1]["position_m"]);
    assert_eq!(folder.ok("check LIB --json").json()["problems"], json!([]));
}

#[test]
fn its_first_behaviour_plays_the_plain_idle_and_the_run_that_goes_ahead() {
    let cases: [(&[&str], [&str; 2]); 6] = [
        (&["HumanoidRun", "HumanoidIdle"], ["HumanoidIdle", "HumanoidRun"]),
        (&["Run_Back", "Run_L", "Run_Forward", "Idle"], ["Idle", "Run_Forward"]),
        (&["Jog_Bwd", "Jog_Fwd", "Crouch_Idle", "Breathing_Idle"], ["Breathing_Idle", "Jog_Fwd"]),
        (&["Running Jump", "Walking", "Idle"], ["Idle", "Walking"]),
        (&["Runner_Die", "Runner_Idle", "Runner_Walk"], ["Runner_Idle", "Runner_Walk"]),
        (&["Rig|Rig|Run|BaseLayer", "Rig|Rig|Stand|BaseLayer"], ["Stand", "Run"]),
    ];
    for (names, wanted) in cases {
        let folder = Folder::empty();
        let mut clips = Model::from_bytes(&clip_file(0.0), "").unwrap();
        let named = |&name: &&str| Animation { name: name.into(), ..clips.animations[0].clone() };
        clips.animations = names.iter().map(named).collect();
        folder.write("hero.glb", hero().to_glb().unwrap());
        folder.write("clips.glb", clips.to_glb().unwrap());
        folder.ok("new LIB");
        folder.ok("add-character LIB hero.glb --clips clips.glb");
        let library = Play::of(&folder).library;
        let Plays::Machine(machine) = &library.behaviors[0].graph.root.plays else {
            panic!("{names:?} only loop")
        };
        let played = machine.states.iter().map(|state| match &state.plays {
            Plays::Clip(clip) => clip.name.as_str(),
            _ => "",
        });
        assert_eq!(Vec::from_iter(played), wanted);
    }
}

#[test]
fn a_character_that_cannot_be_added_changes_nothing() {
    let folder = with_hero(2.0);
    let mut other = figure(1.0, "Other");
    folder.write("still.glb", other.to_glb().unwrap());
    other.animations = Model::from_bytes(&clip_file(1.0), "").unwrap().animations;
    folder.write("other.glb", other.to_glb().unwrap());
    let cases: [(&str, &[&str]); 8] = [
        ("hero.glb", &[LIBRARY, "\"hero\" already"]),
        ("absent.glb", &["absent.glb"]),
        ("other.glb", &["other.glb", "nothing to draw"]),
        ("hero.glb --name a --clips absent.fbx", &["absent.fbx"]),
        ("hero.glb --name a --clips still.glb", &["still.glb", "no animation"]),
        ("hero.glb --name a --clips other.glb", &["other.glb", "not named as"]),
        ("hero.glb --name a --root-bone Tail", &["\"Tail\"", "\"Hips\""]),
        ("hero.glb --name a --behavior dance", &["\"dance\"", "\"hero\""]),
    ];
    for (rest, words) in cases {
        folder.refuses(&format!("add-character LIB {rest}"), words);
    }
    folder.refuses("xr LIB --drive nobody", &["\"nobody\"", "\"hero\""]);
}

#[test]
fn check_gives_the_line_of_a_scripts_error_and_the_node_of_a_missing_function() {
    let folder = with_hero(2.0);
    for wrong in ["local = 1\n", "error('no')\n", "while true do end\n"] {
        let line = write_script(&folder, wrong);
        let [problem] = &problems(&folder)[..] else { panic!("not one problem") };
        assert_eq!((&problem["behavior"], &problem["line"]), (&json!("hero"), &json!(line)));
        assert_says(problem, &format!("hero.lua:{line}:"));
    }
    write_script(&folder, "steer = nil\n");
    let [problem] = &problems(&folder)[..] else { panic!("not one problem") };
    assert_eq!(problem["node"], "move");
    assert_says(problem, "calls \"steer\"");
}

#[test]
fn check_reports_each_broken_reference() {
    let breaks: [(&str, Value, &str); 7] = [
        ("/behaviors/0/script", json!("gone.lua"), "gone.lua: there is no such file"),
        ("/behaviors/0/plays_on", json!({ "grip": "0000abcd" }), "the grip 0000abcd"),
        ("/characters/0/behavior", json!("0000abcd"), "its behaviour 0000abcd is missing"),
        ("/characters/0/model", json!("gone.glb"), "gone.glb"),
        ("/characters/0/root_bone", json!("Tail"), "root bone \"Tail\""),
        ("/characters/0/clips", json!(["clips/hero@Running.glb"]), "the clip \"Breathing Idle\""),
        ("/characters/0/clips", json!(["gone.fbx"]), "gone.fbx"),
    ];
    let folder = with_hero(2.0);
    let whole = folder.read(LIBRARY);
    for (pointer, value, words) in breaks {
        let (record, key) = pointer.rsplit_once('/').unwrap();
        folder.write(LIBRARY, &whole);
        folder.edit_library(|library| library.pointer_mut(record).unwrap()[key] = value);
        let found = problems(&folder);
        assert!(
            found.iter().any(|problem| problem["message"].as_str().unwrap().contains(words)),
            "{found:?}"
        );
        assert_eq!(Play::of(&folder).compiled.diagnostics().len(), found.len());
    }
}

#[test]
fn a_game_that_plays_the_pack_gets_what_the_stage_shows() {
    let folder = with_hero(2.0);
    folder.ok("export LIB --format pack -o out.gripack");
    let packed =
        Behaviors::from_pack(&Pack::from_bytes(&folder.read("out.gripack")).unwrap()).unwrap();
    let mut player =
        Player::on_character(packed.get("hero").unwrap(), packed.character("hero").unwrap());
    let mut play = Play::of(&folder);
    let mut input = Input::default();
    player.set_world_from_model(play.place().transform());
    player.step(0.0, &input);

    input.set_key("A", true);
    (0..90).for_each(|_| player.step(FRAME, &input));
    play.stage.steer(Some(play.character()));
    play.stage.set_devices(Devices { keys: vec!["A".into()], ..Devices::default() });
    play.wait(1.5);
    assert!(play.place().position.x < -2.0);
    assert!(play.place().position.distance(player.world_from_model().position.into()) < 1e-5);
}

#[test]
fn exports_are_the_same_bytes_in_another_folder_and_with_windows_line_ends() {
    let [here, there] = [(); 2].map(|()| with_hero(2.0));
    there.write(crate::support::LIBRARY, here.read(crate::support::LIBRARY));
    for folder in [&here, &there] {
        write_script(folder, "-- \"quoted\" \\ é\n");
    }
    let text = fs::read_to_string(here.path("hero.lua")).unwrap();
    there.write("hero.lua", format!("\u{feff}{}", text.replace('\n', "\r\n")));
    for format in ["pack", "json"] {
        let [first, second] = [&here, &there].map(|folder| {
            folder.ok(&format!("export LIB --format {format} -o out"));
            folder.read("out")
        });
        assert!(first == second, "{format}");
    }
    let json = read_json(&here.path("out"));
    assert_eq!(json["behaviors"][0]["script"], json!({ "file": "hero.lua", "text": text }));
    assert_eq!(json["behaviors"][0]["graph"], here.library()["behaviors"][0]["graph"]);
    let hero = &json["characters"][0];
    let track = &json["characters"][0]["clips"][1]["tracks"][0];
    assert_eq!((&hero["root_bone"], &hero["bones"][0]["name"]), (&track["bone"], &json!("Hips")));
    assert_eq!(track["values"][8].as_f64().unwrap().round(), 200.0);
}

#[test]
fn an_export_never_loses_a_script_or_writes_over_one() {
    let folder = with_hero(2.0);
    write_script(&folder, "");
    folder.refuses("export LIB --format json -o hero.lua", &["hero.lua", "not overwritten"]);
    fs::remove_file(folder.path("hero.lua")).unwrap();
    folder.refuses("export LIB --format pack -o out.gripack", &["hero.lua", "no such file"]);
    let stderr = folder.ok("export LIB --format godot -o godot").stderr;
    assert!(
        stderr.contains("drops behaviours: \"hero\"") && stderr.contains("drops characters"),
        "{stderr}"
    );
}
