//! Behaviours and characters, folded away at the foot of the outliner.

use egui::{Align, Button, Layout, ScrollArea, Ui, collapsing_header::CollapsingState};
use gripwright_library::{Behavior, Library, PlaysOn};

use crate::{
    command::list::Command,
    context::editor_context::EditorContext,
    outliner::{
        row::{ROW_HEIGHT, Row, show_row},
        state::Outliner,
    },
    ui::{theme, widgets::Named},
};

pub fn show(cx: &EditorContext, outliner: &mut Outliner, ui: &mut Ui, height: f32) {
    let library = cx.library();
    let behaviors = library
        .behaviors
        .iter()
        .map(|behavior| (behavior.id, &behavior.name, player(library, behavior)));
    let characters = library.characters.iter().map(|character| {
        let behavior = character.behavior.and_then(|id| library.behavior(id));
        (
            character.id,
            &character.name,
            behavior.map_or(String::new(), |behavior| format!("plays {}", behavior.name)),
        )
    });
    let folds: [(_, _, Vec<_>); 2] = [
        ("Behaviours", Command::AddBehavior, behaviors.collect()),
        ("Characters", Command::AddCharacter, characters.collect()),
    ];
    let search = outliner.search.to_lowercase();
    for (title, adding, all) in folds {
        let is_selected = |id| cx.selection.id == Some(id);
        let found = all
            .into_iter()
            .filter(|entry| is_selected(entry.0) || entry.1.to_lowercase().contains(&search));
        let rows = found.map(|(id, name, detail)| {
            let detail =
                match cx.diagnostics().iter().filter(|diagnostic| diagnostic.owner == id).count() {
                    0 => (detail, theme::TEXT_DIM),
                    1 => ("1 problem".into(), theme::BAD),
                    count => (format!("{count} problems"), theme::BAD),
                };
            Row {
                full_name: format!("{} {name}", title.trim_end_matches('s')),
                ..Row::new(id, name, detail)
            }
        });
        let rows: Vec<Row> = rows.collect();
        fold(cx, outliner, ui, title, adding, &rows, height * 0.25);
    }
}

/// What plays a behaviour.
fn player(library: &Library, behavior: &Behavior) -> String {
    let character =
        library.characters.iter().find(|character| character.behavior == Some(behavior.id));
    match (behavior.plays_on, character) {
        (PlaysOn::Grip(id), _) => {
            library.item(id).map_or(String::new(), |item| format!("on {}", item.name()))
        }
        (PlaysOn::FreeHand, _) => "on a free hand".into(),
        (_, Some(character)) => format!("on {}", character.name),
        (_, None) => "nothing plays it".into(),
    }
}

fn fold(
    cx: &EditorContext,
    outliner: &mut Outliner,
    ui: &mut Ui,
    title: &str,
    adding: Command,
    rows: &[Row],
    height: f32,
) {
    // A search opens it for as long as the search lasts.
    let is_found = !outliner.search.is_empty() && !rows.is_empty();
    let mut state = CollapsingState::load_with_default_open(
        ui.ctx(),
        egui::Id::new((title, is_found)),
        is_found,
    );
    let is_revealed = |row: &Row| Some(row.id) == cx.selection.id;
    let revealed = rows.iter().position(is_revealed).filter(|_| outliner.revealing);
    if revealed.is_some() {
        state.set_open(true);
        outliner.revealing = false;
    }
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        let verb = if state.is_open() { "Fold" } else { "Unfold" };
        state
            .show_toggle_button(ui, egui::collapsing_header::paint_default_icon)
            .named(format_args!("{verb} the {}", title.to_lowercase()));
        if ui.add(Button::new(title).frame_when_inactive(false)).clicked() {
            state.toggle(ui);
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let add = ui.add(Button::new("+").frame_when_inactive(false));
            if add.named(adding.label()).on_hover_text(adding.hint()).clicked() {
                cx.run(adding);
            }
        });
    });
    state.store(ui.ctx());
    if !state.is_open() {
        return;
    }
    if rows.is_empty() {
        ui.weak(if outliner.search.is_empty() { "None yet." } else { "Nothing matches." });
        return;
    }
    let height = height.min(rows.len() as f32 * ROW_HEIGHT);
    let area = ScrollArea::vertical().id_salt(title).min_scrolled_height(height).max_height(height);
    area.show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        for (index, row) in rows.iter().enumerate() {
            let shown = ui.scope(|ui| show_row(cx, ui, row, |id| vec![id])).response;
            if revealed == Some(index) {
                shown.scroll_to_me(None);
            }
        }
    });
}
