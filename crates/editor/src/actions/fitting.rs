//! Edits that need the solver. Each runs off the UI thread and is one undo step.

use std::sync::Arc;

use glam::{Mat3, Quat, Vec3};
use gripwright_authoring::{GripError, GripTools};
use gripwright_fit::{Candidate, Grasp, GraspKind, Request};
use gripwright_library::{AuthoredHold, Edit, Item, Library, Prop};
use gripwright_posing::Preset;
use gripwright_runtime::{Id, Side, internal::Rigid};

use crate::{
    Editor,
    jobs::finish,
    viewport::{Tool, View},
};

const CANDIDATES: usize = 4;

/// The last click on a prop, and the other grasps that it offers.
#[derive(Default)]
pub struct GraspState {
    pub at: Option<Vec3>,
    pub kind: Option<GraspKind>,
    pub flip: bool,
    pub roll: f32,
    pub candidates: Vec<Candidate>,
    /// Counts requests, so that candidates which arrive late are dropped.
    round: u64,
}

impl GraspState {
    pub fn forget(&mut self) {
        *self = Self { round: self.round + 1, ..Self::default() };
    }

    fn request(&self, side: Side) -> Request {
        Request { side, at: self.at, kind: self.kind, flip: self.flip, roll: self.roll }
    }
}

impl Editor {
    /// Works on the selected prop's grips as the shown rig has them.
    fn change(
        &mut self,
        labels: (&'static str, &'static str),
        work: impl FnOnce(&GripTools, &mut Library) -> Result<crate::jobs::Finish, GripError>
        + Send
        + 'static,
    ) {
        let (rig, item) = (self.shown_rig().id, self.selection.id);
        self.change_library(labels, move |tools, library| {
            tools.on_rig(library, rig, item, |view| work(tools, view))
        });
    }

    /// Works on a copy of the library, and takes the copy if that goes well.
    pub(super) fn change_library(
        &mut self,
        (label, step): (&'static str, &'static str),
        work: impl FnOnce(&GripTools, &mut Library) -> Result<crate::jobs::Finish, GripError>
        + Send
        + 'static,
    ) {
        let (mut library, tools) = (Library::clone(self.library()), self.tools.clone());
        self.start_job(label, move |_| match work(&tools, &mut library) {
            Err(error) => finish(move |editor| editor.show_error(error)),
            Ok(then) => finish(move |editor| {
                editor.history.replace(step, library);
                editor.refresh_shown_library();
                editor.viewport.wanted_view.get_or_insert(View::KeepInSight);
                then(editor);
            }),
        });
    }

    /// Adds a grip at a point of the selected prop, or where a person would hold it.
    pub(crate) fn add_grip(&mut self, at: Option<Vec3>) {
        let Some(prop) = self.selected_prop().cloned() else { return };
        let request = Request { at, ..Request::new(self.selection.side) };
        let name = if prop.grips.is_empty() { "main" } else { "grip" };
        self.change(("Fitting", "add grip"), move |tools, library| {
            match tools.add_grip(library, prop.id, name, &request) {
                Ok(id) => Ok(finish(move |editor| {
                    let view = editor.viewport.orbit;
                    editor.select(id);
                    if at.is_some() {
                        (
                            editor.viewport.orbit,
                            editor.viewport.wanted_view,
                            editor.viewport.tool,
                        ) = (view, Some(View::All), Tool::Grasp);
                    }
                    editor.grasp.at = at;
                    editor.find_candidates();
                })),
                Err(error @ GripError::Fit { .. }) if at.is_none() => {
                    let placed = beside(tools, library, &prop, request.side)?;
                    let id = library.apply(Edit::AddGrip {
                        prop: prop.id,
                        name: name.into(),
                        side: request.side,
                        placed,
                    })?;
                    Ok(finish(move |editor| {
                        id.into_iter().for_each(|id| editor.select(id));
                        editor.conclude(
                            "The hand was put beside the prop, for you to pose.".into(),
                            vec![error.to_string()],
                        );
                    }))
                }
                Err(error) => Err(error),
            }
        });
    }

    /// Adds a grip for the other hand that goes with the selected one.
    pub(crate) fn add_support(&mut self) {
        let Some(partner) = self.selection.id else { return };
        let side = self.selection.side.other();
        self.change_library(("Fitting", "add supporting hand"), move |tools, library| {
            let id = tools.add_support(library, partner, "support", &Request::new(side), true)?;
            Ok(finish(move |editor| {
                editor.viewport.last_mate = Some(id);
                editor.options.both_hands = true;
                editor.select(id);
                editor.find_candidates();
            }))
        });
    }

