//! Making a behaviour in the node graph and its inspectors.

use egui::{Key, Modifiers, Pos2, accesskit::Role, vec2};
use egui_kittest::kittest::Queryable;
use gripwright_behavior::{
    PadControl,
    internal::{Amount, Comparison, Machine, Plays, Source},
};
use gripwright_library::{Behavior, Edit, Library, PlaysOn};

use crate::Author;

impl Author {
    /// On a new behaviour for a free hand, with the states `idle` and `state`.
    pub fn with_two_states() -> Self {
        let mut author = Self::new();
        author.menu("Grip", "Add pose");
        author.click("Add behaviour");
        author.add_state("A pose");
        author
    }

    pub fn behavior(&mut self) -> Behavior {
        Behavior::clone(self.library().behaviors.last().unwrap())
    }

    fn machine(&mut self) -> Machine {
        let Plays::Machine(machine) = self.behavior().graph.root.plays else { panic!() };
        machine
    }

    fn add_state(&mut self, kind: &str) {
        self.click("Add state");
        self.click(kind);
    }

    fn centre(&self, label: &str) -> Pos2 {
        self.0.get_by_label(label).rect().center()
    }

    pub fn connect(&mut self, from: &str, to: &str) {
        let from = self.centre(&format!("Connect {from}"));
        let to = self.centre(&format!("State {to}"));
        self.drag(from, to - from);
    }
}

#[test]
fn someone_who_poses_hands_sees_no_graph_until_a_search_finds_a_behaviour() {
    let mut author = Author::new();
    let row = format!("Behaviour {}", author.library().behaviors[0].name);
    assert!(!author.sees(&row) && !author.sees("Graph") && !author.sees("Variables"));
    author.0.get_all_by_role(Role::TextInput).next().unwrap().click();
    author.settle();
    author.enter(&row["Behaviour ".len()..]);
    author.click(&row);
    assert!(author.sees("Graph") && author.sees("Variables"));
}

#[test]
fn a_behaviour_is_added_renamed_duplicated_and_deleted() {
    let mut author = Author::with_two_states();
    assert_eq!(author.behavior().plays_on, PlaysOn::FreeHand);
    author.click("‹ Back to behaviour");
    author.type_into("Name", "waving");
    author.press(Modifiers::COMMAND, Key::D);
    let copy = author.behavior();
    let count = author.library().behaviors.len();
    assert!(
        copy.name != "waving"
            && copy.graph == author.library().behavior_named("waving").unwrap().graph
    );
    assert!(author.sees("Behaviour waving"));
    author.key(Key::Delete);
    assert_eq!(author.library().behaviors.len(), count - 1);
    author.undo();
    assert!(author.behavior() == copy && author.sees("State idle"));
}

#[test]
fn a_dragged_state_is_one_undo_step_and_esc_takes_the_drag_back() {
    let mut author = Author::with_two_states();
    let before = author.behavior();
    let from = author.centre("State state");
    author.drag(from, vec2(40.0, 80.0));
    let [was, is] =
        [&before.graph, &author.behavior().graph].map(|graph| graph.node("state").unwrap().at);
    assert_eq!([is[0] - was[0], is[1] - was[1]], [40, 80]);
    assert!(author.centre("State state").distance(from + vec2(40.0, 80.0)) < 1.0);
    author.undo();
    assert!(author.behavior() == before);

    author.begin_drag(from, vec2(0.0, 60.0));
    assert!(author.behavior() != before);
    author.key(Key::Escape);
    author.button(from, false);
    author.settle();
    assert!(author.behavior() == before);
}

#[test]
fn states_are_connected_and_a_transition_follows_its_state_s_name_and_end() {
    let mut author = Author::with_two_states();
    author.connect("idle", "state");
    author.type_into("Event", "wave");
    author.type_number("Blend", "0.4");
    author.connect("Any state", "idle");
    author.click("Earlier");
    author.click("State state");
    author.type_into("State", "waving");
    let [any, wave] = &author.machine().transitions[..] else { panic!() };
    assert_eq!((any.from.as_deref(), &*any.to), (None, "idle"));
    assert_eq!((wave.from.as_deref(), &*wave.to), (Some("idle"), "waving"));
    assert_eq!((wave.event.as_deref(), wave.blend_s), (Some("wave"), 0.4));

    author.type_into("State", "idle");
    assert!(author.sees("already has a state called idle"));
    author.click("OK");
    author.click("The machine starts here");
    assert_eq!(author.machine().states[0].name, "waving");
    author.key(Key::Delete);
    let left = author.machine();
    assert!(left.states.len() == 1 && left.transitions == [any.clone()]);
    author.click("Transition Any state to idle");
    author.key(Key::Delete);
    assert!(author.machine().transitions.is_empty());
}

#[test]
fn a_transition_that_ends_on_nothing_gets_a_state_in_the_same_undo_step() {
    let mut author = Author::with_two_states();
    let before = author.behavior();
    author.drag(author.centre("Connect idle"), vec2(20.0, 130.0));
    let machine = author.machine();
    assert_eq!((machine.states.len(), &*machine.transitions[0].to), (3, "state 2"));
    author.undo();
    assert!(author.behavior() == before);
}

