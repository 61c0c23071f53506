//! Layers, surfaces, moving parts and a grip's settings.

use egui::{Key, vec2};
use egui_kittest::kittest::Queryable;
use gripwright_authoring::Fault;
use gripwright_runtime::{
    Finger, Joint, Side,
    internal::{FingerMode, SurfaceShape},
};

use crate::{Author, tools};

impl Author {
    fn pistol_faults(&mut self) -> Vec<Fault> {
        let library = self.library();
        let reports =
            tools().check(&library, library.rig(), &library.props[0], &library.props[0].grips[0]);
        reports.into_iter().flat_map(|report| report.outcome.unwrap().faults).collect()
    }
}

#[test]
fn posing_in_a_layer_leaves_the_grip_alone_and_adds_the_finger_to_the_layer() {
    let mut author = Author::new();
    let before = author.grip("pistol/main");
    author.click("Add layer");
    author.choose("Driven by", "A or X button");
    author.0.get_by_role_and_label(egui::accesskit::Role::Button, "Little").click();
    author.settle();
    assert!(!author.grip("pistol/main").layers[1].layer.fingers[Finger::Little as usize]);
    author.type_number("Little", "5");
    let grip = author.grip("pistol/main");
    assert!(grip.layers[1].layer.fingers[Finger::Little as usize]);
    assert_eq!(grip.placed(Side::Right), before.placed(Side::Right));
    let bend = |hand_pose: gripwright_library::AuthoredPose| {
        hand_pose.shape.angles(Joint::LittleProximal)[0]
    };
    assert!(
        bend(grip.layer_pose(Side::Left, 1).unwrap())
            < bend(before.placed(Side::Left).unwrap().hand_pose) - 20.0
    );

    (0..4).for_each(|_| author.undo());
    assert_eq!(author.grip("pistol/main"), before);
    assert!(!author.sees("Driven by"));
}

#[test]
fn a_layer_is_moved_earlier_and_stays_selected() {
    let mut author = Author::new();
    author.click("Add layer");
    let before = author.grip("pistol/main").layers;
    author.click("Earlier");
    assert!(author.grip("pistol/main").layers.iter().eq(before.iter().rev()));
    author.click("Later");
    assert_eq!(author.grip("pistol/main").layers, before);
}

#[test]
fn a_check_and_a_fit_see_the_trigger_where_its_layer_puts_it() {
    let mut author = Author::new();
    assert_eq!(author.pistol_faults(), []);
    author.click("fire");
    author.click("How the part moves");
    author.type_number("Turns", "0");
    let faults = author.pistol_faults();
    assert!(
        faults[0].to_string().starts_with("in the layer \"fire\", skin penetrates"),
        "{faults:?}"
    );
    author.wait_until("the fault", |author| author.sees("Skin penetrates"));
    author.click("Fit fingers");
    assert_eq!(author.pistol_faults(), []);
}

#[test]
fn every_kind_of_surface_starts_on_the_handle_and_its_limits_can_be_dragged() {
    let mut author = Author::new();
    author.click("flashlight/main");
    author.click("Grabbing");
    let surface =
        |author: &mut Author| author.grip("flashlight/main").surface(Side::Right).unwrap();
    author.choose("Hand sits", "About an axis");
    let SurfaceShape::Axis { origin, direction } = surface(&mut author).form else { panic!() };
    assert!(
        origin.truncate().length() < 0.001 && direction.z.abs() > 0.999,
        "{origin} {direction}"
    );

    for (kind, hint) in [
        ("Along a line", "how far the hand may slide"),
        ("Along a curve", "move this point"),
        ("About an axis", "how far it turns"),
        ("Anywhere on a sphere", "how far round the sphere"),
        ("Round a box's edge", "move this edge"),
    ] {
        author.choose("Hand sits", kind);
        let before = surface(&mut author);
        let at = author.find_handle(hint);
        let changed = [vec2(45.0, 30.0), vec2(-45.0, -30.0)].into_iter().any(|by| {
            author.drag(at, by);
            surface(&mut author) != before
        });
        assert!(changed, "{kind}");
        author.undo();
        assert_eq!(surface(&mut author), before);
    }
}

#[test]
fn a_grips_settings_and_its_props_are_on_the_grabbing_tab() {
    let mut author = Author::new();
    author.key(Key::U);
    author.type_number("Priority", "3");
    author.type_number("Tracked", "40");
    for label in ["Thumb opens", "Root", "Fixed in place"] {
        author.click(label);
    }
    let grab_settings = author.grip("pistol/main").grab_settings;
    assert_eq!(
        (grab_settings.priority, grab_settings.tracking.weight, grab_settings.tracking.root),
        (3, 0.4, true)
    );
    assert_eq!(grab_settings.finger_modes[..2], [FingerMode::Opens, FingerMode::Locked]);
    assert!(author.library().props[0].fixed);
}

#[test]
fn a_node_becomes_a_moving_part_whose_turn_has_a_handle() {
    let mut author = Author::new();
    author.click("mug");
    author.click("Add part");
    author.0.get_all_by_label("mug").last().unwrap().click();
    author.settle();
    let degrees =
        |author: &mut Author| author.library().prop_named("mug").unwrap().parts[0].motion.degrees;
    let before = degrees(&mut author);
    let at = author.find_handle("how far it turns");
    author.drag(at, vec2(0.0, -60.0));
    assert!((degrees(&mut author) - before).abs() > 5.0);
}
