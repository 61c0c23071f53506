//! Somebody in a headset, on the starter library. The left hand wears the panel.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use glam::{Mat3, Quat, Vec3};
use gripwright_authoring::{AssetCache, GripTools, Session};
use gripwright_headset::{HeadsetClient, HeadsetCommand, HeadsetEvent, HeadsetPlay};
use gripwright_library::{Edit, Grip, GripEdit, Item, Library};
use gripwright_posing::{JointAngles, PRESETS, Preset};
use gripwright_review::LiveOptions;
use gripwright_runtime::{
    Joint, Side,
    internal::{AimAxes, Rigid, grip_from_palm},
};
use gripwright_stage::{Event, Recorder, Replay, Stage, StageOrigin, open_take};
use gripwright_xr::{Controller, Controls, Frame, FrameOutput, Pose};

pub const TOUCH: &str = "/interaction_profiles/oculus/touch_controller";
pub const INDEX: &str = "/interaction_profiles/valve/index_controller";
pub const EYES: Vec3 = Vec3::new(0.0, 1.6, 0.0);
const FRAME: f32 = 1.0 / 30.0;

fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

pub fn tools() -> GripTools {
    let files = ["assets", "poses"].map(|folder| std::fs::read_dir(repository(folder)).unwrap());
    let builtins = files.into_iter().flatten().map(|entry| {
        let path = entry.unwrap().path();
        let name = path.file_name().unwrap().to_string_lossy().replace(".glb", "") + "@1";
        (&*name.leak(), &*std::fs::read(path).unwrap().leak())
    });
    GripTools::new(AssetCache::new(builtins.collect::<Vec<_>>().leak()))
}

pub fn starter() -> Library {
    Library::open(&repository("poses/starter.grips.json")).unwrap()
}

/// The starter library, with this as the pistol's aim.
pub fn with_pistol_aim(aim: Option<AimAxes>) -> Library {
    let mut library = starter();
    let grip = library.prop_named("pistol").unwrap().grips[0].id;
    library.apply(Edit::Grip(grip, GripEdit::Aim(Side::Right, aim))).unwrap();
    library
}

pub fn shift(x: f32, y: f32, z: f32) -> Rigid {
    Rigid::new(Vec3::new(x, y, z), Quat::IDENTITY)
}

#[track_caller]
pub fn assert_near(a: Rigid, b: Rigid, metres: f32, degrees: f32) {
    let apart = a.position.distance(b.position);
    let turned = a.rotation.angle_between(b.rotation);
    assert!(
        apart <= metres && turned.to_degrees() <= degrees,
        "{apart} m, {}°",
        turned.to_degrees()
    );
}

fn pose(rigid: Rigid) -> Pose {
    Pose { position: rigid.position, rotation: rigid.rotation }
}

#[derive(Clone, Copy)]
pub struct RealHand {
    pub world_from_palm: Rigid,
    /// With one, the hand is bare.
    pub shape: Option<JointAngles>,
    pub controls: Controls,
    pub aim: Option<Rigid>,
    /// A controller's own aim pose, for when `aim` is not given.
    pub grip_from_aim: Option<Rigid>,
    pub is_seen: bool,
    /// Whether the runtime reports the controls. A bare hand starts with none.
    pub has_controls: bool,
}

pub struct Author {
    pub session: HeadsetClient,
    pub play: HeadsetPlay,
    pub head: Rigid,
    pub is_worn: bool,
    /// It is reported in the next frame.
    pub is_recentred: bool,
    pub profile: &'static str,
    pub left: RealHand,
    pub right: RealHand,
    /// While it is, commands wait.
    pub is_stalled: bool,
    waiting: Vec<HeadsetCommand>,
    pub events: Vec<Event>,
    /// How often the stage has been set again.
    pub placings: usize,
    pub reply: FrameOutput,
}

impl Author {
    pub fn new(is_bare: bool) -> Self {
        Self::on(starter(), is_bare)
    }

