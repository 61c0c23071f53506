//! What the outliner is set to list.

use std::fmt::Debug;

use gripwright_library::{Item, Library};
use gripwright_runtime::Id;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Tab {
    #[default]
    Props,
    Poses,
    Hands,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Filter {
    #[default]
    All,
    Missing,
    Failing,
    Approved,
    Corrected,
    Outdated,
}

#[derive(Default)]
pub struct Outliner {
    pub tab: Tab,
    pub filter: Filter,
    pub search: String,
    /// Whether the selection must be scrolled into view.
    pub revealing: bool,
}

impl Outliner {
    pub fn reveal(&mut self, library: &Library, id: Id) {
        self.revealing = true;
        self.tab = match library.item(id) {
            Some(Item::Pose(_)) => Tab::Poses,
            _ if library.rigs.iter().any(|rig| rig.id == id) => Tab::Hands,
            _ if library.behavior(id).is_some() || library.character(id).is_some() => self.tab,
            _ => Tab::Props,
        };
    }

    /// Whatever is selected. An empty list says how to add some.
    pub fn show_props(&mut self) {
        self.tab = Tab::Props;
        self.revealing = false;
    }
}
