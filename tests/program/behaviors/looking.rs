//! Look-at and the pointing finger: on the starter's stage, in its exports, and on other characters.

use std::f32::consts::PI;

use glam::{Mat3, Quat, Vec3, vec3};
use gripwright_behavior::{
    Behaviors, LookAt, Pointing,
    internal::{AimTarget, Look, Mark},
};
use gripwright_library::{Character, Edit, Facing, ModelRef};
use gripwright_model::{Model, Node, Trs};
use gripwright_posing::Axis;
use gripwright_runtime::{Controls, Input, Joint, Pack, Side, Transform, internal::Rigid};
use serde_json::json;

use super::{FRAME, Play, hero, with_hero};
use crate::support::{Folder, corpus, read_json, repository};

/// Away from every prop.
const HAND: Vec3 = vec3(0.0, 1.5, 0.6);

fn at(position: Vec3) -> Option<Transform> {
    Some(Rigid::new(position, Quat::IDENTITY).transform())
}

impl Play {
    fn starter() -> Self {
        Self::of(&Folder::with_starter())
    }

    fn set_look(&mut self, change: impl FnOnce(&mut Character)) {
        let mut character = Character::clone(&self.library.characters[0]);
        change(&mut character);
        self.edit(Edit::SetCharacter(character));
    }

    /// The degrees between a bone's aim axis and the way from it to a point.
    fn off(&self, bone: &str, point: Vec3) -> f32 {
        let character = &self.library.characters[0];
        let aimed = character.look.as_ref().unwrap().bones.iter().find(|other| other.bone == bone);
        let model = self.models.character(character).unwrap();
        let node = model.bone_names().position(|name| name == bone).unwrap();
        let place = self.stage.posed_character(character.id).unwrap().world_from_node[node];
        let aim = place.transform_vector3(aimed.unwrap().aim.into());
        aim.angle_between(point - place.w_axis.truncate()).to_degrees()
    }

    /// Puts the player's head at a point of the character's model space, and gives it in the world.
    fn stand(&mut self, point: Vec3) -> Vec3 {
        let head = self.place() * point;
        self.sample.head = at(head);
        self.wait(1.5);
        head
    }

    fn squeeze(&mut self, side: Side, position: Vec3, squeeze: f32) {
        let controls = Controls::new(squeeze, 0.0, false);
        self.sample.inputs[side as usize] = Input::new(at(position), Some(controls));
    }

    fn grab(&mut self, side: Side, prop: &str) {
        let point = self.stage.grab_points().find(|point| point.0 == prop).unwrap().1;
        for squeeze in [0.0, 1.0] {
            self.squeeze(side, point, squeeze);
            self.wait(0.05);
        }
        assert!(self.stage.hand(side).held().is_some());
    }

    fn prop(&self, name: &str) -> Vec3 {
        self.stage.mark_point(Mark::Prop(self.library.prop_named(name).unwrap().id)).unwrap()
    }

    fn joint(&self, side: Side, joint: Joint) -> Rigid {
        Rigid::checked(self.stage.hand(side).world_from_joint(joint)).unwrap()
    }

    /// From the index finger's knuckle to its tip.
    fn finger(&self, side: Side) -> Vec3 {
        let [from, to] =
            [Joint::IndexProximal, Joint::IndexTip].map(|joint| self.joint(side, joint));
        (to.position - from.position).normalize()
    }

    /// Makes a hand point with nothing to aim at, and gives its finger's direction.
    fn point(&mut self, side: Side) -> Vec3 {
        self.edit(Edit::SetPointing(None));
        self.sample.inputs[side as usize] =
            Input::new(at(HAND), Some(Controls::new(1.0, 1.0, false)));
        self.wait(0.5);
        self.finger(side)
    }

    fn aim_along(&mut self, side: Side, along: Vec3, change: impl FnOnce(&mut Look)) {
        let point = self.joint(side, Joint::IndexProximal).position + along;
        let mut look = Look::pointing(AimTarget::new("spot", Mark::Point(point.into())));
        change(&mut look);
        self.edit(Edit::SetPointing(Some(look)));
        self.wait(0.6);
    }
}

#[test]
fn the_mannequins_head_and_chest_follow_the_player_while_they_are_near() {
    let mut play = Play::starter();
    for point in [vec3(1.5, 1.2, 1.5), vec3(-2.0, 1.9, 2.0)] {
        let player = play.stand(point);
        assert!(play.off("head", player) < 0.2, "{}", play.off("head", player));
        assert!((24.0..36.0).contains(&play.off("chest", player)), "{}", play.off("chest", player));
    }
    let far = play.stand(vec3(4.5, 1.57, 4.5));
    assert!((play.off("head", far) - 45.0).abs() < 1.5);

    let near = play.stand(vec3(1.0, 1.57, 1.0));
    play.set_look(|character| character.look.as_mut().unwrap().enabled = false);
    play.wait(FRAME);
    assert!(play.off("head", near) < 1.0, "it snapped");
    play.wait(0.7);
    assert!((play.off("head", near) - 45.0).abs() < 1.5);
}

