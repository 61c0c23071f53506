//! What points gets its aim however it is turned, and nothing else gets one.

use glam::camera::rh::view::look_to_quat;
use glam::{Quat, Vec3};
use gripwright_fit::{FoundAim, Grasp, GraspKind, Request};
use gripwright_model::Soup;
use gripwright_runtime::internal::{Rigid, grip_from_palm};
use gripwright_runtime::{Joint, Side};

use crate::aim_shapes as shapes;
use crate::support::*;

/// A grasp with no click and its aim, both in the frame that the prop was built in.
struct Held {
    what: String,
    side: Side,
    kind: GraspKind,
    grasp: Grasp,
    aim: Option<FoundAim>,
}

/// The prop as it was built, and then turned and moved at random, in either hand by turns.
fn held(name: &str, soup: &Soup, count: usize) -> Vec<Held> {
    let mut random = fastrand::Rng::with_seed(11);
    let hold = |index: usize| {
        let rotation = Quat::from_array([(); 4].map(|()| random.f32() - 0.5)).normalize();
        let position = Vec3::from_array([(); 3].map(|()| random.f32() - 0.5));
        let prop_from_built =
            if index == 0 { Rigid::IDENTITY } else { Rigid::new(position, rotation) };
        let built_from_prop = prop_from_built.inverse();
        let solid = solid(&mapped(soup.clone(), |point| prop_from_built * point));
        let side = Side::ALL[index % 2];
        let what = format!("{name} {index}");
        let best = OURS.grasp(&solid, &Request::new(side)).expect(&what);
        let aim = OURS.find_aim(&solid, side, &best.grasp).map(|aim| FoundAim {
            forward: built_from_prop.rotation * aim.forward,
            up: built_from_prop.rotation * aim.up,
        });
        let prop_from_palm = built_from_prop * best.grasp.prop_from_palm;
        Held { what, side, kind: best.kind, grasp: Grasp { prop_from_palm, ..best.grasp }, aim }
    };
    (0..count).map(hold).collect()
}

impl Held {
    #[track_caller]
    fn aim(&self) -> FoundAim {
        let aim = self.aim.unwrap_or_else(|| panic!("{} has no aim", self.what));
        assert!(aim.forward.is_normalized() && aim.up.is_normalized(), "{}", self.what);
        assert!(aim.forward.dot(aim.up).abs() < 1e-4, "{}", self.what);
        aim
    }

    #[track_caller]
    fn assert_along(&self, found: Vec3, wanted: Vec3) {
        let degrees = found.distance(wanted).to_degrees();
        assert!(degrees < 1.0, "{}: {found} is {degrees}° from {wanted}", self.what);
    }

    #[track_caller]
    fn assert_points_ahead(&self) {
        self.assert_along(self.aim().forward, Vec3::NEG_Z);
        self.assert_along(self.aim().up, Vec3::Y);
    }

    /// How far the hand turns on a Touch controller to follow this aim.
    fn turn_degrees(&self, aim: FoundAim) -> f32 {
        let prop_from_grip =
            self.grasp.prop_from_palm.rotation * grip_from_palm(self.side, 1.0).rotation.inverse();
        let unturned = prop_from_grip * Quat::from_rotation_x(-60f32.to_radians());
        look_to_quat(aim.forward, aim.up).inverse().angle_between(unturned).to_degrees()
    }

    #[track_caller]
    fn assert_turns_less_than(&self, max_degrees: f32) {
        let degrees = self.turn_degrees(self.aim());
        assert!(degrees < max_degrees, "{} turns {degrees}°", self.what);
    }

    /// No other rotation of the aim about `axis` needs less turning.
    #[track_caller]
    fn assert_turns_least_about(&self, axis: Vec3) {
        let aim = self.aim();
        for degrees in [-5.0_f32, 5.0] {
            let rotation = Quat::from_axis_angle(axis, degrees.to_radians());
            let other = FoundAim { forward: rotation * aim.forward, up: rotation * aim.up };
            assert!(self.turn_degrees(aim) < self.turn_degrees(other), "{}", self.what);
        }
    }
}

#[test]
fn a_pistol_points_along_its_bore() {
    for held in held("pistol", &starter("pistol"), 6) {
        held.assert_points_ahead();
        held.assert_turns_less_than(25.0);
    }
}

