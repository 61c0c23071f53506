use std::fs;

use bevy::{ecs::entity::EntityHashMap, prelude::*};
use gripwright_bevy::{Ghost, Grabbable, Hand, Held, Id, Side};

use crate::game::Game;

const SCENE: &str = "saved.scn.ron";
const RIG: Id = Id(0x36d1_4d62);

/// A scene of the plugin's components on these entities.
fn save(game: &Game, entities: &[Entity]) -> String {
    let world = game.app.world();
    let registry = world.resource::<AppTypeRegistry>().read();
    let scene = DynamicWorldBuilder::from_world(world, &registry)
        .allow_component::<Hand>()
        .allow_component::<Ghost>()
        .allow_component::<Grabbable>()
        .allow_component::<Held>()
        .extract_entities(entities.iter().copied())
        .build();
    scene.serialize(&registry).unwrap()
}

/// Gives the new entity for each saved one.
fn restore(game: &mut Game, text: &str) -> EntityHashMap<Entity> {
    fs::write(game.folder.path().join(SCENE), text).unwrap();
    let server = game.world().resource::<AssetServer>().clone();
    let handle: Handle<DynamicWorld> = server.load(SCENE);
    game.until("the scene", |_| {
        let state = server.load_state(&handle);
        assert!(!state.is_failed(), "{state:?}");
        state.is_loaded()
    });
    let scene = game.world().resource_mut::<Assets<DynamicWorld>>().remove(&handle).unwrap();
    let mut entities = EntityHashMap::default();
    scene.write_to_world(game.world(), &mut entities).unwrap();
    entities
}

#[test]
fn a_scene_saves_what_was_set_up_and_nothing_that_passes() {
    let mut game = Game::new();
    let hand = game.spawn("hand-left.glb", Hand::new(Side::Left).with_rig(RIG));
    let grabbable = Grabbable::new("pistol").with_fixed(false).already_resized();
    let pistol = game.spawn("pistol.glb", grabbable);
    game.give(hand, pistol);
    game.edit::<Grabbable>(pistol).set_part("trigger", 0.5);
    game.edit::<Hand>(hand).grab(pistol, "main");
    let by_id = game.world().spawn(Grabbable::new(Id(7))).id();

    let text = save(&game, &[hand, pistol, by_id]).replace([' ', '\n', '\r'], "");
    for component in [
        r#"{"gripwright_bevy::Hand":(side:Left,body:None,rig:Some(919686498),),}"#,
        r#"{"gripwright_bevy::Grabbable":(prop:Name("pistol"),fixed:Some(false),already_resized:true,key:None,),}"#,
        r#"{"gripwright_bevy::Grabbable":(prop:Id(7),fixed:None,already_resized:false,key:None,),}"#,
    ] {
        assert!(text.contains(component), "no {component} in {text}");
    }
}

#[test]
fn a_saved_hand_ghost_and_prop_play_in_another_game() {
    let mut old = Game::new();
    let body = old.world().spawn_empty().id();
    let hand = old.world().spawn(Hand::new(Side::Left).on_body(body).with_rig(RIG)).id();
    let ghost = old.world().spawn(Ghost(hand)).id();
    let mug = old.world().spawn(Grabbable::new("mug").with_fixed(true)).id();
    let saved = [body, hand, ghost, mug];

    let mut game = Game::new();
    // So that no entity comes back under its old number, in whatever order the scene spawns them.
    for _ in 0..1000 {
        game.world().spawn_empty();
    }
    game.prop("ball", Transform::from_xyz(5.0, 0.0, 0.0));
    let entities = restore(&mut game, &save(&old, &saved));
    let [body, hand, ghost, mug] = saved.map(|entity| entities[&entity]);
    assert!(saved.iter().all(|entity| entities[entity] != *entity));
    assert_eq!(game.get::<Ghost>(ghost).0, hand);
    for (entity, file) in [(body, "hand-left.glb"), (mug, "mug.glb")] {
        let model = game.model(file);
        game.world().entity_mut(entity).insert(model);
    }
    game.load();
    game.take(hand, mug, "mug");
    assert_eq!(game.state(hand).wrist(), Some(game.nodes(body)["wrist"]));
    assert_eq!((game.get::<Hand>(hand).side(), game.state(hand).held()), (Side::Left, Some(mug)));
    assert_eq!(*game.get::<Transform>(mug), Transform::IDENTITY);
}

#[test]
fn a_written_scene_needs_no_optional_field() {
    let mut game = Game::new();
    let text = r#"(resources: {}, entities: {
        1: (components: {"gripwright_bevy::Hand": (side: Right)}),
        2: (components: {"gripwright_bevy::Grabbable": (prop: Name("mug"))}),
        3: (components: {"gripwright_bevy::Ghost": (1)}),
    })"#;
    let entities = restore(&mut game, text);
    let [hand, mug, ghost] = [1, 2, 3].map(|bits| entities[&Entity::from_bits(bits)]);
    assert_eq!(game.get::<Ghost>(ghost).0, hand);
    let model = game.model("hand-right.glb");
    game.world().entity_mut(hand).insert(model);
    game.give(hand, mug);
    game.assert_as_baked(hand, mug, "mug/main");
}
