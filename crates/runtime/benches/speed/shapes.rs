//! Taking a prop by its colliders, and holding it.

use std::hint::black_box;

use fastrand::Rng;
use glam::{Quat, Vec3};
use gripwright_runtime::{
    Collider, Colliders, Hands, Input, Prop, Shape, Side, Transform, Transition, Velocity,
    internal::{Rigid, grip_from_palm},
};

use crate::{
    fixture::{Model, data, input, load, place},
    timing::{CASES, each_case},
};

pub fn run() {
    println!(
        "A prop with no grip, from {CASES} places{:>16}{:>12}{:>14}{:>14}",
        "grab", "at worst", "held frame", "free, near"
    );
    let pyramid = [
        [-0.1, -0.05, -0.1],
        [0.1, -0.05, -0.1],
        [0.1, -0.05, 0.1],
        [-0.1, -0.05, 0.1],
        [0.0, 0.1, 0.0],
    ];
    for (name, collider) in [
        ("sphere", Collider::Sphere { centre: [0.0; 3], radius: 0.04 }),
        ("capsule", Collider::Capsule { ends: [[0.0, -0.2, 0.0], [0.0, 0.2, 0.0]], radius: 0.018 }),
        ("box", Collider::Box { prop_from_box: Transform::IDENTITY, half_size: [0.1, 0.03, 0.15] }),
        ("convex hull", Collider::ConvexHull(&pyramid)),
    ] {
        let pack = load(&data());
        let shape = Colliders::new(&[collider]).expect("a collider");
        let random = &mut Rng::with_seed(1);
        let mut cases = [(); CASES].map(|()| {
            let far = place(random).rotation * Vec3::Y * 0.5;
            let point = Vec3::from(shape.closest_point(far.into()).position);
            let outwards = (far - point).normalize();
            let palm =
                Rigid::new(point + outwards * 0.045, Quat::from_rotation_arc(Vec3::Y, outwards));
            let inputs =
                [Input::default(), input(palm * grip_from_palm(Side::Right, 1.0).inverse(), 0.0)];
            let mut hands = Hands::new(&pack, Side::ALL.map(|side| Model::plain(side).bind(&pack)));
            let mut props = [Prop::unlisted(&pack, 0)];
            props[0].set_colliders(&[collider]).expect("a collider");
            props[0].set_physical(true);
            hands.update(1.0, &inputs, &mut props);
            (hands, inputs, props)
        });
        let frames = |cases: &mut [(Hands, [Input; 2], [Prop; 1])]| {
            each_case(|case| {
                let (hands, inputs, props) = &mut cases[case];
                hands.update(1.0 / 90.0, inputs, props);
                black_box((
                    hands.hand(Side::Right).bones(),
                    props[0].drive(Velocity::default(), 1.0 / 90.0),
                ));
            })
        };
        let near = frames(&mut cases);
        let grabs = each_case(|case| {
            let (hands, _, props) = &mut cases[case];
            hands
                .grab_surface(Side::Right, black_box(&props[0]), Transition::default())
                .expect("a grab");
        });
        let held = frames(&mut cases);
        let worst = grabs.into_iter().fold(0.0, f64::max) / 1000.0;
        let [grab, held, near] =
            [grabs, held, near].map(|times| times.iter().sum::<f64>() / CASES as f64 / 1000.0);
        println!("  {name:42}{grab:6.1} µs{worst:9.1} µs{held:11.1} µs{near:11.1} µs");
    }
}
