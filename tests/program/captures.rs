//! `import` of WebXR and OpenXR joint captures.

use glam::{Mat4, Quat, Vec3};
use gripwright_runtime::{Finger, Joint, Side};
use serde_json::{Value, json};

use crate::support::{Folder, corpus, read_json, scene::Joints};

/// Our own hand's bones have OpenXR's axes, so a baked one is a capture. The palm is left out.
fn captured(folder: &Folder, item: &str, side: Side) -> Vec<(Joint, Mat4)> {
    let baked = folder.bake(item, side).0;
    let map = baked.model.hands().remove(0);
    Joint::ALL[1..]
        .iter()
        .map(|&joint| (joint, baked.world_from_node[map.bone(joint).unwrap()]))
        .collect()
}

fn webxr_name(joint: Joint) -> String {
    let (finger, part) = joint.name().split_once('_').unwrap_or(("", "wrist"));
    let finger = match finger {
        "" => return part.into(),
        "thumb" => finger.into(),
        _ => format!("{}-finger", finger.replace("little", "pinky")),
    };
    format!(
        "{finger}-{}{part}",
        if ["metacarpal", "tip"].contains(&part) { "" } else { "phalanx-" }
    )
}

/// The same hand as different tools write it.
fn layouts(hand: &[(Joint, Mat4)], side: Side) -> Vec<(&'static str, Value)> {
    let split = |matrix: &Mat4| (matrix.w_axis.truncate(), Quat::from_mat4(matrix).normalize());
    let list = |write: &dyn Fn(Joint, Vec3, Quat) -> Value| -> Vec<Value> {
        hand.iter().map(|(joint, matrix)| write(*joint, split(matrix).0, split(matrix).1)).collect()
    };
    let keyed = |name: fn(Joint) -> String, values: Vec<Value>| -> Value {
        hand.iter().map(|it| name(it.0)).zip(values).collect()
    };
    let objects = |p: Vec3, q: Quat| json!({ "position": { "x": p.x, "y": p.y, "z": p.z, "w": 1 }, "orientation": { "w": q.w, "x": q.x, "y": q.y, "z": q.z } });
    let matrix = |p, q| Mat4::from_rotation_translation(q, p);
    let mut located =
        list(&|_, p, q| json!({ "locationFlags": 15, "pose": objects(p, q), "radius": 0.01 }));
    located.insert(0, Value::Null);
    let typed_array = hand.iter().flat_map(|it| it.1.to_cols_array()).enumerate();
    let local = |joint: Joint, p, q| {
        let is_first = Finger::ALL.iter().any(|finger| finger.joints()[0] == joint);
        let parent =
            (joint != Joint::Wrist).then(|| hand[if is_first { 0 } else { joint as usize - 2 }].1);
        json!((parent.unwrap_or_default().inverse() * matrix(p, q)).to_cols_array())
    };
    let unity =
        |_, p: Vec3, q: Quat| objects(p.with_z(-p.z), Quat::from_xyzw(-q.x, -q.y, q.z, q.w));
    let openxr_name = |joint: Joint| format!("XR_HAND_JOINT_{}_EXT", joint.name().to_uppercase());
    vec![
        ("WebXR names", keyed(webxr_name, list(&|_, p, q| json!({ "transform": objects(p, q) })))),
        ("OpenXR names", keyed(openxr_name, list(&|_, p, q| json!({ "position": p.to_array(), "rotation": q.to_array() })))),
        ("IWER", json!({ "jointTransforms": keyed(webxr_name, list(&|_, p, q| json!({ "offsetMatrix": matrix(p, q).to_cols_array() }))) })),
        ("labelled", list(&|joint, p, q| json!({ "jointName": webxr_name(joint), "t": p.to_array(), "r": q.to_array() })).into_iter().rev().collect()),
        ("26 in order", json!({ "handedness": side.name(), "jointLocations": located })),
        ("rows", list(&|_, p, q| json!(matrix(p, q).transpose().to_cols_array_2d())).into()),
        ("fillPoses", typed_array.map(|(at, number)| (at.to_string(), number)).collect()),
        ("millimetres", list(&|_, p, q| json!([&(p * 1000.0).to_array()[..], &q.to_array()].concat())).into()),
        ("two lists", json!({ "positions": list(&|_, p, _| json!(p.to_array())), "orientations": list(&|_, _, q| json!(q.to_array())) })),
        ("against parents", list(&local).into()),
        ("Unity", list(&unity).into()),
        ("numbers as text", list(&|_, p, q| json!(matrix(p, q).to_cols_array().map(|it| format!("{it:.6}")))).into()),
        ("positions only", list(&|_, p, _| json!(p.to_array())).into()),
    ]
}

