//! The starter library's two behaviours, clause by clause, as a game plays them from its pack.

use std::sync::LazyLock;

use glam::{Mat4, Quat, Vec3};
use gripwright_behavior::{Behaviors, Input, PadControl, Player};
use gripwright_model::{Model, Posed, Trs};
use gripwright_runtime::{Controls, Hand, Joint, Pack, Side, Transform, internal::Rigid};

use crate::support::{Folder, repository, scene::Scene};

const DT: f32 = 0.01;

static STARTER: LazyLock<(Pack, Behaviors)> = LazyLock::new(|| {
    let folder = Folder::with_starter();
    folder.ok("export LIB --format pack -o starter.gripack");
    let pack = Pack::from_bytes(&folder.read("starter.gripack")).unwrap();
    let behaviors = Behaviors::from_pack(&pack).unwrap();
    (pack, behaviors)
});

fn steps(seconds: f32) -> std::ops::Range<u32> {
    0..(seconds / DT).round() as u32
}

fn state(player: &Player) -> &str {
    assert_eq!(player.error(), None);
    player.active().last().unwrap()
}

/// Degrees from −180 to 180.
fn wrapped(degrees: f32) -> f32 {
    (degrees + 180.0).rem_euclid(360.0) - 180.0
}

/// Angles are in degrees from +Z, to the left.
struct Mannequin {
    player: Player,
    input: Input,
    camera: f32,
}

impl Mannequin {
    fn new(heading: f32, camera: f32) -> Self {
        let character = STARTER.1.character("mannequin").unwrap();
        let behavior = STARTER.1.by_id(character.behavior().unwrap()).unwrap();
        let mut player = Player::on_character(behavior, character);
        let mut input = Input::default();
        let turn = |degrees: f32| Quat::from_rotation_y(degrees.to_radians());
        player.set_world_from_model(Rigid::new(Vec3::ZERO, turn(heading)).transform());
        input.set_camera_forward((turn(camera) * Vec3::new(0.0, -0.6, 1.0)).into());
        let mut own = Self { player, input, camera };
        own.wait(0.5);
        own
    }

    fn running() -> Self {
        let mut own = Self::new(0.0, 70.0);
        own.point(0.0, 1.0);
        own.wait(2.0);
        assert_eq!(state(&own.player), "run");
        own
    }

    /// Pushes the stick so far, towards a heading in the world as the camera shows it.
    fn point(&mut self, heading: f32, push: f32) {
        let (left, ahead) = (heading - self.camera).to_radians().sin_cos();
        self.input.set_pad(PadControl::LeftX, -left * push);
        self.input.set_pad(PadControl::LeftY, ahead * push);
    }

    fn wait(&mut self, seconds: f32) {
        steps(seconds).for_each(|_| self.player.step(DT, &self.input));
    }

    fn place(&self) -> Rigid {
        Rigid::checked(self.player.world_from_model()).unwrap()
    }

    fn degrees_to(&self, heading: f32) -> f32 {
        let ahead = self.place().rotation * Vec3::Z;
        wrapped(heading - ahead.x.atan2(ahead.z).to_degrees())
    }

    fn model_from_bone(&self, name: &str) -> Mat4 {
        let bone = STARTER.1.character("mannequin").unwrap().find_bone(name).unwrap();
        Mat4::from_cols_array(&self.player.model_from_bone(bone).unwrap())
    }
}

#[test]
fn the_mannequin_runs_when_the_stick_passes_a_half() {
    let mut own = Mannequin::new(0.0, 0.0);
    own.point(45.0, 0.49);
    own.wait(2.0);
    assert_eq!((state(&own.player), own.place()), ("idle", Rigid::IDENTITY));
    own.point(45.0, 0.51);
    own.wait(DT);
    assert!(own.player.is_active("start"));
    own.wait(3.0);
    let from = own.place().position;
    own.wait(1.0);
    let pace = own.place().position - from;
    assert!(pace.abs_diff_eq(Vec3::new(1.0, 0.0, 1.0).normalize() * 3.0, 0.01), "{pace}");
}

