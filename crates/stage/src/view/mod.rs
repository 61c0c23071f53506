//! What there is to see, as plain scenes that any renderer can draw.

mod avatar;
mod best_angle;
mod controller;
mod framing;
mod line;
mod locomotion;
mod objects;
mod scene;

pub use avatar::{head_model, seat_color};
pub use controller::controller_objects;
pub use framing::{Framing, ground_under};
pub use line::line;
pub use locomotion::see_past_wall;
pub use objects::GrabHint;
pub use scene::{headset_scene, stage_scene};
