//! Opens model files and tells their formats apart.

use std::{
    path::{Path, PathBuf},
    sync::{Mutex, PoisonError},
};

use crate::{
    Blob, Cause, GltfFile, Model, ModelError, fbx,
    files::{Folder, START, Sources, open_regular_file},
    gltf,
    limits::Limit,
    memory, obj, stl, text,
};

/// Files over this size that must be held whole are read one at a time, however many cores there are.
const LARGE_BYTES: usize = 16 << 20;
static READING_LARGE: Mutex<()> = Mutex::new(());

/// The file name extensions that [`Model::load`] reads, in lower case and without the dot.
pub const EXTENSIONS: &[&str] = &["glb", "gltf", "vrm", "fbx", "obj", "stl"];

/// How a file begins that Git LFS has not downloaded.
pub const LFS_POINTER_START: &str = "version https://git-lfs";

impl Model {
    /// Reads a model and the files that it refers to. Its content decides the format. The name
    /// only counts for a binary STL file of the wrong length, which nothing else identifies.
    ///
    /// OBJ and STL state neither units nor an up axis, so their numbers are kept as they are.
    pub fn load(path: &Path) -> Result<Self, ModelError> {
        Self::load_with_sources(path).0
    }

    /// Also gives the other files that the model refers to, found or not, so that they can be
    /// watched.
    pub fn load_with_sources(path: &Path) -> (Result<Self, ModelError>, Vec<PathBuf>) {
        memory::working_on(path.display());
        let sources = Sources::default();
        let folder = Folder::of(path, &sources);
        let allow = |length, start: &[u8]| stl::binary::check(start, length, is_named_stl(path));
        let model = (folder.open_if(path, allow))
            .and_then(|file| parse(&file, path, Some(folder)))
            .map_err(|cause| ModelError { file: path.display().to_string(), cause });
        (model, sources.asked.take())
    }

    /// Reads a model that needs no other file. `name` stands for the file's name.
    pub fn from_bytes(bytes: &[u8], name: &str) -> Result<Self, ModelError> {
        parse(&bytes.to_vec().into(), Path::new(name), None)
            .map_err(|cause| ModelError { file: name.to_owned(), cause })
    }
}

/// A regular file that is within a limit on bytes.
pub fn read_bytes(path: &Path, limit: Limit) -> Result<Vec<u8>, Cause> {
    Ok(open_regular_file(path, |length, _| limit.check(length))?.read()?.into_owned())
}

/// A text file, in any encoding that a model's text may have.
pub fn read_text(path: &Path, limit: Limit) -> Result<String, Cause> {
    Ok(text::unpadded(&text::decode(&read_bytes(path, limit)?)).to_owned())
}

fn parse(file: &Blob, name: &Path, folder: Option<Folder<'_>>) -> Result<Model, Cause> {
    let mut model = parse_by_content(file, name, folder)?;
    model.check_limits()?;
    model.omit_unseen();
    model.drop_warnings_of_unseen_materials();
    Ok(model)
}

fn parse_by_content(file: &Blob, name: &Path, folder: Option<Folder<'_>>) -> Result<Model, Cause> {
    let read_gltf = || {
        let path = folder.and_then(|_| std::path::absolute(name).ok());
        let gltf = Some(GltfFile { bytes: file.clone(), path });
        Ok(Model { gltf, ..gltf::read(file, folder)? })
    };
    let start = file.at_most(0, START);
    let start = start.read()?;
    // A binary STL file's header is free text, and may look like any other format's.
    let is_stl = stl::binary::has_declared_length(&start, file.len());
    if !is_stl && start.starts_with(b"glTF") {
        return read_gltf();
    }
    let _turn = (file.len() > LARGE_BYTES)
        .then(|| READING_LARGE.lock().unwrap_or_else(PoisonError::into_inner));
    let whole = file.read()?;
    let bytes = &*whole;
    if is_stl {
        return stl::binary::read(bytes);
    }
    let stem = name.file_stem().unwrap_or_default().to_string_lossy();
    if bytes.starts_with(fbx::BINARY_SIGNATURE) {
        return fbx::read(bytes, &stem, folder, Some(file));
    }
    let decoded = text::decode(bytes);
    let text = text::unpadded(&decoded);
    let start = text.trim_start();
    if let Some(format) = other_format(bytes).or_else(|| other_format(start.as_bytes())) {
        Err(Cause::Format(format))
    } else if start.starts_with(LFS_POINTER_START) {
        Err(Cause::LfsPointer)
    } else if start.starts_with('{') {
        drop(decoded);
        drop(whole);
        read_gltf()
    } else if fbx::is_in(start) {
        fbx::read(start.as_bytes(), &stem, folder, None)
    } else if stl::ascii::is_in(text) {
        stl::ascii::read(text)
    } else if obj::is_in(text) {
        obj::read(text, folder)
    } else if start.starts_with("solid") || is_named_stl(name) && bytes.contains(&0) {
        stl::binary::read(bytes)
    } else if start.is_empty() {
        Err(Cause::Format("empty"))
    } else {
        Err(Cause::Format("not a glTF, VRM, FBX, OBJ or STL file"))
    }
}

fn is_named_stl(name: &Path) -> bool {
    name.extension().is_some_and(|it| it.eq_ignore_ascii_case("stl"))
}

/// What people often hand in instead of a model that can be read.
fn other_format(bytes: &[u8]) -> Option<&'static str> {
    const SIGNATURES: [(&[u8], &str); 6] = [
        (b"BLENDER", "a Blender file"),
        (b"PK\x03\x04", "a zip archive"),
        (b"\x1f\x8b", "a gzip archive"),
        (b"<!DOCTYPE html", "a web page"),
        (b"<!doctype html", "a web page"),
        (b"\x89PNG", "a picture"),
    ];
    SIGNATURES.iter().find(|(signature, _)| bytes.starts_with(signature)).map(|(_, name)| *name)
}
