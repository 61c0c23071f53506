//! The rig that grips are shown and edited on, and the library as it has them.

use std::{collections::HashMap, sync::Arc};

use gripwright_fit::parallel;
use gripwright_library::{Edit, GripEdit, Item, Library, Prop, Rig, Tolerances};
use gripwright_runtime::{Id, Side};

use crate::GripTools;

/// How many props each core refits before the client is shown them.
const PROPS_PER_CORE: usize = 2;

pub(super) struct ViewedProp {
    source: Arc<Prop>,
    played: Arc<Prop>,
    /// Whether no refit is still to be made.
    is_current: bool,
}

/// What every prop's refits depend on.
#[derive(Clone, PartialEq)]
pub(super) struct Basis {
    rigs: Vec<Rig>,
    shown: Id,
    tolerances: Tolerances,
    models_generation: u64,
}

#[derive(Default)]
pub(super) struct ShownRig {
    /// `None` for the first.
    pub id: Option<Id>,
    /// A library, and its rig view.
    view: Option<(Arc<Library>, Arc<Library>)>,
    props: HashMap<Id, ViewedProp>,
    basis: Option<Basis>,
    pub is_refitting: bool,
}

/// Props to refit on another thread.
pub(super) struct RefitBatch {
    library: Arc<Library>,
    rig: Rig,
    basis: Basis,
    props: Vec<Arc<Prop>>,
}

pub(super) struct Refitted {
    basis: Basis,
    props: Vec<ViewedProp>,
}

impl ShownRig {
    /// The shown rig, unless it is the first.
    pub fn further_rig<'a>(&self, library: &'a Library) -> Option<&'a Rig> {
        library.rigs[1..].iter().find(|rig| Some(rig.id) == self.id)
    }

    pub fn view(&self) -> Option<&Arc<Library>> {
        self.view.as_ref().map(|(_, view)| view)
    }

    /// Brings the view up to date from the refits that there are, and gives the next that are missing.
    /// Those of the prop or grip `first` come first.
    pub fn update(
        &mut self,
        tools: &GripTools,
        library: &Arc<Library>,
        first: Option<Id>,
    ) -> Option<RefitBatch> {
        let Some(rig) = self.further_rig(library) else {
            *self = Self { id: self.id, is_refitting: self.is_refitting, ..Self::default() };
            return None;
        };
        let basis = Basis {
            rigs: library.rigs.clone(),
            shown: rig.id,
            tolerances: library.tolerances,
            models_generation: tools.models.generation(),
        };
        if self.basis.as_ref() != Some(&basis) {
            self.basis = Some(basis.clone());
            self.props.clear();
            self.view = None;
        }
        if self.view.as_ref().is_some_and(|(source, _)| Arc::ptr_eq(source, library)) {
            return None;
        }
        self.make_view(tools, library, rig);

        let missing = library.props.iter().filter(|prop| self.awaits_refit(prop.id));
        let mut props: Vec<Arc<Prop>> = missing.cloned().collect();
        if props.is_empty() || self.is_refitting {
            return None;
        }
        let is_first =
            |prop: &Arc<Prop>| first.is_some_and(|id| prop.id == id || prop.grip(id).is_some());
        match props.iter().position(is_first) {
            Some(index) => props = vec![props.swap_remove(index)],
            None => props.truncate(PROPS_PER_CORE * parallel::cores()),
        }
        self.is_refitting = true;
        Some(RefitBatch { library: library.clone(), rig: rig.clone(), basis, props })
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

    /// Such a prop is shown with its source grips meanwhile.
    pub fn awaits_refit(&self, prop: Id) -> bool {
        self.props.get(&prop).is_some_and(|viewed| !viewed.is_current)
    }

    pub fn add(&mut self, Refitted { basis, props }: Refitted) {
        if self.basis == Some(basis) {
            self.props.extend(props.into_iter().map(|viewed| (viewed.source.id, viewed)));
        }
        self.is_refitting = false;
        self.view = None;
    }
}

impl RefitBatch {
    pub fn refit(self, tools: &GripTools) -> Refitted {
        let Self { library, rig, basis, props } = self;
        let props = parallel::map_on_all_cores(&props, |source| {
            // A prop whose model cannot be read has nothing to be refitted to.
            let played = tools.played_prop(&library, &rig, source);
            let played =
                played.unwrap_or_else(|_| tools.played_prop_so_far(&library, &rig, source).0);
            ViewedProp { source: source.clone(), played: Arc::new(played), is_current: true }
        });
        Refitted { basis, props }
    }
}

/// The grip whose hands an edit changes, which each rig has its own of, and the side that it starts from.
pub(super) fn edited_hand(library: &Library, edit: &Edit) -> Option<(Id, Side)> {
    let (id, side) = match *edit {
        Edit::SetPlaced { grip, side, .. }
        | Edit::MirrorInOwnPlane { grip, from: side, .. }
        | Edit::Grip(grip, GripEdit::LayerPose { side, .. })
        | Edit::Mirror { item: grip, from: side, .. } => (grip, side),
        // A linked version has both hands or neither.
        Edit::Detach(grip) => (grip, Side::Right),
        _ => return None,
    };
    matches!(library.item(id)?, Item::Grip(..)).then_some((id, side))
}

/// Keeps an edit of a rig's version from changing which fingers a layer moves, since every rig shares
/// that. Says whether it would have.
pub(super) fn keep_layer_fingers(library: &Library, edit: &mut Edit) -> bool {
    let Edit::Grip(id, GripEdit::LayerPose { index, also, .. }) = edit else { return false };
    let Some(Item::Grip(_, grip)) = library.item(*id) else { return false };
    let Some(layer) = grip.layers.get(*index) else { return false };
    let moved = std::mem::take(also);
    moved.iter().zip(layer.layer.fingers).any(|(&moved, in_layer)| moved && !in_layer)
}
