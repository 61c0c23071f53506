//! Plays a scene's lines on the Rust runtime, and says what every engine must show.
//!
//! | Line | Does |
//! |---|---|
//! | `prop KEY NAME`, `remove KEY`, `place KEY POSE` | A prop. With `-` for its name it is unlisted. |
//! | `box KEY HALF_SIZE`, `capsule KEY HALF_LENGTH RADIUS`, `physical KEY` | Its shape and its mode |
//! | `input HAND GRIP AIM SQUEEZE TRIGGER BUTTONS`, `joints HAND POSES` | A hand's input from now on |
//! | `packet 0 HEX`, `send 0` | A packet for the player, and one from them |
//! | `grab HAND KEY GRIP`, `take KEY`, `layer HAND NAME VALUE`, `part KEY NODE VALUE`, `drive KEY SECONDS` | The game's calls |
//! | `bone HAND NAME`, `node KEY NAME` | What each frame reports beside the props |
//! | `frame SECONDS` | An update |

use std::fmt::Write;

use glam::{Mat4, Quat, Vec3};
use gripwright_model::Trs;
use gripwright_runtime::{
    Collider, Controls, Event, Hands, Input, Pack, Prop, Side, Transform, Velocity,
};
use gripwright_sync::{Frame, JitterBuffer};

use crate::support::{repository, scene::Scene};

pub struct Reference {
    pub pack: Pack,
    pub hands: Hands,
    pub props: Vec<Prop>,
    pub trace: String,
    /// With a toolkit, each hand's selection, which a `select HAND KEY` line sets.
    selections: Option<[Option<u64>; 2]>,
    inputs: [Input; 2],
    models: [Scene; 2],
    watched: Vec<[String; 3]>,
    packets: Option<JitterBuffer>,
    now: f64,
}

pub fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

pub fn bytes_of(hex: &str) -> Vec<u8> {
    (0..hex.len()).step_by(2).map(|at| u8::from_str_radix(&hex[at..at + 2], 16).unwrap()).collect()
}

pub fn pose(numbers: &[f32]) -> Transform {
    Transform {
        position: numbers[..3].try_into().unwrap(),
        rotation: numbers[3..7].try_into().unwrap(),
    }
}

pub fn matrix(pose: Transform) -> Mat4 {
    Mat4::from_rotation_translation(Quat::from_array(pose.rotation), pose.position.into())
}

pub fn words(numbers: impl IntoIterator<Item = f32>) -> String {
    numbers.into_iter().map(|number| format!(" {number:?}")).collect()
}

/// Its origin, and 100 mm along two of its axes.
pub fn points(place: Mat4) -> String {
    words(
        [Vec3::ZERO, Vec3::X, Vec3::Y]
            .into_iter()
            .flat_map(|axis| place.transform_point3(axis * 0.1).to_array()),
    )
}

/// As the way that it covers in 10 ms, so that one tolerance serves all numbers.
fn speeds(velocity: Option<Velocity>) -> String {
    words(
        velocity
            .into_iter()
            .flat_map(|velocity| [velocity.linear, velocity.angular])
            .flatten()
            .map(|speed| speed / 100.0),
    )
}

impl Reference {
    pub fn new(pack: &Pack, has_toolkit: bool) -> Self {
        let models =
            Side::ALL.map(|side| Scene::load(&repository(&format!("assets/hand-{side}.glb"))));
        Self {
            pack: pack.clone(),
            hands: Hands::bind(pack, &models[0].skeleton(), &models[1].skeleton()).unwrap(),
            props: Vec::new(),
            trace: String::new(),
            selections: has_toolkit.then_some([None; 2]),
            inputs: Default::default(),
            models,
            watched: Vec::new(),
            packets: None,
            now: 0.0,
        }
    }

    pub fn prop(&mut self, key: u64) -> &mut Prop {
        self.props.iter_mut().find(|prop| prop.key() == key).unwrap()
    }

    pub fn bone_name(&self, side: Side, joint: gripwright_runtime::Joint) -> String {
        self.models[side as usize].0.model.nodes[self.hands.hand(side).bone(joint).unwrap()]
            .name
            .clone()
    }

