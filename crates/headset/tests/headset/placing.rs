//! Setting the stage round the wearer, and recentring it.

use std::{net::Ipv4Addr, sync::Arc, thread, time::Duration};

use glam::{Quat, Vec2, Vec3};
use gripwright_headset::HeadsetPlay;
use gripwright_library::Prop;
use gripwright_render::Object;
use gripwright_review::{LiveOptions, PeerInfo, Review, Status};
use gripwright_runtime::{Id, Joint, Side, internal::Rigid};
use gripwright_stage::{Stage, StageOrigin, headset_scene, stage_scene};

use crate::author::{Author, EYES, assert_near, shift, starter};

fn facing(x: f32, y: f32, z: f32, degrees: f32) -> Rigid {
    Rigid::new(Vec3::new(x, y, z), Quat::from_rotation_y(degrees.to_radians()))
}

fn starting_at(head: Rigid) -> Author {
    let mut author = Author::new(false);
    author.play = HeadsetPlay::new(author.session.snapshot(), StageOrigin::at_head(head));
    author.head = head;
    author
}

/// Two seconds of a head that is held still, as nearly as a person can.
fn wear_at(author: &mut Author, head: Rigid) {
    for step in 0..60 {
        author.head = head * shift(0.004 * (step as f32 * 0.1).sin(), 0.0, 0.0);
        author.wait(0.01);
    }
}

#[track_caller]
fn assert_set_round(author: &Author, head: Rigid) {
    assert_near(author.play.stage.stage_origin().world_from_origin(), head, 0.005, 0.1);
    let pistol = head.inverse() * author.grab_point("pistol");
    assert!(pistol.z < 0.0 && pistol.length() < 0.7, "{pistol}");
}

#[test]
fn a_stage_that_began_on_a_desk_a_shelf_or_a_forehead_is_set_again_when_the_headset_is_worn() {
    let worn = facing(0.5, 1.7, 0.3, 100.0);
    let forehead = worn * Rigid::new(Vec3::Y * 0.09, Quat::from_rotation_x(0.7));
    for (start, is_swaying) in
        [(facing(1.0, 0.8, 0.0, 0.0), false), (facing(1.0, 1.3, 0.0, 0.0), false), (forehead, true)]
    {
        let mut author = starting_at(start);
        if is_swaying {
            wear_at(&mut author, start);
        }
        author.wait(3.0);
        for step in 0..30 {
            author.head = start.blend_about(worn, Vec3::ZERO, step as f32 / 30.0);
            author.wait(0.01);
        }
        assert_eq!(author.placings, 0);
        wear_at(&mut author, worn);
        assert_set_round(&author, worn);

        wear_at(&mut author, facing(-1.0, 1.2, 0.0, 0.0));
        assert_eq!(author.placings, 1, "the stage followed its wearer about");
    }
}

#[test]
fn a_headset_that_the_runtime_says_is_not_worn_sets_no_stage() {
    let mut author = starting_at(facing(1.0, 0.8, 0.0, 0.0));
    author.is_worn = false;
    wear_at(&mut author, facing(1.0, 1.3, 0.0, 180.0));
    assert_eq!(author.placings, 0);
    author.is_worn = true;
    wear_at(&mut author, facing(0.0, 1.7, 0.0, 30.0));
    assert_set_round(&author, facing(0.0, 1.7, 0.0, 30.0));
}

#[test]
fn a_stage_that_began_on_its_wearer_or_is_in_use_stays_put() {
    let mut worn = Author::new(false);
    wear_at(&mut worn, Rigid::new(EYES, Quat::from_rotation_y(0.1)));
    let mut in_use = Author::new(false);
    in_use.grab("pistol");
    for mut author in [worn, in_use] {
        wear_at(&mut author, facing(1.0, 1.7, 0.0, 90.0));
        assert_eq!(author.placings, 0);
    }
}

#[test]
fn the_system_the_panel_and_the_desktop_each_recentre_a_player_who_has_walked_off() {
    let ways: [fn(&mut Author); 3] = [
        |author| author.is_recentred = true,
        |author| author.press("Recentre"),
        |author| author.play.recentre(),
    ];
    for recentre in ways {
        let mut author = Author::new(false);
        author.left.controls.stick = Vec2::Y;
        author.wait(1.0);
        author.left.controls.stick = Vec2::ZERO;
        author.head = facing(0.05, 1.55, 0.05, 10.0);
        author.open_panel();
        recentre(&mut author);
        author.wait(0.1);
        assert_set_round(&author, author.head);
        assert_eq!(author.placings, 1);
        author.grab("pistol");
    }
}

#[test]
fn a_recentre_from_the_desktop_is_made_again_when_the_headset_is_put_back_on() {
    let mut author = Author::new(false);
    author.grab("pistol");
    author.head = facing(1.0, 0.8, 0.0, 0.0);
    author.play.recentre();
    author.wait(1.0);
    wear_at(&mut author, facing(0.5, 1.2, 0.5, -70.0));
    assert_set_round(&author, facing(0.5, 1.2, 0.5, -70.0));
}

fn palm(stage: &Stage) -> Rigid {
    stage.in_world(Rigid::checked(stage.hand(Side::Right).world_from_joint(Joint::Palm)).unwrap())
}

