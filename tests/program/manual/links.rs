//! Links, anchors and pictures.

use std::path::PathBuf;

use super::{Page, assert_none, files_under, pages};
use crate::support::repository;

/// As GitHub makes it from a heading.
fn anchor(heading: &str) -> String {
    let kept = heading.chars().filter(|&letter| letter.is_alphanumeric() || " -_".contains(letter));
    kept.collect::<String>().to_lowercase().replace(' ', "-")
}

/// Each relative link's text, its file if that exists, and its anchor.
fn links(page: &Page) -> impl Iterator<Item = (&str, Option<PathBuf>, &str)> {
    page.targets.iter().filter(|target| !target.contains("://")).map(|target| {
        let (file, anchor) = target.split_once('#').unwrap_or((target, ""));
        let path = if file.is_empty() { page.path.clone() } else { page.path.with_file_name(file) };
        (target.as_str(), path.canonicalize().ok(), anchor)
    })
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let pages = pages();
    let mut faults = Vec::new();
    for page in &pages {
        for (target, file, wanted) in links(page) {
            let other = pages.iter().find(|page| page.path.canonicalize().ok() == file);
            let has_anchor =
                other.is_some_and(|page| page.headings.iter().any(|it| anchor(it) == wanted));
            if file.is_none() || !(wanted.is_empty() || has_anchor) {
                faults.push(format!("{}: {target}", page.path.display()));
            }
        }
    }
    assert_none(faults);
}

#[test]
fn the_readme_lists_every_page_and_every_picture_is_shown() {
    let pages = pages();
    let linked =
        |pages: &[Page]| -> Vec<_> { pages.iter().flat_map(links).filter_map(|it| it.1).collect() };
    let from_readme = linked(&pages[..1]);
    let from_any = linked(&pages);
    let unlisted = files_under(&repository("docs")).into_iter().filter(|file| {
        let is_page = pages.iter().any(|page| page.path == *file);
        !if is_page { &from_readme } else { &from_any }.contains(&file.canonicalize().unwrap())
    });
    assert_none(unlisted.map(|file| file.display().to_string()));
}
