//! Gives a role and a name to the parts of egui's containers that take the focus without either.

use egui::{
    Context, FullOutput, Id,
    accesskit::{Action, Role},
};

const RESIZABLE_PANELS: [&str; 3] = ["library", "inspector", "graph"];

pub struct Names;

impl egui::Plugin for Names {
    fn debug_name(&self) -> &'static str {
        "accessible names"
    }

    fn output_hook(&mut self, ctx: &Context, output: &mut FullOutput) {
        let Some(tree) = &mut output.platform_output.accesskit_update else { return };
        // The ids are egui's own. A test fails if a new version changes them.
        let edges = RESIZABLE_PANELS.map(|panel| {
            (Id::new(panel).with("__resize"), Role::Splitter, format!("Resize the {panel}"))
        });
        let layers = ctx.memory(|memory| memory.areas().visible_layer_ids());
        let floating = layers.iter().flat_map(|layer| {
            [
                (layer.id.with("move"), Role::Menu, "Choices".into()),
                (layer.id.with("__title_click"), Role::TitleBar, "Move the window".into()),
            ]
        });
        let parts: Vec<_> = floating.chain(edges).collect();
        for (id, node) in &mut tree.nodes {
            if node.role() == Role::Unknown
                && node.supports_action(Action::Focus)
                && let Some((_, role, name)) =
                    parts.iter().find(|part| part.0.accesskit_id() == *id)
            {
                node.set_role(*role);
                node.set_label(name.as_str());
            }
        }
    }
}
