//! Where a pose puts every joint, in hand space.

use glam::{Mat4, Vec4};

use crate::{Joint, rigid::Rigid, soa::Quats};

/// Each joint's frame. A joint with no bone lies on its neighbour.
#[derive(Clone, Debug)]
pub struct Joints(pub [Rigid; Joint::COUNT]);

impl core::ops::Index<Joint> for Joints {
    type Output = Rigid;

    #[inline]
    fn index(&self, joint: Joint) -> &Rigid {
        &self.0[joint as usize]
    }
}

impl Joints {
    /// The palm frame: the palm axes at the mean of the knuckles.
    #[inline]
    pub fn hand_from_palm(&self) -> Rigid {
        self[Joint::Palm]
    }
}

/// [`Joints`] as they are solved, still in lanes. A tip is turned as the joint before it is, and
/// every position ends in 1.
#[derive(Clone, Debug)]
pub struct Frames {
    pub(super) wrist: Vec4,
    /// The palm and then the thumb's joints.
    pub(super) thumb_rotations: Quats,
    pub(super) thumb_positions: [Vec4; 5],
    /// From the metacarpals outwards, with a lane for each of four fingers.
    pub(super) rotations: [Quats; 4],
    pub(super) positions: [[Vec4; 4]; 5],
}

impl Frames {
    /// Gives `place` each joint's index, position and rotation. `split` makes one rotation of any
    /// form from each lane.
    #[inline(always)]
    fn each<R: Copy>(
        &self,
        unturned: R,
        split: impl Fn(Quats) -> [R; 4],
        mut place: impl FnMut(usize, Vec4, R),
    ) {
        let thumb = split(self.thumb_rotations);
        place(Joint::Palm as usize, self.thumb_positions[0], thumb[0]);
        place(Joint::Wrist as usize, self.wrist, unturned);
        for step in 1..5 {
            place(Joint::Wrist as usize + step, self.thumb_positions[step], thumb[step.min(3)]);
        }
        let mut row = |step: usize, rotations: [R; 4]| {
            for (finger, rotation) in rotations.into_iter().enumerate() {
                let joint = Joint::IndexMetacarpal as usize + 5 * finger + step;
                place(joint, self.positions[step][finger], rotation);
            }
        };
        row(0, split(self.rotations[0]));
        row(1, split(self.rotations[1]));
        row(2, split(self.rotations[2]));
        let last = split(self.rotations[3]);
        row(3, last);
        row(4, last);
    }

    #[inline(always)]
    pub(super) fn joints(&self) -> Joints {
        let mut joints = [Rigid::IDENTITY; Joint::COUNT];
        self.each(Rigid::IDENTITY.rotation, Quats::split, |joint, position, rotation| {
            joints[joint] = Rigid::new(position.truncate(), rotation);
        });
        Joints(joints)
    }

    /// Sets each joint's `hand_from_joint`.
    #[inline(always)]
    pub fn write_matrices(&self, matrices: &mut [Mat4; Joint::COUNT]) {
        self.each([Vec4::X, Vec4::Y, Vec4::Z], axes, |joint, position, [x, y, z]| {
            matrices[joint] = Mat4::from_cols(x, y, z, position);
        });
    }
}

#[inline(always)]
fn axes(rotations: Quats) -> [[Vec4; 3]; 4] {
    let [x, y, z] = rotations.axes();
    let x = x.split(0.0);
    let y = y.split(0.0);
    let z = z.split(0.0);
    [[x[0], y[0], z[0]], [x[1], y[1], z[1]], [x[2], y[2], z[2]], [x[3], y[3], z[3]]]
}