#[test]
fn a_rifle_is_held_by_its_grip_and_aims_past_its_scope_magazine_and_stock() {
    for held in held("rifle", &shapes::rifle(), 6) {
        held.assert_points_ahead();
        let tip = joint(held.side, &held.grasp, Joint::IndexTip);
        assert!(tip.distance(Vec3::new(0.0, 30.0, -66.0)) < 20.0, "{}: {tip}", held.what);
        assert!(joint(held.side, &held.grasp, Joint::Wrist).z > 40.0, "{}", held.what);
    }
}

#[test]
fn a_drill_and_a_trigger_spray_point_without_a_guard() {
    for (name, soup) in [("drill", shapes::drill()), ("spray", shapes::trigger_spray())] {
        for held in held(name, &soup, 4) {
            held.assert_points_ahead();
            assert_eq!(held.kind, GraspKind::Pistol, "{}", held.what);
        }
    }
}

#[test]
fn a_spray_can_points_out_of_its_nozzle() {
    for held in held("can", &shapes::spray_can(), 4) {
        held.assert_points_ahead();
    }
}

#[test]
fn a_torch_points_out_of_its_lens_at_the_roll_that_needs_least_turning() {
    for held in held("flashlight", &starter("flashlight"), 4) {
        held.assert_along(held.aim().forward, Vec3::NEG_Z);
        held.assert_turns_least_about(Vec3::Z);
        held.assert_turns_less_than(60.0);
    }
}

#[test]
fn a_pan_is_level_and_points_away_along_its_handle() {
    for held in held("pan", &shapes::pan(), 4) {
        held.assert_points_ahead();
        held.assert_turns_less_than(60.0);
    }
}

#[test]
fn a_mug_and_a_tray_are_level_at_the_heading_that_needs_least_turning() {
    for (name, soup) in [("mug", starter("mug")), ("tray", shapes::tray())] {
        for held in held(name, &soup, 4) {
            held.assert_along(held.aim().up, Vec3::Y);
            held.assert_turns_least_about(Vec3::Y);
        }
    }
}

#[test]
fn what_does_not_point_has_no_aim() {
    let starters = ["ball", "sword", "phone", "hold", "bottle"].map(|name| (name, starter(name)));
    let built = [
        ("hammer", shapes::hammer()),
        ("drink can", shapes::drink_can()),
        ("microphone", shapes::microphone()),
        ("rod", rod(30.0, 200.0)),
    ];
    for (name, soup) in starters.into_iter().chain(built) {
        for held in held(name, &soup, 3) {
            assert_eq!(held.aim, None, "{}", held.what);
        }
    }
}

#[test]
fn a_gun_that_is_held_anywhere_but_its_grip_has_no_aim() {
    let rifle = solid(&shapes::rifle());
    let barrel = click(10.0, 75.0, -500.0);
    let fore_end = click(20.0, 70.0, -230.0);
    let magazine = click(12.0, -30.0, -145.0);
    let stock = click(17.0, 52.0, 190.0);
    for request in [barrel, fore_end, magazine, stock] {
        let grasp = OURS.grasp(&rifle, &request).unwrap().grasp;
        assert_eq!(OURS.find_aim(&rifle, Side::Right, &grasp), None, "{:?}", request.at);
    }
}

#[test]
fn a_mirrored_or_roughly_posed_grasp_of_a_gun_has_the_same_aim() {
    let pistol = solid(&starter("pistol"));
    let fitted = OURS.grasp(&pistol, &Request::new(Side::Right)).unwrap().grasp;
    let aim = OURS.find_aim(&pistol, Side::Right, &fitted);
    assert!(aim.is_some());

    let mirrored = Grasp { prop_from_palm: fitted.prop_from_palm.on(Side::Left), ..fitted };
    assert_eq!(OURS.find_aim(&pistol, Side::Left, &mirrored), aim);

    let slip = Rigid::new(Vec3::new(0.004, -0.012, 0.006), Quat::from_rotation_x(0.3));
    let rough = Grasp { prop_from_palm: slip * fitted.prop_from_palm, ..fitted };
    assert_eq!(OURS.find_aim(&pistol, Side::Right, &rough), aim);
}
