//! Where one level of a graph has its boxes and arrows, in points at full size.

use std::collections::BTreeMap;

use egui::{Color32, Pos2, Rect, Stroke, Vec2, epaint::QuadraticBezierShape, pos2, vec2};
use gripwright_behavior::internal::{Machine, Node, Plays};

use crate::behaviors::graph::words;

pub const NODE_SIZE: Vec2 = vec2(150.0, 46.0);
pub const LABEL_HEIGHT: f32 = 19.0;
const ANY_STATE_SIZE: Vec2 = vec2(96.0, 30.0);
const SELECTOR_COLUMNS: usize = 4;
/// How far an arrow swerves, in turn, to get round the boxes in its way.
const SWERVES: [f32; 9] = [0.0, -50.0, 50.0, -90.0, 90.0, -140.0, 140.0, -200.0, 200.0];
const SAMPLES: u8 = 32;

pub struct NodeBox<'a> {
    /// `None` is "any state".
    pub node: Option<&'a Node>,
    pub rect: Rect,
}

impl NodeBox<'_> {
    pub fn name(&self) -> Option<&str> {
        self.node.map(|node| node.name.as_str())
    }
}

pub struct Arrow {
    /// Among the machine's transitions.
    pub index: usize,
    /// At least two, from the edge of one box to that of the other.
    pub points: Vec<Pos2>,
    pub label: String,
    pub label_rect: Rect,
}

impl Arrow {
    pub fn distance_to(&self, point: Pos2) -> f32 {
        let to_piece = |piece: &[Pos2]| {
            let along = piece[1] - piece[0];
            let share = (point - piece[0]).dot(along) / along.length_sq().max(1e-6);
            point.distance(piece[0] + along * share.clamp(0.0, 1.0))
        };
        self.points.windows(2).map(to_piece).fold(f32::INFINITY, f32::min)
    }
}

#[derive(Default)]
pub struct Diagram<'a> {
    /// The level's children in their order, and then "any state".
    pub node_boxes: Vec<NodeBox<'a>>,
    pub arrows: Vec<Arrow>,
}

const GRID: f32 = 10.0;

pub fn snapped(at: Pos2) -> [i32; 2] {
    [at.x, at.y].map(|coordinate| ((coordinate / GRID).round() * GRID) as i32)
}

pub fn place([x, y]: [i32; 2]) -> Pos2 {
    pos2(x as f32, y as f32)
}

impl<'a> Diagram<'a> {
    /// What is inside `level`, or that node alone if nothing can be. `width` measures a label.
    pub fn of(level: &'a Node, width: &dyn Fn(&str) -> f32) -> Self {
        let node_box =
            |node, at| NodeBox { node: Some(node), rect: Rect::from_center_size(at, NODE_SIZE) };
        let mut diagram = Self::default();
        match &level.plays {
            Plays::Machine(machine) => {
                diagram
                    .node_boxes
                    .extend(machine.states.iter().map(|node| node_box(node, place(node.at))));
                let rect = Rect::from_center_size(any_place(machine), ANY_STATE_SIZE);
                diagram.node_boxes.push(NodeBox { node: None, rect });
                diagram.route(machine, width);
            }
            Plays::Selector(selector) => {
                let cell = |index: usize| {
                    let column = index % SELECTOR_COLUMNS;
                    let row = index / SELECTOR_COLUMNS;
                    (vec2(column as f32, row as f32) * (NODE_SIZE + vec2(18.0, 28.0))).to_pos2()
                };
                let children = selector.children.iter().enumerate();
                diagram
                    .node_boxes
                    .extend(children.map(|(index, node)| node_box(node, cell(index))));
            }
            _ => diagram.node_boxes.push(node_box(level, Pos2::ZERO)),
        }
        diagram
    }

