//! The stage that every preview plays, stepped with made-up controllers.

use std::sync::Arc;

use glam::{Mat4, Quat, Vec3};
use gripwright_authoring::{AssetCache, CompiledLibrary};
use gripwright_library::{Behavior, Edit, Library, PlaysOn, Rig};
use gripwright_runtime::{Controls, Input, Joint, Side, internal::Rigid};
use gripwright_stage::{Event, Stage, StageOrigin};
use gripwright_sync::Sample;

use crate::support::repository;

macro_rules! assets {
    ($($name:literal)*) => {
        &[$((concat!($name, "@1"), include_bytes!(concat!("../../assets/", $name, ".glb")))),*]
    };
}

const AWAY: Vec3 = Vec3::new(0.5, 2.0, 0.3);

struct Play {
    library: Library,
    models: AssetCache,
    compiled: Arc<CompiledLibrary>,
    stage: Stage,
    inputs: [Input; 2],
}

impl Play {
    /// The starter library's pistol and ball.
    fn new() -> Self {
        Self::with(&["pistol", "ball"])
    }

    fn with(props: &[&str]) -> Self {
        let mut library = Library::open(&repository("poses/starter.grips.json")).unwrap();
        library.props.retain(|prop| props.contains(&prop.name.as_str()));
        let models = AssetCache::new(assets!["hand-left" "hand-right" "pistol" "ball" "bottle"]);
        let compiled = Arc::new(CompiledLibrary::compile(&library, &models, None).unwrap());
        let stage = Stage::new(compiled.clone(), StageOrigin::default());
        Self { library, models, compiled, stage, inputs: Default::default() }
    }

    fn edit(&mut self, edit: Edit) {
        self.library.apply(edit).unwrap();
        self.reload(None);
    }

    fn reload(&mut self, focus: Option<gripwright_runtime::Id>) {
        self.compiled = CompiledLibrary::compile(&self.library, &self.models, Some(&self.compiled))
            .unwrap()
            .into();
        self.stage.reload(&self.compiled, focus);
    }

    /// Gives the events in words.
    fn wait(&mut self, seconds: f32) -> Vec<String> {
        let sample = Sample::new(seconds / 10.0, None, self.inputs);
        let events = (0..10).flat_map(|_| self.stage.step(&sample));
        let words = events.map(|event| match event {
            Event::Grab(side, grip) => format!("{side} grabs {grip}"),
            Event::Release(side, grip) => format!("{side} releases {grip}"),
        });
        words.collect()
    }

    fn act(&mut self, side: Side, position: Vec3, squeeze: f32) -> Vec<String> {
        let pose = Rigid::new(position, Quat::from_rotation_z(2.0)).transform();
        self.inputs[side as usize] =
            Input::new(Some(pose), Some(Controls::new(squeeze, 0.0, false)));
        self.wait(0.3)
    }

    fn point(&self, prop: usize) -> Vec3 {
        self.stage.grab_points().nth(prop).unwrap().1
    }

    fn pistol(&self) -> Rigid {
        self.stage.world_from_prop(self.library.props[0].id).unwrap()
    }

    fn carrying_the_pistol() -> Self {
        let mut play = Self::new();
        assert_eq!(play.act(Side::Right, play.point(0), 1.0), ["right grabs pistol/main"]);
        assert!(play.act(Side::Right, AWAY, 1.0).is_empty());
        assert!(play.pistol().position.distance(AWAY) < 0.1);
        play
    }
}

#[test]
fn only_a_new_squeeze_near_a_prop_grabs_it() {
    let mut play = Play::new();
    assert!(play.act(Side::Left, AWAY, 1.0).is_empty());
    assert!(play.act(Side::Left, play.point(1), 1.0).is_empty());
    assert!(play.act(Side::Left, play.point(1), 0.0).is_empty());
    assert_eq!(play.act(Side::Left, play.point(1), 0.6), ["left grabs ball/main"]);
    assert!(play.act(Side::Left, AWAY, 0.45).is_empty());
    assert_eq!(play.act(Side::Left, AWAY, 0.2), ["left releases ball/main"]);
}

#[test]
fn a_released_prop_glides_home_within_a_second() {
    let home = Play::new().pistol();
    let mut play = Play::carrying_the_pistol();
    assert_eq!(play.act(Side::Right, AWAY, 0.0), ["right releases pistol/main"]);
    let midway = play.pistol().position;
    assert!(midway.distance(AWAY) > 0.15 && midway.distance(home.position) > 0.15);
    play.wait(0.7);
    assert!(play.pistol().matrix().abs_diff_eq(home.matrix(), 1e-4));
}

