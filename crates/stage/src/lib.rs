//! Internal to Gripwright: input into moving hands and props.
//!
//! Every preview plays the compiled pack through the runtime crate, as a game would.

mod character;
mod furniture;
mod layout;
mod loopback;
mod loose_prop;
mod record;
mod replay;
mod rigid_body;
mod seat;
mod slots;
mod stage;
mod view;
mod wall;

pub use furniture::Block;
pub use gripwright_behavior::internal::DebugState;
pub use layout::StageOrigin;
pub use loopback::LoopbackPeer;
pub use record::{Recorder, TAKE_EXTENSION, is_take, open_take};
pub use replay::Replay;
pub use seat::ControllerSeat;
pub use stage::{BehaviorCommand, Devices, Event, Stage};
pub use view::*;
pub use wall::Wall;
