//! Plays the animations of one file on the skeleton of another.

use std::{collections::BTreeSet, f32::consts::FRAC_PI_2};

use glam::{EulerRot, Mat4, Quat, Vec3};

use super::{humanoid::Humanoid, names::pair_bones};
use crate::{Animation, Channel, Keys, Model, Trs};

/// Keys that are closer together than this many seconds are one.
const CLOSEST_KEYS: f32 = 1.0 / 125.0;
/// Over all of a file's nodes and animations. It bounds the memory that a small file can ask for.
const MAX_KEYS: usize = 20_000_000;

/// How one model's bones stand for another's.
pub struct Retarget<'a> {
    source: &'a Model,
    target: &'a Model,
    /// For each of the target's nodes, the source's node and the turn between their axes.
    pairs: Vec<Option<(usize, Quat)>>,
    target_from_source: Mat4,
    /// Whether the two are one skeleton, in whatever units.
    is_same: bool,
    /// Whether they are humanoids whose bones are paired by their places.
    are_strangers: bool,
}

/// The way to a paired bone from the nearest paired one above it, at rest in each file.
struct Limb {
    /// In the source, and in the target.
    above: (usize, usize),
    source: Vec3,
    target: Vec3,
}

impl Limb {
    fn ratio(&self) -> f32 {
        self.target.length() / self.source.length()
    }
}

fn rest(model: &Model) -> Vec<Mat4> {
    model.world_from_nodes(Mat4::IDENTITY, &model.node_transforms())
}

fn place(matrix: Mat4) -> Vec3 {
    matrix.w_axis.truncate()
}

fn turn(matrix: Mat4) -> Quat {
    Trs::from_matrix(matrix).rotation
}

impl<'a> Retarget<'a> {
    /// Bones are paired by name, or in two humanoids by their places. The files may differ in units, in
    /// their up axis, in the nodes above the skeleton, and in the bones' own axes. `None` if they have
    /// too few bones in common.
    pub fn new(source: &'a Model, target: &'a Model) -> Option<Self> {
        let mut paired = pair_bones(source, target);
        let strangers = pair_strangers(source, target, &mut paired);
        let are_strangers = strangers.is_some();
        let from = rest(source);
        let to = rest(target);
        // An armature's own node is turned by whatever its exporter thought was up.
        let is_bone =
            |node| target.is_joint(node) || target.ancestors(node).any(|up| paired[up].is_some());
        let limbs = (0..paired.len()).filter_map(|node| {
            let above = target.ancestors(node).find_map(|up| Some((paired[up]?, up)))?;
            let source = place(from[paired[node]?]) - place(from[above.0]);
            let target = place(to[node]) - place(to[above.1]);
            Some(Limb { above, source, target })
                .filter(|limb| is_bone(above.1) && limb.ratio().is_normal())
        });
        let mut limbs: Vec<Limb> = limbs.collect();
        let ratio = usual_ratio(&mut limbs)?;
        let upright = match &strangers {
            Some([rest, other]) => upright(trunk(rest, &from).into_iter().zip(trunk(other, &to))),
            None => upright(limbs.iter().map(|limb| (limb.source * ratio, limb.target))),
        };

        // Seen from the bone above, a limb lies the same way in any pose. So these hold even if the
        // source does not rest as the target does, as a file of clips alone often does not.
        let share_within = |radians: f32| {
            let alike = limbs.iter().filter(|Limb { above, source, target }| {
                let local = turn(from[above.0]).inverse() * *source;
                local.angle_between(turn(to[above.1]).inverse() * *target) < radians
            });
            alike.count() as f32 / limbs.len() as f32
        };
        let [is_same, is_similar] = [share_within(0.02) > 0.85, share_within(0.45) > 0.5]
            .map(|is_alike| is_alike && !are_strangers);
        let leans = leans(target, &limbs, upright);
        let pairs = paired.iter().enumerate().map(|(node, &rest)| {
            let between = (upright * turn(from[rest?])).inverse() * leans[node] * turn(to[node]);
            let has_its_axes = is_same || is_similar && between.angle_between(Quat::IDENTITY) < 0.7;
            Some((rest?, if is_bone(node) && has_its_axes { Quat::IDENTITY } else { between }))
        });
        let target_from_source = Mat4::from_quat(upright) * Mat4::from_scale(Vec3::splat(ratio));
        Some(Self {
            source,
            target,
            pairs: pairs.collect(),
            target_from_source,
            is_same,
            are_strangers,
        })
    }