    pub fn on(library: Library, is_bare: bool) -> Self {
        let session = HeadsetClient::new(Session::new(tools(), library, None)).unwrap();
        let at_side = |x| RealHand {
            world_from_palm: shift(x, 0.8, 0.1),
            shape: is_bare.then(|| Preset::RELAXED.shape()),
            controls: Controls::default(),
            aim: None,
            grip_from_aim: None,
            is_seen: true,
            has_controls: !is_bare,
        };
        Self {
            play: HeadsetPlay::new(session.snapshot(), StageOrigin::default()),
            session,
            head: Rigid::new(EYES, Quat::from_rotation_x(-0.35)),
            is_worn: true,
            is_recentred: false,
            profile: TOUCH,
            left: at_side(-0.3),
            right: at_side(0.3),
            is_stalled: false,
            waiting: Vec::new(),
            events: Vec::new(),
            placings: 0,
            reply: FrameOutput::default(),
        }
    }

    pub fn grip_from_palm(&self, side: Side) -> Rigid {
        grip_from_palm(side, self.session.snapshot().compiled.hand_model(side).anatomy().scale())
    }

    fn palm_from_joints(&self, side: Side, shape: JointAngles) -> [Rigid; Joint::COUNT] {
        let joints =
            self.session.snapshot().compiled.hand_model(side).anatomy().solve(&shape.pose());
        Joint::ALL.map(|joint| (joints.hand_from_palm().inverse() * joints[joint]).on(side))
    }

    fn controller(&self, side: Side, hand: RealHand) -> Controller {
        let aim = hand.aim.map(pose);
        let world_from_grip = hand.world_from_palm * self.grip_from_palm(side).inverse();
        let controls = hand.has_controls.then_some(hand.controls);
        match hand.shape {
            _ if !hand.is_seen => Controller::default(),
            Some(shape) => {
                let joints = self.palm_from_joints(side, shape);
                let joints = Some(joints.map(|joint| pose(hand.world_from_palm * joint)));
                Controller { aim, joints, controls, ..Controller::default() }
            }
            None => Controller {
                grip: Some(pose(world_from_grip)),
                aim: aim.or(hand.grip_from_aim.map(|aim| pose(world_from_grip * aim))),
                controls,
                profile: Some(self.profile),
                joints: None,
            },
        }
    }

    pub fn wait(&mut self, seconds: f32) {
        for _ in 0..(seconds / FRAME).ceil() as usize {
            let controllers =
                [self.controller(Side::Left, self.left), self.controller(Side::Right, self.right)];
            let frame = Frame {
                seconds: FRAME,
                head: Some(pose(self.head)),
                is_worn: self.is_worn,
                is_recentred: std::mem::take(&mut self.is_recentred),
                controllers,
            };
            self.reply =
                self.play.step(self.session.snapshot(), &frame, &mut |event| match event {
                    HeadsetEvent::Stage(event) => self.events.push(event),
                    HeadsetEvent::Command(command) => self.waiting.push(command),
                    HeadsetEvent::Ready(_) => self.placings += 1,
                    other => panic!("{other:?}"),
                });
            while !self.is_stalled && !self.waiting.is_empty() {
                self.answer_one();
            }
        }
    }

    /// Where a squeeze takes a prop from its home, in the world.
    pub fn grab_point(&self, prop: &str) -> Vec3 {
        self.play.stage.grab_points().find(|(name, _)| *name == prop).unwrap().1
    }

    /// Puts the right controller there. The player must be at the start.
    pub fn reach_for(&mut self, prop: &str) {
        let world_from_grip = Rigid::new(self.grab_point(prop), Quat::IDENTITY);
        self.right.world_from_palm = world_from_grip * self.grip_from_palm(Side::Right);
        self.wait(0.2);
    }

    pub fn grab(&mut self, prop: &str) {
        self.reach_for(prop);
        self.right.controls.squeeze = 1.0;
        self.wait(0.5);
        assert!(self.holds(), "{prop} was not grabbed");
    }

    pub fn holds(&self) -> bool {
        self.play.stage.hand(Side::Right).held().is_some()
    }

