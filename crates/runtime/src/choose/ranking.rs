//! Ranks the grips that are within reach.
//!
//! A grip's true score needs its prop's rotation and a search of its surface. So each first gets a
//! floor from its bounds, and they are scored from the lowest floor up, until none can win.

use glam::{Quat, Vec3, Vec3A};

use super::{
    GrabHit, GrabQuery, HALF_TURN, HYSTERESIS_BONUS, HYSTERESIS_SCALE, side_in_prop,
    targets::Target,
};
use crate::{
    Prop,
    grip::Parts,
    prop_transform::PropTransform,
    rigid::{Rigid, reflection},
    smoothing,
};

/// How many grips wait to be scored. When the list is full, its best are scored to make room.
const WAITING: usize = 32;

#[derive(Clone, Copy)]
struct Candidate<'a> {
    /// The lowest score that it can have.
    floor: f32,
    /// Metres from the fist to the target's centre.
    distance: f32,
    prop: usize,
    target: &'a Target,
}

pub(super) struct Ranking<'a> {
    query: &'a GrabQuery,
    props: &'a [Prop],
    waiting: [Option<Candidate<'a>>; WAITING],
    count: usize,
    /// The lowest so far.
    score: f32,
    found: Option<GrabHit>,
    /// The index and the transform of the prop that was scored last.
    transform: Option<(usize, PropTransform)>,
}

impl<'a> Ranking<'a> {
    pub fn new(query: &'a GrabQuery, props: &'a [Prop]) -> Self {
        let waiting = [None; WAITING];
        let score = f32::INFINITY;
        Self { query, props, waiting, count: 0, score, found: None, transform: None }
    }

    /// The targets that a prop offers to this hand, each with its leeway and its bonus.
    fn offers(&self, index: usize) -> impl Iterator<Item = (&'a Target, f32, f32)> + use<'a> {
        let query = self.query;
        let prop = &self.props[index];
        let targets = &prop.pack.targets(prop.index).sides[side_in_prop(query.side, prop) as usize];
        let other = query.shared.filter(|&(key, _)| key == prop.key()).map(|(_, grip)| grip);
        let offered = targets.iter().filter(move |target| target.is_offered(other));
        offered.map(move |target| {
            let (leeway, bonus) = favour(query, prop, target);
            (target, leeway, bonus)
        })
    }

    /// Enters each of a prop's grips that may be within reach.
    pub fn enter(&mut self, index: usize) {
        let prop = &self.props[index];
        let fist = Vec3A::from(self.query.fist);
        let targets = prop.pack.targets(prop.index);
        let farthest = self.score + targets.bonus + HYSTERESIS_BONUS + targets.radius * prop.growth;
        if farthest < 0.0 || prop.range.0.distance_squared(self.query.fist) > farthest * farthest {
            return;
        }
        for (target, leeway, bonus) in self.offers(index) {
            let radius = target.radius * prop.growth;
            let worth_it = (self.score + bonus).min(target.reach * leeway) + radius;
            let squared =
                prop.world_from_prop.transform_point3a(target.centre).distance_squared(fist);
            if worth_it < 0.0 || squared > worth_it * worth_it {
                continue;
            }
            let distance = libm::sqrtf(squared);
            let gap = target.capsule.map_or(0.0, |capsule| capsule.gap(prop, fist).max(0.0));
            if gap + radius <= worth_it {
                let floor = gap.max(distance - radius) - bonus;
                self.wait(Candidate { floor, distance, prop: index, target });
            }
        }
    }

    fn wait(&mut self, candidate: Candidate<'a>) {
        self.waiting[self.count] = Some(candidate);
        self.count += 1;
        if self.count == WAITING {
            self.thin_to(WAITING / 2);
        }
    }

    /// The best of all that have entered.
    pub fn winner(&mut self) -> Option<GrabHit> {
        self.thin_to(0);
        self.found
    }

    /// Scores the likeliest candidates, until at most `room` of those left could still win.
    fn thin_to(&mut self, room: usize) {
        let floor = |candidate: &Option<Candidate<'_>>| {
            candidate.map_or(f32::INFINITY, |candidate| candidate.floor)
        };
        self.waiting[..self.count].sort_unstable_by(|a, b| floor(a).total_cmp(&floor(b)));
        let mut next = 0;
        while self.count - next > room {
            if floor(&self.waiting[self.count - 1]) > self.score {
                self.count -= 1;
            } else {
                if let Some(candidate) = self.waiting[next] {
                    self.judge(candidate);
                }
                next += 1;
            }
        }
        self.waiting.copy_within(next..self.count, 0);
        self.count -= next;
    }

