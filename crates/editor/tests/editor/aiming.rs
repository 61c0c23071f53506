//! A grip's aim.

use egui::{Key, vec2};
use glam::Vec3;
use gripwright_runtime::Side;

use crate::Author;

#[test]
fn the_aim_is_dragged_cleared_and_found_again() {
    let mut author = Author::new();
    let before = author.grip("pistol/main");
    author.key(Key::I);
    author.wait_until("the figure", |author| author.sees("aimed, with the hand turned"));

    let handle = author.find_handle("Drag to set which way the prop points");
    author.drag(handle, vec2(0.0, -60.0));
    let dragged = author.grip("pistol/main");
    for side in Side::ALL {
        assert!(dragged.aims.get(side).unwrap().forward.y > 0.05);
        assert_eq!(dragged.placed(side), before.placed(side));
    }
    author.undo();
    assert_eq!(author.grip("pistol/main"), before);

    author.click("Clear aim");
    author.wait_until("the figure", |author| author.sees("not aimed, and"));
    author.menu("Grip", "Find the aims of all grips");
    assert_eq!(author.grip("pistol/main").aims.sides, [None; 2]);
    author.click("Find aim");
    let found = author.grip("pistol/main").aims.get(Side::Left).unwrap();
    assert!(found.forward.distance(Vec3::NEG_Z) < 0.01);
}