#[test]
fn the_mannequin_glances_at_each_prop_that_is_grabbed_and_follows_it() {
    let mut play = Play::starter();
    let player = play.stand(vec3(-1.5, 1.6, 2.0));
    play.grab(Side::Right, "pistol");
    play.wait(0.45);
    assert!(play.off("head", player) > 8.0 && play.off("head", play.prop("pistol")) > 8.0);
    play.squeeze(Side::Right, vec3(1.0, 0.6, -1.0), 1.0);
    play.wait(3.4);
    assert!(play.off("head", play.prop("pistol")) < 0.2);

    let before = play.off("head", player);
    play.grab(Side::Left, "mug");
    assert!((play.off("head", player) - before).abs() < 1.0, "it snapped");
    play.wait(1.0);
    assert!(play.off("head", play.prop("mug")) < 0.2);
    play.wait(5.5);
    assert!(play.off("head", player) > 8.0);
    play.wait(2.5);
    assert!(play.off("head", player) < 0.2);
}

#[test]
fn a_pointing_finger_aims_at_its_target_on_either_hand_until_it_stops_pointing() {
    for side in Side::ALL {
        let mut play = Play::starter();
        let straight = play.point(side);
        let palm = play.joint(side, Joint::Palm);
        let middle = play.joint(side, Joint::MiddleTip);
        let along = (straight + palm.rotation * vec3(0.15, -0.3, 0.0)).normalize();
        play.aim_along(side, along, |_| {});
        let off = play.finger(side).angle_between(along).to_degrees();
        assert!(off < 0.5, "{side}: {off}°");
        assert_eq!(play.joint(side, Joint::MiddleTip), middle);

        play.squeeze(side, HAND, 0.0);
        play.wait(0.6);
        let open = play.finger(side);
        play.edit(Edit::SetPointing(None));
        play.wait(FRAME);
        assert!(play.finger(side).distance(open) < 1e-4);
    }
}

#[test]
fn a_finger_ignores_a_target_that_is_well_off_and_never_passes_a_knuckles_limits() {
    let mut play = Play::starter();
    let side = Side::Right;
    let straight = play.point(side);
    let palm = play.joint(side, Joint::Palm).rotation;
    play.aim_along(side, palm * Vec3::X, |_| {});
    assert!(play.finger(side).distance(straight) < 1e-4);

    for (along, axis, is_high) in [
        (Vec3::NEG_X, Axis::Spread, true),
        (Vec3::X, Axis::Spread, false),
        (vec3(0.0, 1.0, -0.2), Axis::Bend, false),
    ] {
        play.aim_along(side, palm * along, |look| {
            look.within_deg = None;
            look.bones[0].yaw_deg = [-180.0, 180.0];
            look.bones[0].pitch_deg = [-90.0, 90.0];
        });
        let mut pose = gripwright_posing::JointAngles::default().pose();
        let knuckle = play.joint(side, Joint::IndexProximal).rotation;
        pose.set_rotation(Joint::IndexProximal, palm.inverse() * knuckle);
        let angle =
            gripwright_posing::JointAngles::from_pose(&pose).angle(Joint::IndexProximal, axis);
        let (low, high) = axis.range(Joint::IndexProximal).into_inner();
        assert!((angle - if is_high { high } else { low }).abs() < 0.1, "{axis:?} is {angle}°");
    }
}

#[test]
fn a_game_plays_the_exported_looks_and_json_spells_them_as_the_library_does() {
    let folder = Folder::with_starter();
    folder.ok("export LIB --format pack -o out.gripack");
    let pack = Pack::from_bytes(&folder.read("out.gripack")).unwrap();
    let behaviors = Behaviors::from_pack(&pack).unwrap();
    let character = behaviors.character("mannequin").unwrap();
    let mut look = LookAt::from_pack(&pack, character).unwrap().unwrap();
    assert!(look.set_target("player", Some([1.0, 1.57, 1.0])) && look.glances_at_grabs());
    look.update(1.0, Transform::IDENTITY, character.rest());
    let head = character.model_from_bone(look.bones(), character.find_bone("head").unwrap());
    let [ahead, origin] = [8, 12].map(|column| Vec3::from_slice(&head.unwrap()[column..]));
    assert!(ahead.distance((vec3(1.0, 1.57, 1.0) - origin).normalize()) < 1e-3);
    assert!(Pointing::from_pack(&pack).unwrap().unwrap().targets().eq(["mannequin"]));

    folder.ok("export LIB --format json -o out.json");
    let json = read_json(&folder.path("out.json"));
    let library = folder.library();
    assert!(json["pointing"].is_object() && json["characters"][0]["look"].is_object());
    assert_eq!(json["pointing"], library["pointing"]);
    assert_eq!(json["characters"][0]["look"], library["characters"][0]["look"]);
}

