//! Finds a command, or anything in the library, by a few of its letters.

use std::sync::Arc;

use egui::{
    Align, Key, Label, Layout, Modifiers, Rect, RichText, ScrollArea, Sense, TextEdit, Ui,
    UiBuilder, WidgetInfo, WidgetType, vec2,
};
use gripwright_library::Library;
use gripwright_runtime::Id;

use crate::{
    command::list::Command,
    context::editor_context::EditorContext,
    selecting::action::SelectAction,
    ui::{theme, widgets::Named},
};

const ROW_HEIGHT: f32 = 40.0;
const MAX_ROWS: f32 = 9.0;

#[derive(Clone, Copy)]
enum Goal {
    Run(Command),
    Select(Id),
}

struct Entry {
    goal: Goal,
    name: String,
    detail: &'static str,
}

#[derive(Default)]
pub struct Palette {
    query: String,
    /// The best first.
    entries: Vec<Entry>,
    /// The query and the library that the entries were found for.
    found_for: Option<(String, Arc<Library>)>,
    chosen: usize,
}

fn entries(cx: &EditorContext) -> Vec<Entry> {
    let library = cx.library();
    let commands = Command::ALL.iter().filter(|&&command| command != Command::Palette);
    let commands = commands.map(|&command| Entry {
        goal: Goal::Run(command),
        name: cx.label(command).replacen(command.label(), &command.full_label(), 1),
        detail: command.hint(),
    });
    let thing = |id, name: &str, detail| Entry {
        goal: Goal::Select(id),
        name: name.replace(char::is_control, " "),
        detail,
    };
    let grips = library.grips().map(|(prop, grip)| {
        thing(grip.id, &format!("{}/{}", prop.name, grip.name), "Go to this grip")
    });
    commands
        .chain(library.props.iter().map(|prop| thing(prop.id, &prop.name, "Go to this prop")))
        .chain(grips)
        .chain(library.poses.iter().map(|pose| thing(pose.id, &pose.name, "Go to this pose")))
        .chain(library.rigs.iter().map(|rig| thing(rig.id, &rig.name, "Go to these hands")))
        .chain(
            library
                .behaviors
                .iter()
                .map(|behavior| thing(behavior.id, &behavior.name, "Go to this behaviour")),
        )
        .chain(
            library
                .characters
                .iter()
                .map(|character| thing(character.id, &character.name, "Go to this character")),
        )
        .collect()
}

/// How well a name has a word, the best first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Match {
    StartOfName,
    StartOfWord,
    Within,
    /// Its letters in order, with others between.
    Scattered,
    /// Only a command's hint has it.
    Hinted,
}

fn matching(word: &str, name: &str, hint: &str) -> Option<Match> {
    let places = name.match_indices(word).map(|(at, _)| match name[..at].chars().next_back() {
        None => Match::StartOfName,
        Some(before) if !before.is_alphanumeric() => Match::StartOfWord,
        Some(_) => Match::Within,
    });
    let mut letters = name.chars();
    let is_scattered = word.chars().all(|letter| letters.any(|other| other == letter));
    (places.min())
        .or(is_scattered.then_some(Match::Scattered))
        .or_else(|| hint.contains(word).then_some(Match::Hinted))
}

/// The entries that match every word, ranked by their worst match and then by their shortness.
fn search(cx: &EditorContext, query: &str) -> Vec<Entry> {
    let query = query.to_lowercase();
    let ranked = entries(cx).into_iter().filter_map(|entry| {
        let hint = if matches!(entry.goal, Goal::Run(_)) { entry.detail } else { "" };
        let name = entry.name.to_lowercase();
        let hint = hint.to_lowercase();
        let matches = query.split_whitespace().map(|word| matching(word, &name, &hint));
        let worst = matches.collect::<Option<Vec<Match>>>()?.into_iter().max();
        Some((worst.map(|worst| (worst, name.len())), entry))
    });
    let mut ranked: Vec<_> = ranked.collect();
    ranked.sort_by(|a, b| a.0.cmp(&b.0));
    ranked.into_iter().map(|entry| entry.1).collect()
}

