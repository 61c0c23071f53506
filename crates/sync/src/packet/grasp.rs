//! What a hand holds.

use glam::Vec3;
use gripwright_runtime::internal::{HeldGrip, SurfaceCoords};

use super::{HOLDING, place};
use crate::bits::{Reader, Writer, steps, unzigzag, zigzag};

/// A layer that moves a fingertip by 100 mm is off by 0.2 mm.
const WEIGHT_BITS: u32 = 8;
const WEIGHT_STEP: f32 = 1.0 / 255.0;
/// A drawer that comes out by a metre is off by 0.25 mm.
const PART_STEP: f32 = 1.0 / 2048.0;
/// In metres.
const MARK_STEP: f32 = 1.0 / 4096.0;

pub fn write(out: &mut Writer<'_>, grasp: &HeldGrip) {
    out.wide(grasp.key);
    out.rice(grasp.grip as u32, 0);
    out.flag(grasp.carries);
    write_values(out, grasp.weights.map(|weight| steps(weight, WEIGHT_STEP)), |out, weight| {
        out.bits(weight.clamp(0, 255) as u32, WEIGHT_BITS);
    });
    write_values(out, grasp.parts.map(|part| steps(part, PART_STEP)), |out, part| {
        out.rice(zigzag(part), 11);
    });
    out.flag(grasp.mark.is_some());
    if let Some(SurfaceCoords { piece, way }) = grasp.mark {
        out.rice(piece as u32, 1);
        write_values(out, way.to_array().map(|metres| steps(metres, MARK_STEP)), |out, number| {
            out.rice(zigzag(number), 9);
        });
    }
    out.flag(grasp.palm_from_body.is_some());
    if let Some(palm_from_body) = grasp.palm_from_body {
        place::write(out, palm_from_body, Vec3::ZERO, HOLDING);
    }
}

pub fn read(input: &mut Reader<'_>) -> Option<HeldGrip> {
    let signed =
        |input: &mut Reader<'_>, low, step: f32| Some(unzigzag(input.rice(low)?) as f32 * step);
    Some(HeldGrip {
        key: input.wide()?,
        grip: input.rice(0)? as usize,
        carries: input.flag()?,
        weights: read_values(input, |input| Some(input.bits(WEIGHT_BITS)? as f32 * WEIGHT_STEP))?,
        parts: read_values(input, |input| signed(input, 11, PART_STEP))?,
        mark: input.optional(|input| {
            let piece = input.rice(1)? as usize;
            Some(SurfaceCoords {
                piece,
                way: read_values(input, |input| signed(input, 9, MARK_STEP))?.into(),
            })
        })?,
        palm_from_body: input.optional(|input| place::read(input, Vec3::ZERO, HOLDING))?,
    })
}

/// Each value that is not zero: a one, how many were skipped, and the value. Then a zero.
fn write_values<const N: usize>(
    out: &mut Writer<'_>,
    values: [i32; N],
    write: impl Fn(&mut Writer<'_>, i32),
) {
    let mut next = 0;
    for (index, value) in values.into_iter().enumerate().filter(|&(_, value)| value != 0) {
        out.flag(true);
        out.rice((index - next) as u32, 0);
        write(out, value);
        next = index + 1;
    }
    out.flag(false);
}

fn read_values<const N: usize>(
    input: &mut Reader<'_>,
    read: impl Fn(&mut Reader<'_>) -> Option<f32>,
) -> Option<[f32; N]> {
    let mut values = [0.0; N];
    let mut next = 0usize;
    while input.flag()? {
        let index = next.checked_add(input.rice(0)? as usize)?;
        *values.get_mut(index)? = read(input)?;
        next = index + 1;
    }
    Some(values)
}
