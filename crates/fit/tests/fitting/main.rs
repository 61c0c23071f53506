//! The solver through its interface, on our own models and on shapes built here.

mod aim_corpus;
mod aim_shapes;
mod aims;
mod clicks;
mod contact;
mod corpus;
mod holds;
mod meshes;
mod pairs;
mod pairs_corpus;
mod refitting;
mod starters;
mod support;
