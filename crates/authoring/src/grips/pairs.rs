//! Supporting grips, which are fitted beside their partner's hand.

use std::sync::{Arc, Mutex, PoisonError};

use gripwright_fit::{
    Candidate, CollisionMesh, FitError, Fitter, Grasp, Partner, Request, hand_overlap,
};
use gripwright_library::{Edit, EditError, Grip, GripEdit, Item, Library, Part, Prop, Rig};
use gripwright_model::Lru;
use gripwright_posing::HandModel;
use gripwright_runtime::{
    Id, Side,
    internal::{AimAxes, GrabSettings},
};

use crate::{FitContext, GripError, GripTools, Travel, grips::grip_in};

/// Enough for both sides of a few pairs, with their layers.
const MAX_KEPT: usize = 12;

/// The leading hand of a pair, on its prop.
pub(crate) struct PartnerHand {
    hand: Arc<HandModel>,
    side: Side,
    grasp: Grasp,
    aim: Option<AimAxes>,
    prop: Arc<CollisionMesh>,
    /// The prop and this hand's skin.
    obstacle: Arc<CollisionMesh>,
}

/// The most recently used ones, each keyed by itself.
pub(crate) struct PartnerHands(Mutex<Lru<Arc<PartnerHand>, Arc<PartnerHand>>>);

impl Default for PartnerHands {
    fn default() -> Self {
        Self(Mutex::new(Lru::new(MAX_KEPT)))
    }
}

impl PartnerHand {
    fn partner(&self) -> Partner<'_> {
        Partner { hand: &self.hand, side: self.side, grasp: self.grasp }
    }

    pub fn supporting_grasps(
        &self,
        fitter: &Fitter,
        request: &Request,
        count: usize,
    ) -> Result<Vec<Candidate>, FitError> {
        let aim = self.aim.map(|aim| (aim.forward, aim.up));
        fitter.support(&self.prop, &self.partner(), aim, request, count)
    }
}

impl PartnerHands {
    /// `context` is the partner's own.
    fn get(&self, context: FitContext, grasp: Grasp, aim: Option<AimAxes>) -> Arc<PartnerHand> {
        let FitContext { hand, side, solid: prop, .. } = context;
        let kept = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let is_same = |known: &Arc<PartnerHand>| {
            Arc::ptr_eq(&known.hand, &hand)
                && Arc::ptr_eq(&known.prop, &prop)
                && (known.side, known.grasp, known.aim) == (side, grasp, aim)
        };
        if let Some(known) = kept().get(is_same) {
            return known;
        }
        let obstacle = Arc::new(prop.with_partner(&Partner { hand: &hand, side, grasp }));
        let partner = Arc::new(PartnerHand { hand, side, grasp, aim, prop, obstacle });
        kept().insert(partner.clone(), partner)
    }
}

/// The left, unless the partner has no right hand for it to go with.
pub fn supporting_side(partner: &Grip) -> Side {
    if partner.sides.has(Side::Right) { Side::Left } else { Side::Right }
}

impl FitContext {
    /// How far a supporting hand and its partner are into each other, in metres.
    pub(crate) fn overlap(&self, grasp: &Grasp) -> Option<f32> {
        Some(hand_overlap(&self.hand, self.side, grasp, &self.partner.as_ref()?.partner()))
    }
}

impl GripTools {
    /// One side of a grip. A supporting grip's partner is taken from `prop`, which must have it as `rig`
    /// plays it.
    pub fn grip_context(
        &self,
        rig: &Rig,
        prop: &Prop,
        grip: &Grip,
        side: Side,
    ) -> Result<FitContext, GripError> {
        self.context_beside(rig, prop, side, prop.partner_of(grip), None)
    }

    /// One side of a grip, on the library's first rig.
    pub fn context_of(
        &self,
        library: &Library,
        id: Id,
        side: Side,
    ) -> Result<FitContext, GripError> {
        let Some(Item::Grip(prop, grip)) = library.item(id) else {
            return Err(EditError::Missing(id).into());
        };
        self.grip_context(library.rig(), prop, grip, side)
    }

    /// As [`Self::context_with_part`], with the other hand on `partner` if that grip has such a hand.
    pub(crate) fn context_beside(
        &self,
        rig: &Rig,
        prop: &Prop,
        side: Side,
        partner: Option<&Grip>,
        part: Option<(&Part, Travel)>,
    ) -> Result<FitContext, GripError> {
        let context = self.context_with_part(rig, prop, side, part)?;
        let other = side.other();
        let Some((partner, placed)) = partner.and_then(|grip| Some((grip, grip.placed(other)?)))
        else {
            return Ok(context);
        };
        let leading = self.context_with_part(rig, prop, other, part)?;
        let grasp = leading.grasp(&placed);
        let partner = self.partners.get(leading, grasp, partner.aims.get(other));
        Ok(FitContext { solid: partner.obstacle.clone(), partner: Some(partner), ..context })
    }

