//! Decodes accessors of any component type, interleaved or sparse.

use gltf::json::{
    Accessor, Index,
    accessor::{ComponentType, GenericComponentType, IndexComponentType, Type, sparse::Sparse},
    buffer::View,
    validation::{
        Checked::{Invalid, Valid},
        USize64,
    },
};

use super::{NUMBERS_PER_BYTE, Result, Source};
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
    pub fn normalized(mut self, accessor: &Accessor) -> Result<Self> {
        let component = Component::of_accessor(accessor)?;
        if let Some(full_scale) = component.full_scale.filter(|_| accessor.normalized) {
            for number in &mut self.numbers {
                *number = (*number / full_scale).max(-1.0);
            }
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
    fn of_accessor(accessor: &Accessor) -> Result<Self> {
        match accessor.component_type {
            Valid(GenericComponentType(kind)) => Ok(Self::of(kind)),
            Invalid => Err(damaged!("an accessor's component type is not one of glTF's")),
        }
    }

    fn of(kind: ComponentType) -> Self {
        type Decode = fn(&[u8]) -> f64;
        let (bytes, decode, full_scale): (_, Decode, _) = match kind {
            ComponentType::I8 => (1, |b| b[0].cast_signed().into(), Some(127.0)),
            ComponentType::U8 => (1, |b| b[0].into(), Some(255.0)),
            ComponentType::I16 => (2, |b| i16::from_le_bytes([b[0], b[1]]).into(), Some(32767.0)),
            ComponentType::U16 => (2, |b| u16::from_le_bytes([b[0], b[1]]).into(), Some(65535.0)),
            ComponentType::U32 => {
                (4, |b| u32::from_le_bytes([b[0], b[1], b[2], b[3]]).into(), None)
            }
            ComponentType::F32 => {
                (4, |b| f32::from_le_bytes([b[0], b[1], b[2], b[3]]).into(), None)
            }
        };
        Self { bytes, decode, full_scale }
    }
}

impl Source<'_> {
    pub(super) fn accessor(&self, index: usize) -> Result<Elements> {
        let accessor: Accessor = self.parse(index)?;
        let width = match accessor.type_ {
            Valid(Type::Mat2 | Type::Mat3) | Invalid => {
                return Err(damaged!("accessor {index} has an unusable type"));
            }
            Valid(kind) => kind.multiplicity(),
        };
        let run = Run { index, component: Component::of_accessor(&accessor)?, width };
        let count = accessor.count.0 as usize;
        let mut numbers = if let Some(view) = accessor.buffer_view {
            self.decode(run, view, accessor.byte_offset.unwrap_or_default(), count)?
        } else {
            self.allow(
                count.saturating_mul(width * (COST_OF_A_ZERO - 1)),
                format_args!("accessor {index}"),
            )?;
            vec![0.0; self.reserve(run, count)?]
        };
        if let Some(sparse) = &accessor.sparse {
            self.substitute(run, sparse, &mut numbers)?;
        }
        Elements { index, width, numbers }.normalized(&accessor)
    }

    fn substitute(&self, run: Run, sparse: &Sparse, numbers: &mut [f64]) -> Result<()> {
        let Sparse { indices, values, .. } = sparse;
        let count = sparse.count.0 as usize;
        let Valid(IndexComponentType(kind)) = indices.component_type else {
            return Err(damaged!("sparse accessor {} has indices of an unusable type", run.index));
        };
        let places = Run { component: Component::of(kind), width: 1, ..run };
        let places = self.decode(places, indices.buffer_view, indices.byte_offset, count)?;
        let values = self.decode(run, values.buffer_view, values.byte_offset, count)?;
        for (&place, value) in places.iter().zip(values.chunks_exact(run.width)) {
            let element = numbers.chunks_exact_mut(run.width).nth(place as usize);
            element
                .ok_or_else(|| damaged!("sparse accessor {} has no element {place}", run.index))?
                .copy_from_slice(value);
        }
        Ok(())
    }

    fn decode(
        &self,
        run: Run,
        view: Index<View>,
        offset: USize64,
        count: usize,
    ) -> Result<Vec<f64>> {
        let Run { index, component, width } = run;
        let (view, stride) = self.view(view.value())?;
        let size = component.bytes * width;
        let stride = stride.unwrap_or(size);
        if stride < size {
            return Err(damaged!("accessor {index}'s stride is less than its elements' size"));
        }
        let bytes = view.at_most(offset.0 as usize, usize::MAX);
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
