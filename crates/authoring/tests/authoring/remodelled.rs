//! A grip whose prop is remodelled fails its check, and a refit gives back the same kind of hold.

use std::path::{Path, PathBuf};

use glam::{Quat, Vec3};
use gripwright_authoring::{AssetCache, ContactMetrics, Fault, GripTools};
use gripwright_fit::{GraspKind, Request};
use gripwright_library::{AuthoredHold, Edit, Item, Library, ModelRef, Tolerances};
use gripwright_model::{Model, Trs};
use gripwright_runtime::{Finger, Id, Side};

fn asset(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../../assets/{name}.glb"))
}

struct Bench {
    folder: tempfile::TempDir,
    tools: GripTools,
    library: Library,
    asset: &'static str,
    grip: Id,
}

impl Bench {
    fn new(name: &'static str, scale: f32, kind: Option<GraspKind>) -> Self {
        let tools = GripTools::new(AssetCache::new(&[]));
        let mut library = Library::new(
            tools.models.rigs_from(&[ModelRef::File(asset("hand-right"))]).unwrap().remove(0),
        );
        let prop = library
            .apply(Edit::AddProp { name: name.into(), model: ModelRef::File(asset(name)), scale })
            .unwrap()
            .unwrap();
        let grip = tools
            .add_grip(&mut library, prop, "main", &Request { kind, ..Request::new(Side::Right) })
            .unwrap();
        Self { folder: tempfile::tempdir().unwrap(), tools, library, asset: name, grip }
    }

    fn remodel(&mut self, change: Trs) {
        let mut model = Model::default();
        let file = self.folder.path().join("remodelled.glb");
        model.append(&Model::load(&asset(self.asset)).unwrap(), "root", change);
        std::fs::write(&file, model.to_glb().unwrap()).unwrap();
        self.library
            .apply(Edit::SetPropModel(self.library.props[0].id, ModelRef::File(file)))
            .unwrap();
    }

    fn refit(&mut self) {
        assert!(self.tools.refit(&mut self.library, self.grip, None, [false; 5]).unwrap());
    }

    fn metrics(&self) -> Vec<ContactMetrics> {
        let Some(Item::Grip(prop, grip)) = self.library.item(self.grip) else { unreachable!() };
        self.tools
            .check(&self.library, self.library.rig(), prop, grip)
            .into_iter()
            .map(|report| report.outcome.unwrap())
            .collect()
    }

    fn placed(&self, side: Side) -> AuthoredHold {
        self.library.props[0].grips[0].placed(side).unwrap()
    }
}

#[test]
fn a_prop_whose_origin_moved_is_held_again_by_mirrored_hands() {
    for (name, shift) in [("bottle", 0.07), ("sword", 0.1), ("pistol", 0.05)] {
        let mut bench = Bench::new(name, 1.0, None);
        bench.remodel(Trs { translation: Vec3::X * shift, ..Trs::default() });
        bench.refit();
        for metrics in bench.metrics() {
            assert!(
                metrics.faults.is_empty() && metrics.opposed && metrics.touching >= 4,
                "{name}: {metrics:?}"
            );
        }
        let [left, right] =
            Side::ALL.map(|side| bench.placed(side).prop_from_palm.position.x - shift);
        assert!((left + right).abs() < 1e-4, "{name}: {left} and {right}");
    }
}

#[test]
fn a_thumb_that_has_left_the_prop_fails_the_check_and_is_put_back() {
    let mut bench = Bench::new("phone", 1.0, None);
    // The edge under the right thumb moves in by 14 mm, and the other stays.
    bench.remodel(Trs {
        translation: Vec3::X * -0.007,
        scale: Vec3::new(58.0 / 72.0, 1.0, 1.0),
        ..Trs::default()
    });
    assert!(bench.metrics()[Side::Right as usize].faults.contains(&Fault::Lifted(Finger::Thumb)));
    bench.refit();
    assert!(bench.metrics().iter().all(|metrics| metrics.faults.is_empty() && metrics.opposed));
}

