//! Props for the tests of aims, in millimetres. Those that point do so along −Z, with +Y up.

use glam::{Quat, Vec3, vec3};
use gripwright_model::Soup;

use crate::support::{joined, lathe, mapped, rod};

pub fn all(parts: impl IntoIterator<Item = Soup>) -> Soup {
    parts.into_iter().fold(Soup::default(), |whole, part| joined(whole, &part))
}

/// A part that was built about Y, with its middle between two points and its Y along them.
fn between(part: Soup, from: Vec3, to: Vec3) -> Soup {
    let rotation = Quat::from_rotation_arc(Vec3::Y, (to - from).normalize());
    mapped(part, |point| rotation * point + from.midpoint(to) / 1000.0)
}

/// A bar between two points (y, z) of the middle plane, `thickness` across it and `width` in it.
pub fn bar(from: [f32; 2], to: [f32; 2], thickness: f32, width: f32) -> Soup {
    let [from, to] = [from, to].map(|[y, z]| vec3(0.0, y, z));
    let oval = mapped(rod(1.0, from.distance(to)), |point| point * vec3(thickness, 1.0, width));
    between(oval, from, to)
}

/// A grip whose middle is at the origin, under a frame at a height of 45, with a trigger in a guard.
fn grip_and_guard() -> Soup {
    all([
        bar([-55.0, 20.0], [50.0, -18.0], 30.0, 44.0),
        bar([48.0, -55.0], [24.0, -58.0], 7.0, 5.0),
        bar([12.0, -15.0], [12.0, -92.0], 10.0, 4.0),
        bar([11.0, -90.0], [50.0, -94.0], 10.0, 4.0),
    ])
}

/// With a tapered barrel, a scope that dips, a sloping stock and a magazine as large as the grip.
pub fn rifle() -> Soup {
    let barrel = lathe(&[[0.0, -200.0], [12.0, -200.0], [9.0, 200.0], [0.0, 200.0]]);
    all([
        grip_and_guard(),
        bar([70.0, 40.0], [70.0, -260.0], 40.0, 52.0),
        between(barrel, vec3(0.0, 75.0, -250.0), vec3(0.0, 75.0, -650.0)),
        bar([126.0, -20.0], [120.0, -160.0], 28.0, 28.0),
        bar([90.0, -90.0], [115.0, -90.0], 14.0, 20.0),
        bar([50.0, -130.0], [-70.0, -150.0], 24.0, 56.0),
        bar([70.0, 30.0], [45.0, 270.0], 34.0, 46.0),
        bar([75.0, 270.0], [-45.0, 280.0], 36.0, 30.0),
    ])
}

/// With no guard, and a battery under the grip.
pub fn drill() -> Soup {
    all([
        bar([-60.0, 14.0], [55.0, -12.0], 34.0, 44.0),
        bar([78.0, 50.0], [78.0, -100.0], 58.0, 60.0),
        bar([78.0, -100.0], [78.0, -150.0], 40.0, 40.0),
        bar([36.0, -20.0], [36.0, -44.0], 14.0, 20.0),
        bar([-55.0, -8.0], [-100.0, -8.0], 72.0, 110.0),
    ])
}

pub fn trigger_spray() -> Soup {
    let bottle =
        [[0.0, -200.0], [42.0, -200.0], [42.0, -90.0], [17.0, -40.0], [16.0, 36.0], [0.0, 36.0]];
    all([
        lathe(&bottle),
        bar([48.0, 34.0], [48.0, -52.0], 28.0, 30.0),
        bar([50.0, -50.0], [50.0, -68.0], 18.0, 18.0),
        bar([38.0, -34.0], [-8.0, -50.0], 14.0, 7.0),
    ])
}

pub fn spray_can() -> Soup {
    let can = [[0.0, -80.0], [29.0, -80.0], [29.0, 65.0], [9.0, 78.0], [9.0, 96.0], [0.0, 96.0]];
    joined(lathe(&can), &bar([89.0, 0.0], [89.0, -13.0], 4.0, 4.0))
}

/// The dish is at the origin, and the handle rises towards +Z.
pub fn pan() -> Soup {
    let dish = [[0.0, 0.0], [95.0, 0.0], [120.0, 45.0], [116.0, 45.0], [93.0, 4.0], [0.0, 4.0]];
    joined(lathe(&dish), &bar([34.0, 116.0], [62.0, 290.0], 28.0, 20.0))
}

pub fn tray() -> Soup {
    let dish = [[0.0, 0.0], [140.0, 0.0], [150.0, 18.0], [145.0, 18.0], [137.0, 5.0], [0.0, 5.0]];
    mapped(lathe(&dish), |point| point * vec3(1.4, 1.0, 1.0))
}

pub fn hammer() -> Soup {
    joined(rod(28.0, 300.0), &bar([150.0, 45.0], [150.0, -70.0], 34.0, 34.0))
}

/// With the hollow foot that a real one has.
pub fn drink_can() -> Soup {
    lathe(&[[0.0, 10.0], [24.0, 0.0], [33.0, 6.0], [33.0, 108.0], [27.0, 120.0], [0.0, 117.0]])
}

pub fn microphone() -> Soup {
    let head = (0..=8).map(|step| {
        let (sin, cos) = (step as f32 * 17.5 - 50.0).to_radians().sin_cos();
        [26.0 * cos.max(0.0), 160.0 + 26.0 * sin]
    });
    lathe(&[[0.0, 0.0], [14.0, 0.0]].into_iter().chain(head).collect::<Vec<_>>())
}