#[test]
fn a_prop_is_handed_over() {
    let mut play = Play::carrying_the_pistol();
    assert_eq!(play.act(Side::Left, AWAY, 1.0), ["left grabs pistol/support"]);
    let events = play.act(Side::Right, AWAY, 0.0);
    let expected =
        ["left releases pistol/support", "right releases pistol/main", "left grabs pistol/main"];
    assert_eq!(events, expected);
    assert!(play.act(Side::Left, -AWAY, 1.0).is_empty());
    assert!(play.pistol().position.distance(-AWAY) < 0.1);
}

#[test]
fn a_tracking_blink_or_a_bad_frame_time_drops_nothing() {
    let mut play = Play::carrying_the_pistol();
    play.inputs = Default::default();
    for seconds in [0.08, f32::NAN, -1.0] {
        assert!(play.wait(seconds).is_empty());
    }
    assert!(play.act(Side::Right, AWAY, 1.0).is_empty());
    let home = Play::new().pistol().position;
    play.act(Side::Right, AWAY, 0.0);
    play.wait(f32::NAN);
    assert!(play.pistol().position.distance(home) > 0.15);
    play.wait(1.0);
    assert!(play.pistol().position.distance(home) < 1e-4);
}

#[test]
fn a_hand_lets_go_of_a_prop_or_grip_that_is_removed() {
    for whole_prop in [true, false] {
        let mut play = Play::carrying_the_pistol();
        let pistol = play.library.props[0].clone();
        play.edit(Edit::Remove(if whole_prop { pistol.id } else { pistol.grips[0].id }));
        assert_eq!(play.wait(0.5), ["right releases pistol/main"]);
        assert_eq!(play.stage.hand(Side::Right).held(), None);
        assert_eq!(play.stage.posed().len(), if whole_prop { 2 } else { 3 });
    }
}

#[test]
fn an_edit_shows_at_once_and_the_hand_keeps_its_hold() {
    let mut play = Play::carrying_the_pistol();
    let tip = |play: &Play| {
        Vec3::from(play.stage.hand(Side::Right).world_from_joint(Joint::MiddleTip).position)
    };
    let before = tip(&play);
    let grip = play.library.props[0].grips[0].clone();
    let mut placed = grip.placed(Side::Right).unwrap();
    placed.hand_pose = gripwright_posing::Preset::RELAXED.shape().into();
    play.edit(Edit::SetPlaced { grip: grip.id, side: Side::Right, placed });
    assert!(play.wait(0.01).is_empty() && tip(&play).distance(before) > 0.02);

    let mut larger = Rig::builtin();
    larger.right.as_mut().unwrap().scale = 1.1;
    play.edit(Edit::AddRig(larger));
    play.edit(Edit::Remove(play.library.rig().id));
    assert!(play.wait(0.01).is_empty() && play.pistol().position.distance(AWAY) < 0.1);
    assert_eq!(play.stage.hand(Side::Right).held(), Some(grip.id));
}

#[test]
fn a_cast_that_follows_edits_has_the_pack_of_one_made_afresh() {
    let mut play = Play::with(&["pistol", "ball", "bottle"]);
    let [pistol, ball, bottle] = [0, 1, 2].map(|index| play.library.props[index].clone());
    let placed = bottle.grips[0].placed(Side::Left).unwrap();
    for edit in [
        Edit::SetPlaced { grip: ball.grips[0].id, side: Side::Left, placed },
        Edit::Duplicate { item: bottle.grips[0].id, prop: Some(pistol.id) },
        Edit::SetPropScale(bottle.id, 1.5),
        Edit::Rename(play.library.poses[0].id, "at ease".into()),
        Edit::AddProp {
            name: "unread".into(),
            model: gripwright_library::ModelRef::Builtin("none@1".into()),
            scale: 1.0,
        },
        Edit::SetInput(gripwright_library::InputRole::Rest, play.library.poses[5].id),
        Edit::Rename(pistol.id, "gun".into()),
        Edit::Remove(ball.id),
    ] {
        let before = play.compiled.clone();
        play.edit(edit.clone());
        let fresh = CompiledLibrary::compile(&play.library, &play.models, None).unwrap();
        assert!(play.compiled.pack() == fresh.pack() && fresh.pack() != before.pack(), "{edit:?}");
        let size =
            |compiled: &CompiledLibrary| compiled.prop_model(bottle.id).unwrap().longest_side();
        assert_eq!(
            (size(&play.compiled), play.compiled.diagnostics()),
            (size(&fresh), fresh.diagnostics())
        );
    }
}

