//! Where the props stand in an exported demo.

use glam::{Quat, Vec3};
use gripwright_runtime::{Side, internal::Rigid};

use crate::{BakedLibrary, ExportError};

const COLUMNS: usize = 8;
/// In metres: from the player to the first row, and from one row to the next.
const REACH: f32 = 0.55;
const ROW_SPACING: f32 = 0.45;
const DEGREES_APART: f32 = 20.0;

/// Each prop's place, with its first grip on arcs at this height. The player is at the origin and faces −Z.
pub(crate) fn prop_places(played: &BakedLibrary, height: f32) -> Result<Vec<Rigid>, ExportError> {
    let mut places = Vec::new();
    for (index, baked) in played.props.iter().enumerate() {
        let grip = baked.prop.grips.first().and_then(|grip| played.pack.grip_by_id(grip.id));
        let centres: Vec<Vec3> =
            Side::ALL.into_iter().filter_map(|side| grip?.centre(side)).map(Vec3::from).collect();
        let handle = match centres.len() {
            0 => played.models.prop(baked.prop)?.centre(),
            count => centres.iter().sum::<Vec3>() / count as f32,
        };
        let row = index / COLUMNS;
        let columns = (played.props.len() - row * COLUMNS).min(COLUMNS);
        let degrees = ((columns - 1) as f32 / 2.0 - (index % COLUMNS) as f32)
            * DEGREES_APART
            * if row == 0 { 1.0 } else { 1.2 };
        let facing = Quat::from_rotation_y(degrees.to_radians());
        let slot = Vec3::new(0.0, height + 0.15 * row as f32, -REACH - ROW_SPACING * row as f32);
        places.push(Rigid::new(facing * (slot - handle), facing));
    }
    Ok(places)
}