    fn judge(&mut self, Candidate { distance, prop: index, target, .. }: Candidate<'_>) {
        let query = self.query;
        let prop = &self.props[index];
        let grip = target.grip as usize;
        self.transform.take_if(|(last, _)| *last != index);
        let (_, transform) = self.transform.get_or_insert_with(|| (index, prop.transform()));
        let (distance, rotation) = if target.radius == 0.0 {
            (distance, target.rotation)
        } else {
            let (centre, rotation) = moving_place(query, prop, transform, grip);
            (centre.distance(query.fist), rotation)
        };
        let turn = turn_between(transform.palm_in_prop(query.world_from_palm.rotation), rotation);
        let (leeway, bonus) = favour(query, prop, target);
        let score = distance + HALF_TURN * turn - bonus;
        // Of two that are as good, the first that is listed wins.
        let is_first = self.found.is_some_and(|best| (index, grip) < (best.prop, best.grip));
        let is_best = score < self.score || (score == self.score && is_first);
        if is_best && distance <= target.reach * leeway && turn <= target.widest * leeway {
            let nearness = smoothing::unit(1.0 - distance / target.reach);
            self.score = score;
            self.found = Some(GrabHit { prop: index, grip, nearness, is_far: false });
        }
    }

    /// The best grip of a prop that a ray pulls in. Distance does not count.
    pub fn pulled(&self, index: usize) -> Option<GrabHit> {
        let palm = self.props[index].transform().palm_in_prop(self.query.world_from_palm.rotation);
        let mut least = f32::INFINITY;
        let mut found = None;
        for (target, _, bonus) in self.offers(index) {
            let score = HALF_TURN * turn_between(palm, target.rotation) - bonus;
            if score < least {
                least = score;
                found = Some(target.grip as usize);
            }
        }
        found.map(|grip| GrabHit { prop: index, grip, nearness: 0.0, is_far: true })
    }

    /// The best grip of a prop that must be taken, however far it is.
    pub fn beyond_reach(&self, index: usize) -> Option<GrabHit> {
        let prop = &self.props[index];
        let palm = prop.transform().palm_in_prop(self.query.world_from_palm.rotation);
        let scored = self.offers(index).map(|(target, _, bonus)| {
            let distance = prop
                .world_from_prop
                .transform_point3(target.centre.into())
                .distance(self.query.fist);
            (
                distance + HALF_TURN * turn_between(palm, target.rotation) - bonus,
                target.grip as usize,
            )
        });
        let (_, grip) = scored.min_by(|a, b| a.0.total_cmp(&b.0))?;
        Some(GrabHit { prop: index, grip, nearness: 0.0, is_far: false })
    }
}

/// A target's leeway and bonus, which are greater if it is the choice already.
fn favour(query: &GrabQuery, prop: &Prop, target: &Target) -> (f32, f32) {
    if query.previous == Some((prop.key(), target.grip as usize)) {
        (HYSTERESIS_SCALE, target.bonus + HYSTERESIS_BONUS)
    } else {
        (1.0, target.bonus)
    }
}

/// The sine of half the angle between two rotations, which is cheaper than the angle and ranks alike.
fn turn_between(a: Quat, b: Quat) -> f32 {
    Vec3A::from_vec4((a.conjugate() * b).into()).length()
}

/// The grasp's centre in the world and the palm's rotation in prop space, at the spot nearest the hand.
fn moving_place(
    query: &GrabQuery,
    prop: &Prop,
    transform: &PropTransform,
    index: usize,
) -> (Vec3, Quat) {
    let grip = prop.pack.grip_at(prop.index, index);
    let side = transform.side_in_prop(query.side);
    let Some(hold) = &grip.entry.sides[side as usize] else {
        return (Vec3::INFINITY, Quat::IDENTITY);
    };
    let grasp = Rigid::new(
        query.world_from_palm * (hold.anchor * reflection(query.side)),
        query.world_from_palm.rotation,
    );
    let parts: &Parts = &prop.parts;
    let spot = grip.spot_near(side, transform, parts, grasp);
    let moved = grip.motion(spot, hold.centre(side), parts);
    (
        prop.world_from_prop.transform_point3(moved * hold.centre(side)),
        moved.rotation * hold.prop_from_palm.rotation,
    )
}
