//! When each command can be run, and what it does.

use gripwright_authoring::can_aim;
use gripwright_library::{Edit, Grip, Item, VersionState};
use gripwright_posing::Limits;
use gripwright_runtime::Side;

use super::Command;
use crate::{
    Editor,
    actions::{FilePurpose, Leaving},
    appearance::Theme,
    panels::Dialog,
    viewport::{Tool, View},
};

impl Editor {
    pub(crate) fn can(&self, command: Command) -> bool {
        self.obstacle(command).is_none()
    }

    /// Why a command cannot be run now.
    pub(crate) fn obstacle(&self, command: Command) -> Option<&'static str> {
        use Command as C;
        let unless = |is_met: bool, obstacle| (!is_met).then_some(obstacle);
        let item = self.selected_item();
        let no_item = unless(item.is_some(), "Select a grip or a pose first");
        let no_grip = unless(matches!(item, Some(Item::Grip(..))), "Select a grip first");
        let no_rig = unless(self.compiled.is_ok(), "The hands' model has not been read");
        let has_side = item.is_some_and(|item| item.has(self.selection.side));
        let no_hand = no_item.or(no_rig).or(unless(has_side, "This side has no hand yet"));
        let busy = unless(self.job.is_none(), "Wait for the work in progress, or cancel it");
        let props = &self.library().props;
        let grip = if let Some(Item::Grip(prop, grip)) = item { Some((prop, grip)) } else { None };
        let no_further_rig = || unless(self.further_rig().is_some(), "Show a further rig first");
        let any_version = |state: fn(VersionState) -> bool| {
            self.library().grips().any(|(_, grip)| self.version_state(grip).is_some_and(state))
        };
        match command {
            C::Undo => unless(self.history.undo_label().is_some(), "There is no edit to take back")
                .or(busy),
            C::Redo => {
                unless(self.history.redo_label().is_some(), "No edit has been undone").or(busy)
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
                grip.is_some_and(|(_, grip)| !grip.manner.supports),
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
            C::Replay => {
                no_rig.or(unless(self.takes.last.is_some(), "Open or record a take first"))
            }
            C::Play | C::Headset | C::OpenTake | C::Record => {
                no_rig.filter(|_| self.is_on(command) != Some(true))
            }
            C::Recentre => unless(self.headset.is_some(), "Start the headset first"),
            C::ZoomIn => unless(self.appearance.larger().is_some(), "It is at its largest"),
            C::ZoomOut => unless(self.appearance.smaller().is_some(), "It is at its smallest"),
            _ => None,
        }
    }

    /// Whether a command that is a switch is on.
    pub(crate) fn is_on(&self, command: Command) -> Option<bool> {
        use Command as C;
        Some(match command {
            C::Limits => self.options.limits == Limits::Anatomical,
            C::LeftHand => self.selection.side == Side::Left,
            C::RightHand => self.selection.side == Side::Right,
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
            C::Orthographic => self.viewport.orbit.orthographic,
            C::Xray => self.options.xray,
            C::Contact => self.options.contact,
            C::Plane => self.options.plane,
            C::Loop => self.viewport.looping,
            C::Play => self.viewport.play.is_some(),
            C::Try => self.is_trying(),
            C::Headset => self.headset.is_some(),
            C::Replay => self.viewport.playback.is_some(),
            C::Record => self.takes.recorder.is_some(),
            C::Review => self.review.is_open,
            C::Clone => self.review.has_clone,
            C::HeadsetWindow => self.headset_window.is_open,
            C::Locomotion => self.shows_locomotion,
            C::SystemTheme => self.appearance.theme() == Theme::System,
            C::LightTheme => self.appearance.theme() == Theme::Light,
            C::DarkTheme => self.appearance.theme() == Theme::Dark,
            _ => return None,
        })
    }

    /// A command's label as it reads now.
    pub(crate) fn label(&self, command: Command) -> String {
        let with = |step: Option<&str>| {
            step.map_or(command.label().into(), |step| format!("{} {step}", command.label()))
        };
        match command {
            Command::Undo => with(self.history.undo_label()),
            Command::Redo => with(self.history.redo_label()),
            Command::Copy => with(Some(self.selection.finger().map_or("pose", |_| "finger"))),
            Command::Paste => {
                with(self.clipboard.map(|(_, finger)| finger.map_or("pose", |_| "finger")))
            }
            Command::Record if self.takes.recorder.is_some() => "Stop recording".into(),
            Command::Mirror => format!("Mirror to {}", self.mirror_source().other()),
            _ => with(None),
        }
    }

