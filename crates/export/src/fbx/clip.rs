//! A skeleton at rest and one still clip, in centimetres with +Y up.

use std::io;

use glam::{DQuat, EulerRot};
use gripwright_model::Trs;

use super::{
    CENTIMETRES,
    tree::{
        Record,
        Value::{self, *},
        branch, file, leaf, property, text,
    },
};
use crate::BakedHand;

/// Two frames at 30 a second, since an importer may refuse a clip of no length.
const LENGTH: i64 = 46_186_158_000 / 15;
const THIRTY_FRAMES: i32 = 6;
const LINEAR: i32 = 4;
/// Each channel's property, and the name of its curves' node.
const CHANNELS: [(&str, &str); 3] =
    [("Lcl Translation", "T"), ("Lcl Rotation", "R"), ("Lcl Scaling", "S")];
const AXES: [&str; 3] = ["d|X", "d|Y", "d|Z"];
const SCENE: i64 = 0;

#[derive(Default)]
struct Scene {
    objects: Vec<Record>,
    connections: Vec<Record>,
}

impl Scene {
    /// `kind` is the record's name, its class and its subclass. Gives its id.
    fn add(
        &mut self,
        [record, class, subclass]: [&'static str; 3],
        name: &str,
        children: impl Into<Vec<Record>>,
    ) -> i64 {
        let id = 1000 + self.objects.len() as i64;
        let name = format!("{}\0\x01{class}", name.replace(['\0', '\x01'], "_"));
        self.objects.push(Record {
            name: record,
            values: vec![Long(id), Text(name), text(subclass)],
            children: children.into(),
        });
        id
    }

    fn connect(&mut self, child: i64, parent: i64, property: Option<&str>) {
        let ends = [text(if property.is_some() { "OP" } else { "OO" }), Long(child), Long(parent)];
        self.connections
            .push(leaf("C", ends.into_iter().chain(property.map(text)).collect::<Vec<_>>()));
    }

    fn animate(&mut self, model: i64, layer: i64, transform: Trs) {
        for ((channel, name), values) in CHANNELS.into_iter().zip(numbers(transform)) {
            let defaults = [0, 1, 2]
                .map(|axis| property(AXES[axis], ["Number", "", "A"], [Double(values[axis])]));
            let curves = self.add(
                ["AnimationCurveNode", "AnimCurveNode", ""],
                name,
                [branch("Properties70", defaults)],
            );
            self.connect(curves, layer, None);
            self.connect(curves, model, Some(channel));
            for (axis, value) in AXES.into_iter().zip(values) {
                let keys = [
                    leaf("Default", [Double(value)]),
                    leaf("KeyVer", [Int(4008)]),
                    leaf("KeyTime", [Longs(vec![0, LENGTH])]),
                    leaf("KeyValueFloat", [Floats(vec![value as f32; 2])]),
                    leaf("KeyAttrFlags", [Ints(vec![LINEAR])]),
                    leaf("KeyAttrDataFloat", [Floats(vec![0.0; 4])]),
                    leaf("KeyAttrRefCount", [Ints(vec![2])]),
                ];
                let curve = self.add(["AnimationCurve", "AnimCurve", ""], "", keys);
                self.connect(curve, curves, Some(axis));
            }
        }
    }

    fn definitions(&self) -> Record {
        let kinds = [
            "Model",
            "NodeAttribute",
            "AnimationStack",
            "AnimationLayer",
            "AnimationCurveNode",
            "AnimationCurve",
        ];
        let counted = kinds.map(|kind| {
            let count = self.objects.iter().filter(|object| object.name == kind).count();
            Record {
                values: vec![text(kind)],
                ..branch("ObjectType", [leaf("Count", [Int(count as i32)])])
            }
        });
        branch(
            "Definitions",
            [leaf("Version", [Int(100)]), leaf("Count", [Int(self.objects.len() as i32)])]
                .into_iter()
                .chain(counted)
                .collect::<Vec<_>>(),
        )
    }
}

/// The translation, the rotation in degrees about x, then y, then z, and the scale.
fn numbers(Trs { translation, rotation, scale }: Trs) -> [[f64; 3]; 3] {
    let (z, y, x) =
        DQuat::from_array(rotation.to_array().map(f64::from)).normalize().to_euler(EulerRot::ZYX);
    // Rounded, so that the file is the same on every machine.
    let degrees = [x, y, z].map(|radians| (radians.to_degrees() * 1e5).round() / 1e5);
    [
        (translation * CENTIMETRES).to_array().map(f64::from),
        degrees,
        scale.to_array().map(f64::from),
    ]
}

fn time(name: &str, ticks: i64) -> Record {
    property(name, ["KTime", "Time", ""], [Long(ticks)])
}

fn settings() -> Record {
    let axes = [
        ("UpAxis", 1),
        ("UpAxisSign", 1),
        ("FrontAxis", 2),
        ("FrontAxisSign", 1),
        ("CoordAxis", 0),
        ("CoordAxisSign", 1),
    ];
    let mut properties =
        Vec::from(axes.map(|(name, value)| property(name, ["int", "Integer", ""], [Int(value)])));
    properties.extend([
        property("UnitScaleFactor", ["double", "Number", ""], [Double(1.0)]),
        property("TimeMode", ["enum", "", ""], [Int(THIRTY_FRAMES)]),
        time("TimeSpanStart", 0),
        time("TimeSpanStop", LENGTH),
    ]);
    branch("GlobalSettings", [leaf("Version", [Int(1000)]), branch("Properties70", properties)])
}

/// `transforms` has one for each node of the hand's model.
pub fn bytes(hand: &BakedHand, name: &str, transforms: &[Trs]) -> io::Result<Vec<u8>> {
    let model = &hand.model.skin.whole;
    let is_tracked = |node: usize| hand.tracks.iter().any(|track| track.node == node);
    let mut is_bone: Vec<bool> = (0..model.nodes.len())
        .map(|node| is_tracked(node) || model.skins.iter().any(|skin| skin.bones.contains(&node)))
        .collect();
    let mut is_needed = is_bone.clone();
    for (index, node) in model.nodes.iter().enumerate().rev() {
        if let Some(parent) = node.parent {
            is_needed[parent] |= is_needed[index];
        }
    }

    let mut scene = Scene::default();
    let span = ["LocalStart", "LocalStop", "ReferenceStart", "ReferenceStop"]
        .map(|name| time(name, if name.ends_with("Stop") { LENGTH } else { 0 }));
    let stack =
        scene.add(["AnimationStack", "AnimStack", ""], name, [branch("Properties70", span)]);
    let layer = scene.add(["AnimationLayer", "AnimLayer", ""], "Base", []);
    scene.connect(layer, stack, None);
    let mut ids = vec![SCENE; model.nodes.len()];
    for (index, node) in model.nodes.iter().enumerate().filter(|&(index, _)| is_needed[index]) {
        is_bone[index] |= node.parent.is_some_and(|parent| is_bone[parent]);
        let (subclass, flags) =
            if is_bone[index] { ("LimbNode", "Skeleton") } else { ("Null", "Null") };
        let rest = CHANNELS.into_iter().zip(numbers(node.parent_from_node)).map(
            |((channel, _), values)| {
                property(channel, [channel, "", "A"], values.map(Value::Double))
            },
        );
        // Scales are inherited as glTF has it.
        let properties: Vec<_> =
            rest.chain([property("InheritType", ["enum", "", ""], [Int(1)])]).collect();
        ids[index] = scene.add(
            ["Model", "Model", subclass],
            &node.name,
            [leaf("Version", [Int(232)]), branch("Properties70", properties)],
        );
        scene.connect(ids[index], node.parent.map_or(SCENE, |parent| ids[parent]), None);
        let attribute = scene.add(
            ["NodeAttribute", "NodeAttribute", subclass],
            &node.name,
            [leaf("TypeFlags", [text(flags)])],
        );
        scene.connect(attribute, ids[index], None);
        if is_tracked(index) {
            scene.animate(ids[index], layer, transforms[index]);
        }
    }
    let definitions = scene.definitions();
    file(vec![
        settings(),
        definitions,
        branch("Objects", scene.objects),
        branch("Connections", scene.connections),
    ])
}
