//! The runtime's grab of a prop that has no grip, at random points of the labelled props.
//! `docs/dev/benchmarks.md` has the method and the figures.

#[allow(dead_code, reason = "the other benchmarks use the rest")]
mod labels;
#[allow(dead_code, reason = "each benchmark has some options of its own")]
mod options;
#[allow(dead_code, reason = "every grab has a picture")]
#[path = "grasps/sheet.rs"]
mod sheet;

use glam::{Mat4, Quat, Vec3};
use gripwright_fit::{CollisionMesh, Grasp, TOUCHING, measure};
use gripwright_model::Soup;
use gripwright_posing::JointAngles;
use gripwright_runtime::{
    Side,
    internal::{Field, HandGeometry, HandPose, Rigid, close_until_contact, surface_grab},
};
use options::{Options, Outcome};
use sheet::Sheet;

const POINTS: usize = 10;
/// In metres.
const MAX_SINK: f32 = 0.004;
const MIN_DIGITS: usize = 3;
/// The most that the hand is turned from facing the surface, in radians.
const MAX_TILT: f32 = 0.5;

/// Those that pass, that are shallow enough and that touch enough, and all.
type Tally = [usize; 4];

fn main() -> Outcome<()> {
    let options = Options::parse()?;
    let fitter = options.fitter()?;
    let hand = fitter.hand();
    let geometry = HandGeometry::new(hand.anatomy());
    let mut sheet = options.sheet.as_ref().map(|_| Sheet::new(150)).transpose()?;
    let mut tallies = [Tally::default(); 3];
    for prop in options.props()?.iter().filter(|prop| !prop.holds.is_empty()) {
        let posed = prop.posed(&prop.load()?, Mat4::IDENTITY);
        let soup = posed.soup();
        let solid = CollisionMesh::new(&soup)?;
        let mut random = prop.random();
        for index in 0..POINTS {
            let side = Side::ALL[index % 2];
            let palm = random_palm(&soup, &solid, side, &mut random);
            let field = |palm| Field::new(&solid, Mat4::IDENTITY, side, palm);
            let grab = surface_grab(&geometry, &field(palm));
            let settled = palm * grab.old_from_new.on(side);
            let methods: [(HandPose, Rigid); 3] = [
                (grab.pose, settled),
                (close_until_contact(&geometry, &field(palm)), palm),
                (close_until_contact(&geometry, &field(settled)), settled),
            ];
            for (method, (pose, prop_from_palm)) in methods.into_iter().enumerate() {
                let grasp = Grasp { shape: JointAngles::from_pose(&pose), prop_from_palm };
                let contact = measure(hand, side, &grasp, &solid, true);
                let digits =
                    contact.fingers.iter().flatten().filter(|&&gap| gap <= TOUCHING).count();
                let verdicts = [contact.deepest <= MAX_SINK, digits >= MIN_DIGITS];
                for (count, holds) in tallies[method].iter_mut().zip([
                    verdicts == [true; 2],
                    verdicts[0],
                    verdicts[1],
                    true,
                ]) {
                    *count += usize::from(holds);
                }
                if method == 0 && verdicts != [true; 2] {
                    println!(
                        "{} #{index}: {:.1} mm deep, {digits} digits, FAIL",
                        prop.id,
                        contact.deepest * 1e3
                    );
                }
                if let Some(sheet) = sheet.as_mut().filter(|_| method == 0 && index == 1) {
                    sheet.add(hand, side, &grasp, &posed);
                }
            }
        }
    }
    println!(
        "\n| Method | Grabs | Pass | At most 4 mm deep | Three digits touch |\n|---|---|---|---|---|"
    );
    for (name, [passes, shallow, touching, all]) in
        ["The runtime's", "Plain", "Plain, from the settled palm"].into_iter().zip(tallies)
    {
        let shares = [passes, shallow, touching]
            .map(|count| format!("{:.0}%", 100.0 * count as f32 / all as f32));
        println!("| {name} | {all} | {} |", shares.join(" | "));
    }
    if let Some((sheet, path)) = sheet.as_mut().zip(options.sheet.as_ref()) {
        sheet.save(path, 4)?;
    }
    Ok(())
}

/// Facing a point of the surface that can be seen from outside, at any roll and a little tilted.
fn random_palm(
    soup: &Soup,
    solid: &CollisionMesh,
    side: Side,
    random: &mut fastrand::Rng,
) -> Rigid {
    let (min, max) = solid.bounds();
    let mut direction =
        || Vec3::from_array([(); 3].map(|()| random.f32() - 0.5)).normalize_or(Vec3::Y);
    let point = loop {
        let origin = min.midpoint(max) + direction() * min.distance(max);
        let through = min.midpoint(max) + direction() * direction() * (max - min);
        let along = (through - origin).normalize();
        if let Some(distance) = soup.cast_ray(origin, along) {
            break origin + along * distance;
        }
    };
    let tilt = Quat::from_scaled_axis(direction() * MAX_TILT * random.f32());
    solid.palm_facing(point, side)
        * Rigid::new(Vec3::ZERO, tilt * Quat::from_rotation_y(std::f32::consts::TAU * random.f32()))
}
