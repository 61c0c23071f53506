//! Two hands on one prop.

use egui::{Key, Modifiers};
use egui_kittest::kittest::Queryable;
use gripwright_runtime::Side;

use crate::Author;

#[test]
fn a_supporting_hand_is_added_beside_the_selected_grip() {
    let mut author = Author::new();
    author.click("pistol/support");
    author.key(Key::Delete);
    author.click("pistol/main");
    author.key(Key::R);
    author.press(Modifiers::SHIFT, Key::S);
    let support = author.grip("pistol/support");
    assert_eq!(support.partner, Some(author.grip("pistol/main").id));
    assert!(
        support.grab_settings.supports && Side::ALL.iter().all(|&side| support.sides.has(side))
    );
    author.wait_until("the figures", |author| author.sees("into each other"));
    assert!(author.sees("Fits:"));
}

#[test]
fn a_click_on_the_other_hand_edits_it() {
    let mut author = Author::new();
    author.key(Key::Num3);
    author.key(Key::Num9);
    let viewport = author.0.get_by_label("Viewport").rect();
    let is_on_support = |author: &mut Author| author.sees("Mirror to right");
    for step in 0..12u8 {
        let at = viewport.center() + egui::Vec2::angled(f32::from(step)) * 12.0 * f32::from(step);
        if !is_on_support(&mut author) {
            author.0.hover_at(at);
            author.button(at, true);
            author.button(at, false);
            author.settle();
        }
    }
    assert!(is_on_support(&mut author));
    let selected = author.editor().snapshot().unwrap().selected;
    assert_eq!(selected, Some(author.grip("pistol/support").id));
}
