//! Players who move: tracked hands that go from pose to pose with sensor noise, and controllers.

use fastrand::Rng;
use glam::{Quat, Vec3};
use gripwright_runtime::{
    Controls, Finger, Hands, Id, Input, Joint, Pack, Prop, Side, Transform,
    internal::{
        BindOptions, HandPose, Layer, LayerEntry, PartEntry, PartMotion, Rigid, Surface,
        SurfaceShape,
    },
};
use gripwright_sync::Sample;

use crate::fixture::{self, Model, curled, vector};

pub const DT: f32 = 1.0 / 90.0;
/// The standard deviations of the noise on every joint in every frame, in metres and radians.
const NOISE: (f32, f32) = (0.0003, 0.009);
/// The seconds from one pose to the next.
const STRIDE: f32 = 0.6;

/// A right hand's joints, from its wrist.
pub type Shape = [Rigid; Joint::COUNT];

fn before(joint: Joint) -> Joint {
    let inner = joint.finger().filter(|finger| finger.joints()[0] != joint);
    inner.map_or(Joint::Wrist, |_| Joint::ALL[joint as usize - 1])
}

pub fn shape_of(pose: &HandPose) -> Shape {
    let joints = Model::plain(Side::Right).rig(BindOptions::default()).anatomy().solve(pose);
    joints.0.map(|joint| joints[Joint::Wrist].inverse() * joint)
}

/// Stands in for the corpus.
pub fn own_shapes() -> Vec<Shape> {
    let random = &mut Rng::with_seed(5);
    let curls = |_| curled([40.0, 75.0, 75.0, 75.0, 75.0].map(|max| random.f32() * max));
    (0..7).map(curls).map(|pose| shape_of(&pose)).collect()
}

/// A hand or a head that wanders at up to about 1.3 m/s, `size` times.
pub fn wander(time: f32, centre: Vec3, size: f32) -> Rigid {
    let wave = |rates: [f32; 3]| Vec3::from(rates.map(|rate| (time * rate + centre.x * 9.0).sin()));
    let turn = Quat::from_scaled_axis(wave([1.3, 0.9, 2.1]) * 1.2 * size);
    Rigid::new(centre + wave([3.1, 2.3, 3.7]) * 0.25 * size, turn)
}

fn noisy(place: Rigid, random: &mut Rng) -> Transform {
    // Three even draws from −1 to 1 add up to a deviation of 1.
    let mut normal = || vector(random) + vector(random) + vector(random);
    (place * Rigid::new(normal() * NOISE.0, Quat::from_scaled_axis(normal() * NOISE.1))).transform()
}

pub fn head(time: f32) -> Rigid {
    wander(time, Vec3::new(1.0, 1.6, -1.0), 0.3)
}

fn palm(time: f32, side: Side) -> Rigid {
    wander(time, Vec3::new(0.8 + 0.4 * side as usize as f32, 1.25, -1.3), 1.0)
}

/// A head and two tracked hands at 90 Hz, which go through every shape in a seeded order.
pub fn tracked(shapes: &[Shape], seconds: f32) -> Vec<Sample> {
    let random = &mut Rng::with_seed(7);
    let mut sample = |time: f32| {
        let inputs = Side::ALL.map(|side| {
            let step = time / STRIDE;
            let pick =
                |step: u64| &shapes[Rng::with_seed(step * 2 + side as u64).usize(..shapes.len())];
            let ends = [pick(step as u64), pick(step as u64 + 1)];
            let share = step.fract();
            let mut joints = [palm(time, side).on(side); Joint::COUNT];
            for joint in Joint::ALL.into_iter().filter(|&joint| joint != Joint::Wrist) {
                let own = joint as usize;
                let before = before(joint) as usize;
                let [from, to] = ends.map(|shape| shape[before].inverse() * shape[own]);
                let eased = share * share * (3.0 - 2.0 * share);
                joints[own] = joints[before] * from.blend_about(to, Vec3::ZERO, eased);
            }
            let joints = joints.map(|joint| noisy(joint.on(side), random));
            Input::tracked(joints).with_aim(Some(joints[Joint::IndexProximal as usize]))
        });
        Sample::new(DT, Some(head(time).transform()), inputs)
    };
    (0..(seconds / DT) as usize).map(|frame| sample(frame as f32 * DT)).collect()
}

/// The fixture's pack, whose mug has a trigger that a layer pulls, and a handle to slide along.
pub fn pack(has_surface: bool) -> Pack {
    let mut data = fixture::data();
    let prop = &mut data.props[0];
    let motion = PartMotion { degrees: 25.0, ..PartMotion::about(Vec3::Y * 0.05) };
    prop.parts.push(PartEntry::new("trigger", motion, false));
    let grip = &mut prop.grips[0];
    grip.layers.push(LayerEntry {
        name: "pull".into(),
        layer: Layer {
            fingers: Finger::ALL.map(|finger| finger == Finger::Index),
            ..Layer::default()
        },
        part: Some(0),
        sides: [Some(curled([70.0; 5])); 2],
        fitted: Vec::new(),
    });
    if has_surface {
        let form = SurfaceShape::Line([Vec3::new(0.01, -0.4, 0.02), Vec3::new(0.03, 0.4, -0.01)]);
        let surface = Surface { form, turn: [-180.0, 180.0], slides: true };
        grip.surfaces = [Some(surface.mirrored(Vec3::X, 0.0)), Some(surface)];
    }
    fixture::load(&data)
}

pub const KEY: u64 = 1000;

/// One player's hands and one copy of the world.
#[derive(Clone)]
pub struct Player {
    pub hands: Hands,
    pub props: Vec<Prop>,
}

impl Player {
    pub fn new(pack: &Pack, model: impl Fn(Side) -> Model) -> Self {
        let hands = Hands::new(pack, Side::ALL.map(|side| model(side).bind(pack)));
        Self { hands, props: Prop::by_id(pack, Id(10), KEY).into_iter().collect() }
    }

    pub fn plain(pack: &Pack) -> Self {
        Self::new(pack, Model::plain)
    }

    pub fn joints(&self, side: Side) -> [Vec3; Joint::COUNT] {
        Joint::ALL.map(|joint| fixture::at(self.hands.hand(side), joint))
    }

    pub fn tips(&self, side: Side) -> [Vec3; 5] {
        Finger::ALL.map(|finger| fixture::at(self.hands.hand(side), finger.tip()))
    }

    /// Where the prop must be for the right controller of `controller` to take it at `time`.
    pub fn lay_prop(&mut self, time: f32) {
        let centre = self.props[0].grips().find_map(|grip| grip.centre(Side::Right));
        let at = palm(time, Side::Right).position - Vec3::from(centre.expect("a grip")) + 0.03;
        self.props[0].set_world_from_prop(glam::Mat4::from_translation(at).to_cols_array());
    }
}

/// A wandering right controller whose trigger goes in and out.
pub fn controller(time: f32, squeeze: f32) -> [Input; 2] {
    let controls = Controls::new(squeeze, (time * 2.0).sin().max(0.0), false);
    [Input::default(), Input::new(Some(palm(time, Side::Right).transform()), Some(controls))]
}
