//! Timed looks, and how each takes over from whatever was looked at before.

use glam::Vec3;

use super::smooth;

/// How many interrupted glances fade out at once. Beyond that the faintest joins its nearest.
const MAX_FADING_GLANCES: usize = 7;

#[derive(Clone, Debug, Default)]
pub(super) struct Glances {
    /// Where the latest is aimed, until it is over.
    point: Option<Vec3>,
    /// Its seconds in, held and back.
    timing: [f32; 3],
    age: f32,
    /// Where each earlier one was aimed, and its share when the latest began.
    earlier: [(Vec3, f32); MAX_FADING_GLANCES],
}

impl Glances {
    pub fn start(&mut self, point: Vec3, timing: [f32; 3]) {
        let mut all = [(Vec3::ZERO, 0.0); MAX_FADING_GLANCES + 1];
        all.iter_mut().zip(self.shares()).for_each(|(slot, share)| *slot = share);
        all.sort_unstable_by(|a, b| b.1.total_cmp(&a.1));
        let [mut earlier @ .., faintest] = all;
        let apart = |entry: &(Vec3, f32)| entry.0.distance(faintest.0);
        let nearest = earlier.iter_mut().min_by(|a, b| apart(a).total_cmp(&apart(b)));
        if let Some((glance, share)) = nearest.filter(|_| faintest.1 > 0.0) {
            *share += faintest.1;
            *glance = glance.lerp(faintest.0, faintest.1 / *share);
        }
        *self = Self { point: Some(point), timing, age: 0.0, earlier };
    }

    pub fn follow(&mut self, point: Vec3) {
        self.point = self.point.and(Some(point));
    }

    pub fn advance(&mut self, seconds: f32) {
        self.age += seconds;
        if self.age >= self.timing.iter().sum() {
            *self = Self::default();
        }
    }

    pub fn is_over(&self) -> bool {
        self.point.is_none()
    }

    /// Each point that is glanced at, with its share of the look. The shares sum to 1 at most.
    pub fn shares(&self) -> impl Iterator<Item = (Vec3, f32)> {
        let [towards, hold, back] = self.timing;
        let through = |from: f32, span: f32| {
            if self.age >= from + span { 1.0 } else { smooth((self.age - from) / span) }
        };
        let arrived = through(0.0, towards);
        let latest = self.point.map(|point| (point, arrived - through(towards + hold, back)));
        let earlier = self.earlier.map(|(point, share)| (point, share * (1.0 - arrived)));
        earlier.into_iter().chain(latest).filter(|(_, share)| *share > 0.0)
    }
}
