//! A thread that measures contact as grips change, and notices changed models and scripts.

use std::{
    collections::{HashMap, HashSet},
    sync::{Arc, mpsc},
    time::{Duration, Instant},
};

use gripwright_authoring::{AimMetrics, ContactMetrics, GripSideRef, GripTools};
use gripwright_fit::parallel;
use gripwright_library::{Grip, Item, Library, ModelRef, Prop, Rig, Tolerances};
use gripwright_runtime::{Id, Side, internal::ControllerKind};

use crate::{
    Editor,
    jobs::{JobSender, finish},
};

const WATCH_INTERVAL: Duration = Duration::from_secs(1);
/// A drag sends its next state within this time, and the other grips can wait for its end.
const DRAG_PAUSE: Duration = Duration::from_millis(350);
/// A hand that is being dragged is measured for one part in so many of the time, and whenever it has
/// been held still for this long.
const REST: u32 = 50;
const HELD_STILL: Duration = Duration::from_millis(120);

/// Grips are checked for this long, and then the thread looks whether the author has done something.
const BATCH_TIME: Duration = Duration::from_millis(150);

/// The hand in the viewport, measured.
pub struct Measured {
    pub grip: Id,
    pub side: Side,
    pub figures: ContactMetrics,
    pub aim: Option<AimMetrics>,
    pub tolerances: Tolerances,
    /// Metres from the prop for each vertex of the skin.
    pub skin: Vec<f32>,
}

/// Why a grip fails `gripwright check`.
#[derive(Clone, Debug, PartialEq)]
pub enum CheckFailure {
    /// The id and the name of each rig that it fails on, and whether those are all of the library's.
    OnRigs {
        rigs: Vec<(Id, String)>,
        is_on_all: bool,
    },
    Unread(String),
}

impl CheckFailure {
    pub fn is_on(&self, rig: Id) -> bool {
        matches!(self, Self::OnRigs { rigs, .. } if rigs.iter().any(|(id, _)| *id == rig))
    }
}

impl std::fmt::Display for CheckFailure {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::OnRigs { is_on_all: true, .. } => f.write_str("does not fit"),
            Self::OnRigs { rigs, .. } => {
                let names: Vec<&str> = rigs.iter().map(|(_, name)| name.as_str()).collect();
                write!(f, "does not fit {}", names.join(" or "))
            }
            Self::Unread(cause) => write!(f, "cannot be checked: {cause}"),
        }
    }
}

pub fn failure(
    tools: &GripTools,
    library: &Library,
    prop: &Prop,
    grip: &Grip,
) -> Option<CheckFailure> {
    let mut rigs = Vec::new();
    for rig in &library.rigs {
        let failed =
            tools.check(library, rig, prop, grip).into_iter().find(|report| !report.passes());
        match failed.map(|report| report.outcome) {
            None => {}
            Some(Ok(_)) => rigs.push((rig.id, rig.name.clone())),
            Some(Err(error)) => return Some(CheckFailure::Unread(error.to_string())),
        }
    }
    let is_on_all = rigs.len() == library.rigs.len();
    (!rigs.is_empty()).then_some(CheckFailure::OnRigs { rigs, is_on_all })
}

/// A grip, its side, and its layer.
type Shown = (Id, Side, Option<usize>);

#[derive(Clone)]
pub struct Wanted {
    pub library: Arc<Library>,
    /// The same as the shown rig has it, which `shown` is measured in.
    pub view: Arc<Library>,
    pub shown: Option<Shown>,
    pub controller: ControllerKind,
    /// For a drag in which only figures show the contact, so that they may lag a little, and leave the
    /// layers and the surface until it ends.
    pub can_wait: bool,
}

pub struct Checker {
    sender: mpsc::Sender<Wanted>,
    asked: Option<Wanted>,
    /// Each grip that failed, as it was checked, and what is wrong with it.
    failures: HashMap<Id, (Grip, CheckFailure)>,
    /// The last state whose grips were all checked.
    finished: Option<Arc<Library>>,
    /// How many of how many grips are checked, while that takes a while.
    pub progress: Option<(usize, usize)>,
    pub measured: Option<Arc<Measured>>,
}

impl Checker {
    /// The thread ends when this is dropped.
    pub fn start(tools: Arc<GripTools>, job_sender: JobSender) -> Self {
        let (sender, inbox) = mpsc::channel();
        std::thread::spawn(move || {
            let (checked, basis, failed, is_up_to_date) = Default::default();
            CheckWorker { tools, job_sender, checked, basis, failed, is_up_to_date }.run(&inbox)
        });
        Self {
            sender,
            asked: None,
            failures: HashMap::new(),
            finished: None,
            progress: None,
            measured: None,
        }
    }

