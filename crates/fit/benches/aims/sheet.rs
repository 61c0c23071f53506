//! Pictures of held props as a controller carries them: level, and pointing to the right.

use std::error::Error;
use std::path::Path;

use glam::{Mat4, Vec3};
use gripwright_model::Posed;
use gripwright_render::{Camera, Headless, Object, Scene};
use image::RgbaImage;

const SIDE_PIXELS: u32 = 250;
const COLUMNS: u32 = 8;
/// Half the width of what a picture shows, in metres.
const REACH: f32 = 0.14;

pub struct Sheet {
    headless: Headless,
    pictures: Vec<RgbaImage>,
}

impl Sheet {
    pub fn new() -> Result<Self, Box<dyn Error>> {
        Ok(Self { headless: Headless::new()?, pictures: Vec::new() })
    }

    /// Adds views from the right and from the left. The palm is at aim space's origin.
    pub fn add(&mut self, aim_from_prop: Mat4, models: [&Posed; 2]) {
        let objects = models.map(|posed| {
            let nodes = posed.world_from_node.iter().map(|node| aim_from_prop * *node);
            Object::solid(Posed { model: posed.model.clone(), world_from_node: nodes.collect() })
        });
        let scene = Scene { objects: objects.into(), ..Scene::default() };
        let ways = Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
        let frame: Vec<Vec3> = ways.map(|way| Vec3::new(0.0, 0.01, -0.05) + way * REACH).collect();
        for view in [Vec3::X, Vec3::new(-1.0, 0.35, 0.0)] {
            let camera = Camera::framing(&frame, view, 1.0);
            let renderer = self.headless.renderer();
            self.pictures.push(renderer.draw_to_image(&scene, &camera, [SIDE_PIXELS; 2]));
        }
    }

    pub fn save(&self, path: &Path) -> Result<(), Box<dyn Error>> {
        let rows = (self.pictures.len() as u32).div_ceil(COLUMNS);
        let mut sheet = RgbaImage::new(COLUMNS * SIDE_PIXELS, rows * SIDE_PIXELS);
        for (index, picture) in (0..).zip(&self.pictures) {
            let [x, y] = [index % COLUMNS, index / COLUMNS].map(|at| i64::from(at * SIDE_PIXELS));
            image::imageops::replace(&mut sheet, picture, x, y);
        }
        Ok(sheet.save(path)?)
    }
}