#[test]
fn a_capture_in_any_layout_gives_its_side_shape_and_place() {
    let folder = Folder::with_starter();
    for side in Side::ALL {
        let hand = captured(&folder, "bottle/main", side);
        let wanted =
            Joints(hand.iter().map(|(joint, it)| (*joint, it.w_axis.truncate())).collect());
        for (layout, capture) in layouts(&hand, side) {
            folder.write("capture.json", capture.to_string());
            let said =
                folder.ok(&format!("import LIB capture.json 'bottle/{layout} {side}'")).stderr;
            let found = folder.bake(&format!("'bottle/{layout} {side}'"), side).joints(side);
            // A capture cannot say how its metacarpals differ from their rest.
            let degrees = found.degrees_from(&wanted);
            let millimetres = found.millimetres_from(&wanted);
            assert!(
                degrees < 0.5 && millimetres < 5.0 && said.is_empty(),
                "{layout}, {side}: {degrees}°, {millimetres} mm, {said}"
            );
        }
    }
}

#[test]
fn fingertips_that_meet_in_a_capture_are_noted_as_touching() {
    let folder = Folder::with_starter();
    let mut hand = captured(&folder, "relaxed", Side::Right);
    let [thumb, index] = [Joint::ThumbTip, Joint::IndexTip].map(|joint| joint as usize - 1);
    folder.write("apart.json", layouts(&hand, Side::Right)[0].1.to_string());
    // Each digit is swung about its first joint, towards a point that both reach.
    let meeting = hand[thumb].1.w_axis.midpoint(hand[index].1.w_axis).truncate();
    for (first, tip) in [(thumb - 3, thumb), (index - 3, index)] {
        let [pivot, end] = [first, tip].map(|at| hand[at].1.w_axis.truncate());
        let turn =
            Quat::from_rotation_arc((end - pivot).normalize(), (meeting - pivot).normalize());
        let reach = Vec3::splat(meeting.distance(pivot) / end.distance(pivot));
        let swing = Mat4::from_scale_rotation_translation(reach, turn, pivot)
            * Mat4::from_translation(-pivot);
        for joint in &mut hand[first..=tip] {
            joint.1 = swing * joint.1;
        }
    }
    folder.write(
        "pinch.json",
        json!(hand.iter().map(|it| it.1.to_cols_array()).collect::<Vec<_>>()).to_string(),
    );
    for (name, touches) in [("apart", false), ("pinch", true)] {
        folder.ok(&format!("import LIB {name}.json --all"));
        let pose = folder.library()["poses"].as_array().unwrap().last().unwrap().to_string();
        assert_eq!(pose.contains("contacts"), touches, "{pose}");
    }
}

fn in_order(folder: &Folder, pose: &str, side: Side) -> Value {
    captured(folder, pose, side).iter().map(|it| json!(it.1.to_cols_array())).collect()
}

#[test]
fn a_capture_of_several_poses_is_read_whole_or_by_name() {
    let folder = Folder::with_starter();
    let [fist, point] =
        ["fist", "point"].map(|pose| Side::ALL.map(|side| in_order(&folder, pose, side)));
    let poses = json!({ "Rock": { "leftHand": fist[0], "rightHand": point[1] }, "Aim": { "joints": point[0] } });
    folder.write("set.json", format!("\u{feff}{:#}", json!({ "version": 1, "poses": poses })));
    assert_eq!(folder.ok("import LIB set.json --all").stdout, "Rock\nAim\n");
    folder.refuses("import LIB set.json which", &["set.json", "\"Rock\", \"Aim\"", "--animation"]);
    folder.ok("import LIB set.json one --animation Rock --side left");

    let frames = [&fist[1], &point[1]].map(|it| json!({ "time": 0, "right": it }).to_string());
    let lost = format!("{{\"note\": \"\\\"\", \"right\": {:?}}}", [[f32::NAN; 16]; 25]);
    folder.write("log.jsonl", [&frames[..], &[lost]].concat().join("\n"));
    let timed: Value = (0..40).map(|frame| (format!("0.{frame:02}"), fist[0].clone())).collect();
    folder.write("timed.json", json!({ "swipe left": timed, "swipe right": point[0] }).to_string());
    assert_eq!(folder.ok("import LIB timed.json --all").stdout, "swipe left\nswipe right\n");
    assert!(folder.ok("import LIB log.jsonl --all").stderr.contains("several frames"));
    let left = Side::Left;
    let right = Side::Right;
    for (side, pose, like) in [
        (left, "Rock", "fist"),
        (right, "Rock", "point"),
        (right, "Aim", "point"),
        (right, "one", "fist"),
        (left, "log", "point"),
    ] {
        let [found, wanted] = [pose, like].map(|it| folder.bake(it, side).joints(side));
        let [found, wanted] = [found, wanted].map(|it| bends(&it));
        assert!(found.iter().zip(wanted).all(|(a, b)| (a - b).abs() < 0.5), "{pose} {side}");
    }
}