    pub fn ask(&mut self, wanted: Wanted) {
        let is_known = |asked: &Wanted| {
            Arc::ptr_eq(&asked.library, &wanted.library)
                && Arc::ptr_eq(&asked.view, &wanted.view)
                && (asked.shown, asked.controller) == (wanted.shown, wanted.controller)
                && (wanted.can_wait || !asked.can_wait)
        };
        if !self.asked.as_ref().is_some_and(is_known) {
            self.sender.send(self.asked.insert(wanted).clone()).ok();
        }
    }

    /// What is wrong with a grip. One that was just edited has no verdict yet.
    pub fn failure(&self, grip: &Grip) -> Option<&CheckFailure> {
        self.failures.get(&grip.id).filter(|entry| entry.0 == *grip).map(|entry| &entry.1)
    }

    pub fn has_checked(&self, library: &Arc<Library>) -> bool {
        self.finished.as_ref().is_some_and(|checked| Arc::ptr_eq(checked, library))
    }

    pub fn of(&self, grip: Id, side: Side) -> Option<&Arc<Measured>> {
        self.measured.as_ref().filter(|measured| (measured.grip, measured.side) == (grip, side))
    }
}

struct CheckWorker {
    tools: Arc<GripTools>,
    job_sender: JobSender,
    /// Each grip's prop as it was when the grip was checked, and what else all were checked with.
    checked: HashMap<Id, Arc<Prop>>,
    basis: (Vec<Rig>, Tolerances),
    failed: HashSet<Id>,
    /// Whether all of the last library's grips are checked, and that has been told.
    is_up_to_date: bool,
}

impl CheckWorker {
    fn run(mut self, inbox: &mpsc::Receiver<Wanted>) {
        let (mut wanted, mut is_measured) = (None::<Wanted>, true);
        let (mut pause, mut rested) = (WATCH_INTERVAL, Instant::now());
        loop {
            let has_moved = match inbox.recv_timeout(pause) {
                Ok(next) => {
                    wanted = Some(inbox.try_iter().last().unwrap_or(next));
                    (is_measured, self.is_up_to_date) = (false, false);
                    true
                }
                Err(mpsc::RecvTimeoutError::Disconnected) => return,
                Err(mpsc::RecvTimeoutError::Timeout) => false,
            };
            let (Some(wanted), now) = (&wanted, Instant::now()) else { continue };
            pause = if is_measured {
                let busy = self.check_some(wanted) || self.watch(wanted);
                if busy { Duration::ZERO } else { WATCH_INTERVAL }
            } else if wanted.can_wait && has_moved && now < rested {
                HELD_STILL
            } else {
                self.measure(wanted);
                (is_measured, rested) = (true, now + now.elapsed() * REST);
                DRAG_PAUSE
            };
        }
    }

    fn measure(&self, Wanted { view: library, shown, controller, can_wait, .. }: &Wanted) {
        let measured = shown.and_then(|(id, side, layer)| {
            let Item::Grip(prop, grip) = library.item(id)? else { return None };
            let (rig, tolerances) = (library.rig(), library.tolerances_for(grip));
            let grip_side =
                GripSideRef { library, rig, prop, grip, side, placed: grip.placed(side)? };
            let layer = match layer {
                Some(index) => Some((
                    self.tools.layer_fit(&grip_side, index).ok()?,
                    grip.layer_posture(side, index)?,
                )),
                None => None,
            };
            let (context, placed) = match &layer {
                Some((layer_fit, posture)) => {
                    (layer_fit.context.clone(), layer_fit.placed(posture))
                }
                None => (self.tools.grip_context(rig, (prop, grip), side).ok()?, grip_side.placed),
            };
            let (mut figures, contact) = context.measure(&placed, &tolerances);
            if let Some((layer_fit, posture)) = layer {
                figures = layer_fit.figures(&posture);
            } else if figures.faults.is_empty() && !can_wait {
                figures.faults = self.tools.moving_faults(&grip_side).unwrap_or_default();
            }
            let aim = self.tools.aim_metrics(library, rig, (prop, grip), side, *controller);
            Some(Arc::new(Measured {
                grip: id,
                side,
                figures,
                aim,
                tolerances,
                skin: contact.skin,
            }))
        });
        self.job_sender.send(finish(move |editor| editor.checker.measured = measured));
    }

