//! Choosing among 1,000 grips, laid out in several ways.

use std::hint::black_box;

use fastrand::Rng;
use glam::Vec3;
use gripwright_runtime::{Pack, Prop, internal::choose};

use crate::{
    crowd::{GRIPS, pack, query, scattered},
    fixture::vector,
    timing::{CASES, each_case},
};

/// Half the size of a room, in metres, and of a table in its middle.
const ROOM: Vec3 = Vec3::new(3.0, 1.0, 3.0);
const TABLE: Vec3 = Vec3::new(0.5, 0.05, 0.3);

/// `count` props in a room, of which a tenth are on the table.
pub fn room(count: usize) -> (Pack, Vec<Prop>) {
    let random = &mut Rng::with_seed(2);
    let pack = pack(count, Vec3::splat(0.08), random);
    let props = scattered(&pack, count, |index| if index % 11 == 0 { TABLE } else { ROOM }, random);
    (pack, props)
}

/// Times a hand at `CASES` places in a box, aiming any way.
fn report(name: &str, props: &[Prop], middle: Vec3, space: Vec3) {
    let random = &mut Rng::with_seed(3);
    let seekers = [(); CASES].map(|()| query(middle + vector(random) * space, random));
    let found: Vec<_> = seekers.iter().filter_map(|query| choose(query, props)).collect();
    let far = found.iter().filter(|found| found.is_far).count();
    let times = each_case(|case| {
        black_box(choose(black_box(&seekers[case]), black_box(props)));
    });
    let mean = times.iter().sum::<f64>() / CASES as f64;
    let worst = times.into_iter().fold(0.0, f64::max);
    let mean = mean / 1000.0;
    let worst = worst / 1000.0;
    let near = found.len() - far;
    println!("  {name:42}{mean:6.1} µs, {worst:6.1} µs at worst; {near} near, {far} far");
}

pub fn run() {
    println!("Choosing among {GRIPS} grips, from {CASES} places");
    for count in [250, GRIPS] {
        let (_, props) = room(count);
        report(&format!("{count} props, hand at the table"), &props, Vec3::ZERO, TABLE);
        report(&format!("{count} props, hand anywhere"), &props, Vec3::ZERO, ROOM);
    }
    let random = &mut Rng::with_seed(4);
    let wall = Vec3::new(2.0, 2.0, 0.05);
    let props = scattered(&pack(1, wall, random), 1, |_| Vec3::ZERO, random);
    report("one climbing wall", &props, Vec3::Z * 0.1, wall);
    let heap = Vec3::splat(0.25);
    let props = scattered(&pack(250, Vec3::splat(0.08), random), 250, |_| heap, random);
    report("250 props heaped in a 50 cm box, hand in it", &props, Vec3::ZERO, heap);
}