    pub fn node_box(&self, name: Option<&str>) -> Option<&NodeBox<'a>> {
        self.node_boxes.iter().find(|node_box| node_box.name() == name)
    }

    pub fn bounds(&self) -> Rect {
        let node_boxes = self.node_boxes.iter().map(|node_box| node_box.rect);
        let labels = self.arrows.iter().map(|arrow| arrow.label_rect);
        node_boxes
            .chain(labels)
            .reduce(Rect::union)
            .unwrap_or(Rect::from_center_size(Pos2::ZERO, NODE_SIZE))
    }

    /// Where a further box is in nothing's way, as near to the others as can be.
    pub fn free_place(&self) -> Pos2 {
        let first = self.node_boxes.first().filter(|node_box| node_box.node.is_some());
        let first = first.map_or(Pos2::ZERO, |node_box| node_box.rect.center());
        let cell =
            |index: u32| first + vec2((index % 3) as f32 * 300.0, (index / 3) as f32 * 120.0);
        let is_free = |&at: &Pos2| !self.is_taken(Rect::from_center_size(at, NODE_SIZE * 1.4));
        (0..3000).map(cell).find(is_free).unwrap_or(first)
    }

    fn is_taken(&self, rect: Rect) -> bool {
        self.node_boxes.iter().any(|node_box| node_box.rect.intersects(rect))
            || self.arrows.iter().any(|arrow| arrow.label_rect.intersects(rect))
    }

    /// Arrows between the same two boxes run side by side, far enough apart for their labels.
    fn route(&mut self, machine: &Machine, width: &dyn Fn(&str) -> f32) {
        let index_of = |name: Option<&str>| {
            self.node_boxes.iter().position(|node_box| node_box.name() == name)
        };
        let mut bundles: BTreeMap<[usize; 2], Vec<Lane>> = BTreeMap::new();
        for (index, transition) in machine.transitions.iter().enumerate() {
            let ends = index_of(transition.from.as_deref()).zip(index_of(Some(&transition.to)));
            let Some((from, to)) = ends else { continue };
            let label = words::shortened(&words::cause(transition), 36);
            let size = vec2(width(&label) + 14.0, LABEL_HEIGHT);
            let lane = Lane { index, is_backwards: from > to, label, size };
            bundles.entry([from.min(to), from.max(to)]).or_default().push(lane);
        }
        for (ends, lanes) in bundles {
            if ends[0] == ends[1] {
                self.add_loops(self.node_boxes[ends[0]].rect, lanes);
            } else {
                self.add_bundle(ends, lanes);
            }
        }
    }

    fn add_loops(&mut self, rect: Rect, lanes: Vec<Lane>) {
        for (rank, Lane { index, label, size, .. }) in lanes.into_iter().enumerate() {
            let reach = vec2(30.0 + 8.0 * rank as f32, 34.0 + 22.0 * rank as f32);
            let point = |step: u8| {
                let angle = std::f32::consts::PI * (1.0 + f32::from(step) / f32::from(SAMPLES));
                rect.center_top() + Vec2::angled(angle) * reach
            };
            let label_rect = Rect::from_center_size(point(SAMPLES / 2), size);
            let points = (0..=SAMPLES).map(point).collect();
            self.arrows.push(Arrow { index, points, label, label_rect });
        }
    }

    fn add_bundle(&mut self, ends: [usize; 2], lanes: Vec<Lane>) {
        let rects = ends.map(|end| self.node_boxes[end].rect);
        let across = (rects[1].center() - rects[0].center()).normalized().rot90();
        let breadth = |lane: &Lane| across.abs().dot(lane.size) + 4.0;
        let mut edge = -lanes.iter().map(breadth).sum::<f32>() / 2.0;
        let offsets = lanes.iter().map(|lane| {
            edge += breadth(lane);
            edge - breadth(lane) / 2.0
        });
        let offsets: Vec<f32> = offsets.collect();
        let curve = |offset: f32, swerve: f32| {
            let shift = across * offset.clamp(-11.0, 11.0);
            let [from, to] = rects.map(|rect| rect.center() + shift);
            let pull = from.lerp(to, 0.5) + (across * (offset + swerve) - shift) * 2.0;
            let points = [from, pull, to];
            QuadraticBezierShape::from_points_stroke(
                points,
                false,
                Color32::PLACEHOLDER,
                Stroke::NONE,
            )
        };
        let is_clear = |&swerve: &f32| {
            let others = self
                .node_boxes
                .iter()
                .map(|node_box| node_box.rect)
                .filter(|rect| !rects.contains(rect));
            let points: Vec<Pos2> = offsets
                .iter()
                .flat_map(|&offset| sampled(&curve(offset, swerve), [0.0, 1.0]))
                .collect();
            others
                .map(|rect| rect.expand(10.0))
                .all(|rect| !points.iter().any(|&at| rect.contains(at)))
        };
        let swerve = SWERVES.into_iter().find(is_clear).unwrap_or(0.0);
        for (Lane { index, is_backwards, label, size }, offset) in lanes.into_iter().zip(offsets) {
            let curve = curve(offset, swerve);
            let span = [leaving(&curve, rects[0], 0.0), leaving(&curve, rects[1], 1.0)];
            let at = |share| {
                Rect::from_center_size(curve.sample(egui::lerp(span[0]..=span[1], share)), size)
            };
            let free = [0.5, 0.38, 0.62, 0.26, 0.74]
                .into_iter()
                .map(at)
                .find(|&rect| !self.is_taken(rect));
            let points = sampled(&curve, if is_backwards { [span[1], span[0]] } else { span });
            self.arrows.push(Arrow { index, points, label, label_rect: free.unwrap_or(at(0.5)) });
        }
    }
}

