//! A thread that measures contact as grips change, and notices changed models and scripts.

use std::{
    collections::{HashMap, HashSet},
    sync::{Arc, mpsc},
    time::{Duration, Instant},
};

use gripwright_fit::parallel;
use gripwright_library::{Grip, Item, Library, Prop, Rig, Tolerances};
use gripwright_runtime::{Id, Side, internal::ControllerKind};

use super::{
    message::Sender,
    watcher::{FileChange, Watcher},
};
use crate::{AimMetrics, CheckFailure, ContactMetrics, GripSideRef, GripTools};

const WATCH_INTERVAL: Duration = Duration::from_secs(1);
/// A drag sends its next state within this time, and the other grips can wait for its end.
const DRAG_PAUSE: Duration = Duration::from_millis(350);
/// During a drag the thread idles for this many times as long as each measurement took, unless the
/// hand is held still for `HELD_STILL`.
const IDLE_PER_MEASUREMENT: u32 = 50;
const HELD_STILL: Duration = Duration::from_millis(120);

/// Grips are checked for this long, and then the thread looks whether the author has done something.
const BATCH_TIME: Duration = Duration::from_millis(150);

/// The hand that the author is looking at, measured.
pub struct Measured {
    pub grip: Id,
    pub side: Side,
    pub metrics: ContactMetrics,
    pub aim: Option<AimMetrics>,
    pub tolerances: Tolerances,
    /// Metres from the prop for each vertex of the skin.
    pub skin: Vec<f32>,
}

/// What the author is looking at, which is measured and refitted first.
#[derive(Clone, Copy, PartialEq)]
pub struct Focus {
    pub item: Option<Id>,
    pub side: Side,
    pub layer: Option<usize>,
    /// What aims are measured against.
    pub controller: ControllerKind,
    /// For a drag that shows the contact only as numbers. They may lag a little, and layers and the
    /// surface are not checked until it ends.
    pub can_wait: bool,
}

#[derive(Clone)]
pub(super) struct CheckRequest {
    pub library: Arc<Library>,
    /// The same as the shown rig has it, which the focus is measured in.
    pub view: Arc<Library>,
    pub focus: Focus,
}

pub(super) enum CheckMessage {
    Measured(Option<Arc<Measured>>),
    Failed(Box<Grip>, CheckFailure),
    Passed(Id),
    Progress { done: usize, total: usize },
    Finished(Arc<Library>),
}

/// What the thread has found so far.
#[derive(Default)]
pub struct Checks {
    /// Each grip that failed, as it was checked, and what is wrong with it.
    failures: HashMap<Id, (Grip, CheckFailure)>,
    /// The last state whose grips were all checked.
    pub(super) finished: Option<Arc<Library>>,
    /// How many of how many grips are checked, while that takes a while.
    pub progress: Option<(usize, usize)>,
    pub(super) measured: Option<Arc<Measured>>,
}

impl Checks {
    pub(super) fn update(&mut self, message: CheckMessage) {
        match message {
            CheckMessage::Measured(measured) => self.measured = measured,
            CheckMessage::Failed(grip, failure) => {
                self.failures.insert(grip.id, (*grip, failure));
            }
            CheckMessage::Passed(grip) => {
                self.failures.remove(&grip);
            }
            CheckMessage::Progress { done, total } => {
                self.progress = Some((done, total));
                self.finished = None;
            }
            CheckMessage::Finished(library) => {
                self.progress = None;
                self.finished = Some(library);
            }
        }
    }

    /// What is wrong with a grip. One that was just edited has no verdict yet.
    pub fn failure(&self, grip: &Grip) -> Option<&CheckFailure> {
        let (checked, failure) = self.failures.get(&grip.id)?;
        (checked == grip).then_some(failure)
    }

    pub fn measured(&self, grip: Id, side: Side) -> Option<&Arc<Measured>> {
        self.measured.as_ref().filter(|measured| (measured.grip, measured.side) == (grip, side))
    }
}

/// The thread ends when this is dropped.
pub(super) struct Checker {
    requests: mpsc::Sender<CheckRequest>,
    last_request: Option<CheckRequest>,
}

impl Checker {
    pub fn start<M>(tools: Arc<GripTools>, sender: Sender<M>) -> Self
    where
        M: From<CheckMessage> + From<FileChange> + Send + 'static,
    {
        let (requests, inbox) = mpsc::channel();
        let worker = CheckWorker {
            tools,
            sender,
            watcher: Watcher::default(),
            checked: HashMap::new(),
            basis: Default::default(),
            failed: HashSet::new(),
            is_up_to_date: false,
        };
        std::thread::spawn(move || worker.run(&inbox));
        Self { requests, last_request: None }
    }

    pub fn request(&mut self, request: CheckRequest) {
        let is_known = |last: &CheckRequest| {
            Arc::ptr_eq(&last.library, &request.library)
                && Arc::ptr_eq(&last.view, &request.view)
                && Focus { can_wait: request.focus.can_wait, ..last.focus } == request.focus
                && (request.focus.can_wait || !last.focus.can_wait)
        };
        if !self.last_request.as_ref().is_some_and(is_known) {
            self.requests.send(self.last_request.insert(request).clone()).ok();
        }
    }
}

