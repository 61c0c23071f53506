//! An OBJ file's materials, from its MTL files. Only naming too many files stops a model from loading.

use std::{
    collections::{HashMap, HashSet},
    error::Error,
    path::PathBuf,
    sync::Arc,
};

use glam::{Vec2, Vec3};

use super::statement::{Statement, statements};
use crate::{
    Alpha, Cause, Image, Material, Model,
    error::warn,
    facets::Corner,
    files::Folder,
    limits::{MATERIALS, MTL_BYTES, MTL_FILES, PIXELS, Tally},
    text,
};

const NO_FOLDER: &str = "the model is not in a folder";
/// Each with the values that exporters write when the artist set nothing.
const UNREAD_NUMBERS: [(&str, &[f32], &str); 4] = [
    ("ni", &[1.0, 1.45, 1.5], "index of refraction"),
    ("ps", &[0.0], "sheen"),
    ("pc", &[0.0], "clear coat"),
    ("aniso", &[0.0], "anisotropy"),
];

pub(super) struct Materials {
    /// Holds the materials, their images and the warnings.
    model: Model,
    /// Each material's index, and how it places its texture.
    by_name: HashMap<String, (usize, Placement)>,
    chosen: Option<(usize, Placement)>,
    /// The material of faces that have vertex colours and no other.
    white: Option<usize>,
    libraries: HashSet<PathBuf>,
    library_is_missing: bool,
    /// What became of each texture file.
    images: HashMap<PathBuf, Option<usize>>,
    pixels: Tally,
}

impl Materials {
    /// Reads every library that an OBJ file names.
    pub fn read(obj: &str, folder: Option<Folder<'_>>) -> Result<Self, Cause> {
        let mut materials = Self {
            model: Model::default(),
            by_name: HashMap::new(),
            chosen: None,
            white: None,
            libraries: HashSet::new(),
            library_is_missing: false,
            images: HashMap::new(),
            pixels: Tally::new(PIXELS),
        };
        // Some exporters name the library again for each object.
        let mut seen = HashSet::new();
        let files = Tally::new(MTL_FILES);
        for statement in statements(obj).filter(|it| it.keyword() == "mtllib") {
            if !seen.insert(statement.name().to_owned()) {
                continue;
            }
            files.add(statement.words().count().max(1))?;
            // Spaces part several names, but exporters also leave them in a single one.
            let several = statement.words().all(|it| it.to_ascii_lowercase().ends_with(".mtl"))
                || find(folder, statement.name()).is_err()
                    && statement.words().all(|word| find(folder, word).is_ok());
            let names = if several { statement.words().collect() } else { vec![statement.name()] };
            for name in names {
                if let Err(why) =
                    find(folder, name).and_then(|path| materials.library(folder, path))
                {
                    materials.library_is_missing = true;
                    materials.warn(format!("The materials in \"{name}\" are left out: {why}."));
                }
            }
        }
        Ok(materials)
    }

    pub fn choose(&mut self, name: &str) {
        self.chosen = self.by_name.get(name).copied();
        let means_none = matches!(name, "" | "(null)" | "None" | "default");
        if self.chosen.is_none() && !self.library_is_missing && !means_none {
            self.warn(format!("The material \"{name}\" is not defined, so a plain one is used."));
        }
    }

    /// Places the chosen material's texture on a face, and returns the face's material.
    pub fn apply(&mut self, corners: &mut [Corner]) -> Option<usize> {
        let placement = self.chosen.map(|(_, placement)| placement).unwrap_or_default();
        for corner in corners.iter_mut() {
            corner.uv = corner.uv.map(|uv| placement.apply(uv));
        }
        if self.chosen.is_some() || corners.iter().all(|corner| corner.color.is_none()) {
            return self.chosen.map(|(material, _)| material);
        }
        Some(*self.white.get_or_insert_with(|| {
            self.model.materials.push(Material { base_color: [1.0; 4], ..Material::default() });
            self.model.materials.len() - 1
        }))
    }

    pub fn into_model(self) -> Model {
        self.model
    }

    fn warn(&mut self, warning: String) {
        warn(&mut self.model.warnings, warning);
    }

    fn library(&mut self, folder: Option<Folder<'_>>, path: PathBuf) -> Result<(), String> {
        if !self.libraries.insert(path.clone()) {
            return Ok(());
        }
        let folder = folder.ok_or(NO_FOLDER)?.beside(&path);
        let file = folder.open_within(&path, MTL_BYTES).map_err(|why| why.to_string())?;
        let bytes = file.read().map_err(|why| why.to_string())?;
        let text = text::decode(&bytes);
        let statements: Vec<Statement> = statements(text::unpadded(&text)).collect();
        let more = statements.iter().filter(|it| it.keyword() == "newmtl").count();
        MATERIALS.check(self.model.materials.len() + more).map_err(|why| why.to_string())?;
        let blocks = statements.chunk_by(|_, next| next.keyword() != "newmtl");
        for block in blocks.filter(|block| block[0].keyword() == "newmtl").map(Block) {
            let mut placement = Placement::default();
            let mut texture = None;
            if let Some(map) = block.get("map_kd") {
                let name;
                (placement, name) = Placement::split(map.name());
                texture = self.image(folder, name);
            }
            let material = block.material(texture);
            for map in block.unread_maps() {
                warn(
                    &mut self.model.unconverted,
                    format!("the {map} texture of {:?}", material.name),
                );
            }
            for (keyword, plain, what) in UNREAD_NUMBERS {
                if block.number(keyword).is_some_and(|number| !plain.contains(&number)) {
                    warn(&mut self.model.unconverted, format!("the {what} of {:?}", material.name));
                }
            }
            self.by_name.insert(material.name.clone(), (self.model.materials.len(), placement));
            self.model.materials.push(material);
        }
        Ok(())
    }

