//! The command palette, themes, scale, and names in other scripts.

use egui::{Event, FontId, ImeEvent, Key, Modifiers, Theme, accesskit::Role, vec2};
use egui_kittest::kittest::Queryable;
use gripwright_runtime::Side;

use crate::Author;

impl Author {
    fn search(&mut self, query: &str) {
        self.key(Key::F3);
        self.0.event(Event::Text(query.into()));
        self.settle();
    }

    /// Takes what the palette finds first.
    pub fn find(&mut self, query: &str) {
        self.search(query);
        self.key(Key::Enter);
    }

    fn selected_name(&self) -> Option<String> {
        self.0.get_by_role_and_label(Role::TextInput, "Name").value()
    }
}

#[test]
fn a_few_letters_go_to_a_grip_and_run_a_command_on_it() {
    let mut author = Author::new();
    author.find("sw bla");
    assert_eq!(author.selected_name().as_deref(), Some("blade"));
    author.find("dtch");
    assert!(!author.grip("sword/blade").sides.is_linked());
    assert!(!author.sees("Command or name"));

    author.search("mug");
    author.key(Key::ArrowDown);
    author.key(Key::Enter);
    author.find("Duplicate");
    assert_eq!(author.library().props[2].grips.len(), 2);

    author.search("see through");
    assert!(author.sees("See through the prop"));
    author.key(Key::Escape);
    author.find("qqq");
    assert!(author.sees("Nothing matches."));
}

#[test]
fn a_command_that_cannot_run_says_why_and_does_nothing() {
    let mut author = Author::new();
    let before = author.library();
    author.find("paste");
    assert!(author.sees("Copy a pose or a finger first") && author.sees("Ctrl+V"));
    assert_eq!(author.library(), before);
}

#[test]
fn the_theme_follows_the_system_until_one_is_chosen() {
    let mut author = Author::new();
    author.0.ctx.set_theme(egui::ThemePreference::System);
    let shown = |author: &mut Author, system| {
        author.0.input_mut().system_theme = Some(system);
        author.0.step();
        author.0.ctx.theme()
    };
    assert_eq!(shown(&mut author, Theme::Light), Theme::Light);
    author.find("dark theme");
    assert_eq!(shown(&mut author, Theme::Light), Theme::Dark);
    author.find("light theme");
    assert_eq!(shown(&mut author, Theme::Dark), Theme::Light);
    author.find("theme system");
    assert_eq!(shown(&mut author, Theme::Dark), Theme::Dark);
}

#[test]
fn the_keys_zoom_the_interface_in_steps() {
    let mut author = Author::new();
    for (key, zoom) in [(Key::Plus, 1.1), (Key::Equals, 1.25), (Key::Num0, 1.0), (Key::Minus, 0.9)]
    {
        author.press(Modifiers::COMMAND, key);
        assert_eq!(author.0.ctx.zoom_factor(), zoom);
    }
}

#[test]
fn a_handle_is_picked_and_dragged_alike_at_every_scale() {
    let mut author = Author::new();
    author.key(Key::W);
    let before = author.pistol(Side::Right);
    let [plain, scaled @ ..] = [1.0, 1.5, 2.0].map(|scale| {
        let window = author.0.input_mut().viewports.entry(egui::ViewportId::ROOT).or_default();
        window.native_pixels_per_point = Some(scale);
        author.settle();
        assert_eq!(author.0.ctx.pixels_per_point(), scale);
        let handle = author.find_handle("Drag to move");
        author.drag(handle, vec2(30.0, 20.0));
        let moved = author.pistol(Side::Right).prop_from_palm.position;
        author.undo();
        moved - before.prop_from_palm.position
    });
    assert!(plain.length() > 0.002, "{plain}");
    assert!(scaled.iter().all(|point| point.distance(plain) < 1e-4), "{plain} {scaled:?}");
}

#[test]
fn a_name_is_composed_with_an_input_method() {
    let mut author = Author::new();
    author.click("Name");
    author.press(Modifiers::COMMAND, Key::A);
    for text in ["ｋ", "け", "けん"] {
        author
            .0
            .event(Event::Ime(ImeEvent::Preedit { text: text.into(), active_range_chars: None }));
        author.settle();
        assert!(author.0.output().platform_output.ime.is_some());
    }
    author.0.event(Event::Ime(ImeEvent::Commit("剣".into())));
    author.key(Key::Enter);
    assert_eq!(author.library().props[0].grips[0].name, "剣");
}

#[test]
#[ignore = "needs a CJK font"]
fn a_cjk_font_is_added_only_once_a_name_needs_it() {
    let mut author = Author::new();
    let name = "剑 けん 검";
    let has_letters = |author: &mut Author| {
        author.0.ctx.fonts_mut(|fonts| fonts.has_glyphs(&FontId::default(), name))
    };
    assert!(!has_letters(&mut author));
    author.type_into("Name", name);
    author.wait_until("the font", has_letters);
}