    /// Makes the selected grip go with another, and refits it if the two hands are in each other.
    pub(crate) fn pair_with(&mut self, partner: Id) {
        let Some(id) = self.selection.id else { return };
        self.change_library(("Fitting", "partner"), move |tools, library| {
            tools.pair(library, id, partner)?;
            if still_fails(tools, library, id) {
                tools.refit(library, id, None, [false; 5])?;
            }
            Ok(finish(|editor| editor.viewport.wanted_view = Some(View::Default)))
        });
    }

    /// Replaces the shown hand with the best grasp that [`GraspState`] asks for.
    pub(crate) fn grasp(&mut self) {
        let Some(Item::Grip(_, grip)) = self.selected_item() else {
            return self.add_grip(self.grasp.at);
        };
        let (grip, side) = (grip.id, self.selection.side);
        // With no click yet, a change of type or roll stays where the hand is.
        self.grasp.at = self.grasp.at.or_else(|| self.subject().map(|subject| subject.pivot()));
        let request = self.grasp.request(side);
        let Some(prop) = self.selected_prop().cloned() else { return };
        self.change(("Fitting", "grasp"), move |tools, library| {
            let placed = tools.site_of(library, grip, side)?.best(&request);
            let placed = placed.map_err(GripError::on(&prop))?;
            tools.follow_plane(library, grip)?;
            tools.set_grasp(library, grip, side, placed)?;
            Ok(finish(Self::find_candidates))
        });
    }

    fn find_candidates(&mut self) {
        let Some(id) = self.selection.id else { return };
        self.grasp.round += 1;
        let (round, request) = (self.grasp.round, self.grasp.request(self.selection.side));
        let (library, tools) = (self.shown_library().clone(), self.tools.clone());
        self.job_sender.spawn(move || {
            let context = tools.site_of(&library, id, request.side).ok();
            let found = context.and_then(|context| context.candidates(&request, CANDIDATES).ok());
            finish(move |editor| {
                if editor.grasp.round == round {
                    editor.grasp.candidates = found.unwrap_or_default();
                }
            })
        });
    }

    pub(crate) fn take_candidate(&mut self, grasp: Grasp) {
        let Some(subject) = self.subject() else { return };
        self.change(("Fitting", "grasp"), move |tools, library| {
            let placed = tools.site_of(library, subject.item, subject.side)?.placed(&grasp);
            tools.set_grasp(library, subject.item, subject.side, placed)?;
            Ok(finish(|_| ()))
        });
    }

    pub(crate) fn fit_fingers(&mut self, free: [bool; 5]) {
        let Some(subject) = self.subject() else { return };
        self.change(("Fitting", "fit fingers"), move |tools, library| {
            if let Some(index) = subject.layer {
                tools.fit_layer(library, subject.item, subject.side, index, free)?;
                return Ok(finish(|_| ()));
            }
            let context = tools.site_of(library, subject.item, subject.side)?;
            let grasp = Grasp { shape: subject.shape, prop_from_palm: subject.world_from_palm };
            let placed = context.placed(&context.fitter.fit_fingers(
                &context.solid,
                subject.side,
                &grasp,
                free,
            ));
            library.apply(Edit::SetPlaced { grip: subject.item, side: subject.side, placed })?;
            Ok(finish(|_| ()))
        });
    }

    pub(crate) fn refit(&mut self) {
        let (Some(id), pinned) = (self.selection.id, self.options.pinned) else { return };
        self.change(("Refitting", "refit"), move |tools, library| {
            let is_linked = |library: &Library| library.item(id).is_some_and(Item::is_linked);
            let was_linked = is_linked(library);
            let changed = tools.refit(library, id, None, pinned)?;
            let text = match (changed, was_linked && !is_linked(library)) {
                _ if still_fails(tools, library, id) => "No small change brings the grip within its tolerances. Move the hand, or grasp the prop again.",
                (false, _) => "The grip fits as it is.",
                (true, false) => "Refitted.",
                (true, true) => {
                    "Refitted. The two hands needed different changes, so they are now detached."
                }
            };
            Ok(finish(move |editor| editor.set_status(text)))
        });
    }

