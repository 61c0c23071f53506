//! Draws the supporting hand that each prop gets: `pair OUT.png HAND PROP...`.
//!
//! Options follow a prop's path, each after a colon. Points and directions are `X,Y,Z`, and points
//! are in the file's units.
//!
//! | Option | Meaning |
//! |---|---|
//! | `scale=METRES` | One unit of the file |
//! | `first=POINT`, `at=POINT` | The first hand's click, and the supporting hand's |
//! | `forward=DIRECTION`, `up=DIRECTION` | The aim. Up is +Y unless it is given. |
//! | `left` | The first hand is the left. |
//! | `kind=KIND`, `flip`, `roll=DEGREES` | As in a request |
//! | `refit=HAND` | Draws the pair refitted for another rig. |

use std::collections::HashMap;
use std::error::Error;
use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use glam::camera::rh::view::look_to_mat3;
use glam::{Mat4, Vec3};
use gripwright_fit::{
    CollisionMesh, Fitter, Grasp, GraspKind, Partner, Request, hand_overlap, measure,
};
use gripwright_model::{Model, Posed};
use gripwright_posing::{HandModel, HandSkin};
use gripwright_render::{Camera, Headless, Object, Scene};
use gripwright_runtime::{Side, internal::reflection};
use image::RgbaImage;

type Outcome<T> = Result<T, Box<dyn Error>>;

/// One picture's side in pixels.
const SIZE: u32 = 330;
/// Towards the camera, for a right first hand on a prop that points along −Z. The first view shows
/// both hands, and the others the supporting one.
const VIEWS: [[f32; 3]; 5] =
    [[-1.0, 0.1, 0.0], [-1.0, 0.15, 0.2], [1.0, 0.0, -0.25], [-0.2, -0.6, -1.0], [-0.3, 1.0, 0.6]];

fn main() -> Outcome<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [out, hand, props @ ..] = &arguments[..] else {
        return Err("usage: pair OUT.png HAND PROP[:OPTION]...".into());
    };
    let fitter = fitter(hand)?;
    let mut headless = Headless::new()?;
    let mut sheet = RgbaImage::new(SIZE * VIEWS.len() as u32, SIZE * props.len() as u32);
    for (row, argument) in (0..).zip(props) {
        match Job::parse(argument)?.draw(&fitter, &mut headless) {
            Ok(pictures) => {
                for (column, picture) in (0..).zip(pictures) {
                    let [x, y] = [column, row].map(|place| i64::from(place * SIZE));
                    image::imageops::replace(&mut sheet, &picture, x, y);
                }
            }
            Err(error) => println!("{argument}: {error}"),
        }
    }
    Ok(sheet.save(out)?)
}

fn fitter(path: &str) -> Outcome<Fitter> {
    let model = Arc::new(Model::load(Path::new(path))?);
    let map = model.hands().pop().ok_or("the model has no hand")?;
    Ok(Fitter::new(Arc::new(HandModel::bind(Arc::new(HandSkin::new(model, map)), 1.0, 0.0)?)))
}

struct Job<'a> {
    path: &'a str,
    options: HashMap<&'a str, &'a str>,
}

impl<'a> Job<'a> {
    fn parse(argument: &'a str) -> Outcome<Self> {
        let mut parts = argument.split(':');
        let path = parts.next().ok_or("a prop needs a path")?;
        let options = parts.map(|option| option.split_once('=').unwrap_or((option, "")));
        Ok(Self { path, options: options.collect() })
    }

    fn number(&self, name: &str) -> Outcome<Option<f32>> {
        Ok(self.options.get(name).map(|text| text.parse()).transpose()?)
    }

    fn vector(&self, name: &str) -> Outcome<Option<Vec3>> {
        let Some(text) = self.options.get(name) else { return Ok(None) };
        let numbers: Vec<f32> = text.split(',').map(str::parse).collect::<Result<_, _>>()?;
        let numbers: [f32; 3] = numbers.try_into().map_err(|_| format!("{name} is not X,Y,Z"))?;
        Ok(Some(numbers.into()))
    }

