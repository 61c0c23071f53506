//! A supporting hand beside a first, on our own props. Places are in millimetres.
#![allow(clippy::unwrap_used)]

use glam::{Quat, Vec3};
use gripwright_fit::{
    CollisionMesh, Fitter, Grasp, GraspKind, Partner, Request, hand_overlap, measure,
};
use gripwright_model::Soup;
use gripwright_runtime::{
    Finger, Joint, Side,
    internal::{Rigid, reflection},
};

use crate::support::*;

pub const AIM: Option<(Vec3, Vec3)> = Some((Vec3::NEG_Z, Vec3::Y));
/// The middle of our guns' triggers.
const TRIGGER: Vec3 = Vec3::new(0.0, 28.0, -55.0);

/// A prop with the first hand on it.
pub struct Held<'a> {
    pub fitter: &'a Fitter,
    pub solid: CollisionMesh,
    pub partner: Partner<'a>,
}

impl<'a> Held<'a> {
    pub fn new(fitter: &'a Fitter, soup: &Soup, side: Side, click: Vec3) -> Self {
        let solid = solid(soup);
        let request = Request { at: Some(click / 1000.0), ..Request::new(side) };
        let grasp = fitter.grasp(&solid, &request).unwrap().grasp;
        Self { fitter, solid, partner: Partner { hand: fitter.hand(), side, grasp } }
    }

    pub fn request(&self) -> Request {
        Request::new(self.partner.side.other())
    }

    #[track_caller]
    pub fn support(&self, aim: Option<(Vec3, Vec3)>, request: &Request) -> Grasp {
        let grasp =
            self.fitter.support(&self.solid, &self.partner, aim, request, 1).unwrap()[0].grasp;
        self.assert_rests(&grasp);
        grasp
    }

    /// Clear of the prop and of the first hand, with three digits on them.
    #[track_caller]
    pub fn assert_rests(&self, grasp: &Grasp) {
        let side = self.partner.side.other();
        let both = self.solid.with_partner(&self.partner);
        let contact = assert_clear(self.fitter, side, grasp, &both, "the supporting hand");
        assert!(touching(&contact) >= 3, "{:?}", contact.fingers);
        let overlap = hand_overlap(self.fitter.hand(), side, grasp, &self.partner);
        assert!(overlap <= 0.002, "the hands are {overlap} m into each other");
    }

    /// The pair refitted for another rig, first hand first.
    pub fn refitted<'b>(self, fitter: &'b Fitter, second: &Grasp) -> (Held<'b>, Grasp) {
        let Partner { side, grasp, .. } = self.partner;
        let grasp = fitter.refit_if_needed(&self.solid, side, &grasp, [false; 5]).unwrap();
        let partner = Partner { hand: fitter.hand(), side, grasp };
        let both = self.solid.with_partner(&partner);
        let second = fitter.refit_if_needed(&both, side.other(), second, [false; 5]).unwrap();
        (Held { fitter, solid: self.solid, partner }, second)
    }
}

pub fn palm(grasp: &Grasp) -> Vec3 {
    grasp.prop_from_palm.position * 1000.0
}

pub fn palm_normal(grasp: &Grasp) -> Vec3 {
    grasp.prop_from_palm.rotation * Vec3::NEG_Y
}

fn gun(name: &str, side: Side) -> Held<'static> {
    Held::new(&OURS, &starter(name), side, Vec3::X * 15.0 * reflection(side).x)
}

fn cuboid(size: Vec3) -> Soup {
    // A square prism is a rod whose sides are pushed out to a square.
    let squared = |point: Vec3| {
        let across = point.with_y(0.0);
        (across * across.length() / across.abs().max_element().max(1e-9)).with_y(point.y) * size
    };
    mapped(rod(1.0, 1.0), squared)
}

fn moved(soup: Soup, millimetres: Vec3) -> Soup {
    mapped(soup, |point| point + millimetres / 1000.0)
}

