//! Our own models, and a small library.

use std::{
    path::{Path, PathBuf},
    sync::{Arc, LazyLock},
};

use fastrand::Rng;
use glam::{Quat, Vec3};
use gripwright_library::{AuthoredHold, Edit, Grip, Item, Library, ModelRef, Rig};
use gripwright_posing::PRESETS;
use gripwright_runtime::{Id, Side, internal::Rigid};

pub fn asset(name: &str) -> PathBuf {
    let assets = dunce::canonicalize(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../assets"));
    assets.expect("the assets").join(format!("{name}.glb"))
}

pub fn vector(random: &mut Rng) -> Vec3 {
    [(); 3].map(|()| random.f32() * 2.0 - 1.0).into()
}

pub fn placed(random: &mut Rng) -> AuthoredHold {
    let mut hand_pose =
        gripwright_library::AuthoredPose::from(PRESETS[random.usize(..PRESETS.len())].shape());
    hand_pose.contacts[1] = random.bool().then(|| vector(random));
    let prop_from_palm =
        Rigid::new(vector(random) * 0.1, Quat::from_scaled_axis(vector(random) * 1.8));
    AuthoredHold {
        hand_pose,
        prop_from_palm,
        anchor: Vec3::new(0.002, -0.03, -0.02),
        on_prop: [true, false, true, false, false],
        opposed: true,
    }
}

pub fn add(library: &mut Library, edit: Edit) -> Id {
    library.apply(edit).expect("an edit that fits").expect("a new id")
}

/// A library whose one prop has a grip for the right hand, and the ids of those two. Its ids are always
/// the same.
pub fn with_prop(model: ModelRef) -> (Library, Id, Id) {
    static EMPTY: LazyLock<Library> = LazyLock::new(|| Library::new(Rig::builtin()));
    let mut library = EMPTY.clone();
    let prop = Id(0x11);
    let grip = Id(0x12);
    add(&mut library, Edit::AddProp { name: "mug".into(), model, scale: 1.0 });
    Arc::make_mut(&mut library.props[0]).id = prop;
    let placed = placed(&mut Rng::with_seed(1));
    add(&mut library, Edit::AddGrip { prop, name: "handle".into(), side: Side::Right, placed });
    Arc::make_mut(&mut library.props[0]).grips[0].id = grip;
    (library, prop, grip)
}

pub fn sample() -> (Library, Id, Id) {
    with_prop(ModelRef::Builtin("mug@1".into()))
}

pub fn grip(library: &Library, id: Id) -> &Grip {
    let Some(Item::Grip(_, grip)) = library.item(id) else { panic!("no such grip") };
    grip
}

pub fn text_of(library: &Library) -> String {
    let folder = tempfile::tempdir().expect("a folder");
    let path = folder.path().join("a.grips.json");
    library.save(&path).expect("a saved library");
    std::fs::read_to_string(path).expect("its text")
}

/// The library as it is once it has been saved and opened.
pub fn reopened(library: &Library) -> Result<Library, String> {
    let folder = tempfile::tempdir().expect("a folder");
    let path = folder.path().join("a.grips.json");
    library.save(&path).and_then(|()| Library::open(&path)).map_err(|error| error.to_string())
}

/// Its text, with each id replaced by its place among the ids. Ids are random.
pub fn but_for_ids(library: &Library) -> String {
    let text = format!("{library:?}");
    let mut pieces = text.split("Id(");
    let mut ids = Vec::new();
    let start = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(start, |all, piece| {
        let (id, rest) = piece.split_once(')').unwrap_or(("", piece));
        ids.push(id);
        format!("{all}#{:?}{rest}", ids.iter().position(|seen| *seen == id))
    })
}
