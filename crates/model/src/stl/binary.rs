//! Binary STL: 80 bytes of header, a count, and a record for each triangle.

use glam::Vec3;

use crate::{
    Cause, Model,
    error::damaged,
    facets::{Corner, Facet, Part},
    limits::{Limit, TRIANGLES},
};

const HEADER: usize = 80;
/// Bytes: a normal, three corners and two spare.
const RECORD: usize = 50;

/// Whether a file of `length` bytes that starts so is as long as its count says.
pub(crate) fn has_declared_length(start: &[u8], length: usize) -> bool {
    let body = length.saturating_sub(HEADER + size_of::<u32>());
    split(start).is_some_and(|(count, _)| count.checked_mul(RECORD) == Some(body) && count > 0)
}

/// Refuses a file of `length` bytes by its start, if it is binary STL and holds too many triangles.
/// Text in the count's place always declares more than a file can hold.
pub(crate) fn check(start: &[u8], length: usize, is_named_stl: bool) -> Result<(), Limit> {
    let Some((declared, _)) = split(start) else { return Ok(()) };
    let body = length.saturating_sub(HEADER + size_of::<u32>());
    let count = count(declared, body);
    let held = body / RECORD;
    let is_exact = declared.checked_mul(RECORD) == Some(body);
    if is_exact || is_named_stl && count <= held { TRIANGLES.check(count) } else { Ok(()) }
}

/// Exporters that stream their output cannot go back to fill in the count.
fn count(declared: usize, body_length: usize) -> usize {
    if declared == 0 && body_length.is_multiple_of(RECORD) {
        body_length / RECORD
    } else {
        declared
    }
}

pub(crate) fn read(bytes: &[u8]) -> Result<Model, Cause> {
    let (declared, body) =
        split(bytes).ok_or_else(|| damaged!("it is cut short after {} bytes", bytes.len()))?;
    let records = body.as_chunks::<RECORD>().0;
    let held = records.len();
    if held < declared {
        return Err(damaged!("it declares {declared} triangles, but is cut short after {held}"));
    }
    let count = count(declared, body.len());
    TRIANGLES.check(count)?;
    crate::memory::check(count * size_of::<Facet>())?;
    let surplus = &body[count * RECORD..];
    let mut warnings = Vec::new();
    if surplus.len() >= RECORD && surplus.iter().any(|&byte| byte != 0) {
        let length = surplus.len();
        warnings.push(format!("{length} bytes after the {count} declared triangles are left out."));
    }
    let facets = (1..).zip(&records[..count]).map(|(number, record)| {
        facet(record).ok_or_else(|| damaged!("triangle {number} has a corner that is not finite"))
    });
    let solid = Part { name: String::new(), facets: facets.collect::<Result<_, _>>()? };
    super::model(vec![solid], warnings)
}

/// The declared count, and the bytes after it.
fn split(bytes: &[u8]) -> Option<(usize, &[u8])> {
    let (count, body) = bytes.get(HEADER..)?.split_first_chunk()?;
    Some((u32::from_le_bytes(*count) as usize, body))
}

fn facet(record: &[u8; RECORD]) -> Option<Facet> {
    let numbers = record.as_chunks().0;
    let vector =
        |first: usize| Vec3::from([0, 1, 2].map(|i| f32::from_le_bytes(numbers[first + i])));
    let corners = [3, 6, 9].map(|first| Corner::at(vector(first)));
    corners.iter().all(|it| it.position.is_finite()).then_some(Facet { corners, material: None })
}
