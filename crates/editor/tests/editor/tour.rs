//! Every panel, inspector, menu and dialog in a 1280×720 window, as a screen reader finds it.

use std::collections::BTreeSet;

use egui::{
    Key, Modifiers, Rect,
    accesskit::{Action, Role},
    vec2,
};
use egui_kittest::{
    Node,
    kittest::{NodeT, Queryable},
};
use gripwright_library::{Edit, Library, ModelRef};

use crate::{Author, gloves::gloved, repository};

const WINDOW: egui::Vec2 = vec2(1280.0, 720.0);
/// What the side panels and the harness's margin leave, unless something in a panel is too wide.
const MIN_VIEWPORT: f32 = 724.0;

struct Tour {
    author: Author,
    faults: BTreeSet<String>,
}

impl Tour {
    fn of(mut author: Author) -> Self {
        author.0.set_size(WINDOW);
        author.settle();
        Self { author, faults: BTreeSet::new() }
    }

    fn inspect(&mut self, place: &str) {
        let harness = &self.author.0;
        let viewport = harness.get_by_label("Viewport").rect();
        if viewport.width() < MIN_VIEWPORT || viewport.height() < 240.0 {
            self.faults.insert(format!("{place}: the viewport is squeezed to {viewport:?}"));
        }
        // The side panels scroll, and nothing else that floats may leave the window.
        let window = Rect::from_min_size(egui::Pos2::ZERO, WINDOW).expand(1.0);
        for layer in harness.ctx.memory(|memory| memory.areas().visible_layer_ids()) {
            let rect = harness.ctx.memory(|memory| memory.area_rect(layer.id));
            if rect.is_some_and(|rect| !window.contains_rect(rect)) {
                self.faults.insert(format!("{place}: {rect:?} leaves the window"));
            }
        }
        for node in harness.root().children_recursive() {
            let accessible = node.accesskit_node();
            let name = if accessible.role() == Role::Label {
                accessible.value()
            } else {
                accessible.label()
            };
            let name = name.unwrap_or_default();
            let is_control = accessible.data().supports_action(Action::Focus)
                || matches!(accessible.role(), Role::Button | Role::Slider | Role::Image);
            if is_control && !name.chars().any(char::is_alphabetic) {
                let role = accessible.role();
                let rect = node.rect();
                self.faults.insert(format!("{place}: a {role:?} at {rect:?} is named {name:?}"));
            }
            if (is_control || accessible.role() == Role::Label)
                && node.rect().right() > window.right()
            {
                self.faults.insert(format!("{place}: {name:?} is cut off"));
            }
        }
    }

    /// Works each control in turn, wherever it is scrolled to. `>` begins a search in the palette.
    fn visit(&mut self, steps: &[&str]) {
        for &step in steps {
            match step.strip_prefix('>') {
                Some(query) => self.author.find(query),
                None if step == "Esc" => self.author.key(Key::Escape),
                None => {
                    let is_control = |node: &Node<'_>| node.accesskit_node().role() != Role::Label;
                    let control = self.author.0.query_all_by_label(step).rfind(is_control);
                    if control.inspect(Node::click_accesskit).is_none() {
                        self.faults.insert(format!("there is no {step:?}"));
                    }
                    self.author.settle();
                }
            }
            self.inspect(step);
        }
    }

    /// A dialog or a window, which must show `title`.
    fn open(&mut self, step: &str, title: &str) {
        self.visit(&[step]);
        self.shows(title);
    }

    fn shows(&mut self, title: &str) {
        self.inspect(title);
        if !self.author.sees(title) {
            self.faults.insert(format!("{title:?} is not shown"));
        }
    }

    fn end(self) {
        assert!(self.faults.is_empty(), "{:#?}", self.faults);
    }
}

#[test]
fn the_inspectors_name_their_controls_and_fit_the_window() {
    let mut tour = Tour::of(Author::new());
    tour.visit(&["Place on the prop", "Tolerances", "Mirror plane", "Presets", "Esc"]);
    tour.visit(&["Index proximal", "fire", "How the part moves", "Base", ">Grasp", "Grabbing"]);
    tour.visit(&[">flashlight/main", "Grabbing"]);
    for surface in [
        "Along a line",
        "Along a curve",
        "About an axis",
        "Anywhere on a sphere",
        "Round a box's edge",
    ] {
        tour.visit(&["Hand sits", surface, "Esc"]);
    }
    tour.visit(&[">pistol", "trigger", "Add part", "Esc", "Filter", "Esc"]);
    tour.visit(&[">point", "Aim the finger", ">Gripwright"]);
    tour.visit(&[
        ">mannequin",
        "Aim axis",
        "Esc",
        "Add target",
        "Point",
        "Esc",
        "Settings of stick x",
    ]);
    tour.visit(&["State idle", "Known events", "Esc", "Add state", "Esc", "Any state"]);
    tour.visit(&["State moving", "Open", "State start", "Open", "State ahead", ">Try", "Esc"]);
    tour.visit(&[">trigger finger", "Settings of touch", "State fire", "State off trigger"]);
    tour.visit(&["Transition on trigger to fire"]);
    tour.end();

    let folder = tempfile::tempdir().unwrap();
    let mut tour = Tour::of(gloved(folder.path()));
    tour.visit(&["Add 1 likely helper"]);
    tour.end();
}