#[test]
fn it_starts_in_the_nearest_of_eight_directions_as_the_camera_sees_them() {
    let names =
        ["ahead", "45 left", "90 left", "135 left", "behind", "135 right", "90 right", "45 right"];
    for (heading, camera) in [(0.0, 0.0), (0.0, 180.0), (-50.0, 97.0)] {
        for (index, name) in names.into_iter().enumerate() {
            for off in [-22.0, 22.0] {
                let mut own = Mannequin::new(heading, camera);
                let way = heading + 45.0 * index as f32;
                own.point(way + off, 1.0);
                own.wait(DT);
                assert_eq!(state(&own.player), name, "facing {heading}, the camera {camera}");
                assert!(steps(1.1).any(|_| {
                    own.wait(DT);
                    state(&own.player) != name
                }));
                assert_eq!(state(&own.player), "run");
                assert!(
                    own.degrees_to(way).abs() < 5.0,
                    "{name} ends {}° off",
                    own.degrees_to(way)
                );
            }
        }
    }
}

#[test]
fn it_stops_when_the_stick_has_stayed_below_that_for_a_tenth_of_a_second() {
    let mut own = Mannequin::running();
    for (push, seconds) in [(0.49, 0.09), (0.6, DT), (0.0, 0.09)] {
        own.point(0.0, push);
        own.wait(seconds);
        assert_eq!(state(&own.player), "run");
    }
    own.wait(DT);
    assert_eq!(state(&own.player), "idle");
    own.wait(0.4);
    let stopped = own.place().position;
    own.wait(1.0);
    assert_eq!(own.place().position, stopped);

    own.point(90.0, 1.0);
    own.wait(0.2);
    own.point(90.0, 0.0);
    own.wait(0.1);
    assert_eq!(state(&own.player), "idle", "a start can be broken off too");
}

#[test]
fn it_turns_about_past_115_degrees() {
    for (heading, wanted) in
        [(114.0, "run"), (116.0, "turn"), (-114.0, "run"), (-116.0, "turn"), (180.0, "turn")]
    {
        let mut own = Mannequin::running();
        own.point(heading, 1.0);
        own.wait(DT);
        assert_eq!(state(&own.player), wanted, "{heading}");
        own.wait(1.15);
        assert!(wanted == "run" || own.degrees_to(180.0).abs() < 5.0, "{}", own.degrees_to(180.0));
        own.wait(1.5);
        assert!(state(&own.player) == "run" && own.degrees_to(heading).abs() < 1.0);
    }
}

#[test]
fn it_otherwise_steers_at_four_times_the_angle_left_a_second() {
    for heading in [100.0, -30.0] {
        let mut own = Mannequin::running();
        own.point(heading, 0.8);
        for _ in steps(0.5) {
            let left = own.degrees_to(heading);
            own.wait(DT);
            let rate = (left - own.degrees_to(heading)) / DT;
            assert!((rate / left - 4.0).abs() < 0.01, "{rate}°/s with {left}° left");
        }
    }
}

#[test]
fn a_variable_says_which_foot_is_forward() {
    let mut own = Mannequin::running();
    let mut seen = Vec::new();
    for _ in steps(2.8) {
        own.wait(DT);
        let [left, right] = ["foot_l", "foot_r"].map(|name| own.model_from_bone(name).w_axis.z);
        seen.push(left > right);
        assert_eq!(own.player.variable("left foot forward"), Some((left > right).into()));
    }
    seen.dedup();
    assert!((8..=9).contains(&seen.len()), "four strides change feet eight times: {seen:?}");
}

#[test]
fn no_way_of_moving_the_stick_makes_the_mannequin_jump() {
    let mut own = Mannequin::new(0.0, 30.0);
    let points = |model: &Mannequin| {
        ["head", "hand_l", "foot_r"]
            .map(|name| model.place() * model.model_from_bone(name).w_axis.truncate())
    };
    for index in 0..120_u16 {
        own.point(f32::from(index) * 137.0, if index % 3 == 0 { 0.0 } else { 1.0 });
        for _ in 0..[13, 4, 150, 25, 80][usize::from(index % 5)] {
            let before = points(&own);
            own.wait(DT);
            let moved = points(&own).into_iter().zip(before).map(|(now, was)| now.distance(was));
            let fastest = moved.fold(0.0, f32::max) / DT;
            assert!(fastest < 18.0, "{fastest} m/s in {}", state(&own.player));
        }
    }
}

