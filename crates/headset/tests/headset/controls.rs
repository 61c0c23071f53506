//! An Index controller's force, and a tracked hand's controls.

use glam::Vec2;
use gripwright_runtime::{Side, internal::Rigid};

use crate::author::{Author, INDEX, shift};

/// Fingers that rest on an Index controller's handle.
const RESTING_FORCE: f32 = 0.1;

fn with_index() -> Author {
    let mut author = Author::new(false);
    author.profile = INDEX;
    squeeze(&mut author, 1.0, RESTING_FORCE);
    author
}

/// Says whether the right hand then holds a prop.
fn squeeze(author: &mut Author, value: f32, force: f32) -> bool {
    author.right.controls.squeeze = value;
    author.right.controls.squeeze_force = Some(force);
    author.wait(0.3);
    author.holds()
}

#[test]
fn an_index_controller_grabs_any_prop_by_force_and_lets_go_by_opening_and_so_does_its_take() {
    let mut author = with_index();
    let props: Vec<String> = author.play.stage.grab_points().map(|(name, _)| name.into()).collect();
    let (_, replayed) = author.replayed(|author| {
        for prop in &props {
            author.reach_for(prop);
            assert!(!squeeze(author, 1.0, RESTING_FORCE), "a held handle grabbed {prop}");
            assert_eq!(author.play.stage.hand(Side::Right).controls().squeeze, 1.0);
            assert!(squeeze(author, 1.0, 0.4), "{prop}");
            assert!(squeeze(author, 1.0, 0.0), "a relaxed hand dropped {prop}");
            assert!(!squeeze(author, 0.2, 0.0), "{prop}");
        }
    });
    assert_eq!(author.events.len(), 2 * props.len());
    assert_eq!(replayed, author.events);
}

#[test]
fn a_gap_in_an_index_controllers_controls_neither_grabs_nor_drops() {
    let mut author = with_index();
    author.reach_for("pistol");
    for (force, events) in [(RESTING_FORCE, 0), (0.4, 1)] {
        squeeze(&mut author, 1.0, force);
        author.right.has_controls = false;
        author.wait(0.1);
        author.right.has_controls = true;
        squeeze(&mut author, 1.0, RESTING_FORCE);
        assert_eq!(author.events.len(), events, "{:?}", author.events);
    }
}

#[test]
fn a_held_index_controller_neither_presses_the_panel_nor_drags_until_it_is_forced() {
    let mut author = with_index();
    author.open_panel();
    author.right.aim = Some(author.button("Capture") * shift(0.0, 0.0, 0.25));
    for value in [0.0, 1.0] {
        squeeze(&mut author, value, RESTING_FORCE);
    }
    assert!(author.play.authoring.world_from_prop().is_none());
    squeeze(&mut author, 1.0, 0.4);
    let height = |author: &Author| {
        author.play.authoring.world_from_prop().map(|prop: Rigid| prop.position.y).unwrap()
    };
    let before = height(&author);
    author.left.controls.squeeze_force = Some(RESTING_FORCE);
    author.drag(shift(0.0, 0.1, 0.0));
    assert_eq!(height(&author), before);
}

#[test]
fn a_tracked_hand_walks_and_presses_with_the_controls_that_it_uses() {
    let mut author = Author::new(true);
    author.left.has_controls = true;
    author.left.controls.stick = Vec2::Y;
    author.wait(1.0);
    assert!(author.play.stage.player_base().z < -1.0);

    author.left.controls.stick = Vec2::ZERO;
    author.open_panel();
    author.right.has_controls = true;
    author.right.aim = Some(author.button("Capture") * shift(0.0, 0.0, 0.25));
    author.right.controls.trigger = 1.0;
    author.wait(0.2);
    author.assert_shows("Capture the right hand");
    author.tap_primary();
    author.assert_shows("was not on the prop");
}
