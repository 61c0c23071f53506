//! Other people's hands and props.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use glam::{Mat4, Quat, Vec3};
use gripwright_model::{EXTENSIONS, Model, Plane, Posed};
use gripwright_runtime::{
    Finger, Joint, Side, Skeleton,
    internal::{HandMap, find_hands},
};
use serde_json::Value;

fn corpus() -> PathBuf {
    std::env::var_os("GRIPWRIGHT_CORPUS").expect("GRIPWRIGHT_CORPUS names the corpus").into()
}

fn json(file: &str) -> Value {
    serde_json::from_slice(&std::fs::read(corpus().join(file)).expect(file)).expect(file)
}

fn text<'a>(entry: &'a Value, key: &str) -> &'a str {
    entry[key].as_str().expect(key)
}

fn models_in(folder: &Path) -> Vec<PathBuf> {
    let mut found = Vec::new();
    for entry in folder.read_dir().expect("a folder").flatten() {
        let path = entry.path();
        if path.is_dir() {
            found.extend(models_in(&path));
        } else if EXTENSIONS.iter().any(|known| path.extension().is_some_and(|e| e == *known)) {
            found.push(path);
        }
    }
    found.sort();
    found
}

fn load(path: &Path) -> Model {
    Model::load(path).unwrap_or_else(|error| panic!("{error}"))
}

struct Labelled {
    entry: Value,
    model: Model,
    side: Side,
}

impl Labelled {
    fn all() -> Vec<Self> {
        let Value::Array(entries) = json("hands.json") else { panic!("hands.json is a list") };
        let hands: Vec<Self> = (entries.into_iter())
            .map(|entry| {
                let model = load(&corpus().join(text(&entry, "file")));
                let side = if entry["side"] == "left" { Side::Left } else { Side::Right };
                Self { entry, model, side }
            })
            .collect();
        assert!(hands.len() >= 28);
        hands
    }

    fn name(&self) -> String {
        format!("{} ({})", text(&self.entry, "file"), self.side)
    }

    fn is_one_of_several(&self) -> bool {
        text(&self.entry, "quirks").contains("one of several")
    }

    fn hand(&self) -> HandMap {
        let hand = self.model.hands().into_iter().find(|hand| hand.side == self.side);
        hand.unwrap_or_else(|| panic!("{} is not found", self.name()))
    }

    fn bind_pose(&self, world_from_model: Mat4) -> Posed {
        let transforms = self.model.bind_transforms(&self.hand());
        let world_from_node = self.model.world_from_nodes(world_from_model, &transforms);
        Posed { model: Arc::new(self.model.clone()), world_from_node }
    }

    fn mistakes(&self, hands: &[HandMap]) -> Vec<String> {
        let ours: Vec<&HandMap> = hands.iter().filter(|hand| hand.side == self.side).collect();
        let [hand] = ours[..] else { return vec![format!("{}: found {hands:?}", self.name())] };
        let check = |&joint: &Joint| {
            let found = hand.bone(joint).map(|bone| self.model.nodes[bone].name.as_str());
            (found != self.entry["joints"][joint.name()].as_str())
                .then(|| format!("{}: {} is {found:?}", self.name(), joint.name()))
        };
        Joint::ALL[1..].iter().filter_map(check).collect()
    }
}

