//! A prop's mass, as its mesh proposes it.

use glam::{DVec3, Vec3};
use gripwright_library::Prop;
use gripwright_model::Soup;
use gripwright_runtime::Mass;

use crate::{GripTools, PropModel, ResolveError};

/// In kg/m³. A prop is taken to be as dense as water, and hollow where it is thicker than twice the wall.
const DENSITY: f64 = 1000.0;
/// In metres.
const WALL: f64 = 0.008;
/// A mesh that is open or has no thickness counts as a sheet this thick.
const SHEET: f64 = 0.001;

impl PropModel {
    /// Its centre and its radius are those of the surface.
    pub fn proposed_mass(&self) -> Mass {
        *self.mass.get_or_init(|| mass_of(&self.soup, self.centre()))
    }
}

impl GripTools {
    /// The author's numbers, and the mesh's for the rest.
    pub fn mass(&self, prop: &Prop) -> Result<Mass, ResolveError> {
        let proposed = || {
            let Mass { kilograms, centre, radius } = self.models.prop(prop)?.proposed_mass();
            Ok((kilograms, centre, radius))
        };
        let (kilograms, centre, radius) =
            self.models.cached(|| Ok(("mass", self.prop_basis(prop)?)), proposed)?;
        Ok(authored_mass(prop, Mass { kilograms, centre, radius }))
    }
}

pub fn authored_mass(prop: &Prop, proposed: Mass) -> Mass {
    Mass {
        kilograms: prop.mass_kg.unwrap_or(proposed.kilograms),
        centre: prop.centre_of_mass_m.unwrap_or(proposed.centre),
        ..proposed
    }
}

fn mass_of(soup: &Soup, middle: Vec3) -> Mass {
    let mut area = 0.0;
    let mut volume = 0.0;
    let mut moment = DVec3::ZERO;
    let mut second_moment = 0.0;
    for corners in &soup.triangles {
        let [a, b, c] = corners.map(|corner| {
            DVec3::from_array((soup.positions[corner as usize] - middle).to_array().map(f64::from))
        });
        let own_area = (b - a).cross(c - a).length() / 2.0;
        area += own_area;
        volume += a.dot(b.cross(c)) / 6.0;
        moment += (a + b + c) / 3.0 * own_area;
        let squares = a.length_squared()
            + b.length_squared()
            + c.length_squared()
            + (a + b + c).length_squared();
        second_moment += own_area * squares / 12.0;
    }
    if area <= 0.0 {
        return Mass { centre: middle.into(), ..Mass::default() };
    }
    let centre = moment / area;
    let spread = (second_moment / area - centre.length_squared()).max(0.0);
    let kilograms = DENSITY * f64::abs(volume).clamp(area * SHEET / 2.0, area * WALL);
    // Rounded, so that exports are the same on every machine.
    let rounded = |number: f64| ((number * 1e4).round() / 1e4) as f32;
    Mass {
        kilograms: rounded(kilograms).clamp(1e-4, 1e9),
        centre: (centre + DVec3::from_array(middle.to_array().map(f64::from)))
            .to_array()
            .map(rounded),
        // Of an axis through the centre, two thirds of the spread count on average.
        radius: rounded((spread * 2.0 / 3.0).sqrt()),
    }
}
