//! What the mouse does in the graph.

use std::collections::HashSet;

use egui::{
    FontId, Key, PointerButton, Pos2, Rect, Response, Sense, Ui, Vec2, WidgetInfo, WidgetType,
    emath::TSTransform, vec2,
};
use gripwright_behavior::internal::{Node, Plays};
use gripwright_library::Behavior;

use crate::{
    behaviors::graph::{
        action::GraphAction,
        diagram::{Arrow, Diagram, NodeBox, place, snapped},
        kinds::Kind,
        menu,
        paint::{GraphPainter, LABEL_FONT},
        selection::Pick,
        tree, words,
    },
    context::editor_context::EditorContext,
    editing::action::EditAction,
    ui::theme,
};

const ZOOMS: [f32; 2] = [0.2, 1.6];
const HINT: &str =
    "Right-click to add a state. Drag to pan, Shift-drag to select several, scroll to zoom.";
const STATE_HINT: &str =
    "Drag the state to move it, or its dot onto another state to connect them.";

enum Drag {
    /// The pointer's place in the graph as of the last step of the grid.
    Moving(Pos2),
    /// From a state, or any state. It ends when the button comes up.
    Connecting(Option<String>),
    Selecting(Pos2),
}

#[derive(Default)]
pub struct Canvas {
    /// To the canvas, from its middle. With none, the view keeps the whole level in sight.
    middle_from_graph: Option<TSTransform>,
    drag: Option<Drag>,
    /// Where in the graph the menu was opened.
    menu_at: Pos2,
    pub has_pointer: bool,
    /// What the mouse will do, while it is over the graph.
    pub hint: Option<&'static str>,
}

impl Canvas {
    pub fn frame(&mut self) {
        self.middle_from_graph = None;
    }

    pub fn is_dragging(&self) -> bool {
        self.drag.is_some()
    }

    pub fn show(&mut self, cx: &EditorContext, ui: &mut Ui, behavior: &Behavior) {
        let (back, painter) =
            ui.allocate_painter(ui.available_size().max(Vec2::splat(1.0)), Sense::click_and_drag());
        back.widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, "Graph"));
        let width = |text: &str| {
            painter
                .layout_no_wrap(text.into(), FontId::proportional(LABEL_FONT), theme::TEXT.now())
                .size()
                .x
        };
        let level = cx.graph.level(&behavior.graph);
        let diagram = Diagram::of(level, &width);

        self.has_pointer = ui.rect_contains_pointer(back.rect);
        let view = self.middle_from_graph.unwrap_or(framing(diagram.bounds(), back.rect.size()));
        let screen_from_graph = TSTransform::from_translation(back.rect.center().to_vec2()) * view;
        let pointer = ui.input(|input| input.pointer.latest_pos()).unwrap_or(back.rect.center());
        let pointer = screen_from_graph.inverse() * pointer;
        self.hint = self.has_pointer.then_some(HINT);

        let library = cx.library();
        let live = cx.live.clone();
        let painter = GraphPainter { painter, screen_from_graph, library, live: live.as_ref() };
        painter.background();
        let with_diagnostics =
            cx.shown_diagnostics().filter_map(|diagnostic| diagnostic.node.clone()).collect();
        let mut clipped = ui.new_child(egui::UiBuilder::new().max_rect(back.rect));
        clipped.set_clip_rect(back.rect);
        let mut frame = Frame {
            cx,
            canvas: self,
            ui: &clipped,
            with_diagnostics,
            level,
            diagram: &diagram,
            painter,
            pointer,
        };
        let was_connecting = matches!(frame.canvas.drag, Some(Drag::Connecting(_)));
        let near =
            |arrow: &&Arrow| back.hovered() && arrow.distance_to(pointer) * view.scaling < 6.0;
        let pointed = diagram.arrows.iter().find(near).map(|arrow| arrow.index);
        frame.arrows(pointed);
        diagram
            .node_boxes
            .iter()
            .enumerate()
            .for_each(|(index, node_box)| frame.node_box(index, node_box));
        frame.painter.caption(level);
        frame.background(&back, pointed);
        if was_connecting {
            frame.continue_connecting();
        }
        frame.continue_drag();
        navigate(self, ui, &back, view, pointer);
    }
}

fn framing(bounds: Rect, size: Vec2) -> TSTransform {
    let zoom = ((size - vec2(36.0, 28.0)) / bounds.size()).min_elem().clamp(ZOOMS[0], 1.0);
    TSTransform::new(-bounds.center().to_vec2() * zoom, zoom)
}

/// One frame of the canvas.
struct Frame<'a> {
    cx: &'a EditorContext,
    canvas: &'a mut Canvas,
    ui: &'a Ui,
    /// The names of the nodes that have a problem.
    with_diagnostics: HashSet<String>,
    level: &'a Node,
    diagram: &'a Diagram<'a>,
    painter: GraphPainter<'a>,
    /// In the graph.
    pointer: Pos2,
}

