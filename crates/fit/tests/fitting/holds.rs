//! Where a prop is held with no click, and which way round. The shapes are in millimetres, and have
//! no names unless a test gives one. A tool's head is towards +Y, and its leading side towards −Z.
#![allow(clippy::unwrap_used, reason = "the helpers are test code")]

use glam::{Quat, Vec3};
use gripwright_fit::{Category, Gesture, Grasp, GraspKind, NamedProp, Request, Turn};
use gripwright_model::Soup;
use gripwright_runtime::{Finger, Joint, Side};

use crate::{
    aim_shapes::{all, bar},
    support::{
        OURS, assert_clear, assert_holds, click, joint, lathe, mapped, our_hand_with, rod, solid,
        starter, thumb_side,
    },
};

/// A fist's middle, and its directions towards the thumb and from the wrist to the knuckles.
#[derive(Debug)]
struct Fist {
    middle: Vec3,
    thumb: Vec3,
    ahead: Vec3,
}

impl Fist {
    fn of(side: Side, grasp: &Grasp) -> Self {
        let at = |named| joint(side, grasp, named);
        let knuckles =
            Finger::ALL[1..].iter().map(|finger| at(finger.phalanges()[0])).sum::<Vec3>() / 4.0;
        let tips = Finger::ALL.map(|finger| at(finger.tip())).iter().sum::<Vec3>() / 5.0;
        let ahead = (knuckles - at(Joint::Wrist)).normalize();
        Self { middle: knuckles.midpoint(tips), thumb: thumb_side(side, grasp), ahead }
    }
}

/// With each hand, and the prop moved and turned at random: about +Y alone if it `stands`.
fn fists(soup: &Soup, stands: bool) -> Vec<Fist> {
    let mut random = fastrand::Rng::with_seed(14);
    let fist = |side| {
        let any = Quat::from_array([(); 4].map(|()| random.f32() - 0.5)).normalize();
        let turn = if stands { Quat::from_rotation_y(6.0 * random.f32()) } else { any };
        let shift = Vec3::new(0.3, -0.2, 0.5);
        let solid = solid(&mapped(soup.clone(), |point| turn * point + shift));
        let grasp = OURS.grasp(&solid, &Request::new(side)).unwrap().grasp;
        assert_clear(&OURS, side, &grasp, &solid, "the grasp");
        let Fist { middle, thumb, ahead } = Fist::of(side, &grasp);
        let [middle, thumb, ahead] =
            [middle - shift * 1000.0, thumb, ahead].map(|vector| turn.inverse() * vector);
        Fist { middle, thumb, ahead }
    };
    [Side::Right, Side::Left].map(fist).into()
}

/// `ahead` is zero where the roll is free.
#[track_caller]
fn assert_held_as_a_tool(name: &str, soup: &Soup, height: f32, ahead: Vec3) {
    for fist in fists(soup, false) {
        assert!(fist.middle.distance(Vec3::Y * height) < 40.0, "{name}: {fist:?}");
        assert!(fist.thumb.y > 0.6, "{name}: {fist:?}");
        assert!(
            ahead == Vec3::ZERO || fist.ahead.with_y(0.0).normalize().dot(ahead) > 0.6,
            "{name}: {fist:?}"
        );
    }
}

/// A flat piece between two heights, with each end's least and greatest Z, and a thickness on each side.
fn plate(heights: [f32; 2], ends: [[f32; 2]; 2], thicknesses: [f32; 2]) -> Soup {
    let corner = |index: usize| {
        let [end, side, face] = [index & 1, index >> 1 & 1, index >> 2];
        Vec3::new(thicknesses[side] * (face as f32 - 0.5), heights[end], ends[end][side]) / 1000.0
    };
    let faces =
        [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]];
    let triangles = faces.into_iter().flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]);
    Soup { positions: (0..8).map(corner).collect(), triangles: triangles.collect() }
}

