//! Finding a grip's aim, and measuring how a prop sits against a controller's.

use std::fmt;

use gripwright_library::{Aims, Edit, Grip, GripEdit, Library, Prop, Rig};
use gripwright_runtime::{
    Id, Side,
    internal::{AimAxes, ControllerKind, grip_from_palm},
};

use crate::{FitContext, GripError, GripTools, grips::grip_in};

/// Two aims that differ by less than these degrees are one, which keeps a linked pair exact.
const SAME_AIM_DEG: f32 = 0.25;

/// How a prop that points, or must be level, sits on one kind of controller.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AimMetrics {
    pub controller: ControllerKind,
    /// Whether the grip has the aim. Otherwise it is the one that a fit would give it.
    pub is_set: bool,
    /// From the prop as the hand holds it to the controller's aim pose, in degrees. The runtime turns the
    /// hand by this much if the aim is set, and else the prop is this far off.
    pub turn_deg: f32,
}

impl fmt::Display for AimMetrics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { controller, is_set, turn_deg } = *self;
        let controller = controller.label();
        if is_set {
            write!(f, "aimed, with the hand turned {turn_deg:.0}° on the {controller} controller")
        } else {
            write!(f, "not aimed, and {turn_deg:.0}° off the {controller} controller's aim")
        }
    }
}

impl FitContext {
    fn find_aim(&self, grip: &Grip) -> Option<AimAxes> {
        let grasp = self.grasp(&grip.placed(self.side)?);
        let found = self.fitter.find_aim(&self.solid, self.side, &grasp)?;
        AimAxes::new(found.forward, found.up)
    }
}

/// Whether a controller ever carries the prop by this grip.
pub fn can_aim(prop: &Prop, grip: &Grip) -> bool {
    !prop.fixed && !grip.grab_settings.supports
}

impl GripTools {
    /// Gives a grip the aims that its prop's shape calls for, unless the author has set or cleared them.
    /// Says whether anything changed.
    pub fn find_aims(&self, library: &mut Library, id: Id) -> Result<bool, GripError> {
        if grip_in(library, id)?.1.aims.is_authored {
            return Ok(false);
        }
        self.find_aims_again(library, id)
    }

    /// The same, in place of the author's own too.
    pub fn find_aims_again(&self, library: &mut Library, id: Id) -> Result<bool, GripError> {
        let (prop, grip) = grip_in(library, id)?;
        let mut sides = [None; 2];
        for side in Side::ALL.into_iter().filter(|_| can_aim(&prop, &grip)) {
            sides[side as usize] = self.context(library.rig(), &prop, side)?.find_aim(&grip);
        }
        if let Some(plane) = grip.plane.filter(|_| grip.sides.is_linked()) {
            let [left, right] = sides;
            let image = right.map(|aim| aim.mirrored(plane.normal));
            let differs = |found: &AimAxes| {
                image.is_none_or(|image| degrees_between(image, *found) > SAME_AIM_DEG)
            };
            sides = [
                left.filter(differs).or(image),
                right.or(left.map(|aim| aim.mirrored(plane.normal))),
            ];
        }
        library.apply(Edit::Grip(id, GripEdit::Aims(Aims { sides, is_authored: false })))?;
        Ok(grip_in(library, id)?.1.aims != grip.aims)
    }

    /// [`Self::aim_metrics`] for each side of a source grip, as `rig` plays it.
    pub fn check_aims(
        &self,
        library: &Library,
        rig: &Rig,
        prop: &Prop,
        grip: &Grip,
        controller: ControllerKind,
    ) -> [Option<AimMetrics>; 2] {
        let is_further = rig.id != library.rig().id;
        let basis = || {
            Ok((
                "aims",
                is_further,
                controller,
                &library.controllers,
                self.grip_basis(library, rig, prop, grip)?,
            ))
        };
        let turns = self.models.cached(basis, || {
            let played =
                is_further.then(|| self.played_grip(library, rig, prop, grip)).transpose()?;
            let played = (prop, played.as_ref().unwrap_or(grip));
            Ok::<_, GripError>(Side::ALL.map(|side| {
                self.aim_metrics(library, rig, played, side, controller)
                    .map(|aim| (aim.is_set, aim.turn_deg))
            }))
        });
        turns
            .unwrap_or_default()
            .map(|turn| turn.map(|(is_set, turn_deg)| AimMetrics { controller, is_set, turn_deg }))
    }

    /// `grip` is as `rig` plays it. `None` if it has no aim and its prop's shape calls for none.
    pub fn aim_metrics(
        &self,
        library: &Library,
        rig: &Rig,
        (prop, grip): (&Prop, &Grip),
        side: Side,
        controller: ControllerKind,
    ) -> Option<AimMetrics> {
        let placed = grip.placed(side).filter(|_| can_aim(prop, grip))?;
        let context = self.context(rig, prop, side).ok()?;
        let set = grip.aims.get(side);
        let aim = set.or_else(|| context.find_aim(grip))?;
        let grip_from_palm =
            library.calibration(controller.profile(), side) * grip_from_palm(side, 1.0);
        let prop_from_aim = context.grasp(&placed).prop_from_palm
            * grip_from_palm.inverse()
            * controller.grip_from_aim(side);
        let turn_deg = degrees_between(AimAxes::of_rotation(prop_from_aim.rotation), aim);
        Some(AimMetrics { controller, is_set: set.is_some(), turn_deg })
    }
}

fn degrees_between(a: AimAxes, b: AimAxes) -> f32 {
    let turn = a.rotation().conjugate() * b.rotation();
    (2.0 * turn.xyz().length().atan2(turn.w.abs())).to_degrees()
}
