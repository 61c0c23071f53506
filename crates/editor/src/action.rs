//! Every change that a panel, a key or another thread can ask of the editor.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::{
    behaviors::{action::BehaviorAction, graph::action::GraphAction},
    characters::action::GazeAction,
    command::list::Command,
    dialog::Dialog,
    editing::action::EditAction,
    export::action::ExportAction,
    files::action::FileAction,
    grips::action::GripAction,
    headset::action::HeadsetAction,
    review::action::ReviewAction,
    selecting::action::SelectAction,
    takes::action::TakeAction,
    viewport::action::CameraAction,
};

pub enum Action {
    /// As from a menu.
    Run(Command),
    SetStatus(String),
    OpenDialog(Box<Dialog>),
    /// The session has another library, so each feature starts again.
    LibraryLoaded,
    /// Opens the outliner's tab of props, whatever is selected.
    ListProps,
    Edit(EditAction),
    Select(SelectAction),
    Camera(CameraAction),
    Grip(GripAction),
    Behavior(BehaviorAction),
    Graph(GraphAction),
    Gaze(GazeAction),
    File(FileAction),
    Export(ExportAction),
    Play(bool),
    Take(TakeAction),
    Headset(HeadsetAction),
    Review(ReviewAction),
}

impl Action {
    pub fn error(text: impl ToString) -> Self {
        Self::OpenDialog(Box::new(Dialog::Message { title: "Error", text: text.to_string() }))
    }
}

macro_rules! from_feature_actions {
    ($($variant:ident($action:ty)),*) => {$(
        impl From<$action> for Action {
            fn from(action: $action) -> Self {
                Self::$variant(action)
            }
        }
    )*};
}

from_feature_actions!(
    Edit(EditAction),
    Select(SelectAction),
    Camera(CameraAction),
    Grip(GripAction),
    Behavior(BehaviorAction),
    Graph(GraphAction),
    Gaze(GazeAction),
    File(FileAction),
    Export(ExportAction),
    Take(TakeAction),
    Headset(HeadsetAction),
    Review(ReviewAction)
);

/// Its clones are the same queue.
#[derive(Clone, Default)]
pub struct ActionQueue(Arc<Mutex<Vec<Action>>>);

impl ActionQueue {
    fn lock(&self) -> MutexGuard<'_, Vec<Action>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn push(&self, action: Action) {
        self.lock().push(action);
    }

    pub fn take(&self) -> Vec<Action> {
        std::mem::take(&mut self.lock())
    }

    pub fn is_empty(&self) -> bool {
        self.lock().is_empty()
    }
}
