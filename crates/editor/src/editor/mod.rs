//! The editor as a whole. It alone knows every feature.

pub mod dispatch;
pub mod frame;
pub mod state;
pub mod window;
