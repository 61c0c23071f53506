//! The one list of commands, which feeds menus, buttons and shortcuts.

use std::fmt::Debug;

use egui::{Key, KeyboardShortcut, Modifiers};

pub const PLAIN: Modifiers = Modifiers::NONE;
pub const CTRL: Modifiers = Modifiers::COMMAND;
pub const SHIFT: Modifiers = Modifiers::SHIFT;
pub const CTRL_SHIFT: Modifiers = CTRL.plus(SHIFT);

macro_rules! commands {
    ($($name:ident $label:literal $([$modifiers:ident $key:ident])? $hint:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Command { $($name),* }

        impl Command {
            pub const ALL: &[Self] = &[$(Self::$name),*];

            pub fn label(self) -> &'static str {
                match self { $(Self::$name => $label),* }
            }

            pub fn hint(self) -> &'static str {
                match self { $(Self::$name => $hint),* }
            }

            pub fn shortcut(self) -> Option<KeyboardShortcut> {
                match self { $(Self::$name => None$(.or(Some(KeyboardShortcut::new($modifiers, Key::$key))))?),* }
            }
        }
    };
}

commands! {
    New "New library" [CTRL N] "Start a library with no props";
    NewFromStarter "New from the starter library" "Start from a copy of the starter library";
    Open "Open…" [CTRL O] "Open a .grips.json library";
    Save "Save" [CTRL S] "Save the library";
    SaveAs "Save as…" [CTRL_SHIFT S] "Save the library under another name";
    Relink "Find missing files…" "Relink the models and scripts that have moved";
    AddProps "Add props…" [CTRL I] "Add models to be held";
    AddFolder "Add a folder of props…" "Add every model in a folder, and fit a grip to each";
    AddHands "Add hands…" [CTRL H] "Use a rigged hand or body of your own";
    ImportPose "Import poses…" [CTRL_SHIFT I] "Read poses off an animated model, or out of a joint capture";
    Export "Export…" [CTRL E] "Write the library for a game or an engine";
    ExportAgain "Export again" [CTRL_SHIFT E] "Repeat this library's last export";
    Quit "Quit" [CTRL Q] "Close the editor";

    Undo "Undo" [CTRL Z] "Take back the last edit";
    Redo "Redo" [CTRL_SHIFT Z] "Make the undone edit again";
    Copy "Copy" [CTRL C] "Copy the selected finger, or the whole pose";
    Paste "Paste" [CTRL V] "Paste the copied pose, or the copied finger onto the selected one";
    Duplicate "Duplicate" [CTRL D] "Copy the selection";
    Delete "Delete" [PLAIN Delete] "Remove the selection from the library";
    Limits "Anatomical limits" "Keep joints within what a human hand can do";
    StopAtSurface "Stop at the surface" "Stop a joint that you bend where its finger meets the prop";

    AddGrip "Add grip" [SHIFT A] "Add a grip where a person would hold the prop";
    AddSupport "Add supporting hand" [SHIFT S] "Add a grip for the other hand that goes with this one";
    AddPose "Add pose" "Add a hand shape that needs no prop";
    LeftHand "Left" [PLAIN L] "Show and edit the left hand";
    RightHand "Right" [PLAIN R] "Show and edit the right hand";
    Mirror "Mirror" [PLAIN M] "Make the other hand from this one, and link it";
    Detach "Detach" "Let the two hands differ";
    FitFingers "Fit fingers" [SHIFT F] "Keep the palm, and close the unpinned fingers onto the prop";
    LiveFit "Live fit" "Keep the fingers wrapped while the hand is moved or turned";
    Refit "Refit" [SHIFT R] "Refit both hands with the least change";
    Regenerate "Regenerate grasps" "Replace the selected grips' hands with new grasps, unless they are approved";
    Approve "Approve" "Mark the selected grips as approved";
    Unapprove "Withdraw approval" "Let bulk actions change the selected grips again";
    RefitAll "Refit all failing grips" "Refit every grip that fails its check and is not approved";
    FitMissing "Fit all props without a grip" "Give each prop that has no grip one for both hands";
    ContactSheet "Contact sheet…" [SHIFT C] "Go through every grip, the least certain first, to approve or correct it";
    CopyGrip "Copy to other props…" "Copy this grip to other props, and refit it there";
    FindAim "Find aim" "Aim this grip by its prop's shape: along a barrel, or level";
    ClearAim "Clear aim" "Let the prop sit in the hand as it was fitted";
    FindAllAims "Find the aims of all grips" "Aim each prop that points or must be level. An aim that you set or cleared stays.";
    ResetVersion "Reset to automatic" "Drop this grip's corrections for the shown hands";
    ResetOutdated "Reset outdated versions" "Drop the shown hands' corrections that are older than their source grip";
    ResetVersions "Reset all versions" "Drop all of the shown hands' corrections";

    AddBehavior "Add behaviour" "Add a state machine for the selected grip or character, or for a free hand";
    AddCharacter "Add a character…" "Add an animated model, with any files of its clips";
    AddMannequin "Add the mannequin" "Add the starter library's character, with its behaviour";
    Try "Try" [CTRL P] "Play the behaviour on its own: steer its character, or work its hand";

    PoseTool "Pose" [PLAIN Q] "Bend joints and drag fingertips";
    MoveTool "Move" [PLAIN W] "Move the hand on the prop";
    TurnTool "Turn" [PLAIN E] "Turn the hand on the prop";
    HandAxes "Move along the hand's axes" "Move and turn along the palm's axes instead of the prop's";
    GraspTool "Grasp" [PLAIN G] "Click the prop where the hand should hold it";
    AimTool "Aim" [PLAIN I] "Set which way the prop points on a controller";
    SurfaceTool "Surface" [PLAIN U] "Set where on the prop the hand may sit";

    Frame "Frame selection" [PLAIN F] "Fill the view with the selected finger or hand";
    FrameAll "Frame all" [PLAIN Home] "Fill the view with the hand and the whole prop";
    Front "Front" [PLAIN Num1] "Look along −Z";
    Side "Side" [PLAIN Num3] "Look along −X";
    Top "Top" [PLAIN Num7] "Look down";
    Opposite "Opposite side" [PLAIN Num9] "Look from the other side";
    Orthographic "Orthographic" [PLAIN Num5] "Draw without perspective";
    Xray "X-ray" [PLAIN X] "See through the prop";
    Contact "Contact" [PLAIN C] "Colour the skin where it touches, floats and penetrates";
    Controller "Controller" [PLAIN O] "Show the player's controller, its ray and the forearm";
    BothHands "Both hands of a pair" [SHIFT B] "Draw the other hand beside a supporting grip or its partner";
    Plane "Mirror plane" "Show the plane that the hand's place is mirrored in";
    SystemTheme "Theme of the system" "Be light or dark as the desktop is";
    LightTheme "Light theme" "Draw dark text on light panels";
    DarkTheme "Dark theme" "Draw light text on dark panels";
    ZoomIn "Larger interface" [CTRL Plus] "Zoom in on the text and the controls";
    ZoomOut "Smaller interface" [CTRL Minus] "Zoom out from the text and the controls";
    ZoomReset "Normal interface size" [CTRL Num0] "Reset the zoom to the display's own scale";

    Loop "Loop" [PLAIN K] "Play the transition over and over";
    Play "Play" [PLAIN P] "Grab the props with the mouse";
    PlaySelection "Play only the selection" "Leave the other props off the stage in Play";
    Headset "Headset" [PLAIN H] "Try the library in an OpenXR headset";
    HeadsetWindow "Headset view and calibration" [SHIFT H] "See what the headset shows, and set each hand's offset from its controller";
    Recentre "Recentre the headset" "Put the props in front of whoever wears the headset";
    Locomotion "Locomotion settings" [SHIFT L] "Set how the player walks, turns, teleports and climbs";
    Replay "Replay" [SHIFT P] "Watch recorded hands try the grips, with no headset";
    OpenTake "Open a take…" "Replay a .griptake recording with this library";
    Record "Record a take…" "Record the headset, or else the mouse in Play";
    Review "Review together…" "Host a review for other editors, or join one";
    Loopback "Network loopback" "See your own hands as they would arrive over a network";
    Palette "Command palette…" [CTRL_SHIFT P] "Find a command, a prop or a grip by name";
    Controls "Mouse and keys" [PLAIN F1] "List what the mouse and the keys do";
}

impl Command {
    /// Whether it works on every selected prop and grip, and not only on the one that is shown.
    pub fn is_bulk(self) -> bool {
        Self::BULK.contains(&self)
    }

    pub const BULK: [Self; 11] = [
        Self::Approve,
        Self::Unapprove,
        Self::FitMissing,
        Self::Refit,
        Self::Regenerate,
        Self::Mirror,
        Self::Detach,
        Self::FindAim,
        Self::ClearAim,
        Self::ResetVersion,
        Self::Delete,
    ];

    /// The label as the palette shows it, without a toolbar or a menu for context.
    pub fn full_label(self) -> String {
        let kind = match self {
            Self::LeftHand | Self::RightHand => " hand",
            Self::PoseTool
            | Self::MoveTool
            | Self::TurnTool
            | Self::GraspTool
            | Self::AimTool
            | Self::SurfaceTool => " tool",
            Self::Front | Self::Side | Self::Top => " view",
            _ => "",
        };
        format!("{}{kind}", self.label())
    }
}