struct CheckWorker<M> {
    tools: Arc<GripTools>,
    sender: Sender<M>,
    watcher: Watcher,
    /// Each grip's prop as it was when the grip was checked, and what else all were checked with.
    checked: HashMap<Id, Arc<Prop>>,
    basis: (Vec<Rig>, Tolerances),
    failed: HashSet<Id>,
    /// Whether all of the last library's grips are checked, and the session has been notified.
    is_up_to_date: bool,
}

impl<M: From<CheckMessage> + From<FileChange> + Send + 'static> CheckWorker<M> {
    fn run(mut self, inbox: &mpsc::Receiver<CheckRequest>) {
        let mut request = None::<CheckRequest>;
        let mut is_measured = true;
        let mut pause = WATCH_INTERVAL;
        let mut idle_until = Instant::now();
        loop {
            let has_moved = match inbox.recv_timeout(pause) {
                Ok(next) => {
                    request = Some(inbox.try_iter().last().unwrap_or(next));
                    is_measured = false;
                    self.is_up_to_date = false;
                    true
                }
                Err(mpsc::RecvTimeoutError::Disconnected) => return,
                Err(mpsc::RecvTimeoutError::Timeout) => false,
            };
            let (Some(request), now) = (&request, Instant::now()) else { continue };
            pause = if is_measured {
                let busy = self.check_some(request) || self.watch(request);
                if busy { Duration::ZERO } else { WATCH_INTERVAL }
            } else if request.focus.can_wait && has_moved && now < idle_until {
                HELD_STILL
            } else {
                self.measure(request);
                is_measured = true;
                idle_until = now + now.elapsed() * IDLE_PER_MEASUREMENT;
                DRAG_PAUSE
            };
        }
    }

    fn measure(&self, CheckRequest { view: library, focus, .. }: &CheckRequest) {
        let Focus { item, side, layer, controller, can_wait } = *focus;
        let measured = item.and_then(|id| {
            let Item::Grip(prop, grip) = library.item(id)? else { return None };
            let rig = library.rig();
            let tolerances = library.tolerances_for(grip);
            let grip_side =
                GripSideRef { library, rig, prop, grip, side, placed: grip.placed(side)? };
            let layer = match layer {
                Some(index) => Some((
                    self.tools.layer_fit(&grip_side, index).ok()?,
                    grip.layer_pose(side, index)?,
                )),
                None => None,
            };
            let (context, placed) = match &layer {
                Some((layer_fit, hand_pose)) => {
                    (layer_fit.context.clone(), layer_fit.placed(hand_pose))
                }
                None => (self.tools.grip_context(rig, prop, grip, side).ok()?, grip_side.placed),
            };
            let (mut metrics, contact) = context.measure(&placed, &tolerances);
            if let Some((layer_fit, hand_pose)) = layer {
                metrics = layer_fit.metrics(&hand_pose);
            } else if metrics.faults.is_empty() && !can_wait {
                metrics.faults = self.tools.moving_faults(&grip_side).unwrap_or_default();
            }
            let aim = self.tools.aim_metrics(library, rig, (prop, grip), side, controller);
            Some(Arc::new(Measured {
                grip: id,
                side,
                metrics,
                aim,
                tolerances,
                skin: contact.skin,
            }))
        });
        self.sender.send(CheckMessage::Measured(measured).into());
    }

    /// Checks some grips whose verdicts are out of date, on every core, and says whether there were any.
    fn check_some(&mut self, CheckRequest { library, focus, .. }: &CheckRequest) -> bool {
        if (&self.basis.0, self.basis.1) != (&library.rigs, library.tolerances) {
            self.checked = HashMap::new();
            self.basis = (library.rigs.clone(), library.tolerances);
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
        let start = Instant::now();
        let tools = &*self.tools;
        let verdicts = parallel::map_on_all_cores(&stale, |(prop, grip)| {
            (start.elapsed() < BATCH_TIME).then(|| tools.failure(library, prop, grip))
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
        let message = if self.is_up_to_date {
            CheckMessage::Finished(library.clone())
        } else {
            CheckMessage::Progress { done: total - left, total }
        };
        self.sender.send(message.into());
        // Computing the plane of symmetry now makes a later mirror instant.
        if let Some(Item::Grip(prop, _)) = focus.item.and_then(|id| library.item(id))
            && let Ok(model) = self.tools.models.prop(prop)
        {
            model.plane();
        }
        true
    }

    /// A grip that still passes changes nothing on the screen, so it needs no repaint.
    fn report(&mut self, grip: &Grip, failure: Option<CheckFailure>) {
        if let Some(failure) = failure {
            self.failed.insert(grip.id);
            self.sender.send(CheckMessage::Failed(Box::new(grip.clone()), failure).into());
        } else if self.failed.remove(&grip.id) {
            self.sender.send(CheckMessage::Passed(grip.id).into());
        }
    }

    /// Says whether a file has changed.
    fn watch(&mut self, request: &CheckRequest) -> bool {
        let Some(change) = self.watcher.look(&request.library, &self.tools.models) else {
            return false;
        };
        self.checked.clear();
        self.is_up_to_date = false;
        self.sender.send(change.into());
        self.measure(request);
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
