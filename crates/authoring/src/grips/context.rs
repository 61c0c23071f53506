//! Hands and props, prepared for the solver once each.

use std::sync::{Arc, Mutex, OnceLock, PoisonError, Weak};

use gripwright_fit::{
    Candidate, Category, CollisionMesh, Contact, FitError, Fitter, Grasp, NamedProp, Request,
    TOUCHING, measure, parallel,
};
use gripwright_library::{AuthoredHold, EditError, Part, Prop, Rig};
use gripwright_model::Lru;
use gripwright_posing::HandModel;
use gripwright_runtime::{Finger, Side};

use crate::{
    AssetCache, PropModel, ResolveError, Travel,
    grips::{
        pairs::{PartnerHand, PartnerHands},
        played::Refits,
    },
};

#[derive(Clone, Debug, thiserror::Error)]
pub enum GripError {
    #[error(transparent)]
    Model(#[from] ResolveError),
    #[error("{prop}: {cause}")]
    Fit { prop: String, cause: FitError },
    #[error(transparent)]
    Edit(#[from] EditError),
}

/// What has been prepared from the most recently used models.
struct Prepared<K, V>(Mutex<Lru<Weak<K>, Arc<OnceLock<V>>>>);

impl<K, V: Clone> Prepared<K, V> {
    fn new() -> Self {
        // Each core may be at a prop of its own, with a part moved and not.
        Self(Mutex::new(Lru::new(8 + 4 * parallel::cores())))
    }

    fn get(&self, source: &Arc<K>, prepare: impl FnOnce() -> V) -> V {
        let mut slots = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let known = slots.get(|key| key.as_ptr() == Arc::as_ptr(source));
        let slot = known.unwrap_or_else(|| slots.insert(Arc::downgrade(source), Arc::default()));
        // Another thread's work on another model must not wait for this one.
        drop(slots);
        slot.get_or_init(prepare).clone()
    }
}

/// Threads can share it.
pub struct GripTools {
    pub models: AssetCache,
    solids: Prepared<PropModel, Result<Arc<CollisionMesh>, FitError>>,
    fitters: Prepared<HandModel, Arc<Fitter>>,
    pub(crate) partners: PartnerHands,
    pub(crate) refits: Refits,
}

/// One hand at one prop.
#[derive(Clone)]
pub struct FitContext {
    pub side: Side,
    pub hand: Arc<HandModel>,
    pub fitter: Arc<Fitter>,
    /// The prop, and for a supporting grip its partner's hand too.
    pub solid: Arc<CollisionMesh>,
    pub(crate) partner: Option<Arc<PartnerHand>>,
    /// What the prop's name, or else its file's, says that it is.
    pub(crate) category: Option<Category>,
}

impl GripTools {
    pub fn new(models: AssetCache) -> Self {
        Self {
            models,
            solids: Prepared::new(),
            fitters: Prepared::new(),
            partners: PartnerHands::default(),
            refits: Refits::default(),
        }
    }

    /// For a grasp that belongs to no grip yet. One that does needs [`Self::grip_context`].
    pub fn context(&self, rig: &Rig, prop: &Prop, side: Side) -> Result<FitContext, GripError> {
        self.context_with_part(rig, prop, side, None)
    }

    /// With a part, if there is one, moved or taken alone.
    pub fn context_with_part(
        &self,
        rig: &Rig,
        prop: &Prop,
        side: Side,
        part: Option<(&Part, Travel)>,
    ) -> Result<FitContext, GripError> {
        let hand = self.models.hand(rig, side)?;
        gripwright_model::memory::working_on(&prop.model);
        let model = part.map_or_else(
            || self.models.prop(prop),
            |(part, travel)| self.models.prop_moved(prop, part, travel),
        )?;
        let solid = self.solids.get(&model, || {
            CollisionMesh::new(&model.soup).map(|solid| Arc::new(solid.with_hints(&model.posed)))
        });
        let fitter = self.fitters.get(&hand, || Arc::new(Fitter::new(hand.clone())));
        Ok(FitContext {
            side,
            hand,
            fitter,
            solid: solid.map_err(GripError::on(prop))?,
            partner: None,
            category: category_of(prop),
        })
    }
}

pub(crate) fn category_of(prop: &Prop) -> Option<Category> {
    Category::of_name(&prop.name).or_else(|| Category::of_name(&prop.model.stem()))
}

impl GripError {
    pub fn on(prop: &Prop) -> impl Fn(FitError) -> Self {
        |cause| Self::Fit { prop: prop.name.clone(), cause }
    }
}

impl FitContext {
    /// Up to `count` grasps that look different, with the best first.
    pub fn candidates(&self, request: &Request, count: usize) -> Result<Vec<Candidate>, FitError> {
        match &self.partner {
            Some(partner) => partner.supporting_grasps(&self.fitter, request, count),
            None => self.fitter.candidates(
                &self.solid,
                &Request { category: self.category, ..*request },
                count,
            ),
        }
    }

    pub(crate) fn named_prop(&self) -> NamedProp<'_> {
        NamedProp { solid: &self.solid, category: self.category }
    }

    /// Roughly what [`Self::best`] would give, soon enough to follow the pointer.
    pub fn preview(&self, request: &Request) -> Option<Grasp> {
        self.fitter.preview(&self.solid, &Request { category: self.category, ..*request })
    }

    pub fn best(&self, request: &Request) -> Result<AuthoredHold, FitError> {
        let best = self.candidates(request, 1)?.into_iter().next().ok_or(FitError::NoSurface)?;
        Ok(self.placed(&best.grasp))
    }

    /// A stored hand as this rig plays it.
    pub fn grasp(&self, placed: &AuthoredHold) -> Grasp {
        let (shape, prop_from_palm) = placed.on(self.side, self.hand.anatomy());
        Grasp { shape, prop_from_palm }
    }

    /// The hand, with its present contacts recorded.
    pub fn with_contacts(&self, placed: &AuthoredHold) -> AuthoredHold {
        let contact = self.contact(&self.grasp(placed), true);
        let on_prop = contact.fingers.map(|gap| gap.is_some_and(|gap| gap <= TOUCHING));
        AuthoredHold { on_prop, opposed: contact.opposed, ..*placed }
    }

    /// A fitted hand as the library stores it.
    pub fn placed(&self, grasp: &Grasp) -> AuthoredHold {
        let mut placed = self.with_contacts(&AuthoredHold::capture(
            grasp.shape,
            grasp.prop_from_palm,
            self.hand.anatomy(),
        ));
        // Keeping two fingertips together on another hand would pull them off the prop.
        for (contact, on_prop) in placed.hand_pose.contacts.iter_mut().zip(placed.on_prop) {
            contact.take_if(|_| on_prop && placed.on_prop[Finger::Thumb as usize]);
        }
        placed
    }

    pub fn contact(&self, grasp: &Grasp, ignore_cuff: bool) -> Contact {
        measure(&self.hand, self.side, grasp, &self.solid, ignore_cuff)
    }
}
