//! One export, from its settings to the disk.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use gripwright_authoring::{GripTools, add_behaviors, compile_for, load};
use gripwright_library::{Library, Prop, Rig, json_text, write_atomically};
use gripwright_runtime::{Id, internal::PackData};

use crate::{
    BakedLibrary, Changes, ExportError, File, Folder, Format, fbx,
    format::{has_extension, is_named_as_a_model},
    gltf, godot, json,
    overwrite_guard::{Inputs, inputs, may_replace},
    owner::Owner,
    unity, web,
};

/// What an author chooses.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Settings {
    pub format: Format,
    /// A file or a folder, as [`Format::is_folder`] says.
    pub output: PathBuf,
    /// For a format that holds one rig. The default is the library's first.
    pub rig: Option<Id>,
    /// Whether the props' models go with it, where [`Format::takes_props`].
    pub with_props: bool,
    /// Whether JSON names the joints as WebXR does.
    pub webxr: bool,
    /// Whether JSON gets its schema beside it.
    pub with_schema: bool,
}

pub struct Export<'a> {
    pub library: &'a Library,
    /// The library's file, if it has one.
    pub path: Option<&'a Path>,
    pub tools: &'a GripTools,
    pub settings: &'a Settings,
    /// Whether the first rig's grips are refitted, as every other rig's are. If not, it plays them
    /// as the editor shows them.
    pub refits_first: bool,
}

/// An export that is made and not yet written.
pub struct Prepared {
    contents: Contents,
    /// The files that it was made from, and must not replace.
    inputs: Inputs,
    warnings: Vec<String>,
}

enum Contents {
    /// What the user asked for comes last.
    Files(Vec<(PathBuf, Vec<u8>)>),
    Folder(Folder, Vec<File>),
}

