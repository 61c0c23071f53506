//! Edits, mirroring and undo.

use fastrand::Rng;
use glam::Vec3;
use gripwright_library::{Edit, EditError, History, InputRole, Library};
use gripwright_model::Plane;
use gripwright_runtime::{Id, Side};

use crate::fixture::*;

fn plane(random: &mut Rng) -> Plane {
    Plane { normal: vector(random).normalize(), offset: random.f32() * 0.1 }
}

fn centre(library: &Library, id: Id, side: Side) -> Vec3 {
    grip(library, id).placed(side).expect("that side").hold().centre(side)
}

#[test]
fn a_drag_is_one_step_and_can_be_cancelled() {
    let (library, _, grip) = sample();
    let mut history = History::new(library.clone());
    let random = &mut Rng::with_seed(2);
    let mut drag = |history: &mut History| {
        for _ in 0..5 {
            history
                .apply(Edit::SetPlaced { grip, side: Side::Right, placed: placed(random) })
                .unwrap();
        }
    };
    drag(&mut history);
    history.mark_saved();
    drag(&mut history);
    assert!(history.is_unsaved());
    history.cancel_step();
    assert!(!history.is_unsaved() && history.redo_label().is_none());
    history.undo();
    assert!(**history.library() == library && history.is_unsaved());
}

#[test]
fn a_linked_side_follows_edits_from_either_hand_and_a_detached_one_does_not() {
    let (mut library, _, id) = sample();
    let random = &mut Rng::with_seed(3);
    let plane = plane(random);
    library.apply(Edit::Mirror { item: id, from: Side::Right, plane: Some(plane) }).unwrap();
    for side in Side::ALL {
        let placed = placed(random);
        library.apply(Edit::SetPlaced { grip: id, side, placed }).unwrap();
        assert!(centre(&library, id, side).distance(placed.hold().centre(side)) < 1e-5);
        assert!(
            centre(&library, id, side.other()).distance(plane.reflect(placed.hold().centre(side)))
                < 1e-5
        );
        assert_eq!(grip(&library, id).placed(side.other()).unwrap().hand_pose, placed.hand_pose);
    }
    let left = grip(&library, id).placed(Side::Left);
    library.apply(Edit::Detach(id)).unwrap();
    library.apply(Edit::SetPlaced { grip: id, side: Side::Right, placed: placed(random) }).unwrap();
    assert_eq!(grip(&library, id).placed(Side::Left), left);
}

#[test]
fn changing_the_plane_keeps_the_chosen_hand_where_it_is() {
    let (mut library, _, id) = sample();
    let random = &mut Rng::with_seed(5);
    library
        .apply(Edit::Mirror { item: id, from: Side::Right, plane: Some(plane(random)) })
        .unwrap();
    let left = centre(&library, id, Side::Left);
    let plane = plane(random);
    library.apply(Edit::SetPlane { grip: id, keep: Side::Left, plane }).unwrap();
    assert_eq!(centre(&library, id, Side::Left), left);
    assert!(centre(&library, id, Side::Right).distance(plane.reflect(left)) < 1e-5);
}

#[test]
fn resizing_a_prop_keeps_both_hands_on_their_spots() {
    let (mut library, prop, id) = sample();
    library
        .apply(Edit::Mirror {
            item: id,
            from: Side::Right,
            plane: Some(plane(&mut Rng::with_seed(6))),
        })
        .unwrap();
    let before = Side::ALL.map(|side| centre(&library, id, side));
    library.apply(Edit::SetPropScale(prop, 3.0)).unwrap();
    assert!(
        Side::ALL
            .into_iter()
            .all(|side| centre(&library, id, side).distance(before[side as usize] * 3.0) < 1e-5)
    );
}

#[test]
fn a_new_thing_gets_a_free_name_and_keeps_its_id_when_renamed() {
    let (mut library, _, id) = sample();
    let copy = add(&mut library, Edit::Duplicate { item: id, prop: None });
    assert_eq!(grip(&library, copy).name, "handle 2");
    library.apply(Edit::Rename(id, "rim".into())).unwrap();
    library.apply(Edit::Rename(copy, "handle".into())).unwrap();
    assert_eq!([id, copy].map(|id| grip(&library, id).name.as_str()), ["rim", "handle"]);
}

#[test]
fn an_edit_that_would_break_the_library_says_why_and_changes_nothing() {
    let (mut library, prop, grip) = sample();
    let refusals = [
        (Edit::Remove(library.input[1]), EditError::PoseInUse("fist".into())),
        (Edit::Remove(library.rig().id), EditError::NoRig),
        (Edit::Rename(library.input[0], "fist".into()), EditError::NameTaken("fist".into())),
        (Edit::Rename(prop, " ".into()), EditError::EmptyName),
        (Edit::SetPropScale(prop, 0.0), EditError::BadSize),
        (Edit::SetInput(InputRole::Rest, grip), EditError::Missing(grip)),
        (
            Edit::Mirror { item: grip, from: Side::Left, plane: None },
            EditError::NoSide { item: "mug/handle".into(), side: Side::Left },
        ),
    ];
    for (edit, error) in refusals {
        assert_eq!(library.apply(edit), Err(error));
        assert_eq!(library, sample().0);
    }
}
