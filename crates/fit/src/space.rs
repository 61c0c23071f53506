//! *Work space*: prop space, reflected so that the hand is a right hand, and scaled so that one unit
//! is a millimetre if that hand is 190 mm long. The solver's lengths are all in these units.

use glam::Vec3;
use gripwright_geometry::Hit;
use gripwright_posing::HandModel;
use gripwright_runtime::{
    Side,
    internal::{Rigid, reflection},
};

use crate::{
    Category, Grasp,
    aim::Form,
    body::HandConfig,
    geometry::mean,
    hints::Hints,
    holds::{self, Holds},
    measure,
    solid::CollisionMesh,
    support::MAX_SINK,
};

/// Metres in one work unit of a 190 mm hand.
const STANDARD_UNIT: f32 = 0.001;

/// A prop in work space.
pub(crate) struct Prop<'a> {
    solid: &'a CollisionMesh,
    side: Side,
    /// Metres in one unit.
    unit: f32,
    prop_from_work: Vec3,
    /// The middle of the surface, which stands in for the centre of mass.
    pub centroid: Vec3,
}

impl<'a> Prop<'a> {
    pub fn new(solid: &'a CollisionMesh, side: Side, unit: f32) -> Self {
        let prop_from_work = reflection(side) * unit;
        let centroid = mean(solid.cloud().iter().map(|(point, _)| *point)).unwrap_or_default();
        Self { solid, side, unit, prop_from_work, centroid: centroid / prop_from_work }
    }

    /// What the prop is, if it has an aim. Both hands share one reading, so they always agree.
    pub fn form(&self) -> Option<Form> {
        let read_in = |unit| Form::read(&Prop::new(self.solid, Side::Right, unit));
        // A gun is still one in a hand that is too large or too small for it.
        let as_gun_of_standard_hand = || match read_in(STANDARD_UNIT)? {
            Form::Gun(gun) => Some(Form::Gun(gun.scaled(STANDARD_UNIT / self.unit))),
            _ => None,
        };
        let is_standard = (self.unit / STANDARD_UNIT - 1.0).abs() < 0.01;
        let read =
            || read_in(self.unit).or_else(|| (!is_standard).then(as_gun_of_standard_hand)?);
        let form = self.solid.forms.get_or_read(self.unit, read)?;
        Some(form.reflected(reflection(self.side)))
    }

    /// How a person would hold the whole prop. Both hands share one reading.
    pub fn holds(&self, category: Option<Category>) -> Holds {
        let read =
            || holds::propose(&Prop::new(self.solid, Side::Right, self.unit), category).into();
        self.solid.holds.get_or_read((self.unit, category), read).for_side(self.side)
    }

    /// The hints of the prop's file, in work space.
    pub fn hints(&self) -> Hints {
        self.solid.hints.map(|point| self.point_in_work(point))
    }

    /// The model's origin, unless it is in the middle, where a modelling tool puts one by default.
    pub fn placed_origin(&self) -> Option<Vec3> {
        const MIDDLE_SHARE: f32 = 0.03;
        let (min, max) = self.solid.bounds();
        let middles = [self.point_in_work(min.midpoint(max)), self.centroid];
        let is_off_centre = |origin: &Vec3| {
            middles
                .iter()
                .all(|middle| middle.distance(*origin) > MIDDLE_SHARE * self.size().max_element())
        };
        self.hints().origin.filter(is_off_centre)
    }

    pub fn point_in_work(&self, point: Vec3) -> Vec3 {
        point / self.prop_from_work
    }

    pub fn point_in_prop(&self, point: Vec3) -> Vec3 {
        point * self.prop_from_work
    }

    pub fn direction_in_work(&self, direction: Vec3) -> Vec3 {
        direction * reflection(self.side)
    }

    pub fn work_from_palm(&self, prop_from_palm: Rigid) -> Rigid {
        Rigid::new(prop_from_palm.position / self.unit, prop_from_palm.rotation).on(self.side)
    }

