//! A pack's contents as JSON. docs/reference/json.md describes it, and [`SCHEMA`] checks it.

mod behaviors;
mod handling;
mod joints;

pub use behaviors::add_behaviors;
use glam::Vec3;
use gripwright_library::InputRole;
use gripwright_locomotion::{Settings, internal::NUMBERS};
use gripwright_runtime::{
    Finger, Id, Joint, Side,
    internal::{
        BindOptions, GripEntry, HandPose, Hold, LayerEntry, PackData, PackedHand, PropEntry, Rigid,
        TipHint, pack_data, reflection,
    },
};
pub use handling::{aim, layer};
pub use joints::{Spelling, add_played_joints};
use serde_json::{Map, Value, json};

const VERSION: u32 = 1;

pub const SCHEMA: &str = include_str!("gripwright-pack.schema.json");
pub const SCHEMA_FILE: &str = "gripwright-pack.schema.json";

pub fn of_pack(pack: &gripwright_runtime::Pack, spelling: Spelling) -> Map<String, Value> {
    let PackData { rigs, poses, input, props, controllers, sections: _ } = pack_data(pack);
    let rigs = rigs.iter().map(|rig| {
        let hands = sides(&rig.hands, |hand, side| spelling.listed_hand(hand, side));
        joined(named(rig.id, &rig.name), hands)
    });
    let input = InputRole::ALL.iter().zip(input);
    let input = input.map(|(role, &index)| (role.key(), poses[index].id.to_string()));
    let poses = poses.iter().map(|pose| {
        let hands = sides(&pose.sides.map(Some), |hand, side| spelling.pose(hand, side));
        joined(named(pose.id, &pose.name), hands)
    });
    let controllers = controllers.iter().map(|controller| {
        let offsets = sides(&controller.offsets.map(Some), |&offset, _| place(offset));
        joined(json!({ "profile": controller.profile }), offsets)
    });
    let members: [(&str, Value); 9] = [
        ("format", "gripwright-pack".into()),
        ("version", VERSION.into()),
        ("joint_names", spelling.name().into()),
        ("rigs", rigs.collect()),
        ("controllers", controllers.collect()),
        ("locomotion", locomotion(Settings::from_pack(pack).unwrap_or_default())),
        ("input", input.collect()),
        ("poses", poses.collect()),
        ("props", props.iter().map(|prop| spelling.prop(prop)).collect()),
    ];
    members.into_iter().map(|(key, value)| (key.into(), value)).collect()
}

impl Spelling {
    fn prop(self, prop: &PropEntry) -> Value {
        let PropEntry { id, name, scale, handling, parts, grips } = prop;
        let rest = json!({
            "scale": number(*scale),
            "fixed": handling.fixed,
            "two_hands": handling.two_hands,
            "ray": handling.ray,
            "parts": parts.iter().map(handling::part).collect::<Value>(),
            "grips": grips.iter().map(|grip| self.grip(grip)).collect::<Value>(),
        });
        joined(named(*id, name), rest)
    }

    fn grip(self, grip: &GripEntry) -> Value {
        let GripEntry {
            id,
            name,
            transition,
            sides: holds,
            fitted,
            manner,
            part,
            surfaces,
            layers,
            aims,
            partner,
        } = grip;
        let hold = |hold: &Hold, side| self.hold(hold, side);
        let members = [
            json!({ "transition_s": number(transition.seconds()), "easing": transition.easing().name() }),
            handling::manner(manner),
            json!({ "with": partner, "part": part, "aim": sides(aims, |&axes, _| aim(axes)) }),
            sides(holds, hold),
            json!({
                "fitted": refits(fitted, hold),
                "surfaces": sides(surfaces, |surface, _| handling::surface(surface)),
                "layers": layers.iter().map(|layer| self.layer(layer)).collect::<Value>(),
            }),
        ];
        members.into_iter().fold(named(*id, name), joined)
    }

    fn layer(self, entry: &LayerEntry) -> Value {
        let LayerEntry { name, layer, part, sides: poses, fitted } = entry;
        let pose = |pose: &HandPose, side| self.pose(pose, side);
        let members = [
            json!({ "part": part }),
            sides(poses, pose),
            json!({ "fitted": refits(fitted, pose) }),
        ];
        members.into_iter().fold(handling::layer(name, layer), joined)
    }

