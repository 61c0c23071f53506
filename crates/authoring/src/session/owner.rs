//! The session itself.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    path::{Path, PathBuf},
    sync::{Arc, mpsc},
};

use gripwright_library::{
    Edit, EditError, History, Item, Library, LibraryError, LibraryFile, Rig, SaveError,
};
use gripwright_runtime::{Id, Side};

use super::{
    checker::{CheckMessage, CheckRequest, Checker, Checks, Focus},
    command::{Command, SessionEvent, Snapshot},
    message::Sender,
    shown_rig::{Refitted, ShownRig, edited_hand, keep_layer_fingers},
    task::Task,
    watcher::{FileChange, Watcher},
};
use crate::{CommandError, CompiledLibrary, GripError, GripTools, Job, Outcome};

const READING: &str = "Reading models";

enum Message {
    JobEnded(Arc<Job>, JobResult),
    Refitted(Refitted),
    Checked(CheckMessage),
    FileChanged(FileChange),
    Saved { file: LibraryFile, state: Arc<Library>, result: Result<Option<PathBuf>, SaveError> },
}

enum JobResult {
    Task(Box<Task>, Result<Box<(Library, Outcome)>, CommandError>),
    /// Hands a client's job its result.
    Deliver(Box<dyn FnOnce() + Send>),
    Panicked,
}

impl From<CheckMessage> for Message {
    fn from(message: CheckMessage) -> Self {
        Self::Checked(message)
    }
}

impl From<FileChange> for Message {
    fn from(change: FileChange) -> Self {
        Self::FileChanged(change)
    }
}

/// Nothing is read or compiled before the first [`poll`](Self::poll), and nothing is checked before the
/// first [`set_focus`](Self::set_focus), so a command that only edits and saves pays for neither.
pub struct Session {
    tools: Arc<GripTools>,
    history: History,
    file: Option<LibraryFile>,
    shown_rig: ShownRig,
    /// The shown library compiled, or why it cannot be.
    compiled: Option<Result<Arc<CompiledLibrary>, String>>,
    /// The state that it was compiled from. `None` while that is out of date for another reason.
    compiled_from: Option<Arc<Library>>,
    job: Option<Arc<Job>>,
    is_saving: bool,
    focus: Option<Focus>,
    checker: Option<Checker>,
    checks: Checks,
    watcher: Watcher,
    sender: Sender<Message>,
    inbox: mpsc::Receiver<Message>,
}

/// Opening and saving.
impl Session {
    pub fn new(tools: GripTools, library: Library, file: Option<LibraryFile>) -> Self {
        let (channel, inbox) = mpsc::channel();
        let mut session = Self {
            tools: Arc::new(tools),
            history: History::new(library),
            file: None,
            shown_rig: ShownRig::default(),
            compiled: None,
            compiled_from: None,
            job: None,
            is_saving: false,
            focus: None,
            checker: None,
            checks: Checks::default(),
            watcher: Watcher::default(),
            sender: Sender { channel, waker: Arc::new(|| {}) },
            inbox,
        };
        session.set_file(file);
        session
    }

    pub fn open(tools: GripTools, path: &Path) -> Result<Self, LibraryError> {
        let (file, library) = LibraryFile::open(path)?;
        Ok(Self::new(tools, library, Some(file)))
    }

    /// Has `wake` called from other threads whenever there is something to [`poll`](Self::poll) for.
    #[must_use]
    pub fn with_waker(mut self, wake: impl Fn() + Send + Sync + 'static) -> Self {
        self.sender.waker = Arc::new(wake);
        self
    }

    /// Goes on with another library, and no undo history. The models that were read are kept.
    pub fn load(&mut self, library: Library, file: Option<LibraryFile>) {
        self.cancel_job();
        self.history = History::new(library);
        self.set_file(file);
        self.shown_rig = ShownRig::default();
        self.compiled = None;
        self.compiled_from = None;
    }

