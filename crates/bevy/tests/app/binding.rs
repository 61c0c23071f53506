use bevy::{mesh::skinning::SkinnedMesh, prelude::*};
use gripwright_bevy::{
    Controls, Ghost, Hand, HandInput, Joint, Side, Transition,
    runtime::{self, Hands, Prop, Skeleton},
};
use serde_json::json;

use crate::{
    folder::Folder,
    game::{FRAME, Game, Heard, TOLERANCE, apart, askew},
};

#[test]
fn both_hands_hold_props_as_the_program_bakes_them() {
    let mut game = Game::new();
    for (side, name) in [(Side::Left, "mug"), (Side::Right, "pistol")] {
        let hand = game.hand(side);
        let prop = game.prop(name, askew(1.0));
        game.give(hand, prop);
        assert!(game.state(hand).rig().is_some());
        game.assert_as_baked(hand, prop, &format!("{name}/main"));
    }
}

/// A skeleton of the joints' bones, from a model that stands at the origin.
fn skeleton(game: &Game, model: Entity) -> (Skeleton, Vec<Joint>) {
    let nodes = game.nodes(model);
    let mut skeleton = Skeleton::new();
    let joints: Vec<Joint> = Joint::ALL.into_iter().filter(|&joint| joint != Joint::Palm).collect();
    for joint in &joints {
        let bone = nodes[joint.name()];
        let parent =
            joints.iter().position(|joint| nodes[joint.name()] == game.get::<ChildOf>(bone).0);
        skeleton.add_bone(joint.name(), parent, Mat4::from(game.place(bone)).to_cols_array());
    }
    (skeleton, joints)
}

#[test]
fn every_frame_of_a_grab_is_the_runtimes_own_under_a_moving_scaled_parent() {
    let mut game = Game::new();
    let still = game.spawn("hand-right.glb", ());
    let mug = game.prop("mug", askew(1.0));
    let root = game.world().spawn(askew(2.5)).id();
    let hand = game.spawn("hand-right.glb", (Hand::new(Side::Right), ChildOf(root)));
    game.load();
    let (skeleton, joints) = skeleton(&game, still);
    let pack = game.pack().unwrap().clone();
    let mut hands = Hands::bind(&pack, &skeleton, &skeleton).unwrap();
    let mut props = [Prop::new(&pack, "mug", 0).unwrap()];
    props[0].set_world_from_prop(Mat4::from(game.place(mug)).to_cols_array());

    let bones = game.nodes(hand);
    let mut worst = 0.0f32;
    for frame in 0..120 {
        let time = frame as f32 * FRAME;
        let controls = Controls::new(f32::from((20..90).contains(&frame)), time / 2.0, false);
        let grip = Isometry3d::new(Vec3::new(0.0, 0.0, 0.02), Quat::from_rotation_z(time));
        let parent = {
            let mut parent = game.edit::<Transform>(root);
            parent.translation.y += 0.001;
            *parent
        };
        let mut input = game.edit::<HandInput>(hand);
        input.grip = Some(grip);
        input.controls = Some(controls);
        game.app.update();

        let world_from_grip = runtime::Transform {
            position: parent.transform_point(grip.translation.into()).into(),
            rotation: (parent.rotation * grip.rotation).into(),
        };
        let inputs = [default(), runtime::Input::new(Some(world_from_grip), Some(controls))];
        hands.update(FRAME, &inputs, &mut props);
        for &joint in &joints {
            let expected = Vec3::from(hands.hand(Side::Right).world_from_joint(joint).position);
            worst =
                worst.max(game.place(bones[joint.name()]).translation.distance(expected.into()));
            worst = worst.max(game.state(hand).joint(joint).translation.distance(expected.into()));
        }
        let expected = Mat4::from_cols_array(&props[0].world_from_prop());
        worst = worst.max(apart(game.place(mug), bevy::math::Affine3A::from_mat4(expected)));
    }
    println!("worst: {:.4} mm", worst * 1000.0);
    assert!(worst < TOLERANCE, "{worst}");
    assert!(matches!(game.heard()[..], [Heard::Grab(..), Heard::Release(..)]));
}