#[test]
fn a_nested_machine_is_entered_and_left_and_its_copy_has_names_of_its_own() {
    let mut author = Author::with_two_states();
    author.choose("Plays", "A state machine");
    author.click("Open");
    assert!(author.sees("Level state") && !author.sees("State idle"));
    author.add_state("A pose");
    author.add_state("Nothing");
    author.connect("state 2", "state 3");
    author.click("Level behaviour");
    assert!(author.sees("State idle"));
    author.press(Modifiers::COMMAND, Key::D);
    let Plays::Machine(copy) = &author.machine().states[2].plays else { panic!() };
    let names: Vec<&str> = copy.states.iter().map(|state| &*state.name).collect();
    assert_eq!(names, ["state 5", "state 6"]);
    assert_eq!(
        (copy.transitions[0].from.as_deref(), &*copy.transitions[0].to),
        (Some(names[0]), names[1])
    );
    assert!(!author.sees("the node"));
}

#[test]
fn a_variable_is_bound_and_what_reads_it_follows_its_name() {
    let mut author = Author::with_two_states();
    author.click("Add variable");
    author.type_number("Range", "-2");
    author.click("Add binding");
    author.choose("Bound to", "A gamepad");
    author.choose("Control", "Right stick X");
    author.click("Invert");
    author.type_number("Dead zone", "0.25");
    author.choose("Plays", "A grip");
    author.choose("fire", "variable");
    author.connect("idle", "state");
    author.click("Add condition");
    author.0.get_by_role_and_label(Role::Button, "is above").click();
    author.settle();
    author.type_number("for", "0.1");
    author.type_into("Variable", "lean");

    let variable = author.behavior().graph.variables.remove(0);
    let machine = author.machine();
    let binding = &variable.bindings[0];
    let transition = &machine.transitions[0];
    assert_eq!((&*variable.name, variable.range), ("lean", [-2.0, 1.0]));
    assert_eq!(binding.source, Source::Gamepad(PadControl::RightX));
    assert!(binding.invert && binding.dead_zone == 0.25 && transition.event.is_none());
    let when = &transition.when[0];
    assert_eq!((&*when.variable, when.is, when.for_s), ("lean", Comparison::Below, 0.1));
    let Plays::Grip { layers, .. } = &machine.states[1].plays else { panic!() };
    assert_eq!(layers["fire"], Amount::Variable("lean".into()));
}

#[test]
fn a_behaviour_that_is_a_single_state_becomes_a_machine_when_another_is_added() {
    let mut author = Author::with_two_states();
    author.click("Level behaviour");
    author.choose("Plays", "A pose");
    assert!(author.sees("State root") && !author.sees("State idle"));
    author.add_state("A grip");
    let states = author.machine().states;
    assert!(matches!(
        [&states[0].plays, &states[1].plays],
        [Plays::Pose { .. }, Plays::Grip { .. }]
    ));
}

#[test]
fn states_are_selected_together_and_moved_as_one() {
    let mut author = Author::with_two_states();
    let from = author.centre("State idle") - vec2(90.0, 40.0);
    let to = author.centre("State state");
    author.0.event(egui::Event::ModifiersChanged(Modifiers::SHIFT));
    author.drag(from, to - from);
    author.0.event(egui::Event::ModifiersChanged(Modifiers::NONE));
    assert!(author.sees("2 states are selected"));
    author.drag(to, vec2(0.0, 50.0));
    assert!(author.machine().states.iter().all(|state| state.at[1] == 50));
}

#[test]
fn a_graph_that_makes_no_sense_is_shown_with_its_problems_and_left_as_it_is() {
    let mut author = Author::new();
    let folder = tempfile::tempdir().unwrap();
    let graph = serde_json::json!({
        "variables": [
            {"name": "backwards", "range": [1, -1], "bindings": [{"source": {"key": "Nonesuch"}, "dead_zone": 7}]},
            {"name": "vast", "range": [-3e38, 3e38]},
            {"name": "flat", "range": [2, 2]}
        ],
        "root": {"name": "root", "plays": {"machine": {
            "states": [
                {"name": "near", "plays": {"grip": {"id": "00000001"}}, "callbacks": {"exit": "gone"}},
                {"name": "far", "at": [2147483647, -2147483648i64], "plays": {"selector": {"variable": "", "blend_s": -1, "children": []}}}
            ],
            "transitions": [{"to": "nowhere", "blend_s": 0}, {"from": "far", "to": "near", "blend_s": 0}, {"from": "near", "to": "far", "blend_s": 0}]
        }}}
    });
    let behavior = Behavior {
        plays_on: PlaysOn::FreeHand,
        ..Behavior::new("odd", serde_json::from_value(graph).unwrap())
    };
    let mut library = Library::clone(&author.library());
    let path = folder.path().join("odd.grips.json");
    library.apply(Edit::AddBehavior(behavior)).unwrap();
    library.save(&path).unwrap();
    author.drop_files(&[path]);
    let before = author.library();
    author.click("Behaviours");
    author.click("Behaviour odd");
    assert!(author.sees("backwards or not finite") && author.sees("nowhere"));
    author.click("Try");
    author.0.get_by_label_contains("has no variable chosen").click();
    author.settle();
    assert!(author.sees("Chosen by"));
    author.0.get_by_role_and_label(Role::Button, "backwards").click();
    author.settle();
    assert!(author.sees("Dead zone") && author.library() == before);
}
