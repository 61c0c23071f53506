//! `xr` and `doctor`.

use std::{
    fs::File,
    io::ErrorKind,
    path::{Path, PathBuf},
    sync::{Arc, mpsc},
    time::{Duration, Instant},
};

use anyhow::{Error, Result, bail, ensure};
use gripwright_authoring::Session;
use gripwright_headset::{HeadsetClient, HeadsetEvent, HeadsetPreview};
use gripwright_library::{EXTENSION, FileStamp, Library, file_stem, stamp};
use gripwright_render::Headless;
use gripwright_review::LiveOptions;
use gripwright_stage::Recorder;
use gripwright_xr::{Finding, Level, Status, diagnose};
use serde_json::{Value, json};

use crate::{
    args,
    character::{self, Commentary},
    embedded,
    files::library_or_starter,
    note,
    review::ReviewSession,
    say,
    takes::say_event,
    warn,
};

/// How long a run with `--seconds` waits for the headset to start showing.
const TIMEOUT: Duration = Duration::from_secs(60);
/// How often the review and the recording are looked at.
const POLL_INTERVAL: Duration = Duration::from_millis(50);
/// How often the models and scripts are.
const WATCH_INTERVAL: Duration = Duration::from_millis(500);

pub fn xr(args: &args::Xr) -> Result<()> {
    let recorder = args.record.as_deref().map(Recorder::create).transpose().map_err(Error::msg)?;
    let recorder = recorder.map(Arc::new);
    let played = play(args, recorder.as_ref());
    if let Some(recorder) = recorder {
        match recorder.finish().map_err(Error::msg)? {
            0 => note("nothing was recorded"),
            frames => {
                note(format_args!("recorded {frames} frames in {}", recorder.path().display()))
            }
        }
    }
    played
}

fn play(args: &args::Xr, recorder: Option<&Arc<Recorder>>) -> Result<()> {
    let library = library_or_starter(args.library.as_deref())?;
    let driven = args.drive.as_deref().map(|name| character::named(&library, name)).transpose()?;
    let mut client =
        HeadsetClient::new(Session::new(embedded::tools(), library, None)).map_err(Error::msg)?;
    let mut copy = WorkingCopy::beside(args.library.as_deref().unwrap_or(Path::new("starter")));
    client.snapshot().compiled.absent.iter().for_each(warn);
    client.snapshot().compiled.diagnostics().iter().for_each(warn);
    let is_absent = |id| client.snapshot().compiled.character_height(id).is_none();
    ensure!(!driven.is_some_and(is_absent), "the character to drive cannot be read");
    let review_session =
        ReviewSession::enter(&args.review, &client.snapshot().compiled, args.json)?;
    let live = LiveOptions {
        recorder: recorder.map(Arc::downgrade).unwrap_or_default(),
        review: review_session.link(),
        loopback: None,
    };
    let (sender, events) = mpsc::channel();
    let preview = HeadsetPreview::start(client.snapshot().clone(), live, move |event| {
        drop(sender.send(event))
    });
    preview.steer(driven);

    let followed =
        follow(args, &preview, &events, &mut client, &mut copy, &review_session, recorder);
    if args.json && followed.is_ok() {
        say(json!({ "event": "end", "player": rounded(preview.player_base()) }));
    }
    followed.and_then(|()| copy.finish())
}

fn rounded(point: glam::Vec3) -> [f64; 3] {
    point.to_array().map(|metres| (f64::from(metres) * 1e5).round() / 1e5 + 0.0)
}

