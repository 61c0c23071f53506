//! Bytes that the JSON refers to: buffers, their views, data URIs and files beside the model.

use base64::{Engine, engine::general_purpose::STANDARD_NO_PAD};
use gltf::json::{Image, buffer::View};
use percent_encoding::percent_decode_str;

use super::{NUMBERS_PER_BYTE, Result, Source, meshopt, typed::extension};
use crate::{Blob, Cause, error::damaged, limits::shortened};

impl Source<'_> {
    /// A buffer view's bytes and its stride.
    pub(super) fn view(&self, index: usize) -> Result<(Blob, Option<usize>)> {
        let view: View = self.parse(index)?;
        let others = view.extensions.as_ref().map(|extensions| &extensions.others);
        let mut packed = meshopt::EXTENSIONS.into_iter().map(|name| extension(others, name));
        let bytes = match packed.find(|extension| extension.exists()) {
            None => self.slice(index, &view)?,
            Some(packed) => self.views[index]
                .get_or_init(|| meshopt::decode(self, index, packed).map(Blob::from))
                .clone()?,
        };
        Ok((bytes, view.byte_stride.map(|stride| stride.0).filter(|&stride| stride > 0)))
    }

    /// The part of a buffer that `place`, which belongs to buffer view `index`, refers to.
    pub(super) fn slice(&self, index: usize, place: &View) -> Result<Blob> {
        let buffer = self.buffer(place.buffer.value())?;
        let offset = place.byte_offset.unwrap_or_default();
        buffer.slice(offset.0 as usize, place.byte_length.0 as usize).ok_or_else(|| {
            damaged!("buffer view {index} runs past the {} bytes of its buffer", buffer.len())
        })
    }

    fn buffer(&self, index: usize) -> Result<Blob> {
        let uri = self.entry("buffers", index)?.get("uri").text();
        if uri.is_empty() {
            let binary = self.container.binary.clone().filter(|_| index == 0);
            return binary.ok_or_else(|| damaged!("buffer {index} has no data"));
        }
        let loaded = self.buffers[index].get_or_init(|| {
            let bytes = self.fetch("buffers", index)?;
            let more = bytes.len().saturating_mul(NUMBERS_PER_BYTE);
            self.numbers_left.update(|left| left.saturating_add(more));
            Ok(bytes)
        });
        loaded.clone()
    }

    /// An image's file.
    pub(super) fn image_bytes(&self, index: usize) -> Result<Blob> {
        match self.parse::<Image>(index)?.buffer_view {
            Some(view) => Ok(self.view(view.value())?.0),
            None => self.fetch("images", index),
        }
    }

    /// The content of an entry's data URI or local file. Nothing is ever downloaded.
    fn fetch(&self, list: &'static str, index: usize) -> Result<Blob> {
        if let Some(data) = self.container.data.get(&(list, index)) {
            return Ok(data.clone());
        }
        let uri = self.entry(list, index)?.get("uri").text();
        if uri.get(..5).is_some_and(|scheme| scheme.eq_ignore_ascii_case("data:")) {
            return decode_data(uri)
                .map(Blob::from)
                .ok_or_else(|| damaged!("a data URI is not valid base64"));
        }
        let fail =
            |reason: &str| Cause::Resource { uri: shortened(uri).into(), reason: reason.into() };
        if uri.contains("://") && !uri.starts_with("file:") {
            return Err(fail("URLs are not fetched; put the file beside the model"));
        }
        let folder = self.folder.ok_or_else(|| fail("the model is not in a folder"))?;
        let path = folder.locate(uri).ok_or_else(|| fail("there is no such file"))?;
        folder.open(&path).map_err(|cause| fail(&cause.to_string()))
    }
}

fn decode_data(uri: &str) -> Option<Vec<u8>> {
    let (header, data) = uri.split_once(',')?;
    let mut bytes: Vec<u8> = percent_decode_str(data).collect();
    if !header.to_ascii_lowercase().ends_with(";base64") {
        return Some(bytes);
    }
    bytes.retain(|&byte| byte != b'=' && !byte.is_ascii_whitespace());
    STANDARD_NO_PAD.decode(bytes).ok()
}