#[test]
fn check_names_what_a_look_lacks_and_nonsense_is_refused() {
    let folder = with_hero(2.0);
    folder.edit_library(|library| {
        library["characters"][0]["look"] =
            json!({ "bones": [{ "bone": "Skull" }, { "bone": "Spine", "only": "moon" }] });
        library["pointing"] = json!({
            "bones": [{}],
            "targets": [{ "name": "door", "at": { "prop": "00000001" } }],
        });
    });
    let ran = folder.run("check LIB --json");
    assert_eq!(ran.code, Some(1));
    for words in ["Skull", "moon", "door", "\"pointing\""] {
        assert!(ran.stdout.contains(words), "{words} is not in {}", ran.stdout);
    }
    folder.edit_library(|library| {
        library["characters"][0]["look"]["bones"][0]["up"] = json!([0, 0, 2]);
    });
    folder.refuses("check LIB", &["Skull", "aim and up"]);
}

/// Gives the names of the bones that were proposed.
fn follows_with_what_is_proposed(play: &mut Play) -> Vec<String> {
    let model = play.models.character(&play.library.characters[0]).unwrap();
    play.set_look(|character| character.look = Some(model.proposed_look(character)));
    let bones = play.library.characters[0].look.clone().unwrap().bones;
    let head = bones.last().unwrap();
    let ahead = play.place().rotation * Vec3::Z;
    let node = model.bone_names().position(|name| name == head.bone).unwrap();
    let head_now =
        |play: &Play| play.stage.posed_character(play.character()).unwrap().world_from_node[node];
    let before = head_now(play);
    let aside = Quat::from_rotation_y(0.7);
    let player = before.w_axis.truncate() + aside * ahead * 3.0;
    play.stand(play.place().inverse() * player);
    // Whatever its axes are, what faced ahead now faces the player, and is still upright.
    let turned = Mat3::from_mat4(head_now(play) * before.inverse());
    let to_player = (player - head_now(play).w_axis.truncate()).normalize();
    assert!((turned * ahead).distance(to_player) < 0.005, "{}: {turned}", head.bone);
    assert!(turned.y_axis.y > 0.99, "{}: {turned}", head.bone);
    bones.into_iter().map(|bone| bone.bone).collect()
}

#[test]
fn the_head_and_chest_of_an_authors_own_character_are_found() {
    let folder = with_hero(2.0);
    let mut play = Play::of(&folder);
    play.set_look(|character| character.behavior = None);
    assert_eq!(follows_with_what_is_proposed(&mut play), ["Spine", "head"]);
    let play = Play::starter();
    let mannequin = &play.library.characters[0];
    let proposed = play.models.character(mannequin).unwrap().proposed_look(mannequin);
    assert_eq!(Some(proposed), mannequin.look);
    let giant = Character { scale: 3.0, ..Character::clone(mannequin) };
    assert_eq!(play.models.character(&giant).unwrap().proposed_look(&giant).within_m, Some(15.0));
}

#[test]
fn a_head_is_known_by_a_word_of_its_name_and_is_no_mere_control() {
    let cases = [
        ["Viking_Hips", "Viking_Spine", "Viking_Head"],
        ["Pumpkinhead_Hips", "Pumpkinhead_Spine", "Pumpkinhead_Head"],
        ["Head:Hips", "Head:Spine", "Head:Head"],
        ["センター", "上半身", "頭"],
    ];
    let folder = with_hero(2.0);
    for [hips, spine, head] in cases {
        let mut model = hero();
        for (node, name) in [(0, hips), (1, spine), (2, "head_control"), (4, head)] {
            model.nodes[node].name = name.into();
        }
        folder.write("hero.glb", model.to_glb().unwrap());
        let play = Play::of(&folder);
        let character = &play.library.characters[0];
        let look = play.models.character(character).unwrap().proposed_look(character);
        assert_eq!(Vec::from_iter(look.bones.iter().map(|bone| &bone.bone)), [spine, head]);
    }
}