    /// One of the source's animations, on the target's nodes. Bones keep the target's lengths, unless
    /// the animation itself moves them.
    pub fn animation(&self, index: usize) -> Animation {
        let animation = &self.source.animations[index];
        let nodes = self.source.nodes.len().max(self.pairs.len());
        let times = key_times(animation, MAX_KEYS / nodes / self.source.animations.len());
        let (slides, grows) = self.changes(animation);
        let mut tracks = vec![Vec::with_capacity(times.len()); self.pairs.len()];
        let rests = [rest(self.source), rest(self.target)];
        let leads = Vec::from_iter((0..self.pairs.len()).map(|node| self.leads(node)));
        for &time in &times {
            let moved = self.source.animated_transforms(index, time);
            let source = self.source.world_from_nodes(self.target_from_source, &moved);
            let mut world: Vec<Mat4> = Vec::with_capacity(self.pairs.len());
            for (at, node) in self.target.nodes.iter().enumerate() {
                let parent = node.parent.map_or(Mat4::IDENTITY, |parent| world[parent]);
                let mut parent_from_node = node.parent_from_node;
                if let Some((from, between)) = self.pairs[at] {
                    parent_from_node.rotation =
                        (turn(parent).inverse() * turn(source[from]) * between).normalize();
                    if slides[at] {
                        let local = |point| parent.inverse().transform_point3(point);
                        parent_from_node.translation = if self.is_same {
                            local(place(source[from]))
                        } else if leads[at] {
                            let home = place(self.target_from_source * rests[0][from]);
                            local(place(rests[1][at]) + place(source[from]) - home)
                        } else {
                            parent_from_node.translation + self.slid(from, at, &moved[from], &rests)
                        };
                    }
                    if grows[at] {
                        parent_from_node.scale *=
                            moved[from].scale / self.source.nodes[from].parent_from_node.scale;
                    }
                    if !parent_from_node.matrix().is_finite() {
                        parent_from_node = node.parent_from_node;
                    }
                    tracks[at].push(parent_from_node);
                }
                world.push(parent * parent_from_node.matrix());
            }
        }
        let mut channels = Vec::new();
        for (node, track) in tracks.iter().enumerate().filter(|(_, track)| !track.is_empty()) {
            let keys = [
                Some(Keys::Rotation(track.iter().map(|track| track.rotation).collect())),
                slides[node].then(|| {
                    Keys::Translation(track.iter().map(|track| track.translation).collect())
                }),
                grows[node].then(|| Keys::Scale(track.iter().map(|track| track.scale).collect())),
            ];
            let channel = |keys| Channel { node, times: times.clone(), keys, stepped: false };
            channels.extend(keys.into_iter().flatten().map(channel));
        }
        Animation { name: animation.name.clone(), channels }
    }

    /// Whether a node is the first of the target's skeleton that is paired. It then goes wherever the
    /// source's is carried, though by a root bone that the target lacks.
    fn leads(&self, node: usize) -> bool {
        let mut above = self.target.ancestors(node).filter(|&up| self.pairs[up].is_some());
        above.all(|up| self.target.is_joint(node) && !self.target.is_joint(up))
    }

    /// How far a bone has `moved` from rest in the source, in the space of the target's parent.
    fn slid(&self, from: usize, to: usize, moved: &Trs, rests: &[Vec<Mat4>; 2]) -> Vec3 {
        let source = &self.source.nodes[from];
        let target = &self.target.nodes[to];
        let above =
            |parent: Option<usize>, rest: &[Mat4]| parent.map_or(Mat4::IDENTITY, |up| rest[up]);
        let between = above(target.parent, &rests[1]).inverse()
            * self.target_from_source
            * above(source.parent, &rests[0]);
        between.transform_vector3(moved.translation - source.parent_from_node.translation)
    }

    /// The source's animated bones that the target lacks, though it has one further along, or though
    /// most of its own skeleton is unpaired. They are likely to be there under other names.
    pub fn gaps(&self) -> Vec<&'a str> {
        if self.are_strangers {
            return Vec::new();
        }
        let mut paired: BTreeSet<_> = self.pairs.iter().flatten().map(|pair| pair.0).collect();
        let leaders = self
            .pairs
            .iter()
            .enumerate()
            .filter(|&(node, _)| self.target.is_joint(node) && self.leads(node));
        paired.extend(
            leaders.flat_map(|leader| leader.1).flat_map(|pair| self.source.ancestors(pair.0)),
        );
        let above: BTreeSet<_> =
            paired.iter().flat_map(|&node| self.source.ancestors(node)).collect();
        let channels = self.source.animations.iter().flat_map(|animation| &animation.channels);
        let turned = channels.filter(|channel| matches!(&channel.keys, Keys::Rotation(keys) if keys.iter().any(|key| *key != keys[0])));
        let turned: BTreeSet<_> = turned.map(|channel| channel.node).collect();
        let is_stiff = self.is_mostly_unpaired();
        let gaps = turned.difference(&paired).filter(|node| is_stiff || above.contains(node));
        gaps.map(|&node| self.source.nodes[node].name.as_str()).collect()
    }

    /// By the lengths of the target's bones.
    fn is_mostly_unpaired(&self) -> bool {
        let at = rest(self.target);
        let lengths = self.target.nodes.iter().enumerate().filter_map(|(node, entry)| {
            let parent = entry.parent.filter(|&up| self.target.is_joint(up))?;
            let length = place(at[node]).distance(place(at[parent]));
            Some(if self.pairs[node].is_some() { -length } else { length })
        });
        lengths.sum::<f32>() > 0.0
    }

    /// Which of the target's nodes take the source's position, and which its scale.
    fn changes(&self, animation: &Animation) -> (Vec<bool>, Vec<bool>) {
        let count = self.source.nodes.len();
        let mut slides = vec![false; count];
        let mut grows = vec![false; count];
        for Channel { node, keys, .. } in &animation.channels {
            let at_rest = self.source.nodes[*node].parent_from_node;
            let leaves = |keys: &[Vec3], rest: Vec3| {
                keys.iter().any(|key| key.distance(rest) > 1e-3 * rest.length())
            };
            match keys {
                Keys::Translation(keys) => slides[*node] = leaves(keys, at_rest.translation),
                Keys::Scale(keys) => grows[*node] = leaves(keys, at_rest.scale),
                Keys::Rotation(_) => {}
            }
        }
        let changes = self.pairs.iter().enumerate().map(|(node, pair)| {
            let Some((from, _)) = *pair else { return (false, false) };
            let is_paired = |up: &usize| self.pairs[*up].is_some() && self.target.is_joint(*up);
            let is_top = !self.target.ancestors(node).any(|up| is_paired(&up));
            (is_top || slides[from], grows[from] && !is_top)
        });
        changes.unzip()
    }
}