#[test]
fn a_trouble_follows_the_names_of_its_prop_and_grip() {
    let mut play = Play::new();
    let prop = play.library.props[0].id;
    let grip = play.library.props[0].grips[0].id;
    let on_grip = |behavior: &&Arc<Behavior>| behavior.plays_on == PlaysOn::Grip(grip);
    let mut second = Behavior::clone(play.library.behaviors.iter().find(on_grip).unwrap());
    second.name = "second".into();
    second.id = gripwright_runtime::Id(1);
    play.library.behaviors.push(second.into());
    play.reload(None);
    for (item, name, named) in [(prop, "gun", "gun/main"), (grip, "butt", "gun/butt")] {
        play.edit(Edit::Rename(item, name.into()));
        assert!(
            play.compiled.diagnostics().iter().any(|diagnostic| diagnostic.text.contains(named)),
            "{named}"
        );
    }
}

#[test]
fn an_edit_makes_none_of_the_many_props_from_one_file_again() {
    let mut play = Play::new();
    for scale in 1..40_u8 {
        let model = play.library.props[1].model.clone();
        play.library
            .apply(Edit::AddProp { name: "ball".into(), model, scale: scale.into() })
            .unwrap();
    }
    play.reload(None);
    let before = play.compiled.clone();
    play.edit(Edit::Rename(play.library.props[0].id, "gun".into()));
    for prop in &play.library.props {
        let [before, now] =
            [&before, &play.compiled].map(|compiled| compiled.prop_model(prop.id).unwrap());
        assert!(Arc::ptr_eq(before, now), "{}", prop.name);
    }
}

#[test]
fn large_props_float_clear_of_each_other_and_of_the_players_face() {
    use crate::support::{Folder, shapes::asset};
    let mut play = Play::with(&["ball"]);
    let folder = Folder::empty();
    let turns = [Quat::IDENTITY, Quat::from_rotation_z(1.57), Quat::from_rotation_x(1.57)];
    for index in 0..12 {
        let (name, size) = [("sword", 0.7), ("ball", 1.0), ("mug", 1.0), ("ball", 4.5)][index % 4];
        let path = format!("{index}.glb");
        folder.write(&path, asset(name, size, turns[index / 4], Vec3::ZERO));
        let model = gripwright_library::ModelRef::File(folder.path(&path));
        play.library.apply(Edit::AddProp { name: path, model, scale: 1.0 }).unwrap();
    }
    play.reload(None);
    let stage = Stage::new(play.compiled.clone(), StageOrigin::default());
    let placed = play.library.props.iter().map(|prop| {
        (&prop.name, play.models.prop(prop).unwrap(), stage.world_from_prop(prop.id).unwrap())
    });
    let placed: Vec<_> = placed.collect();
    for (name, model, world_from_prop) in &placed {
        let gap = |point: Vec3| {
            let point = world_from_prop.inverse() * point;
            point.distance(point.clamp(model.min, model.max))
        };
        assert!(gap(StageOrigin::default().eyes) > 0.3, "{name}");
        for (other, model, world_from_other) in placed.iter().filter(|entry| entry.0 != *name) {
            assert!(gap(*world_from_other * model.centre()) > 0.0, "{other} is in {name}");
        }
    }
}

#[test]
fn each_of_sixty_props_has_a_point_of_its_own_and_the_selected_one_comes_within_reach() {
    let mut play = Play::new();
    let ball = play.library.props[1].clone();
    for _ in 2..60 {
        let add = Edit::AddProp { name: "ball".into(), model: ball.model.clone(), scale: 1.0 };
        let prop = play.library.apply(add).unwrap();
        play.library.apply(Edit::Duplicate { item: ball.grips[0].id, prop }).unwrap();
    }
    play.reload(Some(play.library.props[59].id));
    play.wait(1.0);
    assert!(play.point(59).z < 0.0 && play.point(59).distance(Vec3::Y * 1.4) < 0.7);
    for (index, prop) in play.library.props.clone().iter().enumerate() {
        let side = Side::ALL[index % 2];
        assert_eq!(
            play.act(side, play.point(index), 1.0),
            [format!("{side} grabs {}/main", prop.name)]
        );
        play.act(side, AWAY, 0.0);
        play.wait(1.0);
    }
}

