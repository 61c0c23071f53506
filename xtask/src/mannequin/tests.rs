//! Checks on the committed mannequin's clips, as they are played between their keys.

use glam::{Mat4, Vec3};
use gripwright_model::{Model, Posed, Trs};
use gripwright_runtime::Side;

use super::clips::motions;
use super::motion::{SPEED, yaw};
use super::skeleton::Bone;
use crate::tests::committed;

const IDLE: usize = 0;
const RUN: usize = 1;

fn world(model: &Model, clip: usize, time: f32) -> Vec<Mat4> {
    model.world_from_nodes(Mat4::IDENTITY, &model.animated_transforms(clip, time))
}

fn moments([from, to]: [f32; 2]) -> impl Iterator<Item = f32> {
    (0..=50).map(move |step| from + (to - from) * step as f32 / 50.0)
}

#[test]
fn the_committed_clips_are_what_the_generator_makes() {
    let made = super::mannequin();
    let kept = committed("mannequin").model;
    for (clip, (name, motion)) in motions().into_iter().enumerate() {
        assert_eq!(kept.animations[clip].name, name);
        for time in moments([0.0, motion.duration]) {
            let mut pairs = world(&made, clip, time).into_iter().zip(world(&kept, clip, time));
            assert!(pairs.all(|(a, b)| a.abs_diff_eq(b, 1e-3)), "run `cargo xtask assets`");
        }
    }
}

#[test]
fn it_stands_on_the_floor_at_a_human_height() {
    let (least, greatest) = committed("mannequin").soup().bounds().unwrap();
    assert!(least.y.abs() < 0.002 && (greatest.y - 1.75).abs() < 0.005, "{least} {greatest}");
}

#[test]
fn planted_toes_stay_within_three_millimetres() {
    let model = committed("mannequin").model;
    for (clip, (name, motion)) in motions().into_iter().enumerate() {
        for (&[land, lift], side) in motion.steps.iter().zip(Side::ALL.into_iter().cycle()) {
            // The keys on either side of a landing or a lift blend it with the swing.
            let stance = [(land + 0.017).max(0.0), (lift - 0.017).min(motion.duration)];
            let toe = Bone::Toe(side);
            for time in moments(stance).filter(|_| stance[0] < stance[1]) {
                for point in [Vec3::ZERO, Vec3::Z * 0.06] {
                    let at = |time| world(&model, clip, time)[toe.index()].transform_point3(point);
                    let slip = at(time).distance(at(stance[0]).with_y(toe.origin().y));
                    assert!(slip < 0.003, "{name}: {side} slips {slip} m at {time} s");
                }
            }
        }
    }
}

#[test]
fn nothing_sinks_into_the_floor_and_the_legs_keep_apart() {
    let model = committed("mannequin").model;
    for (clip, (name, motion)) in motions().into_iter().enumerate() {
        for time in moments([0.0, motion.duration]) {
            let posed = Posed { world_from_node: world(&model, clip, time), model: model.clone() };
            let lowest = posed.soup().bounds().unwrap().0.y;
            assert!(lowest > -0.004, "{name} sinks {lowest} m at {time} s");
            for bone in [Bone::Shin, Bone::Foot, Bone::Toe] {
                let [a, b] = Side::ALL.map(|side| posed.world_from_node[bone(side).index()].w_axis);
                assert!(a.distance(b) > 0.085, "{name}: {:?} at {time} s", bone(Side::Left));
            }
        }
    }
}

#[test]
fn clips_join_and_turn_by_their_angles() {
    let model = committed("mannequin").model;
    let same = |a: &[Trs], b: &[Trs]| {
        a.iter().zip(b).skip(1).all(|(a, b)| a.matrix().abs_diff_eq(b.matrix(), 2e-3))
    };
    let angles = [0.0, 0.0, 0.0, 45.0, 90.0, 135.0, -45.0, -90.0, -135.0, 180.0, 180.0];
    for (clip, (animation, angle)) in model.animations.iter().zip(angles).enumerate() {
        let name = &animation.name;
        let end = animation.duration();
        let at = |time| model.animated_transforms(clip, time);
        let from = if name == "run" || name == "turn" { RUN } else { IDLE };
        let (to, speed) = if clip == IDLE { (IDLE, 0.0) } else { (RUN, SPEED) };
        assert!(same(&at(0.0), &model.animated_transforms(from, 0.0)), "{name} starts elsewhere");
        assert!(same(&at(end), &model.animated_transforms(to, 0.0)), "{name} ends elsewhere");
        let root = at(end)[0];
        let ahead = yaw(angle) * Vec3::Z;
        let velocity = (root.translation - at(end - 0.01)[0].translation) / 0.01;
        assert!((root.rotation * Vec3::Z).distance(ahead) < 1e-4, "{name}");
        assert!(velocity.distance(ahead * speed) < 0.01, "{name} ends at {velocity}");
    }
}
