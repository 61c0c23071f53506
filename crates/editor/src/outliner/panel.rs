//! The library's contents, on the left.

use egui::{Rect, ScrollArea, TextEdit, Ui, vec2};
use gripwright_runtime::Id;

use crate::{
    command::list::Command,
    context::editor_context::EditorContext,
    outliner::{
        folds,
        listing::{self, Listed},
        row::{ROW_HEIGHT, show_row},
        state::{Filter, Outliner, Tab},
    },
    ui::{command_widgets::command_button, widgets::Named},
};

pub fn outliner_panel(cx: &EditorContext, outliner: &mut Outliner, ui: &mut Ui) {
    ui.add_space(5.0);
    ui.horizontal(|ui| {
        for tab in [Tab::Props, Tab::Poses, Tab::Hands] {
            ui.selectable_value(&mut outliner.tab, tab, format!("{tab:?}"));
        }
    });
    ui.horizontal(|ui| {
        let filtered = outliner.tab == Tab::Props;
        let has_further_rigs = cx.library().rigs.len() > 1;
        let width = ui.available_width() - if filtered { 102.0 } else { 8.0 };
        ui.add(TextEdit::singleline(&mut outliner.search).hint_text("Search").desired_width(width))
            .named("Search the library");
        if filtered {
            egui::ComboBox::from_id_salt("filter")
                .width(86.0)
                .selected_text(format!("{:?}", outliner.filter))
                .show_ui(ui, |ui| {
                    let of_versions = [Filter::Corrected, Filter::Outdated];
                    let of_versions = of_versions.into_iter().filter(|_| has_further_rigs);
                    let always = [Filter::All, Filter::Missing, Filter::Failing, Filter::Approved];
                    for filter in always.into_iter().chain(of_versions) {
                        ui.selectable_value(&mut outliner.filter, filter, format!("{filter:?}"));
                    }
                })
                .response
                .named("Filter");
        }
    });
    let height = ui.available_height();
    egui::Panel::bottom("folds")
        .frame(egui::Frame::new().inner_margin(egui::Margin::symmetric(0, 4)))
        .show(ui, |ui| folds::show(cx, outliner, ui, height));
    egui::Panel::bottom("adding")
        .frame(egui::Frame::new().inner_margin(egui::Margin::symmetric(0, 6)))
        .show(ui, |ui| {
            let commands: &[Command] = match outliner.tab {
                Tab::Props => &[Command::AddProps, Command::AddGrip],
                Tab::Poses => &[Command::AddPose, Command::ImportPose],
                Tab::Hands => &[Command::AddHands],
            };
            ui.horizontal_wrapped(|ui| {
                commands.iter().for_each(|&command| command_button(cx, ui, command))
            });
        });

    let library = cx.library();
    let mut rows = listing::listed(cx, outliner, library);
    if outliner.revealing && rows.iter().all(|row| Some(row.id()) != cx.selection.id) {
        (outliner.filter, outliner.search) = Default::default();
        rows = listing::listed(cx, outliner, library);
    }
    if rows.is_empty() {
        let no_props = outliner.tab == Tab::Props && cx.library().props.is_empty();
        ui.weak(if no_props {
            "No props yet. Drop models or a whole folder on this window, or choose Add props."
        } else {
            "Nothing matches."
        });
    }
    ui.spacing_mut().item_spacing.y = 0.0;
    // The folds are drawn first, and reveal their own rows in the next frame.
    let is_folded = cx.selected_behavior().is_some() || cx.selected_character().is_some();
    let revealing = !is_folded && std::mem::take(&mut outliner.revealing);
    let selected = rows.iter().position(|row| revealing && Some(row.id()) == cx.selection.id);
    ScrollArea::vertical().id_salt(outliner.tab as u8).auto_shrink(false).show_rows(
        ui,
        ROW_HEIGHT,
        rows.len(),
        |ui, range| {
            if let Some(index) = selected {
                let top =
                    ui.cursor().min + vec2(0.0, (index as f32 - range.start as f32) * ROW_HEIGHT);
                ui.scroll_to_rect(Rect::from_min_size(top, vec2(1.0, ROW_HEIGHT)), None);
            }
            for row in &rows[range] {
                show_row(cx, ui, &row.row(cx), |to| rows_between(&rows, cx.selection.id, to));
            }
        },
    );
}

/// With `to` last. A prop that has grips is left out, since it would stand for those beyond the range too.
fn rows_between(rows: &[Listed<'_>], from: Option<Id>, to: Id) -> Vec<Id> {
    let place = |id| rows.iter().position(|row| Some(row.id()) == id);
    let ends = place(from).zip(place(Some(to)));
    let between = ends.map_or(&[][..], |(first, last)| &rows[first.min(last)..=first.max(last)]);
    let is_taken = |row: &&Listed<'_>| !matches!(row, Listed::Prop(prop) if !prop.grips.is_empty());
    between.iter().filter(is_taken).map(|row| row.id()).chain([to]).collect()
}