fn knife() -> Soup {
    all([
        bar([0.0, 0.0], [110.0, 0.0], 18.0, 26.0),
        plate([105.0, 240.0], [[-28.0, 12.0], [-26.0, 12.0]], [1.0, 3.0]),
        plate([240.0, 300.0], [[-26.0, 12.0], [10.0, 12.0]], [1.0, 3.0]),
    ])
}

#[test]
fn a_tool_is_held_by_its_handle_with_its_edge_or_face_leading() {
    let shaft = || bar([0.0, 0.0], [340.0, 0.0], 26.0, 32.0);
    let axe = all([shaft(), plate([270.0, 335.0], [[-100.0, 30.0], [-105.0, 30.0]], [2.0, 32.0])]);
    let face = bar([320.0, 0.0], [320.0, -50.0], 32.0, 32.0);
    let claw = plate([314.0, 326.0], [[0.0, 75.0], [0.0, 50.0]], [28.0, 24.0]);
    assert_held_as_a_tool("knife", &knife(), 55.0, Vec3::NEG_Z);
    assert_held_as_a_tool("axe", &axe, 70.0, Vec3::NEG_Z);
    assert_held_as_a_tool("hammer", &all([shaft(), face, claw]), 70.0, Vec3::NEG_Z);
}

#[test]
fn a_round_tool_is_held_by_the_end_that_suits_a_fist() {
    let screwdriver =
        lathe(&[[0.0, 0.0], [14.0, 2.0], [14.0, 100.0], [3.0, 104.0], [3.0, 220.0], [0.0, 224.0]]);
    let bat = lathe(&[
        [0.0, 0.0],
        [22.0, 4.0],
        [13.0, 16.0],
        [14.0, 260.0],
        [33.0, 560.0],
        [33.0, 800.0],
        [0.0, 810.0],
    ]);
    assert_held_as_a_tool("screwdriver", &screwdriver, 55.0, Vec3::ZERO);
    assert_held_as_a_tool("bat", &bat, 100.0, Vec3::ZERO);
}

#[test]
fn a_sword_has_an_edge_leading() {
    let sword = all([
        bar([0.0, 0.0], [115.0, 0.0], 26.0, 30.0),
        bar([120.0, -90.0], [120.0, 90.0], 20.0, 16.0),
        plate([120.0, 850.0], [[-26.0, 26.0], [-12.0, 12.0]], [5.0, 5.0]),
    ]);
    for fist in fists(&sword, false) {
        assert!(fist.middle.distance(Vec3::Y * 62.0) < 35.0 && fist.thumb.y > 0.7, "{fist:?}");
        assert!(fist.ahead.z.abs() > 0.7, "{fist:?}");
    }
}

#[test]
fn one_fist_goes_round_both_handles_of_pliers() {
    let lever = |side: f32| bar([0.0, 26.0 * side], [125.0, 14.0 * side], 14.0, 11.0);
    let jaws = plate([120.0, 195.0], [[-19.0, 19.0], [-4.0, 4.0]], [10.0, 10.0]);
    assert_held_as_a_tool("pliers", &all([lever(1.0), lever(-1.0), jaws]), 62.0, Vec3::ZERO);
}

#[test]
fn a_case_hangs_from_the_handle_on_its_top() {
    let post = |z| bar([190.0, z], [250.0, z], 16.0, 16.0);
    let case = plate([0.0, 200.0], [[-200.0, 200.0]; 2], [160.0; 2]);
    let case = all([case, post(-65.0), post(65.0), bar([250.0, -70.0], [250.0, 70.0], 22.0, 20.0)]);
    for fist in fists(&case, true) {
        assert!(fist.middle.distance(Vec3::Y * 250.0) < 30.0, "{fist:?}");
        assert!(fist.thumb.z.abs() > 0.8 && fist.ahead.y < -0.7, "{fist:?}");
    }
}

