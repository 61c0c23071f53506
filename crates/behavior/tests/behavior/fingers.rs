//! Poses and grips, on hands and on characters that have hands.

use glam::{Mat4, Quat, Vec3};
use gripwright_behavior::{
    BonePose, Character, Input, Player,
    internal::{Graph, behavior},
};
use gripwright_runtime::{
    Controls, Finger, Hand, Id, Joint, Pack, Side,
    internal::{Layer, LayerEntry, Rigid},
};
use serde_json::{Value, json};

use crate::{
    fixture::{self, GRIP, Model, TENTH_MM, apart},
    support::*,
};

const INDEX: [bool; 5] = [false, true, false, false, false];
const ODD: Id = Id(5);

/// The mug's grip has a layer `pull`, which follows the trigger.
fn pack() -> Pack {
    let mut data = fixture::data();
    data.props[0].grips[0].layers.push(LayerEntry {
        name: "pull".into(),
        layer: Layer { fingers: INDEX, ..Layer::default() },
        part: None,
        sides: [Some(fixture::curled([85.0; 5])); 2],
        fitted: Vec::new(),
    });
    fixture::load(&data)
}

fn pose(fingers: [bool; 5]) -> Value {
    json!({"name": "pose", "plays": {"pose": {"id": ODD.to_string(), "fingers": fingers}}})
}

fn grip(name: &str, layers: Value) -> Value {
    json!({"name": name, "plays": {"grip": {"id": GRIP.to_string(), "layers": layers}}})
}

fn on(hand: &Hand, graph: Graph) -> Player {
    Player::on_hand(&behavior(&pack(), data(graph, None)), hand)
}

fn run(player: &mut Player, hand: &mut Hand, trigger: f32, seconds: f32) {
    let input = Input::default();
    let own = fixture::still(Controls::new(0.0, trigger, false));
    for _ in 0..(seconds / DT).round() as usize {
        hand.update(DT, &own);
        player.step_hand(DT, &input, hand);
    }
}

/// In the wrist's frame, which no finger moves.
fn tips(hand: &Hand) -> [Vec3; 5] {
    let wrist = Rigid::checked(hand.world_from_joint(Joint::Wrist));
    Finger::ALL.map(|finger| wrist.unwrap().inverse() * fixture::at(hand, finger.tip()))
}

fn bend(hand: &Hand, finger: Finger) -> Quat {
    let bone = hand.bones().iter().find(|bone| Some(bone.bone) == hand.bone(finger.phalanges()[2]));
    Quat::from_array(bone.unwrap().rotation)
}

#[test]
fn a_pose_moves_only_its_fingers_and_the_hand_keeps_its_prop() {
    for side in Side::ALL {
        let hand = &mut fixture::holding(&Model::plain(side), &pack(), Mat4::IDENTITY);
        let before = tips(hand);
        let prop = fixture::prop(hand);
        let held = hand.clone();
        let posed = fixture::playing(hand.clone(), &pack(), "odd");
        let player = &mut on(hand, graph(pose(INDEX)));
        run(player, hand, 0.0, 0.1);
        assert!(apart(&tips(hand), &before) > 0.01);
        for finger in Finger::ALL {
            let wanted = if finger == Finger::Index { &posed } else { &held };
            assert!(bend(hand, finger).abs_diff_eq(bend(wanted, finger), 1e-5), "{finger:?}");
        }
        assert_eq!((hand.held(), fixture::prop(hand)), (Some(GRIP), prop));
        player.leave(hand);
        assert_eq!(tips(hand), before);
    }
}

#[test]
fn a_grip_drives_the_layers_that_it_lists_and_leaves_the_rest_to_their_controls() {
    let hand = &mut fixture::holding(&Model::plain(Side::Right), &pack(), Mat4::IDENTITY);
    let states = [
        grip("free", json!({})),
        grip("fixed", json!({"pull": 1.0})),
        grip("set", json!({"pull": "v"})),
    ];
    let player =
        &mut on(hand, graph(machine("root", &states, &[go("fixed", 0.2), go("set", 0.2)])));
    player.set_variable("v", 0.6);
    for (event, wanted) in [("", 0.25), ("fixed", 1.0), ("set", 0.6)] {
        player.fire(event);
        run(player, hand, 0.25, 0.4);
        assert_near(hand.layers().next().unwrap().1, wanted, 1e-5);
    }
    player.leave(hand);
    hand.update(1.0, &fixture::idle());
    assert_eq!(hand.layers().next().unwrap().1, 0.0);
}

#[test]
fn an_empty_hand_shows_a_grips_fingers_and_comes_to_them_smoothly() {
    let model = Model::plain(Side::Right);
    let mut holding = fixture::holding(&model, &pack(), Mat4::IDENTITY);
    holding.set_layer("pull", 1.0);
    holding.update(1.0, &fixture::idle());

    let hand = &mut model.bind(&pack());
    let states = [json!({"name": "own"}), grip("grip", json!({"pull": 1.0}))];
    let player = &mut on(hand, graph(machine("root", &states, &[go("grip", 0.5)])));
    player.fire("grip");
    for _ in 0..60 {
        let before = tips(hand);
        run(player, hand, 0.0, DT);
        assert!(apart(&tips(hand), &before) < 0.01);
    }
    assert!(apart(&tips(hand), &tips(&holding)) < TENTH_MM && hand.held().is_none());
}

#[test]
fn a_character_with_a_hand_plays_a_pose_on_it() {
    let model = Model::plain(Side::Left);
    let mut character = Character::new(Id(1), "hand");
    for (name, parent, own) in &model.nodes {
        let local = parent.map_or(*own, |parent| model.nodes[parent].2.inverse() * *own);
        character.add_bone(name, *parent, at(local.w_axis.truncate().into()));
    }
    let player = started(&bound(graph(pose([true; 5])), None), &character);
    let hand = fixture::playing(model.bind(&pack()), &pack(), "odd");
    assert!(hand.bones().len() >= 19);
    for bone in hand.bones() {
        let BonePose { rotation, .. } = player.bones()[bone.bone];
        assert_near(glam::Vec4::from(rotation).dot(bone.rotation.into()).abs(), 1.0, 1e-5);
    }
}

#[test]
fn a_hands_step_allocates_nothing() {
    let hand = &mut fixture::holding(&Model::plain(Side::Right), &pack(), Mat4::IDENTITY);
    let states = [pose(INDEX), grip("grip", json!({"pull": "v"}))];
    let player =
        &mut on(hand, graph(machine("root", &states, &[go("grip", 0.3), go("pose", 0.3)])));
    let count = allocation_counter::measure(|| {
        for event in ["grip", "pose", "grip"] {
            assert!(player.fire(event));
            run(player, hand, 0.5, 0.2);
        }
    });
    assert_eq!(count.count_total, 0);
}
