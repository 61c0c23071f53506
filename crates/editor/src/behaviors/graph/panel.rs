//! A behaviour as a node graph, under the viewport.

use egui::{Align, Button, Layout, RichText, Ui};
use gripwright_library::Behavior;

use crate::{
    behaviors::graph::{action::GraphAction, canvas::Canvas, menu, selection::Pick, words},
    context::editor_context::EditorContext,
    ui::{theme, widgets::Named},
};

/// Nothing, unless a behaviour or a character that has one is selected.
pub fn graph_panel(cx: &EditorContext, canvas: &mut Canvas, ui: &mut Ui) {
    let library = cx.library();
    let height = ui.available_height();
    let Some(behavior) = cx.shown_behavior().and_then(|behavior| library.behavior(behavior.id))
    else {
        *canvas = Canvas::default();
        return;
    };

    let panel = egui::Panel::bottom("graph").resizable(true).default_size(height * 0.5);
    let panel = panel.size_range(120.0..=(height - 80.0).max(120.0));
    panel.frame(egui::Frame::new().fill(theme::PANEL.now())).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        egui::Frame::new().inner_margin(egui::Margin::symmetric(8, 4)).show(ui, |ui| {
            ui.horizontal(|ui| bar(cx, ui, behavior));
        });
        canvas.show(cx, ui, behavior);
    });
}

fn bar(cx: &EditorContext, ui: &mut Ui, behavior: &Behavior) {
    let trail = cx.graph.trail(&behavior.graph);
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        if ui.button("Frame").on_hover_text("Show all of this level (F over the graph)").clicked() {
            cx.send(GraphAction::Frame);
        }
        ui.menu_button("Add state", |ui| menu::adding(cx, ui, None));
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            ui.spacing_mut().button_padding.x = 4.0;
            for (depth, node) in trail.iter().enumerate() {
                let name = if depth == 0 { &behavior.name } else { &node.name };
                if depth > 0 {
                    ui.weak("›");
                }
                let is_shown = depth + 1 == trail.len();
                let text = RichText::new(words::shortened(name, 24));
                let crumb = Button::new(if is_shown { text.strong() } else { text }).truncate();
                let crumb = ui.add(crumb.frame_when_inactive(false));
                let hint = if is_shown { "Show this level's own settings" } else { "Go back up" };
                match crumb.named(format_args!("Level {name}")).on_hover_text(hint).clicked() {
                    true if is_shown => cx.send(GraphAction::Pick(Pick::node(&node.name))),
                    true => cx.send(GraphAction::Reveal(trail[depth + 1].name.clone())),
                    false => {}
                }
            }
        });
    });
}
