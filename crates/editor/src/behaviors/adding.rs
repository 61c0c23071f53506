//! A new behaviour.

use gripwright_behavior::internal::{Graph, Node, Plays};
use gripwright_library::{Behavior, Character, Edit, Item, PlaysOn};

use crate::{
    behaviors::graph::tree, context::editor_context::EditorContext, editing::apply::change_library,
    selecting::action::SelectAction,
};

pub fn add_behavior(cx: &mut EditorContext) {
    let character = cx.selected_character().cloned();
    let mut behavior = match (&character, cx.selected_item()) {
        (Some(character), _) => {
            let model = cx.character_model(character).and_then(Result::ok);
            let walking = model.and_then(|model| model.first_behavior(character));
            walking
                .unwrap_or_else(|| of_one_state(&character.name, PlaysOn::Nothing, Plays::Nothing))
        }
        (_, Some(Item::Grip(prop, grip))) => {
            let plays = Plays::Grip { id: grip.id, layers: Default::default() };
            of_one_state(&prop.name, PlaysOn::Grip(grip.id), plays)
        }
        _ => of_one_state("behaviour", PlaysOn::FreeHand, Plays::Nothing),
    };
    // A hand plays one behaviour at a time.
    let mut on_hands =
        cx.library().behaviors.iter().filter(|other| other.plays_on != PlaysOn::Nothing);
    if let Some(first) = on_hands.find(|other| other.plays_on == behavior.plays_on) {
        cx.set_status(format!("That hand already plays {:?}, and can play only one.", first.name));
        behavior.plays_on = PlaysOn::Nothing;
    }
    let edit = Edit::AddBehavior(behavior);
    let added = change_library(cx, edit.label(), |library| {
        let added = library.apply(edit)?;
        if let Some(character) = character {
            library.apply(Edit::SetCharacter(Character { behavior: added, ..character }))?;
        }
        Ok(added)
    });
    if let Some(id) = added.flatten() {
        cx.send(SelectAction::Item(id));
    }
}

fn of_one_state(name: &str, plays_on: PlaysOn, plays: Plays) -> Behavior {
    let mut graph =
        Graph { root: Node { name: "idle".into(), plays, ..Node::default() }, ..Graph::default() };
    tree::make_room(&mut graph);
    Behavior { plays_on, ..Behavior::new(name, graph) }
}
