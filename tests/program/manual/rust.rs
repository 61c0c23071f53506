//! Each Rust example is a quotation from code that is compiled.

use std::fs;

use super::{assert_none, blocks, files_under, has_extension};
use crate::support::repository;

/// One line to each, without indentation, empty lines or the marks of a doc comment.
fn bare(code: &str) -> String {
    let lines = code
        .lines()
        .map(|line| line.trim().trim_start_matches("//!").trim().trim_start_matches("///").trim());
    let lines: Vec<_> = lines.filter(|line| !line.is_empty()).collect();
    format!("\n{}\n", lines.join("\n"))
}

#[test]
fn every_rust_block_stands_in_a_doctest_an_example_or_the_snippets() {
    let files =
        files_under(&repository("crates")).into_iter().filter(|file| has_extension(file, "rs"));
    let files = files.chain([repository("tests/program/manual/snippets.rs")]);
    let sources: Vec<_> = files.map(|file| bare(&fs::read_to_string(file).unwrap())).collect();
    assert_none(blocks("rust").into_iter().filter_map(|block| {
        let quoted = bare(&block.text);
        (!sources.iter().any(|source| source.contains(&quoted))).then_some(block.place)
    }));
}