#[test]
#[ignore = "needs the corpus"]
fn every_model_loads_and_survives_being_written() {
    let paths = models_in(&corpus());
    assert!(paths.len() > 80);
    for (path, model) in paths.iter().map(|path| (path, load(path))) {
        let bytes = model.to_glb().unwrap();
        let again = Model::from_bytes(&bytes, "written").unwrap();
        // The Khronos validator allows this much for each weight.
        let is_whole = |weights: Vec<f32>| {
            (weights.iter().sum::<f32>() - 1.0).abs() <= 2e-7 * weights.len() as f32
        };
        for (_, primitive) in again.primitives() {
            let weights = |vertex| {
                primitive
                    .influences(vertex)
                    .map(|(_, weight)| weight)
                    .filter(|&weight| weight > 0.0)
                    .collect()
            };
            assert!((0..primitive.weights.len()).map(weights).all(is_whole), "{path:?}");
        }
        assert_eq!(again.hands(), model.hands(), "{path:?}");
        assert_eq!(again.images.len(), model.images.len(), "{path:?}");
        let [before, after] = [model, again].map(|m| Posed::at(m.into(), Mat4::IDENTITY).soup());
        assert!(before.triangles == after.triangles, "{path:?}");
        assert!(before.positions == after.positions, "{path:?}");
    }
}

#[test]
#[ignore = "needs the corpus"]
fn props_have_their_listed_size_and_triangles() {
    let mut checked = 0;
    for entry in json("props.json").as_array().unwrap() {
        let file = text(entry, "file");
        let model = load(&corpus().join(file));
        assert_eq!(model.warnings, [""; 0], "{file}");
        let soup = Posed::at(model.into(), Mat4::IDENTITY).soup();
        let (low, high) = soup.bounds().unwrap();
        let size: [f32; 3] = serde_json::from_value(entry["size"].clone()).unwrap();
        assert!((high - low).abs_diff_eq(size.into(), 2e-4), "{file}: {}", high - low);
        assert_eq!(entry["triangles"], soup.triangles.len(), "{file}");
        checked += 1;
    }
    assert!(checked >= 33);
}

#[test]
#[ignore = "needs the corpus"]
fn each_fbx_hand_has_its_side_wrist_and_fingers() {
    let left = Side::Left;
    let right = Side::Right;
    for (file, side, joints, wrist, index_proximal) in [
        ("leapmotion/Generic Hand", left, 25, "L_Wrist", "L_index_a"),
        ("leapmotion/LoPoly_Rigged_Hand_Left", left, 25, "L_Wrist", "L_index_a"),
        ("leapmotion/LoPoly_Rigged_Hand_Right", right, 25, "R_Wrist", "R_index_a"),
        // Its bones are named after the joints at their far ends.
        ("mrtk3/openxr_hand", right, 25, "Armature", "index_intermediate"),
        ("steamvr/vr_alien_hand", right, 15, "wrist_r", "finger_index_0_r"),
        ("steamvr/vr_glove_left_model_slim", left, 25, "wrist_l", "finger_index_0_l"),
        ("steamvr/vr_glove_right_model_slim", right, 25, "wrist_r", "finger_index_0_r"),
        ("steamvr/vr_hand_grabposes", right, 25, "wrist_r", "finger_index_0_r"),
    ] {
        let model = load(&corpus().join(format!("fbx/{file}.fbx")));
        let [hand] = &model.hands()[..] else { panic!("{file}: {:?}", model.hands()) };
        assert_eq!((hand.side, hand.bones[1..].iter().flatten().count()), (side, joints), "{file}");
        let name = |joint| &model.nodes[hand.bone(joint).unwrap()].name;
        assert_eq!([Joint::Wrist, Joint::IndexProximal].map(name), [wrist, index_proximal]);
    }
    // It is a ball and one finger, which a game copies.
    assert_eq!(load(&corpus().join("fbx/steamvr/vr_floppyHand.fbx")).hands(), []);
}

#[test]
#[ignore = "needs the corpus"]
fn a_binary_fbx_file_that_is_cut_short_is_refused_and_changed_bytes_never_panic() {
    let whole = std::fs::read(corpus().join("fbx/steamvr/vr_floppyHand.fbx")).unwrap();
    for tenths in 1..10 {
        let error = Model::from_bytes(&whole[..whole.len() * tenths / 10], "a.fbx").unwrap_err();
        assert!(error.to_string().contains("cut short"), "{error}");
    }
    let mut random = fastrand::Rng::with_seed(8);
    let survivors = (0..500).filter_map(|_| {
        let mut bytes = whole.clone();
        bytes[random.usize(..whole.len())] = random.u8(..);
        Some(Model::from_bytes(&bytes, "a.fbx").ok()?.to_glb().unwrap())
    });
    assert!(survivors.filter(|glb| Model::from_bytes(glb, "a.glb").is_ok()).count() > 50);
}