    /// Does something to each of `ids` on a rig, which says whether it changed anything. One that fails
    /// is left as it was.
    pub(super) fn for_each(
        &mut self,
        (label, step, done): (&'static str, &'static str, &'static str),
        rig: Id,
        ids: Vec<Id>,
        work: impl Fn(&GripTools, &mut Library, Id) -> Result<bool, String> + Send + 'static,
    ) {
        let (mut library, tools) = (Library::clone(self.library()), Arc::clone(&self.tools));
        self.start_job(label, move |job| {
            let (mut count, mut remarks) = (0, Vec::new());
            for &id in job.through(&ids) {
                let mut changed = library.clone();
                let outcome =
                    tools.on_rig(&mut changed, rig, Some(id), |view| Ok(work(&tools, view, id)));
                match outcome.unwrap_or_else(|error| Err(error.to_string())) {
                    Ok(did) => (library, count) = (changed, count + usize::from(did)),
                    Err(error) => remarks.push(error),
                }
            }
            finish(move |editor| {
                editor.history.replace(step, library);
                editor.conclude(format!("{done}: {count}."), remarks);
            })
        });
    }

    pub(crate) fn refit_all(&mut self) {
        self.refit_failing(self.library().grips().map(|(_, grip)| grip.id).collect());
    }

    pub(crate) fn refit_failing(&mut self, ids: Vec<Id>) {
        self.for_each(
            ("Refitting", "refit all", "Grips refitted"),
            self.shown_rig().id,
            ids,
            |tools, library, id| {
                let Some(item @ Item::Grip(prop, grip)) = library.item(id) else {
                    return Ok(false);
                };
                let name = item.name();
                if !tools.needs_refit(library, prop, grip) {
                    return Ok(false);
                }
                tools.refit(library, id, None, [false; 5]).map_err(|error| error.to_string())?;
                if still_fails(tools, library, id) {
                    Err(format!("{name} could not be refitted, and was left as it was."))
                } else {
                    Ok(true)
                }
            },
        );
    }

    pub(crate) fn regenerate_grasps(&mut self, ids: Vec<Id>) {
        self.for_each(
            ("Fitting", "regenerate grasps", "Grips regenerated"),
            self.shown_rig().id,
            ids,
            |tools, library, id| {
                tools
                    .regenerate_grasps(library, id)
                    .map(|()| true)
                    .map_err(|error| error.to_string())
            },
        );
    }

    pub(crate) fn fit_missing(&mut self) {
        let ids = self
            .library()
            .props
            .iter()
            .filter(|prop| prop.grips.is_empty())
            .map(|prop| prop.id)
            .collect();
        self.for_each(
            ("Fitting", "fit all", "Grips added"),
            self.library().rig().id,
            ids,
            |tools, library, prop| {
                tools
                    .add_grip(library, prop, "main", &Request::new(Side::Right))
                    .map(|_| true)
                    .map_err(|error| error.to_string())
            },
        );
    }

    pub(crate) fn copy_grip(&mut self, grip: Id, onto: Vec<Id>) {
        self.for_each(
            ("Copying", "copy grip", "Props that got the grip"),
            self.library().rig().id,
            onto,
            move |tools, library, prop| {
                let name = library.prop(prop).map(|prop| prop.name.clone()).unwrap_or_default();
                let copy =
                    tools.copy_grip(library, grip, prop).map_err(|error| error.to_string())?;
                copy.map(|_| true).ok_or(format!(
                    "{name} has an approved grip of that name, which was left alone."
                ))
            },
        );
    }
}

fn still_fails(tools: &GripTools, library: &Library, id: Id) -> bool {
    let Some(Item::Grip(prop, grip)) = library.item(id) else { return false };
    tools.fails(library, prop, grip)
}

/// A half-closed hand at the side of a prop, thumb up.
fn beside(
    tools: &GripTools,
    library: &Library,
    prop: &Prop,
    side: Side,
) -> Result<AuthoredHold, GripError> {
    let (model, hand) = (tools.models.prop(prop)?, tools.models.hand(library.rig(), side)?);
    let upright = Quat::from_mat3(&Mat3::from_cols(Vec3::NEG_Y, Vec3::X, Vec3::Z));
    let palm = Rigid::new(Vec3::X * ((model.max.x - model.min.x) / 2.0 + 0.03), upright).on(side);
    Ok(AuthoredHold::capture(
        Preset::WRAP.shape(),
        Rigid::new(palm.position + model.centre(), palm.rotation),
        hand.anatomy(),
    ))
}
