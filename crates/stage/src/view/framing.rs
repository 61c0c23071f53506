//! A good view of one grip, pose or prop.

use glam::Vec3;
use gripwright_authoring::{PosePreview, PropModel};
use gripwright_model::draw::{Backdrop, Camera, Ground, Object, Scene};
use gripwright_runtime::internal::reflection;

use super::best_angle::clearest_view;

/// What to draw, what must be in the frame, and from where it is seen best.
pub struct Framing {
    pub objects: Vec<Object>,
    pub points: Vec<Vec3>,
    pub towards_camera: Vec3,
}

impl Framing {
    /// The hand and the part of the prop that is near it, seen from where thumb and fingers both
    /// show, or from the nearest side on which the prop does not hide them.
    pub fn of_preview(preview: &PosePreview) -> Self {
        let mut points = preview.hand.soup().positions;
        let palm = preview.world_from_palm;
        let reach = points.iter().map(|point| point.distance(palm.position)).fold(0.1, f32::max);
        let in_palm = preview
            .prop
            .as_ref()
            .map_or(Vec3::new(-0.5, -0.85, -0.2), |_| Vec3::new(-0.55, -0.55, -0.3));
        let wanted = palm.rotation * (in_palm * reflection(preview.side)).normalize();
        let level = wanted.with_y(0.0).normalize_or(Vec3::Z);
        let mut towards_camera = (level + Vec3::Y * wanted.y.clamp(0.15, 0.45)).normalize();
        let mut objects = vec![Object::solid(preview.hand.clone())];
        if let Some(prop) = &preview.prop {
            towards_camera = clearest_view(&points, &prop.soup, towards_camera, preview.side);
            points.extend(
                prop.soup
                    .positions
                    .iter()
                    .filter(|point| point.distance(palm.position) < 1.5 * reach),
            );
        }
        objects.extend(preview.posed_prop().map(Object::solid));
        points.push(palm.position);
        Self { objects, points, towards_camera }
    }

    /// Takes in the other hand of a pair.
    pub fn add_hand(&mut self, mate: &PosePreview) {
        self.points.extend(mate.hand.soup().positions);
        self.objects.push(Object::solid(mate.hand.clone()));
    }

    /// The whole prop, mostly from its broadest side.
    pub fn of_prop(prop: &PropModel) -> Self {
        let size = prop.max - prop.min;
        let level = if size.z > 1.2 * size.x {
            Vec3::new(0.9, 0.0, -0.35)
        } else {
            Vec3::new(0.4, 0.0, 0.9)
        };
        let height = if size.y < 0.3 * size.x.min(size.z) { 1.2 } else { 0.35 };
        Self {
            objects: vec![Object::solid(prop.posed.clone())],
            points: prop.soup.positions.clone(),
            towards_camera: level.with_y(height).normalize(),
        }
    }

    /// What to draw for a picture of this size.
    pub fn view(&self, size: [u32; 2], backdrop: Backdrop) -> (Scene, Camera) {
        let aspect = size[0] as f32 / size[1] as f32;
        let scene = Scene { objects: self.objects.clone(), backdrop, ..Scene::default() };
        (scene, Camera::framing(&self.points, self.towards_camera, aspect))
    }
}

/// A centimetre grid a little below some bounds, or a coarser one for a large model.
pub fn ground_under(min: Vec3, max: Vec3) -> Ground {
    let size = (max - min).max_element().max(0.2);
    let cell = 10f32.powf((size / 20.0).log10().floor().max(-2.0));
    let middle = ((min + max) / 2.0 / (10.0 * cell)).round() * 10.0 * cell;
    Ground { center: middle.with_y(min.y - 0.15 * size.min(30.0 * cell)), cell, radius: 2.5 * size }
}