    fn set_file(&mut self, file: Option<LibraryFile>) {
        self.watcher.watch_library(file.as_ref().map(LibraryFile::path));
        self.file = file;
    }

    /// Takes the library from its file, as a step that can be undone.
    pub fn reload(&mut self) -> Result<(), LibraryError> {
        let Some((file, library)) = self.path().map(LibraryFile::open).transpose()? else {
            return Ok(());
        };
        self.cancel_job();
        self.history.end_step();
        self.history.replace("reload", library);
        self.history.mark_saved();
        self.set_file(Some(file));
        self.update_shown_library();
        Ok(())
    }

    /// Saves into the library's file, and waits for that.
    pub fn save(&mut self) -> Result<(), SaveError> {
        let Some(file) = &mut self.file else {
            let cause = "it has no file to be saved in".into();
            return Err(LibraryError { path: "the library".into(), cause }.into());
        };
        file.save(self.history.library())?;
        self.history.mark_saved();
        Ok(())
    }

    /// Saves into `file` on another thread, while edits go on. It ends in [`SessionEvent::Saved`], and
    /// `file` is then the library's. Another writer's changes stop it, unless it is to `overwrite`.
    pub fn start_save(&mut self, mut file: LibraryFile, overwrite: bool) {
        self.history.end_step();
        self.is_saving = true;
        let state = self.library().clone();
        self.sender.spawn(move || {
            let result =
                if overwrite { file.overwrite(&state) } else { file.save(&state).map(|()| None) };
            Message::Saved { file, state, result }
        });
    }

    /// For work that is in no file: it was recovered, or its file has gone.
    pub fn mark_unsaved(&mut self) {
        self.history.mark_unsaved();
    }
}

/// What a client reads.
impl Session {
    pub fn tools(&self) -> &Arc<GripTools> {
        &self.tools
    }

    /// The same `Arc` until something changes.
    pub fn library(&self) -> &Arc<Library> {
        self.history.library()
    }

    pub fn history(&self) -> &History {
        &self.history
    }

    pub fn file(&self) -> Option<&LibraryFile> {
        self.file.as_ref()
    }

    pub fn path(&self) -> Option<&Path> {
        self.file().map(LibraryFile::path)
    }

    pub fn shown_rig(&self) -> &Rig {
        self.further_rig().unwrap_or(self.library().rig())
    }

    /// The shown rig, unless it is the first.
    pub fn further_rig(&self) -> Option<&Rig> {
        self.shown_rig.further_rig(self.library())
    }

    /// The library as the shown rig plays it. It is for drawing and measuring, and is never saved.
    pub fn shown_library(&self) -> &Arc<Library> {
        self.shown_rig.view().unwrap_or(self.library())
    }

    /// While new models are read, it is of an earlier state.
    pub fn compiled(&self) -> Option<&Arc<CompiledLibrary>> {
        self.compiled.as_ref()?.as_ref().ok()
    }

    pub fn compile_error(&self) -> Option<&str> {
        self.compiled.as_ref()?.as_ref().err().map(String::as_str)
    }

    /// Whether the two above are of the library as it is now.
    pub fn is_compiled(&self) -> bool {
        self.compiled_from.as_ref().is_some_and(|source| Arc::ptr_eq(source, self.shown_library()))
    }

    /// `None` until the library has been compiled.
    pub fn snapshot(&self) -> Option<Snapshot> {
        Some(Snapshot {
            library: self.compiled_from.clone()?,
            compiled: self.compiled()?.clone(),
            can_undo: self.history.undo_label().is_some(),
            can_redo: self.history.redo_label().is_some(),
        })
    }

    pub fn checks(&self) -> &Checks {
        &self.checks
    }

    /// Whether every grip has been checked as it is now.
    pub fn has_checked_all(&self) -> bool {
        self.checks.finished.as_ref().is_some_and(|checked| Arc::ptr_eq(checked, self.library()))
    }

    pub fn job(&self) -> Option<&Job> {
        self.job.as_deref()
    }

