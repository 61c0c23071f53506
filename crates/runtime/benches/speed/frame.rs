//! One hand's frame, beside a plain glam loop: blend three poses, then 26 model-space matrices.

use std::hint::black_box;

use fastrand::Rng;
use glam::{Mat4, Quat, Vec3};
use gripwright_runtime::{
    Joint, Side,
    internal::{Anatomy, BindOptions, HandPose},
};

use crate::{
    fixture::{Model, random_pose},
    timing::{CASES, nanoseconds, work},
};

const SETS: usize = 8;

type Matrices = [Mat4; Joint::COUNT];
type Rotations = [Quat; Joint::COUNT];

/// A skeleton as any engine has one, with parents before their children.
struct Plain {
    parents: [Option<usize>; Joint::COUNT],
    offsets: [Vec3; Joint::COUNT],
}

#[inline(never)]
fn plain_frame(hand: &Plain, [a, b, c]: &[Rotations; 3], weights: [f32; 2], out: &mut Matrices) {
    for joint in 0..Joint::COUNT {
        let rotation = a[joint].slerp(b[joint], weights[0]).slerp(c[joint], weights[1]);
        let local = Mat4::from_rotation_translation(rotation, hand.offsets[joint]);
        out[joint] = hand.parents[joint].map_or(local, |parent| out[parent] * local);
    }
}

/// The same with a loop for each stage, which lets the processor overlap the slerps.
#[inline(never)]
fn staged_frame(hand: &Plain, [a, b, c]: &[Rotations; 3], weights: [f32; 2], out: &mut Matrices) {
    let mut pose = *a;
    for (other, weight) in [b, c].into_iter().zip(weights) {
        for (own, other) in pose.iter_mut().zip(other) {
            *own = own.slerp(*other, weight);
        }
    }
    for joint in 0..Joint::COUNT {
        let local = Mat4::from_rotation_translation(pose[joint], hand.offsets[joint]);
        out[joint] = hand.parents[joint].map_or(local, |parent| out[parent] * local);
    }
}

#[inline(never)]
fn our_frame(hand: &Anatomy, [a, b, c]: &[HandPose; 3], weights: [f32; 2], out: &mut Matrices) {
    let mut pose = *a;
    pose.blend(b, weights[0]);
    pose.blend(c, weights[1]);
    hand.frames(&pose).write_matrices(out);
}

fn parent(anatomy: &Anatomy, joint: Joint) -> Option<Joint> {
    joint.finger().map(|_| anatomy.before(joint))
}

/// The same hand and poses, as parent-relative offsets and rotations.
fn plain(anatomy: &Anatomy, poses: &[[HandPose; 3]; SETS]) -> (Plain, [[Rotations; 3]; SETS]) {
    let locals = |pose: &HandPose| {
        let joints = anatomy.solve(pose);
        Joint::ALL.map(|joint| match parent(anatomy, joint) {
            Some(parent) => joints[parent].inverse() * joints[joint],
            None => joints[joint],
        })
    };
    let hand = Plain {
        parents: Joint::ALL.map(|joint| parent(anatomy, joint).map(|parent| parent as usize)),
        offsets: locals(&poses[0][0]).map(|local| local.position),
    };
    let rotations = |pose: HandPose| locals(&pose).map(|local| local.rotation.normalize());
    (hand, poses.map(|set| set.map(rotations)))
}

pub fn run() {
    let rig = Model::plain(Side::Right).rig(BindOptions::default());
    let anatomy = rig.anatomy();
    let random = &mut Rng::with_seed(1);
    let poses = [(); SETS].map(|()| [(); 3].map(|()| random_pose(random)));
    let weights = [(); CASES].map(|()| [(); 2].map(|()| 0.05 + 0.9 * random.f32()));
    let (hand, rotations) = plain(anatomy, &poses);
    let [mut theirs, mut ours] = [[Mat4::IDENTITY; Joint::COUNT]; 2];

    let mut apart = 0f32;
    for (call, &weights) in weights.iter().enumerate() {
        plain_frame(&hand, &rotations[call % SETS], weights, &mut theirs);
        our_frame(anatomy, &poses[call % SETS], weights, &mut ours);
        // The plain loop's palm does not follow the knuckles.
        let pairs = theirs.iter().zip(&ours).skip(1);
        apart = pairs.map(|(a, b)| a.w_axis.distance(b.w_axis)).fold(apart, f32::max);
    }
    assert!(apart < 0.005, "the two frames are {apart} m apart");

    let baseline = |frame: fn(&Plain, &[Rotations; 3], [f32; 2], &mut Matrices)| {
        let hand = &hand;
        let rotations = &rotations;
        let mut out = theirs;
        work(move |call| {
            let (poses, weights) = black_box((&rotations[call % SETS], &weights[call % CASES]));
            frame(black_box(hand), poses, *weights, black_box(&mut out));
        })
    };
    let times = nanoseconds(vec![
        baseline(plain_frame),
        baseline(staged_frame),
        work(|call| {
            let (poses, weights) = black_box((&poses[call % SETS], &weights[call % CASES]));
            our_frame(black_box(anatomy), poses, *weights, black_box(&mut ours));
        }),
    ]);
    let [plain, staged, ours] = [0, 1, 2].map(|piece| times[piece]);
    println!("Blend three poses, then 26 model-space matrices");
    println!("  Gripwright              {ours:7.1} ns");
    println!("  glam, one loop          {plain:7.1} ns, {:.1} times as long", plain / ours);
    println!("  glam, a loop a stage    {staged:7.1} ns, {:.1} times as long", staged / ours);
    println!("  their joints are within {:.1} mm of ours", apart * 1000.0);
}
