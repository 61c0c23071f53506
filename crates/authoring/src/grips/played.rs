//! Grips as a further rig plays them: the author's corrections, and automatic refits of the rest.
//!
//! The exports, `check` and the editor all take them from here, so they cannot differ.

use std::{
    collections::HashMap,
    sync::{Mutex, MutexGuard, PoisonError},
};

use gripwright_library::{
    Aims, AuthoredHold, Grip, GripLayer, Library, Prop, Rig, Tolerances, VersionHand,
};
use gripwright_runtime::{Id, Side};

use crate::{GripError, GripSideRef, GripTools, grips::cached::HandRecord};

/// All that one hand's refit depends on.
#[derive(PartialEq)]
struct Basis {
    rigs: [Rig; 2],
    /// With no name and no grips.
    prop: Prop,
    models: u64,
    tolerances: Tolerances,
    part: Option<String>,
    layers: Vec<GripLayer>,
    source: VersionHand,
    corrected: Option<VersionHand>,
    /// The partner's hand on the first rig, and on this one.
    partner: [Option<AuthoredHold>; 2],
    partner_aims: Option<Aims>,
}

type Key = (Id, Id, Side);

/// The last refit of each rig, grip and side.
#[derive(Default)]
pub(crate) struct Refits(Mutex<HashMap<Key, (Basis, VersionHand)>>);

impl Refits {
    fn lock(&self) -> MutexGuard<'_, HashMap<Key, (Basis, VersionHand)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// One side of a source grip, on its way to another rig.
struct Transfer<'a> {
    library: &'a Library,
    rig: &'a Rig,
    prop: &'a Prop,
    grip: &'a Grip,
    side: Side,
    /// As that rig plays it.
    partner: Option<&'a Grip>,
}

impl Transfer<'_> {
    fn key(&self) -> Key {
        (self.rig.id, self.grip.id, self.side)
    }

    /// The author's version, if it leaves nothing to refit.
    fn corrected_whole(&self) -> Option<VersionHand> {
        let hand = self.grip.corrected(self.rig.id, self.side)?;
        self.grip.layers.iter().all(|layer| hand.layer(layer.id).is_some()).then(|| hand.clone())
    }

    fn basis(&self, source: VersionHand, models: u64) -> Basis {
        let Self { library, rig, prop, grip, side, partner } = *self;
        let bare = |rig: &Rig| Rig { name: String::new(), ..rig.clone() };
        let partners = [prop.partner_of(grip), partner];
        Basis {
            rigs: [library.rig(), rig].map(bare),
            prop: Prop { name: String::new(), ..prop.without_grips() },
            models,
            tolerances: library.tolerances_for(grip),
            part: grip.part.clone(),
            layers: grip.layers.clone(),
            source,
            corrected: grip.corrected(rig.id, side).cloned(),
            partner: partners.map(|partner| partner?.placed(side.other())),
            partner_aims: partner.map(|partner| partner.aims),
        }
    }
}

impl GripTools {
    /// A source grip as `rig` plays it. On the first rig it is refitted as on any other, so ask for that
    /// only when it is wanted.
    pub fn played_grip(
        &self,
        library: &Library,
        rig: &Rig,
        prop: &Prop,
        grip: &Grip,
    ) -> Result<Grip, GripError> {
        let partner =
            prop.partner_of(grip).map(|partner| self.played_grip(library, rig, prop, partner));
        let partner = partner.transpose()?;
        let [left, right] = Side::ALL.map(|side| {
            self.played_hand(&Transfer {
                library,
                rig,
                prop,
                grip,
                side,
                partner: partner.as_ref(),
            })
        });
        Ok(grip.with_hands(rig.id, [left?.as_ref(), right?.as_ref()]))
    }

    /// The prop with one grip, and its partner if it has one, as `rig` plays them. The grip is last.
    pub fn played_pair(
        &self,
        library: &Library,
        rig: &Rig,
        prop: &Prop,
        grip: &Grip,
    ) -> Result<Prop, GripError> {
        let grips = prop.partner_of(grip).into_iter().chain([grip]);
        let grips = grips.map(|grip| self.played_grip(library, rig, prop, grip));
        Ok(Prop { grips: grips.collect::<Result<_, _>>()?, ..prop.without_grips() })
    }

    pub fn played_prop(
        &self,
        library: &Library,
        rig: &Rig,
        prop: &Prop,
    ) -> Result<Prop, GripError> {
        let grips = prop.grips.iter().map(|grip| self.played_grip(library, rig, prop, grip));
        Ok(Prop { grips: grips.collect::<Result<_, _>>()?, ..prop.without_grips() })
    }

