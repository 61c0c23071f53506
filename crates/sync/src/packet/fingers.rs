//! A pose, as each bone's direction and its twist.
//!
//! A bone is measured against the one before it as that will be read, so errors do not add up along a
//! finger: each direction is off by at most 0.33°. Any rotation can be sent, and human ones are short.

use glam::{Quat, Vec2, Vec3};
use gripwright_runtime::{Finger, internal::HandPose};

use crate::bits::{Reader, Writer, steps, unzigzag, vector_of, zigzag};

/// In radians. A twist moves no joint, and the skin by a tenth of a millimetre.
const SWING: f32 = 1.0 / 125.0;
const TWIST: f32 = 1.0 / 32.0;
/// A metacarpal also tilts the palm, and so the whole hand.
const METACARPAL: f32 = 1.0 / 512.0;
/// In summed radii of two fingertips.
const CONTACT: f32 = 1.0 / 64.0;

/// For each phalanx, the usual steps of its bend, splay and twist, with the Rice code's low bits.
type Habits = [[(i32, u32); 3]; 3];
const THUMB: Habits =
    [[(-35, 6), (55, 5), (45, 3)], [(-60, 5), (-8, 4), (-4, 2)], [(-40, 6), (8, 4), (3, 2)]];
const FINGER: Habits =
    [[(-55, 6), (0, 5), (0, 2)], [(-105, 7), (0, 3), (0, 1)], [(0, 5), (0, 3), (-1, 2)]];

fn habits(finger: Finger, place: usize, before: [i32; 3]) -> [(i32, u32); 3] {
    let mut habits = if finger == Finger::Thumb { THUMB[place] } else { FINGER[place] };
    if finger != Finger::Thumb && place == 2 {
        // One tendon bends the last two joints together.
        habits[0].0 = before[0] / 2;
    }
    habits
}

fn split(rotation: Quat) -> [i32; 3] {
    let along = rotation * Vec3::Z;
    let axis = Vec2::new(-along.y, along.x);
    let swing = axis.normalize_or(Vec2::X) * libm::atan2f(axis.length(), along.z);
    let [bend, splay] = swing.to_array().map(|radians| steps(radians, SWING));
    let left = join([bend, splay, 0]).conjugate() * rotation;
    [bend, splay, steps(2.0 * libm::atan2f(left.z * left.w.signum(), left.w.abs()), TWIST)]
}

fn join([bend, splay, twist]: [i32; 3]) -> Quat {
    Quat::from_scaled_axis(Vec3::new(bend as f32, splay as f32, 0.0) * SWING)
        * Quat::from_rotation_z(twist as f32 * TWIST)
}

fn write_vector(out: &mut Writer<'_>, numbers: [i32; 3], low: u32) {
    for number in numbers {
        out.rice(zigzag(number), low);
    }
}

fn read_vector(input: &mut Reader<'_>, low: u32) -> Option<Vec3> {
    Some(vector_of([input.rice(low)?, input.rice(low)?, input.rice(low)?].map(unzigzag)))
}

pub fn write(out: &mut Writer<'_>, pose: &HandPose, loose: [bool; 5]) {
    for finger in Finger::ALL.into_iter().filter(|&finger| loose[finger as usize]) {
        let mut error = Quat::IDENTITY;
        let mut before = [0; 3];
        for (place, joint) in finger.phalanges().into_iter().enumerate() {
            let wanted = (error * pose.rotation(joint)).normalize();
            let numbers = split(wanted);
            for (number, (usual, low)) in numbers.into_iter().zip(habits(finger, place, before)) {
                out.rice(zigzag(number - usual), low);
            }
            error = join(numbers).conjugate() * wanted;
            before = numbers;
        }
        if finger == Finger::Thumb {
            continue;
        }
        let turn = pose.rotation(finger.joints()[0]);
        let turn = (turn * turn.w.signum()).to_scaled_axis();
        let turn = turn.to_array().map(|radians| steps(radians, METACARPAL));
        if out.flag(turn != [0; 3]) {
            write_vector(out, turn, 4);
        }
        let contact = pose.contacts[finger as usize];
        out.flag(contact.is_some());
        if let Some(contact) = contact {
            write_vector(out, contact.to_array().map(|radii| steps(radii, CONTACT)), 6);
        }
    }
}

pub fn read(input: &mut Reader<'_>, loose: [bool; 5]) -> Option<HandPose> {
    let mut pose = HandPose::default();
    for finger in Finger::ALL.into_iter().filter(|&finger| loose[finger as usize]) {
        let mut numbers = [0; 3];
        for (place, joint) in finger.phalanges().into_iter().enumerate() {
            for (index, (usual, low)) in habits(finger, place, numbers).into_iter().enumerate() {
                numbers[index] = unzigzag(input.rice(low)?).wrapping_add(usual);
            }
            pose.set_rotation(joint, join(numbers).normalize());
        }
        if finger == Finger::Thumb {
            continue;
        }
        if let Some(turn) = input.optional(|input| read_vector(input, 4))? {
            let turn = Quat::from_scaled_axis(turn * METACARPAL);
            pose.set_rotation(finger.joints()[0], turn.normalize());
        }
        let contact = input.optional(|input| read_vector(input, 6))?;
        pose.contacts[finger as usize] =
            contact.map(|contact| (contact * CONTACT).clamp_length_max(2.0));
    }
    Some(pose)
}
