//! When the stage is set round the author's head.
//!
//! A session often starts with the headset on a desk or a forehead, and many runtimes cannot say so.
//! The stage is set at once, so that there is something to see, and again when the headset is worn.

use glam::Vec3;
use gripwright_runtime::internal::Rigid;
use gripwright_stage::StageOrigin;
use gripwright_xr::Frame;

use crate::hand_input::rigid;

/// A headset below this is on a desk or in a lap.
const MIN_EYE_HEIGHT_METRES: f32 = 0.95;
/// One that looks further up is on a forehead. One that looks further down, or is rolled, is in a hand.
const MAX_PITCH_UP_DEGREES: f32 = 20.0;
const MAX_PITCH_DOWN_DEGREES: f32 = 50.0;
const MAX_ROLL_DEGREES: f32 = 25.0;
/// The head is watched in intervals of this length, and must seem worn in so many in a row.
const INTERVAL_SECONDS: f32 = 0.4;
const WORN_INTERVALS: u32 = 2;
/// In an interval, a headset that is still being put on moves more than these.
const MAX_STEADY_METRES: f32 = 0.04;
const MAX_STEADY_DEGREES: f32 = 10.0;
/// A worn one moves more than either of these, which are above the noise of tracking.
const MIN_SWAY_METRES: f32 = 0.001;
const MIN_SWAY_DEGREES: f32 = 0.2;
/// A stage that is already within these of the wearer is left where it is.
const MAX_OFFSET_METRES: f32 = 0.08;
const MAX_OFFSET_DEGREES: f32 = 20.0;

#[derive(Default)]
pub(super) struct Placement {
    /// Whether the stage has been set round a wearer.
    is_settled: bool,
    /// Whether a recentre waits for the head's pose.
    is_asked: bool,
    /// Whether the stage was set from a pose that no wearer has.
    is_misplaced: Option<bool>,
    /// The head as this interval began, and the seconds since.
    interval: Option<(Rigid, f32)>,
    worn_intervals: u32,
}

impl Placement {
    /// The wearer asks for a recentre.
    pub fn recentre(&mut self) {
        self.is_asked = true;
    }

    /// Somebody at the desktop does. They may have taken the headset off to do it.
    pub fn recentre_until_worn(&mut self) {
        *self = Self { is_asked: true, ..Self::default() };
    }

    /// The author is using the stage where it is, so it must not move by itself.
    pub fn settle(&mut self) {
        self.is_settled = true;
    }

    /// Gives the head's pose, in a frame in which the stage should be set round it.
    pub fn follow(&mut self, frame: &Frame, standing: StageOrigin) -> Option<Rigid> {
        self.is_asked |= frame.is_recentred;
        let head = frame.head.map(rigid);
        let is_misplaced = !head.is_some_and(is_wearable);
        self.is_misplaced.get_or_insert(is_misplaced);
        let head = head?;
        if std::mem::take(&mut self.is_asked) {
            self.is_misplaced = Some(is_misplaced);
            return Some(head);
        }
        if self.is_settled {
            return None;
        }
        self.is_settled = self.seems_worn(frame, head);
        let worn_at = StageOrigin::at_head(head).world_from_origin();
        let (metres, degrees) = gap(worn_at, standing.world_from_origin());
        let is_elsewhere = metres > MAX_OFFSET_METRES || degrees > MAX_OFFSET_DEGREES;
        (self.is_settled && is_elsewhere).then_some(head)
    }

    fn seems_worn(&mut self, frame: &Frame, head: Rigid) -> bool {
        if !frame.is_worn || !is_wearable(head) {
            self.interval = None;
            self.worn_intervals = 0;
            return false;
        }
        let (start, seconds) = self.interval.get_or_insert((head, 0.0));
        *seconds += frame.seconds;
        if *seconds >= INTERVAL_SECONDS {
            let (metres, degrees) = gap(*start, head);
            let is_steady = metres < MAX_STEADY_METRES && degrees < MAX_STEADY_DEGREES;
            let sways = metres > MIN_SWAY_METRES || degrees > MIN_SWAY_DEGREES;
            // Only the sway of a head distinguishes it from a shelf. Either is better than a misplaced
            // stage.
            let is_worn = is_steady && (sways || self.is_misplaced == Some(true));
            self.worn_intervals = if is_worn { self.worn_intervals + 1 } else { 0 };
            self.interval = Some((head, 0.0));
        }
        self.worn_intervals >= WORN_INTERVALS
    }
}

fn is_wearable(head: Rigid) -> bool {
    let elevation = |axis: Vec3| 90.0 - (head.rotation * axis).angle_between(Vec3::Y).to_degrees();
    head.position.y >= MIN_EYE_HEIGHT_METRES
        && (-MAX_PITCH_DOWN_DEGREES..=MAX_PITCH_UP_DEGREES).contains(&elevation(Vec3::NEG_Z))
        && elevation(Vec3::X).abs() <= MAX_ROLL_DEGREES
        && elevation(Vec3::Y) > 0.0
}

/// In metres and degrees.
fn gap(from: Rigid, to: Rigid) -> (f32, f32) {
    // Unlike an arc cosine, this is exact for small angles.
    let half_sine = (from.rotation.inverse() * to.rotation).xyz().length().min(1.0);
    (from.position.distance(to.position), 2.0 * half_sine.asin().to_degrees())
}
