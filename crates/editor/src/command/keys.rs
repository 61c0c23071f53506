//! Key presses into commands.

use egui::{Event, Key, KeyboardShortcut, Modifiers};

use super::{CTRL, CTRL_SHIFT, Command, PLAIN};
use crate::{Editor, viewport::SHADOWED};

/// Keys that other programs or other keyboards have taught.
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

impl Editor {
    pub(crate) fn take_shortcuts(&mut self) {
        let typing = self.ctx.text_edit_focused();
        let mut events = self.ctx.input(|input| input.events.clone());
        events.retain(|event| !self.is_for_behavior(event));
        for command in events.iter().filter_map(command_of) {
            if self.viewport.play.is_some() && SHADOWED.contains(&command) {
                continue;
            }
            if (!typing || WHILE_TYPING.contains(&command))
                && !self.viewport.is_dragging()
                && !self.graph.is_dragging()
                && self.dialog.is_none()
            {
                if command == Command::Delete
                    && !self.graph.has_pick()
                    && (self.selection.joint.is_some()
                        || self.selection.layer.is_some()
                        || self.selection.part.is_some()
                        || self.viewport.is_on_stage()
                        || self.is_trying())
                {
                    self.set_status(
                        "Delete removes the whole selection from the library. Press Esc first.",
                    );
                } else {
                    self.after_typing(move |editor| editor.run(command));
                }
            }
        }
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