struct Shooter {
    hand: Hand,
    player: Player,
    shots: usize,
}

impl Shooter {
    fn new(scene: &Scene, side: Side) -> Self {
        let mut hand = Hand::bind(&STARTER.0, &scene.skeleton(), side).unwrap();
        let grip = STARTER.0.grip("pistol", "main").unwrap();
        hand.grab(grip, Mat4::IDENTITY.to_cols_array()).unwrap();
        let player = Player::on_hand(STARTER.1.for_hand(hand.held()).unwrap(), &hand);
        Self { hand, player, shots: 0 }
    }

    /// Gives the state, where the index's tip is on the pistol, and how far its trigger has gone.
    fn press(&mut self, is_touched: bool, trigger: f32) -> (&str, Vec3, f32) {
        let controls = Controls::new(1.0, trigger, false).with_trigger_touch(is_touched);
        let mut input = Input::default();
        input.set_controls(self.hand.side(), controls);
        for _ in steps(0.5) {
            self.hand.update(
                DT,
                &gripwright_runtime::Input::new(Some(Transform::IDENTITY), Some(controls)),
            );
            self.player.step_hand(DT, &input, &mut self.hand);
            self.shots += self.player.events().filter(|event| *event == "shot").count();
        }
        let prop_from_world =
            Mat4::from_cols_array(&self.hand.world_from_prop().unwrap()).inverse();
        let tip = self.hand.world_from_joint(Joint::IndexTip).position.into();
        let trigger = self.hand.parts().next().unwrap().value;
        (state(&self.player), prop_from_world.transform_point3(tip), trigger)
    }
}

#[test]
fn the_pistols_finger_lies_off_the_trigger_then_on_it_then_fires_once_a_pull() {
    for side in Side::ALL {
        let scene = Scene::load(&repository(&format!("assets/hand-{side}.glb")));
        let mut own = Shooter::new(&scene, side);
        let ("off trigger", off, 0.0) = own.press(false, 0.0) else { panic!("it starts off") };
        let ("on trigger", on, 0.0) = own.press(true, 0.0) else { panic!("a touch is on") };
        assert!(off.distance(on) > 0.03 && off.z < on.z, "it points along the frame: {off}, {on}");

        let mut shots = Vec::new();
        for (trigger, wanted) in
            [(0.7, "on trigger"), (0.9, "fire"), (0.6, "fire"), (0.3, "on trigger"), (1.0, "fire")]
        {
            let (state, tip, travel) = own.press(false, trigger);
            assert_eq!((state, travel == 1.0), (wanted, wanted == "fire"));
            assert!(tip.z > on.z && travel > 0.0);
            shots.push(own.shots);
        }
        assert_eq!((shots, own.player.variable("shots")), (vec![0, 1, 1, 1, 2], Some(2.0)));
        assert!(own.press(false, 0.0).1.distance(off) < 1e-5 && own.player.is_at_rest());
    }
}

#[test]
fn the_finger_that_is_off_the_trigger_lies_along_the_pistol_and_not_in_it() {
    let pistol = Model::load(&repository("assets/pistol.glb")).unwrap();
    for side in Side::ALL {
        let scene = Scene::load(&repository(&format!("assets/hand-{side}.glb")));
        let mut own = Shooter::new(&scene, side);
        own.press(false, 0.0);
        let Posed { model, mut world_from_node } = scene.played(&own.hand).0;
        let mut model = Model::clone(&model);
        model.append(&pistol, "pistol", Trs::default());
        let unposed = model.world_from_nodes(Mat4::IDENTITY, &model.node_transforms());
        world_from_node.extend_from_slice(&unposed[world_from_node.len()..]);
        let touch = Scene(Posed { model: model.into(), world_from_node }).touch(side);
        assert!(touch.holds_with(5) && touch.gaps[1] > 0.0, "{touch:?}");
    }
}