    /// Records what `act` does, and gives that take played to its end, with its events.
    pub fn replayed(&mut self, act: impl FnOnce(&mut Self)) -> (Stage, Vec<Event>) {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.griptake");
        let recorder = Arc::new(Recorder::create(&path).unwrap());
        self.play.set_live_options(LiveOptions {
            recorder: Arc::downgrade(&recorder),
            ..LiveOptions::default()
        });
        act(self);
        recorder.finish().unwrap();
        let (take, _) = open_take(&path).unwrap();
        let mut replay = Replay::new(Arc::new(take), self.session.snapshot().compiled.clone());
        let events = replay.seek(usize::MAX, usize::MAX);
        (replay.stage, events.into_iter().map(|(_, event)| event).collect())
    }

    pub fn answer_one(&mut self) {
        self.session.answer(self.waiting.remove(0));
    }

    /// A palm with its fingers up and its inside towards the eyes.
    pub fn turned_to_face(position: Vec3) -> Rigid {
        let y = (position - EYES).normalize();
        let x = y.cross(Vec3::NEG_Y).normalize();
        Rigid::new(position, Quat::from_mat3(&Mat3::from_cols(x, y, x.cross(y))))
    }

    pub fn open_panel(&mut self) {
        self.left.world_from_palm = Self::turned_to_face(Vec3::new(-0.12, 1.5, -0.33));
        self.wait(0.5);
    }

    #[track_caller]
    pub fn button(&self, label: &str) -> Rigid {
        self.play.authoring.world_from_button(label).expect(label)
    }

    /// With the right hand: a bare one pokes it, and a controller points and pulls the trigger.
    #[track_caller]
    pub fn press(&mut self, label: &str) {
        let button = self.button(label);
        let before = self.right;
        match before.shape {
            Some(shape) => {
                let tip = self.palm_from_joints(Side::Right, shape)[Joint::IndexTip as usize];
                for depth in [0.04, 0.02, -0.005, 0.04] {
                    self.right.world_from_palm = button * shift(0.0, 0.0, depth) * tip.inverse();
                    self.wait(0.1);
                }
            }
            None => {
                let world_from_aim = button * shift(0.0, 0.0, 0.25);
                match before.grip_from_aim {
                    Some(grip_from_aim) => {
                        let aim_from_palm =
                            grip_from_aim.inverse() * self.grip_from_palm(Side::Right);
                        self.right.world_from_palm = world_from_aim * aim_from_palm;
                    }
                    None => self.right.aim = Some(world_from_aim),
                }
                for trigger in [0.0, 1.0, 0.0] {
                    self.right.controls.trigger = trigger;
                    self.wait(0.1);
                }
            }
        }
        self.right = before;
        self.wait(0.1);
    }

    /// The left hand takes hold in empty air, moves as `moved` moves the world, and lets go.
    pub fn drag(&mut self, moved: Rigid) {
        let before = self.left;
        let start = shift(-0.3, 1.0, -0.1);
        for (holds, palm) in
            [(false, start), (true, start), (true, moved * start), (false, moved * start)]
        {
            self.left.world_from_palm = palm;
            self.left.controls.squeeze = f32::from(holds);
            self.left.shape = before.shape.map(|open| if holds { self.pinch() } else { open });
            self.wait(0.2);
        }
    }

    pub fn pinch(&self) -> JointAngles {
        let pinch = PRESETS.iter().find(|preset| preset.name == "pinch").unwrap();
        pinch.on(self.session.snapshot().compiled.hand_model(Side::Right).anatomy())
    }

    pub fn tap_primary(&mut self) {
        for primary in [true, false] {
            self.left.controls.primary = primary;
            self.wait(0.1);
        }
    }

    #[track_caller]
    pub fn assert_shows(&self, text: &str) {
        let texts = self.play.authoring.texts();
        assert!(texts.iter().any(|shown| shown.contains(text)), "{texts:?}");
    }

    pub fn library(&self) -> &Library {
        &self.session.snapshot().library
    }

    #[track_caller]
    pub fn grip(&self, name: &str) -> Grip {
        match self.library().item_named(&name.parse().unwrap()) {
            Some(Item::Grip(_, grip)) => grip.clone(),
            _ => panic!("there is no grip {name}: {}", self.session.snapshot().answers.status),
        }
    }
}
