//! What can be asked for a review.

pub enum ReviewAction {
    Host,
    Join,
    Leave,
    Loopback(bool),
}