struct Lane {
    index: usize,
    is_backwards: bool,
    label: String,
    size: Vec2,
}

/// Until it is moved, "any state" is above the leftmost state.
pub fn any_place(machine: &Machine) -> Pos2 {
    let corner = machine.states.iter().map(|node| place(node.at)).reduce(Pos2::min);
    machine.any_at.map_or(corner.unwrap_or_default() - vec2(0.0, 90.0), place)
}

fn sampled(curve: &QuadraticBezierShape, [from, to]: [f32; 2]) -> Vec<Pos2> {
    let at = |step| curve.sample(egui::lerp(from..=to, f32::from(step) / f32::from(SAMPLES)));
    (0..=SAMPLES).map(at).collect()
}

/// Where a curve leaves the box that it is in at `inside`.
fn leaving(curve: &QuadraticBezierShape, rect: Rect, mut inside: f32) -> f32 {
    let mut outside = 0.5;
    for _ in 0..12 {
        let middle = (inside + outside) / 2.0;
        let is_in = rect.expand(2.0).contains(curve.sample(middle));
        *(if is_in { &mut inside } else { &mut outside }) = middle;
    }
    outside
}

#[cfg(test)]
mod tests {
    use gripwright_behavior::internal::Transition;

    use super::*;

    fn machine(places: &[[i32; 2]], arrows: &[(usize, usize)]) -> Node {
        let state =
            |(index, &at): (usize, _)| Node { name: index.to_string(), at, ..Node::default() };
        let transition = |&(from, to): &(usize, usize)| Transition {
            from: Some(from.to_string()),
            to: to.to_string(),
            ..Transition::default()
        };
        let states = places.iter().enumerate().map(state).collect();
        let transitions = arrows.iter().map(transition).collect();
        let plays = Plays::Machine(Machine { states, transitions, any_at: None });
        Node { plays, ..Node::default() }
    }

    #[test]
    fn arrows_between_two_states_keep_their_labels_apart_and_end_on_their_own_targets() {
        for far in [[360, 0], [0, 160], [-300, 140]] {
            let level = machine(&[[0, 0], far], &[(0, 1), (1, 0), (0, 1), (1, 1)]);
            let Diagram { node_boxes, arrows } = Diagram::of(&level, &|_| 80.0);
            for (arrow, target) in arrows.iter().zip([1, 0, 1, 1]) {
                assert!(
                    node_boxes[target].rect.distance_to_pos(*arrow.points.last().unwrap()) < 4.0
                );
                let beside = arrows[..3]
                    .iter()
                    .filter(|other| other.label_rect.intersects(arrow.label_rect));
                assert!(arrow.index == 3 || beside.count() == 1, "{far:?}");
            }
        }
    }

    #[test]
    fn an_arrow_goes_round_a_state_that_is_in_its_way() {
        let level = machine(&[[0, 0], [300, 0], [600, 0]], &[(2, 0)]);
        let diagram = Diagram::of(&level, &|_| 80.0);
        assert!(
            diagram.arrows[0].points.iter().all(|&at| !diagram.node_boxes[1].rect.contains(at))
        );
    }

    #[test]
    fn states_in_one_place_and_a_transition_to_no_state_are_laid_out_all_the_same() {
        let level = machine(&[[0, 0], [0, 0]], &[(0, 1), (0, 7)]);
        let diagram = Diagram::of(&level, &|_| 80.0);
        assert!(diagram.arrows.len() == 1 && diagram.bounds().is_finite());
    }
}
