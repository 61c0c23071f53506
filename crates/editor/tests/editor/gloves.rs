//! Helper bones in the rig panel.

use egui::accesskit::Role;
use egui_kittest::kittest::Queryable;
use gripwright_model::{Model, Node};
use gripwright_runtime::{Joint, Side};

use crate::{Author, repository};

/// An editor with a pair of our hands that have a knuckle bone and a badge.
pub fn gloved(folder: &std::path::Path) -> Author {
    let files = Side::ALL.map(|side| {
        let mut model = Model::load(&repository(&format!("assets/hand-{side}.glb"))).unwrap();
        for (name, at) in [("knuckle", "ring_proximal"), ("badge", "thumb_proximal")] {
            let at = model.nodes.iter().find(|node| node.name == at).unwrap().clone();
            model.nodes.push(Node { name: format!("{name}_{side}"), ..at });
        }
        let file = folder.join(format!("glove_{side}.glb"));
        std::fs::write(&file, model.to_glb().unwrap()).unwrap();
        file
    });
    let mut author = Author::new();
    author.drop_files(&files);
    author
}

fn helpers(author: &mut Author, side: Side) -> Vec<(String, Joint, f32)> {
    let helpers = author.library().rigs[1].hand(side).unwrap().helpers.clone();
    helpers.into_iter().map(|helper| (helper.bone, helper.joint, helper.weight)).collect()
}

fn choose(author: &mut Author, list: &str, entry: &str) {
    author.0.get_by_role_and_label(Role::ComboBox, list).click();
    author.settle();
    author.0.get_all_by_label(entry).last().unwrap().click();
    author.settle();
}

#[test]
fn a_proposed_helper_is_added_changed_and_removed_on_both_hands() {
    let folder = tempfile::tempdir().unwrap();
    let mut author = gloved(folder.path());
    let expect = |author: &mut Author, joint, weight| {
        for side in Side::ALL {
            assert_eq!(helpers(author, side), [(format!("knuckle_{side}"), joint, weight)]);
        }
    };
    author.click("Add 1 likely helper");
    expect(&mut author, Joint::RingProximal, 0.5);
    author.type_number("Weight", "25");
    choose(&mut author, "Follows", "Index proximal");
    expect(&mut author, Joint::IndexProximal, 0.25);
    author.click("Remove");
    assert_eq!(Side::ALL.map(|side| helpers(&mut author, side).len()), [0, 0]);
    author.undo();
    expect(&mut author, Joint::IndexProximal, 0.25);
}

#[test]
fn a_bone_that_is_picked_from_the_list_follows_the_nearest_joint() {
    let folder = tempfile::tempdir().unwrap();
    let mut author = gloved(folder.path());
    choose(&mut author, "Add", "badge_right");
    assert_eq!(
        helpers(&mut author, Side::Left),
        [("badge_left".into(), Joint::ThumbProximal, 0.5)]
    );
}