    fn image(&mut self, folder: Folder<'_>, name: &str) -> Option<usize> {
        let mut load = || -> Result<_, Box<dyn Error>> {
            let path = find(Some(folder), name)?;
            if let Some(&known) = self.images.get(&path) {
                return Ok(known);
            }
            let index = self.images.entry(path.clone()).or_default();
            self.model.images.push(Arc::new(Image::open(name, folder.open(&path)?, &self.pixels)?));
            *index = Some(self.model.images.len() - 1);
            Ok(*index)
        };
        load()
            .map_err(|why| self.warn(format!("The texture \"{name}\" is left out: {why}.")))
            .ok()?
    }
}

/// Archives often lose their folders, so a file that is not at its path may be beside the model.
fn find(folder: Option<Folder<'_>>, name: &str) -> Result<PathBuf, String> {
    let folder = folder.ok_or(NO_FOLDER)?;
    let name = name.trim_matches('"');
    let found = folder.locate(name).or_else(|| folder.locate(name.rsplit(['/', '\\']).next()?));
    found.ok_or_else(|| "there is no such file".to_owned())
}

/// A `newmtl` statement and those after it.
struct Block<'a>(&'a [Statement<'a>]);

impl Block<'_> {
    fn get(&self, keyword: &str) -> Option<&Statement<'_>> {
        self.0.iter().rfind(|statement| statement.keyword() == keyword)
    }

    fn unread_maps(&self) -> impl Iterator<Item = String> {
        let is_map = |keyword: &str| {
            keyword.starts_with("map_")
                || ["bump", "norm", "disp", "refl", "decal"].contains(&keyword)
        };
        self.0
            .iter()
            .map(Statement::keyword)
            .filter(move |keyword| is_map(keyword) && keyword != "map_kd")
    }

    fn number(&self, keyword: &str) -> Option<f32> {
        self.get(keyword)?.numbers().first().copied()
    }

    /// Linear, as Blender writes it. One number is a grey.
    fn color(&self, keyword: &str) -> Option<Vec3> {
        match self.get(keyword)?.numbers()[..] {
            [r, g, b, ..] => Some(Vec3::new(r, g, b).saturate()),
            [grey] => Some(Vec3::splat(grey).saturate()),
            _ => None,
        }
    }

    fn material(&self, base_color_texture: Option<usize>) -> Material {
        let plain = Material::default();
        // A texture takes the colour's place, and exporters then write grey or black for it.
        let color = (base_color_texture.map(|_| Vec3::ONE))
            .or(self.color("kd").filter(|&it| it != Vec3::ZERO || self.get("map_kd").is_none()))
            .unwrap_or(Vec3::from_slice(&plain.base_color));
        // Exporters disagree on which end is opaque, and nobody means a prop to be invisible.
        let opacity = self.number("d").or(self.number("tr").map(|clear| 1.0 - clear));
        let opacity = opacity.filter(|&opacity| opacity > 0.0).map_or(1.0, |it| it.min(1.0));
        let from_exponent = self.number("ns").map(|ns| 1.0 - (ns.max(0.0) / 1000.0).sqrt());
        // Without its mask the whole surface would glow.
        let emissive = self.color("ke").filter(|_| self.get("map_ke").is_none());
        Material {
            name: self.0[0].name().to_owned(),
            base_color: color.extend(opacity).to_array(),
            metallic: self.number("pm").unwrap_or(plain.metallic).clamp(0.0, 1.0),
            roughness: self
                .number("pr")
                .or(from_exponent)
                .unwrap_or(plain.roughness)
                .clamp(0.0, 1.0),
            emissive: emissive.unwrap_or_default().to_array(),
            alpha: match self.get("map_d").and(base_color_texture) {
                _ if opacity < 1.0 => Alpha::Blend,
                Some(_) => Alpha::Mask(0.5),
                None => Alpha::Opaque,
            },
            base_color_texture,
            ..plain
        }
    }
}

/// A texture's `-s` and `-o` options.
#[derive(Clone, Copy)]
struct Placement {
    scale: Vec2,
    offset: Vec2,
}

impl Default for Placement {
    fn default() -> Self {
        Self { scale: Vec2::ONE, offset: Vec2::ZERO }
    }
}

impl Placement {
    /// Parts a map's options from its file name, which may have spaces.
    fn split(mut rest: &str) -> (Self, &str) {
        fn first_word(text: &str) -> Option<(&str, &str)> {
            text.split_once(char::is_whitespace).map(|(word, rest)| (word, rest.trim_start()))
        }
        let mut placement = Self::default();
        while let Some((option, after)) = first_word(rest).filter(|(word, _)| word.starts_with('-'))
        {
            rest = after;
            let max = match option {
                "-s" | "-o" | "-t" => 3,
                "-mm" => 2,
                _ => 1,
            };
            for place in 0..max {
                let Some((word, after)) = first_word(rest) else { break };
                match (option, text::number(word)) {
                    ("-s", Some(number)) if place < 2 => placement.scale[place] = number,
                    ("-o", Some(number)) if place < 2 => placement.offset[place] = number,
                    (_, None) if place > 0 => break,
                    _ => {}
                }
                rest = after;
            }
        }
        (placement, rest)
    }

    /// V points up in OBJ, and down in a [`Model`].
    fn apply(self, uv: Vec2) -> Vec2 {
        let uv = uv * self.scale + self.offset;
        if uv.is_finite() { Vec2::new(uv.x, 1.0 - uv.y) } else { Vec2::ZERO }
    }
}