#[test]
fn a_carried_prop_stays_in_the_hand_across_a_recentre_and_a_take_does_the_same() {
    for head in [facing(1.0, 1.3, -0.5, 120.0), Rigid::new(EYES, Quat::IDENTITY)] {
        let mut author = Author::new(false);
        let pistol = author.library().prop_named("pistol").unwrap().id;
        let palm_from_pistol =
            |stage: &Stage| palm(stage).inverse() * stage.world_from_prop(pistol).unwrap();
        let (replay, replayed) = author.replayed(|author| {
            author.grab("pistol");
            author.left.controls.stick = Vec2::Y;
            author.wait(0.5);
            author.left.controls.stick = Vec2::ZERO;
            let before = palm_from_pistol(&author.play.stage);
            author.head = head;
            author.is_recentred = true;
            author.wait(0.01);
            assert_near(palm_from_pistol(&author.play.stage), before, 1e-4, 0.1);
            author.right.controls.squeeze = 0.0;
            author.wait(1.0);
            author.grab("ball");
        });
        assert_eq!((replayed.len(), &replayed), (3, &author.events));
        assert_near(palm(&replay), palm(&author.play.stage), 1e-3, 0.2);
        let [theirs, ours] =
            [&replay, &author.play.stage].map(|stage| stage.world_from_prop(pistol).unwrap());
        assert_near(theirs, ours, 1e-3, 0.2);
    }
}

#[test]
fn a_climber_who_recentres_lets_go_and_is_at_the_start_in_a_take_too() {
    let mut author = Author::new(false);
    let head = facing(1.0, 1.6, 1.0, 90.0);
    let (replay, replayed) = author.replayed(|author| {
        author.grab("hold");
        author.right.world_from_palm = shift(0.0, -0.3, 0.0) * author.right.world_from_palm;
        author.wait(0.3);
        assert!(author.play.stage.player_base().y > 0.29);
        author.head = head;
        author.is_recentred = true;
        author.wait(0.01);
    });
    assert_eq!((author.holds(), &replayed), (false, &author.events));
    for stage in [&replay, &author.play.stage] {
        assert!(stage.player_base().distance(head.position.with_y(0.0)) < 1e-3);
    }
}

#[test]
fn a_recentre_brings_an_open_tool_along() {
    let mut author = Author::new(false);
    author.open_panel();
    author.press("Capture");
    let places = |author: &Author| {
        [author.button("Cancel"), author.play.authoring.world_from_prop().unwrap()]
    };
    let before = places(&author);
    let moved = facing(1.0, 0.0, -2.0, 75.0);
    author.head = moved * author.head;
    author.is_recentred = true;
    author.wait(0.1);
    for (now, before) in places(&author).into_iter().zip(before) {
        assert_near(now, moved * before, 1e-4, 0.1);
    }
}

#[test]
fn a_guest_who_recentres_is_at_their_seat_again() {
    let mut author = Author::new(false);
    let card = |name| PeerInfo::new(name, author.session.snapshot().compiled.fingerprint());
    let host = Review::host((Ipv4Addr::LOCALHOST, 0).into(), card("Ann")).unwrap();
    let (address, code) = host.hosted().unwrap();
    let guest = Arc::new(Review::join(&address.to_string(), code, card("Bo")));
    while matches!(guest.status(), Status::Joining) {
        thread::sleep(Duration::from_millis(10));
    }
    assert!(author.play.set_live_options(LiveOptions {
        review: Arc::downgrade(&guest),
        ..LiveOptions::default()
    }));

    author.head = facing(2.0, 1.2, -1.0, 140.0);
    author.is_recentred = true;
    author.wait(0.1);
    let stage = &author.play.stage;
    let shared_from_head =
        stage.stage_origin().world_from_origin().inverse() * stage.world_from_head();
    assert_near(shared_from_head, StageOrigin::seat(1), 1e-4, 0.1);
    author.grab("pistol");
}

#[test]
fn a_large_library_draws_the_near_props_ahead_and_shadows_only_those_in_reach() {
    let mut library = starter();
    let ball = library.props.iter().find(|prop| prop.name == "ball").unwrap().clone();
    for copy in 0..200 {
        let id = Id(1_000_000 + copy);
        let name = format!("ball {copy}");
        library.props.push(Arc::new(Prop { id, name, grips: Vec::new(), ..Prop::clone(&ball) }));
    }
    let mut author = Author::on(library, false);
    author.wait(0.1);
    let stage = &author.play.stage;
    let scene = headset_scene(stage);
    let head_from_world = stage.world_from_head().inverse();
    let offset =
        |object: &Object| head_from_world * object.posed.world_from_node[0].w_axis.truncate();
    let is_ahead = |object: &&Object| offset(object).z < 0.0 && offset(object).length() < 1.15;

    let whole = stage_scene(stage);
    let drawn = || scene.objects.iter().chain(&scene.background);
    assert_eq!(drawn().filter(is_ahead).count(), whole.objects.iter().filter(is_ahead).count());
    assert!(drawn().count() < whole.objects.len() / 3);
    assert!(scene.background.len() > 10);
    assert!(scene.background.iter().all(|object| offset(object).length() > 0.8));
}