/// Pairs the main bones of two humanoids whose names do not pair their limbs, and gives the two.
fn pair_strangers(
    source: &Model,
    target: &Model,
    paired: &mut [Option<usize>],
) -> Option<[Humanoid; 2]> {
    let from = Humanoid::of(source)?;
    let to = Humanoid::of(target)?;
    if to.limbs().all(|limb| paired[limb].is_some()) {
        return None;
    }
    for (from, to) in from.parts().zip(to.parts()).filter_map(|(from, to)| from.zip(to)) {
        paired.iter_mut().filter(|pair| **pair == Some(from)).for_each(|pair| *pair = None);
        paired[to] = Some(from);
    }
    Some([from, to])
}

/// A body's up and its left, which no pose of its limbs changes.
fn trunk(body: &Humanoid, rest: &[Mat4]) -> [Vec3; 2] {
    [[body.hips, body.chest], [body.legs[1][2], body.legs[0][2]]]
        .map(|[from, to]| (place(rest[to]) - place(rest[from])).normalize_or_zero())
}

/// The median by length, so that legs count for more than fingers.
fn usual_ratio(limbs: &mut [Limb]) -> Option<f32> {
    limbs.sort_by(|a, b| a.ratio().total_cmp(&b.ratio()));
    let mut left = limbs.iter().map(|limb| limb.target.length()).sum::<f32>() / 2.0;
    let middle = limbs.iter().find(|limb| {
        left -= limb.target.length();
        left <= 0.0
    });
    middle.map(Limb::ratio)
}

/// How each of the target's nodes must turn to rest as the source does, as from an A pose to a T pose.
/// A bone with several limbs goes with its parent, and a small difference is the body's own build.
fn leans(target: &Model, limbs: &[Limb], upright: Quat) -> Vec<Quat> {
    let mut leans: Vec<Quat> = Vec::with_capacity(target.nodes.len());
    for (index, node) in target.nodes.iter().enumerate() {
        let mut lean = node.parent.map_or(Quat::IDENTITY, |parent| leans[parent]);
        let mut limbs_below = limbs.iter().filter(|limb| limb.above.1 == index);
        if let (Some(limb), None) = (limbs_below.next(), limbs_below.next()) {
            let [now, wanted] = [lean * limb.target, upright * limb.source].map(Vec3::normalize);
            if now.angle_between(wanted) > 0.3 {
                lean = Quat::from_rotation_arc(now, wanted) * lean;
            }
        }
        leans.push(lean);
    }
    leans
}

/// The quarter turns that lay the source's limbs along the target's. It is none unless that is
/// clearly wrong, since the two need not rest in the same pose.
fn upright(limbs: impl Iterator<Item = (Vec3, Vec3)> + Clone) -> Quat {
    let error =
        |turn: &Quat| limbs.clone().map(|(a, b)| (*turn * a).distance_squared(b)).sum::<f32>();
    let turns = (0..64).map(|index| {
        let [x, y, z] = [index % 4, index / 4 % 4, index / 16].map(|n| n as f32 * FRAC_PI_2);
        Quat::from_euler(EulerRot::XYZ, x, y, z)
    });
    let best = turns.min_by(|a, b| error(a).total_cmp(&error(b))).unwrap_or_default();
    if error(&best) < 0.6 * error(&Quat::IDENTITY) { best } else { Quat::IDENTITY }
}

/// Every time at which the animation has a key, from the first to the last, thinned to about `max`.
fn key_times(animation: &Animation, max: usize) -> Vec<f32> {
    let mut times: Vec<f32> =
        animation.channels.iter().flat_map(|channel| channel.times.clone()).collect();
    times.sort_by(f32::total_cmp);
    let end = animation.duration();
    let closest = animation.duration() / max as f32;
    times.dedup_by(|next, kept| *next - *kept < CLOSEST_KEYS.max(closest));
    if let Some(last) = times.last_mut() {
        *last = end;
    }
    times
}
