//! FBX, binary and ASCII, through ufbx.
//!
//! Nodes keep their names, parents and own axes, since engine exports go by them. The file's
//! unit is multiplied into every length, and its up axis turns only the top nodes.

mod animation;
mod convert;
mod material;
mod mesh;
mod nodes;
mod texture;

use ufbx::{AllocatorOpts, ErrorType, LoadOpts, WarningType};

use crate::{
    Blob, Cause, Model,
    error::{damaged, warn},
    files::Folder,
    limits::{MATERIALS, MODEL_BYTES, NESTING, NODES},
};

pub(crate) const BINARY_SIGNATURE: &[u8] = b"Kaydara FBX Binary";

/// Whether a text starts as an ASCII FBX file does, after any comments.
pub(crate) fn is_in(text: &str) -> bool {
    let mut lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
    text.starts_with("; FBX")
        || lines.find(|line| !line.starts_with(';')).is_some_and(|it| it.starts_with("FBXHeader"))
}

/// `stem` is the file's name without its extension. `file` is where a binary file's `bytes` are.
pub(crate) fn read(
    bytes: &[u8],
    stem: &str,
    folder: Option<Folder<'_>>,
    file: Option<&Blob>,
) -> Result<Model, Cause> {
    let memory = Memory::for_file(bytes);
    let scene = ufbx::load_memory(bytes, options(memory)).map_err(|error| cause(&error))?;
    if scene.root_node.children.is_empty() {
        return Err(damaged!("it holds no objects"));
    }
    // One of the nodes is ufbx's own root.
    NODES.check(scene.nodes.len() - 1)?;
    MATERIALS.check(scene.materials.len())?;
    let mut model = Model::default();
    let layouts = material::read(
        &scene,
        texture::Textures::new(stem, folder, file.map(|file| (file, bytes))),
        &mut model,
    );
    let kept = nodes::read(&scene, &layouts, &mut model)?;
    animation::read(&scene, &kept, memory, &mut model);
    model.unconverted.extend((!scene.lights.is_empty()).then(|| "lights".into()));
    model.unconverted.extend((!scene.cameras.is_empty()).then(|| "cameras".into()));
    let mut properties = scene.nodes.iter().flat_map(|node| node.element.props.props.iter());
    let has_custom =
        properties.any(|property| property.flags.has_any(ufbx::PropFlags::USER_DEFINED));
    model.unconverted.extend(has_custom.then(|| "the objects' custom properties".into()));
    if !scene.nurbs_surfaces.is_empty() {
        warn(&mut model.warnings, "NURBS surfaces are left out; convert them to polygons.".into());
    }
    let refitted = |kind| matches!(kind, WarningType::IndexClamped | WarningType::TruncatedArray);
    if scene.metadata.warnings.iter().any(|warning| refitted(warning.type_)) {
        warn(&mut model.warnings, "A mesh's data is damaged, so it may look wrong.".into());
    }
    model.check()?;
    Ok(model)
}

/// The most bytes that ufbx may allocate, which keeps a tiny file from filling the memory.
#[derive(Clone, Copy)]
struct Memory(usize);

impl Memory {
    fn for_file(bytes: &[u8]) -> Self {
        Self(
            bytes
                .len()
                .saturating_mul(256)
                .saturating_add(64 << 20)
                .min(MODEL_BYTES.max.saturating_mul(4)),
        )
    }

    fn allocator(self) -> AllocatorOpts {
        AllocatorOpts { memory_limit: self.0, ..AllocatorOpts::default() }
    }
}

fn options(memory: Memory) -> LoadOpts<'static> {
    LoadOpts {
        temp_allocator: memory.allocator(),
        result_allocator: memory.allocator(),
        file_format: ufbx::FileFormat::Fbx,
        target_axes: ufbx::CoordinateAxes::right_handed_y_up(),
        target_unit_meters: 1.0,
        space_conversion: ufbx::SpaceConversion::ModifyGeometry,
        handedness_conversion_axis: ufbx::MirrorAxis::X,
        // A rigid finger turns about its pivot, so that is where its node must be.
        pivot_handling: ufbx::PivotHandling::AdjustToPivot,
        geometry_transform_handling: ufbx::GeometryTransformHandling::ModifyGeometry,
        // The fallback would put nodes between bones.
        inherit_mode_handling: ufbx::InheritModeHandling::CompensateNoFallback,
        node_depth_limit: NESTING.max as u32,
        generate_missing_normals: true,
        clean_skin_weights: true,
        use_blender_pbr_material: true,
        ..LoadOpts::default()
    }
}

fn cause(error: &ufbx::Error) -> Cause {
    match error.type_ {
        ErrorType::TruncatedFile | ErrorType::EmptyFile => damaged!("it is cut short"),
        ErrorType::MemoryLimit => damaged!("it declares far more data than it holds"),
        ErrorType::OutOfMemory => Cause::OutOfMemory,
        ErrorType::NodeDepthLimit => NESTING.into(),
        ErrorType::UnsupportedVersion => Cause::Format("a version of FBX that is not read"),
        ErrorType::Unknown => damaged!("it is cut short, or is not valid FBX"),
        _ => damaged!("it is not valid FBX ({})", error.description.to_lowercase()),
    }
}
