//! The hand's large forms, as a signed distance field in millimetres.

use glam::{Mat3, Vec2, Vec3, vec2, vec3};
use gripwright_runtime::{Finger, Joint};

use super::digit::Digit;
use super::skeleton::{Frame, Skeleton};
use crate::math::{arc, bump, ease, ellipsoid, intersection, mix, spline, to_segment, union};

pub const BOUNDS: [Vec3; 2] = [vec3(-92.0, -66.0, -194.0), vec3(70.0, 26.0, 42.0)];

/// How far the stump reaches behind the wrist.
const STUMP: f32 = 38.0;
/// How much of the stump is its rounded end.
const DOME: f32 = 15.0;

/// The palm's thumb-side and little-finger-side edges, by distance from the wrist.
const EDGES: [(f32, Vec2); 7] = [
    (-28.0, vec2(-28.5, 27.8)),
    (-8.0, vec2(-28.5, 28.0)),
    (6.0, vec2(-29.0, 29.8)),
    (24.0, vec2(-28.5, 35.5)),
    (46.0, vec2(-30.0, 41.5)),
    (72.0, vec2(-33.0, 45.5)),
    (110.0, vec2(-33.0, 45.0)),
];

/// The heights of the palm's underside and of the hand's back, by distance from the wrist.
const HEIGHTS: [(f32, Vec2); 7] = [
    (-28.0, vec2(-19.0, 18.6)),
    (-6.0, vec2(-19.8, 18.0)),
    (18.0, vec2(-23.5, 17.0)),
    (42.0, vec2(-18.5, 16.8)),
    (66.0, vec2(-13.0, 14.0)),
    (90.0, vec2(-14.0, 11.4)),
    (114.0, vec2(-10.5, 7.5)),
];

/// An ellipsoid whose Z runs along a muscle.
struct Muscle {
    frame: Frame,
    radii: Vec3,
}

impl Muscle {
    fn new(from: Vec3, to: Vec3, half_width: f32, half_height: f32) -> Self {
        let axes: Mat3 = arc(Vec3::Z, (from - to).normalize());
        Self {
            frame: Frame { origin: (from + to) / 2.0, axes },
            radii: vec3(half_width, half_height, from.distance(to) / 2.0),
        }
    }

    fn distance(&self, p: Vec3) -> f32 {
        ellipsoid(self.frame.measure(p), self.radii, 0.0)
    }
}

pub struct Flesh {
    pub skeleton: Skeleton,
    pub digits: [Digit; 5],
    thenar: Muscle,
    hypothenar: Muscle,
    /// Fills the back of the hand between the thumb and the index finger.
    interosseous: Muscle,
    /// The ends of the fold of skin from the thumb to the palm.
    web: [Vec3; 2],
}

impl Flesh {
    pub fn new() -> Self {
        let skeleton = Skeleton::new();
        let thumb = skeleton.frame(Joint::ThumbProximal);
        Self {
            digits: Finger::ALL.map(|finger| Digit::new(&skeleton, finger)),
            thenar: Muscle::new(
                vec3(-9.0, -15.5, -2.0),
                thumb.point(vec3(1.0, -6.0, 3.0)),
                19.5,
                16.5,
            ),
            hypothenar: Muscle::new(vec3(13.0, -16.5, -1.0), vec3(35.0, -11.0, -72.0), 16.5, 13.0),
            interosseous: Muscle::new(
                vec3(-22.0, -3.0, -12.0),
                vec3(-31.5, -9.0, -78.0),
                12.0,
                13.0,
            ),
            web: [thumb.point(vec3(1.0, -6.0, 1.0)), vec3(-22.0, -8.0, -67.0)],
            skeleton,
        }
    }

    pub fn distance(&self, p: Vec3) -> f32 {
        let palm = union(self.palm(p), self.hypothenar.distance(p), 13.0);
        let hand = union(palm, self.fingers(p), mix(9.0, 6.0, ease(-6.0, 12.0, past_knuckles(p))));
        let web = to_segment(p, self.web[0], self.web[1]).1 - 6.0;
        let between = union(self.interosseous.distance(p), web, 12.0);
        let thumb = union(self.digits[0].distance(p), self.thenar.distance(p), 12.0);
        // The thumb's tendons carry its base into the wrist in one long curve.
        let blend = mix(24.0, 13.0, ease(5.0, 45.0, -p.z));
        union(union(hand, between, 11.0), thumb, blend)
    }

    fn fingers(&self, p: Vec3) -> f32 {
        // Neighbours melt together at the knuckles, and not at all once past the web.
        let blend = 9.0 * ease(32.0, 16.0, past_knuckles(p));
        self.digits[1..].iter().fold(1e3, |all, digit| union(all, digit.distance(p), blend))
    }

    /// From the stump to the webs: an oval that flattens, widens and arches towards the knuckles.
    fn palm(&self, p: Vec3) -> f32 {
        let along = -p.z;
        let past = past_knuckles(p);
        let spread = ease(0.0, 75.0, along);
        let edges = spline(&EDGES, along);
        let heights = spline(&HEIGHTS, mix(along, past + 90.0, spread));
        let up = p.y + 0.0046 * spread * (p.x + 2.0) * (p.x + 2.0);
        let middle =
            vec3(edges.element_sum() / 2.0, heights.element_sum() / 2.0, p.z.min(STUMP - DOME));
        let from_middle = p.with_y(up) - middle;
        let radii = vec3((edges.y - edges.x) / 2.0, (heights.y - heights.x) / 2.0, DOME);
        let body = ellipsoid(from_middle, radii, mix(0.2, 0.8, spread));
        let patch = |x: f32, z: f32, reach: Vec2| {
            bump(((vec2(p.x, p.z) - vec2(x, z)) / reach).length(), 1.0)
        };
        // The mounds of the palm lie between the fingers' roots.
        let mounds = [(-16.0, -96.0), (8.0, -94.0), (30.0, -83.0)]
            .map(|(x, z)| patch(x, z, vec2(17.0, 19.0)));
        let hollow = (3.0 * patch(3.0, -56.0, vec2(28.0, 36.0)) - 1.4 * mounds.iter().sum::<f32>())
            * ease(0.0, -10.0, up);
        // The webs slope from the knuckles on the back to half way up the first bones on the palm.
        let slope = (past - 6.0) * 0.66 + (up - 9.0) * 0.75;
        intersection(body + hollow, intersection(slope, past - 21.0, 8.0), 9.0)
    }
}

/// How far a point is beyond the curve through the four knuckles.
pub fn past_knuckles(p: Vec3) -> f32 {
    -p.z - (90.5 - 0.0078 * (p.x + 7.0) * (p.x + 7.0))
}
