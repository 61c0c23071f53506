//! Trying behaviours, their scripts, and characters.

use egui::{Key, accesskit::Role, vec2};
use egui_kittest::kittest::Queryable;
use glam::Vec3;
use gripwright_library::{Edit, Library, ModelRef};
use gripwright_runtime::internal::Rigid;

use crate::{Author, repository};

impl Author {
    fn select(&mut self, fold: &str, name: &str) {
        self.click(&format!("{fold}s"));
        self.click(&format!("{fold} {name}"));
    }

    fn is_lit(&self, state: &str) -> bool {
        self.0
            .get_by_label(&format!("State {state}"))
            .value()
            .is_some_and(|value| value == "active")
    }

    fn hold(&mut self, key: Key, is_down: bool) {
        if is_down {
            self.0.key_down(key)
        } else {
            self.0.key_up(key)
        }
        self.0.run_steps(8);
    }

    fn mannequin(&mut self) -> Rigid {
        let id = self.library().character_named("mannequin").unwrap().id;
        self.editor().tried_stage().unwrap().world_from_character(id).unwrap()
    }

    /// The way that it runs once a key has been held for a while.
    fn run_by(&mut self, key: Key) -> Vec3 {
        self.hold(key, true);
        self.0.run_steps(8);
        let from = self.mannequin().position;
        self.0.run_steps(2);
        let way = self.mannequin().position - from;
        assert!(self.is_lit("moving") && way.length() > 0.5, "{way}");
        self.hold(key, false);
        assert!(self.is_lit("idle"));
        way.normalize()
    }

    fn falls_still(&mut self) {
        self.wait_until("the last repaint", |author| {
            author
                .0
                .output()
                .viewport_output
                .values()
                .all(|output| output.repaint_delay.as_secs() > 60)
        });
    }
}

#[test]
fn the_pistol_is_fired_with_keys_and_the_graph_follows() {
    let mut author = Author::new();
    author.select("Behaviour", "trigger finger");
    assert!(!author.is_lit("off trigger"));
    author.click("Try");
    assert!(author.is_lit("off trigger") && !author.is_lit("on trigger"));
    author.hold(Key::Y, true);
    assert!(author.is_lit("on trigger") && !author.is_lit("off trigger"));
    author.hold(Key::T, true);
    assert!(author.is_lit("fire"));
    assert_eq!(author.0.get_by_role_and_label(Role::SpinButton, "shots").value().unwrap(), "1.00");
    author.hold(Key::T, false);
    author.hold(Key::Y, false);
    assert!(author.is_lit("off trigger"));
}

#[test]
fn a_live_value_or_an_event_starts_the_behaviour_and_edits_nothing() {
    let mut author = Author::new();
    let before = author.library();
    author.select("Behaviour", "trigger finger");
    author.type_number("touch", "1");
    assert!(author.is_lit("on trigger") && author.library() == before);

    let mut author = Author::with_two_states();
    author.connect("idle", "state");
    author.click("Fire new event");
    assert!(author.is_lit("state"));
}

#[test]
fn the_mannequin_runs_relative_to_a_camera_that_can_be_orbited() {
    let mut author = Author::new();
    author.select("Character", "mannequin");
    author.click("Try");
    author.click("Look from +Z");
    assert!(author.run_by(Key::W).dot(Vec3::NEG_Z) > 0.98);
    assert!(author.run_by(Key::D).dot(Vec3::X) > 0.98);
    // A quarter of a turn, after which the camera looks along +X.
    author.drag(author.0.get_by_label("Viewport").rect().center(), vec2(196.0, 0.0));
    assert!(author.run_by(Key::S).dot(Vec3::NEG_X) > 0.98);
}

#[test]
fn nothing_is_repainted_unless_something_is_tried() {
    let mut author = Author::new();
    author.select("Character", "mannequin");
    author.falls_still();
    author.click("Try");
    author.0.run_steps(20);
    assert!(author.0.ctx.has_requested_repaint());
    author.key(Key::Escape);
    assert!(author.editor().tried_stage().is_none() && !author.is_lit("idle"));
    author.falls_still();
}

#[test]
fn a_stage_on_which_nothing_moves_rests_until_a_key_wakes_it() {
    let mut author = Author::new();
    let folder = tempfile::tempdir().unwrap();
    let mut library = Library::clone(&author.library());
    let path = folder.path().join("a.grips.json");
    library.characters.clear();
    library.save(&path).unwrap();
    author.drop_files(&[path]);
    author.click("Play");
    assert!(author.0.ctx.has_requested_repaint());
    author.falls_still();
    author.key(Key::Escape);

    let mut author = Author::new();
    author.select("Behaviour", "trigger finger");
    author.click("Try");
    author.falls_still();
    author.hold(Key::T, true);
    assert!(author.is_lit("fire") && author.0.ctx.has_requested_repaint());
    author.0.key_up(Key::T);
    author.falls_still();
    assert!(author.is_lit("off trigger"));
}

#[test]
fn a_dropped_script_goes_to_the_shown_behaviour() {
    let mut author = Author::new();
    let paths = [repository("poses/walker.lua")];
    author.drop_files(&paths);
    assert!(author.sees("Select a behaviour first"));
    author.click("OK");
    author.select("Behaviour", "run about");
    author.drop_files(&paths);
    assert_eq!(author.behavior().script, Some(ModelRef::from_user(&paths[0])));
}