#[test]
fn a_bottle_is_held_round_its_body_by_a_hand_of_any_size() {
    let soup = starter("bottle");
    let (min, max) = soup.bounds().unwrap();
    let bottle = solid(&soup);
    for scale in [0.9, 0.95, 1.0, 1.1] {
        let fitter = our_hand_with(scale, |_, _| {});
        let grasp = fitter.grasp(&bottle, &Request::new(Side::Right)).unwrap().grasp;
        assert_holds(&fitter, Side::Right, &grasp, &bottle, "the bottle");
        assert!(grasp.prop_from_palm.position.y < min.y.midpoint(max.y), "{scale}");
        assert!(thumb_side(Side::Right, &grasp).y > 0.8, "{scale}");
    }
}

#[test]
fn a_click_on_either_side_of_a_handle_keeps_the_edge_leading_and_flip_keeps_the_type() {
    let knife = solid(&knife());
    for x in [-9.0, 9.0] {
        let best = OURS.grasp(&knife, &click(x, 50.0, 0.0)).unwrap();
        let fist = Fist::of(Side::Right, &best.grasp);
        assert!(fist.thumb.y > 0.6 && fist.ahead.z < -0.5, "{fist:?}");

        let flipped = OURS.grasp(&knife, &Request { flip: true, ..click(x, 50.0, 0.0) }).unwrap();
        assert_eq!(best.kind, flipped.kind);
        assert!(Fist::of(Side::Right, &flipped.grasp).thumb.y < -0.6);
    }
}

#[test]
fn a_name_says_what_a_prop_is_and_a_plain_shape_overrules_it() {
    let names = [
        ("SM_WarHammer01", Some(Category::Hammer)),
        ("gas can", Some(Category::Carried)),
        ("soda-can.002", Some(Category::Bottle)),
        ("Gun_Case", Some(Category::Carried)),
        ("candlestick", None),
        ("杯", None),
    ];
    for (name, category) in names {
        assert_eq!(Category::of_name(name), category, "{name}");
    }
    let request = Request { category: Some(Category::Carried), ..Request::new(Side::Right) };
    let stick = solid(&rod(30.0, 300.0));
    assert_holds(
        &OURS,
        Side::Right,
        &OURS.grasp(&stick, &request).unwrap().grasp,
        &stick,
        "a stick",
    );
}

/// Its blades are towards +Y, and its loops' middles at Y = 28 and Z = ±19.
pub fn scissors() -> Soup {
    let ring = |side: f32| {
        let corners =
            [[0.0, 3.0], [56.0, 3.0], [56.0, 35.0], [0.0, 35.0]].map(|[y, z]| [y, z * side]);
        all([0, 1, 2, 3].map(|corner| bar(corners[corner], corners[(corner + 1) % 4], 7.0, 6.0)))
    };
    all([ring(1.0), ring(-1.0), plate([54.0, 170.0], [[-11.0, 11.0], [-2.0, 2.0]], [5.0; 2])])
}

#[test]
fn scissors_get_the_thumb_through_one_loop_and_the_middle_finger_through_the_other() {
    let solid = solid(&scissors());
    for side in Side::ALL {
        let best = OURS.grasp(&solid, &Request::new(side)).unwrap();
        assert_eq!(best.kind, GraspKind::Scissors);
        assert_clear(&OURS, side, &best.grasp, &solid, "scissors");
        let tips = [Joint::ThumbTip, Joint::MiddleTip].map(|tip| joint(side, &best.grasp, tip));
        assert!(tips[0].z * tips[1].z < 0.0, "{tips:?}");
        let palm = best.grasp.prop_from_palm.position.x.signum();
        for tip in tips {
            assert!(
                (0.0..56.0).contains(&tip.y) && tip.z.abs() < 35.0 && tip.x * palm < 0.0,
                "{tips:?}"
            );
        }
    }
}