    /// That job starts again by itself if it is cancelled.
    pub fn is_reading_models(&self) -> bool {
        self.job().is_some_and(|job| job.label == READING)
    }

    pub fn is_saving(&self) -> bool {
        self.is_saving
    }

    /// Whether grips are still being refitted for the shown rig.
    pub fn is_refitting(&self) -> bool {
        self.shown_rig.is_refitting
    }

    /// Whether any work but checking is unfinished.
    pub fn is_busy(&self) -> bool {
        self.job.is_some() || self.is_saving || self.compiled_from.is_none() || self.is_refitting()
    }
}

/// Changing the library.
impl Session {
    /// Gives `None` for a task, which ends in [`SessionEvent::TaskFinished`].
    pub fn run(&mut self, command: Command) -> Result<Option<Outcome>, CommandError> {
        if matches!(&command, Command::Task(task) if task.relinks()) && self.is_reading_models() {
            self.cancel_job();
        }
        self.ensure_no_job()?;
        let outcome = match command {
            Command::Edit(edit) => self.edit(*edit)?,
            Command::Mirror { grip, from } => self.mirror(grip, from)?,
            Command::Undo => {
                let status = self.history.undo_label().map(|step| format!("Undid the {step}."));
                self.history.undo();
                Outcome::with_status(status.unwrap_or("There is nothing to undo.".into()))
            }
            Command::Redo => {
                let status = self.history.redo_label().map(|step| format!("Redid the {step}."));
                self.history.redo();
                Outcome::with_status(status.unwrap_or("There is nothing to redo.".into()))
            }
            Command::Task(task) => {
                self.start_task(task);
                return Ok(None);
            }
        };
        self.update_shown_library();
        Ok(Some(outcome))
    }

    /// For a client that has nothing else to do. The command is one undo step, and the library is compiled.
    pub fn run_and_wait(&mut self, command: Command) -> Result<Outcome, CommandError> {
        let mut outcome = self.run(command).transpose();
        self.end_step();
        for event in self.wait() {
            if let SessionEvent::TaskFinished(_, result) = event {
                outcome = Some(result);
            }
        }
        outcome.unwrap_or_else(|| Ok(Outcome::default()))
    }

    /// Makes several edits as one, on the caller's thread. If `work` fails, none is made.
    pub fn change<T, E: From<CommandError>>(
        &mut self,
        label: &'static str,
        work: impl FnOnce(&GripTools, &mut Library) -> Result<T, E>,
    ) -> Result<T, E> {
        self.ensure_no_job()?;
        let mut library = Library::clone(self.library());
        let result = work(&self.tools, &mut library)?;
        self.history.replace(label, library);
        self.update_shown_library();
        Ok(result)
    }

    /// The next edit begins a new undo step.
    pub fn end_step(&mut self) {
        self.history.end_step();
    }

    /// Takes back the undo step that is still being made.
    pub fn cancel_step(&mut self) {
        self.history.cancel_step();
        self.update_shown_library();
    }

    /// It changes nothing in the library.
    pub fn show_rig(&mut self, rig: Id) {
        self.shown_rig.id = Some(rig);
        self.checks.measured = None;
        self.update_shown_library();
    }

    fn edit(&mut self, mut edit: Edit) -> Result<Outcome, CommandError> {
        let hand = self.further_rig().and_then(|_| edited_hand(self.library(), &edit));
        let Some((grip, side)) = hand else {
            return Ok(Outcome::with_item(self.history.apply(edit)?));
        };
        let mut outcome = Outcome::default();
        if keep_layer_fingers(self.library(), &mut edit) {
            outcome.status =
                "Every rig shares which fingers a layer moves. Switch this one on under Fingers."
                    .into();
        }
        self.edit_hand(edit.label(), grip, side, |_, view| Ok(view.apply(edit).map(drop)?))?;
        Ok(outcome)
    }