    pub fn prop_from_palm(&self, work_from_palm: Rigid) -> Rigid {
        Rigid::new(work_from_palm.position * self.unit, work_from_palm.rotation).on(self.side)
    }

    /// Whether a supporting hand's drawn skin is too deep in the prop or the first hand. The solver
    /// can miss that in the creases between the first hand's fingers. With no partner it is false.
    pub fn sinks_beside_partner(&self, hand: &HandModel, config: &HandConfig) -> bool {
        let prop_from_palm = self.prop_from_palm(config.work_from_palm);
        let grasp = Grasp { shape: config.shape, prop_from_palm };
        self.solid.partner().is_some()
            && measure(hand, self.side, &grasp, self.solid, false).deepest > MAX_SINK
    }

    /// The bounding box's edges.
    pub fn size(&self) -> Vec3 {
        let (min, max) = self.solid.bounds();
        (max - min) / self.unit
    }

    /// Evenly spread points of the surface, with their normals.
    pub fn cloud(&self) -> impl Iterator<Item = (Vec3, Vec3)> {
        let reflection = reflection(self.side);
        let cloud = self.solid.cloud().iter();
        cloud.map(move |&(point, normal)| (self.point_in_work(point), normal * reflection))
    }

    /// Whether it is too bulky to lie on one hand, and small enough to go between two.
    pub fn takes_two_hands(&self) -> bool {
        const MIN_SIDE: f32 = 140.0;
        const MAX_SPAN: f32 = 650.0;
        self.size().min_element() > MIN_SIDE && self.size().x < MAX_SPAN
    }

    /// Whether the prop has a base to stand on.
    pub fn stands(&self) -> bool {
        let floor = self.cloud().map(|(point, _)| point.y).fold(f32::MAX, f32::min);
        let base = self.cloud().filter(|(point, normal)| normal.y < -0.9 && point.y < floor + 6.0);
        base.count() * 40 > self.cloud().count()
    }

    pub fn contains(&self, point: Vec3) -> bool {
        self.solid.contains(point * self.prop_from_work)
    }

    /// The nearest point of the surface, or one that is up to `slack` further.
    pub fn closest(&self, point: Vec3, slack: f32) -> Option<Hit> {
        let hit = self.solid.closest(point * self.prop_from_work, f32::INFINITY, slack * self.unit);
        hit.map(|hit| self.hit_in_work(hit))
    }

    pub fn cast(&self, origin: Vec3, direction: Vec3, limit: f32) -> Option<Hit> {
        let origin = origin * self.prop_from_work;
        let direction = direction * reflection(self.side);
        self.solid.cast(origin, direction, limit * self.unit).map(|hit| self.hit_in_work(hit))
    }

    /// Where a ray first comes out into the open. It passes the faces that overlapping parts bury,
    /// and from a cavity it passes through the wall.
    pub fn exit(&self, origin: Vec3, direction: Vec3, limit: f32) -> Option<Hit> {
        const NARROWEST_GAP: f32 = 0.8;
        let mut travelled = 0.0;
        for _ in 0..12 {
            let hit = self.cast(origin + direction * travelled, direction, limit - travelled)?;
            travelled += hit.distance;
            if !self.contains(hit.point + direction * NARROWEST_GAP) {
                return Some(Hit { distance: travelled, ..hit });
            }
            travelled += NARROWEST_GAP;
        }
        None
    }

    /// The distance to [`Self::exit`], or `limit`.
    pub fn depth(&self, origin: Vec3, direction: Vec3, limit: f32) -> f32 {
        self.exit(origin, direction, limit).map_or(limit, |hit| hit.distance)
    }

    fn hit_in_work(&self, hit: Hit) -> Hit {
        Hit {
            distance: hit.distance / self.unit,
            point: self.point_in_work(hit.point),
            normal: hit.normal * reflection(self.side),
        }
    }
}