#[test]
fn the_bind_pose_comes_from_the_skin_however_the_nodes_stand() {
    let mut game = Game::new();
    let hand = game.spawn("hand-right.glb", ());
    let mug = game.prop("mug", default());
    game.load();
    for bone in game.nodes(hand).into_iter().filter(|(name, _)| Joint::from_name(name).is_some()) {
        game.edit::<Transform>(bone.1).rotate_local_x(-0.6);
    }
    game.world().entity_mut(hand).insert(Hand::new(Side::Right));
    game.give(hand, mug);
    game.assert_as_baked(hand, mug, "mug/main");
}

/// The volume that a model's first mesh encloses as it is drawn. It is negative if that is inside out.
fn volume(game: &mut Game, root: Entity) -> f32 {
    let bone = game.nodes(root)["wrist"];
    let mut skins = game.world().query::<(&Mesh3d, &SkinnedMesh)>();
    let world = game.app.world();
    let (mesh, _) = skins.iter(world).find(|(_, skin)| skin.joints.contains(&bone)).unwrap();
    let triangles = world.resource::<Assets<Mesh>>().get(mesh).unwrap().triangles().unwrap();
    let volume: f32 =
        triangles.map(|triangle| triangle.vertices).map(|[a, b, c]| a.dot(b.cross(c))).sum();
    volume * game.place(bone).matrix3.determinant()
}

#[test]
fn one_model_plays_both_sides_and_is_not_drawn_inside_out() {
    let mut folder = Folder::new();
    folder.library["rigs"][0].as_object_mut().unwrap().remove("left");
    let mut game = Game::of(folder, &[]);
    for side in Side::ALL {
        let hand = game.spawn("hand-right.glb", Hand::new(side));
        let mug = game.prop("mug", default());
        game.give(hand, mug);
        game.assert_as_baked(hand, mug, "mug/main");
        assert_eq!(game.place(hand).matrix3.determinant() < 0.0, side == Side::Left);
        assert!(volume(&mut game, hand) > 0.0);
    }
}

#[test]
fn a_hand_that_the_library_resized_has_that_size() {
    let mut folder = Folder::new();
    folder.library["rigs"][0]["right"]["scale"] = json!(1.2);
    let mut game = Game::of(folder, &[]);
    let hand = game.hand(Side::Right);
    let mug = game.prop("mug", default());
    game.give(hand, mug);
    assert!((game.get::<Transform>(hand).scale.x - 1.2).abs() < 1e-4);
    game.assert_as_baked(hand, mug, "mug/main");
}

#[test]
fn a_body_stays_where_it_is_and_its_wrist_gets_a_target() {
    let mut game = Game::new();
    let body = game.world().spawn((askew(1.0), Visibility::default())).id();
    for side in Side::ALL {
        let shoulder = Transform::from_xyz(side as usize as f32 - 0.5, 0.0, 0.0);
        game.spawn(&format!("hand-{side}.glb"), (shoulder, ChildOf(body)));
    }
    game.load();
    for side in Side::ALL {
        let hand = game.world().spawn(Hand::new(side).on_body(body)).id();
        let mug = game.prop("mug", default());
        game.give(hand, mug);
        assert_eq!(*game.get::<Transform>(body), askew(1.0));
        reach(&mut game, hand);
        game.assert_as_baked(hand, mug, "mug/main");
    }
}

/// What a game's arm does: puts the wrist bone at the hand's entity.
pub fn reach(game: &mut Game, hand: Entity) {
    let wrist = game.state(hand).wrist().unwrap();
    let arm = *game.get::<GlobalTransform>(game.get::<ChildOf>(wrist).0);
    *game.edit::<Transform>(wrist) = game.get::<GlobalTransform>(hand).reparented_to(&arm);
    game.app.update();
}

