//! The editor without a window or GL, driven by its accessible labels, keys and the pointer.
#![allow(clippy::unwrap_used)]

mod aiming;
mod exporting;
mod files;
mod fitting;
mod gloves;
mod grabbing;
mod graphs;
mod headset;
mod importing;
mod looking;
mod moving;
mod pairs;
mod palette;
mod posing;
mod rigs;
mod saving;
mod takes;
mod tour;
mod trying;

use std::{
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use egui::{Event, Key, Modifiers, PointerButton, Pos2, accesskit::Role};
use egui_kittest::{Harness, kittest::Queryable};
use gripwright_authoring::{AssetCache, GripTools};
use gripwright_editor::Editor;
use gripwright_library::{AuthoredHold, Grip, Item, Library};
use gripwright_runtime::Side;

fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

fn tools() -> GripTools {
    let folders = ["assets", "poses"].map(|folder| std::fs::read_dir(repository(folder)).unwrap());
    let builtins = folders.into_iter().flatten().map(|entry| {
        let path = entry.unwrap().path();
        let name =
            format!("{}@1", path.file_name().unwrap().to_str().unwrap().trim_end_matches(".glb"));
        (&*name.leak(), &*std::fs::read(path).unwrap().leak())
    });
    GripTools::new(AssetCache::new(builtins.collect::<Vec<_>>().leak()))
}

struct Author(Harness<'static, Option<Editor>>);

impl Author {
    /// On the starter library, with `pistol/main` selected.
    fn new() -> Self {
        let show = |ui: &mut egui::Ui, editor: &mut Option<Editor>| {
            let starter = || Library::open(&repository("poses/starter.grips.json")).unwrap();
            let editor = editor.get_or_insert_with(|| Editor::new(ui.ctx(), tools(), starter()));
            editor.show(ui, &mut |_| unreachable!("there is no renderer"));
        };
        let mut author =
            Self(Harness::builder().with_size([1400.0, 1300.0]).build_ui_state(show, None));
        author.settle();
        author
    }

    fn editor(&mut self) -> &mut Editor {
        self.0.state_mut().as_mut().unwrap()
    }

    fn library(&mut self) -> Arc<Library> {
        self.editor().library().clone()
    }

    fn grip(&mut self, name: &str) -> Grip {
        match self.library().item_named(&name.parse().unwrap()) {
            Some(Item::Grip(_, grip)) => grip.clone(),
            _ => panic!("there is no grip {name}"),
        }
    }

    fn pistol(&mut self, side: Side) -> AuthoredHold {
        self.grip("pistol/main").placed(side).unwrap()
    }

    fn wait_until(&mut self, what: &str, done: impl Fn(&mut Self) -> bool) {
        for _ in 0..12_000 {
            self.0.step();
            if done(self) {
                return;
            }
            std::thread::sleep(Duration::from_millis(10));
        }
        panic!("still waiting for {what}");
    }

    fn settle(&mut self) {
        self.wait_until("the editor's jobs", |author| !author.editor().session().is_busy());
        self.0.run_steps(4);
    }

    fn sees(&self, text: &str) -> bool {
        self.0.query_all_by_label_contains(text).next().is_some()
    }

    fn click(&mut self, label: &str) {
        let is_control = |node: &egui_kittest::Node<'_>| {
            egui_kittest::kittest::NodeT::accesskit_node(node).role() != Role::Label
        };
        self.0.get_all_by_label(label).find(is_control).unwrap().click();
        self.settle();
    }

    fn menu(&mut self, menu: &str, item: &str) {
        self.click(menu);
        self.0.get_all_by_label_contains(item).last().unwrap().click();
        self.settle();
    }

    fn press(&mut self, modifiers: Modifiers, key: Key) {
        self.0.key_press_modifiers(modifiers, key);
        self.settle();
    }

    fn key(&mut self, key: Key) {
        self.press(Modifiers::NONE, key);
    }

    fn undo(&mut self) {
        self.press(Modifiers::COMMAND, Key::Z);
    }

    /// Replaces the text of whatever has the focus, and confirms it.
    fn enter(&mut self, text: &str) {
        self.press(Modifiers::COMMAND, Key::A);
        self.0.event(Event::Text(text.into()));
        self.key(Key::Enter);
    }

    fn type_number(&mut self, label: &str, text: &str) {
        self.0.get_by_role_and_label(Role::SpinButton, label).click();
        self.settle();
        self.enter(text);
    }

    fn type_into(&mut self, label: &str, text: &str) {
        self.0.get_by_role_and_label(Role::TextInput, label).click();
        self.settle();
        self.enter(text);
    }

    fn choose(&mut self, list: &str, option: &str) {
        self.0.get_by_role_and_label(Role::ComboBox, list).click();
        self.settle();
        self.0.get_all_by_label(option).last().unwrap().click();
        self.settle();
    }

    fn drop_files(&mut self, paths: &[PathBuf]) {
        self.editor().take_dropped(paths.to_vec());
        self.settle();
    }

    fn button(&mut self, pos: Pos2, pressed: bool) {
        self.0.event(Event::PointerButton {
            pos,
            button: PointerButton::Primary,
            pressed,
            modifiers: Modifiers::NONE,
        });
    }

    /// Presses and moves, and leaves the button down.
    fn begin_drag(&mut self, from: Pos2, by: egui::Vec2) {
        self.0.hover_at(from);
        self.button(from, true);
        for step in 1..=4u8 {
            self.0.hover_at(from + by * f32::from(step) / 4.0);
        }
        self.settle();
    }

    fn drag(&mut self, from: Pos2, by: egui::Vec2) {
        self.begin_drag(from, by);
        self.button(from + by, false);
        self.settle();
    }

    /// Moves the pointer outwards from the viewport's middle until the status line says `hint`.
    fn find_handle(&mut self, hint: &str) -> Pos2 {
        let centre = self.0.get_by_label("Viewport").rect().center();
        for step in 0..4000u16 {
            let at = centre
                + egui::Vec2::angled(f32::from(step) * 2.399_963) * 6.5 * f32::from(step).sqrt();
            self.0.hover_at(at);
            self.0.run_steps(2);
            if self.sees(hint) {
                return at;
            }
        }
        panic!("no handle says {hint:?}");
    }
}