    /// Checks some grips whose verdicts are out of date, on every core, and says whether there were any.
    fn check_some(&mut self, Wanted { library, shown, .. }: &Wanted) -> bool {
        if (&self.basis.0, self.basis.1) != (&library.rigs, library.tolerances) {
            (self.checked, self.basis) =
                (HashMap::new(), (library.rigs.clone(), library.tolerances));
        }
        if self.is_up_to_date {
            return false;
        }
        let grips =
            library.props.iter().flat_map(|prop| prop.grips.iter().map(move |grip| (prop, grip)));
        let stale: Vec<_> = grips
            .filter(|(prop, grip)| {
                !self.checked.get(&grip.id).is_some_and(|before| is_unchanged(grip, before, prop))
            })
            .collect();
        let (start, tools) = (Instant::now(), &*self.tools);
        let verdicts = parallel::map_on_all_cores(&stale, |(prop, grip)| {
            (start.elapsed() < BATCH_TIME).then(|| failure(tools, library, prop, grip))
        });
        let left = verdicts.iter().filter(|verdict| verdict.is_none()).count();
        for ((prop, grip), verdict) in stale.into_iter().zip(verdicts) {
            if let Some(failure) = verdict {
                self.checked.insert(grip.id, prop.clone());
                self.report(grip, failure);
            }
        }
        self.is_up_to_date = left == 0;
        let total = library.grips().count();
        let finished = self.is_up_to_date.then(|| library.clone());
        self.job_sender.send(finish(move |editor| {
            editor.checker.progress = finished.is_none().then_some((total - left, total));
            editor.checker.finished = finished;
        }));
        // Found now, the plane of symmetry keeps nobody waiting when the grip is mirrored.
        if let Some(Item::Grip(prop, _)) = shown.and_then(|(id, ..)| library.item(id)) {
            self.tools.models.prop(prop).iter().for_each(|model| _ = model.plane());
        }
        true
    }

    /// A grip that goes on fitting changes nothing on the screen, and is worth no frame.
    fn report(&mut self, grip: &Grip, failure: Option<CheckFailure>) {
        let id = grip.id;
        if let Some(failure) = failure.map(|failure| (grip.clone(), failure)) {
            self.failed.insert(id);
            self.job_sender
                .send(finish(move |editor| drop(editor.checker.failures.insert(id, failure))));
        } else if self.failed.remove(&id) {
            self.job_sender.send(finish(move |editor| drop(editor.checker.failures.remove(&id))));
        }
    }

    fn watch(&mut self, wanted: &Wanted) -> bool {
        let mut changed = self.tools.models.forget_changed();
        let is_model = |file: &ModelRef| wanted.library.models().any(|used| used == file);
        changed.retain(|file| is_model(file) || wanted.library.scripts().any(|used| used == file));
        let Some(first) = changed.first() else { return false };
        let models = changed.iter().filter(|file| is_model(file));
        let unread: Vec<_> =
            models.filter(|model| self.tools.models.model(model).is_err()).collect();
        let first = unread.first().copied().unwrap_or(first);
        let news = match first {
            ModelRef::File(file) if !file.exists() => {
                "has gone. File > Find missing files looks for it"
            }
            _ if !unread.is_empty() => "changed on disk and cannot be read",
            _ => "changed on disk and was read again",
        };
        let text = format!("{} {news}.", first.stem());
        (self.checked, self.is_up_to_date) = (HashMap::new(), false);
        self.job_sender.send(finish(move |editor| {
            (editor.compiled_from, editor.checker.finished) = (None, None);
            editor.set_status(text);
        }));
        self.measure(wanted);
        true
    }
}

/// Whether a grip of `now`, its partner and its prop were the same in `before`, whatever became of the
/// other grips.
fn is_unchanged(grip: &Grip, before: &Arc<Prop>, now: &Arc<Prop>) -> bool {
    Arc::ptr_eq(before, now)
        || (before.grips.contains(grip)
            && before.partner_of(grip) == now.partner_of(grip)
            && before.without_grips() == now.without_grips())
}

impl Editor {
    /// Whether a bulk refit on the shown rig would work on a grip.
    pub(crate) fn needs_refit(&self, grip: &Grip) -> bool {
        !grip.approved
            && self.checker.failure(grip).is_some_and(|failure| failure.is_on(self.shown_rig().id))
    }
}