#[test]
fn a_key_pinch_stays_a_pinch_when_its_card_gets_thicker() {
    let mut bench = Bench::new("phone", 0.55, Some(GraspKind::KeyPinch));
    let before = bench.placed(Side::Right);
    bench.remodel(Trs { scale: Vec3::new(1.0, 1.0, 2.2), ..Trs::default() });
    bench.refit();
    let after = bench.placed(Side::Right);
    assert_eq!(after.on_prop, before.on_prop);
    assert!(after.prop_from_palm.position.distance(before.prop_from_palm.position) < 0.01);
}

#[test]
fn a_grip_is_copied_to_another_prop_by_its_own_tolerances() {
    let Bench { tools, mut library, grip, .. } = Bench::new("bottle", 1.0, None);
    let model = ModelRef::File(asset("bottle"));
    let twin = library.apply(Edit::AddProp { name: "twin".into(), model, scale: 1.0 });
    let twin = twin.unwrap().unwrap();
    let usual = library.tolerances;
    library.apply(Edit::SetTolerances(Tolerances { sink_mm: 0.0, ..usual })).unwrap();
    let is_kept = |library: &mut Library| {
        tools.copy_grip(library, grip, twin).unwrap().unwrap();
        let [source, copy] = [0, 1].map(|prop| &library.props[prop].grips[0]);
        assert_eq!(copy.tolerances, source.tolerances);
        copy.placed(Side::Right) == source.placed(Side::Right)
    };
    assert!(!is_kept(&mut library), "the library's tolerances ask for another grasp");
    library.apply(Edit::SetGripTolerances(grip, Some(usual))).unwrap();
    assert!(is_kept(&mut library), "the grip's own allow the hand as it is");
}

#[test]
fn an_approved_grip_is_followed_on_a_like_prop_and_on_no_other() {
    let mut bench = Bench::new("sword", 1.0, None);
    let side = Side::Right;
    let reversed = Request { flip: true, ..Request::new(side) };
    let placed = bench.tools.grasp(&bench.library, &bench.library.props[0], None, &reversed);
    bench.tools.set_grasp(&mut bench.library, bench.grip, side, placed.unwrap()).unwrap();
    let thumb = |placed: AuthoredHold| placed.prop_from_palm.rotation * Vec3::NEG_X;
    let example = bench.placed(side);

    let turn =
        Trs { rotation: Quat::from_rotation_x(1.0), translation: Vec3::ONE, ..Trs::default() };
    let mut model = Model::default();
    model.append(&Model::load(&asset("sword")).unwrap(), "root", turn);
    let file = bench.folder.path().join("7.glb");
    std::fs::write(&file, model.to_glb().unwrap()).unwrap();
    let add = |library: &mut Library, file: PathBuf, scale| {
        let edit = Edit::AddProp { name: "7".into(), model: ModelRef::File(file), scale };
        let prop = library.apply(edit).unwrap().unwrap();
        bench.tools.add_grip(library, prop, "main", &Request::new(side)).unwrap();
        library.prop(prop).unwrap().grips[0].placed(side).unwrap()
    };
    let unturned = |placed| turn.rotation.inverse() * thumb(placed);
    assert!(thumb(example).y < -0.7);

    let mut library = bench.library.clone();
    assert!(unturned(add(&mut library, file.clone(), 1.15)).y > 0.7);
    let torch = add(&mut library, asset("flashlight"), 1.0);
    library.apply(Edit::SetApproved(bench.grip, true)).unwrap();
    assert!(unturned(add(&mut library, file, 1.15)).dot(thumb(example)) > 0.9);
    assert_eq!(add(&mut library, asset("flashlight"), 1.0), torch);
}

#[test]
fn a_second_grip_is_another_hold() {
    let mut bench = Bench::new("mug", 1.0, None);
    let prop = bench.library.props[0].id;
    bench.tools.add_grip(&mut bench.library, prop, "second", &Request::new(Side::Right)).unwrap();
    let [first, second] = [0, 1].map(|index| {
        bench.library.props[0].grips[index].placed(Side::Right).unwrap().prop_from_palm
    });
    assert!(first.position.distance(second.position) > 0.03);
}
