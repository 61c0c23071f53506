//! Look-at on small skeletons, with scripted targets.
#![allow(clippy::unwrap_used, reason = "the helpers are test code")]

use glam::{Mat4, Quat, Vec3, vec3};
use gripwright_behavior::{
    BonePose, Character, LookAt,
    internal::{AimBone, AimTarget, Look, Mark, look_at},
};
use gripwright_runtime::{Id, Transform};

const FRAME: f32 = 0.01;
const CHEST: usize = 0;
const HEAD: usize = 1;

struct Scene {
    character: Character,
    look: LookAt,
    animated: Vec<BonePose>,
}

fn bone(name: &str) -> AimBone {
    AimBone { bone: name.into(), ..AimBone::default() }
}

/// The head follows "a" and "b".
fn plain() -> Look {
    let targets = ["a", "b"].map(|name| AimTarget::new(name, Mark::Player)).into();
    Look { bones: vec![bone("head")], targets, ..Look::default() }
}

/// A point two metres from the head, in degrees to the left and up.
fn around(yaw: f32, pitch: f32) -> [f32; 3] {
    let turn = Quat::from_rotation_y(yaw.to_radians()) * Quat::from_rotation_x(-pitch.to_radians());
    (turn * Vec3::Z * 2.0).into()
}

#[track_caller]
fn assert_near(value: f32, wanted: f32) {
    assert!((value - wanted).abs() < 0.05, "{value} is not {wanted}");
}

impl Scene {
    /// The head is at the origin.
    fn new(look: Look) -> Self {
        let at = |y| BonePose { translation: [0.0, y, 0.0], ..BonePose::IDENTITY };
        Self::with(look, [at(-0.4), at(0.4)])
    }

    fn with(look: Look, [chest, head]: [BonePose; 2]) -> Self {
        assert_eq!(look.flaw(), None);
        let mut character = Character::new(Id(1), "figure");
        character.add_bone("chest", None, chest);
        character.add_bone("head", Some(CHEST), head);
        Self { look: look_at(look, &character), animated: character.rest().into(), character }
    }

    /// Gives the most degrees that the head turned in one frame.
    fn run(&mut self, seconds: f32) -> f32 {
        let frames = (0..(seconds / FRAME).round() as usize).map(|_| {
            let before = self.place(HEAD);
            self.look.update(FRAME, Transform::IDENTITY, &self.animated);
            let after = self.place(HEAD);
            let moved = |axis| (after.col(axis) - before.col(axis)).length().to_degrees();
            moved(0).max(moved(1)).max(moved(2))
        });
        frames.fold(0.0, f32::max)
    }

    fn place(&self, bone: usize) -> Mat4 {
        Mat4::from_cols_array(&self.character.model_from_bone(self.look.bones(), bone).unwrap())
    }

    fn yaw_of(&self, bone: usize) -> f32 {
        let ahead = self.place(bone).z_axis;
        ahead.x.atan2(ahead.z).to_degrees()
    }

    fn yaw(&self) -> f32 {
        self.yaw_of(HEAD)
    }

    fn pitch(&self) -> f32 {
        self.place(HEAD).z_axis.y.asin().to_degrees()
    }

    fn settle_on(&mut self, name: &str, point: [f32; 3]) {
        assert!(self.look.set_target(name, Some(point)));
        self.run(2.0);
    }
}

#[test]
fn a_bone_aims_at_its_target_with_no_roll() {
    let mut scene = Scene::new(plain());
    scene.settle_on("a", around(50.0, -30.0));
    assert_near(scene.yaw(), 50.0);
    assert_near(scene.pitch(), -30.0);
    assert!(scene.place(HEAD).x_axis.y.abs() < 1e-5 && scene.look.is_at_rest());
    assert_eq!(scene.look.bones()[CHEST], scene.animated[CHEST]);
    assert!(!scene.look.set_target("nobody", None));
}

#[test]
fn weights_below_one_leave_the_animation_and_those_above_are_shared_out() {
    let mut scene = Scene::new(plain());
    scene.look.set_weight("a", 0.5);
    scene.settle_on("a", around(60.0, 0.0));
    assert_near(scene.yaw(), 30.0);
    scene.settle_on("b", around(-30.0, 0.0));
    assert_near(scene.yaw(), 60.0 / 3.0 - 30.0 * 2.0 / 3.0);
    assert_near(scene.look.share("b"), 2.0 / 3.0);
}

