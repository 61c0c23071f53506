//! The rig that grips are shown and edited on, and the library as it has them.

use std::{collections::HashMap, sync::Arc};

use gripwright_authoring::{GripError, GripTools};
use gripwright_fit::parallel;
use gripwright_library::{Edit, GripEdit, Item, Library, Prop, Rig, Tolerances};
use gripwright_runtime::Id;

use crate::{Editor, jobs::finish, viewport::View};

/// How many props each core refits before the window shows them.
const PROPS_A_CORE: usize = 2;

struct ViewedProp {
    source: Arc<Prop>,
    played: Arc<Prop>,
    /// Whether no refit is still to be made.
    is_current: bool,
}

/// What every prop's refits depend on: the rigs, the shown one, the tolerances and the models' generation.
type Basis = (Vec<Rig>, Id, Tolerances, u64);

#[derive(Default)]
pub struct ShownRig {
    /// `None` for the first.
    id: Option<Id>,
    /// A library, and its rig view.
    view: Option<(Arc<Library>, Arc<Library>)>,
    props: HashMap<Id, ViewedProp>,
    basis: Option<Basis>,
    is_refitting: bool,
}

impl ShownRig {
    pub fn is_refitting(&self) -> bool {
        self.is_refitting
    }

    fn make_view(&mut self, tools: &GripTools, library: &Arc<Library>, rig: &Rig) {
        let Ok(mut view) = library.with_rig_first(rig.id) else { return };
        let mut known = std::mem::take(&mut self.props);
        for prop in &mut view.props {
            let same = known.remove(&prop.id).filter(|known| Arc::ptr_eq(&known.source, prop));
            let viewed = same.unwrap_or_else(|| {
                let (played, is_current) = tools.played_prop_so_far(library, rig, prop);
                ViewedProp { source: prop.clone(), played: Arc::new(played), is_current }
            });
            *prop = viewed.played.clone();
            self.props.insert(prop.id, viewed);
        }
        self.view = Some((library.clone(), Arc::new(view)));
    }
}

/// Whether an edit changes a grip's hands, which each rig has its own of.
pub fn is_per_rig(library: &Library, edit: &Edit) -> bool {
    match *edit {
        Edit::SetPlaced { .. }
        | Edit::MirrorInOwnPlane { .. }
        | Edit::Grip(_, GripEdit::LayerPosture { .. }) => true,
        Edit::Mirror { item, .. } | Edit::Detach(item) => {
            matches!(library.item(item), Some(Item::Grip(..)))
        }
        _ => false,
    }
}

impl Editor {
    pub fn shown_rig(&self) -> &Rig {
        self.further_rig().unwrap_or(self.library().rig())
    }

    /// The shown rig, unless it is the first.
    pub(crate) fn further_rig(&self) -> Option<&Rig> {
        self.library().rigs[1..].iter().find(|rig| Some(rig.id) == self.shown_rig.id)
    }

    /// The library as the shown rig plays it. It is for drawing and measuring, and is never saved.
    pub fn shown_library(&self) -> &Arc<Library> {
        self.shown_rig.view.as_ref().map_or(self.library(), |(_, view)| view)
    }

