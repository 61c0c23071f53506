//! Decodes a buffer view that `EXT_meshopt_compression` or `KHR_meshopt_compression` holds.

use optimesh::{indexcodec, vertexcodec, vertexfilter};

use super::{Result, Source, json::Json, typed::parse};
use crate::error::damaged;

pub(super) const EXTENSIONS: [&str; 2] = ["EXT_meshopt_compression", "KHR_meshopt_compression"];

/// At best, two bits stand for one byte of each of a block's 256 vertices.
const MAX_EXPANSION: usize = 1024;

/// The bytes of buffer view `index`, whose extension is `json`.
pub(super) fn decode(source: &Source, index: usize, json: Json) -> Result<Vec<u8>> {
    let packed = source.slice(index, &parse(json)?)?;
    let packed = &*packed.read()?;
    let count = json.required("count")?;
    let stride = json.required("byteStride")?;
    let mode = json.get("mode").text();
    let filter = json.get("filter").text();
    // The decoders take these rules for granted.
    let is_allowed = match (mode, filter) {
        ("ATTRIBUTES", "" | "NONE" | "EXPONENTIAL") => {
            stride % 4 == 0 && (4..=256).contains(&stride)
        }
        ("ATTRIBUTES", "OCTAHEDRAL" | "COLOR") => stride == 4 || stride == 8,
        ("ATTRIBUTES", "QUATERNION") => stride == 8,
        ("TRIANGLES", "" | "NONE") => (stride == 2 || stride == 4) && count % 3 == 0,
        ("INDICES", "" | "NONE") => stride == 2 || stride == 4,
        _ => false,
    };
    if !is_allowed {
        return Err(damaged!(
            "buffer view {index}'s meshopt mode, filter, stride and count do not go together"
        ));
    }
    let length = count.saturating_mul(stride);
    if length > packed.len().saturating_mul(MAX_EXPANSION) {
        return Err(damaged!("buffer view {index} declares far more data than the file holds"));
    }
    source.spend(length / 4, format_args!("buffer view {index}"))?;
    source.bytes.add(length)?;
    let mut bytes = crate::memory::buffer(length)?;
    bytes.resize(length, 0);
    let decoded = if mode == "ATTRIBUTES" {
        vertexcodec::decode_vertex_buffer(&mut bytes, count, stride, packed).is_ok()
    } else {
        decode_indices(&mut bytes, stride, mode == "TRIANGLES", packed)
    };
    if !decoded {
        return Err(damaged!("the meshopt data in buffer view {index} is invalid"));
    }
    unfilter(&mut bytes, filter, stride);
    Ok(bytes)
}

fn decode_indices(bytes: &mut [u8], stride: usize, as_triangles: bool, packed: &[u8]) -> bool {
    let mut indices = vec![0u32; bytes.len() / stride];
    let decoded = match as_triangles {
        true => indexcodec::decode_index_buffer(&mut indices, packed),
        false => indexcodec::decode_index_sequence(&mut indices, packed),
    };
    for (place, index) in bytes.chunks_exact_mut(stride).zip(indices) {
        place.copy_from_slice(&index.to_le_bytes()[..stride]);
    }
    decoded.is_ok()
}

fn unfilter(bytes: &mut [u8], filter: &str, stride: usize) {
    macro_rules! as_words {
        ($word:ty, $decode:ident) => {{
            let places = bytes.as_chunks_mut().0;
            let mut words: Vec<$word> = places.iter().map(|&b| <$word>::from_le_bytes(b)).collect();
            vertexfilter::$decode(&mut words);
            places.iter_mut().zip(words).for_each(|(place, word)| *place = word.to_le_bytes());
        }};
    }
    match (filter, stride) {
        ("OCTAHEDRAL", 4) => as_words!(i8, decode_filter_oct8),
        ("OCTAHEDRAL", _) => as_words!(i16, decode_filter_oct16),
        ("QUATERNION", _) => as_words!(i16, decode_filter_quat),
        ("EXPONENTIAL", _) => as_words!(u32, decode_filter_exp),
        ("COLOR", 4) => vertexfilter::decode_filter_color8(bytes),
        ("COLOR", _) => as_words!(u16, decode_filter_color16),
        _ => {}
    }
}