#[test]
fn the_head_finishes_what_the_chest_begins_in_whatever_order_they_are_listed() {
    let bones = vec![bone("head"), AimBone { weight: 0.25, ..bone("chest") }, bone("tail")];
    let mut scene = Scene::new(Look { bones, ..plain() });
    scene.settle_on("a", around(80.0, 0.0));
    assert_near(scene.yaw_of(CHEST), 70.0 / 4.0);
    assert!(
        scene
            .place(HEAD)
            .z_axis
            .truncate()
            .angle_between(Vec3::from(around(80.0, 0.0)) - scene.place(HEAD).w_axis.truncate())
            < 1e-3
    );
}

#[test]
fn limits_are_measured_from_the_animation() {
    let head = AimBone { yaw_deg: [-10.0, 25.0], pitch_deg: [0.0, 5.0], ..bone("head") };
    let mut scene = Scene::new(Look { bones: vec![head], ..plain() });
    scene.animated[HEAD].rotation = Quat::from_rotation_y(20f32.to_radians()).into();
    for (target, shown) in [([100.0, 40.0], [45.0, 5.0]), ([-90.0, -40.0], [10.0, 0.0])] {
        scene.settle_on("a", around(target[0], target[1]));
        assert_near(scene.yaw(), shown[0]);
        assert_near(scene.pitch(), shown[1]);
    }
}

#[test]
fn a_bone_can_keep_to_one_target() {
    let chest = AimBone { only: Some("b".into()), ..bone("chest") };
    let mut scene = Scene::new(Look { bones: vec![chest], ..plain() });
    scene.settle_on("a", around(60.0, 0.0));
    scene.look.glance(around(60.0, 0.0));
    scene.settle_on("b", around(-20.0, 0.0));
    assert_near(scene.yaw_of(CHEST), -20.0);
}

#[test]
fn the_aim_is_true_on_scaled_mirrored_and_oddly_turned_skeletons() {
    let mut random = fastrand::Rng::with_seed(7);
    let mut vector = move || vec3(random.f32(), random.f32(), random.f32()) * 2.0 - 1.0;
    for _ in 0..200 {
        let poses = [100.0, 0.01].map(|size| BonePose {
            translation: (vector() * 0.005).into(),
            rotation: Quat::from_scaled_axis(vector() * 3.0).into(),
            scale: (vector().signum() * (vector() * 0.4 + 1.0) * size).into(),
        });
        let aim = vector();
        let target = vector().normalize() * 5.0;
        let yaw_deg = [-180.0, 180.0];
        let pitch_deg = [-90.0, 90.0];
        let up = aim.any_orthogonal_vector().into();
        let head = AimBone { aim: aim.into(), up, yaw_deg, pitch_deg, ..bone("head") };
        let mut scene = Scene::with(Look { bones: vec![head], ..plain() }, poses);
        scene.settle_on("a", target.into());
        let head = scene.place(HEAD);
        let to = target - scene.place(HEAD).w_axis.truncate();
        let off = head.transform_vector3(aim).normalize().distance(to.normalize());
        assert!(off < 1e-4, "{off} with {poses:?}");
    }
}

#[test]
fn nothing_snaps_as_a_target_passes_behind_or_overhead() {
    let orbits: [fn(f32) -> [f32; 3]; 4] =
        [|t| around(t, 0.0), |t| around(t, 50.0), |t| around(0.0, t), |t| around(40.0, t)];
    let turret = AimBone { yaw_deg: [-180.0, 180.0], ..bone("head") };
    for (head, orbit) in [bone("head"), turret].iter().flat_map(|model| orbits.map(|o| (model, o)))
    {
        // With no top speed to hide a jump.
        let mut scene = Scene::new(Look { bones: vec![head.clone()], speed_deg_s: 1e6, ..plain() });
        scene.settle_on("a", orbit(0.0));
        for step in 0..=1440 {
            scene.look.set_target("a", Some(orbit(step as f32 / 4.0)));
            let turned = scene.run(FRAME);
            assert!(turned < 2.5, "{turned}° at step {step} of {head:?}");
        }
    }
}

#[test]
fn a_target_that_jumps_is_followed_at_the_top_speed() {
    let mut scene = Scene::new(plain());
    scene.settle_on("a", around(60.0, 0.0));
    scene.look.set_target("a", Some(around(-60.0, 0.0)));
    assert_near(scene.run(0.5), 360.0 * FRAME);
    assert_near(scene.yaw(), -60.0);
}

