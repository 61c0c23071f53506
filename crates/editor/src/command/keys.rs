//! Key presses into commands.

use egui::{Event, Key, KeyboardShortcut, Modifiers};

use crate::{
    action::Action,
    command::list::{CTRL, CTRL_SHIFT, Command, PLAIN},
    context::{editor_context::EditorContext, state::Selection},
    play::move_keys::SHADOWED,
};

/// Alternative shortcuts that are usual in other programs or on other keyboards.
const SECOND_KEYS: [(Modifiers, Key, Command); 4] = [
    (CTRL, Key::Y, Command::Redo),
    (PLAIN, Key::F3, Command::Palette),
    (CTRL, Key::Equals, Command::ZoomIn),
    (CTRL_SHIFT, Key::Plus, Command::ZoomIn),
];
/// The commands that go on while their keys are held.
const REPEATING: [Command; 4] = [Command::Undo, Command::Redo, Command::ZoomIn, Command::ZoomOut];
/// The commands whose keys mean nothing to a text field.
const WHILE_TYPING: &[Command] = {
    use Command as C;
    &[
        C::Save,
        C::SaveAs,
        C::Open,
        C::Quit,
        C::Palette,
        C::Controls,
        C::ZoomIn,
        C::ZoomOut,
        C::ZoomReset,
    ]
};

/// `taken` are the keys that set a variable of the behaviour that is being tried, which are no shortcuts.
pub fn shortcuts_pressed(cx: &EditorContext, taken: &[Key]) -> Vec<Command> {
    let is_taken = |event: &&Event| matches!(event, Event::Key { key, modifiers, .. } if !modifiers.command && taken.contains(key));
    cx.egui.input(|input| {
        input.events.iter().filter(|event| !is_taken(event)).filter_map(command_of).collect()
    })
}

/// Runs a shortcut's command, unless its keys mean something else now.
pub fn press_shortcut(cx: &EditorContext, command: Command, is_typing: bool) {
    let modes = cx.modes;
    if (modes.is_playing && SHADOWED.contains(&command))
        || (is_typing && !WHILE_TYPING.contains(&command))
        || modes.is_dragging
        || modes.is_dragging_in_graph
        || cx.dialog.is_some()
    {
        return;
    }
    let Selection { joint, layer, part, .. } = cx.selection;
    let is_inside_item = joint.is_some()
        || layer.is_some()
        || part.is_some()
        || modes.is_on_stage()
        || modes.is_trying;
    if command == Command::Delete && is_inside_item && !cx.graph.has_pick() {
        cx.set_status("Delete removes the whole selection from the library. Press Esc first.");
    } else {
        cx.send_after_typing(Action::Run(command));
    }
}

fn bindings() -> impl Iterator<Item = (KeyboardShortcut, Command)> {
    let first = Command::ALL.iter().filter_map(|&command| Some((command.shortcut()?, command)));
    first.chain(
        SECOND_KEYS
            .map(|(modifiers, key, command)| (KeyboardShortcut::new(modifiers, key), command)),
    )
}

fn command_of(event: &Event) -> Option<Command> {
    match *event {
        // The window system turns the clipboard's keys into events of their own.
        Event::Copy => Some(Command::Copy),
        Event::Paste(_) => Some(Command::Paste),
        Event::Key { key, pressed: true, repeat, modifiers, .. } => {
            let matches = |keys: KeyboardShortcut| {
                keys.logical_key == key && modifiers.matches_exact(keys.modifiers)
            };
            let (_, command) = bindings().find(|&(keys, _)| matches(keys))?;
            (!repeat || REPEATING.contains(&command)).then_some(command)
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn no_two_commands_share_a_shortcut() {
        let shortcuts: Vec<_> = super::bindings().map(|(keys, _)| keys).collect();
        for (index, shortcut) in shortcuts.iter().enumerate() {
            assert!(!shortcuts[..index].contains(shortcut), "{shortcut:?} is used twice");
        }
    }
}