impl Palette {
    /// Says whether the dialog is over.
    pub fn show(&mut self, cx: &EditorContext, ui: &mut Ui) -> bool {
        let presses = |key| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key));
        let [up, down, entered] = [Key::ArrowUp, Key::ArrowDown, Key::Enter].map(presses);
        let field = TextEdit::singleline(&mut self.query)
            .hint_text("Type a command, or the name of a prop or grip")
            .margin(vec2(8.0, 6.0))
            .desired_width(f32::INFINITY);
        let field = ui.add(field).named("Command or name");
        if !field.has_focus() {
            field.request_focus();
        }
        let is_stale = self.found_for.as_ref().is_none_or(|(query, library)| {
            *query != self.query || !Arc::ptr_eq(library, cx.library())
        });
        if is_stale {
            self.entries = search(cx, &self.query);
            self.chosen = 0;
            self.found_for = Some((self.query.clone(), cx.library().clone()));
        }
        let count = self.entries.len();
        if count == 0 {
            ui.weak("Nothing matches.");
            return false;
        }
        self.chosen = (self.chosen + down + count - up % count) % count;
        let clicked = self.list(cx, ui, is_stale || up + down > 0);
        let taken = clicked.or((entered > 0).then_some(self.chosen));
        match taken.map(|index| self.entries[index].goal) {
            Some(Goal::Run(command)) if cx.can(command) => cx.run(command),
            Some(Goal::Select(id)) => cx.send(SelectAction::Item(id)),
            _ => return false,
        }
        true
    }

    /// Gives the entry that was clicked.
    fn list(&self, cx: &EditorContext, ui: &mut Ui, follows: bool) -> Option<usize> {
        let room = (ui.ctx().content_rect().height() - 170.0).min(MAX_ROWS * ROW_HEIGHT);
        let height = room.min(self.entries.len() as f32 * ROW_HEIGHT).max(ROW_HEIGHT);
        ui.spacing_mut().item_spacing.y = 0.0;
        let area = ScrollArea::vertical().min_scrolled_height(height).max_height(height);
        let shown =
            area.animated(false).show_rows(ui, ROW_HEIGHT, self.entries.len(), |ui, range| {
                if follows {
                    let down = (self.chosen as f32 - range.start as f32) * ROW_HEIGHT;
                    let top = ui.cursor().min + vec2(0.0, down);
                    ui.scroll_to_rect(Rect::from_min_size(top, vec2(1.0, ROW_HEIGHT)), None);
                }
                range.fold(None, |clicked, index| {
                    row(cx, ui, &self.entries[index], index == self.chosen)
                        .then_some(index)
                        .or(clicked)
                })
            });
        shown.inner
    }
}

/// Says whether it was clicked.
fn row(cx: &EditorContext, ui: &mut Ui, entry: &Entry, is_chosen: bool) -> bool {
    let command = if let Goal::Run(command) = entry.goal { Some(command) } else { None };
    let disabled_reason = command.and_then(|command| cx.disabled_reason(command));
    let (rect, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::CLICK);
    response.widget_info(|| {
        WidgetInfo::selected(WidgetType::Button, disabled_reason.is_none(), is_chosen, &entry.name)
    });
    let is_lit = is_chosen && disabled_reason.is_none();
    if is_chosen || response.hovered() {
        ui.painter().rect_filled(rect, 4, if is_lit { theme::ACCENT } else { theme::CONTROL });
    }
    let dim = if is_lit { theme::TEXT } else { theme::TEXT_DIM };
    let inside = UiBuilder::new().max_rect(rect.shrink2(vec2(8.0, 3.0)));
    let mut inside = ui.new_child(inside.layout(Layout::right_to_left(Align::Center)));
    if let Some(keys) = command.and_then(Command::shortcut) {
        inside.colored_label(dim, ui.ctx().format_shortcut(&keys));
    }
    if command.and_then(|command| cx.is_on(command)) == Some(true) {
        inside.colored_label(dim, "✔");
    }
    inside.with_layout(Layout::top_down(Align::Min), |ui| {
        let ink = disabled_reason.map_or(theme::TEXT, |_| theme::TEXT_DIM);
        ui.add(Label::new(RichText::new(&entry.name).size(14.0).color(ink)).truncate());
        let ink = if is_chosen && !is_lit { theme::CAUTION } else { dim };
        let detail = RichText::new(disabled_reason.unwrap_or(entry.detail)).small().color(ink);
        ui.add(Label::new(detail).truncate());
    });
    response.clicked()
}