#[test]
fn a_target_fades_in_within_the_distance_and_out_beyond_it() {
    let mut scene = Scene::new(Look { within_m: Some(3.0), fade_s: 1.0, ..plain() });
    let [near, far] = [1.4, 1.6].map(|scale| Some(around(40.0, 0.0).map(|point| point * scale)));
    for (point, seconds, yaw) in
        [(far, 2.0, 0.0), (near, 0.5, 20.0), (near, 0.5, 40.0), (far, 0.5, 20.0), (None, 0.6, 0.0)]
    {
        scene.look.set_target("a", point);
        scene.run(seconds);
        assert_near(scene.yaw(), yaw);
    }
    assert_eq!(scene.look.bones(), scene.animated);
}

#[test]
fn a_glance_takes_one_second_holds_three_and_returns_in_five_at_any_distance() {
    let mut scene = Scene::new(Look { within_m: Some(3.0), ..plain() });
    scene.settle_on("a", around(-20.0, 0.0));
    scene.look.glance(around(60.0, 0.0).map(|point| point * 500.0));
    for (seconds, yaw) in [(0.5, 20.0), (0.5, 60.0), (3.0, 60.0), (2.5, 20.0), (2.45, -20.0)] {
        scene.run(seconds);
        assert_near(scene.yaw(), yaw);
        assert!(scene.look.is_glancing() && !scene.look.is_at_rest());
    }
    scene.run(0.1);
    assert!(!scene.look.is_glancing() && scene.look.is_at_rest());
}

#[test]
fn the_next_glance_goes_on_from_wherever_the_last_had_got_to() {
    for wait in [0.3, 2.0, 6.0] {
        let mut scene = Scene::new(Look { speed_deg_s: 1e6, ..plain() });
        scene.settle_on("a", around(-20.0, 0.0));
        scene.look.glance(around(60.0, 0.0));
        scene.run(wait);
        let from = scene.yaw();
        scene.look.glance(around(-60.0, 0.0));
        assert!(scene.run(FRAME) < 0.1);
        scene.run(0.49);
        assert_near(scene.yaw(), (from - 60.0) / 2.0);
        scene.run(0.5);
        scene.look.move_glance(around(-50.0, 0.0));
        scene.run(3.0);
        assert_near(scene.yaw(), -50.0);
    }
}

#[test]
fn a_flurry_of_glances_stays_smooth_and_allocates_nothing() {
    let mut scene = Scene::new(plain());
    let mut random = fastrand::Rng::with_seed(3);
    let counted = allocation_counter::measure(|| {
        for _ in 0..200 {
            scene.look.glance(around(random.f32() * 120.0 - 60.0, 0.0));
            scene.look.set_target("a", Some(around(10.0, 0.0)));
            assert!(scene.run(0.05 + random.f32() * 0.3) < 2.5);
        }
    });
    assert_eq!(counted.count_total, 0);
}

#[test]
fn switched_off_it_fades_to_the_animation_and_ignores_glances() {
    let mut scene = Scene::new(plain());
    scene.look.glance(around(30.0, 0.0));
    scene.settle_on("a", around(40.0, 0.0));
    scene.look.set_enabled(false);
    assert!(scene.run(0.7) < 1.0);
    assert_eq!(scene.look.bones(), scene.animated);
    scene.run(7.0);
    scene.look.glance(around(-30.0, 0.0));
    scene.look.set_enabled(true);
    scene.run(0.7);
    assert_near(scene.yaw(), 40.0);
}

#[test]
fn bad_numbers_leave_a_finite_pose() {
    let mut scene = Scene::new(plain());
    for bad in [f32::NAN, f32::INFINITY, -1.0, 0.0, 1e30] {
        scene.look.set_target("a", Some([bad; 3]));
        scene.look.set_weight("b", bad);
        scene.look.glance_for([bad, 0.0, 0.0], bad, bad, bad);
        scene.animated[CHEST].scale = [if bad.is_finite() { bad } else { 0.0 }; 3];
        let place = Transform { position: [bad; 3], rotation: [bad; 4] };
        for seconds in [bad, FRAME] {
            scene.look.update(seconds, place, &scene.animated[..1]);
            assert!(Quat::from_array(scene.look.bones()[HEAD].rotation).is_normalized());
        }
    }
    scene.look.set_weight("b", 1.0);
    scene.look.glance_for(around(0.0, 0.0), 0.0, 0.0, 0.0);
    scene.animated[CHEST].scale = [1.0; 3];
    scene.settle_on("b", around(30.0, 0.0));
    assert_near(scene.yaw(), 30.0);
}