/// The degrees at the two outer joints of each digit.
fn bends(hand: &Joints) -> Vec<f32> {
    let points = Finger::ALL.map(|it| {
        it.phalanges()
            .into_iter()
            .chain([it.tip()])
            .map(|it| hand.at(it).unwrap())
            .collect::<Vec<_>>()
    });
    points
        .iter()
        .flat_map(|it| it.windows(3))
        .map(|p| (p[1] - p[0]).angle_between(p[2] - p[1]).to_degrees())
        .collect()
}

#[test]
fn a_capture_that_is_no_hand_is_refused_with_the_cause() {
    let folder = Folder::with_starter();
    let mut lacking = layouts(&captured(&folder, "fist", Side::Left), Side::Left).remove(0).1;
    lacking.as_object_mut().unwrap().remove("ring-finger-tip");
    let mut shuffled = in_order(&folder, "point", Side::Left);
    shuffled.as_array_mut().unwrap().reverse();
    for (text, cause) in [
        (lacking.to_string(), "ring_tip has no position"),
        (shuffled.to_string(), "do not lie as a hand's"),
        (json!(vec![[1e300; 7]; 26]).to_string(), "no position"),
        ("{\"joints\": [1, 2".into(), "JSON is invalid"),
        ("{\"joints\": []}".into(), "25 WebXR or 26 OpenXR"),
        (String::new(), "25 WebXR or 26 OpenXR"),
    ] {
        folder.write("bad.json", text);
        folder.refuses("import LIB bad.json --all", &["bad.json", cause]);
    }
}

#[test]
#[ignore = "needs the corpus"]
fn tracked_hands_and_steamvr_poses_keep_their_bends() {
    let folder = Folder::empty();
    folder.ok("new LIB");
    let file = "poses/handy-work/poses.json";
    let ran = folder.ok(&format!("import LIB corpus:{file} --all"));
    assert_eq!(ran.stderr, "");
    let poses = read_json(&corpus(file))["poses"].take();
    assert_eq!(ran.stdout.lines().count(), 7);
    for (name, side) in ran.stdout.lines().flat_map(|name| Side::ALL.map(|side| (name, side))) {
        let hand = &poses[name.trim_end_matches(" 2")][side.name()];
        let at = |joint: Joint| {
            Vec3::from([12, 13, 14].map(|i| hand[joint.name()][i].as_f64().unwrap() as f32))
        };
        let wanted = Joints(Joint::ALL[1..].iter().map(|&joint| (joint, at(joint))).collect());
        let found = bends(&folder.bake(&format!("'{name}'"), side).joints(side));
        let worst =
            found.iter().zip(bends(&wanted)).map(|(a, b)| (a - b).abs()).fold(0.0, f32::max);
        assert!(worst < 0.5, "{name} {side}: {worst}°");
    }

    let ran = folder.ok("import LIB corpus:poses/steamvr/poses.json --all");
    assert_eq!((ran.stdout.lines().count(), ran.stderr.as_str()), (18, ""));
    let poses = read_json(&corpus("poses/steamvr/poses.json"))["poses"].take();
    for pose in folder.library()["poses"].as_array().unwrap() {
        let source = &poses[pose["name"].as_str().unwrap()];
        let is_symmetric = source["left_right_max_finger_rotation_diff_deg"] == 0.0;
        assert!(!is_symmetric || pose["left"] == "mirror", "{}", pose["name"]);
        if pose["name"] == "fallback_fist" {
            assert!(pose["right"]["joints_deg"]["ring_intermediate"][0].as_f64() > Some(70.0));
        }
    }
}

#[test]
fn a_log_is_read_without_a_last_line_that_is_cut_off() {
    let folder = Folder::with_starter();
    let hand = layouts(&captured(&folder, "fist", Side::Right), Side::Right).remove(0).1;
    let line = json!({ "right": hand }).to_string();
    let cut = &line[..line.len() / 2];
    folder.write("log.jsonl", format!("{line}\n{cut}"));
    let ran = folder.ok("import LIB log.jsonl --all");
    assert!(ran.stderr.contains("cut off") && ran.stdout.contains("log"), "{ran:?}");
    folder.write("log.jsonl", format!("{line}\n{cut}\n{line}\n"));
    folder.refuses("import LIB log.jsonl --all", &["log.jsonl"]);
}
