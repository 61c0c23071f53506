//! Surfaces, layers, moving parts and calibrations in a library.

use glam::Vec3;
use gripwright_library::{Edit, EditError, GripEdit, GripLayer, Library, ModelRef, Part};
use gripwright_model::Plane;
use gripwright_posing::Preset;
use gripwright_runtime::{
    Id, Joint, Side,
    internal::{Layer, PartMotion, Surface, SurfaceShape},
};

use crate::fixture::*;

fn trigger() -> Part {
    Part {
        node: "trigger".into(),
        motion: PartMotion {
            degrees: 20.0,
            shift: Vec3::Z * 0.01,
            ..PartMotion::about(Vec3::Y * 0.05)
        },
        by_hand: false,
        mechanism: Default::default(),
        on: None,
    }
}

fn fire() -> GripLayer {
    let layer = Layer { fingers: [false, true, false, false, false], ..Layer::default() };
    GripLayer { part: Some("trigger".into()), ..GripLayer::new("fire", layer) }
}

fn line(x: f32) -> Surface {
    Surface {
        form: SurfaceShape::Line([Vec3::new(x, 0.0, 0.0), Vec3::new(x, 0.1, 0.0)]),
        turn: [-10.0, 40.0],
        slides: true,
    }
}

/// A linked grip with a surface, and a layer that closes the index finger and moves a part.
pub fn pistol() -> (Library, Id, Id) {
    let (mut library, prop, id) = sample();
    for edit in [
        Edit::Mirror {
            item: id,
            from: Side::Right,
            plane: Some(Plane { normal: Vec3::X, offset: 0.01 }),
        },
        Edit::SetPart(prop, trigger()),
        Edit::Grip(id, GripEdit::AddLayer(fire())),
        Edit::Grip(id, GripEdit::layer_pose(0, Side::Right, Preset::FIST.shape().into())),
        Edit::Grip(id, GripEdit::Surface(Side::Right, Some(line(0.05)))),
    ] {
        library.apply(edit).expect("an edit that fits");
    }
    (library, prop, id)
}

#[test]
fn a_linked_surface_is_mirrored_whichever_side_is_edited_and_stays_put_when_detached() {
    let (mut library, _, id) = pistol();
    let image = |x| Surface { turn: [-40.0, 10.0], ..line(x) };
    assert_eq!(grip(&library, id).surface(Side::Left), Some(image(-0.03)));
    library.apply(Edit::Grip(id, GripEdit::Surface(Side::Left, Some(line(0.0))))).unwrap();
    assert_eq!(grip(&library, id).surface(Side::Right), Some(image(0.02)));
    library.apply(Edit::Detach(id)).unwrap();
    library.apply(Edit::Grip(id, GripEdit::Surface(Side::Right, None))).unwrap();
    assert_eq!(Side::ALL.map(|side| grip(&library, id).surface(side)), [Some(line(0.0)), None]);
}

#[test]
fn a_layer_keeps_its_own_fingers_and_takes_the_rest_from_the_grip_as_that_changes() {
    let (mut library, _, id) = pistol();
    let flat = gripwright_library::AuthoredHold {
        hand_pose: Preset::FLAT.shape().into(),
        ..grip(&library, id).placed(Side::Left).unwrap()
    };
    library.apply(Edit::SetPlaced { grip: id, side: Side::Left, placed: flat }).unwrap();
    let wider = GripLayer {
        layer: Layer { fingers: [false, true, true, false, false], ..fire().layer },
        ..fire()
    };
    library.apply(Edit::Grip(id, GripEdit::SetLayer(0, wider))).unwrap();
    for side in Side::ALL {
        let shape = grip(&library, id).layer_pose(side, 0).unwrap().shape;
        for (joint, preset) in [
            (Joint::IndexDistal, Preset::FIST),
            (Joint::MiddleProximal, Preset::FLAT),
            (Joint::RingDistal, Preset::FLAT),
        ] {
            assert_eq!(shape.angles(joint), preset.shape().angles(joint));
        }
    }
}

#[test]
fn a_layer_keeps_its_id_and_its_pose_when_it_is_renamed_or_moved() {
    let (mut library, _, id) = pistol();
    let hand_pose = grip(&library, id).layer_pose(Side::Left, 0);
    for edit in [
        GripEdit::SetLayer(0, GripLayer::new("pull", fire().layer)),
        GripEdit::AddLayer(fire()),
        GripEdit::SwapLayers(0, 1),
    ] {
        library.apply(Edit::Grip(id, edit)).unwrap();
    }
    let [new, old] = &grip(&library, id).layers[..] else { panic!() };
    assert_eq!((old.name.as_str(), old.id), ("pull", fire().id));
    assert_ne!(new.id, old.id);
    assert_eq!(grip(&library, id).layer_pose(Side::Left, 1), hand_pose);
    assert_ne!(grip(&library, id).layer_pose(Side::Left, 0), hand_pose);
    assert_eq!(library.apply(Edit::Grip(id, GripEdit::SwapLayers(1, 2))), Err(EditError::NoLayer));
}

#[test]
fn resizing_a_prop_takes_its_surfaces_and_parts_along() {
    let (mut library, prop, id) = pistol();
    library.apply(Edit::SetPropScale(prop, 2.0)).unwrap();
    assert_eq!(grip(&library, id).surface(Side::Right), Some(line(0.05).resized(2.0)));
    let motion = library.props[0].parts[0].motion;
    assert_eq!((motion.pivot.y, motion.shift.z, motion.degrees), (0.1, 0.02, 20.0));
}

#[test]
fn nothing_is_left_pointing_at_a_part_that_is_removed_or_is_another_props() {
    let (mut library, prop, id) = pistol();
    let other = add(
        &mut library,
        Edit::AddProp {
            name: "ball".into(),
            model: ModelRef::Builtin("ball@1".into()),
            scale: 1.0,
        },
    );
    let copy = add(&mut library, Edit::Duplicate { item: id, prop: Some(other) });
    library.apply(Edit::RemovePart(prop, "trigger".into())).unwrap();
    for id in [id, copy] {
        assert_eq!(grip(&library, id).layers, [GripLayer { part: None, ..fire() }]);
    }
    assert_eq!(
        library.apply(Edit::Grip(id, GripEdit::AddLayer(fire()))),
        Err(EditError::NoPart("trigger".into()))
    );
}

#[test]
fn a_mistake_in_a_layer_surface_or_part_is_named() {
    let text = text_of(&pistol().0);
    for (right, wrong, said) in [
        ("\"driver\": \"trigger\"", "\"driver\": \"pedal\"", "\"pedal\" is not one of the drivers"),
        (
            "\"part\": \"trigger\"",
            "\"part\": \"hammer\"",
            "\"hammer\", which is not among \"parts\"",
        ),
        ("\"range\": [0.0, 1.0]", "\"range\": [1.0, 1.0]", "two different ends"),
        ("[-10.0, 40.0]", "[10.0, 40.0]", "the surface needs a turn"),
        ("\"line\"", "\"cone\"", "unknown variant `cone`"),
    ] {
        assert!(text.contains(right), "{right}");
        let error = Library::parse(&text.replace(right, wrong)).unwrap_err();
        assert!(error.contains(said), "{error}");
    }
}
