//! Moves Monado's controllers, and plays the same moves here to learn where the panel's buttons are.

use glam::{Mat3, Quat, Vec3};
use gripwright_authoring::{AssetCache, GripTools, Session};
use gripwright_headset::{HeadsetClient, HeadsetPlay};
use gripwright_library::{AuthoredHold, Library};
use gripwright_runtime::{
    Side,
    internal::{Rigid, grip_from_palm},
};
use gripwright_stage::StageOrigin;
use gripwright_xr::{Controller, Controls, Frame, Pose};

use super::{monado::Monado, repository};

const EYES: Vec3 = Vec3::new(0.0, 1.6, 0.0);
const BUILTINS: &[(&str, &[u8])] = &[
    ("hand-left@1", include_bytes!("../../../assets/hand-left.glb")),
    ("hand-right@1", include_bytes!("../../../assets/hand-right.glb")),
    ("mannequin@1", include_bytes!("../../../assets/mannequin.glb")),
    ("pistol@1", include_bytes!("../../../assets/pistol.glb")),
];

/// On the starter library.
pub struct Rehearsal<'a> {
    monado: &'a Monado,
    client: HeadsetClient,
    play: HeadsetPlay,
    frame: Frame,
}

impl<'a> Rehearsal<'a> {
    pub fn with_panel_open(monado: &'a Monado) -> Self {
        let library = Library::open(&repository("poses/starter.grips.json")).unwrap();
        let client = HeadsetClient::new(Session::new(
            GripTools::new(AssetCache::new(BUILTINS)),
            library,
            None,
        ))
        .unwrap();
        let controller =
            Controller { controls: Some(Controls::default()), ..Controller::default() };
        let head = Some(Pose { position: EYES, rotation: Quat::IDENTITY });
        let mut rehearsal = Self {
            play: HeadsetPlay::new(client.snapshot(), StageOrigin::default()),
            frame: Frame { seconds: 0.1, head, controllers: [controller; 2], ..Frame::default() },
            monado,
            client,
        };
        let fingers_up = Quat::from_mat3(&Mat3::from_cols(Vec3::NEG_X, Vec3::NEG_Z, Vec3::NEG_Y));
        let palm = Rigid::new(EYES + Vec3::new(-0.13, 0.02, -0.32), fingers_up);
        let scale = rehearsal.client.snapshot().compiled.hand_model(Side::Left).anatomy().scale();
        rehearsal.place(Side::Left, palm * grip_from_palm(Side::Left, scale).inverse());
        rehearsal
    }

    fn play_on(&mut self) {
        for _ in 0..10 {
            self.play.step(self.client.snapshot(), &self.frame, &mut drop);
        }
    }

    fn place(&mut self, side: Side, rigid: Rigid) {
        self.monado.place(side, rigid);
        let pose = Some(Pose { position: rigid.position, rotation: rigid.rotation });
        let controller = &mut self.frame.controllers[side as usize];
        controller.grip = pose;
        controller.aim = pose;
        self.play_on();
    }

    /// From below and aside, so that the hand does not hide the panel.
    pub fn point_at(&mut self, side: Side, label: &str) {
        let button = self.play.authoring.world_from_button(label).expect(label);
        let from = button * Vec3::new([-0.12, 0.12][side as usize], -0.14, 0.1);
        let along = (button.position - from).normalize();
        self.place(side, Rigid::new(from, Quat::from_rotation_arc(Vec3::NEG_Z, along)));
    }

    pub fn pull_trigger(&mut self) {
        self.monado.set("right.trigger=1");
        self.frame.controllers[1].controls = Some(Controls { trigger: 1.0, ..Controls::default() });
        self.play_on();
    }

    pub fn world_from_prop(&self) -> Rigid {
        self.play.authoring.world_from_prop().unwrap()
    }

    pub fn first_grip(&self) -> AuthoredHold {
        self.client.snapshot().library.props[0].grips[0].placed(Side::Right).unwrap()
    }
}
