//! Drawing the graph.

use egui::{
    Align2, Color32, FontId, Painter, Pos2, Rect, Shape, Stroke, StrokeKind, Vec2,
    emath::TSTransform,
    text::{LayoutJob, TextWrapping},
    vec2,
};
use gripwright_behavior::internal::{Blend, DebugState, Node, Plays};
use gripwright_library::Library;

use crate::{
    behaviors::graph::{
        diagram::{Arrow, NodeBox},
        tree, words,
    },
    ui::theme,
};

pub const LABEL_FONT: f32 = 12.0;
const GRID_LINES: f32 = 50.0;

/// Takes places and sizes in the graph.
pub struct GraphPainter<'a> {
    pub painter: Painter,
    pub screen_from_graph: TSTransform,
    pub library: &'a Library,
    pub live: Option<&'a DebugState>,
}

impl GraphPainter<'_> {
    fn zoom(&self) -> f32 {
        self.screen_from_graph.scaling
    }

    /// One line, cut short to fit `rect`.
    fn text(&self, rect: Rect, align: Align2, text: &str, size: f32, color: impl Into<Color32>) {
        let color = color.into();
        // Few sizes, since each has its own glyphs.
        let font = FontId::proportional((size * self.zoom() * 2.0).floor() / 2.0);
        let rect = self.screen_from_graph * rect;
        let mut job = LayoutJob::simple_singleline(text.into(), font, color);
        job.wrap = TextWrapping::truncate_at_width(rect.width());
        let galley = self.painter.layout_job(job);
        self.painter.galley(align.align_size_within_rect(galley.size(), rect).min, galley, color);
    }

    pub fn background(&self) {
        let rect = self.painter.clip_rect();
        let step = GRID_LINES * self.zoom();
        self.painter.rect_filled(rect, 0, theme::WELL);
        let lines = |axis: usize| {
            let first =
                (self.screen_from_graph.translation[axis] - rect.min[axis]).rem_euclid(step);
            (0..=(rect.size()[axis] / step) as u32)
                .map(move |n| rect.min[axis] + first + n as f32 * step)
        };
        let stroke = Stroke::new(1.0, theme::GRAPH_GRID);
        lines(0).for_each(|x| _ = self.painter.vline(x, rect.y_range(), stroke));
        lines(1).for_each(|y| _ = self.painter.hline(rect.x_range(), y, stroke));
    }

    /// What there is to say about the level as a whole.
    pub fn caption(&self, level: &Node) {
        let text = match &level.plays {
            _ if tree::has_inside(level) && level.children().is_empty() => {
                "Nothing is here yet. Right-click, or choose Add state.".into()
            }
            Plays::Selector(selector) => {
                format!("Plays the state whose number is nearest to {}", selector.variable)
            }
            _ => return,
        };
        let at = self.painter.clip_rect().left_top() + vec2(10.0, 6.0);
        self.painter.text(
            at,
            Align2::LEFT_TOP,
            text,
            FontId::proportional(12.5),
            theme::TEXT_DIM.now(),
        );
    }

    pub fn node_box(
        &self,
        level: &Node,
        index: usize,
        node_box: &NodeBox<'_>,
        accent: Option<theme::Color>,
        has_diagnostic: bool,
    ) {
        let rect = self.screen_from_graph * node_box.rect;
        let zoom = self.zoom();
        let edge = accent.or(has_diagnostic.then_some(theme::BAD));
        let edge =
            edge.map_or(Stroke::new(1.0, theme::CONTROL_HOVERED), |color| Stroke::new(2.0, color));
        let Some(node) = node_box.node else {
            self.painter.rect(
                rect,
                rect.height() / 2.0,
                theme::ANY_STATE,
                edge,
                StrokeKind::Inside,
            );
            return self.text(
                node_box.rect,
                Align2::CENTER_CENTER,
                words::ANY_STATE,
                13.0,
                theme::TEXT,
            );
        };
        if tree::has_inside(node) {
            let behind = rect.translate(Vec2::splat(4.0 * zoom));
            let edge = (1.0, theme::CONTROL_HOVERED);
            self.painter.rect(behind, 6.0 * zoom, theme::PANEL, edge, StrokeKind::Inside);
        }
        let weight = self.live.and_then(|live| live.node(&node.name));
        // A state that has only just been entered is lit at once.
        let weight = weight
            .map_or(0.0, |node| node.weight.max(if node.is_active { 0.5 } else { 0.0 }).min(1.0));
        let fill = theme::CONTROL.now().lerp_to_gamma(theme::ACTIVE_STATE.now(), weight);
        self.painter.rect(rect, 6.0 * zoom, fill, edge, StrokeKind::Inside);

        let is_active = |node: &&Node| {
            self.live
                .and_then(|live| live.node(&node.name))
                .is_some_and(|watched| watched.is_active)
        };
        let inside =
            std::iter::successors(Some(node), |node| node.children().iter().find(is_active));
        let inside: Vec<&str> = inside.skip(1).map(|node| node.name.as_str()).collect();
        let detail = if inside.is_empty() {
            words::plays(self.library, &node.plays)
        } else {
            format!("› {}", inside.join(" › "))
        };
        let mut lines = node_box.rect.shrink2(vec2(9.0, 6.0));
        self.text(
            lines,
            Align2::LEFT_BOTTOM,
            &detail,
            11.5,
            theme::TEXT_DIM.now().lerp_to_gamma(theme::TEXT.now(), weight),
        );
        let tags = [
            (has_diagnostic, "⚠".into(), theme::BAD),
            (matches!(level.plays, Plays::Selector(_)), index.to_string(), theme::CAUTION),
            (
                matches!(level.plays, Plays::Machine(_)) && index == 0,
                "start".into(),
                theme::CAUTION,
            ),
            (node.callbacks != Default::default(), "Lua".into(), theme::GUIDE),
        ];
        for (_, tag, color) in tags.into_iter().filter(|tag| tag.0) {
            self.text(lines.translate(vec2(0.0, 2.0)), Align2::RIGHT_TOP, &tag, 11.0, color);
            lines.max.x -= 9.0 + 4.5 * tag.len() as f32;
        }
        self.text(lines, Align2::LEFT_TOP, &node.name, 14.0, theme::TEXT);
    }

    /// How far one of a machine's transitions has blended, if it is running.
    pub fn progress(&self, level: &Node, index: usize) -> Option<f32> {
        let Plays::Machine(machine) = &level.plays else { return None };
        let is_taken = |blend: &&Blend| {
            let mut arriving = machine
                .transitions
                .iter()
                .enumerate()
                .filter(|transition| transition.1.to == blend.to);
            let named =
                arriving.clone().find(|transition| transition.1.from.as_ref() == Some(&blend.from));
            named
                .or_else(|| arriving.find(|transition| transition.1.from.is_none()))
                .is_some_and(|transition| transition.0 == index)
        };
        self.live?.blends.iter().rfind(is_taken).map(|blend| blend.progress)
    }

    fn line(&self, mut points: Vec<Pos2>, stroke: Stroke) {
        let [.., before, tip] = points[..] else { return };
        let along = (tip - before).normalized() * 11.0 * self.zoom().max(0.6);
        let head =
            vec![tip, tip - along + along.rot90() * 0.45, tip - along - along.rot90() * 0.45];
        points.retain(|point| point.distance(tip) > along.length());
        points.push(tip - along);
        self.painter.line(points, stroke);
        self.painter.add(Shape::convex_polygon(head, stroke.color, Stroke::NONE));
    }

    pub fn arrow(&self, arrow: &Arrow, accent: Option<theme::Color>, progress: Option<f32>) {
        let points: Vec<Pos2> =
            arrow.points.iter().map(|&at| self.screen_from_graph * at).collect();
        let color = accent.or(progress.map(|_| theme::GOOD));
        self.line(
            points.clone(),
            color.map_or(Stroke::new(1.5, theme::TEXT_DIM), |color| Stroke::new(2.0, color)),
        );
        if let Some(progress) = progress {
            let done = (progress * points.len() as f32) as usize;
            self.painter
                .line(points.into_iter().take(done).collect(), Stroke::new(5.0, theme::GOOD));
        }
    }

    pub fn label(&self, arrow: &Arrow, accent: Option<theme::Color>, progress: Option<f32>) {
        let rect = self.screen_from_graph * arrow.label_rect;
        let fill = progress.map_or(theme::PANEL, |_| theme::ACTIVE_STATE);
        let edge = (1.0, accent.unwrap_or(theme::CONTROL));
        self.painter.rect(rect, rect.height() / 2.0, fill, edge, StrokeKind::Inside);
        self.text(arrow.label_rect, Align2::CENTER_CENTER, &arrow.label, LABEL_FONT, theme::TEXT);
    }

    /// What a transition is drawn from.
    pub fn dot(&self, at: Pos2, is_hovered: bool) {
        let fill = if is_hovered { theme::HANDLE_HOVERED } else { theme::TEXT };
        self.painter.circle(self.screen_from_graph * at, 5.5, fill, (1.5, theme::WELL));
    }

    /// A transition that is being drawn.
    pub fn band(&self, from: Rect, to: Pos2, target: Option<&NodeBox<'_>>) {
        let stroke = Stroke::new(2.0, theme::HANDLE_HOVERED);
        self.line([from.clamp(to), to].map(|at| self.screen_from_graph * at).into(), stroke);
        if let Some(node_box) = target {
            let rect = self.screen_from_graph * node_box.rect;
            self.painter.rect_stroke(rect, 6.0 * self.zoom(), stroke, StrokeKind::Inside);
        }
    }

    pub fn marquee(&self, rect: Rect) {
        let fill = theme::ACCENT.faded(0.25);
        let edge = (1.0, theme::FLOATING);
        self.painter.rect(self.screen_from_graph * rect, 0, fill, edge, StrokeKind::Inside);
    }
}