#[test]
#[ignore = "needs the corpus"]
fn props_and_figures_without_fingers_have_no_hands() {
    for path in ["props", "khronos"].into_iter().flat_map(|f| models_in(&corpus().join(f))) {
        assert_eq!(load(&path).hands(), [], "{path:?}");
    }
}

#[test]
#[ignore = "needs the corpus"]
fn every_hand_maps_as_labelled() {
    let hands = Labelled::all();
    let mistakes: Vec<String> = hands.iter().flat_map(|h| h.mistakes(&h.model.hands())).collect();
    assert!(mistakes.is_empty(), "{mistakes:#?}");
    for hand in &hands {
        let in_file = hands.iter().filter(|other| other.entry["file"] == hand.entry["file"]);
        assert_eq!(hand.model.hands().len(), in_file.count(), "{}", hand.name());
    }
}

#[test]
#[ignore = "needs the corpus"]
fn every_hand_maps_the_same_without_its_names() {
    let mut mistakes = Vec::new();
    for hand in Labelled::all().iter().filter(|hand| !hand.is_one_of_several()) {
        let mut model = hand.model.clone();
        let mut random = fastrand::Rng::with_seed(1);
        for node in &mut model.nodes {
            node.name = format!("n{}", random.u16(..));
        }
        mistakes.extend(hand.mistakes(&model.hands()));
    }
    assert!(mistakes.is_empty(), "{mistakes:#?}");
}

#[test]
#[ignore = "needs the corpus"]
fn every_hand_maps_the_same_when_flat_and_shuffled_with_or_without_names() {
    let mut mistakes = Vec::new();
    for hand in Labelled::all().iter().filter(|hand| !hand.is_one_of_several()) {
        let mut nodes: Vec<usize> = hand.hand().bones.into_iter().flatten().collect();
        fastrand::Rng::with_seed(2).shuffle(&mut nodes);
        let posed = hand.bind_pose(Mat4::IDENTITY);
        // With its thumb's base beyond its knuckles, this blob is no hand by position alone.
        for named in [true, hand.name().contains("cryptovoxels")] {
            let mut skeleton = Skeleton::new();
            for &node in &nodes {
                let name = if named { &hand.model.nodes[node].name } else { "bone" };
                skeleton.add_bone(name, None, posed.world_from_node[node].to_cols_array());
            }
            let mut found = find_hands(&skeleton);
            found
                .iter_mut()
                .flat_map(|h| h.bones.iter_mut().flatten())
                .for_each(|b| *b = nodes[*b]);
            mistakes.extend(hand.mistakes(&found).iter().map(|m| format!("named {named}: {m}")));
        }
    }
    assert!(mistakes.is_empty(), "{mistakes:#?}");
}

#[test]
#[ignore = "needs the corpus"]
fn the_bind_pose_gives_each_hand_its_labelled_length_and_leaves_the_wrist() {
    for hand in Labelled::all().iter().filter(|hand| !hand.is_one_of_several()) {
        let map = hand.hand();
        let posed = hand.bind_pose(Mat4::IDENTITY);
        let at = |joint| posed.world_from_node[map.bone(joint).unwrap()].w_axis.truncate();
        let end = Joint::from_name(text(&hand.entry, "length_to")).unwrap();
        let outer = (Joint::MiddleProximal as usize..=end as usize).map(|index| Joint::ALL[index]);
        let path: Vec<Vec3> = [Joint::Wrist].into_iter().chain(outer).map(at).collect();
        let length = f64::from(path.windows(2).map(|p| p[0].distance(p[1])).sum::<f32>());
        let labelled = hand.entry["length_m"].as_f64().unwrap();
        assert!((length / labelled - 1.0).abs() < 0.002, "{}: {length}", hand.name());
        let wrist = map.bone(Joint::Wrist).unwrap();
        let in_file = Posed::at(posed.model.clone(), Mat4::IDENTITY).world_from_node[wrist];
        assert_eq!(posed.world_from_node[wrist], in_file, "{}", hand.name());
    }
}