/// How deep the right hand's skin is in the first prop, in millimetres.
fn sunk(play: &Play, solid: &gripwright_fit::CollisionMesh) -> f32 {
    let hand = play.stage.hand(Side::Right);
    let model = play.compiled.hand_model(Side::Right);
    let transforms = model.node_transforms(hand.bones().iter().copied());
    let prop_from_palm =
        play.pistol().inverse() * Rigid::checked(hand.world_from_joint(Joint::Palm)).unwrap();
    let grasp = gripwright_fit::Grasp {
        shape: gripwright_posing::JointAngles::from_pose(&model.read(&transforms).0),
        prop_from_palm,
    };
    gripwright_fit::measure(model, Side::Right, &grasp, solid, false).deepest * 1000.0
}

#[test]
fn the_trigger_moves_under_the_finger_all_the_way() {
    let mut play = Play::carrying_the_pistol();
    let pistol = play.library.props[0].clone();
    let mut tips = Vec::new();
    for trigger in [0.0, 0.25, 0.5, 0.75, 1.0] {
        play.inputs[1].controls = Some(Controls::new(1.0, trigger, false));
        play.wait(0.3);
        let parts = gripwright_authoring::MovedPart::all(play.stage.hand(Side::Right).parts());
        let soup = play.models.prop(&pistol).unwrap().at(Mat4::IDENTITY, &parts).soup();
        assert!(
            sunk(&play, &gripwright_fit::CollisionMesh::new(&soup).unwrap()) < 2.0,
            "{trigger}"
        );
        let tip = play.stage.hand(Side::Right).world_from_joint(Joint::IndexTip).position;
        tips.push((play.pistol().inverse() * Vec3::from(tip)).z);
    }
    assert!(tips.is_sorted() && tips[4] - tips[0] > 0.004, "{tips:?}");
}

#[test]
fn fingers_do_not_sweep_through_a_bottle_that_turns_to_another_grip() {
    let mut play = Play::with(&["bottle"]);
    let first = play.library.props[0].grips[0].id;
    let before = play.library.clone();
    let second = play.library.apply(Edit::Duplicate { item: first, prop: None }).unwrap().unwrap();
    let mut placed = before.props[0].grips[0].placed(Side::Right).unwrap();
    // Upside down, so that the bottle turns end over end in the hand.
    placed.prop_from_palm =
        Rigid::new(Vec3::ZERO, Quat::from_rotation_x(std::f32::consts::PI)) * placed.prop_from_palm;
    play.edit(Edit::SetPlaced { grip: second, side: Side::Right, placed });
    play.act(Side::Right, AWAY, 1.0);
    assert!(play.stage.take(Side::Right, first));
    play.wait(1.0);

    let solid =
        gripwright_fit::CollisionMesh::new(&play.models.prop(&before.props[0]).unwrap().soup)
            .unwrap();
    assert!(play.stage.take_next_grip(Side::Right));
    let depths: Vec<f32> = (0..30).map(|_| (play.wait(0.02), sunk(&play, &solid)).1).collect();
    assert_eq!(play.stage.hand(Side::Right).held(), Some(second));
    assert!(depths.iter().all(|&mm| mm < 6.0), "{depths:?}");
}

#[test]
fn a_thrown_prop_flies_on_and_is_still_home_within_a_second() {
    let home = Play::new().pistol();
    let mut play = Play::carrying_the_pistol();
    for step in 1..=10 {
        let pose =
            Rigid::new(AWAY + Vec3::X * 0.04 * step as f32, Quat::from_rotation_z(2.0)).transform();
        play.inputs[1] =
            Input::new(Some(pose), Some(Controls::new((step < 10).into(), 0.0, false)));
        play.stage.step(&Sample::new(0.01, None, play.inputs));
    }
    let let_go = play.pistol().position;
    play.wait(0.2);
    assert!((play.pistol().position.x - let_go.x - 0.8).abs() < 0.01);
    play.wait(0.8);
    assert!(play.pistol().matrix().abs_diff_eq(home.matrix(), 1e-4));
}