#[test]
fn the_menus_and_dialogs_name_their_controls_and_fit_the_window() {
    let mut tour = Tour::of(Author::new());
    for menu in ["File", "Edit", "Grip", "Behaviour", "View", "Preview", "Help"] {
        tour.visit(&[menu, "Esc"]);
    }
    tour.visit(&[">Play", "Esc", ">Open a take"]);
    tour.author.enter(&repository("poses/starter.griptake").display().to_string());
    tour.open("Pause", "Resume");
    tour.visit(&["Esc", ">Duplicate"]);
    for (step, title) in [
        (">Mouse and keys", "In a graph"),
        (">Copy to other", "Choose all"),
        (">Export", "Browse…"),
        (">New library", "Don't save"),
        (">Add props", "Choose"),
    ] {
        tour.open(step, title);
        tour.visit(&["Esc"]);
    }
    tour.visit(&[">Import poses"]);
    tour.author.enter(&repository("assets/hand-left.glb").display().to_string());
    tour.open("As the model stands", "Add as a new pose");
    tour.visit(&["Esc"]);
    tour.author.drop_files(&[repository("absent.glb")]);
    tour.inspect("an error");
    tour.visit(&["OK"]);
    for (step, title) in [
        (">Locomotion settings", "Snap turn"),
        (">Headset view", "Calibration"),
        (">Review together", "Host a review"),
    ] {
        tour.open(step, title);
        tour.visit(&[step]);
    }
    tour.open(">Network loopback", "Jitter");
    tour.author.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::P);
    tour.inspect("the palette");
    tour.end();
}

#[test]
fn the_questions_about_files_name_their_controls_and_fit_the_window() {
    let mut tour = Tour::of(Author::new());
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.grips.json");
    let mut library = Library::clone(&tour.author.library());
    let lost = ModelRef::File(folder.path().join(format!("{}.glb", "lost_".repeat(30))));
    library.apply(Edit::SetPropModel(library.props[1].id, lost)).unwrap();
    library.save(&path).unwrap();
    tour.author.drop_files(std::slice::from_ref(&path));
    tour.shows("1 file is missing");
    tour.author.editor().autosave_in(folder.path().join("autosave"));
    tour.visit(&["Later", ">Duplicate"]);

    library.props.pop();
    library.save(&path).unwrap();
    tour.open(">Save", "has changed on disk");
    let mut permissions = path.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(&path, permissions).unwrap();
    tour.open("Overwrite the file", "was not saved");
    tour.end();

    let mut tour = Tour::of(Author::new());
    tour.author.editor().autosave_in(folder.path().join("autosave"));
    tour.author.settle();
    tour.shows("Recover the unsaved work");
    tour.end();
}

#[test]
fn long_names_widen_no_panel() {
    let mut tour = Tour::of(Author::new());
    let folder = tempfile::tempdir().unwrap();
    let mut library = Library::clone(&tour.author.library());
    let before = tour.author.library();
    let (prop, grip) = before.grips().next().unwrap();
    let behaviors = &before.behaviors;
    let character = &before.characters[0];
    let ids = [prop.id, grip.id, behaviors[0].id, behaviors[1].id, character.id, before.rigs[0].id];
    let names = ["alpha", "bravo", "charlie", "delta", "echo", "foxtrot"];
    for (id, name) in ids.into_iter().zip(names) {
        library
            .apply(Edit::Rename(id, format!("{name}{}", "_of_the_long_name".repeat(6))))
            .unwrap();
    }
    let path = folder.path().join("long.grips.json");
    library.save(&path).unwrap();
    tour.author.drop_files(&[path]);
    for name in names {
        tour.visit(&[&format!(">{name}_of")]);
    }
    tour.visit(&[">charlie_of", "State fire", ">bravo_of", ">Copy to other", "Esc", ">Export"]);
    tour.end();
}
