//! What each command does.

use glam::Vec3;
use gripwright_authoring::{Command as SessionCommand, Task};
use gripwright_library::{Aims, Edit, GripEdit, VersionState};
use gripwright_posing::Limits;
use gripwright_runtime::Side;

use crate::{
    action::Action,
    behaviors::{action::BehaviorAction, graph::action::GraphAction},
    characters::mannequin::add_mannequin,
    command::list::Command,
    context::{editor_context::EditorContext, state::Tool},
    dialog::Dialog,
    editing::apply::{delete_selection, finish_renaming, report_error, undo_or_redo},
    export::action::ExportAction,
    files::{
        action::FileAction,
        request::{FilePurpose, Leaving},
    },
    grips::{action::GripAction, contact_sheet::open_contact_sheet},
    headset::action::HeadsetAction,
    review::action::ReviewAction,
    rigs::reset::reset_versions,
    selecting::{action::SelectAction, bulk::run_on_selection},
    settings::appearance::Theme,
    takes::action::TakeAction,
    viewport::action::{CameraAction, View},
};

pub fn run_command(cx: &mut EditorContext, command: Command) {
    use Command as C;
    finish_renaming(cx);
    if !cx.can(command) {
        return;
    }
    let on = cx.is_on(command) != Some(true);
    let side = cx.selection.side;
    let id = cx.selection.id.unwrap_or(cx.library().input[0]);
    let rig = cx.session.shown_rig().id;
    let library = cx.library().clone();
    let all_grips = || library.grips().map(|(_, grip)| grip.id).collect();
    match command {
        C::Regenerate | C::Approve | C::Unapprove => run_on_selection(cx, command),
        _ if cx.is_multi_selection() && command.is_bulk() => run_on_selection(cx, command),
        C::New => cx.send(FileAction::Leave(Leaving::New)),
        C::NewFromStarter => cx.send(FileAction::Leave(Leaving::Starter)),
        C::Open => cx.send(FileAction::Ask(FilePurpose::Open)),
        C::Save => cx.send(FileAction::Save(None)),
        C::SaveAs => cx.send(FileAction::Ask(FilePurpose::SaveAs(None))),
        C::Relink if cx.library().missing_files().is_empty() => {
            cx.set_status("No model or script is missing.")
        }
        C::Relink => cx.send(FileAction::OfferRelinking { note: None }),
        C::AddProps => cx.send(FileAction::Ask(FilePurpose::AddProps)),
        C::AddFolder => cx.send(FileAction::Ask(FilePurpose::AddFolder)),
        C::AddHands => cx.send(FileAction::Ask(FilePurpose::AddHands)),
        C::ImportPose => cx.send(FileAction::Ask(FilePurpose::ImportPose)),
        C::Export => cx.send(ExportAction::Offer),
        C::ExportAgain => cx.send(ExportAction::Repeat),
        C::Quit => cx.send(FileAction::Leave(Leaving::Quit)),

        C::Undo | C::Redo => {
            let step = if command == C::Undo { SessionCommand::Undo } else { SessionCommand::Redo };
            if let Err(error) = undo_or_redo(cx, step) {
                report_error(cx, &error);
            }
        }
        C::Copy => cx.send(GripAction::Copy),
        C::Paste => cx.send(GripAction::Paste),
        C::Duplicate if cx.graph.has_pick() => cx.send(GraphAction::DuplicatePicked),
        C::Duplicate => cx.edit(Edit::Duplicate { item: id, prop: None }),
        C::Delete if cx.graph.has_pick() => cx.send(GraphAction::DeletePicked),
        C::Delete if cx.modes.is_over_graph => {
            cx.set_status("Select a state or a transition first.")
        }
        C::Delete => delete_selection(cx),
        C::Limits => cx.options.limits = if on { Limits::Anatomical } else { Limits::Off },

        C::StopAtSurface => cx.options.stops_at_surface = on,

        C::AddGrip => cx.send(GripAction::AddGrip),
        C::AddSupport => cx.start(Task::AddSupport { partner: id, side: side.other() }),
        C::AddPose => cx.send(GripAction::AddPose),
        C::LeftHand => cx.send(SelectAction::Side(Side::Left)),
        C::RightHand => cx.send(SelectAction::Side(Side::Right)),
        C::Mirror => cx.send(GripAction::Mirror),
        C::Detach => cx.edit(Edit::Detach(id)),
        C::FitFingers => cx.send(GripAction::FitFingers),
        C::LiveFit => cx.options.live_fit = on,
        C::Refit => cx.start(Task::Refit { grip: id, pinned: cx.options.pinned }),
        C::RefitAll => cx.start(Task::RefitFailing(all_grips())),
        C::FitMissing => {
            cx.start(Task::FitMissing(cx.library().props.iter().map(|prop| prop.id).collect()))
        }
        C::ContactSheet => open_contact_sheet(cx),
        C::CopyGrip => {
            let mut onto = cx.selected_props();
            onto.retain(|&prop| Some(prop) != cx.selected_prop().map(|shown| shown.id));
            cx.open_dialog(Dialog::CopyGrip { grip: id, onto });
        }
        C::FindAim => cx.start(Task::FindAim(id)),
        C::ClearAim => {
            cx.edit(Edit::Grip(id, GripEdit::Aims(Aims { sides: [None; 2], is_authored: true })))
        }
        C::FindAllAims => cx.start(Task::FindAims(all_grips())),
        C::ResetVersion => reset_versions(cx, |grip| grip.id == id),
        C::ResetOutdated => {
            reset_versions(cx, |grip| grip.version_state(rig) == VersionState::Outdated)
        }
        C::ResetVersions => reset_versions(cx, |_| true),

        C::AddBehavior => cx.send(BehaviorAction::Add),
        C::AddCharacter => cx.send(FileAction::Ask(FilePurpose::AddCharacter)),
        C::AddMannequin => add_mannequin(cx),
        C::Try => cx.send(BehaviorAction::Try(on)),

        C::PoseTool => cx.send(SelectAction::Tool(Tool::Pose)),
        C::MoveTool => cx.send(SelectAction::Tool(Tool::Move)),
        C::TurnTool => cx.send(SelectAction::Tool(Tool::Turn)),
        C::HandAxes => cx.options.hand_axes = on,
        C::GraspTool => cx.send(SelectAction::Tool(Tool::Grasp)),
        C::AimTool => {
            cx.send(SelectAction::Tool(Tool::Aim));
            cx.send(CameraAction::Frame(View::Selection));
        }
        C::SurfaceTool => cx.send(SelectAction::Tool(Tool::Surface)),

        C::Frame | C::FrameAll if cx.modes.is_over_graph => cx.send(GraphAction::Frame),
        C::Frame => cx.send(CameraAction::Frame(View::Selection)),
        C::FrameAll => cx.send(CameraAction::Frame(View::All)),
        C::Front => cx.send(CameraAction::LookFrom(Vec3::Z)),
        C::Side => cx.send(CameraAction::LookFrom(Vec3::X)),
        C::Top => cx.send(CameraAction::LookFrom(Vec3::Y)),
        C::Opposite => cx.send(CameraAction::LookFromOpposite),
        C::Orthographic => cx.send(CameraAction::Orthographic(on)),
        C::Xray => cx.options.xray = on,
        C::Contact => cx.options.contact = on,
        C::Controller => cx.options.shows_controller = on,
        C::BothHands => cx.options.both_hands = on,
        C::Plane => cx.options.plane = on,
        C::SystemTheme => cx.appearance.set_theme(&cx.egui, Theme::System),
        C::LightTheme => cx.appearance.set_theme(&cx.egui, Theme::Light),
        C::DarkTheme => cx.appearance.set_theme(&cx.egui, Theme::Dark),
        C::ZoomIn => zoom_to(cx, cx.appearance.larger()),
        C::ZoomOut => zoom_to(cx, cx.appearance.smaller()),
        C::ZoomReset => zoom_to(cx, Some(1.0)),

        C::Loop => cx.send(SelectAction::Scrub { seconds: None, looping: on }),
        C::Play => cx.send(Action::Play(on)),
        C::PlaySelection => cx.options.plays_selection = on,
        C::Headset => cx.send(HeadsetAction::Switch(on)),
        C::HeadsetWindow => cx.options.shows_headset_window = on,
        C::Recentre => cx.send(HeadsetAction::Recentre),
        C::Locomotion => cx.options.shows_locomotion = on,
        C::Replay => cx.send(TakeAction::Replay(on)),
        C::OpenTake => cx.send(FileAction::Ask(FilePurpose::OpenTake)),
        C::Record if on => cx.send(FileAction::Ask(FilePurpose::Record)),
        C::Record => cx.send(TakeAction::StopRecording),
        C::Review => cx.options.shows_review = on,
        C::Loopback => cx.send(ReviewAction::Loopback(on)),
        C::Palette => cx.open_dialog(Dialog::Palette),
        C::Controls => cx.open_dialog(Dialog::Controls),
    }
}

fn zoom_to(cx: &mut EditorContext, zoom: Option<f32>) {
    if let Some(zoom) = zoom {
        cx.appearance.set_zoom(&cx.egui, zoom);
        cx.set_status(format!("The interface is at {:.0}%.", zoom * 100.0));
    }
}