    fn hold(self, Hold { pose, prop_from_palm, anchor }: &Hold, side: Side) -> Value {
        let rest =
            json!({ "prop_from_palm": place(*prop_from_palm), "anchor_m": on(side, *anchor) });
        joined(self.pose(pose, side), rest)
    }

    fn pose(self, pose: &HandPose, side: Side) -> Value {
        let rotation = |joint| Rigid::new(Vec3::ZERO, pose.rotation(joint)).on(side).rotation;
        let rotations = HandPose::joints()
            .map(|joint| (self.joint(joint), numbers(rotation(joint).to_array())));
        let contacts = Finger::ALL.iter().zip(pose.contacts);
        let contacts = contacts.filter_map(|(finger, at)| Some((finger.name(), on(side, at?))));
        json!({ "rotations": rotations.collect::<Value>(), "contacts": contacts.collect::<Value>() })
    }

    fn listed_hand(self, hand: &PackedHand, side: Side) -> Value {
        let PackedHand { bones, lengths, handedness, tuning } = hand;
        let BindOptions { scale, thumb_roll, tips, helpers } = tuning;
        let mapped = || Joint::ALL.into_iter().filter(|&joint| bones[joint as usize].is_some());
        let bones = mapped().map(|joint| (self.joint(joint), bones[joint as usize].clone()));
        let lengths = mapped().map(|joint| (self.joint(joint), number(lengths[joint as usize])));
        let tips = Finger::ALL.iter().zip(*tips);
        let tips = tips.filter_map(|(finger, tip)| Some((finger.name(), fingertip(tip?, side))));
        let helpers = helpers.iter().map(|helper| {
            json!({ "bone": helper.bone, "joint": self.joint(helper.joint), "weight": number(helper.weight) })
        });
        json!({
            "scale": number(*scale),
            "thumb_roll_deg": number(*thumb_roll),
            "handedness": number(*handedness),
            "bones": bones.collect::<Value>(),
            "lengths_m": lengths.collect::<Value>(),
            "fingertips": tips.collect::<Value>(),
            "helpers": helpers.collect::<Value>(),
        })
    }
}

fn locomotion(settings: Settings) -> Value {
    let numbers = NUMBERS.iter().map(|setting| (setting.key, number(setting.get(settings))));
    numbers.chain([("climb", settings.climb.into())]).collect()
}

fn fingertip(TipHint { end, pad, radius, outline }: TipHint, side: Side) -> Value {
    let sign = reflection(side).x as i32;
    let point = |[x, y, z]: [i8; 3]| json!([i32::from(x) * sign, y, z]);
    json!({
        "end_m": on(side, end),
        "pad_m": on(side, pad),
        "radius_m": number(radius),
        "outline": outline.map(|outline| outline.0.into_iter().map(point).collect::<Value>()),
    })
}

fn named(id: Id, name: &str) -> Value {
    json!({ "id": id.to_string(), "name": name })
}

/// `left` and `right`, of which one that is absent is null.
fn sides<T>(both: &[Option<T>; 2], write: impl Fn(&T, Side) -> Value) -> Value {
    let side = |side: Side| both[side as usize].as_ref().map(|hand| write(hand, side));
    json!({ "left": side(Side::Left), "right": side(Side::Right) })
}

fn refits<T>(fitted: &[(Id, [Option<T>; 2])], write: impl Fn(&T, Side) -> Value) -> Value {
    let refit =
        |(rig, both): &(Id, _)| joined(json!({ "rig": rig.to_string() }), sides(both, &write));
    fitted.iter().map(refit).collect()
}

/// One object with the members of two.
fn joined(mut first: Value, second: Value) -> Value {
    if let (Value::Object(first), Value::Object(second)) = (&mut first, second) {
        first.extend(second);
    }
    first
}

fn place(Rigid { position, rotation }: Rigid) -> Value {
    json!({ "position_m": numbers(position.to_array()), "rotation": numbers(rotation.to_array()) })
}

/// A left hand's numbers are written out reflected, so that a reader needs no rule for mirroring.
fn on(side: Side, vector: Vec3) -> Value {
    numbers((vector * reflection(side)).to_array())
}

/// The shortest decimal that is this `f32`, which widening to `f64` would not give.
pub(crate) fn number(value: f32) -> Value {
    (value + 0.0).to_string().parse::<f64>().map_or(Value::Null, Value::from)
}

fn numbers<const N: usize>(values: [f32; N]) -> Value {
    values.into_iter().map(number).collect()
}