#[test]
fn a_hand_keeps_its_prop_while_its_model_is_replaced() {
    let mut game = Game::new();
    let hand = game.spawn("hand-left.glb", Hand::new(Side::Right));
    let mug = game.prop("mug", default());
    game.give(hand, mug);
    game.heard();
    let model = game.model("hand-right.glb");
    game.world().entity_mut(hand).insert(model);
    game.load();
    game.run(0.5);
    assert_eq!(game.heard(), []);
    game.assert_as_baked(hand, mug, "mug/main");
    assert!(volume(&mut game, hand) > 0.0);
}

#[test]
fn a_model_without_a_hand_is_left_alone_until_it_gets_one() {
    let mut game = Game::new();
    let hand = game.spawn("mug.glb", (Hand::new(Side::Right), askew(1.0)));
    game.control(hand, Vec3::ONE, 1.0);
    game.load();
    assert!(!game.state(hand).is_bound());
    assert_eq!(*game.get::<Transform>(hand), askew(1.0));
    game.spawn("hand-right.glb", ChildOf(hand));
    game.load();
    assert!(game.state(hand).is_bound());
}

#[test]
fn a_ghost_shows_the_choice_and_hides_without_one() {
    let mut game = Game::new();
    let hand = game.hand(Side::Left);
    let mug = game.prop("mug", askew(1.0));
    let ghost = game.spawn("hand-left.glb", Ghost(hand));
    game.load();
    assert!(!game.get::<InheritedVisibility>(ghost).get());

    let point = game.grip_point(mug, "mug", Side::Left);
    game.control(hand, point + Vec3::Y * 0.03, 0.0);
    game.run(FRAME);
    assert!(game.get::<InheritedVisibility>(ghost).get());
    let choice = game.state(hand).choice().unwrap();
    assert!(choice.prop == mug && !choice.is_far && choice.point.distance(point) < TOLERANCE);
    let in_mug = |game: &Game, bone| game.place(mug).inverse() * game.place(bone);
    let shown = Joint::ALL.map(|joint| Some(in_mug(&game, *game.nodes(ghost).get(joint.name())?)));

    game.edit::<Hand>(hand).grab_with(mug, "main", Transition::INSTANT);
    game.run(FRAME);
    assert!(!game.get::<InheritedVisibility>(ghost).get());
    for joint in &Joint::ALL[1..] {
        let held = in_mug(&game, game.nodes(hand)[joint.name()]);
        assert!(apart(held, shown[*joint as usize].unwrap()) < TOLERANCE, "{joint:?}");
    }
}

#[test]
fn tracked_joints_place_and_shape_the_hand_as_the_runtime_does() {
    let mut game = Game::new();
    let posed = game.hand(Side::Right);
    let root = game.world().spawn(askew(1.0)).id();
    let hand = game.spawn("hand-right.glb", (Hand::new(Side::Right), ChildOf(root)));
    let still = game.spawn("hand-right.glb", ());
    game.control(posed, Vec3::Y, 0.0);
    game.edit::<Hand>(posed).play("peace", Transition::INSTANT);
    game.load();
    let tracked = Joint::ALL.map(|joint| game.state(posed).joint(joint));
    let reach = |tip: Joint| tracked[tip as usize].translation.distance(tracked[1].translation);
    assert!(reach(Joint::IndexTip) > reach(Joint::RingTip) + 0.04, "the pose was not played");
    game.edit::<HandInput>(hand).joints = Some(tracked);
    game.run(1.5);

    let (skeleton, joints) = skeleton(&game, still);
    let mut own = runtime::Hand::bind(game.pack().unwrap(), &skeleton, Side::Right).unwrap();
    let input = runtime::Input::tracked(tracked.map(|joint| {
        let joint = askew(1.0).to_isometry() * joint;
        runtime::Transform { position: joint.translation.into(), rotation: joint.rotation.into() }
    }));
    (0..135).for_each(|_| own.update(FRAME, &input));
    for joint in joints {
        let shown = game.place(game.nodes(hand)[joint.name()]).translation;
        let off = shown.distance(own.world_from_joint(joint).position.into());
        assert!(off < TOLERANCE, "{joint:?} is {off} m off");
    }
}
