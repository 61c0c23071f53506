//! Packs, played on skeletons that are built here.

mod aiming;
mod binding;
mod chaos;
mod choosing;
mod crowd;
mod fixture;
mod free_hand;
mod grabbing;
mod helpers;
mod layers;
mod manifest;
mod mechanisms;
mod pack;
mod pairs;
mod physics;
mod ranking;
mod shapes;
mod sharing;
mod solving;
mod surfaces;
mod tracked;
mod transitions;
mod world;
