//! Grips and poses: their inspector, and their tools in the viewport.

pub mod action;
pub mod aim_guide;
pub mod aim_tab;
pub mod apply;
pub mod contact_sheet;
pub mod content;
pub mod copy_dialog;
pub mod edited_hand;
pub mod fit_section;
pub mod grabbing_tab;
pub mod grasp_state;
pub mod grasp_tool;
pub mod guides;
pub mod hand_diagram;
pub mod handles;
pub mod inspector;
pub mod layers;
pub mod pointer;
pub mod shape_section;
pub mod skin_tint;
pub mod timeline;
pub mod view;
