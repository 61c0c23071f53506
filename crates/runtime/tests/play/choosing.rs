//! Which grip an approaching or pointing hand takes.

use fastrand::Rng;
use glam::{Mat4, Quat, Vec3};
use gripwright_runtime::{
    Finger, Id, Joint,
    Side::{Left, Right},
    Transition,
    internal::{ControllerEntry, Rigid},
};

use crate::{
    fixture::{Model, TENTH_MM, apart, at, load, vector},
    world::*,
};

fn two_grips() -> World {
    World::new(data_with(vec![grip_at(1, Vec3::ZERO), grip_at(2, Vec3::Y * 0.1)]))
}

fn chosen_at(world: &mut World, motion: Rigid) -> Option<u32> {
    for motion in [shift(9.0, 0.0, 0.0), motion] {
        world.put_on(Right, 0, motion);
        world.step(FRAME);
    }
    world.chosen(Right)
}

#[test]
fn the_nearest_grip_within_reach_is_chosen_and_taken() {
    let mut world = two_grips();
    for (height, chosen) in
        [(-0.2, None), (-0.05, Some(1)), (0.0, Some(1)), (0.12, Some(2)), (0.3, None)]
    {
        assert_eq!(chosen_at(&mut world, shift(0.0, height, 0.0)), chosen, "{height}");
    }
    world.take(Right, 1, Rigid::IDENTITY);
    assert_eq!(world.events_text(), ["right grabs 2"]);
    assert_same(world.palm_on_prop(Right), world.hold(1, Right).prop_from_palm);
}

#[test]
fn side_angle_and_priority_each_decide() {
    let mut data = two_grips().data;
    data.props[0].grips[0].sides[Right as usize] = None;
    let mut world = World::new(data);
    world.put(Right, two_grips().hold(0, Right).prop_from_palm);
    world.put_on(Left, 0, Rigid::IDENTITY);
    world.step(FRAME);
    assert_eq!([world.chosen(Left), world.chosen(Right)], [Some(1), Some(2)]);

    let mut upside_down = grip_at(2, Vec3::ZERO);
    for hold in upside_down.sides.iter_mut().flatten() {
        hold.prop_from_palm = turn(Vec3::Z, 180.0) * hold.prop_from_palm;
    }
    let mut world = World::new(data_with(vec![grip_at(1, Vec3::ZERO), upside_down]));
    assert_eq!(chosen_at(&mut world, turn(Vec3::Z, 60.0)), Some(1));
    assert_eq!(chosen_at(&mut world, turn(Vec3::Z, 120.0)), Some(2));

    let mut data = two_grips().data;
    data.props[0].grips[1].grab_settings.priority = 2;
    let mut world = World::new(data);
    assert_eq!(chosen_at(&mut world, shift(0.0, 0.01, 0.0)), Some(2));
    assert_eq!(chosen_at(&mut world, shift(0.0, -0.1, 0.0)), Some(1));
}

#[test]
fn an_angle_forbids_a_grip_only_if_the_author_says_so() {
    let mut data = data_with(vec![grip_at(1, Vec3::ZERO)]);
    assert_eq!(chosen_at(&mut World::new(data.clone()), turn(Vec3::X, 180.0)), Some(1));
    data.props[0].grips[0].grab_settings.widest_angle = 60.0;
    let mut world = World::new(data);
    assert_eq!(chosen_at(&mut world, turn(Vec3::X, 55.0)), Some(1));
    assert_eq!(chosen_at(&mut world, turn(Vec3::X, 65.0)), None);
}

#[test]
fn a_trembling_hand_does_not_make_the_choice_flicker_between_grips_or_at_the_edge_of_reach() {
    let mut world = two_grips();
    let random = &mut Rng::with_seed(3);
    let mut choices = Vec::new();
    for frame in 0..2000 {
        let tremble = vector(random) * 0.003;
        world.put_on(
            Right,
            0,
            shift(tremble.x, frame as f32 * 0.0003 - 0.25 + tremble.y, tremble.z),
        );
        world.step(FRAME);
        choices.push(world.chosen(Right));
    }
    choices.dedup();
    assert_eq!(choices, [None, Some(1), Some(2), None]);
}

