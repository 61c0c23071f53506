//! Whether each command can be run, whether it is on, and how its label reads.

use gripwright_authoring::can_aim;
use gripwright_library::{Item, VersionState};
use gripwright_posing::Limits;
use gripwright_runtime::Side;

use crate::{
    command::list::Command,
    context::{editor_context::EditorContext, state::Tool},
    settings::appearance::Theme,
};

impl EditorContext {
    pub fn can(&self, command: Command) -> bool {
        self.disabled_reason(command).is_none()
    }

    /// Why a command cannot be run now.
    pub fn disabled_reason(&self, command: Command) -> Option<&'static str> {
        use Command as C;
        let unless = |is_met: bool, disabled_reason| (!is_met).then_some(disabled_reason);
        let item = self.selected_item();
        let no_item = unless(item.is_some(), "Select a grip or a pose first");
        let no_grip = unless(matches!(item, Some(Item::Grip(..))), "Select a grip first");
        let no_rig = unless(self.compiled().is_some(), "The hands' model has not been read");
        let has_side = item.is_some_and(|item| item.has(self.selection.side));
        let no_hand = no_item.or(no_rig).or(unless(has_side, "This side has no hand yet"));
        let busy =
            unless(self.session.job().is_none(), "Wait for the work in progress, or cancel it");
        let props = &self.library().props;
        let grip = if let Some(Item::Grip(prop, grip)) = item { Some((prop, grip)) } else { None };
        let no_further_rig =
            || unless(self.session.further_rig().is_some(), "Show a further rig first");
        let any_version = |state: fn(VersionState) -> bool| {
            self.library().grips().any(|(_, grip)| self.version_state(grip).is_some_and(state))
        };
        let has_selected_grips =
            || unless(self.selected_grips().next().is_some(), "Select a grip first");
        match command {
            C::FitMissing | C::Delete if self.is_multi_selection() => None,
            _ if self.is_multi_selection() && command.is_bulk() => has_selected_grips(),
            C::Regenerate | C::Approve | C::Unapprove => has_selected_grips(),
            C::Undo => unless(
                self.session.history().undo_label().is_some(),
                "There is no edit to take back",
            )
            .or(busy),
            C::Redo => {
                unless(self.session.history().redo_label().is_some(), "No edit has been undone")
                    .or(busy)
            }
            C::ContactSheet => {
                unless(self.library().grips().next().is_some(), "There is no grip yet").or(busy)
            }
            C::Copy | C::PoseTool => no_hand,
            C::Loop => no_hand.filter(|_| self.selected_part().is_none()),
            C::Paste => {
                no_hand.or(unless(self.clipboard.is_some(), "Copy a pose or a finger first"))
            }
            C::Duplicate => no_item.filter(|_| self.is_posing()),
            C::Mirror => no_item,
            C::Try => unless(self.can_try(), "Select a behaviour that a hand or a character plays"),
            C::AddMannequin => {
                unless(!self.starter.characters.is_empty(), "The starter library has none")
            }
            C::Detach => no_item.or(unless(
                self.shown_item().is_some_and(Item::is_linked),
                "The two hands are not linked",
            )),
            C::AddGrip | C::GraspTool => {
                unless(self.selected_prop().is_some(), "Select a prop first")
            }
            C::FitFingers | C::MoveTool | C::TurnTool | C::SurfaceTool => no_grip.or(no_hand),
            C::Refit | C::Plane | C::Contact | C::Xray | C::Controller => no_grip,
            C::AddSupport => no_grip.or(no_hand).or(unless(
                grip.is_some_and(|(_, grip)| !grip.grab_settings.supports),
                "Select the grip that leads the prop",
            )),
            C::AimTool | C::FindAim => no_grip.or(no_hand).or(unless(
                grip.is_some_and(|(prop, grip)| can_aim(prop, grip)),
                "A supporting grip or a fixed prop has no aim",
            )),
            C::ClearAim => no_grip.or(unless(
                grip.is_some_and(|(_, grip)| grip.aims.sides != [None; 2]),
                "The grip has no aim",
            )),
            C::ResetVersion => no_grip.or(no_further_rig()).or(unless(
                grip.is_some_and(|(_, grip)| {
                    self.version_state(grip) != Some(VersionState::Automatic)
                }),
                "This version is automatic",
            )),
            C::ResetOutdated => no_further_rig().or_else(|| {
                unless(
                    any_version(|state| state == VersionState::Outdated),
                    "No version is outdated",
                )
            }),
            C::ResetVersions => no_further_rig().or_else(|| {
                unless(
                    any_version(|state| state != VersionState::Automatic),
                    "Every version is automatic",
                )
            }),
            C::CopyGrip => no_grip.or(unless(props.len() > 1, "There is no other prop")),
            C::FitMissing => {
                unless(props.iter().any(|prop| prop.grips.is_empty()), "No prop lacks a grip")
            }
            C::Replay => no_rig.or(unless(self.modes.has_take, "Open or record a take first")),
            C::Play | C::Headset | C::OpenTake | C::Record => {
                no_rig.filter(|_| self.is_on(command) != Some(true))
            }
            C::Recentre => unless(self.modes.has_headset, "Start the headset first"),
            C::ZoomIn => unless(self.appearance.larger().is_some(), "It is at its largest"),
            C::ZoomOut => unless(self.appearance.smaller().is_some(), "It is at its smallest"),
            _ => None,
        }
    }

    /// Whether a command that is a switch is on.
    pub fn is_on(&self, command: Command) -> Option<bool> {
        use Command as C;
        Some(match command {
            C::Limits => self.options.limits == Limits::Anatomical,
            C::LeftHand => self.selection.side == Side::Left,
            C::RightHand => self.selection.side == Side::Right,
            C::StopAtSurface => self.options.stops_at_surface,
            C::PlaySelection => self.options.plays_selection,
            C::LiveFit => self.options.live_fit,
            C::HandAxes => self.options.hand_axes,
            C::PoseTool => self.tool() == Some(Tool::Pose),
            C::MoveTool => self.tool() == Some(Tool::Move),
            C::TurnTool => self.tool() == Some(Tool::Turn),
            C::GraspTool => self.tool() == Some(Tool::Grasp),
            C::SurfaceTool => self.tool() == Some(Tool::Surface),
            C::AimTool => self.tool() == Some(Tool::Aim),
            C::Controller => self.options.shows_controller,
            C::BothHands => self.options.both_hands,
            C::Orthographic => self.modes.is_orthographic,
            C::Xray => self.options.xray,
            C::Contact => self.options.contact,
            C::Plane => self.options.plane,
            C::Loop => self.view.looping,
            C::Play => self.modes.is_playing,
            C::Try => self.modes.is_trying,
            C::Headset => self.modes.has_headset,
            C::Replay => self.modes.is_replaying,
            C::Record => self.modes.is_recording,
            C::Review => self.options.shows_review,
            C::Loopback => self.modes.has_loopback,
            C::HeadsetWindow => self.options.shows_headset_window,
            C::Locomotion => self.options.shows_locomotion,
            C::SystemTheme => self.appearance.theme() == Theme::System,
            C::LightTheme => self.appearance.theme() == Theme::Light,
            C::DarkTheme => self.appearance.theme() == Theme::Dark,
            _ => return None,
        })
    }

    /// A command's label as it reads now.
    pub fn label(&self, command: Command) -> String {
        let with = |step: Option<&str>| {
            step.map_or(command.label().into(), |step| format!("{} {step}", command.label()))
        };
        match command {
            Command::Undo => with(self.session.history().undo_label()),
            Command::Redo => with(self.session.history().redo_label()),
            Command::Copy => with(Some(self.selection.finger().map_or("pose", |_| "finger"))),
            Command::Paste => {
                with(self.clipboard.map(|(_, finger)| finger.map_or("pose", |_| "finger")))
            }
            Command::Record if self.modes.is_recording => "Stop recording".into(),
            Command::Mirror => format!("Mirror to {}", self.mirror_source().other()),
            _ => with(None),
        }
    }
}