fn navigate(canvas: &mut Canvas, ui: &Ui, back: &Response, before: TSTransform, pointer: Pos2) {
    let mut view = before;
    if canvas.drag.is_none() {
        view.translation += back.drag_delta();
    }
    if canvas.has_pointer {
        let factor =
            ui.input(|input| (input.smooth_scroll_delta.y * 0.003).exp() * input.zoom_delta());
        view.scaling = (view.scaling * factor).clamp(ZOOMS[0], ZOOMS[1]);
        view.translation += pointer.to_vec2() * (before.scaling - view.scaling);
    }
    // What is being dragged or has a menu open must not slide away under the pointer.
    if view != before || canvas.drag.is_some() || back.secondary_clicked() {
        canvas.middle_from_graph = Some(view);
    }
    if view != before {
        ui.ctx().request_repaint();
    }
}

impl Frame<'_> {
    fn pressed_at(&self) -> Pos2 {
        let origin = self.ui.input(|input| input.pointer.press_origin());
        origin.map_or(self.pointer, |at| self.painter.screen_from_graph.inverse() * at)
    }

    fn control(&self, rect: Rect, sense: Sense, label: &str, key: usize) -> Response {
        let sense = if self.is_connecting() { Sense::hover() } else { sense };
        let id = self.ui.id().with((label, key));
        let response = self.ui.interact(self.painter.screen_from_graph * rect, id, sense);
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, label));
        response
    }

    fn has_diagnostic_in(&self, node: &Node) -> bool {
        self.with_diagnostics.contains(&node.name)
            || node.children().iter().any(|child| self.has_diagnostic_in(child))
    }

    fn is_connecting(&self) -> bool {
        matches!(self.canvas.drag, Some(Drag::Connecting(_)))
    }

    fn arrows(&mut self, pointed: Option<usize>) {
        let Plays::Machine(machine) = &self.level.plays else { return };
        let mut looks = Vec::new();
        for arrow in &self.diagram.arrows {
            let transition = &machine.transitions[arrow.index];
            let picked = Pick::Transition(arrow.index);
            let name = format!("Transition {}", words::ends(transition));
            let response = self.control(arrow.label_rect, Sense::click(), &name, arrow.index);
            if response.clicked() || response.secondary_clicked() {
                self.cx.send(GraphAction::Pick(picked.clone()));
            }
            response.context_menu(|ui| {
                if ui.button("Delete").clicked() {
                    self.cx.send(GraphAction::DeletePicked);
                }
            });
            let is_hovered = response.hovered() || pointed == Some(arrow.index);
            response.on_hover_text(format!(
                "{}: {}",
                words::ends(transition),
                words::cause(transition)
            ));
            let accent = accent(self.cx.graph.pick == picked, is_hovered);
            looks.push((arrow, accent, self.painter.progress(self.level, arrow.index)));
        }
        for &(arrow, accent, progress) in &looks {
            self.painter.arrow(arrow, accent, progress);
        }
        for &(arrow, accent, progress) in &looks {
            self.painter.label(arrow, accent, progress);
        }
    }

    fn node_box(&mut self, index: usize, node_box: &NodeBox<'_>) {
        let name = node_box.name().map_or(words::ANY_STATE.into(), |name| format!("State {name}"));
        let response = self.control(node_box.rect, Sense::click_and_drag(), &name, 0);
        if node_box
            .name()
            .and_then(|name| self.painter.live?.node(name))
            .is_some_and(|node| node.is_active)
        {
            self.ui.ctx().accesskit_node_builder(response.id, |node| node.set_value("active"));
        }
        let is_state = matches!(self.level.plays, Plays::Machine(_));
        let mut pick = self.cx.graph.pick.clone();
        let is_picked = |pick: &Pick| match node_box.node {
            Some(node) => pick.nodes().contains(&node.name),
            None => *pick == Pick::AnyState,
        };
        let adds = self.ui.input(|input| input.modifiers.shift || input.modifiers.command);
        let moves = response.drag_started_by(PointerButton::Primary);
        match node_box.node {
            Some(node) if response.clicked() && adds => {
                let mut names = pick.nodes().to_vec();
                names.retain(|name| *name != node.name && *name != self.level.name);
                names.extend((!is_picked(&pick)).then(|| node.name.clone()));
                pick = Pick::Nodes(names);
            }
            _ if response.clicked()
                || ((moves || response.secondary_clicked()) && !is_picked(&pick)) =>
            {
                pick = node_box.name().map_or(Pick::AnyState, Pick::node);
            }
            _ => {}
        }
        let accent = accent(is_picked(&pick), response.hovered());
        if pick != self.cx.graph.pick {
            self.cx.send(GraphAction::Pick(pick));
        }
        let has_diagnostic = node_box.node.is_some_and(|node| self.has_diagnostic_in(node));
        self.painter.node_box(self.level, index, node_box, accent, has_diagnostic);
        if moves && is_state {
            self.canvas.drag = Some(Drag::Moving(self.pressed_at()));
        }
        if let Some(node) =
            node_box.node.filter(|node| tree::has_inside(node) && response.hovered())
        {
            self.canvas.hint = Some("Double-click to open it.");
            if response.double_clicked() {
                self.cx.send(GraphAction::Enter(node.name.clone()));
            }
        } else if response.hovered() && is_state {
            self.canvas.hint = Some(STATE_HINT);
        }
        let mut connects = false;
        response.context_menu(|ui| connects = menu::of_node_box(self.cx, ui, self.level, node_box));
        if is_state {
            let size = Vec2::splat(18.0 / self.painter.screen_from_graph.scaling.min(1.0));
            let dot = Rect::from_center_size(node_box.rect.right_center(), size);
            let name = format!("Connect {}", node_box.name().unwrap_or(words::ANY_STATE));
            let dot = self.control(dot, Sense::drag(), &name, 0);
            if (accent.is_some() || dot.hovered()) && !self.is_connecting() {
                self.painter.dot(node_box.rect.right_center(), dot.hovered());
            }
            connects |= dot.drag_started();
        }
        if connects {
            self.canvas.drag = Some(Drag::Connecting(node_box.name().map(String::from)));
        }
    }

    fn background(&mut self, back: &Response, pointed: Option<usize>) {
        if back.clicked() && !self.is_connecting() {
            self.cx.send(GraphAction::Pick(pointed.map_or(Pick::Nothing, Pick::Transition)));
        }
        if back.drag_started_by(PointerButton::Primary)
            && self.ui.input(|input| input.modifiers.shift)
        {
            self.canvas.drag = Some(Drag::Selecting(self.pressed_at()));
        }
        if back.secondary_clicked() {
            self.canvas.menu_at = self.pointer;
        }
        back.context_menu(|ui| {
            ui.weak("Add a state that plays");
            menu::adding(self.cx, ui, Some(self.canvas.menu_at));
        });
    }

    /// A transition that is let go of over nothing gets a new state there.
    fn continue_connecting(&mut self) {
        let Some(Drag::Connecting(from)) = self.canvas.drag.take() else { return };
        let Some(source) = self.diagram.node_box(from.as_deref()) else { return };
        let target = self
            .diagram
            .node_boxes
            .iter()
            .rfind(|node_box| node_box.rect.expand(9.0).contains(self.pointer));
        self.painter.band(
            source.rect,
            self.pointer,
            target.filter(|node_box| node_box.node.is_some()),
        );
        self.canvas.hint =
            Some("End the transition on a state, or on empty space for a new one. Esc cancels.");
        if !self.ui.input(|input| input.pointer.primary_released()) {
            return self.canvas.drag = Some(Drag::Connecting(from));
        }
        let is_click_on_dot = self.pointer.distance(source.rect.right_center()) < 14.0;
        match target {
            _ if is_click_on_dot => self.canvas.drag = Some(Drag::Connecting(from)),
            _ if !self.canvas.has_pointer => {}
            Some(node_box) => {
                if let Some(name) = node_box.name() {
                    self.cx.send(GraphAction::Connect { from, to: Some(name.into()) });
                }
            }
            None => {
                let like = source.node.filter(|node| !tree::has_inside(node));
                let kind = like.map_or(Kind::Nothing, |node| Kind::of(&node.plays));
                self.cx.send(GraphAction::AddState { kind, at: Some(self.pointer) });
                self.cx.send(GraphAction::Connect { from, to: None });
            }
        }
    }

    fn continue_drag(&mut self) {
        let (is_down, escaped) =
            self.ui.input(|input| (input.pointer.primary_down(), input.key_pressed(Key::Escape)));
        if escaped && let Some(drag) = self.canvas.drag.take() {
            if matches!(drag, Drag::Moving(_)) {
                self.cx.send(EditAction::CancelStep);
            }
            self.ui.input_mut(|input| input.consume_key(egui::Modifiers::NONE, Key::Escape));
            self.ui.ctx().stop_dragging();
        }
        match self.canvas.drag {
            Some(Drag::Moving(_) | Drag::Selecting(_)) if !is_down => self.canvas.drag = None,
            Some(Drag::Moving(from)) => {
                let by = place(snapped((self.pointer - from).to_pos2())).to_vec2();
                self.canvas.drag = Some(Drag::Moving(from + by));
                if by != Vec2::ZERO {
                    self.cx.send(GraphAction::MovePicked(by));
                }
            }
            Some(Drag::Selecting(from)) => {
                let rect = Rect::from_two_pos(from, self.pointer);
                let inside = self
                    .diagram
                    .node_boxes
                    .iter()
                    .filter(|node_box| node_box.rect.intersects(rect));
                let names = inside.filter_map(NodeBox::name).map(String::from).collect();
                self.cx.send(GraphAction::Pick(Pick::Nodes(names)));
                self.painter.marquee(rect);
            }
            _ => {}
        }
    }
}

fn accent(is_picked: bool, is_hovered: bool) -> Option<theme::Color> {
    is_picked.then_some(theme::HANDLE_SELECTED).or(is_hovered.then_some(theme::TEXT))
}