#[test]
fn a_hand_takes_more_of_the_shape_the_nearer_it_comes_and_its_ghost_is_the_held_hand() {
    let mut world = two_grips();
    let spans = [0.3, 0.08, 0.06, 0.01].map(|metres| {
        world.put_on(Right, 0, shift(0.0, 0.0, metres));
        world.wait(0.5);
        world.span(Right, Finger::Middle)
    });
    assert!(spans.is_sorted_by(|a, b| a > b) && spans[0] - spans[3] > 0.004, "{spans:?}");

    let ghost = world.hands.ghost(Right).expect("a ghost");
    let bones: Vec<_> = ghost.bones().collect();
    let place = Mat4::from_cols_array(&ghost.world_from_model());
    world.props[0].set_fixed(true);
    world.squeeze(Right, 1.0);
    world.wait(0.5);
    assert!(
        world.hands.ghost(Right).is_none() && world.span(Right, Finger::Middle) < spans[3] - 0.01
    );
    assert_eq!(world.hands.hand(Right).bones(), bones);
    assert!(
        Mat4::from_cols_array(&world.hands.hand(Right).world_from_model()).abs_diff_eq(place, 1e-5)
    );
}

fn pointing_at(world: &mut World, point: Vec3) {
    let from = Vec3::new(0.3, 0.2, 3.0);
    world.put(Right, Rigid::new(from, Quat::from_rotation_x(1.0)));
    let aim = Rigid::new(from, Quat::from_rotation_arc(Vec3::NEG_Z, (point - from).normalize()));
    world.inputs[Right as usize].world_from_aim = Some(aim.transform());
    world.wait(0.1);
}

#[test]
fn a_ray_from_the_aim_pose_pulls_in_the_prop_that_it_points_at() {
    let mut world = World::new(data_with(vec![grip_at(1, Vec3::ZERO)]));
    world.add(7, Mat4::from_translation(Vec3::X));
    for (x, key) in [(-1.0, None), (0.05, Some(0)), (0.5, None), (0.9, Some(7)), (0.0, Some(0))] {
        pointing_at(&mut world, Vec3::X * x);
        assert_eq!(
            world.hands.choice(Right).map(|choice| (choice.prop, choice.is_far)),
            key.map(|key| (key, true)),
            "{x}"
        );
    }
    world.longest_step = 0.0;
    world.squeeze(Right, 1.0);
    world.wait(0.8);
    assert_eq!(world.events_text(), ["right grabs 1"]);
    assert!(world.longest_step < 0.12, "{}", world.longest_step);
    assert_same(world.palm_on_prop(Right), world.hold(0, Right).prop_from_palm);
    assert!(world.prop(0).position.z > 2.8);
}

#[test]
fn a_ray_leaves_alone_what_is_fixed_barred_or_behind_and_yields_to_what_is_within_reach() {
    let plain = data_with(vec![grip_at(1, Vec3::ZERO)]);
    let [mut fixed, mut barred] = [plain.clone(), plain.clone()];
    fixed.props[0].prop_settings.fixed = true;
    barred.props[0].prop_settings.ray = false;
    for (data, point) in
        [(fixed, Vec3::ZERO), (barred, Vec3::ZERO), (plain.clone(), Vec3::new(0.6, 0.4, 6.0))]
    {
        let mut world = World::new(data);
        pointing_at(&mut world, point);
        assert_eq!(world.chosen(Right), None);
    }
    let mut world = World::new(plain);
    world.add(7, Mat4::from_translation(Vec3::new(0.3, 0.2, 3.0)));
    pointing_at(&mut world, Vec3::ZERO);
    assert_eq!(
        world.hands.choice(Right).map(|choice| (choice.prop, choice.is_far)),
        Some((7, false))
    );
}

