//! The stage's table and wall, its mechanisms, and grabs of props that have no grip.

use std::sync::Arc;

use glam::{Quat, Vec3};
use gripwright_authoring::CompiledLibrary;
use gripwright_library::Library;
use gripwright_runtime::{
    Controls, Id, Input, Joint,
    Side::{self, Right},
    internal::Rigid,
};
use gripwright_stage::{Recorder, Replay, Stage, StageOrigin, open_take};
use gripwright_sync::Sample;
use serde_json::json;

use crate::support::{Folder, models, scene::Scene};

/// The wall's face is at this x.
const WALL: f32 = -1.15;

struct Player {
    compiled: Arc<CompiledLibrary>,
    stage: Stage,
    fist: Vec3,
    recorder: Recorder,
}

impl Player {
    fn new(folder: &Folder) -> Self {
        let library = Library::open(&folder.path(crate::support::LIBRARY)).unwrap();
        let compiled = Arc::new(CompiledLibrary::compile(&library, &models(), None).unwrap());
        let mut stage = Stage::new(compiled.clone(), StageOrigin::default());
        stage.start_physics();
        Self {
            compiled,
            stage,
            fist: Vec3::new(0.0, 1.3, 0.0),
            recorder: Recorder::create(&folder.path("played.griptake")).unwrap(),
        }
    }

    fn go(&mut self, to: Vec3, squeeze: f32) {
        let from = std::mem::replace(&mut self.fist, to);
        for frame in 1..=120 {
            let grip = Rigid::new(
                from.lerp(to, (frame as f32 / 80.0).min(1.0)),
                Quat::from_rotation_x(0.8),
            );
            let inputs = [
                Input::default(),
                Input::new(Some(grip.transform()), Some(Controls::new(squeeze, 0.0, false))),
            ];
            let mut sample = Sample::default();
            sample.seconds = 1.0 / 90.0;
            sample.inputs = inputs;
            self.recorder.add(&self.stage, &sample);
            self.stage.step(&sample);
        }
    }

    fn palm(&self) -> Vec3 {
        self.stage.hand(Right).world_from_joint(Joint::Palm).position.into()
    }

    fn leftmost(&self, prop: usize) -> f32 {
        let prop = &self.compiled.props[prop];
        let place = self.stage.world_from_prop(prop.id).unwrap();
        let points = prop.model.soup.positions.iter().map(|&point| place * point);
        let before_wall = points.filter(|point| point.z.abs() < 0.4 && point.y < 1.9);
        before_wall.map(|point| point.x).fold(f32::MAX, f32::min)
    }
}

#[test]
fn the_wall_stops_a_sword_and_then_the_free_hand_and_a_take_replays_it() {
    let folder = Folder::with_starter();
    let mut player = Player::new(&folder);
    let slot = player.stage.grab_points().find(|(name, _)| *name == "sword").unwrap().1;
    player.go(slot, 0.0);
    player.go(slot, 1.0);
    player.go(Vec3::new(WALL - 0.3, 1.3, 0.0), 1.0);
    let joints =
        Joint::ALL.map(|joint| player.stage.hand(Right).world_from_joint(joint).position[0]);
    let [sword, hand] =
        [player.leftmost(3), joints.into_iter().fold(f32::MAX, f32::min)].map(|x| x - WALL);
    // One of them touches: the sword, or the flesh round a joint.
    assert!(sword > -0.004 && hand > 0.0 && (sword < 0.004 || hand < 0.015), "{sword} {hand}");
    assert!(player.stage.hand(Right).held().is_some());
    player.go(player.fist, 0.0);
    assert!(player.palm().x > WALL - 0.01, "{}", player.palm());

    let palm = player.palm();
    player.recorder.finish().unwrap();
    let mut replay =
        Replay::new(open_take(&folder.path("played.griptake")).unwrap().0.into(), player.compiled);
    replay.seek(usize::MAX, usize::MAX);
    assert!(
        Vec3::from(replay.stage.hand(Right).world_from_joint(Joint::Palm).position).distance(palm)
            < 0.003
    );
}

#[test]
fn the_table_stops_a_free_hand_which_then_follows_the_player_again() {
    let mut player = Player::new(&Folder::with_starter());
    player.go(Vec3::new(-0.9, 1.2, 0.1), 0.0);
    player.go(Vec3::new(-0.9, 0.65, 0.1), 0.0);
    let lowest = Joint::ALL
        .map(|joint| player.stage.hand(Right).world_from_joint(joint).position[1])
        .into_iter()
        .fold(f32::MAX, f32::min);
    assert!((0.875..0.9).contains(&lowest), "{lowest}");
    player.go(Vec3::new(-0.9, 1.2, 0.1), 0.0);
    assert!(player.palm().distance(player.fist) < 0.06);
}

#[test]
fn a_prop_with_no_grip_is_taken_by_its_mesh_on_the_stage_and_by_bake() {
    let folder = Folder::with_prop("bottle");
    let mut player = Player::new(&folder);
    let middle = player.stage.handles().next().unwrap();
    player.go(middle + Vec3::X * 0.03, 0.0);
    player.go(player.fist, 1.0);
    assert_eq!(player.stage.hand(Right).held(), Some(Id::NONE));

    for side in Side::ALL {
        folder.ok(&format!("bake LIB --grab bottle --at 0.04,0,0 --side {side} -o grab.glb"));
        let touch = Scene::load(&folder.path("grab.glb")).touch(side);
        assert!(
            touch.sunk <= 4.0 && touch.gaps.iter().filter(|&&gap| gap <= 2.0).count() >= 3,
            "{touch:?}"
        );
    }
    folder.refuses(
        "bake LIB --grab bottle --at 40,0,0 --side left -o grab.glb",
        &["bottle", "metres"],
    );
}

#[test]
fn a_mass_is_proposed_from_the_mesh_until_the_author_sets_one() {
    let folder = Folder::with_prop("bottle");
    let mass = || {
        gripwright_runtime::Prop::named(&crate::conformance::pack_of(&folder), "bottle", 0)
            .unwrap()
            .mass()
            .unwrap()
    };
    let proposed = mass();
    assert!(
        (0.2..0.7).contains(&proposed.kilograms) && proposed.centre[0].abs() < 0.001,
        "{proposed:?}"
    );
    folder.edit_library(|library| library["props"][0]["mass_kg"] = json!(4.5));
    assert_eq!((mass().kilograms, mass().centre), (4.5, proposed.centre));
}