/// Reports and answers the headset until the session is over.
fn follow(
    args: &args::Xr,
    preview: &HeadsetPreview,
    events: &mpsc::Receiver<HeadsetEvent>,
    client: &mut HeadsetClient,
    copy: &mut WorkingCopy,
    review_session: &ReviewSession,
    recorder: Option<&Arc<Recorder>>,
) -> Result<()> {
    let mut commentary = Commentary::default();
    let mut watched = Instant::now();
    let mut deadline = args.seconds.map(|_| Instant::now() + TIMEOUT);
    let mut ready = false;
    loop {
        let left = deadline
            .map_or(Duration::MAX, |deadline| deadline.saturating_duration_since(Instant::now()));
        if !review_session.report()? || recorder.is_some_and(|recorder| recorder.has_failed()) {
            return Ok(());
        }
        if watched.elapsed() > WATCH_INTERVAL {
            refresh(client, preview);
            watched = Instant::now();
        }
        commentary.follow(preview, &client.snapshot().library, args.json);
        let heard = events.recv_timeout(left.min(POLL_INTERVAL));
        if left > POLL_INTERVAL && matches!(heard, Err(mpsc::RecvTimeoutError::Timeout)) {
            continue;
        }
        let Ok(event) = heard else {
            ensure!(ready, "the headset showed nothing: put it on, or run `gripwright doctor`");
            return Ok(());
        };
        match event {
            HeadsetEvent::Status(Status::Failed(error)) => bail!(error),
            HeadsetEvent::Status(Status::Ended) => return Ok(()),
            HeadsetEvent::Status(Status::Waiting) => note("waiting for the headset: put it on"),
            HeadsetEvent::Status(_) => {}
            HeadsetEvent::Ready(points) => {
                // A recentre does not start the time again.
                if !std::mem::replace(&mut ready, true) {
                    let length = args.seconds.map(Duration::from_secs_f32);
                    deadline = length.map(|length| Instant::now() + length);
                }
                let text = format!(
                    "ready, with {} props: squeeze to grab one, or turn a palm to your face to edit",
                    points.len()
                );
                let props: Value =
                    points.into_iter().map(|(name, point)| (name, json!(rounded(point)))).collect();
                say(if args.json {
                    json!({ "event": "ready", "props": props }).to_string()
                } else {
                    text
                });
            }
            HeadsetEvent::Command(command) => {
                if let Some(edit) = client.answer(command) {
                    save_edit(client, copy, edit, args.json);
                    review_session.announce_edit(&client.snapshot().compiled);
                }
                preview.show(client.snapshot().clone());
            }
            HeadsetEvent::Stage(event) => say_event(&event, None, args.json),
            HeadsetEvent::Peer(name, event) => {
                say_event(&event, Some(("peer", name.into())), args.json)
            }
        }
    }
}

fn refresh(client: &mut HeadsetClient, preview: &HeadsetPreview) {
    match client.refresh() {
        Ok(true) => {
            note("a model or a script changed, and was read again");
            client.snapshot().compiled.diagnostics().iter().for_each(warn);
            preview.show(client.snapshot().clone());
        }
        Ok(false) => {}
        Err(error) => warn(error),
    }
}

fn save_edit(client: &mut HeadsetClient, copy: &mut WorkingCopy, edit: &str, as_json: bool) {
    let snapshot = client.snapshot();
    // The snapshot stays as it was while a model cannot be read.
    match copy.save(client.session().library()) {
        Ok(file) if as_json => {
            say(json!({ "event": "edit", "edit": edit, "file": file.to_string_lossy() }));
        }
        Ok(file) => say(format_args!("{} Saved in {}", snapshot.answers.status, file.display())),
        Err(error) => {
            warn(error);
            client.prefix_status("Not saved: see the terminal.");
        }
    }
}

/// Where edits go. Nobody can be asked, so it is always a file that this run has made.
struct WorkingCopy {
    stem: String,
    /// In the order in which they are tried.
    folders: [PathBuf; 2],
    /// The file, as it was last written.
    written: Option<(PathBuf, Option<FileStamp>)>,
    is_behind: bool,
}

impl WorkingCopy {
    fn beside(library: &Path) -> Self {
        let folders = [library.parent().unwrap_or(library).into(), std::env::temp_dir()];
        Self { stem: file_stem(library), folders, written: None, is_behind: false }
    }

