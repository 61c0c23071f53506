//! The headset against a real runtime. From the repository's root:
//!
//! ```text
//! XR_RUNTIME_BIND=$PWD cargo test -p gripwright-xr --test monado \
//!     --config "target.'cfg(unix)'.runner=['$PWD/tools/xr-runtime','run']" -- --ignored --test-threads=1
//! ```
#![cfg(target_os = "linux")]
#![allow(clippy::unwrap_used, reason = "the helpers are test code")]

use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use glam::{Quat, Vec2, Vec3};
use gripwright_render::{Backdrop, Color, Scene, Sheet};
use gripwright_runtime::Joint;
use gripwright_xr::{
    Controls, Frame, FrameOutput, Headset, Level, Pose, Status, XrError, diagnose,
};

/// The service that `tools/xr-runtime` started for this run. Without it, a test would reach
/// whatever runtime the machine has.
fn service_id() -> String {
    env::var("MONADO_PID").expect("run this under tools/xr-runtime")
}

fn remote(settings: &str) {
    service_id();
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tools/xr_remote.py");
    assert!(
        Command::new("python3")
            .arg(script)
            .args(settings.split_whitespace())
            .status()
            .unwrap()
            .success()
    );
}

/// Polls until `check` passes. Its error says what it saw last.
#[track_caller]
fn eventually(mut check: impl FnMut() -> Result<(), String>) {
    let start = Instant::now();
    while let Err(seen) = check() {
        assert!(start.elapsed() < Duration::from_secs(40), "gave up on {seen}");
        thread::sleep(Duration::from_millis(50));
    }
}

#[derive(Default)]
struct Log {
    frames: Vec<Frame>,
    statuses: Vec<Status>,
    reply: FrameOutput,
}

struct Preview {
    headset: Headset,
    log: Arc<Mutex<Log>>,
}

impl Preview {
    fn start() -> Self {
        service_id();
        let log = Arc::new(Mutex::new(Log::default()));
        let frames = log.clone();
        let statuses = log.clone();
        let app = move |frame: &Frame| {
            let mut log = frames.lock().unwrap();
            log.frames.push(*frame);
            log.reply.clone()
        };
        Self {
            headset: Headset::start(app, move |status| {
                statuses.lock().unwrap().statuses.push(status.clone())
            }),
            log,
        }
    }

    #[track_caller]
    fn await_frame(&self, wanted: impl Fn(&Frame) -> bool) {
        self.log.lock().unwrap().frames.clear();
        eventually(|| {
            let status = self.headset.status();
            let last = self.log.lock().unwrap().frames.last().copied();
            assert!(!matches!(status, Status::Failed(_)), "{status:?}");
            last.filter(&wanted).map(drop).ok_or(format!("{status:?}, {last:?}"))
        });
    }

    #[track_caller]
    fn await_status(&self, wanted: &Status) {
        eventually(|| {
            Some(self.headset.status())
                .filter(|now| now != wanted)
                .map_or(Ok(()), |now| Err(format!("{now:?}")))
        });
    }
}

/// Monado's controllers are Index controllers.
fn at_rest() -> Controls {
    Controls { squeeze_force: Some(0.0), ..Controls::default() }
}

fn is_at(pose: Option<Pose>, position: [f32; 3], rotation: Quat) -> bool {
    pose.is_some_and(|pose| {
        pose.position.distance(position.into()) < 1e-3
            && pose.rotation.angle_between(rotation) < 0.01
    })
}

#[test]
#[ignore = "needs Monado: run under tools/xr-runtime"]
fn frames_arrive_and_the_session_ends_cleanly() {
    let preview = Preview::start();
    preview.log.lock().unwrap().reply.haptic = [true; 2];
    preview.await_status(&Status::Running);
    for _ in 0..5 {
        preview.await_frame(|frame| frame.seconds > 0.0 && frame.head.is_some());
    }
    preview.headset.stop();
    eventually(|| {
        let statuses = &preview.log.lock().unwrap().statuses;
        statuses
            .ends_with(&[Status::Running, Status::Ended])
            .then_some(())
            .ok_or(format!("{statuses:?}"))
    });
}