#[test]
fn deleting_a_grip_takes_an_untouched_example_along_and_keeps_an_authors_own() {
    let mut author = Author::new();
    let folder = tempfile::tempdir().unwrap();
    let before = author.library();
    author.key(Key::Delete);
    assert!(author.library().behavior_named("trigger finger").is_none());
    assert!(author.sees("went with it") && author.library().behaviors.len() == 1);
    author.undo();
    assert!(author.library() == before);

    let mut library = Library::clone(&before);
    let path = folder.path().join("a.grips.json");
    library.apply(Edit::Rename(before.behaviors[0].id, "mine".into())).unwrap();
    library.save(&path).unwrap();
    let mut author = Author::new();
    author.drop_files(&[path]);
    author.key(Key::Delete);
    assert!(
        author.sees("\"mine\" still needs it") && author.library().behaviors == library.behaviors
    );
}

#[test]
fn deleting_the_mannequin_leaves_no_finger_that_points_at_it() {
    let mut author = Author::new();
    let before = author.library();
    author.select("Character", "mannequin");
    author.key(Key::Delete);
    assert!(author.library().characters.is_empty() && author.library().pointing.is_none());
    author.undo();
    assert!(author.library() == before && before.pointing.is_some());
}

#[test]
fn a_new_behaviour_is_shown_in_the_library_and_says_why_its_grip_does_not_play_it() {
    let mut author = Author::new();
    author.click("Add behaviour");
    assert!(author.sees("Behaviour pistol") && author.sees("already plays \"trigger finger\""));
}

#[test]
fn a_script_is_made_bound_and_read_again_and_its_faults_are_shown() {
    let mut author = Author::with_two_states();
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mine.lua");
    author.click("‹ Back to behaviour");
    author.click("New script…");
    author.enter(&path.with_extension("").display().to_string());
    assert_eq!(author.behavior().script, Some(ModelRef::File(path.clone())));
    author.click("State idle");
    author.choose("Exit", "on_exit");
    author.choose("Enter", "on_enter");
    author.choose("Pre-update", "on_pre_update");
    author.connect("idle", "state");
    author.click("Fire new event");
    assert!(author.sees("left after"));

    author.click("State idle");
    std::fs::write(&path, "function on_enter() end\nfunction on_exit() end\n").unwrap();
    author.wait_until("the missing function", |author| author.sees("has no such function"));
    let list = author.0.get_by_role_and_label(Role::ComboBox, "Pre-update");
    assert_eq!(list.value().unwrap(), "on_pre_update (missing)");

    author.click("‹ Back to behaviour");
    std::fs::write(&path, "-- broken\n\nlocal = 3\n").unwrap();
    author.wait_until("the error's line", |author| author.sees("3  local = 3"));
}

#[test]
fn a_built_in_script_is_copied_to_be_edited() {
    let mut author = Author::new();
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mine.lua");
    author.select("Behaviour", "trigger finger");
    author.click("Make a copy to edit…");
    author.enter(&path.display().to_string());
    assert_eq!(
        std::fs::read(&path).unwrap(),
        std::fs::read(repository("poses/pistol.lua")).unwrap()
    );
    let library = author.library();
    assert_eq!(
        library.behavior_named("trigger finger").unwrap().script,
        Some(ModelRef::File(path))
    );
}

#[test]
fn a_character_is_added_from_a_file_and_given_a_behaviour_that_plays_its_clips() {
    let mut author = Author::new();
    author.click("Add a character…");
    author.enter(&repository("assets/mannequin.glb").display().to_string());
    author.type_number("Height", "90");
    let added = author.library().characters.last().unwrap().clone();
    assert!((0.4..0.6).contains(&added.scale), "{}", added.scale);
    assert_eq!(added.behavior, Some(author.behavior().id));

    author.click("Add clips…");
    author.enter(&repository("assets/mug.glb").display().to_string());
    assert!(author.sees("mug.glb: it holds no animation"));
    author.click("OK");
    assert!(author.library().characters.last().unwrap().clips.is_empty());

    author.click("State idle");
    author.choose("Clip", "run");
    author.click("Try");
    author.0.run_steps(8);
    let place = author.editor().tried_stage().unwrap().world_from_character(added.id).unwrap();
    assert!(place.position.z > added.position_m[2] + 1.0);
}

#[test]
fn the_mannequin_is_added_to_a_new_library_in_one_step_with_its_behaviour() {
    let mut author = Author::new();
    author.menu("File", "New library");
    author.menu("Behaviour", "Add the mannequin");
    assert!(author.sees("State moving") && !author.sees("the node"));
    author.undo();
    assert!(author.library().behaviors.is_empty() && author.library().characters.is_empty());
}

#[test]
#[ignore = "needs a display and Monado"]
fn the_graph_shows_what_the_headset_plays_and_its_values_reach_there() {
    let mut author = Author::new();
    author.select("Character", "mannequin");
    author.click("Headset");
    author.wait_until("the headset's mannequin", |author| author.is_lit("idle"));
    author.type_number("stick y", "1");
    author.wait_until("it to run", |author| author.is_lit("moving"));
    assert!(author.editor().tried_stage().is_none());
}
