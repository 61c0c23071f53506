//! How the time to prepare and to click grows with a prop's triangles.

use std::f32::consts::{PI, TAU};

use glam::Vec3;
use gripwright_fit::{CollisionMesh, Fitter, Request};
use gripwright_model::Soup;
use gripwright_runtime::Side;

use crate::corpus::{Outcome, random_click};
use crate::{quantile, timed};

/// A waisted, fluted skittle, 200 mm tall.
fn skittle(triangles: u32) -> Soup {
    let side = (triangles as f32 / 2.0).sqrt().round() as u32;
    let mut soup = Soup::default();
    for (row, column) in (0..=side).flat_map(|row| (0..side).map(move |column| (row, column))) {
        let latitude = PI * row as f32 / side as f32;
        let longitude = TAU * column as f32 / side as f32;
        let height = -0.1 * latitude.cos();
        let swell = 0.024 + 0.007 * (45.0 * height).sin() + 0.001 * (5.0 * longitude).cos();
        let radius = swell * latitude.sin().max(0.0).sqrt();
        soup.positions.push(Vec3::new(radius * longitude.cos(), height, -radius * longitude.sin()));
        let [a, b] = [column, (column + 1) % side].map(|column| row * side + column);
        if row < side {
            soup.triangles.extend([[a, b, b + side], [a, b + side, a + side]]);
        }
    }
    soup
}

pub fn run(fitter: &Fitter) -> Outcome<()> {
    let mut sizes = Vec::new();
    for count in [1_000, 10_000, 100_000, 1_000_000] {
        let soup = skittle(count);
        let (solid, preparation) = timed(|| CollisionMesh::new(&soup));
        sizes.push((count, solid?, preparation, Vec::new()));
    }
    // Each click goes to every size in turn, so that other work on the machine slows all alike.
    let coarse = skittle(1000);
    let mut random = fastrand::Rng::with_seed(7);
    for _ in 0..60 {
        let request =
            Request { at: Some(random_click(&coarse, &mut random)), ..Request::new(Side::Right) };
        for (_, solid, _, times) in &mut sizes {
            let (grasp, time) = timed(|| fitter.grasp(solid, &request));
            grasp?;
            times.push(time);
        }
    }
    println!(
        "| Triangles | Preparation, ms | ns per n log₂ n | Click, median ms |\n|---|---|---|---|"
    );
    for (count, _, preparation, times) in sizes {
        let each = 1e6 * preparation / (f64::from(count) * f64::from(count).log2());
        println!("| {count} | {preparation:.0} | {each:.0} | {:.0} |", quantile(&times, 0.5));
    }
    Ok(())
}