#[test]
fn a_scaled_or_mirrored_prop_is_chosen_where_its_grip_now_is() {
    for scale in [Vec3::splat(5.0), Vec3::new(1.0, 3.0, 0.2), Vec3::new(-2.0, 2.0, 2.0)] {
        let mut world = World::new(data_with(vec![grip_at(1, Vec3::new(0.0, 0.2, 0.1))]));
        let matrix =
            Mat4::from_scale_rotation_translation(scale, Quat::from_rotation_y(0.5), Vec3::ONE);
        world.props[0].set_world_from_prop(matrix.to_cols_array());
        let handle = matrix.transform_point3(Vec3::new(0.0, 0.2, 0.1));
        world.put(Right, Rigid::new(handle, Quat::IDENTITY));
        world.step(FRAME);
        let choice = world.hands.choice(Right).expect("a choice");
        assert!(handle.distance(choice.point.into()) < TENTH_MM, "{scale}");
    }
}

#[test]
fn a_game_can_put_a_prop_in_a_hand_and_decide_itself_when_it_lets_go() {
    let mut world = two_grips();
    let pack = world.pack.clone();
    world
        .hands
        .grab(Left, &world.props[0], pack.grip_by_id(Id(2)).expect("a grip"), Transition::INSTANT)
        .expect("a grab");
    world.wait(0.5);
    assert_eq!(
        (world.events_text(), world.hands.held(Left)),
        (vec!["left grabs 2".into()], Some(0))
    );
    assert!(world.prop(0).position.distance(AWAY) < 0.3);

    world.inputs[Left as usize].grab = Some(true);
    for squeeze in [1.0, 0.0] {
        world.squeeze(Left, squeeze);
        world.wait(0.1);
    }
    assert!(world.events_text().is_empty());
    world.inputs[Left as usize].grab = Some(false);
    world.step(FRAME);
    assert_eq!(world.events_text(), ["left drops 2"]);
}

#[test]
fn a_prop_that_is_left_out_is_let_go_and_one_that_only_changes_its_index_is_not() {
    let mut world = two_grips();
    world.add(7, Mat4::from_translation(Vec3::X));
    world.take(Right, 0, Rigid::IDENTITY);
    world.props.swap(0, 1);
    world.wait(0.1);
    assert_eq!(world.events_text(), ["right grabs 1"]);
    world.props.pop();
    world.wait(0.1);
    assert_eq!(
        (world.events_text(), world.hands.hand(Right).held()),
        (vec!["right leaves 1".into()], None)
    );
}

#[test]
fn the_hand_sits_on_each_controller_as_it_was_calibrated() {
    let mut data = two_grips().data;
    let entry = |profile: &str, x| ControllerEntry {
        profile: profile.into(),
        offsets: [Rigid::IDENTITY, shift(x, 0.0, 0.0)],
    };
    let plain = Model::plain(Right).bind(&load(&data));
    data.controllers = vec![entry("touch", 0.01), entry("index", 0.02)];
    let mut hand = Model::plain(Right).bind(&load(&data));
    for (profile, x) in [(None, 0.01), (Some("index"), 0.02), (Some("vive"), 0.0)] {
        if let Some(profile) = profile {
            hand.set_controller(profile);
        }
        assert!(
            apart(&[at(&hand, Joint::Wrist)], &[at(&plain, Joint::Wrist) + Vec3::X * x]) < 1e-6
        );
    }
}

#[test]
fn a_long_prop_does_not_draw_the_ray_from_its_neighbour() {
    let mut data = data_with(vec![grip_at(1, Vec3::ZERO), grip_at(2, Vec3::Y)]);
    data.props.push(gripwright_runtime::internal::PropEntry::new(
        Id(11),
        "cup",
        vec![grip_at(3, Vec3::new(0.2, 0.4, -0.1))],
    ));
    let mut world = World::new(data);
    world.props.extend(gripwright_runtime::Prop::new(&world.pack, "cup", 1));
    pointing_at(&mut world, Vec3::new(0.1, 0.45, 0.0));
    assert_eq!(world.chosen(Right), Some(3));
}
