//! What is selected, and with which tool.

pub mod action;
pub mod apply;
pub mod bulk;
