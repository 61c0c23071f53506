//! The stage under a player who moves.

use std::sync::Arc;

use glam::{Quat, Vec2, Vec3};
use gripwright_library::{Edit, Library};
use gripwright_runtime::{Joint, Side, internal::Rigid};

use crate::author::{Author, shift, starter};

fn base(author: &Author) -> Vec3 {
    author.play.stage.player_base()
}

/// Puts a controller's grip pose at a point of the world, and gives it in tracking space.
fn reach(author: &mut Author, side: Side, point: Vec3, squeeze: f32) -> Vec3 {
    let at = author.play.stage.world_from_tracking().inverse().transform_point3(point);
    put(author, side, at, squeeze);
    at
}

fn put(author: &mut Author, side: Side, at: Vec3, squeeze: f32) {
    let palm = Rigid::new(at, Quat::IDENTITY) * author.grip_from_palm(side);
    let hand = if side == Side::Left { &mut author.left } else { &mut author.right };
    hand.world_from_palm = palm;
    hand.controls.squeeze = squeeze;
    author.wait(0.3);
}

fn ready_point(author: &Author, name: &str) -> Vec3 {
    author.play.stage.grab_points().find(|point| point.0 == name).unwrap().1
}

fn scaled(scale: f32) -> Library {
    let mut library = starter();
    library.locomotion.settings.scale = scale;
    library
}

#[test]
fn the_starter_wall_is_climbed_hand_over_hand_to_its_top_at_any_scale() {
    for scale in [1.0, 0.5, 3.0] {
        let mut author = Author::on(scaled(scale), false);
        let first = ready_point(&author, "hold");
        let mut holds: Vec<_> = author.play.stage.handles().filter(|at| at.y > first.y).collect();
        holds.retain(|at| (*at - first).y > 0.2 * scale);
        holds.sort_by(|a, b| a.y.total_cmp(&b.y));
        assert!(holds.len() >= 8);
        let mut last = first - Vec3::Y * 0.3 * scale;
        for (side, hold) in Side::ALL.into_iter().cycle().zip([first].into_iter().chain(holds)) {
            assert!(hold.distance(last) < 0.7 * scale, "{hold} is out of reach from {last}");
            let before = base(&author);
            reach(&mut author, side, hold, 0.0);
            let at = reach(&mut author, side, hold, 1.0);
            put(&mut author, side.other(), Vec3::new(0.0, 0.8, 0.3), 0.0);
            assert!(base(&author).distance(before) < 1e-4);

            let palm = |author: &Author| {
                let own = author.play.stage.hand(side).world_from_joint(Joint::Palm);
                author.play.stage.in_world(Rigid::checked(own).unwrap()).position
            };
            let on_hold = palm(&author);
            put(&mut author, side, at - (hold - last).y / scale * Vec3::Y, 1.0);
            assert!(
                palm(&author).distance(on_hold) < 1e-4
                    && on_hold.distance(hold) < 0.1 * scale.max(1.0)
            );
            assert!(base(&author).distance(before + (hold - last).y * Vec3::Y) < 1e-4);
            last = hold;
        }
        assert!(base(&author).y > 2.0 * scale);
        author.left.controls.squeeze = 0.0;
        author.right.controls.squeeze = 0.0;
        author.wait(1.5);
        assert_eq!(base(&author).y, 0.0);
    }
}

#[test]
fn the_starter_wall_is_on_the_right_though_its_prop_is_the_ninth() {
    let author = Author::new(false);
    assert_eq!(author.library().props[8].name, "hold");
    let hold = ready_point(&author, "hold");
    assert!(hold.x > 0.4 && hold.y < 1.3, "{hold}");
}

#[test]
fn any_prop_that_is_made_fixed_is_climbed_and_the_wall_goes_with_its_prop() {
    let mut library = starter();
    let hold = library.prop_named("hold").unwrap().id;
    library.apply(Edit::Remove(hold)).unwrap();
    Arc::make_mut(&mut library.props[0]).fixed = true;
    let mut author = Author::on(library, false);
    assert!(author.play.stage.wall().is_none());
    let point = ready_point(&author, "pistol");
    reach(&mut author, Side::Right, point, 1.0);
    put(&mut author, Side::Right, point - Vec3::Y * 0.3, 1.0);
    assert!(base(&author).distance(Vec3::Y * 0.3) < 1e-4);
}

