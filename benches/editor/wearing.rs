//! All that the headset's thread does in a frame but call the OpenXR runtime.

use std::{
    mem::ManuallyDrop,
    thread,
    time::{Duration, Instant},
};

use glam::{Mat4, Quat, Vec3, camera::rh::proj::opengl::frustum};
use gripwright_authoring::Session;
use gripwright_headset::{HeadsetPlay, HeadsetSnapshot};
use gripwright_library::{Edit, Library};
use gripwright_render::{Camera, Encoding, Eye, Headless, Scene};
use gripwright_runtime::Side;
use gripwright_stage::StageOrigin;
use gripwright_xr::{Controller, Controls, Frame, Pose};

use super::{
    embedded,
    measure::{Figures, figures, quantile, thread_ms},
};

const PERIOD: Duration = Duration::from_micros(11_111);
const FRAMES: u16 = 270;
/// Each eye's, as on a Quest 3.
const PIXELS: [u32; 2] = [2064, 2208];

/// Stands in for the editor.
pub struct Author {
    session: Session,
    pub snapshot: HeadsetSnapshot,
}

impl Author {
    pub fn new(library: Library) -> Self {
        let mut session = Session::new(embedded::tools(), library, None);
        session.wait();
        let snapshot = HeadsetSnapshot {
            session: session.snapshot().unwrap(),
            selected: None,
            answers: Default::default(),
        };
        Self { session, snapshot }
    }

    /// Moves the hand of the first grip, as one frame of a drag does.
    pub fn drag(&mut self) {
        let grip = &self.session.library().props[0].grips[0];
        let side = Side::Right;
        let mut placed = grip.placed(side).unwrap();
        placed.prop_from_palm.position.y += 1e-5;
        self.session.run(Edit::SetPlaced { grip: grip.id, side, placed }.into()).unwrap();
        self.session.poll();
        self.snapshot.session = self.session.snapshot().unwrap();
    }
}

/// The right hand holds the first prop, and the left is at the second, which shows its ghost. The
/// head looks down at them, with 100° of view.
pub fn own_work(library: Library) -> Figures {
    // Mesa's no-op driver crashes when a context is let go.
    let mut gl = ManuallyDrop::new(Headless::new().unwrap());
    let mut author = Author::new(library);
    let stage_origin = StageOrigin::default();
    let mut play = HeadsetPlay::new(&author.snapshot, stage_origin);
    let head = Pose { position: stage_origin.eyes, rotation: Quat::from_rotation_x(-0.3) };
    let clip_from_camera = frustum(-0.024, 0.024, -0.024, 0.024, 0.02, 100.0);
    let cameras = [-0.032, 0.032].map(|aside| Camera {
        world_from_camera: head.matrix() * Mat4::from_translation(Vec3::X * aside),
        clip_from_camera,
    });
    let texture = gl.renderer().draw_to_texture(&Scene::default(), &cameras[0], PIXELS);
    let eyes =
        cameras.map(|camera| Eye { camera, texture, size: PIXELS, encoding: Encoding::Srgb });
    let points: Vec<Vec3> = play.stage.grab_points().map(|point| point.1).collect();

    let mut spell = |squeeze: f32, is_dragging: bool| {
        let mut due = Instant::now();
        let frame = |number: u16| {
            if is_dragging {
                author.drag();
            }
            due += PERIOD;
            thread::sleep(due.saturating_duration_since(Instant::now()));
            let sway = Vec3::X * 0.005 * (f32::from(number) * 0.1).sin();
            let controllers = [(points[1], 0.0), (points[0], squeeze)].map(|(point, squeeze)| {
                let pose = Some(Pose { position: point + sway, rotation: Quat::IDENTITY });
                let controls = Some(Controls { squeeze, ..Controls::default() });
                Controller { grip: pose, aim: pose, controls, ..Controller::default() }
            });
            let frame = Frame {
                seconds: PERIOD.as_secs_f32(),
                head: Some(head),
                controllers,
                ..Frame::default()
            };
            let start = thread_ms();
            let scene = play.step(&author.snapshot, &frame, &mut drop).scene;
            gl.renderer().draw_to_eyes(&scene, &eyes);
            drop(scene);
            thread_ms() - start
        };
        (0..FRAMES).map(frame).collect::<Vec<_>>()
    };
    let [_, _, held, dragged] = [(0.0, false), (1.0, false), (1.0, false), (1.0, true)]
        .map(|(squeeze, is_dragging)| spell(squeeze, is_dragging));
    assert!(play.stage.hand(Side::Right).held().is_some() && play.stage.hints().count() == 1);
    figures([
        ("median", quantile(held.clone(), 0.5)),
        ("99%", quantile(held, 0.99)),
        ("in a drag", quantile(dragged, 0.5)),
    ])
}
