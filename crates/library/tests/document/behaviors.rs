//! Behaviours, characters and scripts in the library.

use std::{fs, path::Path};

use gripwright_behavior::internal::{Amount, Graph, Machine, Node, Plays, Variable};
use gripwright_library::{
    Behavior, Character, Edit, EditError, Facing, GripEdit, GripLayer, Library, ModelRef, PlaysOn,
};
use gripwright_runtime::Id;
use tempfile::tempdir;

use crate::fixture::*;

fn graph() -> Graph {
    let speed =
        Variable { name: "speed".into(), range: [0.0, 2.0], initial: 0.0, bindings: Vec::new() };
    Graph { variables: vec![speed], root: Node { name: "root".into(), ..Node::default() } }
}

/// A library whose files are in `folder`, and the ids of its grip, behaviour and character.
pub fn staged(folder: &Path) -> (Library, [Id; 3]) {
    let (mut library, _, grip) = sample();
    let file = |name| ModelRef::File(folder.join(name));
    let behavior = Behavior {
        plays_on: PlaysOn::Grip(grip),
        script: Some(file("scripts/walk.lua")),
        ..Behavior::new("walk", graph())
    };
    let behavior = add(&mut library, Edit::AddBehavior(behavior));
    let character = Character {
        clips: vec![file("clips/run.fbx")],
        root_bone: Some("Hips".into()),
        facing: Facing::MinusX,
        behavior: Some(behavior),
        ..Character::new("hero", file("hero.glb"))
    };
    let character = add(&mut library, Edit::AddCharacter(character));
    (library, [grip, behavior, character])
}

#[test]
fn a_library_without_them_does_not_mention_them() {
    let text = text_of(&sample().0);
    assert!(!text.contains("behavior") && !text.contains("character"));
}

#[test]
fn their_paths_survive_a_moved_folder_and_a_save_elsewhere() {
    let root = tempdir().unwrap();
    let [old, new] =
        ["old", "new"].map(|name| dunce::canonicalize(root.path()).unwrap().join(name));
    staged(&old).0.save(&old.join("a.grips.json")).unwrap();
    fs::rename(&old, &new).unwrap();
    let moved = Library::open(&new.join("a.grips.json")).unwrap();
    assert_eq!(but_for_ids(&moved), but_for_ids(&staged(&new).0));

    moved.save(&new.join("sub/b.grips.json")).unwrap();
    let text = fs::read_to_string(new.join("sub/b.grips.json")).unwrap();
    for path in ["\"../scripts/walk.lua\"", "\"../clips/run.fbx\"", "\"../hero.glb\""] {
        assert!(text.contains(path), "{path} is not in {text}");
    }
    assert_eq!(Library::open(&new.join("sub/b.grips.json")).unwrap(), moved);
}

#[test]
fn deleting_what_they_refer_to_leaves_them_as_they_were() {
    let (mut library, [grip, behavior, character]) = staged(&asset("mug"));
    let before = library.clone();
    library.apply(Edit::Remove(grip)).unwrap();
    assert_eq!(reopened(&library).unwrap().behaviors, before.behaviors);
    library.apply(Edit::Remove(behavior)).unwrap();
    assert!(library.behaviors.is_empty());
    assert_eq!(reopened(&library).unwrap().characters, before.characters);
    library.apply(Edit::Remove(character)).unwrap();
    assert!(library.characters.is_empty());
}

#[test]
fn a_state_goes_on_driving_a_layer_that_is_renamed() {
    let (mut library, [grip, id, _]) = staged(Path::new("/"));
    let layer = |name: &str| GripLayer::new(name, Default::default());
    let driving =
        |name: &str| Plays::Grip { id: grip, layers: [(name.into(), Amount::Number(0.5))].into() };
    let mut behavior = library.behavior(id).unwrap().clone();
    behavior.graph.root.plays = driving("fire");
    for edit in [
        Edit::Grip(grip, GripEdit::AddLayer(layer("fire"))),
        Edit::SetBehavior(behavior),
        Edit::Grip(grip, GripEdit::SetLayer(0, layer("pull"))),
    ] {
        library.apply(edit).unwrap();
    }
    assert_eq!(library.behavior(id).unwrap().graph.root.plays, driving("pull"));
}

#[test]
fn a_copy_gets_a_name_and_a_place_of_its_own() {
    let (mut library, [_, behavior, character]) = staged(Path::new("/"));
    let [walk, hero] =
        [behavior, character].map(|item| add(&mut library, Edit::Duplicate { item, prop: None }));
    let copy = library.behavior(walk).unwrap();
    let twin = library.character(hero).unwrap();
    assert_eq!((copy.name.as_str(), copy.plays_on), ("walk 2", PlaysOn::Nothing));
    assert_ne!(twin.position_m, library.characters[0].position_m);
    for (id, name) in [(walk, "walk"), (hero, "hero")] {
        let taken = Err(EditError::NameTaken(name.into()));
        assert_eq!(library.apply(Edit::Rename(id, name.into())), taken);
        library.apply(Edit::Rename(id, "other".into())).unwrap();
    }
    assert_eq!(library.character_named("other").unwrap().id, hero);
}

#[test]
fn every_graph_that_an_edit_takes_can_be_saved() {
    let (mut library, [_, id, _]) = staged(&asset("mug"));
    let mut behavior = library.behavior(id).unwrap().clone();
    while library.apply(Edit::SetBehavior(behavior.clone())).is_ok() {
        reopened(&library).unwrap();
        let states = vec![behavior.graph.root.clone()];
        behavior.graph.root.plays = Plays::Machine(Machine { states, ..Machine::default() });
    }
    behavior.graph = graph();
    behavior.graph.variables[0].initial = f32::NAN;
    assert_eq!(library.apply(Edit::SetBehavior(behavior)), Err(EditError::BadGraph));
}

#[test]
fn a_mistake_in_the_file_is_named() {
    let text = text_of(&staged(&asset("mug")).0);
    for (right, wrong, said) in [
        ("\"-x\"", "\"up\"", "at line"),
        ("\"range\"", "\"rang\"", "at line"),
        ("[0.0, 2.0]", "[0.0, 1e39]", "in the behaviour \"walk\""),
    ] {
        let error = Library::parse(&text.replace(right, wrong)).unwrap_err();
        assert!(error.contains(said), "{error}");
    }
}