#[track_caller]
fn assert_cups(side: Side, grasp: &Grasp) {
    let at = |place| joint(side, grasp, place);
    assert!(
        palm_normal(grasp).x * reflection(side).x < -0.7,
        "the palm faces {}",
        palm_normal(grasp)
    );
    assert!(at(Joint::IndexTip).y < 15.0 && at(Joint::IndexTip).distance(TRIGGER) > 25.0);
    assert!(
        at(Joint::MiddleTip).x * reflection(side).x < 0.0,
        "the fingers do not go round the front"
    );
    let thumb = (at(Joint::ThumbTip) - at(Joint::ThumbProximal)).normalize();
    assert!(
        thumb.z < -0.6 && at(Joint::ThumbTip).x * reflection(side).x > 0.0,
        "the thumb points {thumb}"
    );
}

#[test]
fn on_a_pistol_it_cups_the_first_hand_with_or_without_an_aim() {
    for (side, aim) in [(Side::Right, AIM), (Side::Left, None)] {
        let held = gun("pistol", side);
        assert_cups(side.other(), &held.support(aim, &held.request()));
    }
}

#[test]
fn on_a_rifle_it_takes_the_fore_end_from_below() {
    for side in Side::ALL {
        let held = gun("rifle", side);
        let grasp = held.support(AIM, &held.request());
        let across = |place| joint(side.other(), &grasp, place).x * reflection(side).x;
        assert!((-380.0..-220.0).contains(&palm(&grasp).z), "{}", palm(&grasp));
        assert!(palm_normal(&grasp).y > 0.7, "{}", palm_normal(&grasp));
        assert!(across(Joint::ThumbTip) < -15.0 && across(Joint::MiddleIntermediate) > 15.0);
        assert!(
            joint(side.other(), &grasp, Joint::MiddleTip).y > 80.0,
            "the fingers are not up the side"
        );
    }
}

#[test]
fn the_fore_end_is_found_however_the_rifle_is_turned_and_moved() {
    let mut random = fastrand::Rng::with_seed(11);
    let upright = gun("rifle", Side::Right);
    for _ in 0..3 {
        let rotation = Quat::from_array([(); 4].map(|()| random.f32() - 0.5)).normalize();
        let motion = Rigid::new(Vec3::from([(); 3].map(|()| random.f32() - 0.5)), rotation);
        let first = upright.partner.grasp;
        let grasp = Grasp { prop_from_palm: motion * first.prop_from_palm, ..first };
        let solid = solid(&mapped(starter("rifle"), |point| motion * point));
        let held = Held { fitter: &OURS, solid, partner: Partner { grasp, ..upright.partner } };
        let mut second = held.support(None, &held.request());
        second.prop_from_palm = motion.inverse() * second.prop_from_palm;
        assert!((-380.0..-220.0).contains(&palm(&second).z) && palm_normal(&second).y > 0.7);
    }
}

#[test]
fn a_fore_grip_or_a_side_handle_comes_before_the_fore_end() {
    let fore_grip = moved(rod(32.0, 110.0), Vec3::new(0.0, 5.0, -330.0));
    let sideways = mapped(rod(32.0, 130.0), |point| Quat::from_rotation_z(1.57) * point);
    let side_handle = moved(sideways, Vec3::new(-80.0, 80.0, -300.0));
    for (handle, thumb) in [(fore_grip, Vec3::Y), (side_handle, Vec3::X)] {
        let held =
            Held::new(&OURS, &joined(starter("rifle"), &handle), Side::Right, Vec3::X * 15.0);
        let grasp = held.support(AIM, &held.request());
        assert!(thumb_side(Side::Left, &grasp).dot(thumb) > 0.8);
        assert_holds(&OURS, Side::Left, &grasp, &solid(&handle), "the second handle");
    }
}

#[test]
fn on_a_long_handle_it_is_next_to_the_first_hand_and_off_the_blade() {
    let guard = moved(cuboid(Vec3::new(24.0, 14.0, 160.0)), Vec3::Y * 117.0);
    let blade = moved(cuboid(Vec3::new(6.0, 700.0, 44.0)), Vec3::Y * 470.0);
    let sword = joined(joined(rod(30.0, 220.0), &guard), &blade);
    for height in [60.0, -60.0] {
        let held = Held::new(&OURS, &sword, Side::Right, Vec3::new(15.0, height, 0.0));
        let first = held.partner.grasp;
        let grasp = held.support(None, &held.request());
        let apart = (palm(&grasp).y - palm(&first).y).abs();
        assert!((70.0..125.0).contains(&apart) && palm(&grasp).y < 100.0, "{}", palm(&grasp));
        assert!(thumb_side(Side::Left, &grasp).dot(thumb_side(Side::Right, &first)) > 0.6);
    }
    let held = Held::new(&OURS, &starter("sword"), Side::Right, Vec3::X * 12.0);
    let grasp = held.support(None, &held.request());
    assert!(palm(&grasp).y < palm(&held.partner.grasp).y + 20.0, "{}", palm(&grasp));
}

