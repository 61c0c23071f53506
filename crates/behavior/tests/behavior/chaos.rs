//! Graphs and input that nobody would write.

use fastrand::Rng;
use gripwright_behavior::{Clip, Input, PadControl, Player, internal::*};
use gripwright_runtime::Transform;

use crate::support::*;

const NAMES: [&str; 8] = ["a", "b", "c", "walk", "arc", "v", "blink", "none"];

fn number(random: &mut Rng) -> f32 {
    let odd = [f32::NAN, f32::INFINITY, f32::MIN, f32::MAX, 0.0, -1.0, 1e-30, 1e6];
    odd.get(random.usize(..24)).copied().unwrap_or_else(|| random.f32())
}

fn name(random: &mut Rng) -> String {
    NAMES[random.usize(..NAMES.len())].into()
}

fn transition(random: &mut Rng) -> Transition {
    let condition = |random: &mut Rng| Condition {
        variable: "v".into(),
        is: if random.bool() { Comparison::Above } else { Comparison::Below },
        value: number(random),
        for_s: number(random),
    };
    Transition {
        from: random.bool().then(|| name(random)),
        to: name(random),
        event: random.bool().then(|| name(random)),
        when: (0..random.u8(..2)).map(|_| condition(random)).collect(),
        blend_s: number(random),
    }
}

fn node(random: &mut Rng, depth: u8) -> Node {
    let children =
        |random: &mut Rng| (0..random.u8(..5)).map(|_| node(random, depth - 1)).collect();
    let plays = match random.u8(..if depth == 0 { 1 } else { 6 }) {
        0 => Plays::Clip(ClipPlay {
            name: name(random),
            speed: if random.bool() {
                Amount::Number(number(random))
            } else {
                Amount::Variable(name(random))
            },
            loops: random.bool(),
            end_event: Some(name(random)),
        }),
        1 => Plays::Selector(Selector {
            variable: "v".into(),
            once: random.bool(),
            blend_s: number(random),
            children: children(random),
        }),
        _ => Plays::Machine(Machine {
            states: children(random),
            transitions: (0..12).map(|_| transition(random)).collect(),
            any_at: None,
        }),
    };
    Node { name: name(random), plays, ..Node::default() }
}

fn wild(random: &mut Rng) -> Player {
    let source = Source::Gamepad(PadControl::LeftX);
    let dead_zone = number(random);
    let variable = Variable {
        name: "v".into(),
        range: [number(random), number(random)],
        initial: number(random),
        bindings: vec![Binding { source, invert: random.bool(), dead_zone }],
    };
    let graph = Graph { variables: vec![variable], root: node(random, 3) };
    problems(&graph, None, &Known::default());
    let mut character = character();
    let mut blink = Clip::new("blink", number(random) * 1e-3);
    blink.add_translations("root", [(0.0, [0.0; 3]), (number(random), [number(random); 3])]);
    character.add_clip(blink);
    Player::on_character(&bound(graph, None), &character).clone()
}

#[test]
fn any_graph_with_any_input_stays_finite_and_allocates_nothing() {
    let random = &mut Rng::with_seed(1);
    let mut input = Input::default();
    let mut blends = 0;
    let mut player = wild(random);
    for _ in 0..400 {
        player.reload(wild(random));
        let count = allocation_counter::measure(|| {
            for _ in 0..100 {
                input.set_pad(PadControl::LeftX, number(random));
                input.set_camera_forward([number(random); 3]);
                (0..random.u8(..3)).for_each(|_| _ = player.fire(NAMES[random.usize(..8)]));
                if random.u8(..20) == 0 {
                    let position = [number(random); 3];
                    player.set_world_from_model(Transform {
                        position,
                        rotation: [number(random); 4],
                    });
                    player.set_variable("v", number(random));
                }
                player.step(number(random) * 0.1, &input);
                assert!(
                    player.model_from_bone(ARM).unwrap().iter().all(|number| number.is_finite())
                );
                assert!(place(&player).rotation.is_normalized());
                assert!(player.variable("v").unwrap().is_finite());
            }
        });
        assert_eq!(count.count_total, 0);
        blends += watch(&player).blends.len();
    }
    assert!(blends > 100, "{blends}");
}

#[test]
fn nodes_that_lie_too_deep_are_reported_and_not_played() {
    let root = (0..200).rev().fold(Node::default(), |child, depth| Node {
        name: depth.to_string(),
        plays: Plays::Machine(Machine { states: vec![child], ..Machine::default() }),
        ..Node::default()
    });
    let graph = Graph { variables: Vec::new(), root };
    let found = problems(&graph, None, &Known::default());
    assert_eq!(
        found.iter().map(|problem| problem.node.as_deref()).collect::<Vec<_>>(),
        [Some("15")]
    );
    assert_eq!(started(&bound(graph, None), &character()).active().count(), MAX_DEPTH);
}

#[test]
fn a_flood_of_events_is_cut_short() {
    let player =
        &mut play(machine("root", &[looping("a", "a"), looping("b", "b")], &[go("b", 0.0)]));
    assert_eq!((0..1000).filter(|_| player.fire("b")).count(), 64);
    wait(player, DT);
    assert!(leaf(player) == "b" && player.fire("b"));
}