    fn mirror(&mut self, grip: Id, from: Side) -> Result<Outcome, CommandError> {
        let item = self.library().item(grip).ok_or(EditError::Missing(grip))?;
        let from = item.side_or_other(from);
        let status = format!("The {} hand of {} mirrors the {from}.", from.other(), item.name());
        self.edit_hand("mirror", grip, from, |tools, view| tools.mirror(view, grip, from))?;
        Ok(Outcome { status, item: Some(grip), side: Some(from), ..Outcome::default() })
    }

    /// Edits a grip's hand as the shown rig has it. On a further rig it becomes that rig's version.
    fn edit_hand(
        &mut self,
        label: &'static str,
        grip: Id,
        side: Side,
        work: impl FnOnce(&GripTools, &mut Library) -> Result<(), GripError>,
    ) -> Result<(), CommandError> {
        self.update_shown_library();
        let Some(rig) = self.further_rig() else {
            return self.change(label, |tools, library| Ok(work(tools, library)?));
        };
        // Until its refit arrives, a prop is shown with hands that must not be stored as corrections.
        if let Some(Item::Grip(prop, grip)) = self.library().item(grip)
            && self.shown_rig.awaits_refit(prop.id)
            && grip.corrected(rig.id, side).is_none()
        {
            return Err(CommandError::Refitting(rig.name.clone()));
        }
        let shown = self.shown_library().clone();
        self.change(label, |tools, library| {
            let mut edited = Library::clone(&shown);
            work(tools, &mut edited)?;
            Ok(tools.store_view(library, &shown, &edited)?)
        })
    }
}

/// Work on other threads.
impl Session {
    fn ensure_no_job(&self) -> Result<(), CommandError> {
        self.job().map_or(Ok(()), |job| Err(CommandError::Busy(job.label)))
    }

    fn start_task(&mut self, task: Box<Task>) {
        let mut library = Library::clone(self.library());
        let tools = self.tools.clone();
        let rig = self.shown_rig().id;
        self.spawn_job(task.progress_label(), move |job| {
            let run = AssertUnwindSafe(|| task.run(&tools, &mut library, rig, job));
            let result = catch_unwind(run).unwrap_or(Err(CommandError::Panicked(job.label)));
            JobResult::Task(task, result.map(|outcome| Box::new((library, outcome))))
        });
    }

