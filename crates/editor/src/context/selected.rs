//! What is selected, as the library and the shown rig have it.

use gripwright_authoring::{FitContext, upright_palm};
use gripwright_library::{Behavior, Character, Grip, Item, Part, Prop, Rig, VersionState};
use gripwright_runtime::{Id, Side};

use crate::{
    command::list::Command,
    context::{editor_context::EditorContext, state::Tool},
    grips::edited_hand::EditedHand,
};

impl EditorContext {
    /// The selected prop, or the selected grip's.
    pub fn selected_prop(&self) -> Option<&Prop> {
        let library = self.library();
        let id = self.selection.id?;
        if let Some(Item::Grip(prop, _)) = library.item(id) { Some(prop) } else { library.prop(id) }
    }

    /// The props and grips that are selected, with the shown one last.
    pub fn selected_ids(&self) -> Vec<Id> {
        let shown = self.selection.id.filter(|_| self.selected_prop().is_some());
        self.also_selected.iter().copied().chain(shown).collect()
    }

    pub fn is_multi_selection(&self) -> bool {
        !self.also_selected.is_empty()
    }

    /// The selected grips, and all grips of the selected props.
    pub fn selected_grips(&self) -> impl Iterator<Item = &Grip> {
        let ids = self.selected_ids();
        let grips = self.library().grips();
        grips
            .filter(move |(prop, grip)| ids.contains(&prop.id) || ids.contains(&grip.id))
            .map(|(_, grip)| grip)
    }

    /// The selected props, and those of the selected grips.
    pub fn selected_props(&self) -> Vec<Id> {
        let ids = self.selected_ids();
        let props = self.library().props.iter();
        let selected = props.filter(|prop| {
            ids.contains(&prop.id) || prop.grips.iter().any(|grip| ids.contains(&grip.id))
        });
        selected.map(|prop| prop.id).collect()
    }

    /// The edited hand at its prop. Until the hand has been measured, the prop may still be being
    /// prepared on another thread, and there is none.
    pub fn ready_fit_context(&self, edited: &EditedHand) -> Option<FitContext> {
        self.checks().measured(edited.item, edited.side)?;
        self.session.tools().context_of(self.session.shown_library(), edited.item, edited.side).ok()
    }

    pub fn selected_item(&self) -> Option<Item<'_>> {
        self.library().item(self.selection.id?)
    }

    pub fn selected_rig(&self) -> Option<&Rig> {
        self.library().rigs.iter().find(|rig| Some(rig.id) == self.selection.id)
    }

    /// The selected grip or pose, as the shown rig has it.
    pub fn shown_item(&self) -> Option<Item<'_>> {
        self.session.shown_library().item(self.selection.id?)
    }

    pub fn selected_part(&self) -> Option<&Part> {
        self.selected_prop()?.parts.get(self.selection.part?)
    }

    /// The grip that the other hand holds beside the selected one, if it has that hand.
    pub fn mate(&self) -> Option<Id> {
        let Item::Grip(prop, grip) = self.selected_item()? else { return None };
        let mates = prop.partner_of(grip).into_iter().chain(prop.supports_of(grip.id));
        let mut mates = mates.filter(|mate| mate.sides.has(self.selection.side.other()));
        // Of several supports, the one that the author came from stays in view.
        let last = mates.clone().find(|mate| Some(mate.id) == self.view.last_mate);
        last.or_else(|| mates.next()).map(|mate| mate.id)
    }

    pub fn edited_hand(&self) -> Option<EditedHand> {
        let item = self.shown_item()?;
        let side = self.selection.side;
        let hand = self.compiled()?.hand_model(side).clone();
        let ((shape, world_from_palm), stored) = match item {
            Item::Pose(pose) => ((pose.hand_pose(side).on(hand.anatomy()), upright_palm()), None),
            Item::Grip(prop, grip) => {
                let layer = self
                    .selection
                    .layer
                    .and_then(|index| Some((index, grip.layer_pose(side, index)?)));
                let placed = grip.placed(side).map(|placed| {
                    layer.map_or(placed, |(index, hand_pose)| {
                        grip.layered(prop, index, side, placed, &hand_pose, hand.anatomy())
                    })
                });
                placed.map(|placed| (placed.on(side, hand.anatomy()), Some(placed)))?
            }
        };
        let layer = self.selection.layer;
        let is_grip = matches!(item, Item::Grip(..));
        let joints = hand.anatomy().solve(&shape.pose());
        Some(EditedHand {
            item: item.id(),
            is_grip,
            layer,
            side,
            hand,
            shape,
            world_from_palm,
            stored,
            joints,
        })
    }

    pub fn selected_character(&self) -> Option<&Character> {
        self.library().character(self.selection.id?)
    }

    pub fn selected_behavior(&self) -> Option<&Behavior> {
        self.library().behavior(self.selection.id?)
    }

    /// Whether the selection is neither a behaviour nor a character.
    pub fn is_posing(&self) -> bool {
        self.selected_behavior().is_none() && self.selected_character().is_none()
    }

    /// The shown side, unless the item lacks it.
    pub fn mirror_source(&self) -> Side {
        self.selected_item()
            .map_or(self.selection.side, |item| item.side_or_other(self.selection.side))
    }

    /// The tool that the mouse has. A prop with no hand on it can only be grasped.
    pub fn tool(&self) -> Option<Tool> {
        let has_hand = self.selected_item().is_some_and(|item| item.has(self.selection.side));
        match (has_hand, self.selected_prop()) {
            _ if self.modes.is_on_stage() => None,
            (true, _) if self.view.tool == Tool::Aim && !self.can(Command::AimTool) => {
                Some(Tool::Pose)
            }
            (true, _) => Some(self.view.tool),
            _ if self.selection.part.is_some() => Some(Tool::Surface),
            (false, prop) => prop.map(|_| Tool::Grasp),
        }
    }

    /// `None` while the first rig is shown.
    pub fn version_state(&self, grip: &Grip) -> Option<VersionState> {
        Some(grip.version_state(self.session.further_rig()?.id))
    }

    /// Whether a bulk refit on the shown rig would work on a grip.
    pub fn needs_refit(&self, grip: &Grip) -> bool {
        let rig = self.session.shown_rig().id;
        !grip.approved && self.checks().failure(grip).is_some_and(|failure| failure.is_on(rig))
    }
}
