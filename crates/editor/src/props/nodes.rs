//! Which of a model's nodes count as the prop or the hand.

use egui::Ui;
use gripwright_model::Model;

use crate::ui::{
    theme,
    widgets::{Named, section},
};

/// The nodes that are left out, and the omitted ones that are taken back.
pub type Choice = [Vec<String>; 2];

/// Gives the new choice, if the author has made one. It shows nothing for a model of one part.
pub fn show(
    ui: &mut Ui,
    title: &str,
    whole: &Model,
    [left_out, taken_back]: [&[String]; 2],
) -> Option<Choice> {
    let parts = whole.nodes.iter().filter(|node| node.mesh.or(node.omitted_mesh).is_some());
    let mut parts: Vec<_> =
        parts.map(|node| (&node.name, node.omission.map(|omission| omission.name()))).collect();
    parts.sort();
    parts.dedup_by_key(|(name, _)| *name);
    if parts.len() < 2 && left_out.is_empty() && taken_back.is_empty() {
        return None;
    }
    let counts = |name: &String, is_omitted: bool| {
        !left_out.contains(name) && (!is_omitted || taken_back.contains(name))
    };
    let choice = |counts: &dyn Fn(&String, bool) -> bool| {
        [false, true].map(|is_omitted| {
            let changed = parts.iter().filter(|(name, omission)| {
                omission.is_some() == is_omitted && counts(name, is_omitted) == is_omitted
            });
            changed.map(|&(name, _)| name.clone()).collect()
        })
    };
    let mut chosen = None;
    section(ui, title, true, |ui| {
        for &(part, omission) in &parts {
            ui.horizontal(|ui| {
                ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
                let only = ui.small_button("only").named(format_args!("Only {part}"));
                if only.on_hover_text("Leave out every other part").clicked() {
                    chosen = Some(choice(&|name, _| name == part));
                }
                let label = omission.map_or_else(|| part.clone(), |why| format!("{part} ({why})"));
                if ui.checkbox(&mut counts(part, omission.is_some()), label).changed() {
                    chosen = Some(choice(&|name, is_omitted| {
                        counts(name, is_omitted) != (name == part)
                    }));
                }
            });
        }
        let mut gone = left_out
            .iter()
            .chain(taken_back)
            .filter(|name| parts.iter().all(|(part, _)| part != name));
        if let Some(name) = gone.next() {
            ui.colored_label(
                theme::BAD,
                format!("The model no longer has {name:?}. Check the parts above."),
            );
            if ui.button("They are right").clicked() {
                chosen = Some(choice(&counts));
            }
        }
    });
    chosen
}
