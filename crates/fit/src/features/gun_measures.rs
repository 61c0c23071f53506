//! The usual measures of a gun, a drill or a trigger spray, in work units and degrees.

/// A measure's usual range, and how far outside it costs one.
pub(super) struct Usual {
    range: [f32; 2],
    scale: f32,
    most_cost: f32,
}

impl Usual {
    const fn new(low: f32, high: f32, scale: f32) -> Self {
        Self { range: [low, high], scale, most_cost: f32::MAX }
    }

    const fn costing_at_most(self, most_cost: f32) -> Self {
        Self { most_cost, ..self }
    }

    pub fn cost(&self, value: f32) -> f32 {
        ((value - value.clamp(self.range[0], self.range[1])).abs() / self.scale).min(self.most_cost)
    }
}

/// The share of the barrel's faces that run along it.
pub(super) const BARREL_STRAIGHTNESS: Usual = Usual::new(0.45, 1.0, 0.18);
/// Too little rake costs more for each degree than too much.
pub(super) const LEAST_RAKE: Usual = Usual::new(8.0, 90.0, 12.0);
pub(super) const MOST_RAKE: Usual = Usual::new(-90.0, 45.0, 40.0);
pub(super) const GRIP_RADIUS: Usual = Usual::new(14.0, 30.0, 6.0);
pub(super) const GRIP_THICKNESS: Usual = Usual::new(20.0, 52.0, 8.0);
/// Above the trigger.
pub(super) const MUZZLE_HEIGHT: Usual = Usual::new(15.0, 95.0, 15.0).costing_at_most(4.0);
pub(super) const TOP_HEIGHT: Usual = Usual::new(25.0, 160.0, 15.0);
pub(super) const STOCK_LENGTH: Usual = Usual::new(0.0, 480.0, 60.0);
/// The logarithm of the length ahead of a guard over that behind it.
pub(super) const GUARD_BALANCE: Usual = Usual::new(0.3, f32::MAX, 0.6).costing_at_most(2.0);
/// The bow is under the hole of a guard, and the frame above it.
pub(super) const BOW_HEIGHT: Usual = Usual::new(0.0, 12.0, 6.0);
pub(super) const FRAME_HEIGHT: Usual = Usual::new(24.0, 100.0, 5.0);
pub(super) const FRAME_THICKNESS: Usual = Usual::new(16.0, 120.0, 4.0);
pub(super) const BOW_THICKNESS_SHARE: Usual = Usual::new(0.0, 0.7, 0.5);
pub(super) const GUARD_RADIUS: Usual = Usual::new(8.0, 20.0, 4.0);
pub(super) const GUARD_HEIGHT: Usual = Usual::new(0.0, 50.0, 12.0);
/// This and the next seven are for a grip with no guard, and the body above it.
pub(super) const GRIP_LENGTH: Usual = Usual::new(42.0, 125.0, 10.0);
pub(super) const DEPTH_UNDER_BODY: Usual = Usual::new(0.0, 280.0, 25.0);
pub(super) const BODY_AHEAD: Usual = Usual::new(50.0, 900.0, 8.0);
pub(super) const BODY_HEIGHT: Usual = Usual::new(22.0, 130.0, 6.0);
pub(super) const BODY_HEIGHT_SHARE: Usual = Usual::new(0.0, 0.6, 0.1);
pub(super) const BODY_BALANCE: Usual = Usual::new(0.3, f32::MAX, 0.12).costing_at_most(2.5);
pub(super) const BODY_THICKNESS_SHARE: Usual = Usual::new(0.65, f32::MAX, 0.08);
pub(super) const BODY_LENGTH_SHARE: Usual = Usual::new(0.85, f32::MAX, 0.2);
/// From the grip's axis.
pub(super) const TRIGGER_AHEAD: Usual = Usual::new(20.0, 62.0, 8.0);
