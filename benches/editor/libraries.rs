//! The libraries that are measured.

use std::{
    env, fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use gripwright_library::{Edit, Library, ModelRef, Prop};
use gripwright_runtime::Id;

use serde_json::json;

use super::{embedded, glb::Glb, repository};

const GRIPS_A_PROP: u32 = 4;
/// A larger library is only measured once it has been checked, and would take minutes to get there.
const DISTINCT_GRIPS: u32 = 1008;
/// Within the corpus.
const FULL_BODY: &str = "hands/gdquest-mannequiny/mannequiny.glb";
const FURTHER_RIGS: [&str; 2] =
    ["hands/webxr-generic/right.glb", "hands/godot-xr-tools/Hand_Nails_R.gltf"];
/// Sixty props with three 4K maps each.
pub const TEXTURED: &str = "textured";

pub fn folder() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("bench-editor")
}

pub fn path(name: &str) -> PathBuf {
    folder().join(format!("{name}.grips.json"))
}

/// `name` is `starter`, `one-prop`, `full-body`, `60-props`, `600-props`, [`TEXTURED`] or a number of grips.
pub fn write(name: &str) {
    let mut library = embedded::starter().unwrap();
    match name {
        "starter" => {}
        "one-prop" => {
            library.props.truncate(1);
            library.characters.clear();
        }
        "full-body" => put_on_full_body(&mut library),
        "60-props" => put_on_three_rigs(&mut library, 60),
        "600-props" => put_on_three_rigs(&mut library, 600),
        TEXTURED => add_textures(&mut library),
        grips => grow(&mut library, grips.parse().unwrap()),
    }
    fs::remove_file(path(name)).ok();
    library.save(&path(name)).unwrap();
}

fn add_rig(library: &mut Library, within_corpus: &str) {
    let corpus = env::var_os("GRIPWRIGHT_CORPUS").expect("GRIPWRIGHT_CORPUS names the corpus");
    let model = ModelRef::from_user(&Path::new(&corpus).join(within_corpus));
    let rig = embedded::tools().models.rigs_from(&[model]).unwrap().remove(0);
    library.apply(Edit::AddRig(rig)).unwrap();
}

fn put_on_full_body(library: &mut Library) {
    add_rig(library, FULL_BODY);
    library.apply(Edit::Remove(library.rig().id)).unwrap();
}

fn put_on_three_rigs(library: &mut Library, props: u32) {
    keep_only_copies(library, props, "models");
    for model in &FURTHER_RIGS {
        add_rig(library, model);
    }
}

fn keep_only_copies(library: &mut Library, props: u32, models: &str) {
    library.props = copies(library, props, 1, models);
    library.characters.clear();
    library.behaviors.clear();
    library.pointing = None;
}

fn add_textures(library: &mut Library) {
    keep_only_copies(library, 60, TEXTURED);
    let maps = [1, 2, 3].map(|seed| {
        let mut random = fastrand::Rng::with_seed(seed);
        let pixel = |x, y| image::Rgba([(x / 16) as u8, (y / 16) as u8, 250 + random.u8(..2), 255]);
        gripwright_render::png(&image::RgbaImage::from_fn(4096, 4096, pixel)).unwrap()
    });
    for prop in &library.props {
        let ModelRef::File(file) = &prop.model else { panic!("a copy has a file") };
        let mut model = Glb::parse(&fs::read(file).unwrap());
        let [colour, metal, normal] = maps.each_ref().map(|map| {
            let image = json!({ "bufferView": model.add_view(map), "mimeType": "image/png" });
            let texture = json!({ "source": model.push("images", image) });
            json!({ "index": model.push("textures", texture) })
        });
        let material = json!({
            "pbrMetallicRoughness": { "baseColorTexture": colour, "metallicRoughnessTexture": metal },
            "normalTexture": normal,
        });
        let material = model.push("materials", material);
        model.each_primitive(|model, primitive| {
            let positions = model.floats(&primitive["attributes"]["POSITION"]);
            let points = positions.as_chunks().0.iter();
            let places: Vec<f32> = points.flat_map(|[x, y, z]| [(x + z) * 4.0, y * 4.0]).collect();
            primitive["attributes"]["TEXCOORD_0"] = model.add_floats(&places, 2).into();
            primitive["material"] = material.into();
        });
        fs::write(file, model.bytes()).unwrap();
    }
}

fn grow(library: &mut Library, grips: u32) {
    let lacking = grips - library.grips().count() as u32;
    let added = copies(library, lacking, GRIPS_A_PROP, "models");
    library.props.extend(added);
}

/// Copies of the library's props, each with a model file of its own and copies of its first grip. They
/// differ by micrometres, so that no two of the first [`DISTINCT_GRIPS`] share an entry in the cache.
fn copies(library: &Library, grips: u32, grips_a_prop: u32, models: &str) -> Vec<Arc<Prop>> {
    let models = folder().join(models);
    fs::create_dir_all(&models).unwrap();
    let numbered = (0..grips.div_ceil(grips_a_prop)).zip(library.props.iter().cycle());
    let copy = |(number, original): (u32, &Arc<Prop>)| {
        let name = format!("{} {number}", original.name);
        let file = models.join(format!("{name}.glb"));
        fs::copy(repository(&format!("assets/{}.glb", original.model.stem())), &file).unwrap();
        let id = |index: u32| Id((number * (grips_a_prop + 1) + index).wrapping_mul(0x9e37_79b9));
        let copy = |index| {
            let mut grip = original.grips[0].clone();
            grip.name = format!("grip {index}");
            grip.id = id(index + 1);
            grip.grab_settings.reach += index as f32 * 1e-6;
            grip
        };
        Arc::new(Prop {
            id: id(0),
            name,
            model: ModelRef::File(file),
            scale: original.scale
                * (1.0 + (number % (DISTINCT_GRIPS / grips_a_prop)) as f32 * 2e-7),
            grips: (0..grips_a_prop.min(grips - number * grips_a_prop)).map(copy).collect(),
            ..Prop::clone(original)
        })
    };
    numbered.map(copy).collect()
}