#[test]
fn each_hand_takes_its_own_end_of_a_gamepad_with_the_thumb_on_its_face() {
    // Its face is towards +X, and its front towards +Y. So its right end is towards −Z.
    let grip = |z: f32| {
        mapped(bar([-55.0, z * 62.0], [20.0, z * 55.0], 34.0, 34.0), |point| {
            point - Vec3::X * 0.008
        })
    };
    let pad =
        solid(&all([plate([-20.0, 35.0], [[-70.0, 70.0]; 2], [26.0; 2]), grip(1.0), grip(-1.0)]));
    for (side, end) in [(Side::Right, -1.0), (Side::Left, 1.0)] {
        let request = Request { category: Some(Category::Controller), ..Request::new(side) };
        let best = OURS.grasp(&pad, &request).unwrap();
        let thumb = joint(side, &best.grasp, Joint::ThumbTip);
        assert_eq!(best.kind, GraspKind::Controller);
        assert!(Fist::of(side, &best.grasp).middle.z * end > 30.0 && thumb.x > 13.0, "{thumb}");
    }
}

#[test]
fn a_remote_has_the_thumb_on_its_face() {
    let remote = mapped(plate([-80.0, 80.0], [[-21.0, 21.0]; 2], [20.0; 2]), |point| {
        Vec3::new(point.z, point.x, point.y)
    });
    let request = Request { category: Category::of_name("tv_remote"), ..Request::new(Side::Right) };
    let best = OURS.grasp(&solid(&remote), &request).unwrap();
    let thumb = joint(Side::Right, &best.grasp, Joint::ThumbTip);
    assert!(
        thumb.y > 10.0 && thumb.x.abs() < 21.0 && thumb_side(Side::Right, &best.grasp).z < -0.5,
        "{thumb}"
    );
}

#[test]
fn a_drag_says_which_way_the_thumb_goes_and_the_wrist_comes_from_the_viewer() {
    for solid in [solid(&rod(30.0, 300.0)), solid(&starter("bottle"))] {
        let (min, max) = solid.bounds();
        for (side, thumb, wrist) in [
            (Side::Right, Vec3::Y, Vec3::X),
            (Side::Right, Vec3::NEG_Y, Vec3::Z),
            (Side::Left, Vec3::Y, Vec3::NEG_Z),
            (Side::Left, Vec3::NEG_Y, Vec3::X),
        ] {
            let at = Some(min.lerp(max, 0.5) - Vec3::Y * 0.03 + wrist * 0.04);
            let request =
                Request { at, gesture: Some(Gesture { thumb, wrist }), ..Request::new(side) };
            for grasp in [
                OURS.grasp(&solid, &request).unwrap().grasp,
                OURS.preview(&solid, &request).unwrap(),
            ] {
                let fist = Fist::of(side, &grasp);
                assert!(
                    fist.thumb.dot(thumb) > 0.8 && fist.ahead.dot(wrist) < -0.6,
                    "{request:?} {fist:?}"
                );
            }
        }
    }
}

#[test]
fn candidates_are_different_holds() {
    for name in ["sword", "bottle", "mug"] {
        let candidates =
            OURS.candidates(&solid(&starter(name)), &Request::new(Side::Right), 4).unwrap();
        assert!(candidates.len() >= 3, "{name}");
        for (index, first) in candidates.iter().enumerate() {
            for second in &candidates[..index] {
                let [a, b] = [first, second].map(|candidate| candidate.grasp);
                let distance =
                    Fist::of(Side::Right, &a).middle.distance(Fist::of(Side::Right, &b).middle);
                let degrees =
                    a.prop_from_palm.rotation.angle_between(b.prop_from_palm.rotation).to_degrees();
                assert!(distance > 35.0 || degrees > 49.0 || first.kind != second.kind, "{name}");
            }
        }
    }
}

#[test]
fn an_example_that_the_author_left_as_it_was_changes_no_other_grasp() {
    let [short, long] = [1.0, 1.3]
        .map(|stretch| solid(&mapped(knife(), |point| point * Vec3::new(1.0, stretch, 1.0))));
    let [source, target] = [&short, &long].map(|solid| NamedProp { solid, category: None });
    let [approved, automatic] =
        [&short, &long].map(|solid| OURS.grasp(solid, &Request::new(Side::Right)).unwrap().grasp);
    let followed = OURS.follow_example(&[(source, approved)], target, Side::Right).unwrap();
    assert!(followed.prop_from_palm.position.distance(automatic.prop_from_palm.position) < 1e-4);
}