impl Export<'_> {
    /// The same input always gives the same bytes.
    pub fn prepare(&self) -> Result<Prepared, ExportError> {
        let Settings { format, output, .. } = self.settings;
        if format.is_folder(output) && is_named_as_a_model(output) && !output.is_dir() {
            return Err(ExportError::NotAFolder { path: output.clone(), format: *format });
        }
        let contents = self.contents()?;
        let mut warnings = Vec::new();
        match &contents {
            Contents::Folder(folder, _) => warnings = self.warnings(folder),
            Contents::Files(files) => files.iter().try_for_each(|(path, _)| {
                may_replace(self.library, self.path, &self.tools.models, path)
            })?,
        }
        Ok(Prepared { contents, inputs: inputs(self.library, self.path), warnings })
    }

    /// The destination, if it is this library's or nobody's.
    fn folder(&self, rig: &Rig) -> Result<Folder, ExportError> {
        let Settings { format, output, .. } = self.settings;
        let owner = self.path.map(|path| Owner::of(self.library, path, output));
        let origin = format!("{}\n{}", owner.as_ref().map_or("", |owner| &owner.id), rig.id);
        let mut folder = Folder::open(output, *format, &origin)?;
        if let Some(previous) = folder.owner() {
            previous.admits(self.library, self.path, &folder)?;
        }
        if let Some((path, owner)) =
            self.path.zip(owner.as_ref()).filter(|_| folder.is_new() && *format != Format::Gltf)
        {
            let is_twins = |other: &Folder| {
                other.owner().is_some_and(|owner| owner.twin(self.library, path, other).is_some())
            };
            if folder.sharing_ids().iter().any(is_twins) {
                let place = output.file_name().unwrap_or_default().to_string_lossy();
                folder =
                    Folder::open(output, *format, &format!("{origin}\n{place}\n{:?}", owner.path))?;
            }
        }
        folder.pass_to(owner);
        Ok(folder)
    }

    fn warnings(&self, folder: &Folder) -> Vec<String> {
        let mut warnings = Vec::new();
        if self.settings.format == Format::GodotAddon
            && let Some(other) = folder.other_in_godot_project()
        {
            warnings.push(format!("a Godot project can load only one copy of the addon, and {} has another: remove one of them", other.display()));
        }
        let had_model = |prop: &Arc<Prop>| folder.has(&gltf::model_key(prop));
        if !self.settings.with_props
            && !self.settings.format.has_props()
            && self.library.props.iter().any(had_model)
        {
            warnings.push(
                "the props' models are removed from the folder: the previous export wrote them, and this one is without --with-props (\"Write the props' models too\")".into(),
            );
        }
        warnings
    }

    fn contents(&self) -> Result<Contents, ExportError> {
        let Settings { format, output, .. } = self.settings;
        let file = |bytes| Contents::Files(vec![(output.clone(), bytes)]);
        match format {
            Format::Pack => {
                let data = self.compile_whole()?;
                load(&data)?;
                return Ok(file(data.to_bytes()));
            }
            Format::Json => return self.json(),
            _ => {}
        }
        let rig = self.rig()?;
        let pack = load(&self.compile(std::slice::from_ref(rig))?)?;
        let played = BakedLibrary::new(self.library, &self.tools.models, pack, rig)?;
        if !format.is_folder(output) {
            return Ok(file(gltf::one_file(&played, has_extension(output, "glb"))?));
        }
        let folder = self.folder(rig)?;
        let files = match format {
            Format::Godot => godot::files(&played, &folder, self.settings.with_props),
            Format::GodotAddon => godot::addon_files(&played, &folder, output),
            Format::Unity => unity::files(&played, &folder),
            Format::Web => web::files(&played),
            Format::Fbx => fbx::files(&played),
            Format::Gltf => gltf::files(&played, self.settings.with_props),
            Format::Pack | Format::Json => unreachable!("each is one file, and has returned above"),
        }?;
        Ok(Contents::Folder(folder, files))
    }

    /// It is made from the pack as it is read back, and so holds what a game's runtime would play.
    fn json(&self) -> Result<Contents, ExportError> {
        let Settings { output, webxr, with_schema, .. } = self.settings;
        let library = self.library;
        let pack = load(&self.compile_whole()?)?;
        let models = &self.tools.models;
        let baked = webxr
            .then(|| BakedLibrary::new(library, models, pack.clone(), self.rig()?))
            .transpose()?;
        let mut document = json::Document::of(&pack, library, models, baked.as_ref())?;
        let unwritable = |error: serde_json::Error| ExportError::writing(output)(error.into());
        let mut files = Vec::new();
        if *with_schema {
            document.schema = Some(json::SCHEMA_FILE);
            let schema = json_text(&json::schema()).map_err(unwritable)?;
            files.push((output.with_file_name(json::SCHEMA_FILE), schema.into()));
        }
        files.push((output.clone(), json_text(&document).map_err(unwritable)?.into()));
        Ok(Contents::Files(files))
    }

    fn rig(&self) -> Result<&Rig, ExportError> {
        let Some(id) = self.settings.rig else { return Ok(self.library.rig()) };
        self.library.rigs.iter().find(|rig| rig.id == id).ok_or(ExportError::NoRig(id))
    }

    /// With every rig, and the behaviours and characters.
    fn compile_whole(&self) -> Result<PackData, ExportError> {
        let mut data = self.compile(&self.library.rigs)?;
        add_behaviors(&mut data, self.library, &self.tools.models)?;
        Ok(data)
    }

    fn compile(&self, rigs: &[Rig]) -> Result<PackData, ExportError> {
        let refits = |rig: &Rig| self.refits_first || rig.id != self.library.rig().id;
        Ok(compile_for(self.library, self.tools, rigs, refits)?)
    }
}

impl Prepared {
    /// Writes all of it, or leaves the previous export as it was. A file that would not change is not
    /// touched, so that no engine imports it again.
    pub fn write(self) -> Result<Changes, ExportError> {
        match self.contents {
            Contents::Folder(folder, files) => {
                Ok(Changes { warnings: self.warnings, ..folder.write(&files, &self.inputs)? })
            }
            Contents::Files(files) => {
                let mut changes = Changes::default();
                for (path, bytes) in files {
                    if path.is_file() && std::fs::read(&path).is_ok_and(|present| present == bytes)
                    {
                        changes.unchanged += 1;
                    } else {
                        write_atomically(&path, &bytes).map_err(ExportError::writing(&path))?;
                        changes.written += 1;
                    }
                }
                Ok(changes)
            }
        }
    }
}
