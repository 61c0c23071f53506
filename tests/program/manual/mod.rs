//! The README and docs/: their examples work, and their links lead somewhere.

mod data;
mod links;
mod rust;
mod shell;
mod snippets;

use std::{
    fs,
    path::{Path, PathBuf},
};

use crate::support::repository;

#[derive(Default)]
struct Page {
    path: PathBuf,
    text: String,
    blocks: Vec<Block>,
    /// Where its links and pictures point.
    targets: Vec<String>,
    headings: Vec<String>,
}

struct Block {
    /// The page and the line, for messages.
    place: String,
    language: String,
    /// A fence that reads `sh needs=headset` marks an example that the tests cannot run.
    needs: Option<String>,
    text: String,
}

impl Page {
    /// The manual keeps to fenced blocks, `#` headings and inline links.
    fn read(path: PathBuf) -> Self {
        let text = fs::read_to_string(&path).unwrap();
        let mut page = Self { path, text: text.clone(), ..Self::default() };
        let mut lines = text.lines().map(str::trim_start).zip(1..);
        while let Some((line, number)) = lines.next() {
            if let Some(fence) = line.strip_prefix("```") {
                let (language, needs) = fence.split_once(" needs=").unwrap_or((fence, ""));
                let inside = lines.by_ref().map(|line| line.0).take_while(|&line| line != "```");
                page.blocks.push(Block {
                    place: format!("{}:{number}", page.path.display()),
                    language: language.into(),
                    needs: (!needs.is_empty()).then(|| needs.into()),
                    text: inside.flat_map(|line| [line, "\n"]).collect(),
                });
            } else if line.starts_with('#') {
                page.headings.push(line.trim_start_matches(['#', ' ']).into());
            } else {
                let targets = line.split("](").skip(1).filter_map(|rest| rest.split_once(')'));
                page.targets.extend(targets.map(|(target, _)| target.into()));
            }
        }
        page
    }
}

/// The files in a folder and below it, in order, apart from what builds leave.
fn files_under(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> =
        fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths.retain(|path| !path.ends_with("target"));
    paths
        .into_iter()
        .flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] })
        .collect()
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|other| other == extension)
}

/// The README comes first.
fn pages() -> Vec<Page> {
    let docs =
        files_under(&repository("docs")).into_iter().filter(|file| has_extension(file, "md"));
    [repository("README.md")].into_iter().chain(docs).map(Page::read).collect()
}

/// There must be some.
fn blocks(language: &str) -> Vec<Block> {
    let all = pages().into_iter().flat_map(|page| page.blocks);
    let blocks: Vec<_> = all.filter(|block| block.language == language).collect();
    assert!(!blocks.is_empty(), "the manual has no {language} block");
    blocks
}

#[track_caller]
fn assert_none(faults: impl IntoIterator<Item = String>) {
    let faults: Vec<_> = faults.into_iter().collect();
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

#[test]
fn each_block_is_in_a_language_that_is_tested_or_says_what_it_needs() {
    let blocks = pages().into_iter().flat_map(|page| page.blocks);
    let is_known = |block: &Block| {
        block.needs.is_some()
            || ["sh", "rust", "json", "lua", "toml", "text"].contains(&block.language.as_str())
    };
    assert_none(blocks.filter(|block| !is_known(block)).map(|block| block.place));
}
