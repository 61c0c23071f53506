//! A behaviour as a node graph, under the viewport.

pub mod action;
pub mod apply;
pub mod canvas;
pub mod diagram;
pub mod kinds;
pub mod menu;
pub mod paint;
pub mod panel;
pub mod selection;
pub mod tree;
pub mod words;