    /// Starts long work that edits nothing, such as an export. Unless it is cancelled, a later
    /// [`poll`](Self::poll) hands its result to `deliver`.
    pub fn start_job<T: Send + 'static>(
        &mut self,
        label: &'static str,
        work: impl FnOnce(&Job) -> T + Send + 'static,
        deliver: impl FnOnce(T) + Send + 'static,
    ) -> Result<(), CommandError> {
        self.ensure_no_job()?;
        self.spawn_job(label, |job| match catch_unwind(AssertUnwindSafe(|| work(job))) {
            Ok(result) => JobResult::Deliver(Box::new(|| deliver(result))),
            Err(_) => JobResult::Panicked,
        });
        Ok(())
    }

    fn spawn_job(
        &mut self,
        label: &'static str,
        work: impl FnOnce(&Job) -> JobResult + Send + 'static,
    ) {
        let job = self.job.insert(Arc::new(Job::new(label))).clone();
        self.sender.spawn(move || {
            let result = work(&job);
            Message::JobEnded(job, result)
        });
    }

    /// Drops the job's result.
    pub fn cancel_job(&mut self) {
        if let Some(job) = self.job.take() {
            job.cancel();
        }
    }

    /// From now on a thread checks the grips, measures the focused hand, and watches the models and
    /// scripts. Call it after each change to the library or to the focus.
    pub fn set_focus(&mut self, focus: Focus) {
        self.focus = Some(focus);
        // Also after a compile has failed, or nothing would notice that its model is repaired.
        if self.is_compiled() {
            let library = self.library().clone();
            let view = self.shown_library().clone();
            let start = || Checker::start(self.tools.clone(), self.sender.clone());
            self.checker.get_or_insert_with(start).request(CheckRequest { library, view, focus });
        }
    }

    /// For a client that sets no focus: reads the models that have changed on disk, on its own thread.
    pub fn look_for_changed_files(&mut self) -> Option<FileChange> {
        let change = self.watcher.look(self.history.library(), &self.tools.models)?;
        self.compiled_from = None;
        Some(change)
    }

    /// Takes what other threads have finished, and compiles the library if it has changed.
    pub fn poll(&mut self) -> Vec<SessionEvent> {
        let mut events = Vec::new();
        while let Ok(message) = self.inbox.try_recv() {
            events.extend(self.receive(message));
        }
        self.compile();
        events
    }

    /// Polls until the session is no longer busy.
    pub fn wait(&mut self) -> Vec<SessionEvent> {
        let mut events = self.poll();
        let has_failed = |event: &SessionEvent| matches!(event, SessionEvent::JobFailed(_));
        while self.is_busy()
            && !events.iter().any(has_failed)
            && let Ok(message) = self.inbox.recv()
        {
            events.extend(self.receive(message));
            events.extend(self.poll());
        }
        events
    }

    fn receive(&mut self, message: Message) -> Option<SessionEvent> {
        match message {
            Message::JobEnded(job, result) => {
                self.job.take_if(|current| Arc::ptr_eq(current, &job))?;
                return self.finish_job(&job, result);
            }
            Message::Refitted(refitted) => self.shown_rig.add(refitted),
            Message::Checked(message) => self.checks.update(message),
            Message::FileChanged(change) => {
                self.compiled_from = None;
                self.checks.finished = None;
                return Some(SessionEvent::FileChanged(change));
            }
            Message::Saved { file, state, result } => {
                self.is_saving = false;
                if result.is_ok() {
                    self.history.mark_saved_at(&state);
                    self.set_file(Some(file));
                }
                return Some(SessionEvent::Saved(result));
            }
        }
        None
    }

    fn finish_job(&mut self, job: &Job, result: JobResult) -> Option<SessionEvent> {
        match result {
            JobResult::Task(task, result) => {
                let result = result.map(|done| {
                    let (library, outcome) = *done;
                    self.history.end_step();
                    self.history.replace(task.undo_label(), library);
                    self.history.end_step();
                    outcome
                });
                Some(SessionEvent::TaskFinished(task, result))
            }
            JobResult::Deliver(deliver) => {
                deliver();
                None
            }
            JobResult::Panicked => Some(SessionEvent::JobFailed(CommandError::Panicked(job.label))),
        }
    }

    fn update_shown_library(&mut self) {
        let first = self.focus.and_then(|focus| focus.item);
        if let Some(batch) = self.shown_rig.update(&self.tools, self.history.library(), first) {
            let tools = self.tools.clone();
            self.sender.spawn(move || Message::Refitted(batch.refit(&tools)));
        }
    }

    /// New models are read in a job first.
    fn compile(&mut self) {
        self.update_shown_library();
        if self.is_compiled() {
            return;
        }
        let library = self.shown_library().clone();
        let tools = self.tools.clone();
        let earlier = self.compiled().map(Arc::as_ref);
        let changed = earlier.map(|earlier| earlier.changed_since(&library, &tools.models));
        let models = changed.as_ref().unwrap_or(&library).models();
        let unread: Vec<_> = models.filter(|model| !tools.models.is_read(model)).cloned().collect();
        if unread.is_empty() {
            let compiled = CompiledLibrary::compile(&library, &tools.models, earlier);
            self.compiled = Some(compiled.map(Arc::new).map_err(|error| error.to_string()));
            self.compiled_from = Some(library);
            return;
        }
        let read = move |job: &Job| {
            job.map_in_parallel(&unread, |model| drop(tools.models.model(model)));
            // What it prepares stays in the asset cache, so the next compile is quick.
            drop(CompiledLibrary::compile(&library, &tools.models, None));
        };
        // Behind another job, it is started by the poll after that one's end.
        self.start_job(READING, read, drop).ok();
    }
}
