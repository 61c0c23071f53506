//! A full update with binding: from a frame's input to the bones and matrices that a game sets.

use std::hint::black_box;

use fastrand::Rng;
use glam::{Mat4, Quat, Vec3};
use gripwright_runtime::{
    Controls, Hand, Hands, Input, Joint, Pack, Side,
    internal::{AimAxes, Driver, FingerMode, Layer, LayerEntry, Rigid},
};

use crate::{
    choosing::room,
    fixture::{Build, Model, data, holding, load, random_pose},
    timing::{CASES, Work, nanoseconds, work},
};

const FRAME: f32 = 1.0 / 90.0;

/// A loop of a controller that circles, with every control part of the way down and moving.
fn inputs(max_squeeze: f32) -> [Input; CASES] {
    std::array::from_fn(|frame| {
        let (sin, cos) = (frame as f32 / CASES as f32 * std::f32::consts::TAU).sin_cos();
        let place = Rigid::new(Vec3::new(sin, 0.0, cos) * 0.2, Quat::from_rotation_y(sin));
        let controls =
            Controls::new(max_squeeze * (0.6 + 0.4 * sin), 0.5 + 0.4 * cos, frame % 8 < 4);
        Input::new(Some(place.transform()), Some(controls)).with_aim(Some(place.transform()))
    })
}

/// The same motion as a tracked hand reports it.
fn tracked(mut hand: Hand) -> [Input; CASES] {
    inputs(0.9).map(|input| {
        hand.update(FRAME, &input);
        Input::tracked(Joint::ALL.map(|joint| hand.world_from_joint(joint)))
    })
}

/// Its grip has an aim, a layer on the trigger, one on the squeeze, and a free thumb.
fn layered() -> Pack {
    let mut data = data();
    let random = &mut Rng::with_seed(5);
    let grip = &mut data.props[0].grips[0];
    grip.grab_settings.finger_modes[0] = FingerMode::Free;
    grip.aims = [AimAxes::new(Vec3::NEG_Z, Vec3::Y); 2];
    for (driver, fingers) in
        [(Driver::Trigger, [false, true, false, false, false]), (Driver::Squeeze, [true; 5])]
    {
        grip.layers.push(LayerEntry {
            name: driver.name().into(),
            layer: Layer { driver, fingers, ..Layer::default() },
            part: None,
            sides: [Some(random_pose(random)); 2],
            fitted: Vec::new(),
        });
    }
    load(&data)
}

fn read(hand: &Hand) {
    black_box((hand.bones(), hand.world_from_model(), hand.world_from_prop()));
}

/// Each call updates the next of `count` copies of the hand.
fn playing<'a>(hand: &Hand, count: usize, inputs: &'a [Input; CASES]) -> Work<'a> {
    let mut hands = vec![hand.clone(); count];
    let mut next = 0;
    let mut frame = 0;
    work(move |_| {
        hands[next].update(FRAME, black_box(&inputs[frame % CASES]));
        read(&hands[next]);
        (next, frame) = if next + 1 < count { (next + 1, frame) } else { (0, frame + 1) };
    })
}

/// Both hands look for a grip among 250 props, whose places the game sets in every frame.
fn player<'a>(inputs: &'a [Input; CASES]) -> Work<'a> {
    let (pack, mut props) = room(250);
    let mut hands = Hands::new(&pack, Side::ALL.map(|side| Model::plain(side).bind(&pack)));
    work(move |call| {
        for prop in &mut props {
            prop.set_world_from_prop(black_box(prop.world_from_prop()));
        }
        hands.update(FRAME, &[0, CASES / 2].map(|lag| inputs[(call + lag) % CASES]), &mut props);
        for side in Side::ALL {
            read(hands.hand(side));
        }
    })
}

pub fn run() {
    let pack = layered();
    let model = Model::plain(Side::Right);
    let free = model.bind(&pack);
    let held = holding(&model, &pack, Mat4::IDENTITY);
    let flat = Build { flat: true, ..Build::of(Side::Right) }.model().bind(&pack);
    let moving = inputs(0.9);
    let open = inputs(0.3);
    let bare = tracked(free.clone());
    let (names, pieces): (Vec<_>, Vec<_>) = [
        ("free, on a controller", playing(&free, 1, &moving)),
        ("the same on a flat rig", playing(&flat, 1, &moving)),
        ("free, from tracked joints", playing(&free, 1, &bare)),
        ("holding: aim, two layers and a free thumb", playing(&held, 1, &moving)),
        ("both hands choosing among 250 props", player(&open)),
    ]
    .into_iter()
    .unzip();
    println!("A full update with binding");
    for (name, time) in names.into_iter().zip(nanoseconds(pieces)) {
        println!("  {name:42}{:6.2} µs", time / 1000.0);
    }

    println!("That holding hand among others");
    let counts = [1, 10, 100, 1000];
    let times = nanoseconds(counts.map(|count| playing(&held, count, &moving)).into());
    for (count, time) in counts.into_iter().zip(times) {
        println!("  {count:4} hands {:6.2} µs a hand", time / 1000.0);
    }
}
