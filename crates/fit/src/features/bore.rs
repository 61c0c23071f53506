//! The direction of a barrel within a gun's mirror plane, from the faces that run along it.

use glam::Vec2;

use super::{Profile, PropFeatures};
use crate::geometry::least;

/// Faces of one modelled prism agree to within this.
const EXACT_DEGREES: f32 = 0.35;
/// Faces of a tapered, moulded or scanned barrel agree to within this.
const ROUGH_DEGREES: f32 = 5.0;
/// How far from a likely direction the bore is looked for.
const SEARCH_DEGREES: f32 = 10.0;
/// The share of a barrel's faces that must be exactly parallel for those alone to decide.
const MIN_EXACT_SHARE: f32 = 0.12;

/// A base is the faces this near the bottom, in work units, if they are this share of all.
const BASE_HEIGHT: f32 = 12.0;
const MIN_BASE_SHARE: f32 = 0.05;
const MAX_LINES: usize = 4;

/// A surface point and its normal, both projected. A face that looks sideways has a short normal.
type Face = (Vec2, Vec2);

pub(super) struct Faces(Vec<Face>);

impl Faces {
    pub fn new(features: &PropFeatures, profile: &Profile) -> Self {
        let projected = features.cloud.iter().map(|&(point, normal)| {
            (profile.project_point(point), profile.project_direction(normal))
        });
        Self(projected.filter(|(_, normal)| normal.length() > 0.3).collect())
    }

    /// A few lines that many faces run along.
    pub fn likely_lines(&self) -> Vec<Vec2> {
        let support =
            |line: Vec2| self.total_support(line, 1.5) + self.total_support(line, ROUGH_DEGREES);
        let lines = (0..180).map(|degrees| Vec2::from_angle((degrees as f32).to_radians()));
        let mut lines: Vec<(Vec2, f32)> = lines.map(|line| (line, support(line))).collect();
        lines.sort_by(|a, b| b.1.total_cmp(&a.1));
        let mut likely = vec![lines[0].0, lines[0].0.perp()];
        for (line, _) in lines {
            let is_new = likely.iter().all(|other| other.perp_dot(line).abs() > 0.17);
            if is_new && likely.len() < MAX_LINES {
                likely.push(line);
            }
        }
        likely
    }

    /// The faces whose points pass a test.
    pub fn part(&self, test: impl Fn(Vec2) -> bool) -> Self {
        Self(self.0.iter().copied().filter(|(point, _)| test(*point)).collect())
    }

    /// The share of the faces that run roughly along a line.
    pub fn share_along(&self, line: Vec2) -> f32 {
        self.total_support(line, 1.6 * ROUGH_DEGREES) / self.area().max(1.0)
    }

    /// The line near `forward` that a modelled barrel's faces run along exactly.
    pub fn exact_line(&self, forward: Vec2) -> Option<Vec2> {
        // A sloping fore-end or rib has no opposite face that is parallel to it, and a barrel has.
        let two_sided = |line: Vec2| {
            let [above, below] = self.support(line, EXACT_DEGREES);
            let ends = self.total_support(line.perp(), EXACT_DEGREES);
            2.0 * (above * below).sqrt() + 0.1 * (above + below) + 0.5 * ends
        };
        let steps = (-50..=50).map(|step| SEARCH_DEGREES * step as f32 / 50.0);
        let lines = steps.map(|degrees| forward.rotate(Vec2::from_angle(degrees.to_radians())));
        let exact = least(lines, |line| -two_sided(*line))?;
        let is_supported = two_sided(exact) > MIN_EXACT_SHARE * self.area();
        is_supported.then(|| self.settle(exact, &[EXACT_DEGREES; 2]))
    }

    /// The line near `forward` that the faces run along on average.
    pub fn rough_line(&self, forward: Vec2) -> Vec2 {
        self.settle(forward, &[2.0 * ROUGH_DEGREES; 6])
    }

    /// The level line of a flat base that the prop stands on, if that is close to `forward`.
    pub fn base_line(&self, forward: Vec2, up: Vec2) -> Option<Vec2> {
        let bottom = self.0.iter().map(|(point, _)| point.dot(up)).fold(f32::MAX, f32::min);
        let base = self.part(|point| point.dot(up) < bottom + BASE_HEIGHT);
        let line = base.rough_line(forward);
        let is_flat = base.total_support(line, ROUGH_DEGREES) > MIN_BASE_SHARE * self.area();
        (is_flat && line.angle_to(forward).abs() < ROUGH_DEGREES.to_radians()).then_some(line)
    }

    fn area(&self) -> f32 {
        self.0.iter().map(|(_, normal)| normal.length_squared()).sum()
    }

    fn total_support(&self, line: Vec2, degrees: f32) -> f32 {
        self.0.iter().map(|&(_, normal)| weight(normal, line, degrees)).sum()
    }

    /// How much surface runs along a line, facing to its left and to its right.
    fn support(&self, line: Vec2, degrees: f32) -> [f32; 2] {
        let mut sides = [0.0; 2];
        for &(_, normal) in &self.0 {
            sides[usize::from(line.perp_dot(normal) < 0.0)] += weight(normal, line, degrees);
        }
        sides
    }

    /// Mean shift of a line towards the faces that nearly run along it.
    fn settle(&self, line: Vec2, windows_degrees: &[f32]) -> Vec2 {
        windows_degrees.iter().fold(line, |line, &degrees| {
            let pulls = self.0.iter().map(|&(_, normal)| {
                let along = normal.perp().normalize();
                along * along.dot(line).signum() * weight(normal, line, degrees)
            });
            pulls.sum::<Vec2>().normalize_or(line)
        })
    }
}

/// A face's area as seen in the profile, fading to zero as it leans `degrees` from a line.
fn weight(normal: Vec2, line: Vec2, degrees: f32) -> f32 {
    (normal.length_squared() - (normal.dot(line) / degrees.to_radians()).powi(2)).max(0.0)
}
