//! Checks a grip wherever its layers, its part and its surface take it.

use glam::{Quat, Vec3};
use gripwright_library::AuthoredHold;
use gripwright_runtime::internal::{BoundSurface, Rigid, Surface, SurfaceShape};

use crate::{Fault, FitContext, GripError, GripSideRef, GripTools, Travel};

/// The faults that show only `when` something has moved.
fn moved(when: String, faults: Vec<Fault>) -> impl Iterator<Item = Fault> {
    faults.into_iter().map(move |fault| Fault::Moved { when: when.clone(), fault: Box::new(fault) })
}

fn sunk(grip_side: &GripSideRef<'_>, context: &FitContext, placed: &AuthoredHold) -> Vec<Fault> {
    let mut faults = context.metrics(placed, &grip_side.tolerances()).faults;
    faults.retain(Fault::is_penetration);
    faults
}

/// The spots at the ends of a surface's path or on each of its edges, and at the limits of its turn.
fn limits(surface: &Surface, track: &BoundSurface) -> Vec<Rigid> {
    let points: Vec<Vec3> = match &surface.form {
        SurfaceShape::Line(ends) => ends.into(),
        SurfaceShape::Curve { points, .. } => points.clone(),
        SurfaceShape::Box { .. } => track.pieces().map(|[from, to]| from.midpoint(to)).collect(),
        SurfaceShape::Axis { .. } | SurfaceShape::Sphere { .. } => Vec::new(),
    };
    let (origin, axis) = track.hinge();
    let turns = surface.turn.into_iter().filter(|&degrees| degrees != 0.0);
    let turned = |degrees: f32| {
        Rigid::IDENTITY.turned_about(origin, Quat::from_axis_angle(axis, degrees.to_radians()))
    };
    points.into_iter().map(|point| track.beside(point)).chain(turns.map(turned)).collect()
}

impl GripTools {
    pub fn moving_faults(&self, grip_side: &GripSideRef<'_>) -> Result<Vec<Fault>, GripError> {
        let GripSideRef { rig, prop, grip, side, placed, .. } = *grip_side;
        let model = self.models.prop(prop)?;
        let lost = prop.parts.iter().filter(|part| !model.has_node(&part.node));
        let mut all: Vec<Fault> = lost.map(|part| Fault::NoNode(part.node.clone())).collect();
        if !all.is_empty() {
            return Ok(all);
        }
        for (index, layer) in grip.layers.iter().enumerate() {
            let layer_fit = self.layer_fit(grip_side, index)?;
            if let Some(hand_pose) = grip.layer_pose(side, index) {
                all.extend(moved(
                    format!("in the layer {:?}", layer.name),
                    layer_fit.metrics(&hand_pose).faults,
                ));
            }
        }
        if let Some(part) = grip.part.as_deref().and_then(|node| prop.part(node)) {
            all.extend(
                (self.on_part(grip_side, part) == Some([false; 5]))
                    .then(|| Fault::OffPart(part.node.clone())),
            );
            if grip.layers.iter().all(|layer| layer.part != grip.part) {
                let travel = Some((part, Travel::Moved));
                let context =
                    self.context_beside(rig, prop, side, prop.partner_of(grip), travel)?;
                all.extend(moved(
                    format!("with {:?} moved", part.node),
                    sunk(grip_side, &context, &grip.carried(placed, side, part)),
                ));
            }
        }
        all.extend(moved("at a limit of its surface".into(), self.surface_faults(grip_side)?));
        Ok(all)
    }

    /// Those at the first limit of the grip's surface that has any.
    pub(crate) fn surface_faults(
        &self,
        grip_side: &GripSideRef<'_>,
    ) -> Result<Vec<Fault>, GripError> {
        let GripSideRef { rig, prop, grip, side, placed, .. } = *grip_side;
        let Some((surface, plain)) = grip.surface(side).zip(grip.placed(side)) else {
            return Ok(Vec::new());
        };
        let context = self.grip_context(rig, prop, grip, side)?;
        let at = |spot: Rigid| {
            sunk(
                grip_side,
                &context,
                &AuthoredHold { prop_from_palm: spot * placed.prop_from_palm, ..placed },
            )
        };
        let spots = limits(&surface, &BoundSurface::new(&surface, &plain.hold(), side));
        Ok(spots.into_iter().map(at).find(|faults| !faults.is_empty()).unwrap_or_default())
    }
}
