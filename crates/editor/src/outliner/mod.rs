//! The library's contents, on the left.

pub mod folds;
pub mod listing;
pub mod panel;
pub mod row;
pub mod state;
