//! Finds the pictures that materials use, in the file or near it.

use std::{collections::HashMap, error::Error, sync::Arc};

use crate::{
    Blob, Image,
    files::{Folder, local_file},
    limits::{PIXELS, Tally},
};

pub(super) struct Textures<'a> {
    /// The model's file name without its extension.
    stem: &'a str,
    folder: Option<Folder<'a>>,
    /// The model's file and its bytes, which embedded pictures are left in.
    file: Option<(&'a Blob, &'a [u8])>,
    pub images: Vec<Arc<Image>>,
    /// What became of each of the file's pictures.
    read: HashMap<(bool, u32), Result<usize, String>>,
    packed: HashMap<[Option<usize>; 2], usize>,
    pixels: Tally,
    /// About the current material.
    pub warnings: Vec<String>,
}

impl<'a> Textures<'a> {
    pub fn new(
        stem: &'a str,
        folder: Option<Folder<'a>>,
        file: Option<(&'a Blob, &'a [u8])>,
    ) -> Self {
        let (read, packed) = Default::default();
        Self {
            stem,
            folder,
            file,
            images: Vec::new(),
            read,
            packed,
            pixels: Tally::new(PIXELS),
            warnings: Vec::new(),
        }
    }

    pub fn image(&mut self, texture: &ufbx::Texture) -> Option<usize> {
        let index = if texture.has_file { texture.file_index } else { texture.element.typed_id };
        let key = (texture.has_file, index);
        let read = self.read.get(&key).cloned().unwrap_or_else(|| {
            let paths =
                [&texture.relative_filename, &texture.absolute_filename, &texture.element.name];
            let path = paths
                .into_iter()
                .find(|path| !matches!(file_name(path), "" | "."))
                .map_or("", |path| path);
            let loaded = self.load(&texture.content, path);
            let added = loaded.map(|image| self.add(image));
            added.map_err(|why| format!("The texture \"{}\" is left out: {why}.", file_name(path)))
        });
        self.read.insert(key, read.clone());
        read.map_err(|warning| self.warnings.push(warning)).ok()
    }

    /// glTF's one picture for both.
    pub fn packed(&mut self, metal: Option<usize>, rough: Option<usize>) -> Option<usize> {
        if let Some(&known) = self.packed.get(&[metal, rough]) {
            return Some(known);
        }
        let [blue, green] =
            [metal, rough].map(|index| index.map(|index| self.images[index].clone()));
        let image = Image::packed(blue, green)?;
        if let Err(why) = self.pixels.add(image.width as usize * image.height as usize) {
            self.warnings.push(format!("A roughness texture is left out: {why}."));
            return None;
        }
        let index = self.add(image);
        Some(*self.packed.entry([metal, rough]).or_insert(index))
    }

    fn add(&mut self, image: Image) -> usize {
        self.images.push(Arc::new(image));
        self.images.len() - 1
    }

    /// A path is often from the artist's machine, so the places where projects keep their textures
    /// are tried too. A network path is never followed.
    fn load(&self, embedded: &[u8], path: &str) -> Result<Image, Box<dyn Error>> {
        if !embedded.is_empty() {
            let in_file = self.file.and_then(|(file, bytes)| file.find(bytes, embedded));
            return Image::open(
                file_name(path),
                in_file.unwrap_or_else(|| embedded.to_vec().into()),
                &self.pixels,
            );
        }
        let folder = self.folder.ok_or("the model is not in a folder")?;
        let media = format!("{}.fbm", self.stem);
        let usual = [".", &media, "Textures", "../Textures", "Materials", "../Materials"];
        let elsewhere = usual.map(|place| format!("{place}/{}", file_name(path)));
        let mut spellings = [path].into_iter().chain(elsewhere.iter().map(String::as_str));
        let found = spellings.find_map(|path| folder.locate(path).filter(|it| !it.is_dir()));
        let found = found.or_else(|| local_file(path));
        let found = found.ok_or("there is no such file; put it beside the model")?;
        Image::open(file_name(path), folder.open(&found)?, &self.pixels)
    }
}

fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}
