//! Changes to what is selected, and to how it is shown.

use gripwright_runtime::{Finger, Id, Joint, Side, internal::ControllerKind};

use crate::context::state::Tool;

pub enum SelectAction {
    /// A rig, prop, grip, pose, behaviour or character.
    Item(Id),
    /// Adds these props and grips to those that are selected, and the last becomes the one that is shown.
    Add(Vec<Id>),
    /// Takes one out of several.
    Remove(Id),
    /// The other hand of a pair. The camera stays.
    Mate,
    Side(Side),
    /// The rig that grips are shown on.
    Rig(Id),
    Joint(Option<Joint>),
    /// Adds a joint to those that are selected, or takes it out.
    ToggleJoint(Joint),
    /// The joint that the next click on a bone is for.
    JointToMap(Option<Joint>),
    /// The next click on a bone selects its joint again.
    StopMapping,
    Layer(Option<usize>),
    Part(Option<usize>),
    /// Leaves one level: the joint, and then the layer or the part.
    Parent,
    Tool(Tool),
    /// `None` is the end.
    Scrub {
        seconds: Option<f32>,
        looping: bool,
    },
    RigCurl(f32),
    Controller(ControllerKind),
    TogglePin(Finger),
}
