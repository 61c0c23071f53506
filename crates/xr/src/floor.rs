//! The reference space that all poses are given in, and when its origin moves.

use openxr::{
    OpenGL, Posef, ReferenceSpaceChangePending, ReferenceSpaceType as Kind, Result, Session, Space,
    Time, Vector3f,
};

use crate::Pose;

/// From the floor to the eyes, for a runtime that does not know where the floor is.
const GUESSED_EYE_HEIGHT_METRES: f32 = 1.6;
/// How long another space must be the best one before it is used, so that a flicker moves nothing.
const SWITCH_SECONDS: f32 = 0.5;

pub(crate) struct Floor {
    /// Best first, and never empty. The floor is y = 0 in each.
    spaces: Vec<(Kind, Space)>,
    choice: Choice,
    /// When each change that the runtime has announced takes effect.
    changes: Vec<Time>,
}

impl Floor {
    pub fn new(session: &Session<OpenGL>) -> Result<Self> {
        let offered = session.enumerate_reference_spaces()?;
        let mut spaces = Vec::new();
        for kind in [Kind::STAGE, Kind::LOCAL_FLOOR] {
            if offered.contains(&kind)
                && let Ok(space) = session.create_reference_space(kind, Posef::IDENTITY)
            {
                spaces.push((kind, space));
            }
        }
        // Every runtime has LOCAL, whose origin is at the eyes.
        let position = Vector3f { x: 0.0, y: -GUESSED_EYE_HEIGHT_METRES, z: 0.0 };
        let local_from_floor = Posef { position, ..Posef::IDENTITY };
        spaces.push((Kind::LOCAL, session.create_reference_space(Kind::LOCAL, local_from_floor)?));
        Ok(Self { spaces, choice: Choice::default(), changes: Vec::new() })
    }

    pub fn space(&self) -> &Space {
        &self.spaces[self.choice.index].1
    }

    pub fn expect_change(&mut self, change: ReferenceSpaceChangePending<'_>) {
        let kind = change.reference_space_type();
        let previous_from_new = Pose::from_xr(change.pose_in_previous_space());
        let previous_from_new = previous_from_new.filter(|_| change.pose_valid());
        if is_recentre(kind, previous_from_new, self.spaces[self.choice.index].0) {
            self.changes.push(change.change_time());
        }
    }

    /// Moves to the best space in which the head can be located: STAGE may be listed, yet not be
    /// locatable before the room is set up. Says whether poses from `time` on are recentred.
    pub fn follow(&mut self, head: &Space, time: Time, seconds: f32) -> bool {
        let best = self.spaces.iter().position(|(_, space)| {
            let location = head.locate(space, time);
            location.is_ok_and(|found| Pose::if_valid(found.pose, found.location_flags).is_some())
        });
        let has_switched = self.choice.follow(best, seconds);
        let announced = self.changes.len();
        self.changes.retain(|change| change.as_nanos() > time.as_nanos());
        has_switched || self.changes.len() < announced
    }
}

/// The system's recentre moves LOCAL, and on most runtimes leaves STAGE where it is. Another space
/// counts while it is in use, unless only its bounds have changed.
fn is_recentre(changed: Kind, previous_from_new: Option<Pose>, in_use: Kind) -> bool {
    changed == Kind::LOCAL || changed == in_use && previous_from_new != Some(Pose::default())
}

#[derive(Default)]
struct Choice {
    index: usize,
    /// How long it has not been the best.
    outranked_seconds: f32,
}

impl Choice {
    /// `best` is `None` while the head is not tracked at all. Says whether the choice has changed.
    fn follow(&mut self, best: Option<usize>, seconds: f32) -> bool {
        let Some(index) = best.filter(|&best| best != self.index) else {
            self.outranked_seconds = 0.0;
            return false;
        };
        self.outranked_seconds += seconds;
        let is_due = self.outranked_seconds > SWITCH_SECONDS;
        if is_due {
            *self = Self { index, outranked_seconds: 0.0 };
        }
        is_due
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;

    #[test]
    fn the_best_locatable_space_is_used_but_a_flicker_or_lost_tracking_changes_nothing() {
        let mut choice = Choice::default();
        let mut after = |frames, best| {
            let switches = (0..frames).filter(|_| choice.follow(best, 0.1)).count();
            (choice.index, switches)
        };
        assert_eq!(after(3, Some(1)), (0, 0));
        assert_eq!(after(50, None), (0, 0));
        assert_eq!(after(3, Some(1)), (0, 0));
        assert_eq!(after(50, Some(1)), (1, 1));
        assert_eq!(after(50, Some(0)), (0, 1));
    }

    #[test]
    fn a_new_origin_is_a_recentre_and_new_bounds_are_not() {
        let moved = Some(Pose { position: Vec3::X, ..Pose::default() });
        assert!(is_recentre(Kind::LOCAL, None, Kind::STAGE));
        assert!(is_recentre(Kind::STAGE, None, Kind::STAGE));
        assert!(is_recentre(Kind::STAGE, moved, Kind::STAGE));
        assert!(!is_recentre(Kind::STAGE, Some(Pose::default()), Kind::STAGE));
        assert!(!is_recentre(Kind::STAGE, moved, Kind::LOCAL));
    }
}
