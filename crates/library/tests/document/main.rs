//! Libraries that are made, edited, saved and opened again.

mod autosave;
mod behaviors;
mod edits;
mod file;
mod fixture;
mod grabbing;
mod mistakes;
mod random;
mod relinking;
mod saving;
mod styles;
