//! glTF 2.0, which is also what VRM files are.
//!
//! It is read through the `gltf` crate's types, without that crate's validation, which refuses files that
//! other tools open. Every index, stride and count is therefore checked here.
//!
//! It is written as JSON, since an export keeps all of the artist's file, and those types would drop
//! a morph target's colours and texture coordinates and refuse a channel of `KHR_animation_pointer`.

mod accessor;
mod animation;
mod combine;
mod container;
mod copy;
mod declared;
mod document;
mod draco;
mod instances;
mod json;
mod material;
mod mesh;
mod meshopt;
mod nodes;
mod resource;
mod typed;
mod write;

use std::cell::{Cell, OnceCell, RefCell};

pub use self::document::Document;
use self::{container::Container, json::Json};
use crate::{
    Blob, Cause, Model,
    error::damaged,
    files::Folder,
    limits::{KEYS, MODEL_BYTES, NUMBERS, TRIANGLES, Tally},
};

type Result<T> = std::result::Result<T, Cause>;

/// How many numbers may be decoded for each byte of input. Primitives can share an accessor, so an
/// honest file needs more than one; the limit keeps a tiny file from filling the memory.
const NUMBERS_PER_BYTE: usize = 256;

/// A file that is being read.
struct Source<'a> {
    root: Json<'a>,
    container: &'a Container,
    /// What relative URIs start from, if the model came from a file.
    folder: Option<Folder<'a>>,
    /// Each is opened when it is first needed.
    buffers: Vec<OnceCell<Result<Blob>>>,
    /// The compressed buffer views, each decoded when it is first needed.
    views: Vec<OnceCell<Result<Blob>>>,
    numbers_left: Cell<usize>,
    /// What has been decoded so far. The bytes are meshopt's.
    numbers: Tally,
    bytes: Tally,
    triangles: Tally,
    keys: Tally,
    warnings: RefCell<Vec<String>>,
}

pub(crate) fn read(file: &Blob, folder: Option<Folder<'_>>) -> Result<Model> {
    let container = container::open(file)?;
    let source = Source::new(&container, folder);
    source.check_lists()?;
    source.warn_of_extensions();
    let mut model = Model::default();
    let layouts = material::read(&source, &mut model);
    let kept = nodes::read(&source, &mut model, &layouts)?;
    model.animations = animation::read(&source, &kept);
    model.warnings = source.warnings.into_inner();
    Ok(model)
}

impl<'a> Source<'a> {
    fn new(container: &'a Container, folder: Option<Folder<'a>>) -> Self {
        let root = Json(&container.json);
        Self {
            root,
            container,
            folder,
            buffers: root.get("buffers").items().map(|_| OnceCell::new()).collect(),
            views: root.get("bufferViews").items().map(|_| OnceCell::new()).collect(),
            numbers_left: Cell::new(container.length.saturating_mul(NUMBERS_PER_BYTE)),
            numbers: Tally::new(NUMBERS),
            bytes: Tally::new(MODEL_BYTES),
            triangles: Tally::new(TRIANGLES),
            keys: Tally::new(KEYS),
            warnings: RefCell::default(),
        }
    }

    /// An entry of one of the top-level lists.
    fn entry(&self, list: &str, index: usize) -> Result<Json<'a>> {
        self.root.get(list).item(index).ok_or_else(|| {
            damaged!("it refers to entry {index} of \"{list}\", which does not exist")
        })
    }

    fn parse<T: typed::Listed>(&self, index: usize) -> Result<T> {
        typed::parse(self.entry(T::LIST, index)?)
    }

    fn warn(&self, warning: String) {
        crate::error::warn(&mut self.warnings.borrow_mut(), warning);
    }

    /// Counts numbers that are about to be decoded against the file's allowance and the limit.
    fn spend(&self, numbers: usize, owner: impl std::fmt::Display) -> Result<usize> {
        self.allow(numbers, owner)?;
        self.numbers.add(numbers)?;
        Ok(numbers)
    }

    fn allow(&self, numbers: usize, owner: impl std::fmt::Display) -> Result<()> {
        let left = self.numbers_left.get().checked_sub(numbers);
        let left =
            left.ok_or_else(|| damaged!("{owner} declares far more data than the file holds"));
        self.numbers_left.set(left?);
        Ok(())
    }

    fn warn_of_extensions(&self) {
        const READ: [&str; 9] = [
            nodes::INSTANCING,
            nodes::VISIBILITY,
            "KHR_draco_mesh_compression",
            "KHR_mesh_quantization",
            "KHR_texture_transform",
            "KHR_materials_pbrSpecularGlossiness",
            "KHR_materials_unlit",
            "EXT_texture_webp",
            // Each of its pictures gets a warning of its own.
            "KHR_texture_basisu",
        ];
        for name in self.root.get("extensionsRequired").items().map(Json::text) {
            if !READ.contains(&name) && !meshopt::EXTENSIONS.contains(&name) {
                self.warn(format!("The extension {name} is exported, and not shown here."));
            }
        }
    }
}