#[test]
#[ignore = "needs Monado: run under tools/xr-runtime"]
fn poses_and_controls_follow_the_devices() {
    let preview = Preview::start();
    remote(
        "reset head.position=0.1,1.7,0.2 left.position=-0.3,1.1,-0.4 right.position=0.25,1.2,-0.5 \
         right.orientation=0,0.6,0,0.8 left.squeeze=0.75 left.squeeze_force=0.25 right.trigger=0.5",
    );
    preview.await_frame(|frame| {
        let [left, right] = frame.controllers;
        is_at(frame.head, [0.1, 1.7, 0.2], Quat::IDENTITY)
            && is_at(left.grip, [-0.3, 1.1, -0.4], Quat::IDENTITY)
            && is_at(right.grip, [0.25, 1.2, -0.5], Quat::from_xyzw(0.0, 0.6, 0.0, 0.8))
            && right.aim.is_some()
            && left.controls
                == Some(Controls { squeeze: 0.75, squeeze_force: Some(0.25), ..at_rest() })
            && right.controls == Some(Controls { trigger: 0.5, ..at_rest() })
    });
    let thumbs = |frame: &Frame| {
        frame.controllers.map(|it| it.controls.map(|controls| controls.thumb_touch))
    };
    for part in ["thumbstick", "trackpad", "a", "b"] {
        remote(&format!("right.{part}_touch=1"));
        preview.await_frame(|frame| thumbs(frame) == [Some(false), Some(true)]);
        remote(&format!("right.{part}_touch=0"));
        preview.await_frame(|frame| thumbs(frame) == [Some(false); 2]);
    }
    remote("left.active=0 left.hand_tracking_active=0");
    preview.await_frame(|frame| {
        let [left, right] = frame.controllers;
        (left.grip, left.controls, left.joints) == (None, None, None) && right.grip.is_some()
    });
    remote("reset left.a_click=1 right.b_click=1 right.thumbstick=0.5,-1");
    preview.await_frame(|frame| {
        let [left, right] = frame.controllers;
        let rest = at_rest();
        left.controls == Some(Controls { primary: true, ..rest })
            && right.controls
                == Some(Controls { secondary: true, stick: Vec2::new(0.5, -1.0), ..rest })
            && right.profile == Some("/interaction_profiles/valve/index_controller")
    });
    remote("reset");
}

#[test]
#[ignore = "needs Monado: run under tools/xr-runtime"]
fn a_hand_is_bare_from_when_its_fingers_move_until_a_control_is_used() {
    let preview = Preview::start();
    remote("reset head.position=0,1.6,0 right.position=0.15,1.4,-0.4 right.hand_tracking_active=1");
    let holds_a_controller = |frame: &Frame| {
        let right = frame.controllers[1];
        right.joints.is_none() && is_at(right.grip, [0.15, 1.4, -0.4], Quat::IDENTITY)
    };
    (0..30).for_each(|_| preview.await_frame(holds_a_controller));
    remote("right.curl=1,1,1,1,1");
    preview.await_frame(|frame| {
        let right = frame.controllers[1];
        let points_ahead = right.aim.is_some_and(|aim| (aim.rotation * Vec3::Z).z > 0.9);
        let is_a_fist = right.joints.is_some_and(|joints| {
            let from_wrist = |joint: Joint| {
                joints[joint as usize].position.distance(joints[Joint::Wrist as usize].position)
            };
            from_wrist(Joint::MiddleTip) < from_wrist(Joint::MiddleIntermediate)
        });
        is_a_fist && points_ahead && right.controls.is_none() && right.grip.is_none()
    });
    remote("right.squeeze=1");
    preview.await_frame(holds_a_controller);
    remote("reset");
}

/// Whether both eyes show these colours up and left, up and right, and down and left of centre.
fn compositor_shows(colors: [Color; 3]) -> Result<(), String> {
    // Without the window, `import` would hold the X server and wait for a click.
    let search = Command::new("xdotool")
        .args(["search", "--onlyvisible", "--name", "^Monado$"])
        .output()
        .unwrap();
    let windows = String::from_utf8_lossy(&search.stdout);
    let window = windows.lines().next().ok_or("a missing compositor window")?;
    let capture = Command::new("timeout")
        .args(["10", "import", "-window", window, "png:-"])
        .output()
        .unwrap();
    let picture =
        image::load_from_memory(&capture.stdout).map_err(|error| error.to_string())?.to_rgba8();
    let (width, height) = picture.dimensions();
    for eye in 0..2 {
        let seen = [(1, 1), (3, 1), (1, 3)]
            .map(|(x, y)| picture[((4 * eye + x) * width / 8, y * height / 4)].0);
        if seen.as_flattened().iter().zip(colors.as_flattened()).any(|(a, b)| a.abs_diff(*b) > 3) {
            return Err(format!("eye {eye} showing {seen:?}"));
        }
    }
    Ok(())
}