    fn draw(&self, fitter: &Fitter, headless: &mut Headless) -> Outcome<Vec<RgbaImage>> {
        let scale = self.number("scale")?.unwrap_or(1.0);
        let model = Arc::new(Model::load(Path::new(self.path))?);
        let prop = Posed::at(model, Mat4::from_scale(Vec3::splat(scale)));
        let solid = CollisionMesh::new(&prop.soup())?;
        let side = if self.options.contains_key("left") { Side::Left } else { Side::Right };
        let up = self.vector("up")?.unwrap_or(Vec3::Y);
        let aim = self.vector("forward")?.map(|forward| (forward, up));
        let click = self.vector("first")?.map(|point| point * scale);
        let first = fitter.grasp(&solid, &Request { at: click, ..Request::new(side) })?;
        let request = Request {
            at: self.vector("at")?.map(|point| point * scale),
            kind: self.options.get("kind").and_then(|name| GraspKind::from_name(name)),
            flip: self.options.contains_key("flip"),
            roll: self.number("roll")?.unwrap_or(0.0),
            ..Request::new(side.other())
        };
        let partner = Partner { hand: fitter.hand(), side, grasp: first.grasp };
        let start = Instant::now();
        let second = fitter.support(&solid, &partner, aim, &request, 1)?[0];
        print!("{}: {} and {} in {:.0?}", self.path, first.kind, second.kind, start.elapsed());

        let other = self.options.get("refit").map(|path| self::fitter(path)).transpose()?;
        let mut grasps = [first.grasp, second.grasp];
        if let Some(other) = &other {
            grasps[0] = other.refit_if_needed(&solid, side, &grasps[0], [false; 5])?;
            let both = solid.with_partner(&Partner { hand: other.hand(), side, grasp: grasps[0] });
            grasps[1] = other.refit_if_needed(&both, side.other(), &grasps[1], [false; 5])?;
        }
        let hand = other.as_ref().unwrap_or(fitter).hand();
        report(hand, side, &grasps, &solid);
        Ok(pictures(headless, hand, side, &grasps, &prop, aim))
    }
}

fn report(hand: &HandModel, side: Side, [first, second]: &[Grasp; 2], solid: &CollisionMesh) {
    let partner = Partner { hand, side, grasp: *first };
    let contact = measure(hand, side.other(), second, &solid.with_partner(&partner), false);
    println!(
        ", {:.1} mm deep, {:.1} mm in the first hand, gaps {:.1?}, palm {:.1}",
        contact.deepest * 1000.0,
        hand_overlap(hand, side.other(), second, &partner) * 1000.0,
        contact.fingers.map(|gap| gap.unwrap_or(f32::NAN) * 1000.0),
        contact.palm * 1000.0,
    );
}

/// The supporting hand is drawn in blue.
fn pictures(
    headless: &mut Headless,
    hand: &HandModel,
    side: Side,
    [first, second]: &[Grasp; 2],
    prop: &Posed,
    aim: Option<(Vec3, Vec3)>,
) -> Vec<RgbaImage> {
    let palm = first.prop_from_palm.rotation;
    let (forward, up) =
        aim.unwrap_or((palm * Vec3::NEG_Z, palm * Vec3::NEG_X * reflection(side).x));
    let world_from_prop = Mat4::from_mat3(look_to_mat3(forward.normalize(), up.normalize()));
    let supporting = hand.posed(side.other(), &second.shape.pose(), second.prop_from_palm);
    let supporting = Posed { model: hand.skin.ghostly(), ..supporting };
    let objects =
        [hand.posed(side, &first.shape.pose(), first.prop_from_palm), supporting, prop.clone()];
    let placed = |mut posed: Posed| {
        posed.world_from_node.iter_mut().for_each(|node| *node = world_from_prop * *node);
        Object::solid(posed)
    };
    let scene = Scene { objects: objects.map(placed).into(), ..Scene::default() };
    let around = |grasp: &Grasp, radius: f32| {
        let middle = world_from_prop.transform_point3(grasp.prop_from_palm * (Vec3::Y * -0.025));
        Vec3::AXES
            .into_iter()
            .flat_map(move |axis| [middle + axis * radius, middle - axis * radius])
    };
    let whole: Vec<Vec3> = around(first, 0.2).chain(around(second, 0.2)).collect();
    let close: Vec<Vec3> = around(second, 0.105).collect();
    let picture = |(index, view): (usize, [f32; 3])| {
        let frame = if index == 0 { &whole } else { &close };
        let camera = Camera::framing(frame, Vec3::from(view) * reflection(side), 1.0);
        headless.renderer().draw_to_image(&scene, &camera, [SIZE; 2])
    };
    VIEWS.into_iter().enumerate().map(picture).collect()
}
