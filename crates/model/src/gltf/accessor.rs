//! Decodes accessors of any component type, interleaved or sparse.

use super::{NUMBERS_PER_BYTE, Result, Source, json::Json};
use crate::{error::damaged, limits::VERTICES};

/// No bytes stand behind the zeros of an accessor with no buffer view, so each costs the allowance
/// more: a file may have four for each of its bytes.
const COST_OF_A_ZERO: usize = NUMBERS_PER_BYTE / 4;

/// An accessor's elements. An `f64` holds every component type exactly.
pub(super) struct Elements {
    /// The accessor's.
    pub index: usize,
    /// Components in each element.
    pub width: usize,
    pub numbers: Vec<f64>,
}

impl Elements {
    pub fn arrays<const N: usize>(&self) -> Result<Vec<[f32; N]>> {
        if self.width != N {
            let Self { index, width, .. } = self;
            return Err(damaged!("accessor {index} has {width} components where {N} are needed"));
        }
        Ok(self.numbers.as_chunks::<N>().0.iter().map(|item| item.map(|n| n as f32)).collect())
    }

    /// Scales integers into fractions, if the accessor asks for that.
    pub fn normalized(mut self, accessor: Json) -> Result<Self> {
        let normalized = accessor.get("normalized").0.as_bool() == Some(true);
        if let Some(full_scale) = Component::of(accessor)?.full_scale.filter(|_| normalized) {
            self.numbers.iter_mut().for_each(|number| *number = (*number / full_scale).max(-1.0));
        }
        Ok(self)
    }

    pub fn finite(self) -> Result<Self> {
        if self.numbers.iter().all(|number| number.is_finite()) {
            Ok(self)
        } else {
            Err(damaged!("accessor {} holds numbers that are not finite", self.index))
        }
    }
}

#[derive(Clone, Copy)]
struct Component {
    bytes: usize,
    decode: fn(&[u8]) -> f64,
    /// What a normalised integer is divided by.
    full_scale: Option<f64>,
}

impl Component {
    fn of(owner: Json) -> Result<Self> {
        type Decode = fn(&[u8]) -> f64;
        let (bytes, decode, full_scale): (_, Decode, _) = match owner.required("componentType")? {
            5120 => (1, |b| b[0].cast_signed().into(), Some(127.0)),
            5121 => (1, |b| b[0].into(), Some(255.0)),
            5122 => (2, |b| i16::from_le_bytes([b[0], b[1]]).into(), Some(32767.0)),
            5123 => (2, |b| u16::from_le_bytes([b[0], b[1]]).into(), Some(65535.0)),
            5125 => (4, |b| u32::from_le_bytes([b[0], b[1], b[2], b[3]]).into(), None),
            5126 => (4, |b| f32::from_le_bytes([b[0], b[1], b[2], b[3]]).into(), None),
            other => return Err(damaged!("{other} is not a component type")),
        };
        Ok(Self { bytes, decode, full_scale })
    }
}

impl Source<'_> {
    pub(super) fn accessor(&self, index: usize) -> Result<Elements> {
        let accessor = self.entry("accessors", index)?;
        let width = match accessor.get("type").text() {
            "SCALAR" => 1,
            "VEC2" => 2,
            "VEC3" => 3,
            "VEC4" => 4,
            "MAT4" => 16,
            other => return Err(damaged!("accessor {index} has the unusable type \"{other}\"")),
        };
        let run = Run { index, component: Component::of(accessor)?, width };
        let count = accessor.required("count")?;
        let mut numbers = if accessor.get("bufferView").exists() {
            self.decode(run, accessor, count)?
        } else {
            self.allow(
                count.saturating_mul(width * (COST_OF_A_ZERO - 1)),
                format_args!("accessor {index}"),
            )?;
            vec![0.0; self.reserve(run, count)?]
        };
        if accessor.get("sparse").exists() {
            self.substitute(run, accessor.get("sparse"), &mut numbers)?;
        }
        Elements { index, width, numbers }.normalized(accessor)
    }

    fn substitute(&self, run: Run, sparse: Json, numbers: &mut [f64]) -> Result<()> {
        let (count, indices) = (sparse.required("count")?, sparse.get("indices"));
        let places = Run { component: Component::of(indices)?, width: 1, ..run };
        let places = self.decode(places, indices, count)?;
        let values = self.decode(run, sparse.get("values"), count)?;
        for (&place, value) in places.iter().zip(values.chunks_exact(run.width)) {
            let element = numbers.chunks_exact_mut(run.width).nth(place as usize);
            element
                .ok_or_else(|| damaged!("sparse accessor {} has no element {place}", run.index))?
                .copy_from_slice(value);
        }
        Ok(())
    }

    /// Reads `count` elements from where `place`'s buffer view and offset say.
    fn decode(&self, run: Run, place: Json, count: usize) -> Result<Vec<f64>> {
        let Run { index, component, width } = run;
        let (view, stride) = self.view(place.required("bufferView")?)?;
        let size = component.bytes * width;
        let stride = stride.unwrap_or(size);
        if stride < size {
            return Err(damaged!("accessor {index}'s stride is less than its elements' size"));
        }
        let bytes = view.at_most(place.optional("byteOffset")?.unwrap_or(0), usize::MAX);
        let available = bytes.len().checked_sub(size).map_or(0, |rest| rest / stride + 1);
        if count > available {
            return Err(damaged!("accessor {index} has data for {available} of {count} elements"));
        }
        let mut numbers = Vec::with_capacity(self.reserve(run, count)?);
        let used = bytes.at_most(0, count.saturating_mul(stride));
        // A wide stride makes few numbers of much reading.
        self.allow(used.len() / 16, format_args!("accessor {index}"))?;
        for element in used.read()?.chunks(stride).take(count) {
            numbers.extend(element[..size].chunks_exact(component.bytes).map(component.decode));
        }
        Ok(numbers)
    }

    /// Counts elements against the file's allowance, and returns how many numbers they are.
    fn reserve(&self, run: Run, count: usize) -> Result<usize> {
        VERTICES.check(count.saturating_mul(run.width.div_ceil(4)))?;
        let numbers = self.spend(count * run.width, format_args!("accessor {}", run.index))?;
        crate::memory::check(numbers * size_of::<f64>()).map(|()| numbers)
    }
}

/// The shape of one accessor's elements.
#[derive(Clone, Copy)]
struct Run {
    index: usize,
    component: Component,
    width: usize,
}