#[test]
fn a_hollow_handle_is_shared_too() {
    let tube =
        lathe(&[[27.0, -300.0], [27.0, 300.0], [24.0, 300.0], [24.0, -300.0], [27.0, -300.0]]);
    let held = Held::new(&OURS, &tube, Side::Right, Vec3::X * 27.0);
    let first = held.partner.grasp;
    let grasp = held.support(None, &held.request());
    assert!((70.0..130.0).contains(&(palm(&grasp).y - palm(&first).y).abs()));
    assert!(thumb_side(Side::Left, &grasp).dot(thumb_side(Side::Right, &first)) > 0.6);
}

#[test]
fn of_two_like_handles_it_takes_the_other() {
    let [right, left] = [150.0, -150.0].map(|x| moved(rod(32.0, 240.0), Vec3::X * x));
    let bar = moved(cuboid(Vec3::new(300.0, 20.0, 20.0)), Vec3::NEG_Y * 110.0);
    let prop = joined(joined(right, &left), &bar);
    let held = Held::new(&OURS, &prop, Side::Right, Vec3::new(166.0, 20.0, 0.0));
    assert_holds(
        &OURS,
        Side::Left,
        &held.support(None, &held.request()),
        &solid(&left),
        "the twin",
    );
}

#[test]
fn on_a_ball_it_faces_the_first_hand() {
    for diameter in [70.0, 130.0] {
        let held = Held::new(&OURS, &ball(diameter), Side::Right, Vec3::X * diameter / 2.0);
        let grasp = held.support(None, &held.request());
        assert!(palm_normal(&grasp).dot(palm_normal(&held.partner.grasp)) < -0.5);
    }
}

#[test]
fn a_click_sets_the_place_and_the_place_sets_the_style() {
    let held = gun("rifle", Side::Right);
    let clicked = |x, y, z| held.support(AIM, &Request { side: Side::Left, ..click(x, y, z) });
    let [near, far] = [-270.0, -360.0].map(|z| clicked(-20.0, 75.0, z));
    assert!((60.0..120.0).contains(&(palm(&near).z - palm(&far).z)));
    assert!(palm_normal(&near).y > 0.7 && palm_normal(&far).y > 0.7);
    let magazine = clicked(-12.0, -30.0, -143.0);
    assert!(thumb_side(Side::Left, &magazine).y > 0.7 && palm(&magazine).y < 20.0);
    assert!(palm(&clicked(-15.0, -10.0, 5.0)).length() < 90.0);
}

#[test]
fn kind_flip_and_roll_are_honoured() {
    let held = Held::new(&OURS, &rod(32.0, 700.0), Side::Right, Vec3::X * 16.0);
    let at = Request { side: Side::Left, ..click(-16.0, 220.0, 0.0) };
    let usual = held.support(None, &at);
    let flipped = held.support(None, &Request { flip: true, ..at });
    assert!(thumb_side(Side::Left, &usual).dot(thumb_side(Side::Left, &flipped)) < -0.5);
    let rolled = held.support(None, &Request { roll: 90.0, ..at });
    assert!(palm_normal(&usual).dot(palm_normal(&rolled)).abs() < 0.5);
    let request = Request { kind: Some(GraspKind::Tripod), ..at };
    let tips = OURS.support(&held.solid, &held.partner, None, &request, 1).unwrap()[0];
    assert_eq!(tips.kind, GraspKind::Tripod);
    assert!(measure(OURS.hand(), Side::Left, &tips.grasp, &held.solid, false).palm > 0.005);
}