#[test]
#[ignore = "needs the corpus"]
fn fingertips_lie_on_the_skin_of_every_modelled_hand() {
    let modelled = |hand: &&Labelled| !text(&hand.entry, "file").contains("vrm");
    for hand in Labelled::all().iter().filter(modelled) {
        let map = hand.hand();
        let posed = hand.bind_pose(Mat4::IDENTITY);
        let length = hand.entry["length_m"].as_f64().unwrap() as f32;
        let soup = posed.soup();
        for (finger, tip) in Finger::ALL.into_iter().zip(posed.fingertips(&map)) {
            let name = format!("{} {}: {tip:?}", hand.name(), finger.name());
            let present = finger.phalanges().iter().any(|&joint| map.bone(joint).is_some());
            assert_eq!(tip.is_some(), present, "{name}");
            let Some(tip) = tip else { continue };
            let gap = soup.positions.iter().map(|p| p.distance(tip.end)).fold(f32::MAX, f32::min);
            assert!(gap < 2.0 * tip.radius, "{name}: {gap}");
            assert!((0.015..0.2).contains(&(tip.radius / length)), "{name}");
        }
    }
}

#[test]
#[ignore = "needs the corpus"]
fn mirrored_meshes_have_mirrored_fingertips() {
    for hand in Labelled::all().iter().filter(|hand| !hand.name().contains("no-skin")) {
        let map = hand.hand();
        let scale = Vec3::new(-100.0, 100.0, 100.0);
        let mut mirrored = hand.bind_pose(Mat4::from_scale(scale));
        for mesh in &mut Arc::make_mut(&mut mirrored.model).meshes {
            for triangles in mesh.primitives.iter_mut().map(|primitive| &mut primitive.triangles) {
                triangles.as_flattened_mut().reverse();
            }
        }
        let plain = hand.bind_pose(Mat4::IDENTITY).fingertips(&map);
        let mirrored = mirrored.fingertips(&map);
        assert_eq!(plain.map(|tip| tip.is_some()), mirrored.map(|tip| tip.is_some()));
        for (a, b) in plain.iter().flatten().zip(mirrored.iter().flatten()) {
            let gap = a.end.distance(b.end / scale).max(a.pad.distance(b.pad / scale));
            assert!(gap.max((a.radius - b.radius / scale.y).abs()) < 5e-6, "{}", hand.name());
        }
    }
}

#[test]
#[ignore = "needs the corpus"]
fn a_hand_is_cut_from_a_body_but_a_lone_hand_stays_whole() {
    for hand in Labelled::all().iter().filter(|hand| !hand.name().contains("vrm")) {
        let soup = |model| Posed::at(Arc::new(model), Mat4::IDENTITY).soup();
        let whole = soup(hand.model.clone());
        let part = soup(hand.model.hand_only(&hand.hand()));
        if hand.model.hands().len() == 1 {
            assert_eq!(part.triangles.len(), whole.triangles.len(), "{}", hand.name());
        } else {
            let (low, high) = part.bounds().unwrap();
            let lengths = f64::from(low.distance(high)) / hand.entry["length_m"].as_f64().unwrap();
            assert!((0.4..2.3).contains(&lengths), "{}: {lengths}", hand.name());
        }
    }
}

