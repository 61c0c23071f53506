//! A player among props, stepped at 90 Hz.

use glam::{Mat4, Quat, Vec3};
use gripwright_runtime::{
    Controls, Event, Hands, Id, Input, Joint, Pack, Prop, Side,
    internal::{GripEntry, Hold, PackData, PropEntry, Rigid, grip_from_palm, reflection},
};

use crate::fixture::{Model, at, curled, data, hold, load};

pub const FRAME: f32 = 1.0 / 90.0;
pub const AWAY: Vec3 = Vec3::new(0.0, 5.0, 5.0);

/// A right hand round a handle along Y at `centre`, with its mirror image in x = 0.
pub fn grip_at(id: u32, centre: Vec3) -> GripEntry {
    let upright = Quat::from_rotation_z(-std::f32::consts::FRAC_PI_2);
    let mut right = hold(curled([25.0, 55.0, 55.0, 55.0, 55.0]), Rigid::new(Vec3::ZERO, upright));
    right.prop_from_palm.position = centre - right.centre(Side::Right);
    GripEntry::new(Id(id), &format!("grip {id}"), [Some(right.mirrored(Vec3::X, 0.0)), Some(right)])
}

/// A pack whose only prop has these grips.
pub fn data_with(grips: Vec<GripEntry>) -> PackData {
    PackData { props: vec![PropEntry::new(Id(10), "thing", grips)], ..data() }
}

pub struct World {
    pub data: PackData,
    pub pack: Pack,
    pub hands: Hands,
    pub props: Vec<Prop>,
    pub inputs: [Input; 2],
    pub events: Vec<Event>,
    /// The farthest that any fingertip, palm or corner of a prop has gone in one frame.
    pub longest_step: f32,
}

impl World {
    /// One copy of the pack's first prop is at the origin, with the key 0. The hands are away.
    pub fn new(data: PackData) -> Self {
        let pack = load(&data);
        let [left, right] = Side::ALL.map(|side| Model::plain(side).skeleton());
        let mut world = Self {
            hands: Hands::bind(&pack, &left, &right).expect("hands"),
            props: Prop::new(&pack, &data.props[0].name, 0).into_iter().collect(),
            inputs: Default::default(),
            events: Vec::new(),
            longest_step: 0.0,
            pack,
            data,
        };
        for side in Side::ALL {
            world.put(side, Rigid::new(AWAY, Quat::IDENTITY));
        }
        world.wait(0.3);
        world
    }

    pub fn add(&mut self, key: u64, world_from_prop: Mat4) {
        let mut prop = Prop::new(&self.pack, &self.data.props[0].name, key).expect("a prop");
        prop.set_world_from_prop(world_from_prop.to_cols_array());
        self.props.push(prop);
    }

    pub fn hold(&self, grip: usize, side: Side) -> Hold {
        self.data.props[0].grips[grip].sides[side as usize].expect("that side")
    }

    /// Moves a controller so that its palm is at `world_from_palm`.
    pub fn put(&mut self, side: Side, world_from_palm: Rigid) {
        let scale = Model::plain(side).rig(Default::default()).anatomy().scale();
        let input = &mut self.inputs[side as usize];
        input.world_from_grip =
            Some((world_from_palm * grip_from_palm(side, scale).inverse()).transform());
        input.controls.get_or_insert_default();
    }

    /// Puts a hand where a grip of the first prop was authored, and then moves it in the world.
    pub fn put_on(&mut self, side: Side, grip: usize, motion: Rigid) {
        self.put(side, motion * self.prop(0) * self.hold(grip, side).prop_from_palm);
    }

    pub fn controls(&mut self, side: Side) -> &mut Controls {
        self.inputs[side as usize].controls.get_or_insert_default()
    }

    pub fn squeeze(&mut self, side: Side, squeeze: f32) {
        self.controls(side).squeeze = squeeze;
    }