    /// [`Self::played_prop`] from the refits that exist already, so that it takes no time. Also says
    /// whether they are all current. A missing one is replaced by the last refit, or else by the
    /// source.
    pub fn played_prop_so_far(&self, library: &Library, rig: &Rig, prop: &Prop) -> (Prop, bool) {
        let mut is_current = true;
        let mut played = |grip: &Grip, partner: Option<&Grip>| {
            let hands = Side::ALL.map(|side| {
                let transfer = Transfer { library, rig, prop, grip, side, partner };
                let source = grip.version_hand(side)?;
                if let Some(hand) = transfer.corrected_whole() {
                    return Some(hand);
                }
                let basis = transfer.basis(source, self.models.generation());
                let refits = self.refits.lock();
                let last = refits.get(&transfer.key());
                let current = last.filter(|(known, _)| *known == basis);
                is_current &= current.is_some();
                let stand_in = grip.corrected(rig.id, side).or(last.map(|(_, hand)| hand));
                current.map(|(_, hand)| hand).or(stand_in).cloned()
            });
            grip.with_hands(rig.id, hands.each_ref().map(Option::as_ref))
        };
        let grips = prop.grips.iter().map(|grip| {
            let partner = prop.partner_of(grip).map(|partner| played(partner, None));
            played(grip, partner.as_ref())
        });
        let prop = Prop { grips: grips.collect(), ..prop.without_grips() };
        (prop, is_current)
    }

    fn played_hand(&self, transfer: &Transfer<'_>) -> Result<Option<VersionHand>, GripError> {
        let Some(source) = transfer.grip.version_hand(transfer.side) else { return Ok(None) };
        if let Some(hand) = transfer.corrected_whole() {
            return Ok(Some(hand));
        }
        let basis = transfer.basis(source, self.models.generation());
        if let Some((_, hand)) =
            self.refits.lock().get(&transfer.key()).filter(|known| known.0 == basis)
        {
            return Ok(Some(hand.clone()));
        }
        let Transfer { library, rig, prop, grip, side, .. } = *transfer;
        let record = self.models.cached(
            || Ok(("refit", side, self.grip_basis(library, rig, prop, grip)?)),
            || self.refitted_hand(transfer, &basis).map(|hand| HandRecord::of(&hand)),
        );
        let hand = record?.hand();
        self.refits.lock().insert(transfer.key(), (basis, hand.clone()));
        Ok(Some(hand))
    }

    /// What fits as it is, or cannot be made to fit better, stays as the source has it.
    fn refitted_hand(
        &self,
        transfer: &Transfer<'_>,
        basis: &Basis,
    ) -> Result<VersionHand, GripError> {
        let Transfer { library, rig, prop, grip, side, partner } = *transfer;
        let corrected = basis.corrected.as_ref();
        let placed = match corrected {
            Some(hand) => hand.placed,
            None => self.refitted_place(transfer, basis.source.placed)?,
        };
        let beside =
            &Prop { grips: partner.into_iter().cloned().collect(), ..prop.without_grips() };
        let grip_side = GripSideRef { library, rig, prop: beside, grip, side, placed };
        let layers = basis.source.layers.iter().enumerate().map(|(index, &(id, plain))| {
            let by_hand = corrected.and_then(|hand| hand.layer(id)).copied();
            let refitted = || self.layer_fit(&grip_side, index).ok()?.refitted();
            (id, by_hand.or_else(refitted).unwrap_or(plain))
        });
        Ok(VersionHand { placed, layers: layers.collect() })
    }

    fn refitted_place(
        &self,
        transfer: &Transfer<'_>,
        plain: AuthoredHold,
    ) -> Result<AuthoredHold, GripError> {
        let Transfer { library, rig, prop, grip, side, partner } = *transfer;
        let context = self.context_beside(rig, prop, side, partner, None)?;
        // A grip that was posed by hand has no recorded contacts, so they are measured on its own rig.
        let first = (plain.on_prop == [false; 5])
            .then(|| self.grip_context(library.rig(), prop, grip, side));
        let with_contacts =
            first.and_then(Result::ok).map_or(plain, |first| first.with_contacts(&plain));
        let refitted = context.refit(&with_contacts, [false; 5], &library.tolerances_for(grip));
        Ok(refitted.ok().flatten().unwrap_or(plain))
    }
}
