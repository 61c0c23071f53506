//! The sheet of what the mouse and the keys do.

use egui::{Label, RichText, Ui, vec2};

use crate::{
    command::list::Command,
    context::editor_context::EditorContext,
    panels::menus::MENUS,
    play::desktop::PLAY_KEYS,
    ui::{theme, widgets::buttons},
};

const COLUMN_WIDTH: f32 = 290.0;
const KEYS_WIDTH: f32 = 108.0;
pub const WIDTH: f32 = 4.0 * COLUMN_WIDTH;

const VIEWPORT: &[(&str, &str)] = &[
    ("Drag", "Orbit, or move a handle"),
    ("Alt+drag", "Orbit, even on a handle"),
    ("Right drag", "Pan; so does Shift+drag"),
    ("Wheel", "Zoom"),
    ("Ctrl+click", "Select several joints or rows"),
    ("Shift in a drag", "Move a handle finely"),
    ("Ctrl in a drag", "Turn in steps of 5°"),
    ("Esc", "Cancel, deselect or stop"),
];
const REPLAY: &[(&str, &str)] = &[("Space", "Pause or resume"), ("Left, Right", "Step one frame")];
const GRAPH: &[(&str, &str)] = &[
    ("Right click", "Add a state"),
    ("Drag a dot", "Add a transition"),
    ("Double click", "Open a machine or selector"),
    ("Shift+click, drag", "Select several states"),
    ("Drag", "Pan, or move a state"),
    ("Wheel", "Zoom"),
    ("F", "Show the whole level"),
];

type Group = (&'static str, Vec<(String, String)>);

/// The commands under their menus' titles, and then the mouse and keys of each view.
fn groups(cx: &EditorContext) -> Vec<Group> {
    let keys = |&command: &Command| {
        Some((cx.egui.format_shortcut(&command.shortcut()?), command.full_label()))
    };
    let menus = MENUS.iter().map(|(title, groups)| {
        (*title, groups.iter().copied().flatten().filter_map(keys).collect())
    });
    let views = [
        ("In the viewport", VIEWPORT),
        ("In a graph", GRAPH),
        ("In Play", PLAY_KEYS),
        ("In a replay", REPLAY),
    ];
    let views = views.map(|(title, rows)| {
        (title, rows.iter().map(|&(keys, does)| (keys.into(), does.into())).collect())
    });
    menus.chain(views).collect()
}

/// Says whether the dialog is over.
pub fn show(cx: &EditorContext, ui: &mut Ui) -> bool {
    ui.heading("Mouse and keys");
    let groups = groups(cx);
    let count = (ui.available_width() / (0.9 * COLUMN_WIDTH)).max(1.0) as usize;
    let lines = |group: &Group| group.1.len() + 2;
    let total: usize = groups.iter().map(lines).sum();
    let mut before = 0;
    ui.spacing_mut().item_spacing.x = 16.0;
    ui.columns(count, |columns| {
        for group in &groups {
            show_group(&mut columns[(before + lines(group) / 2) * count / total], group);
            before += lines(group);
        }
    });
    buttons(ui, &["OK"]).is_some() || ui.input(|input| input.key_pressed(egui::Key::Enter))
}

fn show_group(ui: &mut Ui, (title, rows): &Group) {
    ui.spacing_mut().item_spacing = vec2(6.0, 2.0);
    ui.spacing_mut().interact_size.y = 16.0;
    ui.vertical(|ui| {
        ui.label(RichText::new(*title).color(theme::HEADING));
        for (keys, does) in rows {
            ui.horizontal_top(|ui| {
                ui.allocate_ui(vec2(KEYS_WIDTH, 0.0), |ui| {
                    ui.set_min_width(KEYS_WIDTH);
                    ui.add(Label::new(RichText::new(keys).strong()).wrap());
                });
                ui.add(Label::new(RichText::new(does.trim_end_matches('…')).weak()).wrap());
            });
        }
        ui.add_space(10.0);
    });
}