    /// The selected grip or pose, as the shown rig has it.
    pub(crate) fn shown_item(&self) -> Option<Item<'_>> {
        self.shown_library().item(self.selection.id?)
    }

    /// It changes nothing in the library.
    pub(crate) fn show_rig(&mut self, rig: Id) {
        self.shown_rig.id = Some(rig);
        self.grasp.forget();
        self.checker.measured = None;
        self.viewport.wanted_view.get_or_insert(View::KeepInSight);
        self.refresh();
    }

    /// Brings the view up to date from the refits that there are, and starts on those that are missing.
    pub(crate) fn refresh_shown_library(&mut self) {
        let library = self.library().clone();
        let Some(rig) = self.further_rig().map(|rig| rig.id).and_then(|id| library.rig_by_id(id))
        else {
            self.shown_rig = ShownRig {
                id: self.shown_rig.id,
                is_refitting: self.shown_rig.is_refitting,
                ..ShownRig::default()
            };
            return;
        };
        let generation = self.tools.models.generation();
        let shown = &mut self.shown_rig;
        let is_same = |(rigs, id, tolerances, models): &Basis| {
            (rigs, *id, *tolerances, *models)
                == (&library.rigs, rig.id, library.tolerances, generation)
        };
        if !shown.basis.as_ref().is_some_and(is_same) {
            shown.basis = Some((library.rigs.clone(), rig.id, library.tolerances, generation));
            shown.props.clear();
            shown.view = None;
        }
        if !shown.view.as_ref().is_some_and(|(source, _)| Arc::ptr_eq(source, &library)) {
            shown.make_view(&self.tools, &library, rig);
            self.refit_missing(rig);
        }
    }

    /// The selected prop goes first.
    fn refit_missing(&mut self, rig: &Rig) {
        let library = self.library().clone();
        let is_missing = |prop: &&Arc<Prop>| {
            self.shown_rig.props.get(&prop.id).is_some_and(|viewed| !viewed.is_current)
        };
        let mut batch: Vec<Arc<Prop>> = library.props.iter().filter(is_missing).cloned().collect();
        if batch.is_empty() || self.shown_rig.is_refitting {
            return;
        }
        let selected = self.selected_prop().map(|prop| prop.id);
        match batch.iter().position(|prop| Some(prop.id) == selected) {
            Some(index) => batch = vec![batch.swap_remove(index)],
            None => batch.truncate(PROPS_A_CORE * parallel::cores()),
        }
        self.shown_rig.is_refitting = true;
        let (tools, rig, basis) = (self.tools.clone(), rig.clone(), self.shown_rig.basis.clone());
        self.job_sender.spawn(move || {
            let viewed = parallel::map_on_all_cores(&batch, |source| {
                // A prop whose model cannot be read has nothing to be refitted to.
                let played = tools.played_prop(&library, &rig, source);
                let played =
                    played.unwrap_or_else(|_| tools.played_prop_so_far(&library, &rig, source).0);
                ViewedProp { source: source.clone(), played: Arc::new(played), is_current: true }
            });
            finish(move |editor| {
                let shown = &mut editor.shown_rig;
                if shown.basis == basis {
                    shown.props.extend(viewed.into_iter().map(|viewed| (viewed.source.id, viewed)));
                }
                shown.is_refitting = false;
                shown.view = None;
                editor.refresh();
            })
        });
    }

    /// Makes edits to grips' hands that need no solver. On a further rig they become its own versions.
    pub(crate) fn edit_hands(
        &mut self,
        label: &'static str,
        work: impl FnOnce(&GripTools, &mut Library) -> Result<(), GripError>,
    ) {
        if self.is_waiting() {
            return;
        }
        self.refresh_shown_library();
        // Until its refit arrives, a prop is shown with hands that must not be stored as corrections.
        let viewed = self.selected_prop().and_then(|prop| self.shown_rig.props.get(&prop.id));
        if viewed.is_some_and(|viewed| !viewed.is_current && self.shows_stand_in()) {
            return self
                .set_status(format!("This prop is being refitted for {}.", self.shown_rig().name));
        }
        let shown = self.shown_library().clone();
        let mut edited = Library::clone(&shown);
        let outcome = work(&self.tools, &mut edited).and_then(|()| {
            if self.further_rig().is_none() {
                return Ok(edited);
            }
            let mut library = Library::clone(self.library());
            self.tools.store_view(&mut library, &shown, &edited).map(|()| library)
        });
        match outcome {
            Ok(library) => self.history.replace(label, library),
            Err(error) => self.show_error(error),
        }
        self.refresh();
    }

    /// Whether the selected hand has no correction of its own to show while its prop is refitted.
    fn shows_stand_in(&self) -> bool {
        let Some(Item::Grip(_, grip)) = self.selected_item() else { return false };
        grip.corrected(self.shown_rig().id, self.selection.side).is_none()
    }

    pub(crate) fn edit_version(&mut self, mut edit: Edit) {
        if let Edit::Grip(id, GripEdit::LayerPosture { index, also, .. }) = &mut edit
            && let Some(Item::Grip(_, grip)) = self.library().item(*id)
            && let Some(layer) = grip.layers.get(*index)
        {
            let moved = std::mem::take(also);
            if moved.iter().zip(layer.layer.fingers).any(|(&moved, in_layer)| moved && !in_layer) {
                self.set_status("Every rig shares which fingers a layer moves. Switch this one on under Fingers.");
            }
        }
        self.edit_hands(edit.label(), |_, view| Ok(view.apply(edit).map(drop)?));
    }
}