    /// Comes to a grip, squeezes, and waits until it is held.
    pub fn take(&mut self, side: Side, grip: usize, motion: Rigid) {
        self.put_on(side, grip, motion);
        self.wait(0.3);
        self.longest_step = 0.0;
        self.squeeze(side, 1.0);
        self.wait(0.8);
    }

    pub fn points(&self) -> Vec<Vec3> {
        let joints = [Joint::Palm, Joint::ThumbTip, Joint::IndexTip, Joint::LittleTip];
        let hands = Side::ALL
            .into_iter()
            .flat_map(|side| joints.map(|joint| at(self.hands.hand(side), joint)));
        let corners = self.props.iter().flat_map(|prop| {
            Vec3::AXES.map(|axis| {
                Mat4::from_cols_array(&prop.world_from_prop()).transform_point3(axis * 0.05)
            })
        });
        hands.chain(corners).collect()
    }

    pub fn step(&mut self, seconds: f32) {
        let before = self.points();
        self.hands.update(seconds, &self.inputs, &mut self.props);
        self.events.extend(self.hands.events());
        self.longest_step = self.longest_step.max(crate::fixture::apart(&before, &self.points()));
    }

    pub fn wait(&mut self, seconds: f32) {
        (0..(seconds / FRAME).round() as u32).for_each(|_| self.step(FRAME));
    }

    /// The place of a prop that has no scale.
    pub fn prop(&self, index: usize) -> Rigid {
        let (_, rotation, position) = Mat4::from_cols_array(&self.props[index].world_from_prop())
            .to_scale_rotation_translation();
        Rigid::new(position, rotation)
    }

    pub fn palm(&self, side: Side) -> Rigid {
        Rigid::checked(self.hands.hand(side).world_from_joint(Joint::Palm)).expect("a place")
    }

    pub fn palm_on_prop(&self, side: Side) -> Rigid {
        self.prop(0).inverse() * self.palm(side)
    }

    /// The middle of a hand's grasp, in the first prop's space.
    pub fn centre_on_prop(&self, side: Side) -> Vec3 {
        self.palm_on_prop(side) * (self.hold(0, side).anchor * reflection(side))
    }

    /// How far a finger's tip is from its knuckle, which falls as it closes.
    pub fn span(&self, side: Side, finger: gripwright_runtime::Finger) -> f32 {
        let hand = self.hands.hand(side);
        at(hand, finger.tip()).distance(at(hand, finger.phalanges()[0]))
    }

    pub fn chosen(&self, side: Side) -> Option<u32> {
        self.hands.choice(side).map(|choice| choice.grip.0)
    }

    /// The events since the last call, in words.
    pub fn events_text(&mut self) -> Vec<String> {
        let words = self.events.drain(..).map(|event| match event {
            Event::Grab { side, grip, .. } => format!("{side} grabs {}", grip.0),
            Event::Release { side, grip, throw: None, .. } => format!("{side} leaves {}", grip.0),
            Event::Release { side, grip, .. } => format!("{side} drops {}", grip.0),
            other => format!("{other:?}"),
        });
        words.collect()
    }
}

pub fn shift(x: f32, y: f32, z: f32) -> Rigid {
    Rigid::new(Vec3::new(x, y, z), Quat::IDENTITY)
}

pub fn turn(axis: Vec3, degrees: f32) -> Rigid {
    Rigid::new(Vec3::ZERO, Quat::from_axis_angle(axis, degrees.to_radians()))
}

/// Within a tenth of a millimetre, at the origin and 10 cm from it.
#[track_caller]
pub fn assert_same(a: Rigid, b: Rigid) {
    let points = [Vec3::ZERO, Vec3::X * 0.1, Vec3::Y * 0.1];
    let error = points.map(|point| (a * point).distance(b * point));
    assert!(error.iter().all(|&metres| metres < 1e-4), "{error:?} between {a:?} and {b:?}");
}