#[test]
fn a_hold_behind_the_player_stays_there_while_it_is_climbed() {
    let mut library = starter();
    let hold = library.prop_named("hold").unwrap().clone();
    let add = Edit::AddProp { name: "more".into(), model: hold.model.clone(), scale: 1.0 };
    let prop = (0..20).map(|_| library.apply(add.clone()).unwrap()).last().unwrap();
    library.apply(Edit::Duplicate { item: hold.grips[0].id, prop }).unwrap();
    library.apply(Edit::SetHandling(prop.unwrap(), hold.prop_settings())).unwrap();
    let mut author = Author::on(library, false);
    let point = author.play.stage.grab_points().last().unwrap().1;
    assert!(point.z > 0.0);
    reach(&mut author, Side::Right, point, 1.0);
    put(&mut author, Side::Right, point - Vec3::Y * 0.3, 1.0);
    author.wait(1.0);
    assert!(base(&author).distance(Vec3::Y * 0.3) < 1e-4);
}

#[test]
fn the_arc_is_drawn_and_the_panel_goes_along_and_keeps_its_stick_to_itself() {
    let mut author = Author::new(false);
    author.right.aim = Some(shift(0.0, 1.0, 0.0));
    author.right.controls.stick = Vec2::Y;
    author.wait(0.1);
    let landing =
        Vec3::from(author.play.stage.player().arc().unwrap().landing().unwrap().to_array());
    assert!(
        author.reply.scene.sheets.iter().any(|sheet| sheet.corners[0].distance(landing) < 0.15)
    );
    for stick in [Vec2::ZERO, Vec2::X, Vec2::ZERO] {
        author.right.controls.stick = stick;
        author.wait(0.1);
    }
    assert!(base(&author).distance(landing) < 1e-4 && landing.z < -3.0);

    author.right.aim = None;
    author.open_panel();
    let button =
        author.reply.world_from_tracking.transform_point3(author.button("Mirror").position);
    assert!(button.with_y(0.0).distance(landing) < 0.6);
    let mut ui_quads = author.reply.scene.ui_quads.iter();
    assert!(ui_quads.any(|sign| sign.world_from_quad.w_axis.truncate().distance(button) < 0.005));

    author.left.controls.stick = Vec2::X;
    author.wait(0.5);
    assert!(base(&author).distance(landing) < 1e-4);
    let ball = author.session.snapshot().library.props[1].id;
    author.wait(1.5);
    assert!(author.play.stage.hands().held(Side::Right) == Some(ball.0.into()));
    let held = author.play.stage.world_from_prop(ball).unwrap().position;
    assert!(held.with_y(0.0).distance(landing) < 0.5);
}

#[test]
fn a_steered_characters_sticks_move_no_player() {
    let mut author = Author::new(false);
    let mannequin = author.session.snapshot().library.characters[0].id;
    author.play.stage.steer(Some(mannequin));
    author.left.controls.stick = Vec2::Y;
    author.right.controls.stick = Vec2::X;
    author.wait(0.5);
    assert_eq!((base(&author), author.play.stage.player().yaw()), (Vec3::ZERO, 0.0));
}

#[test]
fn others_see_a_player_where_they_have_gone() {
    let mut author = Author::on(scaled(2.0), false);
    author.left.controls.stick = Vec2::Y;
    author.right.controls.stick = Vec2::X;
    author.wait(1.0);
    let stage = &author.play.stage;
    let frame = stage.frame(Some(author.head.transform()));
    assert!(
        Vec3::from(frame.head().unwrap().position).distance(base(&author) + Vec3::Y * 3.2) < 1e-4
    );
    let palm = stage.in_world(author.right.world_from_palm).position;
    assert!(Vec3::from(frame.palm(Side::Right).unwrap().position).distance(palm) < 1e-3);
    assert!(base(&author).length() > 2.5);
}
