//! `export`, once or whenever its input changes.

use std::{path::Path, thread::sleep, time::Duration};

use anyhow::{Result, bail};
use clap::error::ErrorKind;
use gripwright_authoring::{Session, diagnostics};
use gripwright_export::{
    Changes, Export, ExportError, Format, Settings, dropped, export_warnings, model_warnings,
};
use gripwright_library::{Library, LibraryFile, Rig};

use crate::{
    args, embedded,
    failures::failures,
    files,
    lookup::{self, listed},
    note,
    output::rigs_of,
    say, warn,
};

/// How often `--watch` looks, and how long a file must lie still before it is read.
const POLL: Duration = Duration::from_millis(200);
/// How many looks pass before a write that failed is tried again.
const POLLS_TO_RETRY: usize = 10;

pub fn run(args: &args::Export) -> Result<()> {
    if let Some(option) = misplaced_option(args) {
        let message = format!("{option}\n");
        clap::Error::raw(ErrorKind::ArgumentConflict, message).exit();
    }
    if args.watch {
        return watch(args);
    }
    let changes = export(&mut files::open(&args.library)?, args)?;
    if args.format.is_folder(&args.output) {
        say(format_args!("{}: {changes}", args.output.display()));
    }
    Ok(())
}

fn misplaced_option(args: &args::Export) -> Option<&'static str> {
    if (args.webxr || args.with_schema) && args.format != Format::Json {
        Some("--webxr and --with-schema are for --format json")
    } else if args.with_props && !args.format.takes_props(&args.output) {
        Some("--with-props is for --format godot, or gltf into a folder")
    } else if args.rig.is_some() && !args.format.is_for_one_rig() {
        Some("--rig is not for --format pack or json, which hold every rig")
    } else {
        None
    }
}

fn export(session: &mut Session, args: &args::Export) -> Result<Changes> {
    let asked = rigs_of(session, &args.hands)?;
    let library = &**session.library();
    let tools = &**session.tools();
    let rig = chosen_rig(session, &asked, args)?;
    let settings = &Settings {
        format: args.format,
        output: args.output.clone(),
        rig: Some(rig.id),
        with_props: args.with_props,
        webxr: args.webxr,
        with_schema: args.with_schema,
    };
    let refits_first = asked.iter().any(|asked| asked.id == library.rig().id);
    let export = Export { library, path: Some(&args.library), tools, settings, refits_first };
    let rigs = if args.format.is_for_one_rig() { std::slice::from_ref(rig) } else { &library.rigs };
    // Checking makes the refits too, and can show how far it is.
    let failures = failures(session, rigs, refits_first);
    let changes = export.prepare()?.write()?;

    failures.into_iter().for_each(warn);
    export_warnings(library, settings).into_iter().for_each(warn);
    model_warnings(library, &tools.models, settings).into_iter().for_each(warn);
    if !args.format.is_for_one_rig() {
        diagnostics(library, &tools.models).iter().for_each(warn);
    }
    for feature in dropped(library, args.format) {
        warn(format_args!("{} drops {feature}", args.format.label()));
    }
    changes.notes().for_each(warn);
    Ok(changes)
}

fn chosen_rig<'a>(session: &'a Session, asked: &[Rig], args: &args::Export) -> Result<&'a Rig> {
    let names = |rigs: &[Rig]| listed(rigs.iter().map(|rig| rig.name.clone()));
    if let Some(name) = &args.rig {
        return lookup::rig(session, Some(name));
    }
    let library = session.library();
    if asked.len() > 1 && args.format.is_for_one_rig() {
        bail!(
            "a {} export holds one pair of hands, and these models make {}; export each to a place of its own",
            args.format.label(),
            names(asked)
        );
    }
    let is_asked = |rig: &&Rig| asked.iter().any(|asked| asked.id == rig.id);
    Ok(library.rigs.iter().find(is_asked).unwrap_or(library.rig()))
}

/// Ends only when the program is stopped, or if the library is not there to begin with.
fn watch(args: &args::Export) -> Result<()> {
    let path = &args.library;
    if !path.is_file() {
        Library::open(path)?;
    }
    let file = LibraryFile::unwritten(path);
    let mut session = Session::new(embedded::tools(), Library::new(Rig::builtin()), Some(file));
    note(format_args!("Watching {} and its models and scripts. Ctrl+C ends it.", path.display()));
    let mut said = None;
    loop {
        let outcome = reload(&mut session, path).and_then(|()| export(&mut session, args));
        let error = outcome.as_ref().err();
        let retries =
            error.and_then(|e| e.downcast_ref()).is_some_and(ExportError::is_at_destination);
        let complaint = error.map(|error| {
            let next = if retries { ", and this one is tried until it succeeds" } else { "" };
            format!("error: {error}; the previous export stays{next}")
        });
        if let Ok(changes) = &outcome {
            say(format_args!("{}: {changes}", args.output.display()));
        }
        complaint.iter().filter(|_| complaint != said).for_each(note);
        said = complaint;

        let mut changed = || {
            sleep(POLL);
            session.look_for_changed_files()
        };
        let polls = if retries { POLLS_TO_RETRY } else { usize::MAX };
        if let Some(first) = (0..polls).find_map(|_| changed()) {
            while changed().is_some() {}
            note(format_args!("{} changed.", first.file()));
            said = None;
        }
    }
}

fn reload(session: &mut Session, path: &Path) -> Result<()> {
    let (file, library) = LibraryFile::open(path)?;
    session.load(library, Some(file));
    // A model is watched once it has been asked for, even if it is missing or broken.
    session.library().models().for_each(|model| drop(session.tools().models.summary(model)));
    session.library().scripts().for_each(|script| drop(session.tools().models.script(script)));
    Ok(())
}