#[test]
#[ignore = "needs the corpus"]
fn a_props_plane_is_as_good_after_the_prop_is_moved_and_turned() {
    let turn = Quat::from_euler(glam::EulerRot::XYZ, 0.4, 1.1, -0.7);
    let moved = Mat4::from_rotation_translation(turn, Vec3::new(0.3, -0.2, 0.5));
    for path in models_in(&corpus().join("props")) {
        let model = Arc::new(load(&path));
        let [still, turned] = [Mat4::IDENTITY, moved].map(|m| Posed::at(model.clone(), m).soup());
        let (low, high) = still.bounds().unwrap();
        let slack = 2e-5 * low.distance(high);
        let [first, second] = [&still, &turned].map(|soup| soup.asymmetry(soup.symmetry_plane()));
        assert!(first.max(second) <= 1.35 * first.min(second) + slack, "{path:?} {first} {second}");
        for normal in Vec3::AXES {
            let halving = Plane { normal, offset: normal.dot(low.midpoint(high)) };
            assert!(first <= 1.2 * still.asymmetry(halving) + slack, "{path:?} {normal}");
        }
    }
}

/// Checks a skeleton whose bones are named as joints, or not at all, against the expected map.
fn maps_in_order(
    bones: &[(String, Option<usize>, Mat4)],
    named: bool,
    first: usize,
    side: Side,
) -> bool {
    let mut skeleton = Skeleton::new();
    for (name, parent, matrix) in bones {
        skeleton.add_bone(if named { name } else { "" }, *parent, matrix.to_cols_array());
    }
    let bones = Joint::ALL.map(|joint| (joint as usize).checked_sub(1).map(|index| index + first));
    find_hands(&skeleton) == [HandMap { side, bones }]
}

#[test]
#[ignore = "needs the corpus"]
fn the_steamvr_skeleton_maps_in_every_pose_and_without_names_when_open() {
    let file = json("poses/steamvr/poses.json");
    let names: Vec<String> = serde_json::from_value(file["bones"].clone()).unwrap();
    let mut mistakes = Vec::new();
    for (title, pose) in file["poses"].as_object().unwrap() {
        let data = &pose["right"];
        let places: Vec<[f32; 3]> = serde_json::from_value(data["bonePositions"].clone()).unwrap();
        let turns: Vec<[f32; 4]> = serde_json::from_value(data["boneRotations"].clone()).unwrap();
        let mut bones: Vec<(String, Option<usize>, Mat4)> = Vec::new();
        for (index, ([x, y, z], [i, j, k, w])) in places.into_iter().zip(turns).enumerate() {
            let parent = match index {
                0 => None,
                2 | 6 | 11 | 16 | 21 => Some(1),
                26.. => Some(0),
                _ => Some(index - 1),
            };
            // Unity's axes are left-handed.
            let turn = Quat::from_xyzw(i, -j, -k, w).normalize();
            let local = Mat4::from_rotation_translation(turn, Vec3::new(-x, y, z));
            let matrix = parent.map_or(local, |parent| bones[parent].2 * local);
            bones.push((
                format!("finger_{}", names[index]).replace("finger_wr", "wr"),
                parent,
                matrix,
            ));
        }
        let open = ["Bind", "Open", "relaxed"].iter().any(|word| title.contains(word));
        for named in [true, !open] {
            if !maps_in_order(&bones, named, 1, Side::Right) {
                mistakes.push((title, named));
            }
        }
    }
    assert!(mistakes.is_empty(), "{mistakes:?}");
}

#[test]
#[ignore = "needs the corpus"]
fn tracked_hands_map_and_tell_their_side_in_every_pose() {
    let file = json("poses/handy-work/poses.json");
    for (title, pose) in file["poses"].as_object().unwrap() {
        for side in Side::ALL {
            let bone = |(name, matrix): (&String, &Value)| {
                let columns: [f32; 16] = serde_json::from_value(matrix.clone()).unwrap();
                (name.clone(), None, Mat4::from_cols_array(&columns))
            };
            let bones: Vec<_> = pose[side.name()].as_object().unwrap().iter().map(bone).collect();
            assert!(maps_in_order(&bones, true, 0, side), "{title} {side}");
        }
    }
}
