//! The mannequin's clips. Starts begin in idle's first frame; they and the turn end in the run's.

use gripwright_model::{Animation, Channel, Keys};

use super::motion::{Motion, SPEED, STRIDE, Step, running_step};
use super::pose::Pose;
use super::skeleton::Bone;

pub fn all() -> Vec<Animation> {
    motions().iter().map(|(name, motion)| animation(name, motion)).collect()
}

pub fn motions() -> [(&'static str, Motion); 11] {
    [
        ("idle", idle()),
        ("run", Motion::run()),
        ("start_0", start_on_right(0.0, 0.7)),
        ("start_45_left", start_on_right(45.0, 0.75)),
        ("start_90_left", start_on_left(90.0, 0.9)),
        ("start_135_left", start_on_left(135.0, 0.95)),
        ("start_45_right", start_on_right(-45.0, 0.75)),
        ("start_90_right", start_on_right(-90.0, 0.8)),
        ("start_135_right", start_on_right(-135.0, 0.85)),
        ("start_180", start_on_left(180.0, 1.0)),
        ("turn", turn()),
    ]
}

fn idle() -> Motion {
    Motion {
        duration: 6.0,
        speeds: [0.0; 2],
        steps: vec![[-2.0, 7.0], [-1.0, 8.0]],
        ..Motion::run()
    }
}

/// Two steps, the first with the right foot.
fn start_on_right(angle: f32, duration: f32) -> Motion {
    let at = |share: f32| share * duration;
    let steps = [[-1.5, -1.0], [-0.7, 0.04], [-0.3, at(0.4)], [at(0.37), duration - 0.22]];
    start(angle, duration, 0.0, &steps)
}

/// Three steps, the first with the left foot, which opens the hips to the left.
fn start_on_left(angle: f32, duration: f32) -> Motion {
    let at = |share: f32| share * duration;
    let steps = [[-1.0, 0.04], [-0.3, at(0.29)], [at(0.26), at(0.52)], [at(0.54), duration - 0.22]];
    Motion { turning: [0.0, at(0.78)], ..start(angle, duration, angle / 1000.0, &steps) }
}

fn start(angle: f32, duration: f32, wait: f32, steps: &[Step]) -> Motion {
    Motion {
        duration,
        course: angle,
        speeds: [0.0, SPEED],
        speeding: [wait, duration - 0.05],
        angle,
        turning: [0.0, duration - 0.15],
        steps: into_run(steps, duration),
    }
}

/// Brakes on the right foot, and comes about to the left.
fn turn() -> Motion {
    let duration = 1.2;
    let [before, right, left] = [-STRIDE, -STRIDE / 2.0, 0.0].map(running_step);
    let steps = [before, right, left, [0.23, 0.46], [0.47, 0.74], [0.75, 0.98]];
    Motion {
        duration,
        course: 0.0,
        speeds: [SPEED, -SPEED],
        speeding: [0.05, duration - 0.05],
        angle: 180.0,
        turning: [0.05, duration - 0.3],
        steps: into_run(&steps, duration),
    }
}

/// Steps that end with the right foot's, followed by the run's from `time`.
fn into_run(steps: &[Step], time: f32) -> Vec<Step> {
    let running = (0..4).map(|step| running_step(time + step as f32 * STRIDE / 2.0));
    steps.iter().copied().chain(running).collect()
}

fn animation(name: &str, motion: &Motion) -> Animation {
    // Keys a second. What keeps a foot in its place needs the most.
    let (legs, trunk) = if motion.speeds == [0.0; 2] { (4.0, 4.0) } else { (60.0, 30.0) };
    let sampled = |rate: f32| -> (Vec<f32>, Vec<Pose>) {
        let last = (motion.duration * rate).round();
        let times = (0..=last as usize).map(|key| motion.duration * (key as f32 / last));
        times.map(|time| (time, Pose::of(motion, time))).unzip()
    };
    let legs = sampled(legs);
    let trunk = sampled(trunk);
    let mut channels = Vec::new();
    for bone in Bone::all() {
        let (times, poses) = match bone {
            Bone::Shoulder(_) | Bone::Hand(_) => continue,
            Bone::Spine | Bone::Chest | Bone::Neck | Bone::Head => &trunk,
            Bone::UpperArm(_) | Bone::Forearm(_) => &trunk,
            _ => &legs,
        };
        let node = bone.index();
        let mut add =
            |keys| channels.push(Channel { node, times: times.clone(), keys, stepped: false });
        add(Keys::Rotation(poses.iter().map(|pose| pose.rotations[node].normalize()).collect()));
        match bone {
            Bone::Root => add(Keys::Translation(poses.iter().map(|pose| pose.root).collect())),
            Bone::Hips => add(Keys::Translation(poses.iter().map(|pose| pose.hips).collect())),
            _ => {}
        }
    }
    Animation { name: name.into(), channels }
}