    /// Adds a supporting grip for the hand of `request`, beside the other hand on `partner`. With `both`,
    /// it is mirrored as its partner is.
    pub fn add_support(
        &self,
        library: &mut Library,
        partner: Id,
        name: &str,
        request: &Request,
        both: bool,
    ) -> Result<Id, GripError> {
        let (prop, leading) = grip_in(library, partner)?;
        let side = request.side;
        if leading.grab_settings.supports {
            return Err(EditError::BadPartner.into());
        }
        if !leading.sides.has(side.other()) {
            return Err(EditError::NoHand(side.other()).into());
        }
        let context = self.context_beside(library.rig(), &prop, side, Some(&leading), None)?;
        let placed = context.best(request).map_err(GripError::on(&prop))?;
        let added =
            library.apply(Edit::AddGrip { prop: prop.id, name: name.into(), side, placed })?;
        let id = added.ok_or(EditError::Missing(prop.id))?;
        self.pair(library, id, partner)?;
        library.apply(Edit::SetTransition(id, leading.transition))?;
        if both && leading.sides.has(side) {
            self.mirror_fitted(library, id, side)?;
        }
        Ok(id)
    }

    /// A support is made again on another prop, beside the grip of its partner's name or else the first.
    pub(crate) fn copy_support(
        &self,
        library: &mut Library,
        grip: &Grip,
        partner: &Grip,
        target: &Prop,
    ) -> Result<Id, GripError> {
        let leading = || {
            target
                .grips
                .iter()
                .filter(|other| !other.grab_settings.supports && other.name != grip.name)
        };
        let partner = leading().find(|other| other.name == partner.name).or(leading().next());
        let partner = partner.ok_or(EditError::BadPartner)?;
        if let Some(namesake) = target.grips.iter().find(|other| other.name == grip.name) {
            self.pair(library, namesake.id, partner.id)?;
            self.regenerate_grasps(library, namesake.id)?;
            return Ok(namesake.id);
        }
        self.add_support(
            library,
            partner.id,
            &grip.name,
            &Request::new(supporting_side(partner)),
            true,
        )
    }

    /// Makes a grip the support of another. It outranks its partner, or a second hand that came to cup
    /// the first would take the prop over.
    pub fn pair(&self, library: &mut Library, id: Id, partner: Id) -> Result<(), GripError> {
        library.apply(Edit::Grip(id, GripEdit::Partner(Some(partner))))?;
        let grab_settings = grip_in(library, id)?.1.grab_settings;
        let above = grip_in(library, partner)?.1.grab_settings.priority.saturating_add(1);
        let grab_settings =
            GrabSettings { priority: grab_settings.priority.max(above), ..grab_settings };
        library.apply(Edit::Grip(id, GripEdit::GrabSettings(grab_settings)))?;
        Ok(())
    }

    /// Makes the other side of an item, and of its mates.
    pub fn mirror(&self, library: &mut Library, id: Id, from: Side) -> Result<(), GripError> {
        let item = library.item(id).ok_or(EditError::Missing(id))?;
        library.apply(self.mirror_edit(item, from)?)?;
        self.mirror_mates(library, id, from)
    }

    /// After a grip was mirrored, mirrors each grip that is paired with it and lacks the side that the
    /// two hands need in order to change places.
    pub fn mirror_mates(&self, library: &mut Library, id: Id, from: Side) -> Result<(), GripError> {
        let before = library.clone();
        let Some(Item::Grip(prop, grip)) = before.item(id) else { return Ok(()) };
        let mates = prop.partner_of(grip).into_iter().chain(prop.supports_of(id));
        for mate in mates.filter(|mate| !mate.sides.has(from)) {
            library.apply(self.mirror_edit(Item::Grip(prop, mate), from.other())?)?;
        }
        Ok(())
    }

    /// Refits the unapproved supports that no longer fit beside a grip which has changed. One that cannot
    /// be refitted stays as it is, and fails its check.
    pub(crate) fn refit_supports(&self, library: &mut Library, id: Id) -> Result<bool, GripError> {
        let (prop, _) = grip_in(library, id)?;
        let mut changed = false;
        for support in prop.supports_of(id) {
            let mut refitted = library.clone();
            if self.needs_refit(library, &prop, support)
                && self.refit(&mut refitted, support.id, None, [false; 5]).unwrap_or(false)
            {
                *library = refitted;
                changed = true;
            }
        }
        Ok(changed)
    }
}
