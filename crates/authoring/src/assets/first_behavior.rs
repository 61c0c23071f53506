//! The behaviour that a new character starts with: it stands, and goes where the stick points.

use gripwright_behavior::internal::{
    Amount, Binding, Callbacks, ClipPlay, Comparison, Condition, Graph, Machine, Node, PadControl,
    Plays, Source, Transition, Variable, XrControl,
};
use gripwright_library::{Behavior, Character, ModelRef};
use gripwright_model::{Animation, lower_words};

use crate::CharacterModel;

const SCRIPT: &str = "walker.lua@1";
/// How the name of a clip that goes somewhere may begin, best first, and about how many times its own
/// height such a character goes in a second.
const GAITS: [(&str, f32); 4] = [("run", 1.8), ("jog", 1.4), ("walk", 0.7), ("sprint", 2.6)];
/// Words that make a clip something other than plain standing or going ahead.
const VARIANTS: &str = "b back backward backwards bwd l left r right bl br fl fr strafe side turn \
    jump slide roll start stop end to up crouch crouched crouching sit sitting attack death";

impl CharacterModel {
    /// It picks the clips by their names. `None` if there are no clips.
    pub fn first_behavior(&self, character: &Character) -> Option<Behavior> {
        let gaits =
            GAITS.iter().filter_map(|&(word, pace)| Some((self.clip_like(word, &["idle"])?, pace)));
        let travelling = || Some((self.clips.iter().find(|clip| self.travels(clip))?, 0.0));
        let gait = gaits.min_by_key(|gait| is_variant(gait.0)).or_else(travelling);
        let idle =
            self.clip_like("idle", &[]).or(self.clip_like("stand", &GAITS.map(|gait| gait.0)));
        let Some((gait, pace)) = gait else {
            let root = state("idle", idle.or(self.clips.first())?, 1.0);
            return Some(Behavior::new(&character.name, Graph { variables: Vec::new(), root }));
        };
        let idle = idle.map_or(state("idle", gait, 0.0), |clip| state("idle", clip, 1.0));
        let going = Node { at: [320, 0], callbacks: calls("steer"), ..state("move", gait, 1.0) };
        let transitions = vec![
            transition(["idle", "move"], Comparison::Above, 0.0),
            transition(["move", "idle"], Comparison::Below, 0.1),
        ];
        let root = Node {
            name: "root".into(),
            plays: Plays::Machine(Machine {
                states: vec![idle, going],
                transitions,
                ..Machine::default()
            }),
            callbacks: calls("measure_push"),
            ..Node::default()
        };
        let speed = if self.travels(gait) { 0.0 } else { pace * self.height() * character.scale };
        let graph = Graph { variables: variables((speed * 10.0).round() / 10.0), root };
        let script = Some(ModelRef::Builtin(SCRIPT.into()));
        Some(Behavior { script, ..Behavior::new(&character.name, graph) })
    }

    /// The clip with the shortest name that has a word with this prefix and none of `others`:
    /// `run_forward` and not `run_back`.
    fn clip_like(&self, start: &str, others: &[&str]) -> Option<&Animation> {
        let has = |clip: &Animation, start: &str| {
            // `Runner` and `Walker` name the character.
            lower_words(&clip.name).any(|word| word.starts_with(start) && !word.ends_with("er"))
        };
        let like = self
            .clips
            .iter()
            .filter(|clip| has(clip, start) && !others.iter().any(|word| has(clip, word)));
        like.min_by_key(|clip| (is_variant(clip), clip.name.len()))
    }

    fn travels(&self, clip: &Animation) -> bool {
        let size = (self.max - self.min).max_element();
        self.model.travelling_node(std::slice::from_ref(clip), size).is_some()
    }
}

fn is_variant(clip: &Animation) -> bool {
    lower_words(&clip.name).any(|word| VARIANTS.split(' ').any(|variant| variant == word))
}

fn state(name: &str, clip: &Animation, speed: f32) -> Node {
    let speed = Amount::Number(speed);
    let clip = ClipPlay { name: clip.name.clone(), speed, loops: true, end_event: None };
    Node { name: name.into(), plays: Plays::Clip(clip), ..Node::default() }
}

fn calls(function: &str) -> Callbacks {
    Callbacks { pre_update: Some(function.into()), ..Callbacks::default() }
}

fn transition([from, to]: [&str; 2], is: Comparison, for_s: f32) -> Transition {
    let when = vec![Condition { variable: "push".into(), is, value: 0.5, for_s }];
    Transition { from: Some(from.into()), to: to.into(), event: None, when, blend_s: 0.2 }
}

fn variables(speed: f32) -> Vec<Variable> {
    let plain = |name: &str, range, initial| Variable {
        name: name.into(),
        range,
        initial,
        bindings: Vec::new(),
    };
    let axis = |name, stick, pad, keys: [&str; 2]| {
        let sources =
            [Source::Left(stick), Source::Gamepad(pad), Source::Keys(keys.map(Into::into))];
        let bindings = sources.map(|source| Binding { source, invert: false, dead_zone: 0.0 });
        Variable { bindings: bindings.into(), ..plain(name, [-1.0, 1.0], 0.0) }
    };
    vec![
        axis("stick x", XrControl::StickX, PadControl::LeftX, ["A", "D"]),
        axis("stick y", XrControl::StickY, PadControl::LeftY, ["S", "W"]),
        plain("push", [0.0, 1.0], 0.0),
        plain("speed", [0.0, 10f32.max(2.0 * speed)], speed),
    ]
}