    pub fn play(&mut self, line: &str) {
        let [act, subject, rest @ ..] = &line.split(' ').collect::<Vec<_>>()[..] else {
            panic!("{line}")
        };
        let numbers: Vec<f32> = rest.iter().map(|word| word.parse().unwrap_or(0.0)).collect();
        let key: u64 = subject.parse().unwrap_or(0);
        let side = Side::ALL[key as usize % 2];
        match *act {
            "prop" if rest[0] == "-" => self.props.push(Prop::unlisted(&self.pack, key)),
            "prop" => self.props.push(Prop::named(&self.pack, rest[0], key).unwrap()),
            "remove" => self.props.retain(|prop| prop.key() != key),
            "place" => self.prop(key).set_world_from_prop(matrix(pose(&numbers)).to_cols_array()),
            "box" => self
                .prop(key)
                .set_colliders(&[Collider::Box {
                    prop_from_box: Transform::IDENTITY,
                    half_size: numbers[..].try_into().unwrap(),
                }])
                .unwrap(),
            "capsule" => self
                .prop(key)
                .set_colliders(&[Collider::Capsule {
                    ends: [-1.0, 1.0].map(|sign| [0.0, sign * numbers[0], 0.0]),
                    radius: numbers[1],
                }])
                .unwrap(),
            "physical" => self.prop(key).set_physical(true),
            "input" => {
                let has = |bit: u32| numbers[16] as u32 & bit != 0;
                let controls = Controls::new(numbers[14], numbers[15], has(1))
                    .with_trigger_touch(has(2))
                    .with_buttons(has(4), has(8));
                self.inputs[side as usize] = Input::new(Some(pose(&numbers)), Some(controls))
                    .with_aim(Some(pose(&numbers[7..])));
            }
            "joints" => {
                self.inputs[side as usize] =
                    Input::tracked(std::array::from_fn(|joint| pose(&numbers[7 * joint..])))
            }
            "select" => self.selections.iter_mut().for_each(|selections| {
                selections[side as usize] = Some(numbers[0] as u64).filter(|&key| key != 0)
            }),
            "packet" => self
                .packets
                .get_or_insert_with(JitterBuffer::new)
                .push(self.now, &bytes_of(rest[0]))
                .unwrap(),
            "send" => {
                let mut packet = Vec::new();
                Frame::capture(None, &self.hands).encode(self.now, &mut packet);
                writeln!(self.trace, "packet {}", hex(&packet)).unwrap();
            }
            "grab" => {
                let prop = self.prop(numbers[0] as u64).clone();
                let grip = prop.grips().find(|grip| grip.name() == rest[1]).unwrap();
                self.hands.grab(side, &prop, grip, grip.transition()).unwrap();
            }
            "take" => assert!(self.hands.take_away(key)),
            "layer" => assert!(self.hands.hand_mut(side).set_layer(rest[0], numbers[1])),
            "part" => assert!(self.prop(key).set_part(rest[0], numbers[1])),
            "drive" => {
                let velocity = self.prop(key).drive(Velocity::default(), numbers[0]);
                writeln!(self.trace, "drive {key}{}", speeds(velocity)).unwrap();
            }
            "bone" | "node" => self.watched.push([*act, *subject, rest[0]].map(String::from)),
            "frame" => self.frame(subject.parse().unwrap()),
            _ => panic!("{line}"),
        }
    }

    fn frame(&mut self, seconds: f32) {
        self.now += f64::from(seconds);
        let mut inputs = self.inputs;
        for (side, selection) in Side::ALL.into_iter().zip(self.selections.into_iter().flatten()) {
            inputs[side as usize].grab = Some(selection.is_some());
            self.hands.select(side, selection);
        }
        match &mut self.packets {
            Some(packets) => {
                packets.sample(self.now).show(seconds, &mut self.hands, &mut self.props)
            }
            None => self.hands.update(seconds, &inputs, &mut self.props),
        }
        for event in self.hands.events().copied().collect::<Vec<_>>() {
            let line = match event {
                Event::Grab { side, prop, .. } => format!("grab {} {prop}", side as usize),
                Event::Release { side, prop, throw, .. } => {
                    if let Some(selections) =
                        self.selections.as_mut().filter(|_| self.hands.held(side) != Some(prop))
                    {
                        selections[side as usize].take_if(|selected| *selected == prop);
                    }
                    format!("release {} {prop}{}", side as usize, speeds(throw))
                }
                Event::Detent { prop, part, detent, .. } => format!(
                    "detent {prop} {} {detent}",
                    self.prop(prop).parts().nth(part).unwrap().node
                ),
                _ => unreachable!(),
            };
            writeln!(self.trace, "{line}").unwrap();
        }
        for prop in &self.props {
            writeln!(
                self.trace,
                "prop {}{}",
                prop.key(),
                points(Mat4::from_cols_array(&prop.world_from_prop()))
            )
            .unwrap();
        }
        for [kind, subject, name] in self.watched.clone() {
            let number: usize = subject.parse().unwrap();
            let place = if kind == "bone" {
                self.bone(Side::ALL[number], &name)
            } else {
                self.node(number as u64, &name)
            };
            writeln!(self.trace, "{kind} {subject} {name}{}", points(place)).unwrap();
        }
        for side in Side::ALL {
            writeln!(
                self.trace,
                "choice {} {}",
                side as usize,
                self.hands.choice(side).map_or(0, |choice| choice.prop)
            )
            .unwrap();
        }
    }

    fn bone(&self, side: Side, name: &str) -> Mat4 {
        let hand = self.hands.hand(side);
        let model = &self.models[side as usize].0.model;
        let mut transforms: Vec<Trs> =
            model.nodes.iter().map(|node| node.parent_from_node).collect();
        for bone in hand.bones() {
            transforms[bone.bone] = Trs {
                translation: bone.translation.into(),
                rotation: Quat::from_array(bone.rotation),
                scale: bone.scale.into(),
            };
        }
        let places =
            model.world_from_nodes(Mat4::from_cols_array(&hand.world_from_model()), &transforms);
        places[model.nodes.iter().position(|node| node.name == name).unwrap()]
    }

    fn node(&mut self, key: u64, name: &str) -> Mat4 {
        let prop = self.prop(key);
        let part = prop.parts().find(|part| part.node == name).unwrap();
        Mat4::from_cols_array(&prop.world_from_prop())
            * Mat4::from_cols_array(&part.prop_from_rest)
            * rest_of(prop.name(), name)
    }
}

/// Where a node of one of our props is in its file.
pub fn rest_of(prop: &str, node: &str) -> Mat4 {
    Scene::load(&repository(&format!("assets/{prop}.glb"))).place_of(node)
}
