//! The `gripwright` program: the editor, and the commands that scripts use.

mod aim;
mod args;
mod author;
mod character;
mod check;
mod completions;
#[cfg(windows)]
mod console;
#[cfg(all(windows, target_arch = "x86_64"))]
mod discrete_gpu;
mod embedded;
mod export;
mod failures;
mod files;
mod fit;
mod headset;
mod import;
mod inspect;
mod lookup;
mod merge;
mod output;
mod progress;
mod relink;
mod review;
mod rigs;

mod takes;

use std::{io::Write, process::ExitCode};

use anyhow::Result;
use args::{Args, Command};

#[global_allocator]
static ALLOCATOR: gripwright_model::memory::Allocator = gripwright_model::memory::Allocator;

/// Prints a result. A reader that has gone away, as `head` does, is not an error.
fn say(text: impl std::fmt::Display) {
    writeln!(std::io::stdout(), "{text}").ok();
}

/// Prints progress or a note.
fn note(text: impl std::fmt::Display) {
    writeln!(std::io::stderr(), "{text}").ok();
}

fn warn(text: impl std::fmt::Display) {
    note(format_args!("warning: {text}"));
}

fn main() -> ExitCode {
    let code = match run(Args::read()) {
        Ok(()) => 0,
        Err(error) => {
            note(format_args!("error: {error}"));
            #[cfg(windows)]
            console::show_if_closed(&error);
            1
        }
    };
    gripwright_xr::exit_if_runtime_hangs(code);
    ExitCode::from(code)
}

fn run(args: Args) -> Result<()> {
    let Some(command) = args.command else {
        #[cfg(windows)]
        console::close_if_own();
        let opened =
            args.library.as_deref().map(gripwright_library::LibraryFile::open).transpose()?;
        return Ok(gripwright_editor::run(
            embedded::tools(),
            (embedded::starter()?, embedded::take()?),
            opened,
        )?);
    };
    match command {
        Command::Inspect(args) if gripwright_stage::is_take(&args.model) => {
            takes::inspect(&args.model, args.json)
        }
        Command::Inspect(args) => inspect::run(&args),
        Command::New(args) => rigs::new(&args),
        Command::AddProp(args) => author::add_prop(&args),
        Command::AddRig(args) => rigs::add(&args),
        Command::AddCharacter(args) => character::add(&args),
        Command::Import(args) => import::run(&args),
        Command::Mirror(args) => author::mirror(&args),
        Command::Fit(args) => fit::run(&args),
        Command::Refit(args) => fit::refit(&args),
        Command::Aim(args) => aim::run(&args),
        Command::Reset(args) => rigs::reset(&args),
        Command::Relink(args) => relink::run(&args),
        Command::Merge(args) => merge::run(&args),
        Command::Check(args) => check::run(&args),
        Command::Bake(args) => output::bake(&args),
        Command::Render(args) => output::render(&args),
        Command::Export(args) => export::run(&args),
        Command::Xr(args) => headset::xr(&args),
        Command::Replay(args) => takes::replay(&args),
        Command::Doctor => headset::doctor(),
        Command::Completions { shell } => {
            completions::print(shell);
            Ok(())
        }
    }
}
