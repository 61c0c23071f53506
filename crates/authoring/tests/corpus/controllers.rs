//! The controllers' own models, whose origin is the grip pose, in a hand that sits on them.

use std::sync::Arc;

use glam::{Mat4, Vec3};
use gripwright_model::{Model, Posed};
use gripwright_posing::{Limits, Preset};
use gripwright_runtime::{Finger, Input, Joint, Side, Transform, internal::grip_from_palm};

use crate::{
    hands::{Subject, corpus},
    measure::distance,
};

/// The middle of the bounds of one of a model's parts.
fn part(controller: &Posed, name: &str) -> Vec3 {
    let parts = controller
        .model
        .primitives()
        .filter(|(node, _)| controller.model.nodes[*node].name == name);
    let points = parts.flat_map(|(node, primitive)| controller.deform(node, primitive).positions);
    let (min, max) =
        points.map(|p| (p, p)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).expect(name);
    min.midpoint(max)
}

#[test]
#[ignore = "needs the corpus"]
fn touch_and_vive_controllers_lie_in_the_palm_with_their_controls_under_the_fingers() {
    let controllers = [
        ("quest_touch_plus_left", Side::Left, "thumbstick", "squeeze"),
        ("quest_touch_plus_right", Side::Right, "thumbstick", "squeeze"),
        ("vive_wand", Side::Left, "touchpad", "right_squeeze"),
        ("vive_wand", Side::Right, "touchpad", "left_squeeze"),
    ];
    for (file, side, stick, squeeze) in controllers {
        let model = Model::load(&corpus().join(format!("props/{file}.glb"))).expect(file);
        let controller = Posed::at(Arc::new(model), Mat4::IDENTITY);
        let soup = controller.soup();
        let faces =
            || soup.triangles.iter().map(|corners| corners.map(|v| soup.positions[v as usize]));
        for subject in
            [Subject::ours(side), Subject::load(&format!("hands/webxr-generic/{side}.glb"), side)]
        {
            let place = format!("{file} in {}", subject.name);
            let anatomy = subject.model.anatomy();
            let mut shape = Preset::WRAP.shape();
            let palm_from_grip = grip_from_palm(side, anatomy.scale()).inverse();
            for (finger, control) in
                [(Finger::Thumb, stick), (Finger::Index, "trigger"), (Finger::Middle, squeeze)]
            {
                let in_palm = palm_from_grip
                    * part(&controller, control)
                    * gripwright_runtime::internal::reflection(side);
                shape.reach(
                    anatomy,
                    finger,
                    anatomy.solve(&shape.pose()).hand_from_palm() * in_palm,
                    Limits::Anatomical,
                );
                let mut hand = subject.hand(&shape.into());
                hand.update(0.0, &Input::new(Some(Transform::IDENTITY), None));
                let tip = subject
                    .point(&subject.model.played(&hand, Mat4::IDENTITY), finger.tip())
                    .expect("a tip");
                let miss = tip.distance(part(&controller, control)) * 1000.0;
                println!("{place}: the {} is {miss:.1} mm from the {control}", finger.name());
                assert!(
                    miss < 12.0,
                    "{place}: the {} is {miss} mm from the {control}",
                    finger.name()
                );
            }

            // The palm is about 20 mm thick under the knuckles, and it is soft.
            let posed = subject.model.played(&subject.hand(&shape.into()), Mat4::IDENTITY);
            let knuckles = [
                Joint::IndexProximal,
                Joint::MiddleProximal,
                Joint::RingProximal,
                Joint::LittleProximal,
            ];
            let clearances = knuckles.map(|joint| {
                let knuckle = subject.point(&posed, joint).expect("a knuckle");
                faces().map(|face| distance(knuckle, &face)).fold(f32::INFINITY, f32::min) * 1000.0
            });
            println!("{place}: the knuckles are {clearances:.0?} mm from it");
            assert!(
                clearances.iter().all(|mm| (7.0..35.0).contains(mm)),
                "{place}: {clearances:?}"
            );
        }
    }
}
