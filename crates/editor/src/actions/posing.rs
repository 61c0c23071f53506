//! Edits of the selection that need no solver.

use std::sync::Arc;

use gripwright_library::{AuthoredPose, Edit, Item, Library};
use gripwright_posing::Preset;
use gripwright_runtime::{Id, Side};

use crate::{Editor, command::Command, viewport::View};

impl Editor {
    /// Undoes or redoes, and shows what that changed.
    pub(crate) fn travel(&mut self, command: Command) {
        let before = self.library().clone();
        self.set_status(self.label(command));
        if command == Command::Undo {
            self.history.undo()
        } else {
            self.history.redo()
        }
        let changed = changed_between(&before, self.library());
        let shown = [self.selection.id, self.shown_behavior().map(|behavior| behavior.id)];
        match changed.first().filter(|_| !changed.iter().any(|&id| shown.contains(&Some(id)))) {
            Some(&id) => self.select(id),
            None => self.viewport.wanted_view = Some(View::KeepInSight),
        }
        self.grasp.forget();
        self.refresh();
    }

    pub(crate) fn copy(&mut self) {
        let Some(subject) = self.subject() else { return };
        let what = self
            .selection
            .finger()
            .map_or("pose".into(), |finger| format!("{} finger", finger.name()));
        self.clipboard = Some((subject.shape, self.selection.finger()));
        // The window system reports Ctrl+V only while its own clipboard holds text.
        self.ctx.copy_text(format!("Gripwright {what}"));
        self.set_status(format!("Copied the {what}."));
    }

    pub(crate) fn paste(&mut self) {
        let Some((subject, (copied, finger))) = self.subject().zip(self.clipboard) else { return };
        let mut shape = subject.shape;
        match finger {
            Some(from) => shape.copy_finger(self.selection.finger().unwrap_or(from), &copied, from),
            None => shape = copied,
        }
        self.edit(subject.reshaped(shape));
    }

    pub(crate) fn delete(&mut self) {
        let Some(id) = self.selection.id else { return };
        if id == self.library().rig().id && self.library().rigs.len() > 1 {
            return self.delete_first_rig();
        }
        let owner = self.selected_prop().map(|prop| prop.id).filter(|&prop| prop != id);
        let item = self.selected_item().map(|item| item.name().to_string());
        let name = item
            .or(self.selected_prop().map(|prop| prop.name.clone()))
            .or(self.selected_rig().map(|rig| rig.name.clone()))
            .or(self.selected_behavior().map(|behavior| behavior.name.clone()))
            .or(self.selected_character().map(|character| character.name.clone()));
        let before = self.library().clone();
        self.edit(Edit::Remove(id));
        if *self.library() != before {
            owner.into_iter().for_each(|prop| self.select(prop));
            let further = self.see_to_behaviors(&before);
            self.set_status(format!(
                "Deleted {}. Undo brings it back.{further}",
                name.unwrap_or_default()
            ));
        }
    }

    /// Starts from the hand that is shown, so that a grip's shape can be kept as a pose.
    pub(crate) fn add_pose(&mut self) {
        let shown = self
            .subject()
            .map(|subject| AuthoredPose::capture(subject.shape, subject.hand.anatomy()));
        let posture = shown.unwrap_or_else(|| Preset::RELAXED.shape().into());
        self.edit(Edit::AddPose { name: "pose".into(), side: self.selection.side, posture });
    }

    pub(crate) fn show_side(&mut self, side: Side) {
        if std::mem::replace(&mut self.selection.side, side) != side {
            self.grasp.forget();
            self.viewport.wanted_view = Some(View::Default);
        }
    }

    /// The shown side, unless the item lacks it.
    pub(crate) fn mirror_source(&self) -> Side {
        self.selected_item()
            .map_or(self.selection.side, |item| item.side_or_other(self.selection.side))
    }

    pub(crate) fn mirror(&mut self) {
        let Some(item) = self.shown_item() else { return };
        let (from, is_grip) = (self.mirror_source(), matches!(item, Item::Grip(..)));
        let verb = if item.has(from.other()) && !item.is_linked() {
            "was replaced and now"
        } else {
            "now"
        };
        let id = item.id();
        self.set_status(format!(
            "The {} hand {verb} mirrors the {from}, and each follows the other's edits.",
            from.other()
        ));
        if is_grip {
            self.edit_hands("mirror", |tools, library| tools.mirror(library, id, from));
        } else {
            self.edit(Edit::Mirror { item: id, from, plane: None });
        }
        if self.selected_item().is_some_and(|item| item.has(from.other())) {
            self.show_side(from.other());
            self.options.plane = is_grip;
        }
    }
}

/// All that is new or different in `after`.
fn changed_between(before: &Library, after: &Library) -> Vec<Id> {
    let mut changed = Vec::new();
    for prop in
        after.props.iter().filter(|prop| !before.props.iter().any(|other| Arc::ptr_eq(other, prop)))
    {
        let earlier = before.prop(prop.id).map_or(&[][..], |prop| &prop.grips);
        changed
            .extend(prop.grips.iter().filter(|grip| !earlier.contains(grip)).map(|grip| grip.id));
        changed.push(prop.id);
    }
    changed
        .extend(after.poses.iter().filter(|pose| !before.poses.contains(pose)).map(|pose| pose.id));
    changed.extend(after.rigs.iter().filter(|rig| !before.rigs.contains(rig)).map(|rig| rig.id));
    let behaviors = after.behaviors.iter().filter(|behavior| !before.behaviors.contains(behavior));
    let characters =
        after.characters.iter().filter(|character| !before.characters.contains(character));
    changed.extend(
        characters.map(|character| character.id).chain(behaviors.map(|behavior| behavior.id)),
    );
    changed
}
