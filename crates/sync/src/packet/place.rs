//! A position and a rotation.

use core::f32::consts::FRAC_1_SQRT_2;

use glam::{Quat, Vec3, Vec4};
use gripwright_runtime::internal::Rigid;

use crate::bits::{Reader, Writer, steps, unzigzag, vector_of, zigzag};

/// In metres. A position is off by at most 0.22 mm.
const STEP: f32 = 1.0 / 4096.0;

/// Gives the position as it will be read.
pub fn write(out: &mut Writer<'_>, place: Rigid, origin: Vec3, bits: u32) -> Vec3 {
    let numbers = (place.position - origin).to_array().map(|metres| steps(metres, STEP));
    let width = u32::BITS - numbers.map(zigzag).into_iter().fold(0, u32::max).leading_zeros();
    out.bits(width, 5);
    for number in numbers {
        out.bits(zigzag(number), width);
    }

    // The largest of a quaternion's four numbers follows from the others.
    let rotation = Vec4::from(place.rotation);
    let largest = rotation.abs().max_position();
    out.bits(largest as u32, 2);
    for index in (0..4).filter(|&index| index != largest) {
        let number = steps(rotation[index] * rotation[largest].signum(), turn_step(bits));
        out.bits(zigzag(number.clamp(-limit(bits), limit(bits))), bits);
    }
    position(origin, numbers)
}

pub fn read(input: &mut Reader<'_>, origin: Vec3, bits: u32) -> Option<Rigid> {
    let width = input.bits(5)?;
    let numbers = [input.bits(width)?, input.bits(width)?, input.bits(width)?].map(unzigzag);
    let largest = input.bits(2)? as usize;
    let mut rotation = Vec4::ZERO;
    for index in (0..4).filter(|&index| index != largest) {
        rotation[index] = unzigzag(input.bits(bits)?) as f32 * turn_step(bits);
    }
    rotation[largest] = libm::sqrtf((1.0 - rotation.length_squared()).max(0.0));
    Some(Rigid::new(position(origin, numbers), Quat::from_vec4(rotation.normalize())))
}

fn position(origin: Vec3, numbers: [i32; 3]) -> Vec3 {
    origin + vector_of(numbers) * STEP
}

fn limit(bits: u32) -> i32 {
    (1 << (bits - 1)) - 1
}

fn turn_step(bits: u32) -> f32 {
    FRAC_1_SQRT_2 / limit(bits) as f32
}