    pub(crate) fn run(&mut self, command: Command) {
        use Command as C;
        self.finish_renaming();
        if !self.can(command) {
            return;
        }
        let (id, on) = (self.selection.id, self.is_on(command) != Some(true));
        let rig = self.shown_rig().id;
        let is_outdated = |grip: &Grip| grip.version_state(rig) == VersionState::Outdated;
        match command {
            C::New => self.leave(Leaving::New),
            C::NewFromStarter => self.leave(Leaving::Starter),
            C::Open => self.ask_for_file(FilePurpose::Open),
            C::Save => self.save(None),
            C::SaveAs => self.ask_for_file(FilePurpose::SaveAs(None)),
            C::Relink => self.list_missing_files(),
            C::AddProps => self.ask_for_file(FilePurpose::AddProps),
            C::AddFolder => self.ask_for_file(FilePurpose::AddFolder),
            C::AddHands => self.ask_for_file(FilePurpose::AddHands),
            C::ImportPose => self.ask_for_file(FilePurpose::ImportPose),
            C::Export => self.offer_export(),
            C::ExportAgain => self.export_again(),
            C::Quit => self.leave(Leaving::Quit),
            C::Undo | C::Redo => self.travel(command),
            C::Copy => self.copy(),
            C::Paste => self.paste(),
            C::Duplicate if self.graph.has_pick() => self.duplicate_picked(),
            C::Delete if self.graph.has_pick() => self.delete_picked(),
            C::Delete if self.graph.has_pointer() => {
                self.set_status("Select a state or a transition first.")
            }
            C::Duplicate => {
                id.into_iter().for_each(|item| self.edit(Edit::Duplicate { item, prop: None }))
            }
            C::Delete => self.delete(),
            C::Limits => self.options.limits = if on { Limits::Anatomical } else { Limits::Off },
            C::AddGrip => self.add_grip(None),
            C::AddSupport => self.add_support(),
            C::FindAim => self.find_aim(),
            C::ClearAim => self.clear_aim(),
            C::FindAllAims => self.find_all_aims(),
            C::ResetVersion => self.reset_versions(rig, |grip| Some(grip.id) == id),
            C::ResetOutdated => self.reset_versions(rig, is_outdated),
            C::ResetVersions => self.reset_versions(rig, |_| true),
            C::AimTool => {
                self.select_tool(Tool::Aim);
                self.viewport.wanted_view = Some(View::Selection);
            }
            C::Controller => self.options.shows_controller = on,
            C::BothHands => self.options.both_hands = on,
            C::AddPose => self.add_pose(),
            C::AddBehavior => self.add_behavior(),
            C::AddCharacter => self.ask_for_file(FilePurpose::AddCharacter),
            C::AddMannequin => self.add_mannequin(),
            C::Try => self.set_trying(on),
            C::LeftHand => self.show_side(Side::Left),
            C::RightHand => self.show_side(Side::Right),
            C::Mirror => self.mirror(),
            C::Detach => id.into_iter().for_each(|id| self.edit(Edit::Detach(id))),
            C::FitFingers => self.fit_fingers(self.options.pinned.map(|pinned| !pinned)),
            C::LiveFit => self.options.live_fit = on,
            C::HandAxes => self.options.hand_axes = on,
            C::Refit => self.refit(),
            C::RefitAll => self.refit_all(),
            C::FitMissing => self.fit_missing(),
            C::CopyGrip => self.dialog = id.map(|grip| Dialog::CopyGrip { grip, onto: Vec::new() }),
            C::PoseTool => self.select_tool(Tool::Pose),
            C::MoveTool => self.select_tool(Tool::Move),
            C::TurnTool => self.select_tool(Tool::Turn),
            C::GraspTool => self.select_tool(Tool::Grasp),
            C::SurfaceTool => self.select_tool(Tool::Surface),
            C::Frame | C::FrameAll if self.graph.has_pointer() => self.graph.frame(),
            C::Frame => self.viewport.wanted_view = Some(View::Selection),
            C::FrameAll => self.viewport.wanted_view = Some(View::All),
            C::Front => self.viewport.orbit.look_from(glam::Vec3::Z),
            C::Side => self.viewport.orbit.look_from(glam::Vec3::X),
            C::Top => self.viewport.orbit.look_from(glam::Vec3::Y),
            C::Opposite => self.viewport.orbit.look_from(-self.viewport.orbit.towards_camera()),
            C::Orthographic => self.viewport.orbit.orthographic = on,
            C::Xray => self.options.xray = on,
            C::Contact => self.options.contact = on,
            C::Plane => self.options.plane = on,
            C::Loop => (self.viewport.looping, self.viewport.scrub) = (on, None),
            C::Play => self.set_playing(on),
            C::Headset => self.set_headset(on),
            C::Recentre => self.recentre_headset(),
            C::Replay => self.set_replaying(on),
            C::OpenTake => self.ask_for_file(FilePurpose::OpenTake),
            C::Record => self.set_recording(on),
            C::Review => self.review.is_open = on,
            C::Clone => self.set_clone(on),
            C::HeadsetWindow => self.headset_window.is_open = on,
            C::Locomotion => self.shows_locomotion = on,
            C::SystemTheme => self.appearance.set_theme(&self.ctx, Theme::System),
            C::LightTheme => self.appearance.set_theme(&self.ctx, Theme::Light),
            C::DarkTheme => self.appearance.set_theme(&self.ctx, Theme::Dark),
            C::ZoomIn => self.zoom_to(self.appearance.larger()),
            C::ZoomOut => self.zoom_to(self.appearance.smaller()),
            C::ZoomReset => self.zoom_to(Some(1.0)),
            C::Palette => self.dialog = Some(Dialog::Palette(Default::default())),
            C::Controls => self.dialog = Some(Dialog::Controls),
        }
    }

    fn zoom_to(&mut self, zoom: Option<f32>) {
        if let Some(zoom) = zoom {
            self.appearance.set_zoom(&self.ctx, zoom);
            self.set_status(format!("The interface is at {:.0}%.", zoom * 100.0));
        }
    }
}