#[test]
fn a_hand_aims_along_its_longest_finger_a_last_bone_onwards_and_an_eye_ahead() {
    let folder = with_hero(2.0);
    let mut model = hero();
    let first = model.nodes.len();
    let added = [
        ("thumb", 2, vec3(3.0, 0.0, 4.0)),
        ("middle", 2, Vec3::X * 9.0),
        ("tip", first + 1, Vec3::NEG_Y * 3.0),
        ("eye", 4, Vec3::X * 0.15),
        ("eye_end", first + 3, Vec3::Y * 0.01),
    ];
    model.nodes.extend(added.map(|(name, parent, translation)| Node {
        name: name.into(),
        parent: Some(parent),
        parent_from_node: Trs { translation, ..Trs::default() },
        ..Node::default()
    }));
    folder.write("hero.glb", model.to_glb().unwrap());
    let play = Play::of(&folder);
    let character = &play.library.characters[0];
    let model = play.models.character(character).unwrap();
    for (bone, aim) in [("LeftArm", Vec3::X), ("tip", Vec3::NEG_Y), ("eye", Vec3::Z)] {
        let node = model.bone_names().position(|name| name == bone).unwrap();
        assert_eq!(model.aim_bone(character, node).aim, aim.to_array(), "{bone}");
    }
}

#[test]
fn another_model_gets_its_own_size_facing_and_axes_and_keeps_the_clips() {
    let folder = Folder::empty();
    let mut play = Play::starter();
    let mut model = Model::load(&repository("assets/mannequin.glb")).unwrap();
    folder.write("same.glb", model.to_glb().unwrap());
    model.animations.clear();
    for node in &mut model.nodes {
        node.name =
            node.name.replace("head", "J_Head").replace("chest", "J_Chest").replace("shin", "calf");
        if node.parent.is_none() {
            node.parent_from_node.scale *= 100.0;
            node.parent_from_node.rotation = Quat::from_rotation_y(PI);
        } else if node.name == "J_Head" {
            node.parent_from_node.rotation = Quat::from_rotation_z(PI / 2.0);
        }
    }
    folder.write("other.glb", model.to_glb().unwrap());
    play.set_look(|character| {
        character.scale = 1.1;
        character.look.as_mut().unwrap().bones[1].weight = 0.999;
    });
    let before = Character::clone(&play.library.characters[0]);
    let [same, other] = ["same.glb", "other.glb"]
        .map(|file| play.models.with_model(&before, ModelRef::File(folder.path(file))).unwrap());
    assert_eq!(Character { model: before.model.clone(), ..same }, before);
    let height = |it: &Character| play.models.character(it).unwrap().height() * it.scale;
    assert!((height(&other) - height(&before)).abs() < 1e-3);
    assert_eq!((other.facing, &other.clips[..]), (Facing::MinusZ, &[before.model][..]));
    let head = &other.look.as_ref().unwrap().bones[1];
    assert_eq!((head.bone.as_str(), head.up, head.weight), ("J_Head", [1.0, 0.0, 0.0], 0.999));

    let speed = 3.0 * other.scale * 100.0;
    play.edit(Edit::SetCharacter(other));
    assert_eq!(play.compiled.diagnostics(), []);
    play.stage.steer(Some(play.character()));
    play.sample.sticks[0] = [0.0, 1.0];
    play.wait(1.0);
    assert!(play.pace().distance(Vec3::NEG_Z * speed) < 0.05);
}

#[test]
#[ignore = "needs the corpus"]
fn other_peoples_characters_follow_the_player_with_what_is_proposed() {
    let files = [
        ("hands/gdquest-mannequiny/mannequiny.glb", ["spine_02", "head"]),
        ("hands/robot-expressive/RobotExpressive.glb", ["Torso", "Head"]),
        ("hands/unreal-mesh2motion/human-male.glb", ["spine_03", "head"]),
        ("hands/vrm0-cryptovoxels/cryptovoxels.vrm", ["Chest", "Head"]),
        ("hands/kenney-draco/skater-male.gltf", ["UpperChest", "Head"]),
        ("khronos/CesiumMan/glTF-Draco/CesiumMan.gltf", ["torso_joint_3", "Skeleton_neck_joint_2"]),
        ("khronos/RiggedFigure/glTF-Binary/RiggedFigure.glb", ["node 12", "node 20"]),
    ];
    let folder = Folder::empty();
    folder.ok("new LIB");
    for (file, bones) in files {
        let mut play = Play::of(&folder);
        let character = play.models.character_from("own", ModelRef::File(corpus(file)), Vec::new());
        play.edit(Edit::AddCharacter(character.unwrap()));
        assert_eq!(follows_with_what_is_proposed(&mut play), bones, "{file}");
    }
}
