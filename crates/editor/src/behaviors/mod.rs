//! Behaviours: their inspector, their graph, their scripts, and trying one on its own.

pub mod action;
pub mod adding;
pub mod controller;
pub mod diagnostics;
pub mod events;
pub mod graph;
pub mod inspector;
pub mod preview;
pub mod script_functions;
pub mod script_section;
pub mod scripts;
pub mod state;
pub mod state_section;
pub mod transition_section;
pub mod variables;
