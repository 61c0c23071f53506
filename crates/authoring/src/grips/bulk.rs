//! What is done to many grips or props at once.

use std::error::Error;

use gripwright_fit::Request;
use gripwright_library::{Item, Library};
use gripwright_runtime::{Id, Side};

use super::fitting::still_fails;
use crate::{GripTools, Job, Outcome};

pub struct Bulk<'a> {
    pub tools: &'a GripTools,
    pub job: &'a Job,
    pub shown_rig: Id,
}

impl Bulk<'_> {
    /// Does `work` to each of `ids` on a rig. It says whether it changed anything, and those are counted
    /// under `title`. One that fails is left as it was, with a warning.
    fn for_each(
        &self,
        title: &str,
        library: &mut Library,
        rig: Id,
        ids: &[Id],
        work: impl Fn(&mut Library, Id) -> Result<bool, Box<dyn Error>>,
    ) -> Outcome {
        let mut count = 0;
        let mut warnings = Vec::new();
        for &id in self.job.through(ids) {
            let mut changed = library.clone();
            let result = self.tools.on_rig(&mut changed, rig, Some(id), |view| Ok(work(view, id)));
            match result.unwrap_or_else(|error| Err(error.into())) {
                Ok(has_changed) => {
                    *library = changed;
                    count += usize::from(has_changed);
                }
                Err(error) => warnings.push(error.to_string()),
            }
        }
        Outcome { warnings, ..Outcome::with_status(format!("{title}: {count}.")) }
    }

    pub fn refit_failing(&self, library: &mut Library, grips: &[Id]) -> Outcome {
        self.for_each("Grips refitted", library, self.shown_rig, grips, |library, id| {
            let Some(item @ Item::Grip(prop, grip)) = library.item(id) else { return Ok(false) };
            let name = item.name();
            if !self.tools.needs_refit(library, prop, grip) {
                return Ok(false);
            }
            self.tools.refit(library, id, None, [false; 5])?;
            if still_fails(self.tools, library, id) {
                return Err(format!("{name} could not be refitted, and was left as it was.").into());
            }
            Ok(true)
        })
    }

    pub fn regenerate_grasps(&self, library: &mut Library, grips: &[Id]) -> Outcome {
        self.for_each("Grips regenerated", library, self.shown_rig, grips, |library, grip| {
            self.tools.regenerate_grasps(library, grip)?;
            Ok(true)
        })
    }

    pub fn mirror(&self, library: &mut Library, grips: &[Id], from: Side) -> Outcome {
        self.for_each("Grips mirrored", library, self.shown_rig, grips, |library, grip| {
            let Some(item) = library.item(grip) else { return Ok(false) };
            self.tools.mirror_fitted(library, grip, item.side_or_other(from))?;
            Ok(true)
        })
    }

    pub fn fit_missing(&self, library: &mut Library, props: &[Id]) -> Outcome {
        let lacks_grip = |&id: &Id| library.prop(id).is_some_and(|prop| prop.grips.is_empty());
        let props: Vec<Id> = props.iter().copied().filter(lacks_grip).collect();
        self.for_each("Grips added", library, library.rig().id, &props, |library, prop| {
            self.tools.add_grip(library, prop, "main", &Request::new(Side::Right))?;
            Ok(true)
        })
    }

    pub fn copy_grip(&self, library: &mut Library, grip: Id, onto: &[Id]) -> Outcome {
        self.for_each(
            "Props that got the grip",
            library,
            library.rig().id,
            onto,
            |library, prop| {
                if self.tools.copy_grip(library, grip, prop)?.is_none() {
                    let name = library.prop(prop).map_or("", |prop| &prop.name);
                    return Err(format!(
                        "{name} has an approved grip of that name, which was left alone."
                    )
                    .into());
                }
                Ok(true)
            },
        )
    }

    pub fn find_aims_again(&self, library: &mut Library, grips: &[Id]) -> Outcome {
        self.for_each(
            "Grips whose aim was looked for",
            library,
            library.rig().id,
            grips,
            |library, grip| {
                self.tools.find_aims_again(library, grip)?;
                Ok(true)
            },
        )
    }

    pub fn find_aims(&self, library: &mut Library, grips: &[Id]) -> Outcome {
        self.for_each(
            "Grips that got a new aim",
            library,
            library.rig().id,
            grips,
            |library, grip| Ok(self.tools.find_aims(library, grip)?),
        )
    }
}
