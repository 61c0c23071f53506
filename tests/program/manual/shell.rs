//! Runs the `gripwright` commands of each page, in order, in one folder.

use std::fs;

use super::{Block, Page, assert_none, files_under, pages};
use crate::{
    behaviors::{clip_file, hero},
    support::{Folder, LIBRARY, Ran, repository},
};

/// The words of each command, up to a pipe or a redirection and without the variables set before it.
fn commands(block: &Block) -> Vec<Vec<String>> {
    let words = |line: &str| {
        let words = shlex::split(line).unwrap_or_else(|| panic!("{}: {line}", block.place));
        let words = words.into_iter().skip_while(|word| word.contains('='));
        words.take_while(|word| !["|", ">", ">>", "&"].contains(&word.as_str())).collect::<Vec<_>>()
    };
    let text = block.text.replace("\\\n", " ");
    text.lines()
        .flat_map(|line| line.split(" && "))
        .map(words)
        .filter(|command| !command.is_empty())
        .collect()
}

/// What our program is given, if the command runs it.
fn arguments(words: &[String]) -> Option<&[String]> {
    let dashes = words.iter().position(|word| word == "--");
    match words {
        [program, rest @ ..] if program == "gripwright" => Some(rest),
        [cargo, run, ..] if cargo == "cargo" && run == "run" => {
            let (own, rest) = words.split_at(dashes?);
            own.iter().all(|word| word != "--example").then_some(&rest[1..])
        }
        _ => None,
    }
}

/// The checkout's own data, and our models under the names that the examples give a reader's.
fn reader_folder(has_library: bool) -> Folder {
    let folder = Folder::empty();
    let copy = |from: &str, to: &str| folder.write(to, fs::read(repository(from)).unwrap());
    for own in ["assets", "poses"] {
        for file in files_under(&repository(own)) {
            let path = format!("{own}/{}", file.file_name().unwrap().display());
            copy(&path, &path);
        }
    }
    copy("assets/hand-left.glb", "left.glb");
    copy("assets/hand-right.glb", "right.glb");
    copy("assets/mug.glb", "mug.glb");
    copy("poses/starter.griptake", "pistol.griptake");
    folder.write("hero.glb", hero().to_glb().unwrap());
    folder.write("Idle.glb", clip_file(0.0));
    folder.write("Running.glb", clip_file(2.0));
    if has_library {
        copy("poses/starter.grips.json", LIBRARY);
    }
    folder
}

/// A command in a block that needs something is only parsed: `--help` ends it once the words before
/// have been accepted.
fn faults_of(page: &Page) -> Vec<String> {
    let mut lines = Vec::new();
    for block in page.blocks.iter().filter(|block| block.language == "sh") {
        let commands = commands(block);
        lines.extend(
            commands
                .iter()
                .filter_map(|command| arguments(command))
                .map(|arguments| (block, arguments.to_vec())),
        );
    }
    let Some((_, first)) = lines.first() else { return Vec::new() };
    let folder = reader_folder(first.first().is_none_or(|word| word != "new"));
    let fault = |(block, words): &(&Block, Vec<String>)| {
        let mut command = folder.command("");
        command.args(words).args(block.needs.as_ref().map(|_| "--help"));
        let ran = Ran::of(command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY"));
        (ran.code != Some(0)).then(|| format!("{}: {}: {ran:?}", block.place, words.join(" ")))
    };
    lines.iter().filter_map(fault).collect()
}

#[test]
fn every_gripwright_command_runs_or_is_at_least_understood() {
    assert_none(pages().iter().flat_map(faults_of));
}

#[test]
fn a_mistaken_command_is_noticed_whether_or_not_it_can_run() {
    let faults = |needs: Option<&str>, text: &str| {
        let place = String::new();
        let language = "sh".into();
        let block = Block { place, language, needs: needs.map(Into::into), text: text.into() };
        faults_of(&Page { blocks: vec![block], ..Page::default() }).len()
    };
    assert_eq!(faults(None, "gripwright fit game.grips.json absent/main"), 1);
    assert_eq!(faults(Some("headset"), "gripwright xr --seconds soon\ngripwright xr --sloth"), 2);
    assert_eq!(faults(Some("headset"), "A=b gripwright xr \\\n --seconds 2 # a remark"), 0);
}

#[test]
fn the_other_commands_name_targets_and_scripts_that_exist() {
    let folders = ["crates", "tests", "xtask"].map(repository);
    let files: Vec<_> = folders.iter().flat_map(|folder| files_under(folder)).collect();
    let has = |end: String| files.iter().any(|file| file.ends_with(&end));
    let target =
        |kind, name| has(format!("{kind}/{name}.rs")) || has(format!("{kind}/{name}/main.rs"));
    let mut faults = Vec::new();
    for block in super::blocks("sh") {
        for words in commands(&block) {
            let is_ours = ["tools/", ".ci/"].iter().any(|prefix| words[0].starts_with(prefix));
            let mut exists = !is_ours || repository(&words[0]).is_file();
            for pair in words.windows(2).filter(|_| words[0] == "cargo") {
                let name = pair[1].clone();
                exists &= match pair[0].as_str() {
                    "--test" => target("tests", name),
                    "--bench" => {
                        target("benches", name) || repository("benches").join(&pair[1]).exists()
                    }
                    "--example" => target("examples", name),
                    "-p" => {
                        name == "gripwright"
                            || has(format!("{}/Cargo.toml", name.replace("gripwright-", "")))
                    }
                    "--manifest-path" => repository(&name).is_file(),
                    _ => true,
                };
            }
            faults.extend((!exists).then(|| format!("{}: {}", block.place, words.join(" "))));
        }
    }
    assert_none(faults);
}

#[test]
fn the_page_on_commands_names_every_command_and_option() {
    let folder = Folder::empty();
    let page = Page::read(repository("docs/reference/commands.md"));
    let help = folder.ok("--help").stdout;
    let listed = help.lines().skip_while(|&line| line != "Commands:").skip(1);
    let names = listed.map_while(|line| line.split_whitespace().next());
    let names: Vec<_> = names.filter(|&name| name != "help").collect();
    assert!(names.contains(&"export"), "{help}");
    let mut missing = Vec::new();
    for name in names {
        let help = folder.ok(&format!("{name} -h")).stdout;
        let options = help.lines().filter_map(|line| line.split_whitespace().next());
        let options = options.filter(|word| word.starts_with("--")).map(String::from);
        let words = options.chain([format!("`{name}")]);
        missing.extend(
            words.filter(|word| !page.text.contains(word)).map(|word| format!("{name}: {word}")),
        );
    }
    assert_none(missing);
}
