//! Pictures of grasps, side by side.

use std::error::Error;
use std::path::Path;

use glam::{Mat4, Vec3};
use gripwright_fit::Grasp;
use gripwright_model::Posed;
use gripwright_posing::HandModel;
use gripwright_render::{Camera, Headless, Object, Scene};
use gripwright_runtime::{Side, internal::reflection};
use image::RgbaImage;

/// Towards the camera in a right palm's frame: the palm's side, the thumb's side and the back.
const VIEWS: [[f32; 3]; 3] = [[-0.25, -1.0, -0.1], [-1.0, -0.15, -0.25], [-0.2, 0.55, -1.0]];

pub struct Sheet {
    headless: Headless,
    size: u32,
    /// Whether the last view takes in the whole prop.
    pub shows_whole_prop: bool,
    pictures: Vec<RgbaImage>,
}

impl Sheet {
    /// `size` is one picture's side in pixels.
    pub fn new(size: u32) -> Result<Self, Box<dyn Error>> {
        Ok(Self { headless: Headless::new()?, size, shows_whole_prop: false, pictures: Vec::new() })
    }

    /// Adds three views, turned so that the thumb's side of the hand is up.
    pub fn add(&mut self, hand: &HandModel, side: Side, grasp: &Grasp, prop: &Posed) {
        let upright = Mat4::from_rotation_z(-std::f32::consts::FRAC_PI_2 * reflection(side).x);
        let world_from_prop = upright * grasp.prop_from_palm.inverse().matrix();
        let placed = |posed: &Posed| {
            let world_from_node =
                posed.world_from_node.iter().map(|matrix| world_from_prop * *matrix).collect();
            Object::solid(Posed { model: posed.model.clone(), world_from_node })
        };
        let posed = hand.posed(side, &grasp.shape.pose(), grasp.prop_from_palm);
        let scene = Scene { objects: vec![placed(&posed), placed(prop)], ..Scene::default() };
        let scale = hand.anatomy().scale();
        let middle = upright.transform_point3(Vec3::new(-0.015, -0.03, 0.0) * reflection(side));
        let frame: Vec<Vec3> = Vec3::AXES
            .into_iter()
            .flat_map(|axis| [axis, -axis])
            .map(|way| (middle + way * 0.095) * scale)
            .collect();
        let mut views = VIEWS.map(|view| (view, frame.clone()));
        if self.shows_whole_prop {
            let whole = scene.objects.iter().flat_map(|object| object.posed.soup().positions);
            views[2] = ([-0.2, 1.0, -0.15], whole.collect());
        }
        for (view, frame) in views {
            let camera = Camera::framing(
                &frame,
                upright.transform_vector3(Vec3::from(view) * reflection(side)),
                1.0,
            );
            self.pictures.push(self.headless.renderer().draw_to_image(
                &scene,
                &camera,
                [self.size; 2],
            ));
        }
    }

    /// Keeps the place of a grasp that was not found.
    pub fn add_blank(&mut self) {
        self.pictures.extend(VIEWS.map(|_| RgbaImage::new(self.size, self.size)));
    }

    /// Writes the pictures so far, with `across` grasps in a row, and starts again.
    pub fn save(&mut self, path: &Path, across: u32) -> Result<(), Box<dyn Error>> {
        let columns = across * VIEWS.len() as u32;
        let rows = (self.pictures.len() as u32).div_ceil(columns);
        let mut sheet = RgbaImage::new(columns * self.size, rows * self.size);
        for (index, picture) in (0..).zip(self.pictures.drain(..)) {
            let [x, y] =
                [index % columns, index / columns].map(|place| i64::from(place * self.size));
            image::imageops::replace(&mut sheet, &picture, x, y);
        }
        Ok(sheet.save(path)?)
    }
}