#[test]
#[ignore = "needs Monado: run under tools/xr-runtime"]
fn the_compositor_shows_each_new_scene_upright_and_in_its_colours() {
    let [red, green, blue, grey] =
        [[200, 60, 30, 255], [40, 160, 90, 255], [50, 80, 190, 255], [128, 128, 128, 255]];
    let above_eyes = |x: f32, color| Sheet {
        corners: [[0.0, 1.6], [x, 1.6], [x, 9.0], [0.0, 9.0]].map(|[x, y]| Vec3::new(x, y, -2.0)),
        color,
    };
    let preview = Preview::start();
    remote("reset head.position=0,1.6,0");
    preview.await_status(&Status::Running);
    for [left, right, below] in [[red, green, blue], [grey, blue, red]] {
        let sheets = vec![above_eyes(-9.0, left), above_eyes(9.0, right)];
        preview.log.lock().unwrap().reply.scene =
            Scene { sheets, backdrop: Backdrop { top: below, bottom: below }, ..Scene::default() };
        eventually(|| compositor_shows([left, right, below]));
        eventually(|| {
            let copy = preview.headset.view().ok_or("a missing copy")?;
            let (width, height) = copy.dimensions();
            let seen =
                [(1, 1), (3, 1), (1, 3)].map(|(x, y)| copy[(x * width / 4, y * height / 4)].0);
            (seen == [left, right, below]).then_some(()).ok_or(format!("a copy showing {seen:?}"))
        });
    }
}

#[test]
#[ignore = "needs Monado: run under tools/xr-runtime"]
fn a_panic_in_the_program_fails_the_headset_and_frees_the_runtime() {
    service_id();
    let preview =
        Preview { headset: Headset::start(|_| panic!("dropped it"), |_| {}), log: Arc::default() };
    preview.await_status(&Status::Failed(XrError::Crashed("dropped it".into())));
    Preview::start().await_frame(|frame| frame.head.is_some());
}

#[test]
#[ignore = "needs Monado: run under tools/xr-runtime"]
#[expect(
    clippy::zombie_processes,
    reason = "later tests use the new service, which ends with the run"
)]
fn losing_the_service_is_reported_and_a_new_headset_reconnects() {
    let preview = Preview::start();
    preview.await_frame(|_| true);
    assert!(
        Command::new("sh")
            .args(["-c", "kill -KILL \"$0\"", &service_id()])
            .status()
            .unwrap()
            .success()
    );
    preview.await_status(&Status::Failed(XrError::Lost));

    Preview::start().await_status(&Status::Failed(XrError::ServiceNotStarted));
    let failure = diagnose().into_iter().find(|finding| finding.level == Level::Failure).unwrap();
    assert!(failure.text.contains("monado") && failure.remedy.unwrap().contains("monado-service"));

    let socket =
        std::path::Path::new(&env::var("XDG_RUNTIME_DIR").unwrap()).join("monado_comp_ipc");
    fs::remove_file(&socket).unwrap();
    let mut service = Command::new("setpriv");
    service
        .args(["--bounding-set", "-sys_nice", "monado-service"])
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    service.spawn().unwrap();
    eventually(|| socket.exists().then_some(()).ok_or("a missing socket".into()));
    Preview::start().await_frame(|frame| frame.head.is_some());
}

#[test]
#[ignore = "needs Monado: run under tools/xr-runtime"]
fn the_doctor_names_the_runtime_and_what_it_offers() {
    service_id();
    let findings = diagnose();
    assert!(findings.iter().all(|finding| finding.level == Level::Ok), "{findings:#?}");
    for wanted in ["Monado", "XR_KHR_opengl_enable", "XR_EXT_hand_tracking"] {
        assert!(findings.iter().any(|finding| finding.text.contains(wanted)), "{findings:#?}");
    }
}

/// The loader reads its layers from the environment, so the other tests run again in a child.
#[test]
#[ignore = "needs Monado: run under tools/xr-runtime"]
fn the_validation_layer_is_silent() {
    service_id();
    let output = Command::new(env::current_exe().unwrap())
        .args([
            "--ignored",
            "--test-threads=1",
            "--nocapture",
            "--skip",
            "validation",
            "--skip",
            "losing",
        ])
        .env("XR_ENABLE_API_LAYERS", "XR_APILAYER_LUNARG_core_validation")
        .env("XR_CORE_VALIDATION_EXPORT_TYPE", "text")
        .env("XR_LOADER_DEBUG", "info")
        .output()
        .unwrap();
    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(output.status.success(), "{text}");
    assert!(text.contains("succeeded loading layer XR_APILAYER_LUNARG_core_validation"), "{text}");
    assert!(!text.contains("VALID_ERROR") && !text.contains("VALID_WARNING"), "{text}");
    // Monado logs each call that it refuses, such as a binding with a wrong path.
    assert!(!text.contains("XR_ERROR_"), "{text}");
}