    fn save(&mut self, library: &Library) -> Result<PathBuf> {
        self.is_behind = true;
        // If something else has written to it since, it is no longer this run's.
        let written_here = self.written.take().filter(|(file, written)| stamp(file) == *written);
        let file = match written_here.filter(|(file, _)| library.save(file).is_ok()) {
            Some((file, _)) => file,
            None => {
                let [beside, elsewhere] = &self.folders;
                self.save_anew(library, beside)
                    .or_else(|error| self.save_anew(library, elsewhere).map_err(|_| error))?
            }
        };
        self.written = Some((file.clone(), stamp(&file)));
        self.is_behind = false;
        Ok(file)
    }

    fn save_anew(&self, library: &Library, folder: &Path) -> Result<PathBuf> {
        let mut number = 1;
        let file = loop {
            let file = folder.join(format!("{}-headset-{number}.{EXTENSION}", self.stem));
            match File::create_new(&file) {
                Ok(_) => break file,
                Err(error) if error.kind() == ErrorKind::AlreadyExists => number += 1,
                Err(error) => bail!("{}: cannot save it: {error}", file.display()),
            }
        };
        library.save(&file).inspect_err(|_| drop(std::fs::remove_file(&file)))?;
        Ok(file)
    }

    fn finish(self) -> Result<()> {
        ensure!(!self.is_behind, "the last edits made in the headset could not be saved");
        Ok(())
    }
}

pub fn doctor() -> Result<()> {
    let (level, text, remedy) = match Headless::new() {
        Ok(gl) => (Level::Ok, gl.description(), None),
        Err(error) => {
            let remedy = "Install the graphics card's driver, or Mesa on Linux (libegl1 and libgl1-mesa-dri). OpenGL 3.3 is needed.";
            (Level::Failure, error.to_string(), Some(remedy.into()))
        }
    };
    let mut findings = vec![Finding { level, subject: "OpenGL".into(), text, remedy }];
    findings.extend(diagnose());
    for Finding { level, subject, text, remedy } in &findings {
        let mark = match level {
            Level::Ok => "ok  ",
            Level::Warning => "warn",
            Level::Failure => "FAIL",
        };
        say(format_args!("{mark} {subject}: {text}"));
        if let Some(remedy) = remedy {
            say(format_args!("     {remedy}"));
        }
    }
    ensure!(findings.iter().all(|finding| finding.level != Level::Failure), "some checks failed");
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn edits_never_go_into_a_file_that_somebody_else_has_written() {
        let folder = tempfile::tempdir().unwrap();
        let library = embedded::starter().unwrap();
        let [original, first, second, third] = ["", "-headset-1", "-headset-2", "-headset-3"]
            .map(|suffix| folder.path().join(format!("game{suffix}.grips.json")));
        fs::write(&original, "theirs").unwrap();
        fs::write(&first, "theirs").unwrap();
        let mut copy = WorkingCopy::beside(&original);
        assert_eq!(
            [(); 2].map(|()| copy.save(&library).unwrap()),
            [second.clone(), second.clone()]
        );
        fs::write(&second, "theirs").unwrap();
        assert_eq!(copy.save(&library).unwrap(), third);
        assert_eq!(Library::open(&third).unwrap(), library);
        for file in [original, first, second] {
            assert_eq!(fs::read_to_string(file).unwrap(), "theirs");
        }
    }

    #[test]
    fn edits_go_elsewhere_if_they_must_and_failing_that_fail_the_run() {
        let folder = tempfile::tempdir().unwrap();
        let library = embedded::starter().unwrap();
        let mut copy = WorkingCopy::beside(&folder.path().join("gone/game.grips.json"));
        copy.folders[1] = folder.path().join("spare");
        assert!(copy.save(&library).unwrap_err().to_string().contains("game-headset-1"));
        fs::create_dir(&copy.folders[1]).unwrap();
        assert!(copy.save(&library).unwrap().starts_with(&copy.folders[1]));
        fs::remove_dir_all(&copy.folders[1]).unwrap();
        assert!(copy.save(&library).is_err() && copy.finish().is_err());
    }
}