#[test]
fn candidates_differ_and_start_with_the_best() {
    let held = gun("rifle", Side::Right);
    let several = OURS.support(&held.solid, &held.partner, AIM, &held.request(), 3).unwrap();
    assert_eq!(several.len(), 3);
    assert_eq!(several[0].grasp, held.support(AIM, &held.request()));
    for (index, candidate) in several.iter().enumerate() {
        held.assert_rests(&candidate.grasp);
        assert!(
            several[..index]
                .iter()
                .all(|other| furthest_move(&other.grasp, &candidate.grasp) > 10.0)
        );
    }
}

#[test]
fn a_cup_stays_a_cup_on_another_rig_and_when_regrasped() {
    for scale in [0.9, 1.12] {
        let other = our_hand_with(scale, |_, _| {});
        let held = gun("pistol", Side::Right);
        let second = held.support(AIM, &held.request());
        let (held, refitted) = held.refitted(&other, &second);
        let both = held.solid.with_partner(&held.partner);
        for grasp in [refitted, other.regrasp(&both, Side::Left, &second).unwrap()] {
            held.assert_rests(&grasp);
            assert_cups(Side::Left, &grasp);
        }
    }
}

#[test]
fn a_mend_gives_no_trigger_finger() {
    let held = gun("pistol", Side::Right);
    let mut grasp = held.support(AIM, &held.request());
    grasp.shape.copy_finger(Finger::Index, &held.partner.grasp.shape, Finger::Index);
    let both = held.solid.with_partner(&held.partner);
    let refitted = OURS.refit(&both, Side::Left, &grasp, [false; 5], [true; 5]).unwrap();
    held.assert_rests(&refitted);
    assert!(joint(Side::Left, &refitted, Joint::IndexTip).distance(TRIGGER) > 20.0);
}

#[test]
fn overlap_is_the_depth_of_one_skin_in_the_other() {
    let held = gun("pistol", Side::Right);
    let cup = held.support(AIM, &held.request());
    let overlap = |millimetres: f32| {
        let mut grasp = cup;
        grasp.prop_from_palm.position += palm_normal(&cup) * millimetres / 1000.0;
        let second = Partner { hand: OURS.hand(), side: Side::Left, grasp };
        let overlap = hand_overlap(OURS.hand(), Side::Left, &grasp, &held.partner);
        assert_eq!(overlap, hand_overlap(OURS.hand(), Side::Right, &held.partner.grasp, &second));
        overlap * 1000.0
    };
    assert_eq!(overlap(-200.0), 0.0);
    assert!((3.0..=7.0).contains(&overlap(5.0)), "{}", overlap(5.0));
}

#[test]
fn a_hand_that_is_open_at_the_wrist_is_closed_there() {
    let open = our_hand_with(1.0, |model, _| {
        for primitive in model.meshes.iter_mut().flat_map(|mesh| &mut mesh.primitives) {
            let positions = &primitive.positions;
            primitive
                .triangles
                .retain(|face| face.iter().all(|&corner| positions[corner as usize].z < 0.0));
        }
    });
    let held = gun("pistol", Side::Right);
    let both = held.solid.with_partner(&Partner { hand: open.hand(), ..held.partner });
    let backwards = held.partner.grasp.prop_from_palm.rotation * Vec3::Z;
    let wrist = joint(Side::Right, &held.partner.grasp, Joint::Wrist) / 1000.0;
    assert!(both.contains(wrist - backwards * 0.012) && !both.contains(wrist + backwards * 0.006));
    assert!(both.nearest(wrist).distance(wrist) < 0.01);
    assert!(!held.solid.contains(wrist - backwards * 0.012));
}

#[test]
fn bad_requests_are_refused() {
    let held = gun("pistol", Side::Right);
    let refuses =
        |partner: &Partner, request| OURS.support(&held.solid, partner, AIM, &request, 1).is_err();
    assert!(refuses(&held.partner, Request::new(Side::Right)));
    assert!(refuses(&held.partner, Request { at: Some(Vec3::NAN), ..held.request() }));
    let mut lost = held.partner;
    lost.grasp.prop_from_palm.position = Vec3::NAN;
    assert!(refuses(&lost, held.request()));
}
