//! A scripted player, with two hands, among holds and a ball.

use std::f32::consts::PI;

use fastrand::Rng;
use glam::{Mat4, Quat, Vec3};
use gripwright_locomotion::{
    Floor, Player, Readings, Settings, Terrain,
    space::{Point, World},
};
use gripwright_runtime::{
    Controls, Event, Finger, Hands, Id, Input, Joint, Pack, Prop, Side, Skeleton, Velocity,
    internal::{GripEntry, HandPose, Hold, PackData, PoseEntry, PropEntry, Rigid, reflection},
};

pub const DT: f32 = 1.0 / 90.0;
pub const MM: f32 = 1e-3;

pub fn within(random: &mut Rng, max: f32) -> f32 {
    (random.f32() * 2.0 - 1.0) * max
}

pub fn vector(random: &mut Rng) -> Vec3 {
    [(); 3].map(|()| within(random, 1.0)).into()
}

pub fn raw(point: Point<World>) -> Vec3 {
    point.to_array().into()
}

#[track_caller]
pub fn assert_near(found: Vec3, wanted: Vec3, metres: f32) {
    assert!(found.distance(wanted) <= metres, "{found} is not {wanted}");
}

fn skeleton(side: Side) -> Skeleton {
    let mut skeleton = Skeleton::new();
    let at = |mm: Vec3| Mat4::from_translation(mm * reflection(side) / 1000.0).to_cols_array();
    skeleton.add_bone(Joint::Wrist.name(), None, at(Vec3::ZERO));
    let mut count = 1;
    for finger in Finger::ALL {
        let x = 20.0 * (finger as usize as f32 - 2.0);
        for (step, joint) in finger.joints().iter().enumerate() {
            let mm = match finger {
                Finger::Thumb => {
                    Vec3::new(-20.0, -14.0, -26.0) + Vec3::new(-16.0, -12.0, -26.0) * step as f32
                }
                _ => Vec3::new(x, -3.0 * step as f32, -[20.0, 88.0, 130.0, 155.0, 177.0][step]),
            };
            skeleton.add_bone(joint.name(), Some(if step == 0 { 0 } else { count - 1 }), at(mm));
            count += 1;
        }
    }
    skeleton
}

/// A fixed `hold` and a loose `ball`, each with its grasp at its origin.
pub fn data() -> PackData {
    let pose = HandPose::default();
    let anchor = Vec3::new(0.0, -0.03, 0.0);
    let hold = Hold { pose, prop_from_palm: Rigid::new(-anchor, Quat::IDENTITY), anchor };
    let prop = |id, name| {
        PropEntry::new(Id(id), name, vec![GripEntry::new(Id(id + 1), "main", [Some(hold); 2])])
    };
    let mut props = vec![prop(10, "hold"), prop(20, "ball")];
    props[0].prop_settings.fixed = true;
    let poses = vec![PoseEntry { id: Id(1), name: "rest".into(), sides: [pose; 2] }];
    PackData { poses, props, ..PackData::default() }
}

pub struct Game {
    pub player: Player,
    pub readings: Readings,
    pub terrain: Box<dyn Terrain>,
    pub pack: Pack,
    pub hands: Hands,
    pub props: Vec<Prop>,
    pub thrown: Option<Velocity>,
}

impl Game {
    /// In the middle of the room, at life size.
    pub fn new() -> Self {
        Self::of(&data())
    }

    pub fn of(data: &PackData) -> Self {
        let pack = Pack::from_bytes(&data.to_bytes()).unwrap();
        let head = Rigid::new(Vec3::Y * 1.6, Quat::IDENTITY).transform();
        Self {
            player: Player::new(Settings::default()),
            readings: Readings::new(DT, Some(head), Default::default()),
            terrain: Box::new(Floor::default()),
            hands: Hands::bind(&pack, &skeleton(Side::Left), &skeleton(Side::Right)).unwrap(),
            pack,
            props: Vec::new(),
            thrown: None,
        }
    }

    /// Anywhere in a room that is anywhere in the world, looking any way, at a fifth to five times
    /// life size.
    pub fn random(seed: u64) -> (Self, Rng) {
        let mut game = Self::new();
        let mut random = Rng::with_seed(seed);
        let scale = 5_f32.powf(within(&mut random, 1.0));
        game.set(|settings| settings.scale = scale);
        let origin = (vector(&mut random) * 20.0).with_y(0.0);
        game.player.set_play_space(Point::from_array(origin.into()), within(&mut random, PI));
        let position = vector(&mut random) * Vec3::new(2.0, 0.3, 2.0) + Vec3::Y * 1.6;
        let rotation = Quat::from_rotation_y(within(&mut random, PI))
            * Quat::from_rotation_x(within(&mut random, 1.55));
        game.readings.head = Some(Rigid::new(position, rotation).transform());
        game.step();
        (game, random)
    }

    pub fn set(&mut self, change: impl FnOnce(&mut Settings)) {
        let mut settings = self.player.settings();
        change(&mut settings);
        self.player.set_settings(settings);
    }

    pub fn step(&mut self) {
        self.player.update_with_hands(
            &self.readings,
            &*self.terrain,
            &mut self.hands,
            &mut self.props,
        );
        for event in self.hands.events() {
            if let Event::Release { throw: Some(velocity), .. } = *event {
                self.thrown = Some(self.player.throw(velocity));
            }
        }
    }

    pub fn wait(&mut self, seconds: f32) {
        (0..(seconds / DT).round() as usize).for_each(|_| self.step());
    }

    /// One frame with the right stick there, and one with it let go.
    pub fn flick(&mut self, stick: [f32; 2]) {
        for stick in [stick, [0.0; 2]] {
            self.readings.sticks[1] = stick;
            self.step();
        }
    }

    pub fn scale(&self) -> f32 {
        self.player.settings().scale
    }

    pub fn base(&self) -> Vec3 {
        raw(self.player.base())
    }

    /// In tracking space.
    pub fn head(&self) -> Vec3 {
        self.readings.head.unwrap().position.into()
    }

    pub fn in_world(&self, point: Vec3) -> Vec3 {
        raw(self.player.world_from_tracking() * Point::from_array(point.into()))
    }

    /// Where the hand is drawn.
    pub fn palm(&self, side: Side) -> Vec3 {
        raw(self.player.world_from_hand(self.hands.hand(side)).origin())
    }

    /// Puts a prop at a point of tracking space.
    pub fn add(&mut self, name: &str, at: Vec3) {
        let mut prop = Prop::new(&self.pack, name, self.props.len() as u64).unwrap();
        prop.set_world_from_prop(Mat4::from_translation(self.in_world(at)).to_cols_array());
        self.props.push(prop);
    }

    pub fn place_of(&self, prop: usize) -> Mat4 {
        Mat4::from_cols_array(&self.props[prop].world_from_prop())
    }

    /// Sets a controller, for the frames to come.
    pub fn put(&mut self, side: Side, at: Vec3, squeeze: f32) {
        let pose = Rigid::new(at, Quat::IDENTITY);
        let controls = Controls::new(squeeze, 0.0, false);
        self.readings.inputs[side as usize] = Input::new(Some(pose.transform()), Some(controls));
    }

    /// Adds a prop, squeezes at it, and waits until the hand is on it.
    pub fn take(&mut self, side: Side, name: &str, at: Vec3) {
        self.add(name, at);
        for (squeeze, seconds) in [(0.0, DT), (1.0, 0.3)] {
            self.put(side, at, squeeze);
            self.wait(seconds);
        }
        assert_eq!(self.hands.held(side), Some(self.props.len() as u64 - 1));
    }
}