#[test]
fn a_bend_stops_where_the_finger_meets_the_prop() {
    let solid = solid(&starter("bottle"));
    let mut open = OURS.grasp(&solid, &Request::new(Side::Right)).unwrap().grasp;
    let mut fist = open.shape;
    open.shape.set_curl(&[Finger::Middle], 0.0);
    fist.set_curl(&[Finger::Middle], 1.0);
    let stopped =
        Grasp { shape: OURS.bend_until_contact(&solid, Side::Right, &open, &fist), ..open };
    let contact = assert_clear(&OURS, Side::Right, &stopped, &solid, "the bent finger");
    assert!(stopped.shape.curl(&[Finger::Middle]) > 0.05);
    assert!(contact.fingers[Finger::Middle as usize].unwrap() < 0.002);
}

#[test]
fn many_rolls_and_a_flip_leave_a_wrap_as_good_as_it_was() {
    let sword = solid(&starter("sword"));
    for side in Side::ALL {
        let first = OURS.grasp(&sword, &Request::new(side)).unwrap().grasp;
        let turned = |grasp: Grasp, by| OURS.turned(&sword, side, &grasp, by, [false; 5]).unwrap();
        let axis = OURS.handle_axis(&sword, side, &first).unwrap().direction;
        let quarter = turned(first, Turn::Roll(90.0));
        let wanted =
            Quat::from_axis_angle(axis, 90f32.to_radians()) * first.prop_from_palm.rotation;
        assert!(quarter.prop_from_palm.rotation.angle_between(wanted).to_degrees() < 20.0);

        let back = [20.0; 6].into_iter().chain([-20.0; 6]).map(Turn::Roll).fold(first, turned);
        let flipped = turned(first, Turn::Flip);
        for (grasp, sign) in [(back, 1.0), (flipped, -1.0)] {
            assert_holds(&OURS, side, &grasp, &sword, "the sword");
            let [along, curl] =
                [thumb_side(side, &grasp).dot(axis) * sign, grasp.shape.curl(&[Finger::Index])];
            assert!(
                along > 0.8 && curl > 0.45,
                "{side} {sign}: {along}, {curl}, from {} {}",
                thumb_side(side, &first).dot(axis),
                first.shape.curl(&[Finger::Index])
            );
        }
    }
}

#[test]
fn a_walkie_talkie_is_held_with_its_aerial_up_however_it_lies() {
    for (half_width, thickness, tip) in [(26.0, 26.0, 160.0), (30.0, 12.0, 140.0)] {
        let body = plate([0.0, 120.0], [[-half_width, half_width]; 2], [thickness; 2]);
        let aerial = bar([118.0, half_width - 8.0], [tip, half_width - 8.0], 9.0, 9.0);
        for fist in fists(&all([body, aerial]), false) {
            assert!(fist.thumb.y > 0.6 && fist.middle.y < 100.0, "{fist:?}");
        }
    }
}

#[test]
fn the_index_finger_goes_round_a_cleavers_handle_and_not_under_its_blade() {
    let long = [
        bar([0.0, 0.0], [115.0, 0.0], 20.0, 28.0),
        plate([110.0, 360.0], [[-65.0, 14.0]; 2], [1.0, 5.0]),
    ];
    let short = [
        bar([0.0, 0.0], [85.0, 0.0], 24.0, 34.0),
        plate([80.0, 380.0], [[-50.0, 17.0]; 2], [1.0, 8.0]),
    ];
    let solids = [long, short].map(|parts| solid(&all(parts)));
    for (solid, side) in solids.iter().flat_map(|solid| Side::ALL.map(|side| (solid, side))) {
        let shape = OURS.grasp(solid, &Request::new(side)).unwrap().grasp.shape;
        let [index, middle] = [Finger::Index, Finger::Middle].map(|finger| shape.curl(&[finger]));
        assert!(index > middle - 0.25, "{side}: {index}, {middle}");
    }
}
